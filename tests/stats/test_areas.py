import numpy as np
import pytest

from roc_app import evaluate
from tests.support import SAMPLES, binormal, sample


def of(r, **options):
    return evaluate(r["data"]["y"], r["data"]["a"], **options)


@pytest.mark.parametrize("r", SAMPLES)
def test_partial_areas_equal_proc(r):
    for case in r["partial"]:
        partial = of(r, replicates=100).partial_auc(case["axis"], case["low"], case["high"])
        assert partial.raw.value == pytest.approx(case["raw"])
        assert partial.standardized.value == pytest.approx(case["standardized"])


@pytest.mark.parametrize("r", SAMPLES)
def test_heights_equal_proc(r):
    result = of(r, replicates=100)
    sensitivities = [result.sensitivity_at(target).value for target in r["targets"]]
    specificities = [result.specificity_at(target).value for target in r["targets"]]
    assert sensitivities == pytest.approx(r["sensitivity_at"])
    assert specificities == pytest.approx(r["specificity_at"])


@pytest.mark.parametrize("r", SAMPLES)
def test_the_davis_goadrich_area_equals_prroc(r):
    assert of(r).davis_goadrich_area == pytest.approx(r["davis_goadrich"])


@pytest.mark.parametrize("r", SAMPLES)
def test_bootstrap_intervals_agree_with_proc(r):
    result = of(r, replicates=10_000, auc_interval="wald")
    auc, partial = result.bootstrap("auc"), result.partial_auc("specificity", 0.8).raw
    assert [auc.low, auc.high] == pytest.approx(r["bootstrap_auc"], abs=0.005)
    assert [partial.low, partial.high] == pytest.approx(r["bootstrap_partial"], abs=0.002)
    band, at = result.roc_band(), [50, 20]
    assert 1 - band.x[at] == pytest.approx(r["band"]["specificity"])
    # Ours is also at least as wide as the binomial interval.
    assert band.low[at] == pytest.approx(r["band"]["low"], abs=0.05)
    assert band.high[at] == pytest.approx(r["band"]["high"], abs=0.025)


def test_average_precision_and_its_band_agree_with_resampling_rows():
    y, score = binormal(40, 160)
    random = np.random.default_rng(5)
    areas, halfway = [], []
    for _ in range(1500):
        ill, well = random.choice(score[y], 40), random.choice(score[~y], 160)
        cutoffs = np.sort(ill)[::-1, None]
        tp, fp = (ill >= cutoffs).sum(axis=1), (well >= cutoffs).sum(axis=1)
        areas.append(np.mean(tp / (tp + fp)))
        halfway.append((tp / (tp + fp))[19])
    result = evaluate(y, score, auc_interval="logit")
    estimate, band = result.bootstrap("average_precision"), result.pr_band()
    assert estimate.se == pytest.approx(np.std(areas), rel=0.08)
    assert estimate.high - estimate.low == pytest.approx(3.92 * np.std(areas), rel=0.08)
    expected = np.quantile(halfway, [0.025, 0.975])
    assert [band.low[50], band.high[50]] == pytest.approx(expected, abs=0.04)


def test_an_outside_prevalence_equals_a_sample_with_that_prevalence():
    y, score = binormal(200, 200)
    moved = evaluate(y, score, prevalence=0.1)
    enlarged = evaluate(y, score, weights=np.where(y, 1, 9))
    assert moved.average_precision.value == pytest.approx(enlarged.average_precision.value)
    assert moved.auc == evaluate(y, score).auc


def test_perfect_separation_is_not_shown_as_certainty():
    result = evaluate(*sample([4, 5, 6], [1, 2, 3]))
    assert result.bootstrap("average_precision").low < 0.7
    assert result.sensitivity_at(0.9).low < 0.5
    assert result.roc_band().low[10] < 0.5
    assert result.pr_band().low[50] < 0.5


def test_average_precision_is_not_given_far_below_the_samples_prevalence():
    result = evaluate(*binormal(50, 50), prevalence=0.02)
    for estimate in (result.average_precision, result.bootstrap("average_precision")):
        assert (estimate.value, "too few negatives" in estimate.reason) == (None, True)
    assert result.davis_goadrich_area is None
    assert evaluate(*binormal(50, 2000), prevalence=0.02).bootstrap("average_precision").low
