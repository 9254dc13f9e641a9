"""A Spec applied to a table: everything that is quick enough to be the first result."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from roc_app.analysis.classes import Classes, judge_classes
from roc_app.analysis.cohort import Cohort, build_cohort, split_cohort
from roc_app.analysis.formats import cutoff_text
from roc_app.analysis.marker import Group, Marker, build_groups, build_marker, split_groups
from roc_app.analysis.model import Model, ask_about_limits, fit_model, one_row_each
from roc_app.analysis.spec import Fixed, Holdout, Score, Spec
from roc_app.data.levels import read_levels
from roc_app.data.scores import ScoreColumn, read_score
from roc_app.data.table import Table
from roc_app.data.words import fold, quoted
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.paired import Paired
from roc_app.stats.rules import Goal
from roc_app.stats.zones import Zone

T = TypeVar("T")
MAX_SCORES = 50


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    """`markers`, `groups` and `validation` each follow `spec.scores`."""

    spec: Spec
    table: Table
    second_table: Table | None
    cohort: Cohort
    markers: tuple[Marker, ...]
    groups: tuple[tuple[Group, ...], ...]
    validation: tuple[Marker, ...]
    paired: Paired
    model: Model | None
    classes: Classes | None
    # The steps that made it, which the next analysis reuses where it can.
    steps: dict[Hashable, Any] = field(repr=False)

    @cached_property
    def cutoffs(self) -> tuple[Cutoff, ...]:
        return tuple(
            marker.result.cutoff(_rule_or_value(marker, score.cutoff))
            for marker, score in zip(self.markers, self.spec.scores, strict=True)
        )

    def applied_cutoff(self, index: int) -> float | None:
        """The cutoff as printed, which is what a reader would apply to other people."""
        marker, value = self.markers[index], self.cutoffs[index].value
        return None if value is None else marker.scale.parse(cutoff_text(marker, value))

    def zone_edges(self, index: int) -> list[float]:
        return [self.markers[index].scale.parse(text) for text in self.spec.scores[index].zones]

    def zones(self, index: int, marker: Marker | None = None) -> list[Zone]:
        """The bands of a score, on its own rows or on another marker's."""
        edges = self.zone_edges(index)
        return (marker or self.markers[index]).result.zones(*edges) if edges else []

    def index_of(self, name: str) -> int:
        names = [score.column for score in self.spec.scores]
        found = name if name in names else self.table.column(name).name
        if found not in names:
            raise InputError(f"“{name}” is not among the scores: {quoted(names)}.")
        return names.index(found)

    def renamed(self, names: Mapping[str, str]) -> "Analysis":
        """For a figure or a report: scores, the outcome and its classes under other names."""
        own = self.cohort
        words = ("outcome", "positive_name", "negative_name")
        changes: dict[str, Any] = {
            word: names.get(getattr(own, word), getattr(own, word)) for word in words
        }

        def rename(marker: Marker) -> Marker:
            shown = names.get(marker.name, "")
            return replace(marker, cohort=replace(marker.cohort, **changes), shown_name=shown)

        markers, validation = (tuple(map(rename, each)) for each in (self.markers, self.validation))
        return replace(self, cohort=replace(own, **changes), markers=markers, validation=validation)

    def moved(self, spec: Spec) -> "Analysis | None":
        """The analysis for a spec that only moves cutoffs to given values, which is a lookup."""
        if spec.without_cutoffs() != self.spec.without_cutoffs():
            return None
        for new, old, cutoff in zip(spec.scores, self.spec.scores, self.cutoffs, strict=True):
            # Leaving an unmet target also ends its notice.
            needs_work = isinstance(new.cutoff, Goal) or cutoff.target_met is False
            if needs_work and new.cutoff != old.cutoff:
                return None
        return _checked(replace(self, spec=spec))


def _rule_or_value(marker: Marker, choice: Goal | Fixed) -> Goal | float | None:
    if isinstance(choice, Goal):
        return replace(choice, rounded=False) if marker.scale.words else choice
    return None if choice.text is None else marker.scale.parse(choice.text)


def _checked(analysis: Analysis) -> Analysis:
    """Raise now for a bad cutoff, not later in a view."""
    _ = analysis.cutoffs
    for index in range(len(analysis.markers)):
        analysis.zone_edges(index)
    return analysis


class _Steps:
    """Runs each step once, and takes it from the last analysis where its inputs are the same."""

    def __init__(self, previous: Analysis | None, progress: Progress) -> None:
        self.earlier = previous.steps if previous else {}
        self.done: dict[Hashable, Any] = {}
        self.progress = progress

    def run(self, step: Callable[..., T], *inputs: Hashable, watched: bool = False) -> T:
        key = (step, *inputs)
        if key not in self.done:
            self.progress(1 - 0.8 ** len(self.done))
            reused = key in self.earlier
            self.done[key] = (
                self.earlier[key] if reused else step(*inputs, *[self.progress] * watched)
            )
        result: T = self.done[key]
        return result


