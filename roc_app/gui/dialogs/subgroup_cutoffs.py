"""Typing a cutoff for each subgroup, or leaving them to the rule."""

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from roc_app.core import formats
from roc_app.core.charts.scene import Scene
from roc_app.core.spec import RULE_PER_GROUP, Fixed
from roc_app.errors import InputError
from roc_app.features.subgroups.groups import OfSubgroups
from roc_app.gui.dialogs.base import Dialog
from roc_app.gui.dialogs.fixed_cutoff import typed_cutoff
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, Text, boxed, button, named, scrolled

# With more subgroups, their lines scroll.
MOST_IN_VIEW = 10


class SubgroupCutoffsDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, scene: Scene) -> None:
        super().__init__(parent, "A cutoff for each subgroup")
        self.state = state
        self.marker = scene.marker
        self.index = scene.active
        subgroups = OfSubgroups(scene.findings)
        given = subgroups.given_cutoffs(self.index)
        self.fields: dict[str, QLineEdit] = {}
        self.beforehand: dict[str, QCheckBox] = {}
        lines = QGridLayout()
        lines.setContentsMargins(0, 0, 0, 0)
        lines.setSpacing(APART)
        for name in subgroups.split.levels.names:
            self._add_line(lines, name, given.get(name))
        self.by_rule = QCheckBox("Where none is typed, the rule chooses within the subgroup")
        self.by_rule.setChecked(state.spec.get(RULE_PER_GROUP))
        self.by_rule.setEnabled(scene.analysis.is_chosen(self.index))
        listing = boxed(lines)
        self.lay_out(
            Text(
                f"Cutoffs of {formats.elide(self.marker.heading, 40)}. A subgroup that is left "
                "empty keeps the common cutoff."
            ),
            listing if len(self.fields) <= MOST_IN_VIEW else scrolled(listing),
            self.by_rule,
            Text(
                "Tick “fixed beforehand” for a cutoff from a protocol, a guideline or the test’s "
                "maker. Any other is reported as picked by hand.",
                muted=True,
            ),
            action="Use these cutoffs",
            apply=self._apply,
            others=(button("Clear all", self._clear, "link"),),
        )

    def _add_line(self, lines: QGridLayout, name: str, cutoff: Fixed | None) -> None:
        field = self.fields[name] = named(QLineEdit(), f"Cutoff for {name}")
        tick = self.beforehand[name] = named(
            QCheckBox("fixed beforehand"), f"Fixed beforehand for {name}"
        )
        if cutoff:
            field.setText(cutoff.text or formats.NOBODY)
            tick.setChecked(not cutoff.by_hand)
        label = Text(f"{formats.elide(name, 24)}  {formats.operator(self.marker)}", wrap=False)
        line = len(self.fields)
        for place, widget in enumerate((label, field, tick)):
            lines.addWidget(widget, line, place)

    def _clear(self) -> None:
        self.by_rule.setChecked(False)
        for field in self.fields.values():
            field.clear()

    def _apply(self) -> None:
        spec = self.state.spec.with_option(RULE_PER_GROUP, self.by_rule.isChecked())
        spec = spec.with_score(self.index, group_cutoffs=())
        for name, field in self.fields.items():
            if text := field.text().strip():
                spec = spec.with_group_cutoff(self.index, name, self._cutoff(name, text))
        self.state.change(spec)

    def _cutoff(self, name: str, text: str) -> Fixed:
        try:
            return typed_cutoff(self.marker, text, by_hand=not self.beforehand[name].isChecked())
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
