"""A cutoff's counts and measures as cells and JSON, for each feature that gives them."""

from collections.abc import Iterable

from roc_app.core import wording
from roc_app.core.feature import Data, as_data
from roc_app.core.marker import Marker
from roc_app.core.tables import Cell, Numbers, ResultTable, total
from roc_app.stats.combined import Rates
from roc_app.stats.counts import CELLS, Counts
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.measures import MEASURES, Measured
from roc_app.stats.terms import Terms


def counts_cell(cutoff: Cutoff) -> Numbers:
    """TP / FP / FN / TN."""
    return Numbers({cell.upper(): total(getattr(cutoff, cell), cutoff.curve) for cell in CELLS})


def counts_data(counts: Cutoff | Counts) -> Data:
    return {cell: getattr(counts, cell) for cell in CELLS}


def measures_data(source: Measured, keys: Iterable[str] = MEASURES) -> Data:
    return {key: as_data(source.estimate(key)) for key in keys}


def rates_data(rates: Measured | Rates) -> Data:
    return {"sensitivity": as_data(rates.sensitivity), "specificity": as_data(rates.specificity)}


def two_by_two(
    title: str, marker: Marker, cutoff: Cutoff, terms: Terms, notes: list[str]
) -> ResultTable:
    cohort = marker.cohort
    classes = [
        f"{wording.capital(wording.positive_class(cohort))} (positive)",
        f"{wording.capital(wording.negative_class(cohort))} (negative)",
    ]
    rows: list[list[Cell]] = [
        [
            name,
            *(total(cell, marker.curve) for cell in (positives, negatives, positives + negatives)),
        ]
        for name, positives, negatives in (
            (terms.test_positive.capital, cutoff.tp, cutoff.fp),
            (terms.test_negative.capital, cutoff.fn, cutoff.tn),
            ("Total", marker.curve.positives, marker.curve.negatives),
        )
    ]
    headings = ["", *classes, wording.weighted(marker, "Total")]
    counted = "The counts are of readings, and not of cases." if marker.result.panel else ""
    notes = [wording.observed_cells(cutoff), counted, *notes]
    return ResultTable(title, headings, rows, notes, by_columns=True)
