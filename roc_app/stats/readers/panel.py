"""A panel of readers in one modality: each one's curve, and the average reader."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.areas import roc_area
from roc_app.stats.auc_interval import Spread, auc_with_interval
from roc_app.stats.curve import Curve, rank_scores
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.delong import auc_estimate, placements
from roc_app.stats.design import Independent
from roc_app.stats.design.readers import Readers, count_cases
from roc_app.stats.design.rows import NO_ROWS
from roc_app.stats.design.units import rows_of_each
from roc_app.stats.estimate import Estimate
from roc_app.stats.readers.figures import CLASS_OF_ONE_CASE, Figures
from roc_app.stats.settings import Settings

# The most corners with which the average curve is drawn.
MOST_CORNERS = 2000


class Reader(NamedTuple):
    number: int
    # Positions among the panel's pairings, with the class and the step on the curve of each.
    rows: Ints
    positive: Bools
    steps: Ints
    curve: Curve

    def flagged(self, cutoff: float | None) -> Bools:
        return self.steps < self.curve.row_at(cutoff)


class Panel:
    """Each entry of the arrays pairs a reader with a case. NaN is a reading that is missing.

    A reader who lacks a class has no curve, and is passed over.
    """

    def __init__(
        self,
        reader: Ints,
        case: Ints,
        positive: Bools,
        scores: Floats,
        lower: bool,
        settings: Settings,
    ) -> None:
        self.settings = settings
        self.case = case
        self.positive = positive
        self.readers: list[Reader] = []
        read = np.flatnonzero(~np.isnan(scores))
        for number, among_read in enumerate(rows_of_each(reader[read])):
            rows = read[among_read]
            classes = positive[rows]
            if classes.any() and not classes.all():
                curve, steps = rank_scores(classes, scores[rows], Independent(), lower=lower)
                self.readers.append(Reader(number, rows, classes, steps, curve))

    @property
    def is_graded(self) -> bool:
        """Whether any reader uses more than two values. Otherwise they make yes/no calls."""
        return any(reader.curve.is_graded for reader in self.readers)

    def figures(self, of_each: list[tuple[float, Floats]]) -> Figures:
        """From each reader's figure, with its fall without each of that reader's cases."""
        falls = np.zeros(len(self.case))
        for reader, (_, of_reader) in zip(self.readers, of_each, strict=True):
            falls[reader.rows] = of_reader
        return Figures(np.array([value for value, _ in of_each]), falls, self.case)

    @cached_property
    def aucs(self) -> Figures:
        return self.figures([_auc(reader) for reader in self.readers])

    @cached_property
    def case_counts(self) -> tuple[int, int]:
        """The positive and the negative cases that were read."""
        rows = np.concatenate([NO_ROWS, *(reader.rows for reader in self.readers)])
        return count_cases(self.case[rows], self.positive[rows])

    @cached_property
    def mean_auc(self) -> Estimate:
        if not self.readers:
            return Estimate(None, reason="no reader has read both classes")
        error = self.aucs.error()
        spread = Spread(np.sqrt(error.variance), *self.case_counts, error.df)
        return auc_with_interval(self.aucs.mean, spread, self.settings, CLASS_OF_ONE_CASE)

    @cached_property
    def each_auc(self) -> list[Estimate]:
        """With intervals for that reader alone."""
        return [auc_estimate(reader.curve, self.settings) for reader in self.readers]

    def each_call(self, cutoff: float | None) -> list[Cutoff]:
        return [Cutoff(reader.curve, self.settings, cutoff) for reader in self.readers]

    def rates(self, cutoff: float | None) -> tuple[Figures, Figures]:
        """Sensitivities and specificities."""
        sensitivities, specificities = [], []
        for reader in self.readers:
            is_right = reader.flagged(cutoff) == reader.positive
            sensitivities.append(class_mean(is_right.astype(float), reader.positive))
            specificities.append(class_mean(is_right.astype(float), ~reader.positive))
        return self.figures(sensitivities), self.figures(specificities)

    @cached_property
    def average_curve(self) -> tuple[Floats, Floats]:
        """Averaged along the falling diagonals, which keeps the area (Chen and Samuelson 2014)."""
        points = [reader.curve.corners.roc_points() for reader in self.readers]
        along = np.unique(np.concatenate([x + y for x, y in points]))
        if len(along) > MOST_CORNERS:
            along = np.linspace(0, 2, MOST_CORNERS)
        heights = np.mean([np.interp(along, x + y, y) for x, y in points], axis=0)
        return along - heights, heights


@np.errstate(divide="ignore", invalid="ignore")
def class_mean(values: Floats, members: Bools) -> tuple[float, Floats]:
    """The members' mean, and how far it falls without each row."""
    mean = float(values[members].mean())
    return mean, np.where(members, (values - mean) / (np.count_nonzero(members) - 1), 0.0)


def _auc(reader: Reader) -> tuple[float, Floats]:
    curve = reader.curve
    of_positives, of_negatives = placements(curve.tp, curve.fp)
    _, by_positives = class_mean(
        of_positives[reader.steps] / (2 * curve.negatives), reader.positive
    )
    _, by_negatives = class_mean(
        of_negatives[reader.steps] / (2 * curve.positives), ~reader.positive
    )
    return float(roc_area(curve.tp, curve.fp)), by_positives + by_negatives


def panel_of(curve: Curve, settings: Settings) -> Panel | None:
    """The readers of a curve of readings. Their own curves are in its steps, not in ratings."""
    if not isinstance(design := curve.design, Readers):
        return None
    assert curve.ranked is not None
    steps = curve.ranked.steps.astype(float)
    return Panel(design.reader, design.case, design.positive, steps, True, settings)
