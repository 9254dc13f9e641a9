"""Room for a changing number of lines in an editor or a panel."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea

from roc_app.gui.widgets import boxed

TALLEST = 190


class FittedArea(QScrollArea):
    """It takes the height that its lines need, and scrolls only when there are many."""

    def __init__(self, lines: QLayout) -> None:
        super().__init__()
        self._lines = lines
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A scroll area filters its content's events.
        self.setWidget(boxed(lines))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show, QEvent.Type.Resize):
            needed = self._lines.sizeHint().height()
            if self._lines.hasHeightForWidth():
                needed = self._lines.heightForWidth(self.viewport().width())
            self.setFixedHeight(min(needed, TALLEST))
        return super().eventFilter(watched, event)
