"""How many units a curve rests on, and what the design costs in precision."""

from dataclasses import dataclass

import numpy as np

from roc_app.stats.areas import roc_area
from roc_app.stats.curve import Curve
from roc_app.stats.delong import placement_deviations
from roc_app.stats.design.units import count_distinct


@dataclass(frozen=True)
class UnitCounts:
    """Those that have a row on the curve. A cluster may have rows of both classes."""

    units: int
    with_positives: int
    with_negatives: int
    strata: int


def count_units(curve: Curve) -> UnitCounts:
    design, ranked = curve.design, curve.ranked
    assert ranked is not None
    units = design.units
    assert units is not None
    return UnitCounts(
        units=units.count(),
        with_positives=units.count(ranked.positive),
        with_negatives=units.count(design.counted_among(~ranked.positive)),
        strata=count_distinct(units.stratum_of_row),
    )


def design_effect(curve: Curve, se: float | None) -> float | None:
    """The AUC's variance over DeLong's for as many independent positives and negatives."""
    if not se:
        return None
    curve = curve.corners
    classes = curve.classes()
    deviations = placement_deviations(curve, classes, roc_area(curve.tp, curve.fp))
    independent = sum(
        np.average(values[0] ** 2, weights=group.totals) / (len(group.rows) - 1)
        for values, group in zip(deviations, classes, strict=True)
    )
    return float(se**2 / independent)
