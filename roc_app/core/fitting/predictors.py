"""A model's columns, and the terms that they become."""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.core.cohort import Cohort
from roc_app.core.fitting.choices import ModelChoices, refusal
from roc_app.core.guess import likely_order
from roc_app.data.cells.doubts import ask_about_labels
from roc_app.data.cells.meanings import is_settled, meanings_of
from roc_app.data.levels import read_levels
from roc_app.data.scores import holds_categories, read_score
from roc_app.data.table import Table
from roc_app.data.words import Noun, count_of, level_key
from roc_app.errors import InputError, Question

MAX_CATEGORIES = 50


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
class SharedRows:
    """Which of a cohort's rows all of several models can take."""

    chosen: Bools


def usable_predictors(
    cohort: Cohort, choices: ModelChoices, shared: SharedRows | None = None
) -> tuple[dict[Predictor, Floats], Bools]:
    """Which of the cohort's rows have every predictor, and each one's values in those rows."""
    table, orders = cohort.table, dict(choices.orders)
    if cohort.outcome in choices.predictors:
        raise refusal(f"“{cohort.outcome}” is the outcome, so it cannot also be a predictor.")
    predictors = [
        _predictor(table, name, name in choices.categorical, orders.get(name, ()))
        for name in choices.predictors
    ]
    if choices.beyond_limit == "extreme":
        predictors = [_with_extremes(predictor, cohort) for predictor in predictors]
    columns = {predictor: cohort.pick(predictor.values(table)) for predictor in predictors}
    complete = np.asarray(np.isfinite(list(columns.values())).all(axis=0))
    if shared:
        complete &= shared.chosen
    for predictor, values in columns.items():
        if choices.beyond_limit is None:
            ask_about_limits(predictor.column, values, cohort.row_noun)
        if np.abs(values[complete]).max(initial=0) > 1e100:
            raise refusal("A predictor has values past 1e100. Use its logarithm, or a larger unit.")
    seen = (_as_seen(p, values[complete], cohort.row_noun) for p, values in columns.items())
    return dict(seen), complete


def _is_categorical(table: Table, name: str) -> bool:
    try:
        return holds_categories(table, table.column(name))
    except InputError as error:
        if isinstance(error, Question) or error.choice == "decimal":
            raise
        raise refusal(
            f"“{name}” holds neither numbers in one unit nor a few categories. Leave it out."
        ) from None


def ask_about_limits(name: str, values: Floats, noun: Noun) -> None:
    """A regression needs a number, and leaving the lowest results out would bias it."""
    if count := int(np.count_nonzero(np.isinf(values))):
        raise InputError(
            f"“{name}” has {count_of(count, 'result')} beyond a limit with no number, such as "
            "<LOD. Should the model take the most extreme measured value there, or leave those "
            f"{noun.many} out?",
            choice="beyond_limit",
        )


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
    values = cohort.pick(predictor.values(cohort.table))
    measured = values[np.isfinite(values)]
    if predictor.categories or not len(measured):
        return predictor
    return replace(predictor, extremes=(float(measured.min()), float(measured.max())))


def _as_seen(predictor: Predictor, values: Floats, noun: Noun) -> tuple[Predictor, Floats]:
    """Without the categories that no fitted row has."""
    if len(values) and values.min() == values.max():
        raise refusal(f"“{predictor.column}” has the same value in every usable {noun.one}.")
    if not predictor.categories:
        return predictor, values
    seen = np.unique(values)
    categories = tuple(predictor.categories[int(place)] for place in seen)
    return replace(predictor, categories=categories), seen.searchsorted(values).astype(float)
