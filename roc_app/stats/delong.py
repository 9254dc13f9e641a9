"""The uncertainty of an AUC, after DeLong, DeLong and Clarke-Pearson (1988).

A row's placement is the share of the other class that it is rightly ordered against. The AUC is
the mean placement of either class, so the placements' spread gives its variance.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from roc_app.arrays import Floats, Ints, Totals
from roc_app.stats import shares
from roc_app.stats.areas import gains, roc_area, stretches, weighted_sum
from roc_app.stats.auc_interval import Aucs, Spread, auc_with_interval, aucs_with_intervals
from roc_app.stats.curve import Curve
from roc_app.stats.design import Cells, Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import Settings


def placements(tp: Totals, fp: Totals) -> tuple[Totals, Totals]:
    """Of a positive and of a negative at each step, times twice the other class's size.

    That factor keeps whole counts whole.
    """
    return 2 * fp[..., -1:] - fp[..., 1:] - fp[..., :-1], tp[..., 1:] + tp[..., :-1]


def auc_estimate(curve: Curve, settings: Settings) -> Estimate:
    curve = curve.corners
    reason = curve.design.why_no_interval
    if curve.design.independent:
        return independent_aucs(curve.tp, curve.fp, settings).as_estimate(settings, reason)
    auc = roc_area(curve.tp, curve.fp)
    return auc_with_interval(auc, _spread_by_design(curve, auc), settings, reason)


def auc_at(auc: float, se: float, curve: Curve, settings: Settings) -> Estimate:
    """For another AUC or standard error than the curve's own, from the same people."""
    return auc_with_interval(auc, spread_of(curve, se), settings, curve.design.why_no_interval)


def spread_of(curve: Curve, se: float) -> Spread:
    return Spread(se, *effective_sizes(curve), curve.design.degrees_of_freedom)


@np.errstate(divide="ignore", invalid="ignore")
def independent_aucs(tp: Ints, fp: Ints, settings: Settings) -> Aucs:
    """For one curve of independent people, or for a whole block of such curves at once."""
    positives = tp[..., -1].astype(float)
    negatives = fp[..., -1].astype(float)
    auc = roc_area(tp, fp)
    by_positives, by_negatives = _class_variances(tp, fp, auc)
    has_variance = np.minimum(positives, negatives) > 1
    se = np.where(has_variance, np.sqrt(by_positives + by_negatives), np.nan)
    has_flat_class = np.minimum(by_positives, by_negatives) < 1e-30
    spread = Spread(se, positives, negatives, has_flat_class=has_flat_class)
    return aucs_with_intervals(auc, spread, settings)


def _class_variances(tp: Ints, fp: Ints, auc: Floats) -> tuple[Floats, Floats]:
    """What the positives add to the AUC's variance, and what the negatives add."""
    positives, negatives = tp[..., -1].astype(float), fp[..., -1].astype(float)
    of_positives = of_negatives = np.zeros(auc.shape)
    for found, wrong in stretches(tp, fp):
        of_positives = of_positives + _squares(found, wrong, (1 - auc) * negatives)
        of_negatives = of_negatives + _squares(wrong, found, auc * positives)
    return (
        of_positives / ((2 * negatives) ** 2 * positives * (positives - 1)),
        of_negatives / ((2 * positives) ** 2 * negatives * (negatives - 1)),
    )


def _squares(own: Floats, other: Floats, mean_ahead: Floats) -> Floats:
    """A class's squared deviations in twice the number of the other class that are ahead."""
    deviations = other[..., 1:] + other[..., :-1]
    deviations -= 2 * mean_ahead[..., None]
    deviations *= deviations
    return weighted_sum(gains(own), deviations)


def effective_sizes(curve: Curve) -> tuple[float, float]:
    """How many independent positives, and negatives, the curve's rows are worth."""
    sizes = sizes_by_design(curve)
    if curve.design.clusters is None:
        return sizes
    classes = curve.classes()
    deviations = placement_deviations(curve, classes, roc_area(curve.tp, curve.fp))
    positives, negatives = sizes_in_clusters(curve.design, classes, deviations, sizes)
    return positives.item(), negatives.item()


def sizes_by_design(curve: Curve) -> tuple[float, float]:
    """The least that the two classes are worth, whatever their scores."""
    nobody_flagged = curve.counts(0)
    return (
        float(curve.design.effective_size(nobody_flagged, shares.sensitivity)),
        float(curve.design.effective_size(nobody_flagged, shares.false_positive_rate)),
    )


@np.errstate(divide="ignore", invalid="ignore")
def sizes_in_clusters(
    design: Design, classes: Sequence[Cells], deviations: Sequence[Floats], least: Sequence[float]
) -> tuple[Any, Any]:
    """A large cluster is worth more than one person, as far as its rows' placements differ."""
    if design.clusters is None:
        return least[0], least[1]
    sizes = []
    for group, values, at_least in zip(classes, deviations, least, strict=True):
        of_one_row = weighted_sum(group.totals, values**2) / group.totals.sum()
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
    sizes = sizes_in_clusters(design, classes, deviations, sizes_by_design(curve))
    positives, negatives = map(np.squeeze, sizes)
    return Spread(
        se=np.sqrt(design.covariance(classes, deviations)[0, 0]),
        has_flat_class=np.asarray(not all(values.any() for values in deviations)),
        positives=positives,
        negatives=negatives,
        degrees_of_freedom=design.degrees_of_freedom,
    )
