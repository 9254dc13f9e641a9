"""A white page that scrolls, and keeps the reader's place while its parts change."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from roc_app.gui.results.stack import Stack
from roc_app.gui.widgets import AROUND


class Sheet(QScrollArea):
    # The user scrolled, or the room changed.
    view_changed = Signal()

    def __init__(self, stack: Stack, margin: int) -> None:
        super().__init__()
        self.stack = stack
        self._margin = margin
        self._is_arranging = False
        self._paper = QWidget()
        stack.setParent(self._paper)
        self.setWidget(self._paper)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._paper.setBackgroundRole(QPalette.ColorRole.Base)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would change the width, and so every height.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().valueChanged.connect(self._on_scroll)
        stack.outgrown.connect(self.arrange)

    def top_of(self, widget: QWidget) -> int:
        """From the top of the view."""
        return widget.mapTo(self.viewport(), QPoint(0, 0)).y()

    def is_in_sight(self, widget: QWidget) -> bool:
        return -widget.height() < self.top_of(widget) < self.viewport().height()

    def bring_to_top(self, widget: QWidget) -> None:
        self._arrange([(widget, self._margin)])
        self.view_changed.emit()

    def arrange(self) -> None:
        self._arrange(self._places())
        self.view_changed.emit()

    @contextmanager
    def holding_place(self) -> Iterator[None]:
        """For changes to its parts, after which what was being read is where it was."""
        places = self._places()
        yield
        self._arrange(places)

    def _places(self) -> list[tuple[QWidget, int]]:
        """What should stay where it is, the most important first, each with its top."""
        leaves = list(self.stack.leaves())
        in_sight = [leaf for leaf in leaves if self.is_in_sight(leaf)]
        focus = self.window().focusWidget()
        in_use = [leaf for leaf in in_sight if focus and leaf.isAncestorOf(focus)]
        whole = [leaf for leaf in in_sight if self.top_of(leaf) >= 0]
        sections = [part for part in self.stack.parts if self.is_in_sight(part)]
        return [(part, self.top_of(part)) for part in (*in_use, *whole, *in_sight, *sections)]

    def _arrange(self, places: list[tuple[QWidget, int]]) -> None:
        self._is_arranging = True
        view = self.viewport().size()
        width = view.width() - 2 * self._margin
        height = self.stack.fit(width)
        self.stack.setGeometry(self._margin, self._margin, width, height)
        bar = self.verticalScrollBar()
        position = bar.value()
        for part, top in places:
            if part.isVisibleTo(self):
                position = part.mapTo(self._paper, QPoint(0, 0)).y() - top
                break
        # A page that has grown shorter keeps some white at its end, in place of jumping.
        self._paper.resize(view.width(), max(height + 2 * self._margin, position + view.height()))
        bar.setValue(position)
        bar.setSingleStep(2 * AROUND)
        self._is_arranging = False

    def _on_scroll(self) -> None:
        if not self._is_arranging:
            self.view_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()
