"""What a part of a formula comes to, for every row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from roc_app.core.steps.formulas.exact import Fractions
from roc_app.data.table import Column

# In this order, "and" is the lesser of two answers, and "or" the greater.
NO, UNKNOWN, YES = np.int8(0), np.int8(1), np.int8(2)


@dataclass(frozen=True, eq=False)
class Truth:
    """NO, UNKNOWN or YES: an array, or one answer for all rows."""

    answers: Any

    @classmethod
    def of(cls, holds: Any, unknown: Any = False) -> Self:
        answers = np.asarray(holds).view(np.int8) * YES
        return cls(np.where(unknown, UNKNOWN, answers) if np.any(unknown) else answers)

    def __and__(self, other: "Truth") -> "Truth":
        return Truth(np.minimum(self.answers, other.answers))

    def __or__(self, other: "Truth") -> "Truth":
        return Truth(np.maximum(self.answers, other.answers))

    def __invert__(self) -> "Truth":
        return Truth(YES - self.answers)

    def as_numbers(self) -> Any:
        """1 for yes and 0 for no."""
        numbers = (self.answers == YES).astype(float)
        unknown = self.answers == UNKNOWN
        return np.where(unknown, np.nan, numbers) if np.any(unknown) else numbers


@dataclass(frozen=True, eq=False)
class Plain:
    """Numbers as they were read or typed. Their fractions are found only if arithmetic asks."""

    values: Any

    @cached_property
    def fractions(self) -> Fractions:
        return Fractions.of(self.values)


# A column is read as numbers, words or dates only once its use shows which is meant.
Value: TypeAlias = Truth | Plain | Fractions | Column | str
