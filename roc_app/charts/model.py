"""What a chart is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from roc_app.analysis.analysis import Analysis
from roc_app.analysis.findings import Findings
from roc_app.analysis.formats import left_to_right, value_of, with_interval
from roc_app.analysis.marker import Marker
from roc_app.arrays import Floats, Ints
from roc_app.stats.estimate import Estimate

# A series' number, or a role.
Ink = int | Literal["text", "muted", "positive", "negative", "paper"]
Range = tuple[float, float]


@dataclass(frozen=True)
class LegendEntry:
    """A name, which may be shortened, and either an estimate or a remark to follow it."""

    name: str
    statistic: str = ""
    estimate: Estimate | None = None
    remark: str = ""

    @property
    def has_interval(self) -> bool:
        return self.estimate is not None and self.estimate.low is not None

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
    # A position in palette.DASHES.
    dash: int = 0
    width: float = 1.5
    label: LegendEntry | None = None


@dataclass(frozen=True, eq=False)
class Area:
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    ink: Ink
    opacity: float = 0.16
    label: LegendEntry | None = None


@dataclass(frozen=True, eq=False)
class Dots:
    x: ArrayLike
    y: ArrayLike
    ink: Ink
    # "o", "s" or "d": a circle, a square or a diamond.
    shape: str = "o"
    size: float = 6
    hollow: bool = False
    label: LegendEntry | None = None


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


Layer = Line | Area | Dots | Note


@dataclass(frozen=True)
class Axis:
    label: str
    low: float = 0
    high: float = 1
    ticks: tuple[tuple[float, str], ...] | None = None

    @property
    def padded(self) -> Range:
        pad = 0.02 * (self.high - self.low)
        return self.low - pad, self.high + pad


class Track(Protocol):
    """Where one score's cutoffs lie on a chart, so that they can be picked."""

    @property
    def index(self) -> int: ...

    def nearest(self, x: float, y: float, per_pixel: tuple[float, float]) -> int:
        """The row nearest to a point."""

    def locate(self, row: int) -> tuple[float, float | None]:
        """Where a row is drawn. It has no y where it is a vertical line."""


@dataclass(frozen=True, kw_only=True)
class Chart:
    x: Axis
    y: Axis
    layers: list[Layer]
    tracks: list[Track] = field(default_factory=list)
    square: bool = False


@dataclass(frozen=True, kw_only=True)
class Look:
    """Choices of presentation, which change no number."""

    label_cutoffs: bool = False
    mark_cutoff: bool = True
    # Where there are validation data, they are shown unless this is set.
    development: bool = False
    percent: bool = False
    # "True positive rate" and "Recall" in place of "Sensitivity".
    rates: bool = False
    metrics: tuple[str, ...] = ("sensitivity", "specificity", "youden")
    # None leaves it to the score's skew.
    log_axis: bool | None = None
    # What figures and reports call a score, the outcome or a class.
    names: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Scene:
    # Of both the development and the validation data. `findings` is of those on show.
    whole: Findings
    # The score whose cutoff is selected.
    active: int = 0
    look: Look = field(default_factory=Look)
    # The part of the x axis that is in view, which gets the detail.
    zoom: Range | None = None

    @property
    def findings(self) -> Findings:
        return self.whole.in_development if self.look.development else self.whole.leading

    @property
    def analysis(self) -> Analysis:
        return self.findings.analysis

    @property
    def marker(self) -> Marker:
        return self.analysis.markers[self.active]

    def name(self, marker: Marker) -> str:
        """With the data that its curve is of, where that could be in doubt."""
        analysis, remarks = self.analysis, [self.analysis.data_name]
        is_model = analysis.spec.is_model(marker.column.name)
        if is_model and analysis.spec.cross_validate and not analysis.on_validation:
            remarks.append("CV")
        remark = ", ".join(filter(None, remarks))
        return left_to_right(marker.name) + (f" ({remark})" if remark else "")

    def for_paper(self, look: Look) -> "Scene":
        """The whole of each chart, under the names that the user gave."""
        analysis = self.whole.analysis
        analysis = analysis.renamed(dict(look.names)) if look.names else analysis
        return Scene(Findings(analysis, self.whole.fetch), self.active, look)

    def share_axis(self, label: str) -> Axis:
        shares = np.linspace(0, 1, 6).tolist()
        if self.look.percent:
            return Axis(f"{label} (%)", ticks=tuple((s, f"{100 * s:.0f}") for s in shares))
        return Axis(label, ticks=tuple((share, f"{share:.1f}") for share in shares))


@dataclass(frozen=True, kw_only=True)
class ChartKind:
    key: str
    title: str
    # What stays when the cutoff moves, and what moves with it.
    build: Callable[[Scene], Chart]
    marks: Callable[[Scene], list[Layer]] = lambda scene: []
    applies: Callable[[Scene], bool] = lambda scene: True
    # Its layers too depend on how the cutoff was chosen.
    follows_rule: bool = False


Points = Callable[[Marker, Ints], tuple[Floats, Floats]]
