"""Restricted cubic splines, with Harrell's knots and scaling, as in R's rms."""

import numpy as np

from roc_app.arrays import Floats

EVENTS_FOR_FOUR_KNOTS = 100
FEWEST_VALUES = 5


def knot_quantiles(events: float) -> Floats:
    """Fewer knots for fewer events."""
    if events >= EVENTS_FOR_FOUR_KNOTS:
        return np.array([0.05, 0.35, 0.65, 0.95])
    return np.array([0.1, 0.5, 0.9])


def place_knots(values: Floats, events: int) -> tuple[float, ...]:
    """At observed values. Where ties would join two knots, each different value counts once."""
    shares = knot_quantiles(events)
    knots = np.unique(_observed_quantiles(values, shares))
    if len(knots) < len(shares):
        knots = np.unique(_observed_quantiles(np.unique(values), shares))
    return tuple(knots.tolist())


def quartiles(values: Floats) -> tuple[float, float]:
    lower, upper = _observed_quantiles(values, np.array([0.25, 0.75]))
    return float(lower), float(upper)


def _observed_quantiles(values: Floats, shares: Floats) -> Floats:
    return np.asarray(np.quantile(values, shares, method="inverted_cdf"))


def spline_terms(x: Floats, knots: Floats) -> list[Floats]:
    """x, and a curved term for each knot but two. Cubic between the knots, and straight beyond."""

    def cube(knot: float) -> Floats:
        past = np.maximum(x - knot, 0)
        return np.asarray(past * past * past)

    def curved(knot: float) -> Floats:
        before_last, last = knots[-2:]
        tail = cube(before_last) * (last - knot) - cube(last) * (before_last - knot)
        return np.asarray((cube(knot) - tail / (last - before_last)) / (last - knots[0]) ** 2)

    return [x, *map(curved, knots[:-2])]
