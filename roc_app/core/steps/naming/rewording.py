"""What the earlier steps recorded, put into the names that a later step gives.

Otherwise a report would say "not meeting age_y ≥ 18" of a column that it calls "Age".
"""

from collections.abc import Sequence
from dataclasses import replace

from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.naming.columns import Rename
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.step import Step
from roc_app.data.table import Table


def reworded(table: Table, steps: Sequence[Step]) -> Table:
    """`table` is the result of these steps, in the names that held before the last one."""
    *earlier, last = steps
    if not isinstance(last, Rename | RenameLevels):
        return table
    formulas: dict[str, str] = {}
    for position, step in enumerate(earlier, 1):
        if isinstance(step, Where | Derive):
            before = _in_later_names(step, earlier[position:])
            after = _in_later_names(before, [last])
            formulas |= zip(before.wordings, after.wordings, strict=True)

    def new(text: str) -> str:
        for wording, new_wording in formulas.items():
            if text == wording or text.startswith(f"{wording}: "):
                return new_wording + text.removeprefix(wording)
        if isinstance(last, Rename):
            return text.replace(f"“{last.column}”", f"“{last.name}”")
        return text

    applied = (
        replace(
            step,
            sentence=new(step.sentence),
            narrative=new(step.narrative),
            details=tuple(map(new, step.details)),
            reasons=tuple((new(reason), rows) for reason, rows in step.reasons),
        )
        for step in table.applied
    )
    return replace(
        table,
        applied=tuple(applied),
        private_notices=tuple(map(new, table.private_notices)),
        description=tuple(map(new, table.description)),
        notices=tuple(map(new, table.notices)),
        removed=tuple(replace(group, reason=new(group.reason)) for group in table.removed),
    )


def _in_later_names(step: Where | Derive, later_steps: Sequence[Step]) -> Where | Derive:
    for later in later_steps:
        if isinstance(later, RenameLevels):
            step = step.with_levels(later.unmerged_names)
        elif isinstance(later, Rename):
            step = step.with_columns(later.new_name)
            if isinstance(step, Derive):
                step = replace(step, name=later.new_name(step.name))
    return step
