"""Python's keyword arguments as the command line's options."""

import difflib
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from roc_app.command.given import Given
from roc_app.command.per_score import ORDER, ZONES
from roc_app.core.kinds import Switch, as_list
from roc_app.core.options import Option
from roc_app.core.steps.naming.levels import RENAME_LEVEL, RenameLevels
from roc_app.errors import InputError

# `class` cannot be a keyword.
_OTHER_NAMES = {"classes": "class", "class_": "class"}


def as_given(keywords: Mapping[str, object], options: Iterable[Option[Any]]) -> Given:
    """None leaves an option out."""
    by_name = {option.name: option for option in options}
    given = {}
    for keyword, value in keywords.items():
        option = by_name.get(_OTHER_NAMES.get(keyword, keyword))
        if option is None:
            near = difflib.get_close_matches(keyword, by_name, 1)
            hint = f" Did you mean “{near[0]}”?" if near else ""
            raise InputError(f"There is no option “{keyword}”.{hint}")
        if value is not None and (texts := _texts(option, value)):
            given[option] = texts
    return given


def _texts(option: Option[Any], value: object) -> list[str]:
    """One for each time that the option would be typed."""
    if isinstance(option.kind, Switch):
        return [""] if value else []
    if option is RENAME_LEVEL and isinstance(value, Mapping):
        texts = [_renaming(str(column), names) for column, names in value.items()]
    elif isinstance(value, Mapping):
        texts = [f"{key}={_text(item)}" for key, item in value.items()]
    elif option.repeats and _is_list(value) and not _is_one_use(option, value):
        texts = [_text(item) for item in value]  # type: ignore[attr-defined]
    else:
        texts = [_text(value)]
    if len(texts) > 1 and not option.repeats:
        raise InputError(f"“{option.name}” takes one value.")
    return texts


def _renaming(column: str, names: object) -> str:
    if not isinstance(names, Mapping):
        raise InputError('“rename_level” takes new names by column, as in {"dx": {1: "Sepsis"}}.')
    step = RenameLevels(column, tuple((str(old), str(new)) for old, new in names.items()))
    ((_, text),) = step.as_options()
    return text


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | PathLike)


def _is_one_use(option: Option[Any], items: Any) -> bool:
    """`zones=[0.1, 0.5]` is one list of edges, as `zones=["a=0.1,0.5", "b=2,4"]` is two."""
    return option in (ZONES, ORDER) and not any("=" in str(item) for item in items)


def _text(value: Any) -> str:
    return as_list([str(item) for item in value]) if _is_list(value) else str(value)
