"""Subgroups, classes, ranking, calibration and paired calls follow the study design."""

import numpy as np
import pytest
from scipy import stats

from roc_app import InputError
from roc_app.stats.design import Clustered, SamplingWeights
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.design.follow_up import FollowUp
from roc_app.stats.design.units import Units
from roc_app.stats.evaluation import evaluate_clean
from roc_app.stats.mcnemar import compare_at_cutoffs
from roc_app.stats.multiclass import multiclass_auc, sort_each
from roc_app.stats.paired import Paired
from roc_app.stats.ranking import rank_markers
from roc_app.stats.settings import Settings
from tests.features.fitting_data import AT_4_YEARS, DATA, SURVEY, R, results, study, words

CLASSES = {"outcome": "grade", "positive": "low", "class": ["low=p_low", "mid=p_mid", "high=risk"]}
SURVEY_DF = 40 - 3
POSITIVE = DATA.y.to_numpy() == 1
CLUSTERS = Clustered(Units.of(len(DATA), DATA.patient.to_numpy()))
SURVEY_DESIGN = SamplingWeights(
    DATA.w.to_numpy(), Units.of(len(DATA), DATA.patient.to_numpy(), DATA.region.to_numpy())
)


def value_and_se(estimate):
    return [estimate["value"], estimate["se"]]


def test_subgroups_that_share_clusters_are_compared_on_their_joint_covariance():
    (marker,) = results(score="x", group="site", **SURVEY)["markers"]
    aucs, covariance = (np.array(R["subgroups"][key]) for key in ("values", "covariance"))
    pairs = np.array([[1, -1, 0], [1, 0, -1], [0, 1, -1]])
    for found, pair in zip(marker["group_comparisons"], pairs, strict=True):
        gap, se = pair @ aucs, np.sqrt(pair @ covariance @ pair)
        assert value_and_se(found["difference"]) == pytest.approx([gap, se], rel=1e-6)
        assert found["p"] == pytest.approx(2 * stats.t.sf(abs(gap) / se, SURVEY_DF), rel=1e-5)
    on_logits = pairs[:2] / (aucs * (1 - aucs))
    gaps = pairs[:2] @ np.log(aucs / (1 - aucs))
    wald = gaps @ np.linalg.solve(on_logits @ covariance @ on_logits.T, gaps)
    assert marker["group_overall"]["chi_square"] == pytest.approx(wald, rel=1e-6)
    assert sum(group["positives"] for group in marker["groups"]) == DATA.y.sum()


def pairwise_auc(frame):
    gaps = frame.x[frame.y == 1].to_numpy()[:, None] - frame.x[frame.y == 0].to_numpy()
    return np.mean((gaps > 0) + (gaps == 0) / 2)


def test_left_and_right_eyes_match_a_jackknife_of_patients():
    random = np.random.default_rng(1)
    eyes = DATA.loc[DATA.index[:80].repeat(2)].assign(eye=["left", "right"] * 80)
    eyes = eyes.assign(patient=eyes.index, x=eyes.x + 0.4 * random.normal(size=160))
    eyes = eyes.reset_index(drop=True)
    eyes.loc[[3, 40], "x"] = np.nan
    (marker,) = results(eyes, score="x", group="eye", cluster="patient", as_is="eye")["markers"]
    scored = eyes.dropna()
    gaps = [
        pairwise_auc(rest[rest.eye == "left"]) - pairwise_auc(rest[rest.eye == "right"])
        for rest in (scored[scored.patient != patient] for patient in range(80))
    ]
    se = marker["group_comparisons"][0]["difference"]["se"]
    assert se == pytest.approx(np.sqrt(79 * np.var(gaps)), rel=0.03)
    assert se < 0.7 * np.hypot(*(group["auc"]["se"] for group in marker["groups"]))


def test_subgroups_of_different_clusters_add_their_variances():
    (marker,) = results(score="x", group="region", cluster="patient")["markers"]
    first, second, _ = (group["auc"]["se"] for group in marker["groups"])
    se = marker["group_comparisons"][0]["difference"]["se"]
    assert se == pytest.approx(np.hypot(first, second))


def test_a_surveys_subgroups_of_few_clusters_have_few_degrees_of_freedom():
    frame = DATA.assign(town=DATA.patient % 8)
    pair = results(frame, score="x", group="town", **SURVEY)["markers"][0]["group_comparisons"][0]
    gap, se = value_and_se(pair["difference"])
    # Each has five clusters, of unequal weight.
    assert stats.t.ppf(0.975, 8) <= (pair["difference"]["high"] - gap) / se <= stats.t.ppf(0.975, 3)


