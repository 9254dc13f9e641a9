import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from scipy.stats import norm, t

from roc_app import InputError, compare, evaluate
from roc_app.stats.design import Independent, SamplingWeights
from roc_app.stats.optimum import nearly_as_good
from roc_app.stats.rules import RULES
from tests.stats.results import UNCERTAINTY, every_result, numbers, risks
from tests.support import binormal, small_samples

SURVEY = json.loads((Path(__file__).parents[1] / "reference/survey.json").read_text("utf-8"))
DATA = SURVEY["data"]
DF = len(DATA["y"]) - 1
GOALS = [f"{key}={rule.default:g}" if rule.takes else key for key, rule in RULES.items()]


@pytest.fixture
def result():
    return evaluate(DATA["y"], DATA["a"], sampling_weights=DATA["w"], auc_interval="logit")


@pytest.fixture
def scores():
    return compare(DATA["y"], {"a": DATA["a"], "b": DATA["b"]}, sampling_weights=DATA["w"])


def test_the_auc_equals_surveys_with_a_logit_t_interval(result):
    value, se = SURVEY["auc"]
    assert [result.auc.value, result.auc.se] == pytest.approx([value, se])
    reach = t.ppf([0.025, 0.975], DF) * se / (value * (1 - value))
    assert [result.auc.low, result.auc.high] == pytest.approx(expit(logit(value) + reach))


@pytest.mark.parametrize("key", SURVEY["shares"])
def test_proportions_of_a_small_sample_are_no_narrower_than_surveys(result, key):
    ours = result.cutoff(0.4).estimate(key)
    value, low, high = SURVEY["shares"][key]
    assert ours.value == pytest.approx(value)
    assert low - 0.04 < ours.low < low + 1e-9
    assert high - 1e-9 < ours.high < high + 0.04


def test_the_odds_ratio_is_near_surveys(result):
    log_ratio, se = SURVEY["log_odds_ratio"]
    ours = result.cutoff(0.4).odds_ratio
    expected = log_ratio + t.ppf([0.5, 0.025, 0.975], DF) * se
    assert np.log([ours.value, ours.low, ours.high]) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("key", ["brier", "intercept", "slope"])
def test_calibration_equals_surveys(result, key):
    ours = getattr(result.calibration(), key)
    assert [ours.value, ours.se] == pytest.approx(SURVEY[key], rel=1e-5)


def test_comparisons_equal_surveys(scores, monkeypatch):
    # survey makes no correction for leverage.
    monkeypatch.setattr("roc_app.stats.sandwich.MOST_LEVERAGE", 0)
    (pair,) = scores.pairs()
    gap, se = SURVEY["auc_difference"]
    assert [pair.difference.value, pair.difference.se] == pytest.approx([gap, se])
    assert (pair.rows, pair.p) == (DF + 1, pytest.approx(2 * t.sf(abs(gap) / se, DF)))
    assert scores.overall().p == pytest.approx(pair.p)
    at_cutoffs = scores.at_cutoffs("a", 0.4, "b", 0.3).sensitivity
    assert [at_cutoffs.value, at_cutoffs.se] == pytest.approx(SURVEY["sensitivity_difference"])
    assert t.isf(scores.ranking().p[0] / 2, DF) == pytest.approx(abs(SURVEY["rank_test_t"]))


def test_the_bootstrap_agrees_with_linearisation_whatever_the_order_of_the_rows(result):
    assert result.bootstrap().se == pytest.approx(result.auc.se, rel=0.06)
    backwards = evaluate(DATA["y"][::-1], DATA["a"][::-1], sampling_weights=DATA["w"][::-1])
    assert backwards.bootstrap().low == pytest.approx(result.bootstrap().low)


@given(small_samples, st.randoms(), st.sampled_from([0.1, 1 / 3, 1e-7, 1234.5]))
def test_values_rules_and_ties_equal_those_of_whole_counts_in_proportion(data, random, unit):
    y, score = data
    counts = np.array([random.choice([1, 2, 3, 7]) for _ in y])
    whole = evaluate(y, score, weights=counts)
    weighted = evaluate(y, score, sampling_weights=counts * unit)
    assert weighted.tp == pytest.approx(whole.tp * unit)
    assert weighted.auc.value == pytest.approx(whole.auc.value)
    if not weighted.lacks_negatives:
        assert weighted.average_precision.value == pytest.approx(whole.average_precision.value)
    for goal in GOALS:
        ours, theirs = weighted.cutoff(goal), whole.cutoff(goal)
        assert (ours.value, ours.ties, ours.target_met) == (
            theirs.value,
            theirs.ties,
            theirs.target_met,
        ), goal


def test_a_light_row_still_decides_a_target():
    """One more true negative, however light, beats any number of true positives."""
    y, score = [1, 0, 1, 0], [4, 3, 2, 1]
    assert (
        evaluate(y, score, sampling_weights=[9, 0.001, 1, 5]).cutoff("sensitivity=0.9").value == 4
    )


