"""Columns combined into a probability by logistic regression."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.core.cohort import Cohort
from roc_app.core.guess import likely_order
from roc_app.core.spec import Spec
from roc_app.data.cells.doubts import ask_about_labels
from roc_app.data.cells.meanings import is_settled, meanings_of
from roc_app.data.cells.scale import Scale
from roc_app.data.levels import read_levels
from roc_app.data.scores import Gap, ScoreColumn, read_score
from roc_app.data.table import Column, Table
from roc_app.data.words import Noun, count_of, level_key, quoted
from roc_app.errors import InputError, Question
from roc_app.progress import Progress, unwatched
from roc_app.stats import logistic
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import evaluate_clean
from roc_app.stats.inference import two_sided_p
from roc_app.stats.samples import as_counts
from roc_app.stats.settings import Settings

MAX_TERMS, MAX_CATEGORIES, MAX_DESIGN_CELLS = 200, 50, 400_000_000
MAX_EXPANDED_ROWS = 20_000_000
EVENTS_PER_TERM = 10
# A model has few risks where it has no more than this many, and this many rows for each.
FEW_RISKS, ROWS_PER_RISK = 100, 10


@dataclass(frozen=True)
class ModelChoices:
    """Only what a fit depends on, so that other changes do not fit it again."""

    predictors: tuple[str, ...]
    categorical: tuple[str, ...]
    # Each predictor whose words the user has put in order, with that order.
    orders: tuple[tuple[str, tuple[str, ...]], ...]
    beyond_limit: str | None
    settings: Settings

    @classmethod
    def of(cls, spec: Spec) -> "ModelChoices":
        scores = (score for score in spec.scores if score.column in spec.predictors)
        return cls(
            tuple(dict.fromkeys(spec.predictors)),
            spec.categorical,
            tuple((score.column, score.order) for score in scores if score.order),
            spec.beyond_limit,
            Settings(level=spec.settings.level, seed=spec.settings.seed),
        )


@dataclass(frozen=True)
class Predictor:
    column: str
    # Empty for a numeric one. The first is the reference.
    categories: tuple[str, ...] = ()
    # The lowest and highest measured values, where they stand in for <LOD and >ULOQ.
    extremes: tuple[float, float] | None = None

    @property
    def terms(self) -> list[str]:
        return [f"{self.column}: {name}" for name in self.categories[1:]] or [self.column]

    def values(self, table: Table) -> Floats:
        """Its numbers, or each row's position in `categories`. NaN where there is none."""
        column = table.column(self.column)
        if not self.categories:
            values = read_score(table, column).values
            if self.extremes is None:
                return values
            return np.nan_to_num(
                values, nan=np.nan, neginf=self.extremes[0], posinf=self.extremes[1]
            )
        levels = read_levels(table, column, self.categories)
        places = {level_key(name): float(place) for place, name in enumerate(self.categories)}
        known = {level: places.get(level_key(level.name), np.nan) for level in levels.named}
        return np.asarray(levels.by_row(known, np.nan))

    def expand(self, values: Floats) -> list[Floats]:
        return [(values == place).astype(float) for place in range(1, len(self.categories))] or [
            values
        ]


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


def one_row_each(table: Table, weight: str) -> Table:
    column = read_score(table, table.column(weight))
    counts = column.values
    if column.scale.words or np.isnan(counts).any() or counts.sum() > MAX_EXPANDED_ROWS:
        raise InputError(
            f"To fit a model, every row needs a count in “{weight}”, and the counts may add up to "
            f"{MAX_EXPANDED_ROWS:,} at most.",
            choice="model",
        )
    people = table.take(np.arange(len(table)).repeat(as_counts(counts)))
    ones = Column(name=column.name, numbers=np.ones(len(people)))
    return replace(
        people, columns=tuple(ones if c.name == ones.name else c for c in people.columns)
    )


def is_categorical(table: Table, name: str) -> bool:
    """Whether a column holds words, or codes with value labels."""
    column = table.column(name)
    try:
        return bool(column.labels or column.merged_levels) or read_score(table, column).scale.words
    except InputError as error:
        if isinstance(error, Question) or error.choice == "decimal":
            raise
        if error.choice != "order":
            raise _refusal(
                f"“{name}” holds neither numbers in one unit nor a few categories. Leave it out."
            ) from None
        return True


def fit_model(cohort: Cohort, choices: ModelChoices, progress: Progress = unwatched) -> Model:
    table, settings = cohort.table, choices.settings
    if not cohort.design.independent:
        raise _refusal("Its intervals and its cross-validation need independent rows.")
    predictors, complete = _usable_predictors(cohort, choices)
    positive, rows = cohort.positive[complete], cohort.table_rows(complete)
    terms = [term for predictor in predictors for term in predictor.terms]
    rarer = min(int(positive.sum()), int((~positive).sum()))
    _check_size(len(terms), len(rows), rarer, cohort.row_noun)

    matrix, to_users_units = _standardized(table, rows, predictors)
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