def test_a_reader_study_claims_no_test_of_subgroups_and_refuses_models_and_rankings():
    cases = DATA.head(60).assign(case=np.arange(60)).drop(columns="patient")
    readings = cases.loc[cases.index.repeat(3)].assign(reader=["A", "B", "C"] * 60)
    readings["x"] += np.random.default_rng(0).normal(size=180)
    design = {"reader": "reader", "cluster": "case"}
    text = words(readings, score="x", group="site", **design)
    assert "their AUCs could not be compared" in text
    assert "Wald’s test" not in text
    for options in ({"rank": True}, {"predictor": "x"}):
        with pytest.raises(InputError, match="in a reader study"):
            results(readings, **options, **design)


def test_the_classes_follow_the_survey():
    found = results(**CLASSES | SURVEY)["multiclass"]
    grades = DATA.grade.map({"low": 0, "mid": 1, "high": 2}).to_numpy()
    scores = list(DATA[["p_low", "p_mid", "risk"]].to_numpy().T)
    areas = multiclass_auc(grades, sort_each(scores), SURVEY_DESIGN, Settings())
    assert [areas.macro.value, areas.hand_till.value] == pytest.approx(R["classes"]["values"])
    errors = np.sqrt(np.diag(R["classes"]["covariance"]))
    assert [areas.macro.se, areas.hand_till.se] == pytest.approx(errors)
    assert found["macro_auc"]["low"] == pytest.approx(areas.macro.low)
    assert {c["name"]: c["rows"] for c in found["classes"]} == DATA.grade.value_counts().to_dict()


def test_classes_are_refused_under_follow_up():
    with pytest.raises(InputError, match="classes cannot be judged with follow-up"):
        results(time="years", horizon=4, cluster="none", **CLASSES)


def test_calibration_equals_survey():
    found = evaluate_clean(POSITIVE, DATA.risk.to_numpy(), SURVEY_DESIGN, False, Settings())
    calibration = found.calibration()
    for key in ("intercept", "slope", "observed_expected", "brier"):
        estimate = getattr(calibration, key)
        assert [estimate.value, estimate.se] == pytest.approx(R[key], rel=1e-5)


def test_certain_risks_do_not_move_the_slopes_error():
    risks = DATA.risk.where(DATA.index % 7 > 0, 1.0).to_numpy()
    slopes = [
        evaluate_clean(POSITIVE, scores, SURVEY_DESIGN, False, Settings()).calibration().slope
        for scores in (risks, np.where(risks == 1, np.nan, risks))
    ]
    assert [slopes[0].se, slopes[0].low] == pytest.approx([slopes[1].se, slopes[1].low])


def test_paired_calls_have_surveys_error_and_the_jackknifes_interval(monkeypatch):
    scores = [DATA.risk.to_numpy(), DATA.other.to_numpy()]

    def difference(design):
        paired = Paired(POSITIVE, scores, [False, False], design, Settings())
        return compare_at_cutoffs(paired, 0, 1, (0.4, 0.5)).sensitivity

    found = difference(SURVEY_DESIGN)
    assert [found.value, found.se] == pytest.approx(R["sensitivity_difference"])
    found = difference(CLUSTERS)
    leads = (1.0 * (DATA.risk >= 0.4) - (DATA.other >= 0.5))[POSITIVE]
    patients = DATA.patient[POSITIVE]
    moves = np.array([leads[patients != one].mean() - found.value for one in patients.unique()])
    se = np.sqrt(moves @ moves * len(moves) / (len(moves) - 1))
    jackknifes = found.value + stats.t.ppf(0.975, 39) * se
    # These calls seldom disagree, so the score interval reaches further.
    assert found.high > jackknifes
    monkeypatch.setattr("roc_app.stats.mcnemar._wider_of", lambda by_variance, _: by_variance)
    assert difference(CLUSTERS).high == pytest.approx(jackknifes)


def test_the_observed_risk_at_a_horizon_is_kaplan_meiers():
    same_for_all = DATA.assign(risk=0.4 + 1e-9 * DATA.x)
    (marker,) = results(same_for_all, score="risk", cluster="none", **AT_4_YEARS)["markers"]
    ratio = marker["calibration"]["observed_expected"]["value"]
    assert ratio == pytest.approx(R["died_by_4"] / 0.4)


def test_a_risk_is_calibrated_at_the_first_horizon_only():
    options = AT_4_YEARS | {"horizon": [4, 2], "cluster": "none"}
    (marker,) = results(predictor="x", **options)["markers"]
    assert {at["time"]: "calibration" in at for at in marker["horizons"]} == {4: True, 2: False}
    benefits = {at["time"]: at["cutoff"]["net_benefit"]["value"] for at in marker["horizons"]}
    assert benefits[4] > 0
    assert benefits[2] is None


