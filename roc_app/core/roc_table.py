"""The table with a row for every cutoff. Its cells are worked out only for the rows asked for."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats, wording
from roc_app.core.amounts import COST, Amounts
from roc_app.core.marker import Marker
from roc_app.core.wording import CELL_NAMES
from roc_app.data.cells.measurements import with_decimal_mark
from roc_app.progress import Progress, unwatched
from roc_app.stats.costs import Costs
from roc_app.stats.measures import MEASURES, Measure
from roc_app.stats.rules import Goal
from roc_app.stats.terms import Phrase, Terms

CUTOFF, STAR = "cutoff", "youden"
# Rows worked on at once, so that a long table needs no long temporaries.
BLOCK_ROWS = 1 << 16


@dataclass(frozen=True)
class RocColumn:
    key: str
    heading: Phrase
    help: Phrase
    # NaN where undefined.
    numbers: Callable[[Marker, Ints], Floats]
    form: formats.Format = formats.fixed
    measure: Measure | None = None
    follows_prevalence: bool = False
    # Whether it gives a cell of the 2x2 table without its sampling or censoring weights.
    is_observed: bool = False

    def applies(self, marker: Marker) -> bool:
        return marker.curve.is_weighted or not self.is_observed

    def title(self, marker: Marker, terms: Terms) -> str:
        heading = terms.say(self.heading)
        if self.key == CUTOFF:
            return marker.scale.heading(heading)
        if self.key in CELL_NAMES:
            return wording.weighted(marker, heading)
        prevalence = marker.result.settings.prevalence
        assumed = prevalence is not None and self.follows_prevalence
        return heading + (
            f" at {formats.short_percent(prevalence or 0)} prevalence" if assumed else ""
        )

    def texts(self, marker: Marker, rows: Ints) -> list[str]:
        if self.key == CUTOFF:
            return [formats.shown_row(marker, row) for row in rows.tolist()]
        numbers = self.numbers(marker, rows).tolist()
        form = formats.of_totals(marker.curve) if self.key in CELL_NAMES else self.form
        return [formats.UNDEFINED if math.isnan(n) else form(n) for n in numbers]

    def plain_texts(self, marker: Marker, rows: Ints, decimal_mark: str) -> list[str]:
        """For a spreadsheet: more digits, and no typography."""
        if self.key == CUTOFF:
            texts = [formats.row_text(marker, row) for row in rows.tolist()]
            if marker.scale.words:
                return texts
        else:
            digits = 8
            if self.key in CELL_NAMES:
                # A count keeps every digit, and a sum of weights loses its rounding errors.
                digits = 10 if marker.curve.is_weighted else 15
            numbers = self.numbers(marker, rows).tolist()
            texts = [formats.UNDEFINED if math.isnan(n) else f"{n:.{digits}g}" for n in numbers]
        return [
            with_decimal_mark(text, ".", decimal_mark) if "." in text else text for text in texts
        ]

    def order(self, marker: Marker, descending: bool, progress: Progress = unwatched) -> Ints:
        """The rows sorted by this column, with the undefined ones last."""
        keys = np.empty(len(marker.curve))
        for start in range(0, len(keys), BLOCK_ROWS):
            progress(0.5 * start / len(keys))
            rows = np.arange(start, min(start + BLOCK_ROWS, len(keys)))
            keys[rows] = self.numbers(marker, rows) * (-1 if descending else 1)
        return np.argsort(keys, kind="stable")


def starred(marker: Marker, rows: Ints) -> list[bool]:
    """Whether each row is a maximum of Youden's J."""
    best = marker.result.optimum(Goal()).rows
    found: list[bool] = (best[best.searchsorted(rows).clip(max=len(best) - 1)] == rows).tolist()
    return found


def _cutoffs(marker: Marker, rows: Ints) -> Floats:
    return np.where(rows > 0, marker.curve.thresholds(rows), np.nan)


def _finite(numbers: Floats) -> Floats:
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _measure(measure: Measure) -> RocColumn:
    def numbers(marker: Marker, rows: Ints) -> Floats:
        return _finite(measure.values(marker.curve.counts(rows), marker.result.settings))

    return RocColumn(
        measure.key,
        measure.heading,
        measure.help,
        numbers,
        formats.of_measure(measure),
        measure=measure,
        follows_prevalence=measure.follows_prevalence,
    )


def _bound(measure: Measure, end: int) -> RocColumn:
    def numbers(marker: Marker, rows: Ints) -> Floats:
        return _finite(measure.bounds(marker.curve.counts(rows), marker.result.settings)[end])

    side = ("low", "high")[end]
    return RocColumn(
        f"{measure.key}_{side}",
        lambda terms: f"{terms.say(measure.heading)} {side}",
        lambda terms: f"{terms.say(measure.name)}: the {side} end of its confidence interval.",
        numbers,
        follows_prevalence=measure.follows_prevalence,
    )


def _cell(cell: str) -> RocColumn:
    def numbers(marker: Marker, rows: Ints) -> Floats:
        return np.asarray(getattr(marker.curve.counts(rows), cell))

    return RocColumn(cell, cell.upper(), CELL_NAMES[cell], numbers)


def _observed(cell: str) -> RocColumn:
    def numbers(marker: Marker, rows: Ints) -> Floats:
        return np.asarray(getattr(marker.curve.unweighted.counts(rows), cell))

    heading = f"{cell.upper()} (observed)"
    explanation = f"{CELL_NAMES[cell]}, with each row counted once"
    return RocColumn(
        f"observed_{cell}", heading, explanation, numbers, formats.whole, is_observed=True
    )


_JMP = ("false_positive_rate", "sensitivity", STAR)
_CELLS = ("tp", "tn", "fp", "fn")
_ALL = (
    RocColumn(
        CUTOFF, "Cutoff", "An observed score. From there on, a result is positive.", _cutoffs
    ),
    *(_measure(MEASURES[key]) for key in _JMP),
    *map(_cell, _CELLS),
    *map(_observed, _CELLS),
    *(_measure(measure) for key, measure in MEASURES.items() if key not in _JMP),
)
COLUMNS = {column.key: column for column in _ALL}
DEFAULT_COLUMNS = tuple(COLUMNS)[:8]


def roc_columns(
    marker: Marker,
    costs: Costs | None,
    keys: tuple[str, ...] = (*COLUMNS, COST),
    intervals: bool = False,
) -> list[RocColumn]:
    offered = list(COLUMNS.values())
    if costs:
        amounts = Amounts(costs, marker.cohort.person_noun)
        offered.append(replace(_measure(amounts.measure), form=amounts.form))
    columns = []
    for column in offered:
        if column.key not in keys or not column.applies(marker):
            continue
        columns.append(column)
        if intervals and column.measure:
            columns += [replace(_bound(column.measure, end), form=column.form) for end in (0, 1)]
    return columns
