"""Charts drawn with matplotlib, as a figure for a journal with its caption."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg

from roc_app.core.charts.description import Chart, Layer, Mark, Note
from roc_app.core.charts.editing import EditedChart, edited_chart
from roc_app.core.charts.parts import CAPTION, LEGENDS, LETTERS, TITLE, Listed, listed_parts, merged
from roc_app.core.charts.placement import legend_entries
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.figure_edits import Edit, Kind, Part
from roc_app.core.figure_spec import LEAST_DPI, FigureSpec
from roc_app.errors import InputError
from roc_app.output.diagram import draw_diagram, fitted_diagram
from roc_app.output.figure_caption import whole_caption
from roc_app.output.figure_files import as_file
from roc_app.output.figure_layout import compose
from roc_app.output.fonts import (
    MATPLOTLIB,
    PREFERRED,
    fonts_for,
    installed_families,
    postscript_type,
)
from roc_app.output.legend_rows import rows_of
from roc_app.output.panel import Panel
from roc_app.output.pens import Pens
from roc_app.output.preview import Preview, regions_of
from roc_app.stats.rules import Goal

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    # Hinting would make text wider than it was measured.
    "text.hinting": "none",
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "roc",
    "axes.formatter.useoffset": False,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
}


@dataclass(frozen=True)
class _Contents:
    charts: list[EditedChart]
    # Its paragraphs.
    caption: list[str]
    parts: list[Listed]


def render_figure(scene: Scene, spec: FigureSpec, file_format: str) -> bytes:
    """`file_format` is one of the values of FIGURE_FORMATS."""
    contents = _contents(scene, spec)
    return _saved(contents.charts, contents.caption, spec, file_format)


def render_apart(scene: Scene, spec: FigureSpec) -> tuple[bytes, list[str]]:
    """For a document, which sets the caption itself: a PNG without it, and its paragraphs."""
    contents = _contents(scene, replace(spec, caption=True))
    return _saved(contents.charts, [], spec, "png"), contents.caption


def preview_figure(scene: Scene, spec: FigureSpec, room: tuple[int, int]) -> Preview:
    """The figure that `render_figure` saves, at the resolution that fits in so many pixels."""
    contents = _contents(scene, spec)
    with _styled(contents.charts, [spec.title, *contents.caption], spec) as pens:
        figure, drawn = compose(contents.charts, contents.caption, pens)
        figure.set_dpi(max(min(room / figure.get_size_inches()), LEAST_DPI))
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
        rgba = np.array(canvas.buffer_rgba())
        regions = regions_of(figure, drawn)
        return Preview(rgba, figure.dpi / 72, contents.parts, regions, installed_families())


def render_charts(
    charts: list[Chart], lines: list[str], spec: FigureSpec, file_format: str
) -> bytes:
    """For charts of no analysis. `lines` are the caption's."""
    return _saved([edited_chart("", chart, spec) for chart in charts], lines, spec, file_format)


def _saved(
    charts: list[EditedChart], lines: list[str], spec: FigureSpec, file_format: str
) -> bytes:
    with _styled(charts, [spec.title, *lines], spec) as pens:
        figure, drawn = compose(charts, lines, pens)
        return as_file(figure, drawn, spec, file_format)


def draw_on(axes: Axes, scene: Scene, key: str, spec: FigureSpec) -> None:
    """One chart, on axes that the caller has made."""
    (edited,) = _contents(scene, replace(spec, panels=(key,), caption=False)).charts
    _draw_edited_on(axes, edited, spec)


def draw_chart_on(axes: Axes, chart: Chart, spec: FigureSpec) -> None:
    _draw_edited_on(axes, edited_chart("", chart, spec), spec)


def _draw_edited_on(axes: Axes, edited: EditedChart, spec: FigureSpec) -> None:
    axes.set_box_aspect(1 if edited.chart.square else None)
    box = axes.get_window_extent()
    width, height = (pixels * 72 / axes.figure.dpi for pixels in (box.width, box.height))
    with _styled([edited], [spec.title], spec) as pens:
        if diagram := edited.chart.diagram:
            draw_diagram(axes, fitted_diagram(diagram, pens, width, height), pens)
        else:
            panel = Panel(edited, pens, width, height)
            rows = rows_of(edited, pens)
            corner = panel.free_corner(rows) if rows else None
            panel.draw(axes, panel.legend(rows, corner, panel.bottom_margin) if rows else None)
        axes.set_title(spec.title)
        for text in (
            axes.title,
            axes.xaxis.label,
            axes.yaxis.label,
            *axes.get_xticklabels(),
            *axes.get_yticklabels(),
        ):
            # These were made before the style was set, and would take a user's $ for math.
            text.set_parse_math(False)


