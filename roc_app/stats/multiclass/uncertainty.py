"""Intervals for figures that sum up all the classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats import binomial, sandwich
from roc_app.stats.auc_interval import Spread, auc_with_interval
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value
from roc_app.stats.settings import Settings

# A standard error under this is only the noise of rounding.
NO_SPREAD = 1e-12
# With up to this many hits or misses, Wilson's interval covers too seldom (Brown et al. 2001).
FEW = 3


def row_weights(design: Design, rows: int) -> Floats:
    return np.ones(rows) if design.weights is None else design.weights.astype(float)


def class_sizes(classes: Ints, design: Design) -> Floats:
    """How many independent people each class is worth: by its rows' weights, Kish's count."""
    weights = row_weights(design, len(classes))
    totals = np.bincount(classes, weights).astype(float)
    return totals if design.independent else totals**2 / np.bincount(classes, weights**2)


def size_of_mean(sizes: Floats) -> float:
    """The size of one sample that gives a share as precisely as the mean of these classes' does."""
    return float(len(sizes) ** 2 / np.sum(1 / sizes))


def cluster_effect(by_row: Floats, design: Design) -> float:
    """How many rows are worth one person, as far as their influence is alike within a cluster."""
    if design.clusters is None:
        return 1
    weights = row_weights(design, len(by_row))
    effects = weights * (by_row - np.average(by_row, weights=weights))
    most = np.sum(np.bincount(design.clusters, weights) ** 2) / (weights @ weights)
    # Where no variance shows, each cluster counts as one.
    if np.ptp(by_row) < NO_SPREAD:
        return float(most)
    shown = np.sum(np.bincount(design.clusters, effects) ** 2)
    return float(np.clip(shown / (effects @ effects), 1, most))


def errors_of_mean(by_row: Floats, design: Design) -> tuple[float, float]:
    """The plain and the corrected standard error of a mean over all rows, whatever their class."""
    everyone = design.cells(np.ones(len(by_row), dtype=bool))
    deviations = by_row - np.average(by_row, weights=everyone.totals)
    plain, corrected = sandwich.of_means(design, [everyone], [deviations[None]])
    return float(np.sqrt(plain[0, 0])), float(np.sqrt(corrected[0, 0]))


def averaged_auc(
    area: float, errors: Sequence[float], size: float, design: Design, settings: Settings
) -> Estimate:
    """`errors` are the plain and the corrected one. One person sways the area by 1 / `size`."""
    se, corrected_se = (0.0 if error < NO_SPREAD else error for error in errors)
    if settings.auc_interval == "wald":
        # No program offers a plain interval of these averages to compare with.
        settings = replace(settings, auc_interval="logit")
    spread = Spread(corrected_se, size, size, design.degrees_of_freedom)
    found = auc_with_interval(min(area, 1), spread, settings, design.why_no_interval)
    return found if found.low is None else replace(found, se=se, p=None)


def exact_if_few(hits: float, total: float, settings: Settings) -> Settings:
    if 0 < min(hits, total - hits) < FEW + 0.5:
        return replace(settings, proportion_interval="exact")
    return settings


def as_share(
    value: float, by_row: Floats, most_size: float, design: Design, settings: Settings
) -> Estimate:
    """A proportion's interval for a figure from 0 to 1, at the size that its variance implies.

    `by_row` is each row's influence on it. A small class often shows none of its errors, so the
    size is held to `most_size`, which the numbers of rows alone would give.
    """
    value = float(np.clip(value, 0, 1))
    _, se = errors_of_mean(by_row, design)
    if np.isnan(se):
        return Estimate(value, reason=design.why_no_interval)
    size = most_size / cluster_effect(by_row, design)
    if se > NO_SPREAD and 0 < value < 1:
        size = min(size, value * (1 - value) / se**2)
    size *= (settings.z / critical_value(settings, design.degrees_of_freedom)) ** 2
    hits = value * size
    return Estimate.of(value, *binomial.proportion(hits, size, exact_if_few(hits, size, settings)))
