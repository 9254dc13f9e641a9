"""A time to event, from a file to what the user reads."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import roc_app
from roc_app.cli import main
from roc_app.features.horizons.judging import auc_over_time
from tests.outputs.reading import word_prose
from tests.stats.test_censoring import R

LEVELS = np.array(["Alive", "Relapse", "Died"])
DATA = pd.DataFrame(
    {"os_years": R["time"], "status": LEVELS[R["ending"]], "a": R["a"], "b": R["b"]}
)
CHOICES = {
    "outcome": "status",
    "positive": "Relapse",
    "negative": "Alive",
    "competing": "Died",
    "time": "os_years",
    "horizon": [5, 2, 9],
    "score": ["a", "b"],
    "resampling": "never",
}
AUCS = dict(zip(R["horizons"], (value for value, _ in R["competing"]["a"]), strict=True))


def study(data=DATA, **changes):
    choices = {key: value for key, value in (CHOICES | changes).items() if value is not None}
    return roc_app.analyze(data, **choices)


def first_score(data=DATA, **changes):
    return study(data, **changes).to_dict()["markers"][0]


def auc_and_error(data, **changes):
    auc = first_score(data, **changes)["auc"]
    return pytest.approx((auc["value"], auc["se"]))


def test_each_horizon_has_its_counts_its_auc_and_the_first_cutoff():
    result = study().to_dict()
    score = result["markers"][0]
    assert result["outcome"]["positive"] == "Relapse by 5 years"
    assert [horizon["time"] for horizon in score["horizons"]] == [5, 2, 9]
    for horizon in score["horizons"]:
        ended = DATA.status[DATA.os_years <= horizon["time"]].value_counts()
        counts = [horizon[key] for key in ("censored", "events", "competing", "at_risk")]
        assert counts == [*ended[LEVELS], len(DATA) - ended.sum()]
        assert horizon["auc"]["value"] == pytest.approx(AUCS[horizon["time"]])
        alone = first_score(horizon=horizon["time"], cutoff=f"a={score['cutoff']['value']}")
        assert horizon["cutoff"]["ppv"] == pytest.approx(alone["cutoff"]["ppv"])
    differences = [pair["difference"]["value"] for pair in result["horizon_comparisons"]]
    assert differences == pytest.approx([-value for value, _ in R["competing"]["b_less_a"]])


def test_it_is_in_all_that_is_saved(tmp_path, capsys):
    found = study()
    for name in ("a.docx", "a.xlsx", "a.rocproj"):
        found.save(tmp_path / name)
    prose = " ".join(word_prose(tmp_path / "a.docx"))
    assert f"The AUC at 2 years was {AUCS[2]:.3f} (95% CI" in prose
    assert f"At 5 years, {sum(DATA.os_years > 5)} remained at risk" in prose
    assert "“Alive” a censored follow-up" in prose
    assert "Blanche P" in prose
    assert "AUCs and proportions had logit CIs" in prose
    assert "DeLong" not in prose
    assert "linearisation" not in prose
    summary = pd.read_excel(tmp_path / "a.xlsx", "Summary", engine="openpyxl")
    assert summary.Value[summary.Result == "AUC of a"].tolist().count(pytest.approx(AUCS[9])) == 1
    assert main(["analyze", str(tmp_path / "a.rocproj"), "--json"]) == 0
    reopened = json.loads(capsys.readouterr().out)
    assert reopened["markers"][0]["horizons"] == found.to_dict()["markers"][0]["horizons"]


def test_the_figures_draw_each_horizon():
    found = study()
    curves = found.plot("horizons", Figure().subplots()).lines
    areas = [np.trapezoid(*line.get_data()[::-1]) for line in curves[1:4]]
    assert areas == pytest.approx(list(AUCS.values()))
    line = found.plot("auc-over-time", Figure().subplots()).lines[1]
    drawn = dict(zip(*line.get_data(), strict=True))
    assert drawn[7] == pytest.approx(first_score(horizon=7)["auc"]["value"])
    assert {time: drawn[time] for time in AUCS} == pytest.approx(AUCS)


def test_a_part_of_the_rows_is_judged_as_a_file_of_its_own():
    data = DATA.assign(site=np.resize(["north", "south"], len(DATA)))
    north = data[data.site == "north"]
    expected = auc_and_error(north)
    for auc in (
        first_score(data, group="site")["groups"][0]["auc"],
        first_score(data, validate_rows="site=north")["validation"]["auc"],
        first_score(data.assign(a=data.a.where(data.site == "north")))["auc"],
    ):
        assert (auc["value"], auc["se"]) == expected


def test_validation_data_need_no_competing_event():
    others = DATA[DATA.status != "Died"].assign(a=lambda data: data.a + 0.01)
    auc = first_score(validate_file=others)["validation"]["auc"]
    assert (auc["value"], auc["se"]) == auc_and_error(others, competing=None)


def test_counts_clusters_and_direction():
    twice = pd.concat([DATA, DATA]).assign(patient=[*range(len(DATA))] * 2)
    clustered = first_score(twice, cluster="patient")["auc"]
    assert (clustered["value"], clustered["se"]) == auc_and_error(DATA)
    counted = first_score(DATA.assign(n=2), weight="n")["auc"]
    assert (counted["value"], counted["se"]) == auc_and_error(twice, cluster="none")
    lower = first_score(DATA.assign(a=-DATA.a), lower="a")["horizons"][2]["auc"]
    assert lower["value"] == pytest.approx(AUCS[9])


def test_rows_with_no_usable_time_are_counted():
    times = DATA.os_years.astype(float)
    times[:3] = [np.nan, -1, -2]
    score = first_score(DATA.assign(os_years=times))
    assert [line.split(" in ")[0] for line in score["left_out"]] == [
        "1 row: no time",
        "2 rows: a negative time",
    ]
    assert (score["auc"]["value"], score["auc"]["se"]) == auc_and_error(DATA[3:])


def test_the_censored_are_in_neither_class_and_a_short_subgroup_has_no_controls():
    ended = DATA[DATA.os_years <= 5]
    gaps = ended.groupby("status").head(1).index
    data = DATA.assign(a=DATA.a.drop(gaps), part=np.where(DATA.os_years < 3, "short", "long"))
    result = study(data, group="part").to_dict()
    score = result["markers"][0]
    assert score["left_out"] == ["3 rows: empty cell in “a” (1 positive, 1 negative)"]
    assert (score["groups"][1]["negatives"], score["groups"][1]["auc"]["value"]) == (0, None)
    assert not any("no subgroup" in text for text in result["notices"])


def test_it_asks_for_a_horizon_and_about_a_level_that_is_not_named():
    with pytest.raises(roc_app.InputError, match="By 5 years: horizon='5'"):
        study(horizon=None)
    with pytest.raises(roc_app.InputError, match="What does “Died” in “status” mean"):
        study(competing=None)
    with pytest.raises(roc_app.InputError, match="Which level of “status” means censored"):
        study(competing=None, negative=None)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"horizon": 0.5}, "no event by 0.5 years: the first is at 1 year"),
        ({"horizon": [5, max(R["time"])]}, "No follow-up goes past"),
        ({"time": "seen"}, "“seen” holds dates"),
        ({"time": "status"}, "both the outcome and the time"),
        ({"time": None}, "needs --time"),
        ({"score": "os_years"}, "is the follow-up time"),
        ({"competing": "Relapse"}, "both the event and a competing event"),
        ({"sampling_weight": "b"}, "cannot be combined"),
    ],
)
def test_what_it_refuses(changes, message):
    with pytest.raises(roc_app.InputError, match=message):
        study(DATA.assign(seen="2020-03-14"), **changes)


def test_it_says_where_few_remain_at_risk():
    late = sorted(R["time"])[-6]
    notice = f"Only {sum(DATA.os_years > late)} rows remained at risk after {late} years"
    assert any(notice in text for text in study(horizon=[5, late]).to_dict()["notices"])
    assert not any("at risk" in text for text in study(horizon=5).to_dict()["notices"])


@pytest.mark.parametrize(
    ("outcome", "time", "name"),
    [
        ("death", "followUpDays", "death by 5 days"),
        ("status", "os_months", "event by 5 months"),
        ("death", "t", "death by time 5"),
    ],
)
def test_the_classes_are_named_in_the_users_words_and_the_time_is_no_score(outcome, time, name):
    data = pd.DataFrame({outcome: 1 * (DATA.status == "Relapse"), time: DATA.os_years, "a": DATA.a})
    result = roc_app.analyze(data, time=time, horizon=5, resampling="never").to_dict()
    assert result["outcome"] == {"name": outcome, "positive": name, "negative": f"no {name}"}
    assert [score["name"] for score in result["markers"]] == ["a"]


def test_a_cross_validated_auc_allows_for_its_folds_at_every_time():
    """No follow-up ends between the two horizons, so they have the same AUC."""
    found = study(score=None, predictor=["a", "b"], horizon=[5, 5 + 1e-9])
    first, second = (each["auc"] for each in found.to_dict()["markers"][0]["horizons"])
    assert second == pytest.approx(first)
    over_time = auc_over_time(found._findings, 0)[5]
    assert (over_time.low, over_time.high) == pytest.approx((first["low"], first["high"]))


@pytest.mark.parametrize("key", ["harrell", "uno"])
def test_a_cross_validated_concordance_allows_for_its_folds(key):
    model = study(score=None, predictor=["a", "b"])
    given = first_score(DATA.assign(a=model._findings.analysis.markers[0].values), score="a")
    plain = given["concordance"][key]
    folded = model.to_dict()["markers"][0]["concordance"][key]
    assert folded["value"] == plain["value"]
    assert folded["low"] < plain["low"] < plain["high"] < folded["high"]
