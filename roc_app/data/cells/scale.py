"""A score's own units: how its values are written and typed."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

import pyarrow as pa

from roc_app.data.cells.compounds import Form
from roc_app.data.cells.numbers import Notation, read_numbers
from roc_app.data.words import fold, level_key, name_with_unit, number_text, quoted
from roc_app.errors import InputError

_AS_PRINTED = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-][0-9]+)?")


@dataclass(frozen=True, eq=False)
class Scale:
    # The values that stand for a word or a lab limit.
    labels: Mapping[float, str] = field(default_factory=dict)
    # True where the values are only the ranks of words.
    words: bool = False
    # The unit that the cells carry.
    unit: str = ""
    # The file's decimal mark, which decides what a typed 1,234 means.
    decimal: str | None = None
    # The unit that the user gave, and the user's names for numeric codes. They change no value.
    given_unit: str = ""
    code_names: Mapping[float, str] = field(default_factory=dict)
    # For titres and durations.
    form: Form | None = None

    @property
    def has_round_values(self) -> bool:
        """Not words, nor titres and durations: 1:100 is no dilution, and 4,000 s is not round."""
        return not self.words and self.form is None

    @property
    def shown_unit(self) -> str:
        return "" if self.words else self.given_unit or self.unit

    @property
    def limits(self) -> dict[float, str]:
        """The values that stand for a cell such as `<3` or `>60`, each with that sign."""
        numbered = ((value, text) for value, text in self.labels.items() if math.isfinite(value))
        return {} if self.words else {value: text[0] for value, text in numbered if text[0] in "<>"}

    def with_unit(self, text: str) -> str:
        """A value's text as a sentence gives it: 12 mg/L, or 12%."""
        unit = self.shown_unit
        if not unit or self.form:
            return text
        return text.removesuffix("%") + (unit if unit == "%" else f" {unit}")

    def heading(self, name: str) -> str:
        return name_with_unit(name, self.shown_unit)

    def text(self, value: float) -> str:
        if value in self.labels:
            return self.labels[value]
        if self.form:
            return self.form.text(value)
        return number_text(value) + ("%" if self.unit == "%" else "")

    def json(self, value: float | None) -> float | str | None:
        """Strict JSON has no infinity, and a word or a limit is no number."""
        if value is None or (value not in self.labels and math.isfinite(value)):
            return value
        return self.text(value)

    def parse(self, text: str) -> float:
        """A typed cutoff."""
        if not self.words and _AS_PRINTED.fullmatch(number := text.replace("−", "-")):
            return float(number)
        for value, label in (*self.labels.items(), *self.code_names.items()):
            if level_key(label).replace(" ", "") == level_key(text).replace(" ", ""):
                return value
        if self.words:
            raise InputError(
                f"The cutoff must be one of {quoted(self.labels.values())}.", choice="cutoff"
            )
        if self.form and not text.lstrip().startswith(("<", ">")):
            in_form = float(self.form.values(pa.array([text.strip()], pa.large_string()))[0])
            if not math.isnan(in_form):
                return in_form
        text = text.removesuffix(self.given_unit).strip()
        # Cutoffs are printed with a decimal point, so a point always is one.
        notation = Notation("." if "." in text else self.decimal)
        try:
            read = read_numbers(pa.array([text], pa.large_string()), notation)
        except InputError:
            raise InputError(
                f"“{text}” can be read in two ways. Type it with a decimal point and no comma.",
                choice="cutoff",
            ) from None
        value = float(read.values[0])
        limit = unit = ""
        if len(read.marked):
            limit = read.limits[0].as_py()
            unit = read.units[0].as_py()
        if math.isnan(value) or fold(unit) not in ("", "%", fold(self.unit)):
            raise InputError(f"The cutoff “{text}” is not a number.", choice="cutoff")
        if limit:
            raise InputError(
                f"Type the cutoff without “{limit}”: the score’s direction sets that.",
                choice="cutoff",
            )
        if unit == "%" and self.unit != "%":
            return float(Decimal(repr(value)) / 100)
        return value
