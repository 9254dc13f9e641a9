"""The parts of charts whose x axis is the follow-up time."""

from functools import partial

from roc_app.core.charts.description import Axis, Handle, Layer, Line, Note
from roc_app.core.charts.scene import Scene
from roc_app.core.designs.horizons import can_bear, round_times
from roc_app.core.findings import Findings
from roc_app.core.spec import Spec
from roc_app.core.timing import Timing
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.design.follow_up import FollowUp


def horizon_handle(scene: Scene, y: Axis) -> Handle | None:
    """The first horizon, as a line across the chart. None where it has nowhere to go."""
    timing = scene.analysis.cohort.timing
    if timing is None:
        return None
    stops = horizon_stops(scene.findings)
    if not stops:
        return None
    return Handle(
        name="horizon",
        stops=stops,
        place_in=lambda spec: next(iter(spec.design.horizons), None),
        moved=_with_first_horizon,
        marks=partial(_horizon_line, timing, y),
    )


def horizon_stops(findings: Findings) -> list[float]:
    """Round times that every score can bear, in both the development and the validation data."""
    timing = findings.analysis.cohort.timing
    designs = (marker.curve.design for marker in findings.analysis.all_markers)
    follow_ups = tuple(design.follow_up for design in designs if isinstance(design, Censoring))
    return findings.cache.now(_stops, follow_ups, timing.unit) if timing and follow_ups else []


def _stops(of_each_score: tuple[FollowUp, ...], unit: str) -> list[float]:
    times = round_times(of_each_score[0], unit)
    return [time for time in times if all(can_bear(one, time) for one in of_each_score)]


def _with_first_horizon(spec: Spec, time: float) -> Spec:
    """One that is already among the horizons comes to the front, so that none is lost."""
    horizons = spec.design.horizons
    others = [one for one in horizons if one != time] if time in horizons else horizons[1:]
    return spec.with_design(horizons=(time, *others))


def _horizon_line(timing: Timing, y: Axis, time: float) -> list[Layer]:
    line = Line([time, time], y.padded, "text", width=1)
    # A legend may take any corner.
    return [line, Note(time, (y.low + 2 * y.high) / 3, timing.text(time), strong=True)]
