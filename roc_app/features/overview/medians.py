"""Each score's median and quartiles in each class."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from roc_app.arrays import Totals
from roc_app.core import formats, wording
from roc_app.core.feature import Data, Result
from roc_app.core.findings import Findings
from roc_app.core.marker import Marker
from roc_app.core.tables import Cell, Cells, Number, Numbers, ResultTable, number, sizes_cell
from roc_app.data.cells.scale import Scale
from roc_app.features.readers.arms import ReaderArms
from roc_app.features.subgroups.groups import OfSubgroups
from roc_app.stats.curve import Curve
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.quantiles import QUARTILES, scores_around

MOST_DECIMALS = 6
DEFINITION = (
    "A quantile is the score at which its proportion of the class is reached, or the mean of two "
    "scores where it falls exactly between them (type 2 in R)."
)


@dataclass(frozen=True)
class _Row:
    name: str
    scale: Scale
    sizes: tuple[int, int]
    # The three quartiles, from the lowest. An empty class has none.
    positives: list[float]
    negatives: list[float]

    @classmethod
    def of(cls, name: str, scale: Scale, curve: Curve) -> "_Row":
        in_each_class = (quartiles(scale, curve, totals) for totals in (curve.tp, curve.fp))
        return cls(name, scale, curve.sizes, *in_each_class)

    @property
    def numbers(self) -> list[float]:
        return [one for one in (*self.positives, *self.negatives) if _is_plain(self.scale, one)]


class Medians(Result):
    def leading_tables(self) -> list[ResultTable]:
        # The selected score against the rest is not what a study of several classes is about.
        if self.findings.headline:
            return []
        blocks = [block for side in self.findings.each_sample for block in _blocks(side)]
        every_row = [row for _, rows in blocks for row in rows]
        if not every_row:
            return []
        numbers: dict[str, list[float]] = {}
        for row in every_row:
            numbers.setdefault(row.name, []).extend(row.numbers)
        forms = {name: _format_for(of_score) for name, of_score in numbers.items()}
        everyone = f"All {wording.counted_noun(self.analysis.cohort).many}" if blocks[1:] else ""
        cells = [
            (name or everyone, [self._cells(row, forms[row.name]) for row in rows])
            for name, rows in blocks
        ]
        notes = ["Median (lower to upper quartile).", DEFINITION, self._weights()]
        if wording.class_names(self.analysis.cohort).is_coded:
            notes.append(wording.class_definition(self.analysis.cohort))
        if not all(_has_means(row.scale) for row in every_row):
            notes.append("Between words, titres or laboratory limits, the lower one is given.")
        title = "Median and quartiles of each score, by class"
        return [ResultTable.of_blocks(title, cells, notes, key="medians")]

    def _weights(self) -> str:
        design = self.spec.design
        if self.analysis.cohort.timing:
            return "Weighted for censoring; n is not, and leaves out those censored earlier."
        if design.sampling_weight:
            return f"Weighted by {self.analysis.shown(design.sampling_weight)}; n is not."
        if design.reader:
            return "Of all readings, which n counts, with equal weight for each reader."
        return ""

    def _cells(self, row: _Row, form: formats.Format) -> Cells:
        names = wording.class_names(self.analysis.cohort)
        return {
            "Score": row.scale.heading(row.name),
            "n (pos. / neg.)": sizes_cell(*row.sizes),
            wording.capital(names.positives): _cell("Positives", row.scale, row.positives, form),
            wording.capital(names.negatives): _cell("Negatives", row.scale, row.negatives, form),
        }

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        curve, scale = marker.curve, marker.scale
        data = {}
        for side, totals in (("positives", curve.tp), ("negatives", curve.fp)):
            values = map(scale.json, quartiles(scale, curve, totals))
            data[side] = dict(zip(("q1", "median", "q3"), values, strict=True))
        return {"quartiles": data}


def _blocks(findings: Findings) -> Iterator[tuple[str, list[_Row]]]:
    """A yes/no test has no median to speak of."""
    analysis, readers = findings.analysis, ReaderArms(findings)
    data = [wording.data_heading(analysis)] if analysis.data_name else []
    graded = [index for index in range(len(analysis.markers)) if not analysis.has_no_cutoff(index)]
    if readers.applies():
        named = [(readers.name(arm), arm.marker) for arm in readers.study.arms]
        rows = [_Row.of(name, one.scale, one.curve) for name, one in named if not one.is_yes_no]
    else:
        markers = (analysis.markers[index] for index in graded)
        rows = [_Row.of(marker.name, marker.scale, marker.curve) for marker in markers]
    yield ", ".join(data), rows
    if (subgroups := OfSubgroups(findings)).applies():
        for position, group in enumerate(subgroups.groups(0)):
            rows = []
            for index in graded:
                marker, curve = analysis.markers[index], subgroups.groups(index)[position].curve
                if sum(curve.sizes):
                    rows.append(_Row.of(marker.name, marker.scale, curve))
            yield ", ".join([*data, subgroups.legend_name(group)]), rows


def quartiles(scale: Scale, curve: Curve, totals: Totals) -> list[float]:
    """Of the class whose running totals these are, from the lowest. An empty class has none."""
    if not totals[-1]:
        return []
    limits = _limits_in(scale, curve, totals)
    found = []
    for low, high in scores_around(curve, totals, QUARTILES):
        low, high = (_as_far_as_known(value, *limits) for value in (low, high))
        has_mean = _is_plain(scale, low) and _is_plain(scale, high)
        # In decimals, so that the mean of 0.1 and 0.2 is 0.15.
        found.append(float((Decimal(repr(low)) + Decimal(repr(high))) / 2) if has_mean else low)
    return found


def _limits_in(scale: Scale, curve: Curve, totals: Totals) -> tuple[float, float]:
    """The highest “<x” and the lowest “>x” that anyone in the class has."""
    highest, lowest = -math.inf, math.inf
    for value, sign in scale.limits.items():
        row = curve.row_at(value)
        if curve.threshold(row) == value and totals[row] > totals[row - 1]:
            if sign == "<":
                highest = max(highest, value)
            else:
                lowest = min(lowest, value)
    return highest, lowest


def _as_far_as_known(value: float, highest_limit: float, lowest_limit: float) -> float:
    """A “<5” may lie under a measured 3, so a quantile down there is only known to be under 5."""
    return highest_limit if value < highest_limit else min(value, lowest_limit)


def _is_plain(scale: Scale, value: float) -> bool:
    return scale.has_round_values and value not in scale.labels and math.isfinite(value)


def _has_means(scale: Scale) -> bool:
    return scale.has_round_values and not scale.labels


def _format_for(values: list[float]) -> formats.Format:
    """The same decimals for all: those of the data, as far as they are worth reading."""
    sizes = [abs(value) for value in values if value]
    if not sizes:
        return formats.whole
    written = max(-int(Decimal(repr(size)).normalize().as_tuple().exponent) for size in sizes)
    # Three digits of the smallest, and four of the largest.
    worth_reading = max(
        2 - math.floor(math.log10(min(sizes))), 3 - math.floor(math.log10(max(sizes)))
    )
    # A model's risks have endless digits.
    if written > MOST_DECIMALS:
        return formats.ratio
    return partial(formats.fixed, digits=max(0, min(written, worth_reading)), everything=math.inf)


def _cell(side: str, scale: Scale, values: list[float], form: formats.Format) -> Cell:
    if not values:
        return ""
    parts: dict[str, Number | str] = {
        f"{side}: {name}": number(value, form) if _is_plain(scale, value) else scale.text(value)
        for name, value in zip(("lower quartile", "median", "upper quartile"), values, strict=True)
    }
    return Numbers(parts, pattern="{1} ({0} to {2})")
