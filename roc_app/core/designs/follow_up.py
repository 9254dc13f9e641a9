"""Rows that were each followed for some time, until an event or until they were censored."""

import re
from dataclasses import replace

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.cohort import LEVEL_LEFT_OUT, Cohort, side_name
from roc_app.core.designs.horizons import check_horizons
from roc_app.core.designs.sampling import with_sampling
from roc_app.core.likely_levels import seems_censored, seems_unknown
from roc_app.core.study_design import StudyDesign
from roc_app.core.timing import Timing, unit_in
from roc_app.data.levels import Level, Levels, read_levels
from roc_app.data.scores import ScoreColumn, read_amounts
from roc_app.data.table import Table
from roc_app.data.words import in_a_row, level_key, quoted
from roc_app.errors import Answer, InputError, Question
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.design.follow_up import CENSORED, COMPETING, EVENT, FollowUp

_DATE = re.compile(r"\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{1,4}\b|\d\d[A-Za-z]{3}\d{4}")
# Names of an outcome column that do not name its event.
_NOT_AN_EVENT = re.compile(r"(?i)stat|outcome|cens|surv|alive|event|delta|^.{1,3}$")
_YES_OR_NO = ("yes", "no", "true", "false", "positive", "pos", "present")
_FIRST_CELLS = 50
NO_OUTCOME = -1


def with_follow_up(cohort: Cohort, choices: StudyDesign) -> Cohort:
    """Those censored before the horizon stay, at no weight, so that any part can estimate G."""
    assert choices.time is not None
    if choices.sampling_weight or choices.strata:
        raise InputError(
            "A time to event cannot be combined with sampling weights, strata or readers. Keep "
            "one of them.",
            choice="time",
        )
    table = cohort.table
    levels = read_levels(table, table.column(cohort.outcome))
    by_level = _endings(cohort, levels, choices)
    endings = levels.by_row(by_level, NO_OUTCOME)
    column = _read_times(table, choices.time, cohort.outcome)
    # A competing event's level may be neither positive nor negative, and so have been left out.
    rows = np.flatnonzero(endings != NO_OUTCOME)
    cohort = replace(
        cohort,
        rows=None if len(rows) == len(endings) else rows,
        positive=endings[rows] == EVENT,
        negative_levels=tuple(
            level.name for level in levels.levels if by_level.get(level) == CENSORED
        ),
        left_out=tuple(group for group in cohort.left_out if group.reason != LEVEL_LEFT_OUT),
    )
    cohort = cohort.without(np.isnan(cohort.pick(column.values)), "no time", column.name)
    cohort = cohort.without(cohort.pick(column.values) < 0, "a negative time", column.name)
    units = None
    allows_for = "the censoring"
    if choices.cluster:
        cohort = with_sampling(cohort, choices)
        units = cohort.design.units
        allows_for = in_a_row([part for part in (allows_for, cohort.allows_for) if part])
    follow_up = FollowUp(_exact_times(cohort, column), cohort.pick(endings))
    timing = Timing(column.name, _unit(table, column), _event_name(cohort, levels))
    check_horizons(follow_up, choices.horizons, timing)
    design = Censoring(follow_up, choices.horizons[0], choices.event_free_controls, units)
    return at_horizon(replace(cohort, timing=timing, allows_for=allows_for), design)


def for_further_data(choices: StudyDesign, cohort: Cohort) -> StudyDesign:
    """A validation file may lack a kind of competing event that the first file has."""
    if not choices.competing:
        return choices
    levels = read_levels(cohort.table, cohort.table.column(cohort.outcome))
    return replace(choices, competing=tuple(filter(levels.find, choices.competing)))


def at_horizon(cohort: Cohort, design: Censoring) -> Cohort:
    """The same rows, in the classes that they have at this design's horizon."""
    timing = cohort.timing
    assert timing is not None
    is_event_free = design.event_free_controls and design.follow_up.has_competing
    return replace(
        cohort,
        design=design,
        positive=design.positive,
        positive_name=timing.positive_name(design.horizon),
        negative_name=timing.negative_name(design.horizon, is_event_free),
    )


