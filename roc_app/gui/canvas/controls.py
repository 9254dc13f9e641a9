"""The ways to ask something of a chart: a double click, a right click, and its corner's buttons."""

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from roc_app.gui.canvas.chart_view import ChartView
from roc_app.gui.state.document import Checkpoint
from roc_app.gui.widgets import CLOSE, button, icon_button, named

_CHANGES_THE_CORNER = (
    QEvent.Type.Enter,
    QEvent.Type.Leave,
    QEvent.Type.FocusIn,
    QEvent.Type.FocusOut,
    QEvent.Type.Resize,
    QEvent.Type.Show,
)


class ChartControls(QObject):
    double_clicked = Signal()
    # With the place on the screen at which the menu should open.
    menu_requested = Signal(QPoint)

    def __init__(self, view: ChartView) -> None:
        super().__init__(view)
        self._view = view
        self._before_click: Checkpoint | None = None
        self._clicked_at = 0
        self.more = icon_button("more", "Copy, save, enlarge or hide", self._ask_for_menu)
        named(self.more, f"Menu of {view.kind.title}").setObjectName("corner")
        self.more.setIconSize(QSize(12, 12))
        self.reset = button("Reset zoom", view.plot.reset_zoom)
        for corner_button in (self.more, self.reset):
            corner_button.setParent(view)
            # On the chart itself, the Menu key and 0 do the same.
            corner_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            corner_button.hide()
        view.plot.box.sigRangeChanged.connect(self._show_corner)
        # The filter that is installed last is asked first, so this is ahead of the view's own.
        for watched in (view, view.plot, view.plot.viewport()):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent):
            if event.reason() == QContextMenuEvent.Reason.Mouse:
                self.menu_requested.emit(event.globalPos())
            else:
                self._ask_for_menu()
            return True
        if isinstance(event, QMouseEvent):
            return watched is self._view.plot.viewport() and self._on_mouse(event)
        if event.type() in _CHANGES_THE_CORNER:
            self._show_corner()
        return False

    def _on_mouse(self, event: QMouseEvent) -> bool:
        if event.button() != Qt.MouseButton.LeftButton:
            # pyqtgraph would take a right click for the start of a zoom.
            return event.button() == Qt.MouseButton.RightButton
        document = self._view.state.document
        if event.type() == QEvent.Type.MouseButtonPress:
            self._before_click = document.checkpoint()
            self._clicked_at = event.timestamp()
        if event.type() != QEvent.Type.MouseButtonDblClick:
            return False
        # The first of the two clicks has moved the cutoff, unless it fell on something else.
        since_click = event.timestamp() - self._clicked_at
        if self._before_click and 0 <= since_click <= QApplication.doubleClickInterval():
            document.return_to(self._before_click)
        self._before_click = None
        self.double_clicked.emit()
        return True

    def _ask_for_menu(self) -> None:
        self.menu_requested.emit(self._view.mapToGlobal(self.more.geometry().bottomLeft()))

    def _show_corner(self) -> None:
        view = self._view
        self.reset.adjustSize()
        self.reset.move(view.width() - self.reset.width() - CLOSE, 0)
        # Under the axis it covers nothing. At the top it would cover the ROC curve's end.
        self.more.adjustSize()
        self.more.move(view.width() - self.more.width() - CLOSE, view.height() - self.more.height())
        self.more.setVisible(view.underMouse() or view.plot.hasFocus())
        self.reset.setVisible(view.plot.zoom is not None)
