"""What a flow diagram is made of: boxes of words, joined by arrows."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    words: str
    # Such as "n = 12". It follows the words in brackets, and is kept on one line if it can be.
    count: str = ""


@dataclass(frozen=True, kw_only=True)
class Box:
    heading: Statement | None = None
    details: tuple[Statement, ...] = ()
    # What branches off to the side of the arrow that leads to it.
    side_boxes: tuple["Box", ...] = ()
    children: tuple["Box", ...] = ()

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (self.heading, *self.details) if self.heading else self.details

    def with_all_below(self) -> Iterator["Box"]:
        yield from self.side_boxes
        yield self
        for child in self.children:
            yield from child.with_all_below()


@dataclass(frozen=True)
class Diagram:
    # The boxes that no arrow leads to.
    roots: tuple[Box, ...]

    @property
    def texts(self) -> list[str]:
        boxes = (box for root in self.roots for box in root.with_all_below())
        return [f"{one.words} {one.count}" for box in boxes for one in box.statements]
