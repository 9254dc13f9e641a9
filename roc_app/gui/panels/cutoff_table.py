"""The inspector's 2x2 table. A click on a cell lists its rows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStyle, QStyleOptionButton

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.gui.one_line import draw_fitted
from roc_app.gui.state import State
from roc_app.gui.two_by_two import TwoByTwo
from roc_app.gui.widgets import APART, CLOSE, RIGHT, tip


class _Cell(QPushButton):
    def __init__(self, state: State, cell: str) -> None:
        super().__init__(autoDefault=True)
        self.setToolTip(tip(f"{wording.CELL_NAMES[cell]}. Click to list them."))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: state.selection.list_rows(cell))

    def paintEvent(self, event: QPaintEvent) -> None:
        """A plain button would cut the first digits off a long count."""
        option = QStyleOptionButton()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawControl(
                QStyle.ControlElement.CE_PushButtonBevel, option, painter, self
            )
        draw_fitted(self, self.rect().adjusted(CLOSE, 0, -APART, 0), self.text(), RIGHT)


class CutoffTable(TwoByTwo):
    def __init__(self, state: State) -> None:
        cells = {cell: _Cell(state, cell) for cell in wording.CELL_NAMES}
        super().__init__(cells)
        self.cells = cells

    def show_names(self, scene: Scene) -> None:
        cohort = scene.analysis.cohort
        self.name_sides(scene.findings.terms)
        if cohort.timing:
            # Names such as "no relapse by 3 years" would not fit over a cell.
            self.actual.put_whole(f"Actual {cohort.positive_name}")
            self.name_classes("Yes", "No")
            self.classes[1].setToolTip(tip(cohort.negative_name))
        else:
            self.actual.put_whole(f"Actual {cohort.outcome}")
            self.name_classes(cohort.positive_name, cohort.negative_name)
        self.corner.put("Weighted" if scene.marker.curve.is_weighted else "")

    def show_scene(self, scene: Scene) -> None:
        cutoff = scene.analysis.cutoffs[scene.active]
        form = formats.of_totals(cutoff.curve)
        counts = {cell: getattr(cutoff, cell) for cell in self.cells}
        self.corner.setToolTip(tip(wording.observed_cells(cutoff)))
        self.show_totals(counts, form)
        for cell, cell_button in self.cells.items():
            cell_button.setText(form(counts[cell]))
            name = wording.weighted(scene.marker, wording.CELL_NAMES[cell])
            cell_button.setAccessibleName(f"{form(counts[cell])} {name}")
