"""The inspector's 2x2 table and its measures."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QWidget

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.core.formats import elide
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.gui.state import State
from roc_app.gui.widgets import RIGHT, Text, button, column, row, tip
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.measures import HEADLINE, MEASURES, Measure
from roc_app.stats.terms import Terms

_CORRECTED_HELP = (
    "A cutoff chosen from the data flatters itself. This is what to expect in new people, from "
    "repeating the choice in each bootstrap resample."
)
_APPARENT_HELP = "As counted in the same data that chose the cutoff."


class TwoByTwo(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        self.headings = [Text(muted=True), Text(muted=True)]
        for position, (heading, name) in enumerate(
            zip(self.headings, ("Flagged", "Cleared"), strict=True), 1
        ):
            heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(heading, 0, position)
            grid.addWidget(Text(name, muted=True, wrap=False), position, 0)
            grid.setColumnStretch(position, 1)
        self.cells = {}
        for position, (cell, name) in enumerate(wording.CELL_NAMES.items()):
            cell_button = self.cells[cell] = button(
                "", partial(state.selection.list_rows, cell), "cell", f"{name}. Click to list them."
            )
            cell_button.setProperty("right", cell.startswith("t"))
            cell_button.setCursor(Qt.CursorShape.PointingHandCursor)
            cell_button.setMinimumWidth(60)
            grid.addWidget(cell_button, 1 + position // 2, 1 + position % 2)
        self.observed = Text(muted=True, scale=0.92)
        grid.addWidget(self.observed, 3, 0, 1, 3)

    def show_scene(self, scene: Scene) -> None:
        cohort = scene.analysis.cohort
        cutoff = scene.analysis.cutoffs[scene.active]
        for heading, name in zip(
            self.headings, (cohort.positive_name, cohort.negative_name), strict=True
        ):
            heading.put(elide(name, 26))
        for cell, cell_button in self.cells.items():
            total = getattr(cutoff, cell)
            text = formats.of_totals(cutoff.curve)(total)
            cell_button.setText(f"{cell.upper()}  {text}" if total < 10**7 else text)
            name = wording.weighted(scene.marker, wording.CELL_NAMES[cell])
            cell_button.setAccessibleName(f"{text} {name}")
        self.observed.show_text(wording.observed_cells(cutoff))


def _lacks_interval(estimate: Estimate) -> bool:
    return estimate.value is not None and estimate.low is None


class _Line:
    """A measure. The interval belongs to the figure in bold."""

    def __init__(self, grid: QGridLayout, measure: Measure) -> None:
        self.form = formats.of_measure(measure)
        self.value = Text(bold=True, wrap=False)
        self.corrected = Text(bold=True, wrap=False)
        self.interval = Text(muted=True, scale=0.92)
        self.measure = measure
        self.name = Text(wrap=False)
        self.parts = (self.name, self.value, self.corrected, self.interval)
        line = grid.rowCount()
        for position, part in enumerate(self.parts):
            part.setMinimumWidth(10)
            grid.addWidget(part, line, position)
        for part in (self.value, self.corrected, self.interval):
            part.setAlignment(RIGHT)

    def reword(self, terms: Terms) -> None:
        name = terms.say(self.measure.name)
        self.name.put(name if len(name) < 15 else terms.say(self.measure.heading))
        for part in self.parts:
            part.setToolTip(tip(terms.say(self.measure.help)))

    def arrange(self, *, visible: bool, corrects: bool) -> None:
        for part in self.parts:
            part.setVisible(visible and (corrects or part is not self.corrected))
        font = self.value.font()
        font.setBold(not corrects)
        self.value.setFont(font)
        roles = QPalette.ColorRole
        self.value.setForegroundRole(roles.PlaceholderText if corrects else roles.WindowText)

    def put_interval(self, estimate: Estimate) -> None:
        lacks_interval = _lacks_interval(estimate)
        self.interval.put("no CI" if lacks_interval else formats.interval_of(estimate, self.form))


def _heading(text: str, help: str) -> Text:
    heading = Text(text, muted=True, scale=0.85, wrap=False)
    heading.setToolTip(tip(help))
    heading.setAlignment(RIGHT)
    return heading


class Measures(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.expanded = False
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(6)
        grid.setColumnStretch(3, 1)
        self.headings = [
            _heading("Apparent", _APPARENT_HELP),
            _heading("Corrected", _CORRECTED_HELP),
        ]
        # The first reaches over the names, so that it does not widen its column.
        grid.addWidget(self.headings[0], 0, 0, 1, 2)
        grid.addWidget(self.headings[1], 0, 2)
        self.lines = {key: _Line(grid, measure) for key, measure in MEASURES.items()}
        for line in self.lines.values():
            state.follow_terms(line.reword)
        # Whether the corrected figures lead.
        self.corrects = False
        self.more = button("More measures", self._toggle, "link")
        self.request = button(
            "Correct for optimism",
            state.resample,
            "link",
            "The data are large, so resampling waits to be asked for",
        )
        self.level = Text(muted=True, scale=0.92, wrap=False)
        # What the study design does to the intervals, and why any is missing.
        self.note = Text(muted=True, scale=0.92)
        self.setLayout(
            column(grid, row(self.more, None, self.level), self.note, self.request, spacing=2)
        )
        self._arrange()

    def _toggle(self) -> None:
        self.expanded = not self.expanded
        self.more.setText("Fewer measures" if self.expanded else "More measures")
        self._arrange()
        if scene := self.state.scene():
            self.show_scene(scene)

    def _arrange(self) -> None:
        for heading in self.headings:
            heading.setVisible(self.corrects)
        for key, line in self.lines.items():
            line.arrange(visible=self.expanded or key in HEADLINE, corrects=self.corrects)

    def show_scene(self, scene: Scene) -> None:
        findings = scene.findings
        choice = CutoffChoice(findings, scene.active)
        corrected = choice.corrected()
        refusal = choice.not_corrected_in_words()
        status = findings.status(scene.marker)
        corrects = (
            choice.is_from_these_data and findings.will_resample(scene.marker) and not refusal
        )
        if corrects != self.corrects:
            self.corrects = corrects
            self._arrange()
        notes = []
        for key in MEASURES if self.expanded else HEADLINE:
            line = self.lines[key]
            leading = choice.cutoff.estimate(key)
            line.value.put(formats.value_of(leading, line.form))
            if corrects:
                leading = corrected.estimate(key) if corrected else Estimate(None, status=status)
                line.corrected.put(formats.value_of(leading, line.form) if corrected else "")
            line.put_interval(leading)
            if _lacks_interval(leading):
                notes.append(f"{leading.reason.capitalize()}.")
            elif leading.low is not None:
                notes.append(wording.allowance(scene.analysis.cohort))
        notes.append(refusal)
        self.note.show_text(" ".join(filter(None, dict.fromkeys(notes))))
        self.level.put(f"with {wording.interval_name(scene.analysis.spec.settings)}")
        self.request.setVisible(choice.is_from_these_data and status is Status.ON_REQUEST)
