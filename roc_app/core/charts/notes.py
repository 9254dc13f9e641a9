"""Where a chart's notes go. Lengths are shares of the plot, across and up."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.charts.description import Area, Layer, Line, Note, Range
from roc_app.core.charts.placement import Box, Size, as_shares, covered, ink_points, overlap

# In gaps: how far from its point a note that keeps clear may lie. Past the first, it has a leader.
REACHES = (1.5, 4, 7, 10, 14, 19, 25, 32)
DIRECTIONS = 16


class Placed(NamedTuple):
    note: Note
    box: Box
    # From its point to a note that had to move away.
    leader: Line | None = None
    # Points along that leader, which no note may cover.
    path: Floats = np.empty((2, 0))

    def clashes_with(self, other: "Placed") -> bool:
        if overlap(self.box, other.box):
            return True
        is_crossed = other.leader is not None and covered(self.box, other.path) > 0
        return is_crossed or (self.leader is not None and covered(other.box, self.path) > 0)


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
        # Slow to find, and the same at every step of a drag.
        self._clear_places: dict[tuple[Note, float], list[Placed]] = {}

    def place(self, layers: Sequence[Layer], taken: Sequence[Box]) -> list[Placed]:
        """The notes among these layers that find room. The cutoff's gets its place first."""
        notes = [layer for layer in layers if isinstance(layer, Note)]
        placed: list[Placed] = []
        for note in sorted(notes, key=lambda note: not note.strong):
            for place in self._clear_of_lines(note) if note.keeps_clear else self._beside(note):
                is_taken = any(overlap(place.box, box) for box in taken)
                if not (is_taken or any(map(place.clashes_with, placed))):
                    placed.append(place)
                    break
        return placed

    @cached_property
    def ink(self) -> Floats:
        return ink_points(self._layers, *self._view)

    @cached_property
    def _lines(self) -> Floats:
        """Text can be read on a shaded area."""
        drawn = [layer for layer in self._layers if not isinstance(layer, Area)]
        return ink_points(drawn, *self._view)

    def _point(self, note: Note) -> tuple[float, float]:
        x, y = as_shares(note.x, note.y, *self._view)[:, 0].tolist()
        return x, y

    def _beside(self, note: Note) -> list[Placed]:
        """At the corners of its point. Those that cover the least come first."""
        x, y = self._point(note)
        width, height = self._size_of(note)
        right, up = note.side
        heights = (up,) if note.keeps_height else (up, -up)
        boxes = []
        for across, along in product((right, -right), heights):
            left = x - width / 2 + across * (width / 2 + self._gap[0])
            bottom = y + self._gap[1] if along > 0 else y - self._gap[1] - height
            boxes.append((left, bottom, left + width, bottom + height))
        inside = [box for box in boxes if min(box) >= 0 and max(box) <= 1]
        inside.sort(key=lambda box: covered(box, self.ink))
        return [Placed(note, box) for box in inside]

    def _clear_of_lines(self, note: Note) -> Iterator[Placed]:
        """The nearest first. The search widens only while no place has been taken."""
        for reach in REACHES:
            if (note, reach) not in self._clear_places:
                self._clear_places[note, reach] = self._search_around(note, reach)
            yield from self._clear_places[note, reach]

    def _search_around(self, note: Note, reach: float) -> list[Placed]:
        """Those on the side that the note asks for come first."""
        x, y = self._point(note)
        if not (0 <= x <= 1 and 0 <= y <= 1):
            return []
        width, height = self._size_of(note)
        gap_x, gap_y = self._gap
        wanted = math.atan2(note.side[1], note.side[0])
        places = []
        for turn in sorted(range(-DIRECTIONS // 2, DIRECTIONS // 2), key=abs):
            angle = wanted + turn * math.tau / DIRECTIONS
            across, up = math.cos(angle), math.sin(angle)
            # The box faces the point with a corner or a side, and slides in from the plot's edges.
            left = x + reach * gap_x * across - width * _within(0.5 - across, 0, 1)
            bottom = y + reach * gap_y * up - height * _within(0.5 - up, 0, 1)
            left, bottom = _within(left, 0, 1 - width), _within(bottom, 0, 1 - height)
            box = (left, bottom, left + width, bottom + height)
            with_air = (left - gap_x, bottom - gap_y, box[2] + gap_x, box[3] + gap_y)
            if min(box) >= 0 and not covered(with_air, self._lines):
                is_near = reach == REACHES[0]
                places.append(Placed(note, box) if is_near else self.with_leader(note, box))
        return places

    def with_leader(self, note: Note, box: Box) -> Placed:
        x, y = self._point(note)
        end_x, end_y = _within(x, box[0], box[2]), _within(y, box[1], box[3])
        (left, right), (bottom, top) = self._view
        xs = [note.x, left + end_x * (right - left)]
        ys = [note.y, bottom + end_y * (top - bottom)]
        path = np.linspace((x, y), (end_x, end_y), 24).T
        return Placed(note, box, Line(xs, ys, note.ink, width=0.5), path)


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
