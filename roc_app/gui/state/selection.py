"""What is being looked at, which changes no result."""

from PySide6.QtCore import QObject, Signal

from roc_app.core.figure_spec import FigureSpec
from roc_app.gui.state.calculator import Calculator
from roc_app.gui.state.document import Document


class Selection(QObject):
    changed = Signal()
    # With the key of a tab, or of a section of the results, that should come to the front.
    show_requested = Signal(str)

    def __init__(self, document: Document, calculator: Calculator) -> None:
        super().__init__(document)
        self._document = document
        self._calculator = calculator
        # The cell of the 2x2 table whose rows are listed.
        self.listed_rows = "fn"
        # The charts in sight on the open tab. Its strip counts only where it is alone.
        self.charts_on_screen = FigureSpec().panels
        self._tab_after_result = ""
        calculator.finished.connect(self._show_waiting_tab)

    @property
    def active(self) -> int:
        """The position of the selected score among those on show."""
        project = self._document.project
        good = self._calculator.good
        if project is None or good is None:
            return 0
        names = good.project.spec.score_columns
        selected = project.analysis.selected
        return names.index(selected) if selected in names else 0

    def activate(self, name: str) -> None:
        before = self.active
        self._document.select_score(name)
        if self.active != before:
            self.changed.emit()

    def list_rows(self, which: str) -> None:
        self.listed_rows = which
        self.show_requested.emit("rows")
        self.changed.emit()

    def show_after_result(self, tab: str) -> None:
        """For a tab that applies only once the next result is there."""
        self._tab_after_result = tab

    def _show_waiting_tab(self) -> None:
        self.show_requested.emit(self._tab_after_result)
        self._tab_after_result = ""
