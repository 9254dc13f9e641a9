"""Logarithms, splines, Firth's fit, ridge and imputation, against R and brute force."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import roc_app
from roc_app import InputError
from roc_app.core.cohort import build_cohort
from roc_app.core.fitting import ModelChoices, fit_model
from roc_app.core.fitting.predictors import usable_predictors
from roc_app.core.fitting.recipe import ModelRows, cross_validate, learn
from roc_app.progress import Cancelled
from roc_app.stats import firth, ridge
from roc_app.stats.cross_validation import stratified_folds
from roc_app.stats.design import Independent, SamplingWeights
from roc_app.stats.regression import Outcomes, standardized
from roc_app.stats.settings import Settings

R = json.loads((Path(__file__).parents[1] / "reference/recipes.json").read_text("utf-8"))
DATA = pd.DataFrame(R["data"])
SMALL = DATA.head(80)
SEPARATING = ["age", "sign", "site"]
GAPPY = DATA.assign(bmi=DATA.bmi.mask(DATA.index % 5 == 0), site=DATA.site.mask(DATA.index < 20))


def study(frame=DATA, **options):
    return roc_app.analyze(frame, outcome="y", positive="1", resampling="never", **options)


def model(frame=DATA, **options):
    return study(frame, **options).to_dict()["model"]


def terms(found, key="value"):
    return [term[key] for term in (found["intercept"], *found["coefficients"].values())]


def words(found):
    return " ".join(f"{found.summary()} {found.paper()}".split())


def ends(estimate):
    return [estimate["value"], estimate["low"], estimate["high"]]


@pytest.mark.parametrize(("key", "rows"), [("four_knots", 260), ("three_knots", 120)])
def test_a_spline_and_a_logarithm_equal_rms(key, rows):
    found = model(DATA.head(rows), predictor=["bmi", "marker"], spline="bmi", log="marker")
    spline, expected = found["splines"]["bmi"], R[key]
    assert [spline["knots"], spline["quartiles"]] == [expected["knots"], expected["quartiles"]]
    assert terms(found) == pytest.approx(expected["coefficients"], rel=1e-6)
    assert ends(spline["odds_ratio"]) == pytest.approx(expected["odds_ratio"], rel=1e-5)
    for test, by_rms in zip(("overall", "non_linearity"), expected["tests"], strict=True):
        assert list(spline[test].values()) == pytest.approx(by_rms, rel=1e-4)
    assert list(found["odds_ratios"]) == ["log2(marker)"]


def test_a_reader_can_apply_the_printed_equation():
    found = study(predictor=["marker", "age"], spline="marker", log="marker", apparent=True)
    lines = found.summary().split("Equation\n")[1].replace("−", "-").splitlines()[1:6]
    intercept, *slopes, of_age = (float(line.split()[1]) for line in lines)
    k = np.log2([float(knot) for knot in re.split(r"\s{2,}", lines[1])[-1].split(";")])
    x = np.log2(DATA.marker.to_numpy())
    c = [np.maximum(x - knot, 0) ** 3 for knot in k]
    curved = [
        (c[j] - (c[2] * (k[3] - k[j]) - c[3] * (k[2] - k[j])) / (k[3] - k[2])) / (k[3] - k[0]) ** 2
        for j in (0, 1)
    ]
    risks = special.expit(intercept + np.dot(slopes, [x, *curved]) + of_age * DATA.age.to_numpy())
    assert risks == pytest.approx(found._findings.analysis.markers[0].values, rel=1e-5)


def test_a_spline_of_a_marker_that_is_often_at_its_limit_keeps_its_knots():
    floored = DATA.assign(marker=DATA.marker.clip(lower=DATA.marker.quantile(0.55)))
    knots = model(floored, predictor="marker", spline="marker")["splines"]["marker"]["knots"]
    assert len(set(knots)) == 4


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"predictor": "sign", "log": "sign"}, r"“sign” is 0 or below in \d+ rows"),
        ({"predictor": "sign", "spline": "sign"}, "varies too little for a spline"),
        ({"predictor": "site", "log": "site"}, "holds categories"),
        (
            {"predictor": "zero", "log": "zero", "validate_rows": "site=west"},
            "In the validation data: “zero” is 0 or below in 1 row,",
        ),
        ({"predictor": SEPARATING}, "(?s)separation.*Use Firth’s fit: penalty='firth'"),
    ],
)
def test_what_cannot_be_fitted_says_why(options, reason):
    frame = DATA.assign(zero=DATA.marker.mask(DATA.index == DATA.site.eq("west").idxmax(), 0))
    with pytest.raises(InputError, match=reason):
        study(frame, **options)


def test_odds_ratios_are_per_a_round_step():
    frame = DATA.assign(
        age=DATA.age.astype(str) + " years",
        marker=DATA.marker.astype(str) + " pg/mL",
        share=DATA.bmi / 40,
        heavy=(DATA.w > 3) * 1,
    )
    found = study(frame, predictor=["age", "marker", "share", "heavy"])
    fit = found.to_dict()["model"]
    per_step = fit["odds_ratios_per_step"]
    assert [ratio["step"] for ratio in per_step.values()] == [10, 1000, 0.1, 1]
    for name, ratio in per_step.items():
        assert ends(ratio) == pytest.approx(np.power(ends(fit["odds_ratios"][name]), ratio["step"]))
    shown = "{:.3g} \\({:.3g}0? to {:.3g}\\)".format(*ends(per_step["marker"]))
    assert re.search(f"marker, per 1,000 pg/mL .* {shown}", found.summary())
    assert "age, per 10 years" in words(found)
    assert "share, per 0.1 " in words(found)


def test_firths_fit_equals_brglm2():
    found = model(SMALL, predictor=SEPARATING, penalty="firth")
    assert np.transpose([terms(found), terms(found, "se")]) == pytest.approx(np.array(R["firth"]))


def test_firths_fit_in_a_survey_is_weighted_and_has_no_profile_intervals():
    found = study(predictor=SEPARATING, penalty="firth", sampling_weight="w")
    fit = found.to_dict()["model"]
    assert terms(fit) == pytest.approx(np.array(R["firth_weighted"])[:, 0])
    assert set(terms(fit, "low") + terms(fit, "p") + terms(fit, "se")) == {None}
    assert "holds only for independent rows" in found.paper()


@pytest.mark.parametrize("separates_all", [False, True])
def test_firths_intervals_and_p_profile_the_penalized_likelihood(separates_all):
    frame = SMALL.assign(x=(SMALL.age - 60) / 10 + 5 * separates_all * SMALL.y)
    fit = model(frame, predictor=["x", "sign"], penalty="firth")
    matrix, best = np.column_stack([np.ones(80), frame.x, frame.sign]), np.array(terms(fit))

    def deviance(coefficients):
        log_odds = matrix @ coefficients
        information = matrix.T * special.expit(log_odds) * special.expit(-log_odds) @ matrix
        likelihood = frame.y.to_numpy() @ log_odds - np.logaddexp(0, log_odds).sum()
        return -2 * likelihood - np.linalg.slogdet(information)[1]

    def rise(place, value):
        rest = np.delete(best, place)
        least = optimize.minimize(lambda rest: deviance(np.insert(rest, place, value)), rest)
        return least.fun - deviance(best)

    for place in range(3):
        for end in ("low", "high"):
            assert rise(place, terms(fit, end)[place]) == pytest.approx(3.841459, abs=1e-3)
        assert terms(fit, "p")[place] == pytest.approx(stats.chi2.sf(rise(place, 0), 1), rel=1e-3)


def test_a_capped_profile_search_is_said(monkeypatch):
    monkeypatch.setattr("roc_app.stats.firth.MAX_PROFILE_STEPS", 1)
    found = study(SMALL, predictor=SEPARATING, penalty="firth")
    assert found.to_dict()["model"]["odds_ratios"]["sign"]["high"] is None
    assert re.search(r"sign +[\d.]+ \(the profile search reached its cap\)", found.summary())


def test_a_corrected_intercept_gives_the_observed_mean_risk():
    rare = DATA[(DATA.y == 0) | (DATA.y.cumsum() <= 9)]
    options = {"predictor": ["age", "bmi", "site"], "apparent": True}
    plain, corrected = (study(rare, penalty=name, **options) for name in ("firth", "flic"))
    pulled, right = (s._findings.analysis.markers[0].values.mean() for s in (plain, corrected))
    assert right == pytest.approx(rare.y.mean())
    assert f"average {pulled:.1%}, and {right:.1%} were positive" in " ".join(plain.notices)
    assert "towards a half" not in words(corrected)
    assert terms(corrected.to_dict()["model"])[1:] == terms(plain.to_dict()["model"])[1:]


def test_a_fold_that_lacks_a_category_still_has_firths_fit():
    frame = SMALL.assign(site=SMALL.site.mask(SMALL.index == 3, "south"))
    found = study(frame, predictor=["age", "site"], penalty="firth")
    assert found.to_dict()["markers"][0]["excluded"] == 0
    assert "no finite fit" not in words(found)


@pytest.mark.parametrize("key", ["ridge", "ridge_weighted", "ridge_wide"])
def test_ridge_equals_glmnet(key):
    raw = np.array(R["wide"] if key == "ridge_wide" else DATA[["age", "marker", "bmi", "sign"]])
    design = SamplingWeights(DATA.w.to_numpy()) if key == "ridge_weighted" else Independent()
    outcomes = Outcomes(DATA.y.to_numpy()[: len(raw)] == 1, design)
    matrix, scaling = standardized(list(raw.T), outcomes.weights)
    tried = ridge.penalties_to_try(events=100, predictors=4)
    path = ridge.path(matrix, outcomes, tried)
    for penalty, expected in zip(R[key]["penalties"], R[key]["coefficients"], strict=True):
        fit = ridge.RidgeRegression(matrix, outcomes, penalty=penalty).fit
        assert scaling.to_users_units @ fit.coefficients == pytest.approx(expected, rel=1e-5)
        assert path[:, tried.index(penalty)] == pytest.approx(fit.coefficients, abs=1e-3)


def test_the_ridge_penalty_has_the_least_inner_deviance():
    names = ["age", "marker", "bmi"]
    raw, positive = DATA[names].to_numpy(), DATA.y.to_numpy() == 1
    folds = stratified_folds(Outcomes(positive, Independent()), 1, 5)

    def loss(penalty, fold):
        seen = folds != fold
        scaled = (raw - raw[seen].mean(axis=0)) / raw[seen].std(axis=0)

        def of(rows, b):
            log_odds = b[0] + scaled[rows] @ b[1:]
            return np.sum(np.logaddexp(0, log_odds) - positive[rows] * log_odds)

        best = optimize.minimize(lambda b: of(seen, b) + penalty / 2 * b[1:] @ b[1:], np.zeros(4))
        return of(~seen, best.x)

    tried = ridge.penalties_to_try(min(positive.sum(), (~positive).sum()), 3)
    best = min(tried, key=lambda penalty: sum(loss(penalty, f) for f in range(5)))
    assert model(predictor=names, penalty="ridge")["ridge_penalty"] == best
    assert best in tried[1:-1]


def test_ridge_takes_more_predictors_than_rows_and_gives_no_intervals():
    positive = np.arange(40) % 4 == 0
    markers = np.random.default_rng(0).normal(size=(40, 60)) + 0.6 * positive[:, None]
    frame = pd.DataFrame(markers).add_prefix("m")
    with pytest.raises(InputError, match=r"(?s)too few events.*penalty='ridge'"):
        study(frame.assign(y=positive * 1), predictor=list(frame))
    fit = model(frame.assign(y=positive * 1), predictor=list(frame), penalty="ridge")
    assert fit["cross_validated_auc"]["value"] > 0.9
    assert set(terms(fit, "low") + terms(fit, "p") + terms(fit, "se")) == {None}


def test_imputation_is_offered_where_many_rows_would_go():
    found = study(GAPPY, predictor=["bmi", "site"])
    assert "68 of 260 rows (26.2%) lack a predictor" in " ".join(found.notices)
    assert "with no imputation" in found.paper()
    assert "get no risk" not in " ".join(study(GAPPY, predictor="site").notices)


def test_validation_data_get_the_development_datas_imputed_values():
    frame = GAPPY.assign(part=np.where(DATA.index < 200, "old", "new"))
    frame.loc[251, "site"] = "south"
    old = frame[:200]
    values = {"bmi": old.bmi.median(), "site": old.site.mode()[0]}
    options = {"predictor": ["bmi", "site"], "validate_rows": "part=new"}
    found = study(frame, impute=True, **options)
    ours, by_hand = found.to_dict(), study(frame.fillna(values), **options).to_dict()
    assert terms(ours["model"]) == pytest.approx(terms(by_hand["model"]))
    assert ours["markers"][0]["validation"]["auc"] == by_hand["markers"][0]["validation"]["auc"]
    assert ours["imputation"] == {"rows": 56, "counts": {"bmi": 40, "site": 20}, "values": values}
    assert ours["validation_imputation"]["counts"] == {"bmi": 12, "site": 0}
    # A category that the model has not seen is no missing value.
    assert "12 of 59 validation rows (20.3%): bmi in 12." in words(found)
    assert f"site 20 {values['site']}" in words(found)
    assert not re.search("no imputation|complete rows", words(found))


def test_a_result_under_its_limit_is_never_imputed_as_typical():
    frame = GAPPY.assign(marker=DATA.marker.astype(str).mask(DATA.marker < 200, "<LOD"))
    fit = model(frame, predictor=["bmi", "marker"], impute=True, beyond_limit="omit")
    assert fit["rows"] == (DATA.marker >= 200).sum()


def parts_of(frame, **options):
    """The cohort and the choices that the app fits."""
    analysis = study(frame, **options)._findings.analysis
    choices = ModelChoices.of(analysis.spec, analysis.spec.models[0])
    return build_cohort(analysis.table, analysis.spec), choices


@pytest.mark.parametrize("penalty", [None, "firth", "flic", "ridge"])
@pytest.mark.parametrize("forms", [{}, {"spline": "bmi", "log": "marker", "impute": True}])
def test_nothing_of_a_held_out_fold_reaches_its_model(penalty, forms):
    """Whatever becomes of a row's outcome and of the rest of its fold, its risk stays."""
    options = {"predictor": ["bmi", "marker", "site"], "penalty": penalty, **forms}
    cohort, choices = parts_of(GAPPY.head(120), **options)
    columns, usable = usable_predictors(cohort, choices)
    rows = ModelRows(columns, Outcomes(cohort.positive[usable], Independent()))
    folds = stratified_folds(rows.outcomes, seed=1, most=3)
    watched = (folds == 0) & (np.arange(len(folds)) < 25)
    others = (folds == 0) & ~watched
    changed = ModelRows(
        {p: np.where(others, 2 if p.categories else 9e3, cells) for p, cells in columns.items()},
        Outcomes(rows.outcomes.positive ^ (folds == 0), Independent()),
    )
    before, after = (
        cross_validate([given] * 3, folds, choices, learn(given, choices))[0]
        for given in (rows, changed)
    )
    assert after[watched] == pytest.approx(before[watched], abs=1e-10)
    assert np.abs(after - before)[folds != 0].max() > 0.01


