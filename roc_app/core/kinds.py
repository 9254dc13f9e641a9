"""The kinds of value that an option takes: how each is typed, checked and written."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from roc_app.data.table import Table
from roc_app.data.words import number_text
from roc_app.errors import InputError
from roc_app.stats.counts import parse_number

# Gives a column's new name, or None where the column is gone.
Rename = Callable[[str], str | None]
# Gives the new names of some levels of a column.
Relevel = Callable[[str, Sequence[str]], tuple[str, ...]]


@dataclass(frozen=True)
class Kind:
    """Text, taken as it is typed. The other kinds build on it."""

    # Stands for the value in --help.
    placeholder: str = "TEXT"
    saved_as: ClassVar[Any] = str

    def read(self, text: str, table: Table | None) -> Any:
        """Raises ValueError for text that is no such value. `table` is None until it is read."""
        return text

    def check(self, value: Any) -> None:
        """Raises InputError for a value out of range."""

    def write(self, value: Any) -> str:
        return str(value)

    def with_columns(self, value: Any, rename: Rename) -> Any:
        """The value with each column that it names renamed, or None if one is gone."""
        return value


@dataclass(frozen=True)
class Switch(Kind):
    """An option with no value. Giving it sets `sets`."""

    placeholder: str = ""
    sets: bool = True
    saved_as = bool

    def read(self, text: str, table: Table | None) -> bool:
        return self.sets


@dataclass(frozen=True)
class Whole(Kind):
    placeholder: str = "N"
    saved_as = int

    def read(self, text: str, table: Table | None) -> int:
        return int(text)


@dataclass(frozen=True, kw_only=True)
class WholeBetween(Whole):
    low: int
    high: int
    # What the window's control starts at.
    start: int

    def check(self, value: int) -> None:
        if not self.low <= value <= self.high:
            raise InputError(f"Give a whole number from {self.low} to {self.high}, not {value}.")


@dataclass(frozen=True)
class Real(Kind):
    placeholder: str = "X"
    saved_as = float

    def read(self, text: str, table: Table | None) -> float:
        return float(text)

    def write(self, value: float) -> str:
        return number_text(value)


@dataclass(frozen=True)
class Share(Real):
    """A number from 0 to 1, which may be typed in percent."""

    placeholder: str = "P"
    # What the window's control starts at.
    start: float = 0.9
    in_percent: bool = True
    # Raises InputError, in words that fit the option.
    checker: Callable[[float], None] = lambda value: None

    def read(self, text: str, table: Table | None) -> float:
        return parse_number(text)

    def check(self, value: float) -> None:
        self.checker(value)


@dataclass(frozen=True)
class ShareRange(Kind):
    """Two shares. The higher one is 1 unless it is given."""

    placeholder: str = "LOW[,HIGH]"
    start: tuple[float, float] = (0.8, 1)
    saved_as = tuple[float, float]

    def read(self, text: str, table: Table | None) -> tuple[float, float]:
        low, _, high = text.partition(",")
        return parse_number(low), parse_number(high or "1")

    def check(self, value: tuple[float, float]) -> None:
        if not 0 <= value[0] < value[1] <= 1:
            raise InputError("A range lies within 0 to 1, with its lower end first, as in 0.9,1.")

    def write(self, value: tuple[float, float]) -> str:
        return ",".join(map(number_text, value))


@dataclass(frozen=True)
class Thresholds(Kind):
    """A few risks, each of which may be typed in percent."""

    placeholder: str = "P[,P…]"
    start: tuple[float, ...] = (0.05, 0.1, 0.2)
    most: int = 20
    saved_as = tuple[float, ...]

    def read(self, text: str, table: Table | None) -> tuple[float, ...]:
        return tuple(sorted(set(map(parse_number, from_list(text) or [text]))))

    def check(self, value: tuple[float, ...]) -> None:
        if not all(0 < risk < 1 for risk in value):
            raise InputError("A threshold risk lies between 0 and 1. For 10%, give 0.1 or 10%.")
        if len(value) > self.most:
            raise InputError(
                f"Give at most {self.most} thresholds. The decision curve has all between them."
            )

    def write(self, value: tuple[float, ...]) -> str:
        return ",".join(map(number_text, value))


@dataclass(frozen=True)
class OneOf(Kind):
    """One of a few words, each with the value that it stands for."""

    placeholder: str = "NAME"
    values: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def words(cls, *words: str) -> "OneOf":
        return cls("|".join(words), {word: word for word in words})

    def read(self, text: str, table: Table | None) -> str:
        value = self.values.get(text.lower(), text)
        self.check(value)
        return value

    def check(self, value: str) -> None:
        if value not in self.values.values():
            raise InputError(f"“{value}” is not on offer. Choose {' or '.join(self.values)}.")

    def write(self, value: str) -> str:
        return next((word for word, meant in self.values.items() if meant == value), value)


@dataclass(frozen=True)
class ColumnName(Kind):
    placeholder: str = "COL"

    def with_columns(self, value: str, rename: Rename) -> str | None:
        return rename(value)


@dataclass(frozen=True)
class ScoreName(ColumnName):
    """One of the scores in use. The option ends when that score is dropped."""


@dataclass(frozen=True)
class ModalityName(Kind):
    """A level of the column of modalities. The option ends when that column changes."""

    placeholder: str = "LEVEL"


@dataclass(frozen=True)
class LevelAndColumn(Kind):
    """A level of the outcome, with a column. The option ends when the outcome changes."""

    placeholder: str = "LEVEL=COL"
    saved_as = tuple[str, str]

    def read(self, text: str, table: Table | None) -> tuple[str, str]:
        pairs = list(splits(text))
        if not pairs:
            raise ValueError(text)
        known = (pair for pair in pairs if table is not None and table.has([pair[1]]))
        return next(known, pairs[0])

    def write(self, value: tuple[str, str]) -> str:
        return "=".join(value)

    def with_columns(self, value: tuple[str, str], rename: Rename) -> tuple[str, str] | None:
        level, column = value[0], rename(value[1])
        return None if column is None else (level, column)


def splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to part a text at an equals sign, which names and levels may also hold."""
    return ((text[:at], text[at + 1 :]) for at, character in enumerate(text) if character == "=")


def from_list(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in next(csv.reader([text], skipinitialspace=True), []))


def as_list(items: Sequence[str]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="").writerow(items)
    return output.getvalue()
