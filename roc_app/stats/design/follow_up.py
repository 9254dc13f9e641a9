"""Each row's follow-up, and the chance of staying uncensored that they show."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.counts import cumulative

# How a follow-up can end.
CENSORED, EVENT, COMPETING = 0, 1, 2
# With so many distinct times for each of its rows, a part does better to sort its own.
SMALL_PART = 8


@dataclass(frozen=True, eq=False)
class FollowUp:
    """At a tied time, events of any cause come before censoring."""

    times: Floats
    endings: Ints
    # For a part of some follow-ups: `ranked`, as the sort of them all gives it.
    ranked_in_whole: tuple[Floats, Ints] | None = None

    @cached_property
    def ranked(self) -> tuple[Floats, Ints]:
        """The distinct times, rising, and each row's position among them: the one sort."""
        return self.ranked_in_whole or np.unique(self.times, return_inverse=True)

    def take(self, rows: Ints | Bools) -> "FollowUp":
        """Unless it is small, it keeps the distinct times, so some of them may have no row."""
        distinct, positions = self.ranked
        times, endings = self.times[rows], self.endings[rows]
        if len(times) * SMALL_PART <= len(distinct):
            return FollowUp(times, endings)
        return FollowUp(times, endings, (distinct, positions[rows]))

    @cached_property
    def endings_by_time(self) -> Ints:
        """An (ending, distinct time) array of row counts."""
        distinct, positions = self.ranked
        cells = positions * 3 + self.endings
        return np.bincount(cells, minlength=3 * len(distinct)).reshape(-1, 3).T

    @cached_property
    def followed_past(self) -> Ints:
        """How many are still followed after each distinct time."""
        return np.asarray(len(self.times) - self.endings_by_time.sum(axis=0).cumsum())

    @cached_property
    def uncensored(self) -> Floats:
        """G, the Kaplan-Meier of censoring: just before each distinct time, then after the last."""
        return chance_uncensored(self.endings_by_time[CENSORED], self.followed_past)

    @cached_property
    def greenwood_terms(self) -> Floats:
        """What each distinct time adds to the variance of log G."""
        censored = self.endings_by_time[CENSORED]
        outlasting = np.maximum(self.followed_past, 1)
        return np.asarray(censored / (outlasting * (outlasting + censored)))

    @cached_property
    def greenwood(self) -> Floats:
        """The variance of log G, at the same times as `uncensored`."""
        return np.asarray(cumulative(self.greenwood_terms))

    @cached_property
    def censorings_passed(self) -> Ints:
        """At how many distinct times G has fallen by then."""
        return cumulative(self.greenwood_terms > 0)

    @cached_property
    def has_competing(self) -> bool:
        return COMPETING in self.endings

    def times_up_to(self, horizon: float) -> int:
        """How many of the distinct times are no later than it."""
        return int(self.ranked[0].searchsorted(horizon, side="right"))

    def ended_by(self, horizon: float) -> list[int]:
        """How many follow-ups have ended by then, for each ending."""
        return [int(count) for count in self._ended_so_far[:, self.times_up_to(horizon)]]

    @cached_property
    def _ended_so_far(self) -> Ints:
        return cumulative(self.endings_by_time)

    def at_risk(self, horizon: float) -> int:
        """How many are followed past it."""
        return len(self.times) - sum(self.ended_by(horizon))


def chance_uncensored(censored: Any, followed_past: Any) -> Floats:
    """Along the last axis, from 1 before the first time."""
    chances = np.ones((*censored.shape[:-1], censored.shape[-1] + 1))
    hazard = censored / np.maximum(followed_past + censored, 1)
    np.cumprod(1 - hazard, axis=-1, out=chances[..., 1:])
    return chances
