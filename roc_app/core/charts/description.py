"""What a chart is made of."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from roc_app.arrays import Floats, Ints
from roc_app.core.charts.axis_table import AxisTable
from roc_app.core.charts.diagram import Diagram
from roc_app.core.formats import Format, ratio, value_of, with_interval
from roc_app.core.marker import Marker
from roc_app.core.spec import Spec
from roc_app.stats.estimate import Estimate


class Role(Enum):
    """What a series stands for. Each role has colours of its own."""

    SCORE = auto()
    # Subgroups, and whatever else divides the rows or repeats a score: readers, folds, horizons.
    GROUP = auto()
    MEASURE = auto()


@dataclass(frozen=True)
class Series:
    """One thing that is drawn in one colour, wherever it appears."""

    role: Role
    # Which of its role's colours it has.
    number: int
    # With its role, this identifies it from one analysis to the next.
    name: str

    @property
    def shape(self) -> str:
        """For its dots, where they stand among those of other series."""
        return "osd"[self.number % 3]


@dataclass(frozen=True)
class SeriesDash:
    """The dash of a line's series. The palette chooses it: solid, while its colours are enough."""

    # So many dashes further on, for a line that must differ from its series' main one.
    step: int = 0


Ink = Series | Literal["text", "muted", "accent", "positive", "negative", "paper"]
Range = tuple[float, float]


class Mark(Enum):
    """What a layer is, where a figure can turn it off. Names are saved, and values are shown."""

    CUTOFF = "Cutoff mark"
    CUTOFF_LABEL = "Cutoff’s label"
    RATES = "Figures at the cutoff"
    EDGE_LABEL = "Label of a zone’s edge"
    LABELLED_CUTOFFS = "Labelled cutoffs"
    BEST_J = "Best Youden’s J"
    EQUAL_COST = "Line of equal cost"
    DIAGONAL = "Diagonal"
    PREVALENCE = "Prevalence line"
    REFERENCE = "Reference line"
    BAND = "Bands"
    SHADE = "Shaded area"


@dataclass(frozen=True)
class LegendEntry:
    """A name, which may be shortened, and either an estimate or a remark to follow it."""

    name: str
    statistic: str = ""
    estimate: Estimate | None = None
    remark: str = ""
    # In the window, it is the selected one of several scores.
    is_selected: bool = False
    omits_interval: bool = False

    @property
    def has_interval(self) -> bool:
        return (
            not self.omits_interval and self.estimate is not None and self.estimate.low is not None
        )

    def figures(self, *, interval: bool = True) -> str:
        if self.estimate is None:
            return self.remark
        write = with_interval if interval and self.has_interval else value_of
        return f"{self.statistic} {write(self.estimate)}"

    @property
    def text(self) -> str:
        return ": ".join(filter(None, (self.name, self.figures())))


@dataclass(frozen=True, eq=False)
class Line:
    x: ArrayLike
    y: ArrayLike
    ink: Ink
    # A number is a position in palette.DASHES.
    dash: int | SeriesDash = 0
    width: float = 1.5
    label: LegendEntry | None = None
    mark: Mark | None = None


@dataclass(frozen=True, eq=False)
class Tally:
    """How many each bar of a histogram holds, which its height may not show exactly."""

    name: str
    left: Floats
    right: Floats
    counts: Floats
    write: Format


@dataclass(frozen=True, eq=False)
class Area:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    ink: Ink
    opacity: float = 0.16
    label: LegendEntry | None = None
    tally: Tally | None = None
    mark: Mark | None = None


@dataclass(frozen=True, eq=False)
class Dots:
    x: ArrayLike
    y: ArrayLike
    ink: Ink
    # "o", "s", "d" or "|": a circle, a square, a diamond, or a tick, which must be hollow.
    shape: str = "o"
    size: float = 6
    hollow: bool = False
    label: LegendEntry | None = None
    mark: Mark | None = None


@dataclass(frozen=True)
class Note:
    """Text beside a point. A note that would cover an earlier one moves, or is dropped."""

    x: float
    y: float
    text: str
    ink: Ink = "text"
    # Where it would best lie from the point: (right, up), each 1 or -1. A first 0 centres it.
    side: tuple[int, int] = (1, -1)
    strong: bool = False
    # Being above or below its point is part of its meaning, so it only moves sideways.
    keeps_height: bool = False
    # It keeps off lines by moving further away, with a leader to its point.
    keeps_clear: bool = False
    mark: Mark | None = None

    @property
    def backing(self) -> float:
        """The opacity of the paper behind it, which fades any line that it lies on."""
        return 0 if self.keeps_clear and not self.strong else 0.75


