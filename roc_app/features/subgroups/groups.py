"""The subgroups, and each score's curve and cutoff in each of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import prose, wording
from roc_app.core.charts.description import Role, Series
from roc_app.core.class_names import name_subgroup, with_or_without
from roc_app.core.cohort import Cohort
from roc_app.core.feature import Result
from roc_app.core.formats import left_to_right
from roc_app.core.marker import Marker, build_marker
from roc_app.core.spec import GROUP, Fixed
from roc_app.core.tables import Cells, Number, ResultTable
from roc_app.data.levels import Levels, read_levels
from roc_app.errors import InputError
from roc_app.stats.curve import Curve, rank_scores
from roc_app.stats.cutoff import Cutoff

MAX_GROUPS = 40
# Past this many subgroups, a sentence points to the table.
MOST_IN_TEXT = 6
# As many as ten subgroups make. A longer table of pairs is for the workbook.
MOST_PAIRS = 45


@dataclass(frozen=True, eq=False)
class Split:
    cohort: Cohort
    levels: Levels
    # One for each named level.
    parts: tuple[Cohort, ...]

    def rows(self, position: int, marker: Marker | None = None) -> Ints:
        """A subgroup's positions in the cohort. With a marker, those that have its score."""
        rows = self._rows[position]
        return rows if marker is None else rows[~np.isnan(marker.values[rows])]

    @cached_property
    def _rows(self) -> list[Ints]:
        codes = self.cohort.pick(self.levels.codes)
        return [np.flatnonzero(codes == position) for position in range(len(self.parts))]


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    curve: Curve
    # None where the subgroup lacks a class.
    marker: Marker | None

    @property
    def measures(self) -> list[str]:
        """The keys of those that it has."""
        if self.marker:
            return ["sensitivity", "specificity", "ppv", "npv"]
        positives, negatives = self.curve.positives, self.curve.negatives
        people = {"sensitivity": positives, "specificity": negatives}
        return [key for key, size in people.items() if size]


class Origin(Enum):
    """Where a subgroup's cutoff came from. The values are those of the JSON."""

    COMMON = "common"
    RULE = "rule"
    BY_HAND = "by hand"
    FIXED = "fixed"


@dataclass(frozen=True, eq=False)
class GroupCutoff:
    group: Group
    cutoff: Cutoff
    origin: Origin

    @property
    def is_from_own_data(self) -> bool:
        """Whether it was chosen by looking at this subgroup's development data."""
        return self.origin in (Origin.RULE, Origin.BY_HAND)


# Makes the rows of a table of pairs, for the pairs at these positions.
RowsOfPairs = Callable[[Sequence[int]], list[Cells]]


