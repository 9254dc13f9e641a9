"""Each reader's curve, and each reader's AUC."""

from dataclasses import replace

from roc_app.core import formats, wording
from roc_app.core.charts.curves import reference_line, roc_chart
from roc_app.core.charts.description import Axis, Chart, Dots, Layer, LegendEntry, Line, SeriesDash
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.features.readers import drawing
from roc_app.features.readers.arms import ReaderArms

# Past this many, the readers' names would overlap, and only the average is plotted.
MOST_READERS_NAMED = 20
# The part of a reader's row over which the modalities are spread.
ROW_HEIGHT = 0.6


def _curves(scene: Scene) -> Chart:
    result, chart = ReaderArms(scene.findings), roc_chart(scene, [])
    of_readers: list[Layer] = []
    averages: list[Layer] = []
    for arm in result.study.arms:
        ink = result.ink(arm)
        if arm.marker.is_graded:
            of_readers += drawing.reader_curves(arm.panel, ink, SeriesDash())
        else:
            of_readers += drawing.reader_points(result.each_call(arm), ink)
        averages += result.average(arm, f"Average, {result.name(arm)}")
    if of_readers and not result.key_to_bars():
        # A line with no points, for its entry in the legend.
        averages.append(Line([], [], "muted", width=drawing.THIN, label=LegendEntry("Each reader")))
    layers = [*chart.layers, *of_readers, *averages, *result.key_to_bars()]
    return replace(chart, layers=layers, plane=None)


def _aucs(scene: Scene) -> Chart:
    result = ReaderArms(scene.findings)
    arms, names = result.study.arms, result.study.reader_names
    names = [*(names if len(names) <= MOST_READERS_NAMED else []), "Average"]
    layers: list[Layer] = []
    left = 0.9
    for position, arm in enumerate(arms):
        ink, aucs = result.ink(arm), arm.panel.each_auc
        aucs = [*aucs[: len(names) - 1], arm.marker.result.auc]
        shift = ROW_HEIGHT * ((position + 0.5) / len(arms) - 0.5)
        heights = [-row - shift for row in range(len(names))]
        values = [float(auc) for auc in aucs]
        left = min(left, *values, *(auc.low for auc in aucs if auc.low is not None))
        for auc, height in zip(aucs, heights, strict=True):
            if auc.low is not None and auc.high is not None:
                layers.append(Line([auc.low, auc.high], [height, height], ink, width=1))
        label = LegendEntry(result.name(arm)) if len(arms) > 1 else None
        layers.append(Dots(values, heights, ink, "osd"[position % 3], label=label))
    left, bottom = max(int(10 * left) - 1, 0) / 10, 0.4 - len(names)
    layers.append(reference_line([left, 1], [bottom + 1.1, bottom + 1.1]))
    ticks = tuple((-row, formats.elide(name, 18)) for row, name in enumerate(names))
    x = Axis(f"AUC ({wording.interval_name(result.settings)})", left)
    return Chart(x=x, y=Axis("", bottom, 0.6, ticks, write=None), layers=layers)


CURVES = ChartKind(
    key="readers",
    adds_data_name=True,
    title="ROC curves of each reader (thin) and of the average reader",
    describe=_curves,
    applies=lambda scene: ReaderArms(scene.findings).applies(),
    report_figure="readers",
)
AUCS = ChartKind(
    key="reader-aucs",
    adds_data_name=True,
    title="Each reader’s AUC",
    describe=_aucs,
    applies=CURVES.applies,
    report_figure="readers",
)
