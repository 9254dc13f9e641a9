import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roc_app import InputError, evaluate
from tests.support import sample, small_samples


@given(small_samples, st.booleans())
def test_every_cutoff_has_the_counts_of_a_direct_comparison(data, lower):
    y, score = data
    result = evaluate(y, score, lower=lower)
    assert result.thresholds.tolist() == sorted(set(score.tolist()), reverse=not lower)
    for cutoff, tp, fp in zip(result.thresholds, result.tp, result.fp, strict=True):
        flagged = score <= cutoff if lower else score >= cutoff
        assert (tp, fp) == (sum(flagged & y), sum(flagged & ~y))
        assert (result.cutoff(cutoff).tp, result.cutoff(cutoff).fp) == (tp, fp)


@given(small_samples)
def test_auc_is_the_share_of_pairs_in_the_right_order(data):
    y, score = data
    pairs = [(a > b) + (a == b) / 2 for a in score[y] for b in score[~y]]
    assert evaluate(y, score).auc.value == pytest.approx(np.mean(pairs))
    assert evaluate(y, score, lower=True).auc.value == pytest.approx(1 - np.mean(pairs))


@given(small_samples)
def test_average_precision_is_the_mean_precision_at_each_positive(data):
    y, score = data
    expected = np.mean([y[score >= cutoff].mean() for cutoff in score[y]])
    assert evaluate(y, score).average_precision.value == pytest.approx(expected)


@given(small_samples, st.randoms())
def test_weights_equal_repeated_rows(data, random):
    y, score = data
    weights = np.array([random.randint(0, 20) for _ in y])
    weights[[0, -1]] += 1
    counted = evaluate(y, score, weights=weights, replicates=100)
    repeated = evaluate(y.repeat(weights), score.repeat(weights), replicates=100)
    assert counted.thresholds.tolist() == repeated.thresholds.tolist()
    assert counted.auc == repeated.auc
    assert counted.bootstrap("average_precision") == repeated.bootstrap("average_precision")
    assert counted.cutoff().corrected.sensitivity == repeated.cutoff().corrected.sensitivity


@pytest.mark.parametrize(
    ("positives", "negatives", "auc"),
    [
        ([2, 3, 3], [1, 2, 3], 13 / 18),
        ([3e-12, 5e-12], [1e-12, 4e-12], 0.75),
        ([0.30000000000000004, 0.9], [0.1, 0.3], 1),
        ([np.inf, 2], [np.inf, 1, -np.inf], 0.75),
        ([1, 2, 5], [3, 4, 6], 2 / 9),
    ],
)
def test_scores_are_never_merged_or_flipped(positives, negatives, auc):
    assert evaluate(*sample(positives, negatives)).auc.value == pytest.approx(auc)


def test_billions_of_rows_do_not_overflow():
    billion = 10**9
    result = evaluate([1, 1, 0, 0], [1, 0, 1, 0], weights=np.array([40, 10, 15, 35]) * billion)
    assert result.auc.value == pytest.approx(0.75)
    assert result.auc.se == pytest.approx(0.001360161 / 1000, rel=1e-4)
    assert result.cutoff().tp == 40 * billion
    assert result.bootstrap().se == pytest.approx(result.auc.se, rel=0.1)


def test_missing_values_are_left_out_and_counted():
    y = pd.Series(["ill", "ill", None, "well", "well", "ill"], dtype="string")
    score = pd.Series([5, 2, 9, 1, 3, None], dtype="Int64")
    result = evaluate(y, score, positive="ill")
    assert (result.auc.value, result.excluded, result.positives) == (0.75, 2, 2)


def test_masked_values_are_missing():
    score = np.ma.array([5, 2, 0, 1, 3], mask=[0, 0, 1, 0, 0])
    assert evaluate([1, 1, 1, -1, -1], score).auc.value == 0.75


def test_the_callers_arrays_are_left_alone():
    y, score = sample([3, 1], [2, 0])
    evaluate(y, score, lower=True)
    assert score.tolist() == [3, 1, 2, 0]
    assert score.flags.writeable


@pytest.mark.parametrize(
    ("y", "score", "options", "words"),
    [
        ([1, 1], [1, 2], {}, "No negative"),
        ([1, 0], [np.nan, 2], {}, "No positive"),
        ([], [], {}, "both positive and negative"),
        ([1, 2], [1, 2], {}, "which of them is positive"),
        (["a", "b"], [1, 2], {}, "which of them is positive"),
        ([0, 1, 2], [1, 2, 3], {"positive": 1}, "more than two"),
        ([0, 1], [1, 2, 3], {}, "has 3"),
        ([0, 1], [[1, 2], [3, 4]], {}, "shape"),
        ([0, 1], ["x", "y"], {}, "numbers"),
        ([0, 1], [2**60, 2**60 + 1], {}, "too large"),
        ([0, 1], [1, 2], {"weights": [1, 0.5]}, "counts"),
        ([0, 1], [1, 2], {"level": 95}, "0.95"),
    ],
)
def test_bad_input_names_its_cause(y, score, options, words):
    with pytest.raises(InputError, match=words):
        evaluate(y, score, **options)
