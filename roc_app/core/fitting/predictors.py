"""A model's columns, and the terms that they become."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.core.cohort import Cohort
from roc_app.core.fitting.choices import ModelChoices, refusal
from roc_app.core.guess import likely_order
from roc_app.data.cells.doubts import ask_about_labels
from roc_app.data.cells.meanings import is_settled, meanings_of
from roc_app.data.levels import read_levels
from roc_app.data.scores import ScoreColumn, holds_categories, read_score
from roc_app.data.table import Table
from roc_app.data.words import Noun, count_of, level_key
from roc_app.errors import InputError
from roc_app.stats.splines import FEWEST_VALUES, quartiles, spline_terms

MAX_CATEGORIES = 50
# Models share their predictors, and ask for them at every turn. Each goes with its table.
_NUMBERS_READ: WeakKeyDictionary[Table, dict[str, ScoreColumn]] = WeakKeyDictionary()


def numbers_of(table: Table, name: str) -> ScoreColumn:
    read = _NUMBERS_READ.setdefault(table, {})
    if name not in read:
        read[name] = read_score(table, table.column(name))
    return read[name]


@dataclass(frozen=True)
class Predictor:
    column: str
    # Empty for a numeric one. The first is the reference.
    categories: tuple[str, ...] = ()
    # The lowest and highest measured values, where they stand in for <LOD and >ULOQ.
    extremes: tuple[float, float] | None = None
    # It enters as its logarithm to base 2, as a spline, or as a spline of that logarithm.
    log: bool = False
    spline: bool = False
    # Learnt from the training rows: what stands in for a missing value, and the spline's knots.
    fill: float | None = None
    knots: tuple[float, ...] = ()

    @property
    def terms(self) -> list[str]:
        """A spline's curved terms are marked with primes."""
        if self.categories:
            return [f"{self.column}: {name}" for name in self.categories[1:]]
        name = f"log2({self.column})" if self.log else self.column
        return [name, *(name + "′" * primes for primes in range(1, len(self.knots) - 1))]

    def cells(self, table: Table) -> Floats:
        """Its numbers, or each row's position in `categories`.

        NaN is missing. Infinity is a value that the model cannot take, and must not impute.
        """
        if not self.categories:
            values = numbers_of(table, self.column).values
            if self.extremes is None:
                return values
            return np.nan_to_num(
                values, nan=np.nan, neginf=self.extremes[0], posinf=self.extremes[1]
            )
        levels = read_levels(table, table.column(self.column), self.categories)
        places = {level_key(name): float(place) for place, name in enumerate(self.categories)}
        known = {level: places.get(level_key(level.name), np.inf) for level in levels.named}
        return np.asarray(levels.by_row(known, np.nan))

    def values(self, table: Table) -> Floats:
        """Its cells as the model takes them, with NaN where it cannot."""
        values = self.filled(self.cells(table))
        usable = np.isfinite(values)
        if self.log:
            usable &= values > 0
        return values if usable.all() else np.where(usable, values, np.nan)

    def filled(self, cells: Floats) -> Floats:
        return cells if self.fill is None else np.where(np.isnan(cells), self.fill, cells)

    def expand(self, values: Floats) -> list[Floats]:
        """The values of each term."""
        if self.categories:
            return [(values == place).astype(float) for place in range(1, len(self.categories))]
        if not (self.log or self.knots):
            return [values]
        knots = np.array(self.knots)
        if self.log:
            return spline_terms(np.log2(values), np.log2(knots))
        return spline_terms(values, knots)


@dataclass(frozen=True, eq=False)
class SharedRows:
    """Which of a cohort's rows all of several models can take."""

    chosen: Bools


def usable_predictors(
    cohort: Cohort, choices: ModelChoices, shared: SharedRows | None = None
) -> tuple[dict[Predictor, Floats], Bools]:
    """Which of the cohort's rows the model can take, and each predictor's cells in those rows."""
    table, orders = cohort.table, dict(choices.orders)
    if cohort.outcome in choices.predictors:
        raise refusal(f"“{cohort.outcome}” is the outcome, so it cannot also be a predictor.")
    predictors = [
        _in_form(
            _predictor(table, name, name in choices.categorical, orders.get(name, ())), choices
        )
        for name in choices.predictors
    ]
    if choices.beyond_limit == "extreme":
        predictors = [_with_extremes(predictor, cohort) for predictor in predictors]
    columns = {predictor: cohort.pick(predictor.cells(table)) for predictor in predictors}
    complete = shared.chosen.copy() if shared else np.ones(len(cohort.positive), dtype=bool)
    for values in columns.values():
        complete &= ~np.isinf(values) if choices.impute else np.isfinite(values)
    for predictor, values in columns.items():
        if choices.beyond_limit is None:
            ask_about_limits(predictor.column, values, cohort.row_noun)
        usable = columns[predictor] = values if complete.all() else values[complete]
        if predictor.log:
            check_logarithm(predictor.column, usable, cohort.row_noun)
        if (np.abs(usable) > 1e100).any():
            raise refusal("A predictor has values past 1e100. Use its logarithm, or a larger unit.")
    seen = (_as_seen(p, values, cohort.row_noun) for p, values in columns.items())
    return dict(seen), complete


