"""How the rows were sampled. Every variance, interval and resample goes through a `Design`."""

from roc_app.stats.design.base import Design, Resampler, SampledCounts
from roc_app.stats.design.clustered import Clustered
from roc_app.stats.design.in_units import InUnits
from roc_app.stats.design.independent import Independent
from roc_app.stats.design.rows import Cells, Draw, RankedRows
from roc_app.stats.design.sampling_weights import SamplingWeights
from roc_app.stats.design.units import Units

__all__ = [
    "Cells",
    "Clustered",
    "Design",
    "Draw",
    "InUnits",
    "Independent",
    "RankedRows",
    "Resampler",
    "SampledCounts",
    "SamplingWeights",
    "Units",
]
