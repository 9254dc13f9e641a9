"""A logistic regression under a study design. The tests hold it to R's `survey::svyglm`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats import sandwich
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value, two_sided_p, wald_p
from roc_app.stats.logistic import Fit, expit, fit_logistic
from roc_app.stats.settings import Settings

# Past this, e to the power of a coefficient is no longer a float.
LARGEST_EXPONENT = 700


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What a model is fitted to: a row for each observation, and never frequency counts."""

    positive: Bools
    design: Design

    def take(self, rows: Ints) -> "Outcomes":
        return Outcomes(self.positive[rows], self.design.take(rows))

    @cached_property
    def weights(self) -> Floats:
        """They add up to the number of observations, which the fit's tolerances expect."""
        weights = self.design.weights
        if weights is None:
            return np.ones(len(self.positive))
        return np.asarray(weights * (np.count_nonzero(weights) / (weights.sum() or 1)))

    @cached_property
    def hits(self) -> Floats:
        """The weight of each positive row, and 0 for the others."""
        return self.weights * self.positive

    @cached_property
    def clusters(self) -> Ints:
        """Numbered from 0. Where the design has none, each row is one."""
        if self.design.clusters is None:
            return np.arange(len(self.positive))
        return np.unique(self.design.clusters, return_inverse=True)[1]

    @cached_property
    def by_class(self) -> Ints:
        """Each cluster's positives and negatives, as two rows. A row of no weight is neither."""
        count = int(self.clusters.max(initial=-1)) + 1
        sides = (self.positive, ~self.positive)
        observed = self.weights > 0
        return np.array([np.bincount(self.clusters[s & observed], minlength=count) for s in sides])

    @property
    def events(self) -> int:
        """The observations in the rarer class."""
        return int(self.by_class.sum(axis=1).min())

    @property
    def clusters_with_events(self) -> int:
        """Those that hold a class, for the class that fewer hold."""
        return int(np.count_nonzero(self.by_class, axis=1).min())

    def degrees_of_freedom(self, terms: int) -> float:
        """Each term beside the intercept takes one."""
        return self.design.usual_degrees_of_freedom - terms


@dataclass(frozen=True, eq=False)
class Scaling:
    """Gives each term a mean of 0 and a standard deviation of 1."""

    centre: Floats
    # Infinite for a term that does not vary, which therefore becomes 0.
    spread: Floats

    def matrix(self, terms: Sequence[Floats]) -> Floats:
        columns = np.empty((len(terms) + 1, len(terms[0])))
        columns[0] = 1
        for column, term, centre, spread in zip(
            columns[1:], terms, self.centre, self.spread, strict=True
        ):
            np.subtract(term, centre, out=column)
            column *= 1 / spread
        return columns.T

    @property
    def to_users_units(self) -> Floats:
        """The matrix that turns coefficients of the scaled terms into those of the terms."""
        matrix = np.diag(np.append(1, 1 / self.spread))
        matrix[0, 1:] = -self.centre / self.spread
        return matrix

    def converted(self, coefficients: Floats, other: "Scaling") -> Floats:
        """The same model as the coefficients are under another scaling."""
        slopes = coefficients[1:] / other.spread
        intercept = coefficients[0] + slopes @ (self.centre - other.centre)
        return np.append(intercept, slopes * np.nan_to_num(self.spread, posinf=0))


def standardized(terms: Sequence[Floats], weights: Floats) -> tuple[Floats, Scaling]:
    """The matrix to fit, and the scaling that gave it."""
    shares = weights / weights.sum()
    centre = np.array([shares @ term for term in terms])
    variances = [shares @ (term - mean) ** 2 for term, mean in zip(terms, centre, strict=True)]
    spread = np.sqrt(variances)
    # Rounding leaves a constant with a trace of spread.
    scaling = Scaling(centre, np.where(spread > 1e-13 * np.abs(centre), spread, np.inf))
    return scaling.matrix(terms), scaling


class JointTest(NamedTuple):
    """That several contrasts are all 0."""

    chi_square: float | None
    df: int
    p: float | None


@dataclass(frozen=True, eq=False)
class Regression:
    """The matrix starts with a column of ones."""

    matrix: Floats
    outcomes: Outcomes
    # Coefficients near the maximum, from which it is found sooner.
    start: Floats | None = None

    @cached_property
    def fit(self) -> Fit:
        events, weights = self.outcomes.hits, self.outcomes.weights
        fit = fit_logistic(self.matrix, events, weights, start=self.start)
        if fit.converged or self.start is None:
            return fit
        # With no maximum to reach, the result would depend on the start.
        return fit_logistic(self.matrix, events, weights)

    @cached_property
    def covariances(self) -> sandwich.Covariances:
        """For independent rows, both are the inverse of the information."""
        design, fit = self.outcomes.design, self.fit
        if design.independent:
            return sandwich.Covariances(fit.covariance, fit.covariance)
        observed = design.cells(self.outcomes.weights > 0)
        matrix = self.matrix[observed.rows]
        fitted = expit(matrix @ fit.coefficients)
        residuals = self.outcomes.positive[observed.rows] - fitted
        return sandwich.of_fit(design, observed, fit, matrix, fitted, residuals)

    @property
    def effective_events(self) -> int:
        """How many independent events would give the slopes as precisely. Never more than it has.

        The slopes' mean design effect (Rao and Scott 1984) is what the events are divided by.
        """
        outcomes = self.outcomes
        if outcomes.design.independent:
            return outcomes.events
        ratios = np.linalg.solve(self.fit.covariance[1:, 1:], self.covariances.plain[1:, 1:])
        by_class = np.bincount(outcomes.positive, outcomes.weights)
        return round(float(np.fmin(outcomes.events, by_class.min() / ratios.diagonal().mean())))

    @property
    def degrees_of_freedom(self) -> float:
        return self.outcomes.degrees_of_freedom(self.matrix.shape[1] - 1)

    def estimates(
        self, contrasts: Floats, settings: Settings, progress: Progress = unwatched
    ) -> list[Estimate]:
        """Each row of `contrasts` times the coefficients, with Wald's interval and test."""
        values = contrasts @ self.fit.coefficients
        plain, corrected = (
            np.sqrt(np.diag(contrasts @ covariance @ contrasts.T))
            for covariance in self.covariances
        )
        reach = critical_value(settings, self.degrees_of_freedom) * corrected
        p = two_sided_p(values / corrected, self.degrees_of_freedom)
        return [
            Estimate.of(*parts, reason=self.outcomes.design.why_no_interval)
            for parts in zip(values, values - reach, values + reach, plain, p, strict=True)
        ]

    def joint_test(self, contrasts: Floats) -> JointTest:
        """Wald's."""
        values, df = contrasts @ self.fit.coefficients, len(contrasts)
        covariance = contrasts @ self.covariances.corrected @ contrasts.T
        if np.isnan(covariance).any():
            return JointTest(None, df, None)
        chi_square = float(values @ np.linalg.solve(covariance, values))
        return JointTest(chi_square, df, wald_p(chi_square, df, self.degrees_of_freedom))


def as_odds_ratio(coefficient: Estimate) -> Estimate:
    def odds(log_odds: float | None) -> float:
        if log_odds is None:
            return math.nan
        return math.exp(log_odds) if log_odds < LARGEST_EXPONENT else math.inf

    ends = (coefficient.value, coefficient.low, coefficient.high)
    return Estimate.of(
        *map(odds, ends), reason=coefficient.reason or "too large: use a smaller unit"
    )