def test_there_is_no_calibration_without_those_who_had_a_competing_event():
    frame = DATA.assign(died=DATA.died * np.where(DATA.index % 4, 1, 2))
    options = AT_4_YEARS | {"negative": "0", "competing": "2", "score": "risk", "cluster": "none"}
    assert "Calibration slope" in words(frame, **options)
    text = words(frame, event_free_controls=True, **options)
    assert "Calibration and net benefit are not available" in text
    assert "assessed for calibration" not in text
    assert "Net benefit" not in text


def test_there_is_no_net_benefit_without_those_who_had_a_competing_event():
    frame = DATA.assign(died=DATA.died * np.where(DATA.index % 4, 1, 2))
    options = AT_4_YEARS | {"negative": "0", "competing": "2", "score": "risk", "cluster": "none"}
    (marker,) = results(frame, **options)["markers"]
    assert marker["cutoff"]["net_benefit"]["value"] > 0
    (marker,) = results(frame, event_free_controls=True, **options)["markers"]
    assert marker["cutoff"]["net_benefit"]["value"] is None
    with pytest.raises(InputError, match="not available with event-free controls"):
        results(frame, event_free_controls=True, net_benefit="0.2", **options)


@pytest.mark.parametrize(
    "design",
    [
        CLUSTERS,
        SURVEY_DESIGN,
        Censoring(FollowUp(DATA.years.to_numpy(), DATA.died.to_numpy()), horizon=4),
    ],
)
def test_each_ranked_marker_has_the_auc_and_interval_that_it_has_as_a_score(design):
    positive = design.positive if isinstance(design, Censoring) else POSITIVE
    markers = [DATA.x, DATA.z, 1.0 * positive, -1.0 * positive, 0 * DATA.x, DATA.x.clip(lower=1.5)]
    markers += [DATA.x.where(DATA.z > -1), DATA.risk.where(DATA.z > -1), DATA.other]
    markers = [np.asarray(scores) for scores in markers]
    lack_a_class = [np.where(positive, DATA.x, np.nan), np.full(len(DATA), np.nan)]
    ranking = rank_markers(positive, markers + lack_a_class, design, Settings())
    assert np.isnan(ranking.auc[-2:]).all()
    for index, scores in enumerate(markers):
        alone = evaluate_clean(positive, scores, design, False, Settings())
        expected = np.array([alone.auc.value, alone.auc.low, alone.auc.high, alone.auc.se], float)
        ranked = [part[index] for part in (ranking.auc, ranking.low, ranking.high, ranking.se)]
        assert ranked == pytest.approx(expected, abs=1e-9, nan_ok=True)
        assert (ranking.positives[index], ranking.negatives[index]) == alone.curve.sizes


def test_markers_of_one_class_have_no_auc():
    nobody = np.zeros(len(DATA), dtype=bool)
    assert np.isnan(rank_markers(nobody, [DATA.x.to_numpy()], CLUSTERS, Settings()).auc).all()


def test_the_rank_test_is_the_jackknifes():
    (p,) = rank_markers(POSITIVE, [DATA.risk.to_numpy()], CLUSTERS, Settings()).p
    ranks = DATA.risk.rank()

    def gap(rows):
        return ranks[rows & POSITIVE].mean() - ranks[rows & ~POSITIVE].mean()

    whole = gap(DATA.patient > 0)
    moves = np.array([gap(DATA.patient != patient) - whole for patient in range(1, 41)])
    t = whole / np.sqrt(40 / 39 * moves @ moves)
    assert stats.t.isf(p / 2, 39) == pytest.approx(t, rel=0.005)


def test_the_ranking_has_surveys_rank_test_and_none_of_the_designs_columns(monkeypatch):
    # survey makes no correction for leverage.
    monkeypatch.setattr("roc_app.stats.sandwich.MOST_LEVERAGE", 0)
    ranking = {row["name"]: row for row in results(rank=True, **SURVEY)["ranking"]}
    p = 2 * stats.t.sf(R["rank_test_t"], SURVEY_DF)
    assert ranking["risk"]["auc"]["p"] == pytest.approx(p, rel=1e-6)
    assert not {"patient", "region", "w"} & set(ranking)
    followed = study(rank=True, cluster="none", **AT_4_YEARS).to_dict()["ranking"]
    assert "years" not in {row["name"] for row in followed}


@pytest.mark.parametrize("design", [SURVEY, AT_4_YEARS | {"cluster": "none"}])
def test_no_method_for_independent_rows_is_named(design):
    text = words(score="risk", predictor=["x", "z"], group="site", rank=True, **design)
    assert "joint covariance" in text
    named = ("unpaired DeLong", "Cochran", "Mann-Whitney", "McNemar", "Tango")
    assert [name for name in named if name in text] == []
