import json
from pathlib import Path

import numpy as np
import pytest

from roc_app import InputError, evaluate
from roc_app.stats.decision import interventions_avoided
from roc_app.stats.design import Independent
from roc_app.stats.multiclass import multiclass_auc, sort_each
from roc_app.stats.settings import Settings
from tests.support import REFERENCE, binormal, sample

R = REFERENCE["models"]
Y, RISK = np.array(R["data"]["y"]), np.array(R["data"]["risk"])
DCURVES = json.loads((Path(__file__).parents[1] / "reference/dcurves.json").read_text())


def test_calibration_equals_r():
    result = evaluate(Y, RISK).calibration()
    assert [result.slope.value, result.brier.value] == pytest.approx(
        list(R["val_prob"].values()), rel=1e-5
    )
    assert [result.intercept.value, result.intercept.se] == pytest.approx(R["intercept"], rel=1e-5)
    assert [result.slope.value, result.slope.se] == pytest.approx(R["slope"], rel=1e-5)
    assert result.observed_expected.value == pytest.approx(Y.sum() / RISK.sum())
    assert result.scaled_brier.value == pytest.approx(1 - np.mean((Y - RISK) ** 2) / Y.var())
    assert evaluate(Y, RISK).ks == pytest.approx(R["ks"])


def test_the_smooth_curve_equals_a_natural_spline_in_r():
    smooth = evaluate(Y, RISK).calibration().smooth
    assert smooth.share[[0, -1]] == pytest.approx(R["smooth"]["share"], rel=1e-4)
    assert smooth.low[[0, -1]] == pytest.approx(R["smooth"]["low"], rel=1e-3)


def test_intervals_agree_with_resampling_rows():
    picks = np.random.default_rng(0).integers(len(Y), size=(4000, len(Y)))
    y, risk = Y[picks], RISK[picks]
    brier = np.mean((y - risk) ** 2, axis=1)
    benefit = np.mean((risk >= 0.2) * np.where(y, 1, -0.25), axis=1)
    result = evaluate(Y, RISK)
    for ours, replicates, tolerance in (
        (result.calibration().brier, brier, 0.004),
        (result.calibration().scaled_brier, 1 - brier / y.var(axis=1), 0.02),
        (result.net_benefit(0.2), benefit, 0.006),
    ):
        expected = np.quantile(replicates, [0.025, 0.975])
        assert [ours.low, ours.high] == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(("name", "prevalence"), [("sample", None), ("at_10_percent", 0.1)])
def test_net_benefit_equals_dcurves(name, prevalence):
    result, thresholds = evaluate(Y, RISK, prevalence=prevalence), np.array(DCURVES["thresholds"])
    counts = result.curve.counts(result.curve.rows_at(thresholds))
    ours = [result.net_benefit(threshold).value for threshold in thresholds]
    assert ours == pytest.approx(DCURVES[name]["net_benefit"])
    avoided = interventions_avoided(counts, thresholds, prevalence)
    assert avoided == pytest.approx(DCURVES[name]["net_intervention_avoided"])


def test_risks_of_exactly_0_and_1():
    result = evaluate(*sample([0, 1], [0, 0.3, 1]))
    calibration = result.calibration()
    assert calibration.brier.value == pytest.approx(0.418)
    assert (calibration.certain, calibration.certain_but_wrong, calibration.slope.value) == (
        4,
        2,
        None,
    )
    assert result.net_benefit(0.3).value == pytest.approx(0.02857143)
    assert result.net_benefit(1).value is None


def test_separated_risks_have_no_slope():
    slope = evaluate(*sample([0.7, 0.9], [0.1, 0.3])).calibration().slope
    assert (slope.value, "separate" in slope.reason) == (None, True)


def test_a_score_that_is_no_risk_is_refused():
    with pytest.raises(InputError, match="0 to 1"):
        evaluate(*binormal(5, 5)).calibration()


def test_multiclass_areas_equal_proc_and_their_errors_the_bootstrap():
    r = REFERENCE["classes"]
    classes = np.array(["abc".index(name) for name in r["data"]["class"]])
    scores = np.array([r["data"][name] for name in "abc"])
    result = multiclass_auc(classes, sort_each(scores), Independent(), Settings())
    assert result.hand_till.value == pytest.approx(r["hand_till"])
    assert result.macro.value == pytest.approx(np.mean(r["each"]))
    random, members, areas = (
        np.random.default_rng(0),
        [np.flatnonzero(classes == k) for k in range(3)],
        [],
    )
    for _ in range(600):
        rows = np.concatenate([random.choice(group, len(group)) for group in members])
        again = multiclass_auc(
            classes,
            sort_each(scores),
            Independent(np.bincount(rows, minlength=len(classes))),
            Settings(),
        )
        areas.append([again.macro.value, again.hand_till.value])
    assert [result.macro.se, result.hand_till.se] == pytest.approx(np.std(areas, axis=0), rel=0.1)


def test_the_brier_interval_covers_where_a_few_predictions_are_confidently_wrong():
    random = np.random.default_rng(8)
    covered = {"guarded": 0, "logit": 0}
    for _ in range(300):
        risk = random.choice([0.02, 0.04, 0.96, 0.98], 30)
        y = random.random(30) < risk
        for method in covered:
            brier = evaluate(y, risk, auc_interval=method).calibration().brier
            covered[method] += (brier.low <= (0.02 * 0.98 + 0.04 * 0.96) / 2 <= brier.high) / 300
    assert covered["logit"] < 0.8 < 0.92 < covered["guarded"]
