from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from roc_app.calculators.table import CELLS
from roc_app.core.spec import Score, Spec
from roc_app.core.study_design import StudyDesign
from roc_app.data.options import Frame
from roc_app.features.cutoff.choice import CutoffChoice

CONTROL = Qt.KeyboardModifier.ControlModifier


def box(dialog, name):
    return next(c[0] for field, c in dialog.form.controls.items() if field.name == name)


def two_scores():
    """Binormal, with a correlation of 0.6 within each class. Lower `b` means positive."""
    random = np.random.default_rng(0)
    ill = np.arange(3000) < 1000
    a, b = random.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], len(ill)).T
    columns = {"y": ill * 1, "a": np.exp(a + ill), "b": -b - 2 * ill, "w": 1.5 + ~ill}
    scores = (Score("a"), Score("b", lower=True))
    spec = Spec(outcome="y", positive=("1",), scores=scores).with_settings(replicates=100)
    return Frame(pd.DataFrame(columns)), spec


def test_a_plan_follows_the_keys_through_to_a_figure(app, answer, tmp_path):
    app.press("Sample size")
    dialog = app.dialog
    app.type(box(dialog, "auc"), "72.5")
    assert "give 0.725" in dialog.form.errors["auc"].text()
    assert not dialog.plot.isVisible()
    assert not dialog.save_figure.isEnabled()
    app.type(box(dialog, "auc"), "0.725")
    app.type(box(dialog, "ratio"), "2")
    assert "19 positives and 38 negatives" in app.texts(dialog)
    app.keys(box(dialog, "total"), "90")
    assert not box(dialog, "power").isEnabled()
    app.press("Copy text", dialog)
    assert "(30 positives and 60 negatives)" in QApplication.clipboard().text()
    path = answer(tmp_path / "curve.svg")
    app.press("Save figure", dialog)
    assert "n = 90" in path.read_text("utf-8")
    app.press("Copy figure", dialog)
    assert QApplication.clipboard().image().width() > 900


def test_a_pasted_table_is_asked_about_and_opens_as_an_analysis(app):
    app.act("2x2 table")
    dialog = app.dialog
    QApplication.clipboard().setText("44\t0\n7\t45\n")
    app.key(box(dialog, "tp"), Qt.Key.Key_V, CONTROL)
    assert dialog.worked is None
    app.press("Test in columns: TP 44, FP 7", dialog)
    assert [box(dialog, field.name).text() for field in CELLS] == ["44", "7", "0", "45"]
    app.keys(box(dialog, "prevalence"), "10%")
    assert "100 have the condition: 100 are found" in app.texts(dialog)
    app.press("Open as an analysis", dialog)
    assert (app.cutoff.tp, app.cutoff.fp, app.cutoff.fn, app.cutoff.tn) == (44, 7, 0, 45)
    assert app.state.spec.settings.prevalence == 0.1


def test_an_analysis_fills_them_in(app):
    app.open(*two_scores())
    app.act("Sample size")
    dialog = app.dialog
    app.choose(dialog.aim, "compare")
    app.click(dialog.fill)
    inputs = dialog.worked.data["inputs"]
    assert inputs["auc"] == pytest.approx((0.760, 0.921), abs=0.02)
    assert inputs["correlation"] == pytest.approx(0.6, abs=0.03)
    assert inputs["ratio"] == 2
    app.choose(dialog.aim, "accuracy")
    app.click(dialog.fill)
    corrected = CutoffChoice(app.state.findings, app.state.active).corrected()
    filled = dialog.worked.data["inputs"]["sensitivity"]
    assert filled == round(corrected.sensitivity.value, 3) != round(app.cutoff.sensitivity.value, 3)
    app.act("2x2 table")
    table = app.window.table_calculator
    app.click(table.fill)
    assert table.worked.data["cutoff"]["fn"] == app.cutoff.fn
    app.keys(box(table, "pre_test"), "0.2")
    assert "flatter" in app.texts(table)


def test_weighted_counts_do_not_pass_for_people(app):
    source, spec = two_scores()
    app.open(source, replace(spec, design=StudyDesign(sampling_weight="w")))
    app.act("2x2 table")
    app.click(app.dialog.fill)
    assert app.dialog.worked is None
    assert "do not count independent people" in app.texts(app.dialog)
    app.act("Sample size")
    plan = app.window.plan_calculator
    app.click(plan.fill)
    assert "simple sample of independent people" in app.texts(plan)
