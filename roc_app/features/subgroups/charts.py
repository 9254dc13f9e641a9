"""The subgroups' ROC curves, on which each one's cutoff can be dragged."""

from dataclasses import replace

from roc_app.core import formats
from roc_app.core.charts.curves import common_cutoff_marks, point, roc_chart, roc_points
from roc_app.core.charts.description import Chart, Dots, Layer, Note, Plotted
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.marker import Marker
from roc_app.core.spec import Fixed, Spec
from roc_app.features.subgroups.groups import MOST_IN_TEXT, Group
from roc_app.features.subgroups.result import Subgroups
from roc_app.features.subgroups.strategy import Strategy


def _groups(scene: Scene) -> list[tuple[Group, Marker]]:
    """Those that have a curve."""
    subgroups = Subgroups(scene.findings)
    groups = subgroups.groups(scene.active) if subgroups.applies() else ()
    return [(group, group.marker) for group in groups if group.marker]


def curves_of(scene: Scene) -> list[Plotted]:
    subgroups = Subgroups(scene.findings)
    return [
        Plotted(subgroups.legend_name(group), marker, subgroups.inks[group.name])
        for group, marker in _groups(scene)
    ]


def _chart(scene: Scene) -> Chart:
    curves = curves_of(scene)
    if scene.analysis.has_no_cutoff(scene.active):
        return _naming_its_data(roc_chart(scene, curves), scene)

    def with_cutoff(spec: Spec, position: int, row: int) -> Spec:
        group, marker = _groups(scene)[position]
        scores = spec.score_columns
        if scene.marker.column.name not in scores:
            return spec
        value = marker.curve.threshold(row)
        text = None if value is None else formats.cutoff_text(scene.marker, value)
        index = scores.index(scene.marker.column.name)
        return spec.with_group_cutoff(index, group.name, Fixed(text, by_hand=True))

    chart = replace(roc_chart(scene, curves, can_pick=True), with_cutoff=with_cutoff)
    return _naming_its_data(chart, scene)


def _naming_its_data(chart: Chart, scene: Scene) -> Chart:
    """Its legend names the subgroups, and so not the score or the data."""
    analysis = scene.analysis
    if len(analysis.markers) == 1 and not (analysis.data_name or analysis.picked):
        return chart
    return chart.with_x_label(f"{chart.x.label}: {scene.name(scene.marker)}")


def _marks(scene: Scene) -> list[Layer]:
    subgroups = Subgroups(scene.findings)
    curves = scene.curves or curves_of(scene)
    if not subgroups.has_own_cutoffs(scene.active):
        return common_cutoff_marks(scene, curves)
    drawn = [one.cutoff for one in subgroups.cutoffs(scene.active) if one.group.marker]
    marks: list[Layer] = []
    for curve, cutoff in zip(curves, drawn, strict=True):
        x, y = point(roc_points, curve.marker, cutoff.row)
        marks.append(Dots([x], [y], curve.ink, size=7))
        if len(drawn) <= MOST_IN_TEXT:
            text = formats.signed_cutoff(scene.marker, cutoff.value)
            marks.append(Note(x, y, text, curve.ink, strong=True, keeps_clear=True))
    return marks


def _about_marks(scene: Scene) -> str:
    strategy = Strategy(scene.findings)
    if not strategy.has_own_cutoffs(scene.active):
        return ""
    return f"Dots: {strategy.in_words(scene.active)}."


CURVES = ChartKind(
    key="subgroups",
    title="ROC curves of subgroups",
    describe=_chart,
    marks=_marks,
    about_marks=_about_marks,
    applies=lambda scene: bool(_groups(scene)),
    count=lambda scene: len(_groups(scene)),
    report_figure="subgroups",
)
