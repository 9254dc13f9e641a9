"""Whether the difference between two scores' AUCs is the same in every subgroup."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value, wald_p
from roc_app.stats.paired import Comparison, Paired
from roc_app.stats.unpaired import Dependence, auc_effects, joint_dependence, spread_of


class Subgroup(NamedTuple):
    paired: Paired
    # Its rows' positions in the whole sample.
    rows: Ints


@dataclass(frozen=True)
class Interaction:
    # The positions of the subgroups whose difference has a standard error. Only they take part.
    subgroups: tuple[int, ...]
    p: float | None = None
    # Where there are two: the first one's difference less the second's.
    contrast: Estimate | None = None


def interaction(
    whole: Paired, subgroups: Sequence[Subgroup], comparisons: Sequence[Comparison]
) -> Interaction:
    """Welch's (1951) test. `comparisons` are of one pair of scores, in each subgroup."""
    from scipy.special import fdtrc

    tested = tuple(index for index, pair in enumerate(comparisons) if pair.difference.se)
    count = len(tested)
    if count < 2:
        return Interaction(tested)
    scores = (comparisons[0].a, comparisons[0].b)
    subgroups = [subgroups[index] for index in tested]
    values = np.array([comparisons[index].difference.value for index in tested], dtype=float)
    ses = np.array([comparisons[index].difference.se for index in tested], dtype=float)
    dependence = _dependence(whole, subgroups, scores)
    chi_square = dependence.chi_square(values, ses)
    if chi_square is None:
        return Interaction(tested)
    by_design = wald_p(chi_square, count - 1, dependence.degrees_of_freedom)
    if by_design is None:
        return Interaction(tested)
    dfs = np.array([_degrees_of_freedom(subgroup.paired, scores) for subgroup in subgroups])
    shares = ses**-2 / np.sum(ses**-2)
    roughness = float(np.sum((1 - shares) ** 2 / dfs)) / (count**2 - 1)
    welch_df = 1 / (3 * roughness)
    ratio = chi_square / (count - 1) / (1 + 2 * (count - 2) * roughness)
    p = max(float(fdtrc(count - 1, welch_df, ratio)), by_design)
    if count > 2:
        return Interaction(tested, p)
    gap = values[0] - values[1]
    se = spread_of(ses[0], ses[1], dependence.correlations[0, 1])
    reach = se * critical_value(whole.settings, min(welch_df, dependence.degrees_of_freedom))
    return Interaction(tested, p, Estimate.of(gap, gap - reach, gap + reach, se, p))


def _degrees_of_freedom(paired: Paired, scores: tuple[int, int]) -> float:
    """The smaller class sets how well the variance is known."""
    shared = paired.shared_rows(scores)
    sizes = (
        paired.design.observations(shared & side) for side in (paired.positive, ~paired.positive)
    )
    return max(min(min(sizes) - 1, paired.design.take(shared).degrees_of_freedom), 1)


def _dependence(
    whole: Paired, subgroups: Sequence[Subgroup], scores: tuple[int, int]
) -> Dependence:
    if whole.design.independent:
        return Dependence(np.eye(len(subgroups)), math.inf)
    effects = [_difference_effects(subgroup.paired, scores) for subgroup in subgroups]
    rows = [subgroup.rows[subgroup.paired.shared_rows(scores)] for subgroup in subgroups]
    return joint_dependence(effects, rows, (whole.positive, ~whole.positive), whole.design)


def _difference_effects(paired: Paired, scores: tuple[int, int]) -> Floats:
    shared = paired.shared_rows(scores)
    positive, design = paired.positive[shared], paired.design.take(shared)
    first, second = (paired.ranked(index, shared, positive, design)[0] for index in scores)
    return auc_effects(first) - auc_effects(second)
