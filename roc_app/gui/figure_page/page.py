"""The Figure page: a bar, the sheet, and the controls at its side."""

from typing import TYPE_CHECKING

from roc_app.core.charts.scene import Scene
from roc_app.errors import InputError
from roc_app.gui.figure_page import figure_forms
from roc_app.gui.figure_page.bar import Bar
from roc_app.gui.figure_page.drawer import Drawer
from roc_app.gui.figure_page.form import Form
from roc_app.gui.figure_page.sheet import Sheet
from roc_app.gui.saving import Saving
from roc_app.gui.scene_view import SceneView
from roc_app.gui.widgets import AROUND, boxed, column, problem_text, row, scrolled

if TYPE_CHECKING:
    from roc_app.output.figure import Preview


class FigurePage(SceneView):
    def __init__(self, saving: Saving) -> None:
        super().__init__(saving.state)
        self.bar = Bar(saving)
        self.problem = problem_text()
        self.sheet = Sheet()
        self.side = scrolled(boxed(column()))
        self.side.setFixedWidth(40 * self.fontMetrics().horizontalAdvance("0"))
        self.form = Form(self.state)
        self._analysis: object = None
        self._drawer = Drawer(self.state, self)
        self._drawer.drawn.connect(self._show_preview)
        self._drawer.failed.connect(self._show_problem)
        self.sheet.resized.connect(self._draw)
        middle = column(self.bar, self.problem, self.sheet, spacing=0)
        middle.setStretchFactor(self.sheet, 1)
        self.setLayout(row(middle, self.side, spacing=0))

    def refresh(self, scene: Scene) -> None:
        self.bar.refresh()
        if self.state.analysis is not self._analysis:
            self._analysis = self.state.analysis
            self.form = Form(self.state)
            figure_forms.fill_layout(self.form)
            self.form.heading("Look")
            figure_forms.fill_look(self.form)
            self.form.heading("Names")
            figure_forms.fill_names(self.form)
            self.side.setWidget(boxed(column(self.form, None, margin=AROUND), "side"))
        self.form.refresh()
        self._draw()

    def _draw(self) -> None:
        if self.isVisible():
            self._drawer.draw(self.sheet.pixels)

    def _show_preview(self, preview: "Preview") -> None:
        self.problem.hide()
        self.bar.allow_saving(True)
        self.sheet.show_preview(preview)

    def _show_problem(self, error: InputError) -> None:
        self.problem.show_text(str(error))
        self.bar.allow_saving(False)
