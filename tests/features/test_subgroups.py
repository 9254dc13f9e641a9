import json
import shlex
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import roc_app
from roc_app.command.copying import as_command
from roc_app.core.spec import GROUP, RULE_PER_GROUP, Fixed, Score, Spec
from roc_app.errors import InputError
from roc_app.features.subgroups import Subgroups
from roc_app.stats.gaps import CHOSEN_IN_EACH, Rate, compare_rates, share_effects
from roc_app.stats.settings import Settings
from roc_app.stats.unpaired import joint_dependence
from roc_app.storage.project import open_project

R = json.loads((Path(__file__).parents[1] / "reference/subgroups.json").read_text("utf-8"))
DATA = pd.DataFrame(R["data"]).drop(columns="flagged")
TYPED = {"a": 0.6, "b": 0.5, "c": 0.45}
SURVEY = {"cluster": "clinic", "sampling_weight": "weight"}


def study(data=DATA, **options):
    usual = {"outcome": "y", "score": "first", "group": "g", "resampling": "never"}
    return roc_app.analyze(data, **usual | options)


def marker(data=DATA, **options):
    return study(data, **options).to_dict()["markers"][0]


def cells(data, cutoffs, column="first", sign=1):
    data = data.dropna(subset=[column, "g"])
    flagged, ill = sign * data[column] >= sign * data.g.map(cutoffs), data.y == 1
    rows = {"tp": flagged & ill, "fp": flagged & ~ill, "fn": ~flagged & ill, "tn": ~flagged & ~ill}
    return {cell: int(chosen.sum()) for cell, chosen in rows.items()}


def cells_of(found):
    return {cell: found[cell] for cell in ("tp", "fp", "fn", "tn")}


def cutoffs_of(found):
    return {group["name"]: group["cutoff"]["value"] for group in found["groups"]}


def test_one_common_cutoff_is_the_default():
    found = marker()
    assert set(cutoffs_of(found).values()) == {found["cutoff"]["value"]}
    assert "groups_combined" not in found


def test_a_numbered_subgroup_is_not_taken_for_a_columns_position():
    data = DATA[["first", "y"]].assign(g=DATA.g.map({"a": 1, "b": 2, "c": 3}))
    found = marker(data, group_cutoff={1: 0.6, 2: 0.5, 3: 0.45})
    assert cutoffs_of(found) == {"1": 0.6, "2": 0.5, "3": 0.45}


def test_typed_cutoffs_give_one_table_and_class_the_exported_rows(tmp_path):
    data = DATA.copy()
    data.loc[:4, "first"] = np.nan
    data.loc[5:9, "g"] = None
    result = study(data, group_cutoff={"a": 0.6, "b": 0.5}, cutoff=0.45)
    found = result.to_dict()["markers"][0]
    assert cells_of(found["groups_combined"]) == cells(data, TYPED)
    assert [group["cutoff"]["origin"] for group in found["groups"]] == ["fixed", "fixed", "common"]
    rows = pd.read_csv(result.save(tmp_path / "rows.csv", table="rows"))
    called = rows["first, at the subgroup’s cutoff: predicted y"]
    assert called[:10].isna().all()
    assert (called == (data["first"] >= data.g.map(TYPED)))[10:].all()


def test_the_rule_in_each_is_that_of_each_subgroup_alone():
    options = {"rule": "sensitivity=0.8", "resampling": "auto", "replicates": 200}
    found = marker(rule_per_group=True, **options)
    caught = 0
    for group in found["groups"]:
        alone = marker(DATA[DATA.g == group["name"]], group=None, **options)["cutoff"]
        assert group["cutoff"]["value"] == alone["value"]
        assert group["cutoff"]["corrected"]["sensitivity"] == alone["corrected"]["sensitivity"]
        caught += alone["corrected"]["sensitivity"]["value"] * group["positives"]
    together = found["groups_combined"]
    assert cells_of(together) == cells(DATA, cutoffs_of(found))
    assert together["corrected"]["sensitivity"]["value"] == pytest.approx(caught / DATA.y.sum())
    gaps = found["group_gaps"]["sensitivity"]
    assert (gaps["p"], gaps["reason"]) == (None, CHOSEN_IN_EACH)


def test_lower_scores_and_counts():
    data = DATA.assign(first=-DATA["first"], n=DATA.index % 3 + 1)
    expanded = data.loc[data.index.repeat(data.n)]
    found = marker(data, lower="first", weight="n", rule_per_group=True)
    assert cells_of(found["groups_combined"]) == cells(expanded, cutoffs_of(found), sign=-1)
    typed = {"lower": "first", "group_cutoff": {"a": -0.6}}
    assert (
        marker(data, weight="n", **typed)["group_gaps"] == marker(expanded, **typed)["group_gaps"]
    )


