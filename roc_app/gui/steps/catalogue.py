"""Which editor each kind of step has, and what the menus call it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from roc_app.core.steps.editing.values import Holds
from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.naming.columns import Rename, Unit
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.naming.row_noun import RowNoun
from roc_app.core.steps.reshaping.append import Append
from roc_app.core.steps.reshaping.fill_down import FillDown
from roc_app.core.steps.reshaping.join import Join
from roc_app.core.steps.reshaping.one_row_per import OneRowPer
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.core.steps.reshaping.transpose import Transpose
from roc_app.core.steps.reshaping.widen import Widen
from roc_app.core.steps.step import Step
from roc_app.data.words import Noun
from roc_app.gui.steps import names, shapes
from roc_app.gui.steps.deriving import Derived, DeriveEditor
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.exclusion import ExcludeEditor
from roc_app.gui.steps.filtering import FilterEditor
from roc_app.gui.steps.second_files import AppendEditor, JoinEditor

Opener = Callable[[Place], Editor]


@dataclass(frozen=True)
class Entry:
    # {row} and {rows} stand for the user's words for them.
    text: str
    opener: Opener
    # In a column's menu: the columns that it suits.
    suits: tuple[Holds, ...] = tuple(Holds)

    def text_for(self, noun: Noun) -> str:
        return self.text.format(row=noun.one, rows=noun.many)


def _derive(kind: Derived) -> Opener:
    return partial(DeriveEditor, kind=kind)


# Each takes the place, and the step to edit.
EDITORS: dict[type[Step], Callable[[Place, Any], Editor]] = {
    Where: FilterEditor,
    Derive: DeriveEditor,
    Exclude: ExcludeEditor,
    Join: JoinEditor,
    Append: AppendEditor,
    Widen: shapes.WidenEditor,
    OneRowPer: shapes.OneRowPerEditor,
    Transpose: shapes.TransposeEditor,
    FillDown: shapes.FillDownEditor,
    Stack: shapes.StackEditor,
    Rename: names.RenameEditor,
    RenameLevels: names.LevelsEditor,
    Unit: names.UnitEditor,
    RowNoun: names.RowNounEditor,
}

ADD_MENU = {
    "Choose rows": (
        Entry("Keep only some {rows}…", FilterEditor),
        Entry("Exclude named {rows}…", ExcludeEditor),
    ),
    "Work out a column": (
        Entry("Ratio of two columns…", _derive(Derived.RATIO)),
        Entry("Difference between two columns…", _derive(Derived.DIFFERENCE)),
        Entry("Logarithm…", _derive(Derived.LOGARITHM)),
        Entry("Yes or no, from a threshold…", _derive(Derived.THRESHOLD)),
        Entry("Yes or no, from two tests…", _derive(Derived.TWO_TESTS)),
        Entry("Bands of a number…", _derive(Derived.BANDS)),
    ),
    "Bring in another file or sheet": (
        Entry("Add its columns, matched by id…", JoinEditor),
        Entry("Add its rows…", AppendEditor),
    ),
    "Change the layout": (
        Entry("One column for each test or model…", shapes.WidenEditor),
        Entry("One row for each person…", shapes.OneRowPerEditor),
        Entry("Cases and controls are in separate columns…", shapes.StackEditor),
        Entry("Swap rows and columns…", shapes.TransposeEditor),
        Entry("Fill down…", shapes.FillDownEditor),
    ),
    "Name things": (
        Entry("Rename a column…", names.RenameEditor),
        Entry("Rename or merge levels…", names.LevelsEditor),
        Entry("Give a unit…", names.UnitEditor),
        Entry("Say what a row is…", names.RowNounEditor),
    ),
}

_NUMBERS = (Holds.NUMBERS,)
_LEVELS = (Holds.CODES, Holds.WORDS)
COLUMN_MENU = (
    Entry("Keep only some {rows}…", FilterEditor),
    Entry("Divide by another column…", _derive(Derived.RATIO), _NUMBERS),
    Entry("Subtract another column…", _derive(Derived.DIFFERENCE), (Holds.NUMBERS, Holds.DATES)),
    Entry("Take the logarithm…", _derive(Derived.LOGARITHM), _NUMBERS),
    Entry("Split into yes and no…", _derive(Derived.THRESHOLD)),
    Entry("Split into bands…", _derive(Derived.BANDS), _NUMBERS),
    Entry("Rename…", names.RenameEditor),
    Entry("Rename or merge levels…", names.LevelsEditor, _LEVELS),
    Entry("Give a unit…", names.UnitEditor, _NUMBERS),
)
# Only for a column with empty cells.
FILL_DOWN = Entry("Fill down…", shapes.FillDownEditor)
