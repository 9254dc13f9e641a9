import tracemalloc

import numpy as np
import pytest

from roc_app import evaluate
from roc_app.progress import Cancelled
from roc_app.stats.design import Cells, Independent
from roc_app.stats.resampling import resample
from roc_app.stats.settings import Settings
from tests.support import binormal


def resample_counts(counts, statistic, *options, **more):
    return resample(
        Independent(), [Cells(counts)], lambda draw: statistic(draw.totals), *options, **more
    )


@pytest.mark.parametrize("scale", [1, 1000])
def test_draws_are_multinomial_within_each_stratum(scale):
    counts = np.array([3, 0, 1, 6]) * scale
    draws = resample_counts(counts, lambda drawn: drawn, Settings(replicates=20_000))
    assert set(draws.sum(axis=1)) == {counts.sum()}
    assert draws.mean(axis=0) == pytest.approx(counts, rel=0.03)
    assert draws.var(axis=0) == pytest.approx(counts * (1 - counts / counts.sum()), rel=0.05)


def test_the_result_depends_on_the_seed_and_not_on_the_threads():
    def run(seed, threads):
        counts = np.ones(5000, dtype=np.int64)
        return resample_counts(
            counts, lambda d: d[:, 0], Settings(seed=seed), threads=threads
        ).tolist()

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


def test_memory_does_not_grow_with_the_replicates():
    tracemalloc.start()
    resample_counts(np.ones(20_000, dtype=np.int64), lambda d: d.max(axis=1), Settings(), threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 20_000 * 8 / 20
