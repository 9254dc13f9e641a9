"""What is said of a cutoff that a rule chose: its corrected measures, and its own interval."""

import numpy as np
import pytest
from scipy.stats import binom, norm

from roc_app import evaluate
from roc_app.stats.measures import MEASURES
from roc_app.stats.rules import RULES
from tests.support import binormal

EVERY_RULE = [f"{key}={rule.default}" if rule.takes else key for key, rule in RULES.items()]


def ends(cutoff):
    """Low and high, where higher scores are positive."""
    strictest, laxest = cutoff.corrected.interval_rows
    curve = cutoff.curve
    low = curve.threshold(laxest) if laxest < len(curve) - 1 else -np.inf
    return low, curve.threshold(strictest) if strictest else np.inf


@pytest.mark.parametrize("prevalence", [None, 0.03])
def test_the_corrected_measures_are_of_one_table(prevalence):
    cutoff = evaluate(*binormal(20, 60), prevalence=prevalence).cutoff()
    corrected, share = cutoff.corrected, prevalence or 0.25
    found, cleared = corrected.sensitivity.value, corrected.specificity.value
    assert corrected.youden.value == pytest.approx(found + cleared - 1)
    tp, tn = share * found, (1 - share) * cleared
    assert corrected.ppv.value == pytest.approx(tp / (tp + 1 - share - tn))
    assert corrected.npv.value == pytest.approx(tn / (tn + share - tp))
    for key in ("youden", "ppv", "npv"):
        estimate = corrected.estimate(key)
        assert estimate.low < estimate.value < cutoff.estimate(key).value < estimate.high


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_perfect_separation_has_intervals_or_says_why(prevalence):
    y = np.arange(20) >= 10
    corrected = evaluate(y, np.arange(20), prevalence=prevalence).cutoff().corrected
    assert corrected.sensitivity.value < 1
    assert corrected.sensitivity.high == corrected.ppv.high == corrected.npv.high == 1
    assert corrected.lr_negative.low == 0
    assert corrected.lr_positive.reason == "no false positives"


@pytest.mark.parametrize("rule", [*EVERY_RULE, "sensitivity=0.7,confident", "top=25"])
@pytest.mark.parametrize("design", ["clusters", "sampling_weights", "time"])
def test_every_rule_is_corrected_under_a_design(rule, design):
    y, score = binormal(40, 60, 2)
    random = np.random.default_rng(1)
    options = {
        "clusters": {"clusters": np.arange(100) // 2},
        "sampling_weights": {"sampling_weights": random.uniform(0.5, 2, 100)},
        "time": {"time": random.uniform(0, 1, 100) + ~y * 0.7, "horizon": 1},
    }[design]
    cutoff = evaluate(y, score, replicates=100, **options).cutoff(rule)
    for key in MEASURES:
        estimate = cutoff.corrected.estimate(key)
        if cutoff.estimate(key).value is not None:
            assert estimate.low <= estimate.value <= estimate.high, key
    low, high = ends(cutoff)
    assert low <= cutoff.value <= high
    assert high - low > 0


def test_copies_within_a_cluster_do_not_narrow_the_intervals():
    y, score = binormal(40, 40)
    plain = evaluate(y, score).cutoff()
    copied = evaluate(np.tile(y, 5), np.tile(score, 5), clusters=np.tile(np.arange(80), 5)).cutoff()
    assert ends(copied) == pytest.approx(ends(plain), abs=0.1)
    assert copied.youden.low == pytest.approx(plain.youden.low, abs=0.01)
    assert copied.corrected.youden.low == pytest.approx(plain.corrected.youden.low, abs=0.02)


def test_a_sensitivity_target_has_the_interval_of_a_quantile():
    y, score = binormal(100, 50)
    cases = np.sort(score[y])
    first, last = binom.ppf([0.025, 0.975], 100, 0.1).astype(int)
    assert ends(evaluate(y, score).cutoff("sensitivity=0.9")) == (cases[first - 1], cases[last])


def test_few_cases_cannot_bound_a_high_target():
    low, high = ends(evaluate(*binormal(15, 15)).cutoff("sensitivity=0.95"))
    assert low == -np.inf
    assert np.isfinite(high)


@pytest.mark.parametrize("rule", ["youden", "specificity=0.85", "sensitivity=0.75"])
def test_many_people_on_a_short_scale_leave_one_cutoff(rule):
    counts = [100, 100, 400, 400, 600, 300, 50, 50]
    result = evaluate([1] * 4 + [0] * 4, [1, 2, 3, 4] * 2, weights=counts)
    assert ends(result.cutoff(rule)) == (3, 3)


def test_one_false_alarm_does_not_rule_out_a_low_rate():
    score = np.r_[10:50, 45.5, -19:0]
    corrected = evaluate(np.arange(60) < 40, score).cutoff("top=20").corrected
    # At this rate, one sample in ten has a false alarm among 20 negatives.
    assert corrected.false_positive_rate.low < 1 - 0.9 ** (1 / 20)


def test_small_samples_are_covered():
    shift, covered = norm.ppf(0.92) * 2**0.5, []
    for seed in range(250):
        result = evaluate(*binormal(15, 15, shift, seed), replicates=100)
        best, target = result.cutoff(), result.cutoff("sensitivity=0.95")
        true_j = norm.cdf(best.value) - norm.cdf(best.value - shift)
        sensitivity, (low, high) = target.corrected.sensitivity, ends(best)
        covered.append(
            [
                best.youden.low <= true_j <= best.youden.high,
                best.corrected.youden.low <= true_j <= best.corrected.youden.high,
                sensitivity.low <= norm.cdf(shift - target.value) <= sensitivity.high,
                low <= shift / 2 <= high,
            ]
        )
    assert np.mean(covered, axis=0).min() >= 0.92
