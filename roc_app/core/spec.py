"""The choices of one analysis. The window, the command line and Python make the same Spec."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar

from roc_app.core.kinds import ColumnName, LevelAndColumn, ModalityName, Rename, ScoreName, Switch
from roc_app.core.model_spec import Modelling, ModelSpec
from roc_app.core.options import Option, OptionValues
from roc_app.core.study_design import StudyDesign
from roc_app.data.options import ReadOptions
from roc_app.errors import InputError
from roc_app.stats.costs import Costs
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings

T = TypeVar("T")
# Stands for every level that is not named.
OTHERS = "*"
# The path of a SecondFile that is another sheet of the data's own workbook.
OWN_WORKBOOK = ""
RESAMPLING = ("auto", "always", "never")
# Declared here, and not by their feature, because a score's own cutoffs depend on them.
GROUP = Option[str | None](
    "group", ColumnName(), "give the results for each level of this column, such as sex"
)
RULE_PER_GROUP = Option[bool](
    "rule_per_group",
    Switch(),
    "let the rule choose a cutoff within each subgroup",
    label="The rule chooses a cutoff in each subgroup",
)


@dataclass(frozen=True)
class Fixed:
    """A cutoff that no rule chose."""

    # In the score's own units. None flags nobody.
    text: str | None
    # Picked while looking at the data, as opposed to fixed beforehand.
    by_hand: bool = False


@dataclass(frozen=True)
class Score:
    column: str
    lower: bool = False
    # For a score made of words: lowest first.
    order: tuple[str, ...] = ()
    # Whether it is a predicted risk: "auto" by its range and name, "yes", "percent" or "no".
    risk: str = "auto"
    cutoff: Goal | Fixed = field(default_factory=Goal)
    # The cutoffs between bands. Two of them make a rule-out, a grey and a rule-in zone.
    zones: tuple[str, ...] = ()
    # The subgroups that were given a cutoff of their own, in the order of their names.
    group_cutoffs: tuple[tuple[str, Fixed], ...] = ()
    # Which of the scores' colours it keeps. None takes the first that is free.
    # It changes no number, so scores that differ only in this share their results.
    colour: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Holdout:
    """The rows that a column marks as validation."""

    column: str
    level: str
    # The cutoff is still being chosen, so these rows are in no result.
    later: bool = False


@dataclass(frozen=True)
class RandomHoldout:
    """A share of the people, or of the clusters, drawn as validation data."""

    share: float
    seed: int
    later: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise InputError(
                f"The proportion to hold out must lie between 0 and 1, not {self.share:g}. "
                "For 30%, give 0.3."
            )
        if self.seed < 0:
            raise InputError("The seed must be a whole number, 0 or more.")


@dataclass(frozen=True)
class SecondFile:
    """A further file, such as one to validate on."""

    # Absolute, OWN_WORKBOOK, or a bare name for the copy that a saved project holds.
    path: str
    reading: ReadOptions = field(default_factory=ReadOptions)

    def without_folder(self) -> "SecondFile":
        return replace(self, path=Path(self.path).name)


@dataclass(frozen=True, kw_only=True)
class Spec:
    outcome: str | None = None
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    scores: tuple[Score, ...] = ()
    weight: str | None = None
    design: StudyDesign = field(default_factory=StudyDesign)
    # Judge every score on the rows that have them all.
    complete_rows: bool = False
    validation: Holdout | RandomHoldout | SecondFile | None = None
    # Each is the score of its name.
    models: tuple[ModelSpec, ...] = ()
    modelling: Modelling = field(default_factory=Modelling)

    # What each result costs, at any cutoff. The cost rule reads them here.
    costs: Costs | None = None
    settings: Settings = field(default_factory=Settings)
    # "auto" resamples only where that takes no more than a few seconds.
    resampling: str = "auto"
    # The values of the features' options.
    options: OptionValues = field(default_factory=OptionValues)

    @property
    def holdout(self) -> Holdout | RandomHoldout | None:
        """Where the validation data are rows of the same table."""
        return None if isinstance(self.validation, SecondFile) else self.validation

    @property
    def validates_later(self) -> bool:
        return self.holdout is not None and self.holdout.later

    @property
    def is_locked(self) -> bool:
        return self.validation is not None and not self.validates_later

    def with_lock(self, is_locked: bool) -> Self:
        """Rows that are held out stay so, or a new cutoff would see its own validation data."""
        if self.holdout:
            return replace(self, validation=replace(self.holdout, later=not is_locked))
        return self if is_locked else replace(self, validation=None)

    @property
    def score_columns(self) -> list[str]:
        return [score.column for score in self.scores]

    @cached_property
    def colours(self) -> list[int]:
        """Which of the scores' colours each score has."""
        kept = {score.colour for score in self.scores}
        free = (number for number in count() if number not in kept)
        colours: list[int] = []
        for score in self.scores:
            # Scores that were made from one, as by widening it, all start with its colour.
            if score.colour is None or score.colour in colours:
                colours.append(next(free))
            else:
                colours.append(score.colour)
        return colours

    def _scores_where(self, stays: Callable[[str], object]) -> tuple[Score, ...]:
        """Those whose columns stay, in the colours that they have now."""
        if all(stays(score.column) for score in self.scores):
            return self.scores
        coloured = zip(self.scores, self.colours, strict=True)
        return tuple(replace(one, colour=colour) for one, colour in coloured if stays(one.column))

    def get(self, option: Option[T]) -> T:
        value: T = dict(self.options.pairs).get(option, option.off)
        return value

    def with_option(self, option: Option[T], value: T) -> Self:
        spec = replace(self, options=self.options.with_value(option, value))
        return spec if spec.get(GROUP) == self.get(GROUP) else spec._for_other_subgroups()

    def _for_other_subgroups(self) -> Self:
        """The cutoffs of the last ones mean nothing for them."""
        scores = tuple(replace(score, group_cutoffs=()) for score in self.scores)
        options = (
            self.options if self.get(GROUP) else self.options.with_value(RULE_PER_GROUP, False)
        )
        return replace(self, scores=scores, options=options)

    def with_group_cutoff(self, index: int, level: str, cutoff: Fixed) -> Self:
        cutoffs = dict(self.scores[index].group_cutoffs) | {level: cutoff}
        return self.with_score(index, group_cutoffs=tuple(sorted(cutoffs.items())))

    def with_score(self, index: int, **changes: Any) -> Self:
        scores = list(self.scores)
        scores[index] = replace(scores[index], **changes)
        return replace(self, scores=tuple(scores))

    def costs_for(self, index: int) -> Costs | None:
        """The analysis's, unless a rule that was aimed at this score states others."""
        choice = self.scores[index].cutoff
        return choice.costs if isinstance(choice, Goal) and choice.costs else self.costs

    def cutoff_for(self, index: int) -> Goal | Fixed:
        """A score's choice of cutoff, complete with any costs that it reads."""
        choice = self.scores[index].cutoff
        if isinstance(choice, Goal) and choice.lacks_costs:
            return replace(choice, costs=self.costs)
        return choice

    @property
    def locked_goals(self) -> list[Goal]:
        """The rules that chose a cutoff which is now being validated, and so must not move."""
        choices = (score.cutoff for score in self.scores if self.is_locked)
        return [choice for choice in choices if isinstance(choice, Goal)]

    def with_costs(self, costs: Costs | None) -> Self:
        """For every score. Without costs, a cost rule gives way to the default one."""
        spec = replace(self, costs=costs)
        for index, score in enumerate(self.scores):
            if isinstance(score.cutoff, Goal) and score.cutoff.rule.takes == "costs":
                goal = replace(score.cutoff, costs=None) if costs else Goal()
                spec = spec.with_score(index, cutoff=goal)
        return spec

    def model_named(self, name: str) -> ModelSpec | None:
        return next((model for model in self.models if model.name == name), None)

    def is_model(self, name: str) -> bool:
        return self.model_named(name) is not None

    @property
    def predictors(self) -> tuple[str, ...]:
        """Those of all the models."""
        return tuple(dict.fromkeys(name for model in self.models for name in model.predictors))

    def with_model(self, model: ModelSpec) -> Self:
        """In place of the one of its name, or else as the last model and the last score."""
        models = {other.name: other for other in self.models} | {model.name: model}
        return replace(self, models=tuple(models.values())).using(model.name)

    def with_model_renamed(self, old: str, new: str) -> Self:
        def rename(name: str) -> str:
            return new if name == old else name

        return replace(
            self,
            models=tuple(replace(model, name=rename(model.name)) for model in self.models),
            scores=tuple(replace(score, column=rename(score.column)) for score in self.scores),
            options=self.options.with_columns(rename),
        )

    def with_outcome(self, column: str) -> Self:
        if column == self.outcome:
            return self
        spec = self.without(column)
        options = spec.options.without_kind(LevelAndColumn)
        spec = spec.with_design(competing=())
        return replace(spec, outcome=column, positive=(), negative=(), options=options)

    def only_outcome(self) -> "Spec":
        """The outcome with its levels and its counts, and no other choice."""
        return Spec(
            outcome=self.outcome, positive=self.positive, negative=self.negative, weight=self.weight
        )

    def using(self, column: str) -> Self:
        """With one more score, under the rule that the others follow."""
        if any(score.column == column for score in self.scores):
            return self
        return replace(self, scores=(*self.scores, Score(column, cutoff=self._shared_goal)))

    @property
    def _shared_goal(self) -> Goal:
        """The first score's that follows a rule, or else the default."""
        goals = (score.cutoff for score in self.scores if isinstance(score.cutoff, Goal))
        return next(goals, Goal())

    def without(self, column: str) -> Self:
        scores = self._scores_where(lambda name: name != column)
        models = tuple(model for model in self.models if model.name != column)

        def still_holds(option: Option[Any], value: object) -> bool:
            return not (isinstance(option.kind, ScoreName) and value == column)

        options = self.options.where(still_holds)
        return replace(self, scores=scores, models=models, options=options)

    def with_rule(self, goal: Goal, column: str) -> Self:
        """For this score, and each other one that a rule decides, so that they compare."""
        scores = (
            replace(score, cutoff=goal)
            if score.column == column or isinstance(score.cutoff, Goal)
            else score
            for score in self.scores
        )
        return replace(self, scores=tuple(scores))

    def flipped(self, indexes: Iterable[int]) -> Self:
        """With these scores' direction switched. A cutoff for the other one means nothing."""
        spec = self
        for index in indexes:
            score = self.scores[index]
            cutoff = score.cutoff if isinstance(score.cutoff, Goal) else Goal()
            spec = spec.with_score(index, lower=not score.lower, cutoff=cutoff, group_cutoffs=())
        return spec

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def with_design(self, **changes: Any) -> Self:
        design, options = replace(self.design, **changes), self.options
        if design.modality != self.design.modality:
            options = options.without_kind(ModalityName)
        return replace(self, design=design, options=options)

    def is_same_but_for_cutoffs(self, other: Self) -> bool:
        def bare(score: Score) -> Score:
            return replace(score, cutoff=Goal(), zones=(), group_cutoffs=())

        if len(self.scores) != len(other.scores) or replace(self, scores=other.scores) != other:
            return False
        pairs = zip(self.scores, other.scores, strict=True)
        return all(mine is theirs or bare(mine) == bare(theirs) for mine, theirs in pairs)

    def without_picked_cutoffs(self) -> Self:
        """Those that were picked by hand give way to the rule. Those fixed beforehand stay."""
        spec = self
        for index, score in enumerate(self.scores):
            is_picked = isinstance(score.cutoff, Fixed) and score.cutoff.by_hand
            cutoff = self._shared_goal if is_picked else score.cutoff
            fixed = tuple((level, one) for level, one in score.group_cutoffs if not one.by_hand)
            spec = spec.with_score(index, cutoff=cutoff, zones=(), group_cutoffs=fixed)
        return spec

    def with_columns(self, rename: Rename) -> Self:
        """Each column that it names, renamed. A choice ends where its column is gone."""
        models = {}
        for model in self.models:
            followed = model.with_columns(rename)
            if followed.predictors or not model.predictors:
                models[model.name] = followed

        def renamed(name: str) -> str | None:
            if self.is_model(name):
                return name if name in models else None
            return rename(name)

        outcome = self.outcome and rename(self.outcome)
        staying = self._scores_where(renamed)
        scores = {name: score for score in staying if (name := renamed(score.column))}
        validation = self.validation
        if isinstance(validation, Holdout):
            column = rename(validation.column)
            validation = replace(validation, column=column) if column else None
        spec = replace(
            self,
            outcome=outcome,
            scores=tuple(replace(score, column=name) for name, score in scores.items()),
            models=tuple(models.values()),
            modelling=self.modelling.with_columns(rename),
            weight=self.weight and rename(self.weight),
            design=self.design.with_columns(rename),
            validation=validation,
            options=self.options.with_columns(renamed),
        )
        return spec if spec.get(GROUP) else spec._for_other_subgroups()

    @property
    def measured(self) -> tuple[str, ...]:
        """The table's columns that are scores or predictors."""
        scores = (score.column for score in self.scores if not self.is_model(score.column))
        return (*scores, *self.predictors)

    @property
    def columns(self) -> list[str]:
        """Every column of the table that it names."""
        named: dict[str, None] = {}

        def note(name: str) -> str:
            named[name] = None
            return name

        self.with_columns(note)
        return list(named)
