"""Concordance, risk curves and the log-rank test, against R and against brute force."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roc_app
from roc_app.stats.concordance import FollowedScores, concordance
from roc_app.stats.design.follow_up import FollowUp
from roc_app.stats.incidence import Incidence, log_rank
from roc_app.stats.settings import Settings
from tests.support import binormal

R = json.loads((Path(__file__).parents[1] / "reference/survival.json").read_text("utf-8"))
DATA = {name: np.array(values) for name, values in R["data"].items()}
SIDES = (DATA["a"] >= 0.3, DATA["a"] < 0.3)
# Few times and few scores make ties of every kind.
ROWS = st.lists(
    st.tuples(st.integers(0, 5), st.integers(0, 2), st.sampled_from([-np.inf, 0, 1, 2, np.inf])),
    min_size=1,
    max_size=25,
)


def followed(ending):
    return FollowUp(DATA["time"].astype(float), DATA[ending])


def judge(follow_up, scores, limit=None, clusters=None):
    together = FollowedScores(follow_up, scores, (False,) * len(scores), clusters, Settings())
    return together.judge(limit, [(0, 1)] if len(scores) > 1 else [])


@pytest.mark.parametrize(
    ("key", "ending", "limit", "clusters"),
    [
        ("harrell", "event", None, None),
        ("uno", "event", 5, None),
        ("harrell_competing", "status", None, None),
        ("harrell_clustered", "event", None, DATA["site"]),
    ],
)
def test_concordance_is_that_of_r(key, ending, limit, clusters):
    found = judge(followed(ending), [DATA["a"], DATA["b"].astype(float)], limit, clusters)
    assert [c.value for c in found.estimates] == pytest.approx(R[key]["value"])
    assert [c.se for c in found.estimates] == pytest.approx(R[key]["se"])
    assert found.comparisons[0].difference.se == pytest.approx(R[key]["difference_se"])


def pair_weights(times, endings, limit):
    def weight(time):
        earlier = np.unique(times[(endings == 0) & (times < time)])
        censored = np.array([np.sum((times == u) & (endings == 0)) for u in earlier])
        later = np.array([np.sum(times > u) for u in earlier])
        return 1 if limit is None else np.prod((later + censored) / later)

    weights = np.zeros((len(times), len(times)))
    for i in np.flatnonzero((endings == 1) & (times <= (limit or np.inf))):
        for j, (time, ending) in enumerate(zip(times, endings, strict=True)):
            if time > times[i] or (time == times[i] and ending != 1):
                weights[i, j] = weight(times[i]) ** 2
            elif ending == 2:
                weights[i, j] = weight(times[i]) * weight(time)
    return weights


@settings(max_examples=60)
@given(ROWS, st.sampled_from([None, 3]))
def test_concordance_counts_every_pair(rows, limit):
    times, endings, risks = map(np.array, zip(*rows, strict=True))
    found = concordance(FollowUp(times, endings), risks, limit)
    weights = pair_weights(times, endings, limit)
    assert found.pairs == pytest.approx(weights.sum())
    if weights.any():
        wins = (risks[:, None] > risks) + (risks[:, None] == risks) / 2
        assert found.value == pytest.approx((weights * wins).sum() / weights.sum())
        excess = weights * (wins - found.value) / weights.sum()
        assert found.influence == pytest.approx(excess.sum(0) + excess.sum(1), abs=1e-9)


def test_with_all_events_at_one_time_c_is_the_auc_and_the_risk_a_proportion():
    ill, score = binormal(30, 50)
    follow_up = FollowUp(np.where(ill, 1.0, 2.0), ill.astype(int))
    plain = roc_app.evaluate(ill, score)
    for limit in (None, 1.5):
        assert judge(follow_up, [score], limit).estimates[0].value == pytest.approx(plain.auc.value)
    risk = Incidence(follow_up.take(score >= 0.5), None, Settings()).risk_by(1.5)
    ppv = plain.cutoff(0.5).estimate("ppv")
    assert (risk.value, risk.low, risk.high) == pytest.approx((ppv.value, ppv.low, ppv.high))


def test_a_difference_is_of_the_rows_that_have_both_scores():
    has_both = DATA["site"] > 8
    gappy = np.where(has_both, DATA["b"], np.nan)
    found = judge(followed("status"), [DATA["a"], gappy], 5)
    alone = judge(followed("status").take(has_both), [DATA["a"][has_both], gappy[has_both]], 5)
    assert found.comparisons == alone.comparisons
    assert found.estimates[1] == alone.estimates[1]
    assert found.estimates[0] != alone.estimates[0]


def test_a_perfect_score_keeps_an_interval_and_its_copy_does_not_differ():
    times = DATA["time"] + np.arange(len(DATA["time"])) / 1000
    found = judge(FollowUp(times, DATA["event"]), [-times, -2 * times], 5)
    assert found.estimates[0].low < found.estimates[0].value == 1
    assert found.comparisons[0].p == 1


@pytest.mark.parametrize(
    ("key", "ending"),
    [("kaplan_meier", "event"), ("kaplan_meier_clustered", "event"), ("aalen_johansen", "status")],
)
def test_risks_are_those_of_r(key, ending):
    risks = []
    for side in SIDES:
        clusters = DATA["site"][side] if "clustered" in key else None
        incidence = Incidence(followed(ending).take(side), clusters, Settings())
        risks += [incidence.risk_by(horizon) for horizon in (2, 5, 9)]
    assert [risk.value for risk in risks] == pytest.approx(R[key]["risk"])
    assert [risk.se for risk in risks] == pytest.approx(R[key]["se"])
    if ending == "status":
        assert [risk.value for risk in risks] == pytest.approx(R["cuminc"])


def test_a_cluster_for_each_row_gives_the_plain_error_with_competing_events():
    plain = Incidence(followed("status"), None, Settings())
    clustered = Incidence(followed("status"), np.arange(len(DATA["time"])), Settings())
    assert clustered.risk_by(7).se == pytest.approx(plain.risk_by(7).se)


def test_numbers_at_risk_medians_and_tests_are_those_of_r():
    parts = [followed("event").take(side) for side in SIDES]
    groups = [Incidence(part, None, Settings()) for part in parts]
    at_risk = np.concatenate([group.at_risk_at(np.array([2, 5, 9])) for group in groups])
    assert at_risk.tolist() == R["kaplan_meier"]["at_risk"]
    assert [group.median().time or "NA" for group in groups] == R["medians"]
    assert log_rank(parts).chi_square == pytest.approx(R["log_rank"])
    zone = np.searchsorted([-0.8, 0.5], -DATA["a"])
    test = log_rank([followed("status").take(zone == number) for number in range(3)])
    assert (test.chi_square, test.df) == (pytest.approx(R["log_rank_zones"]), 2)


def test_no_risk_is_given_past_the_follow_up_and_none_is_certain():
    def risk_by(horizon, endings):
        follow_up = FollowUp(np.array([1.0, 2, 3]), np.array(endings))
        return Incidence(follow_up, None, Settings()).risk_by(horizon)

    assert risk_by(4, [1, 1, 0]).value is None
    assert risk_by(4, [1, 0, 1]).low < risk_by(4, [1, 0, 1]).value == 1
    assert risk_by(3, [0, 0, 0]).high > risk_by(0.5, [0, 0, 0]).high > 0.5
    after_censoring, at_event = risk_by(3, [1, 0, 0]), risk_by(1, [1, 0, 0])
    assert after_censoring.low == at_event.low
    assert after_censoring.high > at_event.high
    assert log_rank([followed("event")]) is None
