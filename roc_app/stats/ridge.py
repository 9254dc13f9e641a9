"""Ridge logistic regression (le Cessie and van Houwelingen 1992), held to R's glmnet.

It maximizes the log-likelihood less penalty / 2 × the sum of the squared slopes. glmnet's lambda
is the penalty divided by the number of rows.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from roc_app.arrays import Floats
from roc_app.progress import Progress, unwatched
from roc_app.stats.logistic import MAX_STEPS, Fit, Point, derivatives, uphill
from roc_app.stats.regression import Outcomes, Regression

INNER_FOLDS = 5
# A search takes its last step without a check, and is then off by about that step's square.
TUNING_STEP = 1e-2
FINAL_STEP = 1e-6


@dataclass(frozen=True, eq=False, kw_only=True)
class RidgeRegression(Regression):
    penalty: float

    @cached_property
    def fit(self) -> Fit:
        """It has no covariance, since its coefficients are biased on purpose."""
        fits = path(self.matrix, self.outcomes, [self.penalty], FINAL_STEP, self.start)
        coefficients = fits[:, 0]
        return Fit(coefficients, np.empty((0, 0)), ~np.isfinite(coefficients))

    @property
    def effective_events(self) -> int:
        return self.outcomes.events


def penalties_to_try(events: int, predictors: int) -> list[float]:
    """Four to each power of ten, from the strongest down to 0.01.

    A still stronger one predicts no better. It leaves the risks so alike that the folds' different
    intercepts decide their order, which pulls the cross-validated AUC down.
    """
    strongest = min(2 * max(events, predictors), 10_000)
    return [10 ** (quarter / 4) for quarter in range(int(4 * math.log10(strongest)), -9, -1)]


def path(
    matrix: Floats,
    outcomes: Outcomes,
    penalties: Sequence[float],
    last_step: float = TUNING_STEP,
    start: Floats | None = None,
    progress: Progress = unwatched,
) -> Floats:
    """A column of coefficients for each penalty. Each search starts where the last one ended."""
    if matrix.shape[1] > len(matrix) + 1:
        # The slopes lie in the span of the rows, and turning the axes keeps their penalty.
        axes, turned = np.linalg.qr(matrix[:, 1:].T)
        narrower = np.column_stack([matrix[:, 0], turned.T])
        fits = path(narrower, outcomes, penalties, last_step, progress=progress)
        return np.vstack([fits[0], axes @ fits[1:]])

    def at(penalty: float, coefficients: Floats) -> Point:
        plain = derivatives(matrix, outcomes.hits, outcomes.weights, coefficients)
        return _penalized(plain, penalty)

    found: list[Floats] = []
    point = at(penalties[0], np.zeros(matrix.shape[1]) if start is None else start)
    for penalty, change in zip(penalties, np.diff(penalties, prepend=penalties[0]), strict=True):
        progress(len(found) / len(penalties))
        point = _penalized(point, change)
        for _ in range(MAX_STEPS):
            step = np.asarray(np.linalg.solve(point.information, point.gradient), float)
            best = point.coefficients + step
            if np.abs(step).max() < last_step:
                break
            point = uphill(partial(at, penalty), point, step)
        found.append(best)
    return np.column_stack(found)


def _penalized(point: Point, penalty: float) -> Point:
    """With this much more penalty, which spares the intercept."""
    each = np.full(len(point.coefficients), penalty)
    each[0] = 0
    information = point.information.copy()
    information[np.diag_indices(len(each))] += each
    return Point(
        point.coefficients,
        point.likelihood - float(each @ point.coefficients**2) / 2,
        point.gradient - each * point.coefficients,
        information,
    )
