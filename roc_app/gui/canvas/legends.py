"""Which charts of a tab have their legend inside. The others share one outside."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QApplication, QWidget

from roc_app.gui.canvas.legend import needs_room_outside
from roc_app.gui.canvas.legend_table import Row, rows_of, without_other_scores
from roc_app.gui.canvas.plot import SMALLEST_AREA, Plot
from roc_app.gui.canvas.shared_legend import Place, SharedLegend

# Every score is named outside only if that leaves the first chart this share of its area.
LEAST_LEFT = 0.9


class Legends:
    def __init__(self, board: QWidget, select_score: Callable[[str], None]) -> None:
        self._board = board
        self._select_score = select_score
        self._outside: set[Plot] = set()
        # Built when it is first needed.
        self.shared: SharedLegend | None = None

    def arrange(
        self, plots: Sequence[Plot], cells_in: Callable[[QSize], list[QRect]]
    ) -> list[QRect]:
        """The plots' places, in the room that the legend leaves."""
        is_settled = any(map(_is_dragged, plots))
        if not is_settled:
            self._outside.clear()
        while True:
            cells = self._place_shared(plots, cells_in)
            # A legend outside makes the charts smaller, which may leave another without room.
            lacking = {
                plot
                for plot, cell in zip(plots, cells, strict=True)
                if not is_settled and plot not in self._outside and _lacks_room(plot, cell)
            }
            if not lacking:
                break
            self._outside |= lacking
        for plot in plots:
            plot.show_legend(plot not in self._outside)
        if self.shared:
            self.shared.setVisible(bool(self._rows(plots)))
        return cells

    def _rows(self, plots: Sequence[Plot]) -> list[Row]:
        charts = (plot.chart for plot in plots if plot in self._outside)
        return rows_of(*(chart.layers for chart in charts if chart))

    def _place_shared(
        self, plots: Sequence[Plot], cells_in: Callable[[QSize], list[QRect]]
    ) -> list[QRect]:
        room = self._board.size()
        rows = self._rows(plots)
        if not rows:
            return cells_in(room)
        if self.shared is None:
            self.shared = SharedLegend(self._board)
            self.shared.score_clicked.connect(self._select_score)
        surface = plots[0].measure_surface()

        def first_area(place: Place) -> int:
            cell = cells_in(place.left_for_charts(room))[0]
            return cell.width() * cell.height()

        whole, brief = (
            max(self.shared.places(named, surface.font, room), key=first_area)
            for named in (rows, without_other_scores(rows))
        )
        place = whole if first_area(whole) >= LEAST_LEFT * first_area(brief) else brief
        cells = cells_in(place.left_for_charts(room))
        self.shared.show_at(place.next_to(cells), surface)
        return cells


def _is_dragged(plot: Plot) -> bool:
    return plot.underMouse() and QApplication.mouseButtons() != Qt.MouseButton.NoButton


def _lacks_room(plot: Plot, cell: QRect) -> bool:
    inside = cell - plot.margins
    if plot.chart is None or min(inside.width(), inside.height()) < SMALLEST_AREA:
        return False
    surface = replace(plot.measure_surface(), width=inside.width(), height=inside.height())
    return needs_room_outside(plot.chart, surface)
