"""The Figure page: a bar, the sheet, and the controls at its side."""

from typing import TYPE_CHECKING

from roc_app.core.charts.scene import Scene
from roc_app.core.figure_edits import Kind, Part
from roc_app.errors import InputError
from roc_app.gui.figure_page.bar import Bar
from roc_app.gui.figure_page.drawer import Drawer
from roc_app.gui.figure_page.figure_forms import Whole
from roc_app.gui.figure_page.sheet import Sheet
from roc_app.gui.figure_page.side import Side
from roc_app.gui.saving import Saving
from roc_app.gui.scene_view import SceneView
from roc_app.gui.widgets import column, problem_text, row

if TYPE_CHECKING:
    from roc_app.output.preview import Preview


class FigurePage(SceneView):
    def __init__(self, saving: Saving) -> None:
        super().__init__(saving.state)
        self.bar = Bar(saving)
        self.problem = problem_text()
        self.sheet = Sheet(self.state)
        self.side = Side(self.state)
        self._drawer = Drawer(self.state, self)
        self._drawer.drawn.connect(self._show_preview)
        self._drawer.failed.connect(self._show_problem)
        self.sheet.resized.connect(self._draw)
        self.sheet.clicked.connect(lambda part: self.side.select(part or Whole.LAYOUT))
        self.side.selection_changed.connect(self._show_selection)
        middle = column(self.bar, self.problem, self.sheet, spacing=0)
        middle.setStretchFactor(self.sheet, 1)
        self.setLayout(row(middle, self.side, spacing=0))

    def refresh(self, scene: Scene) -> None:
        self._draw()
        self.bar.refresh()
        self.side.refresh()

    def _draw(self) -> None:
        if self.isVisible():
            self._drawer.draw(self.sheet.pixels)

    def _show_selection(self) -> None:
        selected = self.side.selected
        self.sheet.select(selected if isinstance(selected, Part) else None)

    def _show_preview(self, preview: "Preview") -> None:
        if self.state.scene() is None:
            # Another file was opened meanwhile.
            return
        self.problem.hide()
        self.bar.allow_saving(True)
        parts = (listed.part for listed in preview.parts)
        self.bar.styles.series = [part for part in parts if part.kind is Kind.SERIES]
        self.sheet.show_preview(preview)
        self.side.show_preview(preview)

    def _show_problem(self, error: InputError) -> None:
        self.problem.show_text(str(error))
        self.bar.allow_saving(False)
