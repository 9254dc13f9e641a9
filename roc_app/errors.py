"""Problems that the user can mend."""

from collections.abc import Sequence
from dataclasses import dataclass


class InputError(ValueError):
    """Bad input. The message names the cause and what to do.

    `choice` names the setting that mends it, so that the window can point at the control and
    the command line at the option. `column` is the one that the setting is for.
    """

    def __init__(
        self, message: str, *, choice: str | None = None, column: str | None = None
    ) -> None:
        super().__init__(message)
        self.choice, self.column = choice, column


def why_unreadable(error: OSError) -> str:
    """Windows says only "Permission denied" of a file that another program has locked."""
    if isinstance(error, PermissionError):
        return (
            "It is open in another program, such as Excel, or you may not read it. "
            "Close it there and try again, or open a copy."
        )
    return f"{error.strerror or error}."


@dataclass(frozen=True)
class Answer:
    """One reading of an open question: a button in the window, and options elsewhere."""

    label: str
    # Each is an option's name with the text that would be typed for it. A switch has no text.
    options: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, label: str, **options: str) -> "Answer":
        return cls(label, tuple(options.items()))

    def texts(self) -> dict[str, list[str]]:
        """By the option's name."""
        found: dict[str, list[str]] = {}
        for name, text in self.options:
            found.setdefault(name, []).append(text)
        return found


class Question(InputError):
    """The input can be read in ways that change the result. The likeliest answers come first."""

    def __init__(
        self, message: str, answers: Sequence[Answer], *, choice: str | None = None
    ) -> None:
        super().__init__(message, choice=choice)
        self.answers = tuple(answers)
