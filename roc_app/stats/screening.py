"""The pick of markers from many, repeated on parts of the rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.design import Cells
from roc_app.stats.ranking import BLOCK_CELLS, are_sparse, best_first, merit
from roc_app.stats.ranking_by_design import weight_below
from roc_app.stats.regression import Outcomes
from roc_app.stats.settings import Settings

# A bootstrap replicate holds too few of the rows: it often misses a real marker that all of them
# find, and so corrects far too much. Ten folds would make the correction too noisy.
FOLDS = 5
# Large data need few repeats, so they stop at about this many rows in all.
ROWS_IN_ALL_REPEATS = 200_000
FEWEST_REPEATS = 2
# AUCs from one matrix product.
BATCH_AUCS = 1 << 21


@dataclass(frozen=True, eq=False)
class Pool:
    """The markers to pick from. Each is ranked once, without regard to the outcome."""

    outcomes: Outcomes
    # A row for each marker: the share of everyone under each score, or 0 where there is none.
    ranks: Floats
    present: Bools

    @classmethod
    def of(cls, markers: Iterable[Floats], outcomes: Outcomes) -> "Pool":
        """NaN is a missing score."""
        weights, remaining = outcomes.weights, iter(markers)
        everyone = [Cells(weights, np.arange(len(weights)))]
        ranks, present = [np.empty((0, len(weights)))], [np.empty((0, len(weights)), dtype=bool)]
        while block := list(islice(remaining, max(1, BLOCK_CELLS // len(weights)))):
            scores = np.array(block, dtype=float)
            is_there = ~np.isnan(scores)
            # NaN sorts last, so it adds no weight under any score.
            (below,) = weight_below(scores, everyone)
            totals = (is_there @ weights)[:, None]
            ranks.append(
                np.divide(below, totals, np.zeros_like(below), where=is_there & (totals > 0))
            )
            present.append(is_there)
        return cls(outcomes, np.concatenate(ranks), np.concatenate(present))

    @cached_property
    def _with_gaps(self) -> Ints:
        return np.flatnonzero(~self.present.all(axis=1))

    @cached_property
    def is_sparse(self) -> Bools:
        positive, counted = self.outcomes.positive, self.outcomes.weights > 0
        classes = (counted & positive, counted & ~positive)
        return are_sparse(np.array([self.present[:, rows].sum(axis=1) for rows in classes]))

    @np.errstate(divide="ignore", invalid="ignore")
    def leads(self, used: Bools) -> Floats:
        """Each marker's AUC less 0.5, in each set of rows. NaN where it lacks a class.

        That is the gap between the classes' mean ranks: exactly so in all rows, nearly in most.
        """
        means = []
        for in_class in (self.outcomes.positive, ~self.outcomes.positive):
            weights = np.where(used & in_class, self.outcomes.weights, 0.0)
            totals = np.repeat(weights.sum(axis=1, keepdims=True), len(self.ranks), axis=1)
            totals[:, self._with_gaps] = weights @ self.present[self._with_gaps].T
            means.append(weights @ self.ranks.T / totals)
        return np.asarray(means[0] - means[1])

    @cached_property
    def overall_leads(self) -> Floats:
        return np.asarray(self.leads(np.ones((1, self.ranks.shape[1]), dtype=bool))[0])

    @cached_property
    def order(self) -> Ints:
        """As the ranking has it."""
        return best_first(self.overall_leads, self.is_sparse)

    def place_of(self, marker: int) -> int:
        """The best has place 0."""
        return int(np.flatnonzero(self.order == marker)[0])


@dataclass(frozen=True, eq=False)
class RepeatedPick:
    """What took one marker's place in the ranking, in each fold of a repeated cross-validation."""

    pool: Pool
    marker: int
    lower: bool
    # A row for each fold.
    held_out: Bools
    stand_ins: Ints
    stand_in_is_lower: Bools

    @property
    def share_picked_again(self) -> float:
        return float(np.mean(self.stand_ins == self.marker))


def repeat_count(rows: int, settings: Settings) -> int:
    return min(settings.replicates // FOLDS, max(FEWEST_REPEATS, ROWS_IN_ALL_REPEATS // rows))


def repeat_picks(
    pool: Pool,
    lower_by_marker: Mapping[int, bool],
    settings: Settings,
    progress: Progress = unwatched,
) -> dict[int, RepeatedPick]:
    """For the 7th best marker, each fold picks its own 7th best, and the way that it points."""
    held_out = _held_out_rows(pool.outcomes, settings)
    places = [pool.place_of(marker) for marker in lower_by_marker]
    stand_ins = np.empty((len(held_out), len(places)), dtype=np.int64)
    runs_lower = np.empty(stand_ins.shape, dtype=bool)
    batch_size = max(1, BATCH_AUCS // max(pool.ranks.shape))
    for start in range(0, len(held_out), batch_size):
        progress(start / len(held_out))
        batch = slice(start, start + batch_size)
        leads = pool.leads(~held_out[batch])
        stand_ins[batch] = np.argpartition(-merit(leads, pool.is_sparse), places, axis=1)[:, places]
        runs_lower[batch] = np.take_along_axis(leads, stand_ins[batch], axis=1) < 0
    picks = {}
    for index, (marker, lower) in enumerate(lower_by_marker.items()):
        # Where the user reads a marker against its data, so are its stand-ins read.
        is_reversed = lower != (pool.overall_leads[marker] < 0)
        are_lower = runs_lower[:, index] != is_reversed
        picks[marker] = RepeatedPick(pool, marker, lower, held_out, stand_ins[:, index], are_lower)
    return picks


def _held_out_rows(outcomes: Outcomes, settings: Settings) -> Bools:
    repeats = repeat_count(len(outcomes.positive), settings)
    held_out = []
    for seed in np.random.default_rng(settings.seed).integers(2**32, size=repeats).tolist():
        folds = stratified_folds(outcomes, seed, FOLDS)
        held_out.append(folds == np.arange(folds.max() + 1)[:, None])
    return np.concatenate(held_out)
