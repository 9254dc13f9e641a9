"""The calculator for a 2x2 table."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit

from roc_app.calculators.calculator import Worked
from roc_app.calculators.fields import COUNT
from roc_app.calculators.pasted_table import read_cells
from roc_app.calculators.table import CELLS, TABLE, as_analysis
from roc_app.errors import Answer, InputError, Question
from roc_app.gui.calculators.dialog import CalculatorDialog
from roc_app.gui.calculators.form import Form
from roc_app.gui.data_page.banner import QuestionBanner, Way, ways_of
from roc_app.gui.results.lettering import lettered
from roc_app.gui.results.sheet import Sheet
from roc_app.gui.results.table import TableList
from roc_app.gui.saving import Saving
from roc_app.gui.two_by_two import TwoByTwo
from roc_app.gui.widgets import AROUND, RIGHT, boxed, button, named, row
from roc_app.stats.terms import Terms

MEASURES_WIDTH = 350
LEAST_PLOT_WIDTH = 240


class TableDialog(CalculatorDialog):
    def __init__(self, saving: Saving, open_analysis: Callable[..., object]) -> None:
        """`open_analysis` takes a source and a Spec."""
        super().__init__(saving, saving.state.terms.say(TABLE.title))
        self._open_analysis = open_analysis
        self.boxes = {field: QLineEdit(alignment=RIGHT) for field in CELLS}
        for box in self.boxes.values():
            box.installEventFilter(self)
        self.grid = TwoByTwo({field.name: box for field, box in self.boxes.items()})
        self.grid.name_classes("Condition", "No condition")
        self.form = Form(TABLE, self.boxes)
        self.form.edited.connect(self.recalculate)
        self.question = QuestionBanner()
        self.form.edited.connect(self.question.hide)
        self.measures = TableList()
        self.page = named(Sheet(self.measures, AROUND), "Measures")
        self.page.setMinimumWidth(MEASURES_WIDTH)
        self.plot.setMinimumWidth(LEAST_PLOT_WIDTH)
        self.open_button = button(
            "Open as an analysis", self._open, help="To save it as a project, or as a workbook"
        )
        self.result_buttons.append(self.open_button)
        paste = button("Paste a table", self._paste, help="With or without headings and totals")
        results = row(self.page, self.plot, spacing=8)
        results.setStretchFactor(self.plot, 1)
        self.lay_out([self.grid, paste, self.question, self.form], boxed(results))
        self.boxes[CELLS[0]].setFocus()

    def reword(self, terms: Terms) -> None:
        self.setWindowTitle(terms.say(TABLE.title))
        self.grid.name_sides(terms)
        self.form.reword(terms)
        super().reword(terms)

    def show_result(self, worked: Worked) -> None:
        super().show_result(worked)
        with self.page.holding_place():
            self.measures.put(lettered(worked.tables))

    def recalculate(self) -> None:
        super().recalculate()
        # An analysis needs both classes and both results of the test, just as the MCC does.
        cells = self.worked.data["cutoff"] if self.worked else None
        self.grid.show_totals(cells and {field.name: cells[field.name] for field in CELLS})
        self.open_button.setEnabled(cells is not None and cells["mcc"]["value"] is not None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """More than one count, pasted into any box, is a table."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        is_paste = event.matches(QKeySequence.StandardKey.Paste)
        if not is_paste or COUNT.fullmatch(QApplication.clipboard().text().strip()):
            return False
        self._paste()
        return True

    def _paste(self) -> None:
        try:
            cells = read_cells(QApplication.clipboard().text())
        except Question as question:
            # The counts of the table before would pass for those that were pasted.
            self.form.put({field.name: [] for field in CELLS})
            self.question.ask(
                str(question), ways_of(question.answers, self._take), [], is_question=True
            )
            self.question.focus_on_answers()
        except InputError as error:
            dismiss = Way("Dismiss", self.question.hide)
            self.question.ask(f"Nothing was pasted. {error}", [], [dismiss], is_question=False)
        else:
            self.form.put({name: [str(count)] for name, count in cells.items()})

    def _take(self, answer: Answer) -> None:
        self.form.put(answer.texts())
        self.boxes[CELLS[0]].setFocus()

    def _open(self) -> None:
        assert self.worked is not None
        self.hide()
        self._open_analysis(*as_analysis(self.worked, self.state.terms))
