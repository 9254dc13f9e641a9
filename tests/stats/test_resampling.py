import pickle
import tracemalloc

import numpy as np
import pytest

from roc_app import compare, evaluate
from roc_app.progress import Cancelled
from roc_app.stats.design import Cells, Independent, shared_draws
from roc_app.stats.resampling import resample
from roc_app.stats.settings import Settings
from tests.support import binormal


def resample_counts(counts, statistic, *options):
    return resample(Independent(), [Cells(counts)], lambda draw: statistic(draw.totals), *options)


@pytest.mark.parametrize("scale", [1, 1000])
def test_draws_are_multinomial_within_each_stratum(scale):
    counts = np.array([3, 0, 1, 6]) * scale
    draws = resample_counts(counts, lambda drawn: drawn, Settings(replicates=20_000))
    assert set(draws.sum(axis=1)) == {counts.sum()}
    assert draws.mean(axis=0) == pytest.approx(counts, rel=0.03)
    assert draws.var(axis=0) == pytest.approx(counts * (1 - counts / counts.sum()), rel=0.05)


def test_the_result_depends_on_the_seed_and_not_on_the_threads(monkeypatch):
    def run(seed, threads):
        counts = np.ones(5000, dtype=np.int64)
        monkeypatch.setattr("os.cpu_count", lambda: threads)
        return resample_counts(counts, lambda d: d[:, 0], Settings(seed=seed)).tolist()

    assert run(1, 1) == run(1, 2) == run(1, 7) != run(2, 1)


def test_the_order_of_the_rows_does_not_matter():
    y, score = binormal(30, 50)
    assert evaluate(y, score).bootstrap() == evaluate(y[::-1], score[::-1]).bootstrap()


def test_cancelling_stops_the_batches_that_have_not_begun():
    calls = []

    def statistic(drawn):
        calls.append(1)
        return drawn[:, 0]

    def cancel(_done):
        raise Cancelled

    with pytest.raises(Cancelled):
        resample_counts(np.ones(200_000, dtype=np.int64), statistic, Settings(), cancel)
    assert len(calls) < 1000


def test_memory_does_not_grow_with_the_replicates(monkeypatch):
    monkeypatch.setattr(shared_draws, "MOST_BYTES_KEPT", 10**6)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    tracemalloc.start()
    resample_counts(np.ones(20_000, dtype=np.int64), lambda d: d.max(axis=1), Settings())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 20_000 * 8 / 10


def test_memory_does_not_grow_with_the_results_that_are_kept(monkeypatch):
    monkeypatch.setattr(shared_draws, "MOST_BYTES_KEPT", 2 * 10**6)
    results = [evaluate(*binormal(400, 600)) for _ in range(10)]
    results[0].bootstrap()
    tracemalloc.start()
    for result in results:
        result.bootstrap()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 5 * 10**6


def test_a_pickled_result_holds_no_draws():
    result = evaluate(*binormal(400, 600))
    interval = result.bootstrap()
    pickled = pickle.dumps(result)
    assert len(pickled) < 200_000
    assert pickle.loads(pickled).bootstrap() == interval


def three_scores(rows=300):
    random = np.random.default_rng(3)
    y = np.arange(rows) < rows // 3
    return y, {name: (y + random.normal(size=rows)).round(2) for name in "abc"}


DESIGNS = {
    "independent": {},
    # So few that some replicates lack a class, and are drawn again.
    "clusters": {"clusters": np.arange(300) // 50},
    "survey": {"sampling_weights": np.arange(300) % 7 + 1, "strata": np.arange(300) ** 2 % 5},
    "follow-up": {"time": np.arange(300) % 9 + 1, "horizon": 6},
}


@pytest.mark.parametrize(
    ("design", "most_bytes"),
    [("independent", 0), ("independent", 1000), *((name, 10**9) for name in DESIGNS)],
)
def test_a_score_has_the_same_intervals_alone_and_after_others(design, most_bytes, monkeypatch):
    y, scores = three_scores()
    alone = evaluate(y, scores["c"], **DESIGNS[design]).bootstrap("average_precision")
    corrected = evaluate(y, scores["c"], **DESIGNS[design]).cutoff().corrected.sensitivity
    monkeypatch.setattr(shared_draws, "MOST_BYTES_KEPT", most_bytes)
    together = compare(y, scores, **DESIGNS[design])
    together["a"].bootstrap("average_precision")
    together.average_precision_difference("a", "b")
    assert together["c"].bootstrap("average_precision") == alone
    assert together["c"].cutoff().corrected.sensitivity == corrected


def test_people_are_drawn_once_for_all_scores_statistics_and_pairs():
    y, scores = three_scores()
    together = compare(y, scores)
    together["a"].bootstrap("average_precision")
    kept = together.paired.design._draws._kept
    batches = len(kept)
    together["b"].roc_band()
    assert together["c"].cutoff().corrected
    together.paired.area_differences([(0, 1), (0, 2), (1, 2)], None)
    assert len(kept) == batches > 0


def test_the_expected_undrawn_are_the_mean_of_those_really_undrawn():
    counts = np.array([1, 0, 2, 5, 1, 12])
    undrawn = resample(
        Independent(), [Cells(counts)], lambda draw: draw.undrawn(), Settings(replicates=20_000)
    )
    people = counts.sum()
    assert undrawn.mean(axis=0) == pytest.approx(counts * (1 - 1 / people) ** people, rel=0.03)


@pytest.mark.parametrize("interval", ["guarded", "logit"])
def test_a_pair_does_not_depend_on_the_other_pairs_or_on_the_order_of_the_rows(interval):
    y, scores = three_scores()
    scores["d"] = np.where(np.arange(len(y)) % 9, scores["a"] + scores["b"], np.nan)
    backwards = {name: values[::-1] for name, values in scores.items()}
    paired = compare(y, scores, auc_interval=interval).paired
    wanted = [(0, 1), (1, 2), (0, 3), (2, 3)]
    assert paired.by_shared_rows(wanted) == [wanted[:2], wanted[2:]]
    one_by_one = compare(y[::-1], backwards, auc_interval=interval).paired
    for pair, found in paired.area_differences(wanted, None).items():
        alone = one_by_one.area_difference(*pair)
        assert (found.low, found.high, found.p) == pytest.approx((alone.low, alone.high, alone.p))


def test_pairs_from_one_set_of_replicates_agree_with_redrawing_the_rows():
    y, scores = three_scores(150)
    scores["c"] = scores["c"] + 2 * scores["b"]
    random = np.random.default_rng(8)

    def precision(values, rows):
        ill, drawn = y[rows], values[rows]
        flagged = drawn[None, :] >= drawn[ill][:, None]
        return np.mean((flagged & ill).sum(axis=1) / flagged.sum(axis=1))

    redrawn = []
    for _ in range(2000):
        rows = np.concatenate([random.choice(np.flatnonzero(side), side.sum()) for side in (y, ~y)])
        redrawn.append([precision(values, rows) for values in scores.values()])
    redrawn = np.array(redrawn)
    paired = compare(y, scores, auc_interval="logit").paired
    for (a, b), found in paired.area_differences([(0, 1), (0, 2), (1, 2)], None).items():
        gaps = redrawn[:, a] - redrawn[:, b]
        assert found.se == pytest.approx(gaps.std(), rel=0.07)
        ends = np.quantile(gaps, [0.025, 0.975])
        assert (found.low, found.high) == pytest.approx(ends, abs=0.25 * found.se)
