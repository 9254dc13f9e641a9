"""An analyst's job in the window: costs, a budget, deciles and net benefit."""

import numpy as np
import pytest

from roc_app.core.charts.description import Line
from roc_app.core.spec import Score, Spec
from tests.features.test_decisions import BAD, DATA, RISK


@pytest.fixture
def loans(app, tmp_path):
    DATA.assign(old=(100 * DATA.old).round()).to_csv(tmp_path / "loans.csv", index=False)
    scores = (Score("risk"), Score("old", risk="percent"))
    spec = Spec(outcome="bad", positive=("1",), negative=("0",), scores=scores)
    app.open(tmp_path / "loans.csv", spec.with_settings(replicates=200))
    return app


def test_a_right_click_says_that_a_score_is_a_risk(app, tmp_path):
    DATA.rename(columns={"risk": "xgb"}).to_csv(tmp_path / "loans.csv", index=False)
    spec = Spec(outcome="bad", positive=("1",), negative=("0",), scores=(Score("xgb"),))
    app.open(tmp_path / "loans.csv", spec.with_settings(replicates=200))
    assert "only if the score is a predicted risk" in app.printed("calibration")
    scores = app.space.data.scores
    app.click_cell(scores.view, scores.names.index("xgb"))
    at = scores.view.visualRect(scores.view.currentIndex()).center()
    scores.view.customContextMenuRequested.emit(at)
    app.pick_from_menu("This is a predicted risk")
    assert app.state.spec.scores[0].risk == "yes"
    assert "only if the score is a predicted risk" not in app.printed("calibration")


def profit(cutoff):
    return np.where(cutoff <= RISK, -1, np.where(BAD, -5, 2)).mean()


def test_costs_follow_the_cutoff_through_every_view(loans):
    assert not loans.inspector.cost.isVisible()
    loans.act("Costs and benefits")
    dialog = loans.dialog
    dialog.amounts["tp"].size.setValue(1)
    dialog.amounts["tn"].size.setValue(2)
    loans.press("Apply", dialog)
    assert "must cost more" in loans.texts(dialog)
    loans.choose(dialog.amounts["tn"].sign, -1)
    loans.keys(dialog.unit, "$")
    loans.click(dialog.chooses)
    loans.press("Apply", dialog)
    assert profit(loans.cutoff.value) == pytest.approx(max(map(profit, RISK)))
    assert "Expected profit per person\n$" in loans.texts()

    plot = loans.plot("cost", "cost")
    loans.drag(plot, (0.2, 0), (0.1, 0))
    assert loans.cutoff.value == 0.1
    assert f"Profit per person (optimistic)\n−${-profit(0.1):.2f}" in loans.texts()
    curve = plot.chart.layers[0]
    assert curve.y[::2] == pytest.approx([profit(cutoff) for cutoff in np.unique(RISK)[::-1]])
    loans.click_plot(loans.plot("cost-by-share", "cost"), (RISK >= 0.3).mean(), profit(0.3))
    assert loans.cutoff.value == 0.3
    table = loans.table("table")
    column, row = table.columns[-1], np.array([loans.cutoff.row])
    assert column.title(table.marker, loans.state.terms) == "Profit per person ($)"
    assert column.texts(table.marker, row) == [f"{profit(0.3):.2f}"]

    loans.press("Change…", loans.inspector)
    loans.press("Remove the costs", loans.dialog)
    assert not loans.inspector.cost.isVisible()
    assert "cost" not in [column.key for column in loans.table("table").columns]


def test_a_budget_as_a_share_and_as_a_number(loans):
    chooser = loans.inspector.chooser
    loans.choose(chooser.wish, "top")
    loans.press("About this cutoff")
    assert loans.cutoff.value == min(c for c in RISK if (c <= RISK).sum() <= 60)
    loans.choose(chooser.is_count, True)
    assert chooser.count.number == 60
    loans.type(chooser.count, "25")
    cutoff = min(c for c in RISK if (c <= RISK).sum() <= 25)
    assert f"positive for {(cutoff <= RISK).sum()} of 600 people" in loans.texts()


def test_deciles_and_thresholds_come_on_request(loans):
    loans.act("Deciles, lift and Gini")
    view = loans.table("deciles")
    loans.click(view.options.controls["bins"].tick)
    loans.type(view.options.controls["bins"].box, "4")
    assert [row[0] for row in view.tables[0].texts] == ["1", "2", "3", "4"]
    loans.act("Net benefit at thresholds")
    view = loans.table("net benefit")
    field = view.options.controls["net_benefit"].field
    loans.type(field, "30")
    assert "under 100%" in loans.texts(view)
    loans.type(field, "25%")
    benefit = np.where(BAD, 1, -1 / 3) @ (RISK >= 0.25) / 600
    of_each, differences = (table.texts for table in view.tables)
    assert of_each[0][1].startswith(f"{benefit:.3f} (")
    assert differences[0][:2] == ["risk − old at 25%", "600"]


def test_calibration_draws_each_risk_on_the_selected_ones_scale(loans):
    def curves():
        layers = loans.plot("calibration", "calibration").chart.layers
        return {line.label.name: line for line in layers if isinstance(line, Line) and line.label}

    in_shares = curves()
    assert {name: line.ink.number for name, line in in_shares.items()} == {"risk": 0, "old": 1}
    assert in_shares["old"].x.max() <= 1
    loans.choose(loans.inspector.score, "old")
    assert curves()["risk"].y == pytest.approx(100 * in_shares["risk"].y)


@pytest.mark.parametrize(("rule", "is_free"), [("cost", False), ("closest", True)])
def test_neither_costs_nor_a_prevalence_move_a_locked_cutoff(loans, rule, is_free):
    loans.choose(loans.inspector.chooser.wish, rule)
    loans.act("Lock and validate")
    loans.press("Draw and validate", loans.dialog)
    assert loans.inspector.what_if.assumes.isEnabled() == is_free
    loans.act("Costs and benefits")
    assert loans.dialog.amounts["fn"].size.isEnabled() == is_free
    assert ("Unlock it to change them" in loans.texts(loans.dialog)) != is_free
