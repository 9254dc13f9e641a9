"""Several subgroups, each at its cutoff: side by side, and as one yes/no test."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats
from roc_app.stats.counts import CELLS
from roc_app.stats.curve import rank_scores
from roc_app.stats.cutoff import SUMS_OF_RATES, Cutoff
from roc_app.stats.design import Design, Independent, SampledCounts
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES, Measured
from roc_app.stats.settings import Settings

# The score of someone who is flagged. Anyone else has 0.
CALLED = 1.0


class Rates(NamedTuple):
    sensitivity: Estimate
    specificity: Estimate


RATES = Rates._fields


def estimate_each(cutoffs: Sequence[Cutoff], key: str) -> list[Estimate]:
    """A measure at each cutoff. The tables of independent people are worked as one array."""
    if not cutoffs or key in SUMS_OF_RATES or not cutoffs[0].curve.design.independent:
        return [cutoff.estimate(key) for cutoff in cutoffs]
    tables = [(one.tp, one.fp, one.curve.positives, one.curve.negatives) for one in cutoffs]
    tp, fp, positives, negatives = np.array(tables, dtype=float).T
    counts = SampledCounts(tp, fp, positives, negatives, Independent())
    measure, settings = MEASURES[key], cutoffs[0].settings
    numbers = np.array([measure.values(counts, settings), *measure.bounds(counts, settings)])
    return [
        # One that lacks a number says why.
        Estimate(*of_table) if all(map(math.isfinite, of_table)) else cutoff.estimate(key)
        for cutoff, of_table in zip(cutoffs, numbers.T.tolist(), strict=True)
    ]


def of_calls(positive: Bools, calls: Floats, design: Design, settings: Settings) -> Cutoff:
    """A row whose call is NaN is left out."""
    known = ~np.isnan(calls)
    curve, _ = rank_scores(positive[known], calls[known], design.take(known), lower=False)
    return Cutoff(curve, settings, CALLED)


def pooled(cutoffs: Sequence[Cutoff]) -> Cutoff:
    """For independent people, whose tables simply add up."""
    counts = np.array([sum(getattr(cutoff, cell) for cutoff in cutoffs) for cell in CELLS])
    positive = np.isin(CELLS, ("tp", "fn"))
    calls = np.where(np.isin(CELLS, ("tp", "fp")), CALLED, 0)
    calls[counts == 0] = np.nan
    return of_calls(positive, calls, Independent(counts), cutoffs[0].settings)


def corrected_together(
    together: Cutoff, parts: Sequence[tuple[Cutoff, Rates | Measured | None]]
) -> Rates:
    """Each part is a subgroup's cutoff, with its corrected rates if a rule chose it."""
    return Rates(*(_corrected(key, together, parts) for key in RATES))


def _corrected(
    key: str, together: Cutoff, parts: Sequence[tuple[Cutoff, Rates | Measured | None]]
) -> Estimate:
    """The interval spans the apparent one and the same moved by twice the optimism.

    The optimism of many small subgroups does not average out, and is itself only roughly known.
    """
    optimism = everyone = 0.0
    for cutoff, rates in parts:
        size = cutoff.curve.positives if key == "sensitivity" else cutoff.curve.negatives
        everyone += size
        if rates:
            corrected: Estimate = getattr(rates, key)
            if corrected.value is None:
                return corrected
            optimism += size * (float(cutoff.estimate(key)) - corrected.value)
    apparent, shift = together.estimate(key), optimism / everyone
    value = float(np.clip(float(apparent) - shift, 0, 1))
    if apparent.low is None or apparent.high is None:
        return Estimate(value, reason=apparent.reason)
    low = min(apparent.low, apparent.low - 2 * shift)
    high = max(apparent.high, apparent.high - 2 * shift)
    return Estimate(value, max(low, 0), min(high, 1))