def test_each_folds_pick_enters_in_its_form():
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(80, 12))).add_prefix("m")
    options = {"predictor": list(noise), "select": 2}
    of_logs = model(np.exp2(noise).assign(y=SMALL.y), log=list(noise), **options)
    plain = model(noise.assign(y=SMALL.y), **options)
    assert of_logs["cross_validated_auc"] == plain["cross_validated_auc"]


def test_among_several_models_firths_fit_is_offered_for_the_one_that_separates():
    with pytest.raises(InputError, match="penalty='Full=firth'"):
        study(model=["Base=age", "Full=age,sign"])


@pytest.mark.parametrize("penalty", ["firth", "ridge"])
def test_a_penalized_fit_shows_progress_and_can_be_cancelled(penalty):
    cohort, choices = parts_of(SMALL, predictor=["age", "bmi"], penalty=penalty)
    shares = []

    def cancel_near_the_end(done):
        shares.append(done)
        if done > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled):
        fit_model(cohort, choices, progress=cancel_near_the_end)
    assert len(shares) > 8
    assert np.diff(shares).min() >= 0


def test_the_equation_of_a_plain_model_has_the_digits_that_a_large_intercept_needs():
    born = DATA.assign(born=2020 - DATA.age)
    found = study(born, predictor="born", apparent=True)
    lines = found.summary().split("Equation\n")[1].replace("−", "-").splitlines()[1:3]
    intercept, slope = (float(line.split()[1]) for line in lines)
    risks = special.expit(intercept + slope * born.born.to_numpy())
    assert risks == pytest.approx(found._findings.analysis.markers[0].values, rel=1e-4)


