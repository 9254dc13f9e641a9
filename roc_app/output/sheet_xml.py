"""A sheet's rows as the XML of an xlsx file, made a column at a time by Arrow."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_col_to_name

from roc_app.arrays import Ints
from roc_app.data.pieces import matches
from roc_app.errors import InputError
from roc_app.output.sheet_cells import GENERAL, ROW, Cells, Formula

LONGEST_TEXT = 32_767
TEXT = pa.large_string()
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# XML cannot hold these characters, so a workbook writes each as its code, such as _x000D_.
_CONTROLS = "\\x00-\\x08\\x0b-\\x1f\ufffe\uffff"
# A text that only looks like a code has its underscore written as one.
_NEEDS_CODE = re.compile(f"[{_CONTROLS}]|_(?=x[0-9A-Fa-f]{{4}}[_{_CONTROLS}])")
# Arrow's expressions cannot look ahead.
_MAY_NEED_CODE = f"[{_CONTROLS}]|_x[0-9A-Fa-f]{{4}}"


class SharedTexts:
    """The workbook's list of texts. A cell holds only the position of its text."""

    def __init__(self, listed: int) -> None:
        self._listed = listed
        # The XML of the texts that follow those listed already.
        self.pieces: list[pa.Buffer] = []

    def positions(self, texts: Any) -> Any:
        encoded = pc.dictionary_encode(texts)
        new = encoded.dictionary
        check_length(pc.max(pc.utf8_length(new)).as_py() or 0)
        self.pieces.append(
            _end_to_end(_joined('<si><t xml:space="preserve">', _escaped(new), "</t></si>"))
        )
        positions = pa.array(np.arange(self._listed, self._listed + len(new))).cast(TEXT)
        self._listed += len(new)
        return positions.take(encoded.indices)


def check_length(characters: int) -> None:
    if characters > LONGEST_TEXT:
        raise InputError(
            f"A cell is longer than a workbook allows ({LONGEST_TEXT:,} characters). Save as CSV."
        )


class RowWriter:
    def __init__(self, texts: SharedTexts, styles: Sequence[int]) -> None:
        """`styles` has the workbook's number format for each count of decimals."""
        self._texts = texts
        self._styles = pa.array([f' s="{style}"' for style in styles], TEXT)

    def xml(
        self, columns: Sequence[Cells], formulas: Mapping[int, Formula], rows: Ints, top: int
    ) -> pa.Buffer:
        """These rows of a table, from the sheet's row `top`. A formula's cells are its results."""
        row = pa.array(np.arange(top, top + len(rows))).cast(TEXT)
        written = []
        for position, cells in enumerate(columns):
            opening = (f'<c r="{xl_col_to_name(position)}', row)
            if formula := formulas.get(position):
                written.append(_formulas(opening, cells, _filled_in(formula, rows, row)))
            else:
                written.append(self._values(opening, cells))
        return _end_to_end(_joined('<row r="', row, '">', *written, "</row>", nulls="replace"))

    def _values(self, opening: tuple[str, Any], cells: Cells) -> Any:
        """Null for an empty cell."""
        start: tuple[Any, ...] = ('"><v>',)
        if (cells.decimals != GENERAL).any():
            styles = self._styles.take(pa.array(cells.decimals, mask=cells.decimals == GENERAL))
            start = ('"', styles.fill_null(""), "><v>")
        numbers = _joined(*opening, *start, _numerals(cells), "</v></c>")
        if cells.texts is None or cells.texts.null_count == len(cells.texts):
            return numbers
        texts = _joined(*opening, '" t="s"><v>', self._texts.positions(cells.texts), "</v></c>")
        return pc.coalesce(numbers, texts)


def _filled_in(formula: Formula, rows: Ints, row_in_sheet: Any) -> Any:
    around_the_row = pc.split_pattern(_escaped(pa.array(formula.variants, TEXT)), ROW)
    return pc.binary_join(around_the_row.take(formula.chosen[rows]), row_in_sheet)


def _formulas(opening: tuple[str, Any], results: Cells, formulas: Any) -> Any:
    """The results are for programs that read a workbook without calculating it."""
    numbers = _joined(*opening, '"><f>', formulas, "</f><v>", _numerals(results), "</v></c>")
    if not numbers.null_count:
        return numbers
    words = "" if results.texts is None else _escaped(results.texts.fill_null(""))
    texts = _joined(*opening, '" t="str"><f>', formulas, "</f><v>", words, "</v></c>")
    return pc.coalesce(numbers, texts)


def _numerals(cells: Cells) -> Any:
    """The fewest digits that read back as the same number."""
    return pa.array(cells.numbers, from_pandas=True).cast(TEXT)


def _escaped(texts: Any) -> Any:
    for character, entity in _ENTITIES.items():
        texts = pc.replace_substring(texts, character, entity)
    is_odd = matches(texts, _MAY_NEED_CODE)
    if not is_odd.any():
        return texts
    coded = [_NEEDS_CODE.sub(_code, text) for text in texts.filter(is_odd).to_pylist()]
    return pc.replace_with_mask(texts, is_odd, pa.array(coded, TEXT))


def _code(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"


def _joined(*parts: Any, nulls: str = "emit_null") -> Any:
    """Row by row, of arrays and of texts that every row has."""
    # The last is the separator.
    typed = (pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*typed, null_handling=nulls)


def _end_to_end(texts: Any) -> pa.Buffer:
    """Arrow keeps a new array's texts one after another."""
    return texts.buffers()[2][: pc.sum(pc.binary_length(texts)).as_py()]
