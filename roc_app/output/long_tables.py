"""The tables that are exported whole, as columns of values."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from roc_app.arrays import Floats, Ints
from roc_app.core import formats, wording
from roc_app.core.analysis import Analysis
from roc_app.core.findings import Findings
from roc_app.core.fitting import Model
from roc_app.core.formats import left_to_right
from roc_app.core.marker import Marker
from roc_app.core.roc_table import CUTOFF, STAR, roc_columns, starred
from roc_app.data.cells.level_names import with_level_names
from roc_app.data.table import Column
from roc_app.stats.curve import flags
from roc_app.stats.terms import CLINICAL, Terms

BLOCK_ROWS = 1 << 14
# A wide table has shorter blocks, but each column of a block takes time, however short it is.
FEWEST_BLOCK_ROWS = 256
# In the table of the user's rows, the row's number comes first.
FIRST_USER_COLUMN = 1

# Scripts find a column of a CSV file or a DataFrame by its heading, so these stay as released.
_SCRIPT_HEADINGS = {"flagged": "Flagged"}


@dataclass(frozen=True)
class LongTable:
    title: str
    headings: list[str]
    length: int
    # The cells of these rows, a Column for each heading.
    block: Callable[[Ints], list[Column]]

    @classmethod
    def of_rows(
        cls, title: str, headings: list[str], rows: Sequence[Sequence[object]]
    ) -> "LongTable":
        # zip(*rows) would hold the GIL throughout, and stall the window.
        columns = [Column.from_cells([row[at] for row in rows]) for at in range(len(headings))]
        return cls(title, headings, len(rows), lambda wanted: [c.take(wanted) for c in columns])

    def blocks(self, rows: range | None = None) -> Iterator[tuple[int, list[Column]]]:
        """Of these rows, or of all."""
        rows = rows or range(self.length)
        size = max(FEWEST_BLOCK_ROWS, BLOCK_ROWS * 20 // max(len(self.headings), 20))
        for start in rows[::size]:
            yield start, self.block(np.arange(start, min(start + size, rows.stop)))


def _words(texts: list[str], chosen: Ints) -> Column:
    """-1 leaves a cell empty."""
    return Column(texts=pa.array(texts, pa.large_string()).take(pa.array(chosen, mask=chosen < 0)))


def _scores(marker: Marker, values: Floats) -> Column:
    """Numbers, but for words, limits and infinities."""
    named = [*marker.scale.labels, np.inf, -np.inf]
    chosen = np.full(len(values), -1)
    for index, value in enumerate(named):
        chosen[values == value] = index
    texts = _words([marker.scale.text(value) for value in named], chosen).texts
    return Column(texts=texts, numbers=np.where(chosen < 0, values, np.nan))


def roc_table(
    analysis: Analysis, index: int, terms: Terms, *, for_scripts: bool = False
) -> LongTable:
    marker = analysis.markers[index]
    columns = roc_columns(marker, analysis.spec.costs_for(index))
    if for_scripts and terms == CLINICAL:
        columns = [replace(c, heading=_SCRIPT_HEADINGS.get(c.key, c.heading)) for c in columns]
    # A sheet's name has at most 31 characters.
    title = f"ROC, {analysis.data_name}" if analysis.data_name else "ROC table"
    if len(analysis.markers) > 1:
        title += f", score {index + 1}"
    headings = [column.title(marker, terms) for column in columns]
    star = [column.key for column in columns].index(STAR) + 1
    # Scripts read this heading, so it has the column and the level as the data do.
    cohort = marker.cohort
    level = f"{left_to_right(cohort.outcome)} = {left_to_right(cohort.positive_name)}"
    positive = wording.positive_class(cohort) if cohort.timing else level
    headings[0] = f"{positive} when {marker.heading} {marker.curve.operator}"
    if analysis.data_name:
        headings[0] = f"{wording.data_heading(analysis)}: {headings[0]}"

    def block(rows: Ints) -> list[Column]:
        cutoffs = _scores(marker, columns[0].numbers(marker, rows))
        if rows[0] == 0:
            cutoffs = Column(
                texts=pa.concat_arrays(
                    [pa.array([formats.NOBODY], pa.large_string()), cutoffs.texts[1:]]
                ),
                numbers=cutoffs.numbers,
            )
        cells = [
            cutoffs,
            *(Column(numbers=c.numbers(marker, rows)) for c in columns if c.key != CUTOFF),
        ]
        cells.insert(star, _words(["*"], np.where(starred(marker, rows), 0, -1)))
        return cells

    headings.insert(star, "Highest")
    return LongTable(title, headings, len(marker.curve), block)


@dataclass(frozen=True, eq=False)
class Prediction:
    """One way of classing the table's rows."""

    name: str
    marker: Marker
    # One for each row of the table.
    values: Floats
    cutoff: float | None
    # False for cross-validated risks, which no formula gives.
    has_formula: bool = True
    model: Model | None = None


def predictions(analysis: Analysis) -> list[Prediction]:
    found = []
    for index, marker in enumerate(analysis.markers):
        cutoff, values = analysis.applied_cutoff(index), marker.column.values
        if analysis.is_cross_validated(marker):
            name = f"{marker.name}, cross-validated"
            found.append(Prediction(name, marker, values, cutoff, has_formula=False))
        if model := analysis.models.get(marker.column.name):
            values = model.predict(analysis.table)
        # It classes the rows of every modality.
        name = marker.name_in(modality="")
        found.append(Prediction(name, marker, values, cutoff, model=model))
    return found


def users_rows(findings: Findings) -> LongTable:
    """The user's columns, two for each prediction (its score and its class), and the features'."""
    analysis = findings.analysis.in_development
    labels = [column for _, result in findings.results_once() for column in result.row_labels()]
    table, cohort, made = analysis.table, analysis.cohort, predictions(analysis)

    def block(rows: Ints) -> list[Column]:
        cells = [Column(numbers=table.row_numbers[rows].astype(float))]
        parts = (column.slice(rows[0], rows[-1] + 1) for column in table.columns)
        cells += [with_level_names(table, part) for part in parts]
        for prediction in made:
            values = prediction.values[rows]
            flagged = flags(values, prediction.cutoff, prediction.marker.curve.lower)
            classes = np.where(np.isnan(values), -1, flagged)
            cells += [
                _scores(prediction.marker, values),
                _words([cohort.negative_name, cohort.positive_name], classes),
            ]
        return cells + [_words(column.words, column.chosen[rows]) for column in labels]

    headings = ["Row in file", *(column.heading for column in table.columns)]
    for prediction in made:
        headings.append(prediction.marker.scale.heading(f"{prediction.name}: score"))
        headings.append(f"{prediction.name}: predicted {cohort.outcome}")
    headings += [column.heading for column in labels]
    return LongTable("Rows", headings, len(table), block)
