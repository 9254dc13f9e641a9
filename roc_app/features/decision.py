"""Decision curves: the net benefit of acting on a predicted risk."""

from collections.abc import Callable
from typing import Any

import numpy as np

from roc_app.arrays import Floats
from roc_app.core import formats, prose, wording
from roc_app.core.charts.along_score import cutoff_line, risk_axis
from roc_app.core.charts.description import Axis, Chart, Layer, LegendEntry, Line, Range, SeriesDash
from roc_app.core.charts.palette import REFERENCE_DASH
from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
from roc_app.core.feature import Cite, Data, Feature, Topic, as_data
from roc_app.core.marker import Marker
from roc_app.core.references import VICKERS
from roc_app.core.tables import Cells, Number, ResultTable
from roc_app.features.calibration.chart import about_cutoff_line, is_risk, risk_unit
from roc_app.features.calibration.result import (
    CALIBRATION_TAB,
    WITHOUT_COMPETING,
    OfRisks,
    calibration_table,
)
from roc_app.features.phrases import benefit_in_words
from roc_app.features.thresholds import THRESHOLDS
from roc_app.stats.counts import Counts
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.decision import interventions_avoided, net_benefit, net_benefits, of_counts
from roc_app.stats.estimate import Estimate

AVOIDED_AXIS = Axis("Net interventions avoided per 100", 0, 100)
Benefit = Callable[[Counts, Any, float | None], Any]


class NetBenefit(OfRisks):
    def applies(self) -> bool:
        return self.is_available and super().applies()

    def is_in_text(self, index: int) -> bool:
        """To ask for threshold risks is to take a score for a risk."""
        if self.spec.get(THRESHOLDS):
            return index in self.risk_indexes
        return super().is_in_text(index)

    def tables(self) -> list[ResultTable]:
        columns: list[tuple[str, Cells]] = []
        for marker, cutoff in self.risks:
            cells: Cells = {
                "Cutoff": formats.signed_cutoff(marker, cutoff.value),
                "Net benefit at the cutoff": Number(_at_cutoff(marker, cutoff), formats.precise),
            }
            columns.append((marker.name, cells))
        notes = []
        if self.settings.prevalence:
            notes.append(
                "Net benefit assumes the given prevalence; calibration describes the sample."
            )
        if any(map(self.analysis.is_optimistic, self.risk_indexes)):
            notes.append("At a cutoff that was chosen from these data, net benefit is apparent.")
        return [calibration_table(columns, *notes)]

    def methods(self, cite: Cite) -> list[str]:
        if not any(map(self.is_in_text, self.risk_indexes)):
            return []
        return [
            "Net benefit was compared with that of treating all and treating none by decision "
            f"curve analysis {cite(VICKERS)}."
        ]

    def _name(self, index: int) -> str:
        is_apparent = self.analysis.is_apparent(index)
        return "the apparent net benefit" if is_apparent else "the net benefit"

    def key_estimates(self, index: int) -> dict[str, Number]:
        marker, cutoff = self.analysis.markers[index], self.analysis.cutoffs[index]
        if not self.is_in_text(index):
            return {}
        benefit = Number(_at_cutoff(marker, cutoff), formats.precise)
        return {f"{self._name(index)} at the cutoff": benefit}

    def score_sentences(self, index: int) -> list[str]:
        marker, cutoff = self.analysis.markers[index], self.analysis.cutoffs[index]
        if marker.risk_maximum is None or not self.is_in_text(index):
            return []
        if not cutoff.value or _at_cutoff(marker, cutoff).value is None:
            clause = f"{prose.for_score(marker)}, net benefit is not defined at the cutoff"
            return [prose.sentence(self.analysis, clause)]
        counts = marker.curve.counts(cutoff.row)
        found = of_counts(counts, cutoff.value / marker.risk_maximum, self.settings)
        clause = (
            f"at {wording.condition(marker, cutoff.value)}, {self._name(index)} was "
            f"{benefit_in_words(found, self.settings)}"
        )
        return [prose.sentence(self.analysis, clause)]

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        if not self.is_available:
            found = Estimate(None, reason=WITHOUT_COMPETING)
        elif not self.predicts_this_horizon(marker):
            found = Estimate(None, reason="a predicted risk is for the first horizon only")
        else:
            found = _at_cutoff(marker, cutoff)
        return {"cutoff": {"net_benefit": as_data(found)}}


def _at_cutoff(marker: Marker, cutoff: Cutoff) -> Estimate:
    if marker.risk_maximum is None:
        return Estimate(None, reason="the score is not a risk")
    threshold = None if cutoff.value is None else cutoff.value / marker.risk_maximum
    return net_benefit(marker.curve.counts(cutoff.row), threshold, cutoff.settings)


