"""Notices about the data themselves: few people, uneven gaps, and values past a limit."""

import math
from collections.abc import Iterator

from roc_app.core.feature import Feature, Result
from roc_app.core.formats import percent
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.spec import Holdout
from roc_app.core.steps.reshaping.one_row_per import HOWS
from roc_app.data.levels import read_levels
from roc_app.data.words import fold

FEW_PEOPLE = 10


class DataChecks(Result):
    def notices(self) -> list[Notice]:
        found = [Notice(text) for text in self.analysis.cohort.table.notices]
        found += (Notice(text, private=True) for text in self.analysis.cohort.table.private_notices)
        if not self.analysis.on_validation:
            found += self._neither_sample()
        found += self._merged_outcome()
        for marker in self.analysis.markers:
            found += (Notice(text, private=True) for text in marker.column.notices)
            found += _other_unit(marker)
            found += _uneven_loss(marker)
            found += _beyond_limits(marker)
            found += _few_people(marker)
        return found

    def _merged_outcome(self) -> Iterator[Notice]:
        assert self.spec.outcome is not None
        outcome = self.analysis.cohort.table.column(self.spec.outcome)
        if outcome.merged_by:
            yield Notice(
                f"Some ids’ rows disagree on “{outcome.name}”. Each has its "
                f"{HOWS[outcome.merged_by]} as its outcome."
            )

    def _neither_sample(self) -> Iterator[Notice]:
        if not isinstance(holdout := self.spec.validation, Holdout):
            return
        table = self.analysis.table
        levels = read_levels(table, table.column(holdout.column))
        unmarked = len(table) - sum(level.rows for level in levels.named)
        if len(levels.named) > 1 and unmarked:
            rows = self.row_noun.counted(unmarked)
            yield Notice(f"“{levels.column}” is missing for {rows}, taken as development data.")


def _other_unit(marker: Marker) -> Iterator[Notice]:
    scale = marker.scale
    if scale.unit and fold(scale.unit) != fold(scale.shown_unit):
        yield Notice(
            f"“{marker.name}” is shown in {scale.shown_unit}, but its cells say {scale.unit}. No "
            "value was converted."
        )


def _few_people(marker: Marker) -> Iterator[Notice]:
    if (fewest := min(marker.case_counts)) < FEW_PEOPLE:
        yield Notice(
            f"The smaller class has only {fewest:,}, so every estimate is rough, and its "
            "interval approximate."
        )


def _uneven_loss(marker: Marker) -> Iterator[Notice]:
    cohort, kept = marker.cohort, marker.curve.sizes
    sizes = cohort.sizes_with_incomplete or cohort.sizes
    shares = [1 - left / total for left, total in zip(kept, sizes, strict=True)]
    subject = "Some score" if cohort.sizes_with_incomplete else f"“{marker.name}”"
    if max(shares) - min(shares) >= 0.05 and max(shares) >= 2 * min(shares):
        yield Notice(
            f"{subject} is missing for {percent(shares[0], 0)} of “{cohort.positive_name}” "
            f"but {percent(shares[1], 0)} of “{cohort.negative_name}”. Such uneven loss can bias "
            "every result."
        )


def _beyond_limits(marker: Marker) -> Iterator[Notice]:
    if marker.scale.words:
        return
    low, high = marker.extremes
    for value, label in marker.scale.labels.items():
        is_lower_limit = label.startswith("<")
        is_passed = low < value <= high if is_lower_limit else low <= value < high
        if math.isfinite(value) and is_passed:
            side = "under" if is_lower_limit else "over"
            yield Notice(
                f"“{marker.name}” has other values {side} the limit {label}. Their true order is "
                f"unknown; {label} is ranked just {side} {label[1:]}."
            )
            return


FEATURE = Feature(DataChecks)