@contextmanager
def _styled(charts: list[EditedChart], texts: list[str], spec: FigureSpec) -> Iterator[Pens]:
    """Sets matplotlib's style, with fonts that have the characters of the charts and `texts`."""
    with MATPLOTLIB, mpl.rc_context(), warnings.catch_warnings():
        # A character that no installed font has is drawn as a box, which says enough.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        texts = [*texts, *(text for edited in charts for text in _texts(edited.chart))]
        fonts = fonts_for(texts, (spec.style.font, *PREFERRED))
        families = [font.name for font in fonts]
        mpl.rcdefaults()
        mpl.rcParams.update({**_STYLE, "font.family": families, "font.size": spec.font_size})
        mpl.rcParams["ps.fonttype"] = postscript_type(fonts)
        yield Pens(spec, tuple(families), len(charts))


def _contents(scene: Scene, spec: FigureSpec) -> _Contents:
    names = {edit.part.name: edit.text for edit in spec.edits if edit.part.is_score and edit.text}
    names = dict(scene.names) | names
    scene = replace(scene.for_figure(spec), zoom=None, names=tuple(names.items())).renamed()
    kinds = [_kind(scene, key) for key in spec.panels]
    charts, of_panels = [], []
    for kind in kinds:
        chart = _chart(scene, kind)
        unasked = _unasked(scene, kind)
        of_panels += listed_parts(kind.key, kind.title, chart, spec, unasked)
        edited = edited_chart(kind.key, chart, spec, unasked)
        x = edited.chart.x
        if (chart.plane or kind.follows_range) and (x.low, x.high) != (chart.x.low, chart.x.high):
            # Curves are thinned for the part that is in view.
            detailed = _chart(replace(scene, zoom=(x.low, x.high)), kind)
            edited = edited_chart(kind.key, detailed, spec, unasked)
        charts.append(edited)
    parts = [Listed(TITLE, "Title"), Listed(CAPTION, "Caption")]
    if len(kinds) > 1:
        parts.append(Listed(LETTERS, "Panel letters"))
    if len(kinds) > 1 or spec.height_mm or spec.edit_of(LEGENDS) != Edit(LEGENDS):
        parts.append(Listed(LEGENDS, "All legends"))
    parts += sorted(merged(of_panels), key=lambda listed: bool(listed.panel))
    lines = whole_caption(scene, kinds, [edited.chart for edited in charts]) if spec.caption else []
    return _Contents(charts, lines, parts)


def _kind(scene: Scene, key: str) -> ChartKind:
    kinds = scene.chart_kinds
    if key not in kinds:
        raise InputError(f"This analysis has no panel “{key}”. It has {', '.join(kinds)}.")
    return kinds[key].in_print or kinds[key]


def _chart(scene: Scene, kind: ChartKind) -> Chart:
    chart = kind.build(scene)
    marks = kind.marks(scene) if scene.look.mark_cutoff else []
    return replace(chart, layers=[*chart.layers, *map(_as_mark, marks)])


def _as_mark(layer: Layer) -> Layer:
    """What moves with the cutoff is its mark or its label, unless it says otherwise."""
    if layer.mark:
        return layer
    if isinstance(layer, Note):
        return replace(layer, mark=Mark.CUTOFF_LABEL if layer.strong else Mark.EDGE_LABEL)
    return replace(layer, mark=Mark.CUTOFF)


def _unasked(scene: Scene, kind: ChartKind) -> list[Part]:
    """Youden's J is beside the point where something else chose the cutoff."""
    optimum = scene.analysis.cutoffs[scene.active].optimum
    is_youdens = optimum is not None and optimum.goal.key == Goal().key
    return [] if is_youdens else [Part(Kind.MARK, kind.key, Mark.BEST_J.name)]


def _texts(chart: Chart) -> list[str]:
    ticks = [text for axis in (chart.x, chart.y) for _, text in axis.ticks or ()]
    notes = [layer.text for layer in chart.layers if isinstance(layer, Note)]
    legend = [entry.text for _, entry in legend_entries(chart.layers)]
    table = chart.table.texts if chart.table else []
    boxes = chart.diagram.texts if chart.diagram else []
    return [chart.x.label, chart.y.label, *ticks, *notes, *legend, *table, *boxes]
