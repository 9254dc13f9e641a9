"""The binormal fit, against R's ordinal::clm and Hanley and McNeil's published one."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.optimize import minimize
from scipy.special import ndtr, ndtri

import roc_app
from roc_app.errors import InputError
from roc_app.stats.binormal import fit_binormal
from roc_app.stats.settings import Settings
from tests.features.derived import first_score, notices, people, prose, study_of
from tests.support import binormal

FITS = json.loads((Path(__file__).parents[1] / "reference/binormal.json").read_text("utf-8"))


def counted(negatives, positives):
    ratings = range(1, len(negatives) + 1)
    data = {"y": np.repeat([0, 1], len(ratings)), "s": [*ratings] * 2, "n": negatives + positives}
    return pd.DataFrame(data)


def fit_of(data, **options):
    return first_score(data, smooth=True, resampling="never", **options)["binormal"]


# Radiology 1982;143:29-36, table I.
CT = counted([33, 6, 6, 11, 2], [3, 2, 2, 11, 33])
CT_ROWS = CT.loc[CT.index.repeat(CT.n), ["y", "s"]].reset_index(drop=True)


@pytest.mark.parametrize("expected", FITS["fits"])
def test_it_agrees_with_r(expected):
    fit = fit_of(counted(expected["negatives"], expected["positives"]), weight="n")
    for key in ("a", "b", "auc"):
        assert fit[key]["value"] == pytest.approx(expected[key], rel=1e-6)
        assert fit[key]["se"] == pytest.approx(expected[f"{key}_se"], rel=1e-5)
    chi_square = fit["fit"]["chi_square"] if fit["fit"] else 0
    assert chi_square == pytest.approx(expected["chi_square"], abs=1e-6)


def test_the_published_fit_is_in_the_paper_and_over_the_points(tmp_path):
    study = study_of(CT, weight="n", smooth=True)
    assert "(a = 1.657, b = 0.713) had an AUC of 0.911" in prose(study, tmp_path)
    assert notices(study) == ""
    lines = [line.get_data() for line in study.plot("roc", Figure().subplots()).lines]
    x, y = max(lines, key=lambda line: len(line[0]))
    assert y == pytest.approx(ndtr(1.657 + 0.713 * ndtri(x)), abs=0.001)
    assert pytest.approx(np.array([2, 13, 19, 25]) / 58) in [np.array(x) for x, _ in lines]


def test_rows_counts_and_direction_make_no_difference():
    expected = fit_of(CT, weight="n")
    assert fit_of(CT_ROWS) == expected
    assert fit_of(CT_ROWS.assign(s=-CT_ROWS.s), lower="s") == expected


def test_runs_give_the_maximum_over_every_value():
    ill, scores = binormal(14, 16, seed=3)
    in_order = ill[np.argsort(-scores)]

    def loss(parameters):
        a, log_b, first = parameters[:3]
        z = np.concatenate(
            [[-np.inf], first + np.append(0, np.exp(parameters[3:]).cumsum()), [np.inf]]
        )
        chances = np.where(in_order, np.diff(ndtr(a + np.exp(log_b) * z)), np.diff(ndtr(z)))
        return -np.log(chances).sum()

    a, log_b = minimize(loss, [1, 0, -2.5, *[-2] * 28]).x[:2]
    fit = fit_binormal(roc_app.evaluate(ill, scores).curve, Settings())
    assert (fit.a.value, fit.b.value) == pytest.approx((a, np.exp(log_b)), abs=0.001)


def test_a_large_continuous_sample_recovers_its_parameters():
    ill, scores = binormal(20_000, 30_000, shift=1.5)
    fit = fit_binormal(roc_app.evaluate(ill, np.exp(scores)).curve, Settings())
    assert (fit.a.value, fit.b.value) == pytest.approx((1.5, 1), abs=0.03)
    assert (fit.categories, fit.test.df) == (200, 7)


def test_sparse_tables_are_fitted_unless_they_have_no_maximum():
    random, reasons = np.random.default_rng(0), []
    for _ in range(150):
        counts = random.poisson(random.choice([0.5, 3, 50], (2, 5))) + np.eye(2, 5, dtype=int)
        result = roc_app.evaluate(np.repeat([0, 1], 5), [*range(5)] * 2, weights=counts.ravel())
        try:
            assert fit_binormal(result.curve, Settings()).auc.se > 0
        except InputError as error:
            reasons.append(str(error))
    assert len(reasons) < 40
    assert not any("settle" in reason for reason in reasons)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (counted([20, 5], [4, 18]), "three or more categories"),
        (counted([20, 5, 0], [0, 4, 18]), "no finite maximum"),
        (counted([20, 5, 3, 0], [4, 0, 0, 18]), "no finite maximum"),
        (counted([10, 10, 5, 2], [0, 0, 4, 18]), "no finite maximum"),
    ],
)
def test_a_refusal_keeps_the_other_results(data, reason):
    study = study_of(data, weight="n", smooth=True)
    score = study.to_dict()["markers"][0]
    assert reason in notices(study)
    assert reason in score["binormal"]["auc"]["reason"]
    assert score["auc"]["value"] > 0.5


def test_a_poor_fit_and_a_hook_are_pointed_out():
    poor = counted([60, 5, 40, 5, 10], [10, 30, 5, 40, 35])
    assert "fits “s” poorly" in notices(study_of(poor, weight="n", smooth=True))
    hooked = study_of(counted([5, 40, 40, 10, 2], [25, 15, 12, 15, 40]), weight="n", smooth=True)
    fit = hooked.to_dict()["markers"][0]["binormal"]
    specificity = 1 - ndtr(fit["a"]["value"] / (1 - fit["b"]["value"]))
    assert f"under the chance line at a specificity below {specificity:.1%}" in notices(hooked)


def test_a_misfit_too_small_to_see_is_not_called_poor():
    fitted = np.diff(ndtr([[-9, -0.5, 0.3, 1, 1.7, 9], [-9, -1.7, -0.9, -0.2, 0.5, 9]]))
    counts = (fitted + np.array([0, 0.004, -0.004, 0, 0])) * 1e7
    study = study_of(counted(*counts.astype(int).tolist()), weight="n", smooth=True)
    assert study.to_dict()["markers"][0]["binormal"]["fit"]["p"] < 0.001
    assert notices(study) == ""


def test_copies_in_a_cluster_add_no_precision():
    plain = fit_of(CT_ROWS)
    for copies in (1, 3):
        fit = fit_of(pd.concat([CT_ROWS.assign(id=CT_ROWS.index)] * copies), cluster="id")
        for key in ("a", "b", "auc"):
            assert fit[key]["se"] == pytest.approx(plain[key]["se"], rel=0.01 * (copies - 1) + 1e-6)
    assert fit["fit"] is None


def test_the_scale_of_sampling_weights_makes_no_difference():
    plain = fit_of(CT_ROWS)["auc"]
    weighted = fit_of(CT_ROWS.assign(w=250.5), sampling_weight="w")["auc"]
    assert weighted["value"] == pytest.approx(plain["value"])
    assert weighted["se"] == pytest.approx(plain["se"], rel=0.01)


def test_each_subgroup_has_its_own_fit():
    data = people()
    group = first_score(data, smooth=True, group="site", resampling="never")["groups"][1]
    assert group["binormal"] == fit_of(data[data.site == 2])


def test_follow_up_time_has_no_fit_and_says_so():
    data = people().assign(months=np.arange(200) % 50 + 1)
    study = study_of(data, smooth=True, time="months", horizon=30, resampling="never")
    assert "no binormal fit: it is not available with follow-up time" in notices(study)
