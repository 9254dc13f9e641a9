"""The scores of each class, along the score's own axis: as a histogram, and as a dot plot."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core import formats
from roc_app.core.charts import along_score
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Dots,
    Ink,
    Layer,
    Line,
    Mark,
    Note,
    Tally,
)
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.charts.score_axis import ScoreAxis

# Positives are drawn from 0 up to 1, and negatives down to -1. Above is the cutoff's label.
TOP = 1.5
# The classes share a scale, unless one's tallest bar is more than this many times the other's.
MOST_UNEQUAL = 2.5
# A bar is cut short if it is this many times as tall as the rest, and they are at least so many.
TOWERING, FEWEST_BESIDE_A_TOWER = 3, 7
# The bars that may be cut, such as those at a floor and at a ceiling, and where they then end.
MOST_CUT, CUT_HEIGHT = 2, 1.08
# In each class. Past this, dots only hide each other.
MOST_DOTS = 2000
# Dots that fall in the same one of this many columns are stacked.
COLUMNS = 60
# How far a stack may reach from its middle, and the widest step between its dots.
STACK_REACH, STACK_STEP = 0.42, 0.13
# Where the upright dot plot ends. Its classes lie between -1 and 1.
UPRIGHT_RIGHT = 1.9
LONGEST_NAME = 14


def _histogram(scene: Scene, two_scales: str = ", 2 scales") -> Chart:
    """`two_scales` follows the count axis's title where each class has a scale of its own."""
    axis, curve = along_score.score_axis(scene), scene.marker.curve
    # Few people in many bars would show only noise.
    count = int(np.clip(2.5 * math.sqrt(min(curve.sizes)), 20, along_score.BINS))
    left, right, rows = along_score.bins(scene, axis, count)
    counts = [np.diff(totals[rows]).astype(float) for totals in (curve.tp, curve.fp)]
    tops = [_round_top(_tallest_uncut(each), is_whole=not curve.is_weighted) for each in counts]
    if max(tops) <= MOST_UNEQUAL * min(tops):
        tops = [max(tops), max(tops)]
    write = formats.of_totals(curve)
    layers: list[Layer] = [Line([axis.low, axis.high], [0, 0], "muted", width=0.5)]
    ticks = [(0.0, "0")]
    centres = (left + right) / 2
    start, end = scene.zoom or (axis.low, axis.high)
    is_on_left = centres < (start + end) / 2
    for (name, ink, up), in_bars, top in zip(_classes(scene), counts, tops, strict=True):
        heights = np.where(in_bars > top, CUT_HEIGHT, in_bars / top)
        bars = along_score.bars(left, right, 0, up * heights, ink)
        layers.append(replace(bars, tally=Tally(name, left, right, in_bars, write)))
        ticks += [(up * share, f"{share * top:,.10g}") for share in (0.5, 1)]
        for bar in np.flatnonzero(in_bars > top):
            text = f"{write(in_bars[bar])} (bar cut)"
            edge, inwards = (right[bar], 1) if is_on_left[bar] else (left[bar], -1)
            layers.append(Note(edge, up * CUT_HEIGHT, text, "muted", (inwards, -up)))
        # The class's name goes at the end where its bars are lower.
        is_left_lower = heights[is_on_left].max(initial=0) < heights[~is_on_left].max(initial=0)
        edge, inwards = (start, 1) if is_left_lower else (end, -1)
        layers.append(Note(edge, up * 0.95, name, ink, (inwards, -up), keeps_height=True))
    label = "Weight" if curve.is_weighted else "Count"
    if tops[0] != tops[1]:
        label += two_scales
    return Chart(
        x=axis.axis(scene.axis_name(scene.marker)),
        y=Axis(label, -CUT_HEIGHT, TOP, tuple(sorted(ticks)), write=None),
        layers=layers,
        tracks=[axis],
    )


def _classes(scene: Scene) -> list[tuple[str, Ink, int]]:
    """Each one's name, its ink, and whether it is drawn up (1) or down (-1)."""
    cohort = scene.marker.cohort
    positive, negative = cohort.positive_name, cohort.negative_name
    if max(len(positive), len(negative)) > LONGEST_NAME:
        positive, negative = "positive", "negative"
    return [(positive, "positive", 1), (negative, "negative", -1)]


def _tallest_uncut(counts: Floats) -> float:
    """A pile of zeros, say, would otherwise flatten all the other bars."""
    falling = np.sort(counts[counts > 0])[::-1]
    for cut in range(MOST_CUT, 0, -1):
        has_enough = len(falling) - cut >= FEWEST_BESIDE_A_TOWER
        if has_enough and falling[cut - 1] > TOWERING * max(falling[cut], 2 * falling[-1]):
            return float(falling[cut])
    # Zoomed in, every bar may be empty.
    return float(falling[0]) if len(falling) else 1


def _round_top(tallest: float, *, is_whole: bool) -> float:
    """A round number that is no lower, and whose half is round too."""
    if is_whole and tallest <= 10:
        return 2 * math.ceil(tallest / 2)
    size = 10.0 ** math.floor(math.log10(tallest))
    steps = (1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8, 10)
    return next(step * size for step in steps if step * size >= tallest)