class OfSubgroups(Result):
    """The base of results about subgroups. `index` is always a score's position."""

    def applies(self) -> bool:
        if (column := self.spec.get(GROUP)) is None:
            return False
        # A validation file need not have the column.
        return not self.analysis.on_validation or self.analysis.cohort.table.has([column])

    @property
    def column(self) -> str:
        return str(self.spec.get(GROUP))

    @property
    def indexes(self) -> range:
        return range(len(self.analysis.markers))

    @property
    def split(self) -> Split:
        return self.findings.cache.now(_split, self.analysis.original.cohort, self.column)

    def groups(self, index: int) -> tuple[Group, ...]:
        marker = self.analysis.original.markers[index]
        return self.findings.cache.now(_judge_each, marker, self.split)

    @cached_property
    def inks(self) -> dict[str, Series]:
        """By name. A subgroup has its place among the development data's, whichever are shown."""
        known, present = OfSubgroups(self.findings.in_development).split.levels, self.split.levels
        every_name = dict.fromkeys([*known.names, *present.names])
        places = {name: place for place, name in enumerate(every_name)}
        inks = {}
        for name in present.names:
            level = known.find(name)
            first_name = level.name if level else name
            # With the column, so that a figure's name for sex = 0 does not pass to smoking = 0.
            inks[name] = Series(Role.GROUP, places[first_name], f"{self.column} = {first_name}")
        return inks

    @cached_property
    def names(self) -> list[str]:
        return self.split.levels.names

    def legend_name(self, group: Group) -> str:
        """A level by itself, such as 0, would say nothing."""
        column = self.analysis.shown(self.column)
        if condition := with_or_without(column, group.name, self.names):
            return wording.capital(condition)
        return f"{left_to_right(column)} = {left_to_right(group.name)}"

    def has_own_cutoffs(self, index: int) -> bool:
        return self.analysis.has_subgroup_cutoffs(index)

    def in_subgroup(self, name: str) -> str:
        """Such as "in patients with diabetes"."""
        many = wording.counted_noun(self.analysis.cohort).many
        column = self.analysis.shown(self.column)
        return f"in {name_subgroup(column, name, self.names, many)}"

    def across_subgroups(self, numbers: Mapping[str, Number]) -> str:
        """By the subgroup's name. Follows what was measured: "was … in A and … in B"."""
        by_place = {self.in_subgroup(name): number for name, number in numbers.items()}
        return prose.across(by_place, self.settings, MOST_IN_TEXT)

    def for_score_in(self, index: int, name: str) -> str:
        return f"{prose.for_score(self.analysis.markers[index])} {self.in_subgroup(name)}"

    def cutoffs(self, index: int) -> list[GroupCutoff]:
        """One for each subgroup. Without a cutoff of its own, it has the common one."""
        common, groups = self.analysis.cutoffs[index].value, self.groups(index)
        if not self.has_own_cutoffs(index):
            return [self._at(group, common, Origin.COMMON) for group in groups]
        if self.analysis.on_validation:
            return self._applied(index)
        given, scale = self.given_cutoffs(index), self.analysis.markers[index].scale
        optimum = self.analysis.cutoffs[index].optimum
        follows_rule = self.analysis.follows_rule_in_each_subgroup(index)
        found = []
        for group in groups:
            if fixed := given.get(group.name):
                value = None if fixed.text is None else scale.parse(fixed.text)
                found.append(
                    self._at(group, value, Origin.BY_HAND if fixed.by_hand else Origin.FIXED)
                )
            elif follows_rule and optimum and group.marker:
                chosen = group.marker.result.cutoff(optimum.goal)
                found.append(GroupCutoff(group, chosen, Origin.RULE))
            else:
                found.append(self._at(group, common, Origin.COMMON))
        return found

    def given_cutoffs(self, index: int) -> dict[str, Fixed]:
        """Those that were typed or dragged, by the present name of their subgroup."""
        levels, given = self.split.levels, self.spec.scores[index].group_cutoffs
        return {level.name: cutoff for name, cutoff in given if (level := levels.find(name))}

    def _applied(self, index: int) -> list[GroupCutoff]:
        developed = OfSubgroups(self.findings.in_development)
        by_name = {chosen.group.name: chosen for chosen in developed.cutoffs(index)}
        found = []
        for group in self.groups(index):
            level = developed.split.levels.find(group.name)
            if level and (chosen := by_name.get(level.name)):
                value = self.analysis.as_printed(index, chosen.cutoff.value)
                found.append(self._at(group, value, chosen.origin))
            else:
                found.append(self._at(group, self.analysis.cutoffs[index].value, Origin.COMMON))
        return found

    def _at(self, group: Group, value: float | None, origin: Origin) -> GroupCutoff:
        return GroupCutoff(group, Cutoff(group.curve, self.settings, value), origin)

    def has_chosen_cutoff(self, index: int) -> bool:
        """Whether any subgroup is judged at a cutoff that was chosen by looking at these data."""
        if self.analysis.on_validation:
            return False
        common_is_chosen = self.analysis.is_optimistic(index)
        return any(
            one.is_from_own_data or (one.origin is Origin.COMMON and common_is_chosen)
            for one in self.cutoffs(index)
        )

    def table_of_groups(self, title: str, rows: list[Cells], notes: Sequence[str]) -> ResultTable:
        """Each row has its subgroup's name under the heading ""."""
        table = ResultTable.of_rows(title, rows, notes)
        # Named only now, as the user's column may share its name with another heading.
        table.headings[0] = self.column
        return table

    def table_of_pairs(
        self, title: str, rows_at: RowsOfPairs, adjusted: Floats, notes: Sequence[str]
    ) -> ResultTable:
        """Of many pairs, it keeps those with the lowest of these adjusted p values."""
        if len(adjusted) <= MOST_PAIRS:
            return ResultTable.of_rows(title, rows_at(range(len(adjusted))), notes)
        lowest = np.argsort(adjusted, kind="stable")[:MOST_PAIRS].tolist()
        note = (
            f"Of {len(adjusted):,} pairs, these are the {MOST_PAIRS} with the lowest adjusted p. "
            "The workbook has them all."
        )
        return ResultTable.of_rows(title, rows_at(lowest), [*notes, note])


def every_pair(title: str, rows_at: RowsOfPairs, pairs: int) -> list[ResultTable]:
    """For the workbook, where `table_of_pairs` leaves some out."""
    if pairs <= MOST_PAIRS:
        return []
    return [ResultTable.of_rows(f"{title}: every pair", rows_at(range(pairs)))]


def _split(cohort: Cohort, column: str) -> Split:
    levels = read_levels(cohort.table, cohort.table.column(column))
    if not 0 < len(levels.named) <= MAX_GROUPS:
        raise InputError(
            f"“{levels.column}” has {len(levels.named):,} different values. Subgroups need a "
            f"column with 1 to {MAX_GROUPS}.",
            choice="group",
        )
    parts = tuple(cohort.where(levels.codes == code) for code in range(len(levels.named)))
    return Split(cohort, levels, parts)


def _judge_each(whole: Marker, split: Split) -> tuple[Group, ...]:
    groups, lower, settings = [], whole.curve.lower, whole.result.settings
    for name, part in zip(split.levels.names, split.parts, strict=True):
        values = part.pick(whole.column.values)
        scored = ~np.isnan(values)
        design = part.design.take(scored)
        positive = part.positive[scored]
        if design.observations(positive) and design.observations(~positive):
            marker = build_marker(part, whole.column, lower, settings, whole.development_scale)
            groups.append(Group(name, marker.curve, marker))
        else:
            curve, _ = rank_scores(positive, values[scored], design, lower=lower)
            groups.append(Group(name, curve, None))
    return tuple(groups)
