"""One line of the self-test."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    find: Callable[[], object]
    expected: object = True

    def fault(self) -> str | None:
        """In ASCII, which any console can show."""
        try:
            found = self.find()
        except Exception as error:
            # One missing module should not hide the next.
            return ascii(error)
        return None if found == self.expected else f"found {found!a}, not {self.expected!a}"
