"""An outcome with three or more classes, each with a column of probabilities."""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.analysis.cohort import build_cohort, split_cohort
from roc_app.analysis.marker import Marker, build_marker
from roc_app.analysis.spec import Holdout, Spec
from roc_app.data.levels import read_levels
from roc_app.data.scores import read_score
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.stats.multiclass import MulticlassAuc, multiclass_auc

MAX_CLASSES = 40


@dataclass(frozen=True, eq=False)
class Classes:
    # Each class against the rest, on the rows that have every probability.
    markers: dict[str, Marker]
    areas: MulticlassAuc
    left_out: int


def judge_classes(table: Table, spec: Spec, on_validation: bool) -> Classes | None:
    """None for validation data that lack one of the classes or of their columns."""
    try:
        return _judge(table, spec, on_validation)
    except InputError:
        if on_validation:
            return None
        raise


def _judge(table: Table, spec: Spec, on_validation: bool) -> Classes:
    levels = read_levels(table, table.column(str(spec.outcome)))
    columns = {
        levels.level(level): read_score(table, table.column(name)) for level, name in spec.classes
    }
    if not 3 <= len(columns) == len(spec.classes) <= MAX_CLASSES:
        raise InputError(
            f"Give one probability column for each of 3 to {MAX_CLASSES} different classes."
        )
    complete = np.asarray(~np.isnan([column.values for column in columns.values()]).any(axis=0))
    markers = {}
    for level, column in columns.items():
        rest = tuple(other.name for other in columns if other != level)
        whole = build_cohort(table, replace(spec, positive=(level.name,), negative=rest))
        if isinstance(spec.validation, Holdout):
            development, held_out = split_cohort(whole, spec.validation)
            whole = held_out if on_validation else development
        cohort = whole.where(complete)
        markers[level.name] = build_marker(cohort, column, False, spec.settings)
    classes = cohort.pick(levels.by_row({level: index for index, level in enumerate(columns)}, -1))
    scores = [marker.values for marker in markers.values()]
    unused = sum(len(group.rows) for group in whole.left_out) + len(whole.positive) - len(classes)
    areas = multiclass_auc(classes, scores, cohort.design, spec.settings)
    return Classes(markers, areas, unused + len(table.set_aside))
