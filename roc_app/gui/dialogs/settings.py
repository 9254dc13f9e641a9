"""The conventions for intervals and resampling."""

from dataclasses import replace

from PySide6.QtWidgets import QSpinBox, QWidget

from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.state import State
from roc_app.gui.widgets import Choice, Number
from roc_app.stats.settings import (
    AUC_INTERVALS,
    MAX_REPLICATES,
    MIN_REPLICATES,
    PROPORTION_INTERVALS,
)

_WHEN = {"auto": "Unless the data are large", "always": "Always", "never": "Never"}


def ask_settings(parent: QWidget, state: State) -> None:
    spec = state.spec
    settings = state.spec.settings
    level = Number("Confidence level", 50, 99.99, suffix="%")
    auc = Choice("AUC interval", AUC_INTERVALS)
    proportions = Choice("Interval of proportions", PROPORTION_INTERVALS)
    when = Choice("Resample", _WHEN)
    replicates = QSpinBox(
        minimum=MIN_REPLICATES, maximum=MAX_REPLICATES, singleStep=500, value=settings.replicates
    )
    seed = QSpinBox(maximum=2**31 - 1, value=min(settings.seed, 2**31 - 1))
    level.put(settings.level)
    for choice, value in (
        (auc, settings.auc_interval),
        (proportions, settings.proportion_interval),
        (when, spec.resampling),
    ):
        choice.put(value)

    def apply() -> None:
        changed = spec.with_settings(
            level=level.number,
            auc_interval=auc.value,
            proportion_interval=proportions.value,
            replicates=replicates.value(),
            seed=seed.value(),
        )
        state.change(replace(changed, resampling=when.value))

    lines = form(
        ("Confidence level", level),
        ("AUC interval", auc),
        ("Proportions", proportions),
        ("Resample", when),
        ("Replicates", replicates),
        ("Seed", seed),
    )
    Dialog(parent, "Intervals and resampling").lay_out(lines, action="Apply", apply=apply)
