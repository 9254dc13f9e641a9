"""Where a flow diagram's boxes and arrows go, in points from its upper left corner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from roc_app.core.charts.diagram import Box, Diagram, Statement
from roc_app.core.charts.notes import Point
from roc_app.core.formats import elide
from roc_app.output.fonts import Typeface

# In ems.
LINE_PITCH, PADDING = 1.25, 0.45
GAP_ACROSS, GAP_DOWN, GAP_BETWEEN_SIDE_BOXES = 0.8, 1.6, 0.7
NARROWEST_COLUMN, WIDEST_BOX, USUAL_BOX = 10, 30, 13
# In characters, as a condition or a name may be of any length.
LONGEST_WORDS = 160


@dataclass(frozen=True)
class TextLine:
    text: str
    is_bold: bool


@dataclass(frozen=True)
class PlacedBox:
    left: float
    top: float
    width: float
    height: float
    lines: list[TextLine]
    is_at_side: bool

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


@dataclass(frozen=True)
class _Branch:
    """A box that is yet to be placed, with the room for it and for all that hangs from it."""

    box: Box
    left: float
    width: float
    # The way that its arrow has come so far. Empty for a root.
    way: list[Point]

    @property
    def middle(self) -> float:
        return self.left + self.width / 2


@dataclass
class DiagramPlan:
    face: Typeface
    width: float
    boxes: list[PlacedBox] = field(default_factory=list)
    # Each is the corners of a line, with a head at the last.
    arrows: list[list[Point]] = field(default_factory=list)

    @classmethod
    def of(cls, diagram: Diagram, face: Typeface, width: float) -> "DiagramPlan":
        plan = cls(face, width)
        top = 0.0
        for row in plan._in_rows(diagram.roots, width):
            top = plan._place(_side_by_side(row, 0, width, plan._gap), top) + GAP_DOWN * face.size
        return plan

    @property
    def height(self) -> float:
        return max(box.bottom for box in self.boxes)

    @property
    def _gap(self) -> float:
        return GAP_ACROSS * self.face.size

    def _in_rows(self, boxes: Sequence[Box], width: float) -> list[Sequence[Box]]:
        """As many side by side as leave room for their columns. Two single ones always do."""
        columns = max(map(_columns, boxes))
        fitting = int(width / (columns * NARROWEST_COLUMN * self.face.size))
        rows = math.ceil(len(boxes) / max(fitting, 2 if columns == 1 else 1))
        across = math.ceil(len(boxes) / rows)
        return [boxes[start : start + across] for start in range(0, len(boxes), across)]

    def _place(self, branches: list[_Branch], top: float) -> float:
        """Boxes side by side start at one height, as do their children. It gives the bottom."""
        em = self.face.size
        level = max(self._place_side_boxes(branch, top) for branch in branches)
        wrapped = [self._wrapped(one.box, min(one.width, WIDEST_BOX * em)) for one in branches]
        height = max(map(self._height, wrapped))
        widest = max(USUAL_BOX * em, *map(self._width, wrapped))
        bottom = level + height
        next_level: list[_Branch] = []
        stacked: list[tuple[_Branch, list[Sequence[Box]]]] = []
        for branch, lines in zip(branches, wrapped, strict=True):
            width = min(branch.width, widest)
            left = branch.middle - width / 2
            self.boxes.append(PlacedBox(left, level, width, height, lines, is_at_side=False))
            if branch.way:
                self.arrows.append([*branch.way, (branch.middle, level)])
            if not branch.box.children:
                continue
            rows = self._in_rows(branch.box.children, branch.width)
            if len(rows) > 1:
                stacked.append((branch, rows))
            else:
                way = [(branch.middle, bottom)]
                next_level += self._fork(rows[0], branch.left, branch.width, way, bottom)
        bottoms = [self._stack(branch, rows, bottom) for branch, rows in stacked]
        if next_level:
            bottoms.append(self._place(next_level, max(one.way[-1][1] for one in next_level)))
        return max(bottoms, default=bottom)

    def _fork(
        self, boxes: Sequence[Box], left: float, width: float, way: list[Point], top: float
    ) -> list[_Branch]:
        """Each box's arrow leaves the end of the way just under `top`, and turns down over it."""
        branches = _side_by_side(boxes, left, width, self._gap)
        start = way[-1][0]
        if len(branches) == 1 and len(way) == 1:
            return [replace(branches[0], way=way)]
        turn = top + 0.5 * GAP_DOWN * self.face.size
        return [replace(one, way=[*way, (start, turn), (one.middle, turn)]) for one in branches]

    def _stack(self, parent: _Branch, rows: list[Sequence[Box]], top: float) -> float:
        """Rows under one another, with their arrows coming down a rail on the left."""
        turn = top + 0.5 * GAP_DOWN * self.face.size
        way = [(parent.middle, top), (parent.middle, turn), (parent.left, turn)]
        left, width = parent.left + self._gap, parent.width - 2 * self._gap
        for row in rows:
            branches = self._fork(row, left, width, way, top)
            top = self._place(branches, branches[0].way[-1][1]) + self._gap
        return top - self._gap

    def _place_side_boxes(self, branch: _Branch, top: float) -> float:
        """To the right of its arrow. It gives the height at which the branch's box may start."""
        em = self.face.size
        if not branch.way:
            return top
        if not branch.box.side_boxes:
            return top + GAP_DOWN * em * (0.75 if len(branch.way) > 1 else 1)
        left = branch.middle + GAP_DOWN * em
        room = min(branch.left + branch.width - left, WIDEST_BOX * em)
        wrapped = [self._wrapped(box, room) for box in branch.box.side_boxes]
        width = max(map(self._width, wrapped))
        for lines in wrapped:
            top += GAP_BETWEEN_SIDE_BOXES * em
            height = self._height(lines)
            self.boxes.append(PlacedBox(left, top, width, height, lines, is_at_side=True))
            self.arrows.append([(branch.middle, top + height / 2), (left, top + height / 2)])
            top += height
        return top + GAP_BETWEEN_SIDE_BOXES * em

    def _wrapped(self, box: Box, width: float) -> list[TextLine]:
        room = width - 2 * PADDING * self.face.size
        lines = []
        for statement in box.statements:
            is_bold = statement is box.heading
            texts = self._statement_lines(statement, room, is_bold=is_bold)
            lines += [TextLine(text, is_bold) for text in texts]
        return lines

    def _statement_lines(self, statement: Statement, room: float, *, is_bold: bool) -> list[str]:
        *lines, last = self.face.wrap(elide(statement.words, LONGEST_WORDS), room, bold=is_bold)
        if not statement.count:
            return [*lines, last]
        count = f"({statement.count})"
        if self.face.width(f"{last} {count}", bold=is_bold) <= room:
            return [*lines, f"{last} {count}"]
        return [*lines, last, *self.face.wrap(count, room, bold=is_bold)]

    def _width(self, lines: list[TextLine]) -> float:
        widest = max(self.face.width(line.text, bold=line.is_bold) for line in lines)
        return widest + 2 * PADDING * self.face.size

    def _height(self, lines: list[TextLine]) -> float:
        return (len(lines) * LINE_PITCH + 2 * PADDING - 0.2) * self.face.size


def _columns(box: Box) -> int:
    """How many it needs at least. Further branches can go under one another."""
    if not box.children:
        return 1
    widest = max(map(_columns, box.children))
    return widest if len(box.children) == 1 else max(widest, 2)


def _side_by_side(boxes: Sequence[Box], left: float, width: float, gap: float) -> list[_Branch]:
    each = (width - gap * (len(boxes) - 1)) / len(boxes)
    return [_Branch(box, left + place * (each + gap), each, []) for place, box in enumerate(boxes)]
