"""Small widgets with the app's manners: users' text stays text, and the wheel only scrolls."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QSignalBlocker,
    QStringListModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from roc_app.gui.icons import ICON_SIZE, icon

W = TypeVar("W", bound=QWidget)
# The type scale, as multiples of the system's font. Body text is 1.
SMALL = 0.9
TITLE = 1.15
HEADLINE = 1.6
# The spacing scale, in pixels: within a group, between groups, and around a panel or a page.
CLOSE = 4
APART = 8
AROUND = 12
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def tip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like it."""
    return f"<p>{html.escape(text)}</p>" if text else ""


def named(widget: W, name: str) -> W:
    """Gives it the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def literal(text: str) -> str:
    """On a button or in a menu, a single & would mark a shortcut."""
    return text.replace("&", "&&")


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def with_breaks(text: str) -> str:
    """A long name with no spaces gets places to break."""
    return re.sub(r"([^\s\u200b]{22})(?=[^\s\u200b]{4})", "\\1\u200b", text)


class Text(QLabel):
    def __init__(
        self,
        text: str = "",
        *,
        muted: bool = False,
        bold: bool = False,
        scale: float = 1,
        wrap: bool = True,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(30)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        font = self.font()
        font.setBold(bold)
        font.setPointSizeF(font.pointSizeF() * scale)
        self.setFont(font)
        self.put(text)

    def put(self, text: str) -> None:
        self.setText(with_breaks(text) if self.wordWrap() else text)

    def show_text(self, text: str) -> None:
        """Hidden while it has nothing to say."""
        self.put(text)
        self.setVisible(bool(text))


class IconLabel(QWidget):
    """An icon beside a text that says the same. Unlike a QLabel's pixmap, it follows the theme."""

    def __init__(self, name: str, colour: str = "text", side: int = ICON_SIZE.width()) -> None:
        super().__init__()
        self._icon = icon(name, colour)
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


def problem_text() -> Text:
    """For an error beside its cause. It is hidden until it has something to say."""
    text = Text()
    text.setObjectName("problem")
    text.setMargin(APART)
    text.hide()
    return text


def button(text: str, action: Callable[[], object], kind: str = "", help: str = "") -> QPushButton:
    """`kind` names one of the theme's styles, such as "link" or "primary"."""
    made = QPushButton(text)
    made.setObjectName(kind)
    # So that Enter presses it, as Space does.
    made.setAutoDefault(True)
    made.setToolTip(tip(help))
    made.clicked.connect(lambda: action())
    if kind == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def icon_button(icon_name: str, name: str, action: Callable[[], object]) -> QToolButton:
    """`name` is its tooltip, and what a screen reader says."""
    made = named(QToolButton(), name)
    made.setIcon(icon(icon_name))
    made.setToolTip(tip(name))
    made.clicked.connect(lambda: action())
    return made


def popup_menu(parent: QWidget) -> QMenu:
    """One that is made for a single showing."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def more_button(name: str, menu: QMenu) -> QToolButton:
    """Three dots that open a menu."""
    made = icon_button("more", name, lambda: None)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setMenu(menu)
    return made


def check(text: str, action: Callable[[bool], object], help: str = "") -> QCheckBox:
    """The action runs when the user clicks, not when the state is shown."""
    made = QCheckBox(text)
    made.setToolTip(tip(help))
    made.clicked.connect(lambda: action(made.isChecked()))
    return made


class Choice(QComboBox):
    """A drop-down of values. `chosen` fires only for the user's choices."""

    chosen = Signal(object)

    def __init__(
        self, name: str, options: dict[Any, str] | None = None, characters: int = 8
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        # A plain list with even rows opens at once, even with 100,000 columns.
        self.setMaxVisibleItems(16)
        view = QListView()
        self._texts = QStringListModel(self)
        view.setUniformItemSizes(True)
        self.setView(view)
        self.setModel(self._texts)
        self._options: dict[Any, str] = {}
        self.values: list[Any] = []
        self.offer(options or {})
        self.activated.connect(lambda index: self.chosen.emit(self.values[index]))

    def offer(self, options: dict[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = options
            self.values = list(options)
            self._texts.setStringList(list(options.values()))
            self.setCurrentIndex(0 if options else -1)

    def offer_names(self, names: Sequence[str], none: str | None = None) -> None:
        self.offer(({None: none} if none else {}) | dict(zip(names, names, strict=True)))

    @property
    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def put(self, value: object) -> None:
        self.setCurrentIndex(self.values.index(value) if value in self._options else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Number(QDoubleSpinBox):
    """`edited` fires only for the user's changes, with its `number`."""

    edited = Signal(float)

    def __init__(
        self,
        name: str,
        low: float,
        high: float,
        *,
        decimals: int = 2,
        suffix: str = "",
        step: float = 1,
    ) -> None:
        super().__init__()
        self._per = 100 if suffix == "%" else 1
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setSuffix(suffix)
        self.setSingleStep(step)
        self.setKeyboardTracking(False)
        self.valueChanged.connect(lambda: self.edited.emit(self.number))

    @property
    def number(self) -> float:
        """A share, where the box shows percent."""
        return float(f"{self.value() / self._per:.12g}")

    def put(self, number: float) -> None:
        if abs(number - self.number) > 1e-12:
            with QSignalBlocker(self):
                self.setValue(number * self._per)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


Part = QWidget | QLayout | str | None


def _fill(layout: QBoxLayout, parts: Iterable[Part], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(Text(part, wrap=False) if isinstance(part, str) else part)


def row(*parts: Part, margin: int = 0, spacing: int = APART) -> QHBoxLayout:
    """A text is a label, and None is a stretch."""
    layout = QHBoxLayout()
    _fill(layout, parts, margin, spacing)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = APART) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, margin, spacing)
    return layout


def boxed(layout: QLayout, kind: str = "") -> QFrame:
    frame = QFrame()
    frame.setObjectName(kind)
    frame.setLayout(layout)
    return frame


def style_rows(view: QWidget, kind: str) -> None:
    """Before a list is filled: it keeps the places that it first gave its rows."""
    view.setObjectName(kind)
    view.ensurePolished()


def scrolled(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    return area


def scroll_to(widget: QWidget) -> None:
    """Brings it into sight in the scroll area that holds it, once it has its new size."""

    def scroll() -> None:
        area: QWidget | None = widget
        while area is not None and not isinstance(area, QScrollArea):
            # A new size travels outwards by one parent at a time.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            area = area.parentWidget()
        if area is not None:
            area.ensureWidgetVisible(widget, 0, 0)

    QTimer.singleShot(0, widget, scroll)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
