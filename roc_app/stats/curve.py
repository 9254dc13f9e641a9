"""Every cutoff of a score with its counts: the one sort from which all else derives."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Total, Totals
from roc_app.errors import InputError
from roc_app.stats.counts import cumulative, is_fractional
from roc_app.stats.design import Cells, Design, RankedRows, SampledCounts
from roc_app.stats.sorting import distinct, run_starts, sort_with_classes


@dataclass(frozen=True, eq=False, repr=False)
class Curve:
    """Row 0 flags nobody; row r flags the scores up to `keys[r - 1]`.

    A key is the score, negated where higher means positive, so that the keys rise from the
    strictest cutoff to the laxest in both directions.
    """

    keys: Floats
    tp: Totals
    fp: Totals
    lower: bool
    design: Design
    # Where the design's rows lie on the curve. None for independent rows, whose counts say all.
    ranked: RankedRows | None = None

    def __post_init__(self) -> None:
        for array in (self.keys, self.tp, self.fp):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.tp)

    def __repr__(self) -> str:
        return f"Curve({len(self.keys):,} cutoffs)"

    @property
    def positives(self) -> Total:
        return self.tp.item(-1)

    @property
    def negatives(self) -> Total:
        return self.fp.item(-1)

    @property
    def prevalence(self) -> float:
        return float(self.positives / (self.positives + self.negatives))

    @property
    def operator(self) -> str:
        return "<=" if self.lower else ">="

    @property
    def is_yes_no(self) -> bool:
        """A score with two values has one operating point, and no curve to speak of."""
        return len(self) == 3

    @property
    def is_graded(self) -> bool:
        """Whether the score has more than two values, and so a choice of cutoffs."""
        return len(self) > 3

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

    def counts(self, rows: Any = slice(None)) -> SampledCounts:
        return self._counts(self.tp[rows], self.fp[rows], 0, rows)

    def counts_between(self, start: Any, stop: Any) -> SampledCounts:
        """As if a test flagged those whom the row `stop` flags and the row `start` does not."""
        tp = self.tp[stop] - self.tp[start]
        fp = self.fp[stop] - self.fp[start]
        return self._counts(tp, fp, start, stop)

    def _counts(self, tp: Any, fp: Any, start: Any, stop: Any) -> SampledCounts:
        return SampledCounts(
            np.asarray(tp, dtype=float),
            np.asarray(fp, dtype=float),
            np.asarray(self.positives, dtype=float),
            np.asarray(self.negatives, dtype=float),
            self.design,
            self.ranked,
            start,
            stop,
        )

    def classes(self) -> tuple[Cells, Cells]:
        """The positives and the negatives, each with a cell for every step."""
        if self.ranked is None:
            return Cells(np.diff(self.tp)), Cells(np.diff(self.fp))
        positives = np.flatnonzero(self.ranked.positive)
        negatives = np.flatnonzero(self.design.counted_among(~self.ranked.positive))
        return (
            Cells(np.diff(self.tp), positives, self.ranked.steps[positives]),
            Cells(np.diff(self.fp), negatives, self.ranked.steps[negatives]),
        )

    @property
    def unweighted(self) -> "Curve":
        """The curve of the people who were observed, not of those they stand for. For sizes."""
        return self if self.ranked is None else self._of_row_counts

    @property
    def sizes(self) -> tuple[int, int]:
        """The positives and the negatives that were observed."""
        return int(self.unweighted.positives), int(self.unweighted.negatives)

    def observations_at(self, row: int) -> int:
        """How many were observed with the score that is this row's cutoff."""
        step = self.unweighted.counts_between(row - 1, row)
        return int(step.tp + step.fp)

    @property
    def is_weighted(self) -> bool:
        """Whether its counts are sums of weights, and not numbers of observations."""
        return is_fractional(self.tp)

    @cached_property
    def can_resample(self) -> bool:
        return self.design.independent or self.design.resampler(self.corners.classes()) is not None

    @cached_property
    def _of_row_counts(self) -> "Curve":
        assert self.ranked is not None
        # The bare Design gives no interval, so none can be taken from these counts by mistake.
        counts = self.ranked.running_totals(self.design.counted)
        return Curve(self.keys, *counts, self.lower, Design())

    @cached_property
    def corner_rows(self) -> Ints:
        """The rows that are left when each run of negatives becomes one step."""
        gains = self.tp[1:] != self.tp[:-1]
        keep = np.ones(len(self), dtype=bool)
        np.logical_or(gains[1:], gains[:-1], out=keep[1:-1])
        # Where no positive can be flagged, the strictest real cutoff is the best one.
        keep[1] = True
        return np.flatnonzero(keep)

    def roc_points(self, rows: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """The false and the true positive rates."""
        return self.fp[rows] / self.negatives, self.tp[rows] / self.positives

    def corner_steps(self, steps: Ints) -> Ints:
        """The step of `corners` that holds each of these steps."""
        lengths = np.diff(self.corner_rows)
        return np.arange(len(lengths)).repeat(lengths)[steps]

    @cached_property
    def corners(self) -> "Curve":
        """The same ROC curve and areas in fewer rows: far fewer, with a rare outcome."""
        rows = self.corner_rows
        ranked = None
        if self.ranked is not None:
            steps = self.corner_steps(self.ranked.steps)
            ranked = RankedRows(self.ranked.positive, steps, len(rows) - 1)
        keys = self.keys.take(rows[1:] - 1)
        return Curve(keys, self.tp.take(rows), self.fp.take(rows), self.lower, self.design, ranked)


def as_keys(scores: Floats, lower: bool) -> Floats:
    """Scores as keys, or keys as scores. Working from 0.0 turns -0.0 into 0.0."""
    from_zero = np.add if lower else np.subtract
    keys: Floats = from_zero(0.0, scores, dtype=float)
    return keys


def flags(scores: Floats, cutoff: float | None, lower: bool) -> Bools:
    """Which scores the cutoff calls positive. None flags nobody, and NaN is never flagged."""
    if cutoff is None:
        return np.zeros(len(scores), dtype=bool)
    return scores <= cutoff if lower else scores >= cutoff


def build_curve(positive: Bools, scores: Floats, design: Design, *, lower: bool = False) -> Curve:
    """The curve of scores that hold no NaN."""
    require_both_classes(positive if design.counted is None else positive[design.counted])
    if design.independent and design.weights is None:
        return _plain_curve(positive, scores, design, lower)
    curve, _steps = rank_scores(positive, scores, design, lower=lower)
    return curve


def _plain_curve(positive: Bools, scores: Floats, design: Design, lower: bool) -> Curve:
    """Faster than `rank_scores`, since it need not keep track of the rows."""
    keys = as_keys(scores, lower)
    tp = cumulative(sort_with_classes(keys, positive))
    # A cutoff can fall only where the key changes. Its position is the number that it flags.
    flagged = np.flatnonzero(run_starts(keys))
    if len(flagged) < len(tp):
        keys = keys[flagged[:-1]]
        tp = tp[flagged]
    fp = np.subtract(flagged, tp, out=flagged)
    return Curve(keys, tp, fp, lower, design)


def rank_scores(
    positive: Bools, scores: Floats, design: Design, *, lower: bool
) -> tuple[Curve, Ints]:
    """The curve, and the step that each score falls in (its row less one)."""
    keys, steps = distinct(as_keys(scores, lower))
    return curve_of_steps(positive, keys, steps, design, lower)


def curve_of_steps(
    positive: Bools, keys: Floats, steps: Ints, design: Design, lower: bool
) -> tuple[Curve, Ints]:
    """As `rank_scores`, from the distinct keys and each row's position among them."""
    if design.counted is not None:
        # A row that is in neither class gives no cutoff. It weighs nothing, so any step will do.
        is_cutoff = np.bincount(steps[design.counted], minlength=len(keys)) > 0
        keys = keys[is_cutoff]
        steps = np.where(design.counted, is_cutoff.cumsum()[steps] - 1, 0)
    tp, fp = RankedRows(positive, steps, len(keys)).running_totals(design.weights)
    # The curve outlives this call, and the caller may go on to change its array.
    ranked = None if design.independent else RankedRows(positive.copy(), steps, len(keys))
    return Curve(keys, tp, fp, lower, design, ranked), steps


def has_both_classes(positive: Bools, design: Design, rows: Bools) -> bool:
    """Whether the chosen rows, judged by themselves, give a curve."""
    if design.counted is not None and not rows.all():
        counted = design.take(rows).counted
        positive = positive[rows][counted]
        return bool(positive.any() and not positive.all())
    rows = design.counted_among(rows)
    return bool(0 < np.count_nonzero(rows & positive) < np.count_nonzero(rows))


def require_both_classes(positive: Bools) -> None:
    if not positive.any() or positive.all():
        missing = "negative" if positive.any() else "positive"
        raise InputError(f"No {missing} row has a usable score. A curve needs both classes.")
