"""An analysis's models taken together, on the rows that they share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from roc_app.core.cache import Cache
from roc_app.core.cohort import Cohort
from roc_app.core.fitting import Model, ModelChoices, fit_model
from roc_app.core.fitting.pick import pick_for
from roc_app.core.fitting.predictors import SharedRows, usable_predictors
from roc_app.core.spec import Spec
from roc_app.data.scores import Gap, ScoreColumn
from roc_app.errors import Answer, InputError, Question

MAX_MODELS = 20


def fit_models(cohort: Cohort, spec: Spec, cache: Cache) -> dict[str, Model]:
    """All on the same rows. The folds depend only on those and the seed, so they are shared too."""
    if cohort.is_of_readings:
        raise InputError(
            "A model cannot be fitted in a reader study, whose rows share both readers and cases. "
            "Drop it, or fit it to a file with one row for each case.",
            choice="model",
        )
    if len(spec.models) > MAX_MODELS:
        raise InputError(f"An analysis takes at most {MAX_MODELS} models.", choice="model")
    picks, choices, models = {}, {}, {}
    for model in spec.models:
        with _naming(model.name, spec):
            pick = picks[model.name] = pick_for(model, spec, cohort, cache)
        fitted = replace(model, predictors=pick.predictors) if pick else model
        choices[model.name] = ModelChoices.of(spec, fitted)
        if pick:
            # A fold may pick other columns, which keep their forms too.
            log, spline = spec.modelling.log, spec.modelling.spline
            choices[model.name] = replace(choices[model.name], log=log, spline=spline)
    shared = None
    if len(choices) > 1:
        for name, of_model in choices.items():
            with _naming(name, spec):
                shared = cache.now(_narrowed, shared, cohort, of_model)
    for name, of_model in choices.items():
        with _naming(name, spec):
            models[name] = cache.now(fit_model, cohort, of_model, picks[name], shared, watched=True)
    return models


def _narrowed(
    shared: SharedRows | None, cohort: Cohort, choices: ModelChoices
) -> SharedRows | None:
    """Unchanged if this model has them all, so that the others are not fitted again."""
    _, usable = usable_predictors(cohort, choices, shared)
    is_unchanged = np.array_equal(usable, shared.chosen) if shared else usable.all()
    return shared if is_unchanged else SharedRows(usable)


@contextmanager
def _naming(name: str, spec: Spec) -> Iterator[None]:
    """Among several models, a refusal says which one it is about."""
    try:
        yield
    except InputError as error:
        if error.choice == "model" and len(spec.models) > 1:
            error.args = (f"“{name}”: {error}",)
            error.column = name
            if isinstance(error, Question):
                error.answers = tuple(_aimed(answer, name) for answer in error.answers)
        raise


def _aimed(answer: Answer, name: str) -> Answer:
    """So that it changes the model of this name alone."""
    options = tuple((option, f"{name}={text}") for option, text in answer.options)
    return replace(answer, options=options)


def on_shared_rows(risks: ScoreColumn, others: tuple[ScoreColumn, ...]) -> ScoreColumn:
    """One model's risks, less those of the rows that another model gives none."""
    if not others:
        return risks
    has_none = np.isnan(risks.values)
    lacking = np.logical_or.reduce([has_none, *(np.isnan(other.values) for other in others)])
    if np.array_equal(lacking, has_none):
        return risks
    gaps = np.full(len(lacking), Gap.OTHER_MODEL, dtype=np.uint8)
    gaps[has_none] = risks.gaps
    return replace(risks, values=np.where(lacking, np.nan, risks.values), gaps=gaps[lacking])


def numeric_columns(models: Mapping[str, Model]) -> list[ScoreColumn]:
    """The predictors that are numbers, each once."""
    columns = (column for model in models.values() for column in model.numeric_columns)
    return list({column.name: column for column in columns}.values())