def analyze(
    table: Table,
    spec: Spec,
    second_table: Table | None = None,
    previous: Analysis | None = None,
    progress: Progress = unwatched,
) -> Analysis:
    """`second_table` is the validation file's, where the spec names one."""
    steps = _Steps(previous, progress)
    outcome = Spec(
        outcome=spec.outcome, positive=spec.positive, negative=spec.negative, weight=spec.weight
    )
    if spec.predictors and spec.weight:
        # Cross-validation puts each person in a fold, so each needs a row.
        table = steps.run(one_row_each, table, spec.weight)
        second_table = second_table and steps.run(one_row_each, second_table, spec.weight)
        outcome = replace(outcome, weight=None)
    cohort, held_out = steps.run(build_cohort, table, outcome), None
    _check_scores(table, cohort, spec)
    if isinstance(spec.validation, Holdout):
        cohort, held_out = steps.run(split_cohort, cohort, spec.validation)

    model = None
    if spec.predictors:
        orders = tuple(
            (s.column, s.order) for s in spec.scores if s.order and s.column in spec.predictors
        )
        seed, level = spec.settings.seed, spec.settings.level
        model = steps.run(
            fit_model,
            cohort,
            spec.predictors,
            spec.categorical,
            orders,
            spec.beyond_limit,
            seed,
            level,
            watched=True,
        )

    def judge(rows: Cohort, score: Score) -> Marker:
        if model and spec.is_model(score.column):
            column = steps.run(Model.as_score, model, score.column, rows.table, spec.cross_validate)
        else:
            column = steps.run(_read_score, rows.table, score.column, score.order, score.risk)
        return steps.run(build_marker, rows, column, score.lower, spec.settings)

    markers = tuple(judge(cohort, score) for score in spec.scores)
    for marker in markers:
        marker.result.optimum(Goal())
    validation: tuple[Marker, ...] = ()
    try:
        if second_table is not None:
            _check_other_people(table, second_table)
            held_out = steps.run(build_cohort, second_table, outcome)
        if held_out is not None:
            validation = tuple(judge(held_out, score) for score in spec.scores)
        if second_table is not None:
            for own, other in zip(markers, validation, strict=True):
                _check_same_scale(own.column, other.column)
            for column in model.numeric_columns if model else ():
                _check_same_scale(
                    column, steps.run(_read_score, second_table, column.name, (), column.risk)
                )
    except InputError as error:
        raise InputError(f"In the validation data: {error}", choice="validation") from None
    if model and held_out and spec.beyond_limit is None:
        for column in model.numeric_columns:
            there = steps.run(_read_score, held_out.table, column.name, (), column.risk)
            ask_about_limits(column.name, held_out.pick(there.values))
    parts = steps.run(_split_groups, cohort, spec.group) if spec.group else None
    groups = tuple(steps.run(build_groups, marker, parts) if parts else () for marker in markers)
    by_class = replace(
        outcome, classes=spec.classes, validation=spec.validation, settings=spec.settings
    )
    analysis = Analysis(
        spec=spec,
        table=table,
        second_table=second_table,
        cohort=cohort,
        markers=markers,
        groups=groups,
        validation=validation,
        paired=steps.run(_pair, markers),
        model=model,
        classes=steps.run(judge_classes, table, by_class) if spec.classes else None,
        steps=steps.done,
    )
    if spec.reference is not None:
        analysis.index_of(spec.reference)
    return _checked(analysis)


def _check_scores(table: Table, cohort: Cohort, spec: Spec) -> None:
    if not spec.scores:
        others = [name for name in table.names if name != cohort.outcome]
        raise InputError(
            f"Which column is the score? The others are {quoted(others)}.", choice="score"
        )
    if len(spec.scores) > MAX_SCORES:
        raise InputError(
            f"At most {MAX_SCORES} scores can be drawn at once. The marker ranking takes any "
            "number."
        )
    columns = (table.column(s.column) for s in spec.scores if not spec.is_model(s.column))
    if any(column.name == cohort.outcome for column in columns):
        raise InputError(
            f"“{cohort.outcome}” cannot be both the outcome and a score.", choice="score"
        )


def _check_other_people(first: Table, second: Table) -> None:
    path = first.origin.path
    if path and (path, first.found.sheet) == (second.origin.path, second.found.sheet):
        raise InputError("These are the development data again. Choose another file or sheet.")


def _check_same_scale(first: ScoreColumn, second: ScoreColumn) -> None:
    if first.scale.words != second.scale.words:
        now, was = ("words", "numbers") if second.scale.words else ("numbers", "words")
        raise InputError(f"“{first.name}” holds {now}, not {was}. Code it alike in both files.")
    units = [fold(column.scale.unit) for column in (first, second)]
    bare = [column for column in (first, second) if not column.scale.unit]
    fractions = "%" in units and any(not (column.values > 1).any() for column in bare)
    if fractions or (all(units) and units[0] != units[1]):
        was, now = (
            f"“{column.scale.unit}”" if column.scale.unit else "fractions"
            for column in (first, second)
        )
        raise InputError(
            f"“{first.name}” is in {now}, not in {was}. Use the same unit in both files."
        )


def _read_score(table: Table, name: str, order: tuple[str, ...], risk: str) -> ScoreColumn:
    return replace(read_score(table, table.column(name), order), risk=risk)


def _split_groups(cohort: Cohort, name: str) -> tuple[tuple[str, Cohort], ...]:
    return split_groups(cohort, read_levels(cohort.table, cohort.table.column(name)))


def _pair(markers: tuple[Marker, ...]) -> Paired:
    cohort, settings = markers[0].cohort, markers[0].result.settings
    scores, lower = [m.values for m in markers], [m.curve.lower for m in markers]
    return Paired(cohort.positive, scores, lower, cohort.weights, settings)
