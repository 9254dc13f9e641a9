"""The summaries of one curve whose intervals come from the bootstrap."""

import numpy as np

import roc_app
from benchmarks.coverage.shapes import CUTOFFS, Setting
from benchmarks.coverage.table import Simulation, Tally
from roc_app.arrays import Floats
from roc_app.stats import areas
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.summaries import BAND_GRID, Band

REPLICATES = 300
# The points of a band that are checked.
POINTS = [1, 5, 10, 20, 50, 80, 90, 99]


def true_curve(setting: Setting) -> tuple[Floats, Floats]:
    """The expected TP and FP at each of many cutoffs."""
    tp = setting.positives * setting.shape.sensitivity(CUTOFFS)
    fp = setting.negatives * (1 - setting.shape.specificity(CUTOFFS))
    return tp, fp


def _evaluate(setting: Setting, random: np.random.Generator, samples: int) -> list[Evaluation]:
    return [
        roc_app.evaluate(setting.ill, scores, replicates=REPLICATES, seed=seed)
        for seed, scores in enumerate(setting.draw(random, samples))
    ]


def of_areas(setting: Setting, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    """McClish's scale is linear in the raw area, so the two cover alike."""
    results = _evaluate(setting, random, samples)
    truth = true_curve(setting)
    precisions = [result.bootstrap("average_precision") for result in results]
    tallies = {"average precision": Tally.of(precisions, areas.average_precision(*truth))}
    for axis, low in (("specificity", 0.8), ("sensitivity", 0.9)):
        span = areas.Span(axis, low)
        tallies[f"partial AUC, {axis} from {low:.0%}"] = Tally.of(
            [result.partial_auc(axis, low).standardized for result in results],
            span.standardize(float(areas.partial_area(*truth, span))),
        )
    return tallies


def of_heights(setting: Setting, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    results = _evaluate(setting, random, samples)
    truth = true_curve(setting)
    target = np.array([0.9])
    return {
        "sensitivity at 90% specificity": Tally.of(
            [result.sensitivity_at(0.9) for result in results],
            areas.roc_height(*truth, "specificity", target),
        ),
        "specificity at 90% sensitivity": Tally.of(
            [result.specificity_at(0.9) for result in results],
            areas.roc_height(*truth, "sensitivity", target),
        ),
    }


def of_bands(setting: Setting, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    results = _evaluate(setting, random, samples)
    truth = true_curve(setting)
    roc = areas.roc_height(*truth, "specificity", 1 - BAND_GRID[POINTS])
    pr = areas.precision_from_roc(*truth, BAND_GRID[POINTS], setting.prevalence)
    return {
        "ROC band, at its worst point": _worst_point([each.roc_band() for each in results], roc),
        "PR band, at its worst point": _worst_point([each.pr_band() for each in results], pr),
    }


def _worst_point(bands: list[Band], truth: Floats) -> Tally:
    low = np.array([band.low[POINTS] for band in bands])
    high = np.array([band.high[POINTS] for band in bands])
    covered = (low <= truth) & (truth <= high)
    return Tally(float(covered.mean(axis=0).min()), float(np.mean(high - low)))


SIMULATIONS = (
    Simulation(of_areas, screening_samples=40, samples=600),
    Simulation(of_heights, screening_samples=30, samples=600),
    Simulation(of_bands, screening_samples=15, samples=300),
)
