"""The window says what is true, and changes only what the user meant to change."""

from dataclasses import replace

import pandas as pd
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QPushButton

from roc_app.core.spec import Fixed, Holdout
from tests.support import PAD, write

DATA = pd.read_csv(PAD)


def test_the_inspector_leads_with_the_validation_data(pad):
    pad.state.change(replace(pad.state.spec, validation=Holdout("sex", "male")))
    pad.settle()
    for sex, name in (("male", "validation"), ("female", "development")):
        cases = DATA[(DATA.sex == sex) & (DATA.PAD == "Yes")]
        found = cases.risk >= pad.cutoff.value
        assert getattr(pad.inspector.data, name).isChecked()
        assert pad.inspector.table.cells["tp"].text() == str(found.sum())
        assert pad.measure_in_table("sensitivity") == f"{found.mean():.1%}"
        assert ("Expected in new" in pad.texts()) == (name == "development")
        assert f"{(DATA.sex == sex).sum():,} rows used in {name}" in pad.texts()
        pad.click(pad.inspector.data.development)


def test_a_yes_no_test_follows_no_goal_and_no_click(pad):
    pad.tick_score("diabetes")
    pad.click_plot(pad.plot("roc"), 0.999, 0.9)
    pad.choose(pad.inspector.score, "risk")
    pad.choose(pad.inspector.chooser.wish, "sensitivity")
    pad.choose(pad.inspector.score, "diabetes")
    pad.click_cell(pad.table("table").view, 2)
    assert pad.cutoff.tp == ((DATA.diabetes == "Yes") & (DATA.PAD == "Yes")).sum()
    assert "PAD when diabetes is “Yes”" in pad.texts()
    assert not pad.inspector.chooser.isVisible()


def test_a_value_fixed_beforehand_is_asked_for(pad):
    wish, before = pad.inspector.chooser.wish, pad.state.spec
    assert "by hand" not in wish.values
    pad.choose(wish, "beforehand")
    pad.press("Use this cutoff", pad.dialog)
    assert "Type the cutoff" in pad.texts(pad.dialog)
    pad.press("Cancel", pad.dialog)
    assert (pad.state.spec, wish.value) == (before, "youden")
    pad.choose(wish, "beforehand")
    pad.type(pad.dialog.findChild(QLineEdit), "0.1")
    assert (pad.state.spec.scores[0].cutoff, wish.value) == (Fixed("0.1"), "beforehand")
    pad.type(pad.inspector.field, "0.11")
    assert "Picked by hand" in pad.texts()


def test_moving_the_cutoff_keeps_the_costs_and_the_target(pad):
    chooser = pad.inspector.chooser
    pad.choose(chooser.wish, "sensitivity")
    pad.type(chooser.target, "97")
    pad.choose(chooser.wish, "cost")
    pad.type(chooser.ratio, "20")
    pad.state.change_look(metrics=("cost",))
    pad.type(pad.inspector.field, "0.2")
    cost = (20 * pad.cutoff.fn + pad.cutoff.fp) / len(DATA)
    assert f"Cost per person (optimistic)\n{cost:.3g} (95% CI" in pad.texts()
    assert "a miss = 20 ×" in pad.plot("metrics", "metrics").chart.layers[0].label.text
    pad.choose(chooser.wish, "cost")
    assert chooser.ratio.number == 20
    pad.choose(chooser.wish, "sensitivity")
    assert chooser.target.number == 0.97


def test_a_click_on_the_legend_or_an_axis_leaves_the_cutoff(pad):
    plot, before = pad.plot("roc"), pad.state.spec
    plot.grab()
    pad.click_plot(plot, 0.9, 0.03)
    pad.click(plot.viewport(), plot.to_widget(0, 0.5).toPoint() - QPoint(25, 0))
    assert pad.state.spec == before
    pad.click_plot(plot, 0.9, 0.5)
    assert pad.state.spec != before


def test_an_auc_under_a_half_offers_the_other_positive_level(app, tmp_path):
    app.open(write(tmp_path, "status,score\n0,9\n0,8\n0,2\n1,1\n1,3\n1,4\n1,5\n"))
    assert "Switch to “lower is positive”" in [
        b.text() for b in app.open_notices().findChildren(QPushButton)
    ]
    app.press("Make “0” the positive level")
    assert "Positive when score ≥ 8" in app.texts()
    assert "a positive (status “0”)" in app.texts()
    assert app.measure_in_table("sensitivity") == "66.7%"
