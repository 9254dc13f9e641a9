"""The Study design section of the data panel. It stays folded until it is wanted."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from roc_app.core.formats import elide
from roc_app.core.holdout import marked_test_rows
from roc_app.core.spec import Holdout, Spec
from roc_app.data.table import Table
from roc_app.data.words import count_of
from roc_app.features.adjusted import ADJUST_FOR
from roc_app.features.against_readers import READER_SCORE
from roc_app.features.binormal import SMOOTH
from roc_app.features.folds import FOLD
from roc_app.gui.dialogs.validation import ask_validation
from roc_app.gui.state import State
from roc_app.gui.widgets import CLOSE, SMALL, Text, button, column, literal, scroll_to, tip

if TYPE_CHECKING:
    from roc_app.gui.panels.design_choices import DesignChoices


def summary(spec: Spec) -> str:
    """What is in force, for while the section is folded."""
    design = spec.design
    columns = {
        "Rows grouped by": None if design.reader else design.cluster,
        "Follow-up time in": design.time,
        "Readers in": design.reader,
        "Folds in": spec.get(FOLD),
        "Sampling weights in": design.sampling_weight,
        "Strata in": design.strata,
        "Counts in": spec.weight,
        "Adjusted for": spec.get(ADJUST_FOR),
    }
    parts = [f"{words} “{elide(name, 30)}”." for words, name in columns.items() if name]
    if spec.holdout:
        parts.append("Validation data are held out.")
    if readers := spec.get(READER_SCORE):
        parts.append(f"Against {count_of(len(readers), 'reader')}.")
    if spec.get(SMOOTH):
        parts.append("Smoothed.")
    return " ".join(parts)


class DesignSection(QWidget):
    # With whether it opens, before its height changes.
    toggling = Signal(bool)

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.heading = QToolButton()
        self.heading.setText("Study design")
        self.heading.setObjectName("section")
        self.heading.setCheckable(True)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setToolTip(
            tip(
                "A hold-out, rows of one patient, follow-up time, readers, folds, weights or counts"
            )
        )
        self.heading.toggled.connect(self.toggling)
        self.heading.toggled.connect(self.refresh)
        self.heading.toggled.connect(lambda: scroll_to(self))
        self.summary = Text(muted=True, scale=SMALL)
        self.choices: DesignChoices | None = None
        self.offer = button("", lambda: ask_validation(self, state), "link")
        self.end = button(
            "End the hold-out",
            lambda: state.change(replace(state.spec, validation=None)),
            "link",
            "Use all the rows. Those that are held out can then validate nothing that you choose",
        )
        self._table: Table | None = None
        self._marked: Holdout | None = None
        self._layout = column(self.heading, self.summary, self.offer, self.end, spacing=CLOSE)
        self.setLayout(self._layout)
        state.changed.connect(self.refresh)

    def refresh(self) -> None:
        is_open = self.heading.isChecked()
        self.heading.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self.summary.show_text("" if is_open else summary(self.state.spec))
        self._offer_test_rows(is_open)
        spec = self.state.spec
        self.end.setVisible(spec.validates_later or (is_open and spec.holdout is not None))
        if is_open and self.choices is None:
            # Imported here, so that a plain study's curves do not wait for it.
            from roc_app.gui.panels.design_choices import DesignChoices

            self.choices = DesignChoices(self.state)
            self._layout.addWidget(self.choices)
        if self.choices is not None:
            self.choices.setVisible(is_open)
            if is_open and self.state.project is not None:
                self.choices.refresh(self.state.project.table)

    def _offer_test_rows(self, is_open: bool) -> None:
        project, spec = self.state.project, self.state.spec
        if project is not None and project.table is not self._table:
            self._table = project.table
            self._marked = marked_test_rows(project.table)
        marked = self._marked if self._marked and self._marked.column not in spec.columns else None
        self.offer.setVisible(spec.validation is None and (is_open or marked is not None))
        rows = f"the “{elide(marked.level, 12)}” rows" if marked else "validation data"
        self.offer.setText(literal(f"Hold out {rows}…"))
