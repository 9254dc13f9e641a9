"""The AUCs of many markers under a study design, a block of markers at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.areas import weighted_sum
from roc_app.stats.auc_interval import Spread, aucs_with_intervals
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import curve_of_steps
from roc_app.stats.delong import sizes_by_design, sizes_in_clusters
from roc_app.stats.design import Cells, Design
from roc_app.stats.inference import two_sided_p
from roc_app.stats.sandwich import corrected_of_means
from roc_app.stats.settings import Settings
from roc_app.stats.sorting import run_starts, sort_with_order

# A design works out the covariance of every pair in a block, so blocks stay small.
MOST_IN_BLOCK = 128


class _Block(NamedTuple):
    """An entry for each of some markers."""

    positives: Floats
    negatives: Floats
    auc: Floats
    # Of the rank test.
    z: Floats
    spread: Spread


def summarize_by_design(
    positive: Bools, markers: Iterator[Floats], design: Design, settings: Settings, block_size: int
) -> Iterator[Floats]:
    """The class sizes, AUC, low, high, se and p, with a column for each marker."""
    blocks = list(_blocks(positive, markers, design, min(block_size, MOST_IN_BLOCK)))
    if not blocks:
        return
    positives, negatives, auc, z = np.hstack([block[:-1] for block in blocks])
    spreads = np.hstack([block.spread for block in blocks])
    of_all = Spread._make(spreads)
    low, high, p = np.full((3, len(auc)), np.nan)
    # An interval takes a search, which costs little more for all markers than for one.
    for df in np.unique(of_all.degrees_of_freedom):
        same_df = of_all.degrees_of_freedom == df
        spread = Spread._make(spreads[:, same_df])
        spread = spread._replace(degrees_of_freedom=df, has_flat_class=spread.has_flat_class > 0)
        aucs = aucs_with_intervals(auc[same_df], spread, settings)
        low[same_df], high[same_df] = aucs.low, aucs.high
        p[same_df] = two_sided_p(z[same_df], df)
    yield np.array([positives, negatives, auc, low, high, of_all.se, p])


def _blocks(
    positive: Bools, markers: Iterator[Floats], design: Design, size: int
) -> Iterator[_Block]:
    """Neighbouring markers that lack the same rows share their design."""
    rows, gaps_before = None, None
    while block := list(islice(markers, size)):
        scores = np.array(block, dtype=float)
        missing = np.isnan(scores)
        runs, start = [], 0
        for gaps, alike in groupby(missing, key=np.ndarray.tobytes):
            if rows is None or gaps != gaps_before:
                rows, gaps_before = _ScoredRows(positive, design, ~missing[start]), gaps
            stop = start + len(list(alike))
            runs.append((slice(start, stop), rows))
            start = stop
        yield _judge(positive, scores, runs)


class _ScoredRows:
    """What all the markers of the same rows have in common. Its lists have an entry per class."""

    def __init__(self, positive: Bools, design: Design, scored: Bools) -> None:
        self.design = design = design.take(scored)
        is_used = scored.copy()
        if design.counted is not None:
            is_used[scored] = design.counted
        # Which of all the class's rows are its cells.
        self.used = [is_used[positive].nonzero()[0], is_used[~positive].nonzero()[0]]
        positive = positive[scored]
        self.classes = [design.cells(design.counted_among(rows)) for rows in (positive, ~positive)]
        self.has_both_classes = all(len(used) for used in self.used)
        if self.has_both_classes:
            one_step = np.zeros(len(positive), dtype=np.int64)
            tied, _ = curve_of_steps(positive, np.zeros(1), one_step, design, lower=False)
            self.least_sizes = sizes_by_design(tied)

    def uncertainty(self, placed: list[Floats], ranks: list[Floats]) -> list[Any]:
        """The variances of the AUC and of the gap in ranks, and each class's effective size."""
        design, classes = self.design, self.classes
        placed, ranks = (
            [values.take(used, axis=1) for values, used in zip(by_class, self.used, strict=True)]
            for by_class in (placed, ranks)
        )
        return [
            design.covariance(classes, placed).diagonal(),
            corrected_of_means(design, classes, ranks).diagonal(),
            *sizes_in_clusters(design, classes, placed, self.least_sizes),
        ]


