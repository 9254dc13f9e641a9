"""Values that are written in several parts: titres, as 1:40, and durations, as 1:05:30.

One cell cannot tell a titre from a time, so all of a column's cells decide.
"""

from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from roc_app.arrays import Bools, Floats
from roc_app.data.pieces import matches
from roc_app.data.words import duration_text, number_text

# The patterns are written for both Arrow's and Python's regular expressions.
TITRE = r"^[<>]?=? ?1 ?: ?(?P<dilution>[1-9]\d{0,8})$"
SLASHED_TITRE = r"^[<>]?=? ?1 ?/ ?(?P<dilution>[1-9]\d{0,8})$"
# What some cell of such a column holds, which is quick to look for.
HINT = r"(?i)\d ?[:/：] ?\d|\d ?[dhm][a-z]*,? ?\d"
_START = r"(?i)^[<>]?=? ?(?P<minus>-?)"
_TWO_PARTS = _START + r"(?P<minutes>\d{1,9}):(?P<seconds>[0-5]\d(?:\.\d+)?)$"
_THREE_PARTS = (
    _START + r"(?:(?P<days>\d{1,6}) ?d(?:ays?)?,? )?"
    r"(?P<hours>\d{1,7}):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d+)?)$"
)
_AMOUNT = r"\d{1,6}(?:\.\d+)?"
_WITH_UNITS = (
    rf"{_START}(?:(?P<days>{_AMOUNT}) ?d(?:ays?)?,? ?)?"
    rf"(?:(?P<hours>{_AMOUNT}) ?h(?:rs?|ours?)?,? ?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?m(?:ins?|inutes?)?,? ?)?"
    rf"(?:(?P<seconds>{_AMOUNT}) ?s(?:ecs?|econds?)?)?$"
)
_SECONDS_IN = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
# Each dilution of a series is at least this many times the last. Risks such as 1:250 lie closer.
_SMALLEST_STEP = 1.2


class Form(Enum):
    # Its value is the dilution.
    TITRE = auto()
    # In seconds.
    DURATION = auto()
    # Hours and minutes, or minutes and seconds, in units of the second part.
    TWO_PARTS = auto()

    def text(self, value: float) -> str:
        is_in_reach = abs(value) < timedelta.max.total_seconds()
        if not is_in_reach or (self is Form.TITRE and (value < 1 or value % 1)):
            return number_text(value)
        if self is Form.TITRE:
            return f"1:{value:.0f}"
        if self is Form.DURATION:
            return duration_text(timedelta(seconds=value))
        whole, rest = divmod(abs(value), 60)
        second_part = f"{rest:09.6f}".rstrip("0").removesuffix(".")
        return f"{'-' if value < 0 else ''}{whole:.0f}:{second_part}"

    def values(self, texts: Any) -> Floats:
        """NaN for a cell in another form. A limit is read as its number."""
        if self is Form.TITRE:
            return dilutions(texts, TITRE)
        if self is Form.TWO_PARTS:
            return _seconds(texts, _TWO_PARTS)
        return np.asarray(np.fmax(_seconds(texts, _THREE_PARTS), _seconds(texts, _WITH_UNITS)))


@dataclass(frozen=True, eq=False)
class Compounds:
    form: Form
    # One for each text, and NaN where it is not in the form.
    values: Floats

    def suit(self, numbers: Floats) -> Bools:
        """Which of these bare numbers can be on the same scale: 0, or a dilution of the series."""
        if self.form is not Form.TITRE:
            return np.asarray(numbers == 0)
        series = self.values[~np.isnan(self.values)]
        with np.errstate(all="ignore"):
            doublings = np.log2(numbers / series.min())
        is_in_series = np.isin(numbers, series) | (doublings == np.round(doublings))
        return np.asarray((numbers == 0) | (is_in_series & (numbers >= 1)))


def read_compounds(texts: Any) -> Compounds | None:
    """The one form of a column's different texts. None where there is none, or it is in doubt."""
    titres = Form.TITRE.values(texts)
    is_titre = ~np.isnan(titres)
    is_two_parts = matches(texts, _TWO_PARTS)
    # "45m" alone is a number with a unit.
    has_several_units = matches(texts, _WITH_UNITS) & matches(texts, HINT)
    if (matches(texts, _THREE_PARTS) | has_several_units).any():
        # Beside 1:05:30, it is not known whether 12:30 starts with hours or with minutes.
        is_in_doubt = (is_two_parts | is_titre).any()
        return None if is_in_doubt else Compounds(Form.DURATION, Form.DURATION.values(texts))
    only_times = (is_two_parts & ~is_titre).any()
    only_titres = (is_titre & ~is_two_parts).any()
    # 1:20 and 1:40 may be either, but both readings put them in the same order.
    if not only_times and is_series(titres):
        return Compounds(Form.TITRE, titres)
    if is_two_parts.any() and not only_titres:
        return Compounds(Form.TWO_PARTS, Form.TWO_PARTS.values(texts))
    return None


def dilutions(texts: Any, pattern: str) -> Floats:
    digits = pc.struct_field(pc.extract_regex(texts, pattern), "dilution")
    return np.asarray(digits.cast(pa.float64()))


def is_series(values: Floats) -> bool:
    steps = np.unique(values[~np.isnan(values)])
    return bool(len(steps) and (steps[1:] >= _SMALLEST_STEP * steps[:-1]).all())


def _seconds(texts: Any, pattern: str) -> Floats:
    fits = matches(texts, pattern) & matches(texts, r"\d")
    parts = pc.extract_regex(texts.filter(fits), pattern)
    total = np.zeros(len(parts))
    for name in [field.name for field in parts.type if field.name in _SECONDS_IN]:
        amounts = pc.utf8_lpad(parts.field(name), 1, "0").cast(pa.float64())
        total += np.asarray(amounts) * _SECONDS_IN[name]
    total[np.asarray(pc.equal(parts.field("minus"), "-"))] *= -1
    seconds = np.full(len(texts), np.nan)
    # To the microsecond, as it is written, so that a cutoff reads back as the same value.
    seconds[fits] = total.round(6)
    return seconds
