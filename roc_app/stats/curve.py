"""Every cutoff of a score with its counts: the one sort from which all else derives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.errors import InputError
from roc_app.stats.counts import Counts
from roc_app.stats.design import Design


@dataclass(frozen=True, eq=False)
class Curve:
    """Row 0 flags nobody; row r flags the scores up to `keys[r - 1]`.

    A key is the score, negated where higher means positive, so that the keys rise from the
    strictest cutoff to the laxest in both directions.
    """

    keys: Floats
    tp: Ints
    fp: Ints
    lower: bool

    def __post_init__(self) -> None:
        for array in (self.keys, self.tp, self.fp):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.tp)

    @property
    def positives(self) -> int:
        return int(self.tp[-1])

    @property
    def negatives(self) -> int:
        return int(self.fp[-1])

    @property
    def prevalence(self) -> float:
        return self.positives / (self.positives + self.negatives)

    @property
    def operator(self) -> str:
        return "<=" if self.lower else ">="

    def thresholds(self, rows: Ints) -> Floats:
        """The cutoffs of rows past row 0, in the score's units."""
        return as_keys(self.keys[rows - 1], self.lower)

    def threshold(self, row: int) -> float | None:
        return float(self.thresholds(np.array(row))) if row else None

    def rows_at(self, cutoffs: Floats) -> Ints:
        """The rows that flag the same people as these cutoffs, observed or not."""
        return np.searchsorted(self.keys, as_keys(cutoffs, self.lower), side="right")

    def row_at(self, cutoff: float | None) -> int:
        return 0 if cutoff is None else int(self.rows_at(np.array(cutoff)))

    def counts(self, rows: Any = slice(None)) -> Counts:
        return Counts.of(self.tp[rows], self.fp[rows], self.positives, self.negatives)

    @cached_property
    def corner_rows(self) -> Ints:
        """The rows that are left when each run of negatives becomes one step."""
        gains = self.tp[1:] != self.tp[:-1]
        keep = np.ones(len(self), dtype=bool)
        np.logical_or(gains[1:], gains[:-1], out=keep[1:-1])
        # Where no positive can be flagged, the strictest real cutoff is the best one.
        keep[1] = True
        return np.flatnonzero(keep)

    @cached_property
    def corners(self) -> "Curve":
        """The same ROC curve and areas in fewer rows: far fewer, with a rare outcome."""
        rows = self.corner_rows
        return Curve(
            self.keys.take(rows[1:] - 1), self.tp.take(rows), self.fp.take(rows), self.lower
        )


def as_keys(scores: Floats, lower: bool, out: Floats | None = None) -> Floats:
    """Scores as keys, or keys as scores. Both forms turn -0.0 into 0.0."""
    keys: Floats = (np.add if lower else np.subtract)(0.0, scores, out=out)
    return keys


def build_curve(positive: Bools, scores: Floats, design: Design, *, lower: bool = False) -> Curve:
    """The curve of scores that hold no NaN, with weights that are all above zero."""
    require_both_classes(positive)
    if design.weights is not None:
        return rank_scores(positive, scores, design, lower=lower)[0]
    # Sorting values is four times as fast as sorting indexes, and the stable sorts that
    # follow only have to merge two runs.
    keys, split = np.empty(len(scores)), int(np.count_nonzero(positive))
    for rows, part in ((positive, keys[:split]), (~positive, keys[split:])):
        as_keys(scores.compress(rows), lower, out=part).sort()
    tp = np.zeros(len(keys) + 1, dtype=np.int64)
    tp[1:] = keys.argsort(kind="stable") < split
    tp.cumsum(out=tp)
    keys.sort(kind="stable")
    flagged = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    if len(flagged) < len(tp):
        keys, tp = keys[flagged[:-1]], tp[flagged]
    return Curve(keys, tp, np.subtract(flagged, tp, out=flagged), lower)


def rank_scores(
    positive: Bools, scores: Floats, design: Design, *, lower: bool
) -> tuple[Curve, Ints]:
    """The curve, and the step that each score falls in (its row less one)."""
    keys, steps = np.unique(as_keys(scores, lower), return_inverse=True)
    sums = np.bincount(steps * 2 + positive, design.weights, 2 * len(keys))
    sums = sums.astype(np.int64, copy=False)
    return Curve(keys, cumulative(sums[1::2]), cumulative(sums[::2]), lower), steps


def cumulative(steps: Ints | Bools) -> Ints:
    """Running totals along the last axis, starting from the zero of row 0."""
    totals = np.empty((*steps.shape[:-1], steps.shape[-1] + 1), dtype=np.int64)
    totals[..., 0] = 0
    np.cumsum(steps, axis=-1, out=totals[..., 1:])
    return totals


def require_both_classes(positive: Bools) -> None:
    for name, present in (("positive", positive.any()), ("negative", not positive.all())):
        if not present:
            raise InputError(f"No {name} row has a usable score. A curve needs both classes.")
