"""The tables and sentences of calibration, and which scores count as risks."""

from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, Part, Result, Tab, as_data
from roc_app.core.marker import Marker
from roc_app.core.references import VAN_CALSTER
from roc_app.core.tables import Cells, Number, ResultTable
from roc_app.data.words import in_a_row
from roc_app.stats.calibration import Calibration, calibrate
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.estimate import Estimate

WITHOUT_COMPETING = (
    "Calibration and net benefit are not available with event-free controls: those with a "
    "competing event are left out, so the observed proportion is no longer the risk of the event."
)
ONLY_IF_A_RISK = (
    "These figures mean something only if the score is a predicted risk, which its name does not "
    "say. If it is one, right-click it and say so, or give --risk: the text and the short report "
    "then have them too."
)
CALIBRATION_TAB = Tab("calibration", "Calibration", Part.RISKS)


def calibration_table(columns: list[tuple[str, Cells]], *notes: str) -> ResultTable:
    """A column for each risk. Other features add their rows to it through this function."""
    return ResultTable.of_columns("Calibration", columns, notes, key="calibration")


class OfRisks(Result):
    """The base of results about the scores that are risks."""

    @property
    def risks(self) -> list[tuple[Marker, Cutoff]]:
        markers, cutoffs = self.analysis.markers, self.analysis.cutoffs
        return [(markers[index], cutoffs[index]) for index in self.risk_indexes]

    def applies(self) -> bool:
        return bool(self.risks)

    def first_page(self, index: int) -> list[str]:
        return self.in_brief(self.risk_indexes)

    @property
    def risk_indexes(self) -> list[int]:
        """The known risks. Where there is none, the tables have the scores that could be."""
        markers = list(enumerate(self.analysis.markers))
        known = [index for index, marker in markers if marker.is_known_risk]
        return known or [index for index, marker in markers if marker.risk_maximum]

    def is_key(self) -> bool:
        return any(marker.is_known_risk for marker in self.analysis.markers)

    def is_in_text(self, index: int) -> bool:
        return self.is_key() and index in self.risk_indexes

    def score_to_draw(self, selected: int) -> int:
        risks = self.risk_indexes
        return risks[0] if risks and selected not in risks else selected

    def drawn(self, selected: int) -> list[int]:
        return sorted({*self.risk_indexes, selected})

    def predicts_this_horizon(self, marker: Marker) -> bool:
        """A predicted risk is for one horizon. At any other it only ranks."""
        design = marker.cohort.design
        return not isinstance(design, Censoring) or design.horizon == self.spec.design.horizons[0]

    @property
    def is_available(self) -> bool:
        design = self.spec.design
        return not (design.time and design.competing and design.event_free_controls)


