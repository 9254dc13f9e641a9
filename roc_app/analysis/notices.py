"""What the user should know before trusting a result."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from operator import methodcaller

import numpy as np

from roc_app.analysis.analysis import Analysis
from roc_app.analysis.formats import elide, percent
from roc_app.analysis.guess import is_count
from roc_app.analysis.marker import Marker
from roc_app.analysis.spec import Holdout, Spec
from roc_app.analysis.wording import unmet_target
from roc_app.data.levels import read_levels
from roc_app.data.words import count_of, number_text, quoted

FEW_PEOPLE = 10
_USUAL_CODES = {-9999, -999, -99, -88, -9, 99, 888, 999, 9999, 99999}


@dataclass(frozen=True)
class Offer:
    """A change that one click makes."""

    label: str
    change: Callable[[Spec], Spec] = field(compare=False)
    # What does the same on the command line.
    option: str


@dataclass(frozen=True)
class Notice:
    text: str
    offers: tuple[Offer, ...] = ()
    # It quotes the user's cells, which a report must not hold.
    private: bool = False


def notices(analysis: Analysis) -> list[Notice]:
    analysis = analysis.in_development
    spec, second = analysis.spec, analysis.second_table
    found = [Notice(text) for text in analysis.table.notices]
    found += _counts_unused(analysis)
    found += _wrong_way_round(analysis)
    if spec.screened:
        found.append(
            Notice(
                "Markers picked from a ranking look better than they will in new people, even "
                "when corrected. Validate them."
            )
        )
    if analysis.model:
        found += map(Notice, analysis.model.notices)
        for column in analysis.model.numeric_columns:
            found += (Notice(text, private=True) for text in column.notices)
    for index, marker in enumerate(analysis.markers):
        found += _about_values(marker)
        found += _about_size(marker)
        grouped = sum(group.positives + group.negatives for group in analysis.groups[index])
        if spec.group and (rest := marker.curve.positives + marker.curve.negatives - grouped):
            found.append(Notice(f"“{spec.group}” is missing for {rest:,}, who are in no subgroup."))
        if analysis.cutoffs[index].target_met is False:
            found.append(Notice(unmet_target(analysis, index)))
    if isinstance(spec.validation, Holdout):
        levels = read_levels(analysis.table, analysis.table.column(spec.validation.column))
        unmarked = len(analysis.table) - sum(own.rows for own in levels.named)
        if len(levels.named) > 1 and unmarked:
            rows = count_of(unmarked, "row")
            found.append(
                Notice(f"“{levels.column}” is missing for {rows}, taken as development data.")
            )
    elsewhere = (
        [Notice(text) for text in second.notices if text not in analysis.table.notices]
        if second
        else []
    )
    for marker in analysis.validation.markers if analysis.validation else ():
        elsewhere += [notice for notice in _about_values(marker) if notice not in found]
        elsewhere += _about_size(marker)
    found += [replace(notice, text=f"Validation data: {notice.text}") for notice in elsewhere]
    return list(dict.fromkeys(found))


def shareable_notices(analysis: Analysis) -> list[str]:
    """For an export that holds none of the user's cells."""
    return [notice.text for notice in notices(analysis) if not notice.private]


def _about_values(marker: Marker) -> Iterator[Notice]:
    yield from (Notice(text, private=True) for text in marker.column.notices)
    yield from _uneven_loss(marker)
    yield from _beyond_limits(marker)
    yield from _likely_code(marker)


def _about_size(marker: Marker) -> Iterator[Notice]:
    if (fewest := min(marker.curve.positives, marker.curve.negatives)) < FEW_PEOPLE:
        yield Notice(
            f"The smaller class has only {fewest:,}, so every estimate is rough, and its "
            "interval approximate."
        )
    if marker.result.lacks_negatives:
        yield Notice(
            "There are too few negatives to see the top of the PR curve at this prevalence, so "
            "average precision is not given."
        )


