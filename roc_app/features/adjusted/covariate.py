"""The covariate's column, read as categories or as a number, and a score adjusted for it."""

import re
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Bools, Floats, has_fractions
from roc_app.core.identifiers import is_identifier
from roc_app.core.kinds import ColumnName, OneOf
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.core.spec import Spec
from roc_app.core.steps.editing.values import Holds, what_it_holds
from roc_app.data.levels import read_levels
from roc_app.data.scores import holds_categories, read_score
from roc_app.data.table import Table
from roc_app.data.words import quoted
from roc_app.errors import Answer, InputError, Question
from roc_app.stats.adjusted import Adjusted, by_categories, by_number

CATEGORIES, NUMBER = "categories", "number"


def _has_two_readings(spec: Spec, table: Table) -> bool:
    """Words can only be categories."""
    name = spec.get(ADJUST_FOR)
    return name in table.names and what_it_holds(table.column(name)) is not Holds.WORDS


ADJUST_AS = Option[str | None](
    "adjust_as",
    OneOf.words(CATEGORIES, NUMBER),
    "whether the covariate's numbers are categories or a measurement",
    label="Read the covariate as",
    needs="adjust_for",
    is_offered=_has_two_readings,
)
ADJUST_FOR = Option[str | None](
    "adjust_for",
    ColumnName(),
    "adjust the curve for a covariate, such as age",
    # What was said of one covariate does not hold for the next.
    then=lambda spec: spec.with_option(ADJUST_AS, None),
)
MOST_CATEGORIES = 100
# So few whole numbers may be codes, whatever they are.
_FEW_VALUES = 12
# Two readings whose AUCs are this close print alike.
_SAME_AUC = 0.0005
_PLACE = re.compile(r"(?i)site|cent(er|re)|hospital|clinic|batch|plate|region|code|group")
_TYPICAL = (0.1, 0.25, 0.5, 0.75, 0.9)


@dataclass(frozen=True, eq=False)
class Covariate:
    # For each of the table's rows: its number, or its position in `categories`. NaN if missing.
    values: Floats
    # Empty for a number.
    categories: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Adjustment:
    """One score, adjusted."""

    adjusted: Adjusted
    # The names of `adjusted.curves`. Empty for a number.
    categories: tuple[str, ...]
    # The positives and the negatives that have the score, but no covariate.
    lacking: tuple[int, int]
    # For a number: some of its values that are typical of the negatives.
    typical: tuple[float, ...] = ()


def read_covariate(table: Table, name: str, reading: str) -> Covariate:
    column = table.column(name)
    if reading == NUMBER:
        if _holds_categories(table, name) and not column.labels:
            raise InputError(f"“{name}” holds categories, not an amount.", choice="adjust_for")
        return Covariate(read_score(table, column).values)
    levels = read_levels(table, column)
    if len(levels.named) > MOST_CATEGORIES:
        raise InputError(
            f"“{name}” has {len(levels.named):,} different values, and a curve can be adjusted for "
            f"{MOST_CATEGORIES} categories at most. Merge some of them.",
            choice="adjust_for",
        )
    places = {level: float(place) for place, level in enumerate(levels.named)}
    return Covariate(levels.by_row(places, np.nan), tuple(levels.names))


def _holds_categories(table: Table, name: str) -> bool:
    why = (
        f"“{name}” holds neither numbers in one unit nor a few categories. Adjust for another "
        "column."
    )
    return holds_categories(table, name, InputError(why, choice="adjust_for"))


