"""The paired difference in net benefit, against sums over people and a bootstrap."""

import numpy as np
import pytest

from roc_app.stats.decision import net_benefit_difference
from roc_app.stats.design import Clustered, Independent, SamplingWeights, Units
from roc_app.stats.paired import Paired
from roc_app.stats.settings import Settings

RANDOM = np.random.default_rng(4)
A = RANDOM.beta(1, 3, 900).round(2)
B = (A + RANDOM.normal(0, 0.15, 900)).clip(0, 1).round(2)
Y = RANDOM.random(900) < A


def difference(y=Y, a=A, b=B, design=None, threshold=0.2, maxima=(1, 1), **settings):
    paired = Paired(y, [a, b], [False, False], design or Independent(), Settings(**settings))
    return net_benefit_difference(paired, 0, 1, threshold, maxima)


def by_hand(rows, prevalence):
    y = Y[rows]
    p = prevalence or y.mean()
    a, b = (
        p * (risk[rows][y] >= 0.2).mean() - (1 - p) * (risk[rows][~y] >= 0.2).mean() / 4
        for risk in (A, B)
    )
    return a - b


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_it_equals_the_sum_over_people_and_its_error_the_bootstraps(prevalence):
    ours = difference(prevalence=prevalence)
    assert ours.value == pytest.approx(by_hand(np.arange(900), prevalence))
    draws = np.random.default_rng(1).integers(900, size=(1500, 900))
    assert ours.se == pytest.approx(np.std([by_hand(rows, prevalence) for rows in draws]), rel=0.07)


def test_counts_equal_repeated_rows_and_weights_give_the_same_value():
    counts = np.arange(900) % 3 + 1
    repeated = difference(*(column.repeat(counts) for column in (Y, A, B)))
    counted = difference(design=Independent(counts))
    assert (counted.value, counted.low) == pytest.approx((repeated.value, repeated.low))
    weighted = difference(design=SamplingWeights(counts * 1.0))
    assert weighted.value == pytest.approx(repeated.value)
    assert weighted.se > 1.3 * repeated.se


def test_copies_within_a_cluster_add_no_precision():
    design = Clustered(Units.of(2700, np.arange(900).repeat(3)))
    copied = difference(*(column.repeat(3) for column in (Y, A, B)), design)
    assert copied.se == pytest.approx(difference().se, rel=0.03)


def test_a_risk_in_percent_at_the_threshold_is_treated():
    same = difference(b=(100 * A).round(), threshold=0.07, maxima=(1, 100))
    assert same.low < same.value == 0 < same.high


def test_only_rows_with_both_scores_count():
    gaps = np.where(np.arange(900) < 100, np.nan, B)
    assert difference(b=gaps).value == pytest.approx(by_hand(np.arange(100, 900), None))
    assert "lack a class" in difference(b=np.where(Y, np.nan, B)).reason