@np.errstate(divide="ignore", invalid="ignore")
def _judge(positive: Bools, scores: Floats, runs: list[tuple[slice, _ScoredRows]]) -> _Block:
    """All but the variances is worked out for the whole block, whatever its gaps."""
    classes = []
    for side, members in enumerate((np.flatnonzero(positive), np.flatnonzero(~positive))):
        # For each marker. A row that it lacks weighs nothing.
        weights = np.zeros((len(scores), len(members)))
        for markers, rows in runs:
            weights[markers, rows.used[side]] = rows.classes[side].totals
        classes.append(Cells(weights, members))
    auc, rank_gap, placed, ranks = _place(scores, classes)
    found = np.full((4, len(scores)), np.nan)
    df: Any = np.full(len(scores), np.inf)
    for markers, rows in runs:
        if rows.has_both_classes:
            df[markers] = rows.design.degrees_of_freedom
            entries = rows.uncertainty(
                [values[markers] for values in placed], [values[markers] for values in ranks]
            )
            for row, entry in zip(found, entries, strict=True):
                row[markers] = entry
    se, se_of_gap = np.sqrt(found[:2])
    has_flat_class = ~(placed[0].any(axis=1) & placed[1].any(axis=1))
    return _Block(
        positives=np.count_nonzero(classes[0].totals, axis=1),
        negatives=np.count_nonzero(classes[1].totals, axis=1),
        # Rounded, so that a perfect marker's AUC is exactly 1.
        auc=auc.round(14),
        z=np.where(se_of_gap > 1e-12, rank_gap / se_of_gap, np.nan),
        spread=Spread(se, found[2], found[3], df, has_flat_class),
    )


def _place(
    scores: Floats, classes: list[Cells]
) -> tuple[Floats, Floats, list[Floats], list[Floats]]:
    """The AUC and the gap in the classes' mean ranks, and then each one's deviations by class.

    The gap is what Lumley and Scott's (2013) rank test judges.
    """
    positives, negatives = classes
    positive_total, negative_total = (group.totals.sum(axis=1, keepdims=True) for group in classes)
    of_positives, of_negatives = weight_below(scores, classes)
    auc, wins = _mean_and_deviations(of_negatives / negative_total, positives)
    _, losses = _mean_and_deviations(-of_positives / positive_total, negatives)
    ranks = (of_positives + of_negatives) / (positive_total + negative_total)
    positive_mean, positive_ranks = _mean_and_deviations(ranks, positives)
    negative_mean, negative_ranks = _mean_and_deviations(ranks, negatives)
    return auc, positive_mean - negative_mean, [wins, losses], [positive_ranks, -negative_ranks]


def _mean_and_deviations(by_row: Floats, group: Cells) -> tuple[Floats, Floats]:
    """Within a class, for each marker. A row of no weight has no deviation."""
    values = by_row.take(group.rows, axis=1)
    if not values.size:
        return np.full(len(values), np.nan), values
    has_weight = group.totals > 0
    # Shifted first, so that a value that is the same for everyone has no variance at all.
    first = values[np.arange(len(values)), has_weight.argmax(axis=1)]
    values -= first[:, None]
    mean = weighted_sum(group.totals, values) / group.totals.sum(axis=1)
    values -= mean[:, None]
    values *= has_weight
    return first + mean, values


def weight_below(block: Floats, groups: Sequence[Cells]) -> list[Floats]:
    """For each group of rows, its weight under each score, with ties counting one half.

    A group's weights may differ from marker to marker. NaN lies above every score.
    """
    run_of = _number_runs(block)
    below = []
    for group in groups:
        of_rows = run_of.take(group.rows, axis=1)
        weights = np.broadcast_to(group.totals, of_rows.shape)
        in_runs = np.bincount(of_rows.ravel(), weights.ravel(), block.size)
        totals = cumulative(in_runs.reshape(block.shape))
        below.append(((totals[:, 1:] + totals[:, :-1]) / 2).take(run_of))
    return below


def _number_runs(block: Floats) -> Ints:
    """Each run of tied scores gets a number, and each marker numbers of its own."""
    in_order, order = sort_with_order(block)
    runs = cumulative(run_starts(in_order)[:, 1:-1])
    runs += np.arange(0, block.size, block.shape[1])[:, None]
    run_of = np.empty(block.shape, dtype=np.int64)
    run_of.ravel()[order] = runs
    return run_of
