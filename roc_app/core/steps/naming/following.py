"""Choices follow their columns and levels when a naming step is added, edited or removed.

A name is traced back through the old steps to what the file calls it, and then forward through
the new ones.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from roc_app.core.kinds import LevelAndColumn, ModalityName, splits
from roc_app.core.model_spec import free_model_name
from roc_app.core.spec import GROUP, Fixed, Holdout, Score, Spec
from roc_app.core.steps.naming.columns import Rename, Unit
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.reshaping import stack
from roc_app.core.steps.step import Step
from roc_app.data.cells.meanings import Meaning, in_column
from roc_app.data.cells.numbers import looks_like_number
from roc_app.data.options import ReadOptions


def steps_following(old: Sequence[Step], new: Sequence[Step]) -> tuple[Step, ...]:
    """The new steps. Each one that was there before still means the same columns and levels."""
    steps: list[Step] = []
    for step in new:
        if step in old:
            change = Change(old[: old.index(step)], tuple(steps))
            step = step.with_levels(change.levels).with_columns(change.column)
        steps.append(step)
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
        for position, step in reversed(list(enumerate(self.old))):
            if isinstance(step, RenameLevels) and step.column == column:
                levels = [old for level in levels for old in step.old_names(level) or [level]]
            elif isinstance(step, Rename):
                column = step.column if step.name == column else column
            elif column in step.makes:
                start = _position_after_making(column, self.new)
                forward = self.new[start:]
                if isinstance(step, stack.Stack) and column == stack.GROUP:
                    # Its levels are the names of the columns that were stacked.
                    levels = list(map(Change(self.old[:position], self.new[:start]).column, levels))
                break
        for step in forward:
            if isinstance(step, RenameLevels) and step.column == column:
                levels = [new for level in levels for new in step.new_names(level) or [level]]
            elif isinstance(step, Rename) and step.column == column:
                column = step.name
        return column, levels

    def spec(self, spec: Spec) -> Spec:
        validation = spec.validation
        if isinstance(validation, Holdout):
            validation = replace(validation, level=self.level(validation.column, validation.level))
        scores = tuple(self._score(score, spec.get(GROUP)) for score in spec.scores)
        spec = replace(spec, scores=scores, validation=validation)
        if spec.outcome is not None:
            spec = self._with_outcome_levels(spec, spec.outcome)
        if spec.design.modality is not None:
            spec = self._with_modality_levels(spec, spec.design.modality)
        return self._with_free_model_names(spec).with_columns(self.column)

    def labels(
        self, labels: Sequence[tuple[str, str]], specs: Iterable[Spec]
    ) -> tuple[tuple[str, str], ...]:
        """The labels for figures and reports, each of which is for a column or a class."""
        outcomes = [spec.outcome for spec in specs if spec.outcome is not None]
        followed = {}
        for name, label in labels:
            if self.column(name) != name or not outcomes:
                followed[self.column(name)] = label
                continue
            for outcome in outcomes:
                followed[" or ".join(self.levels(outcome, name.split(" or ")))] = label
        return tuple(followed.items())

    def reading(self, options: ReadOptions) -> ReadOptions:
        """What was said of a column under a name that is withdrawn goes to its first name."""
        withdrawn = _names_given(self.old) - _names_given(self.new)
        first_names = {name: Change(self.old, ()).column(name) for name in withdrawn}

        def followed(text: str) -> str:
            for name, cell in splits(text):
                if name in first_names:
                    return in_column(first_names[name], cell)
            return text

        cells: dict[str, Any] = {
            meaning.value: tuple(map(followed, getattr(options, meaning.value)))
            for meaning in Meaning
        }
        as_is = tuple(first_names.get(name, name) for name in options.as_is)
        return replace(options, as_is=as_is, **cells)

    def _with_free_model_names(self, spec: Spec) -> Spec:
        """A model gives way to a column that takes its name."""
        columns = [self.column(name) for name in spec.columns]
        for name in [model.name for model in spec.models if model.name in columns]:
            taken = [*columns, *(model.name for model in spec.models)]
            spec = spec.with_model_renamed(name, free_model_name(taken, name))
        return spec

    def _with_outcome_levels(self, spec: Spec, outcome: str) -> Spec:
        def followed(pairs: Sequence[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
            return tuple((self.level(outcome, level), column) for level, column in pairs)

        return replace(
            spec,
            positive=self.levels(outcome, spec.positive),
            negative=self.levels(outcome, spec.negative),
            design=replace(spec.design, competing=self.levels(outcome, spec.design.competing)),
            options=spec.options.with_each_of_kind(LevelAndColumn, followed),
        )

    def _with_modality_levels(self, spec: Spec, modality: str) -> Spec:
        options = spec.options.with_each_of_kind(ModalityName, partial(self.level, modality))
        return replace(spec, options=options)

    def _score(self, score: Score, group: str | None) -> Score:
        old_unit = _unit_after(self.old, score.column)
        keeps_unit = old_unit == _unit_after(self.new, self.column(score.column))

        def followed(text: str) -> str:
            if score.order:
                return self.level(score.column, text)
            # A typed "20%" is 20 while the unit is %, and would be 0.2 without it.
            text = text if keeps_unit else text.removesuffix(old_unit).strip()
            # The cutoff of a score made of numbers is a number, whatever its codes are called.
            return text if looks_like_number(text) else self.level(score.column, text)

        def followed_cutoff(cutoff: Fixed) -> Fixed:
            return cutoff if cutoff.text is None else replace(cutoff, text=followed(cutoff.text))

        by_level: dict[str, set[Fixed]] = {}
        for level, given in score.group_cutoffs:
            for name in self.levels(str(group), [level]):
                by_level.setdefault(name, set()).add(followed_cutoff(given))
        # Subgroups that are merged keep a cutoff only if they agree on it.
        agreed = ((name, cutoffs.pop()) for name, cutoffs in by_level.items() if len(cutoffs) == 1)
        cutoff = score.cutoff
        return replace(
            score,
            order=tuple(dict.fromkeys(map(followed, score.order))),
            cutoff=followed_cutoff(cutoff) if isinstance(cutoff, Fixed) else cutoff,
            group_cutoffs=tuple(sorted(agreed)),
            zones=tuple(map(followed, score.zones)),
        )


def _names_given(steps: Sequence[Step]) -> set[str]:
    return {step.name for step in steps if isinstance(step, Rename)}


def _position_after_making(column: str, steps: Sequence[Step]) -> int:
    """An earlier column of the same name is another column."""
    positions = [
        position
        for position, step in enumerate(steps, 1)
        if column in step.makes and not isinstance(step, Rename)
    ]
    return max(positions, default=0)


def _unit_after(steps: Sequence[Step], column: str) -> str:
    for step in reversed(steps):
        if isinstance(step, Unit) and step.column == column:
            return step.unit
        if isinstance(step, Rename) and step.name == column:
            column = step.column
    return ""
