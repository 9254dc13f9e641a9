"""The uncertainty of an AUC, after DeLong, DeLong and Clarke-Pearson (1988).

A row's placement is the share of the other class that it is rightly ordered against. The AUC is
the mean placement of either class, so the placements' spread gives its variance.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.stats import shares
from roc_app.stats.areas import roc_area, weighted_sum
from roc_app.stats.curve import Curve
from roc_app.stats.design import Cells, Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import boundary, critical_value, logit_interval, two_sided_p
from roc_app.stats.settings import Settings

# Of the placement of someone who scores at chance, which is uniform from 0 to 1.
CHANCE_VARIANCE = 1 / 12


class Aucs(NamedTuple):
    """One entry for each curve, with NaN where it is undefined."""

    value: Floats
    low: Floats
    high: Floats
    se: Floats
    p: Floats
    # Where the score interval stands in for DeLong's, or widens it.
    by_score: Bools


class Spread(NamedTuple):
    """What an AUC's interval needs to know of its sample: numbers, or arrays of them."""

    se: Any
    # The classes' effective sizes.
    positives: Any
    negatives: Any
    degrees_of_freedom: float = math.inf
    # Where all the members of a class have the same placement.
    has_flat_class: Any = False


def placements(tp: Totals, fp: Totals) -> tuple[Totals, Totals]:
    """Of a positive and of a negative at each step, times twice the other class's size.

    That factor keeps whole counts whole.
    """
    return 2 * fp[..., -1:] - fp[..., 1:] - fp[..., :-1], tp[..., 1:] + tp[..., :-1]


def auc_estimate(curve: Curve, settings: Settings) -> Estimate:
    curve = curve.corners
    reason = curve.design.why_no_interval
    if curve.design.independent:
        return _as_estimate(independent_aucs(curve.tp, curve.fp, settings), settings, reason)
    auc = roc_area(curve.tp, curve.fp)
    return auc_with_interval(auc, _spread_by_design(curve, auc), settings, reason)


def auc_with_interval(auc: Any, spread: Spread, settings: Settings, reason: str = "") -> Estimate:
    """For any statistic on the AUC's scale. `reason` is given where it has no interval."""
    return _as_estimate(aucs_with_intervals(np.asarray(auc), spread, settings), settings, reason)


def _as_estimate(aucs: Aucs, settings: Settings, reason: str) -> Estimate:
    return Estimate.of(
        aucs.value,
        aucs.low,
        aucs.high,
        aucs.se,
        aucs.p,
        reason=reason,
        method="score" if aucs.by_score else settings.auc_interval,
    )


@np.errstate(divide="ignore", invalid="ignore")
def independent_aucs(tp: Ints, fp: Ints, settings: Settings) -> Aucs:
    """For one curve of independent people, or for a whole block of such curves at once."""
    positives = tp[..., -1].astype(float)
    negatives = fp[..., -1].astype(float)
    auc = roc_area(tp, fp)
    of_positives, of_negatives = placements(tp, fp)
    by_positives = _class_variance(of_positives, tp, negatives, auc)
    by_negatives = _class_variance(of_negatives, fp, positives, auc)
    has_variance = np.minimum(positives, negatives) > 1
    se = np.where(has_variance, np.sqrt(by_positives + by_negatives), np.nan)
    has_flat_class = np.minimum(by_positives, by_negatives) < 1e-30
    spread = Spread(se, positives, negatives, has_flat_class=has_flat_class)
    return aucs_with_intervals(auc, spread, settings)


def _class_variance(placed: Ints, flagged: Ints, other_class_size: Floats, auc: Floats) -> Floats:
    """What one class adds to the AUC's variance, from its cumulative counts."""
    size = flagged[..., -1].astype(float)
    squares = placed / (2 * other_class_size[..., None])
    squares -= auc[..., None]
    squares *= squares
    return np.asarray(weighted_sum(np.diff(flagged), squares) / (size * (size - 1)))


def effective_sizes(curve: Curve) -> tuple[float, float]:
    """How many independent positives, and negatives, the curve's rows are worth."""
    nobody_flagged = curve.counts(0)
    sizes = [
        float(curve.design.effective_size(nobody_flagged, share))
        for share in (shares.sensitivity, shares.false_positive_rate)
    ]
    if curve.design.clusters is None:
        return sizes[0], sizes[1]
    classes = curve.classes()
    deviations = placement_deviations(curve, classes, roc_area(curve.tp, curve.fp))
    positives, negatives = sizes_in_clusters(curve.design, classes, deviations, sizes)
    return positives.item(), negatives.item()


@np.errstate(divide="ignore", invalid="ignore")
def sizes_in_clusters(
    design: Design, classes: Sequence[Cells], deviations: Sequence[Floats], least: Sequence[float]
) -> tuple[Any, Any]:
    """A large cluster is worth more than one person, as far as its rows' placements differ."""
    if design.clusters is None:
        return least[0], least[1]
    sizes = []
    for group, values, at_least in zip(classes, deviations, least, strict=True):
        of_one_row = np.average(values**2, axis=1, weights=group.totals)
        of_the_mean = design.covariance([group], [values]).diagonal()
        sizes.append(np.fmax(at_least, np.minimum(of_one_row / of_the_mean, len(group.rows))))
    return sizes[0], sizes[1]


