"""A chart with a figure's edits. Colours and places are left to whatever draws it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from roc_app.core.charts.description import Axis, Chart, Layer, LegendEntry, Line, Note, Range
from roc_app.core.charts.parts import (
    LEGENDS,
    axis_parts,
    entry_parts,
    is_shown,
    layer_parts,
    mark_part,
    series_part,
)
from roc_app.core.figure_edits import Edit, Kind, Part
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.formats import true_minus
from roc_app.core.round_steps import round_step

MOST_TICKS = 50
# Six, with an allowance for rounding.
USUAL_STEPS = 6.001


@dataclass(frozen=True)
class EditedChart:
    # That of its kind of chart.
    key: str
    chart: Chart
    # What each layer belongs to.
    parts: list[Part | None]

    def part_of(self, layer: Layer) -> Part | None:
        pairs = zip(self.chart.layers, self.parts, strict=True)
        return next(part for known, part in pairs if known is layer)


def edited_chart(
    key: str, chart: Chart, figure: FigureSpec, unasked: Sequence[Part] = ()
) -> EditedChart:
    shows = partial(is_shown, figure=figure, unasked=unasked)
    legends = [figure.edit_of(part) for part in (Part(Kind.LEGEND, key), LEGENDS)]
    entries = entry_parts(key, chart.layers)
    main_layers = _main_layers(chart.layers)
    layers, parts = [], []
    for layer, part in zip(chart.layers, layer_parts(key, chart.layers), strict=True):
        if not (shows(part) and shows(mark_part(key, layer))):
            continue
        edited = layer
        if isinstance(layer, Line) and part:
            edited = _line(layer, part, figure, is_main=layer in main_layers)
        if not isinstance(edited, Note) and edited.label:
            name = _name(part, figure) if layer in main_layers else ""
            is_listed = all(shows(one.part) for one in legends) and shows(entries[layer])
            edited = replace(
                edited, label=_entry(edited.label, name, legends) if is_listed else None
            )
        layers.append(edited)
        parts.append(part)
    x_part, y_part = axis_parts(key, chart)
    x = edited_axis(chart.x, figure.edit_of(x_part), has_fixed_ticks=chart.table is not None)
    y = edited_axis(chart.y, figure.edit_of(y_part))
    chart = replace(_with_table_for(x, chart, figure), x=x, y=y, layers=layers)
    return EditedChart(key, chart, parts)


def _main_layers(layers: Sequence[Layer]) -> list[Layer]:
    """Each series' first in the legend. Its others, such as a fitted curve, must stay apart."""
    first: dict[object, Layer] = {}
    for layer in layers:
        if not isinstance(layer, Note) and layer.label and not layer.mark:
            first.setdefault(series_part(layer.ink), layer)
    return list(first.values())


def _name(part: Part | None, figure: FigureSpec) -> str:
    """A score has its new name already, with any remark such as "CV" after it."""
    return figure.edit_of(part).text if part and not part.is_score else ""


def _line(line: Line, part: Part, figure: FigureSpec, *, is_main: bool) -> Line:
    edit = figure.edit_of(part)
    is_mark = part.kind is Kind.MARK
    if edit.dash and (is_main or is_mark):
        line = replace(line, dash=edit.dash.value)
    if is_mark:
        return replace(line, width=edit.width / figure.line_scale) if edit.width else line
    # A series' thinner lines, such as its error bars, stay thinner.
    width = edit.width or figure.style.line_width or figure.usual_line_width
    return replace(line, width=line.width * width / figure.usual_line_width)


def _entry(entry: LegendEntry, name: str, legends: list[Edit]) -> LegendEntry:
    entry = replace(entry, name=name or entry.name)
    if entry.estimate and not all(legend.statistic for legend in legends):
        return replace(entry, statistic="", estimate=None)
    return replace(entry, omits_interval=not all(legend.interval for legend in legends))


def edited_axis(axis: Axis, edit: Edit, *, has_fixed_ticks: bool = False) -> Axis:
    """A range that the data have since turned back to front is passed over."""
    axis = replace(axis, label=edit.text or axis.label)
    if axis.has_names or (edit.low, edit.high, edit.step) == (None, None, None):
        return axis
    low, high = edited_range(axis, edit)
    if is_drawable(low, high):
        axis = replace(axis, low=low, high=high)
    if has_fixed_ticks or axis.knee is not None:
        start, end = axis.padded
        return replace(axis, ticks=tuple(t for t in axis.ticks or () if start <= t[0] <= end))
    return replace(axis, ticks=_even_ticks(axis, edit.step))


def edited_range(axis: Axis, edit: Edit) -> Range:
    low = axis.low if edit.low is None else axis.place_of(edit.low)
    high = axis.high if edit.high is None else axis.place_of(edit.high)
    return low, high


def is_drawable(low: float, high: float) -> bool:
    return 1e-12 * max(abs(low), abs(high), 1e-200) < high - low < 1e200


def _even_ticks(axis: Axis, step: float | None) -> tuple[tuple[float, str], ...]:
    span = axis.high - axis.low
    if step is None or span / step > MOST_TICKS:
        step = round_step(span, USUAL_STEPS)
    # The allowance keeps a tick that lies on an end, but for rounding.
    counts = range(math.ceil(axis.low / step - 1e-6), math.floor(axis.high / step + 1e-6) + 1)
    shown_step = step * axis.per_unit
    digits = max(0, -int(Decimal(f"{shown_step:.6g}").normalize().as_tuple().exponent))
    form = f".{digits}f" if digits < 7 and shown_step < 1e9 else ".6g"
    return tuple((count * step, true_minus(format(count * shown_step, form))) for count in counts)


def _with_table_for(x: Axis, chart: Chart, figure: FigureSpec) -> Chart:
    """The table keeps the columns of the ticks that are left, under the series' new names."""
    if chart.table is None:
        return chart
    columns = [n for n, tick in enumerate(chart.x.ticks or ()) if tick in (x.ticks or ())]
    rows = tuple(
        replace(
            row,
            name=_name(series_part(row.ink), figure) or row.name,
            cells=tuple(row.cells[column] for column in columns),
        )
        for row in chart.table.rows
    )
    return replace(chart, table=replace(chart.table, rows=rows) if len(columns) > 1 else None)
