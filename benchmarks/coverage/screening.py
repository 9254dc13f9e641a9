"""A marker that was picked from many: the bias and the coverage of its corrected figures.

`python -m benchmarks.coverage.screening` prints the bias.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks.coverage.shapes import Setting, Shape
from benchmarks.coverage.table import Simulation, Tally
from benchmarks.measuring import heading, line
from roc_app.stats import picked
from roc_app.stats.counts import Counts
from roc_app.stats.design import Independent
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import evaluate_clean
from roc_app.stats.measures import MEASURES
from roc_app.stats.regression import Outcomes
from roc_app.stats.rules import Goal
from roc_app.stats.screening import Pool, repeat_picks
from roc_app.stats.settings import Settings

NOISE = Shape("noise", 0.5)
SETTINGS = Settings(replicates=100)


@dataclass(frozen=True)
class Screen:
    """Some real markers among columns of noise."""

    setting: Setting
    columns: int
    real: int = 1
    # Of the picked marker in the ranking, from 0.
    place: int = 0

    def __str__(self) -> str:
        return f"{self.real} of {self.columns:,} real ({self.setting}), no. {self.place + 1} picked"


def _screen(
    size: tuple[int, int], columns: int, auc: float, real: int = 1, place: int = 0
) -> Screen:
    return Screen(Setting(Shape("SD 1", auc), *size), columns, real, place)


SCREENS = (
    *(Screen(Setting(NOISE, 20, 20), columns, real=0) for columns in (20, 300, 20_000)),
    Screen(Setting(NOISE, 30, 300), 300, real=0),
    Screen(Setting(NOISE, 50, 50), 300, real=0, place=6),
    _screen((20, 20), 20, 0.8),
    _screen((20, 20), 300, 0.8),
    _screen((20, 20), 300, 0.92),
    _screen((50, 50), 300, 0.7),
    _screen((50, 50), 300, 0.85),
    _screen((50, 50), 300, 0.75, real=10),
    _screen((50, 50), 300, 0.75, real=10, place=6),
    Screen(Setting(Shape("mixture", 0.85, hidden_share=0.27), 20, 80), 300),
)


def _study(screen: Screen, random: np.random.Generator) -> dict[str, tuple[Estimate, float, float]]:
    """Each figure: corrected, apparent and true."""
    setting, design = screen.setting, Independent()
    scores = random.normal(size=(screen.columns, len(setting.ill)))
    scores[: screen.real] = setting.draw(random, screen.real)
    pool = Pool.of(scores, Outcomes(setting.ill, design))
    marker = int(pool.order[screen.place])
    lower = bool(pool.overall_leads[marker] < 0)
    pick = repeat_picks(pool, {marker: lower}, SETTINGS)[marker]
    result = evaluate_clean(setting.ill, scores[marker], design, lower, SETTINGS)
    cutoff = result.cutoff(Goal())

    shape = setting.shape if marker < screen.real else NOISE
    truth = np.array(
        [shape.auc, shape.sensitivity(cutoff.value), 1 - shape.specificity(cutoff.value)]
    )
    auc, tpr, fpr = 1 - truth if lower else truth
    table = Counts(tpr * setting.positives, fpr * setting.negatives, *result.curve.sizes)
    found = {"AUC": (picked.corrected_auc(pick, result.curve, SETTINGS), float(result.auc), auc)}
    measures = picked.corrected_measures(pick, result.curve, cutoff.row, Goal(), SETTINGS)
    for key, corrected in measures.items():
        apparent, true = (
            MEASURES[key].values(each, SETTINGS)
            for each in (result.curve.counts(cutoff.row), table)
        )
        found[MEASURES[key].heading] = (corrected, float(apparent), float(true))
    return found


def _studies(
    screen: Screen, random: np.random.Generator, samples: int
) -> dict[str, list[tuple[Estimate, float, float]]]:
    by_figure = defaultdict(list)
    for _ in range(samples):
        for name, found in _study(screen, random).items():
            by_figure[name].append(found)
    return by_figure


def measure(screen: Screen, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    return {
        f"{name} of a picked marker, corrected": Tally.of(
            (corrected for corrected, _, _ in found), [true for _, _, true in found]
        )
        for name, found in _studies(screen, random, samples).items()
    }


def print_bias(samples: int = 300) -> None:
    columns = ("screen", "AUC: true, apparent, corrected", "J: likewise", "coverage: AUC, worst")
    heading("A marker picked from many", columns)
    for seed, screen in enumerate(SCREENS):
        studies = _studies(screen, np.random.default_rng(seed), samples)
        means, coverages = [], []
        for found in studies.values():
            corrected, apparent, true = zip(*found, strict=True)
            values = np.array([true, apparent, [each.value for each in corrected]], dtype=float)
            means.append(", ".join(f"{mean:.3f}" for mean in np.nanmean(values, axis=1)))
            coverages.append(Tally.of(corrected, true).coverage)
        youden = means[list(studies).index(MEASURES["youden"].heading)]
        line(str(screen), means[0], youden, f"{coverages[0]:.1%}, {min(coverages):.1%}")


SIMULATIONS = (Simulation(measure, screening_samples=100, samples=600, settings=SCREENS),)

if __name__ == "__main__":
    print_bias()
