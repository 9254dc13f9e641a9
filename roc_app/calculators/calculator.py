"""What a calculator is, and what it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from roc_app.calculators.fields import Field
from roc_app.command import terms
from roc_app.command.given import Given
from roc_app.core.charts.description import Chart
from roc_app.core.feature import Data
from roc_app.core.references import Reference
from roc_app.core.tables import ResultTable
from roc_app.errors import InputError
from roc_app.stats.terms import CLINICAL, Phrase, Terms

# By the field's name. One that is empty, and has no default, is None.
Values = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Worked:
    """A calculator's result."""

    title: str
    headline: str
    tables: list[ResultTable]
    # For a protocol or a paper. It cites the references by their number.
    paragraph: str
    references: Sequence[Reference]
    chart: Chart | None
    caption: str
    data: Data
    notices: Sequence[str] = ()

    @property
    def numbered_references(self) -> list[str]:
        return [f"{number}. {work}" for number, work in enumerate(self.references, 1)]

    def chart_to_draw(self) -> Chart:
        if self.chart is None:
            raise InputError(f"There is no curve to draw. {self.headline}")
        return self.chart

    @property
    def text_to_copy(self) -> str:
        return "\n".join([self.paragraph, "", *self.numbered_references])


@dataclass(frozen=True, eq=False)
class Calculator:
    key: str
    title: Phrase
    about: str
    fields: tuple[Field, ...]
    calculate: Callable[[Values, Terms], Worked]

    def work(self, given: Given) -> Worked:
        """The `choice` of an InputError is the name of the field that is at fault."""
        given_fields = {field.name: field for field in self.fields if field in given}
        excluded = {name: field for field in given_fields.values() for name in field.excludes}
        values: Values = {}
        for field in self.fields:
            other = excluded.get(field.name)
            if other and field in given:
                message = f"Leave it out, or leave out “{other.name}”: they exclude each other."
                raise InputError(message, choice=field.name)
            values[field.name] = None if other else field.value_of(given.get(field, ()))
        return self.calculate(values, terms.given_or(CLINICAL, given))
