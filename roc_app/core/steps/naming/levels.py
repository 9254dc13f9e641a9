"""Other names for a column's levels."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from roc_app.core.kinds import Kind, Relevel
from roc_app.core.options import Option
from roc_app.core.spec import OTHERS
from roc_app.core.steps.naming.columns import ColumnNaming
from roc_app.core.steps.naming.syntax import QUOTED, column_and_rest, misspelt, unquoted, written
from roc_app.data.levels import BLANK, read_levels
from roc_app.data.table import Column, Table, by_new_name
from roc_app.data.words import in_a_row, level_key, quoted
from roc_app.errors import InputError

RENAME_LEVEL = Option[str](
    "rename_level",
    Kind("COL:OLD=NEW[,OLD=NEW]"),
    "rename levels. Levels that get the same name are merged",
    repeats=True,
)
# A comma ends a new name only where another pair follows.
_PAIR = re.compile(f"({QUOTED}|[^=]+)=({QUOTED}|.*?)(?:,(?=(?:{QUOTED}|[^,=]+)=)|\\Z)", re.DOTALL)


@dataclass(frozen=True)
class RenameLevels(ColumnNaming):
    """The cells stay as they are, so numeric codes still serve as a score."""

    # Each is a level, by its name or its code, with its new name.
    names: tuple[tuple[str, str], ...]

    kind = "rename_levels"
    options = (RENAME_LEVEL,)

    def __post_init__(self) -> None:
        if not self.names:
            raise InputError(f"Give a level of “{self.column}” a new name.")
        new_names: dict[str, set[str]] = {}
        for old, new in self.names:
            new_names.setdefault(level_key(old), set()).add(new)
        for old, new in self.names:
            if not new.strip() or new in (OTHERS, BLANK):
                raise InputError(f"Choose another name for the level “{old}” of “{self.column}”.")
            if len(new_names[level_key(old)]) > 1:
                raise InputError(f"The level “{old}” of “{self.column}” is given two names.")

    @classmethod
    def from_options(cls, given: Mapping[Option[Any], Sequence[str]]) -> Self:
        text = given[RENAME_LEVEL][0]
        column, rest = column_and_rest(RENAME_LEVEL, text, ":")
        names = []
        while rest:
            pair = _PAIR.match(rest)
            if pair is None:
                raise misspelt(RENAME_LEVEL, text)
            names.append((unquoted(pair[1]), unquoted(pair[2])))
            rest = rest[pair.end() :]
        return cls(column, tuple(names))

    def as_options(self) -> Iterator[tuple[Option[Any], str]]:
        pairs = (f"{written(old, '=,')}={written(new, '=,')}" for old, new in self.names)
        yield RENAME_LEVEL, f"{written(self.column, ':')}:{','.join(pairs)}"

    def new_names(self, level: str) -> list[str]:
        return [new for old, new in self.names if level_key(old) == level_key(level)]

    def old_names(self, level: str) -> list[str]:
        return [old for old, new in self.names if level_key(new) == level_key(level)]

    def unmerged_names(self, column: str, levels: Sequence[str]) -> tuple[str, ...]:
        """The new names of these levels, but for those that are now only a part of a level."""
        if column != self.column:
            return tuple(levels)
        groups = by_new_name(self.names).items()
        alone = {level_key(olds[0]): new for new, olds in groups if len(olds) == 1}
        return tuple(alone.get(level_key(level), level) for level in levels)

    @property
    def record(self) -> str:
        merges = {new: olds for new, olds in by_new_name(self.names).items() if len(olds) > 1}
        return self._in_words(merges) if merges else ""

    @property
    def narrative(self) -> str:
        merges = [
            f"{_listed(olds)} were merged as “{new}”"
            for new, olds in by_new_name(self.names).items()
            if len(olds) > 1
        ]
        return f"In “{self.column}”, {'; '.join(merges)}"

    @property
    def sentence(self) -> str:
        return self._in_words(by_new_name(self.names))

    def _in_words(self, groups: Mapping[str, Sequence[str]]) -> str:
        parts = (
            f"{_listed(olds)} {'merged as' if len(olds) > 1 else 'renamed'} “{new}”"
            for new, olds in groups.items()
        )
        return f"In “{self.column}”, {'; '.join(parts)}"

    def named_as_in(self, table: Table) -> Self:
        """Also lists a level that keeps its name and takes in others, as that is a merge too."""
        column = table.column(self.column)
        levels = read_levels(table, column)
        names = [
            (level.name if (level := levels.find(old)) else old, new) for old, new in self.names
        ]
        takers = {level_key(new) for _, new in names} - {level_key(old) for old, _ in names}
        joined = [(name, name) for name in levels.names if level_key(name) in takers]
        return replace(self, column=column.name, names=(*joined, *names))

    def with_levels(self, relevel: Relevel) -> Self:
        # Levels that an earlier step now merges keep one of their names.
        names = {now: new for old, new in self.names for now in relevel(self.column, [old])}
        return replace(self, names=tuple(names.items()))

    def check_levels(self, table: Table) -> None:
        """Not part of `apply`, as a validation file or an updated one may well lack a level."""
        levels = read_levels(table, table.column(self.column))
        for old, _ in self.names:
            levels.level(old)

    def changed(self, column: Column, table: Table) -> Column:
        return replace(column, renamings=(*column.renamings, self.names))


def _listed(levels: Sequence[str]) -> str:
    return in_a_row([quoted([level]) for level in levels])
