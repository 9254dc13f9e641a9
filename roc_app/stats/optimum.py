"""Finding the cutoffs that a goal prefers, exactly."""

import math
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

import numpy as np

from roc_app.arrays import Bools, Floats, Ints, Totals
from roc_app.stats.counts import ROUNDING, Counts, is_fractional
from roc_app.stats.curve import Curve
from roc_app.stats.design import Design, SampledCounts
from roc_app.stats.measures import MEASURES
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings

# Floats pick out the rows this near a decision, and whole numbers then settle it.
NEAR = 1e-11
# A cutoff is nearly as good when it keeps this share of the best one's gain over no test.
NEARLY = 0.95
BLOCK_ROWS = 1 << 16


@dataclass(frozen=True, eq=False, repr=False)
class Optimum:
    goal: Goal
    # Every equally good row, strictest first.
    rows: Ints
    # The most sensitive of them.
    row: int
    # False where no cutoff meets the target. The rows are then those that come closest.
    met: bool
    # The round number that stands in for it, where the goal asks for one and there is one.
    rounded: float | None = None

    def __repr__(self) -> str:
        return f"Optimum({self.goal}, row={self.row}, met={self.met})"


def find_optimum(curve: Curve, goal: Goal, settings: Settings) -> Optimum:
    if goal.budget:
        row = goal.budget.laxest_row(curve, settings.prevalence)
        optimum = Optimum(goal, np.array([row]), row, met=True)
    else:
        optimum = _search(curve, goal, settings)
    if goal.rounded and optimum.met and optimum.row:
        first, last = nearly_as_good(curve, optimum, settings)
        return replace(optimum, rounded=round_cutoff(curve, optimum.row, first, last))
    return optimum


def _search(curve: Curve, goal: Goal, settings: Settings) -> Optimum:
    rows = np.arange(len(curve)) if goal.rule.needs_every_row else curve.corner_rows
    counts = curve.counts(rows)
    allowed, reached = _meets_target(counts, goal, settings)
    if goal.rule.reached:
        # Flagging nobody is no way to meet a target.
        allowed[0] = False
        reached[0] = -np.inf
        if not goal.confident and not is_fractional(curve.tp):
            close = np.flatnonzero(abs(reached - goal.number) <= NEAR)
            hits, total = goal.rule.reached(_exact_counts(curve, rows[close], goal, settings))
            target = goal.exact_number
            allowed[close] = hits * target.denominator >= total * target.numerator
    met = bool(allowed.any())
    eligible = allowed if met else _is_best(reached, curve.design)
    merit = np.where(eligible, merit_of(counts, goal, settings), -np.inf)
    best_rows = _best_rows(curve, rows, merit, goal, settings)
    return Optimum(goal, best_rows, _most_sensitive(curve, best_rows), met)


def _best_rows(curve: Curve, rows: Ints, merit: Floats, goal: Goal, settings: Settings) -> Ints:
    if is_fractional(curve.tp):
        tied = rows[_is_best(merit, curve.design)]
        # A target has one best row, but the term that breaks its ties can drown in rounding.
        return np.array([_most_sensitive(curve, tied)]) if goal.rule.reached else tied
    best = merit.max()
    close: Ints = rows[merit >= best - NEAR * abs(best) - 1e-15]
    if len(close) == 1:
        return close
    exact = _exact_counts(curve, close, goal, settings)
    return close[_is_largest_ratio(*goal.rule.merit(exact, goal.exact_number))]


def _most_sensitive(curve: Curve, rows: Ints) -> int:
    return int(rows[np.argmax(curve.tp[rows])])


def choose_in_each(tp: Totals, fp: Totals, design: Design, goal: Goal, settings: Settings) -> Ints:
    """The row that the goal picks in each replicate of a batch."""
    found, wrong = np.asarray(tp, dtype=float), np.asarray(fp, dtype=float)
    # Where all replicates have the same totals, one number is faster than a column.
    are_alike = not (np.ptp(found[:, -1]) or np.ptp(wrong[:, -1]))
    totals = np.s_[0, -1] if are_alike else np.s_[:, -1:]
    counts = SampledCounts(found, wrong, found[totals], wrong[totals], design)
    merit = merit_of(counts, goal, settings)
    if goal.rule.reached:
        allowed, reached = _meets_target(counts, goal, settings)
        flags_nobody = tp + fp == 0
        allowed[flags_nobody] = False
        reached[flags_nobody] = -np.inf
        met = allowed.any(axis=1, keepdims=True)
        eligible = np.where(met, allowed, _is_best(reached, design))
        merit[~eligible] = -np.inf
    elif goal.budget:
        allowed, _ = _meets_target(counts, goal, settings)
        merit[~allowed] = -np.inf
    return np.asarray(np.argmax(np.where(_is_best(merit, design), tp, -1), axis=1))


