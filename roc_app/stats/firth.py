"""Firth's (1993) logistic regression, which has finite coefficients even under separation.

It maximizes the log-likelihood plus half the log determinant of the information. The tests hold it
to R's brglm2. Intervals and tests profile that penalized likelihood (Heinze and Schemper 2002).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from roc_app.arrays import Floats
from roc_app.progress import Progress, unwatched
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import wald_p
from roc_app.stats.logistic import (
    BLOCK_ROWS,
    Fit,
    Point,
    derivatives,
    fit_logistic,
    redundant_columns,
    uphill,
    whitening_of,
)
from roc_app.stats.regression import JointTest, Regression
from roc_app.stats.settings import Settings

MAX_STEPS = 200
MAX_PROFILE_STEPS = 40
# A search ends once a step promises less than this gain in the log-likelihood.
FIT_TOLERANCE = 1e-16
PROFILE_TOLERANCE = 1e-9
# In the direction that the data say least about, for standardized terms.
AMPLE_INFORMATION = 2.0
# With no more than this many, further peaks are both likelier and quick to look for.
FEW_ROWS = 200
# A search whose coefficients come this close to those of a known peak would end there.
SAME_PEAK = 0.02
CAPPED = "the profile search reached its cap"


@dataclass(frozen=True, eq=False, kw_only=True)
class FirthRegression(Regression):
    """Its intervals and tests hold for independent rows only."""

    # The penalty pulls risks towards a half, which an unpenalized intercept undoes (Puhr 2017).
    refits_intercept: bool = False

    @cached_property
    def fit(self) -> Fit:
        count = self.matrix.shape[1]
        redundant = redundant_columns(self.matrix, self.outcomes.weights)
        if redundant:
            # A fold can lack a category. The penalty then exists only without that term.
            kept = np.delete(np.eye(count), redundant, axis=1)
            fit = replace(self, matrix=self.matrix @ kept, start=None).fit
            return Fit(
                kept @ fit.coefficients, kept @ fit.covariance @ kept.T, kept @ fit.diverging > 0
            )
        point, converged = self._top
        covariance = np.asarray(np.linalg.inv(point.information), float)
        coefficients = point.coefficients.copy()
        if self.refits_intercept:
            hits, weights = self.outcomes.hits, self.outcomes.weights
            shift = fit_logistic(self.matrix[:, :1], hits, weights, self.matrix @ coefficients)
            coefficients[0] += shift.coefficients[0]
        return Fit(coefficients, covariance, np.full(count, not converged))

    @cached_property
    def _top(self) -> tuple[Point, bool]:
        # Sharing the penalty evenly among the rows gives a fit that is finite, and close by.
        rows, count = self.matrix.shape
        extra = count / rows * (self.outcomes.weights > 0)
        hits, weights = self.outcomes.hits + extra / 2, self.outcomes.weights + extra
        near = fit_logistic(self.matrix, hits, weights, start=self.start)
        return self._climb(self._at(near.coefficients), np.empty((0, count)), FIT_TOLERANCE)

    def estimates(
        self, contrasts: Floats, settings: Settings, progress: Progress = unwatched
    ) -> list[Estimate]:
        found = []
        for number, contrast in enumerate(contrasts):
            progress(number / len(contrasts))
            value = contrast @ self.fit.coefficients
            if self.refits_intercept and contrast[0]:
                found.append(Estimate.of(value, reason="refitted, with no interval"))
                continue
            se = math.sqrt(contrast @ self.fit.covariance @ contrast)
            low, high = (self._end(contrast, side * se, settings.z) for side in (-1, 1))
            p = self.joint_test(contrast[None]).p
            found.append(
                Estimate.of(value, low, high, se, math.nan if p is None else p, reason=CAPPED)
            )
        return found

    def joint_test(self, contrasts: Floats) -> JointTest:
        """The penalized likelihood ratio."""
        top, df = self._top[0], len(contrasts)
        point = self._profile(top, contrasts, np.zeros(df))
        if point is None:
            return JointTest(None, df, None)
        chi_square = max(2 * (top.likelihood - point.likelihood), 0)
        return JointTest(chi_square, df, wald_p(chi_square, df, math.inf))

    def _end(self, contrast: Floats, signed_se: float, z: float) -> float:
        """Where the root of the likelihood ratio reaches z, or NaN if that was not found.

        Newton's method, on the distance from the estimate in standard errors.
        """
        top = point = self._top[0]
        value = float(contrast @ top.coefficients)
        distance = z
        for _ in range(MAX_PROFILE_STEPS):
            best = self._profile(point, contrast[None], np.array([value + distance * signed_se]))
            if best is None:
                break
            point = best
            root = math.sqrt(max(2 * (top.likelihood - point.likelihood), 1e-12))
            fall = -signed_se * point.gradient @ _directions(point, contrast[None])[:, 0]
            step = (z - root) * root / max(float(fall), 1e-12)
            distance += min(max(step, -distance / 2), distance)
            if abs(root - z) < 1e-3:
                return float(value + distance * signed_se)
        return math.nan

    def _profile(self, near: Point, contrasts: Floats, values: Floats) -> Point | None:
        """The best fit whose contrasts have these values, if the search found one."""
        peaks: list[Point] = []
        for start in (near, *self._other_starts):
            if peak := self._slide(start, contrasts, values, peaks):
                peaks.append(peak)
        return max(peaks, key=lambda point: point.likelihood, default=None)

    @cached_property
    def _other_starts(self) -> list[Point]:
        """With little information, the profile can have several peaks."""
        top = self._top[0]
        if np.linalg.eigvalsh(top.information)[0] > AMPLE_INFORMATION:
            return []
        factors = (0, 2, 4, -1) if len(self.matrix) <= FEW_ROWS else (0, 2)
        starts = (self._at(top.coefficients * factor) for factor in factors)
        return [start for start in starts if math.isfinite(start.likelihood)]

    def _slide(
        self, point: Point, contrasts: Floats, values: Floats, known: Sequence[Point]
    ) -> Point | None:
        """Follows a peak until its contrasts have these values."""
        for _ in range(MAX_PROFILE_STEPS):
            move = _directions(point, contrasts) @ (values - contrasts @ point.coefficients)
            # A long jump can land where every risk is 0 or 1, so it is made in stages.
            longest = 2 + np.abs(point.coefficients).max() / 2
            share = longest / max(np.abs(move).max(), longest)
            start = self._at(point.coefficients + share * move)
            point, converged = self._climb(
                start, contrasts, PROFILE_TOLERANCE, known if share == 1 else ()
            )
            if not converged:
                return None
            if share == 1:
                return point
        return None

    def _climb(
        self, point: Point, held: Floats, tolerance: float, known: Sequence[Point] = ()
    ) -> tuple[Point, bool]:
        """The BFGS method, keeping the `held` contrasts as they are. Also whether it converged.

        The information alone misjudges the curvature of the penalty, so each step corrects it.
        """
        if math.isinf(point.likelihood):
            return point, False
        inverse = np.linalg.inv(point.information)
        inverse -= _directions(point, held) @ held @ inverse
        for _ in range(MAX_STEPS):
            step = inverse @ point.gradient
            if step @ point.gradient < tolerance:
                return point, True
            for peak in known:
                if np.abs(point.coefficients - peak.coefficients).max() < SAME_PEAK:
                    return peak, True
            reached = uphill(self._at, point, step)
            moved = reached.coefficients - point.coefficients
            slowed = point.gradient - reached.gradient
            if (curvature := moved @ slowed) > 0:
                pull = inverse @ slowed / curvature
                half = moved[:, None] * ((1 + slowed @ pull) / (2 * curvature) * moved - pull)
                inverse += half + half.T
            point = reached
        return point, False

    def _at(self, coefficients: Floats) -> Point:
        """The penalized log-likelihood and its gradient, with the plain information."""
        weights = self.outcomes.weights
        plain = derivatives(self.matrix, self.outcomes.hits, weights, coefficients)
        if (whitening := whitening_of(plain.information)) is None:
            return plain._replace(likelihood=-math.inf)
        gradient = plain.gradient.copy()
        for start in range(0, len(weights), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            x = self.matrix[rows]
            log_odds, whitened = x @ coefficients, whitening @ x.T
            rarer_odds = np.exp(-np.abs(log_odds))
            rarer_risk = rarer_odds / (1 + rarer_odds)
            variance = weights[rows] * rarer_risk * (1 - rarer_risk)
            leverage = variance * np.einsum("ij,ij->j", whitened, whitened)
            gradient += (leverage * np.copysign(0.5 - rarer_risk, -log_odds)) @ x
        likelihood = plain.likelihood - float(np.log(whitening.diagonal()).sum())
        return plain._replace(likelihood=likelihood, gradient=gradient)


def _directions(point: Point, contrasts: Floats) -> Floats:
    """As columns, the moves that raise each contrast by 1 at the least loss of likelihood."""
    pulls = np.linalg.solve(point.information, contrasts.T)
    return np.asarray(pulls @ np.linalg.inv(contrasts @ pulls))
