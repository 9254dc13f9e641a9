"""Charts laid out as a figure for a journal. Lengths are in points."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from roc_app.core import formats, wording
from roc_app.core.charts.description import Chart, Dots, Layer, Note
from roc_app.core.charts.palette import GREY, LIGHT
from roc_app.core.charts.placement import legend_entries
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_spec import MAX_PIXELS, MM_PER_INCH, FigureSpec
from roc_app.errors import InputError
from roc_app.output.fonts import Typeface, fonts_for
from roc_app.output.page_style import clean
from roc_app.output.panel import LINE_HEIGHT, Legend, Panel
from roc_app.stats.rules import Goal

POINTS_PER_MM = 72 / MM_PER_INCH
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


def render_figure(scene: Scene, spec: FigureSpec, file_format: str) -> bytes:
    """`file_format` is png, tiff, svg or pdf."""
    scene = _for_paper(scene, spec)
    charts = [_chart(scene, key) for key in spec.panels]
    has_marks = any(scene.chart_kinds[key].marks(scene) for key in spec.panels)
    lines = caption(scene, charts, has_marks and scene.look.mark_cutoff) if spec.caption else []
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
    chart = _chart(_for_paper(scene, spec), key)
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
    return replace(scene, look=spec.look, zoom=None).renamed(dict(spec.look.names))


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
    return [chart.x.label, chart.y.label, *ticks, *notes, *legend]


def caption(scene: Scene, charts: list[Chart], marks_cutoff: bool) -> list[str]:
    layers = [layer for chart in charts for layer in chart.layers]
    lines = [
        _about_the_data(scene, layers),
        _about_the_marks(scene, layers) if marks_cutoff else "",
    ]
    return [line for line in (*lines, wording.what_if(scene.marker)) if line]


def _about_the_data(scene: Scene, layers: list[Layer]) -> str:
    analysis, counts = scene.analysis, wording.class_counts(scene.marker)
    if len({(m.curve.positives, m.curve.negatives) for m in analysis.markers}) > 1:
        counts += f" with {formats.left_to_right(scene.marker.name)}"
    sentences = [wording.which_data(analysis), f"{counts}."]
    if any(entry.has_interval for _, entry in legend_entries(layers)):
        sentences.append(wording.brackets_note(analysis.spec.settings))
    if any(map(analysis.is_cross_validated, analysis.markers)):
        sentences.append("CV: cross-validated.")
    return " ".join(filter(None, sentences))


def _about_the_marks(scene: Scene, layers: list[Layer]) -> str:
    marker, cutoff = scene.marker, scene.analysis.cutoffs[scene.active]
    sensitivity, specificity, ppv = (
        formats.value_of(cutoff.estimate(key), formats.percent)
        for key in ("sensitivity", "specificity", "ppv")
    )
    sentences = [
        f"At {wording.condition(marker, cutoff.value)} "
        f"({wording.origin(scene.analysis, scene.active)}): sensitivity {sensitivity}, "
        f"specificity {specificity}, PPV {ppv}."
    ]
    if len(scene.analysis.markers) > 1:
        sentences.append("Open circles: the other scores’ cutoffs.")
    shapes = {layer.shape for layer in layers if isinstance(layer, Dots) and layer.hollow}
    if "d" in shapes and cutoff.row != marker.result.optimum(Goal()).row:
        sentences.append("Diamond: the best Youden’s J.")
    if "s" in shapes:
        sentences.append("Squares: the edges of the zones.")
    return " ".join(sentences)


def compose(panels: list[Panel], caption_lines: list[str], spec: FigureSpec) -> Figure:
    face, em = panels[0].face, spec.font_size
    width, edge = spec.width * POINTS_PER_MM, 0.6 * em
    big, small = replace(face, size=1.2 * em), panels[0].small
    title = big.wrap(spec.title, width - 2 * edge, bold=True) if spec.title else []
    foot = [part for line in caption_lines for part in small.wrap(line, width - 2 * edge)]
    top = edge + len(title) * LINE_HEIGHT * big.size
    bottom = edge + (len(foot) + 0.5) * LINE_HEIGHT * small.size * bool(foot)

    most_across = max(1, int(width / em / 21))
    across = min(len(panels), most_across, 2 if len(panels) == 4 else 3)
    rows = [panels[start : start + across] for start in range(0, len(panels), across)]
    cell = (width - 2 * edge) / across
    above, below = (1.7 if len(panels) > 1 else 0.4) * em, 3.5 * em
    margins = [max(row[i].left_margin for row in rows if i < len(row)) for i in range(across)]

    def plan(limit: float) -> list[tuple[float, list[tuple[float, Legend]], float]]:
        """For each row: its plots' height, each one's width and legend, and its whole height."""
        planned = []
        for row in rows:
            rooms = [cell - margin - 1.2 * em for margin in margins[: len(row)]]
            squares = [room for room, panel in zip(rooms, row, strict=True) if panel.chart.square]
            tall = min(limit, *(squares or [0.62 * min(rooms)]))
            if min(tall, *rooms) < 6 * em:
                raise InputError(
                    "The figure is too small for its text. Enlarge it, or lower the font size."
                )
            widths = [tall if p.chart.square else room for p, room in zip(row, rooms, strict=True)]
            legends = [
                p.legend(w, tall, room) for p, w, room in zip(row, widths, rooms, strict=True)
            ]
            extra = max(0 if legend.box else legend.height for legend in legends)
            planned.append(
                (tall, list(zip(widths, legends, strict=True)), above + tall + below + extra)
            )
        return planned

    planned = plan(math.inf)
    needed = top + bottom + sum(whole for _, _, whole in planned)
    height = spec.height_mm * POINTS_PER_MM if spec.height_mm else needed
    while needed > height + 0.01:
        planned = plan(max(tall for tall, _, _ in planned) - max((needed - height) / len(rows), 1))
        needed = top + bottom + sum(whole for _, _, whole in planned)

    figure = Figure((width / 72, height / 72))

    def write(x: float, y: float, lines: list[str], size: float, weight: str = "normal") -> None:
        for number, line in enumerate(lines):
            baseline = y + (number * LINE_HEIGHT + 1) * size
            figure.text(x / width, 1 - baseline / height, line, size=size, weight=weight)

    write(edge, edge / 2, title, big.size, "bold")
    y, letters = top + (height - needed) / 2, iter(ascii_uppercase)
    for row, (tall, plots, whole) in zip(rows, planned, strict=True):
        for column, (panel, (wide, legend)) in enumerate(zip(row, plots, strict=True)):
            start = (
                edge
                + column * cell
                + (cell - margins[column] - 1.2 * em - max(wide, legend.width)) / 2
            )
            left, base = start + margins[column], height - y - above - tall
            axes = figure.add_axes((left / width, base / height, wide / width, tall / height))
            panel.draw(axes, wide, tall, legend)
            write(start, y, [next(letters)] * (len(panels) > 1), big.size, "bold")
        y += whole
    write(edge, y + 0.6 * em, foot, small.size)
    return figure
