"""The list of columns to tick as a model's predictors, with the form in which each enters."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from roc_app.core.model_spec import Modelling
from roc_app.data.words import fold
from roc_app.gui.widgets import popup_menu, style_rows, tip

NAME, FORM = 0, 1
# The fields of Modelling that list a column, and what the form is called where those do.
_FIELDS = ("categorical", "log", "spline")
_FORMS = {
    (): "as it is",
    ("categorical",): "categories",
    ("log",): "log",
    ("spline",): "spline",
    ("log", "spline"): "spline of the log",
}


class PredictorList(QTreeWidget):
    ticks_changed = Signal()

    def __init__(self, names: Iterable[str], ticked: Collection[str], modelling: Modelling) -> None:
        super().__init__()
        self.setAccessibleName("Predictors")
        style_rows(self, "listing")
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderLabels(["Predictor", "Enters"])
        self.headerItem().setToolTip(
            FORM,
            tip(
                "Categories, where numbers are codes; log, for a skewed marker; spline, where the "
                "effect may bend. Words are always categories. Click here, or press the menu key."
            ),
        )
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        widest = max(map(self.fontMetrics().horizontalAdvance, _FORMS.values()))
        self.setColumnWidth(FORM, widest + 36)
        # Copies of one are made much faster than each of thousands is given its box.
        unticked = QTreeWidgetItem()
        unticked.setCheckState(NAME, Qt.CheckState.Unchecked)
        self.items = {name: unticked.clone() for name in names}
        # Also of the columns that are not listed, which another model may use.
        self._forms: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for field in _FIELDS:
            for name in dict.fromkeys(getattr(modelling, field)):
                self._forms[name] += (field,)
        for name, item in self.items.items():
            item.setText(NAME, name)
            if name in ticked:
                self._tick(item, True)
        self.addTopLevelItems(list(self.items.values()))
        self.itemChanged.connect(self._on_change)
        self.itemClicked.connect(self._on_click)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda: self._offer_forms(self.currentItem()))

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(name for name, item in self.items.items() if _is_ticked(item))

    def with_forms(self, modelling: Modelling, in_use: Iterable[str]) -> Modelling:
        """Only the columns in use keep a form."""
        forms = {name: self._forms[name] for name in in_use}
        categorical, log, spline = (
            tuple(name for name, form in forms.items() if field in form) for field in _FIELDS
        )
        return replace(modelling, categorical=categorical, log=log, spline=spline)

    def show_matching(self, text: str) -> None:
        wanted = fold(text)
        for name, item in self.items.items():
            item.setHidden(wanted not in fold(name))

    def tick_all_or_none(self) -> None:
        """Of those on show."""
        shown = [item for item in self.items.values() if not item.isHidden()]
        is_ticked = not all(map(_is_ticked, shown))
        with QSignalBlocker(self):
            for item in shown:
                self._tick(item, is_ticked)
        self.ticks_changed.emit()

    def _tick(self, item: QTreeWidgetItem, is_ticked: bool) -> None:
        item.setCheckState(NAME, Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self._show_form(item)

    def _show_form(self, item: QTreeWidgetItem) -> None:
        form = self._forms[item.text(NAME)]
        item.setText(FORM, f"{_FORMS.get(form, ', '.join(form))} ▾" if _is_ticked(item) else "")

    def _on_change(self, item: QTreeWidgetItem, column: int) -> None:
        if column == NAME:
            self._show_form(item)
            self.ticks_changed.emit()

    def _on_click(self, item: QTreeWidgetItem, column: int) -> None:
        if column == FORM:
            self._offer_forms(item)

    def _offer_forms(self, item: QTreeWidgetItem | None) -> None:
        if item is None or not _is_ticked(item):
            return
        menu = popup_menu(self)
        for form, text in _FORMS.items():
            action = menu.addAction(text, partial(self._set_form, item, form))
            action.setCheckable(True)
            action.setChecked(form == self._forms[item.text(NAME)])
        cell = self.visualRect(self.indexFromItem(item, FORM))
        menu.popup(self.viewport().mapToGlobal(cell.bottomLeft()))

    def _set_form(self, item: QTreeWidgetItem, form: tuple[str, ...]) -> None:
        self._forms[item.text(NAME)] = form
        self._show_form(item)


def _is_ticked(item: QTreeWidgetItem) -> bool:
    return item.checkState(NAME) == Qt.CheckState.Checked
