"""Unpenalized logistic regression, by Newton's method.

statsmodels would add more than a second to the first fit, and scikit-learn gives no standard
errors. The tests hold this to R's `glm`.
"""

from dataclasses import dataclass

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


def expit(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -700, 700))))


def logit(share: Floats) -> Floats:
    return np.log(share) - np.log1p(-share)


def fit_logistic(
    matrix: Floats,
    events: Floats,
    people: Floats,
    offset: Floats | None = None,
    start: Floats | None = None,
) -> Fit:
    """`events` of `people` at each row of the matrix, whose columns should be of like size."""
    offset = np.zeros(len(matrix)) if offset is None else offset
    coefficients = np.zeros(matrix.shape[1]) if start is None else start
    likelihood, gradient, information = _derivatives(matrix, events, people, offset, coefficients)
    for _ in range(MAX_STEPS):
        step = np.linalg.lstsq(information, gradient, rcond=1e-15)[0]
        if np.abs(step).max() < 1e-8:
            # Where the information has run out, a vanishing step is no sign of a maximum.
            covariance = np.asarray(np.linalg.pinv(information), float)
            return Fit(coefficients + step, covariance, _uninformed(information))
        # A full step can overshoot, so halve it until the likelihood does not fall.
        for halvings in range(40):
            trial = coefficients + step / 2**halvings
            reached, gradient, information = _derivatives(matrix, events, people, offset, trial)
            if reached >= likelihood - 1e-10 * abs(likelihood):
                break
        coefficients = trial
        likelihood = reached
    unknown = np.full(information.shape, np.nan)
    return Fit(coefficients, unknown, np.abs(step) >= 0.1 * np.abs(step).max())


def _uninformed(information: Floats) -> Bools:
    """The coefficients that take part in a direction along which the likelihood is flat."""
    curvatures, directions = np.linalg.eigh(information)
    flat_directions = directions[:, curvatures < 1e-12 * max(curvatures.max(), 1)]
    return np.asarray(np.abs(flat_directions).sum(axis=1) > 0.05)


def _derivatives(
    matrix: Floats, events: Floats, people: Floats, offset: Floats, coefficients: Floats
) -> tuple[float, Floats, Floats]:
    """The log-likelihood, its gradient and the information, in blocks that fit the cache."""
    likelihood = 0.0
    gradient = np.zeros(len(coefficients))
    information = np.zeros((len(coefficients), len(coefficients)))
    for start in range(0, len(matrix), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        x, hits, total = matrix[rows], events[rows], people[rows]
        log_odds = x @ coefficients + offset[rows]
        # Worked from the rarer side, so that a risk near 1 keeps its precision.
        rarer_odds = np.exp(-np.abs(log_odds))
        rarer_risk = rarer_odds / (1 + rarer_odds)
        # 1 where the event is the rarer side, and -1 where it is the likelier.
        sign = np.copysign(1.0, -log_odds)
        rarer_outcomes = (1 - sign) / 2 * total + sign * hits
        likelihood -= float(total @ np.log1p(rarer_odds) + rarer_outcomes @ np.abs(log_odds))
        gradient += (sign * (rarer_outcomes - total * rarer_risk)) @ x
        information += (x.T * (total * rarer_risk * (1 - rarer_risk))) @ x
    return likelihood, gradient, information


def first_redundant(matrix: Floats) -> int | None:
    """The first column that the ones before it already determine."""
    gram = matrix.T @ matrix
    # Elimination leaves on the diagonal what the earlier columns do not explain.
    rest = gram.copy()
    for index in range(len(gram)):
        if rest[index, index] <= 1e-9 * gram[index, index]:
            return index
        rest -= np.outer(rest[index], rest[index]) / rest[index, index]
    return None
