"""What the main charts hold: the shaded area, the labelled cutoffs, the bars and the dots."""

import numpy as np
import pytest

from roc_app.core.charts.description import Area
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_spec import Look
from tests.support import binormal, findings_of, from_cells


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
