"""Where a chart's notes go. Lengths are shares of the plot, across and up."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core.charts.description import Area, Layer, Note, Range
from roc_app.core.charts.placement import (
    Box,
    Size,
    covered,
    ink_points,
    inked_in_box,
    overlap,
    running_totals,
)

# In gaps: how far from its point a note that keeps clear may lie. Past the first, it has a leader.
REACHES = (1.5, 4, 7, 10, 14, 19, 25, 32)
DIRECTIONS = 16
# In points.
LEADER_WIDTH = 0.5
# Cells along each side of the plot, in which lines are looked for.
GRID = 200

Point = tuple[float, float]


class Placed(NamedTuple):
    note: Note
    box: Box
    # From its point to a note that had to move away.
    leader: tuple[Point, Point] | None = None

    def clashes_with(self, other: "Placed") -> bool:
        return self.touches(other.box) or other.touches(self.box)

    def touches(self, box: Box) -> bool:
        """With its text, or with its leader."""
        return overlap(self.box, box) or leader_crosses(self.leader, box)


def leader_crosses(leader: tuple[Point, Point] | None, box: Box) -> bool:
    if leader is None:
        return False
    (x, y), (end_x, end_y) = leader
    if not overlap((min(x, end_x), min(y, end_y), max(x, end_x), max(y, end_y)), box):
        return False
    # A leader misses the box if all the corners are on one side of it.
    corners = product(box[::2], box[1::2])
    sides = {(end_x - x) * (up - y) > (end_y - y) * (across - x) for across, up in corners}
    return len(sides) > 1


class NotePlacer:
    """For one view of the layers that stay put. The notes may change from one call to the next."""

    def __init__(
        self,
        layers: Sequence[Layer],
        view: tuple[Range, Range],
        gap: Size,
        size_of: Callable[[Note], Size],
    ) -> None:
        self._layers = layers
        self._view = view
        self._gap = gap
        self._size_of = size_of
        # Where its own notes go while no mark is in their way: the same at every step of a drag.
        self._settled: list[Placed] | None = None

    def place(self, marks: Sequence[Layer], taken: Sequence[Box]) -> list[Placed]:
        """The notes that find room: those among the marks, and its own, which make way for them."""
        if self._settled is None:
            self._settled = self._add(_notes_in(self._layers), [], taken)
        moving = self._add(_notes_in(marks), [], taken)
        staying, displaced = [], []
        for placed in self._settled:
            if any(map(placed.clashes_with, moving)):
                displaced.append(placed.note)
            else:
                staying.append(placed)
        return self._add(displaced, moving + staying, taken)

    def _add(self, notes: list[Note], placed: list[Placed], taken: Sequence[Box]) -> list[Placed]:
        placed = list(placed)
        for note in notes:
            for place in self._places(note):
                is_taken = any(map(place.touches, taken))
                if not (is_taken or any(map(place.clashes_with, placed))):
                    placed.append(place)
                    break
        return placed

    @cached_property
    def ink(self) -> Floats:
        areas = [layer for layer in self._layers if isinstance(layer, Area)]
        return np.concatenate([self._line_ink, ink_points(areas, *self._view)], axis=1)

    @cached_property
    def _line_ink(self) -> Floats:
        drawn = [layer for layer in self._layers if not isinstance(layer, Area)]
        return ink_points(drawn, *self._view)

    @cached_property
    def _line_totals(self) -> Ints:
        """On a grid: the points of lines and dots that lie below and to the left of each corner."""
        # Text can be read on a shaded area.
        cells = self._line_ink * GRID
        across, up = cells[:, ((cells >= 0) & (cells < GRID)).all(axis=0)].astype(int)
        is_inked = np.zeros((GRID, GRID), dtype=bool)
        is_inked[across, up] = True
        return running_totals(is_inked)

    def _is_clear(self, box: Box, air: float) -> bool:
        """Of lines and dots, with so many gaps of air around it."""
        air_x, air_y = air * self._gap[0], air * self._gap[1]
        left, bottom = (int(max(edge, 0) * GRID) for edge in (box[0] - air_x, box[1] - air_y))
        right, top = (math.ceil(min(edge, 1) * GRID) for edge in (box[2] + air_x, box[3] + air_y))
        return not inked_in_box(self._line_totals, left, bottom, right, top)

    def _places(self, note: Note) -> Iterator[Placed]:
        """From the best to the worst."""
        if not note.keeps_clear:
            yield from self._least_covering(note)
        elif not note.strong:
            for reach in REACHES:
                yield from self._search_around(note, reach)
        else:
            # The cutoff's label moves at every step of a drag, and is never left out.
            yield from (Placed(note, box) for box in self._corners(note) if self._is_clear(box, 0))
            for reach in REACHES[:-2]:
                yield from self._search_around(note, reach)
            yield from self._least_covering(note)

    def _point(self, note: Note) -> Point:
        (left, right), (bottom, top) = self._view
        return float(note.x - left) / (right - left), float(note.y - bottom) / (top - bottom)

    def _corners(self, note: Note) -> list[Box]:
        """The boxes that touch its point with a corner, and lie inside the plot."""
        x, y = self._point(note)
        width, height = self._size_of(note)
        right, up = note.side
        heights = (up,) if note.keeps_height else (up, -up)
        boxes = []
        for across, along in product((right, -right), heights):
            left = x - width / 2 + across * (width / 2 + self._gap[0])
            bottom = y + self._gap[1] if along > 0 else y - self._gap[1] - height
            boxes.append((left, bottom, left + width, bottom + height))
        return [box for box in boxes if min(box) >= 0 and max(box) <= 1]

    def _least_covering(self, note: Note) -> list[Placed]:
        boxes = sorted(self._corners(note), key=lambda box: covered(box, self.ink))
        return [Placed(note, box) for box in boxes]

    def _search_around(self, note: Note, reach: float) -> Iterator[Placed]:
        """Those on the side that the note asks for come first."""
        x, y = self._point(note)
        if not (0 <= x <= 1 and 0 <= y <= 1):
            return
        width, height = self._size_of(note)
        gap_x, gap_y = self._gap
        wanted = math.atan2(note.side[1], note.side[0])
        for turn in sorted(range(-DIRECTIONS // 2, DIRECTIONS // 2), key=abs):
            angle = wanted + turn * math.tau / DIRECTIONS
            across, up = math.cos(angle), math.sin(angle)
            # The box faces the point with a corner or a side, and slides in from the plot's edges.
            left = x + reach * gap_x * across - width * _within(0.5 - across, 0, 1)
            bottom = y + reach * gap_y * up - height * _within(0.5 - up, 0, 1)
            left, bottom = _within(left, 0, 1 - width), _within(bottom, 0, 1 - height)
            box = (left, bottom, left + width, bottom + height)
            if min(box) >= 0 and self._is_clear(box, 0.6):
                yield Placed(note, box, None if reach == REACHES[0] else leader_to((x, y), box))


def leader_to(point: Point, box: Box) -> tuple[Point, Point]:
    x, y = point
    return point, (_within(x, box[0], box[2]), _within(y, box[1], box[3]))


def _notes_in(layers: Sequence[Layer]) -> list[Note]:
    """In the order in which they get their places: the cutoff's first."""
    notes = [layer for layer in layers if isinstance(layer, Note)]
    return sorted(notes, key=lambda note: not note.strong)


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
