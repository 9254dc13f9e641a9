"""Editors of the steps that say what things are called."""

from PySide6.QtWidgets import QLineEdit

from roc_app.core.formats import elide
from roc_app.core.steps.editing.effects import rows_of
from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.editing.values import levels_to_rename
from roc_app.core.steps.naming.columns import Rename, Unit
from roc_app.core.steps.naming.levels import RenameLevels
from roc_app.core.steps.naming.row_noun import RowNoun, plural_of
from roc_app.data.levels import Level
from roc_app.errors import InputError
from roc_app.gui.dialogs.base import form
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.fitted_area import FittedArea
from roc_app.gui.steps.pickers import ColumnPicker
from roc_app.gui.widgets import Text


class RenameEditor(Editor):
    def __init__(self, place: Place, step: Rename | None = None) -> None:
        super().__init__(place, "Rename a column")
        self.column = ColumnPicker("Column", self.table, step.column if step else place.column)
        self.name = self.field("New name", step.name if step else place.column or "")
        self.name.selectAll()
        self.column.chosen.connect(self.name.setText)
        self.start(
            "The new name is used in every table, figure and report.",
            form(("Column", self.column), ("New name", self.name)),
            focus=self.name if self.column.value else self.column,
        )

    def step(self) -> Rename:
        column = self.column.needed()
        name = self.name.text().strip()
        if name in ("", column):
            raise Unfinished("Type the new name.")
        return Rename(column, name)


class UnitEditor(Editor):
    def __init__(self, place: Place, step: Unit | None = None) -> None:
        super().__init__(place, "Give a unit")
        self.column = ColumnPicker("Column", self.table, step.column if step else place.column)
        self.unit = self.field("Unit", step.unit if step else "", "such as mg/L")
        self.column.chosen.connect(self.refresh)
        self.start(
            "The unit is written beside cutoffs and on axes. The numbers are not converted.",
            form(("Column", self.column), ("Unit", self.unit)),
            focus=self.unit if self.column.value else self.column,
        )

    def step(self) -> Unit:
        column = self.column.needed()
        if not (unit := self.unit.text().strip()):
            raise Unfinished("Type the unit.")
        return Unit(column, unit)


class RowNounEditor(Editor):
    def __init__(self, place: Place, step: RowNoun | None = None) -> None:
        super().__init__(place, "Say what a row is")
        self.one = self.field("Each row is one", step.one if step else "", "such as patient")
        self.many = self.field("Several are", step.many if step else "", "such as patients")
        self.one.textEdited.connect(self._propose_plural)
        self.start(
            "Tables and reports then count patients, eyes or samples, in your word.",
            form(("Each row is one", self.one), ("Several are", self.many)),
        )

    def _propose_plural(self, one: str) -> None:
        self.many.setText(plural_of(one.strip()) if one.strip() else "")

    def step(self) -> RowNoun:
        one = self.one.text().strip()
        many = self.many.text().strip()
        if not one or not many:
            raise Unfinished("Type the word for one row, and for several.")
        return RowNoun(one, many)


class LevelsEditor(Editor):
    def __init__(self, place: Place, step: RenameLevels | None = None) -> None:
        super().__init__(place, "Rename or merge levels")
        self.column = ColumnPicker("Column", self.table, step.column if step else place.column)
        # By the level's present name.
        self.names: dict[str, QLineEdit] = {}
        self._edited = step
        self._problem: InputError | None = None
        self._lines = form()
        self.column.chosen.connect(self._read_levels)
        self.start(
            "Type a new name beside a level. Levels that get the same name are merged.",
            form(("Column", self.column)),
            FittedArea(self._lines),
        )
        self._read_levels()

    def _read_levels(self) -> None:
        table = self.table
        if (column := self.column.value) is not None:
            self._cannot_list(Unfinished("Listing the levels…"))
            self.lookup.run(
                lambda _: levels_to_rename(table, column), self._show_levels, self._cannot_list
            )

    def _cannot_list(self, error: InputError) -> None:
        self._show_levels([], error)

    def _show_levels(self, levels: list[Level], problem: InputError | None = None) -> None:
        edited = self._edited
        given = dict(edited.names) if edited and edited.column == self.column.value else {}
        self._problem = problem
        self.names = {}
        while self._lines.rowCount():
            self._lines.removeRow(0)
        for level in levels:
            field = self.field(f"New name of {level.name}", given.get(level.name, ""), level.name)
            label = Text(
                f"{elide(level.name, 40)}  ({rows_of(level.rows, self.table)})", wrap=False
            )
            self._lines.addRow(label, field)
            self.names[level.name] = field
        self.refresh()

    def step(self) -> RenameLevels:
        column = self.column.needed()
        if self._problem is not None:
            raise self._problem
        typed = ((old, field.text().strip()) for old, field in self.names.items())
        names = tuple((old, new) for old, new in typed if new)
        if not names:
            raise Unfinished("Type a new name for at least one level.")
        return RenameLevels(column, names)
