"""The cost or profit at every cutoff."""

from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats
from roc_app.core.amounts import Amounts
from roc_app.core.charts import along_score
from roc_app.core.charts.curves import cutoff_marks, series, tracks_of
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Layer,
    LegendEntry,
    Line,
    Mark,
    Points,
)
from roc_app.core.charts.palette import DOTTED, REFERENCE_DASH
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.charts.thinning import rows_to_draw
from roc_app.core.marker import Marker
from roc_app.core.wording import interval_name
from roc_app.features.gains import flagged_axis, gains_points
from roc_app.stats.costs import Costs
from roc_app.stats.curve import Curve
from roc_app.stats.settings import Settings

# Room above and below the curves for the cutoff's label, as a share of their range.
MARGIN = 0.15


def _amounts(scene: Scene) -> Amounts:
    """Every curve is drawn at the selected score's costs, so that they compare."""
    costs = scene.analysis.spec.costs_for(scene.active)
    assert costs is not None
    return Amounts(costs, scene.marker.cohort.person_noun)


@dataclass(frozen=True)
class _AmountPoints:
    """It is equal from one scene to the next, so the other scores' rings are found only once."""

    amounts: Amounts

    def __call__(self, marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
        flagged, _ = gains_points(marker, rows)
        counts = marker.curve.counts(rows)
        return flagged, self.amounts.measure.values(counts, marker.result.settings)


def _points(scene: Scene) -> Points:
    return _AmountPoints(_amounts(scene))


def _range(curve: Curve, costs: Costs, settings: Settings) -> tuple[float, float]:
    counts = curve.counts(rows_to_draw(curve)).at_prevalence(settings.prevalence)
    amounts = costs.result_per_case(counts)
    return float(amounts.min()), float(amounts.max())


def _amount_axis(scene: Scene) -> Axis:
    """The same for both charts, with room for every score's curve."""
    costs, cache = _amounts(scene).costs, scene.findings.cache
    ends = [cache.now(_range, m.curve, costs, m.result.settings) for m in scene.analysis.markers]
    low, high = float(np.min(ends)), float(np.max(ends))
    room = MARGIN * (high - low)
    amounts = _amounts(scene)
    label = amounts.heading("" if scene.analysis.on_validation else f"apparent {amounts.per_case}")
    if prevalence := scene.analysis.spec.settings.prevalence:
        label += f" at {formats.short_percent(prevalence)} prevalence"
    return Axis(label, low - room, high + room)


def _plain_policies(scene: Scene, x: Axis) -> list[Layer]:
    _, (of_none, of_all) = _points(scene)(scene.marker, np.array([0, -1]))
    ends = [x.low, x.high]
    return [
        Line(ends, [of_none, of_none], "muted", DOTTED, 1, LegendEntry("All negative")),
        Line(ends, [of_all, of_all], "muted", REFERENCE_DASH, 1, LegendEntry("All positive")),
    ]


def _by_share(scene: Scene) -> Chart:
    tracks, x = tracks_of(scene, _points(scene)), flagged_axis(scene)
    y = _amount_axis(scene)
    layers = [
        series(scene, track, LegendEntry(scene.name(track.marker)), height=y.high - y.low)
        for track in tracks
    ]
    return Chart(x=x, y=y, layers=layers + _plain_policies(scene, x), tracks=[*tracks])


def _by_cutoff(scene: Scene) -> Chart:
    axis, marker, measure = along_score.score_axis(scene), scene.marker, _amounts(scene).measure
    rows, places = along_score.steps(scene, axis)
    counts, settings = marker.curve.counts(rows), marker.result.settings
    x, y = axis.axis(f"Cutoff: {scene.axis_name(marker)}"), _amount_axis(scene)
    amounts = measure.values(counts, settings).repeat(2)
    layers: list[Layer] = [Line(places, amounts, scene.ink, label=LegendEntry("In these data"))]
    low, high = (end.repeat(2).clip(y.low, y.high) for end in measure.bounds(counts, settings))
    if np.isfinite(low).all():
        label = LegendEntry(f"Pointwise {interval_name(settings)}")
        layers.append(Area(places, low, high, scene.ink, label=label, mark=Mark.BAND))
    return Chart(x=x, y=y, layers=layers + _plain_policies(scene, x), tracks=[axis])


def _cutoff_line(scene: Scene) -> list[Layer]:
    y = _amount_axis(scene)
    return along_score.cutoff_and_zone_lines(scene, y.low, y.high)


def _has_costs(scene: Scene) -> bool:
    return bool(scene.analysis.markers) and scene.analysis.spec.costs_for(scene.active) is not None


BY_CUTOFF = ChartKind(
    key="cost",
    title="Cost or profit by cutoff",
    describe=_by_cutoff,
    marks=_cutoff_line,
    applies=_has_costs,
    report_figure="costs",
    switches=("log_axis",),
)
BY_SHARE = ChartKind(
    key="cost-by-share",
    title="Cost or profit by proportion positive",
    describe=_by_share,
    marks=lambda scene: cutoff_marks(scene, _points(scene), (1, 1)),
    applies=_has_costs,
    report_figure="costs",
)
