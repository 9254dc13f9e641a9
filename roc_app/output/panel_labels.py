"""A panel's labels: where they were dragged to, or else in the nearest free room.

Lengths are in points from the plot's lower left corner.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes

from roc_app.arrays import Floats
from roc_app.core.charts.description import Dots, Line, Mark, Note
from roc_app.core.charts.editing import EditedChart
from roc_app.core.charts.notes import LEADER_WIDTH, Point, leader_crosses, leader_to
from roc_app.core.charts.placement import Box, Size, as_shares
from roc_app.core.figure_edits import Part, Position
from roc_app.output.free_room import FreeRoom
from roc_app.output.pens import Pens
from roc_app.output.preview import Drawn, Movable

# In ems: the air around a label, and the height of each of its lines.
AIR, LINE = 0.2, 1.1
# In ems: a label that is further than this from its point gets a line to it.
LEADER_FROM = 1.0
# In ems: a labelled cutoff is left out rather than put further from its point.
FURTHEST_SPARE = 5
# A label that keeps its height would rather move so many times as far sideways.
SIDEWAYS = 3
# In ems: a cutoff's label would rather move so much further than stand by another score's mark.
MISTAKEN = 3
MOST_TRIES = 60


@dataclass(frozen=True)
class Placed:
    note: Note
    box: Box
    leader: tuple[Point, Point] | None
    # The note's, broken into lines.
    text: str
    # In free room, it needs no paper behind it.
    is_clear: bool = False


@dataclass(frozen=True)
class Labels:
    edited: EditedChart
    pens: Pens
    # Of the plot.
    width: float
    height: float

    def place(self, room: FreeRoom, legend: Box | None) -> list[Placed]:
        """The labels that are in view. They and the legend take their places in `room`."""
        placed: list[Placed] = []
        boxes = [legend] if legend else []
        if legend:
            room.take_box(legend)
        for note in sorted(self._notes_in_view(), key=self._turn):
            if position := self._dragged_to(note):
                found: Placed | None = self._at(note, position)
            else:
                found = self._in_free_room(note, room, boxes)
            if found is None and note.mark is not Mark.LABELLED_CUTOFFS:
                found = self._least_covering(note, room)
            if found:
                placed.append(found)
                boxes.append(found.box)
                room.take_box(found.box)
                if found.leader:
                    room.take_line(np.array(found.leader))
        return placed

    def are_clear(self, placed: list[Placed]) -> bool:
        """Of those that were not dragged, none covers anything."""
        return all(one.is_clear or self._dragged_to(one.note) for one in placed)

    def _notes_in_view(self) -> list[Note]:
        notes = [layer for layer in self.edited.chart.layers if isinstance(layer, Note)]
        points = zip(notes, map(self._point, notes), strict=True)
        return [note for note, (x, y) in points if 0 <= x <= self.width and 0 <= y <= self.height]

    def _turn(self, note: Note) -> tuple[bool, ...]:
        """Those with the least choice of place come first, and those that can be spared last."""
        is_spare = note.mark is Mark.LABELLED_CUTOFFS
        return not self._dragged_to(note), is_spare, not note.keeps_height, not note.strong

    def _dragged_to(self, note: Note) -> Position | None:
        return self.pens.spec.edit_of(self._part(note)).position

    @property
    def _em(self) -> float:
        return self.pens.spec.text_size("label_size")

    def _part(self, note: Note) -> Part:
        part = self.edited.part_of(note)
        assert part is not None
        return part

    def _size(self, note: Note, text: str) -> Size:
        face, lines = self.pens.face("label_size"), text.split("\n")
        width = max(face.width(line, bold=note.strong) for line in lines)
        return width, len(lines) * LINE * self._em

    def _point(self, note: Note) -> Position:
        chart = self.edited.chart
        x, y = as_shares(note.x, note.y, chart.x.padded, chart.y.padded)[:, 0].tolist()
        return x * self.width, y * self.height

    def _in_free_room(self, note: Note, room: FreeRoom, boxes: list[Box]) -> Placed | None:
        """No leader crosses one of the `boxes`."""
        for text in self._wrappings(note):
            size = self._size(note, text)
            left, bottom, covered = room.places(size, AIR * self._em)
            left, bottom = left[covered == 0], bottom[covered == 0]
            costs = self._costs(note, size, left, bottom)
            for _ in range(MOST_TRIES):
                if not np.isfinite(costs).any():
                    break
                best = costs.argmin()
                placed = self._placed(note, text, float(left[best]), float(bottom[best]))
                if not any(leader_crosses(placed.leader, box) for box in boxes):
                    return replace(placed, is_clear=True)
                # Its neighbours would fare no better.
                costs[np.hypot(left - left[best], bottom - bottom[best]) < self._em] = np.inf
        return None

    def _wrappings(self, note: Note) -> list[str]:
        """On more and more lines."""
        if "\n" in note.text or note.mark is Mark.LABELLED_CUTOFFS:
            return [note.text]
        face = self.pens.face("label_size")
        widths = (share * self.width for share in (0.9, 0.45, 0.3))
        wrapped = (face.wrap(note.text, width, bold=note.strong, whole=True) for width in widths)
        return list(dict.fromkeys("\n".join(lines) for lines in wrapped))

    def _costs(self, note: Note, size: Size, left: Floats, bottom: Floats) -> Floats:
        """In ems: the distance from its point, and a little more for the wrong side of it."""
        (x, y), (width, height), (right, up) = self._point(note), size, note.side
        across = (left + width / 2 - x) / self._em
        along = (bottom + height / 2 - y) / self._em
        half_width, half_height = width / 2 / self._em, height / 2 / self._em
        gap_x = np.maximum(np.abs(across) - half_width, 0)
        gap_y = np.maximum(np.abs(along) - half_height, 0)
        off_x = np.abs(across - right * (half_width + 0.45))
        off_y = np.abs(along - up * (half_height + 0.3))
        if note.keeps_height:
            return np.where(along * up > -AIR, off_x + SIDEWAYS * off_y, np.inf)
        gap = np.hypot(gap_x, gap_y)
        costs = np.maximum(gap, 0.6) + 0.2 * np.hypot(off_x, off_y)
        if note.mark is Mark.LABELLED_CUTOFFS:
            costs[gap > FURTHEST_SPARE] = np.inf
        if note.mark is Mark.CUTOFF_LABEL:
            is_mistaken = np.zeros(len(costs), dtype=bool)
            for other_x, other_y in self._other_cutoffs():
                beside = np.maximum(np.abs(left + width / 2 - other_x) - width / 2, 0)
                above = np.maximum(np.abs(bottom + height / 2 - other_y) - height / 2, 0)
                is_mistaken |= np.hypot(beside, above) / self._em < gap + 0.5
            costs[is_mistaken] += MISTAKEN
        return np.asarray(costs)

    def _other_cutoffs(self) -> Floats:
        """The open circles of the scores that have no label, in the shape (n, 2)."""
        chart = self.edited.chart
        shares = [
            as_shares(layer.x, layer.y, chart.x.padded, chart.y.padded)
            for layer in chart.layers
            if isinstance(layer, Dots) and layer.mark is Mark.CUTOFF and layer.hollow
        ]
        return np.asarray(np.hstack([np.empty((2, 0)), *shares]).T * (self.width, self.height))

    def _least_covering(self, note: Note, room: FreeRoom) -> Placed | None:
        """None only if it is larger than the plot."""
        text = self._wrappings(note)[0]
        size = self._size(note, text)
        left, bottom, covered = room.places(size, 0)
        if not len(covered):
            return None
        best = (self._costs(note, size, left, bottom) + covered / 10).argmin()
        return self._placed(note, text, float(left[best]), float(bottom[best]))

    def _placed(self, note: Note, text: str, left: float, bottom: float) -> Placed:
        width, height = self._size(note, text)
        box = (left, bottom, left + width, bottom + height)
        leader = leader_to(self._point(note), box)
        is_far = math.dist(*leader) > LEADER_FROM * self._em and not note.keeps_height
        return Placed(note, box, leader if is_far else None, text)

    def _movable(self, note: Note, text: str, position: Position) -> Movable:
        """A label stays within the plot."""
        (x, y), (width, height), em = self._point(note), self._size(note, text), self._em
        lowest = ((width / 2 - x) / em, (height / 2 - y) / em)
        highest = ((self.width - width / 2 - x) / em, (self.height - height / 2 - y) / em)
        return Movable.within(position, (1 / em, 1 / em), lowest, highest)

    def _at(self, note: Note, position: Position) -> Placed:
        text = self._wrappings(note)[0]
        (x, y), (width, height) = self._point(note), self._size(note, text)
        right, up = self._movable(note, text, position).position
        left, bottom = x + right * self._em - width / 2, y + up * self._em - height / 2
        return self._placed(note, text, left, bottom)

    def write(self, axes: Axes, placed: Placed) -> Drawn:
        note, (left, bottom, right, top) = placed.note, placed.box
        part = self._part(note)
        if placed.leader:
            xs, ys = (np.array(placed.leader) / (self.width, self.height)).T
            line = self.pens.draw(axes, Line(xs, ys, note.ink, width=LEADER_WIDTH), part, 0)
            line.set_transform(axes.transAxes)
        backing = {
            "color": self.pens.palette.paper,
            "alpha": note.backing,
            "pad": 0.6,
            "linewidth": 0,
        }
        text = axes.text(
            left / self.width,
            (bottom + top) / 2 / self.height,
            placed.text,
            transform=axes.transAxes,
            color=self.pens.colour(note.ink, part),
            size=self._em,
            weight="bold" if note.strong else "normal",
            va="center",
            linespacing=LINE,
            bbox=None if placed.is_clear else backing,
            zorder=len(self.edited.chart.layers) + 1,
        )
        x, y = self._point(note)
        position = (((left + right) / 2 - x) / self._em, ((bottom + top) / 2 - y) / self._em)
        return Drawn(part, text, self._movable(note, placed.text, position))
