"""Adding a logistic model, or changing one."""

from dataclasses import replace
from itertools import count

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from roc_app.core.model_spec import (
    FIRTH,
    FLIC,
    MODEL,
    RIDGE,
    ModelSpec,
    check_model_name,
    free_model_name,
)
from roc_app.core.spec import Spec
from roc_app.data.words import fold
from roc_app.errors import InputError
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.dialogs.predictors import PredictorList
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, Choice, Number, Text, boxed, button, column, named, row

_PENALTIES = {
    None: "None",
    FIRTH: "Firth’s, for few events or separation",
    FLIC: "Firth’s, with the mean risk as observed (FLIC)",
    RIDGE: "Ridge, for many predictors",
}
# A name lists up to this many of the columns that were added.
MOST_IN_NAME = 3


class ModelDialog(Dialog):
    """It starts from `model`. With `extends`, that one stays and a larger one is added."""

    def __init__(
        self, parent: QWidget, state: State, model: ModelSpec, *, extends: bool = False
    ) -> None:
        spec = state.spec
        self.is_new = extends or not spec.is_model(model.name)
        title = "Add a model" if spec.models else "Combine columns in a model"
        super().__init__(parent, title if self.is_new else "Change the model")
        assert state.project is not None
        self.state = state
        self.model = model
        self.column_names = state.project.table.names
        other_roles = {spec.outcome, spec.weight} | (spec.design.roles.keys() - model.predictors)
        names = [name for name in self.column_names if name not in other_roles]
        self.list = PredictorList(names, set(model.predictors), spec.modelling)
        search = named(QLineEdit(placeholderText="Find a column"), "Find a column")
        search.textChanged.connect(self.list.show_matching)

        self.name = named(QLineEdit(model.name), "Name")
        introduction = (
            "Tick the columns to combine. A logistic regression turns them into a probability, "
            "which becomes a score like any other."
        )
        if extends:
            introduction = f"Tick what to add to “{model.name}”. The two models are then compared."
            self.list.ticks_changed.connect(self._suggest_name)
            self._suggest_name()
        self.penalty = Choice("Penalty", _PENALTIES)
        self.penalty.put(model.penalty)
        self.picks = QCheckBox("Use only the best")
        self.picks.setChecked(model.select is not None)
        self.best = Number("How many of the best", 1, 200, decimals=0)
        self.best.put(model.select or 5)
        self.best.setEnabled(self.picks.isChecked())
        self.picks.toggled.connect(self.best.setEnabled)

        has_others = len(spec.models) > (0 if self.is_new else 1)
        self.impute = QCheckBox("Fill in missing values, and keep those rows")
        self.impute.setChecked(spec.modelling.impute)
        self.cross_validate = QCheckBox("Judge on cross-validated predictions (recommended)")
        self.cross_validate.setChecked(spec.modelling.cross_validate)
        shared = Text("These two, and each column’s form, hold for every model.", muted=True)
        self.resize(520, 580)
        self.lay_out(
            Text(introduction),
            row(search, button("Tick all or none", self.list.tick_all_or_none, "link")),
            self.list,
            form(
                ("Name", self.name),
                ("Penalty", self.penalty),
                (
                    "Selection",
                    boxed(
                        row(self.picks, self.best, "of these, or of all if none is ticked", None)
                    ),
                ),
            ),
            column(self.impute, self.cross_validate, spacing=APART),
            *([shared] if has_others else []),
            action="Fit the model",
            apply=self._apply,
            others=() if self.is_new else (button("Remove the model", self._remove),),
        )

    def _suggest_name(self) -> None:
        """Until the user types one."""
        if self.name.isModified():
            return
        had = set(self.model.predictors)
        added = [name for name in self.list.ticked if name not in had]
        if len(added) > MOST_IN_NAME:
            added = [f"{len(added)} more"]
        name = " + ".join([self.model.name, *(added or ["…"])])
        self.name.setText(name.replace("=", " "))

    def _apply(self) -> None:
        spec, ticked = self.state.spec, self.list.ticked
        if not ticked and not self.picks.isChecked():
            raise InputError("Tick at least one column.")
        # Those that it had keep their order.
        still_ticked = set(ticked)
        kept = [name for name in self.model.predictors if name in still_ticked]
        model = ModelSpec(
            name=" ".join(self.name.text().split()),
            predictors=tuple(dict.fromkeys([*kept, *ticked])),
            penalty=self.penalty.value,
            select=round(self.best.number) if self.picks.isChecked() else None,
        )
        others = [one for one in spec.models if self.is_new or one.name != self.model.name]
        check_model_name(model.name, self.column_names, [one.name for one in others])
        if not self.is_new:
            spec = spec.with_model_renamed(self.model.name, model.name)
        spec = spec.with_model(model)
        modelling = replace(
            self.list.with_forms(spec.modelling, spec.predictors),
            impute=self.impute.isChecked(),
            cross_validate=self.cross_validate.isChecked(),
        )
        self.state.activate(model.name)
        self._keep(replace(spec, modelling=modelling), model.name)

    def _keep(self, spec: Spec, name: str) -> None:
        """Under a new name, a model keeps its edits in every figure."""
        if self.is_new or name == self.model.name:
            self.state.change(spec)
            return
        figures = self.state.figures.kept.following(
            lambda column: name if column == self.model.name else column
        )
        self.state.edit(lambda project: project.with_analysis(spec=spec, figures=figures))

    def _remove(self) -> None:
        self.state.use_score(self.model.name, False)
        self.accept()


def _selected_model(state: State) -> ModelSpec | None:
    """The selected score, or else the first model."""
    assert state.project is not None
    spec = state.spec
    return spec.model_named(state.project.analysis.selected) or next(iter(spec.models), None)


def ask_model(parent: QWidget, state: State, name: str | None = None) -> None:
    """Changes the named model, or the selected one. Where there is none, it makes the first."""
    if model := state.spec.model_named(name or "") or _selected_model(state):
        ModelDialog(parent, state, model)
    else:
        ask_new_model(parent, state)


def ask_new_model(parent: QWidget, state: State) -> None:
    assert state.project is not None
    spec, columns = state.spec, state.project.table.names
    if not spec.models:
        scores = tuple(score.column for score in spec.scores) if len(spec.scores) > 1 else ()
        ModelDialog(parent, state, ModelSpec(free_model_name(columns), scores))
        return
    taken = {fold(name) for name in (*columns, *(model.name for model in spec.models))}
    names = (f"{MODEL} {number}" for number in count(len(spec.models) + 1))
    ModelDialog(parent, state, ModelSpec(next(n for n in names if fold(n) not in taken), ()))


def ask_added_marker(parent: QWidget, state: State) -> None:
    if model := _selected_model(state):
        ModelDialog(parent, state, model, extends=True)
