"""Putting the words of a score in order."""

from PySide6.QtWidgets import QAbstractItemView, QListWidget, QWidget

from roc_app.core.guess import likely_order
from roc_app.data.cells.meanings import in_column
from roc_app.data.levels import read_levels
from roc_app.gui.dialogs.base import Dialog
from roc_app.gui.state import State
from roc_app.gui.widgets import Text, button, column, named, row, style_rows
from roc_app.stats.rules import Goal


class WordOrder(Dialog):
    def __init__(self, parent: QWidget, state: State, name: str, words: list[str]) -> None:
        super().__init__(parent, "Order of the words")
        self.state = state
        self.name = name
        self.words = named(QListWidget(), "Words, lowest first")
        style_rows(self.words, "listing")
        self.words.addItems(words)
        self.words.setCurrentRow(0)
        self.words.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        moves = column(
            button("Move &up", lambda: self.move_word(-1)),
            button("Move &down", lambda: self.move_word(1)),
            button("&Leave out", self.leave_out, help="Treat this word as missing"),
            None,
        )
        self.missing: list[str] = []
        prompt = Text(f"Put the words of “{name}” in order, with the lowest at the top.")
        self.lay_out(prompt, row(self.words, moves), action="Use this order", apply=self._apply)

    def move_word(self, by: int) -> None:
        position = self.words.currentRow()
        if 0 <= position + by < self.words.count():
            self.words.insertItem(position + by, self.words.takeItem(position))
            self.words.setCurrentRow(position + by)

    def leave_out(self) -> None:
        if self.words.count() > 2:
            word = self.words.takeItem(self.words.currentRow()).text()
            self.missing.append(in_column(self.name, word))

    def _apply(self) -> None:
        spec = self.state.spec
        names = spec.score_columns
        order = tuple(self.words.item(index).text() for index in range(self.words.count()))
        if self.name in names:
            index = names.index(self.name)
            # A rule still holds in another order. A word that was given as a cutoff does not.
            choice = spec.scores[index].cutoff
            rule = choice if isinstance(choice, Goal) else Goal()
            spec = spec.with_score(index, order=order, cutoff=rule, zones=(), group_cutoffs=())
            self.state.edit(lambda project: project.with_spec(spec).with_missing(self.missing))


def ask_order(parent: QWidget, state: State, name: str) -> None:
    if (project := state.project) is None:
        return
    table = project.table
    known = next((score.order for score in project.spec.scores if score.column == name), ())
    state.tasks.start(
        "words",
        "Reading the words",
        lambda _: likely_order(read_levels(table, table.column(name), known), known),
        lambda words: WordOrder(parent, state, name, words),
    )
