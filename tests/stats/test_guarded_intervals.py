"""The guards of the bootstrap, of a paired difference and of a cross-validated AUC."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta, norm

from roc_app import evaluate
from roc_app.stats import unseen
from roc_app.stats.areas import Span
from roc_app.stats.cross_validated_auc import Folding
from roc_app.stats.design import Independent
from roc_app.stats.paired import Paired
from roc_app.stats.settings import Settings
from tests.outputs.oracle import curves, values
from tests.outputs.oracle.comparing import paired as expected_pair
from tests.support import binormal, sample


def agree(expected, estimate):
    return all(values.agrees(expected[end], getattr(estimate, end)) for end in ("low", "high"))


@pytest.mark.parametrize("axis", ["specificity", "sensitivity"])
def test_the_guarded_limits_are_the_oracles(axis):
    y, score = binormal(25, 60)
    result, people, settings = evaluate(y, score), curves.Sample(y, score), values.Settings()
    expected, found = curves.partial_auc(people, axis, 0.8, settings), result.partial_auc(axis, 0.8)
    assert agree(expected["raw"], found.raw)
    assert agree(expected["standardized"], found.standardized)
    height = result.sensitivity_at(0.9) if axis == "specificity" else result.specificity_at(0.9)
    assert agree(curves.height(people, axis, 0.9, settings), height)


@pytest.mark.parametrize("point", [0, 8, 50, 90, 99])
def test_the_guarded_bands_are_the_oracles(point):
    y, score = binormal(12, 20)
    result, people, settings = evaluate(y, score), curves.Sample(y, score), values.Settings()
    for band, expected in (
        (result.roc_band(), curves.height(people, "specificity", 1 - point / 100, settings)),
        (result.pr_band(), curves.precision_at(people, point / 100, settings)),
    ):
        assert values.agrees(expected["low"], band.low[point])
        assert values.agrees(expected["high"], band.high[point])


def test_the_pr_band_reaches_under_the_prevalence_where_the_last_positive_may_come_last():
    band = evaluate(*binormal(30, 300)).pr_band()
    assert band.low[99] == pytest.approx(0.99 * 30 / (0.99 * 30 + 300))


def test_where_only_a_few_positives_can_be_wrong_the_limit_is_near_jeffreyss():
    result = evaluate([1, 0], [1, 0], weights=[100, 10**6], replicates=20_000)
    low = result.partial_auc("specificity", 0.5).raw.low / 0.5
    assert 1 - low == pytest.approx(beta.isf(0.025, 0.5, 100), rel=0.06)


def test_the_short_cut_for_large_classes_gives_the_same_limits(monkeypatch):
    def limits():
        result = evaluate(*binormal(200, 250))
        areas = (result.bootstrap("average_precision"), result.partial_auc("sensitivity", 0.8).raw)
        return [end for area in areas for end in (area.low, area.high)]

    quick = limits()
    monkeypatch.setattr(unseen, "LARGE_CLASS", 1000)
    assert quick != limits()
    assert quick == pytest.approx(limits(), abs=0.005)


def test_the_guard_fades_in_large_samples():
    guarded, plain = (
        evaluate(*binormal(2000, 2000), auc_interval=method).partial_auc("specificity", 0.8).raw
        for method in ("guarded", "wald")
    )
    assert guarded.high - guarded.low == pytest.approx(plain.high - plain.low, rel=0.05)


def test_a_partial_area_covers_where_a_few_cases_look_like_controls():
    random = np.random.default_rng(3)
    y, hidden = np.arange(120) < 20, 0.06
    truth = 0.2 * (1 - hidden) + hidden * 0.02
    covered = {"guarded": 0, "wald": 0}
    for _ in range(100):
        score = random.normal(size=120) + 9 * y * (random.random(120) > hidden)
        for method in covered:
            result = evaluate(y, score, auc_interval=method, replicates=200)
            area = result.partial_auc("specificity", 0.8).raw
            covered[method] += area.low is not None and area.low <= truth <= area.high
    assert covered["wald"] < 80 < 92 < covered["guarded"]


def pair_of(y, first, second, **settings):
    return Paired(y, [first, second], [False, False], Independent(), Settings(**settings))


def test_a_difference_in_partial_area_is_the_oracles():
    y, first = binormal(30, 50)
    second = first + np.random.default_rng(1).normal(size=len(y))
    people = [curves.Sample(y, score) for score in (first, second)]
    expected = expected_pair(people, [0, 0], values.Settings(), partial=("specificity", 0.8))
    found = pair_of(y, first, second).area_difference(0, 1, Span("specificity", 0.8))
    assert agree(expected["partial_auc_difference"], found)


def nearly_perfect_pair(**settings):
    y = np.arange(330) < 30
    noise = np.random.default_rng(2).normal(size=330)
    return pair_of(y, noise + 5 * y, noise + 2.4 * y, **settings)


def test_a_nearly_perfect_score_does_not_win_on_the_cases_that_it_has_not_met():
    guarded = nearly_perfect_pair().compare(0, 1)
    plain = nearly_perfect_pair(auc_interval="logit").compare(0, 1)
    assert plain.p < 0.01 < 0.05 < guarded.p
    ceiling = curves.guarded_limit(1, 0, 30, norm.ppf(0.975))
    assert guarded.difference.low == pytest.approx(ceiling - guarded.auc_b)
    reverse = nearly_perfect_pair().compare(1, 0)
    assert (reverse.p, -reverse.difference.high) == pytest.approx(
        (guarded.p, guarded.difference.low)
    )


def test_the_guarded_tests_agree_with_the_interval():
    found = nearly_perfect_pair().compare(0, 1)
    at_its_p = nearly_perfect_pair(level=1 - found.p).compare(0, 1)
    assert at_its_p.difference.low == pytest.approx(0, abs=1e-9)
    (with_margin,) = nearly_perfect_pair().pairs(margin=-found.difference.low)
    assert with_margin.p_noninferior == pytest.approx(0.025)


def test_other_pairs_keep_delongs_test():
    y, first = binormal(30, 50)
    second = first + np.random.default_rng(1).normal(size=len(y))
    plain = pair_of(y, first, second, auc_interval="wald").compare(0, 1)
    assert pair_of(y, first, second).compare(0, 1) == plain


def test_a_cross_validated_auc_far_under_chance_is_no_finding():
    result = evaluate(*binormal(100, 100, shift=-0.7))
    assert result.auc.high < 0.5
    auc = replace(result, folding=Folding(is_cross_validated=True)).auc
    assert (auc.value, auc.p) == (result.auc.value, 1)
    assert auc.low < result.auc.low < 0.5 < auc.high < 0.65


def test_a_perfect_cross_validated_auc_keeps_an_interval():
    auc = replace(
        evaluate(*sample([4, 5, 6], [1, 2, 3])), folding=Folding(is_cross_validated=True)
    ).auc
    assert auc.low < 0.6 < auc.high == 1
