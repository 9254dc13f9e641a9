"""The smooth binormal curve, fitted to ratings by maximum likelihood."""

from collections.abc import Hashable

import numpy as np

from roc_app.core import formats, wording
from roc_app.core.charts.curves import roc_points
from roc_app.core.charts.description import Chart, Dots, Layer, Line
from roc_app.core.charts.scene import Scene
from roc_app.core.feature import Cite, Data, Feature, as_data
from roc_app.core.kinds import Switch
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.options import Option
from roc_app.core.references import DORFMAN, METZ
from roc_app.core.tables import Cells, Number, ResultTable, count, number, p_cell
from roc_app.features.areas import AREAS_TAB
from roc_app.features.derived import DerivedCurve, companion_dash, companion_label
from roc_app.features.phrases import chi_square_in_words
from roc_app.stats import binormal
from roc_app.stats.binormal import BinormalFit, FitTest, fit_binormal, is_rating
from roc_app.stats.cutoff import Cutoff

SMOOTH = Option[bool](
    "smooth",
    Switch(),
    "fit a smooth (binormal) curve, which suits ratings",
    label="Smooth curve (binormal)",
)
_GROUPING = (
    f"A score with more than {binormal.MOST_RATINGS} values had its runs of one class as "
    f"categories, merged to {binormal.MOST_RUNS} at most"
)
_TEST_GROUPS = f", and its fit was tested on {binormal.TEST_GROUPS} groups of equal size"


class Binormal(DerivedCurve[BinormalFit]):
    noun = "binormal fit"

    def applies(self) -> bool:
        return self.spec.get(SMOOTH)

    def job(self, marker: Marker) -> tuple[Hashable, ...]:
        return fit_binormal, marker.curve, self.settings

    def notices(self) -> list[Notice]:
        found = super().notices()
        for marker, fit in self.each_found():
            if fit.test and fit.test.is_poor:
                text = (
                    f"The binormal curve fits “{marker.name}” poorly ({_in_words(fit.test)}). "
                    "Prefer the empirical curve and its AUC."
                )
                gist = "The binormal curve fits poorly. Prefer the empirical curve and its AUC."
                detail = _in_words(fit.test)
                found.append(Notice(text, scores=(marker.column.name,), gist=gist, detail=detail))
            if fit.hook is not None:
                side = "below" if float(fit.b) < 1 else "above"
                turn = formats.percent(1 - fit.hook)
                where = f"at {self.terms.specificity.with_article} {side} {turn}"
                why = (
                    "The model forces such a hook, whether or not the data have one, and it "
                    "lowers the fitted AUC."
                )
                hooks = "hooks under the chance line"
                text = f"The binormal curve of “{marker.name}” {hooks} {where}. {why}"
                gist = f"The binormal curve {hooks}. {why}"
                found.append(Notice(text, scores=(marker.column.name,), gist=gist, detail=where))
        return found

    def tables(self) -> list[ResultTable]:
        if not (columns := self.columns(_cells)):
            return []
        cohort = self.analysis.cohort
        notes = [
            f"By maximum likelihood: {self.terms.true_positive_rate} = "
            f"Φ(a + b × Φ⁻¹({self.terms.false_positive_rate})). "
            + wording.brackets_note(self.settings),
            self._grouping(),
            wording.allowance(cohort),
            "" if cohort.design.independent else "The χ² test of fit needs independent rows.",
        ]
        return [ResultTable.of_columns("Binormal fit", columns, notes)]

    def _grouping(self, citation: str = "") -> str:
        if all(is_rating(marker.curve) for marker in self.analysis.all_markers):
            return ""
        is_tested = self.analysis.cohort.design.independent
        return f"{_GROUPING}{citation}{_TEST_GROUPS if is_tested else ''}."

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        if (fit := self.found(marker)) is None:
            return {"binormal": {key: self.missing_data(marker) for key in ("a", "b", "auc")}}
        data = {
            "a": as_data(fit.a, "se"),
            "b": as_data(fit.b, "se"),
            "auc": as_data(fit.auc, "se"),
            "categories": fit.categories,
            "fit": fit.test._asdict() if fit.test else None,
            "crosses_chance_at": fit.hook,
        }
        return {"binormal": data}

    def methods(self, cite: Cite) -> list[str]:
        if not self.is_found_anywhere():
            return []
        errors = "the observed information"
        if self.analysis.cohort.design.independent:
            errors += ", and its fit was tested by Pearson’s χ²"
        else:
            errors += ", scaled by the design effect of their sandwich estimates"
        sentences = [
            f"A binormal ROC curve was fitted by maximum likelihood {cite(DORFMAN)}, with standard "
            f"errors from {errors}."
        ]
        if self._grouping():
            sentences.append(self._grouping(f" {cite(METZ)}"))
        return sentences

    def key_estimates(self, index: int) -> dict[str, Number]:
        fit = self.found(self.analysis.markers[index])
        return {"the binormal AUC": Number(fit.auc)} if fit else {}

    def score_sentences(self, index: int) -> list[str]:
        if (fit := self.found(self.analysis.markers[index])) is None:
            return []
        text = (
            f"The fitted binormal curve (a = {formats.value_of(fit.a)}, "
            f"b = {formats.value_of(fit.b)}) had an AUC of "
            f"{wording.in_text(fit.auc, self.settings)}"
        )
        if fit.test:
            verdict = "it fitted poorly" if fit.test.is_poor else "test of fit"
            text += f"; {verdict}: {_in_words(fit.test)}"
        if fit.hook is not None:
            text += (
                f"; it crossed the chance line at {self.terms.specificity} "
                f"{formats.percent(1 - fit.hook)}"
            )
        return [f"{text}."]

    def layers(self, chart: Chart, scene: Scene) -> list[Layer]:
        layers: list[Layer] = []
        for curve, fit in self.on_chart(chart):
            marker = curve.marker
            label = companion_label(chart, curve, "binormal fit", fit.auc)
            layers.append(
                Line(*fit.points(), curve.ink, companion_dash(chart, curve, 1), 1.1, label)
            )
            if is_rating(marker.curve):
                rows = np.arange(1, len(marker.curve) - 1)
                layers.append(Dots(*roc_points(marker, rows), curve.ink, size=4))
        return layers


def _in_words(test: FitTest) -> str:
    return chi_square_in_words(test.chi_square, test.df, test.p)


def _cells(_marker: Marker, fit: BinormalFit) -> Cells:
    cells: Cells = {
        "Binormal AUC": Number(fit.auc),
        "Standard error of the binormal AUC": number(fit.auc.se, formats.precise),
        "a (intercept)": Number(fit.a),
        "Standard error of a": number(fit.a.se, formats.precise),
        "b (slope)": Number(fit.b),
        "Standard error of b": number(fit.b.se, formats.precise),
        "Categories": count(fit.categories),
    }
    if fit.test:
        cells["χ² of the fit"] = number(fit.test.chi_square)
        cells["df"] = count(fit.test.df)
    cells["p, of the fit"] = p_cell(fit.test.p if fit.test else None)
    return cells


FEATURE = Feature(Binormal, options=(SMOOTH,), tab=AREAS_TAB, key_tables=1)
