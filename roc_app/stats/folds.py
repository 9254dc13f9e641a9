"""The mean AUC over cross-validation folds, after LeDell, Petersen and van der Laan (2015).

Each row is ranked within its own fold, since each fold's scores come from another model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.areas import roc_area, roc_height
from roc_app.stats.auc_interval import Spread, auc_with_interval
from roc_app.stats.curve import Curve, rank_scores
from roc_app.stats.delong import effective_sizes, placements
from roc_app.stats.design import Clustered, Design
from roc_app.stats.design.units import rows_of_each
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.paired import RANKED_ALIKE, gap_variances, paired_estimate
from roc_app.stats.paired_areas import Pair
from roc_app.stats.settings import Settings

# The false positive rates at which several curves are averaged.
RATE_GRID = np.linspace(0, 1, 501)
# An effective size under this is one person, but for rounding errors.
_ONE_PERSON = 1 + 1e-9


class MeanCurve(NamedTuple):
    """The folds' sensitivities at each rate of RATE_GRID."""

    mean: Floats
    sd: Floats


@dataclass(frozen=True, eq=False)
class FoldCurves:
    """One score in each fold. The arrays by row hold what `Design.covariance` takes."""

    positive: Bools
    design: Design
    curves: tuple[Curve, ...]
    aucs: Floats
    # LeDell's influence values, which take all folds to have the same share of positives.
    influence: Floats
    # The same by each fold's own class sizes, corrected for their being small.
    small_fold_influence: Floats

    def covariance(self, influences: Floats) -> Floats:
        """Of statistics with this (statistics, rows) array of influences."""
        classes = (self.positive, ~self.positive)
        deviations = []
        for members in classes:
            # The design divides by one less than the class's size, and LeDell by its size.
            size = self.design.observations(members)
            deviations.append(influences.compress(members, axis=1) * np.sqrt((size - 1) / size))
        groups = [self.design.cells(members) for members in classes]
        return self.design.covariance(groups, deviations)

    @cached_property
    def mean_curve(self) -> MeanCurve:
        heights = np.array([heights_on_grid(curve) for curve in self.curves])
        return MeanCurve(heights.mean(axis=0), heights.std(axis=0, ddof=1))

    def rates_at(self, cutoffs: Floats) -> tuple[Floats, Floats]:
        """False and true positive rates, as (folds, cutoffs) arrays."""
        points = [curve.roc_points(curve.rows_at(cutoffs)) for curve in self.curves]
        return np.array([x for x, _ in points]), np.array([y for _, y in points])


def heights_on_grid(curve: Curve) -> Floats:
    """At the top of each vertical step."""
    return roc_height(curve.tp, curve.fp, "specificity", 1 - RATE_GRID)


def fold_curves(
    positive: Bools, scores: Floats, folds: Ints, design: Design, lower: bool
) -> FoldCurves:
    """`folds` count from 0, and each holds both classes. No score is NaN."""
    parts = rows_of_each(folds)
    ranked = [
        rank_scores(positive[rows], scores[rows], design.take(rows), lower=lower) for rows in parts
    ]
    curves = tuple(curve for curve, _ in ranked)
    aucs = np.array([roc_area(curve.tp, curve.fp) for curve in curves])
    totals = np.array([(curve.positives, curve.negatives) for curve in curves], dtype=float)
    # How much more a row counts than in a fold of the mean size, and of the mean class size.
    by_fold_size = totals.sum(axis=1).mean() / totals.sum(axis=1)
    by_class_size = totals.mean(axis=0) / totals
    influence = np.empty(len(scores))
    small_fold_influence = np.empty(len(scores))
    for fold, (rows, (curve, steps)) in enumerate(zip(parts, ranked, strict=True)):
        sizes = _class_sizes(curve)
        for side, placed in enumerate(placements(curve.tp, curve.fp)):
            members = positive[rows] == (side == 0)
            placement = placed[steps[members]] / (2 * totals[fold, 1 - side])
            influence[rows[members]] = (placement - aucs[fold]) * np.sqrt(by_fold_size[fold])
            # One person shows no spread within a fold, and is set against all the folds.
            is_alone = sizes[side] < _ONE_PERSON
            centre = aucs.mean() if is_alone else aucs[fold]
            size = len(parts) if is_alone else sizes[side]
            scale = by_class_size[fold, side] * np.sqrt(size / (size - 1))
            small_fold_influence[rows[members]] = (placement - centre) * scale
    return FoldCurves(positive, design, curves, aucs, influence, small_fold_influence)


def _class_sizes(fold: Curve) -> tuple[float, float]:
    """Effective ones. With repeats each person is a cluster, but has only one row in a fold."""
    design = fold.design
    if isinstance(design, Clustered) and design.units.count() == fold.positives + fold.negatives:
        return fold.positives, fold.negatives
    return effective_sizes(fold)


def mean_auc(folds: FoldCurves, sizes: Sequence[float], settings: Settings) -> Estimate:
    """Its `se` is LeDell's, which is too small in small folds, so the interval allows for them.

    `sizes` are the classes' effective sizes over all the folds.
    """
    influences = np.array([folds.influence, folds.small_fold_influence])
    se, in_small_folds = np.sqrt(folds.covariance(influences).diagonal())
    widened = np.maximum(se, in_small_folds)
    positives, negatives = sizes
    spread = Spread(widened, positives, negatives, folds.design.degrees_of_freedom)
    estimate = auc_with_interval(folds.aucs.mean(), spread, settings, folds.design.why_no_interval)
    return replace(estimate, se=defined(se))


def mean_differences(
    scores: Mapping[int, FoldCurves], pairs: Sequence[Pair], settings: Settings
) -> list[Estimate]:
    """Of scores on the same rows."""

    def covariance_of_gaps(base: int, others: list[int]) -> Floats:
        gaps = np.array([scores[other].small_fold_influence for other in others])
        return scores[base].covariance(gaps - scores[base].small_fold_influence)

    return [
        _mean_difference(scores[a], scores[b], variance, settings)
        for (a, b), variance in zip(pairs, gap_variances(pairs, covariance_of_gaps), strict=True)
    ]


def _mean_difference(
    first: FoldCurves, second: FoldCurves, variance: float, settings: Settings
) -> Estimate:
    gap = float(first.aucs.mean() - second.aucs.mean())
    if gap == 0 and np.array_equal(first.influence, second.influence):
        return RANKED_ALIKE
    # Rounding errors must not pass for a variance.
    return paired_estimate(gap, round(variance, 24), first.design, settings)