def _endings(cohort: Cohort, levels: Levels, choices: StudyDesign) -> dict[Level, int]:
    endings = {levels.level(name): CENSORED for name in cohort.negative_levels}
    endings |= {levels.level(name): EVENT for name in cohort.positive_levels}
    for level in map(levels.level, choices.competing):
        if endings.get(level) == EVENT:
            raise InputError(
                f"“{level.name}” cannot be both the event and a competing event.",
                choice="competing",
            )
        endings[level] = COMPETING
    for level in levels.named:
        if level not in endings:
            raise _which_ending(cohort, level, choices)
    return endings


def _which_ending(cohort: Cohort, level: Level, choices: StudyDesign) -> Question:
    """To leave rows out for how they ended would bias the others, so it is never assumed."""
    named = (
        *(("positive", name) for name in cohort.positive_levels),
        *(("negative", name) for name in cohort.negative_levels),
        *(("competing", name) for name in choices.competing),
    )
    competing = Answer("A competing event", (*named, ("competing", level.name)))
    censored = Answer("Censored", (*named, ("negative", level.name)))
    event = Answer("The event too", (*named, ("positive", level.name)))
    unknown = Answer.of("Not known", missing=f"{cohort.outcome}={level.name}")
    if seems_unknown(level):
        answers = [unknown, censored, competing, event]
    elif seems_censored(level):
        answers = [censored, competing, event, unknown]
    else:
        answers = [competing, censored, event, unknown]
    return Question(
        f"What does “{level.name}” in “{cohort.outcome}” mean? It is neither the event "
        f"({quoted(cohort.positive_levels)}) nor censored ({quoted(cohort.negative_levels)}).",
        answers,
        choice="competing",
    )


def _read_times(table: Table, name: str, outcome: str) -> ScoreColumn:
    column = table.column(name)
    if column.name == outcome:
        raise InputError(f"“{outcome}” cannot be both the outcome and the time.", choice="time")
    cells = [] if column.texts is None else column.texts.drop_null()[:_FIRST_CELLS].to_pylist()
    dates = [cell for cell in cells if _DATE.match(cell)]
    if 2 * len(dates) > len(cells):
        raise InputError(
            f"“{column.name}” holds dates, such as “{dates[0]}”. The time is how long each "
            "follow-up lasted: derive a column of days as the last date minus the first, and "
            "choose that.",
            choice="time_from_dates",
        )
    not_numbers = InputError(
        f"“{column.name}” holds words. Choose the column that says how long each follow-up lasted.",
        choice="time",
    )
    return read_amounts(table, column, not_numbers)


def _exact_times(cohort: Cohort, column: ScoreColumn) -> Floats:
    times: Floats = cohort.pick(column.values)
    is_inexact = np.isinf(times) | np.isin(times, list(column.scale.labels))
    if is_inexact.any():
        raise InputError(
            f"“{column.name}” holds “{column.scale.text(times[is_inexact][0])}”, which is no "
            "exact time. Give the time at which that follow-up ended, or name it as missing.",
            choice="time",
        )
    return times


def _unit(table: Table, times: ScoreColumn) -> str:
    column = table.column(times.name)
    stated = times.scale.shown_unit
    headings = " ".join((column.name, column.description, *column.aliases))
    return unit_in(stated) or stated or unit_in(headings)


def _event_name(cohort: Cohort, levels: Levels) -> str:
    """The level's name where that is a word, or else the column's: "death", for death = 1."""
    names = cohort.positive_levels
    if all(_is_a_word(name) for name in names):
        return side_name(names)
    pair = levels.yes_no()
    is_yes = pair is not None and names == (pair[1].name,)
    return cohort.outcome if is_yes and not _NOT_AN_EVENT.search(cohort.outcome) else "event"


def _is_a_word(level: str) -> bool:
    """As "Relapse" is, and "1", "D" and "yes" are not."""
    return sum(map(str.isalpha, level)) > 1 and level_key(level) not in _YES_OR_NO
