"""Charts drawn with matplotlib, as a figure for a journal with its caption."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.typing import NDArray

from roc_app.core import formats, wording
from roc_app.core.charts.description import Chart, Dots, Layer, LegendEntry, Note
from roc_app.core.charts.palette import GREY, LIGHT
from roc_app.core.charts.placement import legend_entries
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.figure_spec import LEAST_DPI, MAX_PIXELS, FigureSpec
from roc_app.errors import InputError
from roc_app.output.figure_layout import compose
from roc_app.output.fonts import Typeface, fonts_for
from roc_app.output.page_style import clean
from roc_app.output.panel import Panel
from roc_app.stats.rules import Goal

# matplotlib's settings are global, and its fonts are not safe to share between threads.
MATPLOTLIB = threading.RLock()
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
_OPTIONS: dict[str, dict[str, Any]] = {
    "tiff": {"pil_kwargs": {"compression": "tiff_lzw"}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}


@dataclass(frozen=True, eq=False)
class Preview:
    # In the shape (height, width, 4).
    rgba: NDArray[np.uint8]


def render_figure(scene: Scene, spec: FigureSpec, file_format: str) -> bytes:
    """`file_format` is png, tiff, svg or pdf."""
    return render_charts(*_contents(scene, spec), spec, file_format)


def preview_figure(scene: Scene, spec: FigureSpec, room: tuple[int, int]) -> Preview:
    """The figure that `render_figure` saves, at the resolution that fits in so many pixels."""
    charts, lines = _contents(scene, spec)
    with _styled(charts, [spec.title, *lines], spec) as panels:
        figure = compose(panels, lines, spec)
        figure.set_dpi(max(min(room / figure.get_size_inches()), LEAST_DPI))
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
        return Preview(np.array(canvas.buffer_rgba()))


def _contents(scene: Scene, spec: FigureSpec) -> tuple[list[Chart], list[str]]:
    """The charts, and the lines of the caption."""
    scene = _for_paper(scene, spec)
    charts = [_chart(scene, key) for key in spec.panels]
    kinds = [scene.chart_kinds[key] for key in spec.panels]
    return charts, _whole_caption(scene, kinds, charts) if spec.caption else []


def render_charts(
    charts: list[Chart], lines: list[str], spec: FigureSpec, file_format: str
) -> bytes:
    """`lines` are the caption's."""
    with _styled(charts, [spec.title, *lines], spec) as panels:
        figure = compose(panels, lines, spec)
        pixels = math.prod(figure.get_size_inches()) * spec.dpi**2
        if file_format in ("png", "tiff") and pixels > MAX_PIXELS:
            raise InputError(
                f"The image would pass {MAX_PIXELS // 10**6} megapixels. Lower its size or dpi."
            )
        output = io.BytesIO()
        figure.savefig(output, format=file_format, dpi=spec.dpi, **_OPTIONS.get(file_format, {}))
    data = output.getvalue()
    return clean(data.decode()).encode() if file_format == "svg" else data


def draw_on(axes: Axes, scene: Scene, key: str, spec: FigureSpec) -> None:
    """One chart, on axes that the caller has made."""
    draw_chart_on(axes, _chart(_for_paper(scene, spec), key), spec)


def draw_chart_on(axes: Axes, chart: Chart, spec: FigureSpec) -> None:
    axes.set_box_aspect(1 if chart.square else None)
    box = axes.get_window_extent()
    width, height = (pixels * 72 / axes.figure.dpi for pixels in (box.width, box.height))
    with _styled([chart], [spec.title], spec) as (panel,):
        panel.draw(axes, width, height, panel.legend(width, height, width))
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


def _for_paper(scene: Scene, spec: FigureSpec) -> Scene:
    return replace(scene, look=spec.look, zoom=None).renamed()


@contextmanager
def _styled(charts: list[Chart], texts: list[str], spec: FigureSpec) -> Iterator[list[Panel]]:
    """Sets matplotlib's style, with fonts that have the characters of the charts and `texts`."""
    with MATPLOTLIB, mpl.rc_context(), warnings.catch_warnings():
        # A character that no installed font has is drawn as a box, which says enough.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        fonts = fonts_for([*texts, *(text for chart in charts for text in _texts(chart))])
        face = Typeface(tuple(font.name for font in fonts), spec.font_size)
        mpl.rcdefaults()
        mpl.rcParams.update({**_STYLE, "font.family": list(face.families), "font.size": face.size})
        yield [Panel(chart, face, GREY if spec.grey else LIGHT) for chart in charts]


