"""Editors of the steps that change the table's shape."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from roc_app.core.column_roles import with_scores_for
from roc_app.core.spec import Spec
from roc_app.core.steps.editing.proposals import LongLayout, id_column, long_layout
from roc_app.core.steps.editing.trial import Trial, Unfinished
from roc_app.core.steps.editing.values import Texts
from roc_app.core.steps.reshaping.fill_down import FillDown
from roc_app.core.steps.reshaping.one_row_per import HOWS, OneRowPer
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.core.steps.reshaping.transpose import Transpose
from roc_app.core.steps.reshaping.widen import Widen
from roc_app.data.words import count_of
from roc_app.gui.dialogs.base import form
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.pickers import ColumnPicker, TickList
from roc_app.gui.widgets import AROUND, CLOSE, Choice, column, row

# More curves than this cannot be told apart. The ranking of markers is for those.
MOST_SCORES = 12


class StackEditor(Editor):
    def __init__(self, place: Place, step: Stack | None = None) -> None:
        super().__init__(place, "Cases and controls are in separate columns")
        names = partial(Texts.of, self.table.names)
        self.cases = TickList("Columns of cases", self.state.tasks, 6)
        self.controls = TickList("Columns of controls", self.state.tasks, 6)
        self.cases.offer(names, step.cases if step else filter(None, [place.column]))
        self.controls.offer(names, step.controls if step else ())
        for ticks in (self.cases, self.controls):
            ticks.changed.connect(self.refresh)
        self.start(
            "Puts the ticked columns under one another, with a column that says which is which.",
            row(
                column("Cases", self.cases, None, spacing=CLOSE),
                column("Controls", self.controls, None, spacing=CLOSE),
                spacing=AROUND,
            ),
        )

    def step(self) -> Stack:
        if not self.cases.ticked or not self.controls.ticked:
            raise Unfinished("Tick a column of cases and a column of controls.")
        return Stack(tuple(self.cases.ticked), tuple(self.controls.ticked))


class WidenEditor(Editor):
    def __init__(self, place: Place, step: Widen | None = None) -> None:
        super().__init__(place, "One column for each test or model")
        table = self.table
        self.ids = ColumnPicker("A row for each", table, none="No id: match rows by their order")
        self.names = ColumnPicker("A column for each", table)
        self.values = ColumnPicker("Filled with", table)
        self.as_scores = QCheckBox("Use the new columns as scores")
        self.as_scores.setChecked(step is None)
        pickers = (self.ids, self.names, self.values)
        for picker in pickers:
            picker.chosen.connect(self.lookup.stop)
            picker.chosen.connect(self.refresh)
        self.start(
            "For a long table, in which each person has a row for every test, visit or model.",
            form(*((picker.accessibleName(), picker) for picker in pickers)),
            self.as_scores,
        )
        if step is None:
            self.look_up(partial(long_layout, table), self._show_layout)
        else:
            self._show_layout(LongLayout(step.on or None, step.names, step.values))

    def _show_layout(self, layout: LongLayout) -> None:
        self.ids.put(layout.ids)
        self.names.put(layout.names)
        self.values.put(layout.values)
        self.refresh()

    def step(self) -> Widen:
        if self.names.value is None or self.values.value is None:
            raise Unfinished("Choose the column that names the tests, and the one with results.")
        return Widen(self.names.value, self.values.value, self.ids.value or "")

    def show_trial(self, trial: Trial) -> None:
        super().show_trial(trial)
        count = len(trial.new_columns)
        self.as_scores.setVisible(count <= MOST_SCORES)
        self.as_scores.setText(f"Use the {count_of(count, 'new column')} as scores")

    def with_roles(self, spec: Spec, trial: Trial) -> Spec:
        if self.as_scores.isHidden() or not self.as_scores.isChecked():
            return spec
        return with_scores_for(spec, self.values.value, trial.new_columns)


class OneRowPerEditor(Editor):
    def __init__(self, place: Place, step: OneRowPer | None = None) -> None:
        super().__init__(place, "One row for each person")
        self.ids = ColumnPicker(
            "One row for each", self.table, step.column if step else place.column
        )
        self.how = Choice("Keep", {how: f"each column’s {kept}" for how, kept in HOWS.items()})
        if step is not None:
            self.how.put(step.how)
        self.ids.chosen.connect(self.refresh)
        self.how.chosen.connect(self.refresh)
        self.start(
            "Rows with the same id become one, so that nobody is counted twice.",
            form(("One row for each", self.ids), ("Keep", self.how)),
        )
        if self.ids.value is None:
            self.look_up(partial(id_column, self.table), self.ids.propose)

    def step(self) -> OneRowPer:
        return OneRowPer(self.ids.needed(), self.how.value)


class FillDownEditor(Editor):
    def __init__(self, place: Place, step: FillDown | None = None) -> None:
        super().__init__(place, "Fill down")
        self.column = ColumnPicker("Column", self.table, step.column if step else place.column)
        self.column.chosen.connect(self.refresh)
        self.start(
            "For a label that is written only on the first row of its group: each empty cell "
            "takes the value above it.",
            form(("Column", self.column)),
        )

    def step(self) -> FillDown:
        return FillDown(self.column.needed())


class TransposeEditor(Editor):
    def __init__(self, place: Place, step: Transpose | None = None) -> None:
        super().__init__(place, "Swap rows and columns")
        self.start(
            "For a table with a column for each sample. The first column gives the new headings."
        )

    def step(self) -> Transpose:
        return Transpose()
