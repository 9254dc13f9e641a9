"""Rules, intervals, comparisons and models, through the window."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt

import roc_app
from roc_app.core.charts.description import Area, Note
from roc_app.core.model_spec import MODEL
from roc_app.core.spec import Score, Spec
from roc_app.stats.rules import RULES, Goal
from tests.support import PAD, REFERENCE, write

DATA = pd.read_csv(PAD)
ILL = DATA.PAD == "Yes"


def sheet(app, key):
    return app.printed(key)


def test_each_answer_to_what_matters_most_is_the_cores(pad):
    core, chooser = roc_app.evaluate(ILL, DATA.risk), pad.inspector.chooser
    for key, rule in RULES.items():
        pad.choose(chooser.wish, key)
        expected = core.cutoff(f"{key}={rule.default}" if rule.takes else key)
        assert pad.cutoff.value == expected.value
        assert (
            pad.inspector.measures.lines["sensitivity"].value.text()
            == f"{expected.corrected.sensitivity.value:.1%}"
        )
        assert ("Target not met" in pad.texts()) == (key == "ppv")


def test_targets_costs_and_a_round_number(pad):
    core, chooser = roc_app.evaluate(ILL, DATA.risk), pad.inspector.chooser
    pad.press("Round to 0.07")
    assert pad.cutoff.value == 0.07
    pad.press("About this cutoff")
    assert "then rounded" in pad.texts()
    assert "Expected in new" in pad.texts()
    pad.choose(chooser.wish, "sensitivity")
    pad.type(chooser.target, "80")
    pad.click(chooser.confident)
    assert pad.cutoff.value == core.cutoff("sensitivity=0.8,confident").value
    pad.choose(chooser.wish, "cost")
    pad.press("In full…")
    found = pad.dialog.amounts["tp"]
    pad.choose(found.sign, -1)
    pad.type(found.size, "5")
    assert pad.cutoff.value == core.cutoff("cost=10").value
    assert any(
        isinstance(layer, Note) and layer.text == "equal cost" for layer in pad.plot("roc").marks
    )


def test_another_prevalence_moves_precision_and_not_the_roc_curve(pad):
    def curves():
        return [list(pad.plot(key).chart.layers[1].y) for key in ("roc", "pr")]

    roc, pr = curves()
    pad.press("At another prevalence")
    pad.type(pad.inspector.what_if.prevalence, "50")
    assert curves()[0] == roc
    assert curves()[1] != pr
    assert pad.measure_in_table("ppv") == "66.5%"
    assert "500 have PAD" in pad.texts()


def test_two_cutoffs_are_dragged(pad):
    pad.press("Two cutoffs")
    pad.type(pad.inspector.what_if.edges, "0.03; 0.2")
    pad.drag(pad.plot("distribution"), (0.2, 0), (0.25, 0), (0.3, 0))
    low, high = map(float, pad.state.spec.scores[0].zones)
    assert (low, high, pad.cutoff.value) == (0.03, pytest.approx(0.3, abs=0.005), 0.0699)
    assert f"{(ILL & (DATA.risk >= high)).sum()} / {(~ILL & (DATA.risk >= high)).sum()}" in sheet(
        pad, "zones"
    )


@pytest.mark.parametrize(
    ("key", "page", "y"),
    [
        ("metrics", "metrics", 0.5),
        ("decision", "decision", 0.03),
        ("calibration", "calibration", 0.2),
    ],
)
def test_other_charts_share_the_selection(pad, key, page, y):
    pad.click_plot(pad.plot(key, page), 0.15, y)
    assert pad.cutoff.value == pytest.approx(0.15, abs=0.003)


def test_a_locked_cutoff_is_validated_and_stays(pad, answer, tmp_path):
    pad.press("Lock and validate")
    pad.choose(pad.dialog.column, "sex")
    pad.press("Validate on these rows", pad.dialog)
    women = DATA.sex == "female"
    value = roc_app.evaluate(ILL[women], DATA.risk[women]).cutoff().value
    assert f"{(ILL & ~women & (DATA.risk >= value)).sum()} / " in sheet(pad, "validation")
    pad.click_plot(pad.plot("roc"), 0.8, 0.95)
    rows = pad.table("table").view
    rows.selectRow(3)
    pad.settle()
    assert (pad.cutoff.value, rows.selected_ranges()) == (value, [range(3, 4)])
    pad.press("Unlock")
    pad.press("End the hold-out")
    answer(write(tmp_path, "risk;pad\n0,5;yes\n0,01;YES\n0,02;no\n"))
    pad.press("Lock and validate")
    pad.press("Choose a file", pad.dialog)
    assert "1 / 0 / 1 / 1" in sheet(pad, "validation")


def test_areas_bands_and_comparisons(pad):
    core, options = roc_app.evaluate(ILL, DATA.risk), pad.table("areas").options
    for name in ("partial_sensitivity", "partial_specificity", "at_specificity"):
        pad.click(options.controls[name].tick)
    assert not options.controls["partial_sensitivity"].tick.isChecked()
    pad.plot("roc")
    pad.act("Confidence bands")
    partial, height = core.partial_auc("specificity", 0.8).raw, core.sensitivity_at(0.9)
    assert f"{partial.value:.3f} ({partial.low:.3f} to {partial.high:.3f})" in sheet(pad, "areas")
    assert f"{height.value:.1%} ({100 * height.low:.1f} to" in sheet(pad, "areas")
    assert [
        sum(isinstance(layer, Area) for layer in pad.plot(key).chart.layers)
        for key in ("roc", "pr")
    ] == [2, 1]
    pad.tick_score("age")
    pad.tick_score("systolic_bp")
    options = pad.table("comparisons").options
    pad.click(options.controls["reference"].tick)
    pad.choose(options.controls["reference"].choice, "risk")
    pad.click(options.controls["margin"].tick)
    for words in ("age − risk", "−0.031 (−0.053 to −0.009)", "not shown", "on 2 df", "McNemar"):
        assert words in sheet(pad, "comparisons")
    pad.act("Intervals and resampling")
    pad.type(pad.dialog.findChildren(type(options.controls["margin"].box))[0], "90")
    pad.plot("roc")
    assert "(90% CI)" in pad.texts()


def test_subgroups_follow_the_cutoff(pad):
    pad.choose(pad.space.data.group, "sex")
    assert (pad.space.charts.key, pad.space.outline.suggested) == ("subgroups", "subgroups")
    pad.type(pad.inspector.field, "0.1")
    assert f"{(DATA.risk[ILL & (DATA.sex == 'male')] >= 0.1).mean():.1%}" in sheet(pad, "subgroups")


def test_large_data_are_resampled_on_request(app, monkeypatch):
    monkeypatch.setattr("roc_app.core.findings.AUTOMATIC_DRAWS", 1000)
    app.open(PAD)
    app.choose(app.space.data.outcome.column, "PAD")
    assert "Expected in new" not in app.texts()
    app.press("What to expect in new")
    assert "Expected in new" in app.texts()


def test_from_raw_predictors_to_a_model_and_a_cutoff(pad):
    pad.press("Combine columns in a model")
    for name in ("age", "smoking", "diabetes", "systolic_bp", "egfr"):
        pad.dialog.list.setCurrentItem(pad.dialog.list.items[name])
        pad.key(pad.dialog.list, Qt.Key.Key_Space)
    pad.press("Fit the model", pad.dialog)
    assert pad.inspector.score.value == MODEL
    for words in ("smoking: current", "diabetes: Yes", "cross-validation", "Apparent AUC"):
        assert words in sheet(pad, "model")
    pad.choose(pad.inspector.chooser.wish, "sensitivity")
    assert 0.9 <= pad.cutoff.sensitivity.value < 0.92
    assert MODEL in sheet(pad, "calibration")
    pad.tick_score(MODEL)
    assert not pad.state.analysis.models


def test_three_classes(app, tmp_path):
    r = REFERENCE["classes"]
    app.open(
        write(
            tmp_path,
            pd.DataFrame(r["data"])
            .rename(columns=lambda n: f"p_{n}" if len(n) == 1 else n)
            .to_csv(index=False),
        )
    )
    app.press("I have a probability for each class")
    app.press("Draw the curves", app.dialog)
    assert f"{r['hand_till']:.3f}" in sheet(app, "class-averages")
    assert app.space.charts.key == "class-averages"


def test_a_rule_holds_for_every_score_that_has_one(pad):
    pad.tick_score("age")
    pad.choose(pad.inspector.chooser.wish, "specificity")
    pad.tick_score("systolic_bp")
    assert [str(score.cutoff) for score in pad.state.spec.scores] == ["specificity=0.9"] * 3


def test_a_features_option_gets_a_control_that_undo_follows(pad):
    tick = pad.table("areas").options.controls["hull"].tick
    pad.click(tick)
    assert "Area under the hull" in sheet(pad, "areas")
    assert pad.plot("roc").chart.layers[-1].label.name == "Convex hull"
    pad.act("Undo")
    pad.table("areas")
    assert (tick.isChecked(), "hull" in sheet(pad, "areas")) == (False, False)


def test_a_score_of_words_follows_the_others_rule_once_it_is_in_order(app, tmp_path):
    words = ("red", "green", "blue")
    rows = "".join(f"{row % 2},{row * 7 % 31},{words[row % 3]}\n" for row in range(30))
    rule = Goal("sensitivity", 0.9)
    spec = Spec(outcome="ill", scores=(Score("level", cutoff=rule),))
    app.open(write(tmp_path, "ill,level,shade\n" + rows), spec)
    app.tick_score("shade")
    app.press("Put the words in order")
    app.press("Use this order", app.dialog)
    assert [score.cutoff for score in app.state.analysis.spec.scores] == [rule, rule]


def test_the_column_of_counts_stops_counting_when_it_becomes_the_outcome(app, tmp_path):
    path = write(tmp_path, "ill,level,n\n1,5,1\n0,1,2\n1,2,2\n0,3,1\n")
    app.open(path, Spec(outcome="ill", scores=(Score("level"),), weight="n"))
    app.choose(app.space.data.outcome.column, "n")
    assert (app.state.spec.outcome, app.state.spec.weight) == ("n", None)
