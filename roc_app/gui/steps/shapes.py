"""Editors of the steps that change the table's shape."""

from functools import partial

from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.editing.values import Texts
from roc_app.core.steps.stack import Stack
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.pickers import TickList
from roc_app.gui.widgets import column, row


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
            row(column("Cases", self.cases), column("Controls", self.controls), spacing=14),
        )

    def step(self) -> Stack:
        if not self.cases.ticked or not self.controls.ticked:
            raise Unfinished("Tick a column of cases and a column of controls.")
        return Stack(tuple(self.cases.ticked), tuple(self.controls.ticked))
