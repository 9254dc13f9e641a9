"""What a fitted model says of each predictor, in numbers that can be read."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.fitting.recipe import Learnt, ModelRows, measured
from roc_app.progress import Progress
from roc_app.stats.estimate import Estimate
from roc_app.stats.regression import JointTest
from roc_app.stats.settings import Settings
from roc_app.stats.splines import quartiles


@dataclass(frozen=True)
class SplineEffect:
    quartiles: tuple[float, float]
    # Of the upper quartile against the lower.
    log_odds_ratio: Estimate
    # None where the model has no tests.
    overall: JointTest | None
    non_linearity: JointTest | None


class Effects(NamedTuple):
    """As the fields of `Model`."""

    intercept: Estimate
    coefficients: dict[str, Estimate]
    steps: dict[str, float]
    splines: dict[str, SplineEffect]


def effects_of(
    learnt: Learnt, rows: ModelRows, why_no_intervals: str, settings: Settings, progress: Progress
) -> Effects:
    regression, to_users_units = learnt.regression, learnt.scaling.to_users_units

    def estimates(contrasts: Floats, progress: Progress) -> list[Estimate]:
        if not why_no_intervals:
            return regression.estimates(contrasts, settings, progress)
        values = contrasts @ regression.fit.coefficients
        return [Estimate.of(value, reason=why_no_intervals) for value in values]

    def test(places: slice) -> JointTest | None:
        if why_no_intervals:
            return None
        return regression.joint_test(np.eye(len(to_users_units))[places])

    intercept, *slopes = estimates(to_users_units, progress)
    steps, splines = {}, {}
    cells = rows.by_name
    first = 1
    for predictor in learnt.predictors:
        values = measured(cells[predictor.column])
        end = first + len(predictor.terms)
        if predictor.spline:
            ends = quartiles(values)
            gaps = np.diff(predictor.expand(np.array(ends))).T
            (effect,) = estimates(gaps @ to_users_units[first:end], lambda _: progress(1))
            tests = test(slice(first, end)), test(slice(first + 1, end))
            splines[predictor.column] = SplineEffect(ends, effect, *tests)
        elif not predictor.categories and not predictor.log:
            spread = learnt.scaling.spread[first - 1]
            steps[predictor.column] = _round_step(values, spread)
        first = end
    return Effects(intercept, dict(zip(learnt.terms, slopes, strict=True)), steps, splines)


def _round_step(values: Floats, spread: float) -> float:
    """The largest power of ten within two standard deviations. Whole numbers step by 1 or more."""
    if math.isinf(spread):
        return 1
    step = float(f"1e{math.floor(math.log10(2 * spread))}")
    if step < 1 and not np.any(values % 1):
        return 1
    return step