def test_a_firth_limit_lies_on_the_highest_peak_of_the_profile():
    a = [1.4, 0.6, 0.7, 0.8, 1.2, 0.8, 2.1, 0.4, 1.1, 1.1, 10.3, 0.9]
    b = [-1.0, 1.4, 0.5, 0.1, 1.2, -0.5, -0.8, 0.6, 0.1, -0.1, 0.1, -0.8]
    y = np.array([1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0])
    fit = model(pd.DataFrame({"a": a, "b": b, "y": y}), predictor=["a", "b"], penalty="firth")
    x = np.column_stack([np.ones(12), a, b])

    def deviance(coefficients):
        log_odds = x @ coefficients
        variances = special.expit(log_odds) * special.expit(-log_odds)
        penalty = np.linalg.slogdet(x.T * variances @ x)[1]
        return 2 * np.sum(np.logaddexp(0, log_odds) - y * log_odds) - penalty

    limit = fit["coefficients"]["b"]["high"]
    peaks = [
        optimize.minimize(lambda free: deviance([*free, limit]), [-slope, slope]).fun
        for slope in (0, 2, 5, 10)
    ]
    assert min(peaks) - deviance(terms(fit)) == pytest.approx(3.84, abs=0.02)


def test_the_equation_says_what_stands_in_for_a_limit():
    frame = DATA.assign(marker=DATA.marker.astype(str).mask(DATA.marker < 200, "<LOD"))
    text = " ".join(study(frame, predictor="marker", beyond_limit="extreme").summary().split())
    lowest = DATA.marker[DATA.marker >= 200].min()
    assert f"For “marker”, a result below a limit with no number is {lowest:g}," in text


@pytest.mark.parametrize("seed", range(3))
def test_stopping_at_a_known_peak_changes_no_profile_interval(seed, monkeypatch):
    random = np.random.default_rng(seed)
    terms = list(random.normal(size=(2, 20)))
    outcomes = Outcomes(3 * terms[0] + random.logistic(size=20) > 0, Independent())
    matrix, _ = standardized(terms, outcomes.weights)

    def numbers():
        found = firth.FirthRegression(matrix, outcomes).estimates(np.eye(3), Settings())
        return [number for one in found for number in (one.low, one.high, one.p)]

    with_stops = numbers()
    monkeypatch.setattr(firth, "SAME_PEAK", 0)
    assert with_stops == pytest.approx(numbers(), rel=1e-5)
