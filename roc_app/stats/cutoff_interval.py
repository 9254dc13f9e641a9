"""Where the cutoff lies that a rule would choose in the whole population.

The interval holds the cutoffs that the data do not rule out. Percentiles of the cutoffs that
replicates choose will not do: no replicate holds a case that the sample lacks.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats import intervals, shares
from roc_app.stats.counts import ROUNDING
from roc_app.stats.curve import Curve
from roc_app.stats.design import SampledCounts
from roc_app.stats.inference import Bounds
from roc_app.stats.measures import MEASURES
from roc_app.stats.near_cutoff import weight_of_one
from roc_app.stats.optimum import Optimum, merit_of
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings

# These rules take the laxest cutoff that meets their condition, and the others the strictest.
TAKE_THE_LAXEST = ("specificity", "ppv", "top")


def sets_a_condition(goal: Goal) -> bool:
    """Whether the rule looks for where a measure crosses a level, and not for where it peaks."""
    return goal.rule.takes in ("target", "budget") or goal.key == "equal"


@np.errstate(divide="ignore", invalid="ignore")
def plausible_rows(curve: Curve, optimum: Optimum, settings: Settings) -> tuple[int, int]:
    """The strictest and the laxest. The curve's first or last row stands for an open end."""
    if sets_a_condition(optimum.goal):
        strictest, laxest = _around_crossing(curve, optimum.goal, settings)
        return min(strictest, optimum.row), max(laxest, optimum.row)
    may_be_best = partial(_may_be_best, curve, optimum, settings)
    return _outermost(curve, may_be_best) or (optimum.row, optimum.row)


def _around_crossing(curve: Curve, goal: Goal, settings: Settings) -> tuple[int, int]:
    """From where the condition may hold to where it surely does.

    For a sensitivity or a specificity, this is the distribution-free interval of a quantile.
    """
    exact = replace(settings, proportion_interval="exact")
    surely = _outermost(curve, lambda rows: _margin(curve.counts(rows), goal, exact)[0] >= 0)
    maybe = _outermost(curve, lambda rows: _margin(curve.counts(rows), goal, exact)[1] >= 0)
    everybody = len(curve) - 1
    if maybe is None:
        return 0, everybody
    if goal.key not in TAKE_THE_LAXEST:
        return maybe[0], surely[0] if surely else everybody
    laxest = maybe[1]
    # The condition may hold right up to the next score, unless ties show that none lies between.
    if laxest < everybody and curve.observations_at(laxest + 1) == 1:
        laxest += 1
    return surely[1] if surely else 0, laxest


def _margin(counts: SampledCounts, goal: Goal, settings: Settings) -> Bounds:
    """The interval of how far each table is on the right side of the rule's condition."""
    if goal.key == "equal":
        return intervals.square_and_add(
            lambda table: table.tp / table.positives - table.tn / table.negatives, counts, settings
        )
    if goal.budget:
        most = goal.number
        if goal.is_count:
            most = most / counts.total
            settings = replace(settings, prevalence=None)
        low, high = MEASURES["flagged"].bounds(counts, settings)
        return most - high, most - low
    low, high = MEASURES[goal.key].bounds(counts, settings)
    return low - goal.number, high - goal.number


def _may_be_best(curve: Curve, optimum: Optimum, settings: Settings, rows: Ints) -> Bools:
    """Whether each row falls short of the best by no more than chance explains.

    Only the people between the two cutoffs tell them apart. In turn, the positives and the
    negatives among them move to the Poisson score limit that favours the row, and the effects
    add as squares.
    """
    best, other = curve.counts(optimum.row), curve.counts(rows)
    is_laxer = rows > optimum.row

    def lead(more_positives: Any, more_negatives: Any) -> Floats:
        def merit(counts: SampledCounts, flags_them: Bools) -> Floats:
            table = replace(
                counts,
                tp=counts.tp + np.where(flags_them, more_positives, 0),
                fp=counts.fp + np.where(flags_them, more_negatives, 0),
                positives=counts.positives + more_positives,
                negatives=counts.negatives + more_negatives,
            )
            return merit_of(table, optimum.goal, settings)

        return merit(other, is_laxer) - merit(best, ~is_laxer)

    def to_limit(between: Floats, share: shares.Share, upwards: Bools) -> Any:
        one, z = weight_of_one(best, share, settings), settings.z
        reach = z * np.sqrt(abs(between) / one + z**2 / 4)
        return one * (z**2 / 2 + np.where(upwards, reach, -reach))

    observed = lead(0, 0)
    by_positives = lead(to_limit(other.tp - best.tp, shares.sensitivity, is_laxer), 0) - observed
    by_negatives = lead(0, to_limit(other.fp - best.fp, shares.specificity, ~is_laxer)) - observed
    at_most = observed + np.hypot(by_positives.clip(0), by_negatives.clip(0))
    return np.asarray(at_most >= -ROUNDING)


def _outermost(curve: Curve, holds: Callable[[Ints], Bools]) -> tuple[int, int] | None:
    """The first and last row where something holds. The corners tell which runs to search."""
    corners = curve.corner_rows
    found = np.flatnonzero(holds(corners))
    if not len(found):
        return None
    first, last = found[0], found[-1]
    before = np.arange(corners[max(first - 1, 0)], corners[first] + 1)
    after = np.arange(corners[last], corners[min(last + 1, len(corners) - 1)] + 1)
    rows = np.concatenate([before, after])
    rows = rows[holds(rows)]
    return int(rows[0]), int(rows[-1])
