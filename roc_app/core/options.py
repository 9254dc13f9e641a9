"""An option, declared once for the command line, Python, the window and the project."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from roc_app.core.kinds import Kind, Rename, Switch
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.stats.terms import Phrase

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Option(Generic[T]):
    """`name` is its keyword in Python and its key in a project, and makes its flag."""

    name: str
    kind: Kind
    help: Phrase
    _: KW_ONLY
    # It may be given several times, and its value is a tuple.
    repeats: bool = False
    # Its name in the window. Without one, it gets no control on its feature's tab.
    label: Phrase = ""
    # The names of the options that cannot be on together with it.
    excludes: tuple[str, ...] = ()
    # The name of the option without which it would do nothing.
    needs: str = ""
    # Whether its control is of any use with this Spec and this table.
    is_offered: Callable[[Any, Table], bool] = lambda spec, table: True
    # Further changes to the Spec, which follow from giving it.
    then: Callable[[Any], Any] = lambda spec: spec

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def off(self) -> Any:
        """Its value where it was not given."""
        if self.repeats:
            return ()
        return False if isinstance(self.kind, Switch) else None

    @property
    def saved_as(self) -> Any:
        item = self.kind.saved_as
        return tuple[item, ...] if self.repeats else item  # type: ignore[valid-type]

    def value_in(self, spec: Any) -> Any:
        return spec.get(self)

    def set_in(self, spec: Any, value: Any) -> Any:
        return self.then(spec.with_option(self, value))

    def is_off(self, value: object) -> bool:
        # Not ==, by which 0 would pass for False.
        return value is self.off or value == ()

    def read(self, texts: Sequence[str], table: Table | None) -> Any:
        values = tuple(self._read_one(text, table) for text in texts)
        return values if self.repeats else values[0]

    def _read_one(self, text: str, table: Table | None) -> Any:
        try:
            return self.kind.read(text, table)
        except InputError as error:
            raise InputError(f"{self.flag}: {error}") from None
        except ValueError:
            message = f"{self.flag} takes {self.kind.placeholder}, not “{text}”."
            raise InputError(message) from None

    def check(self, value: Any) -> None:
        for item in self._items(value):
            self.kind.check(item)

    def write(self, value: Any) -> list[str]:
        return [self.kind.write(item) for item in self._items(value)]

    def with_columns(self, value: Any, rename: Rename) -> Any:
        """It goes off if a column that it names is gone."""
        items = tuple(self.kind.with_columns(item, rename) for item in self._items(value))
        if None in items:
            return self.off
        return items if self.repeats else items[0]

    def _items(self, value: Any) -> tuple[Any, ...]:
        return tuple(value) if self.repeats else (value,)


@dataclass(frozen=True)
class OptionValues:
    """The options that are on, in the order of their names, so that equal choices are equal."""

    pairs: tuple[tuple[Option[Any], Any], ...] = ()

    def with_value(self, option: Option[Any], value: Any) -> "OptionValues":
        values = dict(self.pairs)
        values.pop(option, None)
        if not option.is_off(value):
            option.check(value)
            values = {other: v for other, v in values.items() if other.name not in option.excludes}
            values[option] = value
        return OptionValues(tuple(sorted(values.items(), key=lambda pair: pair[0].name)))

    def where(self, keeps: Callable[[Option[Any], Any], bool]) -> "OptionValues":
        return OptionValues(tuple(pair for pair in self.pairs if keeps(*pair)))

    def without_kind(self, kind: type[Kind]) -> "OptionValues":
        return self.where(lambda option, _: not isinstance(option.kind, kind))

    def with_each_of_kind(self, kind: type[Kind], change: Callable[[Any], Any]) -> "OptionValues":
        pairs = (
            (option, change(value) if isinstance(option.kind, kind) else value)
            for option, value in self.pairs
        )
        return OptionValues(tuple(pairs))

    def with_columns(self, rename: Rename) -> "OptionValues":
        pairs = tuple((option, option.with_columns(value, rename)) for option, value in self.pairs)
        return OptionValues(pairs).where(lambda option, value: not option.is_off(value))
