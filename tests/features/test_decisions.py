"""Costs, budgets, deciles and net benefit, against sums over the rows and dcurves."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import roc_app
from roc_app import InputError, evaluate
from roc_app.cli import main
from roc_app.command.copying import as_arguments
from roc_app.stats.bins import equal_bins
from roc_app.storage.migrations import migrate_recovery
from roc_app.storage.project import open_project
from tests.support import REFERENCE, small_samples

RANDOM = np.random.default_rng(3)
RISK = RANDOM.beta(1, 4, 600).round(2)
DATA = pd.DataFrame(
    {
        "bad": (RANDOM.random(600) < RISK).astype(int),
        "risk": RISK,
        "old": (RISK + RANDOM.normal(0, 0.15, 600)).clip(0, 1).round(2),
        "part": ["train", "train", "test"] * 200,
        "w": RANDOM.uniform(0.5, 3, 600).round(1),
    }
)
BAD = DATA.bad == 1
COSTS = "tp:20,fp:20,fn:500,tn:-30"


def study(score="risk", **options):
    return roc_app.analyze(DATA, outcome="bad", score=score, replicates=200, **options)


def cutoffs(**options):
    return [marker["cutoff"] for marker in study(**options).to_dict()["markers"]]


def cost_of_each(flagged):
    return np.where(flagged, 20, np.where(BAD, 500, -30))


@pytest.mark.parametrize("weighting", [{}, {"sampling_weight": "w"}, {"prevalence": 0.02}])
def test_the_cost_is_the_mean_over_the_rows(weighting):
    weights = DATA.w if "sampling_weight" in weighting else np.ones(600)
    if "prevalence" in weighting:
        weights = np.where(BAD, 0.02 / BAD.mean(), 0.98 / (~BAD).mean())
    cost = cutoffs(cutoff=0.2, costs=COSTS, **weighting)[0]["cost"]
    at_cutoff, of_none, of_all = (
        np.average(cost_of_each(flagged), weights=weights) for flagged in (RISK >= 0.2, False, True)
    )
    expected = [at_cutoff, at_cutoff * weights.sum(), of_none - at_cutoff, of_all - at_cutoff]
    keys = ("per_case", "total", "saving_over_none", "saving_over_all")
    assert [cost[key]["value"] for key in keys] == pytest.approx(expected)
    assert cost["corrected"] is None


def test_its_interval_is_near_the_bootstraps():
    cost = cutoffs(cutoff=0.2, costs=COSTS)[0]["cost"]["per_case"]
    means = np.random.default_rng(1).choice(cost_of_each(RISK >= 0.2), (4000, 600)).mean(axis=1)
    assert [cost["low"], cost["high"]] == pytest.approx(np.quantile(means, [0.025, 0.975]), abs=2)


def test_a_chosen_cutoff_leads_with_the_corrected_profit():
    result = study(rule="cost", costs=COSTS, cost_unit="€")
    cutoff = result.to_dict()["markers"][0]["cutoff"]
    assert cutoff["expected_cost"] == pytest.approx(
        min(cost_of_each(c <= RISK).mean() for c in RISK)
    )
    found, cleared = (cutoff["corrected"][key]["value"] for key in ("sensitivity", "specificity"))
    of_bad, of_good = 20 * found + 500 * (1 - found), 20 * (1 - cleared) - 30 * cleared
    expected = BAD.mean() * of_bad + (~BAD).mean() * of_good
    assert cutoff["cost"]["corrected"]["per_case"]["value"] == pytest.approx(expected)
    assert expected > cutoff["expected_cost"] > 0
    assert f"the expected profit per person was −€{expected:.2f} (95% CI" in result.paper()


@pytest.mark.parametrize(
    ("choice", "is_apparent"),
    [
        ({"picked": 0.2}, True),
        ({"resampling": "never"}, True),
        ({"cutoff": 0.2}, False),
        ({"score": None, "predictor": ["risk", "w"], "apparent": True}, True),
    ],
)
def test_an_uncorrected_choice_is_called_apparent(choice, is_apparent):
    paper = study(costs=5, cost_unit="hours", **choice).paper()
    assert ("the apparent cost per person was" in paper) == is_apparent
    assert "expected cost per" not in paper


def test_rules_with_costs_of_their_own_keep_them():
    both = ["risk", "old"]
    found = cutoffs(score=both, rule=["risk=cost=2", "old=cost=9"])
    for cutoff, name, miss in zip(found, both, (2, 9), strict=True):
        assert cutoff["rule"] == f"cost={miss}"
        assert cutoff["value"] == evaluate(BAD, DATA[name]).cutoff(f"cost={miss}").value
        assert cutoff["expected_cost"] == pytest.approx((miss * cutoff["fn"] + cutoff["fp"]) / 600)


def test_version_1_gives_its_first_costs_to_the_analysis():
    rules = [{"key": "cost", "number": number, "matrix": None} for number in (3, 3, 8)]
    scores = [{"column": name, "cutoff": rule} for name, rule in zip("abc", rules, strict=True)]
    old = {"source": "data.csv", "spec": {"scores": scores}, "figure": {}}
    spec = migrate_recovery(old)["choices"]["analyses"][0]["spec"]
    assert spec["costs"]["fn"] == 3
    assert [s["cutoff"].get("costs", {}).get("fn") for s in spec["scores"]] == [None, None, 8]


def test_a_project_and_its_command_keep_every_choice(tmp_path, capsys):
    DATA.to_csv(tmp_path / "d.csv", index=False)
    options = {"rule": ["cost", "old=top=50"], "bins": 4, "net_benefit": [0.1, "25%"]}
    first = study(["risk", "old"], costs=COSTS, cost_unit="€", **options)
    first.save(tmp_path / "p.rocproj")
    words = as_arguments(open_project(tmp_path / "p.rocproj"))
    for arguments in ([str(tmp_path / "p.rocproj")], [str(tmp_path / "d.csv"), *words]):
        assert main(["analyze", *arguments, "--json"]) == 0
        again = json.loads(capsys.readouterr().out)
        for key in ("markers", "costs", "net_benefit_differences"):
            assert again[key] == first.to_dict()[key]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rule": "cost"}, "needs costs"),
        ({"cost_unit": "€"}, "needs costs"),
        ({"costs": "fn:nan,fp:1"}, "is a number"),
        ({"rule": "top=2.5"}, "whole number"),
        ({"rule": "top=0"}, "whole number"),
        ({"rule": "top=150%"}, "whole number"),
        ({"bins": 1}, "from 2 to 100"),
        ({"net_benefit": 10}, "give 0.1 or 10%"),
    ],
)
def test_a_bad_choice_says_what_to_do(options, words):
    with pytest.raises(InputError, match=words):
        study(**options)


@given(small_samples, st.integers(1, 12), st.booleans(), st.booleans())
def test_a_count_takes_the_laxest_cutoff_that_fits(data, most, lower, is_weighted):
    y, score = data
    tenths = np.arange(len(y)) % 7 + 1 if is_weighted else np.full(len(y), 10)
    sign = -1 if lower else 1
    fits = [c for c in score if tenths[sign * score >= sign * c].sum() <= 10 * most]
    weights = tenths / 10 if is_weighted else None
    result = evaluate(y, score, lower=lower, sampling_weights=weights, prevalence=0.3)
    assert result.cutoff(f"top={most}").value == min(fits, key=lambda c: sign * c, default=None)


@pytest.mark.parametrize(
    ("budget", "flagged"), [("1", 1), ("1.0", 100), ("100%", 100), ("1%", 1), ("0.29", 29)]
)
def test_a_whole_number_is_a_count(budget, flagged):
    cutoff = evaluate(np.arange(100) % 2, np.arange(100)).cutoff(f"top={budget}")
    assert cutoff.tp + cutoff.fp == flagged


def test_validation_data_say_how_many_the_cutoff_flags_there():
    shifted = DATA.assign(risk=np.where(DATA.part == "test", RISK**0.8, RISK))
    result = roc_app.analyze(
        shifted, outcome="bad", score="risk", rule="top=10%", validate_rows="part=test"
    )
    cutoff = result.to_dict()["markers"][0]["cutoff"]["value"]
    flagged = (shifted.risk[DATA.part == "test"] >= cutoff).sum()
    (notice,) = [text for text in result.notices if "budget" in text]
    assert (
        f"is positive for {flagged} of 200 people ({flagged / 2:.1f}%), in the validation data"
        in notice
    )


@given(small_samples, st.integers(2, 10))
def test_each_score_is_in_the_bin_of_its_last_tie(data, bins):
    y, score = data
    result = evaluate(y, score)
    last_of = np.array([-(-bins * (score >= value).sum() // len(y)) for value in score])
    found = equal_bins(result.curve, bins, result.settings)
    assert [each.last for each in found] == sorted(set(last_of))
    assert [each.first for each in found] == [1, *(each.last + 1 for each in found[:-1])]
    for each in found:
        inside, so_far = y[last_of == each.last], y[last_of <= each.last]
        assert (each.count, each.events) == (len(inside), inside.sum())
        assert [each.lift, each.cumulative_lift, each.cumulative_gains] == pytest.approx(
            [inside.mean() / y.mean(), so_far.mean() / y.mean(), so_far.sum() / y.sum()]
        )


def test_the_deciles_as_they_are_read():
    result = study(deciles=True)
    marker = result.to_dict()["markers"][0]
    top = marker["bins"][0]
    inside = BAD[top["low"] <= RISK]
    line = f"1 {top['low']} {RISK.max()} {len(inside)} {inside.sum()} {inside.mean():.1%} ("
    assert line in " ".join(result.summary().split())
    for part in ("value", "low", "high"):
        assert marker["gini"][part] == pytest.approx(2 * marker["auc"][part] - 1)


@pytest.mark.parametrize(("name", "prevalence"), [("sample", None), ("at_10_percent", 0.1)])
def test_net_benefit_at_thresholds_equals_dcurves(name, prevalence):
    dcurves = json.loads((Path(__file__).parents[1] / "reference/dcurves.json").read_text())
    data = pd.DataFrame(REFERENCE["models"]["data"]).assign(risk_pct=lambda d: 100 * d.risk)
    options = {"net_benefit": dcurves["thresholds"], "prevalence": prevalence}
    scores = ["risk", "risk_pct"]
    result = roc_app.analyze(data, outcome="y", score=scores, resampling="never", **options)
    found, p = result.to_dict(), prevalence or data.y.mean()
    benefits = np.array(dcurves[name]["net_benefit"])
    of_all = np.array([p - (1 - p) * t / (1 - t) for t in dcurves["thresholds"]])
    expected = {
        "net_benefit": benefits,
        "interventions_avoided": dcurves[name]["net_intervention_avoided"],
        "treat_all": of_all,
        "over_treat_all": benefits - of_all,
    }
    for marker in found["markers"]:
        for key, values in expected.items():
            assert [each[key]["value"] for each in marker["thresholds"]] == pytest.approx(values)
    assert [each["difference"]["value"] for each in found["net_benefit_differences"]] == [0] * 4


def test_net_benefit_of_no_risk_says_why():
    assert any("needs a predicted risk" in text for text in study("w", net_benefit=0.1).notices)


@pytest.mark.parametrize("as_share", [False, True])
def test_ties_are_blamed_only_for_a_budget_that_is_not_spent(as_share):
    frame = pd.DataFrame({"bad": [1, 0, 1, 0, 0] * 8, "risk": np.arange(40) // 4})

    def paper(most):
        rule = f"top={most / 40 if as_share else most}"
        found = roc_app.analyze(frame, outcome="bad", score="risk", rule=rule, resampling="never")
        return found.paper()

    assert "share one score" not in paper(8)
    assert "The next 4 share one score" in paper(10)