def plain_reading(markers: tuple[Marker, ...], name: str) -> str:
    """CATEGORIES or NUMBER. It asks where the numbers may be codes, and that matters."""
    table = markers[0].cohort.table
    if _holds_categories(table, name):
        return CATEGORIES
    numbers = read_covariate(table, name, NUMBER)
    values = np.unique(numbers.values[~np.isnan(numbers.values)])
    if len(values) <= 2:
        return CATEGORIES
    if not _may_be_codes(name, values):
        return NUMBER
    categories = read_covariate(table, name, CATEGORIES)
    if all(_agree(marker, name, numbers, categories) for marker in markers):
        return CATEGORIES
    raise Question(
        f"“{name}” holds {len(values)} whole numbers, from {values[0]:g} to {values[-1]:g}. Are "
        "they codes for categories, such as sites, or an amount with which the score rises or "
        "falls?",
        [
            Answer.of("Categories", adjust_as=CATEGORIES),
            Answer.of("An amount", adjust_as=NUMBER),
        ],
        choice="adjust_for",
    )


def _may_be_codes(name: str, values: Floats) -> bool:
    """`values` are distinct, and in order."""
    if len(values) > MOST_CATEGORIES or has_fractions(values):
        return False
    is_named_so = is_identifier(name) or bool(_PLACE.search(name))
    counts_up = values[0] <= 1 and values[-1] - values[0] == len(values) - 1
    return bool(len(values) <= _FEW_VALUES or is_named_so or counts_up)


def _agree(marker: Marker, name: str, first: Covariate, second: Covariate) -> bool:
    try:
        one, other = (adjust(marker, name, reading).adjusted.auc for reading in (first, second))
    except InputError:
        return False
    return abs(one - other) < _SAME_AUC


def adjust(marker: Marker, name: str, covariate: Covariate | None) -> Adjustment:
    """Raises InputError, with a clause that says why, where it cannot."""
    if covariate is None:
        raise InputError(f"these data have no column “{name}”")
    if marker.column.name == name:
        raise InputError("it is the covariate itself")
    cohort = marker.cohort
    values = cohort.pick(covariate.values)
    has_score = ~np.isnan(marker.values)
    used, unknown = has_score & ~np.isnan(values), has_score & np.isnan(values)
    lacking = cohort.people(unknown & cohort.positive), cohort.people(unknown & ~cohort.positive)
    positive, scores, values = cohort.positive[used], marker.values[used], values[used]
    if not used.any():
        raise InputError(f"none of its rows has a value of “{name}”")
    if positive.all() or not positive.any():
        raise InputError(f"the rows that have “{name}” lack a class")
    design, lower = cohort.design.take(used), marker.curve.lower
    if covariate.categories:
        present, codes = np.unique(values.astype(np.int64), return_inverse=True)
        names = tuple(covariate.categories[place] for place in present)
        negatives = np.bincount(codes[~positive], minlength=len(names))
        if bare := [names[place] for place in np.flatnonzero(negatives == 0)]:
            raise InputError(
                f"where “{name}” is {quoted(bare, 4)}, there are positives but no negatives to "
                "rank them among. Merge categories, or leave those rows out"
            )
        adjustment = Adjustment(
            by_categories(positive, scores, codes, design, lower), names, lacking
        )
    else:
        _check_line(marker, name, positive, scores, values)
        counts = design.weights[~positive] if design.weights is not None else None
        typical = np.quantile(values[~positive], _TYPICAL, weights=counts, method="inverted_cdf")
        adjusted = by_number(positive, scores, values, design, lower)
        adjustment = Adjustment(adjusted, (), lacking, tuple(np.unique(typical).tolist()))
    # Done here, off the GUI thread.
    _ = adjustment.adjusted.auc, adjustment.adjusted.heights, adjustment.adjusted.crude_auc
    return adjustment


def _check_line(marker: Marker, name: str, positive: Bools, scores: Floats, values: Floats) -> None:
    if marker.scale.words or marker.is_yes_no or not np.isfinite([scores, values]).all():
        raise InputError(
            f"a line on “{name}” needs measured numbers, and not words, a yes/no test or results "
            f"beyond a limit. Group “{name}” into categories"
        )
    if np.ptp(values[~positive]) == 0:
        raise InputError(f"“{name}” is the same in all negatives, so no line can be fitted")
