"""Frozen dataclasses to JSON and back, checked against their annotations.

cattrs takes a while to import, so import this module where it is used.
"""

import json
import math
from collections.abc import Callable
from typing import Any, TypeVar, get_args, get_origin

from cattrs import Converter
from cattrs.errors import CattrsError
from cattrs.gen import make_dict_unstructure_fn
from cattrs.strategies import configure_tagged_union

from roc_app.core.choices import Choices
from roc_app.core.figure_edits import Edit
from roc_app.core.options import OptionValues
from roc_app.core.spec import RESAMPLING, Fixed, Holdout, RandomHoldout, SecondFile
from roc_app.core.steps import STEPS
from roc_app.core.steps.step import Step
from roc_app.data.words import fold
from roc_app.features import CHART_KEYS, OPTIONS
from roc_app.stats.rules import Goal
from roc_app.stats.terms import TERMS, Terms

T = TypeVar("T")
# The "kind" of each member of a union. These are saved, so they outlive a class's name.
_TAGS = {Goal: "rule", Fixed: "value", Holdout: "rows", RandomHoldout: "share", SecondFile: "file"}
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


def check_choices(choices: Choices) -> None:
    """Raises ValueError for what no annotation catches, such as a key that is unknown."""
    if not _are_told_apart(choices.analysis_names, choices.current):
        raise ValueError("The analyses cannot be told apart.")
    for analysis in choices.analyses:
        figures = analysis.figures
        if not _are_told_apart(figures.names, figures.position):
            raise ValueError("The figures cannot be told apart.")
        has_known_panels = all(set(spec.panels) <= set(CHART_KEYS) for spec in figures.specs)
        if analysis.spec.resampling not in RESAMPLING or not has_known_panels:
            raise ValueError("A saved choice is unknown.")


def _are_told_apart(names: list[str], current: int) -> bool:
    return len(set(map(fold, names))) == len(names) and current in range(len(names))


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


def _step(saved: dict[str, object], _kind: type) -> Step:
    """cattrs' own tagged union needs two members or more."""
    fields = dict(saved)
    kind = {kind.kind: kind for kind in STEPS}[str(fields.pop("kind"))]
    return _converter.structure(fields, kind)


def _saved_step(step: Step) -> dict[str, object]:
    return {"kind": step.kind, **_converter.unstructure(step)}


def _make_converter() -> Converter:
    # Without detailed validation, a dataclass's own InputError reaches the user.
    converter = Converter(forbid_extra_keys=True, detailed_validation=False)
    for kind in (str, int, bool):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook_func(_is_tuple, _tuple)
    converter.register_structure_hook(OptionValues, _options)
    converter.register_unstructure_hook(OptionValues, _saved_options)
    converter.register_structure_hook_func(lambda kind: kind is Step, _step)
    converter.register_unstructure_hook_func(lambda kind: kind is Step, _saved_step)
    converter.register_structure_hook(Terms, lambda key, _: TERMS[key])
    converter.register_unstructure_hook(Terms, lambda terms: terms.key)
    sparse = make_dict_unstructure_fn(Edit, converter, _cattrs_omit_if_default=True)
    converter.register_unstructure_hook(Edit, sparse)
    validation: Any = Holdout | RandomHoldout | SecondFile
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
