"""Each fold's ROC curve, their mean with its band, and the linked cutoff."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats
from roc_app.core.charts.curves import point, roc_chart
from roc_app.core.charts.description import (
    Area,
    Chart,
    Dots,
    Layer,
    LegendEntry,
    Line,
    Mark,
    Note,
    Series,
    SeriesDash,
)
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.charts.thinning import CurveTrack, rows_to_draw
from roc_app.core.marker import Marker
from roc_app.features.folds.result import Folds, InFolds
from roc_app.stats.folds import RATE_GRID, FoldCurves

# Past this many in all, only the selected score's folds are drawn, and no more than this.
MOST_THIN_CURVES = 30


def _judged(scene: Scene) -> Iterator[tuple[int, Marker, InFolds]]:
    result = Folds(scene.findings)
    for index, marker in enumerate(scene.analysis.markers):
        if (judged := result.found(marker)) is not None:
            yield index, marker, judged


def _mean_rates(folds: FoldCurves, marker: Marker, rows: Ints) -> tuple[Floats, Floats]:
    """Where the cutoffs at these rows of the pooled curve lie, on average over the folds."""
    x, y = folds.rates_at(marker.curve.thresholds(rows))
    # Row 0 has no cutoff, and flags nobody.
    return np.where(rows > 0, x.mean(axis=0), 0), np.where(rows > 0, y.mean(axis=0), 0)


def _thin_curves(folds: FoldCurves, ink: Series) -> list[Line]:
    drawn = folds.curves[:MOST_THIN_CURVES]
    return [Line(*curve.roc_points(rows_to_draw(curve)), ink, width=0.25) for curve in drawn]


def _describe(shown: Scene) -> Chart:
    # Validation data have no folds.
    scene = shown.in_development
    scores = list(_judged(scene))
    fold_count = len(scores[0][2].folds.curves)
    has_room_for_all = fold_count * len(scores) <= MOST_THIN_CURVES
    bands: list[Area] = []
    thin: list[Line] = []
    means: list[Layer] = []
    tracks = []
    for index, marker, judged in scores:
        ink = scene.score_ink(index)
        mean, sd = judged.folds.mean_curve
        bands.append(
            Area(RATE_GRID, (mean - sd).clip(0), (mean + sd).clip(max=1), ink, mark=Mark.BAND)
        )
        if has_room_for_all or index == scene.active:
            thin += _thin_curves(judged.folds, ink)
        label = LegendEntry(scene.name(marker), "mean AUC", judged.mean)
        means.append(Line(np.append(0, RATE_GRID), np.append(0, mean), ink, SeriesDash(), 2, label))
        tracks.append(CurveTrack.of(index, marker, partial(_mean_rates, judged.folds), scene.zoom))
    keys: list[Layer] = []
    if thin:
        some = f"{MOST_THIN_CURVES} of the" if fold_count > MOST_THIN_CURVES else "Each of the"
        keys.append(replace(thin.pop(0), label=LegendEntry(f"{some} {fold_count:,} folds")))
    keys.append(replace(bands.pop(0), label=LegendEntry("± 1 SD between folds")))
    empty = roc_chart(scene, [])
    return replace(
        empty,
        layers=[*empty.layers, *bands, *thin, *means, *keys],
        # A cutoff is not chosen while validation data are on show.
        tracks=[] if shown.analysis.on_validation else [*tracks],
    )


def _marks(shown: Scene) -> list[Layer]:
    """Each score's cutoff at the folds' mean sensitivity and specificity."""
    scene = shown.in_development
    marks: list[Layer] = []
    for index, marker, judged in _judged(scene):
        ink = scene.score_ink(index)
        cutoff = scene.analysis.cutoffs[index]
        x, y = point(partial(_mean_rates, judged.folds), marker, cutoff.row)
        if index == scene.active:
            text = formats.signed_cutoff(marker, cutoff.value)
            marks += [Dots([x], [y], ink, size=8), Note(x, y, text, strong=True, keeps_clear=True)]
        else:
            marks.insert(0, Dots([x], [y], ink, hollow=True))
    return marks


CHART = ChartKind(
    key="folds",
    title="ROC curves of the cross-validation folds, with their mean",
    describe=_describe,
    marks=_marks,
    applies=lambda scene: Folds(scene.findings).applies(),
    report_figure="folds",
    shows_both=True,
)
