"""The options that prepare the table. Steps apply in the order in which they are given."""

from collections.abc import Iterator
from typing import Any

from roc_app.command.given import Given, Use
from roc_app.core.kinds import Kind, Switch
from roc_app.core.options import Option
from roc_app.core.steps import STEPS
from roc_app.core.steps.step import Step

STEP_OPTIONS = {option.name: option for kind in STEPS for option in kind.options}
NO_STEPS = Option[bool]("no_steps", Switch(), "take a project's data without its saved steps")
OPTIONS = (*STEP_OPTIONS.values(), NO_STEPS)
# No flag: the parser lists here the name of each step option, each time that it was typed.
ORDER = Option[str]("step_order", Kind(), "", repeats=True)


def steps_in(given: Given, saved: tuple[Step, ...] = ()) -> tuple[Step, ...]:
    """Those that are given take the place of those that were saved."""
    groups: list[tuple[type[Step], dict[Option[Any], list[str]]]] = []
    for option, text in _in_order(given):
        if not groups or not _continues(*groups[-1], option):
            groups.append((next(kind for kind in STEPS if option in kind.options), {}))
        _, texts = groups[-1]
        texts.setdefault(option, []).append(text)
    if not groups and NO_STEPS not in given:
        return saved
    return tuple(kind.from_options(texts) for kind, texts in groups)


def _continues(kind: type[Step], so_far: Given, option: Option[Any]) -> bool:
    return option in kind.options and (kind.gathers_repeats or option not in so_far)


def _in_order(given: Given) -> Iterator[Use]:
    """Python's keywords are in order as they are."""
    texts = {option: iter(given[option]) for option in given if option in STEP_OPTIONS.values()}
    names = given.get(ORDER) or [option.name for option in texts for _ in given[option]]
    for name in names:
        option = STEP_OPTIONS[name]
        yield option, next(texts[option])
