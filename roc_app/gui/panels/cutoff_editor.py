"""In the inspector: the cutoff as a sentence, the ways to move it, and how well it is known."""

from dataclasses import replace
from weakref import ref

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.core.marker import Marker
from roc_app.core.spec import Fixed
from roc_app.data.cells.scale import Scale
from roc_app.errors import InputError
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.gui.dialogs.fixed_cutoff import typed_cutoff
from roc_app.gui.one_line import OneLine
from roc_app.gui.panels.parts import NO_VALUE, WAITING, label, sheet
from roc_app.gui.panels.rule_chooser import RuleChooser
from roc_app.gui.state import State
from roc_app.gui.widgets import (
    CLOSE,
    TITLE,
    Text,
    boxed,
    button,
    column,
    icon_button,
    named,
    problem_text,
    row,
    tip,
)
from roc_app.stats.optimum import NEARLY
from roc_app.stats.rules import Goal

NO_BREAK = "\xa0"
_INTERVAL_HELP = "The confidence interval of the cutoff: where the best one may really lie."
_NEAR_HELP = (
    f"The cutoffs that come within {formats.short_percent(1 - NEARLY)} of the best in these data."
)


def _unit_beside_field(scale: Scale) -> str:
    """A percent sign that the cells carry is in the field already."""
    return "" if scale.unit == "%" else formats.elide(scale.shown_unit, 10)


def _sentence(marker: Marker, value: float | None) -> str:
    """No line ends between the sign, the number and its unit."""
    text, signed = wording.rule_in_words(marker, value), formats.signed_cutoff(marker, value)
    if not text.endswith(signed):
        return text
    return text.removesuffix(signed) + signed.replace(" ", NO_BREAK, 2)


class _Rule(Text):
    """It keeps room for a long cutoff, so that a drag does not move all that is under it."""

    def __init__(self) -> None:
        super().__init__(bold=True, scale=TITLE)
        self._longest = ""
        self._made_for: ref[Marker] | None = None

    def make_room(self, marker: Marker) -> None:
        if self._made_for and self._made_for() is marker:
            return
        self._made_for = ref(marker)
        rows = np.linspace(0, len(marker.curve) - 1, 12).astype(int).tolist()
        sentences = (_sentence(marker, marker.curve.threshold(row)) for row in rows)
        self._longest = max(sentences, key=self.fontMetrics().horizontalAdvance)
        self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        room = self.fontMetrics().boundingRect(
            0, 0, width, 0, Qt.TextFlag.TextWordWrap, self._longest
        )
        return max(super().heightForWidth(width), room.height())


