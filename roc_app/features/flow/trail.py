"""Boxes that follow one another down a flow diagram."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from roc_app.core.charts.diagram import Box, Statement
from roc_app.core.wording import capital
from roc_app.data.words import Noun

EXCLUDED = "Excluded"
# In one box. Any further reasons are counted together.
MOST_REASONS = 8


def size(count: int, noun: Noun | None = None) -> str:
    """With a noun, where it could be in doubt what is counted."""
    return f"n = {noun.counted(count)}" if noun else f"n = {count:,}"


@dataclass
class Trail:
    """It is written from the top down."""

    boxes: list[Box] = field(default_factory=list)
    # The side boxes since the last box.
    waiting: list[Box] = field(default_factory=list)

    def leave_out(
        self, reasons: Iterable[tuple[str, int]], noun: Noun | None, heading: str = EXCLUDED
    ) -> None:
        counts: dict[str, int] = {}
        for reason, count in reasons:
            if count:
                counts[reason] = counts.get(reason, 0) + count
        if not counts:
            return
        listed = list(counts.items())
        if len(listed) > MOST_REASONS:
            others = sum(count for _, count in listed[MOST_REASONS - 1 :])
            listed = [*listed[: MOST_REASONS - 1], ("other reasons", others)]
        total = Statement(heading, size(sum(counts.values()), noun))
        details = tuple(Statement(capital(why), size(count)) for why, count in listed)
        self.waiting.append(Box(heading=total, details=details))

    def add(self, words: str, count: str) -> None:
        self.boxes.append(Box(heading=Statement(words, count), side_boxes=tuple(self.waiting)))
        self.waiting = []

    def ending_in(self, branches: Sequence[Box]) -> Box:
        """Its first box, from which all else hangs."""
        assert not self.waiting
        below = tuple(branches)
        for box in reversed(self.boxes):
            below = (replace(box, children=below),)
        return below[0]
