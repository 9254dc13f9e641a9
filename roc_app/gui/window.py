"""The main window: the start screen, then the workspace."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QMainWindow,
    QMessageBox,
    QStackedWidget,
    QWidget,
)

from roc_app.core.spec import Spec
from roc_app.data.options import Pasted, ReadOptions, Source
from roc_app.errors import Answer, InputError, Question
from roc_app.gui.data_page.banner import QuestionBanner, Way, ways_of
from roc_app.gui.dialogs import files
from roc_app.gui.dialogs.base import room_on_screen
from roc_app.gui.menus import Menus, WindowCommands
from roc_app.gui.page_focus import focus_on_page
from roc_app.gui.preferences import Preferences
from roc_app.gui.recovery import Recovery
from roc_app.gui.saving import Saving
from roc_app.gui.start_screen import StartScreen
from roc_app.gui.state import State
from roc_app.gui.status import Activity, Banner
from roc_app.gui.tab_order import move_focus
from roc_app.gui.theme import apply_theme
from roc_app.gui.widgets import APART, CLOSE, boxed, column

if TYPE_CHECKING:
    from roc_app.gui.calculators.plan import PlanDialog
    from roc_app.gui.calculators.table import TableDialog
    from roc_app.gui.toolbar import Toolbar
    from roc_app.gui.workspace import Workspace

TITLE = "ROC Workbench"


class Window(QMainWindow):
    def __init__(self, home: Path, *, awaits_file: bool = False) -> None:
        """One that awaits a file stays blank, and shows the start screen only if that fails."""
        super().__init__()
        self.state = State(self)
        self.preferences = Preferences(home)
        self.state.change_terms(self.preferences.terms)
        self.recovery = Recovery(self.state, home)
        self.saving = Saving(self, self.state, self.preferences)
        self.banner = Banner()
        # For a question that stops only some further work, such as the ranking of every column.
        self.question = QuestionBanner()
        self.pages = QStackedWidget()
        self._workspace: Workspace | None = None
        self._may_close = False
        self._close_after_saving = False
        self._blank = QWidget()
        self.pages.addWidget(self._blank)
        layout = column(self.banner, self.question, self.pages, spacing=0)
        layout.setStretchFactor(self.pages, 1)
        self.setCentralWidget(boxed(layout))
        self.activity = Activity(self.state)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(CLOSE, 0, APART, 0)
        self.statusBar().addPermanentWidget(self.activity)
        commands = WindowCommands(
            browse=self.browse,
            paste=self.paste,
            open=self.open,
            forget_recent=self.forget_recent,
            set_theme=self.set_theme,
            show_table_calculator=self._show_table_calculator,
            show_plan_calculator=self._show_plan_calculator,
        )
        self.menus = Menus(self, self.saving, self.preferences, commands)
        if not awaits_file:
            self._show_start()
        self.setAcceptDrops(True)
        self.setWindowTitle(TITLE)
        if not self.restoreGeometry(self.preferences.layout("window")):
            self.resize(QSize(1440, 900).boundedTo(room_on_screen(self)))
        state = self.state
        state.opened.connect(self._on_opened)
        state.opening.failed.connect(self._on_open_failed)
        state.opening.asking_changed.connect(self._on_asking)
        state.pages.chosen.connect(self._focus_on_page)
        state.changed.connect(self._show_title)
        state.moved.connect(self._show_title)
        state.reported.connect(self._report)
        state.tasks.failed.connect(self._on_failed)
        state.interrupted.connect(self._on_failed)
        state.document.edited.connect(self.question.hide)
        state.opened.connect(self.question.hide)
        state.opening.asking_changed.connect(self.question.hide)
        state.tasks.changed.connect(self._on_tasks)

    @cached_property
    def start(self) -> StartScreen:
        start = StartScreen(self.recovery)
        self.pages.addWidget(start)
        self.state.follow_terms(start.reword)
        start.refresh(self.preferences.recent)
        start.browse_requested.connect(self.browse)
        start.paste_requested.connect(self.paste)
        start.open_requested.connect(self.open)
        start.table_requested.connect(self._show_table_calculator)
        start.plan_requested.connect(self._show_plan_calculator)
        return start

    @property
    def workspace(self) -> "Workspace":
        """Built on first use, so that the start screen does not wait for pyqtgraph."""
        if self._workspace is None:
            from roc_app.gui.workspace import Workspace

            self._workspace = Workspace(
                self.pages, self.saving, self.menus.analyses, self.menus.chart_switches
            )
            for name, splitter in self._workspace.splitters.items():
                splitter.restoreState(self.preferences.layout(name))
            self.pages.addWidget(self._workspace)
            self.state.changed.emit()
            self._workspace.refresh()
        return self._workspace

    @cached_property
    def toolbar(self) -> "Toolbar":
        from roc_app.gui.toolbar import Toolbar

        toolbar = Toolbar(self.menus.actions)
        self.addToolBar(toolbar)
        toolbar.hide()
        return toolbar

    @cached_property
    def table_calculator(self) -> "TableDialog":
        from roc_app.gui.calculators.table import TableDialog

        return TableDialog(self.saving, self.open)

    @cached_property
    def plan_calculator(self) -> "PlanDialog":
        from roc_app.gui.calculators.plan import PlanDialog

        return PlanDialog(self.saving)

    def browse(self) -> None:
        if path := files.ask_open(self, "Open", self.preferences.folder):
            self.open(path)

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        if "\n" in text.strip():
            self.open(Pasted(text))
        else:
            self.banner.tell(
                "The clipboard holds no table. Copy a block of cells, with its header, and paste "
                "again."
            )

    def open(self, source: Source, spec: Spec | None = None) -> None:
        self._unless_unsaved(partial(self.state.open, source, spec))

    def forget_recent(self) -> None:
        self.preferences.forget_recent()
        self.start.refresh([])

    def follow_system_theme(self) -> None:
        self.set_theme(self.preferences.theme)

    def set_theme(self, theme: str) -> None:
        self.preferences.theme = theme
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        apply_theme(app, theme)
        self.state.changed.emit()

    def _unless_unsaved(self, go_on: Callable[[], object]) -> None:
        if not self.state.has_work_to_lose:
            go_on()
            return
        buttons = QMessageBox.StandardButton
        box = QMessageBox(
            QMessageBox.Icon.Question,
            TITLE,
            "Save your choices as a project first?",
            buttons.Save | buttons.Discard | buttons.Cancel,
            self,
        )
        box.setDefaultButton(buttons.Save)
        box.setInformativeText("A project also holds a copy of the data.")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(buttons.Discard).setText("Do&n’t save")
        box.button(buttons.Discard).clicked.connect(lambda: go_on())
        box.button(buttons.Save).clicked.connect(lambda: self.saving.project.save(go_on))
        box.open()

    def _show_table_calculator(self) -> None:
        self.table_calculator.present()

    def _show_plan_calculator(self) -> None:
        self.plan_calculator.present()

    def _show_start(self) -> None:
        self.pages.setCurrentWidget(self.start)
        self.start.open.setFocus()

    def _show_page(self, page: QWidget) -> None:
        """The start screen has its own Open, and no use for the other tools."""
        # First, or the charts would be laid out once without it and again with it.
        self.toolbar.setVisible(page is self._workspace)
        self.pages.setCurrentWidget(page)

    def _on_opened(self, source: Source) -> None:
        self.banner.hide()
        self.statusBar().clearMessage()
        self._show_page(self.workspace)
        self._focus_on_page()
        if isinstance(source, Path):
            self.preferences.remember(source)

    def _on_asking(self) -> None:
        self.banner.hide()
        has_something = self.state.project is not None or self.state.opening.asking is not None
        self._show_page(self.workspace if has_something else self.start)
        self._focus_on_page()

    def _focus_on_page(self) -> None:
        if self.pages.currentWidget() is self._workspace:
            focus_on_page(self.workspace)

    def _on_open_failed(
        self, error: InputError, options: ReadOptions, retry: Callable[[ReadOptions], object]
    ) -> None:
        from roc_app.gui.dialogs.reading import READING_CHOICES, ask_reading

        offer = "Choose how to read it…" if error.choice in READING_CHOICES else ""
        self.banner.tell(error, offer, partial(ask_reading, self, error, options, retry))

    def _on_failed(self, error: InputError, try_again: Callable[[], object] = lambda: None) -> None:
        self._close_after_saving = False
        if not isinstance(error, Question):
            self.banner.tell(error)
            return

        def take(answer: Answer) -> None:
            self.question.hide()
            self.state.answer(answer, try_again)

        later = Way("Not now", self.question.hide)
        self.question.ask(str(error), ways_of(error.answers, take), [later], is_question=True)

    def _report(self, text: str) -> None:
        self.statusBar().showMessage(text, 15_000)

    def _show_title(self) -> None:
        if project := self.state.project:
            path = self.state.document.saved.file.path
            name = path.name if path else project.table.name
            mark = " •" if self.state.is_unsaved else ""
            self.setWindowTitle(f"{name}{mark} – {TITLE}")

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards=forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(
            next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def _on_tasks(self) -> None:
        if self.pages.currentWidget() is self._blank and not self.state.tasks.running:
            self._show_start()
        if self._close_after_saving and not self.saving.is_busy:
            self._close_after_saving = False
            self.close()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.saving.is_busy:
            self._close_after_saving = True
            self._report("The window closes when the file is saved.")
            event.ignore()
        elif not self._may_close and self.state.has_work_to_lose:
            self._unless_unsaved(self.close_without_asking)
            event.ignore()
        else:
            self.preferences.keep_layout("window", self.saveGeometry())
            if self._workspace is not None and self.state.analysis is not None:
                for name, splitter in self._workspace.splitters.items():
                    self.preferences.keep_layout(name, splitter.saveState())
            for dialog in self.findChildren(QDialog):
                dialog.hide()
            self.hide()
            self.recovery.close()
            self.state.tasks.close()
