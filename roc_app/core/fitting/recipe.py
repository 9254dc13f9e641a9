"""All that a model learns from data. Each cross-validation fold repeats `learn` on its own rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.core.fitting.choices import ModelChoices
from roc_app.core.fitting.predictors import Predictor
from roc_app.progress import Progress, unwatched
from roc_app.stats.logistic import expit
from roc_app.stats.regression import Outcomes, Regression, Scaling, standardized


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

    def terms(self, predictors: Sequence[Predictor]) -> list[Floats]:
        by_name = {predictor.column: values for predictor, values in self.columns.items()}
        return [term for p in predictors for term in p.expand(by_name[p.column])]


@dataclass(frozen=True, eq=False)
class Learnt:
    predictors: tuple[Predictor, ...]
    scaling: Scaling
    regression: Regression

    @property
    def terms(self) -> list[str]:
        return [term for predictor in self.predictors for term in predictor.terms]

    def risks(self, rows: ModelRows) -> Floats:
        matrix = self.scaling.matrix(rows.terms(self.predictors))
        return expit(matrix @ self.regression.fit.coefficients)


def learn(training: ModelRows, choices: ModelChoices, whole: Learnt | None = None) -> Learnt:
    """`whole` only shortens the search for a maximum that does not depend on it."""
    predictors = tuple(training.columns)
    matrix, scaling = standardized(training.terms(predictors), training.outcomes.weights)
    learnt = Learnt(predictors, scaling, Regression(matrix, training.outcomes))
    if whole is None or whole.terms != learnt.terms:
        return learnt
    start = scaling.converted(whole.regression.fit.coefficients, whole.scaling)
    return replace(learnt, regression=replace(learnt.regression, start=start))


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
        learnt = learn(rows.take(~held_out), choices, whole)
        risks[held_out] = learnt.risks(rows.take(held_out))
        if not learnt.regression.fit.converged:
            unstable += 1
    return risks, unstable
