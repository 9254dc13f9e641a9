"""Each score in each subgroup, at the common cutoff."""

from dataclasses import asdict, dataclass

import numpy as np

from roc_app.core import formats, wording
from roc_app.core.charts.curves import Named, common_cutoff_marks, reference_line, roc_chart
from roc_app.core.charts.description import Axis, Chart, Dots, Ink, Layer, Line, Note
from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
from roc_app.core.cohort import Cohort
from roc_app.core.feature import Cite, Data, Feature, Result, Tab, Topic, as_data
from roc_app.core.kinds import ColumnName
from roc_app.core.marker import Marker, build_marker
from roc_app.core.notices import Notice
from roc_app.core.options import Option
from roc_app.core.tables import Cells, Number, ResultTable, measure_cells, size_cell
from roc_app.data.levels import read_levels
from roc_app.errors import InputError
from roc_app.features import comparison
from roc_app.stats.counts import CELLS
from roc_app.stats.curve import Curve, rank_scores
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.paired import Comparison, OverallTest
from roc_app.stats.unpaired import compare_unpaired, heterogeneity, within_one_sample

MAX_GROUPS = 40
# Past this many rows, the forest plot has no room for their numbers.
MOST_LABELLED = 10
NO_AREA = Estimate(None, reason="it lacks a class")
GROUP = Option[str | None]("group", ColumnName(), "subgroups")
Parts = tuple[tuple[str, Cohort], ...]


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    curve: Curve
    # None where the subgroup lacks a class.
    marker: Marker | None

    @property
    def measures(self) -> list[str]:
        """The keys of those that it has."""
        if self.marker:
            return ["sensitivity", "specificity", "ppv", "npv"]
        people = {"sensitivity": self.curve.positives, "specificity": self.curve.negatives}
        return [key for key, size in people.items() if size]


class Subgroups(Result):
    def applies(self) -> bool:
        if (column := self.spec.get(GROUP)) is None:
            return False
        # A validation file need not have the column.
        return not self.analysis.on_validation or self.analysis.cohort.table.has([column])

    def groups(self, index: int) -> tuple[Group, ...]:
        cache, marker = self.findings.cache, self.analysis.original.markers[index]
        parts = cache.now(_split, marker.cohort, self.spec.get(GROUP))
        return cache.now(_judge_each, marker, parts)

    def curves(self, index: int) -> Named:
        return [(group.name, group.marker) for group in self.groups(index) if group.marker]

    def tests(self, index: int) -> tuple[list[str], list[Comparison], OverallTest | None]:
        """The subgroups that have a curve, their tests in pairs, and the overall test."""
        names = [name for name, _ in self.curves(index)]
        cohort = self.analysis.original.markers[index].cohort
        return names, *self.findings.cache.now(_test, cohort, self.groups(index))

    def prepare(self) -> None:
        for index in range(len(self.analysis.markers)):
            self.tests(index)

    def notices(self) -> list[Notice]:
        column, found = self.spec.get(GROUP), []
        for index, marker in enumerate(self.analysis.markers):
            grouped = sum(_people(group.curve) for group in self.groups(index))
            if rest := _people(marker.curve) - grouped:
                who = "who" if self.person_noun.is_human else "which"
                found.append(
                    Notice(f"“{column}” is missing for {rest:,}, {who} are in no subgroup.")
                )
        return found

    def score_tables(self, index: int) -> list[ResultTable]:
        marker, value = self.analysis.markers[index], self.analysis.cutoffs[index].value
        rows: list[Cells] = [
            {
                "": group.name,
                **size_cell(*group.curve.sizes),
                "AUC": Number(group.marker.result.auc if group.marker else NO_AREA),
                **measure_cells(Cutoff(group.curve, self.settings, value), group.measures),
            }
            for group in self.groups(index)
        ]
        notes = [wording.brackets_note(self.settings), wording.what_if(marker)]
        table = ResultTable.of_rows(f"Subgroups at {wording.condition(marker, value)}", rows, notes)
        # Named only now, as the user's column may share its name with another heading.
        table.headings[0] = str(self.spec.get(GROUP))
        names, pairs, overall = self.tests(index)
        if not pairs:
            return [table]
        cohort = marker.cohort
        note = wording.method_note(cohort, "Pairs: unpaired DeLong tests.")
        note += comparison.holm_note(pairs)
        if overall and cohort.design.independent:
            note = f"That is Cochran’s Q on the logit scale. {note}"
        elif overall and overall.p is not None:
            note = f"That is Wald’s test on the logit scale. {note}"
        title = f"AUC of {marker.name} between subgroups"
        notes = [comparison.overall_in_words(overall)]
        if self._names_tests(pairs):
            notes.append(note)
        return [table, ResultTable.of_rows(title, comparison.auc_rows(pairs, names), notes)]

    def _names_tests(self, pairs: list[Comparison]) -> bool:
        """Not where the study design allowed none."""
        return self.analysis.cohort.design.independent or any(pair.p is not None for pair in pairs)

    def details(self) -> list[ResultTable]:
        tables = []
        for index, marker in enumerate(self.analysis.markers):
            title = f"Test that the AUCs of {marker.name} are equal in all subgroups"
            tables += comparison.overall_table(title, self.tests(index)[2])
        return tables

    def score_data(self, index: int) -> Data:
        if not self.applies():
            return {"groups": []}
        value = self.analysis.cutoffs[index].value
        names, pairs, overall = self.tests(index)
        return {
            "groups": [self._group_data(group, value) for group in self.groups(index)],
            "group_comparisons": [comparison.pair_data(pair, names) for pair in pairs],
            "group_overall": asdict(overall) if overall else None,
        }

    def _group_data(self, group: Group, value: float | None) -> Data:
        cutoff = Cutoff(group.curve, self.settings, value)
        if group.marker:
            return self.findings.marker_data(group.marker, cutoff) | {"name": group.name}
        rates = {key: as_data(cutoff.estimate(key)) for key in group.measures}
        positives, negatives = group.curve.sizes
        return {
            "name": group.name,
            "positives": positives,
            "negatives": negatives,
            "auc": as_data(NO_AREA, "se", "p"),
            "average_precision": as_data(NO_AREA),
            "cutoff": {cell: getattr(cutoff, cell) for cell in CELLS} | rates,
        }

    def methods(self, cite: Cite) -> list[str]:
        described = f"Subgroups by {self.spec.get(GROUP)} were described at the common cutoff"
        indexes = range(len(self.analysis.markers))
        if not self._names_tests([pair for index in indexes for pair in self.tests(index)[1]]):
            return [f"{described}. Under the study design, their AUCs could not be compared."]
        if self.analysis.cohort.design.independent:
            pairs, overall = "unpaired DeLong tests", "Cochran’s Q"
        else:
            pairs = "t tests on their joint covariance under the study design"
            overall = "Wald’s test"
        return [
            f"{described}, and their AUCs compared by {pairs} (for three or more, with Holm’s "
            f"adjustment, and overall by {overall} on the logit scale)."
        ]


