"""A time to event, against riskRegression and against the definitions worked out slowly."""

import json
from pathlib import Path

import numpy as np
import pytest

import roc_app
from roc_app.stats import shares
from roc_app.stats.design import Units, censoring
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.design.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from roc_app.stats.design.through_g import RedrawingWithG
from roc_app.stats.horizons import TimedScore, paired_at
from roc_app.stats.settings import Settings

R = json.loads((Path(__file__).parents[1] / "reference" / "horizons.json").read_text())
SETTINGS = Settings()
HORIZON = 4


def sample(seed, rows=45):
    """Whole times and scores, so that everything ties, with each other and with the horizon."""
    random = np.random.default_rng(seed)
    times = random.integers(1, 8, rows).astype(float)
    endings = random.choice([CENSORED, EVENT, COMPETING], rows, p=[0.35, 0.45, 0.2])
    scores = np.round(random.normal(size=(2, rows)) * 2 - times / 2)
    return times, endings, scores


def slow_weights(times, endings, frequencies, event_free=False):
    """The weights of the cases and of the controls, where each row occurs so many times."""

    def uncensored(passed):
        chance = 1.0
        for time in np.unique(times[passed]):
            censored = frequencies[(times == time) & (endings == CENSORED)].sum()
            if censored:
                chance *= 1 - censored / (censored + frequencies[times > time].sum())
        return chance

    cases, controls = np.zeros(len(times)), np.zeros(len(times))
    for row in np.flatnonzero(frequencies):
        if times[row] > HORIZON:
            controls[row] = frequencies[row] / uncensored(times <= HORIZON)
        elif endings[row] == EVENT:
            cases[row] = frequencies[row] / uncensored(times < times[row])
        elif endings[row] == COMPETING and not event_free:
            controls[row] = frequencies[row] / uncensored(times < times[row])
    return cases, controls


def slow_auc(score, cases, controls):
    ordered = (np.sign(score[:, None] - score) + 1) / 2
    return cases @ ordered @ controls / (cases.sum() * controls.sum())


def with_standard_errors(statistics, times, endings, event_free, clusters):
    """From numerical derivatives with respect to each row's frequency."""

    def at(frequencies):
        return np.array(statistics(*slow_weights(times, endings, frequencies, event_free)))

    steps = 1e-5 * np.eye(len(times))
    derivatives = np.array([(at(1 + step) - at(1 - step)) / 2e-5 for step in steps])
    totals = np.array([derivatives[clusters == one].sum(axis=0) for one in np.unique(clusters)])
    variances = (totals**2).sum(axis=0) * len(totals) / (len(totals) - 1)
    return at(np.ones(len(times))), np.sqrt(variances)


def share_and_error(counts, share):
    rate = np.divide(*share(counts))
    return rate, np.sqrt(rate * (1 - rate) / counts.design.effective_size(counts, share))


@pytest.mark.parametrize("model", ["competing", "censored"])
def test_aucs_and_their_difference_are_those_of_riskregression(model):
    endings = np.array(R["ending"])
    if model == "censored":
        endings = np.where(endings == EVENT, EVENT, CENSORED)
    design = Censoring(FollowUp(np.array(R["time"], dtype=float), endings), R["horizons"][0])
    scores = [TimedScore(design, np.array(R[name]), False) for name in "ab"]
    for place, horizon in enumerate(R["horizons"]):
        found = {
            name: score.at(horizon, SETTINGS).auc for name, score in zip("ab", scores, strict=True)
        }
        found["b_less_a"] = paired_at(design.at(horizon), scores, SETTINGS).pairs(0)[0].difference
        for name, estimate in found.items():
            value, se = R[model][name][place]
            assert estimate.value == pytest.approx(value, abs=1e-12)
            # Where times tie, its influence through G is not quite the derivative.
            assert estimate.se == pytest.approx(se, rel=2e-3)


@pytest.mark.parametrize("clustered", [False, True])
@pytest.mark.parametrize(("seed", "event_free"), [(1, False), (2, False), (3, True)])
def test_every_standard_error_is_that_of_the_derivatives(seed, event_free, clustered):
    times, endings, (a, b) = sample(seed)
    clusters = np.arange(len(times)) // (3 if clustered else 1)
    design = Censoring(FollowUp(times, endings), HORIZON, event_free, Units.of(len(a), clusters))
    scores = [TimedScore(design, values, False) for values in (a, b)]
    result = scores[0].at(HORIZON, SETTINGS)
    difference = paired_at(design, scores, SETTINGS).pairs()[0].difference
    cutoffs = np.array([-3.0, -2, -1])

    def statistics(cases, controls):
        found = [slow_auc(a, cases, controls)]
        found.append(found[0] - slow_auc(b, cases, controls))
        for flagged in [*(a >= cutoffs[:, None]), (a >= -3) & (a < -1)]:
            tp, fp = cases[flagged].sum(), controls[flagged].sum()
            fn, tn = cases.sum() - tp, controls.sum() - fp
            found += [tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), tn / (tn + fn)]
        return found

    values, errors = with_standard_errors(statistics, times, endings, event_free, clusters)
    rows = result.curve.rows_at(cutoffs)
    four = (shares.sensitivity, shares.specificity, shares.ppv, shares.npv)
    along = np.array([share_and_error(result.curve.counts(rows), share) for share in four])
    zone = result.curve.counts_between(rows[2], rows[0])
    found = [
        (result.auc.value, result.auc.se),
        (difference.value, difference.se),
        *along.transpose(2, 0, 1).reshape(-1, 2),
        *(share_and_error(zone, share) for share in four),
    ]
    np.testing.assert_allclose(found, np.column_stack([values, errors]), atol=1e-7)


