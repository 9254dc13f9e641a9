"""Whether a predicted risk matches what happened in each subgroup."""

from roc_app.core import prose, wording
from roc_app.core.charts.along_score import risk_axis
from roc_app.core.charts.curves import reference_line
from roc_app.core.charts.description import Axis, Chart, Dots, Layer, LegendEntry, Line, SeriesDash
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.feature import Cite
from roc_app.core.tables import Cells, Number, ResultTable, size_cell
from roc_app.data.words import in_a_row
from roc_app.features.calibration.chart import risk_unit
from roc_app.features.calibration.result import Calibrations, on_average
from roc_app.features.subgroups.groups import MOST_IN_TEXT, Group, OfSubgroups
from roc_app.progress import Progress
from roc_app.stats.calibration import Calibration, calibrate


class RisksInSubgroups(OfSubgroups):
    def applies(self) -> bool:
        return super().applies() and any(map(self.is_risk, self.indexes))

    def is_risk(self, index: int) -> bool:
        is_available = Calibrations(self.findings).is_available
        return is_available and self.analysis.markers[index].risk_maximum is not None

    def found(self, index: int) -> list[tuple[Group, Calibration]] | None:
        """For the subgroups that have both classes. None until they have arrived."""
        inputs = (self.groups(index), self.analysis.markers[index].risk_maximum)
        return self.findings.later("Calibrating subgroups", _calibrate_each, *inputs, watched=True)

    def score_tables(self, index: int) -> list[ResultTable]:
        if not self.is_risk(index):
            return []
        title = f"Calibration of {self.analysis.markers[index].name} in each subgroup"
        if not (found := self.found(index)):
            return [ResultTable(title, [self.column], [])]
        rows: list[Cells] = [
            {
                "": group.name,
                **size_cell(*group.curve.sizes),
                "Observed / expected (ideal 1)": Number(result.observed_expected),
                "Calibration intercept (ideal 0)": Number(result.intercept),
                "Calibration slope (ideal 1)": Number(result.slope),
            }
            for group, result in found
        ]
        marker = self.analysis.markers[index]
        notes = [wording.interval_note(marker.cohort, self.settings)]
        if len(found) < len(self.groups(index)):
            notes.append("A subgroup that lacks a class is left out.")
        return [self.table_of_groups(title, rows, notes)]

    def methods(self, cite: Cite) -> list[str]:
        if not Calibrations(self.findings).is_key():
            return []
        return ["The observed/expected ratio was also estimated within each subgroup."]

    def _ratios(self, index: int) -> dict[str, Number]:
        is_in_text = self.is_risk(index) and self.analysis.markers[index].is_known_risk
        found = self.found(index) if is_in_text else None
        return {group.name: Number(result.observed_expected) for group, result in found or []}

    def score_sentences(self, index: int) -> list[str]:
        if not (ratios := self._ratios(index)):
            return []
        by_verdict: dict[str, list[str]] = {}
        for name, ratio in ratios.items():
            if verdict := on_average(ratio.estimate):
                by_verdict.setdefault(verdict, []).append(self.in_subgroup(name))
        sentences = [f"The observed/expected ratio {self.across_subgroups(ratios)}."]
        for verdict, places in by_verdict.items():
            where = in_a_row(places)
            if len(places) > MOST_IN_TEXT:
                where = f"in {len(places)} of the {len(ratios)} subgroups"
            sentences.append(f"The predictions {verdict} {where}.")
        return sentences

    def summary(self) -> list[str]:
        ratios = {
            self.for_score_in(index, name): ratio
            for index in self.indexes
            for name, ratio in self._ratios(index).items()
        }
        if not ratios:
            return []
        return [f"The observed/expected ratio {prose.across(ratios, self.settings)}."]


def _calibrate_each(
    groups: tuple[Group, ...], risk_maximum: float, progress: Progress
) -> list[tuple[Group, Calibration]]:
    found = []
    for position, group in enumerate(groups):
        progress(position / len(groups))
        if group.marker:
            settings = group.marker.result.settings
            found.append((group, calibrate(group.curve, risk_maximum, settings)))
    return found


def _chart(scene: Scene) -> Chart:
    """A subgroup too small for a smooth curve has its groups of equal size instead."""
    risks = RisksInSubgroups(scene.findings)
    found = risks.found(scene.active)
    risk_maximum, right = scene.marker.risk_maximum or 1, risk_axis(scene).high
    layers: list[Layer] = [reference_line([0, right], [0, right])]
    top = right
    for group, result in found or []:
        ink = risks.inks[group.name]
        observed = result.smooth or result.groups
        x, y = observed.risk * risk_maximum, observed.share * risk_maximum
        label = LegendEntry(risks.legend_name(group), "O/E", result.observed_expected)
        if result.smooth:
            layers.append(Line(x, y, ink, SeriesDash(), label=label))
        else:
            layers.append(Dots(x, y, ink, size=5, label=label))
        top = max(top, float(y.max()))
    unit = risk_unit(scene)
    return Chart(
        x=Axis(f"Predicted risk{unit}: {scene.name(scene.marker)}", 0, right),
        y=Axis(f"Observed risk{unit}, smoothed", 0, top),
        layers=layers,
        square=True,
        is_waiting=found is None,
    )


def _applies(scene: Scene) -> bool:
    risks = RisksInSubgroups(scene.findings)
    return risks.applies() and risks.is_risk(scene.active)


CHART = ChartKind(
    key="subgroup-calibration",
    title="Calibration in each subgroup",
    describe=_chart,
    applies=_applies,
    report_figure="subgroup calibration",
)
