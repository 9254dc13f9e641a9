"""Clustered rows and complex surveys, against brute force and R's survey."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm, t

from roc_app import InputError, compare, evaluate
from roc_app.stats import shares
from roc_app.stats.design import Clustered, Units
from roc_app.stats.design_effect import design_effect
from roc_app.stats.interaction import Subgroup, interaction

SURVEY = json.loads(
    (Path(__file__).parents[1] / "reference/complex_survey.json").read_text("utf-8")
)
DATA = {name: np.array(values) for name, values in SURVEY["data"].items()}
DESIGNS = {
    "clusters": {"clusters": DATA["cluster"]},
    "strata": {"strata": DATA["stratum"]},
    "both": {"clusters": DATA["cluster"], "strata": DATA["stratum"]},
}


def lesions(count=30, seed=0):
    random = np.random.default_rng(seed)
    ids = random.permutation(np.repeat(np.arange(count), random.integers(1, 7, count)))
    y = random.normal(size=len(ids)) + random.normal(size=count)[ids] > 0.3
    score = (y + random.normal(size=count)[ids] + random.normal(size=len(ids))).round(1)
    return y, score, ids


def factor(ids):
    return len(set(ids)) / (len(set(ids)) - 1)


def placed(y, score):
    beats = (score[y, None] > score[~y]) + (score[y, None] == score[~y]) / 2
    return beats.mean(axis=1), beats.mean(axis=0)


def obuchowski(y, ids, of_positives, of_negatives):
    a, b = (
        np.bincount(ids[side], values - values.mean(), ids.max() + 1) / side.sum()
        for side, values in ((y, of_positives), (~y, of_negatives))
    )
    return (factor(ids[y]) * a @ a + factor(ids[~y]) * b @ b + 2 * factor(ids) * a @ b) ** 0.5


def effective_size(hit, among, ids):
    hit, ids = hit[among], ids[among]
    if hit.all() or not hit.any() or len(set(ids)) == 1:
        return len(set(ids))
    residuals = np.bincount(ids, hit - hit.mean()) / len(hit)
    return min(len(hit), hit.var() / max(factor(ids) * residuals @ residuals, 1e-300))


@pytest.mark.parametrize("seed", range(4))
def test_the_auc_and_a_paired_difference_have_obuchowskis_variance(seed):
    y, score, ids = lesions(40, seed)
    other = score + np.random.default_rng(9).normal(size=len(y))
    scores = compare(y, {"a": score, "b": other}, clusters=ids)
    first, second = placed(y, score), placed(y, other)
    assert scores["a"].auc.se == pytest.approx(obuchowski(y, ids, *first))
    gap = scores.pairs()[0].difference
    assert gap.se == pytest.approx(obuchowski(y, ids, first[0] - second[0], first[1] - second[1]))
    assert gap.p == pytest.approx(2 * t.sf(abs(gap.value) / gap.se, 39))


def test_rows_with_no_score_or_no_id_count_for_nothing():
    y, score, ids = lesions()
    kept = (ids > 2) & (np.arange(len(y)) % 9 > 0)
    names = [None if number == 0 else f"P{number}" for number in ids]
    gaps = evaluate(y, np.where(kept | (ids == 0), score, np.nan), clusters=names)
    assert gaps.excluded == np.count_nonzero(~kept)
    alone = evaluate(y[kept], score[kept], clusters=ids[kept]).auc
    assert [gaps.auc.se, gaps.auc.low] == pytest.approx([alone.se, alone.low])


@pytest.mark.parametrize("lower", [False, True])
def test_effective_sizes_along_a_whole_curve_equal_brute_force(lower):
    y, score, ids = lesions()
    curve = evaluate(y, score, clusters=ids, lower=lower).curve
    rows = np.arange(1, len(curve) - 1)
    for stops, starts in ((rows, 0), (rows[3:], rows[:-3])):
        counts = curve.counts_between(starts, stops)
        step = curve.rows_at(score) - 1
        flags = [(start <= step) & (step < stop) for start, stop in np.broadcast(starts, stops)]
        expected = {
            shares.sensitivity: [effective_size(flag, y, ids) for flag in flags],
            shares.specificity: [effective_size(~flag, ~y, ids) for flag in flags],
            shares.ppv: [effective_size(y, flag, ids) for flag in flags],
            shares.npv: [effective_size(~y, ~flag, ids) for flag in flags],
        }
        for share, sizes in expected.items():
            assert curve.design.effective_size(counts, share) == pytest.approx(sizes)


def test_the_correlation_of_the_two_rates_equals_brute_force():
    y, score, ids = lesions()
    curve = evaluate(y, score, clusters=ids).curve
    flag = score >= 0.5
    a, b = (np.bincount(ids[side], flag[side] - flag[side].mean(), 30) for side in (y, ~y))
    counts = curve.counts(curve.row_at(0.5))
    found = curve.design.correlation(counts, shares.sensitivity, shares.false_positive_rate)
    assert found == pytest.approx(a @ b / np.sqrt(a @ a * (b @ b)))


@pytest.mark.parametrize(("count", "is_few"), [(20, True), (90, False)])
def test_a_proportion_has_wilsons_interval_and_few_clusters_bring_in_t(count, is_few):
    y, score, ids = lesions(count)
    size, rate = effective_size(score >= 0.5, y, ids), np.mean(score[y] >= 0.5)
    kish = y.sum() ** 2 / np.sum(np.bincount(ids[y]) ** 2)
    z = t.ppf(0.975, round(kish) - 1) if is_few else norm.ppf(0.975)
    low = evaluate(y, score, clusters=ids).cutoff(0.5).sensitivity.low
    assert rate - low == pytest.approx(z * np.sqrt(low * (1 - low) / size))


@pytest.mark.parametrize("seed", range(5))
def test_one_row_each_is_the_plain_result_and_copies_add_nothing(seed):
    y, score, _ = lesions(seed=seed)
    each = np.arange(len(y))
    plain = evaluate(y, score)
    assert evaluate(y, score, clusters=each).auc == plain.auc
    classes = Clustered(Units.of(len(y), each))
    copied = evaluate(np.tile(y, 3), np.tile(score, 3), clusters=np.tile(each, 3))
    assert copied.curve.design.degrees_of_freedom == classes.degrees_of_freedom == len(y) - 1
    assert [copied.auc.value, copied.auc.se] == pytest.approx([plain.auc.value, plain.auc.se])
    assert design_effect(copied.curve, copied.auc.se) == pytest.approx(3, rel=0.03)


@pytest.mark.parametrize("name", DESIGNS)
def test_a_complex_survey_equals_rs(name):
    theirs, design = SURVEY[name], DESIGNS[name] | {"sampling_weights": DATA["w"]}
    scores = compare(DATA["y"], {"a": DATA["a"], "b": DATA["b"]}, **design)
    result, gap = scores["a"], scores.pairs()[0].difference
    assert result.curve.design.degrees_of_freedom == theirs["df"]
    assert [result.auc.value, result.auc.se] == pytest.approx(theirs["auc"])
    assert [gap.value, gap.se] == pytest.approx(theirs["difference"])
    for key, expected in theirs["shares"].items():
        ours = result.cutoff(0.5).estimate(key)
        assert [ours.value, ours.low, ours.high] == pytest.approx(expected)
    part = evaluate(np.where(DATA["kept"], DATA["y"], np.nan), DATA["a"], **design).auc
    assert [part.value, part.se] == pytest.approx(theirs["auc_of_kept"])


def test_strata_alone_weigh_rows_alike():
    alone = evaluate(DATA["y"], DATA["a"], **DESIGNS["both"])
    weighted = evaluate(
        DATA["y"], DATA["a"], **DESIGNS["both"], sampling_weights=np.full(len(DATA["y"]), 2.5)
    )
    assert alone.positives == DATA["y"].sum()
    assert alone.auc.se == pytest.approx(weighted.auc.se)
    assert alone.bootstrap().se == pytest.approx(weighted.bootstrap().se, rel=0.05)


def test_clusters_may_be_numbered_afresh_in_each_stratum():
    first_in_stratum = np.array([0, 1, 3, 40, 80])[DATA["stratum"]]
    afresh = DESIGNS["both"] | {"clusters": DATA["cluster"] - first_in_stratum}
    result = evaluate(DATA["y"], DATA["a"], sampling_weights=DATA["w"], **afresh)
    assert result.auc.se == pytest.approx(SURVEY["both"]["auc"][1])


@pytest.mark.parametrize(
    "design",
    [
        {"clusters": DATA["cluster"]},
        {"clusters": DATA["cluster"], "strata": DATA["cluster"] // 2 % 65},
        DESIGNS["both"] | {"sampling_weights": DATA["w"]},
    ],
)
def test_the_bootstrap_agrees_with_the_formula(design):
    result = evaluate(DATA["y"], DATA["a"], **design)
    assert result.bootstrap().se == pytest.approx(result.auc.se, rel=0.06)


def test_copies_of_a_row_are_out_of_bag_together():
    y, score, _ = lesions(12)
    plain = evaluate(y, score).cutoff().corrected
    copied = evaluate(np.tile(y, 9), np.tile(score, 9), clusters=np.tile(np.arange(len(y)), 9))
    ours = copied.cutoff().corrected
    for rate in ("out_of_bag_sensitivity", "out_of_bag_specificity"):
        assert getattr(ours, rate) == pytest.approx(getattr(plain, rate), abs=0.025)


def test_a_class_in_one_cluster_has_no_interval():
    result = evaluate([1, 1, 0, 0, 0, 0], [3, 1, 2, 0, 4, 0], clusters=[1, 1, 2, 2, 3, 3])
    assert (result.auc.low, result.auc.reason) == (None, "all of a class is in one cluster")
    assert result.bootstrap().low is None


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"clusters": [5] * 4}, "in one cluster"),
        ({"clusters": [None] * 4}, "No row is left"),
        ({"clusters": [1, 2]}, "has 2"),
        ({"strata": list("aaab")}, "stratum b has only one row"),
        ({"strata": list("aabb"), "clusters": [1, 2, 3, 3]}, "stratum b has only one cluster"),
        ({"strata": list("LRLR"), "clusters": [1, 1, 2, 2]}, "more than one stratum"),
        ({"clusters": [1, 1, 2, 2], "weights": [1] * 4}, "not both"),
    ],
)
def test_unusable_designs_are_refused(design, message):
    with pytest.raises(InputError, match=message):
        evaluate([0, 1, 0, 1], [1, 2, 3, 4], **design)


def test_large_clusters_of_unlike_rows_are_worth_more_than_one_person_each():
    random = np.random.default_rng(0)
    y = random.random(6000) < 0.4
    score = y + random.normal(size=6000)
    plain, by_hospital = (
        evaluate(y, score).auc,
        evaluate(y, score, clusters=np.arange(6000) % 12).auc,
    )
    assert by_hospital.high - by_hospital.low < 2 * (plain.high - plain.low)


@pytest.mark.parametrize("interval", ["guarded", "wald"])
@pytest.mark.parametrize("has_times", [False, True])
def test_a_pair_is_judged_by_the_clusters_that_have_both_scores(interval, has_times):
    y, score, ids = lesions(100)
    random = np.random.default_rng(1)
    other, third = (score + random.normal(size=len(y)) for _ in range(2))
    other[ids >= 10] = np.nan
    times = random.exponential(size=len(y))

    def tests(rows):
        design = {"time": times[rows], "horizon": 1} if has_times else {}
        scores = {"a": score[rows], "b": other[rows], "c": third[rows]}
        found = compare(y[rows], scores, clusters=ids[rows], auc_interval=interval, **design)
        pair = found.pairs(margin=0.1)[0]
        gap = pair.difference
        return [gap.low, gap.high, gap.p, pair.p_noninferior, found.paired.overall().p]

    with_gaps = tests(ids >= 0)
    assert None not in with_gaps
    assert with_gaps == pytest.approx(tests(ids < 10))


def test_a_surveys_pair_has_the_degrees_of_freedom_of_the_clusters_that_remain():
    y, score, ids = lesions(100)
    other = np.where(ids < 30, score + np.random.default_rng(1).normal(size=len(y)), np.nan)
    found = compare(
        y, {"a": score, "b": other}, clusters=ids, strata=ids % 2, auc_interval="wald"
    ).pairs()
    gap = found[0].difference
    assert gap.high - gap.value == pytest.approx(t.ppf(0.975, 29) * gap.se)


def test_an_interaction_is_judged_by_the_clusters_that_have_both_scores():
    y, score, ids = lesions(100)
    other = np.where(ids < 16, score + np.random.default_rng(1).normal(size=len(y)), np.nan)

    def contrast(kept):
        def paired(rows):
            return compare(y[rows], {"a": score[rows], "b": other[rows]}, clusters=ids[rows]).paired

        halves = [ids % 2 == 0, ids % 2 == 1]
        subgroups = [Subgroup(paired(kept & half), np.flatnonzero(half[kept])) for half in halves]
        found = interaction(
            paired(kept), subgroups, [one.paired.compare(0, 1) for one in subgroups]
        )
        return [found.contrast.low, found.contrast.high, found.p]

    assert contrast(ids >= 0) == pytest.approx(contrast(ids < 16))
