"""Each measure against the cutoff, and the cutoffs that other samples would have chosen."""

from dataclasses import replace

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats, wording
from roc_app.core.amounts import COST
from roc_app.core.charts import along_score
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Layer,
    LegendEntry,
    Line,
    Note,
    Role,
    Series,
    SeriesDash,
)
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.stats.costs import Costs
from roc_app.stats.measures import MEASURES
from roc_app.stats.terms import Phrase

# The top of the metrics' axis, which leaves room for the cutoff's label.
HEADROOM = 1.12
METRICS: dict[str, Phrase] = {
    key: MEASURES[key].name for key in ("sensitivity", "specificity", "ppv", "npv", "youden")
}
METRICS[COST] = "Cost"


def _metric(scene: Scene, key: str, rows: Ints) -> tuple[Floats, LegendEntry]:
    curve, spec = scene.marker.curve, scene.analysis.spec
    if key != COST:
        label = LegendEntry(scene.terms.say(METRICS[key]))
        return MEASURES[key].values(curve.counts(rows), spec.settings), label
    ratio = float((spec.costs_for(scene.active) or Costs.of_ratio(1)).ratio)
    errors, prevalence = Costs(fp=1, fn=ratio), spec.settings.prevalence
    # The dearer of flagging nobody and flagging everybody.
    worst = errors.per_case(curve.counts([0, -1]).at_prevalence(prevalence)).max()
    label = LegendEntry("Relative cost", remark=f"(a miss = {ratio:.4g} × a false positive)")
    return errors.per_case(curve.counts(rows).at_prevalence(prevalence)) / worst, label


def _metrics(scene: Scene) -> Chart:
    axis, marker = along_score.score_axis(scene), scene.marker
    rows, x = along_score.steps(scene, axis)
    layers: list[Layer] = []
    lowest = 0.0
    for number, key in enumerate(METRICS):
        if key in scene.look.metrics:
            y, label = _metric(scene, key, rows)
            known = np.isfinite(y).repeat(2)
            ink = Series(Role.MEASURE, number, key)
            layers.append(Line(x[known], y.repeat(2)[known], ink, SeriesDash(), label=label))
            lowest = min(lowest, float(np.min(y, where=np.isfinite(y), initial=0)))
    y_axis = Axis("Value", lowest) if lowest < -0.05 else scene.share_axis("Value")
    x_axis = axis.axis(f"Cutoff: {scene.axis_name(marker)}")
    return Chart(x=x_axis, y=replace(y_axis, high=HEADROOM), layers=layers, tracks=[axis])


def _stability(scene: Scene) -> Chart:
    # The cutoff was chosen there, whichever data are on show.
    scene = scene.in_development
    axis, choice = along_score.score_axis(scene), CutoffChoice(scene.findings, scene.active)
    layers: list[Layer] = []
    if near := choice.nearly_as_good():
        label = LegendEntry("Nearly as good")
        layers.append(Area(axis.of_rows(np.array(near)), [0, 0], [1, 1], "muted", 0.2, label))
    corrected = choice.resampled_choice()
    if corrected and corrected.interval_rows:
        left, right, rows = along_score.bins(scene, axis)
        counts = np.diff(np.sort(corrected.chosen_rows).searchsorted(rows, "right"))
        heights = 0.75 * counts / max(counts.max(), 1)
        layers.append(along_score.bars(left, right, 0, heights, scene.ink))
        ends = axis.of_rows(np.array(corrected.interval_rows))
        label = LegendEntry(f"{wording.interval_name(choice.settings)} of the cutoff")
        layers.append(Line(ends, [0.85, 0.85], scene.ink, width=2.5, label=label))
    elif scene.analysis.is_chosen(scene.active):
        status = scene.findings.status(scene.marker)
        why = choice.why_not_resampled() or formats.STATUS_WORDS[status] or "off"
        layers.append(Note(axis.low, 0.5, f"Resampling: {why}", "muted"))
    else:
        layers.append(Note(axis.low, 0.5, "Shown when a rule chooses the cutoff", "muted"))
    x = axis.axis(f"Cutoff chosen in each resample: {scene.axis_name(scene.marker)}")
    return Chart(x=x, y=Axis("Resamples", ticks=()), layers=layers, tracks=[axis])


def _stability_marks(scene: Scene) -> list[Layer]:
    scene = scene.in_development
    return along_score.cutoff_line(scene, along_score.score_axis(scene), 0, 1)


METRICS_BY_CUTOFF = ChartKind(
    key="metrics",
    title="Metrics by cutoff",
    describe=_metrics,
    marks=lambda scene: along_score.cutoff_and_zone_lines(scene, 0, HEADROOM),
    applies=lambda scene: not scene.marker.is_yes_no,
    report_figure="scores",
    switches=("log_axis",),
)
STABILITY = ChartKind(
    key="stability",
    title="Stability of the cutoff",
    describe=_stability,
    follows_rule=True,
    marks=_stability_marks,
    applies=METRICS_BY_CUTOFF.applies,
    switches=("log_axis",),
)
