"""Which horizons a follow-up can bear, and which of them are round."""

import math

import numpy as np

from roc_app.core.round_steps import round_step
from roc_app.core.timing import Timing
from roc_app.data.words import number_text
from roc_app.errors import Answer, InputError, Question
from roc_app.stats.design.follow_up import EVENT, FollowUp

MAX_HORIZONS = 32
# With fewer events by a horizon, or fewer followed past it, the results there are weak.
FEW = 10
STOPS = 70
# The times that papers report, by unit.
_CUSTOMARY = {
    "days": (7, 30, 90, 180, 365, 730, 1096, 1826, 3652),
    "weeks": (4, 12, 26, 52, 104),
    "months": (1, 3, 6, 12, 24, 36, 60, 120),
    "years": (1, 2, 3, 5, 10, 20),
}


def check_horizons(follow_up: FollowUp, horizons: tuple[float, ...], timing: Timing) -> None:
    if not can_bear(follow_up, _first_event(follow_up)):
        raise InputError(
            f"No follow-up in “{timing.column}” lasts longer than one that ends in the event, so "
            "no horizon has both classes. Check the time column and the outcome’s levels.",
            choice="time",
        )
    if not horizons:
        raise _which_horizon(follow_up, timing)
    if len(horizons) > MAX_HORIZONS:
        raise InputError(f"Give at most {MAX_HORIZONS} horizons.", choice="horizon")
    for horizon in horizons:
        if not math.isfinite(horizon):
            raise InputError(f"A horizon is a time, which {horizon} is not.", choice="horizon")
        if not follow_up.ended_by(horizon)[EVENT]:
            raise InputError(
                f"There is no event by {timing.text(horizon)}: the first is at "
                f"{timing.text(_first_event(follow_up))}. Choose a later horizon, in the unit of "
                f"“{timing.column}”.",
                choice="horizon",
            )
        if not follow_up.at_risk(horizon):
            raise InputError(
                f"No follow-up goes past {timing.text(horizon)}: the longest ends at "
                f"{timing.text(follow_up.times.max())}. Choose an earlier horizon, in the unit of "
                f"“{timing.column}”.",
                choice="horizon",
            )


def can_bear(follow_up: FollowUp, horizon: float, fewest: int = 1) -> bool:
    return min(follow_up.ended_by(horizon)[EVENT], follow_up.at_risk(horizon)) >= fewest


def readable_times(follow_up: FollowUp, steps: int, fewest: int = 1) -> list[float]:
    """Evenly spaced round times that it can bear: about `steps` of them, or fewer."""
    distinct, _ = follow_up.ranked
    events = follow_up.endings_by_time[EVENT].cumsum()
    usable = np.flatnonzero(np.minimum(events, follow_up.followed_past) >= fewest)
    if not len(usable):
        return []
    first, end = float(distinct[usable[0]]), float(distinct[usable[-1] + 1])
    step = round_step(end - first, steps)
    if np.array_equal(distinct, distinct.round()):
        step = max(step, 1)
    multiples = range(math.floor(first / step), math.ceil(end / step) + 1)
    times = (float(f"{multiple * step:.12g}") for multiple in multiples)
    return [time for time in times if first <= time < end]


def customary_times(follow_up: FollowUp, unit: str, fewest: int = 1) -> list[float]:
    return [float(time) for time in _CUSTOMARY.get(unit, ()) if can_bear(follow_up, time, fewest)]


def round_times(follow_up: FollowUp, unit: str) -> list[float]:
    """For a horizon to be dragged along: the customary times, with even steps between them."""
    even = readable_times(follow_up, STOPS)
    customary = customary_times(follow_up, unit)
    room = (even[1] - even[0]) / 2 if len(even) > 1 else 0
    apart = [time for time in even if all(abs(time - other) >= room for other in customary)]
    return sorted({*apart, *customary})


def _first_event(follow_up: FollowUp) -> float:
    return float(follow_up.times.min(where=follow_up.endings == EVENT, initial=math.inf))


def _which_horizon(follow_up: FollowUp, timing: Timing) -> Question:
    times = (
        customary_times(follow_up, timing.unit, FEW)[-5:]
        or readable_times(follow_up, 6, FEW)
        or readable_times(follow_up, 6)
        or [_first_event(follow_up)]
    )
    answers = [Answer.of(f"By {timing.text(time)}", horizon=number_text(time)) for time in times]
    if len(times) > 1:
        each = tuple(("horizon", number_text(time)) for time in times)
        answers.append(Answer("Each of these", each))
    return Question(
        f"By what time should the score predict the event? The longest follow-up in "
        f"“{timing.column}” ends at {timing.text(follow_up.times.max())}.",
        answers,
        choice="horizon",
    )
