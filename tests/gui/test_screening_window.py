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
    label, remark = [layer.label for layer in chart.layers if getattr(layer, "label", None)]
    assert f"optimism-corrected AUC {corrected:.3f}" in label.text
    assert remark.text.endswith("apparent curve")


def test_the_best_markers_are_combined_in_one_step(ranked):
    buttons = ranked.table("markers").findChildren(QPushButton)
    (combine,) = [button for button in buttons if button.text() == "Combine the best"]
    (three,) = [action for action in combine.menu().actions() if action.text() == "3 markers"]
    three.trigger()
    ranked.settle()
    model = ranked.window.state.scene().analysis.models["Best markers"]
    assert model.pick.places == [1, 2, 3]
    assert len(set(model.picks_in_folds)) > 1


def test_a_hold_out_after_a_pick_makes_the_pick_again(ranked):
    (first,) = ranked.state.spec.measured
    ranked.press("Lock and validate")
    assert f"helped to pick “{first}”" in ranked.texts(ranked.dialog)
    ranked.press("Draw and validate", ranked.dialog)
    ranking = ranked.table("markers").ranked
    assert ranking.ranking.positives[0] == 28
    best = ranking.names[ranking.ranking.order[0]]
    assert best != first
    assert ranked.state.spec.measured == (best,)
    assert ranked.state.analysis.picked == {best}


def test_a_score_from_before_the_first_pick_is_not_picked(ranked):
    ranked.tick_score(*ranked.state.spec.measured)
    ranked.tick_score("g0")
    markers = ranked.table("markers")
    ranked.click_cell(markers.view, 0, tick=True)
    ranked.tick_score("g1")
    best = markers.view.cells.text(0, 0)
    assert ranked.state.analysis.picked == {best, "g1"}
    menu = markers.beforehand.menu()
    menu.popup(markers.mapToGlobal(markers.rect().center()))
    ranked.pick_from_menu("g1")
    assert ranked.state.analysis.picked == {best}
