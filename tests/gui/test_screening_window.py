"""Picking markers from the ranking, in the window. The data are synthetic."""

import pytest
from PySide6.QtWidgets import QPushButton

from roc_app.core.picked import leading_auc
from tests.features.test_screening import screen


@pytest.fixture
def ranked(app, tmp_path):
    screen(0, each=40).rename(columns={"y": "outcome"}).to_csv(tmp_path / "noise.csv", index=False)
    app.open(tmp_path / "noise.csv")
    app.press("Rank all the columns")
    return app


def test_the_legend_gives_the_corrected_auc(ranked):
    scene = ranked.window.state.scene()
    corrected = leading_auc(scene.findings, scene.marker)
    assert corrected.low < 0.5 < scene.marker.result.auc.low
    chart = scene.chart_kinds["roc"].describe(scene)
    (label,) = [layer.label for layer in chart.layers if getattr(layer, "label", None)]
    assert f"corrected AUC {corrected:.3f}" in label.text


def test_the_best_markers_are_combined_in_one_step(ranked):
    buttons = ranked.table("markers").findChildren(QPushButton)
    (combine,) = [button for button in buttons if button.text() == "Combine the best"]
    (three,) = [action for action in combine.menu().actions() if action.text() == "3 markers"]
    three.trigger()
    ranked.settle()
    model = ranked.window.state.scene().analysis.models["Best markers"]
    assert model.pick.places == [1, 2, 3]
    assert len(set(model.picks_in_folds)) > 1
