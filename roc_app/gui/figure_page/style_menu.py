"""Reusing a style: that of another figure, or one that is kept for every project."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from roc_app.core.figure_edits import Kind, Part
from roc_app.core.figure_styles import ReusableStyle
from roc_app.errors import InputError
from roc_app.gui.dialogs.analysis_name import ask_name
from roc_app.gui.preferences import Preferences
from roc_app.gui.state import State
from roc_app.gui.widgets import literal


class StyleMenu(QMenu):
    def __init__(self, parent: QWidget, state: State, preferences: Preferences) -> None:
        super().__init__(parent)
        self._owner = parent
        self._state = state
        self._preferences = preferences
        # Those of the figure on show.
        self.series: list[Part] = []
        self._forget = QMenu("Forget a style", self)
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        self._forget.clear()
        figures = self._state.figures.kept
        for figure in figures.specs:
            if figure is not figures.current:
                # In one analysis a series has one name, so none needs another's pen.
                edited = [edit.part for edit in figure.edits if edit.part.kind is Kind.SERIES]
                style = ReusableStyle.of(figure, list(dict.fromkeys([*edited, *self.series])))
                self.addAction(literal(f"As in {figure.name}"), partial(self._use, style))
        kept = self._preferences.figure_styles
        for name, style in kept.items():
            self.addAction(literal(f"Use “{name}”"), partial(self._use, style))
            others = {other: one for other, one in kept.items() if other != name}
            self._forget.addAction(literal(name), partial(self._preferences.keep_styles, others))
        self.addSeparator()
        self.addAction(
            "Keep this style for other projects…",
            lambda: ask_name(self._owner, "Keep this style", "", "Keep", self._keep),
        )
        if kept:
            self.addMenu(self._forget)

    def _use(self, style: ReusableStyle) -> None:
        self._state.change_figure(style.applied_to(self._state.figures.kept.current, self.series))

    def _keep(self, text: str) -> None:
        name = " ".join(text.split())
        if not name:
            raise InputError("A style needs a name.")
        style = ReusableStyle.of(self._state.figures.kept.current, self.series)
        self._preferences.keep_styles(self._preferences.figure_styles | {name: style})
        self._state.reported.emit(f"Kept the style “{name}”. Style offers it in every project.")
