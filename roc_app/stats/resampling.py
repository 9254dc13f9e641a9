"""The one bootstrap engine. The design draws the replicates."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence

import numpy as np

from roc_app.arrays import Floats, Totals
from roc_app.progress import Progress, unwatched
from roc_app.stats.curve import Curve
from roc_app.stats.design import Cells, Design, Draw
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import critical_value, upper_tail
from roc_app.stats.settings import Settings

NO_RESAMPLES = "this study design cannot be resampled"
# Cells in one batch of replicates: small enough to stay in the processor's cache.
BATCH_CELLS = 1 << 17
# Cells in all the batches under way at once, which bounds memory on many cores.
CELLS_IN_FLIGHT = 1 << 24

# A statistic of cumulative TP and FP counts, for one curve or for a batch of them.
CurveStatistic = Callable[[Totals, Totals], Floats]


def resample(
    design: Design,
    groups: Sequence[Cells],
    statistic: Callable[..., Floats],
    settings: Settings,
    progress: Progress = unwatched,
) -> Floats | None:
    """The statistic of each replicate along the first axis, or None if the design has none.

    The statistic gets one Draw for each group.
    """
    resampler = design.resampler(groups)
    if resampler is None:
        return None

    def run_batch(random: np.random.Generator, replicates: int) -> Floats:
        return statistic(*resampler.draw(random, replicates))

    return in_batches(run_batch, resampler.cost, settings, progress)


def in_batches(
    run_batch: Callable[[np.random.Generator, int], Floats],
    cost: int,
    settings: Settings,
    progress: Progress,
) -> Floats:
    """Each batch has a separate random stream, so the number of threads changes no result."""
    from concurrent.futures import ThreadPoolExecutor

    # glibc keeps freed memory only up to twice the largest block that it has seen freed. Without
    # this block, fetching each batch's memory from the system again takes most of the time.
    np.empty(16 * BATCH_CELLS)
    batch_size = max(1, BATCH_CELLS // cost)
    starts = range(0, settings.replicates, batch_size)

    def run_from(start: int) -> Floats:
        random = np.random.default_rng([settings.seed, start])
        return run_batch(random, min(batch_size, settings.replicates - start))

    workers = max(1, min(os.cpu_count() or 1, CELLS_IN_FLIGHT // cost))
    pool = ThreadPoolExecutor(workers)
    try:
        batches = []
        for result in pool.map(run_from, starts):
            batches.append(result)
            progress(len(batches) / len(starts))
        return np.concatenate(batches)
    finally:
        pool.shutdown(cancel_futures=True)


def resample_curve(
    curve: Curve, statistic: CurveStatistic, settings: Settings, progress: Progress = unwatched
) -> Floats | None:
    def of_draws(positives: Draw, negatives: Draw) -> Floats:
        return statistic(positives.running, negatives.running)

    return resample(curve.design, curve.classes(), of_draws, settings, progress)


def percentiles(replicates: Floats, settings: Settings, df: float = math.inf) -> Floats:
    """A design with few degrees of freedom reaches as far out as t does (Hesterberg 2015)."""
    tail = settings.tail if math.isinf(df) else float(upper_tail(critical_value(settings, df)))
    return np.quantile(replicates, [tail, 1 - tail], axis=0)


def percentile_estimate(
    value: float, replicates: Floats | None, settings: Settings, df: float = math.inf
) -> Estimate:
    if replicates is None:
        return Estimate(value, reason=NO_RESAMPLES)
    low, high = percentiles(replicates, settings, df)
    if high - low < 1e-12:
        return Estimate(value, reason="the resamples do not vary, so they give no interval")
    return Estimate.of(value, low, high, replicates.std(ddof=1))
