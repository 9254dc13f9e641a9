"""One line that counts the notices, and opens to show them."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from roc_app.core.notices import Notice, Offer, said_once
from roc_app.data.words import count_of
from roc_app.gui.icons import icon
from roc_app.gui.state import State
from roc_app.gui.widgets import (
    APART,
    AROUND,
    CLOSE,
    Text,
    boxed,
    button,
    clear,
    column,
    literal,
    scrolled,
    tip,
)

# The width of the open list, in digits.
WIDTH = 54


class NoticeLine(QWidget):
    """It is always one line high, so nothing moves when a notice arrives."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.notices: list[Notice] = []
        self.line = button("", self._open, "notices")
        self.line.setCursor(Qt.CursorShape.PointingHandCursor)
        self.line.setIcon(icon("info"))
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        policy.setRetainSizeWhenHidden(True)
        self.line.setSizePolicy(policy)
        self.line.hide()
        self.popup: NoticeList | None = None
        self.setLayout(column(self.line))
        state.changed.connect(self.refresh)

    def refresh(self) -> None:
        notices = said_once(self.state.latest.notices if self.state.latest else ())
        is_changed = notices != self.notices
        # Equal notices may still offer changes to other scores.
        self.notices = notices
        if not is_changed:
            return
        if self.popup is not None:
            self.popup.close()
        self.line.setVisible(bool(notices))
        if notices:
            self._show_line(notices[0].warning, len(notices))

    def _show_line(self, warning: str, count: int) -> None:
        words = count_of(count, "notice")
        if warning:
            words = warning if count == 1 else f"{warning}, {count - 1:,} more"
        self.line.setText(f" {words}  ›")
        self.line.setAccessibleName(f"Notices: {words}")
        self.line.setToolTip(tip(self.notices[0].text))
        self.line.setIcon(icon("notice" if warning else "info"))
        self.line.setProperty("warns", bool(warning))
        # Only then does the style sheet follow the property.
        self.line.style().polish(self.line)

    def _open(self) -> None:
        if self.popup is None:
            self.popup = NoticeList(self.state, self)
        self.popup.open_beside(self.line, self.notices)


class NoticeList(QFrame):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.state = state
        self.setObjectName("popup")
        self.setAccessibleName("Notices")
        # The click on the line that closes it must not open it again.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._cards = column(margin=APART, spacing=APART)
        self._area = scrolled(boxed(self._cards))
        self._area.setAccessibleName("Notices")
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(self._area))

    def open_beside(self, line: QWidget, notices: list[Notice]) -> None:
        clear(self._cards)
        for notice in notices:
            card = self._card(notice)
            self._cards.addWidget(card)
            card.show()
        self._area.setAccessibleDescription(" ".join(notice.text for notice in notices))
        self.ensurePolished()
        width = WIDTH * self.fontMetrics().horizontalAdvance("0")
        border = 2 * self.frameWidth()
        wanted = self._cards.heightForWidth(width) + border
        self.resize(width + border, min(wanted, line.window().height() * 3 // 4))
        self.move(line.mapToGlobal(QPoint(line.width() + CLOSE, line.height() - self.height())))
        self.show()
        self._area.setFocus()

    def _card(self, notice: Notice) -> QFrame:
        card = column(Text(notice.text), margin=AROUND, spacing=CLOSE)
        for offer in notice.offers:
            card.addWidget(button(literal(offer.label), partial(self._take_up, offer), "link"))
        return boxed(card, "note" if notice.warning else "notice")

    def _take_up(self, offer: Offer) -> None:
        self.close()
        self.state.take_up(partial(self.state.edit, offer.change))
