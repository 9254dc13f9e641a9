"""The options that name the classes, and the classes judged on one set of people."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.charts.thinning import without_repeats
from roc_app.core.cohort import build_cohort
from roc_app.core.designs import with_design
from roc_app.core.findings import Findings
from roc_app.core.holdout import split_cohort
from roc_app.core.kinds import LevelAndColumn, Switch
from roc_app.core.marker import Marker, build_marker
from roc_app.core.options import Option
from roc_app.core.spec import OTHERS, Score, Spec
from roc_app.data.levels import read_levels
from roc_app.data.scores import read_score
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.stats.estimate import Estimate
from roc_app.stats.multiclass import multiclass_auc, sort_each
from roc_app.stats.multiclass.averages import Averaged, macro_average, micro_average
from roc_app.stats.multiclass.confusion import Confusion, confusion

MAX_CLASSES = 40
# How far rounding to whole percents may move one probability.
ROUNDING = 0.005


def _start_from_first_class(spec: Spec) -> Spec:
    """Sets the first class against the rest, unless other choices were made."""
    if not spec.get(CLASSES) or (spec.scores and spec.positive):
        return spec
    level, column = spec.get(CLASSES)[0]
    scores = spec.scores or (Score(column),)
    return replace(spec, positive=(level,), negative=(OTHERS,), scores=scores)


CLASSES: Option[tuple[tuple[str, str], ...]] = Option(
    "class",
    LevelAndColumn(),
    "a class and the column with its probability. Give it once for each class",
    repeats=True,
    then=_start_from_first_class,
)
SAME_SCALE = Option[bool](
    "same_scale",
    Switch(),
    "the classes’ columns are not probabilities, but share one scale, as logits do",
)


@dataclass(frozen=True, eq=False)
class JudgedClasses:
    # Each class against the rest, on the rows that have every probability.
    markers: dict[str, Marker]
    left_out: int
    hand_till: Estimate
    macro: Averaged
    # These two compare one column with another, and are None unless all are on one scale.
    micro: Averaged | None
    confusion: Confusion | None

    @property
    def size(self) -> int:
        return sum(marker.curve.sizes[0] for marker in self.markers.values())

    @property
    def averages(self) -> dict[str, Averaged]:
        named = {"Macro average": self.macro, "Micro average": self.micro}
        return {name: average for name, average in named.items() if average}


def judged_classes(findings: Findings) -> JudgedClasses | str:
    """For validation data that lack one of the classes or of their columns, it gives the reason."""
    analysis, spec = findings.analysis, findings.analysis.spec
    if spec.design.time or spec.design.reader:
        raise InputError(
            "Three or more classes cannot be judged with follow-up time or with readers. "
            "Judge one class at a time."
        )
    # Only what it depends on, so that other changes do not judge the classes again.
    choices = Spec(
        outcome=spec.outcome,
        # Under a study design, a table of counts already has a row for each person.
        weight=spec.weight if spec.design.is_plain else None,
        design=spec.design,
        validation=spec.validation,
        # One class's prevalence says nothing of the mix of the others.
        settings=replace(spec.settings, prevalence=None),
    )
    choices = choices.with_option(CLASSES, spec.get(CLASSES))
    choices = choices.with_option(SAME_SCALE, spec.get(SAME_SCALE))
    inputs = (analysis.cohort.table, choices, analysis.on_validation)
    return findings.cache.now(_judge_if_possible, *inputs)


def _judge_if_possible(table: Table, spec: Spec, on_validation: bool) -> JudgedClasses | str:
    try:
        return _judge(table, spec, on_validation)
    except InputError as error:
        if on_validation:
            return str(error)
        raise


def _judge(table: Table, spec: Spec, on_validation: bool) -> JudgedClasses:
    levels, given = read_levels(table, table.column(str(spec.outcome))), spec.get(CLASSES)
    columns = {levels.level(level): read_score(table, table.column(name)) for level, name in given}
    if not 3 <= len(columns) == len(given) <= MAX_CLASSES:
        raise InputError(
            f"Give one probability column for each of 3 to {MAX_CLASSES} different classes."
        )
    complete = np.asarray(~np.isnan([column.values for column in columns.values()]).any(axis=0))
    markers = {}
    for level, column in columns.items():
        rest = tuple(other.name for other in columns if other != level)
        whole = build_cohort(table, replace(spec, positive=(level.name,), negative=rest))
        whole = with_design(whole, spec.design)
        if spec.holdout:
            development, held_out = split_cohort(whole, spec.holdout, spec.design)
            whole = held_out if on_validation else development
        cohort = whole.where(complete)
        markers[level.name] = build_marker(cohort, column, False, spec.settings)
    # Every class has the same rows, so the last one's cohort stands for all.
    classes = cohort.pick(levels.by_row({level: index for index, level in enumerate(columns)}, -1))
    scores = [marker.values for marker in markers.values()]
    unused = sum(len(group.rows) for group in whole.left_out) + len(whole.positive) - len(classes)
    design, settings = cohort.design, spec.settings
    in_order = sort_each(scores)
    means = multiclass_auc(classes, in_order, design, settings)
    macro = _thinned(macro_average(classes, in_order, means.macro, design, settings))
    micro = matrix = None
    if spec.get(SAME_SCALE) or _are_on_one_scale(list(markers.values())):
        micro = _thinned(micro_average(classes, in_order, design, settings))
        matrix = confusion(classes, scores, design, settings)
    left_out = unused + table.rows_outside
    return JudgedClasses(markers, left_out, means.hand_till, macro, micro, matrix)


def _thinned(average: Averaged) -> Averaged:
    return replace(average, roc=without_repeats(*average.roc), pr=without_repeats(*average.pr))


@np.errstate(over="ignore", invalid="ignore")
def _are_on_one_scale(markers: Sequence[Marker]) -> bool:
    """Whether all are risks in one unit, or each row's values are the parts of one whole."""
    if {marker.risk_maximum for marker in markers} in ({1}, {100}):
        return True

    def is_whole(totals: Floats, whole: float) -> bool:
        return bool(np.allclose(totals, whole, rtol=ROUNDING * len(markers)))

    totals = np.asarray(sum(marker.values for marker in markers))
    are_votes = bool(np.allclose(totals, totals[0], rtol=1e-9))
    if are_votes or is_whole(totals, 1) or is_whole(totals, 100):
        return True
    # They may be the logarithms of probabilities.
    return is_whole(np.asarray(sum(np.exp(marker.values) for marker in markers)), 1)
