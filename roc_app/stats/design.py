"""How the rows were sampled."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from roc_app.arrays import Bools, Ints


class Design(ABC):
    @property
    @abstractmethod
    def weights(self) -> Ints | None:
        """How many people each row stands for, all above zero. None means one each."""

    @abstractmethod
    def take(self, rows: Ints | Bools) -> "Design":
        """The design of some of the rows, given by position or by a mask."""


@dataclass(frozen=True, eq=False)
class Independent(Design):
    """Each row is one person, or `counts` identical people, sampled apart from all others."""

    counts: Ints | None = None

    @property
    def weights(self) -> Ints | None:
        return self.counts

    def take(self, rows: Ints | Bools) -> "Independent":
        return self if self.counts is None else Independent(self.counts[rows])
