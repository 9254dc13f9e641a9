"""The AUCs of many markers under a study design, a block of markers at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats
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
        runs = []
        for gaps, alike in groupby(np.isnan(scores), key=np.ndarray.tobytes):
            of_each = list(alike)
            if rows is None or gaps != gaps_before:
                rows, gaps_before = _ScoredRows(positive, design, ~of_each[0]), gaps
            start = runs[-1][0].stop if runs else 0
            runs.append((slice(start, start + len(of_each)), rows))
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
        self.sizes = [len(used) for used in self.used]
        if all(self.sizes):
            one_step = np.zeros(len(positive), dtype=np.int64)
            tied, _ = curve_of_steps(positive, np.zeros(1), one_step, design, lower=False)
            self.least_sizes = sizes_by_design(tied)

    def uncertainty(self, placed: list[Floats], ranks: list[Floats]) -> list[Any]:
        """From deviations: the variances of the AUC and of the gap in ranks, and the classes'
        effective sizes."""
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
    positives, negatives = classes
    totals = [group.totals.sum(axis=1, keepdims=True) for group in classes]
    of_positives, of_negatives = weight_below(scores, classes)
    auc, of_wins = _mean_and_deviations(of_negatives / totals[1], positives)
    _, of_losses = _mean_and_deviations(-of_positives / totals[0], negatives)
    # Lumley and Scott's (2013) test asks whether the classes differ in their mean rank.
    ranks = (of_positives + of_negatives) / (totals[0] + totals[1])
    mean_ranks, of_ranks = zip(
        _mean_and_deviations(ranks, positives), _mean_and_deviations(-ranks, negatives), strict=True
    )

    found = np.full((4, len(scores)), np.nan)
    df = np.full(len(scores), np.inf)
    for markers, rows in runs:
        if all(rows.sizes):
            df[markers] = rows.design.degrees_of_freedom
            placed = [of_wins[markers], of_losses[markers]]
            entries = rows.uncertainty(placed, [values[markers] for values in of_ranks])
            for row, entry in zip(found, entries, strict=True):
                row[markers] = entry
    se, se_of_ranks = np.sqrt(found[:2])
    z = np.where(se_of_ranks > 1e-12, sum(mean_ranks) / se_of_ranks, np.nan)
    has_flat_class = ~(of_wins.any(axis=1) & of_losses.any(axis=1))
    positive_rows, negative_rows = (np.count_nonzero(group.totals, axis=1) for group in classes)
    # Rounded, so that a perfect marker's AUC is exactly 1.
    return _Block(
        positive_rows, negative_rows, auc.round(14), z, Spread(se, *found[2:], df, has_flat_class)
    )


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
    in_order, order = sort_with_order(block)
    # Each run of tied scores gets a number, and each marker numbers of its own.
    runs = cumulative(run_starts(in_order)[:, 1:-1])
    runs += np.arange(0, block.size, block.shape[1])[:, None]
    run_of = np.empty(block.shape, dtype=np.int64)
    run_of.ravel()[order] = runs
    below = []
    for group in groups:
        of_rows = run_of.take(group.rows, axis=1)
        weights = np.broadcast_to(group.totals, of_rows.shape)
        in_runs = np.bincount(of_rows.ravel(), weights.ravel(), block.size)
        totals = cumulative(in_runs.reshape(block.shape))
        below.append(((totals[:, 1:] + totals[:, :-1]) / 2).take(run_of))
    return below
