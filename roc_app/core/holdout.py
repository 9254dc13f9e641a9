"""One table's rows, parted into development and validation data."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from roc_app.arrays import Bools
from roc_app.core.cohort import Cohort
from roc_app.core.designs.sampling import id_numbers
from roc_app.core.spec import Holdout, RandomHoldout
from roc_app.core.steps.reshaping.cells import NO_ROW
from roc_app.core.study_design import StudyDesign
from roc_app.data.levels import read_levels
from roc_app.data.table import Removed, Table
from roc_app.errors import InputError
from roc_app.stats.design.units import Units
from roc_app.stats.holdout import draw_held_out

# How levels begin. Of several that could be held out, the first here is the likeliest.
_TEST_WORDS = ("test", "hold", "val")
_TRAINING_WORDS = ("train", "develop", "deriv")
# A hint must not delay the first curve.
_MOST_COLUMNS = 200
_MOST_ROWS = 500
_MOST_PARTS = 4


def likely_test_level(names: Sequence[str]) -> str | None:
    likely = (name for word in _TEST_WORDS for name in names if name.casefold().startswith(word))
    return next(likely, None)


def marked_test_rows(table: Table) -> Holdout | None:
    """Where a column plainly says which rows are for training, and which for testing."""
    rows = np.linspace(0, len(table) - 1, min(len(table), _MOST_ROWS)).astype(np.int64)
    for column in table.columns[:_MOST_COLUMNS]:
        # Sampling a long column takes time, and one cell rules out nearly all of them.
        if not len(column) or not column.cell(0).casefold().startswith(
            _TEST_WORDS + _TRAINING_WORDS
        ):
            continue
        names = column.take(rows).texts.drop_null().unique()
        if len(names) > _MOST_PARTS:
            continue
        names = names.to_pylist()
        has_training = any(name.casefold().startswith(_TRAINING_WORDS) for name in names)
        if has_training and (level := likely_test_level(names)):
            return Holdout(column.name, level)
    return None


def split_cohort(
    cohort: Cohort, holdout: Holdout | RandomHoldout, design: StudyDesign
) -> tuple[Cohort, Cohort]:
    """The development rows and the validation rows."""
    if isinstance(holdout, RandomHoldout):
        return _split_at_random(cohort, holdout, design)
    levels = read_levels(cohort.table, cohort.table.column(holdout.column))
    marked = levels.by_row({levels.level(holdout.level): True}, False)
    in_development = []
    in_validation = []
    for group in cohort.table.removed:
        held_out = _count_held_out(group, holdout)
        if held_out:
            in_validation.append((group.reason, held_out))
        if others := len(group.row_numbers) - held_out:
            in_development.append((group.reason, others))
    return (
        replace(cohort.where(~marked), removed=tuple(in_development)),
        replace(cohort.where(marked), removed=tuple(in_validation)),
    )


def drawn_rows(table: Table, outcome: str, holdout: RandomHoldout, design: StudyDesign) -> Bools:
    """It is of the whole table, so no score, positive level or horizon changes it."""
    levels = read_levels(table, table.column(outcome))
    units = np.arange(len(table))
    if design.cluster:
        clusters = id_numbers(table, design.cluster) - NO_ROW
        strata = id_numbers(table, design.strata) - NO_ROW if design.strata else None
        units = Units.of(len(table), clusters, strata).of_row
    # A missing outcome has the code -1.
    return draw_held_out(levels.codes.astype(np.int64) + 1, units, holdout.share, holdout.seed)


def _split_at_random(
    cohort: Cohort, holdout: RandomHoldout, design: StudyDesign
) -> tuple[Cohort, Cohort]:
    drawn = drawn_rows(cohort.table, cohort.outcome, holdout, design)
    development = replace(cohort.where(~drawn), removed=cohort.removed)
    validation = cohort.where(drawn)
    for name, part in (("development", development), ("validation", validation)):
        if part.positive.all() or not part.positive.any():
            lacking = cohort.negative_name if part.positive.any() else cohort.positive_name
            raise InputError(
                f"This hold-out leaves no “{lacking}” in the {name} data. Hold out a part "
                "nearer to a half, or use all the data and the results corrected for optimism.",
                choice="validation",
            )
    return development, validation


def _count_held_out(group: Removed, holdout: Holdout) -> int:
    """Rows that went before the column was made count as development rows, as unmarked ones do."""
    if group.source is None or group.positions is None or not group.source.has([holdout.column]):
        return 0
    levels = read_levels(group.source, group.source.column(holdout.column).take(group.positions))
    level = levels.find(holdout.level)
    return level.rows if level else 0
