"""Which part of a figure each layer of a chart belongs to, and the list of a chart's parts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from roc_app.core.charts.description import Axis, Chart, Dots, Ink, Layer, Line, Note, Series
from roc_app.core.charts.placement import legend_entries
from roc_app.core.figure_edits import Kind, Part
from roc_app.core.figure_spec import FigureSpec

TITLE, CAPTION, LETTERS = Part(Kind.TITLE), Part(Kind.CAPTION), Part(Kind.LETTERS)
# Its edits hold for every legend, and its position is that of the one that panels share.
LEGENDS = Part(Kind.LEGEND)
# The role of the two classes' inks, which are no Series.
_CLASS = "CLASS"


@dataclass(frozen=True)
class Listed:
    """A part as it is before any edit."""

    part: Part
    title: str
    # The title of its panel, or none for what belongs to the whole figure.
    panel: str = ""
    is_usually_shown: bool = True
    ink: Ink | None = None
    # As Line.width, for a part that has a line.
    width: float | None = None
    # Whether a series' name is printed, so that it can be given another.
    has_name: bool = False
    axis: Axis | None = None
    is_across: bool = False
    # False for an axis whose ticks carry a table.
    has_free_ticks: bool = True


def series_part(ink: Ink) -> Part | None:
    if isinstance(ink, Series):
        return Part(Kind.SERIES, ink.role.name, ink.name)
    return Part(Kind.SERIES, _CLASS, ink) if ink in ("positive", "negative") else None


def edited_colour(figure: FigureSpec, ink: Ink, part: Part | None) -> str | None:
    """The part's, or else that of the series whose ink it has."""
    colours = (figure.edit_of(one).colour for one in (part, series_part(ink)) if one)
    return next(filter(None, colours), None)


def axis_parts(key: str, chart: Chart) -> tuple[Part, Part]:
    """The title and range that suit one score's axis do not pass to another's."""
    x = Part(Kind.AXIS, key, f"x/{chart.x.score}")
    y = Part(Kind.AXIS, key, f"y/{chart.y.score}")
    return x, y


def is_shown(part: Part | None, figure: FigureSpec, unasked: Sequence[Part]) -> bool:
    """`unasked` are the marks that are off until they are asked for."""
    return part is None or figure.shows(part, usually=part not in unasked)


def layer_parts(key: str, layers: Sequence[Layer]) -> list[Part | None]:
    """For each layer, what a click on it selects. `key` is that of the panel."""
    labels = iter(_ids([layer for layer in layers if isinstance(layer, Note)]))
    entries = entry_parts(key, layers)
    parts: list[Part | None] = []
    for layer in layers:
        if isinstance(layer, Note):
            parts.append(Part(Kind.LABEL, key, next(labels)))
        elif part := mark_part(key, layer) or series_part(layer.ink):
            parts.append(part)
        elif layer.label and not isinstance(layer, Dots) and layer.ink != "paper":
            # Such as "Treat all", which is known by its line in the legend.
            parts.append(Part(Kind.MARK, key, entries[layer].name))
        else:
            parts.append(None)
    return parts


def mark_part(key: str, layer: Layer) -> Part | None:
    return Part(Kind.MARK, key, layer.mark.name) if layer.mark else None


def entry_parts(key: str, layers: Sequence[Layer]) -> dict[Layer, Part]:
    """For each layer that has a line in the legend."""
    labelled = [layer for layer, _ in legend_entries(layers)]
    ids = zip(labelled, _ids(labelled), strict=True)
    return {layer: Part(Kind.ENTRY, key, name) for layer, name in ids}


def _ids(layers: Sequence[Layer]) -> list[str]:
    """Each is the layer's mark and series, and its number among those that share both."""
    seen: Counter[str] = Counter()
    ids = []
    for layer in layers:
        series = series_part(layer.ink) or Part(Kind.SERIES)
        stem = f"{layer.mark.name if layer.mark else ''}/{series.owner}/{series.name}"
        seen[stem] += 1
        ids.append(f"{stem}/{seen[stem]}")
    return ids


def listed_parts(
    key: str, title: str, chart: Chart, figure: FigureSpec, unasked: Sequence[Part]
) -> list[Listed]:
    """A series or a mark may come more than once."""
    if chart.diagram:
        return []
    x, y = axis_parts(key, chart)
    found = [
        Listed(x, "X axis", title, axis=chart.x, is_across=True, has_free_ticks=not chart.table),
        Listed(y, "Y axis", title, axis=chart.y),
    ]
    entries = entry_parts(key, chart.layers)
    if entries:
        found.append(Listed(Part(Kind.LEGEND, key), "Legend", title))
    names: dict[Layer, str] = {
        layer: entry.name or entry.text for layer, entry in legend_entries(chart.layers)
    }
    found += [Listed(part, names[layer], title) for layer, part in entries.items()]
    for layer, part in zip(chart.layers, layer_parts(key, chart.layers), strict=True):
        width = layer.width if isinstance(layer, Line) else None
        if part and isinstance(layer, Note):
            # A label comes and goes with its mark.
            if is_shown(mark_part(key, layer), figure, unasked):
                first_line = layer.text.partition("\n")[0]
                found.append(Listed(part, f"Label “{first_line}”", title, ink=layer.ink))
        elif part and part.kind is Kind.MARK:
            name = layer.mark.value if layer.mark else names[layer]
            found.append(Listed(part, name, title, part not in unasked, layer.ink, width))
        elif part:
            found.append(_listed_series(part, chart))
    return found


def _listed_series(part: Part, chart: Chart) -> Listed:
    """A score goes by its column, as its name in the legend changes with an edit."""
    layers = [layer for layer in chart.layers if series_part(layer.ink) == part]
    width = max((layer.width for layer in layers if isinstance(layer, Line)), default=None)
    named = next((entry.name for _, entry in legend_entries(layers) if entry.name), "")
    if part.is_score:
        named = part.name
    unnamed = f"{part.name.capitalize()} class" if part.owner == _CLASS else part.name
    return Listed(part, named or unnamed, ink=layers[0].ink, width=width, has_name=bool(named))


def merged(listed: Sequence[Listed]) -> list[Listed]:
    """Each part once, in the form that offers the most."""

    def offers(one: Listed) -> tuple[bool, bool]:
        return one.has_name, one.width is not None

    by_part: dict[Part, Listed] = {}
    for one in listed:
        by_part[one.part] = max(by_part.get(one.part, one), one, key=offers)
    return list(by_part.values())
