"""The rows that have an outcome, and the record of those that do not."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Ints
from roc_app.core.frequency_counts import read_counts
from roc_app.core.role_questions import which_level, which_outcome
from roc_app.core.spec import OTHERS, Spec
from roc_app.core.steps.reshaping import REGROUPING
from roc_app.core.timing import Timing
from roc_app.data.cells.meanings import is_settled
from roc_app.data.levels import BLANK, Level, Levels, read_levels
from roc_app.data.scores import ScoreColumn
from roc_app.data.table import Table
from roc_app.data.words import PERSON, ROW, Noun, quoted
from roc_app.errors import Answer, InputError, Question
from roc_app.stats.design import Design, Independent
from roc_app.stats.design.readers import Readers
from roc_app.stats.samples import as_counts

POSITIVE, NEGATIVE, NEITHER = 1, 0, -1
CASE = Noun("case", "cases")
READING = Noun("reading", "readings")
SIDES = (POSITIVE, NEGATIVE, NEITHER)
LEVEL_LEFT_OUT = "outcome level left out"


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Rows of the table that share a reason."""

    reason: str
    column: str
    rows: Ints
    # POSITIVE or NEGATIVE, where the outcome is known.
    side: int = NEITHER

    @property
    def in_words(self) -> str:
        return f"{self.reason} in “{self.column}”"


@dataclass(frozen=True, eq=False)
class Cohort:
    table: Table
    outcome: str
    positive_name: str
    negative_name: str
    positive_levels: tuple[str, ...]
    negative_levels: tuple[str, ...]
    # The table's rows that are in the cohort, or None for all. The arrays below follow them.
    rows: Ints | None
    positive: Bools
    design: Design
    left_out: tuple[LeftOut, ...]
    # The rows that steps left out before it was formed: each reason, with their count.
    removed: tuple[tuple[str, int], ...] = ()
    # Where it was cut down to the rows that have every score: its `sizes` before that.
    sizes_with_incomplete: tuple[int, int] | None = None
    # Ends "Intervals and tests allow for …". Empty for independent rows.
    allows_for: str = ""
    # The column of ids that several rows may share, if the user named one.
    cluster_column: str | None = None
    # For a time to event. The classes' names then stand alone, as "death by 5 years" does.
    timing: Timing | None = None
    # In a reader study: the names of the modalities; and, where it was cut down to one of them,
    # that one's label and the cohort that holds them all.
    modalities: tuple[str, ...] = ()
    modality: str = ""
    all_modalities: "Cohort | None" = None

    @property
    def is_of_readings(self) -> bool:
        """Whether each row is one reader's reading of a case."""
        return isinstance(self.design, Readers)

    @property
    def person_noun(self) -> Noun:
        """What the study counts. One of a cluster's rows may be an eye, so it is no "person"."""
        return self.row_noun if self.cluster_column else self.table.row_noun or PERSON

    @property
    def row_noun(self) -> Noun:
        """What one of the table's rows is. In a table of counts it stands for several people."""
        if self.is_of_readings:
            return READING
        has_counts = self.design.independent and self.design.weights is not None
        return ROW if has_counts else self.table.row_noun or ROW

    @property
    def excluded_noun(self) -> Noun:
        """For a count of all that was left out, where a total or a footnote is no patient."""
        return ROW if self.table.set_aside or self.reasons_before_regrouping else self.row_noun

    @property
    def reasons_before_regrouping(self) -> set[str]:
        """Those for which rows were left out while each was not yet a patient, but a visit, say."""
        steps = self.table.applied
        regroupings = [position for position, step in enumerate(steps) if step.kind in REGROUPING]
        if not regroupings:
            return set()
        later = sum(len(step.reasons) for step in steps[regroupings[-1] + 1 :])
        return {group.reason for group in self.table.removed[: len(self.table.removed) - later]}

    def pick(self, by_table_row: Any) -> Any:
        return by_table_row if self.rows is None else by_table_row[self.rows]

    def table_rows(self, chosen: Bools) -> Ints:
        return np.flatnonzero(chosen) if self.rows is None else self.rows[chosen]

    @property
    def every_row(self) -> Ints:
        """Of the table: its own in every modality, and those that it left out."""
        whole = self.all_modalities or self
        rows = np.arange(len(self.table)) if whole.rows is None else whole.rows
        return np.concatenate([rows, *(group.rows for group in self.left_out)])

    def people(self, chosen: Bools) -> int:
        return self.design.observations(chosen)

    @cached_property
    def sizes(self) -> tuple[int, int]:
        """Positives and negatives."""
        return self.people(self.positive), self.people(~self.positive)

    def sides_of(self, chosen: Bools) -> Ints:
        """NEITHER for a row that was censored before the horizon."""
        sides = np.where(self.positive[chosen], POSITIVE, NEGATIVE)
        return np.where(self.design.counted_among(chosen)[chosen], sides, NEITHER)

    def without(self, lacking: Bools, reason: str, column: str) -> "Cohort":
        """Less these of its rows, which are counted under the reason."""
        if not lacking.any():
            return self
        rows, sides = self.table_rows(lacking), self.sides_of(lacking)
        groups = (LeftOut(reason, column, rows[sides == side], side) for side in SIDES)
        return replace(
            self,
            rows=self.table_rows(~lacking),
            positive=self.positive[~lacking],
            design=self.design.take(~lacking),
            left_out=(*self.left_out, *(group for group in groups if len(group.rows))),
        )

    def where(self, chosen: Bools) -> "Cohort":
        """Those of its rows that are chosen, out of all the table's."""
        kept = self.pick(chosen)
        left_out = (replace(group, rows=group.rows[chosen[group.rows]]) for group in self.left_out)
        return replace(
            self,
            rows=self.table_rows(kept),
            positive=self.positive[kept],
            design=self.design.take(kept),
            left_out=tuple(group for group in left_out if len(group.rows)),
            removed=(),
            sizes_with_incomplete=None,
        )


