"""Small tables of results. Their numbers stay numbers until something renders them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import pairwise

from roc_app.core import formats
from roc_app.core.formats import Format
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.measures import HEADLINE, MEASURES, Measured
from roc_app.stats.terms import Terms


@dataclass(frozen=True)
class Number:
    """A cell that shows an estimate with its interval, or why it has none."""

    estimate: Estimate
    form: Format = formats.fixed
    _: KW_ONLY
    shows_p: bool = False
    # Its interval goes on a line of its own, which keeps a table of many columns narrow.
    stacked: bool = False
    # What stands in place of an undefined value. None gives the estimate's reason alone.
    undefined: str | None = formats.UNDEFINED

    def __str__(self) -> str:
        estimate = self.estimate
        if estimate.value is None and self.undefined != formats.UNDEFINED:
            return self.undefined or formats.why_missing(estimate)
        write = formats.over_interval if self.stacked else formats.with_interval
        text = write(estimate, self.form)
        if self.shows_p and estimate.p is not None:
            return f"{text}, {formats.p_phrase(estimate.p)}"
        return text


@dataclass(frozen=True)
class Numbers:
    """A cell that shows several numbers, each of which has a name."""

    parts: Mapping[str, Number | str]
    separator: str = " / "
    # Where they are not simply listed: a text with their places, as in "{1} ({0} to {2})".
    pattern: str = ""

    def __str__(self) -> str:
        if self.pattern:
            return self.pattern.format(*self.parts.values())
        return self.separator.join(map(str, self.parts.values()))


Cell = str | Number | Numbers
Cells = dict[str, Cell]


def number(value: float | None, form: Format = formats.fixed) -> Number:
    return Number(Estimate(value), form)


def count(value: int) -> Number:
    return number(value, formats.whole)


def total(value: float, curve: Curve) -> Number:
    """One of the curve's TP, FP and the like: a count, or a sum of weights."""
    return number(value, formats.of_totals(curve))


def p_cell(p: float | None, form: Format = formats.p_value) -> Number:
    return Number(Estimate(p), form, undefined="no test")


def measure_cells(cutoff: Measured, terms: Terms, keys: Iterable[str] = HEADLINE) -> Cells:
    return {
        terms.say(MEASURES[key].name): Number(
            cutoff.estimate(key), formats.of_measure(MEASURES[key])
        )
        for key in keys
    }


def sizes_cell(positives: int, negatives: int) -> Numbers:
    """Observations, as `Curve.sizes` gives them, and never sums of weights."""
    return Numbers({"Positives": count(positives), "Negatives": count(negatives)})


def size_cell(positives: int, negatives: int) -> Cells:
    return {"Positive / negative": sizes_cell(positives, negatives)}


@dataclass(frozen=True)
class ResultTable:
    title: str
    headings: list[str]
    # Each starts with its name.
    rows: list[list[Cell]]
    notes: Sequence[str] = ()
    _: KW_ONLY
    # Whether each column is of one subject, such as a score. Otherwise each row is.
    by_columns: bool = False
    # Tables that share a key are shown as one, so that a feature can add to another's table.
    key: str = ""
    # The heading of each block of rows, such as a subgroup, by the position of its first row.
    block_headings: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "notes", [note for note in dict.fromkeys(self.notes) if note])

    @classmethod
    def of_columns(
        cls,
        title: str,
        columns: Sequence[tuple[str, Cells]],
        notes: Sequence[str] = (),
        key: str = "",
    ) -> "ResultTable":
        """From each column's heading, and its cells by the name of their row."""
        names = dict.fromkeys(name for _, cells in columns for name in cells)
        rows: list[list[Cell]] = [
            [name, *(cells.get(name, "") for _, cells in columns)] for name in names
        ]
        headings = ["", *(heading for heading, _ in columns)]
        return cls(title, headings, rows, notes, by_columns=True, key=key)

    @classmethod
    def of_rows(
        cls, title: str, rows: Sequence[Cells], notes: Sequence[str] = (), key: str = ""
    ) -> "ResultTable":
        """From each row's cells, by the heading of their column."""
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        cells = [[row.get(heading, "") for heading in headings] for row in rows]
        return cls(title, headings, cells, notes, key=key)

    @classmethod
    def of_blocks(
        cls,
        title: str,
        blocks: Sequence[tuple[str, Sequence[Cells]]],
        notes: Sequence[str] = (),
        key: str = "",
    ) -> "ResultTable":
        """From each block's heading, which may be empty, and its rows as `of_rows` takes them."""
        rows: list[Cells] = []
        block_headings = {}
        for heading, of_block in blocks:
            if heading and of_block:
                block_headings[len(rows)] = heading
            rows += of_block
        return replace(cls.of_rows(title, rows, notes, key), block_headings=block_headings)

    @property
    def blocks(self) -> list[tuple[str, list[list[Cell]]]]:
        """Each heading with its rows. A table without blocks is one block, with no heading."""
        starts = sorted({0, *self.block_headings})
        return [
            (self.block_headings.get(start, ""), self.rows[start:end])
            for start, end in pairwise([*starts, len(self.rows)])
        ]

    @property
    def printed_rows(self) -> list[list[Cell]]:
        """With a row for each block's heading, whose other cells are empty."""
        printed: list[list[Cell]] = []
        for heading, rows in self.blocks:
            if heading:
                printed.append([heading, *("" for _ in self.headings[1:])])
            printed += rows
        return printed

    @property
    def heading_rows(self) -> list[int]:
        """The positions of the blocks' headings among `printed_rows`."""
        return [start + earlier for earlier, start in enumerate(sorted(self.block_headings))]

    @property
    def texts(self) -> list[list[str]]:
        return [[str(cell) for cell in row] for row in self.rows]

    @property
    def waits_for_request(self) -> bool:
        """Whether resampling would fill in some of its cells."""
        cells = (cell for row in self.rows for cell in row if isinstance(cell, Number))
        return any(cell.estimate.status is Status.ON_REQUEST for cell in cells)

    def named_cells(self) -> Iterator[tuple[str, str, str | Number]]:
        """Each filled cell, with its subject and what it says of that subject."""
        for name, *cells in self.rows:
            for heading, cell in zip(self.headings[1:], cells, strict=True):
                subject, result = (heading, str(name)) if self.by_columns else (str(name), heading)
                if isinstance(cell, Numbers):
                    yield from ((subject, part, value) for part, value in cell.parts.items())
                elif cell:
                    yield subject, result, cell

    def joined(self, other: "ResultTable") -> "ResultTable":
        """With more results for the same subjects."""
        notes = [*self.notes, *other.notes]
        if self.by_columns:
            return replace(self, rows=self.rows + other.rows, notes=notes)
        new = [at for at, heading in enumerate(other.headings) if heading not in self.headings]
        headings = self.headings + [other.headings[at] for at in new]
        rows = [
            row + [more[at] for at in new] for row, more in zip(self.rows, other.rows, strict=True)
        ]
        return replace(self, headings=headings, rows=rows, notes=notes)


def joined_by_key(tables: Iterable[ResultTable]) -> list[ResultTable]:
    shown: dict[str | int, ResultTable] = {}
    for position, table in enumerate(tables):
        key = table.key or position
        shown[key] = shown[key].joined(table) if key in shown else table
    return list(shown.values())
