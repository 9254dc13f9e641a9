"""The inspector's 2x2 table and its measures."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.core.formats import elide
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.features.cutoff.result import CORRECTED
from roc_app.gui.state import State
from roc_app.gui.widgets import RIGHT, Text, button, column, row, tip
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.measures import HEADLINE, MEASURES

_CORRECTED_HELP = (
    "A cutoff chosen from the data flatters itself. This is what to expect in new people, from "
    "repeating the choice in each bootstrap resample."
)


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
    def __init__(self, grid: QGridLayout, name: str, help: str, *, quiet: bool = False) -> None:
        self.value = Text(bold=not quiet, wrap=False)
        self.interval = Text(muted=True, scale=0.92, wrap=False)
        self.parts = (Text(name, muted=quiet, wrap=False), self.value, self.interval)
        line = grid.rowCount()
        for position, part in enumerate(self.parts):
            part.setToolTip(tip(help))
            part.setMinimumWidth(10)
            grid.addWidget(part, line, position)
        self.value.setAlignment(RIGHT)
        self.interval.setAlignment(RIGHT)

    def set_visible(self, visible: bool) -> None:
        for part in self.parts:
            part.setVisible(visible)

    def put(self, estimate: Estimate, form: formats.Format) -> None:
        self.value.put(formats.value_of(estimate, form))
        self.interval.put(
            "no CI" if _lacks_interval(estimate) else formats.interval_of(estimate, form)
        )


class Measures(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.expanded = False
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(6)
        grid.setColumnStretch(2, 1)
        self.lines: dict[str, _Line] = {}
        self.corrected: dict[str, _Line] = {}
        for key, measure in MEASURES.items():
            name = measure.name if len(measure.name) < 16 else measure.heading
            self.lines[key] = _Line(grid, name, measure.help)
            if key not in HEADLINE:
                self.lines[key].set_visible(False)
            if key in CORRECTED:
                self.corrected[key] = _Line(grid, "   corrected", _CORRECTED_HELP, quiet=True)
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

    def _toggle(self) -> None:
        self.expanded = not self.expanded
        self.more.setText("Fewer measures" if self.expanded else "More measures")
        for key, line in self.lines.items():
            line.set_visible(self.expanded or key in HEADLINE)
        if scene := self.state.scene():
            self.show_scene(scene)

    def show_scene(self, scene: Scene) -> None:
        findings = scene.findings
        cutoff = scene.analysis.cutoffs[scene.active]
        notes = []
        for key in MEASURES if self.expanded else HEADLINE:
            estimate = cutoff.estimate(key)
            self.lines[key].put(estimate, formats.of_measure(MEASURES[key]))
            if _lacks_interval(estimate):
                notes.append(f"{estimate.reason.capitalize()}.")
            elif estimate.low is not None:
                notes.append(wording.allowance(scene.analysis.cohort))
        self.level.put(f"with {wording.interval_name(scene.analysis.spec.settings)}")
        choice = CutoffChoice(findings, scene.active)
        corrected = choice.corrected()
        refusal = choice.not_corrected_in_words()
        self.note.show_text(" ".join(filter(None, dict.fromkeys([*notes, refusal]))))
        is_chosen = scene.analysis.is_chosen(scene.active)
        status = findings.status(scene.marker)
        self.request.setVisible(is_chosen and status is Status.ON_REQUEST)
        for key, line in self.corrected.items():
            line.set_visible(is_chosen and findings.will_resample(scene.marker) and not refusal)
            if corrected:
                line.put(getattr(corrected, key), formats.percent)
            else:
                line.value.put("")
                line.interval.put(formats.STATUS_WORDS[status])
