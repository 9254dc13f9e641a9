"""Setting the options that were given, and writing those that are set."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, TypeVar

from roc_app.core.kinds import Switch, splits
from roc_app.core.options import Option
from roc_app.data.table import Table
from roc_app.errors import InputError

T = TypeVar("T")
# The texts that were typed for each option. A switch has one, which is empty.
Given = Mapping[Option[Any], Sequence[str]]
# One use of an option, as `Given` holds it.
Use = tuple[Option[Any], str]


@dataclass(frozen=True, eq=False, kw_only=True)
class FieldOption(Option[Any]):
    """An option that sets a field of a frozen dataclass."""

    # Such as "settings.level". By default it is the option's name.
    path: str = ""

    def value_in(self, target: Any) -> Any:
        return attrgetter(self.path or self.name)(target)

    def set_in(self, target: Any, value: Any) -> Any:
        return _with_field(target, (self.path or self.name).split("."), value)


def _with_field(target: Any, path: list[str], value: Any) -> Any:
    name, *inner = path
    if inner:
        value = _with_field(getattr(target, name), inner, value)
    return replace(target, **{name: value})


def with_given(
    target: T, options: Iterable[Option[Any]], given: Given, table: Table | None = None
) -> T:
    """Those that were not given stay as they are."""
    by_name = {option.name: option for option in given}
    for option in options:
        if option not in given:
            continue
        for name in option.excludes:
            if name in by_name:
                raise InputError(f"Give {option.flag} or {by_name[name].flag}, not both.")
        target = option.set_in(target, option.read(given[option], table))
    return target


def uses_of(options: Iterable[Option[Any]], target: T, default: T) -> Iterator[Use]:
    """What must be given to get `target` from `default`."""
    for option in options:
        if (value := option.value_in(target)) != option.value_in(default):
            texts = [""] if isinstance(option.kind, Switch) else option.write(value)
            yield from ((option, text) for text in texts)


def split_after_column(option: Option[Any], text: str, table: Table) -> tuple[str, str]:
    """COL=REST, where either may itself hold an equals sign."""
    pairs = list(splits(text))
    if not pairs:
        raise InputError(f"{option.flag} needs a column and an equals sign, which “{text}” lacks.")
    name, rest = next((pair for pair in pairs if table.has([pair[0]])), pairs[0])
    return table.column(name).name, rest
