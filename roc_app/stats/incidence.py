"""The risk of the event over time (Aalen and Johansen 1978), and the log-rank test.

Without competing events the risk is one minus the Kaplan-Meier estimate, with Greenwood's variance.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats import binomial
from roc_app.stats.counts import cumulative
from roc_app.stats.design.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from roc_app.stats.design.units import count_distinct
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import Bounds, critical_value, wald_p
from roc_app.stats.settings import Settings

NOT_FOLLOWED = "no follow-up is that long"
ONE_CLUSTER = "an interval needs two clusters"
# A product of many factors misses one half, or one, by less than this.
_ROUNDING = 1e-10


class Median(NamedTuple):
    """The times at which the risk and its limits reach one half. None where they never do."""

    time: float | None
    low: float | None
    high: float | None


class Incidence:
    """Of one group, which has at least one row. Arrays follow `times`, at which any row ended."""

    def __init__(self, follow_up: FollowUp, clusters: Ints | None, settings: Settings) -> None:
        self.follow_up = follow_up
        self.clusters = clusters
        self.settings = replace(settings, proportion_interval="wilson")
        endings = follow_up.endings_by_time
        ended = endings[CENSORED] + endings[EVENT] + endings[COMPETING]
        used = np.flatnonzero(ended)
        self.times = follow_up.ranked[0][used]
        self.at_risk = (follow_up.followed_past + ended)[used]
        self.censored = endings[CENSORED][used]
        self.events = endings[EVENT][used]
        self.event_count = int(self.events.sum())
        self._any_events = self.events + endings[COMPETING][used]
        self.competing_count = int(self._any_events.sum()) - self.event_count
        event_free = np.cumprod(1 - self._any_events / self.at_risk)
        # What an event at each time adds to the risk.
        self._step = np.concatenate([[1], event_free[:-1]]) / self.at_risk
        self.risk = np.cumsum(self._step * self.events)
        self.risk[self.risk > 1 - _ROUNDING] = 1
        self.variance = self._variance()

    @property
    def size(self) -> int:
        return int(self.at_risk[0])

    def at_risk_at(self, times: Floats) -> Ints:
        """How many are followed up to each time, or longer."""
        return np.append(self.at_risk, 0)[self.times.searchsorted(times)]

    def band(self, places: Ints) -> Bounds:
        """Pointwise limits at some of the times, for independent rows."""
        return self._limits(self.risk[places], self._effective_size(places), self._thinning(places))

    def risk_by(self, horizon: float) -> Estimate:
        if horizon > self.times[-1] and self.censored[-1]:
            return Estimate(None, reason=NOT_FOLLOWED)
        last = int(self.times.searchsorted(horizon, "right")) - 1
        risk = variance = 0.0
        size, thinning = float(self.size), 1.0
        if last >= 0:
            risk, variance = self.risk[last], self.variance[last]
            size = float(self._effective_size(np.array([last]))[0])
            thinning = float(self._thinning(np.array([last]))[0])
        if self.clusters is not None:
            clusters = count_distinct(self.clusters)
            if clusters < 2:
                return Estimate.of(risk, reason=ONE_CLUSTER)
            variance = self._variance_by_cluster(self.clusters, last) if variance else 0.0
            size = min(size, risk * (1 - risk) / variance if variance else clusters)
            # The size at which z reaches as far as t does (Korn and Graubard 1998).
            size *= (self.settings.z / critical_value(self.settings, clusters - 1)) ** 2
        return Estimate.of(risk, *self._limits(risk, size, thinning), math.sqrt(variance))

    def median(self) -> Median:
        """With Brookmeyer and Crowley's (1982) limits, which clustered rows lack."""
        places = np.flatnonzero(self.events)

        def first_at_half(risks: Floats) -> float | None:
            reached = places[risks >= 0.5 - _ROUNDING]
            return float(self.times[reached[0]]) if len(reached) else None

        time = first_at_half(self.risk[places])
        if self.clusters is not None:
            return Median(time, None, None)
        low, high = self.band(places)
        return Median(time, first_at_half(high), first_at_half(low))

    def _variance(self) -> Floats:
        """The delta method's sums over earlier times, multiplied out so that each is a cumsum."""
        risk, at_risk = self.risk, self.at_risk.astype(float)
        greenwood = self._any_events / (at_risk * np.maximum(at_risk - self._any_events, 1))
        direct = self._step**2 * self.events * (1 - self.events / at_risk)
        shared = self._step * self.events / at_risk
        variance: Floats = (
            risk**2 * greenwood.cumsum()
            - 2 * risk * (risk * greenwood + shared).cumsum()
            + (risk**2 * greenwood + 2 * risk * shared + direct).cumsum()
        )
        variance[risk == 1] = 0
        return variance.clip(0)

    def _variance_by_cluster(self, clusters: Ints, last: int) -> float:
        """From each row's influence on the risk at the time numbered `last`."""
        counts = np.arange(len(self.times)) <= last
        of_event = self._step * counts
        # An event of any kind also leaves fewer to have the event later.
        staying = np.maximum(self.at_risk - self._any_events, 1)
        of_any_event = (self.risk - self.risk[last]) / staying * counts
        expected = (of_event * self.events + of_any_event * self._any_events) / self.at_risk
        ends, endings = self.times.searchsorted(self.follow_up.times), self.follow_up.endings
        influence = np.where(endings == EVENT, of_event[ends], 0) - expected.cumsum()[ends]
        influence += np.where(endings == CENSORED, 0, of_any_event[ends])
        return float(np.sum(np.bincount(clusters, influence).round(12) ** 2))

    @np.errstate(divide="ignore", invalid="ignore")
    def _effective_size(self, places: Ints) -> Floats:
        """How many people with no censoring would give the risk as precisely."""
        risk, variance = self.risk[places], self.variance[places]
        # A risk of 0 or 1 shows no variance, so Peto's size stands in: the censoring alone sets it.
        sizes: Floats = np.where(variance > 0, risk * (1 - risk) / variance, 1 / self._step[places])
        return sizes

    def _thinning(self, places: Ints) -> Floats:
        """The share that stayed uncensored since the last event, which the variance cannot see."""
        risk = self.risk[places]
        last_event = self.risk.searchsorted(risk)
        return np.asarray(np.where(risk > 0, self._step[last_event] / self._step[places], 1))

    def _limits(self, risk: Any, size: Any, thinning: Any) -> Bounds:
        """Wilson's interval at the effective size (Rothman 1978).

        Those censored since the last event may have had it, so the upper limit is that of a
        smaller size (after Dorey and Korn 1987).
        """
        low, _ = binomial.proportion(risk * size, size, self.settings)
        _, high = binomial.proportion(risk * size * thinning, size * thinning, self.settings)
        return low, high


