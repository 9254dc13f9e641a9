"""The full matrix of costs and benefits."""

from PySide6.QtWidgets import QWidget

from roc_app.core.spec import Fixed
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.state import State
from roc_app.gui.widgets import Number, Text
from roc_app.stats.rules import CELLS, Goal

_NAMES = {
    "tp": "A case found (TP)",
    "fp": "A false alarm (FP)",
    "fn": "A case missed (FN)",
    "tn": "A correct all-clear (TN)",
}


def ask_costs(parent: QWidget, state: State, choice: Goal | Fixed) -> None:
    boxes = {cell: Number(_NAMES[cell], -1e9, 1e9, decimals=4) for cell in CELLS}
    for box, cost in zip(
        boxes.values(), (choice if isinstance(choice, Goal) else Goal()).costs, strict=True
    ):
        box.put(cost)
    Dialog(parent, "Costs and benefits").lay_out(
        Text("What does each result cost, in any one unit? Give a benefit as a negative cost."),
        form(*((_NAMES[cell], box) for cell, box in boxes.items())),
        action="Find the cheapest cutoff",
        apply=lambda: state.cutoffs.choose_rule(
            Goal("cost", matrix=tuple(b.number for b in boxes.values()))
        ),
    )
