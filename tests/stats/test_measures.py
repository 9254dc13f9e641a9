import itertools

import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binom, norm

from roc_app import evaluate
from roc_app.stats.binomial import rate_ratio
from roc_app.stats.design import Independent, SampledCounts
from roc_app.stats.measures import MEASURES
from roc_app.stats.settings import Settings
from tests.support import REFERENCE, from_cells


def independent_counts(*cells):
    return SampledCounts(*(np.asarray(cell, dtype=float) for cell in cells), Independent())


EPIR_NAMES = {
    "sensitivity": "se",
    "specificity": "sp",
    "ppv": "pv.pos",
    "npv": "pv.neg",
    "accuracy": "diag.ac",
    "flagged": "ap",
    "false_positive_rate": "p.tpdn",
    "lr_positive": "lr.pos",
    "lr_negative": "lr.neg",
    "odds_ratio": "diag.or",
}


def triple(estimate):
    return [estimate.value, estimate.low, estimate.high]


@pytest.mark.parametrize("table", REFERENCE["tables"])
@pytest.mark.parametrize("method", ["wilson", "exact"])
def test_measures_and_intervals_equal_epir(table, method):
    cutoff = evaluate(*from_cells(*table["cells"]), proportion_interval=method).cutoff(1)
    for key, name in EPIR_NAMES.items():
        assert triple(getattr(cutoff, key)) == pytest.approx(table[method][name]), key


def test_j_has_newcombes_published_interval():
    # Newcombe, Statistics in Medicine 1998, example (a): 56/70 - 48/80.
    cutoff = evaluate(*from_cells(56, 48, 14, 32)).cutoff(1)
    assert triple(cutoff.youden) == pytest.approx([0.2, 0.0524, 0.3339], abs=5e-5)
    assert triple(cutoff.balanced_accuracy) == pytest.approx([0.6, 0.5262, 0.66695], abs=5e-5)


def test_f1_and_mcc_follow_their_definitions():
    y, flag = from_cells(44, 13, 7, 45)
    cutoff = evaluate(y, flag).cutoff(1)
    assert cutoff.mcc.value == pytest.approx(np.corrcoef(y, flag)[0, 1])
    assert cutoff.f1.value == pytest.approx(2 / (51 / 44 + 57 / 44))


@pytest.mark.parametrize("r", REFERENCE["koopman"])
def test_a_ratio_with_an_empty_cell_gets_koopmans_interval(r):
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = rate_ratio(*map(np.array, map(float, r["cells"])), Settings())
    assert [low, high] == pytest.approx([float(end) for end in r["interval"]], rel=1e-4)


def test_predictive_values_at_an_outside_prevalence_have_mercaldos_interval():
    cutoff = evaluate(*from_cells(9, 2, 1, 8), prevalence=0.01).cutoff(1)
    reach = norm.ppf(0.975) * np.array([0, -1, 1])
    ppv = expit(logit(0.009 / 0.207) + reach * np.sqrt(0.1 / 0.9 / 10 + 0.8 / 0.2 / 10))
    npv = expit(logit(0.792 / 0.793) + reach * np.sqrt(0.9 / 0.1 / 10 + 0.2 / 0.8 / 10))
    assert triple(cutoff.ppv) == pytest.approx(ppv)
    assert triple(cutoff.npv) == pytest.approx(npv)
    assert (cutoff.sensitivity.value, cutoff.accuracy.value) == pytest.approx((0.9, 0.801))


@pytest.mark.parametrize("key", MEASURES)
@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_each_interval_covers_its_true_value(key, prevalence):
    """Exact coverage, summed over every table that 30 + 70 people can give."""
    settings, measure = Settings(prevalence=prevalence), MEASURES[key]
    tp, fp = np.meshgrid(np.arange(31), np.arange(71))
    low, high = measure.bounds(independent_counts(tp, fp, 30, 70), settings)
    for sensitivity, fpr in [(0.7, 0.3), (0.9, 0.2), (0.5, 0.1)]:
        truth = measure.values(independent_counts(30 * sensitivity, 70 * fpr, 30, 70), settings)
        chance = binom.pmf(tp, 30, sensitivity) * binom.pmf(fp, 70, fpr)
        assert chance[(low <= truth) & (truth <= high)].sum() / chance[~np.isnan(low)].sum() > 0.92


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_an_estimate_is_a_number_within_its_interval_or_has_a_reason(prevalence):
    for tp, fp, measure in itertools.product(range(4), range(5), MEASURES.values()):
        estimate = measure.estimate(
            independent_counts(tp, fp, 3, 4), Settings(prevalence=prevalence)
        )
        if estimate.value is None:
            assert estimate.reason
        else:
            assert estimate.low - 1e-12 <= estimate.value <= estimate.high + 1e-12
            assert estimate.low < estimate.high, (measure.key, tp, fp)


def test_nobody_flagged_has_no_ppv():
    ppv = evaluate(*from_cells(1, 1, 1, 1)).cutoff(9).ppv
    assert (ppv.value, ppv.reason) == (None, "no positive results")


def test_zones_hold_the_people_between_their_cutoffs():
    score = np.array([1, 2, 3, 4, 5] * 2)
    weights = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    for sign in (1, -1):
        result = evaluate([0] * 5 + [1] * 5, sign * score, weights=weights, lower=sign < 0)
        zones = result.zones(sign * 2, sign * 5)
        assert [(zone.positives, zone.negatives) for zone in zones] == [(33, 2), (15, 23), (3, 33)]
        grey = zones[1]
        assert grey.likelihood_ratio.value == pytest.approx((15 / 51) / (23 / 58))
        assert grey.post_test_probability.value == pytest.approx(15 / 38)
        assert grey.share.value == pytest.approx(38 / 109)
