"""A drop-down of colours, which ends with the system's colour dialog."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QColorDialog, QComboBox

from roc_app.gui.colour_key import colour_patch

# After Okabe and Ito: they stay apart for colour-blind readers.
COLOURS = {
    "#0072b2": "Blue",
    "#d55e00": "Vermilion",
    "#009e73": "Green",
    "#b4559a": "Purple",
    "#e69f00": "Orange",
    "#56b4e9": "Sky blue",
    "#777777": "Grey",
    "#000000": "Black",
}


class ColourChoice(QComboBox):
    # With a colour as #rrggbb.
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(len(COLOURS) + 2)
        self._colour = ""
        self.values: list[str | None] = []
        self.activated.connect(self._on_choice)

    def put(self, colour: str) -> None:
        if colour != self._colour:
            self._colour = colour
            names = COLOURS | {colour: COLOURS.get(colour, colour)}
            self.values = [*names, None]
            self.clear()
            for one, name in names.items():
                self.addItem(colour_patch(one), name)
            self.addItem("Another colour…")
        self.setCurrentIndex(self.values.index(colour))

    def _on_choice(self, index: int) -> None:
        if colour := self.values[index]:
            self.chosen.emit(colour)
            return
        self.put(self._colour)
        dialog = QColorDialog(QColor(self._colour), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda colour: self.chosen.emit(colour.name()))
        dialog.open()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
