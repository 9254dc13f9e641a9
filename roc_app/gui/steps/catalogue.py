"""Which editor each kind of step has, and what the menus call it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from roc_app.core.steps.stack import Stack
from roc_app.core.steps.step import Step
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.shapes import StackEditor

Opener = Callable[[Place], Editor]


@dataclass(frozen=True)
class Entry:
    text: str
    opener: Opener


# Each takes the place, and the step to edit.
EDITORS: dict[type[Step], Callable[[Place, Any], Editor]] = {Stack: StackEditor}

ADD_MENU = {"Layout": (Entry("Cases and controls are in separate columns…", StackEditor),)}


def column_entries(name: str) -> list[Entry]:
    step = Stack((name,), (name,))
    return [Entry("This column holds the cases…", lambda place: StackEditor(place, step))]