def _chosen_range(scene: Scene) -> Range | None:
    """From the lowest to the highest threshold that the user would act at, in the score's units."""
    chosen = scene.analysis.spec.get(THRESHOLDS) or ()
    risk_maximum = scene.marker.risk_maximum or 1
    return (min(chosen) * risk_maximum, max(chosen) * risk_maximum) if len(chosen) > 1 else None


def _range(scene: Scene) -> Range:
    """A lone threshold is no range, but it is in view."""
    chosen = scene.analysis.spec.get(THRESHOLDS) or (0,)
    highest = max(risk_axis(scene).high, max(chosen) * (scene.marker.risk_maximum or 1))
    return _chosen_range(scene) or (0, highest)


def _thresholds(scene: Scene) -> Floats:
    """Those in view, in the score's units, short of the ends where a curve would run off."""
    low, high = scene.zoom or _range(scene)
    risk_maximum = scene.marker.risk_maximum or 1
    low, high = np.clip((low, high), max(high, risk_maximum / 1e6) / 400, 0.99 * risk_maximum)
    return np.asarray(np.linspace(low, high, 400))


def _lines(scene: Scene, benefit: Benefit, scale: float = 1) -> list[Layer]:
    """One for each score that is a risk."""
    x, risk_maximum = _thresholds(scene), scene.marker.risk_maximum or 1
    lines: list[Layer] = []
    for index in OfRisks(scene.findings).drawn(scene.active):
        marker = scene.analysis.markers[index]
        in_its_units = x * ((marker.risk_maximum or 1) / risk_maximum)
        counts = marker.curve.counts(marker.curve.rows_at(in_its_units))
        y = scale * benefit(counts, x / risk_maximum, scene.analysis.spec.settings.prevalence)
        label = LegendEntry(scene.name(marker))
        lines.append(Line(x, y, scene.score_ink(index), SeriesDash(), label=label))
    return lines


def _chart(scene: Scene, y: Axis, layers: list[Layer]) -> Chart:
    axis = risk_axis(scene)
    x = Axis(f"Threshold risk{risk_unit(scene)}", *_range(scene))
    return Chart(x=x, y=y, layers=layers, tracks=[axis], square=True)


def _benefit_axis(scene: Scene) -> Axis:
    prevalence = scene.marker.result.prevalence
    return Axis("Net benefit", -0.15 * prevalence, 1.1 * prevalence, write=formats.precise)


def _decision(scene: Scene) -> Chart:
    x, marker = _thresholds(scene), scene.marker
    everyone = marker.curve.counts(-1)
    prevalence = scene.analysis.spec.settings.prevalence
    treat_all = net_benefits(everyone, x / (marker.risk_maximum or 1), prevalence)
    layers = [
        *_lines(scene, net_benefits),
        Line(x, treat_all, "muted", REFERENCE_DASH, 1, LegendEntry("Treat all")),
        Line(x, np.zeros(len(x)), "muted", 0, 1, LegendEntry("Treat none")),
    ]
    return _chart(scene, _benefit_axis(scene), layers)


def _marks(scene: Scene, y: Axis) -> list[Layer]:
    axis, chosen = risk_axis(scene), _chosen_range(scene)
    value = scene.analysis.cutoffs[scene.active].value
    if chosen and not (value is not None and chosen[0] <= value <= chosen[1]):
        return []
    return cutoff_line(scene, axis, y.low, y.high)


DECISION = ChartKind(
    key="decision",
    follows_range=True,
    title="Decision curve",
    describe=_decision,
    marks=lambda scene: _marks(scene, _benefit_axis(scene)),
    about_marks=lambda scene: about_cutoff_line(scene) if _marks(scene, AVOIDED_AXIS) else "",
    applies=is_risk,
    report_figure="risks",
)
AVOIDED = ChartKind(
    key="avoided",
    follows_range=True,
    title="Interventions avoided",
    describe=lambda scene: _chart(scene, AVOIDED_AXIS, _lines(scene, interventions_avoided, 100)),
    marks=lambda scene: _marks(scene, AVOIDED_AXIS),
    applies=is_risk,
)
FEATURE = Feature(
    NetBenefit,
    tab=CALIBRATION_TAB,
    topic=Topic.RISKS,
    charts=(DECISION, AVOIDED),
    chart_tabs=(ChartTab("Decision", (DECISION, AVOIDED)),),
    always_in_json=True,
)
