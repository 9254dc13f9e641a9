"""A model follows the study design in its fit, its folds and its words."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from roc_app import InputError
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.design import Clustered, Independent, SamplingWeights
from roc_app.stats.design.units import Units
from roc_app.stats.regression import Outcomes, Regression
from tests.features.fitting_data import AT_4_YEARS, DATA, SURVEY, R, results, study, words

PREDICTORS = ["x", "z", "site"]


def coefficients(keys, frame=DATA, **options):
    model = results(frame, **options)["model"]
    terms = (model["intercept"], *model["coefficients"].values())
    return np.array([[term[key] for key in keys] for term in terms])


@pytest.mark.parametrize(
    ("name", "design"),
    [
        ("survey_model", SURVEY),
        ("clustered_model", {"cluster": "patient"}),
        ("weighted_model", {"sampling_weight": "w", "cluster": "none"}),
    ],
)
def test_the_fit_equals_svyglm(name, design):
    ours = coefficients(("value", "se"), predictor=PREDICTORS, **design)
    assert ours == pytest.approx(np.array(R[name]), rel=1e-5)


def test_intervals_and_tests_come_close_to_the_jackknifes():
    """With eight clusters, one of which has half the rows, svyglm's errors are far smaller."""
    frame = DATA.assign(patient=np.where(DATA.patient <= 20, 7, DATA.patient % 7))
    keys = ("value", "se", "p", "high")
    value, se, p, high = coefficients(keys, frame, predictor="x", cluster="patient")[1]
    moves = []
    for patient in range(8):
        rest = frame[frame.patient != patient]
        matrix = np.column_stack([np.ones(len(rest)), rest.x])
        fit = Regression(matrix, Outcomes(rest.y.to_numpy() == 1, Independent())).fit
        moves.append(fit.coefficients[1] - value)
    corrected = (high - value) / stats.t.ppf(0.975, 6)
    assert corrected == pytest.approx(np.sqrt(8 / 7 * np.sum(np.square(moves))), rel=0.1)
    assert corrected > 1.15 * se
    assert p == pytest.approx(2 * stats.t.sf(value / corrected, 6))


def test_at_a_horizon_the_fit_equals_riskregression():
    ours = coefficients(("value", "se"), predictor=["x", "z"], cluster="none", **AT_4_YEARS)
    values, errors = np.array(R["horizon_model"]).T
    assert ours[:, 0] == pytest.approx(values, rel=1e-5)
    # R leaves out n / (n - 1), and counts those at risk of censoring a little otherwise.
    assert ours[:, 1] == pytest.approx(errors, rel=0.01)


def test_equal_weights_give_the_plain_coefficients_and_cross_validation():
    options = {"predictor": PREDICTORS, "cluster": "none"}
    plain = results(**options)["model"]
    weighted = results(DATA.assign(w=2.5), sampling_weight="w", **options)["model"]
    for key in ("intercept", "cross_validated_auc", "apparent_auc"):
        assert weighted[key]["value"] == pytest.approx(plain[key]["value"])


def test_folds_keep_clusters_whole_and_spread_both_classes():
    positive = DATA.y.to_numpy() == 1
    design = Clustered(Units.of(len(DATA), DATA.patient.to_numpy()))
    folds = pd.Series(stratified_folds(Outcomes(positive, design), seed=3))
    assert (folds.groupby(DATA.patient).nunique() == 1).all()
    by_class = pd.crosstab(folds, positive).to_numpy()
    assert by_class.shape == (10, 2)
    assert np.ptp(by_class, axis=0).max() <= 4


def test_each_fold_is_fitted_with_its_weights():
    matrix = np.column_stack([np.ones(len(DATA)), DATA.x])
    positive, weights = DATA.y.to_numpy() == 1, DATA.w.to_numpy()
    folds = stratified_folds(Outcomes(positive, SamplingWeights(weights)), seed=1)
    weighted = study(predictor="x", sampling_weight="w", cluster="none")
    risks = weighted._findings.analysis.markers[0].values
    seen = folds != 4
    without = Regression(matrix[seen], Outcomes(positive[seen], SamplingWeights(weights[seen])))
    log_odds = matrix[~seen] @ without.fit.coefficients
    assert risks[~seen] == pytest.approx(1 / (1 + np.exp(-log_odds)))


def test_duplicated_rows_do_not_flatter_the_cross_validated_auc():
    def auc(frame, cluster):
        found = results(frame, predictor=[f"x{i}" for i in range(10)], cluster=cluster)
        return found["model"]["cross_validated_auc"]["value"]

    by_patient, by_row = [], []
    for seed in range(6):
        noise = pd.DataFrame(np.random.default_rng(seed).normal(size=(60, 10))).add_prefix("x")
        people = noise.assign(y=np.arange(60) % 2, patient=np.arange(60))
        copies = people.loc[people.index.repeat(4)].assign(note=np.sin(np.arange(240)))
        by_patient.append(auc(copies, "patient"))
        by_row.append(auc(copies, "none"))
    assert np.mean(by_patient) == pytest.approx(0.5, abs=0.07)
    assert np.mean(by_row) > 0.63


def test_copies_of_an_event_count_once_and_mere_neighbours_count_each():
    random = np.random.default_rng(0)
    matrix = np.column_stack([np.ones(400), random.normal(size=(400, 3))])
    positive = random.random(400) < 0.25
    events = Regression(matrix, Outcomes(positive, Independent())).effective_events
    assert events == positive.sum()
    person = np.arange(400).repeat(5)
    copies = Outcomes(positive[person], Clustered(Units.of(2000, person)))
    assert Regression(matrix[person], copies).effective_events == pytest.approx(events, rel=0.15)
    hospitals = Outcomes(positive, Clustered(Units.of(400, np.arange(400) % 40)))
    assert Regression(matrix, hospitals).effective_events == pytest.approx(events, rel=0.25)


def test_the_notice_of_few_events_is_not_silenced_by_copies():
    people = DATA.head(60).assign(patient=np.arange(60))
    copies = people.loc[people.index.repeat(5)].assign(note=np.sin(np.arange(300)))
    notices = study(copies, predictor=PREDICTORS, cluster="patient").notices
    events = 5 * people.y.value_counts().min()
    assert any(f"few events: {events}, which under the study design" in text for text in notices)


@pytest.mark.parametrize(
    ("frame", "options", "reason"),
    [
        (DATA, AT_4_YEARS | {"predictor": ["x", "years"], "cluster": "none"}, "follow-up time"),
        (DATA.assign(patient=DATA.patient % 4), {}, "too few clusters.*can bear 2"),
        (DATA.assign(y=DATA.y * (DATA.patient % 10 < 2), patient=DATA.patient % 10), {}, "only 2"),
    ],
)
def test_a_model_that_the_design_cannot_bear_is_refused(frame, options, reason):
    with pytest.raises(InputError, match=reason):
        study(frame, **{"predictor": PREDICTORS, "cluster": "patient"} | options)


def test_methods_say_how_the_model_followed_the_design():
    text = words(predictor=PREDICTORS, **SURVEY)
    for phrase in ("sandwich", "fit used the sampling weights", "same patient in one fold"):
        assert phrase in text
    text = words(predictor=PREDICTORS, cluster="none", **AT_4_YEARS)
    assert "by 4 years”, with inverse probability of censoring weights" in text
    assert "in one fold" not in text


def test_rows_that_were_censored_early_are_no_part_of_the_sample_size():
    known = (DATA.died == 1) | (DATA.years > 4)
    assert results(predictor="x", cluster="none", **AT_4_YEARS)["model"]["rows"] == known.sum()
