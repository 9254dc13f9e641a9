"""A panel's labels: where they were dragged to, or else where there is room."""

import math
from dataclasses import dataclass

from matplotlib.axes import Axes

from roc_app.core.charts.description import Line, Note
from roc_app.core.charts.editing import EditedChart
from roc_app.core.charts.notes import LEADER_WIDTH, NotePlacer, Placed, leader_to
from roc_app.core.charts.placement import Box, Size, as_shares
from roc_app.core.figure_edits import Part, Position
from roc_app.output.pens import Pens
from roc_app.output.preview import Drawn, Movable

# In ems: a dragged label that is further than this from its point gets a line to it.
LEADER_FROM = 1.5


@dataclass(frozen=True)
class Labels:
    edited: EditedChart
    pens: Pens
    # Of the plot, in points.
    width: float
    height: float

    def draw(self, axes: Axes, taken: list[Box]) -> list[Drawn]:
        """`taken` are places that they keep off."""
        chart = self.edited.chart
        across, up = self._em
        view = (chart.x.padded, chart.y.padded)
        dragged, others = [], list(chart.layers)
        for note in (layer for layer in chart.layers if isinstance(layer, Note)):
            position = self.pens.spec.edit_of(self._part(note)).position
            if position and all(0 <= share <= 1 for share in self._point(note)):
                dragged.append(self._at(note, position))
                others.remove(note)
        placer = NotePlacer(others, view, (0.45 * across, 0.3 * up), self._size)
        placed = placer.place([], [*taken, *(one.box for one in dragged)])
        return [self._write(axes, one) for one in (*placed, *dragged)]

    @property
    def _em(self) -> Size:
        """In shares of the plot."""
        size = self.pens.spec.text_size("label_size")
        return size / self.width, size / self.height

    def _part(self, note: Note) -> Part:
        part = self.edited.part_of(note)
        assert part is not None
        return part

    def _size(self, note: Note) -> Size:
        width = self.pens.face("label_size").width(note.text, bold=note.strong)
        return width / self.width, 1.1 * self._em[1]

    def _point(self, note: Note) -> Position:
        chart = self.edited.chart
        x, y = as_shares(note.x, note.y, chart.x.padded, chart.y.padded)[:, 0].tolist()
        return x, y

    def _movable(self, note: Note, position: Position) -> Movable:
        """A label stays within the plot."""
        x, y = self._point(note)
        width, height = self._size(note)
        across, up = self._em
        lowest = ((width / 2 - x) / across, (height / 2 - y) / up)
        highest = ((1 - width / 2 - x) / across, (1 - height / 2 - y) / up)
        per_point = 1 / self.pens.spec.text_size("label_size")
        return Movable.within(position, (per_point, per_point), lowest, highest)

    def _at(self, note: Note, position: Position) -> Placed:
        x, y = self._point(note)
        width, height = self._size(note)
        across, up = self._em
        right, above = self._movable(note, position).position
        left, bottom = x + right * across - width / 2, y + above * up - height / 2
        box = (left, bottom, left + width, bottom + height)
        gap_x = max(abs(right) - width / 2 / across, 0)
        gap_y = max(abs(above) - height / 2 / up, 0)
        is_far = math.hypot(gap_x, gap_y) > LEADER_FROM
        return Placed(note, box, leader_to((x, y), box) if is_far else None)

    def _write(self, axes: Axes, placed: Placed) -> Drawn:
        note, (left, bottom, right, top), leader = placed
        part = self._part(note)
        if leader:
            xs, ys = zip(*leader, strict=True)
            line = self.pens.draw(axes, Line(xs, ys, note.ink, width=LEADER_WIDTH), part, 0)
            line.set_transform(axes.transAxes)
        paper = self.pens.palette.paper
        text = axes.text(
            left,
            (bottom + top) / 2,
            note.text,
            transform=axes.transAxes,
            color=self.pens.colour(note.ink, part),
            size=self.pens.spec.text_size("label_size"),
            weight="bold" if note.strong else "normal",
            va="center",
            bbox={"color": paper, "alpha": note.backing, "pad": 0.6, "linewidth": 0},
            zorder=len(self.edited.chart.layers) + 1,
        )
        x, y = self._point(note)
        across, up = self._em
        position = (((left + right) / 2 - x) / across, ((bottom + top) / 2 - y) / up)
        return Drawn(part, text, self._movable(note, position))
