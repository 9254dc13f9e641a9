"""Sums over units of what each unit's own 2x2 table holds, at every cutoff of a curve.

A row changes only its own unit's table, so each sum is a running total along the curve. No
array of cutoffs by units is ever formed.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Floats, Ints, Totals
from roc_app.stats.counts import Counts, cumulative
from roc_app.stats.design.base import SampledCounts
from roc_app.stats.design.rows import NO_ROWS, RankedRows
from roc_app.stats.shares import Share

# Any sum of a table's cells is a sum of multiples of these four: tp, fp, positives, negatives.
_TERMS = (Counts(1, 0, 0, 0), Counts(0, 1, 0, 0), Counts(0, 0, 1, 0), Counts(0, 0, 0, 1))
# The pairs of terms whose products `running_products` sums, in its order.
_PAIRS = ((0, 0), (1, 1), (0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 2), (2, 3), (3, 3))
_PLACE_OF_PAIR = {order: place for place, pair in enumerate(_PAIRS) for order in (pair, pair[::-1])}
# The pairs of two terms that move with the cutoff, and of one that does and one that does not.
_BOTH_MOVE, _ONE_MOVES = slice(0, 3), slice(3, 7)

# From some rows' places on a curve, and which of the design's rows they are, to their products.
ProductsOfRows = Callable[[RankedRows, Ints | slice], Floats]


class Partners(NamedTuple):
    """For each row, the weights that its own is multiplied by."""

    itself: Any
    # Of the rows that the curve flags before it, by their class, and then of all.
    tp_before: Any
    fp_before: Any
    positives: Any
    negatives: Any


def products_at(counts: SampledCounts, name: str, of_rows: ProductsOfRows) -> Floats:
    """The sums of products for these tables. `name` tells them from others of the same curve."""

    def along(ranked: RankedRows) -> Floats:
        return of_rows(ranked, slice(None))

    def in_stretch(ranked: RankedRows, start: int, stop: int) -> Floats:
        running = _kept(ranked, name, along)
        products: Floats = running[:, stop].copy()
        products[_ONE_MOVES] -= running[_ONE_MOVES, start]
        rows = np.flatnonzero((start <= ranked.steps) & (ranked.steps < stop))
        one_step = RankedRows(ranked.positive[rows], np.zeros_like(rows), 1)
        products[_BOTH_MOVE] = of_rows(one_step, rows)[_BOTH_MOVE, 1]
        return products

    return np.asarray(_at_cutoffs(counts, name, along, in_stretch))


def units_at(counts: SampledCounts, unit_of_row: Ints, share: Share) -> Any:
    """How many units have a row in the share's denominator, for these tables."""
    along = partial(_running_units, unit_of_row=unit_of_row, share=share)

    def in_stretch(ranked: RankedRows, start: int, stop: int) -> Any:
        # It is the first step of a curve of two steps.
        outside = (ranked.steps < start) | (ranked.steps >= stop)
        return along(RankedRows(ranked.positive, outside.astype(np.int64), 2))[1]

    return _at_cutoffs(counts, f"units in {denominator(share)}", along, in_stretch)


def _at_cutoffs(
    counts: SampledCounts, name: str, along: Callable[..., Any], in_stretch: Callable[..., Any]
) -> Any:
    """The last axis of `along(ranked)` is the curve's rows. A stretch starts past its first."""
    ranked = counts.ranked
    assert ranked is not None
    if not np.count_nonzero(counts.start):
        return _kept(ranked, name, along)[..., counts.stop]
    stretches = np.broadcast(counts.start, counts.stop)
    found = [
        _kept(ranked, f"{name} from {start} to {stop}", in_stretch, start, stop)
        for start, stop in stretches
    ]
    return np.stack(found, axis=-1).reshape(found[0].shape + stretches.shape)


def _kept(ranked: RankedRows, name: str, work_out: Callable[..., Any], *inputs: Any) -> Any:
    if name not in ranked.cache:
        ranked.cache[name] = work_out(ranked, *inputs)
    return ranked.cache[name]


