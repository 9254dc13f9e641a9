"""What the user should know before trusting a result."""

from collections.abc import Callable
from dataclasses import dataclass, field

from roc_app.core.spec import Spec


@dataclass(frozen=True)
class Offer:
    """A change that one click makes."""

    label: str
    change: Callable[[Spec], Spec] = field(compare=False)
    # What does the same on the command line.
    option: str


@dataclass(frozen=True)
class Notice:
    text: str
    offers: tuple[Offer, ...] = ()
    # It quotes the user's cells, which a report must not hold.
    private: bool = False
