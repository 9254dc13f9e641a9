"""Widgets one under another, whose heights follow from the width."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QCoreApplication, QEvent, Signal
from PySide6.QtWidgets import QWidget


class Stack(QWidget):
    """Qt's layouts settle over several events. This settles in one call, so a page can hold the
    reader's place before anything is drawn."""

    # From the outermost: one of its parts needs another height.
    outgrown = Signal()

    def __init__(self, gap: int, parent: QWidget | None = None) -> None:
        """A widget that gets its parent later is styled twice, with all that it holds."""
        super().__init__(parent)
        self.parts: list[QWidget] = []
        self._gap = gap

    def set_parts(self, parts: Sequence[QWidget]) -> None:
        """Those that are left out are hidden, and may come back."""
        for part in self.parts:
            if part not in parts:
                part.hide()
        for part in parts:
            if part.parentWidget() is not self:
                part.setParent(self)
            part.show()
        self.parts = list(parts)

    def fit(self, width: int) -> int:
        """Places its parts, and gives the height that they take."""
        top = 0
        for part in self.parts:
            if isinstance(part, Stack):
                height = part.fit(width)
            elif part.hasHeightForWidth():
                height = part.heightForWidth(width)
            else:
                height = part.sizeHint().height()
            part.setGeometry(0, top, width, height)
            if height:
                top += height + self._gap
        return max(top - self._gap, 0)

    def leaves(self) -> Iterator[QWidget]:
        """Its parts, and theirs, from top to bottom."""
        for part in self.parts:
            if isinstance(part, Stack):
                yield from part.leaves()
            else:
                yield part

    def ask_for_room(self) -> None:
        outer = self.parentWidget()
        if isinstance(outer, Stack):
            # Qt merges these requests into one.
            QCoreApplication.postEvent(outer, QEvent(QEvent.Type.LayoutRequest))
        else:
            self.outgrown.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.ask_for_room()
        return super().event(event)