Layer = Line | Area | Dots | Note


def are_alike(layers: Sequence[Layer], others: Sequence[Layer]) -> bool:
    """Whether they hold the same values, and so make the same picture."""
    return len(layers) == len(others) and all(map(is_alike, layers, others))


def is_alike(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(np.asarray(one), np.asarray(other))
    if isinstance(one, Line | Area | Dots | Tally) and type(other) is type(one):
        return all(map(is_alike, vars(one).values(), vars(other).values()))
    return bool(one == other)


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0
    high: float = 1
    ticks: tuple[tuple[float, str], ...] | None = None
    # How a place on it is read out. None is for rows that have names: by the nearest tick.
    write: Format | None = field(default=ratio, compare=False)
    # What a value on it is called, where the label goes on to say whose it is.
    quantity: str = ""
    # What its ticks print for a value of 1, which is 100 on an axis in percent.
    per_unit: float = 1
    # None for a plain axis. Otherwise logarithmic beyond about this size, and straight within it.
    knee: float | None = None
    # The column in whose units it is, if any.
    score: str = ""

    @property
    def has_names(self) -> bool:
        """Its ticks are names, or numbers on a scale of their own, so it takes no other range."""
        return self.write is None or self.ticks == ()

    def place_of(self, value: float) -> float:
        return value if self.knee is None else math.asinh(value / self.knee)

    def value_at(self, place: float) -> float:
        return place if self.knee is None else math.sinh(place) * self.knee

    @property
    def padded(self) -> Range:
        pad = 0.02 * (self.high - self.low)
        return self.low - pad, self.high + pad


class Track(Protocol):
    """Where one score's cutoffs lie on a chart, so that they can be picked."""

    @property
    def index(self) -> int: ...

    @property
    def marker(self) -> Marker: ...

    def nearest(self, x: float, y: float, per_pixel: tuple[float, float]) -> int:
        """The row nearest to a point."""

    def locate(self, row: int) -> tuple[float, float | None]:
        """Where a row is drawn. It has no y where it is a vertical line."""


@dataclass(frozen=True, kw_only=True)
class Handle:
    """A choice that has a place along the x axis. In the window, a drag or a key moves it."""

    # As in "drag to move the horizon".
    name: str
    # The places that it snaps to, rising.
    stops: Sequence[float]
    # None where the spec no longer has that choice.
    place_in: Callable[[Spec], float | None]
    moved: Callable[[Spec, float], Spec]
    # What shows it at a place. This is quick, and needs no result at that place.
    marks: Callable[[float], list[Layer]]

    def nearest(self, x: float) -> float:
        return min(self.stops, key=lambda stop: abs(stop - x))

    def stepped(self, place: float, steps: int) -> float:
        """So many stops to the right, or to the left if negative, as far as there are any."""
        if steps > 0:
            passed = [stop for stop in self.stops if stop > place][:steps]
        else:
            passed = [stop for stop in reversed(self.stops) if stop < place][:-steps]
        return passed[-1] if passed else place


class Plane(Enum):
    """What the axes of a chart mean, so that a feature can add to every chart of that kind."""

    ROC = auto()
    PR = auto()


@dataclass(frozen=True)
class Plotted:
    """A marker whose curve a chart draws."""

    # What the legend calls it.
    name: str
    marker: Marker
    ink: Series
    dash: SeriesDash = field(default_factory=SeriesDash)


@dataclass(frozen=True, kw_only=True)
class Chart:
    x: Axis
    y: Axis
    layers: list[Layer]
    tracks: list[Track] = field(default_factory=list)
    # Where the tracks are not the scores but `curves`: a spec with one's cutoff at a row.
    with_cutoff: Callable[[Spec, int, int], Spec] | None = None
    # A chart has tracks or a handle, not both.
    handle: Handle | None = None
    square: bool = False
    plane: Plane | None = None
    # The curves that lie in that plane.
    curves: Sequence[Plotted] = ()
    table: AxisTable | None = None
    # A chart with one has no axes and no layers, and only a figure can draw it.
    diagram: Diagram | None = None
    # Its numbers are still being worked out. Until then, the window keeps the last picture.
    is_waiting: bool = False

    @property
    def markers(self) -> list[Marker]:
        return [curve.marker for curve in self.curves]

    def with_x_label(self, label: str) -> "Chart":
        quantity = self.x.quantity or self.x.label
        return replace(self, x=replace(self.x, label=label, quantity=quantity))


Points = Callable[[Marker, Ints], tuple[Floats, Floats]]
