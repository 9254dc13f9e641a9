"""The four counts in a table that was copied from a spreadsheet, a document or a paper."""

import re
from dataclasses import dataclass
from itertools import product

from roc_app.calculators.fields import COUNT, Count
from roc_app.core.wording import CELL_NAMES
from roc_app.data.words import YES_NO, fold
from roc_app.errors import Answer, InputError, Question

Grid = list[list[int]]
LONGEST_TEXT = 10_000
# Numbers that are no counts: in brackets, percentages, decimals, limits, and sizes such as n = 51.
_ASIDE = re.compile(
    r"\([^()]*\d[^()]*\)|\[[^\[\]]*\]|[\d.,]+ ?%|[<>≤≥]=? ?[\d.,]+|\bn ?= ?[\d,]+|[*†‡]"
)
_CELL_NAME = re.compile(r"\b(?:([tf])([pn])|(t|f)(?:rue|alse)[ -](p|n)(?:ositive|egative)s?)\b")
_TOTAL = re.compile(r"\b(totals?|sum|all)\b")
_REFERENCE = re.compile(r"\b(reference|gold|truth|actual|condition|diseased?|cases?|controls?)\b")
_TEST = re.compile(r"\b(test|index|predicted|prediction|flagged|cleared)\b")
_NEGATIONS = {"no", "non", "not", "without"}
# "Disease absent" is negative, so the bare word says nothing.
_POSITIVE = {yes for _, yes in YES_NO} - {"disease"} | {"flagged", "with"}
# An n may head the totals.
_NEGATIVE = {no for no, _ in YES_NO} - {"n"} | _NEGATIONS | {"cleared"}


@dataclass(frozen=True)
class _Line:
    labels: list[str]
    counts: list[int]

    @property
    def text(self) -> str:
        return " ".join(self.labels)


def read_cells(text: str) -> dict[str, int]:
    """Raises a Question where the headings do not say which count is which."""
    if len(text) > LONGEST_TEXT:
        raise _unreadable("That is too long for a table of four counts")
    lines = [_read_line(line) for line in re.split(r"[\r\n;]+", text) if re.search(r"[\w+]", line)]
    if named := _named_cells(lines):
        return named
    lines = _with_codes_as_labels(lines)
    rows = [line for line in lines if len(line.counts) > 1]
    if len(rows) < 2:
        return _one_reading(_from_list(lines), None, None, None)
    grid = _without_totals([row.counts for row in rows])
    if grid is None:
        raise _unreadable("That is not two rows of two counts, with totals that add up")
    row_labels = [row.text for row in rows if not _TOTAL.search(row.text)][:2]
    above = lines[: lines.index(rows[0])]
    headings = [label for label in above[-1].labels if not _TOTAL.search(label)] if above else []
    column_labels = _two_headings(headings)
    return _one_reading(
        grid,
        _are_rows_the_test(" ".join(row_labels), " ".join(column_labels)),
        _is_positive_first(row_labels),
        _is_positive_first(column_labels),
    )


def _unreadable(why: str) -> InputError:
    return InputError(f"{why}. Copy only the table, or type its four counts.", choice="cells")


def _read_line(line: str) -> _Line:
    line = _ASIDE.sub(" ", re.sub("[−–]", "-", line.casefold()))
    has_cells = re.search(r"[\t|]", line)
    parts = re.split(r"[\t|:=]" if has_cells else r",? +|[:=]", line)
    cells = [fold(part) for part in parts if part.strip()]
    labels = [cell for cell in cells if not COUNT.fullmatch(cell)]
    counts = [Count().read(cell, None) for cell in cells if COUNT.fullmatch(cell)]
    if counts and any(re.fullmatch(r"-?[\d.,]+", label) for label in labels):
        raise _unreadable("The table must hold whole numbers, 0 or more")
    # Without tabs, nothing says where one heading ends and the next begins.
    return _Line(labels if has_cells or counts else [_TOTAL.sub("", " ".join(labels))], counts)


def _named_cells(lines: list[_Line]) -> dict[str, int] | None:
    """As in "TP 44, FP 13, …", or under the headings TP, FP, FN and TN."""
    found = _CELL_NAME.findall(" ".join(line.text for line in lines))
    names = ["".join(letters) for letters in found]
    counts = [count for line in lines for count in line.counts]
    if sorted(names) != sorted(CELL_NAMES) or len(counts) != len(names):
        return None
    return {name: counts[names.index(name)] for name in CELL_NAMES}