class LogRank(NamedTuple):
    chi_square: float
    df: int
    p: float | None


def _events_and_at_risk(group: FollowUp, times: Floats) -> tuple[Ints, Ints]:
    """At each of these times, which include all of its events'."""
    distinct, _ = group.ranked
    before = distinct.searchsorted(times)
    events_before = cumulative(group.endings_by_time[EVENT])
    events = np.diff(events_before[before], append=events_before[-1])
    return events, np.append(len(group.times), group.followed_past)[before]


def log_rank(groups: Sequence[FollowUp]) -> LogRank | None:
    """Competing events count as censored, which tests the event's rate.

    None where no event happened while two groups were at risk.
    """
    times = np.unique(np.concatenate([group.times[group.endings == EVENT] for group in groups]))
    events, at_risk = np.array([_events_and_at_risk(one, times) for one in groups]).swapaxes(0, 1)
    all_events, all_at_risk = events.sum(axis=0), at_risk.sum(axis=0)
    shares = at_risk / all_at_risk
    excess = (events - all_events * shares).sum(axis=1)
    spread = shares * (all_events * (all_at_risk - all_events) / np.maximum(all_at_risk - 1, 1))
    covariance = np.diag(spread.sum(axis=1)) - spread @ shares.T
    sizes, directions = np.linalg.eigh(covariance)
    varies = sizes > _ROUNDING * max(sizes[-1], 1)
    if not varies.any():
        return None
    chi_square = float(np.sum((excess @ directions)[varies] ** 2 / sizes[varies]))
    df = int(varies.sum())
    return LogRank(chi_square, df, wald_p(chi_square, df, math.inf))
