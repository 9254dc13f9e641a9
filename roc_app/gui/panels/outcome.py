"""The outcome, and what each of its levels counts as."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from roc_app.core.cohort import NEGATIVE, NEITHER, POSITIVE, assign_levels
from roc_app.core.column_roles import as_outcome
from roc_app.core.formats import elide
from roc_app.data.levels import Level, Levels
from roc_app.errors import InputError
from roc_app.gui.column_search import SEARCH_FROM, ColumnChoice
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, CLOSE, RIGHT, Choice, Text, clear, column, tip

SIDES = {POSITIVE: "positive", NEGATIVE: "negative", NEITHER: "left out"}
COMPETES = 2
# With follow-up time, a level says how it ended, and none can be left out without bias.
ENDINGS = {POSITIVE: "event", NEGATIVE: "censored", COMPETES: "competing"}
MOST_LEVELS = 40


class OutcomeChooser(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.column = ColumnChoice("Outcome")
        self.column.setToolTip(tip("The column that says who truly has the condition"))
        self.column.chosen.connect(lambda name: state.change(as_outcome(state.spec, name)))
        self.grid = QGridLayout()
        self.grid.setColumnStretch(0, 1)
        self.grid.setVerticalSpacing(CLOSE)
        self.grid.setHorizontalSpacing(APART)
        self.sides: dict[Level, Choice] = {}
        self._levels: Levels | None = None
        self.problem = Text(muted=True)
        self.setLayout(
            column(Text("Outcome", bold=True), self.column, self.grid, self.problem, spacing=CLOSE)
        )
        state.changed.connect(self.refresh)

    def refresh(self) -> None:
        project = self.state.project
        latest = self.state.latest
        if project is None or latest is None:
            return
        self.column.set_searchable(len(project.table.columns) > SEARCH_FROM)
        self.column.offer_columns(project.table, project.spec.outcome)
        levels = latest.levels if latest.project.spec.outcome == project.spec.outcome else None
        if levels is not self._levels:
            self._build(levels)
        sides = self._assigned()
        for level, choice in self.sides.items():
            choice.offer(ENDINGS if project.spec.design.time else SIDES)
            choice.put(sides.get(level, NEITHER if sides else None))
        count = len(levels.levels) if levels else 0
        too_many = f"It has {count:,} different values. An outcome has a few, such as yes and no."
        self.problem.show_text(too_many if count > MOST_LEVELS else "")

    def _build(self, levels: Levels | None) -> None:
        clear(self.grid)
        self._levels = levels
        self.sides = {}
        listed = levels.levels if levels and len(levels.levels) <= MOST_LEVELS else ()
        for line, level in enumerate(listed):
            name = Text(elide(level.name, 60))
            count = Text(f"{level.rows:,}", muted=True, wrap=False)
            name.setToolTip(tip(level.name))
            count.setToolTip("Rows")
            count.setAlignment(RIGHT)
            choice = self.sides[level] = Choice(f"{level.name} counts as", SIDES, 7)
            choice.setPlaceholderText("choose…")
            choice.chosen.connect(partial(self._choose, level))
            for position, widget in enumerate((name, count, choice)):
                self.grid.addWidget(widget, line, position)

    def _assigned(self) -> dict[Level, int]:
        levels = self._levels
        spec = self.state.spec
        if levels is None:
            return {}
        competing = dict.fromkeys(filter(None, map(levels.find, spec.design.competing)), COMPETES)
        with suppress(InputError):
            return assign_levels(levels, spec) | competing
        # The choice is not complete yet, so only the levels that it names have a side.
        positive = dict.fromkeys(filter(None, map(levels.find, spec.positive)), POSITIVE)
        negative = dict.fromkeys(filter(None, map(levels.find, spec.negative)), NEGATIVE)
        return positive | negative | competing

    def _choose(self, level: Level, side: int) -> None:
        assert self._levels is not None
        sides = self._assigned() | {level: side}
        named = self._levels.named
        if len(named) == 2 and level in named and side in (POSITIVE, NEGATIVE):
            other = named[1] if level == named[0] else named[0]
            sides[other] = NEGATIVE if side == POSITIVE else POSITIVE

        def names_on(wanted: int) -> tuple[str, ...]:
            return tuple(chosen.name for chosen in sides if sides[chosen] == wanted)

        spec = replace(self.state.spec, positive=names_on(POSITIVE), negative=names_on(NEGATIVE))
        self.state.change(spec.with_design(competing=names_on(COMPETES)))
        self.refresh()
