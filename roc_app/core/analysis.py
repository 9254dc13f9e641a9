"""A Spec applied to a table: everything that is quick enough to be the first result."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from roc_app.core import same_scale
from roc_app.core.cache import Cache
from roc_app.core.cohort import Cohort, build_cohort, check_weighting, complete_rows
from roc_app.core.designs import with_design
from roc_app.core.designs.follow_up import for_further_data
from roc_app.core.designs.readers import SHOWN_MODALITY, in_modality
from roc_app.core.designs.sampling import ask_about_split
from roc_app.core.fitting import Model, ask_about_limits, check_logarithm
from roc_app.core.formats import cutoff_text
from roc_app.core.frequency_counts import one_row_each
from roc_app.core.holdout import split_cohort
from roc_app.core.kinds import ScoreName
from roc_app.core.marker import Marker, build_marker
from roc_app.core.models import fit_models, numeric_columns, on_shared_rows
from roc_app.core.nesting import nested_pairs
from roc_app.core.repeated_ids import ask_about_repeated_ids, find_repeated_ids, may_hide_clusters
from roc_app.core.role_questions import which_score
from roc_app.core.screening import SCREENED, design_columns, may_be_ranked, why_no_repeats
from roc_app.core.shape_questions import ask_about_shape, ask_about_validation_shape
from roc_app.core.spec import Fixed, Holdout, RandomHoldout, Score, Spec
from roc_app.data.cells.level_names import read_named_score
from roc_app.data.scores import ScoreColumn
from roc_app.data.table import Table
from roc_app.data.words import quoted
from roc_app.errors import InputError, Question
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.paired import Paired
from roc_app.stats.rules import Goal

MAX_SCORES = 50


@dataclass(frozen=True, eq=False)
class Sample:
    """One set of people. `markers` follow `spec.scores`."""

    cohort: Cohort
    markers: tuple[Marker, ...]

    @cached_property
    def paired(self) -> Paired:
        scores = [marker.values for marker in self.markers]
        lower = [marker.curve.lower for marker in self.markers]
        settings = self.markers[0].result.settings
        return Paired(self.cohort.positive, scores, lower, self.cohort.design, settings)


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    """It speaks of the development data. `leading` is the same for the validation data."""

    spec: Spec
    table: Table
    second_table: Table | None
    development: Sample
    validation: Sample | None
    on_validation: bool = False
    # By name, in the order of `spec.models`.
    models: Mapping[str, Model]
    # The scores that were picked from the ranking, and whose figures flatter until corrected.
    picked: frozenset[str] = frozenset()
    # The names of each model and of one that it is nested in.
    nested: frozenset[tuple[str, str]]
    # The same under the table's own names, where this one was renamed.
    unrenamed: "Analysis | None" = None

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
    def all_markers(self) -> tuple[Marker, ...]:
        """Of both the development and the validation data."""
        return self.development.markers + (self.validation.markers if self.validation else ())

    @property
    def paired(self) -> Paired:
        return self.original.sample.paired

    @property
    def original(self) -> "Analysis":
        """What jobs take their inputs from, so that other names do not run them again."""
        if self.unrenamed is None:
            return self
        return self.unrenamed.leading if self.on_validation else self.unrenamed.in_development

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
            marker.result.cutoff(_rule_or_value(marker, self.spec.cutoff_for(index)))
            for index, marker in enumerate(self.markers)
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

    def is_chosen(self, index: int) -> bool:
        """Whether a rule picked the cutoff from among several, in these data."""
        return self.cutoffs[index].optimum is not None and self.markers[index].is_graded

    def is_picked(self, marker: Marker) -> bool:
        """Validation data played no part in the pick."""
        return marker.column.name in self.picked and marker in self.development.markers

    def is_cross_validated(self, marker: Marker) -> bool:
        is_model = self.spec.is_model(marker.column.name)
        return is_model and self.spec.modelling.cross_validate and not self.on_validation

    def is_nested(self, small: int, large: int) -> bool:
        """Whether both scores are models, and the large one can express all that the small can."""
        return (self.spec.scores[small].column, self.spec.scores[large].column) in self.nested

    def zone_edges(self, index: int) -> list[float]:
        scale = self.development.markers[index].scale
        return [scale.parse(text) for text in self.spec.scores[index].zones]

    def index_of(self, name: str) -> int:
        names = [score.column for score in self.spec.scores]
        found = name if name in names else self.table.column(name).name
        if found not in names:
            raise InputError(f"“{name}” is not among the scores: {quoted(names)}.")
        return names.index(found)

    def which_score(self) -> InputError:
        """The question for an analysis that has no score."""
        cohort = self.cohort
        return which_score(self.table, cohort.outcome, cohort.positive_levels[0], self.spec.design)

    def renamed(self, names: Mapping[str, str]) -> "Analysis":
        """For a figure or a report: scores, the outcome and its classes under other names."""

        def renamed_cohort(cohort: Cohort) -> Cohort:
            return replace(
                cohort,
                outcome=names.get(cohort.outcome, cohort.outcome),
                positive_name=names.get(cohort.positive_name, cohort.positive_name),
                negative_name=names.get(cohort.negative_name, cohort.negative_name),
            )

        def renamed_sample(sample: Sample) -> Sample:
            cohort = renamed_cohort(sample.cohort)
            markers = (
                replace(marker, cohort=cohort, shown_name=names.get(marker.column.name, ""))
                for marker in sample.markers
            )
            return Sample(cohort, tuple(markers))

        return replace(
            self,
            development=renamed_sample(self.development),
            validation=self.validation and renamed_sample(self.validation),
            unrenamed=self,
        )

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
        return choice if marker.scale.has_round_values else replace(choice, rounded=False)
    return None if choice.text is None else marker.scale.parse(choice.text)


def _checked(analysis: Analysis) -> Analysis:
    """Raise now for a bad cutoff, not later in a view."""
    _ = analysis.cutoffs
    for index in range(len(analysis.markers)):
        analysis.zone_edges(index)
        for _, cutoff in analysis.spec.scores[index].group_cutoffs:
            _rule_or_value(analysis.development.markers[index], cutoff)
    return analysis


def analyze(
    table: Table, spec: Spec, second_table: Table | None = None, cache: Cache | None = None
) -> Analysis:
    """`second_table` is the validation file's, where the spec names one."""
    cache = cache or Cache()
    check_weighting(table, spec)
    if second_table is not None:
        check_weighting(second_table, spec)
    # Only what the cohort depends on, so that other changes do not build it again.
    outcome = Spec(
        outcome=spec.outcome, positive=spec.positive, negative=spec.negative, weight=spec.weight
    ).with_design(time=spec.design.time)
    design = replace(spec.design, horizons=())
    roles = (replace(outcome, design=design), spec.measured, tuple(spec.columns))
    cache.now(ask_about_shape, table, *roles)
    if second_table is not None:
        with _in_validation_data():
            same_scale.check_other_people(table, second_table)
            same_scale.check_names(second_table, spec.columns)
            cache.now(ask_about_validation_shape, second_table, *roles)
    # Once counts are expanded, every id repeats.
    before_expanding = (table, second_table, outcome)
    is_drawn = isinstance(spec.validation, RandomHoldout)
    if spec.weight and (spec.models or is_drawn or not spec.design.is_plain):
        # A fold, a draw, a cluster or a follow-up time is one person's, so each needs a row.
        table = cache.now(one_row_each, table, spec.weight)
        second_table = second_table and cache.now(one_row_each, second_table, spec.weight)
        outcome = replace(outcome, weight=None)
    if may_hide_clusters(spec):
        _ask_about_ids(*before_expanding, spec, cache)

    cohort = cache.now(with_design, cache.now(build_cohort, table, outcome), spec.design)
    held_out = None
    _check_scores(table, cohort, spec)
    if spec.holdout:
        cohort, held_out = cache.now(split_cohort, cohort, spec.holdout, spec.design)
        if spec.design.cluster and isinstance(spec.validation, Holdout):
            cache.now(ask_about_split, cohort, held_out, spec.design.cluster, spec.validation)
    models = {}
    if spec.models:
        # A model is fitted to the rows that it will be judged on.
        measured = [score for score in spec.scores if not spec.is_model(score.column)]
        cohort = _Judge(spec, {}, cache).rows_for(cohort, measured)
        models = fit_models(cohort, spec, cache)
    judge = _Judge(spec, models, cache)
    development, validation = judge.sample(cohort), None
    with _in_validation_data():
        if second_table is not None:
            held_out = cache.now(build_cohort, second_table, outcome)
            held_out = cache.now(with_design, held_out, for_further_data(spec.design, held_out))
        if held_out is not None:
            validation = judge.validation_sample(held_out, development)
    analysis = Analysis(
        spec=spec,
        table=table,
        second_table=second_table,
        development=development,
        validation=validation,
        models=models,
        nested=nested_pairs(spec, models, cache),
        picked=_picked(cohort, spec, cache),
    )
    for option, value in spec.options.pairs:
        if isinstance(option.kind, ScoreName):
            analysis.index_of(value)
    return _checked(analysis)


