"""Locking the cutoff, and choosing the data to try it on."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from roc_app.core.formats import elide
from roc_app.core.holdout import likely_test_level, marked_test_rows
from roc_app.core.spec import Holdout, RandomHoldout, SecondFile
from roc_app.data.levels import read_levels
from roc_app.data.options import ReadOptions
from roc_app.data.words import PERSON, ROW, quoted
from roc_app.gui.dialogs import files
from roc_app.gui.dialogs.base import Dialog, form
from roc_app.gui.dialogs.reading import data_folder
from roc_app.gui.state import State
from roc_app.gui.widgets import (
    APART,
    AROUND,
    Choice,
    Number,
    Part,
    Text,
    boxed,
    button,
    column,
    literal,
    row,
    tip,
)

USUAL_SHARE = 0.3
LARGEST_SEED = 2**32 - 1


class Validation(Dialog):
    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, "Lock and validate")
        assert state.project is not None
        self.state = state
        self.table = state.project.table
        self.column = Choice("Column")
        self.level = Choice("Level that marks the validation rows")
        self.column.setPlaceholderText("choose…")
        in_use = set(state.spec.columns)
        self.column.offer_names([name for name in self.table.names if name not in in_use])
        self.column.put(None)
        self.column.chosen.connect(self._list_levels)
        self.file = button("Choose a file…", self._use_file)
        self.sheet = Choice("Sheet with the validation rows")
        self.sheet.setPlaceholderText("or another sheet…")
        self.sheet.offer_names(
            [name for name in self.table.sheets if name != self.table.found.sheet]
        )
        self.sheet.put(None)
        self.sheet.chosen.connect(lambda name: self._lock_on(self.table.origin.path, name))
        if not self.sheet.values:
            self.sheet.hide()
        sources = row(self.file, self.sheet, None)
        held = column()
        # A file that a step brings in is part of these data.
        in_steps = {file.without_folder() for file in state.project.step_files}
        for file in state.project.file.further:
            if file in in_steps:
                continue
            name = f"{file.path}, {file.reading.sheet}" if file.reading.sheet else file.path
            use_held = partial(self._lock_on, Path(file.path), file.reading.sheet)
            held.addWidget(button(literal(f"Use the project’s “{elide(name, 40)}”"), use_held))
        self.share = Number("Proportion to hold out", 1, 99, decimals=1, suffix="%", step=5)
        self.share.put(USUAL_SHARE)
        self.seed = Number("Seed of the draw", 0, LARGEST_SEED, decimals=0)
        self.seed.put(state.spec.settings.seed)
        draw = button("Draw and validate", self._use_share)
        self.finished.connect(lambda: state.tasks.drop("levels"))
        people = (self.table.row_noun or PERSON).many
        rows = (self.table.row_noun or ROW).many
        about_holding_out = (
            f"That part is held out: the cutoff is chosen, and any model is fitted, on the other "
            f"{rows}. The same seed always draws the same part."
        )
        if picked := state.picked_scores():
            about_holding_out += (
                f" All the {rows} helped to pick {quoted(picked)}, so none can validate that. The "
                "best marker of a new ranking, without those held out, takes its place."
            )
        self.later = QCheckBox(f"Hold the {rows} out now, and let me choose the cutoff first")
        self.later.setToolTip(tip("They are in no result until you lock the cutoff"))

        def name_the_buttons(is_later: bool) -> None:
            draw.setText("Draw and hold out" if is_later else "Draw and validate")
            self.primary.setText(f"{'Hold out' if is_later else 'Validate on'} these {rows}")

        last = column(self.later, spacing=APART)
        if state.spec != state.spec.without_picked_cutoffs():
            self.later.setChecked(True)
            about_picks = (
                f"Zones, and cutoffs that you picked by hand, have seen all the {rows}. Holding "
                "some out ends them, so that you can pick them again from the rest."
            )
            last.addWidget(Text(about_picks, muted=True))
        self.lay_out(
            Text(f"The cutoff stays fixed while it is tried on other {people}."),
            _way("In a second file with the same column names", held, sources),
            _way(
                "Or in a random part of this file",
                Text(about_holding_out, muted=True),
                row("Proportion", self.share, "Seed", self.seed, None, draw, spacing=APART),
            ),
            _way(
                f"Or in marked {rows} of this file, held out likewise",
                form(("Where the column", self.column), ("is", self.level)),
            ),
            last,
            action=f"Validate on these {rows}",
            apply=self._use_rows,
        )
        self.later.toggled.connect(name_the_buttons)
        name_the_buttons(self.later.isChecked())
        # It is the button of the last way only. The others have their own.
        self.primary.setEnabled(False)
        self.file.setFocus()
        if marked := marked_test_rows(self.table):
            self._suggest(marked.column)

    def _suggest(self, name: str) -> None:
        if name in self.column.values:
            self.column.put(name)
            self._list_levels(name)
            self.level.setFocus()

    def _list_levels(self, name: str) -> None:
        table = self.table
        self.level.offer({})
        self.primary.setEnabled(False)
        self.error.hide()
        self.state.tasks.start(
            "levels",
            "Reading the column",
            lambda _: read_levels(table, table.column(name)).names,
            self._offer_levels,
            lambda error: self.error.show_text(str(error)),
        )

    def _offer_levels(self, names: list[str]) -> None:
        self.level.offer_names(names)
        self.level.put(likely_test_level(names) or next(reversed(names), None))
        self.primary.setEnabled(bool(names))

    def _use_rows(self) -> None:
        self.state.hold_out(Holdout(self.column.value, self.level.value, self.later.isChecked()))

    def _use_share(self) -> None:
        self.state.hold_out(
            RandomHoldout(self.share.number, int(self.seed.number), self.later.isChecked())
        )
        self.accept()

    def _use_file(self) -> None:
        if path := files.ask_open(self, "Validation file", data_folder(self.state)):
            self._lock_on(path.resolve())

    def _lock_on(self, path: Path | None, sheet: str | None = None) -> None:
        if path is not None:
            reading = ReadOptions(sheet=sheet)
            self.state.change(replace(self.state.spec, validation=SecondFile(str(path), reading)))
            self.accept()


def _way(title: str, *parts: Part) -> QWidget:
    return boxed(column(Text(title, bold=True), *parts, margin=AROUND, spacing=APART), "group")


def ask_validation(parent: QWidget, state: State) -> None:
    """Rows that are already held out are the answer."""
    if state.spec.holdout:
        state.change(state.spec.with_lock(True))
    else:
        Validation(parent, state)
