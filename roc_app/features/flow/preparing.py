"""The top of a flow diagram: from the rows of a file to those that the steps left."""

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.steps.reshaping import REGROUPING, Append, Stack, Transpose
from roc_app.data.scores import read_score
from roc_app.data.table import Applied, Table
from roc_app.data.words import ROW, Noun
from roc_app.features.flow.trail import Trail, size

NO_DATA = "Not data"


def steps_shown(table: Table) -> tuple[Applied, ...]:
    """Before a transposition the rows were variables, so the diagram starts after it."""
    turns = [place for place, step in enumerate(table.applied) if step.kind == Transpose.kind]
    return table.applied[turns[-1] + 1 :] if turns else table.applied


def from_file(table: Table, source: str, noun: Noun, unit: Noun | None) -> Trail:
    """`noun` is what a row is in the end. `unit` is the same, where each count must name it."""
    steps = steps_shown(table)
    is_regrouped = any(step.kind in REGROUPING for step in steps)
    # A row that was set aside goes by its reason alone, as its cell may name a person.
    aside = [(row.reason, 1) for row in table.set_aside]
    not_data = aside[: len(aside) - sum(step.set_aside for step in steps)]
    aside = aside[len(not_data) :]
    by_reading = table.removed[: len(table.removed) - sum(len(step.reasons) for step in steps)]
    hidden = [(group.reason, len(group.row_numbers)) for group in by_reading]

    trail = Trail()
    read = steps[0].rows_before if steps else len(table)
    total = read + len(not_data) + sum(count for _, count in hidden)
    at_first = ROW if not_data or is_regrouped else noun
    if len(steps) < len(table.applied):
        source = f"transposed {source}"
    trail.add(f"{at_first.title} in the {source}", size(total))
    trail.leave_out(not_data, None, NO_DATA)
    trail.leave_out(hidden, None)
    for place, step in enumerate(steps):
        is_early = any(later.kind in REGROUPING for later in steps[place + 1 :])
        unit_after = ROW if is_early else unit
        if step.kind == Append.kind:
            added = step.rows_after + step.left_out + step.set_aside - step.rows_before
            words = f"With {ROW.counted(added)} of another file"
            trail.add(words, size(step.rows_before + added, unit_after))
            trail.leave_out(aside[: step.set_aside], None, NO_DATA)
            aside = aside[step.set_aside :]
            trail.leave_out(step.reasons, unit_after)
        elif step.kind == Stack.kind:
            words = f"Values stacked from {ROW.counted(step.rows_before)}"
            trail.add(words, size(step.rows_after + step.left_out))
            trail.leave_out(step.reasons, None, NO_DATA)
        elif step.kind in REGROUPING:
            trail.leave_out(step.reasons, ROW)
            words = f"Combined from {ROW.counted(step.rows_before - step.left_out)}"
            trail.add(words, size(step.rows_after, ROW if is_early else noun))
        else:
            trail.leave_out(step.reasons, unit_after)
    return trail


def people_in_rows(table: Table, column: str) -> Ints:
    """Of a table of counts. It is 0 for a row that has no usable count."""
    counts = read_score(table, table.column(column)).values
    is_usable = np.isfinite(counts) & (counts > 0) & (counts == counts.round())
    return np.where(is_usable, counts, 0).astype(np.int64)


def count_people(trail: Trail, table: Table, column: str, noun: Noun) -> None:
    """From here on, the boxes count people and not the rows that stand for them."""
    people = people_in_rows(table, column)
    rows = int(np.count_nonzero(people))
    trail.leave_out([(f"no count above 0 in “{column}”", len(table) - rows)], ROW)
    trail.add(f"{noun.title} counted in {ROW.counted(rows)}", size(int(people.sum())))
