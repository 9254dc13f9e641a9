"""Does the correction of a chosen cutoff correct?"""

import numpy as np
from scipy.special import ndtr, ndtri

import roc_app
from benchmarks.measuring import heading, line


def _samples(
    positives: int, negatives: int, auc: float, count: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """Binormal scores with equal variances, and the shift between the classes."""
    ill, shift = np.arange(positives + negatives) < positives, float(ndtri(auc) * 2**0.5)
    random = np.random.default_rng([positives, negatives, round(100 * auc)])
    return ill, random.normal(size=(count, len(ill))) + shift * ill, shift


def run() -> None:
    columns = (
        "rows",
        "true AUC",
        "apparent",
        "corrected",
        "out-of-bag",
        "error of sensitivity: apparent, corrected, out-of-bag",
    )
    heading("Bias of J at the Youden cutoff", columns)
    for positives, negatives, auc in (
        (20, 20, 0.8),
        (20, 20, 0.5),
        (15, 100, 0.8),
        (100, 100, 0.8),
    ):
        _optimism(positives, negatives, auc)


def _optimism(positives: int, negatives: int, auc: float) -> None:
    ill, samples, shift = _samples(positives, negatives, auc, 2000)
    estimates, truths = [], []
    for scores in samples:
        cutoff = roc_app.evaluate(ill, scores, replicates=500).cutoff("youden")
        honest = cutoff.corrected
        assert honest is not None
        assert cutoff.value is not None
        truths.append((ndtr(shift - cutoff.value), ndtr(cutoff.value)))
        estimates.append(
            [
                (cutoff.sensitivity.value, cutoff.specificity.value),
                (honest.sensitivity.value, honest.specificity.value),
                (honest.out_of_bag_sensitivity, honest.out_of_bag_specificity),
            ]
        )
    errors = np.array(estimates, dtype=float) - np.array(truths)[:, None]
    biases = (f"{bias:+.3f}" for bias in errors.sum(axis=2).mean(axis=0))
    spread = ", ".join(f"{error:.3f}" for error in np.sqrt((errors[:, :, 0] ** 2).mean(axis=0)))
    line(f"{positives} + {negatives}", str(auc), *biases, spread)
