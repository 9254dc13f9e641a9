"""The inspector's measures: what to expect in new people, beside what the 2x2 table gives."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.gui.one_line import OneLine
from roc_app.gui.panels.parts import NO_VALUE, WAITING
from roc_app.gui.widgets import APART, CLOSE, RIGHT, SMALL, Text, tip
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES, Measure
from roc_app.stats.terms import Terms

ASSUMED = "*"
_LONGEST_NAME = 14
_EXPECTED_HELP = (
    "Corrected for optimism. A cutoff or a score that was chosen from the data does best in those "
    "data, so the choice was repeated in each bootstrap resample, and the gain taken off."
)
_APPARENT_HELP = (
    "The apparent figures: those of the table above. The same data made the choice, so they are "
    "optimistic."
)
_COUNTED_HELP = "The figures of the table above."
# The shares of the width that go to the leading figure, its interval, and the table's figure.
_STRETCHES = {1: 25, 2: 48, 3: 27}
_SEEN = 3


class _Line:
    """A measure. The interval belongs to the figure in bold."""

    def __init__(self, grid: QGridLayout, line: int, measure: Measure) -> None:
        self.measure = measure
        self.form = formats.of_measure(measure)
        self.name = Text(wrap=False)
        self.value = OneLine(bold=True)
        self.interval = OneLine(scale=SMALL)
        # The table's own figure, where another leads.
        self.seen = OneLine(muted=True)
        self.parts = (self.name, self.value, self.interval, self.seen)
        for position, part in enumerate(self.parts):
            grid.addWidget(part, line, position)
        self.name.setContentsMargins(0, 0, APART, 0)
        self.interval.setContentsMargins(CLOSE, 0, CLOSE, 0)
        for part in self.parts:
            part.setMinimumHeight(self.name.fontMetrics().height() + CLOSE // 2)
        self.value.setAlignment(RIGHT)
        self.interval.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.seen.setAlignment(RIGHT)

    def put_name(self, terms: Terms, *, has_prevalence: bool) -> None:
        name = terms.say(self.measure.name)
        if len(name) > _LONGEST_NAME:
            name = terms.say(self.measure.heading)
        is_assumed = has_prevalence and self.measure.follows_prevalence
        self.name.put(name + ASSUMED if is_assumed else name)
        self.name.setToolTip(tip(terms.say(self.measure.help)))

    def put(self, leading: Estimate, seen: Estimate | None, *, is_waiting: bool) -> None:
        self.value.put(WAITING if is_waiting else self._text(leading))
        lacks_interval = leading.value is not None and leading.low is None
        interval = formats.interval_of(leading, self.form)
        self.interval.put("no CI" if lacks_interval else interval)
        self.interval.setToolTip(tip(interval))
        self.seen.put("" if seen is None else self._text(seen))

    def _text(self, estimate: Estimate) -> str:
        return NO_VALUE if estimate.value is None else self.form(estimate.value)


class Measures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, CLOSE, 0, 0)
        grid.setSpacing(0)
        # A tint holds the leading figures and their intervals together, under one heading.
        self._band = QFrame()
        self._band.setObjectName("leading")
        # A span of -1 reaches to the last line, however many there come to be.
        grid.addWidget(self._band, 0, 1, -1, 2)
        self.heading = Text(scale=SMALL, wrap=False)
        self.heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.heading.setContentsMargins(0, CLOSE // 2, 0, CLOSE // 2)
        self.seen_heading = Text(muted=True, scale=SMALL, wrap=False)
        self.seen_heading.setAlignment(RIGHT)
        self.seen_heading.setToolTip(tip(_APPARENT_HELP))
        for heading, position, span in ((self.heading, 1, 2), (self.seen_heading, 3, 1)):
            heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(heading, 0, position, 1, span)
        for position, stretch in _STRETCHES.items():
            grid.setColumnStretch(position, stretch)
        self.lines: dict[str, _Line] = {}
        self._shown: tuple[str, ...] = ()
        self._figures_of: tuple[object, ...] = ()

    def _add_lines(self, keys: tuple[str, ...]) -> None:
        for key in keys:
            if key not in self.lines:
                self.lines[key] = _Line(self._grid, len(self.lines) + 1, MEASURES[key])

    def list_measures(self, keys: tuple[str, ...]) -> None:
        self._shown = keys
        self._add_lines(self._shown)
        for key, line in self.lines.items():
            for part in line.parts:
                part.setVisible(key in self._shown)

    def show_names(self, scene: Scene) -> None:
        has_prevalence = scene.analysis.spec.settings.prevalence is not None
        for line in self.lines.values():
            line.put_name(scene.findings.terms, has_prevalence=has_prevalence)

    def show_scene(self, scene: Scene) -> None:
        choice = CutoffChoice(scene.findings, scene.active)
        corrects, corrected = choice.will_be_corrected(), choice.corrected()
        self._show_headings(choice, corrects=corrects)
        # With a study design the intervals are slow, and most changes leave them as they are.
        figures_of = (choice.cutoff, corrected, corrects, self._shown)
        if figures_of == self._figures_of:
            return
        self._figures_of = figures_of
        is_waiting = corrects and not corrected
        for key in self._shown:
            seen = choice.cutoff.estimate(key) if corrects else None
            self.lines[key].put(choice.leading(key), seen, is_waiting=is_waiting)

    def _show_headings(self, choice: CutoffChoice, *, corrects: bool) -> None:
        interval = wording.interval_name(choice.settings)
        if corrects:
            noun = formats.elide(choice.marker.cohort.person_noun.many, 12)
            text, help = f"Expected in new\n{noun} ({interval})", _EXPECTED_HELP
        elif choice.is_optimistic:
            text, help = f"Seen in the table\n(optimistic; {interval})", _APPARENT_HELP
        else:
            text, help = f"Seen in the table\n({interval})", _COUNTED_HELP
        self.heading.put(text)
        self.heading.setToolTip(tip(help))
        self.seen_heading.put("Seen in\nthe table" if corrects else "")
        # An empty column gives its room to the others.
        self._grid.setColumnStretch(_SEEN, _STRETCHES[_SEEN] if corrects else 0)
