"""Height that a table borrows from the charts above it, until the user moves the divider."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QSplitter, QWidget

# Of the window's height.
GREATEST_SHARE = 0.35


class Room(QObject):
    """It sets a least height, which leaves the sizes that the splitter remembers alone."""

    def __init__(self, table: QWidget) -> None:
        super().__init__(table)
        self._table = table
        self._is_set_by_user = False

    def ask_for(self, height: int) -> None:
        if (splitter := self._splitter()) is not None and not self._is_set_by_user:
            splitter.handle(1).installEventFilter(self)
            most = round(GREATEST_SHARE * splitter.window().height())
            self._table.setMinimumHeight(min(height, most))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.MouseButtonPress
        if is_press and (splitter := self._splitter()) is not None:
            splitter.setSizes(splitter.sizes())
            self._table.setMinimumHeight(0)
            self._is_set_by_user = True
        return False

    def _splitter(self) -> QSplitter | None:
        part = self._table.parentWidget()
        while part is not None and not isinstance(part, QSplitter):
            part = part.parentWidget()
        return part
