import itertools

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import binom, mannwhitneyu, norm

from roc_app import evaluate
from tests.outputs.oracle.curves import guarded_limit
from tests.support import SAMPLES, binormal, from_cells, sample

# Hanley and McNeil, Radiology 1982: CT ratings of 58 normal and 51 abnormal patients.
HANLEY = {
    "y_true": [0] * 5 + [1] * 5,
    "y_score": [1, 2, 3, 4, 5] * 2,
    "weights": [33, 6, 6, 11, 2, 3, 2, 2, 11, 33],
}


@pytest.mark.parametrize("r", SAMPLES)
def test_the_standard_error_and_plain_interval_equal_proc(r):
    auc = evaluate(r["data"]["y"], r["data"]["a"], auc_interval="wald", level=0.9).auc
    assert [auc.value, auc.se, auc.low, auc.high] == pytest.approx(
        [r["auc"], r["se"], *r["wald_90"]]
    )
    assert auc.p == pytest.approx(2 * norm.sf((r["auc"] - 0.5) / r["se"]), rel=1e-6, abs=0)


@pytest.mark.parametrize("seed", range(40))
def test_the_default_interval_joins_the_logit_one_and_a_score_test(seed):
    random = np.random.default_rng(seed)
    positives, negatives = random.integers(8, 60, 2)
    y = np.arange(positives + negatives) < positives
    score = random.normal(size=len(y)) + y * random.uniform(-2, 2)
    plain = evaluate(y, score, auc_interval="logit").auc
    limit = guarded_limit(plain.value, plain.se, min(positives, negatives), norm.ppf(0.975))
    auc = evaluate(y, score).auc
    assert [auc.low, auc.high] == pytest.approx([min(plain.low, limit), max(plain.high, limit)])


@pytest.mark.parametrize("rare_class_is_positive", [True, False])
def test_the_default_interval_covers_where_a_few_cases_look_like_controls(rare_class_is_positive):
    random = np.random.default_rng(5)
    true_auc, hidden = 0.95, 0.09
    shift = 2**0.5 * norm.ppf((true_auc - hidden / 2) / (1 - hidden))
    is_rare = np.arange(120) < 20
    covered = {"guarded": 0, "logit": 0}
    for _ in range(400):
        score = random.normal(size=120) + shift * is_rare * (random.random(120) > hidden)
        data = (is_rare, score) if rare_class_is_positive else (~is_rare, -score)
        for method in covered:
            auc = evaluate(*data, auc_interval=method).auc
            covered[method] += (auc.low <= true_auc <= auc.high) / 400
    assert covered["logit"] < 0.88 < 0.93 < covered["guarded"]


def test_the_logit_interval():
    auc = evaluate(**HANLEY, auc_interval="logit").auc
    expected = [0.89317106, 0.03072441, 0.81644346, 0.94017619]
    assert [auc.value, auc.se, auc.low, auc.high] == pytest.approx(expected)


@pytest.mark.parametrize("method", ["guarded", "logit", "wald"])
def test_the_test_agrees_with_the_interval(method):
    data = binormal(15, 15, shift=0.9)
    p = evaluate(*data, auc_interval=method).auc.p
    assert evaluate(*data, auc_interval=method, level=1 - p).auc.low == pytest.approx(0.5)


@pytest.mark.parametrize("method", ["logit", "wald"])
def test_perfect_separation_gets_a_score_interval(method):
    def excess(t):
        variance = t * (1 - t) * (1 + 2.5 * ((1 - t) / (2 - t) + t / (1 + t))) / 12
        return (1 - t) - norm.ppf(0.975) * variance**0.5

    y, score = sample([4, 5, 6, 7], [1, 2, 3])
    auc = evaluate(y, score, auc_interval=method).auc
    assert [auc.low, auc.high] == pytest.approx([brentq(excess, 0.01, 0.99), 1])
    rank_test = mannwhitneyu(score[y], score[~y], use_continuity=False, method="asymptotic")
    assert auc.p == pytest.approx(rank_test.pvalue)
    assert evaluate(y, -score, auc_interval=method).auc.high == pytest.approx(1 - auc.low)


def test_a_constant_score_is_not_certainty():
    auc = evaluate([1, 1, 1, 0, 0, 0], np.ones(6)).auc
    assert auc.low < 0.3 < 0.7 < auc.high


def test_a_class_of_one_has_no_standard_error():
    auc = evaluate(*sample([3], [1, 2, 4])).auc
    assert (auc.se, auc.low, auc.p) == (None, None, None)
    assert "one row" in auc.reason


def test_a_few_positives_that_all_tie_are_not_certainty():
    covered = 0
    for tp, fp in itertools.product(range(11), range(5, 40)):
        auc = evaluate(*from_cells(tp, fp, 10 - tp, 200 - fp)).auc
        covered += binom.pmf(tp, 10, 0.9) * binom.pmf(fp, 200, 0.1) * (auc.low <= 0.9 <= auc.high)
    assert covered > 0.92
