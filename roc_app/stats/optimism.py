"""How much a cutoff that was chosen from the data flatters itself."""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from roc_app.arrays import Floats, Ints, Totals
from roc_app.progress import Progress, unwatched
from roc_app.stats.curve import Curve
from roc_app.stats.cutoff_interval import plausible_rows
from roc_app.stats.design import Design, Draw, SampledCounts
from roc_app.stats.estimate import CLASS_OF_ONE, Estimate, defined
from roc_app.stats.measures import MEASURES, Measured
from roc_app.stats.near_cutoff import AsAtCutoff, Spanning
from roc_app.stats.optimum import Optimum, choose_in_each
from roc_app.stats.resampling import NO_RESAMPLES, resample
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings

# The share of the rows that a replicate holds, which is Efron's (1983) weight.
IN_BAG = 0.632
# The columns of a judgement: the chosen row, then three for each class.
CHOSEN = 0
POSITIVES = slice(1, 4)
NEGATIVES = slice(4, 7)


@dataclass(frozen=True, eq=False, repr=False)
class Corrected(Measured):
    """Every measure of the 2x2 table to expect in new people: `corrected.ppv.low`."""

    settings: Settings
    # The table as it was observed and as corrected. None where the design gave no replicates.
    observed: SampledCounts | None = None
    expected: SampledCounts | None = None
    # The plain out-of-bag averages. They describe the rule, not the one cutoff that it chose.
    out_of_bag_sensitivity: float | None = None
    out_of_bag_specificity: float | None = None
    # The row of the full curve that each replicate chose.
    chosen_rows: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    # The cutoff's own interval, as `plausible_rows` gives it.
    interval_rows: tuple[int, int] | None = None
    # Why there is no corrected table, where there is none.
    reason: str = NO_RESAMPLES

    def _work_out(self, key: str) -> Estimate:
        measure = MEASURES[key]
        if self.observed is None or self.expected is None:
            return Estimate(None, reason=self.reason)
        if not math.isfinite(measure.values(self.observed, self.settings)):
            return measure.estimate(self.observed, self.settings)
        estimate = measure.estimate(self.expected, self.settings)
        if estimate.value is None and math.isnan(self.expected.tp + self.expected.fp):
            return Estimate(None, reason=CLASS_OF_ONE)
        return estimate

    def __repr__(self) -> str:
        return f"Corrected(sensitivity={self.sensitivity!r}, specificity={self.specificity!r})"


def correct(
    curve: Curve, optimum: Optimum, settings: Settings, progress: Progress = unwatched
) -> Corrected:
    """Repeat the choice in each replicate, and judge it on the rows that were not drawn."""
    goal = optimum.goal
    rows = np.arange(len(curve)) if goal.rule.needs_every_row else curve.corner_rows
    candidates = curve if goal.rule.needs_every_row else curve.corners
    design = design_of_replicates(curve, optimum)
    judge = partial(judge_replicates, design=design, goal=goal, settings=settings)
    judgements = resample(curve.design, candidates.classes(), judge, settings, progress)
    if judgements is None:
        return Corrected(settings)
    chosen_rows = rows[judgements[:, CHOSEN].astype(np.int64)]
    return corrected_from(judgements, chosen_rows, curve, optimum, settings)


def design_of_replicates(curve: Curve, optimum: Optimum) -> Design:
    """A confident target needs intervals, which a replicate's totals alone cannot give."""
    return curve.design if curve.design.independent else AsAtCutoff(curve.counts(optimum.row))


def judge_replicates(
    positives: Draw, negatives: Draw, design: Design, goal: Goal, settings: Settings
) -> Floats:
    """A row for each replicate of a curve's steps: what it chose, and how that choice did."""
    chosen = choose_in_each(positives.running, negatives.running, design, goal, settings)
    columns = [chosen.astype(float)]
    for draw in (positives, negatives):
        in_bag_rate = draw.running[np.arange(len(chosen)), chosen] / draw.running[:, -1]
        undrawn = draw.undrawn()
        flagged = np.arange(undrawn.shape[1]) < chosen[:, None]
        columns += [in_bag_rate, undrawn.sum(axis=1, where=flagged), undrawn.sum(axis=1)]
    return np.column_stack(columns)


def corrected_from(
    judgements: Floats, chosen_rows: Ints, curve: Curve, optimum: Optimum, settings: Settings
) -> Corrected:
    """The optimism is 0.632 times the mean gap between the drawn and the undrawn rows.

    The judgements may be of several scores' curves. `chosen_rows` are rows of this one.
    """
    row = optimum.row if optimum.rounded is None else curve.row_at(optimum.rounded)
    observed = curve.counts(row)
    tpr_optimism, out_of_bag_tpr = _optimism(judgements[:, POSITIVES])
    fpr_optimism, out_of_bag_fpr = _optimism(judgements[:, NEGATIVES])
    tp = observed.tp - tpr_optimism * observed.positives
    fp = observed.fp - fpr_optimism * observed.negatives
    # The correction is an average, and this sample may need none. So each interval keeps the
    # observed table's too.
    spanning = Spanning(
        observed, [(tp, fp), _with_half_on_the_cutoff(curve, row), _with_half_of_lone(curve, row)]
    )
    return Corrected(
        settings,
        observed,
        expected=spanning.table(tp, fp),
        out_of_bag_sensitivity=defined(out_of_bag_tpr),
        out_of_bag_specificity=defined(1 - out_of_bag_fpr),
        chosen_rows=chosen_rows,
        interval_rows=plausible_rows(curve, optimum, settings),
    )


def _optimism(judgements: Floats) -> tuple[float, float]:
    """Of a class's flagged share, with the out-of-bag share. NaN for a class of one."""
    in_bag_rate, undrawn_flagged, undrawn = judgements.mean(axis=0)
    out_of_bag_rate = undrawn_flagged / undrawn if undrawn else math.nan
    return IN_BAG * (in_bag_rate - out_of_bag_rate), out_of_bag_rate


def _with_half_of_lone(curve: Curve, row: int) -> tuple[float, float]:
    """TP and FP, if a person alone in a cell counts half: Wilson's limit for one is too near."""

    def flagged(totals: Totals, people: Totals) -> float:
        if people[row] == 1:
            return float(totals[row] / 2)
        if people[-1] - people[row] == 1:
            return float((totals[row] + totals[-1]) / 2)
        return float(totals[row])

    return flagged(curve.tp, curve.unweighted.tp), flagged(curve.fp, curve.unweighted.fp)


def _with_half_on_the_cutoff(curve: Curve, row: int) -> tuple[float, float]:
    """TP and FP, if one person whose score is the cutoff counts half.

    That person is flagged only because the cutoff was put there.
    """
    if not row:
        return 0, 0
    flagged, on_cutoff = curve.counts(row), curve.counts_between(row - 1, row)
    half_of_one = 0.5 / curve.observations_at(row)
    return flagged.tp - half_of_one * on_cutoff.tp, flagged.fp - half_of_one * on_cutoff.fp
