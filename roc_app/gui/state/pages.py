"""Which page of the window is on show."""

from enum import Enum

from PySide6.QtCore import QObject, Signal

from roc_app.gui.state.calculator import Calculator
from roc_app.gui.state.opening import Opening


class MainPage(Enum):
    """In the order of the toolbar. Workspace says how each is built."""

    DATA = "Data"
    CURVES = "Curves"
    RESULTS = "Results"
    FIGURE = "Figure"


class Pages(QObject):
    """The user's page, except that Data takes its place while there is no result to show."""

    changed = Signal()
    # After `changed`, where a page was asked for.
    chosen = Signal()
    left_out_requested = Signal()
    # With a column of numbers, and the role that it should have once it is split.
    split_requested = Signal(str, str)

    def __init__(self, calculator: Calculator, opening: Opening) -> None:
        super().__init__(calculator)
        self._calculator = calculator
        self._opening = opening
        self._chosen = MainPage.CURVES
        opening.opened.connect(lambda: self.choose(MainPage.CURVES))
        opening.asking_changed.connect(self.changed)
        calculator.changed.connect(self.changed)

    @property
    def current(self) -> MainPage:
        return self._chosen if self.is_available(self._chosen) else MainPage.DATA

    def is_available(self, page: MainPage) -> bool:
        latest = self._calculator.latest
        if page is MainPage.DATA:
            return latest is not None or self._opening.asking is not None
        return latest is not None and latest.problem is None and self._opening.asking is None

    def choose(self, page: MainPage) -> None:
        self._chosen = page
        self.changed.emit()
        self.chosen.emit()

    def show_left_out(self) -> None:
        self.choose(MainPage.DATA)
        self.left_out_requested.emit()

    def offer_split(self, column: str, role: str) -> None:
        self.split_requested.emit(column, role)
