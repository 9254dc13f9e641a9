"""The right panel: the selected cutoff, how it was chosen, and what it gives."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QToolButton

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.core.spec import Fixed
from roc_app.data.cells.scale import Scale
from roc_app.errors import InputError
from roc_app.features.cutoff import in_people
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.gui.panels.cost_summary import CostSummary
from roc_app.gui.panels.data_switch import DataSwitch
from roc_app.gui.panels.results import Measures, TwoByTwo
from roc_app.gui.panels.rule_chooser import RuleChooser
from roc_app.gui.panels.subgroup_cutoffs import SubgroupCutoffs
from roc_app.gui.panels.what_if import WhatIf
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.widgets import Choice, Text, boxed, button, column, named, problem_text, row
from roc_app.stats.rules import Goal


def _unit_beside_field(scale: Scale) -> str:
    """A percent sign that the cells carry is in the field already."""
    return "" if scale.unit == "%" else formats.elide(scale.shown_unit, 10)


class Inspector(SceneView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.score = Choice("Score whose cutoff is shown")
        self.score.chosen.connect(state.activate)
        self.data = DataSwitch(state)
        self.overall_title = Text(bold=True, scale=1.1)
        self.overall = Text()
        self.rule = Text(bold=True, scale=1.1)
        self.operator = Text(wrap=False)
        self.field = QLineEdit()
        self.field.setAccessibleName("Cutoff")
        self.field.editingFinished.connect(self._type_cutoff)
        self.unit = Text(wrap=False)
        self.down, self.up = (
            self._stepper(name, arrow, way)
            for name, arrow, way in (
                ("Lower cutoff", Qt.ArrowType.LeftArrow, -1),
                ("Higher cutoff", Qt.ArrowType.RightArrow, 1),
            )
        )
        self.error = problem_text()
        self.chooser = RuleChooser(state)
        self.editors = boxed(
            column(
                row(self.operator, self.field, self.unit, self.down, self.up, spacing=3),
                self.error,
                self.chooser,
            )
        )
        self.origin = Text(muted=True, scale=0.92)
        self.unmet = problem_text()
        self.round = button(
            "",
            self._round,
            "link",
            "A round number that is nearly as good as the best",
        )
        self.table = TwoByTwo(state)
        self.measures = Measures(state)
        self.cost = CostSummary(state)
        self.subgroups = SubgroupCutoffs(state)
        self.what_if = WhatIf(state)
        self.sentence = Text()
        self.advice = Text(muted=True, scale=0.92)
        self.setLayout(
            column(
                self.data,
                self.overall_title,
                self.overall,
                self.score,
                self.rule,
                self.editors,
                self.unmet,
                self.subgroups,
                self.table,
                self.measures,
                self.cost,
                self.sentence,
                self.advice,
                column(self.origin, self.round, spacing=1),
                None,
                self.what_if,
                margin=10,
                spacing=7,
            )
        )

    def _stepper(self, name: str, arrow: Qt.ArrowType, way: int) -> QToolButton:
        def step() -> None:
            if scene := self.state.scene():
                # A curve's rows start at the strictest cutoff, which is usually the highest.
                self.state.step(way if scene.marker.curve.lower else -way)

        stepper = named(QToolButton(arrowType=arrow), name)
        stepper.setAutoRepeat(True)
        stepper.setToolTip(name)
        stepper.clicked.connect(step)
        return stepper

    def refresh(self, scene: Scene) -> None:
        names = [marker.column.name for marker in scene.analysis.markers]
        headline = scene.findings.headline
        self.overall_title.show_text(headline.title if headline else "")
        self.overall.show_text(headline.summary if headline else "")
        self.rule.setMinimumHeight(0)
        self.score.offer_names(names)
        self.score.put(scene.marker.column.name)
        self.score.setVisible(len(names) > 1)
        self.operator.put(f"Cutoff {formats.operator(scene.marker)}")
        self.unit.show_text(_unit_beside_field(scene.marker.scale))
        self.data.show_scene(scene)
        self.editors.setEnabled(not self.state.is_locked)
        self.editors.setVisible(not scene.analysis.has_no_cutoff(scene.active))
        self._show(scene)

    def follow_cutoff(self, scene: Scene) -> None:
        self.field.setModified(False)
        # The heading never shrinks during a move, or the buttons would slip from under the pointer.
        self.rule.setMinimumHeight(self.rule.height())
        self._show(scene)

    def _show(self, scene: Scene) -> None:
        analysis = scene.analysis
        marker = scene.marker
        index = scene.active
        cutoff = analysis.cutoffs[index]
        choice = CutoffChoice(scene.findings, index)
        self.rule.put(wording.rule_in_words(marker, cutoff.value))
        if not self.field.isModified():
            self.field.setText(formats.cutoff_text(marker, cutoff.value))
            self.error.hide()
        self.chooser.show_choice(analysis.spec.cutoff_for(index), marker)
        for part in (self.table, self.cost, self.measures, self.subgroups, self.what_if):
            part.show_scene(scene)
        self.sentence.put(in_people.per_thousand(choice))
        advice = (
            in_people.habitual_cutoff(marker, cutoff),
            in_people.rare_outcome(choice),
            wording.what_if(marker, self.state.terms),
        )
        self.advice.show_text(" ".join(filter(None, advice)))
        rounder = choice.rounder()
        unmet = choice.unmet_target()
        about = (
            "" if unmet else choice.how_chosen(),
            choice.interval_in_words(),
            choice.nearly_as_good_in_words(),
        )
        self.origin.put(" ".join(filter(None, about)))
        self.unmet.show_text(unmet)
        self.round.setText(f"Round it to {rounder}")
        self.round.setVisible(bool(rounder) and not self.state.is_locked)

    def _round(self) -> None:
        if isinstance(goal := self.chooser.choice, Goal):
            self.state.change_score(cutoff=replace(goal, rounded=True))

    def _type_cutoff(self) -> None:
        if not self.field.isModified() or (scene := self.state.scene()) is None:
            return
        text = self.field.text().strip()
        try:
            if text not in ("", formats.NOBODY):
                scene.marker.scale.parse(text)
        except InputError as error:
            self.error.show_text(str(error))
            return
        self.field.setModified(False)
        if text:
            value = None if text == formats.NOBODY else text
            self.state.change_score(cutoff=Fixed(value, by_hand=True))
        self._on_change()
