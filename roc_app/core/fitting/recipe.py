"""All that a model learns from data. Each cross-validation fold repeats `learn` on its own rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.core.fitting.choices import ModelChoices
from roc_app.core.fitting.predictors import Predictor
from roc_app.core.model_spec import FIRTH, FLIC, RIDGE
from roc_app.progress import Progress, part_of, unwatched
from roc_app.stats import ridge
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.firth import FirthRegression
from roc_app.stats.logistic import expit, softplus
from roc_app.stats.regression import Outcomes, Regression, Scaling, standardized
from roc_app.stats.splines import place_knots


@dataclass(frozen=True, eq=False)
class ModelRows:
    """Rows to learn from, or to predict."""

    # Each predictor, with its values in these rows.
    columns: dict[Predictor, Floats]
    outcomes: Outcomes

    def take(self, chosen: Bools) -> "ModelRows":
        rows = np.flatnonzero(chosen)
        columns = {predictor: values.take(rows) for predictor, values in self.columns.items()}
        return ModelRows(columns, self.outcomes.take(rows))

    @property
    def by_name(self) -> dict[str, Floats]:
        return {predictor.column: cells for predictor, cells in self.columns.items()}

    def terms(self, predictors: Sequence[Predictor]) -> list[Floats]:
        cells = self.by_name
        return [term for p in predictors for term in p.expand(p.filled(cells[p.column]))]


@dataclass(frozen=True, eq=False)
class Learnt:
    predictors: tuple[Predictor, ...]
    scaling: Scaling
    regression: Regression

    @property
    def terms(self) -> list[str]:
        return terms_of(self.predictors)

    def risks(self, rows: ModelRows) -> Floats:
        matrix = self.scaling.matrix(rows.terms(self.predictors))
        # Not a matrix product, whose rounding depends on a row's place and so would part ties.
        return expit((matrix * self.regression.fit.coefficients).sum(axis=1))


def learn(
    training: ModelRows,
    choices: ModelChoices,
    whole: Learnt | None = None,
    progress: Progress = unwatched,
) -> Learnt:
    """`whole` only shortens the search for a maximum that does not depend on it."""
    predictors, matrix, scaling = _learn_terms(training, choices)
    outcomes = training.outcomes
    start = None
    if whole and whole.terms == terms_of(predictors):
        start = scaling.converted(whole.regression.fit.coefficients, whole.scaling)
    regression: Regression
    if choices.penalty == RIDGE:
        penalty = _tuned_penalty(training, choices, progress)
        regression = ridge.RidgeRegression(matrix, outcomes, start, penalty=penalty)
    elif choices.penalty in (FIRTH, FLIC):
        is_flic = choices.penalty == FLIC
        regression = FirthRegression(matrix, outcomes, start, refits_intercept=is_flic)
    else:
        regression = Regression(matrix, outcomes, start)
    return Learnt(predictors, scaling, regression)


def _learn_terms(
    training: ModelRows, choices: ModelChoices
) -> tuple[tuple[Predictor, ...], Floats, Scaling]:
    """The predictors with their imputed values and knots, the matrix to fit, and its scaling."""
    predictors = []
    for predictor, cells in training.columns.items():
        fill = _typical(measured(cells), predictor) if choices.impute else None
        knots = place_knots(measured(cells), training.outcomes.events) if predictor.spline else ()
        is_learnt = choices.impute or predictor.spline
        predictors.append(replace(predictor, fill=fill, knots=knots) if is_learnt else predictor)
    matrix, scaling = standardized(training.terms(predictors), training.outcomes.weights)
    return tuple(predictors), matrix, scaling


def terms_of(predictors: Sequence[Predictor]) -> list[str]:
    return [term for predictor in predictors for term in predictor.terms]


def measured(cells: Floats) -> Floats:
    """A fold that has none gets any one value, which then has no effect."""
    values = cells[~np.isnan(cells)]
    return values if len(values) else np.ones(1)


def _typical(values: Floats, predictor: Predictor) -> float:
    """The commonest category, or the median."""
    if predictor.categories:
        return float(np.bincount(values.astype(int)).argmax())
    return float(np.median(values))


def _tuned_penalty(training: ModelRows, choices: ModelChoices, progress: Progress) -> float:
    """The ridge penalty with the least deviance in a cross-validation of the training rows."""
    outcomes = training.outcomes
    folds = stratified_folds(outcomes, choices.settings.seed, ridge.INNER_FOLDS)
    count = int(folds.max()) + 1
    penalties = ridge.penalties_to_try(outcomes.events, len(training.columns))
    losses = np.zeros(len(penalties))
    for fold in range(count):
        held_out = folds == fold
        inner = training.take(~held_out)
        predictors, matrix, scaling = _learn_terms(inner, choices)
        path = ridge.path(
            matrix, inner.outcomes, penalties, progress=part_of(progress, fold, count)
        )
        log_odds = scaling.matrix(training.take(held_out).terms(predictors)) @ path
        losses += outcomes.weights[held_out] @ softplus(log_odds)
        losses -= outcomes.hits[held_out] @ log_odds
    return penalties[losses.argmin()]


def cross_validate(
    rows_in_folds: Iterable[ModelRows],
    folds: Ints,
    choices: ModelChoices,
    whole: Learnt,
    progress: Progress = unwatched,
) -> tuple[Floats, int]:
    """Each row's risk from a model that never saw it, and how many folds had no finite fit."""
    risks = np.empty(len(folds))
    unstable = 0
    count = int(folds.max()) + 1
    for fold, rows in enumerate(rows_in_folds):
        progress(fold / count)
        held_out = folds == fold
        learnt = learn(rows.take(~held_out), choices, whole, part_of(progress, fold, count))
        risks[held_out] = learnt.risks(rows.take(held_out))
        if not learnt.regression.fit.converged:
            unstable += 1
    return risks, unstable
