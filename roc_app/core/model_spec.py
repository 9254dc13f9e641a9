"""The choices of an analysis's logistic models."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

from roc_app.core.kinds import Rename
from roc_app.data.words import fold
from roc_app.errors import InputError

# What a model is called, unless the user names it or a column has that name.
MODEL = "Logistic model"
BEYOND_LIMIT = ("extreme", "omit")
FIRTH = "firth"
# Firth's fit with its intercept fitted again, so that the mean risk is the observed one.
FLIC = "flic"
RIDGE = "ridge"
PENALTIES = (FIRTH, FLIC, RIDGE)


@dataclass(frozen=True)
class ModelSpec:
    # Also the name of the score that it gives.
    name: str
    # With none, it selects from every numeric column.
    predictors: tuple[str, ...]
    # One of PENALTIES, or None for plain maximum likelihood.
    penalty: str | None = None
    # Use only the best so many of the predictors.
    select: int | None = None

    def __post_init__(self) -> None:
        if self.select is not None and self.select < 1:
            raise InputError("A model keeps at least its best 1 predictor.", choice="model")

    def with_columns(self, rename: Rename) -> Self:
        return replace(self, predictors=_renamed(self.predictors, rename))


@dataclass(frozen=True, kw_only=True)
class Modelling:
    """What all the models share, so that a column means the same in each."""

    # Predictors whose numbers are codes for categories.
    categorical: tuple[str, ...] = ()
    # Predictors that enter as their logarithm, and as a spline.
    log: tuple[str, ...] = ()
    spline: tuple[str, ...] = ()
    # Fill in a missing predictor, and so keep the row.
    impute: bool = False
    # What to do with a result such as <LOD: one of BEYOND_LIMIT. None asks.
    beyond_limit: str | None = None
    # Judge a model on cross-validated predictions, not on those it was fitted to.
    cross_validate: bool = True

    def with_columns(self, rename: Rename) -> Self:
        return replace(
            self,
            categorical=_renamed(self.categorical, rename),
            log=_renamed(self.log, rename),
            spline=_renamed(self.spline, rename),
        )


def free_model_name(taken_names: Collection[str], wanted: str = MODEL) -> str:
    taken = {name.casefold() for name in taken_names}
    name = wanted
    while name.casefold() in taken:
        name += " (fitted)"
    return name


def check_model_name(name: str, columns: Collection[str], other_models: Collection[str]) -> None:
    if not name:
        raise InputError("A model needs a name.")
    if "=" in name:
        raise InputError("A model’s name cannot hold an equals sign.")
    if fold(name) in map(fold, columns):
        raise InputError(f"A column is named “{name}”. Give the model another name.")
    if fold(name) in map(fold, other_models):
        raise InputError(f"Two models are named “{name}”. Give each a name of its own.")


def _renamed(columns: tuple[str, ...], rename: Rename) -> tuple[str, ...]:
    return tuple(filter(None, map(rename, columns)))
