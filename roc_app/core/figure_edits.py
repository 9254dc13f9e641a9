"""What the user changed in a figure. None of it changes a number."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

from roc_app.errors import InputError

LEAST_SIZE, MOST_SIZE = 4, 48
LEAST_WIDTH, MOST_WIDTH = 0.1, 10
Position = tuple[float, float]


class Kind(Enum):
    """The kinds of part that a figure has. The values are saved."""

    TITLE = "title"
    CAPTION = "caption"
    LETTERS = "letters"
    SERIES = "series"
    AXIS = "axis"
    LEGEND = "legend"
    ENTRY = "entry"
    MARK = "mark"
    LABEL = "label"


@dataclass(frozen=True)
class Part:
    """One thing in a figure. No text that it prints, and no place that it has, identifies it."""

    kind: Kind
    # The key of its panel. A series is in every panel, and has its role here.
    owner: str = ""
    name: str = ""

    @property
    def is_score(self) -> bool:
        return (self.kind, self.owner) == (Kind.SERIES, "SCORE")

    def following(self, new_name: Callable[[str], str]) -> "Part":
        """The same part after columns are renamed. `charts.parts` makes the names read here."""
        if self.kind is Kind.SERIES:
            return replace(self, name=_series_name(self.owner, self.name, new_name))
        if self.kind is Kind.AXIS:
            side, slash, column = self.name.partition("/")
            return replace(self, name=f"{side}{slash}{new_name(column)}")
        # A label or an entry is known by its mark, its series' role and name, and a number.
        if found := re.fullmatch(r"(\w*)/(\w+)/(.+)/(\d+)", self.name, re.DOTALL):
            mark, role, name, number = found.groups()
            return replace(
                self, name=f"{mark}/{role}/{_series_name(role, name, new_name)}/{number}"
            )
        return self


def _series_name(role: str, name: str, new_name: Callable[[str], str]) -> str:
    """A score's is its column. A group's may be "column = level" or "column, modality"."""
    if role == "SCORE":
        return new_name(name)
    for separator in re.finditer(" = |, ", name):
        column = name[: separator.start()]
        if new_name(column) != column:
            return new_name(column) + name.removeprefix(column)
    return name


class Place(Enum):
    """Of a legend. The values are saved."""

    UPPER_LEFT = "upper left"
    UPPER_RIGHT = "upper right"
    LOWER_LEFT = "lower left"
    LOWER_RIGHT = "lower right"
    BELOW = "below the plot"


class Dash(Enum):
    """The values are positions in palette.DASHES, and are saved."""

    SOLID = 0
    DASHED = 1
    DOTTED = 2
    DASH_AND_DOT = 3
    LONG_DASHES = 4
    SHORT_DASHES = 5


@dataclass(frozen=True)
class Edit:
    """The changes to one part. None leaves a thing as it would be."""

    part: Part
    shown: bool | None = None
    # A series' name, or an axis's title.
    text: str = ""
    # As #rrggbb.
    colour: str | None = None
    # In points.
    width: float | None = None
    dash: Dash | None = None
    # Of an axis, in its own units. Those of an axis in percent are shares.
    low: float | None = None
    high: float | None = None
    step: float | None = None
    # Of a legend.
    place: Place | None = None
    statistic: bool = True
    interval: bool = True
    # Where it was dragged: a legend's upper left corner in shares of the plot, or a label's centre
    # in ems from its point.
    position: Position | None = None

    def __post_init__(self) -> None:
        if self.colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise InputError("Give a colour as # and six digits, such as #0072b2.")
        check_range("line width in points", self.width, LEAST_WIDTH, MOST_WIDTH)
        if self.step is not None and self.step <= 0:
            raise InputError("The step between ticks must be above 0.")


@dataclass(frozen=True, kw_only=True)
class Style:
    """What holds in every panel. Sizes are in points, and None follows the figure's font size."""

    # Where this font is not installed, the usual one stands in.
    font: str = ""
    title_size: float | None = None
    axis_size: float | None = None
    tick_size: float | None = None
    legend_size: float | None = None
    label_size: float | None = None
    caption_size: float | None = None
    # Of each series that has no width of its own.
    line_width: float | None = None
    grid_x: bool = False
    grid_y: bool = False

    def __post_init__(self) -> None:
        for name in TEXT_SCALES:
            check_range("font size in points", getattr(self, name), LEAST_SIZE, MOST_SIZE)
        check_range("line width in points", self.line_width, LEAST_WIDTH, MOST_WIDTH)


# Each of a style's sizes, and what it is unless set, as a multiple of the figure's font size.
TEXT_SCALES = {
    "title_size": 1.2,
    "axis_size": 1,
    "tick_size": 1,
    "legend_size": 0.9,
    "label_size": 0.9,
    "caption_size": 0.9,
}


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise InputError(f"The figure’s {name} must be from {low} to {high}.")
