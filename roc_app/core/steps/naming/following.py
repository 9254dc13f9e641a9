"""Choices follow their columns and levels when a naming step is added, edited or removed.

A name is traced back through the old steps to what the file calls it, and then forward through
the new ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from roc_app.core.kinds import LevelAndColumn
from roc_app.core.options import Option, OptionValues
from roc_app.core.spec import Fixed, Holdout, Score, Spec
from roc_app.core.steps.naming.columns import Rename
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.step import Step
from roc_app.data.numbers import looks_like_number


def steps_following(old: Sequence[Step], new: Sequence[Step]) -> tuple[Step, ...]:
    """The new steps. Each one that was there before still means the same columns and levels."""
    steps: list[Step] = []
    for step in new:
        is_kept = step in old
        steps.append(Change(old[: old.index(step)], tuple(steps)).step(step) if is_kept else step)
    return tuple(steps)


@dataclass(frozen=True)
class Change:
    """From the names after the old steps to the names after the new ones."""

    old: Sequence[Step]
    new: Sequence[Step]

    def column(self, name: str) -> str:
        return self._traced(name, [])[0]

    def levels(self, column: str, texts: Sequence[str]) -> tuple[str, ...]:
        """Fewer where levels are merged, and more where they are parted again."""
        return tuple(dict.fromkeys(self._traced(column, list(texts))[1]))

    def level(self, column: str, text: str) -> str:
        """A level that is parted again keeps its name, so that the user is asked to choose anew."""
        names = self.levels(column, [text])
        return names[0] if len(names) == 1 else text

    def _traced(self, column: str, levels: list[str]) -> tuple[str, list[str]]:
        forward = self.new
        for step in reversed(self.old):
            if isinstance(step, RenameLevels) and step.column == column:
                levels = [old for level in levels for old in step.old_names(level) or [level]]
            elif isinstance(step, Rename):
                column = step.column if step.name == column else column
            elif column in step.makes:
                forward = _after_making(column, self.new)
                break
        for step in forward:
            if isinstance(step, RenameLevels) and step.column == column:
                levels = [new for level in levels for new in step.new_names(level) or [level]]
            elif isinstance(step, Rename) and step.column == column:
                column = step.name
        return column, levels

    def step(self, step: Step) -> Step:
        if isinstance(step, RenameLevels):
            names = [
                (now, new) for old, new in step.names for now in self.levels(step.column, [old])
            ]
            # Levels that an earlier step now merges keep one of their names.
            step = replace(step, names=tuple(dict(names).items()))
        return step.with_columns(self.column)

    def spec(self, spec: Spec) -> Spec:
        validation = spec.validation
        if isinstance(validation, Holdout):
            validation = replace(validation, level=self.level(validation.column, validation.level))
        spec = replace(spec, scores=tuple(map(self._score, spec.scores)), validation=validation)
        if spec.outcome is not None:
            spec = self._with_outcome_levels(spec, spec.outcome)
        return spec.with_columns(self.column)

    def _with_outcome_levels(self, spec: Spec, outcome: str) -> Spec:
        def followed(option: Option[Any], value: Any) -> Any:
            if not isinstance(option.kind, LevelAndColumn):
                return value
            return tuple((self.level(outcome, level), column) for level, column in value)

        pairs = tuple((option, followed(option, value)) for option, value in spec.options.pairs)
        return replace(
            spec,
            positive=self.levels(outcome, spec.positive),
            negative=self.levels(outcome, spec.negative),
            options=OptionValues(pairs),
        )

    def _score(self, score: Score) -> Score:
        def followed(text: str) -> str:
            # The cutoff of a score made of numbers is a number, whatever its codes are called.
            return (
                text
                if looks_like_number(text) and not score.order
                else self.level(score.column, text)
            )

        cutoff = score.cutoff
        if isinstance(cutoff, Fixed) and cutoff.text is not None:
            cutoff = replace(cutoff, text=followed(cutoff.text))
        return replace(
            score,
            order=tuple(dict.fromkeys(map(followed, score.order))),
            cutoff=cutoff,
            zones=tuple(map(followed, score.zones)),
        )


def _after_making(column: str, steps: Sequence[Step]) -> Sequence[Step]:
    """An earlier column of the same name is another column."""
    makers = [
        position
        for position, step in enumerate(steps)
        if column in step.makes and not isinstance(step, Rename)
    ]
    return steps[makers[-1] + 1 :] if makers else steps
