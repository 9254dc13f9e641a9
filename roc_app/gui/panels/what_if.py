"""The inspector's further steps: another prevalence, two cutoffs, and validation."""

from PySide6.QtWidgets import QFrame, QLineEdit

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.errors import InputError
from roc_app.features.zones import Zones
from roc_app.gui.dialogs.validation import ask_validation
from roc_app.gui.state import State
from roc_app.gui.widgets import (
    APART,
    CLOSE,
    Number,
    Text,
    button,
    check,
    column,
    problem_text,
    row,
    tip,
)
from roc_app.stats.zones import starting_edges


class WhatIf(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("footer")
        self.state = state
        self.assumes = check(
            "At another prevalence",
            self._set_prevalence,
            "The results and costs where the test will be used. The ROC curve stays.",
        )
        self.prevalence = Number("Prevalence", 0.0001, 99.9999, decimals=4, suffix="%")
        self.prevalence.edited.connect(lambda _: self._set_prevalence(True))
        self.has_zones = check(
            "Two cutoffs (grey zone)",
            self._toggle_zones,
            "One to rule out and one to rule in. They start where each is right for about 95% of "
            "its class. Drag them on the charts.",
        )
        self.edges = QLineEdit()
        self.edges.setAccessibleName("The cutoffs between zones")
        self.edges.setToolTip(
            tip(
                "Separate cutoffs by semicolons. More than two make bands, each with its "
                "likelihood ratio."
            )
        )
        self.edges.editingFinished.connect(self._type_zones)
        self.zones = Text()
        self.error = problem_text()
        self.lock = button(
            "",
            self._toggle_lock,
            "link",
            "Apply this cutoff, unchanged, to a second file or to held-out rows",
        )
        self.locked = Text()
        layout = column(
            row(self.assumes, self.prevalence),
            row(self.has_zones, None, self.lock, spacing=0),
            self.edges,
            self.zones,
            self.error,
            self.locked,
            spacing=CLOSE,
        )
        layout.setContentsMargins(2 * APART, CLOSE, 2 * APART, CLOSE)
        self.setLayout(layout)

    def show_scene(self, scene: Scene) -> None:
        spec = scene.analysis.spec
        prevalence = spec.settings.prevalence
        zones = spec.scores[scene.active].zones
        self.assumes.setChecked(prevalence is not None)
        self.prevalence.setVisible(prevalence is not None)
        self.prevalence.put(prevalence or float(f"{scene.marker.curve.prevalence:.2g}"))
        self.has_zones.setChecked(bool(zones))
        self.has_zones.setVisible(bool(zones) or scene.marker.is_graded)
        self.edges.setVisible(bool(zones))
        result = Zones(scene.findings)
        bands = result.zones(scene.active) if len(zones) == 2 else []
        ends = [result.range_in_words(scene.active, zone) for zone in bands[::2]]
        self.zones.show_text("Rule in {}, rule out {}.".format(*ends) if len(ends) == 2 else "")
        if not self.edges.isModified():
            self.edges.setText("; ".join(zones))
            self.error.hide()
        for control in (self.has_zones, self.edges):
            control.setEnabled(not spec.is_locked)
        goals = spec.locked_goals
        moves_cutoff = any(goal.rule.follows_prevalence and not goal.is_count for goal in goals)
        for choice in (self.assumes, self.prevalence):
            choice.setEnabled(not moves_cutoff)
        source = wording.validation_source(scene.analysis)
        if spec.validates_later:
            self.lock.setText("Lock and validate")
            self.locked.show_text(f"Held out: {source}.")
        else:
            self.lock.setText("Unlock the cutoff" if spec.is_locked else "Lock and validate…")
            self.locked.show_text(source and f"Locked, and applied to {source}.")

    def _set_prevalence(self, on: bool) -> None:
        self.state.change(
            self.state.spec.with_settings(prevalence=self.prevalence.number if on else None)
        )

    def _toggle_zones(self, on: bool) -> None:
        if scene := self.state.scene():
            rows = starting_edges(scene.marker.curve) if on else ()
            self.edges.setModified(False)
            self.state.change_score(
                zones=tuple(formats.row_text(scene.marker, edge) for edge in rows)
            )

    def _type_zones(self) -> None:
        if not self.edges.isModified() or (scene := self.state.scene()) is None:
            return
        texts = tuple(filter(None, map(str.strip, self.edges.text().replace(", ", ";").split(";"))))
        try:
            for text in texts:
                scene.marker.scale.parse(text)
        except InputError as error:
            self.error.show_text(f"{error} Separate cutoffs by semicolons.")
            return
        self.edges.setModified(False)
        self.error.hide()
        self.state.change_score(zones=texts)

    def _toggle_lock(self) -> None:
        if self.state.spec.is_locked:
            self.state.change(self.state.spec.with_lock(False))
        else:
            ask_validation(self, self.state)