def _wrong_way_round(analysis: Analysis) -> Iterator[Notice]:
    cohort = analysis.cohort
    for lower, other in ((False, "lower"), (True, "higher")):
        under = {
            index: marker
            for index, marker in enumerate(analysis.markers)
            if marker.curve.lower == lower
            and not analysis.spec.is_model(marker.column.name)
            and (marker.result.auc.value or 0) < 0.5
        }
        if not under:
            continue
        names = quoted(marker.name for marker in under.values())
        positive, negative = (elide(n, 20) for n in (cohort.positive_name, cohort.negative_name))
        flip = Offer(
            f"Switch to “{other} is positive”",
            methodcaller("flipped", *under),
            "the score without --lower" if lower else "--lower COL",
        )
        # Flipping gives the same AUC, but would swap sensitivity and specificity.
        swap = Offer(
            f"Make “{negative}” the positive level",
            partial(replace, positive=cohort.negative_levels, negative=cohort.positive_levels),
            "--positive LEVEL",
        )
        yield Notice(
            f"The AUC of {names} is under 0.5. Either {other} values mean “{positive}”, or "
            f"“{negative}” is the condition to be found.",
            (flip, swap),
        )


def _uneven_loss(marker: Marker) -> Iterator[Notice]:
    cohort, kept = marker.cohort, (marker.curve.positives, marker.curve.negatives)
    shares = [1 - left / total for left, total in zip(kept, cohort.sizes, strict=True)]
    if max(shares) - min(shares) >= 0.05 and max(shares) >= 2 * min(shares):
        yield Notice(
            f"“{marker.name}” is missing for {percent(shares[0], 0)} of “{cohort.positive_name}” "
            f"but {percent(shares[1], 0)} of “{cohort.negative_name}”. Such uneven loss can bias "
            "every result."
        )


def _beyond_limits(marker: Marker) -> Iterator[Notice]:
    low, high = marker.extremes
    for value, label in ({} if marker.scale.words else marker.scale.labels).items():
        below = label.startswith("<")
        if math.isfinite(value) and (low < value <= high if below else low <= value < high):
            side = "under" if below else "over"
            yield Notice(
                f"“{marker.name}” has other values {side} the limit {label}. Their true order is "
                f"unknown; {label} is ranked just {side} {label[1:]}."
            )
            return


def _likely_code(marker: Marker) -> Iterator[Notice]:
    last = len(marker.curve) - 1
    if last < 4 or marker.scale.words:
        return
    ends = marker.curve.thresholds(np.array([1, 2, last - 1, last])).tolist()
    for value, neighbour, far, row in ((*ends[:2], ends[2], 1), (ends[3], ends[2], ends[1], last)):
        lone_negative = value < 0 <= min(neighbour, far)
        if value in _USUAL_CODES and (
            lone_negative or abs(value - neighbour) > 2 * abs(neighbour - far)
        ):
            counts = marker.curve.counts([row - 1, row])
            times, code = int(np.diff(counts.tp + counts.fp)[0]), number_text(value)
            yield Notice(
                f"“{marker.name}” holds {code} {count_of(times, 'time')}, far from its other "
                "values. Is that a code for missing?",
                (
                    Offer(
                        f"Treat {code} as missing",
                        methodcaller("with_missing", code),
                        f"--missing={code}",
                    ),
                ),
            )


def _counts_unused(analysis: Analysis) -> Iterator[Notice]:
    marker, spec = analysis.markers[0], analysis.spec
    curve, names = marker.curve, [name for name in analysis.table.names[:20] if is_count(name)]
    if names and spec.weight is None and not spec.predictors and names[0] not in spec.columns:
        one_row_each = max(np.diff(curve.tp[:500]).max(), np.diff(curve.fp[:500]).max()) == 1
        if one_row_each:
            yield Notice(
                f"“{names[0]}” looks like a column of counts, but each row now counts once.",
                (Offer("Use it as counts", partial(replace, weight=names[0]), "--weight"),),
            )
