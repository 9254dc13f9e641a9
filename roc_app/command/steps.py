"""The options that prepare the table. Steps apply in the order in which they are given."""

from collections.abc import Iterator
from typing import Any

from roc_app.command.given import Given, Use
from roc_app.core.kinds import Kind, Switch
from roc_app.core.options import Option
from roc_app.core.project import Project
from roc_app.core.spec import OWN_WORKBOOK
from roc_app.core.steps import STEPS
from roc_app.core.steps.formulas.exclude import BECAUSE, EXCLUDE, EXCLUDE_ROWS
from roc_app.core.steps.naming.levels import RENAME_LEVEL, RenameLevels
from roc_app.core.steps.reshaping.append import APPEND, APPEND_SHEET
from roc_app.core.steps.reshaping.ids import ON
from roc_app.core.steps.reshaping.join import JOIN, JOIN_SHEET
from roc_app.core.steps.reshaping.widen import WIDEN
from roc_app.core.steps.step import Step
from roc_app.errors import InputError

STEP_OPTIONS = {option.name: option for kind in STEPS for option in kind.options}
NO_STEPS = Option[bool]("no_steps", Switch(), "use a project's data without its saved steps")
OPTIONS = (*STEP_OPTIONS.values(), NO_STEPS)
# No flag: the parser lists here the name of each step option, each time that it was typed.
ORDER = Option[str]("step_order", Kind(), "", repeats=True)


def steps_in(given: Given, saved: tuple[Step, ...] = ()) -> tuple[Step, ...]:
    """Those that are given take the place of those that were saved."""
    groups: list[tuple[type[Step], dict[Option[Any], list[str]]]] = []
    for option, text in _with_details_in_place(list(_in_order(given))):
        if not groups or not _continues(*groups[-1], option):
            groups.append((next(kind for kind in STEPS if option in kind.options), {}))
        _, texts = groups[-1]
        texts.setdefault(option, []).append(text)
    if not groups and NO_STEPS not in given:
        return saved
    return tuple(kind.from_options(texts) for kind, texts in groups)


def check_levels(project: Project, given: Given) -> None:
    """A mistyped level would otherwise keep its old name unnoticed."""
    tables = [project.data.as_read, *(stage.table for stage in project.data.stages)]
    for step, table in zip(project.steps, tables, strict=False):
        if isinstance(step, RenameLevels) and RENAME_LEVEL in given:
            step.check_levels(table)


def _continues(kind: type[Step], so_far: Given, option: Option[Any]) -> bool:
    if any(other.name in option.excludes for other in so_far):
        return False
    return option in kind.options and (kind.gathers_repeats or option not in so_far)


def _in_order(given: Given) -> Iterator[Use]:
    """Python's keywords are in order as they are."""
    texts = {option: iter(given[option]) for option in given if option in STEP_OPTIONS.values()}
    names = given.get(ORDER) or [option.name for option in texts for _ in given[option]]
    for name in names:
        option = STEP_OPTIONS[name]
        yield option, next(texts[option])


def _with_details_in_place(uses: list[Use]) -> list[Use]:
    """With each sheet, id and reason after the option that starts its step, wherever given."""
    for file, sheet in ((JOIN, JOIN_SHEET), (APPEND, APPEND_SHEET)):
        uses = _with_file_for_each_sheet(_paired(uses, (file,), sheet), file, sheet)
    uses = _paired(uses, (EXCLUDE, EXCLUDE_ROWS), BECAUSE)
    ids = [use for use in uses if use[0] is ON]
    steps = sum(option in (JOIN, WIDEN) for option, _ in uses)
    if len(ids) > steps:
        raise InputError(f"Each {ON.flag} goes with a {JOIN.flag} or a {WIDEN.flag}.")
    if len(ids) == 1:
        # One id serves them all.
        uses = uses + ids * (steps - 1)
    elif 0 < len(ids) < steps:
        raise InputError(f"Give {ON.flag} once, or once for each {JOIN.flag} and {WIDEN.flag}.")
    return _paired(uses, (JOIN, WIDEN), ON)


def _paired(uses: list[Use], starts: tuple[Option[Any], ...], detail: Option[Any]) -> list[Use]:
    """Where there is one detail for each step, the first is the first step's, and so on."""
    details = [use for use in uses if use[0] is detail]
    if len(details) != sum(option in starts for option, _ in uses):
        return uses
    paired = []
    for option, text in uses:
        if option is not detail:
            paired.append((option, text))
        if option in starts:
            paired.append(details.pop(0))
    return paired


def _with_file_for_each_sheet(uses: list[Use], file: Option[Any], sheet: Option[Any]) -> list[Use]:
    """A sheet by itself is one more of the file last named, or else of the data's workbook."""
    completed: list[Use] = []
    path, awaits_sheet = OWN_WORKBOOK, False
    for option, text in uses:
        if option is sheet and not awaits_sheet:
            completed.append((file, path))
        if option is file:
            path = text
        if option is not ON:
            awaits_sheet = option is file
        completed.append((option, text))
    return completed
