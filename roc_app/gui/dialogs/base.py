"""What the dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QPushButton, QWidget
from shiboken6 import isValid

from roc_app.errors import InputError
from roc_app.gui.tab_order import move_focus
from roc_app.gui.widgets import APART, AROUND, Part, button, column, problem_text

ButtonRole = QDialogButtonBox.ButtonRole
# In widths of a digit, so that it grows with the system's font.
LEAST_WIDTH = 56
TITLE_BAR_HEIGHT = 30


class Dialog(QDialog):
    """It is opened without blocking, and deleted when it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.error = problem_text()
        self.primary = QPushButton()

    def lay_out(
        self,
        *parts: Part,
        action: str,
        apply: Callable[[], object],
        others: tuple[QPushButton, ...] = (),
        close: str = "Cancel",
        width: int = 0,
    ) -> None:
        """The dialog stays open if `apply` returns False, or raises an InputError to show."""

        def run() -> None:
            try:
                # `apply` may close it, and it is then deleted while a file dialog is open.
                if apply() is not False and isValid(self):
                    self.accept()
            except InputError as error:
                self.error.show_text(str(error))
                self._make_room()

        self.primary = button(action, run, "primary")
        buttons = QDialogButtonBox()
        buttons.addButton(self.primary, ButtonRole.AcceptRole)
        if close:
            buttons.addButton(button(close, self.reject), ButtonRole.RejectRole)
        for other in others:
            # This role stands apart from the answers on every platform.
            buttons.addButton(other, ButtonRole.ResetRole)
        self.setLayout(column(*parts, self.error, buttons, margin=AROUND, spacing=AROUND))
        self.primary.setDefault(True)
        _align_labels([part for part in parts if isinstance(part, QFormLayout)])
        least = LEAST_WIDTH * self.fontMetrics().horizontalAdvance("0")
        self.setMinimumWidth(max(least, self.minimumSizeHint().width()))
        if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.resize(max(width, self.minimumWidth()), 0)
        self._make_room()
        self.open()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards=forwards)

    def _make_room(self) -> None:
        """Qt does not make a window taller for text that wraps."""
        height = max(self.height(), self.heightForWidth(self.width()))
        self.resize(self.width(), min(height, room_on_screen(self).height()))


def _align_labels(forms: list[QFormLayout]) -> None:
    """So that the fields of forms that stand under one another start in one place."""
    role = QFormLayout.ItemRole.LabelRole
    items = [each.itemAt(line, role) for each in forms for line in range(each.rowCount())]
    labels = [label for item in items if item and (label := item.widget())]
    widest = max((label.sizeHint().width() for label in labels), default=0)
    for label in labels:
        label.setMinimumWidth(widest)


def room_on_screen(window: QWidget) -> QSize:
    return window.screen().availableSize() - QSize(0, TITLE_BAR_HEIGHT)


def form(*lines: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(APART)
    layout.setHorizontalSpacing(AROUND)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for label, widget in lines:
        layout.addRow(label, widget)
    return layout
