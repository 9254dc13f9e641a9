"""The method of Obuchowski and Rockette (1995), with Hillis's (2007) degrees of freedom."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats.counts import ROUNDING
from roc_app.stats.design.units import count_distinct
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import difference_estimate
from roc_app.stats.paired import NO_TEST
from roc_app.stats.settings import Settings

CLASS_OF_ONE_CASE = "a reader has only one case of a class"


class Error(NamedTuple):
    """Of a mean over readers."""

    variance: float
    df: float

    def of_difference(self) -> "Error":
        """Between two modalities, where this is what each adds."""
        return Error(2 * self.variance, self.df)

    def around(self, gap: float, settings: Settings) -> Estimate:
        if math.isnan(self.variance):
            return Estimate(gap, reason=CLASS_OF_ONE_CASE)
        if self.variance < ROUNDING**2:
            return Estimate(gap, reason=NO_TEST)
        return difference_estimate(gap, math.sqrt(self.variance), self.df, settings)


class _Parts(NamedTuple):
    """MS(R), and the jackknife's mean variance and mean covariance between two readers."""

    mean_square: float
    variance: float
    covariance: float

    def with_readers_random(self, readers: int, contrasts: int = 1) -> Error:
        if readers == 1:
            return self.with_readers_fixed(readers)
        spread = self.mean_square + readers * max(self.covariance, 0)
        ratio = spread / self.mean_square if self.mean_square > ROUNDING**2 else math.inf
        return Error(spread / readers, ratio**2 * contrasts * (readers - 1))

    def with_readers_fixed(self, readers: int) -> Error:
        return Error((self.variance + (readers - 1) * max(self.covariance, 0)) / readers, math.inf)


@dataclass(frozen=True, eq=False)
class Figures:
    """A figure of merit, such as the AUC, for each reader."""

    values: Floats
    # For each pairing of a reader with a case: how far that reader's figure falls without it.
    # Figures that are compared list the same pairings, with 0 for a reading that is missing.
    falls: Floats
    case: Ints

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    def minus(self, other: "Figures") -> "Figures":
        return Figures(self.values - other.values, self.falls - other.falls, self.case)

    def error(self) -> Error:
        return self.parts().with_readers_random(len(self.values))

    def difference(self, settings: Settings) -> Estimate:
        """Where the figures are differences: their mean, with its test against zero."""
        return self.error().around(self.mean, settings)

    def parts(self) -> _Parts:
        readers = len(self.values)
        jackknife = 1 - 1 / count_distinct(self.case)
        squares = jackknife * float(np.square(self.falls).sum())
        if readers == 1:
            return _Parts(0.0, squares, 0.0)
        products = jackknife * float(np.square(np.bincount(self.case, self.falls)).sum()) - squares
        mean_square = float(self.values.var(ddof=1))
        return _Parts(mean_square, squares / readers, products / (readers * (readers - 1)))


@dataclass(frozen=True)
class EqualMeans:
    """Whether all modalities have the same mean: F, or χ² / df where `error_df` is infinite."""

    statistic: float
    df: int
    error_df: float
    p: float


class Modalities:
    """The same readers' figures in two or more modalities."""

    def __init__(self, figures: Sequence[Figures]) -> None:
        self.means = np.array([each.mean for each in figures])
        values = np.mean([each.values for each in figures], axis=0)
        falls = np.mean([each.falls for each in figures], axis=0)
        centre = Figures(values, falls, figures[0].case)
        contrasts, readers = len(figures) - 1, len(values)
        # These are MS(T×R), Var − Cov1 and Cov2 − Cov3.
        sums = np.sum([each.minus(centre).parts() for each in figures], axis=0)
        parts = _Parts(*(sums / contrasts).tolist())
        self.random = parts.with_readers_random(readers, contrasts)
        self.fixed = parts.with_readers_fixed(readers)

    def overall(self, error: Error) -> EqualMeans | None:
        from scipy.special import chdtrc, fdtrc

        if not error.variance >= ROUNDING**2:
            return None
        df, statistic = len(self.means) - 1, float(self.means.var(ddof=1) / error.variance)
        p = chdtrc(df, df * statistic) if math.isinf(error.df) else fdtrc(df, error.df, statistic)
        return EqualMeans(statistic, df, error.df, float(p))
