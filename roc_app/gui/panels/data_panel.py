"""The left panel: the file, the columns in use, and what became of the rows."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from roc_app.core import wording
from roc_app.core.formats import elide
from roc_app.core.notices import Notice
from roc_app.core.project import Project
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.data.words import ROW, count_of
from roc_app.features.subgroups import GROUP
from roc_app.gui.dialogs.model import ask_model
from roc_app.gui.dialogs.reading import show_preview
from roc_app.gui.panels.analyses import AnalysisChooser
from roc_app.gui.panels.data_files import DataFiles
from roc_app.gui.panels.design import DesignSection
from roc_app.gui.panels.outcome import OutcomeChooser
from roc_app.gui.panels.scores import ScoreChooser
from roc_app.gui.state import State
from roc_app.gui.state.splitting import is_measurement
from roc_app.gui.widgets import Choice, Text, boxed, button, check, clear, column, literal, row, tip

MOST_NOTICES = 8
# By the number of models.
_MODEL_LINKS = {0: "Combine columns in a model…", 1: "Change the model…"}


class DataPanel(QWidget):
    def __init__(self, state: State, analysis_actions: QMenu) -> None:
        super().__init__()
        self.state = state
        self.analyses = AnalysisChooser(state, analysis_actions)
        self.file = Text(bold=True, scale=1.1)
        self.sheet = Choice("Sheet")
        self.sheet.chosen.connect(self._use_sheet)
        self.preview = button(
            "Preview…",
            lambda: show_preview(self, state),
            "link",
            "Change how the file is read",
        )
        self.reload = button(
            "Reload", state.opening.reload, "link", "Read the file again, and keep your choices"
        )
        self.files = DataFiles(state)
        self.outcome = OutcomeChooser(state)
        self.scores = ScoreChooser(state)
        self.complete = check(
            "Only rows with every score",
            lambda is_ticked: state.change(replace(state.spec, complete_rows=is_ticked)),
            "The scores lack different rows. This judges them all on the same ones",
        )
        self.model = button(
            "Combine columns in a model…",
            lambda: ask_model(self, state),
            "link",
            "Fit a logistic regression, and use its probability as a score",
        )
        self.group = Choice("Subgroups")
        self.group.setToolTip(tip("A curve and the measures for each level of this column"))
        self.group.chosen.connect(lambda name: state.change(state.spec.with_option(GROUP, name)))
        subgroups = row("Subgroups", self.group)
        subgroups.setStretchFactor(self.group, 1)
        self.design = DesignSection(state)
        self.split = button("Split them into bands…", self._split_groups, "link")
        self.used = Text()
        self.reasons = Text(muted=True, scale=0.92)
        self.left_out = button(
            "", state.pages.show_left_out, "link", "See these rows on the Data page"
        )
        self.assumed = Text(muted=True, scale=0.92)
        self.offers = column()
        self.notices = column()
        self._shown: list[Notice] = []
        layout = column(
            column(
                self.analyses,
                self.file,
                self.sheet,
                row(self.preview, self.reload, None, spacing=12),
                self.assumed,
                spacing=3,
            ),
            self.files,
            self.outcome,
            self.scores,
            self.complete,
            self.offers,
            self.model,
            subgroups,
            self.split,
            column(row(self.used, self.left_out), self.reasons, spacing=2),
            self.notices,
            self.design,
            margin=10,
            spacing=8,
        )
        layout.setStretchFactor(self.scores, 1)
        self.setLayout(layout)
        state.changed.connect(self.refresh)

    def refresh(self) -> None:
        state = self.state
        project = self.state.project
        latest = self.state.latest
        if project is None or latest is None:
            return
        table = project.table
        self.file.put(elide(table.name, 80))
        self.sheet.offer({name: f"Sheet: {name}" for name in table.sheets})
        self.sheet.put(project.reading.sheet if latest.is_unread else table.found.sheet)
        self.sheet.setVisible(len(table.sheets) > 1)
        self.reload.setVisible(table.origin.path is not None)
        self.assumed.show_text(latest.assumed.holding_in(project.spec, table).sentence)
        self.group.offer_names(table.names, "none")
        self.group.put(project.spec.get(GROUP))
        self.complete.setChecked(project.spec.complete_rows)
        self.complete.setVisible(project.spec.complete_rows or latest.scores_lack_different_rows)
        self.split.setVisible(state.is_current and is_measurement(table, project.spec.get(GROUP)))
        self.model.setText(_MODEL_LINKS.get(len(project.spec.models), "Change the selected model…"))
        scene = state.scene() if state.is_current else None
        marker = scene.marker if scene else None
        data_name = scene.analysis.data_name if scene else ""
        used = (table.row_noun or ROW).counted(len(table))
        if marker:
            used = wording.rows_used(marker)
        self.used.put(f"{used} in {data_name}" if data_name else used)
        self.left_out.setVisible(bool(marker and marker.excluded))
        self.left_out.setText(f"{marker.excluded:,} left out ›" if marker else "")
        self.reasons.show_text("\n".join(wording.accounting(marker)) if marker else "")
        if latest.notices != self._shown:
            self._shown = latest.notices
            self._show_notices(latest.notices)

    def _show_notices(self, notices: list[Notice]) -> None:
        clear(self.offers)
        clear(self.notices)
        # Notices that offer a remedy come first, right under the scores.
        notices = sorted(notices, key=lambda notice: not notice.offers)
        for notice in notices[:MOST_NOTICES]:
            box = column(Text(notice.text, scale=0.92), margin=7, spacing=3)
            for offer in notice.offers:
                accept = partial(self.state.take_up, partial(self.state.edit, offer.change))
                box.addWidget(button(literal(offer.label), accept, "link"))
            (self.offers if notice.offers else self.notices).addWidget(boxed(box, "note"))
        if rest := notices[MOST_NOTICES:]:
            more = Text(f"and {count_of(len(rest), 'more notice')}", muted=True)
            more.setToolTip("".join(tip(notice.text) for notice in rest))
            self.notices.addWidget(more)

    def _split_groups(self) -> None:
        self.state.pages.offer_split(self.group.value, "group")

    def _use_sheet(self, name: str) -> None:
        def on_sheet(project: Project) -> Project:
            # The columns of cases and controls belong to the old sheet.
            steps = [step for step in project.steps if not isinstance(step, Stack)]
            return project.with_steps(steps).with_reading(
                sheet=name, header_row=None, cell_range=None
            )

        self.state.edit(on_sheet)
