"""The left panel: the file, the columns in use, and what became of the rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFormLayout, QMenu, QVBoxLayout, QWidget

from roc_app.core import wording
from roc_app.core.formats import elide
from roc_app.core.notices import Notice
from roc_app.core.project import Project
from roc_app.core.row_lists import LEFT_OUT
from roc_app.core.steps.stack import Stack
from roc_app.data.words import count_of
from roc_app.errors import InputError
from roc_app.features.subgroups import GROUP
from roc_app.gui.dialogs.classes import ask_classes, has_classes
from roc_app.gui.dialogs.predictors import ask_model
from roc_app.gui.dialogs.reading import READING_CHOICES, show_preview
from roc_app.gui.dialogs.word_order import ask_order
from roc_app.gui.panels.analyses import AnalysisChooser
from roc_app.gui.panels.data_files import DataFiles
from roc_app.gui.panels.outcome import OutcomeChooser
from roc_app.gui.panels.scores import ScoreChooser
from roc_app.gui.state import State
from roc_app.gui.widgets import Choice, Text, boxed, button, clear, column, literal, row, tip

_AT_OUTCOME = ("outcome", "positive", "negative", "levels")
MOST_NOTICES = 8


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
            "See the rows, and change how the file is read",
        )
        self.reload = button(
            "Reload", state.opening.reload, "link", "Read the file again, and keep your choices"
        )
        self.files = DataFiles(state)
        self.outcome = OutcomeChooser(state)
        self.scores = ScoreChooser(state)
        self.model = button(
            "Combine columns in a model…",
            lambda: ask_model(self, state),
            "link",
            "Fit a logistic regression, and use its probability as a score",
        )
        self.group = Choice("Subgroups")
        self.weight = Choice("Counts")
        self.group.setToolTip(tip("A curve and the measures for each level of this column"))
        self.weight.setToolTip(tip("A column that says how many people each row stands for"))
        self.group.chosen.connect(lambda name: state.change(state.spec.with_option(GROUP, name)))
        self.weight.chosen.connect(lambda name: state.change(replace(state.spec, weight=name)))
        form = QFormLayout()
        form.setVerticalSpacing(4)
        form.addRow("Subgroups", self.group)
        form.addRow("Counts", self.weight)
        self.used = Text()
        self.reasons = Text(muted=True, scale=0.92)
        self.left_out = button(
            "", lambda: state.selection.list_rows(LEFT_OUT), "link", "List these rows"
        )
        self.assumed = Text(muted=True, scale=0.92)
        # Where a problem can be shown: under the control that causes it.
        self.places = {name: column() for name in ("file", "outcome", "score")}
        self.offers = column()
        self.notices = column()
        self._shown: tuple[object, ...] = ()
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
            self.places["file"],
            self.outcome,
            self.places["outcome"],
            self.scores,
            self.places["score"],
            self.offers,
            self.model,
            form,
            column(row(self.used, self.left_out), self.reasons, spacing=2),
            self.notices,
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
        self.sheet.put(table.found.sheet)
        self.sheet.setVisible(len(table.sheets) > 1)
        self.reload.setVisible(table.origin.path is not None)
        self.assumed.show_text(latest.assumed)
        for choice, value in (
            (self.group, project.spec.get(GROUP)),
            (self.weight, project.spec.weight),
        ):
            choice.offer_names(table.names, "none")
            choice.put(value)
        self.model.setText(
            "Change the model…" if project.spec.predictors else "Combine columns in a model…"
        )
        scene = state.scene() if state.is_current else None
        marker = scene.marker if scene else None
        data_name = scene.analysis.data_name if scene else ""
        used = f"{count_of(marker.used, 'row')} used" if marker else count_of(len(table), "row")
        self.used.put(f"{used} in {data_name}" if data_name else used)
        self.left_out.setVisible(bool(marker and marker.excluded))
        self.left_out.setText(f"{marker.excluded:,} left out ›" if marker else "")
        self.reasons.show_text("\n".join(wording.accounting(marker)) if marker else "")
        shown = (latest.problem, latest.notices)
        if shown != self._shown:
            self._shown = shown
            self._show_problem(latest.problem)
            self._show_notices(latest.notices)

    def _show_problem(self, problem: InputError | None) -> None:
        for place in self.places.values():
            clear(place)
        if problem is None:
            return
        choice = problem.choice
        question = self.state.question
        box = column(Text(question or str(problem)), margin=7, spacing=3)
        self._add_ways_forward(box, problem, unanswered=question is not None)
        if choice in READING_CHOICES:
            where = "file"
        elif choice in _AT_OUTCOME:
            where = "outcome"
        else:
            where = "score"
        self.places[where].addWidget(boxed(box, "question" if question else "problem"))

    def _add_ways_forward(self, box: QVBoxLayout, problem: InputError, unanswered: bool) -> None:
        state = self.state
        spec = self.state.spec
        choice = problem.choice
        names = state.latest.levels.names if state.latest and state.latest.levels else []
        ways: dict[str, Callable[[], object]] = {}
        if choice == "decimal":
            for text, mark in (("Decimal point: 1,234.5", "."), ("Decimal comma: 1.234,5", ",")):
                ways[text] = partial(state.edit, partial(Project.with_reading, decimal=mark))
        elif choice == "order" and problem.column:
            ways["Put the words in order…"] = partial(ask_order, self, state, problem.column)
        elif choice == "beyond_limit":
            for text, how in (("Take the extreme value", "extreme"), ("Leave them out", "omit")):
                ways[text] = partial(state.change, replace(spec, beyond_limit=how))
        elif choice == "model":
            ways["Change the model…"] = partial(ask_model, self, state)
        elif choice == "validation":
            ways["Drop the validation"] = partial(state.change, replace(spec, validation=None))
        elif choice == "outcome" and unanswered:
            ways["My groups are in separate columns…"] = partial(show_preview, self, state)
        elif (
            choice == "score"
            and unanswered
            and state.project
            and len(state.project.table.columns) > 3
        ):
            ways["Rank all the columns"] = state.use_best_marker
        elif choice == "positive" and len(names) == len({elide(n, 26) for n in names}) == 2:
            for name, other in (names, names[::-1]):
                ways[literal(f"“{elide(name, 26)}”")] = partial(
                    state.change, replace(spec, positive=(name,), negative=(other,))
                )
        elif choice in ("positive", "negative") and has_classes(state):
            ways["I have a probability for each class…"] = partial(ask_classes, self, state)
        elif choice in READING_CHOICES:
            ways["Change how it is read…"] = partial(show_preview, self, state)
        for text, action in ways.items():
            box.addWidget(button(text, action, "link"))

    def _show_notices(self, notices: list[Notice]) -> None:
        clear(self.offers)
        clear(self.notices)
        # Notices that offer a remedy come first, right under the scores.
        notices = sorted(notices, key=lambda notice: not notice.offers)
        for notice in notices[:MOST_NOTICES]:
            box = column(Text(notice.text, scale=0.92), margin=7, spacing=3)
            for offer in notice.offers:
                accept = partial(self.state.edit, offer.change)
                box.addWidget(button(literal(offer.label), accept, "link"))
            (self.offers if notice.offers else self.notices).addWidget(boxed(box, "note"))
        if rest := notices[MOST_NOTICES:]:
            more = Text(f"and {count_of(len(rest), 'more notice')}", muted=True)
            more.setToolTip("".join(tip(notice.text) for notice in rest))
            self.notices.addWidget(more)

    def _use_sheet(self, name: str) -> None:
        def on_sheet(project: Project) -> Project:
            # The columns of cases and controls belong to the old sheet.
            steps = [step for step in project.steps if not isinstance(step, Stack)]
            return project.with_steps(steps).with_reading(sheet=name, header_row=None)

        self.state.edit(on_sheet)
