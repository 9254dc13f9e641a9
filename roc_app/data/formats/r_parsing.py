"""The bytes of an R file to its objects, by rdata's parser."""

import re
from functools import partial
from typing import Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, RData, RObject, RObjectInfo, RObjectType, parse_data
from rdata.parser._xdr import ParserXDR

from roc_app.data import limits

# The start of the form that R writes unless it is told otherwise.
_XDR = re.compile(rb"(RDX[23]\n)?X\n")


def parse(content: bytes) -> RData:
    if start := _XDR.match(content):
        parser = _Parser(memoryview(content)[start.end() :])
        parsed = parser.parse_all()
        parser.check_complete()
        return parsed
    extension = ".rda" if content.startswith(b"RD") else ".rds"
    return parse_data(content, extension=extension, altrep_constructor_dict=_COMPACT_FORMS)


class _Parser(ParserXDR):
    """Each cell of text is an object, and rdata spends most of its time on each one's flags.

    The base class is private to rdata, but its public `parse_data` is several times slower on text.
    """

    def __init__(self, data: memoryview) -> None:
        super().__init__(data, expand_altrep=True, altrep_constructor_dict=_COMPACT_FORMS)
        self._string_flags: dict[bytes, RObjectInfo] = {}

    def parse_R_object(self, *args: Any, **kwargs: Any) -> RObject:
        start = self.file.read(8)
        flags, length = start[:4], int.from_bytes(start[4:], signed=True)
        info = self._string_flags.get(flags)
        # In byte code, the caller has read the flags already.
        is_at_flags = kwargs.get("info_int") is None
        if info and is_at_flags and length >= -1:
            return RObject(info, self.file.read(length) if length >= 0 else None, None)
        self.file.seek(-len(start), 1)
        parsed = super().parse_R_object(*args, **kwargs)
        if parsed.info.type is RObjectType.CHAR and is_at_flags and not parsed.attributes:
            self._string_flags[flags] = parsed.info
        return parsed


def _sequence(form: bytes, state: RObject) -> Any:
    """R stores 1:n in a few bytes, however large n is."""
    limits.check_shape(int(state.value[0]), 1)
    return DEFAULT_ALTREP_MAP[form](state)


def _numbers_as_strings(state: RObject) -> Any:
    """R stores as.character(numbers) as the numbers, and rdata loses an NA among them."""
    numbers = np.ma.filled(state.value[0].value.astype(float), np.nan)
    state.value[0].value = numbers
    info, strings = DEFAULT_ALTREP_MAP[b"deferred_string"](state)
    for string, number in zip(strings, numbers.tolist(), strict=True):
        string.value = None if np.isnan(number) else f"{number:.15g}".encode()
    return info, strings


_COMPACT_FORMS: dict[bytes, Any] = {
    **DEFAULT_ALTREP_MAP,
    **{form: partial(_sequence, form) for form in (b"compact_intseq", b"compact_realseq")},
    b"deferred_string": _numbers_as_strings,
}
