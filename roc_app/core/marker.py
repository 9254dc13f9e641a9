"""One score judged on one cohort."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roc_app.arrays import Floats, Ints
from roc_app.core.cohort import SIDES, Cohort, LeftOut
from roc_app.data.cells.scale import Scale
from roc_app.data.scores import Gap, ScoreColumn
from roc_app.errors import InputError
from roc_app.stats.cross_validated_auc import Folding
from roc_app.stats.curve import Curve, flags
from roc_app.stats.design_effect import UnitCounts, count_units
from roc_app.stats.evaluation import Evaluation, evaluate_clean
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings

_RISK, _PERCENT = re.compile("(?i)risk|prob|pred|chance"), re.compile("(?i)%|pct|percent")
# Names that only look like a risk's, as in NT-proBNP, prednisone and "FEV1 % predicted".
_LOOK_ALIKE = re.compile(
    r"(?i)probnp|probe|problem|probio|predni|predial|predictor|brisk|percentile"
    r"|(%|pct|percent)[\W_]*(of[\W_]*)?pred|fev1|fvc|dlco"
)
_CONCENTRATION = re.compile(r"(?i)(g|mol|u|eq)[/_][mdµu]?l\b")
OTHER_MODEL_LACKS = "another model lacks a predictor, so no risk"
_GAP_REASONS = {
    Gap.EMPTY: "empty cell",
    Gap.MISSING: "marked as missing",
    Gap.ERROR: "spreadsheet error",
    Gap.NOT_A_NUMBER: "not a number",
    Gap.NO_PREDICTOR: "a missing predictor or a new category",
    Gap.OTHER_MODEL: OTHER_MODEL_LACKS,
}


@dataclass(frozen=True, eq=False)
class Marker:
    cohort: Cohort
    column: ScoreColumn
    # One for each of the cohort's rows, with NaN in the gaps.
    values: Floats
    result: Evaluation
    # For validation data: the scale on which their cutoffs were written.
    development_scale: Scale | None = None
    # What a figure or a report calls it, where that is not the column's name.
    shown_name: str = ""

    @property
    def name(self) -> str:
        return self.name_in(self.cohort.modality)

    def name_in(self, modality: str) -> str:
        name = self.shown_name or self.column.name
        return f"{modality} {name}" if modality else name

    @property
    def heading(self) -> str:
        """Its name with its unit, to stand over its values."""
        return self.scale.heading(self.name)

    @property
    def scale(self) -> Scale:
        return self.column.scale

    @property
    def curve(self) -> Curve:
        return self.result.curve

    @property
    def direction(self) -> str:
        """The values that mean positive."""
        return "lower" if self.curve.lower else "higher"

    @property
    def is_yes_no(self) -> bool:
        return self.curve.is_yes_no

    @property
    def is_graded(self) -> bool:
        return self.curve.is_graded

    @property
    def extremes(self) -> tuple[float, float]:
        low, high = sorted(self.curve.thresholds(np.array([1, len(self.curve) - 1])).tolist())
        return low, high

    @cached_property
    def risk_maximum(self) -> float | None:
        """For a score that could be a risk, its value for a sure event: 1, or 100 for percent."""
        low, high = self.extremes
        said, unit = self.column.risk, self.scale.shown_unit
        name = " ".join(self._column_names)
        if said == "no" or self.curve.lower or self.scale.labels or not self.is_graded or low < 0:
            return None
        in_percent = unit == "%" or (high > 1 and _PERCENT.search(name))
        if said == "yes" and high <= 1 and not in_percent:
            return 1.0
        if said in ("yes", "percent") or (in_percent and _RISK.search(name)):
            return 100.0 if high <= 100 else None
        is_measured = (unit and not _RISK.search(unit)) or _CONCENTRATION.search(name)
        return 1.0 if high <= 1 and not is_measured else None

    @cached_property
    def is_known_risk(self) -> bool:
        """Fitted here, declared a risk or named like one. A range of 0 to 1 is not enough."""
        names = (*self._column_names, self.scale.shown_unit)
        is_named = any(_RISK.search(name) and not _LOOK_ALIKE.search(name) for name in names)
        return self.risk_maximum is not None and (self.column.risk != "auto" or is_named)

    @property
    def _column_names(self) -> tuple[str, ...]:
        """A new name must not hide what the old one told."""
        return (self.column.name, *self.column.former_names)

    @cached_property
    def left_out(self) -> tuple[LeftOut, ...]:
        cohort, groups = self.cohort, list(self.cohort.left_out)
        if self.result.excluded:
            missing = np.isnan(self.values)
            rows, sides = cohort.table_rows(missing), cohort.sides_of(missing)
            gaps = self.column.gaps[np.flatnonzero(np.isnan(self.column.values)).searchsorted(rows)]
            groups += [
                LeftOut(reason, self.column.name, rows[(gaps == gap) & (sides == side)], side)
                for gap, reason in _GAP_REASONS.items()
                for side in SIDES
            ]
        return tuple(group for group in groups if len(group.rows))

    @property
    def case_counts(self) -> tuple[int, int]:
        """Positives and negatives, where a case that several readers read counts once."""
        return self.result.panel.case_counts if self.result.panel else self.curve.sizes

    @cached_property
    def unit_counts(self) -> UnitCounts:
        """Only for a design that has units."""
        return count_units(self.curve)

    @property
    def has_gaps(self) -> bool:
        """Whether any observation is left out, in this modality or in another."""
        whole = self.cohort.all_modalities
        return bool(self.lost or (whole and np.isnan(whole.pick(self.column.values)).any()))

    @property
    def used(self) -> int:
        """Rows of the table, whatever their counts."""
        return len(self.values) - self.result.excluded

    @property
    def lost(self) -> int:
        """Observations left out, which a total or a footnote is not."""
        return sum(len(group.rows) for group in self.left_out)

    @property
    def excluded(self) -> int:
        removed = sum(rows for _, rows in self.cohort.removed)
        return self.lost + len(self.cohort.table.set_aside) + removed

    def rows_in_cell(self, cell: str, cutoff: float | None) -> Ints:
        """The table's rows in the cell "tp", "fp", "fn" or "tn" of the 2x2 table."""
        flagged = flags(self.values, cutoff, self.curve.lower) == (cell in ("tp", "fp"))
        same_class = self.cohort.positive == (cell in ("tp", "fn"))
        in_cell = flagged & same_class & ~np.isnan(self.values)
        return self.cohort.table_rows(self.cohort.design.counted_among(in_cell))


def build_marker(
    cohort: Cohort,
    column: ScoreColumn,
    lower: bool,
    settings: Settings,
    development_scale: Scale | None = None,
) -> Marker:
    values = cohort.pick(column.values)
    # Held-out rows share the model's column, but their risks come from one fit that never saw them.
    is_cross_validated = column.is_cross_validated and development_scale is None
    folding = Folding(is_cross_validated, column.variance_factor if is_cross_validated else 1)
    try:
        result = evaluate_clean(cohort.positive, values, cohort.design, lower, settings, folding)
    except InputError:
        has_positive = (cohort.positive & ~np.isnan(values)).any()
        side, name = (
            ("negative", cohort.negative_name)
            if has_positive
            else ("positive", cohort.positive_name)
        )
        in_words = name if cohort.timing else f"{cohort.outcome} = {name}"
        raise InputError(
            f"No {side} {cohort.row_noun.one} ({in_words}) has a usable value of "
            f"“{column.name}”, and a curve needs both classes. Choose another score, or check the "
            "outcome’s levels.",
            choice="score",
        ) from None
    # Done here, off the GUI thread, so that the views find them ready.
    _ = result.auc, result.average_precision, result.ks, result.optimum(Goal())
    return Marker(cohort, column, values, result, development_scale)
