"""Choosing the columns of a logistic model."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from roc_app.core.model_spec import ModelSpec, free_model_name
from roc_app.data.words import fold
from roc_app.errors import InputError
from roc_app.gui.dialogs.base import Dialog
from roc_app.gui.state import State
from roc_app.gui.widgets import Text, button, named, tip


def _tick(on: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if on else Qt.CheckState.Unchecked


class ModelDialog(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, "Combine columns in a model")
        assert state.project is not None
        self.state = state
        spec = state.spec
        self.list = named(QTreeWidget(), "Predictors")
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderLabels(["Predictor", "Numbers are codes"])
        self.list.headerItem().setToolTip(
            1, tip("Tick this where numbers stand for categories. Words always do.")
        )
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, self.fontMetrics().horizontalAdvance("Numbers are codes") + 24)
        self.items = {}
        new_model = ModelSpec(free_model_name(state.project.table.names), ())
        self.model = next(iter(spec.models), new_model)
        start = self.model.predictors
        if not start and len(spec.scores) > 1:
            start = tuple(score.column for score in spec.scores)
        for name in state.project.table.names:
            if name not in (spec.outcome, spec.weight):
                item = self.items[name] = QTreeWidgetItem([name])
                item.setCheckState(0, _tick(name in start))
                item.setCheckState(1, _tick(name in spec.modelling.categorical))
        self.list.addTopLevelItems(list(self.items.values()))
        search = named(QLineEdit(placeholderText="Find a column"), "Find a column")
        search.textChanged.connect(self._filter)
        self.cross_validate = QCheckBox("Judge it on cross-validated predictions (recommended)")
        self.cross_validate.setChecked(spec.modelling.cross_validate)
        self.resize(480, 460)
        self.lay_out(
            Text(
                "Tick the columns to combine. A logistic regression turns them into a "
                "probability, which becomes a score like any other."
            ),
            search,
            self.list,
            self.cross_validate,
            action="Fit the model",
            apply=self._apply,
            others=(button("Remove the model", self._remove),) if spec.predictors else (),
        )

    def _filter(self, text: str) -> None:
        for name, item in self.items.items():
            item.setHidden(fold(text) not in fold(name))

    def _ticked(self, column: int) -> tuple[str, ...]:
        return tuple(
            name
            for name, item in self.items.items()
            if item.checkState(column) == Qt.CheckState.Checked
        )

    def _apply(self) -> None:
        spec = self.state.spec
        predictors = self._ticked(0)
        if not predictors:
            raise InputError("Tick at least one column.")
        spec = spec.with_model(replace(self.model, predictors=predictors)).with_modelling(
            categorical=tuple(name for name in self._ticked(1) if name in predictors),
            cross_validate=self.cross_validate.isChecked(),
        )
        self.state.activate(self.model.name)
        self.state.change(spec)

    def _remove(self) -> None:
        self.state.use_score(self.model.name, False)
        self.accept()


def ask_model(parent: QWidget, state: State) -> None:
    ModelDialog(parent, state)
