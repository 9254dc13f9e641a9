"""What a second set of risks gains over a first, on the same people.

The IDI and the NRI follow Pencina et al. (2008, 2011). The tests hold them to R's Hmisc.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats
from roc_app.stats.decision import Mean, net_benefit_difference, sum_of_means
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value
from roc_app.stats.paired import Paired

# Two fits of one model differ by no more than this.
SAME_RISK = 1e-9
ALL_ALIKE = "no interval, as all move alike"


class Risks(NamedTuple):
    """`pair` holds risks that every row has. Those at `first` and `second` are compared."""

    pair: Paired
    # Where those are cross-validated risks of nested or picked models: the same models' apparent
    # risks, and the number of terms that the second adds.
    apparent: Paired | None = None
    added_terms: int = 1
    first: int = 0
    second: int = 1


class ByClass(NamedTuple):
    """The gain among the positives plus that among the negatives makes the whole."""

    whole: Estimate
    positives: Estimate
    negatives: Estimate


class Changes(NamedTuple):
    """Each is the second's less the first's."""

    rows: int
    aucs: tuple[float | None, float | None]
    auc: Estimate
    idi: ByClass
    continuous_nri: ByClass
    category_nri: ByClass | None
    # By threshold.
    net_benefit: dict[float, Estimate]
    # Whether a variance was increased, to allow for fitting the added terms.
    allows_for_fit: bool


def changes(
    for_auc: Risks, risks: Risks, edges: Sequence[float], thresholds: Sequence[float]
) -> Changes:
    areas = for_auc.pair.compare(for_auc.second, for_auc.first)
    return Changes(
        rows=areas.rows,
        aucs=(areas.auc_b, areas.auc_a),
        auc=_auc_change(areas.difference, for_auc),
        idi=idi(risks),
        continuous_nri=nri(risks),
        category_nri=nri(risks, edges) if edges else None,
        net_benefit={threshold: net_benefit_change(risks, threshold) for threshold in thresholds},
        allows_for_fit=for_auc.apparent is not None,
    )


def _auc_change(difference: Estimate, risks: Risks) -> Estimate:
    change = replace(difference, p=None)
    if risks.apparent is None:
        return change
    apparent = risks.apparent.compare(risks.second, risks.first).difference
    return _allowing_for_fit(change, apparent, risks)


def net_benefit_change(risks: Risks, threshold: float) -> Estimate:
    change = net_benefit_difference(risks.pair, risks.second, risks.first, threshold)
    return replace(change, p=None)


def idi(risks: Risks) -> ByClass:
    """The mean rise in the positives' risk, plus the mean fall in the negatives'."""
    return _by_class(risks, _rises)


def nri(risks: Risks, edges: Sequence[float] = ()) -> ByClass:
    """The net share who move the right way: at all, or else across an edge.

    A risk at an edge is in the higher category.
    """

    def moves(before: Floats, after: Floats) -> Floats:
        if not edges:
            return np.sign(_rises(before, after))
        crossed = sum((after >= edge).astype(np.int16) - (before >= edge) for edge in edges)
        return np.asarray(np.sign(crossed), dtype=float)

    return _by_class(risks, moves, as_shares=True)


def _rises(before: Floats, after: Floats) -> Floats:
    rises = after - before
    return np.where(np.abs(rises) < SAME_RISK, 0, rises)


def _by_class(
    risks: Risks, moves: Callable[[Floats, Floats], Floats], as_shares: bool = False
) -> ByClass:
    def gains(pair: Paired) -> ByClass:
        return _gains(pair, moves(pair.scores[risks.first], pair.scores[risks.second]), as_shares)

    found = gains(risks.pair)
    if risks.apparent is None:
        return found
    apparent = gains(risks.apparent)
    return ByClass(*(_allowing_for_fit(*both, risks) for both in zip(found, apparent, strict=True)))


def _gains(pair: Paired, moves: Floats, as_shares: bool) -> ByClass:
    design = pair.design
    classes = [
        Mean.of(moves, design.counted_among(pair.positive), design),
        Mean.of(-moves, design.counted_among(~pair.positive), design),
    ]
    critical = critical_value(pair.settings, design.degrees_of_freedom)
    estimates = []
    for groups in (classes, classes[:1], classes[1:]):
        if as_shares and design.independent:
            # Pencina's variance is that of shares, which divides by n and not by n − 1.
            value = sum(mean.value for mean in groups)
            variance = sum(np.mean(mean.deviations**2) / mean.group.totals.sum() for mean in groups)
        else:
            value, variance = sum_of_means(groups, design)
        se = math.sqrt(variance) if variance > 0 else math.nan
        low = max(value - critical * se, -len(groups))
        high = min(value + critical * se, len(groups))
        reason = ALL_ALIKE if variance == 0 else design.why_no_interval
        estimates.append(Estimate.of(value, low, high, se, reason=reason))
    return ByClass(*estimates)


def _allowing_for_fit(change: Estimate, apparent: Estimate, risks: Risks) -> Estimate:
    """A cross-validated change, with the variance that comes from fitting the added terms.

    Where they add little, a variance that takes the risks as given shrinks to nothing, while the
    change still errs by about c·(χ² − k) for k terms. The optimism, apparent less
    cross-validated, is c·k. The usual variance holds half of 2·c²·k, and this adds the rest.
    """
    if change.value is None or apparent.value is None:
        return change
    if change.low is None or change.high is None or change.se is None:
        return change
    from_fit = abs(apparent.value - change.value) / math.sqrt(risks.added_terms)
    reach = critical_value(risks.pair.settings, risks.pair.design.degrees_of_freedom) * from_fit
    return Estimate.of(
        change.value,
        change.value - math.hypot(change.value - change.low, reach),
        change.value + math.hypot(change.high - change.value, reach),
        math.hypot(change.se, from_fit),
    )
