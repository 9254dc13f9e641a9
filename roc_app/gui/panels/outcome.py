"""The outcome, and what each of its levels counts as."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from roc_app.core import wording
from roc_app.core.cohort import NEGATIVE, NEITHER, POSITIVE, assign_levels
from roc_app.core.formats import elide, percent
from roc_app.data.levels import Level, Levels
from roc_app.errors import InputError
from roc_app.gui.state import State
from roc_app.gui.widgets import RIGHT, Choice, Text, clear, column, tip

SIDES = {POSITIVE: "positive", NEGATIVE: "negative", NEITHER: "left out"}
MOST_LEVELS = 40


class OutcomeChooser(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.column = Choice("Outcome")
        self.column.setPlaceholderText("Choose a column…")
        self.column.setToolTip(tip("The column that says who truly has the condition"))
        self.column.chosen.connect(lambda name: state.change(state.spec.with_outcome(name)))
        self.grid = QGridLayout()
        self.grid.setColumnStretch(0, 1)
        self.grid.setVerticalSpacing(3)
        self.sides: dict[Level, Choice] = {}
        self._levels: Levels | None = None
        self.summary = Text(muted=True)
        self.setLayout(
            column(Text("Outcome", bold=True), self.column, self.grid, self.summary, spacing=4)
        )
        state.changed.connect(self.refresh)

    def refresh(self) -> None:
        project, latest = self.state.project, self.state.latest
        if project is None or latest is None:
            return
        self.column.offer_names(project.table.names)
        self.column.put(project.spec.outcome)
        levels = latest.levels if latest.project.spec.outcome == project.spec.outcome else None
        if levels is not self._levels:
            self._build(levels)
        sides = self._assigned()
        for level, choice in self.sides.items():
            choice.put(sides.get(level, NEITHER if sides else None))
        summary = ""
        if levels and len(levels.levels) > MOST_LEVELS:
            summary = (
                f"It has {len(levels.levels):,} different values. An outcome has a few, such as "
                "yes and no."
            )
        elif self.state.is_current and (scene := self.state.scene()):
            curve = scene.marker.curve
            positives, negatives = curve.positives, curve.negatives
            counted = f"{positives:,} positive, {negatives:,} negative. "
            as_listed = sorted(level.rows for level in self.sides) == sorted((positives, negatives))
            summary = (
                counted * (not as_listed)
                + f"Prevalence {percent(positives / (positives + negatives))}"
                + wording.in_data(scene.analysis)
            )
        self.summary.show_text(summary)

    def focus_on_question(self) -> None:
        unanswered = (own for own in (self.column, *self.sides.values()) if own.value is None)
        if choice := next(unanswered, None):
            choice.setFocus()

    def _build(self, levels: Levels | None) -> None:
        clear(self.grid)
        self._levels, self.sides = levels, {}
        previous: QWidget = self.column
        for line, level in enumerate(
            levels.levels if levels and len(levels.levels) <= MOST_LEVELS else ()
        ):
            name, count = (
                Text(elide(level.name, 60)),
                Text(f"{level.rows:,}", muted=True, wrap=False),
            )
            name.setToolTip(tip(level.name))
            count.setToolTip("Rows")
            count.setAlignment(RIGHT)
            choice = self.sides[level] = Choice(f"{level.name} counts as", SIDES, 5)
            choice.setPlaceholderText("choose…")
            choice.chosen.connect(partial(self._choose, level))
            for position, widget in enumerate((name, count, choice)):
                self.grid.addWidget(widget, line, position)
            self.setTabOrder(previous, choice)
            previous = choice

    def _assigned(self) -> dict[Level, int]:
        levels, spec = self._levels, self.state.spec
        if levels is None:
            return {}
        with suppress(InputError):
            return assign_levels(levels, spec)
        named = (
            (levels.find(t), side)
            for side, texts in ((POSITIVE, spec.positive), (NEGATIVE, spec.negative))
            for t in texts
        )
        return {level: side for level, side in named if level}

    def _choose(self, level: Level, side: int) -> None:
        assert self._levels is not None
        sides, named = self._assigned() | {level: side}, self._levels.named
        if len(named) == 2 and level in named and side != NEITHER:
            sides[named[named[0] == level]] = POSITIVE + NEGATIVE - side
        positive, negative = (
            tuple(own.name for own in sides if sides[own] == wanted)
            for wanted in (POSITIVE, NEGATIVE)
        )
        self.state.change(replace(self.state.spec, positive=positive, negative=negative))
        self.refresh()
