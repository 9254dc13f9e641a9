"""The editor that leaves out named rows, with the reason."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from roc_app.arrays import Ints
from roc_app.core.steps.editing.exclusions import exclusion_of
from roc_app.core.steps.editing.proposals import id_column
from roc_app.core.steps.editing.trial import Unfinished
from roc_app.core.steps.editing.values import ids_of
from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.gui.dialogs.base import form
from roc_app.gui.steps.editor import Editor, Place
from roc_app.gui.steps.pickers import ColumnPicker, TickList


class ExcludeEditor(Editor):
    def __init__(self, place: Place, step: Exclude | None = None, rows: Ints | None = None) -> None:
        """`rows` are positions in the table, to start with."""
        super().__init__(place, f"Exclude {place.noun.many}")
        self._edited = step
        self.column = ColumnPicker("Find them by", self.table, none="Row number in the file")
        self.ids = TickList(
            f"{place.noun.title} to exclude", self.state.tasks, 5, always_searches=True
        )
        self.ids.search.setPlaceholderText("Type or paste ids, and press Enter")
        self.reason = self.field("Reason", step.reason if step else "", "such as withdrew consent")
        self.column.chosen.connect(lambda: self._list_ids(()))
        self.ids.changed.connect(self.refresh)
        self.start(
            "The report gives how many were excluded and why, and names nobody.",
            form(("Find them by", self.column), ("Exclude", self.ids), ("Reason", self.reason)),
            focus=self.reason if step or rows is not None else self.ids.search,
        )
        if step is not None:
            self._show(step)
        elif rows is not None:
            self.look_up(partial(exclusion_of, self.table, rows), self._show)
        else:
            self._list_ids(())
            self.look_up(partial(id_column, self.table), self.column.propose)

    def _show(self, step: Exclude) -> None:
        self.column.put(step.column)
        self._list_ids(step.values)

    def _list_ids(self, ticked: Iterable[str]) -> None:
        self.ids.offer(partial(ids_of, self.table, self.column.value), ticked)
        self.refresh()

    def step(self) -> Exclude:
        if not self.ids.ticked:
            raise Unfinished(f"Tick the {self.place.noun.many} to exclude.")
        step = Exclude(self.column.value, tuple(self.ids.ticked), self.reason.text().strip())
        edited = self._edited
        if edited and edited.column == step.column and set(edited.values) & set(step.values):
            # Row numbers that were chosen in an earlier version of the file must not pass for new.
            return replace(step, checksum=edited.checksum)
        return step
