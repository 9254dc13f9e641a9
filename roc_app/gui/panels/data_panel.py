"""The left panel: the file, the columns in use, and what became of the rows."""

from dataclasses import replace

from PySide6.QtWidgets import QMenu, QWidget

from roc_app.core.project import Project
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.features.subgroups import GROUP
from roc_app.gui.dialogs.model import ask_model
from roc_app.gui.dialogs.reading import show_preview
from roc_app.gui.one_line import Name
from roc_app.gui.panels.analyses import AnalysisChooser
from roc_app.gui.panels.data_files import DataFiles
from roc_app.gui.panels.design import DesignSection
from roc_app.gui.panels.notices import NoticeLine
from roc_app.gui.panels.outcome import OutcomeChooser
from roc_app.gui.panels.rows_used import RowsUsed
from roc_app.gui.panels.scores import ScoreChooser
from roc_app.gui.state import State
from roc_app.gui.state.splitting import is_measurement
from roc_app.gui.widgets import (
    APART,
    AROUND,
    CLOSE,
    Choice,
    Text,
    boxed,
    button,
    check,
    column,
    icon_button,
    row,
    scrolled,
    tip,
)

# By the number of models.
_MODEL_LINKS = {0: "Combine columns in a model…", 1: "Change the model…"}


class DataPanel(QWidget):
    def __init__(self, state: State, analysis_actions: QMenu) -> None:
        super().__init__()
        self.state = state
        self.analyses = AnalysisChooser(state, analysis_actions)
        self.file = Name()
        self.sheet = Choice("Sheet")
        self.sheet.chosen.connect(self._use_sheet)
        self.preview = icon_button(
            "table", "Preview: change how the file is read", lambda: show_preview(self, state)
        )
        self.reload = icon_button(
            "reload", "Reload: read the file again, and keep your choices", state.opening.reload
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
        self.split = button("Split them into bands…", self._split_groups, "link")
        self.design = DesignSection(state)
        self.design.toggling.connect(self.scores.keep_height)
        self.rows = RowsUsed(state)
        self.notices = NoticeLine(state)
        self._lay_out()
        state.changed.connect(self.refresh)

    def _lay_out(self) -> None:
        """Whatever a tick can change stands under the list of scores, so the list stays put."""
        file = row(self.file, self.preview, self.reload, spacing=CLOSE)
        file.setStretchFactor(self.file, 1)
        scores = column(self.scores, self.complete, self.model, spacing=CLOSE)
        scores.setStretchFactor(self.scores, 1)
        subgroups = row(Text("Subgroups", bold=True, wrap=False), self.group, spacing=APART)
        subgroups.setStretchFactor(self.group, 1)
        choices = column(
            column(self.analyses, file, self.sheet, self.files, spacing=CLOSE),
            self.outcome,
            scores,
            column(subgroups, self.split, self.design, spacing=CLOSE),
            self.rows,
            spacing=AROUND,
        )
        choices.setStretchFactor(scores, 1)
        # Takes the height that the list leaves while it holds still.
        choices.addStretch(0)
        area = scrolled(boxed(choices))

        def set_margins(_top: int, overflow: int) -> None:
            """A scroll bar takes the place of the right margin, so nothing moves sideways."""
            choices.setContentsMargins(AROUND, APART, 0 if overflow else AROUND, 0)

        set_margins(0, 0)
        area.verticalScrollBar().rangeChanged.connect(set_margins)
        # The notices are outside the part that scrolls, so they are always in sight.
        self.notices.setContentsMargins(AROUND, CLOSE, AROUND, CLOSE)
        self.setLayout(column(area, self.notices, spacing=0))

    def refresh(self) -> None:
        state = self.state
        project = self.state.project
        latest = self.state.latest
        if project is None or latest is None:
            return
        table = project.table
        self.file.put_whole(table.name)
        self.sheet.offer({name: f"Sheet: {name}" for name in table.sheets})
        self.sheet.put(project.reading.sheet if latest.is_unread else table.found.sheet)
        self.sheet.setVisible(len(table.sheets) > 1)
        self.reload.setVisible(table.origin.path is not None)
        self.group.offer_names(table.names, "none")
        self.group.put(project.spec.get(GROUP))
        self.complete.setChecked(project.spec.complete_rows)
        self.complete.setVisible(project.spec.complete_rows or latest.scores_lack_different_rows)
        self.split.setVisible(state.is_current and is_measurement(table, project.spec.get(GROUP)))
        self.model.setText(_MODEL_LINKS.get(len(project.spec.models), "Change the selected model…"))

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