def _ask_about_ids(
    table: Table, second_table: Table | None, outcome: Spec, spec: Spec, cache: Cache
) -> None:
    def ask(asked: Table, other: Table | None) -> None:
        cohort = cache.now(build_cohort, asked, outcome)
        if found := cache.now(find_repeated_ids, cohort, spec.measured, tuple(spec.columns)):
            ask_about_repeated_ids(found, cohort, spec, other)

    ask(table, second_table)
    if second_table is not None:
        with _in_validation_data():
            ask(second_table, table)


def _picked(cohort: Cohort, spec: Spec, cache: Cache) -> frozenset[str]:
    """A model is among them only if its cross-validation could not repeat the pick."""
    if not spec.get(SCREENED):
        return frozenset()
    columns = {score.column for score in spec.scores if not spec.is_model(score.column)}
    columns.difference_update(design_columns(spec))
    picked = {name for name in columns if cache.now(may_be_ranked, cohort.table, name)}
    if why_no_repeats(cohort):
        picked.update(model.name for model in spec.models)
    return frozenset(picked)


@contextmanager
def _in_validation_data() -> Iterator[None]:
    try:
        yield
    except Question as question:
        raise Question(f"In the validation data: {question}", question.answers) from None
    except InputError as error:
        choice = error.choice if error.choice == "beyond_limit" else "validation"
        raise InputError(f"In the validation data: {error}", choice=choice) from None


