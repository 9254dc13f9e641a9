"""The intervals of calibration, for each shape's true risk. The classes' sizes are drawn too."""

import numpy as np

from benchmarks.coverage.shapes import CUTOFFS, Setting
from benchmarks.coverage.table import Simulation, Tally
from roc_app import evaluate

# The middle of each narrow stretch of scores, in rising order.
_SCORES = (CUTOFFS[1:] + CUTOFFS[:-1])[::-1] / 2
# Far out in the tails both classes' shares round to nothing.
_LEAST_SHARE = 1e-14


def of_calibration(setting: Setting, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    shape, prevalence = setting.shape, setting.prevalence
    positives = prevalence * np.diff(shape.sensitivity(CUTOFFS))[::-1] + _LEAST_SHARE
    negatives = (1 - prevalence) * -np.diff(shape.specificity(CUTOFFS))[::-1] + _LEAST_SHARE
    true_risks = positives / (positives + negatives)
    brier = float(positives @ (1 - true_risks))
    found = []
    for _ in range(samples):
        ill = random.random(len(setting.ill)) < prevalence
        risks = np.interp(shape.scores(random, ill), _SCORES, true_risks)
        found.append(evaluate(ill, risks).calibration())
    scaled_brier = 1 - brier / (prevalence * (1 - prevalence))
    # Separation leaves no slope, and the app then shows none.
    slopes = [each.slope for each in found if each.slope.value is not None]
    return {
        "calibration intercept": Tally.of((each.intercept for each in found), 0),
        "calibration slope, where it exists": Tally.of(slopes, 1),
        "observed / expected": Tally.of((each.observed_expected for each in found), 1),
        "Brier score": Tally.of((each.brier for each in found), brier),
        "scaled Brier score": Tally.of((each.scaled_brier for each in found), scaled_brier),
    }


SIMULATIONS = (Simulation(of_calibration, screening_samples=150, samples=2000),)
