"""The names of a project's analyses, or of an analysis's figures. Capitals tell none apart."""

from collections.abc import Sequence

from roc_app.data.words import fold


def position_of(name: str, names: Sequence[str]) -> int | None:
    folded = [fold(known) for known in names]
    return folded.index(fold(name)) if fold(name) in folded else None


def free_name(stem: str, number: int, names: Sequence[str]) -> str:
    """Such as "Figure 2", with the first number from this one on that is not taken."""
    while position_of(f"{stem} {number}", names) is not None:
        number += 1
    return f"{stem} {number}"


def is_taken_by_another(name: str, names: Sequence[str], position: int) -> bool:
    """For a new name of the one at `position`."""
    return position_of(name, names) not in (None, position)
