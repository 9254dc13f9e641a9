"""The fit of a model, with its cross-validated risks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core.cohort import Cohort
from roc_app.core.fitting import limits
from roc_app.core.fitting.choices import ModelChoices
from roc_app.core.fitting.effects import SplineEffect, effects_of
from roc_app.core.fitting.pick import Pick, variance_factor
from roc_app.core.fitting.predictors import Predictor, SharedRows, numbers_of, usable_predictors
from roc_app.core.fitting.recipe import ModelRows, cross_validate, learn
from roc_app.data.cells.scale import Scale
from roc_app.data.scores import Gap, ScoreColumn
from roc_app.data.table import Table
from roc_app.progress import Progress, part_of, unwatched
from roc_app.stats import logistic
from roc_app.stats.cross_validated_auc import Folding
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import evaluate_clean
from roc_app.stats.regression import Outcomes
from roc_app.stats.ridge import RidgeRegression

# A model has few risks where it has no more than this many, and this many rows for each.
FEW_RISKS = 100
ROWS_PER_RISK = 10
# For the progress bar: the fit, its cross-validation and its intervals.
STAGES = 3


@dataclass(frozen=True, eq=False)
class Model:
    predictors: tuple[Predictor, ...]
    intercept: Estimate
    # By term, on the scale of the log odds, and per one unit.
    coefficients: dict[str, Estimate]
    # By column: a round step for each that enters as it is, and what each spline shows.
    steps: dict[str, float]
    splines: dict[str, SplineEffect]
    # Empty where the coefficients have intervals and tests.
    why_no_intervals: str
    ridge_penalty: float | None
    # Of the fitted model's risks, and of the outcome, in the rows that it was fitted to.
    mean_risk: float
    prevalence: float
    # The table that it was fitted to, and its risk for every row of that.
    table: Table
    fitted_risks: Floats
    # The rows that it was fitted to, and their cross-validated risks.
    rows: Ints
    held_out_risks: Floats
    # Those of the rows that have weight in the fit.
    observations: int
    # Whether those were moved to the nearest of the few risks that the fitted model gives.
    snapped: bool
    folds: int
    apparent_auc: Estimate
    cross_validated_auc: Estimate
    notices: tuple[str, ...]
    numeric_columns: tuple[ScoreColumn, ...]
    # Where predictors were picked by their AUC: that pick, and the one that each fold made.
    pick: Pick | None
    picks_in_folds: list[tuple[str, ...]]

    @cached_property
    def with_open_limits(self) -> list[str]:
        """The predictors that have results beyond a limit with no number, such as <LOD."""
        return [column.name for column in self.numeric_columns if np.isinf(column.values).any()]

    def predict(self, table: Table) -> Floats:
        """The fitted model's risk for each row, with NaN where a predictor is missing."""
        if table is self.table:
            return self.fitted_risks.copy()
        return _predict(table, self.predictors, self.intercept, self.coefficients)

    def as_score(self, name: str, table: Table, cross_validated: bool) -> ScoreColumn:
        risks = self.predict(table)
        factor = 1
        is_held_out = cross_validated and table is self.table
        if is_held_out:
            risks[self.rows] = self.held_out_risks
            factor = variance_factor(self.picks_in_folds)
        gaps = np.full(np.count_nonzero(np.isnan(risks)), Gap.NO_PREDICTOR, dtype=np.uint8)
        return ScoreColumn(
            name,
            risks,
            Scale(),
            gaps,
            risk="yes",
            variance_factor=factor,
            is_cross_validated=is_held_out,
        )


def fit_model(
    cohort: Cohort,
    choices: ModelChoices,
    pick: Pick | None = None,
    shared: SharedRows | None = None,
    progress: Progress = unwatched,
) -> Model:
    table, settings = cohort.table, choices.settings
    columns, complete = usable_predictors(cohort, choices, shared)
    positive, rows = cohort.positive[complete], cohort.table_rows(complete)
    design = cohort.design.take(complete)
    outcomes = Outcomes(positive, design)
    limits.check_size(columns, choices.penalty, outcomes, cohort.row_noun)

    everyone = ModelRows(columns, outcomes)
    whole = learn(everyone, choices, progress=part_of(progress, 0, STAGES))
    predictors, regression = whole.predictors, whole.regression
    limits.check_fit(regression, whole.terms, choices.penalty, cohort.row_noun)
    folds = stratified_folds(outcomes, settings.seed)
    rows_in_folds: Iterable[ModelRows] = [everyone] * (int(folds.max()) + 1)
    if pick:
        rows_in_folds = pick.rows_in_folds(everyone, cohort, choices, complete, folds)
    held_out, unstable = cross_validate(
        rows_in_folds, folds, choices, whole, part_of(progress, 1, STAGES)
    )
    why_no_intervals = limits.why_no_intervals(choices.penalty, outcomes)
    intercept, coefficients, steps, splines = effects_of(
        whole, everyone, why_no_intervals, settings, part_of(progress, 2, STAGES)
    )
    fitted_risks = _predict(table, predictors, intercept, coefficients)
    risks = fitted_risks[rows]
    # Few different risks would be split by each fold's noise, and a cutoff chosen among those
    # would part people whom the model cannot tell apart.
    distinct = np.unique(risks)
    if snapped := len(distinct) <= min(len(rows) / ROWS_PER_RISK, FEW_RISKS):
        halfway = (distinct[1:] + distinct[:-1]) / 2
        held_out = distinct[halfway.searchsorted(held_out)]
    numeric = tuple(numbers_of(table, p.column) for p in predictors if not p.categories)
    picks_in_folds = pick.in_folds(complete, folds) if pick else []
    factor = variance_factor(picks_in_folds)
    return Model(
        predictors=predictors,
        intercept=intercept,
        coefficients=coefficients,
        steps=steps,
        splines=splines,
        why_no_intervals=why_no_intervals,
        ridge_penalty=regression.penalty if isinstance(regression, RidgeRegression) else None,
        mean_risk=float(np.average(risks, weights=outcomes.weights)),
        prevalence=float(outcomes.hits.sum() / outcomes.weights.sum()),
        table=table,
        fitted_risks=fitted_risks,
        rows=rows,
        observations=int(outcomes.by_class.sum()),
        held_out_risks=held_out,
        snapped=snapped,
        folds=int(folds.max()) + 1,
        apparent_auc=evaluate_clean(positive, risks, design, False, settings).auc,
        cross_validated_auc=evaluate_clean(
            positive,
            held_out,
            design,
            False,
            settings,
            Folding(is_cross_validated=True, variance_factor=factor),
        ).auc,
        notices=limits.notices(regression, choices.penalty, numeric, unstable),
        numeric_columns=numeric,
        pick=pick,
        picks_in_folds=picks_in_folds,
    )


def _predict(
    table: Table,
    predictors: Sequence[Predictor],
    intercept: Estimate,
    coefficients: dict[str, Estimate],
) -> Floats:
    log_odds, slopes = np.full(len(table), intercept.value), iter(coefficients.values())
    for predictor in predictors:
        values = predictor.values(table)
        log_odds[np.isnan(values)] = np.nan
        for term in predictor.expand(values):
            log_odds += term * (next(slopes).value or 0)
    return logistic.expit(log_odds)
