"""The conventions for intervals and resampling."""

from dataclasses import replace

from PySide6.QtWidgets import QSpinBox, QWidget

from roc_app.core import wording
from roc_app.features.method_names import method_names
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.state import State
from roc_app.gui.widgets import Choice, Number, Text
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
    names = method_names(state.analysis.cohort, settings, state.terms) if state.analysis else None
    auc = Choice("AUC interval", names.auc_intervals if names else AUC_INTERVALS)
    proportions = Choice(
        "Interval of proportions", names.proportion_intervals if names else PROPORTION_INTERVALS
    )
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
    if state.analysis and (allowance := wording.allowance(state.analysis.cohort)):
        lines.addRow(Text(allowance, muted=True))
    Dialog(parent, "Intervals and resampling").lay_out(lines, action="Apply", apply=apply)
