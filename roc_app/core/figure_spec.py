"""The choices that make a saved figure. Importing this does not import matplotlib."""

from dataclasses import dataclass, field, replace
from typing import Any

from roc_app.core.figure_edits import (
    LEAST_SIZE,
    MOST_SIZE,
    TEXT_SCALES,
    Edit,
    Part,
    Style,
    check_range,
)
from roc_app.errors import InputError

FIGURE_FORMATS = {
    ".png": "png",
    ".tif": "tiff",
    ".tiff": "tiff",
    ".svg": "svg",
    ".pdf": "pdf",
    ".eps": "eps",
    ".pptx": "pptx",
}
MAX_PIXELS = 150_000_000
LEAST_DPI = 20
MM_PER_INCH = 25.4
MOST_COLUMNS = 6
# The font size at which a layer's width and size hold as given, and the width of a curve there.
BASE_FONT, CURVE_WIDTH = 9, 1.5


@dataclass(frozen=True)
class Preset:
    name: str
    width_mm: float
    height_mm: float | None
    font_size: float


PRESETS = {
    "single": Preset("Journal, single column", 85, None, 8),
    "double": Preset("Journal, double column", 175, None, 8),
    "slide": Preset("Slide, 16:9", 254, 143, 13),
}


@dataclass(frozen=True, kw_only=True)
class Look:
    """Choices of presentation, which change no number."""

    label_cutoffs: bool = False
    # Under the selected score's ROC and precision-recall curves.
    shade_area: bool = False
    mark_cutoff: bool = True
    # Where there are validation data, they are shown unless this is set.
    development: bool = False
    percent: bool = False
    # "True positive rate" and "Recall" in place of "Sensitivity".
    rates: bool = False
    metrics: tuple[str, ...] = ("sensitivity", "specificity", "youden")
    # None leaves it to the score's skew.
    log_axis: bool | None = None


@dataclass(frozen=True, kw_only=True)
class FigureSpec:
    name: str = "Figure 1"
    # The keys of kinds of chart. Two or more get letters.
    panels: tuple[str, ...] = ("roc", "pr")
    # The column of the score whose cutoff and charts it shows. Without one, the selected score.
    score: str = ""
    # How many stand side by side. None leaves it to the width.
    columns: int | None = None
    # None is a single column for one panel, and a double column for more.
    width_mm: float | None = None
    # None is as tall as the panels need.
    height_mm: float | None = None
    dpi: int = 300
    font_size: float = 8
    title: str = ""
    grey: bool = False
    # The class counts and the cutoff in words, under the panels.
    caption: bool = True
    look: Look = field(default_factory=Look)
    style: Style = field(default_factory=Style)
    edits: tuple[Edit, ...] = ()

    def __post_init__(self) -> None:
        if not self.panels:
            raise InputError("Choose at least one panel.")
        check_range("number of columns", self.columns, 1, MOST_COLUMNS)
        check_range("width in mm", self.width_mm, 40, 1000)
        check_range("height in mm", self.height_mm, 40, 1000)
        check_range("resolution in dpi", self.dpi, LEAST_DPI, 2400)
        check_range("font size in points", self.font_size, LEAST_SIZE, MOST_SIZE)

    @property
    def is_worked_on(self) -> bool:
        """A title, greyscale and the look do not count: a whole report follows those."""
        untouched = FigureSpec(name=self.name, title=self.title, grey=self.grey, look=self.look)
        return replace(self, score="", dpi=untouched.dpi, caption=untouched.caption) != untouched

    def edit_of(self, part: Part) -> Edit:
        return next((edit for edit in self.edits if edit.part == part), Edit(part))

    def edited(self, part: Part, **changes: Any) -> "FigureSpec":
        """An edit that changes nothing is not kept."""
        edits = {edit.part: edit for edit in self.edits}
        edits[part] = replace(self.edit_of(part), **changes)
        return replace(
            self, edits=tuple(edit for edit in edits.values() if edit != Edit(edit.part))
        )

    def shows(self, part: Part, *, usually: bool = True) -> bool:
        shown = self.edit_of(part).shown
        return usually if shown is None else shown

    def text_size(self, name: str) -> float:
        """In points. `name` is one of TEXT_SCALES."""
        return getattr(self.style, name) or TEXT_SCALES[name] * self.font_size

    @property
    def line_scale(self) -> float:
        """Points for each unit of a layer's width or size."""
        return self.font_size / BASE_FONT

    @property
    def usual_line_width(self) -> float:
        return CURVE_WIDTH * self.line_scale

    def at_preset(self, key: str | None) -> "FigureSpec":
        size = PRESETS[key] if key else FigureSpec()
        return replace(
            self, width_mm=size.width_mm, height_mm=size.height_mm, font_size=size.font_size
        )

    @property
    def width(self) -> float:
        return self.width_mm or PRESETS["single" if len(self.panels) == 1 else "double"].width_mm
