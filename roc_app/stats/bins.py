"""Bins of equal size along a score, such as deciles, with their lift and gains."""

from dataclasses import dataclass
from fractions import Fraction

from roc_app.arrays import Total
from roc_app.stats.budget import Budget
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES
from roc_app.stats.settings import Settings


@dataclass(frozen=True)
class Bin:
    """The shares, rates and lifts follow an assumed prevalence. The counts are the sample's."""

    # Counted from 1 at the positive end. They differ where ties have merged several bins.
    first: int
    last: int
    # It holds those whom the curve's row `stop` flags, and the row `start` does not.
    start: int
    stop: int
    count: Total
    events: Total
    rate: Estimate
    lift: float
    # Of this bin together with those before it.
    cumulative_share: float
    cumulative_gains: float

    @property
    def cumulative_lift(self) -> float:
        return self.cumulative_gains / self.cumulative_share


def equal_bins(curve: Curve, bins: int, settings: Settings) -> list[Bin]:
    """Bin k ends where a budget of k / bins does, so equal scores are never split."""
    prevalence = settings.prevalence or curve.prevalence
    found: list[Bin] = []
    first, start = 1, 0
    for last in range(1, bins + 1):
        stop = Budget(Fraction(last, bins)).laxest_row(curve, settings.prevalence)
        if stop == start:
            continue
        events = curve.tp.item(stop) - curve.tp.item(start)
        rate = MEASURES["ppv"].estimate(curve.counts_between(start, stop), settings)
        found.append(
            Bin(
                first,
                last,
                start,
                stop,
                count=events + curve.fp.item(stop) - curve.fp.item(start),
                events=events,
                rate=rate,
                lift=float(rate) / prevalence,
                cumulative_share=float(MEASURES["flagged"].values(curve.counts(stop), settings)),
                cumulative_gains=curve.tp.item(stop) / curve.positives,
            )
        )
        first, start = last + 1, stop
    return found
