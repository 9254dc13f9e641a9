"""Frozen dataclasses to JSON and back, checked against their annotations.

cattrs takes a while to import, so import this module where it is used.
"""

import json
import math
from collections.abc import Callable
from typing import Any, TypeVar, get_args, get_origin

from cattrs import Converter
from cattrs.errors import CattrsError
from cattrs.strategies import configure_tagged_union

from roc_app.core.figure_spec import FigureSpec
from roc_app.core.options import OptionValues
from roc_app.core.spec import RESAMPLING, Fixed, Holdout, SecondFile, Spec
from roc_app.features import CHART_KEYS, OPTIONS
from roc_app.stats.rules import Goal

T = TypeVar("T")
# The "kind" of each member of a union. These are saved, so they outlive a class's name.
_TAGS = {Goal: "rule", Fixed: "value", Holdout: "rows", SecondFile: "file"}
_MISFITS = (
    ArithmeticError,
    AttributeError,
    CattrsError,
    LookupError,
    RecursionError,
    TypeError,
)


def to_json(value: object) -> bytes:
    return json.dumps(_converter.unstructure(value), indent=1).encode()


def from_json(kind: type[T], text: bytes, migrate: Callable[[Any], Any]) -> T:
    """Raises ValueError for damage, such as an unknown field. An absent one takes its default."""
    try:
        return _converter.structure(migrate(json.loads(text)), kind)
    except _MISFITS as error:
        raise ValueError("The saved form does not fit.") from error


def check_choices(spec: Spec, figure: FigureSpec) -> None:
    """Raises ValueError for a key that the app does not know, which no annotation catches."""
    if spec.resampling not in RESAMPLING or not set(figure.panels) <= set(CHART_KEYS):
        raise ValueError("A saved choice is unknown.")


def _exactly(value: object, kind: type) -> object:
    """By itself cattrs would convert, and take the text "false" for True."""
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def _number(value: float, _kind: type) -> float:
    if type(value) not in (int, float) or not math.isfinite(value):
        raise TypeError(float)
    return value


def _is_tuple(kind: object) -> bool:
    return get_origin(kind) is tuple


def _tuple(items: list[object], kind: type) -> tuple[object, ...]:
    """By itself cattrs would take a text for a tuple of its letters."""
    _exactly(items, list)
    kinds = get_args(kind)
    if kinds[-1] is ...:
        kinds = kinds[:1] * len(items)
    return tuple(_converter.structure(*pair) for pair in zip(items, kinds, strict=True))


def _options(saved: dict[str, object], _kind: type) -> OptionValues:
    values = OptionValues()
    for name, value in saved.items():
        option = OPTIONS[name]
        values = values.with_value(option, _converter.structure(value, option.saved_as))
    return values


def _saved_options(values: OptionValues) -> dict[str, object]:
    return {option.name: value for option, value in values.pairs}


def _make_converter() -> Converter:
    # Without detailed validation, a dataclass's own InputError reaches the user.
    converter = Converter(forbid_extra_keys=True, detailed_validation=False)
    for kind in (str, int, bool):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook_func(_is_tuple, _tuple)
    converter.register_structure_hook(OptionValues, _options)
    converter.register_unstructure_hook(OptionValues, _saved_options)
    validation: Any = Holdout | SecondFile
    for union in (Goal | Fixed, validation):
        configure_tagged_union(union, converter, _TAGS.__getitem__, "kind")
    # A tagged union cannot hold None.
    converter.register_structure_hook(
        validation | None,
        lambda value, _: None if value is None else converter.structure(value, validation),
    )
    converter.register_unstructure_hook(
        validation | None,
        lambda value: None if value is None else converter.unstructure(value, validation),
    )
    return converter


_converter = _make_converter()