@dataclass(frozen=True)
class _Judge:
    """Judges the spec's scores on a set of people."""

    spec: Spec
    models: Mapping[str, Model]
    cache: Cache

    def sample(self, cohort: Cohort, development: Sample | None = None) -> Sample:
        cohort, design = self.rows_for(cohort, self.spec.scores), self.spec.design
        if design.modality:
            shown = self.spec.get(SHOWN_MODALITY)
            cohort = self.cache.now(in_modality, cohort, design.modality, shown)
        markers = []
        for index, score in enumerate(self.spec.scores):
            scale = development.markers[index].scale if development else None
            inputs = (cohort, self._column(cohort.table, score), score.lower, self.spec.settings)
            markers.append(self.cache.now(build_marker, *inputs, scale))
        return self.cache.now(Sample, cohort, tuple(markers))

    def rows_for(self, cohort: Cohort, scores: Sequence[Score]) -> Cohort:
        if not self.spec.complete_rows:
            return cohort
        columns = tuple(self._column(cohort.table, score) for score in scores)
        return self.cache.now(complete_rows, cohort, columns)

    def validation_sample(self, cohort: Cohort, development: Sample) -> Sample:
        sample = self.sample(cohort, development)
        for first, second in zip(development.markers, sample.markers, strict=True):
            same_scale.check_columns(first.column, second.column)
        for first_column in numeric_columns(self.models):
            second_column = self._column(cohort.table, Score(first_column.name))
            same_scale.check_columns(first_column, second_column)
            values = cohort.pick(second_column.values)
            if self.spec.modelling.beyond_limit is None:
                ask_about_limits(second_column.name, values, cohort.row_noun)
            if first_column.name in self.spec.modelling.log:
                check_logarithm(second_column.name, values, cohort.row_noun)
        return sample

    def _column(self, table: Table, score: Score) -> ScoreColumn:
        if score.column in self.models:
            cross_validate = self.spec.modelling.cross_validate
            risks = {
                name: self.cache.now(Model.as_score, model, name, table, cross_validate)
                for name, model in self.models.items()
            }
            return self.cache.now(on_shared_rows, risks.pop(score.column), tuple(risks.values()))
        return self.cache.now(_read_score, table, score.column, score.order, score.risk)


def _check_scores(table: Table, cohort: Cohort, spec: Spec) -> None:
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
    if cohort.timing and cohort.timing.column in (
        *spec.predictors,
        *(s.column for s in spec.scores),
    ):
        raise InputError(
            f"“{cohort.timing.column}” is the follow-up time, so it cannot predict the event.",
            choice="score",
        )


def _read_score(table: Table, name: str, order: tuple[str, ...], risk: str) -> ScoreColumn:
    return replace(read_named_score(table, table.column(name), order), risk=risk)