def _with_codes_as_labels(lines: list[_Line]) -> list[_Line]:
    """In a table of the codes 0 and 1, the headings look like counts."""
    for at, line in enumerate(lines[:-2]):
        rows = lines[at + 1 : at + 3]
        codes = [row.counts[0] for row in rows if len(row.counts) > 2]
        if sorted(line.counts) == sorted(codes) == [0, 1]:
            headings = _Line([str(code) for code in line.counts], [])
            labelled = [_Line([str(row.counts[0])], row.counts[1:]) for row in rows]
            return [headings, *labelled, *lines[at + 3 :]]
    return lines


def _from_list(lines: list[_Line]) -> Grid:
    """Counts that come in one line, or one in each line."""
    counts = [count for line in lines for count in line.counts]
    for width in (2, 3):
        rows = [counts[start : start + width] for start in range(0, len(counts), width)]
        if grid := _without_totals(rows):
            return grid
    raise _unreadable("There are not four counts, with totals that add up")


def _without_totals(rows: Grid) -> Grid | None:
    if len(rows) == 3 and len(rows[0]) == len(rows[1]) == len(rows[2]) + 1:
        # Some tables leave out the grand total.
        rows = [*rows[:2], [*rows[2], sum(rows[2])]]
    if len({len(row) for row in rows}) != 1:
        return None
    columns = _without_total_row(_transposed(rows))
    return _without_total_row(_transposed(columns)) if columns else None


def _without_total_row(rows: Grid) -> Grid | None:
    if len(rows) == 3:
        for total, others in ((rows[2], rows[:2]), (rows[0], rows[1:])):
            if total == [sum(column) for column in _transposed(others)]:
                return others
    return rows if len(rows) == 2 else None


def _transposed(rows: Grid) -> Grid:
    return [list(column) for column in zip(*rows, strict=True)]


def _two_headings(headings: list[str]) -> list[str]:
    if len(headings) != 1:
        return headings[-2:]
    (text,) = headings
    if negated := re.search(r"\b(\w+) ((?:no|non|not)[ -]\1)\b", text):
        return [negated[1], negated[2]]
    words = _words(text)
    signed = [at for at, word in enumerate(words) if word in _POSITIVE | _NEGATIVE]
    if len(signed) != 2:
        return []
    # What stands before the first sign may be the corner's label, which is about the rows.
    return [words[signed[0]], " ".join(words[signed[0] + 1 :])]


def _words(label: str) -> list[str]:
    """A plus or a minus counts as a word, but a hyphen does not."""
    return re.findall(r"\w+(?:-\d+)?|\+|-(?=ve\b|\W|$)", label)


def _is_positive_first(labels: list[str]) -> bool | None:
    if len(labels) != 2:
        return None
    # Only the words in which the two differ tell them apart.
    first, second = (set(_words(label)) for label in labels)
    if first & second & _NEGATIONS:
        return None
    first_sign = _sign(first - second)
    second_sign = _sign(second - first)
    # A sign on one label alone is not enough: the other might head a column of totals.
    if first_sign * second_sign < 0:
        return first_sign > 0
    only_a_negation_differs = len(first ^ second) == 1 and (first ^ second) <= _NEGATIONS
    if only_a_negation_differs and not first & second & _NEGATIVE:
        return first < second
    return None


def _sign(words: set[str]) -> int:
    return bool(words & _POSITIVE) - bool(words & _NEGATIVE)


def _are_rows_the_test(row_labels: str, column_labels: str) -> bool | None:
    def likeness_to_a_test(labels: str) -> int:
        return -1 if _REFERENCE.search(labels) else int(bool(_TEST.search(labels)))

    rows, columns = likeness_to_a_test(row_labels), likeness_to_a_test(column_labels)
    return None if rows == columns else rows > columns


def _one_reading(
    grid: Grid,
    rows_are_the_test: bool | None,
    top_is_positive: bool | None,
    left_is_positive: bool | None,
) -> dict[str, int]:
    """None is what the headings leave open."""
    known = (top_is_positive, left_is_positive, rows_are_the_test)
    readings: dict[tuple[int, ...], str] = {}
    layouts = product(*((True, False) if fact is None else (fact,) for fact in known))
    # Most tables put the same class first on both axes.
    for top, left, by_rows in sorted(layouts, key=lambda layout: layout[0] != layout[1]):
        rows = [row if left else row[::-1] for row in (grid if top else grid[::-1])]
        flagged, cleared = rows if by_rows else _transposed(rows)
        readings.setdefault((*flagged, *cleared), "rows" if by_rows else "columns")
    if len(readings) == 1:
        return dict(zip(CELL_NAMES, next(iter(readings)), strict=True))
    answers = []
    for counts, axis in readings.items():
        cells = dict(zip(CELL_NAMES, map(str, counts), strict=True))
        listed = ", ".join(f"{name.upper()} {count}" for name, count in cells.items())
        answers.append(Answer.of(f"Test in {axis}: {listed}", **cells))
    raise Question("The table can be read in more than one way. Which is right?", answers)