def _chart(scene: Scene, key: str) -> Chart:
    kinds = scene.chart_kinds
    if key not in kinds:
        raise InputError(f"This analysis has no panel “{key}”. It has {', '.join(kinds)}.")
    chart = kinds[key].build(scene)
    marks = kinds[key].marks(scene) if scene.look.mark_cutoff else []
    return replace(chart, layers=chart.layers + marks)


def _texts(chart: Chart) -> list[str]:
    ticks = [text for axis in (chart.x, chart.y) for _, text in axis.ticks or ()]
    notes = [layer.text for layer in chart.layers if isinstance(layer, Note)]
    legend = [entry.text for _, entry in legend_entries(chart.layers)]
    table = chart.table.texts if chart.table else []
    return [chart.x.label, chart.y.label, *ticks, *notes, *legend, *table]


def _whole_caption(scene: Scene, kinds: list[ChartKind], charts: list[Chart]) -> list[str]:
    of_kinds = [kind.caption(scene) for kind in kinds if kind.caption]
    if len(of_kinds) == len(kinds):
        lines = [wording.which_data(scene.analysis)]
    else:
        has_marks = any(kind.marks(scene) and not kind.about_marks(scene) for kind in kinds)
        lines = caption(scene, charts, has_marks and scene.look.mark_cutoff)
    if scene.look.mark_cutoff:
        lines += [kind.about_marks(scene) for kind in kinds]
    return [line for line in dict.fromkeys(lines + of_kinds) if line]


def caption(scene: Scene, charts: list[Chart], marks_cutoff: bool) -> list[str]:
    layers = [layer for chart in charts for layer in chart.layers]
    lines = [
        _about_the_data(scene, layers),
        _about_the_marks(scene, layers) if marks_cutoff else "",
    ]
    return [line for line in (*lines, wording.what_if(scene.marker, scene.terms)) if line]


def _about_the_data(scene: Scene, layers: list[Layer]) -> str:
    analysis, counts = scene.analysis, wording.class_counts(scene.marker)
    if len({m.curve.sizes for m in analysis.markers}) > 1:
        counts += f" with {formats.left_to_right(scene.marker.name)}"
    sentences = [wording.which_data(analysis), f"{counts}."]
    if scene.marker.curve.is_weighted:
        sentences.append("Estimates are weighted.")
    entries = [entry for _, entry in legend_entries(layers)]
    if any(entry.has_interval for entry in entries):
        sentences.append(wording.interval_note(analysis.cohort, analysis.spec.settings))
    if not analysis.cohort.design.independent:
        sentences += _missing_intervals(entries)
    if any(map(analysis.is_cross_validated, analysis.markers)):
        sentences.append("CV: cross-validated.")
    sentences.append(wording.if_picked(analysis, analysis.markers))
    return " ".join(filter(None, sentences))


def _missing_intervals(entries: list[LegendEntry]) -> list[str]:
    """A legend has no room to say why."""
    sentences = (
        f"CI of the {entry.statistic}: {reason}."
        for entry in entries
        if entry.estimate and (reason := formats.why_missing(entry.estimate))
    )
    return list(dict.fromkeys(sentences))


def _about_the_marks(scene: Scene, layers: list[Layer]) -> str:
    marker, cutoff = scene.marker, scene.analysis.cutoffs[scene.active]
    sensitivity, specificity, ppv = (
        formats.value_of(cutoff.estimate(key), formats.percent)
        for key in ("sensitivity", "specificity", "ppv")
    )
    timing, horizons = marker.cohort.timing, scene.analysis.spec.design.horizons
    when = f", at {timing.text(horizons[0])}" if timing else ""
    sentences = [
        f"At {wording.condition(marker, cutoff.value)} "
        f"({wording.origin(scene.analysis, scene.active, scene.terms)}){when}: "
        f"{scene.terms.sensitivity} {sensitivity}, {scene.terms.specificity} {specificity}, "
        f"{scene.terms.ppv} {ppv}."
    ]
    shapes = {layer.shape for layer in layers if isinstance(layer, Dots) and layer.hollow}
    if "o" in shapes and len(scene.analysis.markers) > 1:
        sentences.append("Open circles: the other scores’ cutoffs.")
    if "d" in shapes and cutoff.row != marker.result.optimum(Goal()).row:
        sentences.append("Diamond: the best Youden’s J.")
    if "s" in shapes:
        sentences.append("Squares: the edges of the zones.")
    return " ".join(sentences)
