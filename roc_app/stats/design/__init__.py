"""How the rows were sampled. Every variance, interval and resample goes through a `Design`."""

from roc_app.stats.design.base import Design, Resampler, SampledCounts
from roc_app.stats.design.independent import Independent
from roc_app.stats.design.rows import Cells, Draw, RankedRows
from roc_app.stats.design.sampling_weights import SamplingWeights

__all__ = [
    "Cells",
    "Design",
    "Draw",
    "Independent",
    "RankedRows",
    "Resampler",
    "SampledCounts",
    "SamplingWeights",
]
