"""Where the data cannot bear a model, and where they bear it only weakly."""

from collections.abc import Iterable

import numpy as np

from roc_app.core.fitting.choices import refusal
from roc_app.core.fitting.predictors import Predictor
from roc_app.core.model_spec import FIRTH, RIDGE
from roc_app.data.scores import ScoreColumn
from roc_app.data.words import Noun, count_of, quoted
from roc_app.errors import Answer, InputError, Question
from roc_app.stats.logistic import redundant_columns
from roc_app.stats.regression import Outcomes, Regression
from roc_app.stats.ridge import INNER_FOLDS
from roc_app.stats.splines import knot_quantiles

MAX_TERMS = 200
MAX_RIDGE_TERMS = 1000
MAX_DESIGN_CELLS = 400_000_000
EVENTS_PER_TERM = 10
FEWEST_FOLDS = 3
USE_FIRTH = Answer.of("Use Firth’s fit", penalty=FIRTH)
USE_RIDGE = Answer.of("Use ridge regression", penalty=RIDGE)


def check_size(
    predictors: Iterable[Predictor], penalty: str | None, outcomes: Outcomes, noun: Noun
) -> None:
    spline_terms = len(knot_quantiles(outcomes.events)) - 1
    terms = sum(spline_terms if p.spline else len(p.terms) for p in predictors)
    is_ridge = penalty == RIDGE
    most_terms = MAX_RIDGE_TERMS if is_ridge else MAX_TERMS
    if terms > most_terms or terms * len(outcomes.positive) > MAX_DESIGN_CELLS:
        raise refusal(
            f"The limit is {MAX_TERMS} coefficients ({MAX_RIDGE_TERMS:,} with ridge), and "
            f"{MAX_DESIGN_CELLS:,} rows × coefficients."
        )
    coefficients = count_of(terms, "coefficient")
    too_few = (
        f"There are too few events: the rarer class has {noun.counted(outcomes.events, 'complete')}"
    )
    if is_ridge and outcomes.events < INNER_FOLDS:
        raise refusal(f"{too_few}, and tuning the ridge penalty needs {INNER_FOLDS}.")
    if not is_ridge and (outcomes.events <= terms or outcomes.events < FEWEST_FOLDS):
        error = refusal(f"{too_few}, for {coefficients}. Use fewer predictors.")
        raise _offering(error, USE_RIDGE) if outcomes.clusters_with_events >= INNER_FOLDS else error
    if outcomes.clusters_with_events < (fewest := INNER_FOLDS if is_ridge else FEWEST_FOLDS):
        raise refusal(
            f"One class lies in only {count_of(outcomes.clusters_with_events, 'cluster')}, and "
            f"cross-validation needs {fewest}. Judge the predictors as scores instead."
        )
    if penalty is None and outcomes.degrees_of_freedom(terms) < 1:
        raise refusal(
            f"The study design has too few clusters, or too many strata, for {coefficients}. It "
            f"can bear {outcomes.degrees_of_freedom(1):.0f}. Use fewer predictors."
        )


def check_fit(regression: Regression, terms: list[str], penalty: str | None, noun: Noun) -> None:
    if penalty == RIDGE:
        return
    if redundant := redundant_columns(regression.matrix, regression.outcomes.weights):
        raise refusal(
            f"“{terms[redundant[0] - 1]}” is collinear: the predictors before it already "
            "determine it. Leave one of them out."
        )
    fit = regression.fit
    if fit.converged:
        return
    if penalty:
        raise refusal("Firth’s fit found no maximum. Use fewer predictors, or ridge regression.")
    culprits = [term for term, runs in zip(terms, fit.diverging[1:], strict=True) if runs]
    separation = refusal(
        f"There is separation: for some {noun.many}, {quoted(culprits or terms, 4)} predicts the "
        "outcome without fail, so the model has no finite coefficients. Use Firth’s fit, which "
        "always has them, or leave that predictor out or merge its rare categories."
    )
    raise _offering(separation, USE_FIRTH)


def _offering(error: InputError, answer: Answer) -> Question:
    return Question(str(error), [answer], choice=error.choice)


def why_no_intervals(penalty: str | None, outcomes: Outcomes) -> str:
    """Empty where the coefficients have intervals and tests."""
    if penalty == RIDGE:
        return "ridge shrinks them on purpose"
    if penalty and not outcomes.design.independent:
        return "a profile likelihood holds only for independent rows"
    return ""


def notices(
    regression: Regression,
    penalty: str | None,
    numeric: tuple[ScoreColumn, ...],
    unstable_folds: int,
) -> tuple[str, ...]:
    found = []
    terms = regression.matrix.shape[1] - 1
    observed, effective = regression.outcomes.events, regression.effective_events
    if effective < EVENTS_PER_TERM * terms:
        events = f"{observed:,}"
        if effective < observed:
            events += f", which under the study design are worth about {effective:,},"
        fault = "imprecise, even with the penalty" if penalty else "likely too large"
        found.append(
            f"The model has few events: {events} for {count_of(terms, 'coefficient')}, under "
            f"{EVENTS_PER_TERM} for each. Its coefficients are {fault}."
        )
    if unstable_folds:
        found.append(
            f"In {count_of(unstable_folds, 'cross-validation fold')} the model had no finite fit, "
            "so it is unstable."
        )
    for column in numeric:
        limits = [label for value, label in column.scale.labels.items() if np.isfinite(value)]
        if limits:
            found.append(f"The model takes {quoted(limits, 3)} in “{column.name}” at the limit.")
    return tuple(found)
