"""A marker that was picked from many: the bias and the coverage of its corrected figures.

`python -m benchmarks.coverage.screening` prints the bias.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

import roc_app
from benchmarks.coverage.shapes import Setting, Shape
from benchmarks.coverage.table import Simulation, Tally
from benchmarks.measuring import heading, line
from roc_app.arrays import Floats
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
from roc_app.stats.terms import CLINICAL

NOISE = Shape("noise", 0.5)
SETTINGS = Settings(replicates=100)
# Corrected, apparent and true.
Figure = tuple[Estimate, float, float]


@dataclass(frozen=True)
class Screen:
    """Some real markers among columns of noise."""

    setting: Setting
    columns: int
    real: int = 1
    # Of the picked marker in the ranking, from 0.
    place: int = 0

    def draw(self, random: np.random.Generator) -> Floats:
        scores = random.normal(size=(self.columns, len(self.setting.ill)))
        scores[: self.real] = self.setting.draw(random, self.real)
        return scores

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
PANELS = (
    Screen(Setting(NOISE, 20, 20), 20, real=0, place=1),
    Screen(Setting(NOISE, 50, 50), 300, real=0, place=4),
    _screen((50, 50), 300, 0.7, real=5, place=4),
)


def _study(screen: Screen, random: np.random.Generator) -> dict[str, Figure]:
    setting, design = screen.setting, Independent()
    scores = screen.draw(random)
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
    optimum = result.optimum(Goal())
    measures = picked.corrected_measures(pick, result.curve, cutoff.row, optimum, SETTINGS)
    for key in ("sensitivity", "specificity", "youden", "ppv", "npv"):
        apparent, true = (
            MEASURES[key].values(each, SETTINGS)
            for each in (result.curve.counts(cutoff.row), table)
        )
        found[CLINICAL.say(MEASURES[key].heading)] = (
            measures.estimate(key),
            float(apparent),
            float(true),
        )
    return found


def _studies(screen: Screen, random: np.random.Generator, samples: int) -> dict[str, list[Figure]]:
    by_figure = defaultdict(list)
    for _ in range(samples):
        for name, found in _study(screen, random).items():
            by_figure[name].append(found)
    return by_figure


def measure(screen: Screen, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    return {
        f"{name} of a picked marker, corrected": _tally(found)
        for name, found in _studies(screen, random, samples).items()
    }


def _panels(screen: Screen, random: np.random.Generator, samples: int) -> list[Figure]:
    """The AUC of a model of the best few, as far down as the screen's place."""
    setting, found = screen.setting, []
    names = [f"g{index}" for index in range(screen.columns)]
    real = names[: screen.real]
    for _ in range(samples):
        frame = pd.DataFrame(screen.draw(random).T, columns=names).assign(ill=setting.ill)
        # Firth's fit, so that no sample is lost to separation.
        options = {"select": screen.place + 1, "penalty": "firth", "resampling": "never"}
        model = roc_app.analyze(frame, outcome="ill", **options).to_dict()["model"]
        slopes = {name: slope["value"] for name, slope in model["coefficients"].items()}
        shift = setting.shape.shift * sum(slopes.get(name, 0) for name in real)
        true = ndtr(shift / (2**0.5 * np.linalg.norm(list(slopes.values()))))
        held_out = Estimate(
            *(model["cross_validated_auc"][key] for key in ("value", "low", "high"))
        )
        found.append((held_out, model["apparent_auc"]["value"], float(true)))
    return found


def measure_panels(screen: Screen, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    return {"AUC of a picked panel, cross-validated": _tally(_panels(screen, random, samples))}


def _tally(found: list[Figure]) -> Tally:
    return Tally.of((corrected for corrected, _, _ in found), [true for _, _, true in found])


def _means(found: list[Figure]) -> str:
    values = [(true, apparent, corrected.value) for corrected, apparent, true in found]
    return ", ".join(f"{mean:.3f}" for mean in np.nanmean(np.array(values, dtype=float), axis=0))


def print_bias(samples: int = 300) -> None:
    columns = ("screen", "AUC: true, apparent, corrected", "J: likewise", "coverage: AUC, worst")
    heading("A marker picked from many", columns)
    for seed, screen in enumerate(SCREENS):
        studies = _studies(screen, np.random.default_rng(seed), samples)
        worst = min(_tally(found).coverage for found in studies.values())
        coverage = f"{_tally(studies['AUC']).coverage:.1%}, {worst:.1%}"
        line(
            str(screen),
            _means(studies["AUC"]),
            _means(studies[CLINICAL.say(MEASURES["youden"].heading)]),
            coverage,
        )
    heading(
        "A panel of the best few", ("screen", "AUC: true, apparent, cross-validated", "coverage")
    )
    for seed, screen in enumerate(PANELS):
        found = _panels(screen, np.random.default_rng(seed), samples)
        line(str(screen), _means(found), f"{_tally(found).coverage:.1%}")


SIMULATIONS = (
    Simulation(measure, screening_samples=100, samples=600, settings=SCREENS),
    Simulation(measure_panels, screening_samples=60, samples=400, settings=PANELS),
)

if __name__ == "__main__":
    print_bias()
