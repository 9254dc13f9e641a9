"""Intervals at a cutoff that a rule chose, and the interval of that cutoff itself."""

from collections.abc import Sequence
from functools import partial

import numpy as np

import roc_app
from benchmarks.coverage.fixed_cutoffs import true_counts, uncontradicted
from benchmarks.coverage.shapes import CUTOFFS, Setting
from benchmarks.coverage.table import Simulation, Tally
from roc_app.arrays import Floats
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.measures import MEASURES, Measured
from roc_app.stats.rules import Goal, parse_goal
from roc_app.stats.settings import Settings

REPLICATES = 100
MAIN_MEASURES = ("sensitivity", "specificity", "youden", "ppv", "npv")
OTHER_RULES = (
    "closest",
    "equal",
    "sensitivity=0.9",
    "sensitivity=0.95",
    "sensitivity=0.75,confident",
    "specificity=0.95",
    "specificity=0.75,confident",
    "ppv=0.8",
    "npv=0.95",
    "cost=5",
    "top=0.2",
    "accuracy",
    "fbeta=1",
    "mcc",
)


def true_optimum(setting: Setting, goal: Goal, prevalence: float | None) -> float | None:
    """None where no cutoff meets the target."""
    counts = true_counts(setting, CUTOFFS)
    counts = counts.at_prevalence(prevalence if goal.rule.follows_prevalence else None)
    if goal.budget:
        return float(CUTOFFS[goal.budget.allows(counts, None)][-1])
    if goal.rule.reached:
        meets = np.flatnonzero(np.divide(*goal.rule.reached(counts)) >= goal.number)
        if not len(meets):
            return None
        return float(CUTOFFS[meets[0] if goal.key in ("sensitivity", "npv") else meets[-1]])
    return float(CUTOFFS[np.nanargmax(np.divide(*goal.rule.merit(counts, goal.exact_number)))])


def _limits(cutoff: Cutoff) -> tuple[float, float]:
    assert cutoff.corrected is not None
    assert cutoff.corrected.interval_rows is not None
    strictest, laxest = cutoff.corrected.interval_rows
    low = cutoff.curve.threshold(laxest) if laxest < len(cutoff.curve) - 1 else -np.inf
    high = cutoff.curve.threshold(strictest)
    return np.inf if low is None else low, np.inf if high is None else high


def _tally(results: Sequence[Measured], key: str, truth: Floats) -> Tally:
    estimates = [result.estimate(key) for result in results]
    value, low, high = np.array([(e.value, e.low, e.high) for e in estimates], dtype=float).T
    return uncontradicted(value, low, high, truth)


@np.errstate(divide="ignore", invalid="ignore")
def measure(
    rule: str,
    prevalence: float | None,
    setting: Setting,
    random: np.random.Generator,
    samples: int,
) -> dict[str, Tally]:
    cutoffs = [
        roc_app.evaluate(setting.ill, scores, replicates=REPLICATES, prevalence=prevalence).cutoff(
            rule
        )
        for scores in setting.draw(random, samples)
    ]
    corrected = [cutoff.corrected for cutoff in cutoffs if cutoff.corrected]
    values = np.array([np.inf if cutoff.value is None else cutoff.value for cutoff in cutoffs])

    def truth(key: str) -> Floats:
        return MEASURES[key].values(true_counts(setting, values), Settings(prevalence=prevalence))

    def least(keys: Sequence[str]) -> Tally:
        return Tally(min(_tally(corrected, key, truth(key)).coverage for key in keys))

    name = f"{rule} at {prevalence:.0%} prevalence" if prevalence else rule
    tallies = {f"{name}: corrected sensitivity, specificity, J, PPV, NPV": least(MAIN_MEASURES)}
    if name == "youden":
        others = [key for key in MEASURES if key not in MAIN_MEASURES]
        tallies["youden: other corrected measures"] = least(others)
        tallies["youden: corrected J"] = _tally(corrected, "youden", truth("youden"))
        tallies["youden: uncorrected J"] = _tally(cutoffs, "youden", truth("youden"))
    if (optimum := true_optimum(setting, parse_goal(rule), prevalence)) is not None:
        low, high = np.array([_limits(cutoff) for cutoff in cutoffs]).T
        tallies[f"{name}: the cutoff"] = Tally.of_limits(low, high, optimum)
    return tallies


OTHERS = (*((rule, None) for rule in OTHER_RULES), ("youden", 0.05), ("cost=5", 0.05))
SIMULATIONS = (
    Simulation(partial(measure, "youden", None), screening_samples=150, samples=1500),
    *(Simulation(partial(measure, *other), screening_samples=75, samples=1000) for other in OTHERS),
)
