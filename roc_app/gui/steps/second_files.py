"""Editors of the steps that bring in another file or sheet."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from roc_app.command.answers import reading_answered
from roc_app.core.project import Project
from roc_app.core.spec import OWN_WORKBOOK, SecondFile
from roc_app.core.steps.editing.proposals import shared_id
from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.reshaping.append import Append
from roc_app.core.steps.reshaping.join import Join
from roc_app.core.steps.reshaping.second_files import file_at
from roc_app.data.table import Table
from roc_app.errors import Answer, InputError
from roc_app.gui.dialogs import files
from roc_app.gui.dialogs.base import form
from roc_app.gui.dialogs.reading import data_folder
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.pickers import ColumnPicker
from roc_app.gui.widgets import Choice, button, row


class SecondFileEditor(Editor):
    """Choosing the file and its sheet, and reading it."""

    def __init__(self, place: Place, title: str, file: SecondFile | None) -> None:
        super().__init__(place, title)
        self.source = Choice("File", characters=20)
        self.source.setPlaceholderText("No file chosen")
        self.sheet = Choice("Sheet")
        self.browse = button("Choose a file…", self._browse)
        self.lines = form(("Sheet", self.sheet))
        choosing = row(self.source, self.browse)
        choosing.setStretchFactor(self.source, 1)
        self.lines.insertRow(0, "From", choosing)
        self.lines.setRowVisible(self.sheet, False)
        # By their paths.
        self._sources: dict[str, str] = {}
        data = self.before.data.as_read
        self._other_sheets = [sheet for sheet in data.sheets if sheet != data.found.sheet]
        if self._other_sheets and data.origin.path:
            self._sources[OWN_WORKBOOK] = "Another sheet of this workbook"
        self._edited_file = file
        self._file: SecondFile | None = None
        # The file that is being read, or could not be.
        self._unread: SecondFile | None = None
        self._problem: InputError = Unfinished("Choose a file.")
        self.source.chosen.connect(self._use_path)
        self.sheet.chosen.connect(lambda sheet: self._read(file_at(self.source.value, sheet)))
        if file is not None:
            self._read(file)
        elif self._sources:
            self._use_path(OWN_WORKBOOK)

    def file(self) -> SecondFile:
        if self._file is None:
            raise self._problem
        return self._file

    def show_table(self, other: Table) -> None:
        """The file has been read."""
        self.refresh()

    def answer(self, answer: Answer) -> None:
        if (file := self._unread) is None:
            super().answer(answer)
            return
        # Which rows count is the project's to say, for every file. The rest is this file's.
        shared = self.before.reading
        shared = shared.with_rows_of(reading_answered(shared, answer))
        self.before = replace(self.before, reading=shared)
        reading = reading_answered(file.reading, answer).with_rows_of(file.reading)
        self._read(replace(file, reading=reading))

    def _browse(self) -> None:
        if path := files.ask_open(self, self.windowTitle(), data_folder(self.state)):
            self._use_path(str(path))

    def _use_path(self, path: str) -> None:
        self._read(file_at(path, self._other_sheets[0] if path == OWN_WORKBOOK else None))

    def _read(self, file: SecondFile) -> None:
        self._sources.setdefault(file.path, Path(file.path).name or "Another sheet")
        self.source.offer(dict(self._sources))
        self.source.put(file.path)
        self._unread = file
        self._cannot_use(Unfinished("Reading the file…"))
        self.lookup.run(
            partial(self.before.with_further, file), partial(self._on_read, file), self._cannot_use
        )

    def _cannot_use(self, problem: InputError) -> None:
        self._file = None
        self._problem = problem
        if self.isVisible():
            self.refresh()

    def _on_read(self, file: SecondFile, project: Project) -> None:
        other = project.further[file].as_read
        is_open = file.reading.sheet is None and len(other.sheets) > 1
        if is_open and file != self._edited_file:
            # Left open, the sheet could be another one the next time.
            self._read(replace(file, reading=replace(file.reading, sheet=other.found.sheet)))
            return
        self.before = project
        self._file = file
        self._unread = None
        self.sheet.offer_names(self._other_sheets if file.path == OWN_WORKBOOK else other.sheets)
        self.sheet.put(other.found.sheet)
        self.lines.setRowVisible(self.sheet, len(other.sheets) > 1)
        self.show_table(other)


class AppendEditor(SecondFileEditor):
    def __init__(self, place: Place, step: Append | None = None) -> None:
        super().__init__(place, "Add rows from another file", step.file if step else None)
        self.start(
            "Its rows go under these, with the columns matched by name. A new column says where "
            "each row came from.",
            self.lines,
        )

    def step(self) -> Append:
        return Append(self.file())


class JoinEditor(SecondFileEditor):
    def __init__(self, place: Place, step: Join | None = None) -> None:
        super().__init__(place, "Add columns from another file", step.file if step else None)
        self._edited = step
        self.ids = ColumnPicker("Id in these data", self.table)
        self.other_ids = ColumnPicker("Id in that file", self.table.only(()))
        for picker in (self.ids, self.other_ids):
            picker.chosen.connect(self.refresh)
            self.lines.addRow(picker.accessibleName(), picker)
        self.start(
            "Each row gets the values that the other file has for the same id. No row is added "
            "or lost.",
            self.lines,
        )

    def show_table(self, other: Table) -> None:
        table = self.table
        edited = self._edited
        if edited is not None and edited.file == self.file():
            self._show_ids(other, edited.id_names(table, other))
        else:
            self.lookup.run(
                lambda _: shared_id(table, other), partial(self._show_ids, other), self._cannot_use
            )

    def _show_ids(self, other: Table, names: tuple[str | None, str | None]) -> None:
        self.ids.put(_name_in(self.table, names[0]))
        self.other_ids.offer_columns(other, _name_in(other, names[1]))
        self.refresh()

    def step(self) -> Join:
        file = self.file()
        here = self.ids.value
        there = self.other_ids.value
        if here is None or there is None:
            raise Unfinished("Choose the column with the ids, in both.")
        return Join(file, here if here == there else f"{here}={there}")


def _name_in(table: Table, name: str | None) -> str | None:
    """As the table spells it."""
    column = None if name is None else table.find(name)
    return None if column is None else column.name
