"""The macro- and micro-averaged curves, with the areas under them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.stats import areas
from roc_app.stats.counts import cumulative
from roc_app.stats.delong import placements
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.multiclass.sorting import SortedScore
from roc_app.stats.multiclass.uncertainty import (
    as_share,
    averaged_auc,
    class_sizes,
    cluster_effect,
    errors_of_mean,
    row_weights,
    size_of_mean,
)
from roc_app.stats.settings import Settings

# Past this many corners, a mean curve is read at so many even steps.
MOST_CORNERS = 10_000

# The x and the y of a line's corners. Its x never falls.
Path = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Averaged:
    roc: Path
    pr: Path
    auc: Estimate
    average_precision: Estimate


class _Precision(NamedTuple):
    """An average precision, with each row's influence on it and how far it reads too high."""

    value: float
    influence: Floats
    flattery: float


class _Pairs:
    """Pairs of a row with a class, on one curve. A pair is positive where that is the row's class.

    The curve has a step for each positive's score, and one for each gap around those. That gives
    the same areas as a step for every score, and needs no sort of all the pairs together.
    """

    def __init__(self, classes: Ints, scores: dict[int, SortedScore], weights: Floats) -> None:
        is_positive = [classes == index for index in scores]
        columns = list(zip(is_positive, scores.values(), strict=True))
        of_positives = [score.distinct[score.steps.compress(own)] for own, score in columns]
        marks = np.unique(np.concatenate(of_positives))
        # Each step has a cell for its negatives, and then one for its positives.
        self._cells = [2 * _steps_among(marks, score) + own for own, score in columns]
        totals = np.zeros(2 * (2 * len(marks) + 1))
        for cells in self._cells:
            totals += np.bincount(cells, weights, len(totals))
        self.tp = cumulative(totals[1::2])
        self.fp = cumulative(totals[::2])
        self._everyone = weights.sum()
        self._flagged = np.maximum(self.tp[1:] + self.fp[1:], areas.TINY)
        self._precision = self.tp[1:] / self._flagged
        self.auc = float(areas.roc_area(self.tp, self.fp))
        self.average_precision = float(areas.average_precision(self.tp, self.fp))

    @property
    def roc(self) -> Path:
        return self.fp / self.fp[-1], self.tp / self.tp[-1]

    @property
    def pr(self) -> Path:
        """Each precision holds back to the recall before it, as average precision counts it."""
        gains = np.flatnonzero(np.diff(self.tp))
        recall = np.append(0, self.tp[gains + 1]) / self.tp[-1]
        return recall.repeat(2)[1:-1], self._precision[gains].repeat(2)

    def precision(self, positives: float) -> _Precision:
        """`positives` is the number of people that the positives are worth."""
        influence = self._influence_on_precision()
        return _Precision(self.average_precision, influence, self._flattery(positives))

    def _flattery(self, positives: float) -> float:
        """How far average precision reads too high, as each positive counts in its own precision.

        That shrinks with a class's size, but not with the number of classes that are averaged.
        """
        one_person = self.tp[-1] / positives
        # Nobody else is flagged with the first positive, so the average stands in for them.
        false_share = 1 - self._precision
        false_share[self._flagged < 1.5 * one_person] = 1 - self.average_precision
        others = np.maximum(self._flagged / one_person - 1, 1)
        return float(np.average(false_share / others, weights=np.diff(self.tp)))

    def influence_on_auc(self) -> Floats:
        of_positives, of_negatives = placements(self.tp, self.fp)
        positives, negatives = self.tp[-1], self.fp[-1]
        return self._by_row(
            (of_positives / (2 * negatives) - self.auc) / positives,
            (of_negatives / (2 * positives) - self.auc) / negatives,
        )

    def _influence_on_precision(self) -> Floats:
        """A pair changes the precision of every positive at its own step or a later one."""
        felt = np.diff(self.tp) / self._flagged
        raised, lowered = (
            np.cumsum((felt * share)[::-1])[::-1]
            for share in (1 - self._precision, self._precision)
        )
        of_positives = self._precision - self.average_precision + raised
        return self._by_row(of_positives / self.tp[-1], -lowered / self.tp[-1])

    def _by_row(self, of_positives: Floats, of_negatives: Floats) -> Floats:
        """A row's pairs are not independent, so their effects add up before they are squared."""
        by_cell = np.column_stack([of_negatives, of_positives]).ravel()
        effects = sum(by_cell.take(cells) for cells in self._cells)
        return np.asarray(effects * self._everyone)


def _steps_among(marks: Floats, score: SortedScore) -> Ints:
    """Counted from the highest. The odd steps are the marks, and the even ones their gaps."""
    marks_below = marks.searchsorted(score.distinct)
    is_mark = marks.take(marks_below, mode="clip") == score.distinct
    return np.asarray((2 * (len(marks) - marks_below) - is_mark).take(score.steps))


def micro_average(
    classes: Ints, scores: Sequence[SortedScore], design: Design, settings: Settings
) -> Averaged:
    """The curves of all the pairs of a row with a class. The scores must be on one scale."""
    pairs = _Pairs(classes, dict(enumerate(scores)), row_weights(design, len(classes)))
    size = class_sizes(np.zeros_like(classes), design).item()
    influence = pairs.influence_on_auc()
    # Each row is among the positives and among the negatives, and so sways the AUC twice.
    auc_size = size / 2 / cluster_effect(influence, design)
    auc = averaged_auc(pairs.auc, errors_of_mean(influence, design), auc_size, design, settings)
    precision = _mean_precision([pairs.precision(size)], size, design, settings)
    return Averaged(pairs.roc, pairs.pr, auc, precision)


def macro_average(
    classes: Ints, scores: Sequence[SortedScore], auc: Estimate, design: Design, settings: Settings
) -> Averaged:
    """The mean of the classes' curves against the rest. `auc` is the mean of their AUCs."""
    weights = row_weights(design, len(classes))
    sizes = class_sizes(classes, design)
    rocs, prs, precisions = [], [], []
    for index, score in enumerate(scores):
        pairs = _Pairs(classes, {index: score}, weights)
        rocs.append(pairs.roc)
        prs.append(pairs.pr)
        precisions.append(pairs.precision(sizes[index]))
    precision = _mean_precision(precisions, size_of_mean(sizes), design, settings)
    return Averaged(_mean_path(rocs), _mean_path(prs), auc, precision)


def _mean_precision(
    precisions: Sequence[_Precision], size: float, design: Design, settings: Settings
) -> Estimate:
    influence = np.mean([each.influence for each in precisions], axis=0)
    value = float(np.mean([each.value for each in precisions]))
    found = as_share(value, influence, size, design, settings)
    if found.low is None:
        return found
    flattery = float(np.mean([each.flattery for each in precisions]))
    # A small sample often lacks the rare rows that look like another class. One spoils two pairs.
    reach = (flattery + 2 / size) * cluster_effect(influence, design)
    return replace(found, low=max(found.low - reach, 0))


def _mean_path(paths: Sequence[Path]) -> Path:
    """The mean height on both sides of each corner, so that jumps stay upright and areas hold."""
    corners = np.unique(np.concatenate([x for x, _ in paths]))
    if len(corners) > MOST_CORNERS:
        corners = np.linspace(0, 1, MOST_CORNERS)
    sides = np.column_stack([np.nextafter(corners, -1), np.nextafter(corners, 2)]).ravel()
    return corners.repeat(2), np.mean([np.interp(sides, x, y) for x, y in paths], axis=0)
