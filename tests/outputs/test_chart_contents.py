"""What the main charts hold: the shaded area, the labelled cutoffs, the bars and the dots."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from roc_app.core.charts.description import Area, Dots, Line, Note
from roc_app.core.charts.notes import NotePlacer
from roc_app.core.charts.scene import Scene
from roc_app.core.examples import EXAMPLES
from roc_app.core.figure_spec import Look
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.core.spec import Score
from roc_app.data.reading import read_table
from roc_app.features import FEATURES
from tests.support import PAD, binormal, findings_of, from_cells


def scene_of(outcomes, scores, **look):
    rows = (
        f"{'yes' if ill else 'no'},{score}" for ill, score in zip(outcomes, scores, strict=True)
    )
    return Scene(findings_of("\n".join(["y,s", *rows])), look=Look(**look))


def layers_of(scene, key, kind):
    layers = scene.chart_kinds[key].describe(scene).layers
    return [layer for layer in layers if isinstance(layer, kind)]


def auc(outcomes, scores):
    return np.mean(np.sign(scores[outcomes, None] - scores[~outcomes]) + 1) / 2


def average_precision(outcomes, scores):
    return np.mean([outcomes[scores >= score].mean() for score in scores[outcomes]])


@pytest.mark.parametrize("sample", [binormal(40, 90), from_cells(30, 10, 5, 55)])
@pytest.mark.parametrize(("key", "area"), [("roc", auc), ("pr", average_precision)])
def test_the_shaded_area_is_the_number_in_the_legend(sample, key, area):
    outcomes, scores = sample[0], sample[1].round(1)
    assert layers_of(scene_of(outcomes, scores), key, Area) == []
    (shade,) = layers_of(scene_of(outcomes, scores, shade_area=True), key, Area)
    assert np.trapezoid(shade.high - shade.low, shade.x) == pytest.approx(area(outcomes, scores))


RANDOM = np.random.default_rng(1)
ILL = RANDOM.random(3000) < 0.3
NORMAL = RANDOM.normal(size=3000) + ILL
AWKWARD = {
    "lognormal": (ILL, np.exp(1.5 * NORMAL)),
    "zero-inflated": (ILL, np.where(RANDOM.random(3000) < 0.6, 0, np.exp(NORMAL))),
    "negative": (ILL, -np.exp(-1.2 * NORMAL)),
    "outliers": (ILL, np.append([9999, 1e6, -500], 100 + 15 * NORMAL[3:])),
    "one outlier": (ILL, np.append(500, 100 + NORMAL[1:])),
    "infinite": (ILL, np.append([np.inf, 1e9], NORMAL[2:])),
    "rare": (np.arange(3000) < 30, NORMAL),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_score_has_bars_that_show_and_that_the_axis_counts(name):
    outcomes, scores = AWKWARD[name]
    scene = scene_of(outcomes, scores)
    chart = scene.chart_kinds["distribution"].describe(scene)
    ticks = {place: float(text.replace(",", "")) for place, text in chart.y.ticks}
    notes = [note.text for note in layers_of(scene, "distribution", Note)]
    sides = ((1, outcomes), (-1, ~outcomes))
    for bars, (up, rows) in zip(layers_of(scene, "distribution", Area), sides, strict=True):
        heights = up * bars.high[1::4]
        assert np.mean(heights > 0.1) > 0.2
        read = np.round(heights[heights <= 1] * ticks[up]).sum()
        if (heights > 1).any():
            zeros = np.sum(scores[rows] == 0)
            assert f"{zeros:,} (bar cut)" in notes
            read += zeros
        assert read == rows.sum()
    assert ("2 scales" in chart.y.label) == (ticks[1] != ticks[-1])
    assert ("outliers" in chart.x.label) == (name in ("outliers", "one outlier", "infinite"))


def test_the_dot_plot_has_everyone_or_says_that_it_has_not():
    outcomes, scores = binormal(40, 5000)
    scene = scene_of(outcomes, scores)
    positives, negatives = layers_of(scene, "dots", Dots)
    assert np.sort(positives.x) == pytest.approx(np.sort(scores[outcomes]))
    assert positives.y.min() > 0 > negatives.y.max()
    shares = [0, 0.1, 0.5, 0.9, 1]
    assert np.quantile(negatives.x, shares) == pytest.approx(
        np.quantile(scores[~outcomes], shares), abs=0.01
    )
    assert [note.text for note in layers_of(scene, "dots", Note)] == ["2,040 of 5,040 drawn"]
    assert (layers_of(scene, "dots", Dots)[1].y == negatives.y).all()
    assert layers_of(scene_of(*binormal(40, 90)), "dots", Note) == []


@pytest.mark.parametrize("columns", [["risk"], ["risk", "age", "systolic_bp", "egfr"]])
def test_labelled_cutoffs_reach_both_ends_and_lie_on_no_line_or_label(columns):
    spec = replace(EXAMPLES[0].spec, scores=tuple(map(Score, columns)))
    findings = Findings.of(Project.of(read_table(PAD), spec), FEATURES)
    scene = Scene(findings, look=Look(label_cutoffs=True))
    chart = scene.chart_kinds["roc"].describe(scene)
    marks = scene.chart_kinds["roc"].marks(scene)
    # As on a plot of 400 pixels.
    placer = NotePlacer(
        chart.layers, ((0, 1), (0, 1)), (0.01, 0.0075), lambda note: (len(note.text) / 60, 0.035)
    )
    labels = [one for one in placer.place(marks, []) if one.note.keeps_clear]
    at = {one.note.text: (one.note.x, one.note.y) for one in labels}
    assert (at["nobody positive"], at["all positive"]) == ((0, 0), (1, 1))
    assert len(labels) >= 10
    boxes = [Bbox.from_extents(*one.box) for one in labels]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    for line in layers_of(scene, "roc", Line):
        path = Path(np.column_stack([line.x, line.y]))
        assert not any(path.intersects_bbox(box, filled=False) for box in boxes)
