"""Every measure's interval at a cutoff that was fixed beforehand."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.coverage.shapes import CUTOFFS, GRID, Setting
from benchmarks.coverage.table import Simulation, Tally
from roc_app.arrays import Floats
from roc_app.stats.counts import Counts
from roc_app.stats.decision import net_benefit, net_benefits
from roc_app.stats.design import Independent, SampledCounts
from roc_app.stats.measures import MEASURES
from roc_app.stats.settings import Settings

# The other measures are these on another scale.
KEYS = [key for key in MEASURES if key not in ("balanced_accuracy", "false_positive_rate")]
OTHER_PREVALENCE = 0.05
PLACES = ("the best J", "90% sensitivity", "90% specificity")


@dataclass(frozen=True)
class AtCutoff:
    setting: Setting
    place: str

    @property
    def cutoff(self) -> float:
        shape = self.setting.shape
        sensitivity, specificity = shape.sensitivity(CUTOFFS), shape.specificity(CUTOFFS)
        merits = (sensitivity + specificity, -abs(sensitivity - 0.9), -abs(specificity - 0.9))
        return float(CUTOFFS[merits[PLACES.index(self.place)].argmax()])

    def __str__(self) -> str:
        return f"{self.setting}, at {self.place}"


def true_counts(setting: Setting, cutoffs: Any) -> Counts:
    return Counts(
        setting.positives * setting.shape.sensitivity(cutoffs),
        # By symmetry, which keeps a tiny rate from rounding to zero.
        setting.negatives * setting.shape.specificity(-cutoffs),
        setting.positives,
        setting.negatives,
    )


def uncontradicted(value: Floats, low: Floats, high: Floats, truth: Any) -> Tally:
    """An undefined value, such as LR+ with no false positive, claims nothing and is no miss."""
    covered = (low - 1e-12 <= truth) & (truth <= high + 1e-12)
    width = Tally.of_limits(low, high, truth).width
    return Tally(float(np.mean(covered | ~np.isfinite(value))), width)


def _draw(cell: AtCutoff, random: np.random.Generator, samples: int) -> list[SampledCounts]:
    """Cohorts, whose number of positives varies. Those with the same number are one batch."""
    setting, cutoff = cell.setting, cell.cutoff
    people = setting.positives + setting.negatives
    sizes = random.binomial(people, setting.prevalence, samples)
    batches = []
    for positives, count in zip(*np.unique(sizes, return_counts=True), strict=True):
        negatives = people - positives
        tp = random.binomial(positives, setting.shape.sensitivity(cutoff), count)
        fp = random.binomial(negatives, 1 - setting.shape.specificity(cutoff), count)
        batches.append(SampledCounts(1.0 * tp, 1.0 * fp, positives, negatives, Independent()))
    return batches


@np.errstate(invalid="ignore")
def measure(cell: AtCutoff, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    batches, truth = _draw(cell, random, samples), true_counts(cell.setting, cell.cutoff)

    def tally(key: str, settings: Settings) -> Tally:
        measure = MEASURES[key]
        found = [(measure.values(b, settings), *measure.bounds(b, settings)) for b in batches]
        value, low, high = np.hstack(found)
        return uncontradicted(value, low, high, measure.values(truth, settings))

    tallies = {f"fixed cutoff: {MEASURES[key].name}": tally(key, Settings()) for key in KEYS}
    for key in KEYS:
        if MEASURES[key].follows_prevalence:
            name = f"fixed cutoff: {MEASURES[key].name} at {OTHER_PREVALENCE:.0%} prevalence"
            tallies[name] = tally(key, Settings(prevalence=OTHER_PREVALENCE))
    return tallies


def measure_benefit(cell: AtCutoff, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    threshold = cell.setting.prevalence
    estimates = [
        net_benefit(
            SampledCounts(tp, fp, batch.positives, batch.negatives, batch.design),
            threshold,
            Settings(),
        )
        for batch in _draw(cell, random, samples)
        for tp, fp in zip(batch.tp, batch.fp, strict=True)
    ]
    truth = net_benefits(true_counts(cell.setting, cell.cutoff), threshold, None)
    return {"fixed cutoff: net benefit": Tally.of(estimates, truth)}


CELLS = [AtCutoff(setting, place) for setting in GRID for place in PLACES]
SIMULATIONS = (
    Simulation(measure, screening_samples=4000, samples=40_000, settings=CELLS),
    Simulation(measure_benefit, screening_samples=400, samples=5000, settings=CELLS),
)