def running_products(
    ranked: RankedRows,
    rows: Ints | slice,
    unit_of_row: Ints | None,
    weights: Totals | None,
    factor_by_row: Any = 1.0,
) -> Floats:
    """For each pair of terms and each cutoff, the sum over units of factor times product.

    `ranked` and the factors are those of `rows`. Without units, each row is one.
    """
    weights = np.ones(len(ranked.steps)) if weights is None else weights[rows]
    by_class = (weights * ranked.positive, weights * ~ranked.positive)
    unit_of_row = NO_ROWS if unit_of_row is None else unit_of_row[rows]
    sizes = np.bincount(unit_of_row)
    if sizes.max(initial=0) < 2:
        return products_along(ranked, weights * factor_by_row, Partners(weights, 0, 0, *by_class))
    # The rows of one unit at one step may come in any order.
    order = np.argsort(unit_of_row * ranked.step_count + ranked.steps)
    firsts = np.repeat(sizes.cumsum() - sizes, sizes)
    tp_before, fp_before = (_sums_before(each, order, firsts) for each in by_class)
    positives, negatives = (np.bincount(unit_of_row, each)[unit_of_row] for each in by_class)
    partners = Partners(weights, tp_before, fp_before, positives, negatives)
    return products_along(ranked, weights * factor_by_row, partners)


def products_along(ranked: RankedRows, scaled: Floats, partners: Partners) -> Floats:
    same_before = np.where(ranked.positive, partners.tp_before, partners.fp_before)
    other_before = np.where(ranked.positive, partners.fp_before, partners.tp_before)
    # A weight w that joins a total x adds w(2x + w) to its square.
    squares = ranked.running_totals(scaled * (2 * same_before + partners.itself))
    tp_by_fp = np.add(*ranked.running_totals(scaled * other_before))
    by_positives = ranked.running_totals(scaled * partners.positives)
    by_negatives = ranked.running_totals(scaled * partners.negatives)
    of_classes = (by_positives[0][-1], by_negatives[0][-1], by_negatives[1][-1])
    return np.array(
        np.broadcast_arrays(*squares, tp_by_fp, *by_positives, *by_negatives, *of_classes)
    )


def products_of(terms: Floats) -> Floats:
    """The same sums at one cutoff, from a (term, unit) array."""
    products = terms @ terms.T
    return np.array([products[pair] for pair in _PAIRS])


def _sums_before(values: Floats, order: Ints, firsts: Ints) -> Floats:
    """For each row, the sum over the rows of its unit that come earlier in the order.

    For each place in the order, `firsts` has the place at which its unit starts.
    """
    before = cumulative(values[order])
    sums = np.empty(len(values))
    sums[order] = before[:-1] - before[firsts]
    return sums


def sum_of_products(products: Floats, first: list[Any], second: list[Any]) -> Any:
    """Over units, of two quantities that are each given as multiples of the four terms."""
    of_second = _terms_in(second)
    return sum(
        first[i] * sum(products[_PLACE_OF_PAIR[i, j]] * second[j] for j in of_second)
        for i in _terms_in(first)
    )


def _terms_in(multiples: list[Any]) -> list[int]:
    """Without those that have a plain 0, as half of them do in most shares."""
    return [term for term, by in enumerate(multiples) if not isinstance(by, int) or by]


def influence(counts: Counts, share: Share) -> list[Any]:
    """How far the share moves for each unit of weight that is added to each term."""
    hits, total = share(counts)
    rate = hits / total
    return [
        (in_hits - in_total * rate) / total if in_hits or in_total else 0
        for in_hits, in_total in map(share, _TERMS)
    ]


def denominator(share: Share) -> list[int]:
    """As multiples of the four terms."""
    return [share(term)[1] for term in _TERMS]


def _running_units(ranked: RankedRows, unit_of_row: Ints, share: Share) -> Ints:
    tp, fp, positives, negatives = denominator(share)
    counts_if_flagged = np.where(ranked.positive, tp + positives, fp + negatives) != 0
    counts_if_not = np.where(ranked.positive, positives, negatives) != 0
    # A unit is absent from when its last such row is flagged until its first such row is.
    units = unit_of_row.max() + 1
    leaves = np.zeros(units, dtype=np.int64)
    np.maximum.at(leaves, unit_of_row[counts_if_not], ranked.steps[counts_if_not] + 1)
    rows = ranked.step_count + 1
    enters = np.full(units, rows)
    np.minimum.at(enters, unit_of_row[counts_if_flagged], ranked.steps[counts_if_flagged] + 1)
    leaving = np.bincount(leaves, minlength=rows + 1)
    returning = np.bincount(np.maximum(enters, leaves), minlength=rows + 1)
    return np.asarray(units - np.cumsum(leaving - returning)[:rows])