@pytest.mark.parametrize("weight", [0.1, 1.0, 37.3])
def test_equal_weights_reduce_to_the_plain_result(weight):
    y, values = risks(1500)
    group = np.arange(len(y)) % 3
    plain = every_result(y, values, Independent(), group)
    weighted = every_result(y, values, SamplingWeights(np.full(len(y), weight)), group)
    exact = {"value", "auc", "rows", "risk"}
    expected = numbers(plain, exact | {"low", "high", "se"})
    for path, value in numbers(weighted, exact).items():
        # The replicates are others: under weights the classes' sizes vary too.
        tolerance = 0.01 if "corrected" in path else 1e-9
        assert value == pytest.approx(expected[path], abs=tolerance, nan_ok=True), path
    # Logit stands in for Wilson, and the sandwich for a model's variance, so these are only near.
    for path, value in numbers(weighted, {"low", "high", "se"}).items():
        if "extremes" not in path and np.isfinite(expected[path]).all():
            near = 0.06 if any("band" in str(part) for part in path) else 0.02
            assert value == pytest.approx(expected[path], rel=0.01, abs=near, nan_ok=True), path


@pytest.mark.parametrize("goal", GOALS)
def test_equal_weights_find_the_same_nearly_best_cutoffs(goal):
    y, score = binormal(40, 60)
    plain, weighted = evaluate(y, score), evaluate(y, score, sampling_weights=np.full(100, 0.1))
    first, second = (
        nearly_as_good(each.curve, each.cutoff(goal).optimum, each.settings)
        for each in (plain, weighted)
    )
    assert first == second


def test_the_unit_of_the_weights_changes_nothing():
    y, values = risks(2500)
    weights = np.random.default_rng(1).lognormal(size=len(y))
    small, large = (
        numbers(
            every_result(y, values, SamplingWeights(weights * unit), np.arange(len(y)) % 3),
            UNCERTAINTY | {"value"},
        )
        for unit in (1e-9, 1e6)
    )
    for path, value in small.items():
        assert value == pytest.approx(large[path], rel=1e-5, abs=1e-9, nan_ok=True), path
        assert "extremes" in path or path[-1] not in {"low", "high"} or np.isfinite(value).all()


def test_intervals_cover_where_high_scorers_were_oversampled():
    """Scores over 1 are sampled three times as often, so unweighted results would be biased."""
    random = np.random.default_rng(0)
    sensitivity, fpr = norm.sf(0.6 - 1.2), norm.sf(0.6)
    truth = {
        "auc": norm.cdf(1.2 / 2**0.5),
        "difference": norm.cdf(1.2 / 2**0.5) - norm.cdf(1.2 / 2),
        "sensitivity": sensitivity,
        "ppv": 0.3 * sensitivity / (0.3 * sensitivity + 0.7 * fpr),
        "youden": sensitivity - fpr,
        "lr_positive": sensitivity / fpr,
    }
    covered = dict.fromkeys(truth, 0)
    for _ in range(400):
        y = random.random(400) < 0.3
        score = random.normal(size=400) + 1.2 * y
        chance = np.where(score > 1, 0.9, 0.3)
        drawn = random.random(400) < chance
        both = {"a": score[drawn], "b": (score + random.normal(size=400))[drawn]}
        scores = compare(y[drawn], both, sampling_weights=1 / chance[drawn])
        result = scores["a"]
        found = {"auc": result.auc, "difference": scores.pairs()[0].difference}
        for key, value in truth.items():
            estimate = found.get(key) or result.cutoff(0.6).estimate(key)
            covered[key] += estimate.low <= value <= estimate.high
    assert all(0.92 <= count / 400 <= 0.98 for count in covered.values()), covered


def test_a_perfect_score_and_a_share_of_one_have_intervals_at_kishs_size():
    y, score, weights = [1, 1, 1, 0, 0, 0], [6, 5, 4, 3, 2, 1], [0.1, 0.2, 0.7, 0.3, 0.3, 0.1]
    result = evaluate(y, score, sampling_weights=weights)
    assert (result.auc.value, result.auc.se, result.auc.method) == (1, 0, "score")
    assert result.auc.low < evaluate(y, score).auc.low
    size = 1 / (0.1**2 + 0.2**2 + 0.7**2)
    assert result.cutoff(4).sensitivity.low == pytest.approx(size / (size + norm.ppf(0.975) ** 2))
    (pair,) = compare(y, {"a": score, "b": score[::-1]}, sampling_weights=weights).pairs()
    assert (pair.p, pair.difference.value) == (None, pytest.approx(1))


def test_what_has_no_weighted_form_is_refused(result):
    assert result.davis_goadrich_area is None
    alone = evaluate([1, 0, 0], [2, 1, 3], sampling_weights=[50.5, 1, 1]).auc
    assert (alone.low, alone.reason) == (None, "a class has only one row")


def test_rows_that_weigh_nothing_or_lack_a_value_are_left_out(result):
    more = evaluate(
        [*DATA["y"], 1, None, 0],
        [*DATA["a"], 0.5, 0.5, None],
        sampling_weights=[*DATA["w"], 0, 2.5, 2.5],
    )
    assert (more.excluded, more.auc.value) == (2, result.auc.value)
    assert more.auc.se == pytest.approx(result.auc.se, rel=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sampling_weights": [1, -0.5]}, "not -0.5"),
        ({"sampling_weights": [1, None]}, "not nan"),
        ({"sampling_weights": [1, np.inf]}, "not inf"),
        ({"sampling_weights": [1e-200, 1e-200]}, "must lie from"),
        ({"sampling_weights": [1e-10, 1e10]}, "too small"),
        ({"sampling_weights": [1, 0]}, "both classes"),
        ({"sampling_weights": [0, 0]}, "both classes"),
        ({"sampling_weights": [1]}, "has 1"),
        ({"sampling_weights": [1, 1], "weights": [1, 1]}, "not both"),
    ],
)
def test_unusable_weights_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        evaluate([0, 1], [1, 2], **options)
