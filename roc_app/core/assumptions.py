"""The choices that the app made for the user, which it states for as long as they hold."""

from dataclasses import dataclass, replace
from typing import Self

from roc_app.core.spec import Spec
from roc_app.data.table import Table
from roc_app.data.words import quoted


@dataclass(frozen=True, kw_only=True)
class Assumptions:
    """It may record several of a kind, since Undo brings an earlier one back."""

    outcomes: tuple[str, ...] = ()
    # Each is an outcome with its positive level.
    positives: tuple[tuple[str, str], ...] = ()
    scores: tuple[str, ...] = ()
    # Columns that were in use until the data changed.
    gone: tuple[str, ...] = ()

    @property
    def sentence(self) -> str:
        parts = [
            *(f"“{name}” is the outcome" for name in self.outcomes),
            *(f"“{level}” is positive" for _, level in self.positives),
            *(f"“{name}” is the score, with higher meaning positive" for name in self.scores),
        ]
        sentences = []
        if self.gone:
            sentences.append(f"No longer used, as the data lack it: {quoted(self.gone)}.")
        if parts:
            sentences.append(f"Assumed: {'; '.join(parts)}.")
        return " ".join(sentences)

    def after(self, earlier: "Assumptions") -> Self:
        """With the earlier ones too. What went from the data is only news once."""
        return replace(
            self,
            outcomes=tuple(dict.fromkeys(earlier.outcomes + self.outcomes)),
            positives=tuple(dict.fromkeys(earlier.positives + self.positives)),
            scores=tuple(dict.fromkeys(earlier.scores + self.scores)),
        )

    def holding_in(self, spec: Spec, table: Table) -> Self:
        """Those that the spec still follows, under the names that their columns have now."""
        now = {old: column.name for column in table.columns for old in column.former_names}
        outcomes = {now.get(name, name) for name in self.outcomes}
        positives = {(now.get(name, name), level) for name, level in self.positives}
        if spec.outcome is not None and (outcome := table.find(spec.outcome)) is not None:
            positives = {(name, outcome.level_now(level)) for name, level in positives}
        scores = {now.get(name, name) for name in self.scores}
        return replace(
            self,
            outcomes=tuple(name for name in outcomes if name == spec.outcome),
            positives=tuple(
                (name, level)
                for name, level in positives
                if name == spec.outcome and spec.positive == (level,)
            ),
            scores=tuple(s.column for s in spec.scores if s.column in scores and not s.lower),
        )
