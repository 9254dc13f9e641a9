"""The inputs of a calculator, and how their texts are read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from roc_app.core.kinds import Real, Share, Whole
from roc_app.core.options import Option
from roc_app.data.table import Table
from roc_app.errors import InputError

MOST_COUNT = 10**12
# Any nearer to 0 or 1, and the formulas would give rounding errors.
DECIMALS = 9
# A point is no thousands mark here, or 44.000 would be a thousand times too many.
COUNT = re.compile(r"\d+|[1-9]\d{0,2}([,'’ \u00a0\u2009\u202f]\d{3})+", re.ASCII)


class Missing(InputError):
    """A field that is needed is still empty, which is no mistake while a form is being filled."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Field(Option[Any]):
    # Messages quote it, so it is the same in all terms.
    help: str = field(kw_only=False)
    # The text that stands in where none is given.
    default: str = ""
    required: bool = False
    # What the window's boxes hold at first. One that repeats takes exactly this many values.
    examples: tuple[str, ...] = ("",)
    # For one of a few words: what the window calls each.
    choices: Mapping[str, str] | None = None

    def value_of(self, texts: Sequence[str]) -> Any:
        if self.repeats and len(texts) != len(self.examples):
            message = f"Give {len(self.examples)} values: {self.help}."
            raise Missing(message, choice=self.name)
        if not texts and self.required:
            raise Missing(f"Give {self.help}.", choice=self.name)
        if not texts and not self.default:
            return self.off
        try:
            values = tuple(self.kind.read(text.strip(), None) for text in texts or [self.default])
        except InputError as error:
            raise InputError(str(error), choice=self.name) from None
        return values if self.repeats else values[0]


@dataclass(frozen=True)
class Count(Whole):
    def read(self, text: str, table: Table | None) -> int:
        if not COUNT.fullmatch(text):
            raise InputError(f"“{text}” is not a count. Give a whole number, 0 or more.")
        count = float(re.sub(r"\D", "", text))
        if count > MOST_COUNT:
            raise InputError(f"A count can be at most {MOST_COUNT:,}.")
        return int(count)


@dataclass(frozen=True, kw_only=True)
class Between(Real):
    """A number within limits, which may be typed in percent or with a decimal comma."""

    low: float = 0
    high: float = 1
    includes_low: bool = False
    # Follows the refusal of a number that is too low.
    if_low: str = ""

    def _holds(self, value: float) -> bool:
        return self.low < value < self.high or (self.includes_low and value == self.low)

    def read(self, text: str, table: Table | None) -> float:
        if "," in text and COUNT.fullmatch(text):
            raise InputError(f"The comma in “{text}” can be read two ways. Use a point, or none.")
        try:
            value = Share().read(text.replace(",", ".").replace("−", "-").replace(" %", "%"), None)
        except ValueError:
            raise InputError(f"“{text}” is not a number.") from None
        value = round(value, DECIMALS)
        if self._holds(value):
            return value
        lowest = "at least" if self.includes_low else "above"
        message = f"It must be {lowest} {self.low:g} and below {self.high:,g}, not {text}."
        if value <= self.low:
            message += f" {self.if_low}"
        elif value >= 1 >= self.high and self._holds(value / 100):
            message += f" For {value:g}%, give {value / 100:g} or {value:g}%."
        raise InputError(message.strip().replace(" -", " −"))


LEVEL = Field(
    "level",
    Between("P", low=0.5, includes_low=True),
    "the confidence level",
    label="Confidence level",
    default="0.95",
)
