"""A design's variances of means and of logistic fits, with their correction for small samples.

An estimate leans towards a heavy cluster, whose residuals then look too small. Intervals and tests
therefore divide each cluster's influence by 1 less its leverage, which comes close to leaving
each cluster out in turn (Mancl and DeRouen 2001). Without clusters, each row is one.

Under a study design, every group here has a cell for each of its rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats.areas import TINY
from roc_app.stats.design import Cells, Design
from roc_app.stats.logistic import Fit

# As in Fay and Graubard (2001), so that a cluster which alone sets an estimate has a finite effect.
MOST_LEVERAGE = 0.75


class Covariances(NamedTuple):
    # For standard errors: the one that R's package survey gives.
    plain: Floats
    # For intervals and tests.
    corrected: Floats


def of_means(design: Design, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Covariances:
    """As `Design.covariance`."""
    plain = design.covariance(groups, deviations)
    if design.independent:
        return Covariances(plain, plain)
    return Covariances(plain, corrected_of_means(design, groups, deviations))


def corrected_of_means(
    design: Design, groups: Sequence[Cells], deviations: Sequence[Floats]
) -> Floats:
    """A cluster's leverage is its share of a group's weight."""
    corrected = []
    for group, values in zip(groups, deviations, strict=True):
        clusters = _clusters(design, group)
        leverage = np.bincount(clusters, group.totals) / group.totals.sum()
        corrected.append(_corrected(values, leverage[clusters]))
    return design.covariance(groups, corrected)


def of_fit(
    design: Design, group: Cells, fit: Fit, matrix: Floats, fitted: Floats, residuals: Floats
) -> Covariances:
    """Binder's (1983) sandwich, for a fit whose weights were scaled to average 1."""
    weights = group.totals / group.totals.mean()
    clusters = _clusters(design, group)
    influence = fit.covariance @ matrix.T
    influence *= residuals
    # The leverage is a cluster's share of the information, in the direction that it pulls the fit.
    pulls = np.array([np.bincount(clusters, weights * by_row) for by_row in influence])
    moves = np.einsum("ij,ji->i", matrix, pulls[:, clusters])
    in_cluster = np.bincount(clusters, weights * fitted * (1 - fitted) * moves**2)
    in_all = np.bincount(clusters, weights * residuals * moves)
    leverage = in_cluster / np.maximum(in_all, TINY)
    # As the deviations of a mean, which the design divides by the total weight.
    influence *= len(weights)
    return Covariances(
        design.covariance([group], [influence]),
        design.covariance([group], [_corrected(influence, leverage[clusters])]),
    )


def _clusters(design: Design, group: Cells) -> Ints:
    return group.rows if design.clusters is None else design.clusters[group.rows]


def _corrected(influence: Floats, leverage: Floats) -> Floats:
    return np.asarray(influence / (1 - np.minimum(leverage, MOST_LEVERAGE)))
