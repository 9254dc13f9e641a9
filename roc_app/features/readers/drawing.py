"""A panel of readers in the ROC plane."""

from roc_app.core.charts.description import Dots, Ink, Layer, LegendEntry, Line, SeriesDash
from roc_app.core.charts.thinning import without_repeats
from roc_app.core.wording import interval_name, rates_in_short
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.readers.panel import Panel
from roc_app.stats.settings import Settings
from roc_app.stats.terms import Terms

# Past this many, the readers' own curves and error bars would hide each other.
MOST_READERS_DRAWN = 40
THIN = 0.5


def reader_curves(
    panel: Panel, ink: Ink, dash: int | SeriesDash = 0, name: str = ""
) -> list[Layer]:
    """`name` stands for them all in the legend."""
    if len(panel.readers) > MOST_READERS_DRAWN:
        return []
    lines: list[Layer] = []
    for reader in panel.readers:
        x, y = without_repeats(*reader.curve.corners.roc_points())
        label = LegendEntry(name) if name and not lines else None
        lines.append(Line(x, y, ink, dash, THIN, label))
    return lines


def reader_points(calls: list[Cutoff], ink: Ink, name: str = "") -> list[Layer]:
    drawn = calls if len(calls) <= MOST_READERS_DRAWN else []
    bars = [bar for call in drawn for bar in error_bars(call, ink, THIN)]
    xs, ys = zip(*map(_place, calls), strict=True)
    return [*bars, Dots(xs, ys, ink, size=4, label=LegendEntry(name) if name else None)]


def average_point(call: Cutoff, ink: Ink, name: str, terms: Terms) -> list[Layer]:
    x, y = _place(call)
    label = LegendEntry(name, remark=rates_in_short(y, 1 - x, terms))
    return [*error_bars(call, ink), Dots([x], [y], ink, "d", 8, label=label)]


def error_bars(call: Cutoff, ink: Ink, width: float = 1.5) -> list[Layer]:
    x, y = _place(call)
    across, up = call.estimate("specificity"), call.estimate("sensitivity")
    bars: list[Layer] = []
    if across.low is not None and across.high is not None:
        bars.append(Line([1 - across.high, 1 - across.low], [y, y], ink, width=width))
    if up.low is not None and up.high is not None:
        bars.append(Line([x, x], [up.low, up.high], ink, width=width))
    return bars


def key_to_bars(settings: Settings) -> Line:
    """A line with no points, for its entry in the legend."""
    return Line([], [], "muted", width=1, label=LegendEntry(interval_name(settings)))


def _place(call: Cutoff) -> tuple[float, float]:
    return call.fp / call.curve.negatives, call.tp / call.curve.positives
