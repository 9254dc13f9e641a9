"""The options that combine columns in logistic models."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from roc_app.command.given import FieldOption, Given, Use, split_after_column, uses_of, with_given
from roc_app.command.per_score import ORDER
from roc_app.core.kinds import ColumnName, Kind, OneOf, Switch, Whole, as_list, from_list
from roc_app.core.model_spec import (
    BEYOND_LIMIT,
    MODEL,
    PENALTIES,
    Modelling,
    ModelSpec,
    check_model_name,
    free_model_name,
)
from roc_app.core.options import Option
from roc_app.core.spec import Spec
from roc_app.data.options import EVERY_COLUMN
from roc_app.data.scores import read_score
from roc_app.data.table import Table
from roc_app.data.words import fold, quoted
from roc_app.errors import InputError


@dataclass(frozen=True)
class _NameAndColumns(Kind):
    placeholder: str = "NAME=COL,COL"

    def read(self, text: str, table: Table | None) -> ModelSpec:
        name, _, columns = text.partition("=")
        if not name.strip() or not any(from_list(columns)):
            raise ValueError(text)
        if columns.strip() == EVERY_COLUMN:
            return ModelSpec(name.strip(), ())
        return ModelSpec(name.strip(), tuple(filter(None, from_list(columns))))

    def write(self, value: ModelSpec) -> str:
        return f"{value.name}={as_list(value.predictors) or EVERY_COLUMN}"


@dataclass(frozen=True, kw_only=True)
class _ForModel(Kind):
    """A value with the name of the model that it is for. An empty name stands for every model."""

    of_value: Kind

    def read(self, text: str, table: Table | None) -> tuple[str, Any]:
        name, _, value = text.rpartition("=")
        return name.strip(), self.of_value.read(value.strip(), table)


FIT = Option[bool]("fit", Switch(), "also combine the scores in a logistic model")
PREDICTOR = Option[str](
    "predictor",
    ColumnName(),
    "a column that enters the model, but is not judged on its own",
    repeats=True,
)
NAMED_MODEL = Option[ModelSpec](
    "model",
    _NameAndColumns(),
    "fit a model of these columns under this name. Several models are compared",
    repeats=True,
)
SELECT = Option[Any](
    "select",
    _ForModel("[NAME=]K", of_value=Whole()),
    "use only the best K predictors, or the best K of all numeric columns if you name "
    "none. Cross-validation repeats the pick",
    repeats=True,
)
# Each sets the field of ModelSpec that has its name.
_PER_MODEL: tuple[Option[Any], ...] = (
    Option(
        "penalty",
        _ForModel(f"[NAME=]{'|'.join(PENALTIES)}", of_value=OneOf.words(*PENALTIES)),
        "a penalized fit: firth, for few events or perfect separation; flic, which is firth with "
        "its intercept refitted; or ridge, for many predictors",
        repeats=True,
    ),
    SELECT,
)
_SHARED = (
    FieldOption(
        "categorical",
        ColumnName(),
        "this predictor's numbers are codes for categories",
        repeats=True,
    ),
    FieldOption("log", ColumnName(), "use the logarithm of this predictor", repeats=True),
    FieldOption("spline", ColumnName(), "let this predictor's effect follow a curve", repeats=True),
    FieldOption("impute", Switch(), "fill in missing values of predictors, and keep those rows"),
    FieldOption(
        "beyond_limit",
        OneOf.words(*BEYOND_LIMIT),
        "where a predictor holds a result such as <LOD, use the most extreme measured value, "
        "or leave the row out",
    ),
    FieldOption(
        "apparent",
        Switch(sets=False),
        "judge models on the data that they were fitted to, without cross-validation",
        path="cross_validate",
    ),
)
OPTIONS: tuple[Option[Any], ...] = (FIT, PREDICTOR, NAMED_MODEL, *_PER_MODEL, *_SHARED)


def named_columns(given: Given) -> list[str]:
    named = NAMED_MODEL.read(given.get(NAMED_MODEL, ()), None)
    return [*given.get(PREDICTOR, ()), *(name for model in named for name in model.predictors)]


def apply(spec: Spec, given: Given, table: Table) -> Spec:
    spec = replace(spec, modelling=with_given(spec.modelling, _SHARED, given))
    if any(option in given for option in (FIT, PREDICTOR, NAMED_MODEL)):
        spec = _with_given_models(spec, given, table)
    elif SELECT in given and not spec.models:
        spec = spec.with_model(ModelSpec(free_model_name(table.names), ()))
    for option in _PER_MODEL:
        # What is said of one model overrules what is said of all.
        for name, value in sorted(option.read(given.get(option, ()), table), key=_is_aimed):
            for model in _models_named(name, spec, option):
                spec = spec.with_model(replace(model, **{option.name: value}))
    return spec


def _is_aimed(name_and_value: tuple[str, Any]) -> bool:
    return bool(name_and_value[0])


def _with_given_models(spec: Spec, given: Given, table: Table) -> Spec:
    """They take the place of a project's. One that it has keeps its other choices."""
    models: list[ModelSpec] = []
    for model in NAMED_MODEL.read(given.get(NAMED_MODEL, ()), table):
        check_model_name(model.name, table.names, [other.name for other in models])
        models.append(model)
    if FIT in given or PREDICTOR in given:
        names = [model.name for model in models]
        name = free_model_name([*table.names, *names])
        if len(spec.models) == 1 and not models:
            name = spec.models[0].name
        scores = (score.column for score in spec.scores if not spec.is_model(score.column))
        fitted = [column for column in scores if FIT in given and column not in (name, *names)]
        if not fitted and PREDICTOR not in given and SELECT not in given:
            raise InputError("A model needs columns to combine.", choice="score")
        # Unordered words can be a predictor, but no score.
        words = [column for column in fitted if _needs_order(table, column, given)]
        spec = replace(spec, scores=tuple(s for s in spec.scores if s.column not in words))
        models.insert(0, ModelSpec(name, (*fitted, *given.get(PREDICTOR, ()))))

    saved = {model.name: model for model in spec.models}
    for name in saved.keys() - {model.name for model in models}:
        spec = spec.without(name)
    spec = replace(spec, models=())
    for model in models:
        spec = spec.with_model(replace(saved.get(model.name, model), predictors=model.predictors))
    return spec


def _models_named(name: str, spec: Spec, option: Option[Any]) -> list[ModelSpec]:
    if not spec.models:
        raise InputError(f"{option.flag} needs a model: give --fit, --predictor or --model.")
    models = [model for model in spec.models if not name or fold(model.name) == fold(name)]
    if not models:
        known = quoted([model.name for model in spec.models])
        raise InputError(f"{option.flag}: “{name}” is not among the models: {known}.")
    return models


def _needs_order(table: Table, name: str, given: Given) -> bool:
    column = table.column(name)
    ordered = [split_after_column(ORDER, text, table)[0] for text in given.get(ORDER, ())]
    if column.name in ordered:
        return False
    try:
        read_score(table, column)
    except InputError as error:
        return error.choice == "order"
    return False


def uses(spec: Spec) -> Iterator[Use]:
    if [model.name for model in spec.models] == [MODEL]:
        yield from ((PREDICTOR, name) for name in spec.predictors)
    else:
        yield from ((NAMED_MODEL, text) for text in NAMED_MODEL.write(spec.models))
    for model in spec.models:
        aim = f"{model.name}=" if len(spec.models) > 1 else ""
        for option in _PER_MODEL:
            if (value := getattr(model, option.name)) is not None:
                yield option, f"{aim}{value}"
    yield from uses_of(_SHARED, spec.modelling, Modelling())
