"""Confidence bands along the ROC and precision-recall curves."""

from roc_app.core.charts.description import Area, Chart, Layer, LegendEntry, Line, Mark, Plane
from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Data, Feature, Result
from roc_app.core.kinds import Switch
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.options import Option
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Status
from roc_app.stats.resampling import NO_RESAMPLES
from roc_app.stats.summaries import Band, pr_band, roc_band

BANDS = Option[bool]("bands", Switch(), "draw confidence bands around the curves")
_BOOTSTRAPS = {Plane.ROC: roc_band, Plane.PR: pr_band}


class Bands(Result):
    def applies(self) -> bool:
        return self.spec.get(BANDS)

    def band(self, marker: Marker, plane: Plane) -> Band | None:
        if marker.is_yes_no:
            return None
        if marker.result.panel:
            # The resamples are of the common cutoffs, whose band can miss the curve that is drawn.
            return Band.refused("there is none for the average reader’s curve")
        if self.findings.status(marker) is Status.REFUSED:
            return Band.refused(NO_RESAMPLES)
        return self.findings.resampled([marker], _BOOTSTRAPS[plane], marker.curve, self.settings)

    def notices(self) -> list[Notice]:
        # Independent rows always have bands, so their bootstraps need not run for this.
        if self.analysis.cohort.design.independent:
            return []
        bands = (self.band(marker, Plane.ROC) for marker in self.analysis.markers)
        return [
            Notice(f"No confidence band: {band.reason}.") for band in bands if band and band.reason
        ]

    def layers(self, chart: Chart, scene: Scene) -> list[Layer]:
        if chart.plane is None:
            return []
        bands = [self.band(marker, chart.plane) for marker in chart.markers]
        layers: list[Layer] = [
            Area(band.x, band.low, band.high, curve.ink, mark=Mark.BAND)
            for curve, band in zip(chart.curves, bands, strict=True)
            if band and not band.reason
        ]
        if any(band and band.reason for band in bands):
            # A line with no points, for its entry in the legend. A notice gives the reason.
            label = LegendEntry("Band", remark="not available")
            layers.append(Line([], [], "muted", width=0, label=label))
        return layers

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        return {
            key: _band_data(band)
            for key, plane in (("roc_band", Plane.ROC), ("pr_band", Plane.PR))
            if (band := self.band(marker, plane))
        }


def _band_data(band: Band) -> Data:
    data: Data = {"x": band.x.tolist(), "low": band.low.tolist(), "high": band.high.tolist()}
    if band.reason:
        data["reason"] = band.reason
    return data


FEATURE = Feature(Bands, options=(BANDS,))
