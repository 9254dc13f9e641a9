from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from scipy.stats import chi2, mannwhitneyu

from roc_app import compare, compare_unpaired, evaluate
from roc_app.stats import ranking
from roc_app.stats.inference import false_discovery, holm
from roc_app.stats.unpaired import heterogeneity
from tests.support import REFERENCE, SAMPLES, binormal


def scores(r, **options):
    return compare(r["data"]["y"], {name: r["data"][name] for name in "abc"}, **options)


@pytest.mark.parametrize("r", SAMPLES)
def test_paired_tests_equal_proc(r):
    for ours, theirs in zip(scores(r).pairs(), r["pairs"], strict=True):
        assert ours.p == pytest.approx(theirs["p"])
        assert [ours.difference.low, ours.difference.high] == pytest.approx(theirs["interval"])
    overall = scores(r).overall()
    assert [overall.chi_square, overall.p] == pytest.approx(list(r["overall"].values()))


def test_the_three_markers_of_delong_1988():
    table = pd.read_csv(Path(__file__).parents[1] / "reference/delong_1988.csv")
    markers = table.drop(columns="outcome")
    result = compare(table.outcome, markers, positive="event", lower=["albumin", "total_protein"])
    assert (result.overall().chi_square, result.overall().df) == (
        pytest.approx(2.5340, abs=5e-5),
        2,
    )
    against = result.pairs(reference="kg_score")
    assert [(pair.a, pair.b) for pair in against] == [
        ("albumin", "kg_score"),
        ("total_protein", "kg_score"),
    ]
    assert against[0].p == pytest.approx(0.91020635)


@pytest.mark.parametrize("r", SAMPLES)
def test_noninferiority_agrees_with_the_interval(r):
    pair = scores(r).pairs(reference="a")[0]
    edge = -pair.difference.low
    wide, narrow = (scores(r).pairs("a", edge + step)[0] for step in (1e-9, -1e-9))
    assert (wide.noninferior, narrow.noninferior) == (True, False)
    assert wide.p_noninferior == pytest.approx(0.025)


@pytest.mark.parametrize("r", SAMPLES)
def test_mcnemar_and_tango_equal_r(r):
    result = scores(r).at_cutoffs("a", 0.5, "b", 0.8)
    for name, theirs in r["at_cutoffs"].items():
        ours = getattr(result, name)
        assert ours.p == pytest.approx(theirs["p"])
        assert [ours.low, ours.high] == pytest.approx(theirs["interval"], abs=1e-6)


@pytest.mark.parametrize("r", SAMPLES)
def test_bootstrap_differences_agree_with_proc(r):
    result = scores(r, replicates=10_000)
    gap = result.partial_auc_difference("a", "b", "specificity", 0.8)
    assert gap.value / gap.se == pytest.approx(r["partial_difference_z"], rel=0.04)
    a, b = (evaluate(r["data"]["y"], r["data"][name]).average_precision.value for name in "ab")
    assert result.average_precision_difference("a", "b").value == pytest.approx(a - b)


@pytest.mark.parametrize("r", SAMPLES)
def test_the_unpaired_test_equals_proc(r):
    table = pd.DataFrame(r["data"])
    groups = [evaluate(part.y, part.a) for _, part in table.groupby("group")]
    (pair,) = compare_unpaired(groups)
    assert pair.p == pytest.approx(r["unpaired_p"])
    (a, se_a), (b, se_b) = (
        (logit(g.auc.value), g.auc.se / g.auc.value / (1 - g.auc.value)) for g in groups
    )
    assert heterogeneity(groups).p == pytest.approx(chi2.sf((a - b) ** 2 / (se_a**2 + se_b**2), 1))


def test_pairing_survives_missing_cells():
    a = [5, 7, 8, 3, 1, 2, 4, 6, 0, 9]
    b = [4, 2, 8, 6, None, 5, 1, 3, 7, None]
    (pair,) = compare([1] * 5 + [0] * 5, {"a": a, "b": b}).pairs()
    assert (pair.rows, pair.auc_a, pair.p) == (8, 0.8125, pytest.approx(0.575264))


