"""The choices that make a saved figure. Importing this does not import matplotlib."""

from dataclasses import dataclass, field, replace

from roc_app.errors import InputError

FIGURE_FORMATS = {".png": "png", ".tif": "tiff", ".tiff": "tiff", ".svg": "svg", ".pdf": "pdf"}
MAX_PIXELS = 150_000_000
LEAST_DPI = 20
MM_PER_INCH = 25.4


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

    def __post_init__(self) -> None:
        if not self.panels:
            raise InputError("Choose at least one panel.")
        for name, value, low, high in (
            ("width in mm", self.width_mm, 40, 1000),
            ("height in mm", self.height_mm, 40, 1000),
            ("resolution in dpi", self.dpi, LEAST_DPI, 2400),
            ("font size in points", self.font_size, 4, 48),
        ):
            if value is not None and not low <= value <= high:
                raise InputError(f"The figure’s {name} must be from {low} to {high}.")

    def at_preset(self, key: str | None) -> "FigureSpec":
        size = PRESETS[key] if key else FigureSpec()
        return replace(
            self, width_mm=size.width_mm, height_mm=size.height_mm, font_size=size.font_size
        )

    @property
    def width(self) -> float:
        return self.width_mm or PRESETS["single" if len(self.panels) == 1 else "double"].width_mm
