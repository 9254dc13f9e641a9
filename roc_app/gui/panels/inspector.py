"""The right panel: one score's AUC, its cutoff, and what that cutoff gives."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.data.words import upper_first
from roc_app.features.costs.at_cutoff import CutoffCost
from roc_app.features.cutoff import in_people
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.gui.panels.auc_headline import AucHeadline
from roc_app.gui.panels.cost_summary import CostSummary
from roc_app.gui.panels.cutoff_editor import CutoffEditor
from roc_app.gui.panels.cutoff_table import CutoffTable
from roc_app.gui.panels.data_switch import DataSwitch
from roc_app.gui.panels.measures import ASSUMED, Measures
from roc_app.gui.panels.parts import sheet
from roc_app.gui.panels.subgroup_cutoffs import SubgroupCutoffs
from roc_app.gui.panels.what_if import WhatIf
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, CLOSE, TITLE, Text, button, column, row, scroll_to, scrolled
from roc_app.stats.estimate import Status
from roc_app.stats.measures import MEASURES


class Inspector(SceneView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.data = DataSwitch(state)
        self.overall_title = Text(bold=True, scale=TITLE)
        self.overall_summary = Text()
        self.overall = sheet(self.overall_title, self.overall_summary)
        self.auc = AucHeadline(state)
        self.editor = CutoffEditor(state)
        self.score = self.auc.score
        self.field = self.editor.field
        self.chooser = self.editor.chooser
        self.table = CutoffTable(state)
        self.measures = Measures()
        self.more = button("More measures", self._toggle_measures, "link")
        self.about = button(
            "About this cutoff",
            self._toggle_details,
            "link",
            "How it was chosen, and what to say in its defence",
        )
        for link in (self.more, self.about):
            link.setCheckable(True)
        self.sentence = Text()
        self.caveats = Text(muted=True)
        self.request = button(
            "",
            state.resample,
            "link",
            "Correct for optimism. The data are large, so resampling waits to be asked for.",
        )
        self.details = Text()
        self.details_sheet = sheet(Text("About this cutoff", bold=True), self.details)
        self.cost = CostSummary(state)
        self.subgroups = SubgroupCutoffs(state)
        self.what_if = WhatIf(state)
        links = row(self.more, None, self.about)
        links.setContentsMargins(0, CLOSE // 2, 0, CLOSE // 2)
        results = sheet(
            self.table,
            self.measures,
            links,
            self.sentence,
            self.caveats,
            self.request,
        )
        sections = (self.data, self.overall, self.auc, self.editor, results)
        further = (self.cost, self.subgroups, self.details_sheet)
        self.area = scrolled(_Sections(*sections, *further))
        # The further steps stay in sight, however much there is to read above them.
        layout = column(self.area, self.what_if, spacing=0)
        layout.setStretchFactor(self.area, 1)
        self.setLayout(layout)

    def refresh(self, scene: Scene) -> None:
        headline = scene.findings.headline
        self.overall.setVisible(headline is not None)
        if headline:
            self.overall_title.put(headline.title)
            self.overall_summary.put(headline.summary)
        self.data.show_scene(scene)
        self.auc.show_scene(scene)
        self.editor.refresh(scene)
        self.table.show_names(scene)
        main = scene.findings.terms.main_measures
        self.measures.list_measures(tuple(MEASURES) if self.more.isChecked() else main)
        self.measures.show_names(scene)
        self._show_results(scene)

    def follow_cutoff(self, scene: Scene) -> None:
        self.editor.follow_cutoff(scene)
        self._show_results(scene)

    def _show_results(self, scene: Scene) -> None:
        choice = CutoffChoice(scene.findings, scene.active)
        for part in (self.table, self.measures, self.cost, self.subgroups, self.what_if):
            part.show_scene(scene)
        self.sentence.put(in_people.per_thousand(choice))
        self.caveats.show_text(_caveats(choice))
        self.request.setText(f"What to expect in new {scene.analysis.cohort.person_noun.many}")
        is_on_request = scene.findings.status(scene.marker) is Status.ON_REQUEST
        self.request.setVisible(choice.is_from_these_data and is_on_request)
        self.details_sheet.setVisible(self.about.isChecked())
        if self.about.isChecked():
            self.details.put(_details(choice))

    def _toggle_measures(self) -> None:
        self.more.setText("Fewer measures" if self.more.isChecked() else "More measures")
        self._on_change()

    def _toggle_details(self) -> None:
        self.about.setText("Hide the details" if self.about.isChecked() else "About this cutoff")
        self._on_change()
        if self.about.isChecked():
            scroll_to(self.details_sheet)


class _Sections(QWidget):
    def __init__(self, *sections: QWidget) -> None:
        super().__init__()
        self._column = column(*sections, None, margin=APART, spacing=APART)
        self.setLayout(self._column)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A scroll bar takes the place of the right margin, so nothing moves when it appears."""
        viewport = self.parentWidget()
        if viewport and isinstance(area := viewport.parentWidget(), QScrollArea):
            taken = area.width() - self.width()
            bar = area.verticalScrollBar().sizeHint().width()
            self._column.setContentsMargins(APART, APART, max(bar - taken, 0), 0)


def _caveats(choice: CutoffChoice) -> str:
    """What nobody should read the measures without."""
    caveats = []
    if prevalence := choice.settings.prevalence:
        found = formats.percent(choice.marker.curve.prevalence)
        caveats.append(
            f"{ASSUMED} At a prevalence of {formats.short_percent(prevalence)}; "
            f"the table’s is {found}."
        )
    sensitivity = choice.cutoff.estimate("sensitivity")
    if sensitivity.low is None and (reason := sensitivity.reason):
        caveats.append(f"{upper_first(reason)}.")
    if choice.analysis.is_fitted_here(choice.marker):
        caveats.append("All these figures are optimistic, as the model was fitted to these data.")
    caveats.append(choice.not_corrected_in_words())
    return " ".join(filter(None, caveats))


def _details(choice: CutoffChoice) -> str:
    marker, cutoff = choice.marker, choice.cutoff
    cost = CutoffCost.of(choice.findings, choice.index)
    paragraphs = (
        ["" if choice.unmet_target() else choice.how_chosen()],
        [choice.interval_in_words(), choice.nearly_as_good_in_words()],
        [in_people.habitual_cutoff(marker, cutoff)],
        [in_people.rare_outcome(choice), wording.what_if(marker, choice.findings.terms)],
        [cost.in_context(), cost.caveat()] if cost else [],
        [wording.observed_cells(cutoff), wording.allowance(marker.cohort)],
    )
    texts = (" ".join(filter(None, sentences)) for sentences in paragraphs)
    return "\n\n".join(filter(None, texts))
