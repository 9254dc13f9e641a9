"""Which editor each kind of step has, and what the menus call it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from roc_app.core.steps.editing.values import Holds
from roc_app.core.steps.naming.columns import Rename, Unit
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.naming.row_noun import RowNoun
from roc_app.core.steps.stack import Stack
from roc_app.core.steps.step import Step
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.names import LevelsEditor, RenameEditor, RowNounEditor, UnitEditor
from roc_app.gui.steps.shapes import StackEditor

Opener = Callable[[Place], Editor]


@dataclass(frozen=True)
class Entry:
    text: str
    opener: Opener
    # In a column's menu: the columns that it suits.
    suits: tuple[Holds, ...] = tuple(Holds)


# Each takes the place, and the step to edit.
EDITORS: dict[type[Step], Callable[[Place, Any], Editor]] = {
    Stack: StackEditor,
    Rename: RenameEditor,
    RenameLevels: LevelsEditor,
    Unit: UnitEditor,
    RowNoun: RowNounEditor,
}

ADD_MENU = {
    "Layout": (Entry("Cases and controls are in separate columns…", StackEditor),),
    "Names": (
        Entry("Rename a column…", RenameEditor),
        Entry("Rename or merge levels…", LevelsEditor),
        Entry("Give a unit…", UnitEditor),
        Entry("Say what a row is…", RowNounEditor),
    ),
}

COLUMN_MENU = (
    Entry("Rename…", RenameEditor),
    Entry("Rename or merge levels…", LevelsEditor, (Holds.CODES, Holds.WORDS)),
    Entry("Give a unit…", UnitEditor, (Holds.NUMBERS,)),
)
