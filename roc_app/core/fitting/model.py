"""The fit of a model, with its cross-validated risks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.core.cohort import Cohort
from roc_app.core.fitting.choices import ModelChoices, refusal
from roc_app.core.fitting.predictors import Predictor, standardized, usable_predictors
from roc_app.data.cells.scale import Scale
from roc_app.data.scores import Gap, ScoreColumn, read_score
from roc_app.data.table import Table
from roc_app.data.words import Noun, count_of, quoted
from roc_app.progress import Progress, unwatched
from roc_app.stats import logistic
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import evaluate_clean
from roc_app.stats.inference import two_sided_p
from roc_app.stats.settings import Settings

MAX_TERMS = 200
MAX_DESIGN_CELLS = 400_000_000
EVENTS_PER_TERM = 10
# A model has few risks where it has no more than this many, and this many rows for each.
FEW_RISKS = 100
ROWS_PER_RISK = 10


@dataclass(frozen=True, eq=False)
class Model:
    predictors: tuple[Predictor, ...]
    intercept: Estimate
    # By term, on the scale of the log odds.
    coefficients: dict[str, Estimate]
    # The table and the rows that it was fitted to, and those rows' cross-validated risks.
    table: Table
    rows: Ints
    held_out_risks: Floats
    # Whether those were moved to the nearest of the few risks that the fitted model gives.
    snapped: bool
    folds: int
    apparent_auc: Estimate
    cross_validated_auc: Estimate
    notices: tuple[str, ...]
    numeric_columns: tuple[ScoreColumn, ...]

    def predict(self, table: Table) -> Floats:
        """The fitted model's risk for each row, with NaN where a predictor is missing."""
        return _predict(table, self.predictors, self.intercept, self.coefficients)

    def as_score(self, name: str, table: Table, cross_validated: bool) -> ScoreColumn:
        risks = self.predict(table)
        if cross_validated and table is self.table:
            risks[self.rows] = self.held_out_risks
        gaps = np.full(np.count_nonzero(np.isnan(risks)), Gap.NO_PREDICTOR, dtype=np.uint8)
        return ScoreColumn(name, risks, Scale(), gaps)


def fit_model(cohort: Cohort, choices: ModelChoices, progress: Progress = unwatched) -> Model:
    table, settings = cohort.table, choices.settings
    if not cohort.design.independent:
        raise refusal("Its intervals and its cross-validation need independent rows.")
    predictors, complete = usable_predictors(cohort, choices)
    positive, rows = cohort.positive[complete], cohort.table_rows(complete)
    terms = [term for predictor in predictors for term in predictor.terms]
    rarer = min(int(positive.sum()), int((~positive).sum()))
    _check_size(len(terms), len(rows), rarer, cohort.row_noun)

    matrix, to_users_units = standardized(table, rows, predictors)
    fit = _fit(matrix, positive, terms, cohort.row_noun)
    folds = logistic.stratified_folds(positive, settings.seed)
    held_out, unstable = logistic.cross_validate(matrix, positive, fit, folds, progress)
    intercept, *slopes = _coefficients(fit, to_users_units, settings)
    coefficients = dict(zip(terms, slopes, strict=True))
    risks = _predict(table, predictors, intercept, coefficients)[rows]
    # Few different risks would be split by each fold's noise, and a cutoff chosen among those
    # would part people whom the model cannot tell apart.
    distinct = np.unique(risks)
    if snapped := len(distinct) <= min(len(rows) / ROWS_PER_RISK, FEW_RISKS):
        halfway = (distinct[1:] + distinct[:-1]) / 2
        held_out = distinct[halfway.searchsorted(held_out)]
    numeric = tuple(
        read_score(table, table.column(p.column)) for p in predictors if not p.categories
    )
    design = cohort.design.take(complete)
    return Model(
        predictors=tuple(predictors),
        intercept=intercept,
        coefficients=coefficients,
        table=table,
        rows=rows,
        held_out_risks=held_out,
        snapped=snapped,
        folds=int(folds.max()) + 1,
        apparent_auc=evaluate_clean(positive, risks, design, False, settings).auc,
        cross_validated_auc=evaluate_clean(positive, held_out, design, False, settings).auc,
        notices=_notices(numeric, len(terms), rarer, unstable),
        numeric_columns=numeric,
    )


def _fit(matrix: Floats, positive: Bools, terms: list[str], noun: Noun) -> logistic.Fit:
    if (redundant := logistic.first_redundant(matrix)) is not None:
        raise refusal(
            f"“{terms[redundant - 1]}” is collinear: the predictors before it already determine "
            "it. Leave one of them out."
        )
    fit = logistic.fit_logistic(matrix, positive.astype(float), np.ones(len(positive)))
    if not fit.converged:
        culprits = [term for term, runs in zip(terms, fit.diverging[1:], strict=True) if runs]
        raise refusal(
            f"There is separation: for some {noun.many}, {quoted(culprits or terms, 4)} predicts "
            "the outcome without fail, so the model has no finite coefficients. Leave that "
            "predictor out, merge its rare categories, or use it as a score on its own."
        )
    return fit


def _coefficients(fit: logistic.Fit, to_users_units: Floats, settings: Settings) -> list[Estimate]:
    values = to_users_units @ fit.coefficients
    errors = np.sqrt(np.diag(to_users_units @ fit.covariance @ to_users_units.T))
    return [
        Estimate.of(b, b - settings.z * se, b + settings.z * se, se, two_sided_p(b / se))
        for b, se in zip(values, errors, strict=True)
    ]


def _predict(
    table: Table,
    predictors: Sequence[Predictor],
    intercept: Estimate,
    coefficients: dict[str, Estimate],
) -> Floats:
    log_odds, slopes = np.full(len(table), intercept.value), iter(coefficients.values())
    for predictor in predictors:
        values = predictor.values(table)
        log_odds[~np.isfinite(values)] = np.nan
        for term in predictor.expand(values):
            log_odds += term * (next(slopes).value or 0)
    return logistic.expit(log_odds)


def _check_size(terms: int, rows: int, rarer: int, noun: Noun) -> None:
    if terms > MAX_TERMS or terms * rows > MAX_DESIGN_CELLS:
        raise refusal(
            f"The limit is {MAX_TERMS} coefficients, and {MAX_DESIGN_CELLS:,} rows × coefficients."
        )
    if rarer <= max(terms, 2):
        raise refusal(
            f"There are too few events: the rarer class has {noun.counted(rarer, 'complete')}, "
            f"for {count_of(terms, 'coefficient')}. Use fewer predictors."
        )


def _notices(
    numeric: tuple[ScoreColumn, ...], terms: int, rarer: int, unstable: int
) -> tuple[str, ...]:
    notices = []
    if rarer < EVENTS_PER_TERM * terms:
        notices.append(
            f"The model has few events: {rarer:,} for {count_of(terms, 'coefficient')}, under "
            f"{EVENTS_PER_TERM} for each. Its coefficients are likely too large."
        )
    if unstable:
        notices.append(
            f"In {count_of(unstable, 'cross-validation fold')} the model had no finite fit, so it "
            "is unstable."
        )
    for column in numeric:
        limits = [label for value, label in column.scale.labels.items() if np.isfinite(value)]
        if limits:
            notices.append(f"The model takes {quoted(limits, 3)} in “{column.name}” at the limit.")
    return tuple(notices)
