"""The plain proportions of a 2x2 table."""

from collections.abc import Callable
from typing import Any

from roc_app.stats.counts import Counts

# A proportion, as (hits, total). Each is a sum of the table's cells.
Share = Callable[[Counts], tuple[Any, Any]]


def sensitivity(counts: Counts) -> tuple[Any, Any]:
    return counts.tp, counts.positives


def specificity(counts: Counts) -> tuple[Any, Any]:
    return counts.tn, counts.negatives


def false_positive_rate(counts: Counts) -> tuple[Any, Any]:
    return counts.fp, counts.negatives


def ppv(counts: Counts) -> tuple[Any, Any]:
    return counts.tp, counts.tp + counts.fp


def npv(counts: Counts) -> tuple[Any, Any]:
    return counts.tn, counts.tn + counts.fn


def prevalence(counts: Counts) -> tuple[Any, Any]:
    return counts.positives, counts.total


def flagged(counts: Counts) -> tuple[Any, Any]:
    return counts.tp + counts.fp, counts.total


def accuracy(counts: Counts) -> tuple[Any, Any]:
    return counts.tp + counts.tn, counts.total


def jaccard(counts: Counts) -> tuple[Any, Any]:
    """TP / (TP + FP + FN). F1 is a rising function of it."""
    return counts.tp, counts.positives + counts.fp
