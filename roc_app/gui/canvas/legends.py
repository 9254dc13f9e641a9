"""Whether the charts of a tab each have a legend inside, or share one outside."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QApplication, QWidget

from roc_app.gui.canvas.legend import needs_room_outside
from roc_app.gui.canvas.legend_table import rows_of
from roc_app.gui.canvas.plot import SMALLEST_AREA, Plot
from roc_app.gui.canvas.shared_legend import SharedLegend


class Legends:
    def __init__(self, board: QWidget, select_score: Callable[[str], None]) -> None:
        self._board = board
        self._select_score = select_score
        self._is_outside = False
        # Built when it is first needed.
        self.shared: SharedLegend | None = None

    def arrange(
        self, plots: Sequence[Plot], cells_in: Callable[[QSize], list[QRect]]
    ) -> list[QRect]:
        """The plots' places, in the room that the legend leaves."""
        room = self._board.size()
        cells = cells_in(room)
        if not any(map(_is_dragged, plots)):
            self._is_outside = any(map(_lacks_room, plots, cells))
        rows = rows_of(*(plot.chart.layers for plot in plots if plot.chart))
        for plot in plots:
            plot.show_legend(not self._is_outside)
        if not (self._is_outside and rows):
            if self.shared:
                self.shared.hide()
            return cells
        if self.shared is None:
            self.shared = SharedLegend(self._board)
            self.shared.score_clicked.connect(self._select_score)
        surface = plots[0].measure_surface()
        # The place that leaves the first chart largest.
        place = max(
            self.shared.places(rows, surface.font, room),
            key=lambda place: _area(cells_in(place.left_for_charts(room))[0]),
        )
        self.shared.show_at(place, surface)
        return cells_in(place.left_for_charts(room))


def _is_dragged(plot: Plot) -> bool:
    return plot.underMouse() and QApplication.mouseButtons() != Qt.MouseButton.NoButton


def _lacks_room(plot: Plot, cell: QRect) -> bool:
    inside = cell - plot.margins
    if plot.chart is None or min(inside.width(), inside.height()) < SMALLEST_AREA:
        return False
    surface = replace(plot.measure_surface(), width=inside.width(), height=inside.height())
    return needs_room_outside(plot.chart, surface)


def _area(cell: QRect) -> int:
    return cell.width() * cell.height()
