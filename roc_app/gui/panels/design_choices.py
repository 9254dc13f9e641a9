"""The open Study design section: a tick for each kind of study, with its columns under it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from roc_app.command import design
from roc_app.command.columns import WEIGHT
from roc_app.core.designs.readers import SHOWN_MODALITY
from roc_app.core.options import Option
from roc_app.core.spec import Spec
from roc_app.data.table import Table
from roc_app.features.adjusted import ADJUST_FOR
from roc_app.features.against_readers import READER_SCORE
from roc_app.features.binormal import SMOOTH
from roc_app.features.folds import FOLD
from roc_app.gui.panels.design_fields import (
    ColumnField,
    ColumnsField,
    Field,
    FollowUpField,
    TickField,
    TimesField,
)
from roc_app.gui.state import State
from roc_app.gui.widgets import CLOSE, boxed, check, column, scroll_to

# In pixels: the fields line up with their tick's text.
INDENT = 18


class StudyKind(QWidget):
    """Ticking it only shows its fields. It takes effect once those are filled in."""

    def __init__(
        self,
        state: State,
        label: str,
        help: str,
        fields: Sequence[Field],
        also_ends: Sequence[Option[Any]] = (),
        keeps: Option[Any] | None = None,
    ) -> None:
        """Unticking ends its fields' options and `also_ends`, but not `keeps`."""
        super().__init__()
        self.state = state
        self.fields = fields
        self._options = [field.option for field in fields if field.option is not keeps]
        self._options += also_ends
        self._was_in_force = False
        self._table: Table | None = None
        self.tick = check(label, self._toggle, help)
        self.body = boxed(column(*fields, spacing=CLOSE))
        self.body.setContentsMargins(INDENT, 0, 0, 4)
        self.body.hide()
        for field in fields:
            field.edited.connect(self._apply)
        self.setLayout(column(self.tick, self.body, spacing=CLOSE))

    def _toggle(self, is_ticked: bool) -> None:
        self.body.setVisible(is_ticked)
        if is_ticked:
            self.tick.focusNextChild()
            scroll_to(self)
        elif self._was_in_force:
            spec = self.state.spec
            for option in self._options:
                spec = option.set_in(spec, option.off)
            self.state.change(spec)

    def _apply(self) -> None:
        if all(field.is_complete for field in self.fields):
            spec = self.state.spec
            for field in self.fields:
                spec = field.applied(spec)
            self.state.change(spec)

    def refresh(self, spec: Spec, table: Table) -> None:
        is_in_force = bool(self._options[0].value_in(spec))
        is_being_filled_in = self.tick.isChecked() and not (is_in_force or self._was_in_force)
        if is_being_filled_in and table is self._table:
            return
        self._was_in_force = is_in_force
        self._table = table
        self.tick.setChecked(is_in_force)
        self.body.setVisible(is_in_force)
        for field in self.fields:
            field.refresh(spec, table)


class DesignChoices(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.clusters = StudyKind(
            state,
            "Several rows for each patient",
            "Two eyes, several lesions or repeated visits; or patients within a clinic. Every "
            "interval then allows for rows with the same id being alike.",
            [ColumnField(design.CLUSTER, "Id")],
        )
        self.controls = TickField(
            design.EVENT_FREE_CONTROLS,
            "Only event-free controls",
            "Otherwise those who had a competing event by the horizon are controls too",
        )
        horizons = TimesField(
            design.HORIZON,
            "Horizons",
            "Predict events up to these times, in the unit of the time column. The cutoff is "
            "chosen at the first.",
        )
        self.follow_up = StudyKind(
            state,
            "Time to an event",
            "People were followed for different lengths of time. The outcome says whether each "
            "had the event, was censored, or had a competing event.",
            [FollowUpField(design.TIME, "Time"), horizons, self.controls],
            also_ends=[design.COMPETING],
        )
        self.readings = StudyKind(
            state,
            "Readers, a row for each reading",
            "Each reader rated each case, perhaps in several ways, such as with and without an aid",
            [
                ColumnField(design.READER, "Reader"),
                ColumnField(design.CLUSTER, "Case"),
                ColumnField(design.MODALITY, "Modality", optional=True),
            ],
            also_ends=[SHOWN_MODALITY],
        )
        self.readers = StudyKind(
            state,
            "Readers, a column for each",
            "Compare the score, such as a model’s, with readers who rated the same cases",
            [ColumnsField(READER_SCORE, "The readers’ columns", state.tasks)],
        )
        self.folds = StudyKind(
            state,
            "Cross-validation folds",
            "The scores are predictions for held-out folds, and a column says which fold",
            [ColumnField(FOLD, "Fold")],
        )
        self.survey = StudyKind(
            state,
            "Sampling weights",
            "A survey, or a sample that took more of some people than of others",
            [
                ColumnField(design.SAMPLING_WEIGHT, "Weight"),
                ColumnField(design.STRATA, "Strata", optional=True),
                ColumnField(design.CLUSTER, "Clusters", optional=True),
            ],
            keeps=design.CLUSTER,
        )
        self.counts = StudyKind(
            state,
            "Each row is a count",
            "A column says how many people each row stands for",
            [ColumnField(WEIGHT, "Count")],
        )
        self.covariate = StudyKind(
            state,
            "Adjust for a covariate",
            "Compare each positive only with negatives of the same age, site or the like",
            [ColumnField(ADJUST_FOR, "Column", may_be_score=True)],
        )
        self.smooth = check(
            "Smooth the curve of ratings",
            lambda is_ticked: state.change(state.spec.with_option(SMOOTH, is_ticked)),
            "Fit a binormal curve through the points of a rating scale",
        )
        self.kinds = (
            self.clusters,
            self.follow_up,
            self.readings,
            self.readers,
            self.folds,
            self.survey,
            self.counts,
            self.covariate,
        )
        self.setLayout(column(*self.kinds, self.smooth, spacing=CLOSE))

    def refresh(self, table: Table) -> None:
        spec = self.state.spec
        for kind in self.kinds:
            kind.refresh(spec, table)
        self.smooth.setChecked(spec.get(SMOOTH))
        # In a reader study, that id is the case.
        self.clusters.setVisible(spec.design.reader is None)
        self.controls.setVisible(bool(spec.design.competing))
