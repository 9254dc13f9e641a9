"""The preview of a file, with the overrides of how it is read."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QSpinBox, QWidget

from roc_app.core.project import Project
from roc_app.core.row_lists import RowList
from roc_app.data.options import (
    DECIMAL_MARKS,
    ENCODINGS,
    KEEP,
    NO_HEADER,
    SEPARATORS,
    SKIP,
    ReadOptions,
)
from roc_app.data.table import Table
from roc_app.data.words import count_of
from roc_app.errors import InputError
from roc_app.gui.dialogs import files
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.state import State
from roc_app.gui.tables.long_table import LongTableView
from roc_app.gui.widgets import AROUND, Choice, Text, check, column, row

READING_CHOICES = (
    "sheet",
    "range",
    "header_row",
    "hidden_rows",
    "summary_rows",
    "separator",
    "encoding",
    "decimal",
    "missing",
)
KEEP_OR_SKIP = {None: "ask", KEEP: "count them", SKIP: "leave them out"}
AUTOMATIC = {None: "automatic"}


class ReadingForm(QWidget):
    changed = Signal()

    def __init__(self, options: ReadOptions) -> None:
        super().__init__()
        self.base = options
        self.header = QSpinBox(minimum=-1, maximum=9999)
        self.header.setSpecialValueText("automatic")
        self.header.setKeyboardTracking(False)
        self.header.setToolTip(f"The row that holds the column names, or {NO_HEADER} for none")
        self.header.setValue(-1 if options.header_row is None else options.header_row)
        self.separator = Choice(
            "Separator", AUTOMATIC | {character: name for name, character in SEPARATORS.items()}
        )
        self.decimal = Choice(
            "Decimal mark",
            AUTOMATIC
            | {character: f"{name}: 1{character}5" for name, character in DECIMAL_MARKS.items()},
        )
        self.encoding = Choice("Encoding", AUTOMATIC | ENCODINGS, 16)
        # The field would split these, so they stay out of it. The Data page lists them.
        self._unlisted_codes = [code for code in options.missing if _codes_in(code) != [code]]
        listed = [code for code in options.missing if code not in self._unlisted_codes]
        self.missing = QLineEdit("; ".join(listed), placeholderText="such as 999; -1; not done")
        self.cells = QLineEdit(options.cell_range or "", placeholderText="such as A3:F40")
        self.cells.setToolTip("The part of the sheet to read. A3:F and A:F go on to the last row")
        self.missing.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(self.missing.placeholderText()) + 2 * AROUND
        )
        self.hidden_rows = Choice("Hidden rows", KEEP_OR_SKIP)
        self.summary_rows = Choice("Possible means", KEEP_OR_SKIP)
        self.summary_rows.setToolTip("Rows that may be means or totals, or else observations")
        self.pools = check("Pool tables under one another", lambda _: self.changed.emit())
        self.pools.setChecked(options.pool_tables)
        # Level with the fields beside it.
        self.pools.setMinimumHeight(self.missing.sizeHint().height())
        self.cells.editingFinished.connect(self.changed)
        self.header.valueChanged.connect(self.changed)
        self.missing.editingFinished.connect(self.changed)
        for name in ("separator", "decimal", "encoding", "hidden_rows", "summary_rows"):
            getattr(self, name).put(getattr(options, name))
            getattr(self, name).chosen.connect(self.changed)
        self.setLayout(
            row(
                form(
                    ("Cells", self.cells),
                    ("Header row", self.header),
                    ("Missing codes", self.missing),
                ),
                form(
                    ("Separator", self.separator),
                    ("Decimal mark", self.decimal),
                    ("Encoding", self.encoding),
                ),
                form(
                    ("Hidden rows", self.hidden_rows),
                    ("Possible means", self.summary_rows),
                    ("", self.pools),
                ),
                spacing=2 * AROUND,
            )
        )

    @property
    def options(self) -> ReadOptions:
        codes = (*self._unlisted_codes, *_codes_in(self.missing.text()))
        is_unchanged = set(codes) == set(self.base.missing)
        return replace(
            self.base,
            cell_range=self.cells.text().strip() or None,
            hidden_rows=self.hidden_rows.value,
            summary_rows=self.summary_rows.value,
            pool_tables=self.pools.isChecked(),
            header_row=None if self.header.value() < 0 else self.header.value(),
            separator=self.separator.value,
            decimal=self.decimal.value,
            encoding=self.encoding.value,
            missing=self.base.missing if is_unchanged else codes,
        )


def _codes_in(typed: str) -> list[str]:
    """A comma separates them too, except in COLUMN=CODE, where it may be part of the name."""
    codes = []
    for part in typed.split(";"):
        codes += [part] if "=" in part else part.split(", ")
    return [code.strip() for code in codes if code.strip()]


class Preview(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, "Preview")
        assert state.project is not None
        self.state = state
        self.table: Table | None = None
        self.about = Text()
        self.view = LongTableView("Rows of the file")
        self.view.cells.left_aligned = lambda index: True
        self.view.setFrameShape(QFrame.Shape.StyledPanel)
        self.form = ReadingForm(state.project.reading)
        self.form.changed.connect(self._apply)
        self.resize(860, 560)
        self.lay_out(
            self.about,
            self.view,
            self.form,
            action="Done",
            apply=self._apply,
            close="",
        )
        state.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        if (project := self.state.project) is None:
            return
        table = project.table
        problem = self.state.problem
        self.error.show_text(str(problem) if problem and problem.choice in READING_CHOICES else "")
        can_read = project.data.readable is not None
        has_layout = can_read and table.found.header_row is not None
        for field in (self.form.cells, self.form.header, self.form.summary_rows, self.form.pools):
            field.setEnabled(has_layout)
        self.form.hidden_rows.setEnabled(has_layout and bool(table.sheets))
        self.form.separator.setEnabled(can_read and table.found.separator is not None)
        self.form.encoding.setEnabled(
            can_read and table.origin.path is not None and not table.sheets
        )
        if table is not self.table:
            self.table = table
            rows = RowList(table, table.columns)
            self.view.cells.fill(rows.headings, len(rows), rows.cells)
            size = f"{count_of(len(table), 'row')}, {count_of(len(table.columns), 'column')}"
            aside = [
                f"Row {skipped.number} is set aside as {skipped.reason}"
                for skipped in table.set_aside[:3]
            ]
            mark = [
                f"Decimal {name}"
                for name, character in DECIMAL_MARKS.items()
                if character == table.decimal_mark
            ]
            self.about.put(
                f"{table.name}: " + ". ".join([size, *table.description, *mark, *aside]) + "."
            )

    def _apply(self) -> None:
        self.state.edit(self._with_form)
        self.refresh()

    def _with_form(self, project: Project) -> Project:
        return replace(project, reading=self.form.options.for_steps_of(project.reading))


def show_preview(parent: QWidget, state: State) -> None:
    Preview(parent, state)


def ask_reading(
    parent: QWidget, error: InputError, tried: ReadOptions, retry: Callable[[ReadOptions], object]
) -> None:
    """For a file that could not be read as it was tried."""
    dialog = Dialog(parent, "How to read the file")
    # A range means nothing without its sheet.
    is_about_sheet = error.choice == "sheet" or tried.cell_range is None
    reading = ReadingForm(replace(tried, sheet=None) if is_about_sheet else tried)
    dialog.lay_out(
        column(Text(str(error))), reading, action="Try again", apply=lambda: retry(reading.options)
    )


def choose_data(parent: QWidget, state: State) -> None:
    """Point the open work at a new or updated file."""
    if file := files.ask_open(parent, "Use another data file", data_folder(state)):
        state.opening.use_data(file)


def data_folder(state: State) -> Path:
    known = (state.project and state.project.table.origin.path) or state.document.saved.file.path
    return known.parent if known else Path.home()
