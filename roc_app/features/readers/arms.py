"""The arms of a reader study as its tables and charts both show them."""

from roc_app.core.charts.description import Layer, LegendEntry, Line, Role, Series, SeriesDash
from roc_app.core.feature import Result
from roc_app.features.readers import drawing
from roc_app.features.readers.study import Arm, Study, build_study
from roc_app.stats.cutoff import Cutoff


class ReaderArms(Result):
    def applies(self) -> bool:
        return self.spec.design.reader is not None

    @property
    def study(self) -> Study:
        return self.findings.cache.now(build_study, self.analysis.original.sample, self.spec.design)

    def name(self, arm: Arm) -> str:
        """The modality alone, where there is only one score."""
        markers, modality = self.analysis.markers, arm.marker.cohort.modality
        if modality and len(markers) == 1:
            return modality
        return markers[arm.score].name_in(modality)

    def is_shown(self, arm: Arm) -> bool:
        return arm.marker.cohort.modality == self.analysis.cohort.modality

    def ink(self, arm: Arm) -> Series:
        """The scores keep their colours, and the other modalities take those of groups."""
        column = self.spec.scores[arm.score].column
        if self.is_shown(arm):
            return Series(Role.SCORE, self.spec.colours[arm.score], column)
        others = [each for each in self.study.arms if not self.is_shown(each)]
        return Series(Role.GROUP, others.index(arm), f"{column}, {arm.marker.cohort.modality}")

    def cutoff(self, arm: Arm) -> Cutoff:
        """The linked one, but a yes/no call has only its own."""
        value = self.analysis.cutoffs[arm.score].value
        if arm.marker.is_yes_no and not self.analysis.markers[arm.score].is_yes_no:
            value = arm.marker.curve.threshold(1)
        return Cutoff(arm.marker.curve, self.settings, value)

    def each_call(self, arm: Arm) -> list[Cutoff]:
        return arm.panel.each_call(self.cutoff(arm).value)

    def key_to_bars(self) -> list[Layer]:
        has_points = any(not arm.marker.is_graded for arm in self.study.arms)
        return [drawing.key_to_bars(self.settings)] if has_points else []

    def average(self, arm: Arm, name: str) -> list[Layer]:
        ink = self.ink(arm)
        if not arm.marker.is_graded:
            return drawing.average_point(self.cutoff(arm), ink, name, self.terms)
        label = LegendEntry(name, "AUC", arm.marker.result.auc)
        return [Line(*arm.panel.average_curve, ink, SeriesDash(), label=label)]
