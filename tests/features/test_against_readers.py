"""A score against readers in columns, and yes/no calls against graded scores."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import roc_app
from roc_app.errors import InputError

READERS = ["a", "b", "c"]


def cases(count=60, seed=0):
    random = np.random.default_rng(seed)
    truth = np.arange(count) % 3 == 0
    seen = 1.3 * truth + random.normal(0, 0.7, count)
    ratings = {name: np.round(seen + random.normal(0, 0.8, count)).clip(0, 3) for name in READERS}
    return pd.DataFrame({"truth": truth, "ai": seen + random.normal(0, 0.5, count), **ratings})


def as_calls(frame):
    return frame.assign(**{name: np.where(frame[name] >= 1, "yes", "no") for name in READERS})


def against(frame, **options):
    study = roc_app.analyze(frame, outcome="truth", score="ai", reader_score=READERS, **options)
    return study.to_dict()["markers"][0]["against_readers"]


def auc_gaps(frame):
    gaps = []
    for name in READERS:
        both = frame[frame[name].notna() & frame.ai.notna()]
        ranks = stats.rankdata(both.ai) - stats.rankdata(both[name])
        gaps.append(ranks[both.truth].mean() / (~both.truth).sum())
    return np.array(gaps)


def test_the_auc_difference_is_that_of_the_brute_force_jackknife():
    frame = cases()
    frame.loc[[3, 10], "a"] = frame.loc[4, "ai"] = np.nan
    gaps, found = auc_gaps(frame), against(frame, resampling="never")
    covariance = np.cov([auc_gaps(frame.drop(row)) for row in frame.index], rowvar=False, bias=True)
    spread = gaps.var(ddof=1) + 3 * max(59 * covariance[np.triu_indices(3, 1)].mean(), 0)
    se, df = np.sqrt(spread / 3), 2 * (spread / gaps.var(ddof=1)) ** 2
    assert [found["difference"][key] for key in ("value", "se")] == pytest.approx([gaps.mean(), se])
    assert found["p"] == pytest.approx(2 * stats.t.sf(abs(gaps.mean()) / se, df))


@pytest.mark.parametrize("seed", range(3))
def test_one_reader_gives_the_plain_paired_difference(seed):
    frame = cases(seed=seed)
    study = roc_app.analyze(frame, outcome="truth", score="ai", reader_score="a")
    found = study.to_dict()["markers"][0]["against_readers"]["difference"]
    plain = roc_app.compare(frame.truth, frame[["ai", "a"]]).pairs()[0].difference
    assert found["value"] == pytest.approx(plain.value)
    # The jackknife's variance is close to DeLong's.
    assert found["se"] == pytest.approx(plain.se, rel=0.02)


def test_calls_are_met_at_their_own_specificity_and_not_by_their_auc():
    frame = cases()
    found = against(as_calls(frame))
    assert found["p"] is None
    assert "yes/no" in found["difference"]["reason"]
    ill, well = frame[frame.truth], frame[~frame.truth]
    for name, reader in zip(READERS, found["readers"], strict=True):
        allowed = (well[name] >= 1).sum()
        best = max((ill.ai >= c).mean() for c in frame.ai if (well.ai >= c).sum() <= allowed)
        assert reader["matched"]["of_score"] == pytest.approx(best)
        assert reader["matched"]["of_reader"] == pytest.approx((ill[name] >= 1).mean())
    assert (
        against(frame, reader_cutoff=1)["readers"][0]["matched"] == found["readers"][0]["matched"]
    )


def test_the_matched_standard_error_is_that_of_a_bootstrap_that_matches_again():
    frame, random = cases(1500), np.random.default_rng(1)
    ill, well = (side[["ai", "a"]].to_numpy() for side in (frame[frame.truth], frame[~frame.truth]))
    gaps = []
    for _ in range(1000):
        sick, healthy = random.choice(ill, len(ill)), random.choice(well, len(well))
        cutoff = np.quantile(healthy[:, 0], np.mean(healthy[:, 1] < 1))
        gaps.append(np.mean(sick[:, 0] >= cutoff) - np.mean(sick[:, 1] >= 1))
    found = against(as_calls(frame))["readers"][0]["matched"]["difference"]
    assert found["se"] == pytest.approx(np.std(gaps), rel=0.1)


def test_a_yes_no_model_is_met_on_each_readers_curve():
    frame = cases()
    frame["ai"] = frame.ai > 0.6
    found, result = against(frame), roc_app.evaluate(frame.truth, frame.a)
    curve = np.append(0, result.fp / result.negatives), np.append(0, result.tp / result.positives)
    matched = found["readers"][0]["matched"]
    assert found["p"] is None
    assert matched["of_reader"] == pytest.approx(np.interp(frame.ai[~frame.truth].mean(), *curve))
    assert matched["of_score"] == pytest.approx(frame.ai[frame.truth].mean())


def test_calls_may_be_written_as_the_outcomes_levels():
    frame = as_calls(cases())
    named = frame.replace({"yes": "tumour", "no": "cyst"})
    named["truth"] = np.where(frame.truth, "tumour", "cyst")
    assert against(named, positive="tumour")["readers"] == against(frame)["readers"]


def test_counts_equal_repeated_rows():
    frame = cases().assign(n=[1, 2, 3, 1] * 15)
    repeated = frame.loc[frame.index.repeat(frame.n)].drop(columns="n")
    assert against(frame, weight="n", reader_cutoff=1) == against(repeated, reader_cutoff=1)


def test_readers_of_two_kinds_are_refused():
    with pytest.raises(InputError, match="“a” only a yes or a no"):
        against(cases().assign(a=lambda frame: frame.a >= 1))


def test_two_scores_of_different_kinds_are_compared_only_at_their_cutoffs():
    frame = cases().assign(call=lambda frame: frame.ai > 0.6)
    found = roc_app.analyze(frame, outcome="truth", score=["ai", "call", "a"]).to_dict()
    mixed, graded, _ = found["comparisons"]
    assert mixed["difference"]["value"] == pytest.approx(mixed["auc_a"] - mixed["auc_b"])
    assert mixed["p"] is None
    assert mixed["average_precision_difference"]["p"] is None
    assert mixed["sensitivity_difference"]["p"] is not None
    assert graded["p_holm"] == graded["p"]
    assert found["overall"]["p"] is None