def _usable_predictors(cohort: Cohort, choices: ModelChoices) -> tuple[list[Predictor], Bools]:
    """The predictors, and which of the cohort's rows have them all."""
    table, orders = cohort.table, dict(choices.orders)
    if cohort.outcome in choices.predictors:
        raise _refusal(f"“{cohort.outcome}” is the outcome, so it cannot also be a predictor.")
    predictors = [
        _predictor(table, name, name in choices.categorical, orders.get(name, ()))
        for name in choices.predictors
    ]
    if choices.beyond_limit == "extreme":
        predictors = [_with_extremes(predictor, cohort) for predictor in predictors]
    columns = {predictor: cohort.pick(predictor.values(table)) for predictor in predictors}
    complete = np.asarray(np.isfinite(list(columns.values())).all(axis=0))
    for predictor, values in columns.items():
        if choices.beyond_limit is None:
            ask_about_limits(predictor.column, values, cohort.row_noun)
        if np.abs(values[complete]).max(initial=0) > 1e100:
            raise _refusal(
                "A predictor has values past 1e100. Use its logarithm, or a larger unit."
            )
    return [
        _as_seen(p, values[complete], cohort.row_noun) for p, values in columns.items()
    ], complete


def _standardized(table: Table, rows: Ints, predictors: list[Predictor]) -> tuple[Floats, Floats]:
    """The matrix to fit, and the one that turns its coefficients back into the user's units."""
    raw = np.array([term for p in predictors for term in p.expand(p.values(table)[rows])]).T
    centre, spread = raw.mean(axis=0), raw.std(axis=0)
    to_users_units = np.diag(np.append(1, 1 / spread))
    to_users_units[0, 1:] = -centre / spread
    return np.column_stack([np.ones(len(rows)), (raw - centre) / spread]), to_users_units


def _fit(matrix: Floats, positive: Bools, terms: list[str], noun: Noun) -> logistic.Fit:
    if (redundant := logistic.first_redundant(matrix)) is not None:
        raise _refusal(
            f"“{terms[redundant - 1]}” is collinear: the predictors before it already determine "
            "it. Leave one of them out."
        )
    fit = logistic.fit_logistic(matrix, positive.astype(float), np.ones(len(positive)))
    if not fit.converged:
        culprits = [term for term, runs in zip(terms, fit.diverging[1:], strict=True) if runs]
        raise _refusal(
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


def ask_about_limits(name: str, values: Floats, noun: Noun) -> None:
    """A regression needs a number, and leaving the lowest results out would bias it."""
    if count := int(np.count_nonzero(np.isinf(values))):
        raise InputError(
            f"“{name}” has {count_of(count, 'result')} beyond a limit with no number, such as "
            "<LOD. Should the model take the most extreme measured value there, or leave those "
            f"{noun.many} out?",
            choice="beyond_limit",
        )


def _with_extremes(predictor: Predictor, cohort: Cohort) -> Predictor:
    values = cohort.pick(predictor.values(cohort.table))
    measured = values[np.isfinite(values)]
    if predictor.categories or not len(measured):
        return predictor
    return replace(predictor, extremes=(float(measured.min()), float(measured.max())))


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


def _refusal(message: str) -> InputError:
    return InputError(f"The model cannot be fitted. {message}", choice="model")


def _predictor(table: Table, name: str, categorical: bool, order: tuple[str, ...]) -> Predictor:
    if not (categorical or order or is_categorical(table, name)):
        return Predictor(name)
    column = table.column(name)
    levels = read_levels(table, column, order)
    if not order and not is_settled(table, column):
        codes = {level.key for level in levels.named}
        ask_about_labels(column, meanings_of(table, column), lambda code: level_key(code) in codes)
    if len(levels.named) > MAX_CATEGORIES:
        raise _refusal(f"“{name}” has more than {MAX_CATEGORIES} categories.")
    # The lowest comes first, to be the reference.
    known = filter(None, map(levels.find, order) if order else levels.yes_no() or ())
    return Predictor(name, tuple(likely_order(levels, tuple(level.name for level in known))))


def _as_seen(predictor: Predictor, values: Floats, noun: Noun) -> Predictor:
    """Without the categories that no fitted row has."""
    if len(values) and values.min() == values.max():
        raise _refusal(f"“{predictor.column}” has the same value in every usable {noun.one}.")
    seen = np.unique(values).astype(int).tolist() if predictor.categories else []
    return replace(predictor, categories=tuple(predictor.categories[place] for place in seen))


def _check_size(terms: int, rows: int, rarer: int, noun: Noun) -> None:
    if terms > MAX_TERMS or terms * rows > MAX_DESIGN_CELLS:
        raise _refusal(
            f"The limit is {MAX_TERMS} coefficients, and {MAX_DESIGN_CELLS:,} rows × coefficients."
        )
    if rarer <= max(terms, 2):
        raise _refusal(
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