def test_identical_rankings_give_one_and_other_zero_variances_no_test():
    y, a = [1, 1, 1, 0, 0, 0], np.array([4, 6, 5, 1, 3, 2])
    same, reordered, opposite = compare(
        y, {"a": a, "same": a * 10, "reordered": [6, 5, 4, 3, 2, 1], "opposite": -a}
    ).pairs(reference="a")
    assert (same.p, reordered.p, opposite.p) == (1, None, None)
    assert "no test available" in opposite.difference.reason


def test_a_repeated_score_adds_no_degree_of_freedom():
    data = SAMPLES[0]["data"]
    result = compare(data["y"], {"a": data["a"], "again": data["a"], "b": data["b"]})
    assert (result.overall().df, result.overall().p) == (1, pytest.approx(result.pairs()[1].p))


def test_counts_equal_repeated_rows():
    table = pd.DataFrame(SAMPLES[1]["data"])[["y", "a", "b", "c"]]
    grouped = table.value_counts().reset_index()
    counted = compare(grouped.y, grouped[["a", "b", "c"]], weights=grouped["count"])
    repeated = scores(SAMPLES[1])
    assert [p.p for p in counted.pairs()] == pytest.approx([p.p for p in repeated.pairs()])
    assert counted.overall().chi_square == pytest.approx(repeated.overall().chi_square)
    assert counted.at_cutoffs("a", 1, "b", 0) == repeated.at_cutoffs("a", 1, "b", 0)
    assert counted.ranking().se == pytest.approx(repeated.ranking().se)
    one, other = (r.average_precision_difference("a", "b") for r in (counted, repeated))
    assert one == other


def test_adjustments_equal_r_and_skip_tests_that_were_not_made():
    r = REFERENCE["adjusted"]
    p = np.array([np.nan, *r["p"]])
    assert holm(p) == pytest.approx([np.nan, *r["holm"]], nan_ok=True)
    assert false_discovery(p) == pytest.approx([np.nan, *r["fdr"]], nan_ok=True)


@pytest.mark.parametrize("block", [1, 1000])
def test_a_ranking_equals_each_marker_alone(block, monkeypatch):
    monkeypatch.setattr(ranking, "BLOCK_CELLS", block)
    y, base = binormal(25, 35)
    random = np.random.default_rng(3)
    markers = {str(i): (base * i / 9 + random.normal(size=60)).round(i % 3) for i in range(30)}
    for values in list(markers.values())[::2]:
        values[random.random(60) < 0.2] = np.nan
    markers["no cases"] = np.where(y, np.nan, base)
    table = compare(y, markers, auc_interval="wald").ranking()
    for index, values in enumerate(list(markers.values())[:-1]):
        auc = evaluate(y, values, auc_interval="wald").auc
        assert [table.auc[index], table.low[index]] == pytest.approx([auc.value, auc.low])
        test = mannwhitneyu(values[y], values[~y], False, method="asymptotic", nan_policy="omit")
        assert table.p[index] == pytest.approx(test.pvalue)
    assert np.isnan(table.auc[-1])
    assert table.order[-1] == 30


def test_markers_that_are_mostly_zero_give_no_false_discoveries():
    random, y = np.random.default_rng(0), np.arange(215) < 15
    markers = {str(i): random.random(215) * (random.random(215) < 0.1) for i in range(500)}
    assert (compare(y, markers).ranking().q < 0.05).sum() <= 1


def test_the_overall_test_of_subgroups_holds_its_level():
    groups = [evaluate(*binormal(10, 40, 1.47, seed)) for seed in range(2000)]
    tests = [heterogeneity(groups[start : start + 5]).p for start in range(0, 2000, 5)]
    assert 0.01 < np.mean([p is not None and p < 0.05 for p in tests]) < 0.07


@pytest.mark.parametrize("design", [{}, {"clusters": np.arange(900) // 3}])
def test_a_pair_among_many_has_the_standard_error_that_it_has_alone(design):
    random = np.random.default_rng(5)
    y = np.arange(900) % 2 == 0
    many = {name: y + random.normal(size=900) for name in "abc"}
    many["nearly c"] = many["c"] + 1e-3 * y
    many["with gaps"] = np.where(np.arange(900) % 11, many["a"] + many["b"], np.nan)
    for pair in compare(y, many, **design).pairs():
        two = {name: many[name] for name in (pair.a, pair.b)}
        alone = compare(y, two, **design).pairs()[0].difference
        assert pair.difference.se == pytest.approx(alone.se, rel=1e-11, abs=0)