def _people(curve: Curve) -> int:
    """With those in neither class, who need not be the same in a subgroup as in the whole."""
    counted = curve.design.counted
    return sum(curve.sizes) if counted is None else len(counted)


def _split(cohort: Cohort, column: str) -> Parts:
    levels = read_levels(cohort.table, cohort.table.column(column))
    if not 0 < len(levels.named) <= MAX_GROUPS:
        raise InputError(
            f"“{levels.column}” has {len(levels.named):,} different values. Subgroups need a "
            f"column with 1 to {MAX_GROUPS}.",
            choice="group",
        )
    return tuple(
        (level.name, cohort.where(levels.codes == code)) for code, level in enumerate(levels.named)
    )


def _judge_each(whole: Marker, parts: Parts) -> tuple[Group, ...]:
    groups, lower = [], whole.curve.lower
    for name, part in parts:
        values = part.pick(whole.column.values)
        scored = ~np.isnan(values)
        design = part.design.take(scored)
        positive = part.positive[scored]
        if design.observations(positive) and design.observations(~positive):
            marker = build_marker(part, whole.column, lower, whole.result.settings)
            groups.append(Group(name, marker.curve, marker))
        else:
            curve, _ = rank_scores(positive, values[scored], design, lower=lower)
            groups.append(Group(name, curve, None))
    return tuple(groups)


def _test(cohort: Cohort, groups: tuple[Group, ...]) -> tuple[list[Comparison], OverallTest | None]:
    markers = [group.marker for group in groups if group.marker]
    if len(markers) < 2:
        return [], None
    results = [marker.result for marker in markers]
    table_rows = cohort.pick(np.arange(len(cohort.table)))
    rows = (table_rows.searchsorted(m.cohort.table_rows(~np.isnan(m.values))) for m in markers)
    dependence = within_one_sample(results, rows, cohort.positive, cohort.design)
    overall = heterogeneity(results, dependence) if len(results) > 2 else None
    return compare_unpaired(results, dependence), overall


def _curves(scene: Scene) -> Named:
    subgroups = Subgroups(scene.findings)
    return subgroups.curves(scene.active) if subgroups.applies() else []


def _forest(scene: Scene) -> Chart:
    rows = [(name, marker.result.auc) for name, marker in (*_curves(scene), ("All", scene.marker))]
    ends = [end for _, auc in rows for end in (auc.low, auc.value) if end is not None]
    left, bottom, top = min(0.5, int(10 * min(ends)) / 10), 0.4 - len(rows), 0.8
    layers: list[Layer] = [reference_line([0.5, 0.5], [bottom, top])]
    for place, (_, auc) in enumerate(rows):
        assert auc.value is not None
        is_all = place == len(rows) - 1
        ink: Ink = "text" if is_all else place
        if auc.low is not None and auc.high is not None:
            layers.append(Line([auc.low, auc.high], [-place, -place], ink))
        layers.append(Dots([auc.value], [-place], ink, "d" if is_all else "s"))
        if len(rows) <= MOST_LABELLED:
            across = (auc.value - left) / (1 - left)
            inwards = 1 if across < 0.25 else -1 if across > 0.75 else 0
            text = formats.with_interval(auc)
            layers.append(Note(auc.value, -place, text, side=(inwards, 1), keeps_height=True))
    names = tuple((-place, formats.elide(name, 18)) for place, (name, _) in enumerate(rows))
    spec = scene.analysis.spec
    x = Axis(f"AUC of {scene.name(scene.marker)} ({wording.interval_name(spec.settings)})", left)
    return Chart(x=x, y=Axis(str(spec.get(GROUP)), bottom, top, names), layers=layers)


CURVES = ChartKind(
    key="subgroups",
    title="ROC curves of subgroups",
    describe=lambda scene: roc_chart(scene, _curves(scene)),
    marks=lambda scene: common_cutoff_marks(scene, _curves(scene)),
    applies=lambda scene: bool(_curves(scene)),
    report_figure="subgroups",
)
FOREST = ChartKind(
    key="forest",
    title="Forest plot of subgroups",
    describe=_forest,
    applies=CURVES.applies,
    report_figure="subgroups",
)
FEATURE = Feature(
    Subgroups,
    options=(GROUP,),
    tab=Tab("subgroups", "Subgroups", announces=True),
    charts=(CURVES, FOREST),
    chart_tabs=(ChartTab("Subgroups", (CURVES, FOREST), announces=True),),
    topic=Topic.COMPARISONS,
    always_in_json=True,
)