def test_a_proportion_has_the_logit_interval_of_its_standard_error():
    times, endings, (score, _) = sample(1)
    result = roc_app.evaluate(endings == EVENT, score, time=times, horizon=HORIZON)
    cutoff = result.cutoff(-2)
    rate, error = share_and_error(result.curve.counts(cutoff.row), shares.ppv)
    reach = 1.959964 * error / (rate * (1 - rate))
    logits = np.log(rate / (1 - rate)) + np.array([-reach, reach])
    assert [cutoff.ppv.low, cutoff.ppv.high] == pytest.approx(1 / (1 + np.exp(-logits)))


def test_with_many_clustered_rows_proportions_hold_g_fixed(monkeypatch):
    monkeypatch.setattr(censoring, "MOST_CLUSTERED_ROWS", 10)
    times, endings, (score, _) = sample(4)
    clusters = np.arange(len(times)) // 3
    design = Censoring(FollowUp(times, endings), HORIZON, units=Units.of(len(times), clusters))
    curve = TimedScore(design, score, False).at(HORIZON, SETTINGS).curve
    rate, error = share_and_error(curve.counts(curve.row_at(-1)), shares.sensitivity)
    cases, _ = slow_weights(times, endings, np.ones(len(times)))
    totals = np.bincount(clusters, cases * ((score >= -1) - rate) / cases.sum())
    assert error == pytest.approx(np.sqrt(totals @ totals * 15 / 14))


def test_a_resample_has_the_weights_of_its_own_follow_ups():
    times, endings, _ = sample(5)
    design = Censoring(FollowUp(times, endings), HORIZON)
    groups = [design.cells(design.counted & side) for side in (design.positive, ~design.positive)]
    redrawing = RedrawingWithG(
        design.units, design.weights, groups, design.times_passed, endings == CENSORED
    )
    drawn = np.random.default_rng(0).multinomial(len(times), np.ones(len(times)) / len(times), 5)
    by_place = drawn[:, np.argsort(redrawing.place_of_row)]
    for side, weights in enumerate(redrawing.weights_in(by_place)):
        rows = redrawing.groups[side].rows
        expected = [slow_weights(times, endings, frequencies)[side][rows] for frequencies in drawn]
        np.testing.assert_allclose(weights * drawn[:, rows], expected)


def test_the_bootstrap_agrees_with_the_influences():
    times, endings, (score, _) = sample(6, rows=400)
    result = roc_app.evaluate(endings == EVENT, score, time=times, horizon=HORIZON)
    assert result.bootstrap().se == pytest.approx(result.auc.se, rel=0.06)


def test_missing_scores_leave_g_to_the_other_rows_and_the_censored_give_no_cutoff():
    times, endings, (a, b) = sample(7)
    a += np.linspace(0, 0.5, len(a))
    a[::5] = b[::7] = np.nan
    design = Censoring(FollowUp(times, endings), HORIZON)
    scores = [TimedScore(design, values, False) for values in (a, b)]

    def expected(score, rows):
        weights = slow_weights(times[rows], endings[rows], np.ones(rows.sum()))
        return pytest.approx(slow_auc(score[rows], *weights))

    result = scores[0].at(HORIZON, SETTINGS)
    assert result.auc.value == expected(a, ~np.isnan(a))
    is_known = ~np.isnan(a) & ((times > HORIZON) | (endings != CENSORED))
    assert sorted(result.thresholds) == sorted(a[is_known])
    (pair,) = paired_at(design, scores, SETTINGS).pairs()
    assert [pair.auc_a, pair.auc_b] == [expected(one, ~np.isnan(a + b)) for one in (a, b)]


@pytest.mark.parametrize("seed", range(10))
def test_with_no_censoring_it_is_the_plain_result(seed):
    times, _, (score, _) = sample(seed, rows=200)
    timed = roc_app.evaluate(times < 7, score, time=times, horizon=HORIZON)
    plain = roc_app.evaluate(times <= HORIZON, score)
    for name in ("thresholds", "tp", "fp"):
        np.testing.assert_array_equal(getattr(timed, name), getattr(plain, name))
    assert timed.auc.value == pytest.approx(plain.auc.value)
    assert timed.average_precision.value == pytest.approx(plain.average_precision.value)
    assert timed.cutoff().value == plain.cutoff().value
    # One factor of n / (n - 1) stands for DeLong's, which has one for each class.
    assert timed.auc.se == pytest.approx(plain.auc.se, rel=0.005)


def test_more_horizons_need_no_more_sorts(monkeypatch):
    times, endings, values = sample(8)
    design = Censoring(FollowUp(times, endings), HORIZON)
    scores = [TimedScore(design, one, False) for one in values]
    scores[0].at(HORIZON, SETTINGS)
    for name in ("unique", "sort", "argsort", "lexsort"):
        monkeypatch.delattr(np, name)
    for horizon in (2, 3, 5):
        assert scores[1].at(horizon, SETTINGS).auc.se > 0
        assert paired_at(design.at(horizon), scores, SETTINGS).overall().p > 0
