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
from roc_app.analysis.spec import Fixed, Holdout, Spec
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
class Sample:
    """One set of people. `markers` and `groups` each follow `spec.scores`."""

    cohort: Cohort
    markers: tuple[Marker, ...]
    groups: tuple[tuple[Group, ...], ...]
    paired: Paired
    classes: Classes | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    """It speaks of the development data. `leading` is the same for the validation data."""

    spec: Spec
    table: Table
    second_table: Table | None
    development: Sample
    validation: Sample | None
    on_validation: bool = False
    model: Model | None
    # The steps that made it, which the next analysis reuses where it can.
    steps: dict[Hashable, Any] = field(repr=False)

    @property
    def sample(self) -> Sample:
        return self.validation if self.validation and self.on_validation else self.development

    @property
    def cohort(self) -> Cohort:
        return self.sample.cohort

    @property
    def markers(self) -> tuple[Marker, ...]:
        return self.sample.markers

    @property
    def groups(self) -> tuple[tuple[Group, ...], ...]:
        return self.sample.groups

    @property
    def paired(self) -> Paired:
        return self.sample.paired

    @property
    def classes(self) -> Classes | None:
        return self.sample.classes

    @property
    def data_name(self) -> str:
        """Which data the results are of. Empty where there is only one set."""
        if self.validation is None:
            return ""
        return "validation" if self.on_validation else "development"

    @property
    def leading(self) -> "Analysis":
        """Where there are validation data, they are the result."""
        return self._other if self.validation and not self.on_validation else self

    @property
    def in_development(self) -> "Analysis":
        return self._other if self.on_validation else self

    @cached_property
    def _other(self) -> "Analysis":
        return replace(self, on_validation=not self.on_validation)

    @cached_property
    def cutoffs(self) -> tuple[Cutoff, ...]:
        if self.on_validation:
            return tuple(
                marker.result.cutoff(self.in_development.applied_cutoff(index))
                for index, marker in enumerate(self.markers)
            )
        return tuple(
            marker.result.cutoff(_rule_or_value(marker, score.cutoff))
            for marker, score in zip(self.markers, self.spec.scores, strict=True)
        )

    def applied_cutoff(self, index: int) -> float | None:
        """The cutoff as printed, which is what a reader would apply to other people."""
        marker, value = self.markers[index], self.cutoffs[index].value
        if value is None or self.on_validation:
            return value
        return marker.scale.parse(cutoff_text(marker, value))

    def has_no_cutoff(self, index: int) -> bool:
        """A yes/no test has one operating point, which no rule chooses."""
        is_yes_no = self.development.markers[index].is_yes_no
        return is_yes_no and isinstance(self.spec.scores[index].cutoff, Goal)

    def zone_edges(self, index: int) -> list[float]:
        scale = self.development.markers[index].scale
        return [scale.parse(text) for text in self.spec.scores[index].zones]

    def zones(self, index: int) -> list[Zone]:
        edges = self.zone_edges(index)
        return self.markers[index].result.zones(*edges) if edges else []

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

        def rename_all(sample: Sample) -> Sample:
            markers = tuple(map(rename, sample.markers))
            return replace(sample, cohort=replace(sample.cohort, **changes), markers=markers)

        validation = self.validation and rename_all(self.validation)
        return replace(self, development=rename_all(self.development), validation=validation)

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
    if isinstance(choice, Goal) and marker.is_yes_no:
        return marker.curve.threshold(1)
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

    def judge(rows: Cohort, developed: Sample | None) -> Sample:
        markers = []
        for index, score in enumerate(spec.scores):
            if model and spec.is_model(score.column):
                inputs = (model, score.column, rows.table, spec.cross_validate)
                column = steps.run(Model.as_score, *inputs)
            else:
                column = steps.run(_read_score, rows.table, score.column, score.order, score.risk)
            scale = developed.markers[index].scale if developed else None
            markers.append(steps.run(build_marker, rows, column, score.lower, spec.settings, scale))
            markers[-1].result.optimum(Goal())
        # A validation file need not have the subgroups' column.
        is_grouped = spec.group is not None and (not developed or rows.table.has([spec.group]))
        parts = steps.run(_split_groups, rows, spec.group) if is_grouped else ()
        by_class = replace(
            outcome, classes=spec.classes, validation=spec.validation, settings=spec.settings
        )
        classes = None
        if spec.classes:
            classes = steps.run(judge_classes, rows.table, by_class, developed is not None)
        return Sample(
            cohort=rows,
            markers=tuple(markers),
            groups=tuple(steps.run(build_groups, marker, parts) for marker in markers),
            paired=steps.run(_pair, tuple(markers)),
            classes=classes,
        )

    development, validation = judge(cohort, None), None
    try:
        if second_table is not None:
            _check_other_people(table, second_table)
            held_out = steps.run(build_cohort, second_table, outcome)
        if held_out is not None:
            validation = judge(held_out, development)
            for first, second in zip(development.markers, validation.markers, strict=True):
                _check_same_scale(first.column, second.column)
            for column in model.numeric_columns if model else ():
                there = steps.run(_read_score, held_out.table, column.name, (), column.risk)
                _check_same_scale(column, there)
                if spec.beyond_limit is None:
                    ask_about_limits(column.name, held_out.pick(there.values))
    except InputError as error:
        choice = error.choice if error.choice == "beyond_limit" else "validation"
        raise InputError(f"In the validation data: {error}", choice=choice) from None
    analysis = Analysis(
        spec=spec,
        table=table,
        second_table=second_table,
        development=development,
        validation=validation,
        model=model,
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
    if first is second:
        return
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
    return Paired(cohort.positive, scores, lower, cohort.design, settings)
