"""Where the data cannot bear a model, and where they bear it only weakly."""

import numpy as np

from roc_app.core.fitting.choices import refusal
from roc_app.data.scores import ScoreColumn
from roc_app.data.words import Noun, count_of, quoted
from roc_app.stats.logistic import first_redundant
from roc_app.stats.regression import Outcomes, Regression

MAX_TERMS = 200
MAX_DESIGN_CELLS = 400_000_000
EVENTS_PER_TERM = 10
FEWEST_FOLDS = 3


def check_size(terms: int, outcomes: Outcomes, noun: Noun) -> None:
    if terms > MAX_TERMS or terms * len(outcomes.positive) > MAX_DESIGN_CELLS:
        raise refusal(
            f"The limit is {MAX_TERMS} coefficients, and {MAX_DESIGN_CELLS:,} rows × coefficients."
        )
    coefficients = count_of(terms, "coefficient")
    if outcomes.events <= terms or outcomes.events < FEWEST_FOLDS:
        raise refusal(
            "There are too few events: the rarer class has "
            f"{noun.counted(outcomes.events, 'complete')}, for {coefficients}. Use fewer "
            "predictors."
        )
    if outcomes.clusters_with_events < FEWEST_FOLDS:
        raise refusal(
            f"One class lies in only {count_of(outcomes.clusters_with_events, 'cluster')}, and "
            f"cross-validation needs {FEWEST_FOLDS}. Judge the predictors as scores instead."
        )
    if outcomes.degrees_of_freedom(terms) < 1:
        raise refusal(
            f"The study design has too few clusters, or too many strata, for {coefficients}. It "
            f"can bear {outcomes.degrees_of_freedom(1):.0f}. Use fewer predictors."
        )


def check_fit(regression: Regression, terms: list[str], noun: Noun) -> None:
    has_weight = regression.outcomes.weights > 0
    matrix = regression.matrix if has_weight.all() else regression.matrix[has_weight]
    if (redundant := first_redundant(matrix)) is not None:
        raise refusal(
            f"“{terms[redundant - 1]}” is collinear: the predictors before it already determine "
            "it. Leave one of them out."
        )
    fit = regression.fit
    if not fit.converged:
        culprits = [term for term, runs in zip(terms, fit.diverging[1:], strict=True) if runs]
        raise refusal(
            f"There is separation: for some {noun.many}, {quoted(culprits or terms, 4)} predicts "
            "the outcome without fail, so the model has no finite coefficients. Leave that "
            "predictor out, merge its rare categories, or use it as a score on its own."
        )


def notices(
    regression: Regression, numeric: tuple[ScoreColumn, ...], unstable_folds: int
) -> tuple[str, ...]:
    found = []
    terms = regression.matrix.shape[1] - 1
    observed, effective = regression.outcomes.events, regression.effective_events
    if effective < EVENTS_PER_TERM * terms:
        events = f"{observed:,}"
        if effective < observed:
            events += f", which under the study design are worth about {effective:,},"
        found.append(
            f"The model has few events: {events} for {count_of(terms, 'coefficient')}, under "
            f"{EVENTS_PER_TERM} for each. Its coefficients are likely too large."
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
