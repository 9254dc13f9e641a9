"""A probability column for each class of the outcome."""

from PySide6.QtWidgets import QCheckBox, QWidget

from roc_app.core.candidates import column_for_class
from roc_app.core.formats import elide
from roc_app.errors import InputError
from roc_app.features.classes import CLASSES, MAX_CLASSES, SAME_SCALE
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.state import State
from roc_app.gui.widgets import Choice, Text, boxed, literal, scrolled


def has_classes(state: State) -> bool:
    levels = state.latest.levels if state.latest else None
    return levels is not None and 3 <= len(levels.named) <= MAX_CLASSES


def ask_classes(parent: QWidget, state: State) -> None:
    if not (has_classes(state) and state.latest and state.latest.levels):
        return
    spec = state.spec
    choices = {}
    chosen = dict(spec.get(CLASSES))
    names = [name for name in state.latest.project.table.names if name != spec.outcome]
    for level in state.latest.levels.names:
        choice = choices[level] = Choice(f"Probability of {level}")
        choice.offer_names(names, "leave this class out")
        choice.put(chosen.get(level) if chosen else column_for_class(level, names))

    same_scale = QCheckBox("They are not probabilities, but share one scale, as logits do")
    same_scale.setChecked(spec.get(SAME_SCALE))

    def apply() -> None:
        classes = tuple((level, choice.value) for level, choice in choices.items() if choice.value)
        if 0 < len(classes) < 3:
            raise InputError("Choose a column for at least three classes, or for none.")
        state.change(CLASSES.set_in(SAME_SCALE.set_in(spec, same_scale.isChecked()), classes))

    Dialog(parent, "Three or more classes").lay_out(
        Text("Which column holds the predicted probability of each class?"),
        scrolled(
            boxed(form(*((literal(elide(level, 30)), choice) for level, choice in choices.items())))
        ),
        same_scale,
        action="Draw the curves",
        apply=apply,
    )
