"""The area under part of the ROC curve."""

import numpy as np

from roc_app.core import formats, prose
from roc_app.core.charts.curves import roc_points
from roc_app.core.charts.description import Area, Chart, Layer, LegendEntry, Mark, Plane
from roc_app.core.charts.scene import Scene
from roc_app.core.charts.thinning import CurveTrack
from roc_app.core.feature import Cite, Data, Feature, Result, Topic, as_data
from roc_app.core.kinds import ShareRange
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.core.references import MCCLISH, ZOU
from roc_app.core.spec import Spec
from roc_app.core.tables import Cells, Number, ResultTable
from roc_app.features.areas import AREAS_TAB, areas_table
from roc_app.features.comparison import COMPARISONS_TAB, MOST_PAIRS_IN_TEXT, Comparisons
from roc_app.stats import summaries
from roc_app.stats.areas import Span
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.paired import Comparison
from roc_app.stats.summaries import PartialAuc

OVER_SPECIFICITY = Option[tuple[float, float] | None](
    "partial_specificity",
    ShareRange(),
    lambda terms: f"partial AUC over this range of {terms.specificity}",
    label=lambda terms: f"Partial AUC, for {terms.specificity} from",
    excludes=("partial_sensitivity",),
)
OVER_SENSITIVITY = Option[tuple[float, float] | None](
    "partial_sensitivity",
    ShareRange(),
    lambda terms: f"partial AUC over this range of {terms.sensitivity}",
    label=lambda terms: f"Partial AUC, for {terms.sensitivity} from",
    excludes=("partial_specificity",),
)


def _span(spec: Spec) -> Span | None:
    for axis, option in (("specificity", OVER_SPECIFICITY), ("sensitivity", OVER_SENSITIVITY)):
        if ends := spec.get(option):
            return Span(axis, *ends)
    return None


class _OverSpan(Result):
    def applies(self) -> bool:
        return _span(self.spec) is not None

    @property
    def span(self) -> Span:
        span = _span(self.spec)
        assert span is not None
        return span

    @property
    def span_in_words(self) -> str:
        low, high = formats.short_percent(self.span.low), formats.short_percent(self.span.high)
        return f"{self.terms.of_rate(self.span.axis)} {low.removesuffix('%')} to {high}"


class PartialAreas(_OverSpan):
    def area(self, marker: Marker) -> PartialAuc | None:
        findings, inputs = self.findings, (marker.curve, self.span)
        bootstrap = summaries.bootstrap_partial_auc
        if resampled := findings.resampled([marker], bootstrap, *inputs, self.settings):
            return resampled
        if plain := findings.later("Partial AUC", summaries.partial_auc, *inputs):
            raw, standardized = plain.raw, plain.standardized
            return PartialAuc(*(findings.without_interval(e, marker) for e in (raw, standardized)))
        return None

    def tables(self) -> list[ResultTable]:
        return [areas_table(self.analysis, self._cells)]

    def _cells(self, marker: Marker) -> Cells:
        if (area := self.area(marker)) is None:
            return {}
        return {
            f"Partial AUC, {self.span_in_words}": Number(area.raw, formats.precise),
            "Partial AUC, standardized (McClish)": Number(area.standardized),
        }

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        if (area := self.area(marker)) is None:
            return {}
        return {
            "partial_range": {"axis": self.span.axis, "low": self.span.low, "high": self.span.high},
            "partial_auc": {"raw": as_data(area.raw), "standardized": as_data(area.standardized)},
        }

    def methods(self, cite: Cite) -> list[str]:
        return [
            f"The partial AUC over {self.span_in_words} is given raw and standardized "
            f"{cite(MCCLISH)}."
        ]

    def key_estimates(self, index: int) -> dict[str, Number]:
        if (area := self.area(self.analysis.markers[index])) is None:
            return {}
        return {
            "the partial AUC": Number(area.raw, formats.precise),
            "the standardized partial AUC": Number(area.standardized),
        }

    def layers(self, chart: Chart, scene: Scene) -> list[Layer]:
        """The selected score's area, shaded."""
        if chart.plane is not Plane.ROC or not chart.tracks:
            return []
        span = self.span
        ink = scene.ink
        track = CurveTrack.of(scene.active, scene.marker, roc_points, scene.zoom)
        x, y = roc_points(scene.marker, track.rows)
        label = LegendEntry("Partial AUC", remark=self.span_in_words)
        if span.axis == "specificity":
            inside = x.clip(1 - span.high, 1 - span.low)
            top = np.where(inside == x, y, np.interp(inside, x, y))
            return [Area(inside, np.zeros(len(x)), top, ink, 0.22, label, mark=Mark.SHADE)]
        inside = y.clip(span.low, span.high)
        edge = np.append(np.where(inside == y, x, np.interp(inside, y, x)), 1)
        bottom = np.full(len(edge), span.low)
        return [Area(edge, bottom, np.append(inside, span.high), ink, 0.22, label, mark=Mark.SHADE)]


class PartialDifferences(_OverSpan):
    def applies(self) -> bool:
        return super().applies() and Comparisons(self.findings).applies()

    def differences(self) -> list[Estimate]:
        return Comparisons(self.findings).area_differences(self.span)

    def tables(self) -> list[ResultTable]:
        name = f"Partial AUC, {self.span_in_words}"
        return Comparisons(self.findings).other_areas(name, self.differences(), formats.precise)

    def data(self) -> Data:
        differences = self.differences()
        return {"comparisons": [{"partial_auc_difference": as_data(d, "p")} for d in differences]}

    def _tested(self) -> list[tuple[Comparison, Estimate]]:
        """Those that the text gives. The table has any more."""
        pairs = Comparisons(self.findings).pairs()
        if len(pairs) > MOST_PAIRS_IN_TEXT:
            return []
        differences = zip(pairs, self.differences(), strict=True)
        return [(pair, gap) for pair, gap in differences if gap.p is not None]

    def methods(self, cite: Cite) -> list[str]:
        if not any(PartialDifferences(side)._tested() for side in self.findings.each_sample):
            return []
        if not self.settings.is_guarded:
            return ["Partial AUCs were compared by a paired bootstrap."]
        return [
            "Partial AUCs were compared by combining their own CIs with their bootstrap "
            f"correlation {cite(ZOU)}."
        ]

    def paragraphs(self) -> list[str]:
        names = self.analysis.score_names
        clauses = (
            f"the partial AUC of {names[pair.a]} minus that of {names[pair.b]} was "
            f"{prose.with_p(gap, gap.p, self.settings, formats.precise)}"
            for pair, gap in self._tested()
        )
        return [prose.joined(self.analysis, (prose.sentence(self.analysis, c) for c in clauses))]


FEATURE = Feature(
    PartialAreas, options=(OVER_SPECIFICITY, OVER_SENSITIVITY), tab=AREAS_TAB, key_tables=1
)
DIFFERENCES = Feature(PartialDifferences, tab=COMPARISONS_TAB, topic=Topic.COMPARISONS)
