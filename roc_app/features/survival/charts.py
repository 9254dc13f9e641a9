"""Kaplan-Meier curves, or cumulative incidence with competing events, over the numbers at risk."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats, wording
from roc_app.core.charts.along_time import horizon_handle
from roc_app.core.charts.axis_table import AxisRow, AxisTable
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Dots,
    Ink,
    Layer,
    LegendEntry,
    Line,
    Mark,
    Note,
    Range,
    Role,
    Series,
    SeriesDash,
)
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.round_steps import round_step
from roc_app.features.survival.split import Group, Split
from roc_app.stats.estimate import Status
from roc_app.stats.incidence import Incidence

# Along the time axis, where their labels are short and where they are long.
MOST_TICKS, MOST_LONG_TICKS = 9, 6
MONTH_STEPS = (3, 6, 12, 24, 60, 120)
# With more in a group, the censoring marks would run into a thick line.
MOST_MARKS = 200
# Along the time axis. One is under a pixel or two of a large figure.
MOST_STEPS = 600
# The axis of a rare event shows only one of these spans of risk.
SPANS = (0.05, 0.1, 0.25, 0.5, 1)


def _describe(scene: Scene, *, by_zone: bool) -> Chart:
    split = Split(scene.findings, scene.active, by_zone=by_zone)
    if (followed := split.followed()) is None:
        status = Status.STOPPED if scene.whole.stopped else Status.WAITING
        note = Note(0.5, 0.5, formats.STATUS_WORDS[status], "muted", side=(0, 1))
        x = Axis(split.timing.axis_title, ticks=())
        return Chart(x=x, y=_risk_axis(scene, split, 1), layers=[note], is_waiting=True)
    groups = followed.groups
    end = max(float(group.incidence.times[-1]) for group in groups)
    view = (max(scene.zoom[0], 0), min(scene.zoom[1], end)) if scene.zoom else (0, end)
    if view[0] >= view[1]:
        view = (0, end)
    ticks = _round_times(view, split.timing.unit)
    layers: list[Layer] = []
    rows = []
    has_marks = _has_marks(groups, view)
    for group, (short_name, label) in zip(groups, split.labels(groups, scene.terms), strict=True):
        ink, _ = _style(split, group)
        layers += _curve(split, group, view, label)
        if has_marks:
            places = _censored_in(group.incidence, view)
            heights = _heights(split, group.incidence.risk[places])
            layers.append(Dots(group.incidence.times[places], heights, ink, "|", 5, hollow=True))
        at_risk = group.incidence.at_risk_at(np.array(ticks))
        rows.append(AxisRow(short_name, ink, tuple(map(formats.whole, at_risk))))
    if followed.test:
        # A line that cannot be seen gives the test a row in the legend.
        entry = LegendEntry(split.test_name.capitalize(), remark=formats.p_phrase(followed.test.p))
        layers.append(Line([0], _heights(split, np.zeros(1)), "paper", width=0.1, label=entry))
    y = _risk_axis(scene, split, max(map(_highest_risk, groups)))
    return Chart(
        x=Axis(split.timing.axis_title, 0, end, tuple((time, f"{time:,.12g}") for time in ticks)),
        y=y,
        handle=horizon_handle(scene, y),
        layers=layers,
        table=AxisTable("Number at risk", tuple(rows)),
    )


def _heights(split: Split, risks: Floats) -> Floats:
    return risks if split.has_competing else 1 - risks


def _style(split: Split, group: Group) -> tuple[Ink, int | SeriesDash]:
    """Dashes would pass for censoring marks, so the zones at the two ends never have them."""
    if group.number == 0:
        return "positive", 0
    if group.number == len(split.edges):
        return "negative", 0
    return Series(Role.GROUP, group.number - 1, f"zone {group.number}"), SeriesDash()


def _curve(split: Split, group: Group, view: Range, label: LegendEntry) -> list[Layer]:
    ink, dash = _style(split, group)
    incidence = group.incidence
    places = _places_to_draw(incidence, view)
    # Each height holds from its own time to the next.
    x = np.append(0, incidence.times[places]).repeat(2)[1:]

    def steps(risks: Floats) -> Floats:
        return _heights(split, np.append(0, risks).repeat(2)[:-1])

    line = Line(x, steps(incidence.risk[places]), ink, dash, label=label)
    if incidence.clusters is not None:
        return [line]
    low, high = incidence.band(places)
    return [Area(x, steps(low), steps(high), ink, mark=Mark.BAND), line]


def _places_to_draw(incidence: Incidence, view: Range) -> Ints:
    """Each of its times, or else each event, or else the times on an even grid."""
    times = incidence.times

    def on_grid(start: float, end: float, steps: int) -> Ints:
        return (times.searchsorted(np.linspace(start, end, steps), "right") - 1).clip(0)

    if len(times) <= MOST_STEPS:
        return np.arange(len(times))
    is_few = incidence.event_count <= MOST_STEPS
    places = np.flatnonzero(incidence.events) if is_few else on_grid(*view, MOST_STEPS)
    # For what lies outside a zoomed view, and for the band between events.
    return np.union1d(places, on_grid(0, times[-1], MOST_STEPS // 20))


def _censored_in(incidence: Incidence, view: Range) -> Ints:
    first = incidence.times.searchsorted(view[0])
    last = incidence.times.searchsorted(view[1], "right")
    return np.asarray(first + np.flatnonzero(incidence.censored[first:last]))


def _has_marks(groups: list[Group], view: Range) -> bool:
    return 0 < max(len(_censored_in(group.incidence, view)) for group in groups) <= MOST_MARKS


def _highest_risk(group: Group) -> float:
    """The top of its band at its last event. Later, as few are left, the band may go anywhere."""
    risk = group.incidence.risk
    _, high = group.incidence.band(risk.searchsorted(risk[-1:]))
    return float(high[0])


def _risk_axis(scene: Scene, split: Split, highest: float) -> Axis:
    span = next(span for span in SPANS if span >= min(highest, 1))
    axis = scene.share_axis(
        "Cumulative incidence" if split.has_competing else "Event-free probability"
    )
    if span == 1:
        return axis
    heights = sorted(_heights(split, np.linspace(0, span, 6)).tolist())
    ticks = tuple((at, f"{100 * at:.0f}" if scene.look.percent else f"{at:.2f}") for at in heights)
    return replace(axis, low=heights[0], high=heights[-1], ticks=ticks)


def _round_times(view: Range, unit: str) -> list[float]:
    """Evenly spaced, and at least two. Months go by half and whole years."""
    start, end = view
    has_short_labels = end < 1000 and end - start > 4
    most_steps = MOST_TICKS if has_short_labels else MOST_LONG_TICKS
    least = (end - start) / most_steps
    if unit == "months" and 2 < least <= MONTH_STEPS[-1]:
        step: float = next(months for months in MONTH_STEPS if months >= least)
    else:
        step = round_step(end - start, most_steps)
    multiples = range(math.ceil(start / step), math.floor(end / step + 1e-9) + 1)
    return [float(f"{multiple * step:.12g}") for multiple in multiples]


def _caption(scene: Scene, *, by_zone: bool) -> str:
    split = Split(scene.findings, scene.active, by_zone=by_zone)
    followed = split.followed()
    method = "Aalen-Johansen" if split.has_competing else "Kaplan-Meier"
    sentences = [f"{method} curves; event: {split.event}."]
    if split.design.clusters is None:
        sentences.append(f"Bands: pointwise {wording.interval_name(scene.analysis.spec.settings)}.")
    else:
        sentences.append("Bands are not available with clusters.")
    if followed and _has_marks(followed.groups, (0, math.inf)):
        sentences.append("Ticks: censored.")
    if split.why_untested:
        sentences.append(f"No log-rank test, because {split.why_untested}.")
    return " ".join(sentences)


def _has_follow_up(scene: Scene) -> bool:
    return scene.analysis.cohort.timing is not None


def _has_zones(scene: Scene) -> bool:
    return _has_follow_up(scene) and bool(scene.analysis.spec.scores[scene.active].zones)


BY_SIDE = ChartKind(
    key="survival",
    adds_data_name=True,
    title="Time to event on each side of the cutoff",
    describe=partial(_describe, by_zone=False),
    caption=partial(_caption, by_zone=False),
    applies=_has_follow_up,
    follows_rule=True,
    report_figure="survival",
)
BY_ZONE = ChartKind(
    key="survival-zones",
    adds_data_name=True,
    title="Time to event in each zone",
    describe=partial(_describe, by_zone=True),
    caption=partial(_caption, by_zone=True),
    applies=_has_zones,
    follows_rule=True,
    report_figure="survival-zones",
)