class _Certainty(QWidget):
    """Two rows that are there whatever the cutoff, so that nothing moves as their figures come."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.first_name, self.second_name = label(), label()
        self.interval, self.near = OneLine(), OneLine()
        self.round = button(
            "", self._round, "link", "A round number that is nearly as good as the best"
        )
        second = row(self.second_name, self.near, self.round, spacing=CLOSE)
        second.setStretchFactor(self.near, 1)
        self.near.setMinimumHeight(self.round.sizeHint().height())
        self.round.setFixedHeight(self.near.minimumHeight())
        first = row(self.first_name, self.interval, spacing=CLOSE)
        first.setStretchFactor(self.interval, 1)
        self.setLayout(column(first, second, spacing=CLOSE // 2))

    def show_choice(self, choice: CutoffChoice) -> None:
        analysis = choice.analysis
        rounder = choice.rounder()
        self.round.setText(f"Round to {formats.cutoff_text(choice.marker, choice.round_cutoff())}")
        self.round.setVisible(bool(rounder) and not self.state.is_locked)
        if analysis.is_chosen(choice.index):
            self._show_ranges(choice)
            return
        self.first_name.put("Origin")
        self.first_name.setToolTip("")
        self.second_name.put("")
        for line, text in zip((self.interval, self.near), _origin(choice), strict=True):
            line.put_whole(text)

    def _show_ranges(self, choice: CutoffChoice) -> None:
        status = choice.findings.status(choice.marker)
        self.first_name.put(wording.interval_name(choice.settings))
        self.first_name.setToolTip(tip(_INTERVAL_HELP))
        missing = choice.why_not_resampled() or formats.STATUS_WORDS[status] or NO_VALUE
        self.interval.put_whole(choice.interval_span(formats.cutoff_text) or missing)
        self.second_name.put("Near best")
        self.second_name.setToolTip(tip(_NEAR_HELP))
        missing = WAITING if choice.has_near_range else NO_VALUE
        self.near.put_whole(choice.near_span(formats.cutoff_text) or missing)

    def _round(self) -> None:
        if isinstance(goal := self.state.spec.cutoff_for(self.state.active), Goal):
            self.state.change_score(cutoff=replace(goal, rounded=True))


def _origin(choice: CutoffChoice) -> tuple[str, str]:
    """In two lines, for a cutoff that no rule chose in these data."""
    given = choice.analysis.spec.cutoff_for(choice.index)
    if isinstance(given, Fixed) and not given.by_hand:
        return "Fixed beforehand,", "not chosen from these data"
    if choice.analysis.on_validation:
        return "Chosen from the development data,", "and applied here unchanged"
    if isinstance(given, Fixed):
        return "Picked by hand from these data,", "and thus exploratory"
    return "The score has one value,", "so there is no other cutoff"


class CutoffEditor(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.rule = _Rule()
        self.operator = label()
        self.field = named(QLineEdit(), "Cutoff")
        self.field.editingFinished.connect(self._type_cutoff)
        self.unit = Text(wrap=False)
        self.down = self._stepper("Lower cutoff", "chevron-left", -1)
        self.up = self._stepper("Higher cutoff", "chevron-right", 1)
        self.error = problem_text()
        self.chooser = RuleChooser(state)
        typing = row(self.operator, self.field, self.unit, self.down, self.up, spacing=CLOSE)
        self.controls = boxed(column(typing, self.error, self.chooser, spacing=CLOSE))
        self.certainty = _Certainty(state)
        self.yes_no = Text("A yes/no test, with no cutoff to choose.", muted=True)
        self.unmet = problem_text()
        self.setLayout(
            column(sheet(self.rule, self.controls, self.certainty, self.yes_no, self.unmet))
        )
        state.changed.connect(lambda: self.chooser.setMinimumHeight(0))

    def _stepper(self, name: str, icon_name: str, way: int) -> QToolButton:
        def step() -> None:
            if scene := self.state.scene():
                # A curve's rows start at the strictest cutoff, which is usually the highest.
                self.state.step(way if scene.marker.curve.lower else -way)

        stepper = icon_button(icon_name, name, step)
        stepper.setAutoRepeat(True)
        return stepper

    def refresh(self, scene: Scene) -> None:
        has_cutoff = not scene.analysis.has_no_cutoff(scene.active)
        self.rule.make_room(scene.marker)
        self.operator.put(f"Cutoff {formats.operator(scene.marker)}")
        self.unit.show_text(_unit_beside_field(scene.marker.scale))
        self.controls.setEnabled(not self.state.is_locked)
        self.controls.setVisible(has_cutoff)
        self.certainty.setVisible(has_cutoff)
        self.yes_no.setVisible(not has_cutoff)
        self._show(scene)

    def follow_cutoff(self, scene: Scene) -> None:
        self.field.setModified(False)
        # A pick ends the rule. The room of the rule's fields stays until the next other change.
        self.chooser.setMinimumHeight(self.chooser.height())
        self._show(scene)

    def _show(self, scene: Scene) -> None:
        choice = CutoffChoice(scene.findings, scene.active)
        marker, value = choice.marker, choice.cutoff.value
        self.rule.put(_sentence(marker, value))
        if not self.field.isModified():
            self.field.setText(formats.cutoff_text(marker, value))
            self.error.hide()
        self.chooser.show_choice(scene.analysis.spec.cutoff_for(scene.active), marker)
        self.certainty.show_choice(choice)
        self.unmet.show_text(choice.unmet_target())

    def _type_cutoff(self) -> None:
        if not self.field.isModified() or (scene := self.state.scene()) is None:
            return
        text = self.field.text().strip()
        try:
            cutoff = typed_cutoff(scene.marker, text, by_hand=True) if text else None
        except InputError as error:
            self.error.show_text(str(error))
            return
        self.field.setModified(False)
        if cutoff:
            self.state.change_score(cutoff=cutoff)
        if scene := self.state.scene():
            self._show(scene)
