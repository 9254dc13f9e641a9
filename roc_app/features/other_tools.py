"""The same results as MedCalc, SPSS, pROC and others would write them."""

from decimal import Decimal

from roc_app.core import formats
from roc_app.core.feature import Data, Feature, Part, Result, Tab
from roc_app.core.kinds import Switch
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.core.tables import Cell, Number, ResultTable, number
from roc_app.data.words import number_text
from roc_app.features.areas import auc_by, davis_goadrich_area
from roc_app.features.method_names import method_names
from roc_app.stats.cutoff import Cutoff

OTHER_TOOLS = Option[bool](
    "other_tools", Switch(), "also give the results as MedCalc, SPSS and pROC would"
)


class OtherTools(Result):
    def score_tables(self, index: int) -> list[ResultTable]:
        marker, findings = self.analysis.markers[index], self.findings
        rows = _cutoff_rows(marker, self.analysis.cutoffs[index])
        names = method_names(marker.cohort, self.settings, self.terms)
        for method, tools in (("guarded", "this app, by default"), ("wald", names.tools_with_wald)):
            auc = auc_by(findings, marker, method)
            cell = Number(auc, shows_p=True) if auc else ""
            rows.append([f"AUC: {names.auc_intervals[method]}", cell, tools])
        steps = number(marker.result.average_precision.value)
        rows.append(["PR area: average precision", steps, "this app, scikit-learn"])
        area = findings.later("PR area", davis_goadrich_area, marker)
        rows.append(["PR area: Davis-Goadrich", Number(area) if area else "", "MedCalc, PRROC"])
        title = f"{marker.name} in other tools’ conventions"
        note = ""
        if allows_for := marker.cohort.allows_for:
            note = f"These figures allow for {allows_for}. The other tools do not by default."
        return [ResultTable(title, ["Convention", "Value", "Used by"], rows, [note])]

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        exclusive = marker.scale.json(_next_score(cutoff))
        return {"cutoff": {"exclusive": exclusive, "midpoint": _midpoint(marker, cutoff)}}


def _cutoff_rows(marker: Marker, cutoff: Cutoff) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    # MedCalc writes ≤ where lower means positive, but > where higher does.
    lower = marker.curve.lower
    if (observed_value := cutoff.curve.threshold(cutoff.row)) is not None:
        text = formats.row_text(marker, cutoff.row)
        observed = formats.with_meaning(marker, observed_value, text)
        rule = f"{marker.name} {formats.operator(marker)} {observed}"
        tools = "this app, JMP, Stata, scikit-learn" + (", MedCalc" if lower else "")
        rows.append(["Cutoff, observed score", rule, tools])
    if (beyond := _next_score(cutoff)) is not None:
        sign = "<" if lower else ">"
        text = marker.scale.text(beyond)
        rule = f"{marker.name} {sign} {formats.with_meaning(marker, beyond, text)}"
        rows.append([f"The same cutoff, with {sign}", rule, "" if lower else "MedCalc"])
    if (middle := _midpoint(marker, cutoff)) is not None:
        cell = number(
            middle, lambda value: marker.scale.with_unit(formats.true_minus(number_text(value)))
        )
        rows.append(["The same cutoff, as a midpoint", cell, "SPSS, pROC, Prism"])
    return rows


def _next_score(cutoff: Cutoff) -> float | None:
    """The first score that the cutoff does not flag."""
    return cutoff.curve.threshold(cutoff.row + 1) if cutoff.row + 1 < len(cutoff.curve) else None


def _midpoint(marker: Marker, cutoff: Cutoff) -> float | None:
    ends = [
        marker.scale.json(end) for end in (cutoff.curve.threshold(cutoff.row), _next_score(cutoff))
    ]
    # Words, limits and infinities have none.
    if not all(isinstance(end, float) for end in ends):
        return None
    middle = float(sum(Decimal(repr(end)) for end in ends) / 2)
    return middle if cutoff.curve.row_at(middle) == cutoff.row else None


FEATURE = Feature(
    OtherTools,
    options=(OTHER_TOOLS,),
    tab=Tab("tools", "Other tools", Part.REPORTING),
    request=OTHER_TOOLS,
    always_in_json=True,
    key_tables=1,
)