def assign_levels(levels: Levels, spec: Spec) -> dict[Level, int]:
    """Each level that is POSITIVE or NEGATIVE, as far as the choices go."""
    named = levels.named
    if not named:
        raise InputError(f"“{levels.column}” is empty. Choose another outcome.", choice="outcome")
    sides: dict[Level, int] = {}
    choices = ((POSITIVE, spec.positive), (NEGATIVE, spec.negative))
    for side, texts in choices:
        for level in (levels.level(text) for text in texts if text != OTHERS):
            if sides.setdefault(level, side) != side:
                raise InputError(
                    f"“{level.name}” cannot be both positive and negative.", choice="levels"
                )
    others = [level for level in named if level not in sides]
    competing = [levels.find(text) for text in spec.design.competing if spec.design.time]
    # Where every follow-up ends in an event of some kind, no level is left to mean censored.
    is_uncensored = bool(spec.positive) and all(level in competing for level in others)
    rest_is_plain = bool(sides) and (len(named) <= 2 or is_uncensored)
    for side, texts in choices:
        if OTHERS in texts or (rest_is_plain and not texts):
            sides |= dict.fromkeys(others, side)
            others = []
    if not sides and (pair := levels.yes_no()):
        return {pair[0]: NEGATIVE, pair[1]: POSITIVE}
    return sides


def _only_one_level(levels: Levels, noun: Noun) -> InputError:
    message = (
        f"“{levels.column}” has only one level, {quoted(levels.names)}, and a curve needs both "
        f"positive and negative {noun.many}."
    )
    if len(levels.levels) > 1:
        message += f" If its empty cells are the other class, choose the level “{BLANK}” for it."
    return InputError(message, choice="levels")


def check_weighting(table: Table, spec: Spec) -> None:
    """A file may say that its rows are weighted, and its own program would then count them so."""
    if spec.weight is not None:
        return
    for column in table.columns:
        if column.is_weight and not is_settled(table, column):
            raise Question(
                f"“{table.name}” was saved with its rows weighted by “{column.name}”. "
                f"Does that say how many {(table.row_noun or PERSON).many} each row stands for?",
                [
                    Answer.of("Use it as counts", weight=column.name),
                    Answer.of("Count each row once", as_is=column.name),
                ],
                choice="weight",
            )


def side_name(levels: Iterable[str]) -> str:
    return " or ".join(levels)


def build_cohort(table: Table, spec: Spec) -> Cohort:
    if spec.outcome is None:
        raise which_outcome(table, spec)
    levels = read_levels(table, table.column(spec.outcome))
    sides = assign_levels(levels, spec)
    if len(set(sides.values())) < 2:
        if len(levels.named) == 1:
            raise _only_one_level(levels, table.row_noun or ROW)
        raise which_level(table, levels, spec)
    one_byte_each = {level: np.int8(side) for level, side in sides.items()}
    side_of_row = levels.by_row(one_byte_each, np.int8(NEITHER))
    used = side_of_row != NEITHER
    left_out = []
    if not used.all():
        unwanted = levels.by_row({level: level not in sides for level in levels.named}, False)
        left_out = [
            LeftOut("no outcome", levels.column, np.flatnonzero(~used & ~unwanted)),
            LeftOut(LEVEL_LEFT_OUT, levels.column, np.flatnonzero(unwanted)),
        ]
    weights = None
    if spec.weight is not None:
        counts = read_counts(table, spec.weight)
        uncounted = np.isnan(counts.values)
        for side in (POSITIVE, NEGATIVE):
            lacking = np.flatnonzero(uncounted & (side_of_row == side))
            left_out.append(LeftOut("no count", counts.name, lacking, side))
        # A row that counts nobody is no loss.
        used &= ~uncounted & (counts.values != 0)
        try:
            weights = as_counts(counts.values[used])
        except InputError as error:
            raise InputError(f"“{counts.name}”: {error}", choice="weight") from None

    def names(wanted: int) -> tuple[str, ...]:
        return tuple(level.name for level in levels.levels if sides.get(level) == wanted)

    rows = None if used.all() else np.flatnonzero(used)
    positive = (side_of_row if rows is None else side_of_row[rows]) == POSITIVE
    left = tuple(group for group in left_out if len(group.rows))
    return Cohort(
        table=table,
        outcome=levels.column,
        positive_name=side_name(names(POSITIVE)),
        negative_name=side_name(names(NEGATIVE)),
        positive_levels=names(POSITIVE),
        negative_levels=names(NEGATIVE),
        rows=rows,
        positive=positive,
        design=Independent(weights),
        left_out=left,
        removed=tuple((group.reason, len(group.row_numbers)) for group in table.removed),
    )


def complete_rows(cohort: Cohort, columns: tuple[ScoreColumn, ...]) -> Cohort:
    """Its rows that have every score. Any other is counted under the first that it lacks."""
    complete = cohort
    for column in columns:
        lacking = np.isnan(complete.pick(column.values))
        complete = complete.without(lacking, "incomplete, with no value", column.name)
    if complete is cohort:
        return cohort
    for name, on_side in (
        (cohort.positive_name, complete.positive),
        (cohort.negative_name, ~complete.positive),
    ):
        if not on_side.any():
            raise InputError(
                f"No {cohort.row_noun.one} with {cohort.outcome} = {name} has every score. Drop a "
                "score, or judge each on the rows that have it.",
                choice="score",
            )
    return replace(complete, sizes_with_incomplete=cohort.sizes_with_incomplete or cohort.sizes)
