"""The project's steps in order, and the ways to add, edit, move and remove one."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from roc_app.arrays import Ints
from roc_app.core.column_roles import Role
from roc_app.core.project import Project
from roc_app.core.steps.editing.changes import with_step_moved, without_step
from roc_app.core.steps.editing.effects import Effect, before_step, effects_of, is_prepared
from roc_app.core.steps.editing.exclusions import MOST_EXCLUDED
from roc_app.core.steps.editing.values import sample_of, what_it_holds
from roc_app.gui.dialogs.reading import show_preview
from roc_app.gui.icons import ICON_WITH_GAP, icon
from roc_app.gui.state import State
from roc_app.gui.steps import catalogue
from roc_app.gui.steps.deriving import Derived, DeriveEditor
from roc_app.gui.steps.editor import Place, noun_of
from roc_app.gui.steps.exclusion import ExcludeEditor
from roc_app.gui.steps.given_answers import GivenAnswers
from roc_app.gui.steps.second_files import JoinEditor
from roc_app.gui.steps.shapes import StackEditor
from roc_app.gui.steps.step_list import StepList
from roc_app.gui.steps.worker import Worker
from roc_app.gui.widgets import APART, AROUND, CLOSE, Text, boxed, column, literal, named, row

WIDTH = 280


class StepsPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.list = StepList()
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.doubleClicked.connect(self._edit)
        self.list.currentRowChanged.connect(self._enable)
        self.edit = self._list_action("Edit…", self._edit, "Return", "Enter")
        self.remove = self._list_action("Remove", self._remove, "Del", "Backspace")
        self.up = self._list_action("Move up", partial(self._move, -1), "Alt+Up")
        self.down = self._list_action("Move down", partial(self._move, 1), "Alt+Down")
        self.add = QPushButton("Add step")
        self._add_entries: dict[QAction, catalogue.Entry] = {}
        self.add.setMenu(self._add_menu())
        self.empty = _empty_state()
        edit = _button_for(self.edit, "edit")
        remove = _button_for(self.remove, "delete")
        up = _button_for(self.up, "chevron-up")
        down = _button_for(self.down, "chevron-down")
        for labelled in (edit, remove):
            labelled.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.steps = boxed(column(self.list, row(edit, remove, None, up, down, spacing=CLOSE)))
        title = row(Text("Steps", bold=True, wrap=False), None, self.add)
        self.given = GivenAnswers(state)
        layout = column(self.given, title, self.empty, self.steps, margin=AROUND, spacing=APART)
        layout.setStretchFactor(self.empty, 1)
        layout.setStretchFactor(self.steps, 1)
        self.setLayout(layout)
        self.setFixedWidth(WIDTH)
        self._effects = Worker(self, state.tasks, "Checking the steps")
        self._opening = Worker(self, state.tasks, "Preparing the table")
        # The project whose steps are listed, and the one whose effects are.
        self._listed: Project | None = None
        self._checked: Project | None = None
        self._lent: list[QAction] = []
        state.changed.connect(self.refresh)

    # For the table's menus

    def column_actions(self, column: str) -> list[QAction]:
        assert self.state.project is not None
        chosen = self.state.project.table.column(column)
        holds = what_it_holds(chosen)
        entries = [entry for entry in catalogue.COLUMN_MENU if holds in entry.suits]
        if "" in sample_of(chosen):
            entries.append(catalogue.FILL_DOWN)
        return self._menu_actions(entries, column)

    def row_actions(self, row_positions: Sequence[int] | Ints) -> list[QAction]:
        """The positions are in the project's table."""
        assert self.state.project is not None
        text = "Exclude this {row}…" if len(row_positions) == 1 else "Exclude these {rows}…"
        rows = np.array(row_positions[: MOST_EXCLUDED + 1])
        (action,) = self._menu_actions([catalogue.Entry(text, partial(ExcludeEditor, rows=rows))])
        if len(rows) > MOST_EXCLUDED:
            action.setText("Too many rows to exclude by name: keep only some rows instead")
        # Until the steps have been worked out, the rows on show are those of an earlier table.
        action.setEnabled(len(rows) <= MOST_EXCLUDED and is_prepared(self.state.project))
        return [action]

    # For the question's banner

    def offer_join(self) -> None:
        self._open(JoinEditor)

    def offer_ratio(self) -> None:
        self._open(partial(DeriveEditor, kind=Derived.RATIO))

    def offer_stack(self) -> None:
        self._open(StackEditor)

    def offer_split(self, column: str, role: str) -> None:
        """Opens the editor that splits a number, whose result becomes the "outcome" or "group"."""
        kind = Derived.THRESHOLD if Role(role) is Role.OUTCOME else Derived.BANDS
        self._open(partial(DeriveEditor, kind=kind, role=Role(role)), column=column)

    def edit_step(self, position: int) -> None:
        assert self.state.project is not None
        step = self.state.project.steps[position]
        self._open(lambda place: catalogue.EDITORS[type(step)](place, step), position)

    # The list

    def refresh(self) -> None:
        project = self.state.project
        if project is None or not self.isVisible():
            return
        self.given.refresh(project)
        for action, entry in self._add_entries.items():
            action.setText(literal(entry.text_for(noun_of(project))))
        self.empty.setVisible(not project.steps)
        self.steps.setVisible(bool(project.steps))
        if self._listed is None or project.steps != self._listed.steps:
            self._effects.stop()
            self._checked = None
            self._show(project, [Effect("Working…")] * len(project.steps))
        is_checked = self._checked is not None and self._checked.has_same_data(project)
        # Once the calculation has applied the steps, their effects are only looked up.
        if project.steps and not is_checked and not self.state.calculator.is_running:
            self._checked = project
            self._effects.run(
                partial(effects_of, project),
                partial(self._show, project),
                lambda _: self._show(project, [Effect("Waits for the file")] * len(project.steps)),
            )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _show(self, project: Project, effects: list[Effect]) -> None:
        self._listed = project
        self.list.show_steps([step.sentence for step in project.steps], effects)

    def _enable(self, position: int) -> None:
        self.edit.setEnabled(position >= 0)
        self.remove.setEnabled(position >= 0)
        self.up.setEnabled(position > 0)
        self.down.setEnabled(0 <= position < self.list.count() - 1)

    def _list_action(self, text: str, run: Callable[[], None], *keys: str) -> QAction:
        action = QAction(text, self.list)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: run())
        self.list.addAction(action)
        return action

    # Changes

    def _edit(self) -> None:
        self.edit_step(self.list.currentRow())

    def _remove(self) -> None:
        self.state.edit(partial(without_step, position=self.list.currentRow()))

    def _move(self, by: int) -> None:
        position = self.list.currentRow()
        self.state.edit(partial(with_step_moved, position=position, target=position + by))
        self.list.setCurrentRow(position + by)

    def _open(
        self, opener: catalogue.Opener, position: int | None = None, column: str | None = None
    ) -> None:
        """With no position, for a new step after the last."""
        project = self.state.project
        if project is None:
            return
        at = len(project.steps) if position is None else position

        def show(before: Project) -> None:
            # The steps may have been changed while the table was being prepared.
            if self.state.project and self.state.project.steps == project.steps:
                opener(Place(self, self.state, at, before, column))

        self._opening.run(partial(before_step, project, at), show, self.state.tasks.failed.emit)

    def _action(self, entry: catalogue.Entry, column: str | None = None) -> QAction:
        action = QAction(literal(entry.text_for(noun_of(self.state.project))), self)
        action.triggered.connect(lambda: self._open(entry.opener, column=column))
        return action

    def _menu_actions(
        self, entries: Iterable[catalogue.Entry], column: str | None = None
    ) -> list[QAction]:
        """For a menu of the table. They last until the next is asked for."""
        for action in self._lent:
            action.deleteLater()
        self._lent = [self._action(entry, column) for entry in entries]
        return list(self._lent)

    def _add_menu(self) -> QMenu:
        menu = QMenu(self)
        for title, entries in catalogue.ADD_MENU.items():
            group = menu.addMenu(title)
            actions = {self._action(entry): entry for entry in entries}
            group.addActions(list(actions))
            self._add_entries |= actions
        menu.addSeparator()
        menu.addAction("Read only a range of cells…", lambda: show_preview(self, self.state))
        return menu


def _button_for(action: QAction, icon_name: str) -> QToolButton:
    action.setIcon(icon(icon_name))
    made = named(QToolButton(), action.text())
    made.setDefaultAction(action)
    made.setIconSize(ICON_WITH_GAP)
    return made


def _empty_state() -> QWidget:
    return boxed(
        column(
            Text("No steps yet."),
            Text(
                "Add a step to keep only some rows, work out a ratio, or bring in another file. "
                "Right-click a heading or a row for the steps that suit it.",
                muted=True,
            ),
            Text(
                "Your file is never changed. Steps are saved with the project, and run again when "
                "you reload the data.",
                muted=True,
            ),
            None,
            spacing=APART,
        )
    )