def _dot_plot(scene: Scene) -> Chart:
    axis, marker = along_score.score_axis(scene), scene.marker
    observed, classes = marker.curve.unweighted, _classes(scene)
    layers: list[Layer] = []
    shown = min(max(observed.sizes), MOST_DOTS)
    size = float(np.interp(shown, [50, 1000], [4.5, 2.5]))
    for (_, ink, up), totals in zip(classes, (observed.tp, observed.fp), strict=True):
        x = _places_of_dots(axis, totals)
        layers.append(Dots(x, up / 2 + _stacked(axis, x), ink, size=size))
    remarks = []
    if (drawn := sum(min(each, MOST_DOTS) for each in observed.sizes)) < sum(observed.sizes):
        remarks.append(f"{drawn:,} of {sum(observed.sizes):,} drawn")
    if marker.curve.is_weighted:
        remarks.append("unweighted")
    bottom = -TOP if remarks else -1
    if remarks:
        layers.append(Note(axis.high, bottom, ", ".join(remarks), "muted", (-1, 1)))
    outcome = marker.cohort.outcome
    names = tuple((up / 2, name) for name, _, up in classes)
    return Chart(
        x=axis.axis(scene.axis_name(marker)),
        y=Axis(outcome if len(outcome) <= 12 else "Outcome", bottom, TOP, names, write=None),
        layers=layers,
        tracks=[axis],
    )


def _upright_dot_plot(scene: Scene) -> Chart:
    """The classes side by side, with room on their right for the cutoff's figures."""
    lying = _dot_plot(scene)
    dots = [_upright(layer) for layer in lying.layers if isinstance(layer, Dots)]
    remarks = [
        Note(UPRIGHT_RIGHT, lying.x.high, layer.text, layer.ink, (-1, -1), keeps_height=True)
        for layer in lying.layers
        if isinstance(layer, Note)
    ]
    return replace(
        lying,
        x=replace(lying.y, label=scene.marker.cohort.outcome, low=-1, high=UPRIGHT_RIGHT),
        y=lying.x,
        layers=[*dots, *remarks],
        tracks=[],
        square=True,
    )


def _upright_marks(scene: Scene) -> list[Layer]:
    *marks, label = along_score.cutoff_and_zone_lines(scene, -1, UPRIGHT_RIGHT)
    assert isinstance(label, Note)
    cutoff, terms = scene.analysis.cutoffs[scene.active], scene.terms
    lines = [
        f"{term.short} {formats.value_of(cutoff.estimate(key), formats.percent)}"
        for key, term in (("sensitivity", terms.sensitivity), ("specificity", terms.specificity))
    ]
    if scene.analysis.is_optimistic(scene.active):
        lines.append("(apparent)")
    # The cutoff goes on the side of the line that tests positive, and its figures on the other.
    rates = Note(label.x, label.y, "\n".join(lines), side=(-label.side[0], -1), mark=Mark.RATES)
    return [_upright(layer) for layer in (*marks, label, rates)]


def _upright(layer: Layer) -> Layer:
    """With across and up exchanged."""
    if isinstance(layer, Area):
        # A band between two scores.
        low, high = np.asarray(layer.x).tolist()
        return replace(layer, x=[-1, UPRIGHT_RIGHT], low=[low, low], high=[high, high])
    if isinstance(layer, Note):
        return replace(layer, x=layer.y, y=layer.x, side=layer.side[::-1])
    return replace(layer, x=layer.y, y=layer.x)


def _places_of_dots(axis: ScoreAxis, totals: Ints) -> Floats:
    """Of everyone in a class, or of people at even steps from its lowest score to its highest."""
    size = int(totals[-1])
    ranks = np.linspace(1, size, min(size, MOST_DOTS)).round().astype(totals.dtype)
    return axis.of_rows(totals.searchsorted(ranks))


def _stacked(axis: ScoreAxis, x: Floats) -> Floats:
    """Heights for dots. Those that would overlap go above and below the middle in turn."""
    column = ((x - axis.low) / (axis.high - axis.low) * COLUMNS).astype(int)
    # Stacked in the order of their scores, they would form slanting rows that mean nothing.
    order = np.lexsort((np.random.default_rng(0).random(len(x)), column))
    place = np.empty(len(x), dtype=int)
    place[order] = np.arange(len(x)) - column[order].searchsorted(column[order])
    steps_out = (place + 1) // 2 * (-1) ** place
    stacks = np.bincount(column)
    # A towering stack is squeezed by itself, and leaves the others their shape.
    tallest = np.maximum(stacks[column], _tallest_uncut(stacks.astype(float)))
    return np.asarray(steps_out * np.minimum(STACK_STEP, 2 * STACK_REACH / tallest))


_LOW_HISTOGRAM = ChartKind(
    key="distribution",
    title="Histogram by outcome",
    describe=_histogram,
    marks=lambda scene: along_score.cutoff_and_zone_lines(scene, -CUT_HEIGHT, TOP),
    report_figure="scores",
    switches=("log_axis",),
)
HISTOGRAM = replace(
    _LOW_HISTOGRAM,
    in_print=replace(
        _LOW_HISTOGRAM, describe=partial(_histogram, two_scales=" (a scale for each class)")
    ),
)
_LYING_DOTS = ChartKind(
    key="dots",
    title="Dot plot by outcome",
    describe=_dot_plot,
    marks=lambda scene: along_score.cutoff_and_zone_lines(scene, -1, TOP),
    switches=("log_axis",),
)
DOT_PLOT = replace(
    _LYING_DOTS, in_print=replace(_LYING_DOTS, describe=_upright_dot_plot, marks=_upright_marks)
)
