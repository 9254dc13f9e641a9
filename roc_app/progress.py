"""How slow work reports its progress, and is stopped."""

from collections.abc import Callable

# Called with the share done. It raises Cancelled to stop the work.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """The work is no longer wanted."""


def unwatched(_done: float) -> None:
    """The progress callback of work that nobody watches."""


def part_of(progress: Progress, index: int, parts: int) -> Progress:
    """For one of several equal parts of the work."""
    return lambda done: progress((index + done) / parts)
