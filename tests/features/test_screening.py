"""Markers and panels that were picked from many columns. All data are synthetic."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.core import findings as findings_module
from roc_app.core.screening import NEEDS_DATA_FILE
from roc_app.errors import InputError
from roc_app.storage.project import MANIFEST, open_project


def screen(seed, columns=100, each=25, shifts=()):
    random = np.random.default_rng(seed)
    ill = np.arange(2 * each) < each
    scores = random.normal(size=(2 * each, columns))
    scores[:, : len(shifts)] += np.outer(ill, shifts)
    frame = pd.DataFrame(scores.round(4), columns=[f"g{index}" for index in range(columns)])
    return frame.assign(y=np.where(ill, "yes", "no"), patient_id=np.arange(2 * each))


def analyze(data, **options):
    return roc_app.analyze(data, outcome="y", replicates=200, **options)


def in_order(frame, **options):
    return analyze(frame, rank=True, **options).to_dict()["ranking"]


def picked(frame, place=1, **options):
    row = in_order(frame)[place - 1]
    lower = [row["name"]] if row["auc"]["value"] < 0.5 else []
    return analyze(frame, score=row["name"], lower=lower, screened=True, **options)


def first_score(study):
    return study.to_dict()["markers"][0]


def test_the_best_of_noise_reads_as_chance():
    scores = [first_score(picked(screen(seed, columns=60))) for seed in range(12)]
    assert np.mean([score["auc"]["value"] for score in scores]) > 0.69
    corrected = [score["corrected_auc"] for score in scores]
    assert np.mean([auc["value"] for auc in corrected]) == pytest.approx(0.5, abs=0.07)
    assert sum(auc["low"] < 0.5 < auc["high"] for auc in corrected) >= 11
    assert np.mean([score["cutoff"]["youden"]["value"] for score in scores]) > 0.38
    for key, chance in (("youden", 0), ("ppv", 0.5), ("npv", 0.5)):
        estimates = [score["cutoff"]["corrected"][key] for score in scores]
        assert np.mean([each["value"] for each in estimates]) == pytest.approx(chance, abs=0.1)
        assert sum(each["low"] < chance < each["high"] for each in estimates) >= 11


def test_a_picked_yes_no_test_is_corrected_too():
    frame = screen(0)
    genes = frame.columns[:-2]
    frame[genes] = (frame[genes] > 0).astype(int)
    cutoff = first_score(picked(frame))["cutoff"]
    assert cutoff["corrected"]["youden"]["low"] < 0 < cutoff["youden"]["low"]


def test_a_given_cutoff_of_a_picked_marker_is_called_optimistic():
    assert "could not be corrected for optimism" in picked(screen(0), cutoff=0.5).paper()


def test_a_marker_that_every_fold_picks_keeps_its_auc():
    score = first_score(picked(screen(1, shifts=[-3])))
    assert score["pick"] == {"place": 1, "candidates": 100, "picked_again": 1}
    assert score["corrected_auc"]["value"] == score["auc"]["value"]


def test_a_lesser_pick_is_not_credited_with_the_best_one():
    score = first_score(picked(screen(2, shifts=[4, 4]), place=7))
    assert score["pick"]["place"] == 7
    assert score["corrected_auc"]["value"] == pytest.approx(0.5, abs=0.1)


def test_reading_a_marker_the_other_way_mirrors_its_correction():
    frame = screen(3)
    name = in_order(frame)[0]["name"]
    higher, lower = (
        first_score(analyze(frame, score=name, screened=True, lower=names))["corrected_auc"]
        for names in ([], [name])
    )
    assert higher["value"] + lower["value"] == pytest.approx(1)


def test_the_corrected_auc_leads_and_no_notice_stands_in():
    study = picked(screen(4))
    corrected = f"{first_score(study)['corrected_auc']['value']:.3f}"
    text = study.summary()
    assert text.index("AUC, corrected for the pick") < text.index("Apparent AUC")
    assert corrected in repr(study)
    assert not any("ranking" in notice for notice in study.notices)


def test_counts_give_what_repeated_rows_give():
    frame = screen(5, columns=20, each=12).drop(columns="patient_id")
    frame["n"] = np.tile([1, 3, 2], 8)
    repeated = frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")
    from_counts = first_score(analyze(frame, score="g3", weight="n", screened=True))
    from_rows = first_score(analyze(repeated, score="g3", screened=True))
    assert from_counts["corrected_auc"] == pytest.approx(from_rows["corrected_auc"])


def test_copies_of_a_patient_do_not_vouch_for_each_other():
    singles, panels = [], []
    for seed in range(6):
        frame = screen(seed, columns=60)
        copies = pd.concat([frame] * 4, ignore_index=True)
        best = in_order(frame)[0]
        study = analyze(copies, score=best["name"], cluster="patient_id", screened=True, select=2)
        corrected = first_score(study)["corrected_auc"]["value"]
        singles.append(corrected if best["auc"]["value"] > 0.5 else 1 - corrected)
        panels.append(study.to_dict()["model"]["cross_validated_auc"]["value"])
    assert np.mean(singles) < 0.6
    assert np.mean(panels) < 0.6


def test_validation_data_need_no_correction():
    score = first_score(picked(screen(6), validate_file=screen(7)))
    assert "corrected_auc" not in score["validation"]


def test_large_data_wait_to_be_asked(monkeypatch):
    monkeypatch.setattr(findings_module, "AUTOMATIC_CELLS", 1000)
    frame = screen(8)
    waiting = first_score(picked(frame))
    assert waiting["corrected_auc"]["value"] is None
    assert "on request" in waiting["corrected_auc"]["reason"]
    assert waiting["cutoff"]["corrected"]["youden"]["value"] is None
    assert first_score(picked(frame, resampling="always"))["corrected_auc"]["value"] is not None


def test_a_panel_of_noise_reads_as_chance():
    models = [analyze(screen(seed, each=40), select=4).to_dict()["model"] for seed in range(12)]
    assert np.mean([model["apparent_auc"]["value"] for model in models]) > 0.75
    held_out = [model["cross_validated_auc"]["value"] for model in models]
    assert np.mean(held_out) == pytest.approx(0.5, abs=0.07)


def test_a_panel_has_a_wider_interval_only_where_its_folds_disagree():
    def standard_errors(frame):
        study = analyze(frame, select=2)
        risks = study._findings.analysis.markers[0].values
        usual = roc_app.evaluate(frame["y"] == "yes", risks).auc.se
        return first_score(study)["auc"]["se"] / usual

    assert standard_errors(screen(0, each=60)) == pytest.approx(3**0.5)
    assert standard_errors(screen(0, each=60, shifts=[1.5, 1.5])) == pytest.approx(1)


def test_screened_predictors_are_judged_as_the_best_so_many():
    frame = screen(9, each=40, shifts=[1.5])
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < [0.04] * 100 + [0, 0])
    best = [row["name"] for row in in_order(frame)[:3]]
    selected = analyze(frame, select=3).to_dict()["model"]
    assert list(selected["coefficients"]) == best
    assert selected["pick"]["times_picked"]["g0"] == 10
    assert sum(selected["pick"]["times_picked"].values()) == 30
    assert analyze(frame, predictor=best, screened=True).to_dict()["model"] == selected


def test_select_keeps_to_the_named_predictors_and_keeps_categories():
    frame = screen(10, each=40, shifts=[2, 1]).assign(site=["a", "b", "c", "d"] * 20)
    model = analyze(frame, predictor=["site", "g5", "g1", "g6"], select=1).to_dict()["model"]
    assert list(model["coefficients"]) == ["site: b", "site: c", "site: d", "g1"]
    with pytest.raises(InputError, match="no best 3 of 2 numeric columns"):
        analyze(frame, predictor=["site", "g5", "g1"], select=3)


@pytest.fixture
def saved(tmp_path):
    data, path = tmp_path / "screen.csv", tmp_path / "screen.rocproj"
    screen(11, columns=30).assign(surname="Doe").to_csv(data, index=False)
    study = analyze(data, score="g4", predictor=["g4", "g5"], screened=True)
    study.save(path)
    data.unlink()
    return study.to_dict(), path


def test_a_project_keeps_the_candidates_but_no_names_or_ids(saved):
    before, path = saved
    assert open_project(path).table.names == [*(f"g{index}" for index in range(30)), "y"]
    after = roc_app.analyze(path).to_dict()
    assert after["model"] == before["model"]
    assert after["markers"] == before["markers"]


def test_a_project_without_the_candidates_withholds_the_figures(saved, tmp_path):
    older = tmp_path / "older.rocproj"
    with zipfile.ZipFile(saved[1]) as package, zipfile.ZipFile(older, "w") as copy:
        manifest = json.loads(package.read(MANIFEST))
        del manifest["tables"][0]["kept_all_numeric"]
        copy.writestr(MANIFEST, json.dumps(manifest))
        copy.writestr("table1.parquet", package.read("table1.parquet"))
    found = roc_app.analyze(older).to_dict()
    withheld = [score["corrected_auc"] for score in found["markers"]]
    for auc in (*withheld, found["model"]["cross_validated_auc"]):
        assert (auc["value"], auc["reason"]) == (None, NEEDS_DATA_FILE)


def test_every_table_of_a_picked_marker_says_that_it_is_apparent():
    frame = screen(0).assign(site=["a", "b"] * 25)
    options = {"group": "site", "rule_per_group": True, "zones": "-1,1", "validate_share": 0.3}
    study = picked(frame, **options)
    tables = {table.title: " ".join(table.notes) for table in study._findings.tables()}
    for title, notes in tables.items():
        is_of_development = title.endswith("development data") or title.startswith("Validation")
        assert ("are apparent" in notes) == is_of_development, title
    assert "Optimism-corrected sensitivity" not in study.summary()
    assert study.summary().count("AUC, corrected for the pick") == 2


def test_the_text_quotes_no_apparent_figure_as_a_result():
    study = picked(screen(0), cutoff=0.5)
    assert "DeLong’s usual interval" not in study.paper()
    assert "false positives. That is apparent" in " ".join(study.summary().split())


def test_a_pick_in_doubt_is_not_tested_against_another_score():
    def comparison(study):
        return study.to_dict()["comparisons"][0]

    with_a_panel = comparison(picked(screen(0, each=40), select=3))
    assert with_a_panel["difference"]["value"] is not None
    assert with_a_panel["p"] is with_a_panel["sensitivity_difference"]["p"] is None
    assert comparison(analyze(screen(0, each=40), score="g9", select=3))["p"] is None
    sure = screen(0, each=60, shifts=[2.5, 1.5])
    assert comparison(picked(sure, select=2))["p"] is not None
    validated = picked(screen(0, each=40), select=3, validate_file=screen(1)).to_dict()
    assert validated["validation_comparisons"][0]["p"] is not None


def test_a_column_with_a_few_lucky_scores_does_not_lead():
    frame = screen(0, shifts=[1.5])
    frame["g1"] = pd.Series({0: 4.0, 1: 3.0, 2: 5.0, 30: 1.0, 31: 2.0})
    ranking = in_order(frame)
    assert [ranking[0]["name"], ranking[-1]["name"]] == ["g0", "g1"]
    assert ranking[-1]["auc"]["value"] == 1
    assert first_score(picked(frame))["pick"]["place"] == 1
    assert "g1" not in analyze(frame, select=2).to_dict()["model"]["pick"]["times_picked"]


def test_a_column_chosen_beforehand_is_not_picked_again():
    frame = screen(0, each=40, shifts=[0.5]).rename(columns={"g0": "age"})
    models = {"score": "age", "model": ["clinical=age,g1", "both=age,g1,g7"]}
    plain = analyze(frame, **models).to_dict()
    found = analyze(frame, screened=True, prespecified=["age", "g1"], **models).to_dict()
    assert found["markers"][0] == plain["markers"][0]
    assert found["models"][0] == plain["models"][0]
    pick = found["models"][1]["pick"]
    assert (pick["picked"], pick["candidates"]) == (["g7"], 98)
