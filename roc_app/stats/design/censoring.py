"""An outcome that is an event by some time, where some follow-ups end before that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.design.base import Design
from roc_app.stats.design.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from roc_app.stats.design.rows import Cells
from roc_app.stats.estimate import CLASS_OF_ONE

__all__ = ["CENSORED", "COMPETING", "EVENT", "Censoring", "FollowUp"]


@dataclass(frozen=True, eq=False)
class Censoring(Design):
    """Each row whose class is known at the horizon weighs 1 / G, its chance of being uncensored.

    The others weigh nothing, and serve only to estimate G. Variances come from each row's
    influence, through G too (Blanche, Dartigues and Jacqmin-Gadda 2013).
    """

    why_no_interval = CLASS_OF_ONE

    follow_up: FollowUp
    horizon: float
    # Whether those who had a competing event by the horizon are left out of the controls.
    event_free_controls: bool = False
    # Each row's cluster, numbered from 0. None where each row is another person.
    clusters: Ints | None = None

    def at(self, horizon: float) -> "Censoring":
        return self if horizon == self.horizon else replace(self, horizon=horizon)

    def take(self, rows: Ints | Bools) -> "Censoring":
        """G is estimated again, from these rows alone."""
        clusters = None if self.clusters is None else self.clusters[rows]
        return replace(self, follow_up=self.follow_up.take(rows), clusters=clusters)

    @cached_property
    def positive(self) -> Bools:
        """The rows that had the event by the horizon."""
        follow_up = self.follow_up
        return np.asarray((follow_up.endings == EVENT) & (follow_up.times <= self.horizon))

    @cached_property
    def counted(self) -> Bools:
        controls = self.follow_up.times > self.horizon
        # With nobody followed so far, competing events alone would misrepresent the controls.
        if controls.any() and not self.event_free_controls:
            controls |= self.follow_up.endings == COMPETING
        return self.positive | controls

    @cached_property
    def times_passed(self) -> Ints:
        """For each row, how many of the distinct times it had to stay uncensored through."""
        return np.minimum(self.follow_up.ranked[1], self.follow_up.times_up_to(self.horizon))

    @cached_property
    def weights(self) -> Floats:
        return np.asarray(self.counted / self.follow_up.uncensored[self.times_passed])

    def covariance(self, groups: Sequence[Cells], deviations: Sequence[Floats]) -> Floats:
        if any(np.count_nonzero(self.counted[group.rows]) < 2 for group in groups):
            return super().covariance(groups, deviations)
        effects = np.zeros((len(deviations[0]), len(self.weights)))
        for group, values in zip(groups, deviations, strict=True):
            shares = self.weights[group.rows] / group.totals.sum()
            effects[:, group.rows] += values[:, group.cell_of] * shares
        return self._covariance_of(effects)

    def _covariance_of(self, effects: Floats) -> Floats:
        """From each row's effect on some statistics while G is held fixed."""
        influence = np.array([self._with_effect_through_g(by_row) for by_row in effects])
        people = len(self.weights)
        return np.asarray(influence @ influence.T * (people / (people - 1)))

    def _with_effect_through_g(self, effects: Floats) -> Floats:
        """A censoring makes all who outlast it heavier, and staying uncensored, lighter."""
        follow_up = self.follow_up
        distinct, positions = follow_up.ranked
        censored = follow_up.endings_by_time[CENSORED]
        outlasting = np.maximum(follow_up.followed_past, 1)
        by_time = np.bincount(self.times_passed, effects, len(distinct) + 1)
        of_censoring = by_time[:0:-1].cumsum()[::-1] / outlasting
        of_staying = of_censoring * censored / (outlasting + censored)
        stayed = np.concatenate([[0], of_staying.cumsum()])
        is_censored = follow_up.endings == CENSORED
        through_g = is_censored * of_censoring[positions] - stayed[positions + is_censored]
        return np.asarray(effects + through_g)

    def is_apart_from(self, other: Design) -> bool:
        return self.clusters is None
