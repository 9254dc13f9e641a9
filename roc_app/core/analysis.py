"""A Spec applied to a table: everything that is quick enough to be the first result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from roc_app.core.cohort import Cohort, side_name
from roc_app.core.fitting import Model
from roc_app.core.formats import cutoff_text
from roc_app.core.marker import Marker
from roc_app.core.role_questions import which_score
from roc_app.core.spec import GROUP, RULE_PER_GROUP, Fixed, Spec
from roc_app.data.table import Table
from roc_app.data.words import quoted
from roc_app.errors import InputError
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.paired import Paired
from roc_app.stats.rules import Goal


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
    # The rows that are held out to validate on later. No score is judged on them.
    kept_back: Cohort | None = None
    on_validation: bool = False
    # By name, in the order of `spec.models`.
    models: Mapping[str, Model]
    # The scores that were picked from the ranking, and whose figures flatter until corrected.
    picked: frozenset[str] = frozenset()
    # The names of each model and of one that it is nested in.
    nested: frozenset[tuple[str, str]]
    # The same under the table's own names, where this one was renamed.
    unrenamed: "Analysis | None" = None
    shown_names: Mapping[str, str] = field(default_factory=dict)
    # What each choice gave before a cutoff was moved. Only the one that moved is found again.
    known_cutoffs: Mapping[tuple[Marker, Goal | Fixed], Cutoff] = field(default_factory=dict)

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
    def score_names(self) -> list[str]:
        """As they are shown, in the order of `markers`."""
        return [marker.name for marker in self.markers]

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
        if self.validation is None and self.kept_back is None:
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
            self.known_cutoffs.get((marker, choice))
            or marker.result.cutoff(_rule_or_value(marker, choice))
            for marker, choice in self._choices
        )

    @property
    def _choices(self) -> list[tuple[Marker, Goal | Fixed]]:
        markers = enumerate(self.development.markers)
        return [(marker, self.spec.cutoff_for(index)) for index, marker in markers]

    def applied_cutoff(self, index: int) -> float | None:
        """The cutoff as printed, which is what a reader would apply to other people."""
        value = self.cutoffs[index].value
        return value if self.on_validation else self.as_printed(index, value)

    def as_printed(self, index: int, value: float | None) -> float | None:
        """Any cutoff that was chosen in the development data."""
        marker = self.development.markers[index]
        return None if value is None else marker.scale.parse(cutoff_text(marker, value))

    def has_no_cutoff(self, index: int) -> bool:
        """A yes/no test has one operating point, which no rule chooses."""
        is_yes_no = self.development.markers[index].is_yes_no
        return is_yes_no and isinstance(self.spec.scores[index].cutoff, Goal)

    def is_chosen(self, index: int) -> bool:
        """Whether a rule picked the cutoff from among several, in these data."""
        return self.cutoffs[index].optimum is not None and self.markers[index].is_graded

    def follows_rule_in_each_subgroup(self, index: int) -> bool:
        return self.spec.get(RULE_PER_GROUP) and self.in_development.is_chosen(index)

    def has_subgroup_cutoffs(self, index: int) -> bool:
        # A validation file need not have the column.
        column = self.spec.get(GROUP)
        if column is None or (self.on_validation and not self.cohort.table.has([column])):
            return False
        is_given = bool(self.spec.scores[index].group_cutoffs)
        return is_given or self.follows_rule_in_each_subgroup(index)

    def is_picked(self, marker: Marker) -> bool:
        """Validation data played no part in the pick."""
        return marker.column.name in self.picked and marker in self.development.markers

    def is_optimistic(self, index: int) -> bool:
        """Whether a score or its cutoff was chosen from these data, by a rule or by hand."""
        given = self.spec.scores[index].cutoff
        is_by_hand = isinstance(given, Fixed) and given.by_hand and not self.on_validation
        return is_by_hand or self.is_chosen(index) or self.is_picked(self.markers[index])

    def is_apparent(self, index: int) -> bool:
        """Whether the plain figures at a score's cutoff flatter it, by a choice or by a fit."""
        return self.is_optimistic(index) or self.is_fitted_here(self.markers[index])

    def is_cross_validated(self, marker: Marker) -> bool:
        is_model = self.spec.is_model(marker.column.name)
        return is_model and self.spec.modelling.cross_validate and not self.on_validation

    def is_fitted_here(self, marker: Marker) -> bool:
        """Whether the score is a model that is judged on the rows that it was fitted to."""
        is_held_out = self.on_validation or self.is_cross_validated(marker)
        return self.spec.is_model(marker.column.name) and not is_held_out

    def is_nested(self, small: int, large: int) -> bool:
        """Whether both scores are models, and the large one can express all that the small can."""
        return (self.spec.scores[small].column, self.spec.scores[large].column) in self.nested

    def zone_edges(self, index: int) -> list[float]:
        scale = self.development.markers[index].scale
        return [scale.parse(text) for text in self.spec.scores[index].zones]

    def index_of(self, name: str) -> int:
        names = self.spec.score_columns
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

        def renamed_side(name: str, levels: tuple[str, ...]) -> str:
            if name not in names and name == side_name(levels):
                return side_name(names.get(level, level) for level in levels)
            return names.get(name, name)

        def renamed_cohort(cohort: Cohort) -> Cohort:
            return replace(
                cohort,
                outcome=names.get(cohort.outcome, cohort.outcome),
                positive_name=renamed_side(cohort.positive_name, cohort.positive_levels),
                negative_name=renamed_side(cohort.negative_name, cohort.negative_levels),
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
            shown_names=names,
        )

    def shown(self, name: str) -> str:
        """A column's, a model's or a class's name in a figure or a report."""
        return self.shown_names.get(name, name)

    def moved(self, spec: Spec) -> "Analysis | None":
        """The analysis for a spec that only moves cutoffs to given values, which is a lookup."""
        if not spec.is_same_but_for_cutoffs(self.spec):
            return None
        for new, old, cutoff in zip(spec.scores, self.spec.scores, self.cutoffs, strict=True):
            # Leaving an unmet target also ends its notice.
            needs_work = isinstance(new.cutoff, Goal) or cutoff.target_met is False
            if needs_work and new.cutoff != old.cutoff:
                return None
        known = dict(zip(self._choices, self.in_development.cutoffs, strict=True))
        return replace(self, spec=spec, known_cutoffs=known).checked()

    def checked(self) -> "Analysis":
        """Raises now for a bad cutoff, not later in a view."""
        _ = self.cutoffs
        for index, marker in enumerate(self.development.markers):
            self.zone_edges(index)
            for _, cutoff in self.spec.scores[index].group_cutoffs:
                _rule_or_value(marker, cutoff)
        return self


def _rule_or_value(marker: Marker, choice: Goal | Fixed) -> Goal | float | None:
    if isinstance(choice, Goal) and marker.is_yes_no:
        return marker.curve.threshold(1)
    if isinstance(choice, Goal):
        return choice if marker.scale.has_round_values else replace(choice, rounded=False)
    return None if choice.text is None else marker.scale.parse(choice.text)
