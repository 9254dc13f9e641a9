"""How slow work reports its progress, and is stopped."""

from collections.abc import Callable

# Called with the share done. It raises Cancelled to stop the work.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """The work is no longer wanted."""


def unwatched(_done: float) -> None:
    """The progress callback of work that nobody watches."""


def part_of(progress: Progress, index: int, parts: int, length: int = 1) -> Progress:
    """For one of several equal parts of the work, or for `length` of them in a row."""
    return lambda done: progress((index + done * length) / parts)
