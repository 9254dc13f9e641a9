"""Long to wide: a row for each id, and a column for each analyte, visit or model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.kinds import Kind, Rename, splits
from roc_app.core.options import Option
from roc_app.core.spec import SecondFile, Spec
from roc_app.core.steps.reshaping.cells import NO_ROW, has_value, picked, unchunked
from roc_app.core.steps.reshaping.ids import ON, Groups, named
from roc_app.core.steps.step import Step
from roc_app.data import limits
from roc_app.data.levels import Levels, read_levels
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of, fold, quoted
from roc_app.errors import InputError

WIDEN = Option[str](
    "widen",
    Kind("NAMES=VALUES"),
    "make a column for each level of the column NAMES, filled from the column VALUES",
    repeats=True,
)
_MOVED = " (before widening)"


@dataclass(frozen=True)
class Widen(Step):
    names: str
    values: str
    # Empty where there is no id, and each level lists the same people in the same order.
    on: str = ""

    kind = "widen"
    options = (WIDEN, ON)

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        (text,) = given[WIDEN]
        names, _, values = text.partition("=")
        if not names or not values:
            raise InputError(f"{WIDEN.flag} takes NAMES=VALUES, as in test=result, not “{text}”.")
        return cls(names, values, given.get(ON, [""])[0])

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        yield WIDEN, f"{self.names}={self.values}"
        if self.on:
            yield ON, self.on

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.names, self.values, self.on)))

    def inputs_for(self, names: Sequence[str]) -> list[str]:
        return [*self.needs, *(name.removesuffix(_MOVED) for name in names)]

    @property
    def narrative(self) -> str:
        return f"The table was widened to {self._shape}"

    @property
    def sentence(self) -> str:
        return f"Widened to {self._shape}"

    @property
    def _shape(self) -> str:
        rows = f"a row for each “{self.on}”" if self.on else "rows matched by their order"
        return f"a column of “{self.values}” for each “{self.names}”, with {rows}"

    def named_as_in(self, table: Table) -> Self:
        # A name may itself hold an equals sign.
        known = filter(table.has, splits(f"{self.names}={self.values}"))
        names, values = next(known, (self.names, self.values))
        on = table.column(self.on).name if self.on else ""
        return replace(
            self, names=table.column(names).name, values=table.column(values).name, on=on
        )

    def with_columns(self, rename: Rename) -> Self:
        names, values, on = (rename(name) or name for name in (self.names, self.values, self.on))
        return replace(self, names=names, values=values, on=on)

    def apply(self, table: Table, files: Mapping[SecondFile, Table]) -> Table:
        used = {table.column(name).name for name in self.needs}
        if len(used) < len(self.needs):
            raise InputError("The names, the values and the ids need a column each.")
        table, levels, groups = self._grouped(table)
        limits.check_shape(len(groups), len(levels.named))
        values = table.column(self.values)
        values = replace(
            unchunked(values), aliases=(), former_names=(), description="", widened_from=values.name
        )
        wide = [
            replace(picked(values, rows), name=level.name)
            for level, rows in zip(levels.named, self._rows(table, levels, groups), strict=True)
        ]
        carried, varying = self._carried(table, groups)
        if not self.on and table.has_all_columns and not any(map(_is_shuffled, carried)):
            raise self._no_plain_order()
        taken = {fold(column.name) for column in wide}
        carried = [
            replace(c, name=c.name + _MOVED) if fold(c.name) in taken else c for c in carried
        ]
        notices = table.notices
        if varying:
            who = f"the rows of one “{self.on}”" if self.on else "the rows that were matched"
            notices += (f"Widening left out {quoted(varying)}, on which {who} disagree.",)
        merged = f"{count_of(len(table), 'row')} merged into {len(groups):,}"
        parts = InputError(
            f"“{values.name}” has been widened into {quoted(levels.names)}. Name one of those."
        )
        return replace(
            table.without({**varying, values.name: parts}),
            columns=(*carried, *wide),
            row_numbers=table.row_numbers[groups.first],
            description=(*table.description, merged),
            notices=notices,
        )

    def _grouped(self, table: Table) -> tuple[Table, Levels, Groups]:
        """Without the rows that have no name or no id."""
        levels = read_levels(table, table.column(self.names))
        if not levels.named:
            raise InputError(f"“{levels.column}” is empty, so it cannot name columns.")
        unnamed = (levels.codes < 0) | (levels.codes >= len(levels.named))
        with_names = table.leaving_out(unnamed, f"no name in “{levels.column}”")
        rest, groups = Groups.by_id(with_names, self.on) if self.on else (with_names, None)
        if rest is not table:
            levels = read_levels(rest, rest.column(self.names))
        return rest, levels, self._by_order(levels) if groups is None else groups

    def _by_order(self, levels: Levels) -> Groups:
        sizes = {level.rows for level in levels.named}
        if len(sizes) > 1:
            raise self._no_plain_order()
        size = sizes.pop()
        place = np.empty(len(levels.codes), dtype=np.int64)
        place[np.argsort(levels.codes, kind="stable")] = np.tile(np.arange(size), len(levels.named))
        return Groups.of_codes(place, size)

    def _no_plain_order(self) -> InputError:
        return InputError(
            f"Nothing shows that each “{self.names}” lists the same people in the same order, so "
            "widening needs the column with their ids.",
            choice="on",
        )

    def _rows(self, table: Table, levels: Levels, groups: Groups) -> Ints:
        """For each level, each group's row."""
        places = levels.codes.astype(np.int64) * len(groups) + groups.of_row
        rows = np.full(len(levels.named) * len(groups), NO_ROW)
        rows[places] = np.arange(len(table))
        if np.count_nonzero(rows != NO_ROW) < len(table):
            repeats = np.flatnonzero(rows[places] != np.arange(len(table)))
            ids = table.column(self.on)
            pairs = dict.fromkeys(
                f"“{ids.cell(row)}” with “{levels.named[levels.codes[row]].name}”"
                for row in repeats[:5]
            )
            raise InputError(
                f"Widening needs one row for each “{ids.name}” and “{levels.column}”, but there "
                f"are {count_of(len(repeats), 'row')} too many, such as for {', '.join(pairs)}. "
                "Keep one of each first."
            )
        return rows.reshape(len(levels.named), len(groups))

    def _carried(self, table: Table, groups: Groups) -> tuple[list[Column], dict[str, InputError]]:
        """The columns that have one value for each id, and why each of the others is left out."""
        widened = (table.column(self.names), table.column(self.values))
        ids = table.column(self.on) if self.on else None
        carried, varying = [], {}
        for column in table.columns:
            if column is ids:
                carried.append(column.take(groups.first))
            elif column not in widened:
                column = unchunked(column)
                filled = has_value(table, column)
                chosen = groups.choose(filled)
                if rows := groups.disagreeing(column, filled, chosen):
                    varying[column.name] = _disagreement(table, column, ids, rows)
                else:
                    carried.append(column.take(chosen))
        return carried, varying


def with_widened_scores(spec: Spec, table: Table) -> Spec:
    """A score that has been widened stands for each of its columns."""
    scores = []
    for score in spec.scores:
        is_gone = table.find(score.column) is None
        columns = table.columns if is_gone else ()
        parts = [c.name for c in columns if fold(c.widened_from) == fold(score.column)]
        scores += [replace(score, column=name) for name in parts] or [score]
    return replace(spec, scores=tuple(scores))


def _disagreement(table: Table, column: Column, ids: Column | None, rows: list[int]) -> InputError:
    if ids is None:
        who = f"Row {table.row_numbers[rows[0]]} and those matched to it"
    else:
        who = f"The rows of {named(ids, rows)}"
    return InputError(
        f"{who} disagree on “{column.name}”, so the widened table has no one value for it. Mend "
        "those rows, or leave them out before widening."
    )


def _is_shuffled(column: Column) -> bool:
    """Whether it keeps coming back to earlier values. Sorted lists would agree for any people."""
    cells = column.slice(0, 100_000).values()
    runs = 1 + sum(cell != before for before, cell in pairwise(cells))
    return runs > len(set(cells)) + 1