class Calibrations(OfRisks):
    def of(self, marker: Marker) -> Calibration | None:
        if marker.risk_maximum is None or not self.is_available:
            return None
        inputs = (marker.curve, marker.risk_maximum, self.settings)
        return self.findings.later("Calibrating", calibrate, *inputs)

    def tables(self) -> list[ResultTable]:
        if not self.is_available:
            empty = [(marker.name, Cells()) for marker, _ in self.risks]
            return [calibration_table(empty, WITHOUT_COMPETING)]
        columns, notes = [], []
        for marker, _ in self.risks:
            result = self.of(marker)
            columns.append((marker.name, _cells(result) if result else {}))
            if result and result.certain:
                notes.append(
                    f"“{marker.name}” gives {self.person_noun.counted(result.certain)} a risk of "
                    f"exactly 0 or 1 ({result.certain_but_wrong:,} of them wrongly). They are left "
                    "out of the intercept, the slope and the smooth curve only."
                )
        cohort = self.analysis.cohort
        risk = f"risk of “{cohort.positive_name}”" if cohort.timing else "risk"
        if not all(self.spec.is_model(marker.column.name) for marker, _ in self.risks):
            notes.append(f"This takes the score for a predicted {risk}.")
        if any(self.analysis.is_fitted_here(marker) for marker, _ in self.risks):
            notes.append("A model’s figures are apparent: it was fitted to these data.")
        notes.append(wording.brackets_note(self.settings))
        if not self.is_key():
            notes.append(ONLY_IF_A_RISK)
        notes.append(wording.allowance(cohort))
        return [calibration_table(columns, *notes)]

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        if not self.predicts_this_horizon(marker):
            return {}
        if marker.risk_maximum and not self.is_available:
            return {"calibration": {"reason": WITHOUT_COMPETING}}
        if (result := self.of(marker)) is None:
            return {}
        keys = ("brier", "scaled_brier", "intercept", "slope", "observed_expected")
        estimates = {key: as_data(getattr(result, key)) for key in keys}
        return {"calibration": estimates | {"certain": result.certain}}

    def methods(self, cite: Cite) -> list[str]:
        if not (self.is_available and self.is_key()):
            return []
        names = in_a_row([formats.left_to_right(marker.name) for marker, _ in self.risks])
        sentences = [
            f"The calibration {cite(VAN_CALSTER)} of the risks predicted by {names} "
            "was assessed by the ratio of observed to expected events, the "
            "calibration intercept (with the slope fixed at 1) and slope, and a plot smoothed by a "
            "restricted cubic spline. Overall accuracy was measured by the Brier score."
        ]
        cohort = self.analysis.cohort
        if cohort.allows_for and not self.spec.design.reader:
            sentences.append(
                "Their CIs came from sandwich variances, corrected for leverage, that allowed for "
                f"{cohort.allows_for}."
            )
        if cohort.timing:
            sentences.append(
                f"The observed risk of “{cohort.positive_name}” was weighted for censoring."
            )
        return sentences

    def _in_text(self, index: int) -> Calibration | None:
        return self.of(self.analysis.markers[index]) if self.is_in_text(index) else None

    def key_estimates(self, index: int) -> dict[str, Number]:
        if (result := self._in_text(index)) is None:
            return {}
        return {
            "the observed/expected ratio": Number(result.observed_expected),
            "the calibration intercept": Number(result.intercept),
            "the calibration slope": Number(result.slope),
            "the Brier score": Number(result.brier, formats.precise),
        }

    def score_sentences(self, index: int) -> list[str]:
        marker = self.analysis.markers[index]
        if (result := self._in_text(index)) is None:
            return []
        ratio = wording.in_text(result.observed_expected, self.settings)
        finding = f"the observed/expected ratio was {ratio}"
        if self.analysis.is_fitted_here(marker):
            finding = (
                f"calibration is apparent, as the model was fitted to the same data: {finding}"
            )
        elif verdict := _verdict(result):
            kind = "cross-validated " if self.analysis.is_cross_validated(marker) else ""
            finding = f"the {kind}predictions {verdict} on average: {finding}"
        clause = f"{prose.for_score(marker)}, {finding}"
        _, *others = self.key_estimates(index).items()
        return [
            prose.sentence(self.analysis, clause),
            _means_in_words(result),
            f"{wording.capital(prose.stated(dict(others), self.settings))}.",
            _spread_in_words(result.slope),
        ]

    def summary(self) -> list[str]:
        by_verdict: dict[str, list[str]] = {}
        for index, marker in enumerate(self.analysis.markers):
            result = self._in_text(index)
            if result and (verdict := on_average(result.observed_expected)):
                by_verdict.setdefault(verdict, []).append(formats.left_to_right(marker.name))
        return super().summary() + [
            f"The predictions of {in_a_row(names)} {verdict} on average."
            for verdict, names in by_verdict.items()
        ]


def on_average(observed_expected: Estimate) -> str:
    """What the predictions did, where the interval shows it."""
    if observed_expected.low is not None and observed_expected.low > 1:
        return "underestimated the risk"
    if observed_expected.high is not None and observed_expected.high < 1:
        return "overestimated the risk"
    return ""


def _verdict(result: Calibration) -> str:
    """None is given where the intercept's interval shows an error that the ratio's does not."""
    if verdict := on_average(result.observed_expected):
        return verdict
    low, high = result.intercept.low, result.intercept.high
    is_off = low is not None and high is not None and not low <= 0 <= high
    return "" if is_off else "were not clearly too high or too low"


def _means_in_words(result: Calibration) -> str:
    if (ratio := result.observed_expected.value) is None:
        return ""
    predicted, observed = map(formats.percent, (result.mean_risk, result.mean_risk * ratio))
    return f"The mean predicted risk was {predicted}, and the observed risk {observed}."


def _spread_in_words(slope: Estimate) -> str:
    if slope.low is None or slope.high is None:
        return ""
    if slope.low > 1:
        return "That slope shows that the predictions varied too little."
    # With a slope of zero or less, they do not even rank.
    if slope.high < 1 and float(slope) > 0:
        return "That slope shows that the predictions were too extreme."
    return ""


def _cells(result: Calibration) -> Cells:
    return {
        "Calibration intercept (ideal 0)": Number(result.intercept),
        "Calibration slope (ideal 1)": Number(result.slope),
        "Observed / expected (ideal 1)": Number(result.observed_expected),
        "Brier score": Number(result.brier, formats.precise),
        "Scaled Brier score": Number(result.scaled_brier),
    }
