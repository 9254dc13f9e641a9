"""The jobs that judge the scores at other times than the first horizon."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.analysis import Sample
from roc_app.core.designs.follow_up import at_horizon
from roc_app.core.designs.horizons import can_bear, round_times
from roc_app.core.findings import Findings
from roc_app.core.marker import Marker
from roc_app.errors import InputError
from roc_app.features.follow_up import censoring, timing_of
from roc_app.progress import Progress, unwatched
from roc_app.stats.cross_validated_auc import Folding
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.estimate import Estimate
from roc_app.stats.horizons import TimedScore, paired_at
from roc_app.stats.paired import Paired
from roc_app.stats.settings import Settings

# The AUC is drawn while there are this many events, and as many who are followed further.
FEWEST_DRAWN = 5
# Each time takes a pass over the rows, so a large file has fewer times.
ROWS_AT_ALL_TIMES = 10_000_000
FEWEST_TIMES = 10


class AtHorizon(NamedTuple):
    time: float
    markers: tuple[Marker, ...]
    paired: Paired


def at_each_horizon(findings: Findings) -> list[AtHorizon]:
    """In the order in which they were given. The markers have their first names."""
    sample, cache = findings.analysis.original.sample, findings.cache
    first, *others = dict.fromkeys(findings.analysis.spec.design.horizons)
    found = [AtHorizon(first, sample.markers, sample.paired)]
    for time in others:
        found.append(cache.now(_at_horizon, sample, cache.now(_timed_scores, sample), time))
    return found


def _timed_scores(sample: Sample) -> tuple[TimedScore, ...]:
    design = censoring(sample.cohort.design)
    return tuple(TimedScore(design, one.values, one.curve.lower) for one in sample.markers)


def _at_horizon(sample: Sample, scores: tuple[TimedScore, ...], time: float) -> AtHorizon:
    design = censoring(sample.cohort.design).at(time)
    cohort = at_horizon(sample.cohort, design)
    settings = sample.markers[0].result.settings
    markers = []
    for marker, score in zip(sample.markers, scores, strict=True):
        if not can_bear(score.design.follow_up, time):
            raise InputError(
                f"The {cohort.row_noun.many} with a value of “{marker.name}” do not include both "
                f"“{cohort.positive_name}” and a follow-up past that time, in the data or in "
                "their validation part. Choose another horizon.",
                choice="horizon",
            )
        result = replace(score.at(time, settings), folding=marker.result.folding)
        # Done here, off the GUI thread, so that the views find them ready.
        _ = result.auc, result.average_precision, result.curve.sizes
        markers.append(replace(marker, cohort=cohort, result=result))
    return AtHorizon(time, tuple(markers), paired_at(design, scores, settings))


@dataclass(frozen=True)
class _Timeline:
    """What the AUC over time depends on. Moving the horizon gives an equal one, and no new job."""

    digest: bytes
    lower: bool
    event_free_controls: bool
    unit: str
    settings: Settings
    folding: Folding
    # Of the rows that have the score.
    design: Censoring = field(compare=False)
    values: Floats = field(compare=False)


def auc_over_time(findings: Findings, index: int) -> dict[float, Estimate] | None:
    """By time, rising. None until it has arrived."""
    return findings.later("AUC over time", _auc_over_time, timeline(findings, index), watched=True)


def timeline(findings: Findings, index: int) -> _Timeline:
    return findings.cache.now(_timeline, findings.analysis.original.markers[index])


def _timeline(marker: Marker) -> _Timeline:
    design = censoring(marker.curve.design)
    values = marker.values[~np.isnan(marker.values)]
    digest = hashlib.sha256()
    for array in (values, design.follow_up.times, design.follow_up.endings, design.units.of_row):
        digest.update(array.tobytes())
    return _Timeline(
        digest.digest(),
        marker.curve.lower,
        design.event_free_controls,
        timing_of(marker.cohort).unit,
        marker.result.settings,
        marker.result.folding,
        design,
        values,
    )


def _auc_over_time(line: _Timeline, progress: Progress = unwatched) -> dict[float, Estimate]:
    follow_up = line.design.follow_up
    times = [t for t in round_times(follow_up, line.unit) if can_bear(follow_up, t, FEWEST_DRAWN)]
    most = max(ROWS_AT_ALL_TIMES // len(line.values), FEWEST_TIMES)
    if len(times) > most:
        times = [times[round(place)] for place in np.linspace(0, len(times) - 1, most)]
    score = TimedScore(line.design, line.values, line.lower)
    aucs: dict[float, Estimate] = {}
    for time in times:
        progress(len(aucs) / len(times))
        aucs[time] = replace(score.at(time, line.settings), folding=line.folding).auc
    return aucs
