"""Unpenalized logistic regression, by Newton's method.

statsmodels would add more than a second to the first fit, and scikit-learn gives no standard
errors. The tests hold this to R's `glm`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats

# A fit that exists is found in far fewer steps. Under separation the steps never shrink.
MAX_STEPS = 30
BLOCK_ROWS = 1 << 13


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: Floats
    # The inverse of the information, which is the covariance for independent people.
    covariance: Floats
    # Which coefficients were still growing without bound. If any was, no finite fit exists.
    diverging: Bools

    @property
    def converged(self) -> bool:
        return not self.diverging.any()


class Point(NamedTuple):
    """Some coefficients, with the log-likelihood there and its derivatives."""

    coefficients: Floats
    likelihood: float
    gradient: Floats
    information: Floats


def expit(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -700, 700))))


def logit(share: Floats) -> Floats:
    return np.log(share) - np.log1p(-share)


def softplus(log_odds: Floats) -> Floats:
    """log(1 + odds), in a third of the time of numpy's logaddexp."""
    return np.asarray(np.maximum(log_odds, 0) + np.log(1 + np.exp(-np.abs(log_odds))))


def fit_logistic(
    matrix: Floats,
    events: Floats,
    people: Floats,
    offset: Floats | None = None,
    start: Floats | None = None,
) -> Fit:
    """`events` of `people` at each row of the matrix, whose columns should be of like size."""
    at = partial(derivatives, matrix, events, people, offset=offset)
    point = at(np.zeros(matrix.shape[1]) if start is None else start)
    for _ in range(MAX_STEPS):
        step = _newton_step(point)
        if np.abs(step).max() < 1e-8:
            return _fit_at(point.coefficients + step, point.information)
        point = uphill(at, point, step)
    unknown = np.full(point.information.shape, np.nan)
    return Fit(point.coefficients, unknown, np.abs(step) >= 0.1 * np.abs(step).max())


def uphill(at: Callable[[Floats], Point], point: Point, step: Floats) -> Point:
    """A full step can overshoot, so it is halved until the likelihood does not fall."""
    for halvings in range(40):
        reached = at(point.coefficients + step / 2**halvings)
        if reached.likelihood >= point.likelihood - 1e-10 * abs(point.likelihood):
            break
    return reached


def whitening_of(information: Floats) -> Floats | None:
    """The inverse of its Cholesky factor. None where it is as good as singular."""
    try:
        whitening = np.asarray(np.linalg.inv(np.linalg.cholesky(information)), float)
    except np.linalg.LinAlgError:
        return None
    condition = information.trace() * np.vdot(whitening, whitening)
    return whitening if condition < 1e14 else None


def _newton_step(point: Point) -> Floats:
    if (whitening := whitening_of(point.information)) is not None:
        return whitening @ point.gradient @ whitening
    return np.asarray(np.linalg.lstsq(point.information, point.gradient, rcond=1e-15)[0], float)


def _fit_at(coefficients: Floats, information: Floats) -> Fit:
    """Along a direction where the likelihood is flat, a vanishing step is no sign of a maximum."""
    curvatures, directions = np.linalg.eigh(information)
    flat_directions = directions[:, curvatures < 1e-12 * max(curvatures.max(), 1)]
    curved = curvatures > 1e-15 * curvatures.max()
    covariance = directions[:, curved] / curvatures[curved] @ directions[:, curved].T
    return Fit(coefficients, covariance, np.abs(flat_directions).sum(axis=1) > 0.05)


def derivatives(
    matrix: Floats,
    events: Floats,
    people: Floats,
    coefficients: Floats,
    offset: Floats | None = None,
) -> Point:
    """Worked in blocks that fit the cache."""
    likelihood = 0.0
    gradient = np.zeros(len(coefficients))
    information = np.zeros((len(coefficients), len(coefficients)))
    for start in range(0, len(matrix), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        x, hits, total = matrix[rows], events[rows], people[rows]
        log_odds = x @ coefficients
        if offset is not None:
            log_odds += offset[rows]
        # Worked from the rarer side, so that a risk near 1 keeps its precision.
        distance = np.abs(log_odds)
        rarer_odds = np.exp(-distance)
        both_odds = 1 + rarer_odds
        expected = total * rarer_odds / both_odds
        # 1 where the event is the rarer side, and -1 where it is the likelier.
        sign = np.copysign(1.0, -log_odds)
        rarer_outcomes = (1 - sign) / 2 * total + sign * hits
        likelihood -= float(total @ np.log(both_odds) + rarer_outcomes @ distance)
        gradient += (sign * (rarer_outcomes - expected)) @ x
        # numpy works out only half of the product of a matrix with its own transpose.
        weighted = x.T * np.sqrt(expected / both_odds)
        information += weighted @ weighted.T
    return Point(coefficients, likelihood, gradient, information)


def redundant_columns(matrix: Floats, weights: Floats) -> list[int]:
    """Those that the ones before them already determine, in the rows that have weight."""
    if not weights.all():
        matrix = matrix[weights > 0]
    gram = matrix.T @ matrix
    # Elimination leaves on the diagonal what the earlier columns do not explain.
    rest = gram.copy()
    found = []
    for index in range(len(gram)):
        if rest[index, index] <= 1e-9 * gram[index, index]:
            found.append(index)
        else:
            rest -= np.outer(rest[index], rest[index]) / rest[index, index]
    return found
