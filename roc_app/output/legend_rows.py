"""What the legends of a figure say, so that nothing is said twice."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from roc_app.core.charts.description import Area, Dots, LegendEntry, Line
from roc_app.core.charts.editing import EditedChart
from roc_app.core.charts.placement import legend_entries
from roc_app.core.figure_edits import Part
from roc_app.output.fonts import Typeface
from roc_app.output.pens import Pens


@dataclass(frozen=True)
class Row:
    """A sample of a layer, its name, and the figures that follow."""

    layer: Line | Area | Dots
    part: Part | None
    colour: str
    entry: LegendEntry
    figures: tuple[str, ...]

    @property
    def subject(self) -> Hashable:
        """The same for rows that name one thing, drawn in one way."""
        layer = self.layer
        dash = layer.dash if isinstance(layer, Line) else None
        shape = (layer.shape, layer.hollow) if isinstance(layer, Dots) else None
        return self.entry.name, layer.ink, self.colour, dash, shape

    def lines(self, face: Typeface, width: float) -> list[str]:
        """A statistic stays with its value where it can, and a value always with its interval."""
        name = self.entry.name
        pieces = [f"{one};" for one in self.figures[:-1]] + list(self.figures[-1:])
        lines = face.wrap(f"{name}:" if pieces else name, width) if name else []
        for piece in pieces:
            if lines and face.width(f"{lines[-1]} {piece}") <= width:
                lines[-1] += f" {piece}"
            else:
                lines += face.wrap(piece, width, whole=True)
        return lines or [""]


def rows_of(edited: EditedChart, pens: Pens) -> list[Row]:
    rows = []
    for layer, entry in legend_entries(edited.chart.layers):
        part = edited.part_of(layer)
        figures = (entry.figures(),) if entry.figures() else ()
        rows.append(Row(layer, part, pens.colour(layer.ink, part), entry, figures))
    return rows


def without_repeats(legends: Sequence[list[Row]]) -> list[list[Row]]:
    """A bare name is left out where an earlier panel has it, or any panel has it with figures."""
    said = {row.subject for rows in legends for row in rows if row.figures}
    kept = []
    for rows in legends:
        kept.append([row for row in rows if row.figures or row.subject not in said])
        said |= {row.subject for row in rows}
    return kept


def have_rows_in_common(legends: Sequence[list[Row]]) -> bool:
    subjects = [subject for rows in legends for subject in {row.subject for row in rows}]
    return len(set(subjects)) < len(subjects)


def as_one_legend(legends: Sequence[tuple[str, list[Row]]]) -> list[Row]:
    """Each comes with its panel's letter, which marks what belongs to one panel alone."""
    by_subject: dict[Hashable, list[tuple[str, Row]]] = {}
    for letter, rows in legends:
        for row in rows:
            by_subject.setdefault(row.subject, []).append((letter, row))
    shared, others = [], []
    for alike in by_subject.values():
        letter, row = alike[0]
        if len(alike) > 1:
            shared.append(replace(row, figures=_figures_of(alike)))
        else:
            name = f"({letter}) {row.entry.name}".strip() if letter else row.entry.name
            others.append(replace(row, entry=replace(row.entry, name=name)))
    return shared + others


def _figures_of(alike: list[tuple[str, Row]]) -> tuple[str, ...]:
    """Where one statistic differs between panels, each value has its panel's letter."""
    figures = dict.fromkeys(figure for _, row in alike for figure in row.figures)
    statistics = {row.entry.statistic for _, row in alike if row.figures}
    if len(statistics) == len(figures):
        return tuple(figures)
    return tuple(f"({letter}) {figure}" for letter, row in alike for figure in row.figures)