def test_validation_data_get_the_cutoffs_unchanged_and_can_test_the_gaps():
    development, held_out = DATA[:140], DATA[140:].replace({"g": {"c": "new"}})
    found = marker(
        development, rule_per_group=True, validate_file=held_out.assign(g=held_out.g.str.upper())
    )
    chosen = cutoffs_of(found) | {"new": found["cutoff"]["value"]}
    assert cutoffs_of(found["validation"]) == {
        name.upper(): chosen[name] for name in ("a", "b", "new")
    }
    assert cells_of(found["validation"]["groups_combined"]) == cells(held_out, chosen)
    assert found["validation"]["groups_combined"]["corrected"] is None
    assert found["validation"]["group_gaps"]["specificity"]["p"] is not None


def test_only_the_pairs_with_a_picked_cutoff_lose_their_test():
    pairs = marker(group_picked="a=0.6")["group_gaps"]["sensitivity"]["pairs"]
    assert [pair["p"] is None for pair in pairs] == [True, True, False]


def test_they_are_saved_follow_renames_and_end_with_their_column(tmp_path):
    path = study(group_cutoff={"a": 0.6, "b": 0.5}, group_picked="c=0.45").save(
        tmp_path / "p.rocproj"
    )
    words = shlex.split(as_command("data.csv", open_project(path)))
    assert {"first=a=0.6", "first=b=0.5", "--group-picked", "first=c=0.45"} <= set(words)
    renamed = roc_app.analyze(path, rename_level={"g": {"a": "z"}}, rename={"g": "stage"})
    renamed.save(tmp_path / "renamed.rocproj")
    assert cutoffs_of(renamed.to_dict()["markers"][0]) == {"z": 0.6, "b": 0.5, "c": 0.45}
    spec = open_project(tmp_path / "renamed.rocproj").spec
    assert [name for name, _ in spec.scores[0].group_cutoffs] == ["b", "c", "z"]
    merged = roc_app.analyze(path, rename_level={"g": {"a": "ab", "b": "ab"}}).to_dict()
    assert [g["cutoff"]["origin"] for g in merged["markers"][0]["groups"]] == ["common", "by hand"]

    spec = Spec(scores=(Score("s"),)).with_option(GROUP, "g").with_option(RULE_PER_GROUP, True)
    spec = spec.with_group_cutoff(0, "a", Fixed("1"))
    assert spec.with_option(GROUP, "h").scores == (Score("s"),)
    assert spec.flipped([0]).scores == (Score("s", lower=True),)
    assert spec.with_columns({"s": "s"}.get) == Spec(scores=(Score("s"),))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": None, "rule_per_group": True}, "needs subgroups"),
        ({"group_cutoff": "d=1"}, "The levels of “g” are"),
        ({"group_cutoff": "a=high"}, "high"),
        ({"group_cutoff": "a=1", "group_picked": "a=2"}, "more than one cutoff"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        study(**options)


@pytest.mark.parametrize("measure", ["sensitivity", "specificity"])
def test_gaps_equal_r(measure):
    found = marker(group_cutoff=TYPED)["group_gaps"][measure]
    assert found["p"] == pytest.approx(R[measure]["overall"])
    for key in ("p", "p_holm"):
        assert [pair[key] for pair in found["pairs"]] == pytest.approx(R[measure][key])


def rate(hits, size):
    interval = stats.binomtest(hits, size).proportion_ci(method="wilson")
    return Rate(hits / size, interval.low, interval.high, size)


def test_newcombes_example_and_every_small_table():
    (gap,) = compare_rates([rate(56, 70), rate(48, 80)], None, Settings()).pairs
    assert (gap.difference.low, gap.difference.high) == pytest.approx((0.0524, 0.3339), abs=5e-5)
    tables = [(a, 4, b, 6) for a, b in product(range(5), range(7))]
    for a, m, b, n in [*tables, (40_300, 50_000, 720_000, 900_000), (0, 9000, 9000, 9000)]:
        p = compare_rates([rate(a, m), rate(b, n)], None, Settings()).p
        assert p == pytest.approx(stats.fisher_exact([[a, m - a], [b, n - b]]).pvalue)


def test_fishers_test_of_many_unlike_pairs_at_once():
    random = np.random.default_rng(0)
    sizes = np.geomspace(1, 200_000, 14).astype(int)
    hits = random.binomial(sizes, random.choice([0.001, 0.3, 0.31, 0.999], len(sizes)))
    for gap in compare_rates(list(map(rate, hits, sizes)), None, Settings()).pairs:
        table = [[hits[at], sizes[at] - hits[at]] for at in (gap.a, gap.b)]
        expected = stats.fisher_exact(table).pvalue
        assert gap.difference.p == pytest.approx(expected, rel=1e-6, abs=1e-300)


def test_scores_within_subgroups_equal_r():
    (found,) = study(score=["first", "second"]).to_dict()["comparisons_by_group"]
    for group in found["groups"]:
        known = R["paired"][group["name"]]
        gap = group["difference"]
        assert (gap["value"], gap["se"]) == pytest.approx((known["gap"], known["se"]))
        assert group["p_holm"] == group["p"]
    assert found["interaction"]["p"] == pytest.approx(R["interaction"])


def test_nested_models_are_tested_within_subgroups_only_in_validation_data():
    models = {"score": None, "model": {"small": "first", "large": "first,second"}}
    found = study(validate_share=0.5, **models).to_dict()
    for key, is_tested in (
        ("comparisons_by_group", False),
        ("validation_comparisons_by_group", True),
    ):
        (pair,) = found[key]
        p = [pair["interaction"]["p"], *(group["p"] for group in pair["groups"])]
        p += [group["sensitivity_difference"]["p"] for group in pair["groups"]]
        assert {value is not None for value in p} == {is_tested}


def test_calibration_in_subgroups_equals_r():
    tables = study()._findings.tables()
    (table,) = [one for one in tables if one.title == "Calibration of first in each subgroup"]
    for name, _, *numbers in table.rows:
        values = [number.estimate.value for number in numbers]
        assert values == pytest.approx(list(R["calibration"][name].values()), abs=1e-6)


def test_under_a_survey_design_shares_and_their_correlations_equal_r():
    result = study(group_cutoff=TYPED, **SURVEY)
    together = result.to_dict()["markers"][0]["groups_combined"]["sensitivity"]
    assert together["value"] == pytest.approx(R["survey"]["together"])
    calls = DATA.assign(first=(DATA["first"] >= DATA.g.map(TYPED)).astype(int))
    assert together == pytest.approx(marker(calls, group=None, **SURVEY)["cutoff"]["sensitivity"])

    subgroups = Subgroups(result._findings)
    cutoffs = [chosen.cutoff for chosen in subgroups.cutoffs(0)]
    assert [c.sensitivity.value for c in cutoffs] == pytest.approx(R["survey"]["sensitivities"])
    effects = [share_effects(cutoff.curve, cutoff.row, of_positives=True) for cutoff in cutoffs]
    rows, cohort = list(map(subgroups.split.rows, range(3))), subgroups.analysis.cohort
    found = joint_dependence(effects, rows, [cohort.positive], cohort.design).correlations
    np.testing.assert_allclose(found, R["survey"]["correlations"], atol=1e-9)


@pytest.mark.parametrize("design", [SURVEY, {"cluster": "clinic"}])
def test_a_subgroup_in_two_clusters_has_one_degree_of_freedom(design):
    data = DATA.assign(clinic=np.where(DATA.g == "a", 100 + DATA.index % 2, DATA.clinic))
    few = Subgroups(study(data, auc_interval="wald", **design)._findings).groups(0)[0].marker
    assert few.curve.design.usual_degrees_of_freedom == 1
    auc = few.result.auc
    assert auc.low <= max(auc.value - stats.t.ppf(0.975, 1) * auc.se, 0) + 1e-9


def test_a_long_list_of_pairs_is_cut_short_but_for_the_workbook():
    data = DATA.assign(g=DATA.index % 12)
    findings = study(data, cutoff=0.5)._findings
    lengths = {table.title: len(table.rows) for table in findings.tables(details=True)}
    for title in (
        "AUC of first between subgroups",
        "Gaps in sensitivity between subgroups, at first ≥ 0.5",
    ):
        assert (lengths[title], lengths[f"{title}: every pair"]) == (45, 66)


def test_the_text_gives_each_subgroups_auc():
    found = study()
    sentence = found.paper().split("\nThe AUC of ")[1].split("\n")[0]
    for group in found.to_dict()["markers"][0]["groups"]:
        auc = group["auc"]
        interval = f"95% CI {auc['low']:.3f} to {auc['high']:.3f}"
        assert f"{auc['value']:.3f} ({interval}) in the g “{group['name']}” subgroup" in sentence


def test_only_cutoffs_from_the_data_are_said_to_flatter():
    def text(**options):
        return " ".join(study(score=["first", "second"], **options).summary().split())

    typed = text(group_cutoff=[f"{level}={value}" for level, value in TYPED.items()])
    chosen = text(rule_per_group=True)
    for warning in ("comparisons. A cutoff chosen from these data", "these data are apparent"):
        assert warning in chosen
        assert warning not in typed


def test_held_out_subgroups_of_a_model_get_no_allowance_for_folds():
    """Their risks come from one fit, so a lone subgroup is the validation data themselves."""
    data = DATA.assign(part=np.resize(["train", "test"], len(DATA)), g="all")
    options = {"score": [], "predictor": ["first", "second"], "validate_rows": "part=test"}
    held_out = marker(data, **options)["validation"]
    assert held_out["groups"][0]["auc"] == held_out["auc"]


def test_a_common_cutoff_that_was_picked_by_hand_is_said_to_flatter():
    scores = ["first", "second"]
    picked = study(score=scores, picked="0.5").paper()
    fixed = study(score=scores, cutoff="0.5").paper()
    for remark in ("apparent sensitivity", "At their cutoffs, with no correction for optimism"):
        assert (remark in picked, remark in fixed) == (True, False)
