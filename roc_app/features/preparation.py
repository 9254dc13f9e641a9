"""The steps that prepared the data, with the rows that each left out: the flow of participants."""

from collections.abc import Iterator

from roc_app.core.feature import Cite, Data, Feature, Result, Topic
from roc_app.core.steps.reshaping import REGROUPING, Append
from roc_app.core.tables import Cell, ResultTable, count
from roc_app.data.table import Applied, Table
from roc_app.data.words import ROW, Noun
from roc_app.features.rows import DATA_TAB


class Preparation(Result):
    @property
    def table(self) -> Table | None:
        """None for validation rows of the data file, which were prepared along with the rest."""
        return self.analysis.second_table if self.analysis.on_validation else self.analysis.table

    def applies(self) -> bool:
        return self.table is not None and bool(self.table.applied)

    def _noun_before(self, table: Table, position: int) -> Noun:
        """What the rows were when the step at this position was given them."""
        is_regrouped = any(step.kind in REGROUPING for step in table.applied[position:])
        return ROW if is_regrouped or self.spec.weight else self.row_noun

    def tables(self) -> list[ResultTable]:
        assert self.table is not None
        noun = self._noun_before(self.table, 0)
        notes = [f"These counts include the validation {noun.many}."] if self.spec.holdout else []
        headings = ["Step", "Left out", f"{noun.title} after it", "Details"]
        return [ResultTable("Steps", headings, _flow(self.table), notes)]

    def data(self) -> Data:
        assert self.table is not None
        return {"steps": [_as_data(step) for step in self.table.applied]}

    def methods(self, cite: Cite) -> list[str]:
        table = self.analysis.table
        first = self._noun_before(table, 0).counted(table.applied[0].rows_before)
        sentences = [f"The data as read had {first}."]
        for position, step in enumerate(table.applied):
            before = self._noun_before(table, position)
            after = self._noun_before(table, position + 1)
            sentences.append(f"{step.narrative}{_effect(step, before, after)}.")
            sentences += (f"{detail}." for detail in step.details)
        if (second := self.analysis.second_table) is not None:
            sentences += _in_validation(table, second, self._noun_before(second, 0), self.row_noun)
        return sentences


def _flow(table: Table) -> list[list[Cell]]:
    rows: list[list[Cell]] = [["As read", "", count(table.applied[0].rows_before), ""]]
    for position, step in enumerate(table.applied, 1):
        why = [f"{rows:,}: {reason}" for reason, rows in step.reasons]
        name = f"{position}. {step.sentence}"
        details = "\n".join([*why, *step.details])
        rows.append([name, count(step.left_out), count(step.rows_after), details])
    return rows


def _effect(step: Applied, before: Noun, after: Noun) -> str:
    if not step.left_out:
        is_same_size = step.rows_after == step.rows_before
        return "" if is_same_size else f" (giving {after.counted(step.rows_after)})"
    lost = f"{before.counted(step.left_out)} left out"
    if step.kind in REGROUPING:
        why = ", ".join(f"{rows:,} with {reason}" for reason, rows in step.reasons)
        return (
            f" ({lost}: {why}; {_rest(step.rows_before - step.left_out, step.rows_after, after)})"
        )
    if len(step.reasons) > 1:
        lost += ": " + ", ".join(f"{rows:,} {reason}" for reason, rows in step.reasons)
    return f" ({lost}; {step.rows_after:,} remained)"


def _rest(kept: int, after: int, noun: Noun) -> str:
    """So that a reader's own subtraction agrees, where rows were also merged or stacked."""
    return f"{after:,} remained" if kept == after else f"the rest gave {noun.counted(after)}"


def _in_validation(table: Table, second: Table, before: Noun, after: Noun) -> Iterator[str]:
    if not second.applied:
        yield "No step applied to the validation file."
        return
    steps = "The same steps"
    appended = sum(step.kind == Append.kind for step in table.applied)
    undone = ["appending"] if appended else []
    if len(second.applied) + appended < len(table.applied):
        undone.append("exclusion by row number")
    if undone:
        steps += f", except {' and '.join(undone)},"
    rows = second.applied[0].rows_before
    left_out = sum(step.left_out for step in second.applied)
    yield (
        f"{steps} were applied to the {before.counted(rows)} of the validation file "
        f"({left_out:,} left out; {_rest(rows - left_out, len(second), after)})."
    )


def _as_data(step: Applied) -> Data:
    return {
        "kind": step.kind,
        "description": step.sentence,
        "details": list(step.details),
        "rows_before": step.rows_before,
        "rows_after": step.rows_after,
        "excluded": step.left_out,
        "reasons": [{"reason": reason, "rows": rows} for reason, rows in step.reasons],
    }


FEATURE = Feature(Preparation, tab=DATA_TAB, topic=Topic.DATA, key_tables=1)
