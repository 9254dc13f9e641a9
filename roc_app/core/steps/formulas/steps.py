"""The steps that use a formula: keeping the rows that meet a condition, and adding a column."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from roc_app.core.kinds import Kind, Relevel, Rename, splits
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile
from roc_app.core.steps.formulas.evaluator import decide, work_out
from roc_app.core.steps.formulas.operands import Remarks
from roc_app.core.steps.formulas.parser import parse
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tree import Name, columns_in, with_columns, with_levels
from roc_app.core.steps.formulas.values import NO, UNKNOWN, YES
from roc_app.core.steps.moved_cells import said_of, with_meanings
from roc_app.core.steps.step import Step
from roc_app.data.table import Table
from roc_app.data.words import fold
from roc_app.errors import InputError

WHERE = Option[str](
    "where", Kind("EXPR"), "keep the rows that meet a condition, such as 'age >= 18'", repeats=True
)
DERIVE = Option[str](
    "derive", Kind("NAME=EXPR"), "add a column, such as 'ratio=[CSF glucose] / blood'", repeats=True
)


@dataclass(frozen=True)
class Where(Step):
    condition: str

    kind = "where"
    options = (WHERE,)

    def __post_init__(self) -> None:
        parse(self.condition)

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        return cls(given[WHERE][0])

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        yield WHERE, self.condition

    @property
    def needs(self) -> tuple[str, ...]:
        return columns_in(parse(self.condition))

    @property
    def narrative(self) -> str:
        return f"The analysis was restricted to {_typeset(self.condition)}"

    @property
    def sentence(self) -> str:
        return f"Restricted to {_typeset(self.condition)}"

    @property
    def wordings(self) -> tuple[str, ...]:
        """Each text of a report that quotes the formula."""
        return self.sentence, self.narrative, self._subject, *self._reasons

    @property
    def _subject(self) -> str:
        return f"In the condition {_typeset(self.condition)}"

    @property
    def _reasons(self) -> tuple[str, str]:
        condition = _typeset(self.condition)
        return f"not meeting {condition}", f"unknown whether {condition}"

    def named_as_in(self, table: Table) -> Self:
        return self.with_columns(_names_in(table))

    def with_columns(self, rename: Rename) -> Self:
        return replace(self, condition=_renamed(self.condition, rename))

    def with_levels(self, relevel: Relevel) -> Self:
        return replace(self, condition=_relevelled(self.condition, relevel))

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        return self._filtered(table, replayed=False)

    def apply_to_validation(
        self, table: Table, files: Mapping[SecondFile, Table], development: Table
    ) -> Table:
        return self._filtered(table, replayed=True)

    def _filtered(self, table: Table, *, replayed: bool) -> Table:
        answers, remarks = decide(parse(self.condition), table, replayed=replayed)
        condition = _typeset(self.condition)
        if not (answers == YES).any():
            raise InputError(f"No row of “{table.name}” meets the condition {condition}.")
        unmet, unknown = self._reasons
        table = _with_remarks(table, self._subject, remarks)
        table = table.leaving_out(answers == NO, unmet)
        return table.leaving_out(answers[answers != NO] == UNKNOWN, unknown)


@dataclass(frozen=True)
class Derive(Step):
    name: str
    formula: str

    kind = "derive"
    options = (DERIVE,)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("The new column needs a name.")
        parse(self.formula)

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        text = given[DERIVE][0]
        for name, formula in splits(text):
            name = name.strip()
            if not name.startswith("["):
                if not name.endswith(("<", ">", "!")):
                    return cls(name, formula.strip())
                break
            # A name with an equals sign is in brackets, which end at a ] that is not doubled.
            inside = name[1:-1]
            if name.endswith("]") and "]" not in inside.replace("]]", ""):
                return cls(inside.replace("]]", "]"), formula.strip())
        raise InputError(f"--derive takes NAME=EXPR, such as ratio=a/b, not “{text}”.")

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        is_plain = not set(self.name) & set("=[<>!") and self.name == self.name.strip()
        yield DERIVE, f"{self.name if is_plain else as_text(Name(self.name))}={self.formula}"

    @property
    def needs(self) -> tuple[str, ...]:
        return columns_in(parse(self.formula))

    @property
    def makes(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def narrative(self) -> str:
        return f"The variable “{self.name}” was calculated as {_typeset(self.formula)}"

    @property
    def sentence(self) -> str:
        return f"“{self.name}” calculated as {_typeset(self.formula)}"

    @property
    def wordings(self) -> tuple[str, ...]:
        """Each text of a report that quotes the formula."""
        return self.sentence, self.narrative

    def named_as_in(self, table: Table) -> Self:
        return self.with_columns(_names_in(table))

    def with_columns(self, rename: Rename) -> Self:
        return replace(self, formula=_renamed(self.formula, rename))

    def with_levels(self, relevel: Relevel) -> Self:
        return replace(self, formula=_relevelled(self.formula, relevel))

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        return self._with_column(table, replayed=False)

    def apply_to_validation(
        self, table: Table, files: Mapping[SecondFile, Table], development: Table
    ) -> Table:
        return self._with_column(table, replayed=True)

    def _with_column(self, table: Table, *, replayed: bool) -> Table:
        if fold(self.name) in map(fold, table.names):
            raise InputError(
                f"“{table.name}” already has a column “{self.name}”. Give the new one another name."
            )
        worked = work_out(parse(self.formula), table, replayed=replayed)
        column = replace(worked.column, name=self.name, aliases=(), former_names=(), description="")
        table = _with_remarks(table, f"In “{self.name}”", worked.remarks)
        if worked.column in table.columns:
            table = with_meanings(table, self.name, said_of(table, worked.column))
        return replace(table, columns=(*table.columns, column))


def _typeset(formula: str) -> str:
    return as_text(parse(formula), typeset=True)


def _names_in(table: Table) -> Rename:
    def in_table(name: str) -> str | None:
        column = table.find(name)
        return None if column is None else column.name

    return in_table


def _renamed(formula: str, rename: Rename) -> str:
    """The user's own text, unless a name in it has to change."""
    tree = parse(formula)
    renamed = with_columns(tree, lambda name: rename(name) or name)
    return formula if renamed == tree else as_text(renamed)


def _relevelled(formula: str, relevel: Relevel) -> str:
    tree = parse(formula)
    changed = with_levels(tree, relevel)
    return formula if changed == tree else as_text(changed)


def _with_remarks(table: Table, subject: str, remarks: Remarks) -> Table:
    return replace(
        table,
        description=(*table.description, *remarks.details),
        notices=(*table.notices, *(f"{subject}: {text}" for text in remarks.notices)),
        private_notices=(*table.private_notices, *remarks.private_notices),
    )
