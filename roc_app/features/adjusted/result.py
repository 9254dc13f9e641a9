"""The adjusted AUC beside the crude one, and the cutoffs that follow the covariate."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from roc_app.core import formats, wording
from roc_app.core.charts.description import Chart, Layer, Line
from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Cite, Data, as_data
from roc_app.core.findings import AUTOMATIC_DRAWS
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.references import JANES
from roc_app.core.tables import Cells, Number, ResultTable, count, number, size_cell
from roc_app.errors import InputError
from roc_app.features.adjusted.covariate import (
    ADJUST_AS,
    ADJUST_FOR,
    CATEGORIES,
    Adjustment,
    adjust,
    plain_reading,
    read_covariate,
)
from roc_app.features.derived import DerivedCurve, companion_dash, companion_label
from roc_app.stats.adjusted import Trend, area_of, bootstrap_adjusted_auc
from roc_app.stats.areas import last_rows_within
from roc_app.stats.curve import Curve
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.folds import RATE_GRID
from roc_app.stats.terms import Terms

# A replicate that adjusts afresh costs about this many plain draws for each cell.
_DRAWS_PER_CELL = 12


class AdjustedCurves(DerivedCurve[Adjustment]):
    noun = "adjusted curve"

    def applies(self) -> bool:
        return self.spec.get(ADJUST_FOR) is not None

    @property
    def covariate_name(self) -> str:
        return str(self.spec.get(ADJUST_FOR))

    @property
    def reading(self) -> str:
        """The development data settle it, for the validation data too."""
        markers = self.analysis.original.development.markers
        said = self.spec.get(ADJUST_AS)
        return said or self.findings.cache.now(plain_reading, markers, self.covariate_name)

    def job(self, marker: Marker) -> tuple[Hashable, ...]:
        table, name, covariate = marker.cohort.table, self.covariate_name, None
        # A validation file need not have the column.
        if table.has([name]):
            covariate = self.findings.cache.now(read_covariate, table, name, self.reading)
        return adjust, marker, name, covariate

    def prepare(self) -> None:
        if self.covariate_name == self.spec.outcome:
            message = f"“{self.covariate_name}” cannot be both the outcome and the covariate."
            raise InputError(message, choice="adjust_for")
        super().prepare()
        if not self.analysis.on_validation:
            self.stop_if_all_refused("adjust_for")

    def auc(self, marker: Marker, found: Adjustment) -> Estimate:
        plain = Estimate(found.adjusted.auc)
        # A score of few values may still have many residuals, which the usual limit does not see.
        draws = found.adjusted.cells * _DRAWS_PER_CELL * self.settings.replicates
        if self.spec.resampling == "auto" and draws > AUTOMATIC_DRAWS:
            return replace(plain, status=Status.ON_REQUEST)
        inputs = (found.adjusted, self.settings)
        resampled = self.findings.resampled([marker], bootstrap_adjusted_auc, *inputs)
        return resampled or self.findings.without_interval(plain, marker)

    def _lacking(self, found: Adjustment) -> str:
        positives, negatives = found.lacking
        return (
            f"{self.person_noun.counted(positives + negatives)} ({positives:,} positive, "
            f"{negatives:,} negative) with no {self.covariate_name}"
        )

    def notices(self) -> list[Notice]:
        notices = super().notices()
        for marker, found in self.each_found():
            if any(found.lacking):
                text = f"The adjusted curve of “{marker.name}” leaves out {self._lacking(found)}."
                notices.append(Notice(text))
        return notices

    def tables(self) -> list[ResultTable]:
        if not (columns := self.columns(self._cells)):
            return []
        notes = [
            f"{self._how('is')}.",
            f"{wording.brackets_note(self.settings)} Each resample adjusts afresh.",
            wording.allowance(self.analysis.cohort),
        ]
        return [ResultTable.of_columns(f"AUC adjusted for {self.covariate_name}", columns, notes)]

    def _how(self, verb: str) -> str:
        name = self.covariate_name
        if self.reading == CATEGORIES:
            return f"Each positive {verb} ranked among the negatives of the same {name}"
        return (
            f"The negatives’ least-squares line of score on {name} {verb} taken off every score, "
            "and the residuals ranked"
        )

    def _cells(self, marker: Marker, found: Adjustment) -> Cells:
        auc, trend = self.auc(marker, found), found.adjusted.trend
        cells: Cells = {"Adjusted AUC": Number(auc)}
        if auc.se is not None:
            cells["Standard error of the adjusted AUC"] = number(auc.se, formats.precise)
        cells["Crude AUC, on the same rows"] = number(found.adjusted.crude_auc)
        cells |= size_cell(*found.adjusted.crude.sizes)
        cells["Left out, with no covariate"] = count(sum(found.lacking))
        if trend:
            cells["Slope in negatives"] = number(trend.slope, formats.ratio)
        return cells

    def score_tables(self, index: int) -> list[ResultTable]:
        marker = self.analysis.markers[index]
        # Validation data are no place to choose cutoffs.
        if self.analysis.on_validation or (found := self.found(marker)) is None:
            return []
        cutoff = self.analysis.cutoffs[index]
        rate = float(marker.curve.fp[cutoff.row] / marker.curve.negatives)
        notes = [
            f"Each has at least the {self.terms.specificity} of "
            f"{wording.condition(marker, cutoff.value)}, "
            f"{formats.percent(1 - rate)}. They are chosen from these data, and have no intervals."
        ]
        if trend := found.adjusted.trend:
            rows = self._along_line(marker, found, trend, rate)
            notes.append("The cutoff moves with the negatives’ line; the rates are of all rows.")
        else:
            by_name = zip(found.categories, found.adjusted.curves, strict=True)
            rows = [
                _category_cells(marker, name, curve, rate, self.terms) for name, curve in by_name
            ]
        title = f"Cutoffs of {marker.name} by {self.covariate_name}"
        table = ResultTable.of_rows(title, rows, notes)
        # Named only now, as the user's column may share its name with another heading.
        table.headings[0] = self.covariate_name
        return [table]

    def _along_line(
        self, marker: Marker, found: Adjustment, trend: Trend, rate: float
    ) -> list[Cells]:
        (residuals,) = found.adjusted.curves
        row = _row_within(residuals, rate)
        offset = residuals.threshold(row)
        rows: list[Cells] = []
        for value in found.typical:
            text = formats.NOBODY
            if offset is not None:
                cutoff = trend.intercept + trend.slope * value + offset
                rounded = float(f"{cutoff:.5g}")
                shown = formats.with_meaning(marker, rounded, marker.scale.text(rounded))
                text = f"{formats.operator(marker)} {shown}"
            rows.append(
                {"": formats.as_given(value), "Cutoff": text, **_rates(residuals, row, self.terms)}
            )
        return rows

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        if (found := self.found(marker)) is None:
            return {"adjusted_auc": self.missing_data(marker)}
        trend = found.adjusted.trend
        about = {
            "covariate": self.covariate_name,
            "read_as": self.reading,
            "crude_auc": found.adjusted.crude_auc,
            "excluded": sum(found.lacking),
            "line": trend._asdict() if trend else None,
        }
        return {"adjusted_auc": as_data(self.auc(marker, found), "se"), "adjustment": about}

    def methods(self, cite: Cite) -> list[str]:
        sentences = [
            f"The ROC curve was also adjusted for {self.covariate_name} {cite(JANES)}.",
            f"{self._how('was')}.",
        ]
        if any(self.auc(marker, found).low is not None for marker, found in self.each_found()):
            allows_for = self.analysis.cohort.allows_for
            allowing = f" and allowing for {allows_for}" if allows_for else ""
            sentences.append(
                f"The adjusted AUC’s CI rests on its standard error over "
                f"{self.settings.replicates:,} bootstrap resamples, each adjusted afresh{allowing}."
            )
        return sentences

    def key_estimates(self, index: int) -> dict[str, Number]:
        marker = self.analysis.markers[index]
        if (found := self.found(marker)) is None:
            return {}
        return {f"the AUC adjusted for {self.covariate_name}": Number(self.auc(marker, found))}

    def score_sentences(self, index: int) -> list[str]:
        marker = self.analysis.markers[index]
        if (found := self.found(marker)) is None:
            return []
        auc = wording.in_text(self.auc(marker, found), self.settings)
        text = f"Adjusted for {self.covariate_name}, the AUC was {auc}"
        if any(found.lacking):
            text += (
                f", leaving out {self._lacking(found)}; the crude AUC of the rest was "
                + formats.fixed(found.adjusted.crude_auc)
            )
        return [f"{text}."]

    def layers(self, chart: Chart, scene: Scene) -> list[Layer]:
        lines: list[Layer] = []
        for curve, found in self.on_chart(chart):
            name = f"adjusted for {self.covariate_name}" if len(chart.markers) == 1 else "adjusted"
            label = companion_label(chart, curve, name, self.auc(curve.marker, found))
            x, y = np.append(0, RATE_GRID), np.append(0, found.adjusted.heights)
            lines.append(Line(x, y, curve.ink, companion_dash(chart, curve, 2), label=label))
        return lines


def _row_within(curve: Curve, rate: float) -> int:
    """The laxest cutoff whose false positive rate is no more than this."""
    return int(last_rows_within(curve.fp[None], np.array([rate]))[0, 0])


def _rates(curve: Curve, row: int, terms: Terms) -> Cells:
    sensitivity = curve.tp[row] / curve.positives if curve.positives else None
    return {
        terms.sensitivity.capital: number(sensitivity, formats.percent),
        terms.specificity.capital: number(1 - curve.fp[row] / curve.negatives, formats.percent),
    }


def _category_cells(marker: Marker, name: str, curve: Curve, rate: float, terms: Terms) -> Cells:
    row = _row_within(curve, rate)
    return {
        "": name,
        **size_cell(*curve.sizes),
        "AUC": number(float(area_of(curve)) if curve.positives else None),
        "Cutoff": formats.signed_cutoff(marker, curve.threshold(row)),
        **_rates(curve, row, terms),
    }
