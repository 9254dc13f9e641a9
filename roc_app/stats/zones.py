"""Bands of a score between cutoffs, each with its likelihood ratio."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Total
from roc_app.stats.areas import first_rows_reaching, last_rows_within
from roc_app.stats.curve import Curve
from roc_app.stats.design import SampledCounts
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES
from roc_app.stats.settings import Settings


@dataclass(frozen=True, repr=False)
class Zone:
    """The people whom the cutoff `laxest` flags and the cutoff `beyond` does not."""

    beyond: float | None
    laxest: float | None
    positives: Total
    negatives: Total
    # The same two without sampling or censoring weights.
    observed: tuple[int, int]
    share: Estimate
    likelihood_ratio: Estimate
    post_test_probability: Estimate

    def __repr__(self) -> str:
        edges = f"beyond={self.beyond}, laxest={self.laxest}"
        return f"Zone({edges}, likelihood_ratio={self.likelihood_ratio!r})"


def zones(curve: Curve, cutoffs: Iterable[float], settings: Settings) -> list[Zone]:
    ordered = sorted(set(cutoffs), reverse=not curve.lower)
    rows = [0, *curve.rows_at(np.array(ordered, dtype=float)), len(curve) - 1]
    edges = [None, *ordered, None]
    unweighted = curve.unweighted
    found = []
    for index in range(len(rows) - 1):
        start, stop = rows[index], rows[index + 1]
        # Falling in a zone is a positive test result like any other.
        counts = curve.counts_between(start, stop)
        zone = Zone(
            beyond=edges[index],
            laxest=edges[index + 1],
            positives=curve.tp.item(stop) - curve.tp.item(start),
            negatives=curve.fp.item(stop) - curve.fp.item(start),
            observed=(
                unweighted.tp.item(stop) - unweighted.tp.item(start),
                unweighted.fp.item(stop) - unweighted.fp.item(start),
            ),
            share=_estimate("flagged", counts, settings),
            likelihood_ratio=_estimate("lr_positive", counts, settings),
            post_test_probability=_estimate("ppv", counts, settings),
        )
        found.append(zone)
    return found


def starting_edges(curve: Curve) -> list[int]:
    """Two different rows to begin with, lowest score first: about 95% sensitive and specific."""
    rule_out = first_rows_reaching(curve.tp[None], np.array([0.95])).item()
    rule_in = last_rows_within(curve.fp[None], np.array([0.05])).item()
    strict, lax = sorted(np.clip([rule_in, rule_out], 1, len(curve) - 1).tolist())
    if strict == lax:
        strict = max(lax - 1, 1)
        lax = strict + 1
    return [strict, lax] if curve.lower else [lax, strict]


def _estimate(key: str, counts: SampledCounts, settings: Settings) -> Estimate:
    estimate = MEASURES[key].estimate(counts, settings)
    if estimate.value is not None:
        return estimate
    return replace(estimate, reason="no negatives in it" if counts.tp else "nobody in it")
