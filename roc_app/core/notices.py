"""What the user should know before trusting a result."""

from collections.abc import Callable
from dataclasses import dataclass, field

from roc_app.core.project import Project
from roc_app.core.spec import Spec


@dataclass(frozen=True)
class Offer:
    """A change that one click makes."""

    label: str
    change: Callable[[Project], Project] = field(compare=False)
    # What does the same on the command line.
    option: str

    @classmethod
    def of_spec(cls, label: str, change: Callable[[Spec], Spec], option: str) -> "Offer":
        """One that changes only the current analysis."""
        return cls(label, lambda project: project.with_spec(change(project.spec)), option)


@dataclass(frozen=True)
class Notice:
    text: str
    offers: tuple[Offer, ...] = ()
    # It quotes the user's cells, which a report must not hold.
    private: bool = False
