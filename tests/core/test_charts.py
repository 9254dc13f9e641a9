import numpy as np
import pytest

from roc_app.core.charts.curves import pr_points, roc_points
from roc_app.core.charts.description import Area, Dots, Line
from roc_app.core.charts.scene import Scene
from roc_app.core.charts.thinning import CurveTrack
from roc_app.core.spec import Score
from roc_app.features.curves import ROC
from roc_app.features.partial_auc import PartialAreas
from tests.support import binormal, findings_of


def scene_of(y, score, lower=False, **choices):
    text = "y,s\n" + "".join(
        f"{'yes' if a else 'no'},{b!r}\n" for a, b in zip(y, score, strict=True)
    )
    return Scene(findings_of(text, score=Score("s", lower), **choices))


@pytest.fixture(scope="module")
def large():
    y, score = binormal(4000, 56_000)
    return scene_of(y, score.tolist(), resampling="never")


def main_line(scene, key):
    return next(
        layer
        for layer in scene.chart_kinds[key].build(scene).layers
        if isinstance(layer, Line) and layer.ink == scene.score_ink(0)
    )


def test_the_drawn_curves_enclose_the_stated_areas(large):
    y, score = binormal(20, 30)
    for scene, tolerance in ((scene_of(y, score.round(1).tolist()), 1e-12), (large, 1e-3)):
        roc, pr, result = main_line(scene, "roc"), main_line(scene, "pr"), scene.marker.result
        assert np.trapezoid(roc.y, roc.x) == pytest.approx(result.auc.value, abs=tolerance)
        assert np.trapezoid(pr.y, pr.x) == pytest.approx(
            result.average_precision.value, abs=tolerance
        )
        assert len(roc.x) < 4000


@pytest.mark.parametrize("axis", ["specificity", "sensitivity"])
def test_the_shading_is_the_partial_area(axis):
    y, score = binormal(20, 30)
    scene = scene_of(
        y, (score.round(0) + 5).tolist(), **{f"partial_{axis}": (0.62, 0.93)}, resampling="never"
    )
    (area,) = [layer for layer in ROC.build(scene).layers if isinstance(layer, Area)]
    expected = PartialAreas(scene.findings).area(scene.marker).raw.value
    assert np.trapezoid(area.high - area.low, area.x) == pytest.approx(expected)


@pytest.mark.parametrize("points", [roc_points, pr_points])
@pytest.mark.parametrize("zoom", [None, (0.3, 0.31)])
def test_a_pick_on_a_thinned_curve_is_as_near_as_any_row(large, points, zoom):
    track = CurveTrack.of(0, large.marker, points, zoom)
    x, y = points(large.marker, np.arange(len(large.marker.curve)))
    low, high = zoom or (0, 1)
    pixel, random = (high - low) / 500, np.random.default_rng(0)
    for row in random.choice(np.flatnonzero((x > low) & (x < high)), 25):
        at = np.array([x[row], y[row]]) + random.normal(0, 5 * pixel, 2)
        distances = np.hypot(x - at[0], y - at[1]) / pixel
        assert distances[track.nearest(*at, (pixel, pixel))] < np.nanmin(distances) + 0.5


def test_a_yes_no_score_is_one_point():
    layers = ROC.build(scene_of([1, 1, 1, 0, 0], [1, 1, 0, 1, 0])).layers
    (dot,) = [layer for layer in layers if isinstance(layer, Dots) and layer.label]
    assert (dot.x, dot.y) == ([0.5], [pytest.approx(2 / 3)])


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize(
    "scores",
    [
        [1, 1, 1, 1],
        [0, 0, 0, 0],
        [np.inf, -np.inf, np.inf, 2],
        [np.inf, -np.inf, np.inf, -np.inf],
        [1e308, -1e308, 5e-324, 1],
        [1e-12, 3e-12, 2e-12, 0],
        [1, 0, 0.5, 1],
        [0.3, 0.1 + 0.2, 0.3, 0.3],
        [*np.random.default_rng(0).lognormal(0, 3, 399).tolist(), 0],
        [*np.random.default_rng(0).standard_cauchy(400).tolist()],
        [*range(20, 90)] * 6,
    ],
    ids=range(11),
)
def test_every_chart_of_odd_scores_is_finite(scores, lower):
    scene = scene_of(np.arange(len(scores)) % 2, scores, lower, bands=True)
    for kind in scene.chart_kinds.values():
        chart = kind.build(scene)
        assert np.isfinite([*chart.x.padded, *chart.y.padded]).all()
        assert chart.x.low < chart.x.high
        for layer in chart.layers + kind.marks(scene):
            ys = layer.high if isinstance(layer, Area) else layer.y
            assert np.isfinite([layer.x, ys]).all(), (kind.key, layer)
