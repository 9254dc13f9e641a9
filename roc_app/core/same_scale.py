"""Checks that a validation file holds other people, measured in the same way."""

from collections.abc import Iterable

from roc_app.core.identifiers import column_named
from roc_app.core.steps.reshaping.second_files import is_same_table
from roc_app.data.scores import ScoreColumn
from roc_app.data.table import Table
from roc_app.data.words import fold
from roc_app.errors import InputError


def check_other_people(first: Table, second: Table) -> None:
    if is_same_table(first, second):
        raise InputError("These are the development data again. Choose another file or sheet.")


def check_names(second: Table, names: Iterable[str]) -> None:
    """A column such as “3”, for the third visit, must not be taken for the third column."""
    for name in filter(str.isdecimal, names):
        if second.has([name]) and column_named(second, name) is None:
            raise InputError(f"There is no column “{name}”.")


def check_columns(first: ScoreColumn, second: ScoreColumn) -> None:
    if first.scale.words != second.scale.words:
        now, was = ("words", "numbers") if second.scale.words else ("numbers", "words")
        raise InputError(f"“{first.name}” holds {now}, not {was}. Code it alike in both files.")
    if first.scale.form is not second.scale.form:
        raise InputError(
            f"“{first.name}” is written like {second.scale.text(80)}, not like "
            f"{first.scale.text(80)}. Write it alike in both files."
        )
    was, now = _unit(first, second), _unit(second, first)
    if was and now and fold(was) != fold(now):
        raise InputError(
            f"“{first.name}” is in {now}, not in {was}. Use the same unit in both files."
        )


def _unit(column: ScoreColumn, other: ScoreColumn) -> str:
    """In words. Empty where the column does not tell."""
    if column.scale.unit:
        return f"“{column.scale.unit}”"
    return "fractions" if other.scale.unit == "%" and not (column.values > 1).any() else ""