def nearly_as_good(curve: Curve, optimum: Optimum, settings: Settings) -> tuple[int, int]:
    """The first and last row of the unbroken run of nearly optimal rows around the optimum."""
    goal = optimum.goal
    best, flag_nobody, flag_all = merit_of(curve.counts([optimum.row, 0, -1]), goal, settings)
    no_test = 0 if goal.rule.reached or goal.budget else max(flag_nobody, flag_all)
    needed_gain = NEARLY * (best - no_test) - _slack(curve.design)

    def last_good(rows: range) -> int:
        # In blocks, since the run is usually a small part of a long curve.
        for start in range(0, len(rows), BLOCK_ROWS):
            block = rows[start : start + BLOCK_ROWS]
            counts = curve.counts(np.arange(block.start, block.stop, block.step))
            allowed, _ = _meets_target(counts, goal, settings)
            good = allowed & (merit_of(counts, goal, settings) - no_test >= needed_gain)
            if not good.all():
                first_bad = block[int(good.argmin())]
                return first_bad - block.step
        return rows[-1] if rows else optimum.row

    stricter = range(optimum.row - 1, 0, -1)
    laxer = range(optimum.row + 1, len(curve))
    return last_good(stricter), last_good(laxer)


def round_to(value: float, digits: int, rounding: str) -> float:
    """To this many significant digits."""
    exact = Decimal(repr(value))
    return float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits + 1), rounding))


def round_cutoff(curve: Curve, row: int, first: int, last: int) -> float | None:
    """The number near a row's cutoff with the fewest digits whose row is from `first` to `last`."""
    value = curve.threshold(row)
    if value is None or not math.isfinite(value):
        return None
    for digits in range(1, 8):
        near = (round_to(value, digits, way) for way in (ROUND_FLOOR, ROUND_CEILING))
        if inside := [number for number in near if first <= curve.row_at(number) <= last]:
            return min(inside, key=lambda number: abs(number - value))
    return None


def _at_rule_prevalence(counts: Counts, goal: Goal, settings: Settings) -> Counts:
    return counts.at_prevalence(settings.prevalence if goal.rule.follows_prevalence else None)


def _exact_counts(curve: Curve, rows: Ints, goal: Goal, settings: Settings) -> Counts:
    """In Python's integers, which never round or overflow."""
    tp, fp = curve.tp[rows].astype(object), curve.fp[rows].astype(object)
    return _at_rule_prevalence(Counts(tp, fp, curve.positives, curve.negatives), goal, settings)


def merit_of(counts: SampledCounts, goal: Goal, settings: Settings) -> Floats:
    table: Counts = counts
    weights = counts.design.weights
    if weights is not None and is_fractional(weights):
        # The rules that break ties expect no row to weigh less than 1.
        scale = 1 / weights[weights > 0].min()
        table = counts.scaled(scale, scale)
    table = _at_rule_prevalence(table, goal, settings)
    numerator, denominator = goal.rule.merit(table, goal.exact_number)
    return np.asarray(numerator / denominator)


@np.errstate(invalid="ignore")
def _meets_target(counts: SampledCounts, goal: Goal, settings: Settings) -> tuple[Bools, Floats]:
    """Which rows meet the goal's target or budget, and the level that each reaches."""
    if goal.budget:
        return goal.budget.allows(counts, settings.prevalence, _slack(counts.design)), np.empty(0)
    if not goal.rule.reached:
        return np.ones(counts.tp.shape, dtype=bool), np.empty(0)
    if goal.confident:
        reached, _high = MEASURES[goal.key].bounds(counts, settings)
    else:
        reached = np.divide(*goal.rule.reached(_at_rule_prevalence(counts, goal, settings)))
    reached[np.isnan(reached)] = -np.inf
    return reached >= goal.number - _slack(counts.design), reached


def _slack(design: Design) -> float:
    """How far apart two values may lie and still be equal."""
    return ROUNDING if design.weights is not None and is_fractional(design.weights) else 0.0


def _is_best(values: Floats, design: Design) -> Bools:
    """Along the last axis."""
    return np.asarray(values >= values.max(axis=-1, keepdims=True) - _slack(design))


def _is_largest_ratio(numerators: Any, denominators: Any) -> Bools:
    """Where ratios of whole numbers reach their maximum, found without dividing."""
    denominators = np.broadcast_to(np.asarray(denominators, dtype=object), numerators.shape)
    best = 0
    while True:
        lead_over_best = numerators * denominators[best] - denominators * numerators[best]
        best = int(np.argmax(lead_over_best))
        if lead_over_best[best] == 0:
            return np.asarray(lead_over_best == 0)