def placement_deviations(curve: Curve, classes: Sequence[Cells], auc: Floats) -> list[Floats]:
    """Each class's placements less the AUC, as a design takes them."""
    of_positives, of_negatives = placements(curve.tp, curve.fp)
    by_class = (of_positives / (2 * curve.negatives), of_negatives / (2 * curve.positives))
    deviations = []
    for group, placed in zip(classes, by_class, strict=True):
        is_flat = np.ptp(placed[group.cell_of]) == 0
        # Subtracting the AUC from a flat class would leave rounding errors in place of zeros.
        deviations.append(np.zeros((1, len(placed))) if is_flat else placed[None] - auc)
    return deviations


def _spread_by_design(curve: Curve, auc: Floats) -> Spread:
    design = curve.design
    classes = curve.classes()
    deviations = placement_deviations(curve, classes, auc)
    positives, negatives = effective_sizes(curve)
    return Spread(
        se=np.sqrt(design.covariance(classes, deviations)[0, 0]),
        has_flat_class=np.asarray(not all(values.any() for values in deviations)),
        positives=positives,
        negatives=negatives,
        degrees_of_freedom=design.degrees_of_freedom,
    )


@np.errstate(divide="ignore", invalid="ignore")
def aucs_with_intervals(auc: Floats, spread: Spread, settings: Settings) -> Aucs:
    """The test against 0.5 is on the interval's scale, so that the two agree."""
    se = np.asarray(spread.se)
    critical = critical_value(settings, spread.degrees_of_freedom)
    by_score = se == 0
    if settings.auc_interval == "wald":
        low = np.maximum(auc - critical * se, 0)
        high = np.minimum(auc + critical * se, 1)
        z = (auc - 0.5) / se
    else:
        logit_se = se / (auc * (1 - auc))
        low, high = logit_interval(auc, critical * logit_se)
        z = np.log(auc / (1 - auc)) / logit_se
        # A class whose members all tie adds no variance, however few they are.
        by_score |= (se > 0) & spread.has_flat_class
    if settings.auc_interval == "guarded":
        smaller_class = np.minimum(spread.positives, spread.negatives)
        reach = _reach_towards_chance(np.abs(auc - 0.5), se, smaller_class, critical)
        low = np.where(auc >= 0.5, np.minimum(low, auc - reach).clip(min=0), low)
        high = np.where(auc <= 0.5, np.maximum(high, auc + reach).clip(max=1), high)
        z = np.minimum(np.abs(z), np.abs(auc - 0.5) / np.sqrt(CHANCE_VARIANCE / smaller_class))
    if by_score.any():
        score_low, score_high = _score_interval(auc, spread, critical)
        score_z = np.abs(auc - 0.5) / np.sqrt(_score_variance(0.5, spread))
        low = np.where(by_score, np.fmin(low, score_low), low)
        high = np.where(by_score, np.fmax(high, score_high), high)
        z = np.where(by_score, np.fmin(np.abs(z), score_z), z)
        # A design that gives no effective sizes has no score interval.
        has_no_sizes = by_score & np.isnan(spread.positives + spread.negatives)
        low, high, z = (np.where(has_no_sizes, np.nan, part) for part in (low, high, z))
    return Aucs(auc, low, high, se, two_sided_p(z, spread.degrees_of_freedom), by_score)


def _reach_towards_chance(gap: Floats, se: Floats, size: Any, critical: float) -> Floats:
    """How far a score test lets an AUC fall that lies `gap` above 0.5.

    A small class often holds none of its rare members who score like the other class, and the
    standard error then knows nothing of them. If they are a share s of the class, the AUC is lower
    by s·gap, and its variance is (1 − s)·se² + (s/12 + s·(1 − s)·gap²) / size. The test's limit,
    (s·gap)² = critical²·variance, is a quadratic in s.
    """
    square = gap**2 * (1 / critical**2 + 1 / size)
    linear = (CHANCE_VARIANCE + gap**2) / size - se**2
    share = (linear + np.sqrt(linear**2 + 4 * square * se**2)) / (2 * square)
    # Past the point where the whole class scores at chance, the variance grows no more.
    at_most = critical * np.sqrt(CHANCE_VARIANCE / size)
    return np.asarray(np.where(share < 1, share * gap, at_most))


def _score_variance(auc: Any, spread: Spread) -> Any:
    m, n = spread.positives, spread.negatives
    shape = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (1 + ((m + n) / 2 - 1) * shape) / (m * n)


def _score_interval(auc: Floats, spread: Spread, critical: float) -> tuple[Floats, Floats]:
    """Newcombe's (2006) method 5, for where DeLong's variance fails."""

    def plausible(true_auc: Floats) -> Bools:
        return np.asarray((true_auc - auc) ** 2 <= critical**2 * _score_variance(true_auc, spread))

    return boundary(plausible, auc, 0.0), boundary(plausible, auc, 1.0)