def _is_categorical(table: Table, name: str) -> bool:
    why = f"“{name}” holds neither numbers in one unit nor a few categories. Leave it out."
    return holds_categories(table, name, refusal(why))


def ask_about_limits(name: str, values: Floats, noun: Noun) -> None:
    """A regression needs a number, and leaving the lowest results out would bias it."""
    if count := int(np.count_nonzero(np.isinf(values))):
        raise InputError(
            f"“{name}” has {count_of(count, 'result')} beyond a limit with no number, such as "
            "<LOD. Should the model take the most extreme measured value there, or leave those "
            f"{noun.many} out?",
            choice="beyond_limit",
        )


def check_logarithm(name: str, values: Floats, noun: Noun) -> None:
    """Leaving those rows out would bias the model, and what to add to them is the user's choice."""
    if count := int(np.count_nonzero(np.isfinite(values) & (values <= 0))):
        raise InputError(
            f"“{name}” is 0 or below in {noun.counted(count)}, where it has no logarithm. Take "
            f"it as a spline instead, or derive a column such as log([{name}] + 1)."
        )


def _in_form(predictor: Predictor, choices: ModelChoices) -> Predictor:
    log, spline = predictor.column in choices.log, predictor.column in choices.spline
    if predictor.categories and (log or spline):
        raise refusal(
            f"“{predictor.column}” holds categories, and only a number has a logarithm or a spline."
        )
    return replace(predictor, log=log, spline=spline)


def _predictor(table: Table, name: str, categorical: bool, order: tuple[str, ...]) -> Predictor:
    if not (categorical or order or _is_categorical(table, name)):
        return Predictor(name)
    column = table.column(name)
    levels = read_levels(table, column, order)
    if not order and not is_settled(table, column):
        codes = {level.key for level in levels.named}
        ask_about_labels(column, meanings_of(table, column), lambda code: level_key(code) in codes)
    if len(levels.named) > MAX_CATEGORIES:
        raise refusal(f"“{name}” has more than {MAX_CATEGORIES} categories.")
    # The lowest comes first, to be the reference.
    known = filter(None, map(levels.find, order) if order else levels.yes_no() or ())
    return Predictor(name, tuple(likely_order(levels, tuple(level.name for level in known))))


def _with_extremes(predictor: Predictor, cohort: Cohort) -> Predictor:
    values = cohort.pick(predictor.cells(cohort.table))
    measured = values[np.isfinite(values)]
    if predictor.categories or not len(measured):
        return predictor
    return replace(predictor, extremes=(float(measured.min()), float(measured.max())))


def _as_seen(predictor: Predictor, values: Floats, noun: Noun) -> tuple[Predictor, Floats]:
    """Without the categories that no fitted row has."""
    if not len(values):
        return predictor, values
    measured = values[~np.isnan(values)]
    if not len(measured):
        raise refusal(f"“{predictor.column}” has no value in any usable {noun.one}.")
    if measured.min() == measured.max():
        raise refusal(f"“{predictor.column}” has the same value in every usable {noun.one}.")
    if predictor.spline:
        lower, upper = quartiles(measured)
        if lower == upper or len(np.unique(measured)) < FEWEST_VALUES:
            raise refusal(
                f"“{predictor.column}” varies too little for a spline, which needs "
                f"{FEWEST_VALUES} different values and quartiles that differ. Take it as it is, "
                "or as categories."
            )
    if not predictor.categories:
        return predictor, values
    seen = np.unique(measured)
    categories = tuple(predictor.categories[int(place)] for place in seen)
    places = np.where(np.isnan(values), np.nan, seen.searchsorted(values))
    return replace(predictor, categories=categories), places
