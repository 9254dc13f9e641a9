"""Notices about the data themselves: few people, uneven gaps, and values past a limit."""

import math
from collections.abc import Iterator, Sequence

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
            found += _odd_cells(marker)
            found += _other_unit(marker)
            found += _uneven_loss(marker)
            found += _beyond_limits(marker)
        found += _few_people(self.analysis.markers)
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


def _odd_cells(marker: Marker) -> Iterator[Notice]:
    name = marker.column.name
    for text in marker.column.notices:
        yield Notice(
            text,
            private=True,
            scores=(name,),
            gist="Some cells are not plain numbers.",
            detail=text.removeprefix(f"“{name}”: "),
        )


def _other_unit(marker: Marker) -> Iterator[Notice]:
    scale = marker.scale
    if scale.unit and fold(scale.unit) != fold(scale.shown_unit):
        yield Notice(
            f"“{marker.name}” is shown in {scale.shown_unit}, but its cells say {scale.unit}. No "
            "value was converted.",
            scores=(marker.column.name,),
            gist="The unit shown is not the one in the cells. No value was converted.",
            detail=f"shown in {scale.shown_unit}, but its cells say {scale.unit}",
        )


def _few_people(markers: Sequence[Marker]) -> Iterator[Notice]:
    fewest = min((min(marker.case_counts) for marker in markers), default=FEW_PEOPLE)
    if fewest < FEW_PEOPLE:
        yield Notice(
            f"The smaller class has only {fewest:,}, so every estimate is rough, and its "
            "interval approximate."
        )


def _uneven_loss(marker: Marker) -> Iterator[Notice]:
    cohort, kept = marker.cohort, marker.curve.sizes
    sizes = cohort.sizes_with_incomplete or cohort.sizes
    shares = [1 - left / total for left, total in zip(kept, sizes, strict=True)]
    if max(shares) - min(shares) < 0.05 or max(shares) < 2 * min(shares):
        return
    loss = (
        f"missing for {percent(shares[0])} of “{cohort.positive_name}” but "
        f"{percent(shares[1])} of “{cohort.negative_name}”"
    )
    harm = "Such uneven loss can bias every result."
    if cohort.sizes_with_incomplete:
        yield Notice(f"Some score is {loss}. {harm}")
    else:
        yield Notice(
            f"“{marker.name}” is {loss}. {harm}",
            scores=(marker.column.name,),
            gist=f"One class lacks more values than the other. {harm}",
            detail=loss,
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
                f"unknown; {label} is ranked just {side} {label[1:]}.",
                scores=(marker.column.name,),
                gist="Other values lie beyond a limit, so their true order is unknown.",
                detail=f"{label} is ranked just {side} {label[1:]}",
            )
            return


FEATURE = Feature(DataChecks)
