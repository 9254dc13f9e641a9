"""An outcome with three or more classes, each with a column of probabilities."""

from dataclasses import dataclass, replace

import numpy as np

from roc_app.core import wording
from roc_app.core.charts.curves import roc_chart
from roc_app.core.charts.description import Chart
from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
from roc_app.core.cohort import build_cohort
from roc_app.core.designs import with_design
from roc_app.core.feature import Cite, Data, Feature, Result, Tab, as_data
from roc_app.core.holdout import split_cohort
from roc_app.core.kinds import LevelAndColumn
from roc_app.core.marker import Marker, build_marker
from roc_app.core.options import Option
from roc_app.core.spec import OTHERS, Score, Spec
from roc_app.core.tables import Cells, Number, ResultTable, size_cell
from roc_app.data.levels import read_levels
from roc_app.data.scores import read_score
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.stats.multiclass import MulticlassAuc, multiclass_auc

MAX_CLASSES = 40
HAND_AND_TILL = "Hand DJ, Till RJ. Mach Learn 2001;45:171-86."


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
    "a class with its probability, for three or more classes",
    repeats=True,
    then=_start_from_first_class,
)


@dataclass(frozen=True, eq=False)
class JudgedClasses:
    # Each class against the rest, on the rows that have every probability.
    markers: dict[str, Marker]
    areas: MulticlassAuc
    left_out: int


class Classes(Result):
    def judged(self) -> JudgedClasses | None:
        spec = self.spec
        if not spec.get(CLASSES):
            return None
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
            settings=spec.settings,
        ).with_option(CLASSES, spec.get(CLASSES))
        inputs = (self.analysis.cohort.table, choices, self.analysis.on_validation)
        return self.findings.cache.now(_judge_if_possible, *inputs)

    def applies(self) -> bool:
        return self.judged() is not None

    @property
    def classes(self) -> JudgedClasses:
        judged = self.judged()
        assert judged is not None
        return judged

    def tables(self) -> list[ResultTable]:
        classes = self.classes
        rows: list[Cells] = [
            {
                "Class": f"{name}, against the rest",
                "Column": marker.name,
                **size_cell(*marker.curve.sizes),
                "AUC": Number(marker.result.auc),
            }
            for name, marker in classes.markers.items()
        ]
        rows.append({"Class": "Macro average", "AUC": Number(classes.areas.macro)})
        rows.append(
            {"Class": "Hand and Till, over all pairs", "AUC": Number(classes.areas.hand_till)}
        )
        notes = [wording.brackets_note(self.settings), wording.allowance(self.analysis.cohort)]
        if classes.left_out:
            notes.append(
                f"{self.row_noun.counted(classes.left_out)} left out, for lack of one of these "
                "classes or of a probability."
            )
        return [ResultTable.of_rows(f"Classes of {self.analysis.cohort.outcome}", rows, notes)]

    def data(self) -> Data:
        classes = self.classes
        each = [
            {
                "name": name,
                "column": marker.name,
                "rows": marker.curve.sizes[0],
                "auc": as_data(marker.result.auc),
            }
            for name, marker in classes.markers.items()
        ]
        data = {
            "classes": each,
            "excluded": classes.left_out,
            "macro_auc": as_data(classes.areas.macro),
            "hand_till_auc": as_data(classes.areas.hand_till),
        }
        return {"multiclass": data}

    def methods(self, cite: Cite) -> list[str]:
        sentences = [
            "Each class was set against the rest, and all pairs averaged after Hand and Till "
            f"{cite(HAND_AND_TILL)}."
        ]
        if allows_for := self.analysis.cohort.allows_for:
            sentences.append(
                "The averages have logit CIs from linearised variances, corrected for leverage, "
                f"that allow for {allows_for}."
            )
        return sentences


def _judge_if_possible(table: Table, spec: Spec, on_validation: bool) -> JudgedClasses | None:
    """None for validation data that lack one of the classes or of their columns."""
    try:
        return _judge(table, spec, on_validation)
    except InputError:
        if on_validation:
            return None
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
    areas = multiclass_auc(classes, scores, cohort.design, spec.settings)
    return JudgedClasses(markers, areas, unused + table.rows_outside)


def _chart(scene: Scene) -> Chart:
    return roc_chart(scene, list(Classes(scene.findings).classes.markers.items()))


CHART = ChartKind(
    key="classes",
    title="Each class against the rest",
    describe=_chart,
    applies=lambda scene: Classes(scene.findings).applies(),
    report_figure="classes",
)
FEATURE = Feature(
    Classes,
    options=(CLASSES,),
    tab=Tab("classes", "Classes", announces=True),
    charts=(CHART,),
    chart_tabs=(ChartTab("Classes", (CHART,), announces=True),),
)
