"""How much a cutoff that was chosen from the data flatters itself."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats import intervals, shares
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import Curve
from roc_app.stats.design import Design, Draw, SampledCounts
from roc_app.stats.estimate import CLASS_OF_ONE, Estimate
from roc_app.stats.optimum import Optimum, choose_in_each
from roc_app.stats.resampling import NO_RESAMPLES, resample
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings
from roc_app.stats.shares import Share

# The share of the rows that a replicate holds, which is Efron's (1983) weight.
IN_BAG = 0.632
NO_INTERVALS_IN_REPLICATES = "not available for a confident target under this study design"
# The columns of a judgement: the chosen row, then three for each class.
CHOSEN = 0
POSITIVES = slice(1, 4)
NEGATIVES = slice(4, 7)


@dataclass(frozen=True, eq=False, repr=False)
class Corrected:
    sensitivity: Estimate
    specificity: Estimate
    # The plain out-of-bag averages. They describe the rule, not the one cutoff that it chose.
    out_of_bag_sensitivity: float | None
    out_of_bag_specificity: float | None
    # The row of the full curve that each replicate chose, and the interval of those rows.
    chosen_rows: Ints
    strictest_row: int | None
    laxest_row: int | None

    @property
    def interval_rows(self) -> tuple[int, int] | None:
        """None where the design gave no replicates. Each estimate then says why."""
        if self.strictest_row is None or self.laxest_row is None:
            return None
        return self.strictest_row, self.laxest_row

    def __repr__(self) -> str:
        return f"Corrected(sensitivity={self.sensitivity!r}, specificity={self.specificity!r})"


def correct(
    curve: Curve, optimum: Optimum, settings: Settings, progress: Progress = unwatched
) -> Corrected:
    """Repeat the choice in each replicate, and judge it on the rows that were not drawn."""
    goal = optimum.goal
    if goal.confident and not curve.design.independent:
        # Each replicate would need the design's intervals, and its totals cannot give those.
        return unavailable(NO_INTERVALS_IN_REPLICATES)
    rows = np.arange(len(curve)) if goal.rule.needs_every_row else curve.corner_rows
    candidates = curve if goal.rule.needs_every_row else curve.corners
    judge = partial(judge_replicates, design=curve.design, goal=goal, settings=settings)
    judgements = resample(curve.design, candidates.classes(), judge, settings, progress)
    if judgements is None:
        return unavailable(NO_RESAMPLES)
    chosen_rows = rows[judgements[:, CHOSEN].astype(np.int64)]
    return corrected_from(judgements, chosen_rows, curve, optimum, settings)


def judge_replicates(
    positives: Draw, negatives: Draw, design: Design, goal: Goal, settings: Settings
) -> Floats:
    """A row for each replicate of a curve's steps: what it chose, and how that choice did."""
    tp = cumulative(positives.totals)
    fp = cumulative(negatives.totals)
    chosen = choose_in_each(tp, fp, design, goal, settings)
    flagged = np.arange(positives.totals.shape[1]) < chosen[:, None]
    columns = [chosen.astype(float)]
    for draw, totals in ((positives, tp), (negatives, fp)):
        undrawn = draw.undrawn()
        in_bag_rate = totals[np.arange(len(chosen)), chosen] / totals[:, -1]
        undrawn_flagged = np.einsum("ij,ij->i", undrawn, flagged)
        columns += [in_bag_rate, undrawn_flagged, undrawn.sum(axis=1)]
    return np.column_stack(columns)


def corrected_from(
    judgements: Floats, chosen_rows: Ints, curve: Curve, optimum: Optimum, settings: Settings
) -> Corrected:
    """The optimism is 0.632 times the mean gap between the drawn and the undrawn rows.

    The judgements may be of several scores' curves. `chosen_rows` are rows of this one.
    """
    counts = curve.counts(optimum.row if optimum.rounded is None else curve.row_at(optimum.rounded))
    tpr, out_of_bag_tpr = _corrected_rate(counts.tp / counts.positives, judgements[:, POSITIVES])
    fpr, out_of_bag_fpr = _corrected_rate(counts.fp / counts.negatives, judgements[:, NEGATIVES])
    tails = [settings.tail, 1 - settings.tail]
    strictest, laxest = np.quantile(chosen_rows, tails, method="inverted_cdf")
    return Corrected(
        sensitivity=_estimate(tpr, counts, shares.sensitivity, settings),
        specificity=_estimate(_complement(fpr), counts, shares.specificity, settings),
        out_of_bag_sensitivity=out_of_bag_tpr,
        out_of_bag_specificity=_complement(out_of_bag_fpr),
        chosen_rows=chosen_rows,
        strictest_row=int(strictest),
        laxest_row=int(laxest),
    )


def unavailable(reason: str) -> Corrected:
    missing = Estimate(None, reason=reason)
    return Corrected(missing, missing, None, None, np.empty(0, dtype=np.int64), None, None)


def _corrected_rate(apparent: float, results: Floats) -> tuple[float | None, float | None]:
    """The corrected share of a class that is flagged, and the plain out-of-bag one."""
    in_bag_rate, undrawn_flagged, undrawn = results.mean(axis=0)
    if not undrawn:
        return None, None
    out_of_bag_rate = float(undrawn_flagged / undrawn)
    optimism = IN_BAG * (in_bag_rate - out_of_bag_rate)
    return float(np.clip(apparent - optimism, 0, 1)), out_of_bag_rate


def _complement(rate: float | None) -> float | None:
    return None if rate is None else 1 - rate


def _estimate(
    rate: float | None, counts: SampledCounts, share: Share, settings: Settings
) -> Estimate:
    if rate is None:
        return Estimate(None, reason=CLASS_OF_ONE)
    low, high = intervals.proportion_around(rate, counts, share, settings)
    return Estimate.of(rate, low, high, reason=counts.design.why_no_interval)
