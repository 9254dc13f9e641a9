"""The menus and the toolbar. Each action says when it is available."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from roc_app import __version__
from roc_app.core.examples import EXAMPLES
from roc_app.features.bands import BANDS
from roc_app.gui.dialogs.classes import ask_classes, has_classes
from roc_app.gui.dialogs.figure import FigureDialog
from roc_app.gui.dialogs.help import Help
from roc_app.gui.dialogs.predictors import ask_model
from roc_app.gui.dialogs.reading import choose_data, show_preview
from roc_app.gui.dialogs.settings import ask_settings
from roc_app.gui.dialogs.tables import ask_tables
from roc_app.gui.dialogs.validation import ask_validation
from roc_app.gui.theme import THEMES
from roc_app.gui.widgets import literal

if TYPE_CHECKING:
    from roc_app.gui.window import Window

Keys = QKeySequence.StandardKey
Condition = Callable[[], object]


class Menus:
    def __init__(self, window: "Window") -> None:
        self.window, self.state = window, window.state
        self.actions: dict[str, QAction] = {}
        self._enabled: dict[QAction, Condition] = {}
        self._checked: dict[QAction, Condition] = {}
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&Analysis", self._analysis),
            ("&View", self._view),
            ("&Help", self._help),
        ):
            fill(window.menuBar().addMenu(title))
        bar = window.addToolBar("Tools")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        for group in (
            ("Open",),
            ("Save figure", "Copy figure", "Copy text for a paper", "Save report", "Save tables"),
            ("Undo", "Redo"),
            ("Label cutoffs", "Confidence bands"),
        ):
            if bar.actions():
                bar.addSeparator()
            bar.addActions([self.actions[name] for name in group])
        for signal in (self.state.changed, self.state.moved, self.state.tasks.changed):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        for action, condition in self._enabled.items():
            action.setEnabled(bool(condition()))
        for action, condition in self._checked.items():
            action.setChecked(bool(condition()))

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: Keys | str = "",
        when: Condition | None = None,
        checked: Condition | None = None,
    ) -> QAction:
        action = self.actions[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.setIconText(text.replace("&", "").rstrip("…"))
        action.setShortcuts(
            QKeySequence.keyBindings(keys) if isinstance(keys, Keys) else [QKeySequence(keys)]
        )
        action.triggered.connect(lambda: run())
        if when:
            self._enabled[action] = when
        if checked:
            action.setCheckable(True)
            self._checked[action] = checked
        return action

    def _has_data(self) -> bool:
        return self.state.study is not None

    def _has_results(self) -> bool:
        return self.state.is_current and "analysis" not in self.state.tasks.running

    def _file(self, menu: QMenu) -> None:
        window, state, saving, add = (
            self.window,
            self.state,
            self.window.saving,
            partial(self._add, menu),
        )
        add("&Open…", window.browse, Keys.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        examples = menu.addMenu("Open an &example")
        for example in EXAMPLES:
            self._add(examples, example.title, partial(window.open, example.path, example.spec))
        add("Re&load", state.reload, "F5", lambda: state.study and state.study.table.origin.path)
        add("Use another &data file…", partial(choose_data, window, state), when=self._has_data)
        add("Pre&view…", partial(show_preview, window, state), when=self._has_data)
        menu.addSeparator()
        add("&Save project", saving.project.save, Keys.Save, self._has_results)
        add("Save project &as…", saving.project.save_as, "Ctrl+Shift+S", self._has_results)
        menu.addSeparator()
        add("Save &figure…", partial(FigureDialog, window, saving), "Ctrl+E", self._has_results)
        add("Save re&port…", saving.save_report, "Ctrl+R", self._has_results)
        add("Save &tables…", partial(ask_tables, window, saving), "Ctrl+T", self._has_results)
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.window.preferences.recent:
            menu.addAction(literal(str(path)), partial(self.window.open, path))
        menu.addSeparator()
        menu.addAction("Clear the list", self.window.forget_recent)

    def _edit(self, menu: QMenu) -> None:
        state, saving, add = self.state, self.window.saving, partial(self._add, menu)
        add("&Undo", state.undo, Keys.Undo, lambda: state.history.past)
        add("&Redo", state.redo, Keys.Redo, lambda: state.history.future)
        menu.addSeparator()
        add("&Paste data", self.window.paste, Keys.Paste)
        add("Copy &figure", saving.copy_figure, "Ctrl+Shift+C", self._has_results)
        add("Copy &text for a paper", saving.copy_text, "Ctrl+Shift+T", self._has_results)
        add("Copy as &command", saving.copy_command, when=self._has_results)

    def _analysis(self, menu: QMenu) -> None:
        window, state, add = self.window, self.state, partial(self._add, menu)
        add(
            "Combine columns in a &model…",
            partial(ask_model, window, state),
            "Ctrl+M",
            self._has_data,
        )
        add(
            "Three or more &classes…",
            partial(ask_classes, window, state),
            when=partial(has_classes, state),
        )
        add(
            "&Lock and validate…",
            partial(ask_validation, window, state),
            when=lambda: not state.is_locked,
        )
        menu.addSeparator()
        add("&Intervals and resampling…", partial(ask_settings, window, state), when=self._has_data)
        add("&Stop calculating", state.tasks.cancel_all, "Ctrl+.", lambda: state.tasks.running)

    def _view(self, menu: QMenu) -> None:
        window, state, add = self.window, self.state, partial(self._add, menu)

        def labelled() -> bool:
            return state.study is not None and state.study.figure.look.label_cutoffs

        add(
            "&Label cutoffs",
            lambda: state.change_look(label_cutoffs=not labelled()),
            "Ctrl+L",
            self._has_data,
            labelled,
        )
        add(
            "Confidence &bands",
            state.toggle_bands,
            "Ctrl+B",
            self._has_data,
            lambda: state.spec.get(BANDS),
        )
        axes, group = menu.addMenu("&Score axis"), QActionGroup(menu)
        for value, name in ((None, "By its skew"), (False, "Plain"), (True, "Logarithmic")):
            is_chosen = partial(self._is_axis, value)
            group.addAction(
                self._add(
                    axes,
                    name,
                    partial(state.change_look, log_axis=value),
                    "",
                    self._has_data,
                    is_chosen,
                )
            )
        menu.addSeparator()
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for key, name in THEMES.items():
            group.addAction(
                self._add(
                    themes,
                    name,
                    partial(window.set_theme, key),
                    checked=partial(self._is_theme, key),
                )
            )

    def _is_axis(self, value: bool | None) -> bool:
        return self.state.study is not None and self.state.study.figure.look.log_axis is value

    def _is_theme(self, key: str) -> bool:
        return self.window.preferences.theme == key

    def _help(self, menu: QMenu) -> None:
        about = (
            f"ROC Workbench {__version__}\n\nFree software under the MIT licence. It uses Qt "
            "through PySide6, under the LGPL. It never uses the network."
        )
        self._add(menu, "&Manual", partial(Help, self.window), "F1")
        self._add(
            menu, "&About", lambda: QMessageBox.about(self.window, "About ROC Workbench", about)
        )
