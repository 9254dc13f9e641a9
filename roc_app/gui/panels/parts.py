"""The pieces that the inspector's sections are made of."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QSizePolicy

from roc_app.gui.widgets import APART, CLOSE, Part, Text, boxed, column

WAITING = "…"
NO_VALUE = "–"


def sheet(*parts: Part, spacing: int = CLOSE) -> QFrame:
    return boxed(column(*parts, margin=APART, spacing=spacing), "sheet")


class _Label(Text):
    def sizeHint(self) -> QSize:
        usual = QSize(self.fontMetrics().horizontalAdvance("Near best "), 0)
        return super().sizeHint().expandedTo(usual)


def label(text: str = "") -> Text:
    """For the start of a row. Short ones are equally wide, so that what follows them lines up."""
    made = _Label(text, muted=True, wrap=False)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
    return made
