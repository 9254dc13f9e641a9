"""Whether the scores that are predicted risks match what happened."""

from dataclasses import replace

import numpy as np

from roc_app.arrays import Floats
from roc_app.core import formats, prose, wording
from roc_app.core.charts.along_score import bars, cutoff_line, risk_axis
from roc_app.core.charts.curves import reference_line
from roc_app.core.charts.description import (
    Area,
    Axis,
    Chart,
    Dots,
    Ink,
    Layer,
    LegendEntry,
    Line,
    Mark,
    Note,
    SeriesDash,
)
from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
from roc_app.core.charts.score_axis import ScoreAxis
from roc_app.core.feature import Cite, Data, Feature, Part, Result, Tab, Topic, as_data
from roc_app.core.marker import Marker
from roc_app.core.references import VAN_CALSTER
from roc_app.core.tables import Cells, Number, ResultTable
from roc_app.data.words import in_a_row
from roc_app.stats.calibration import Calibration, calibrate
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.estimate import Estimate

WITHOUT_COMPETING = (
    "Calibration is not available with event-free controls: those with a competing event are "
    "left out, so the observed proportion is no longer the risk of the event."
)
ONLY_IF_A_RISK = (
    "These figures mean something only if the score is a predicted risk, which its name does not "
    "say. If it is one, right-click it and say so, or give --risk: the text and the short report "
    "then have them too."
)
CALIBRATION_TAB = Tab("calibration", "Calibration", Part.RISKS)
# The histogram under the plot, in shares of the plot's height.
STRIP, STRIP_MIDDLE, TALLEST_BAR = 0.2, 0.11, 0.085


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
        return (
            selected if selected in self.risk_indexes else next(iter(self.risk_indexes), selected)
        )

    def drawn(self, selected: int) -> list[int]:
        return sorted({*self.risk_indexes, selected})

    def predicts_this_horizon(self, marker: Marker) -> bool:
        """A predicted risk is for one horizon. At any other it only ranks."""
        design = marker.cohort.design
        return not isinstance(design, Censoring) or design.horizon == self.spec.design.horizons[0]


class Calibrations(OfRisks):
    @property
    def is_available(self) -> bool:
        design = self.spec.design
        return not (design.time and design.competing and design.event_free_controls)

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
            if (result := self._in_text(index)) and (
                verdict := on_average(result.observed_expected)
            ):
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


def _risk_axis(scene: Scene) -> ScoreAxis:
    """In the selected score's units, and long enough for every risk."""
    markers = scene.analysis.markers
    in_shares = [
        risk_axis(replace(scene, active=index)).high / (markers[index].risk_maximum or 1)
        for index in OfRisks(scene.findings).drawn(scene.active)
    ]
    return replace(risk_axis(scene), high=max(in_shares) * (scene.marker.risk_maximum or 1))


def _chart(scene: Scene) -> Chart:
    axis, marker, calibrations = _risk_axis(scene), scene.marker, Calibrations(scene.findings)
    found = {
        i: calibrations.of(scene.analysis.markers[i]) for i in calibrations.drawn(scene.active)
    }
    risk_maximum, is_alone = marker.risk_maximum or 1, len(found) == 1
    results = {index: result for index, result in found.items() if result}
    top = max([axis.high, *(risk_maximum * _highest_share(each) for each in results.values())])
    layers: list[Layer] = [reference_line([0, axis.high], [0, axis.high], mark=Mark.DIAGONAL)]
    if len(results) < len(found):
        layers.append(Note(0, top, "calculating…", "muted"))
    elif is_alone:
        layers += _one_score(results[scene.active], risk_maximum, top, scene.ink)
    else:
        layers += _several_scores(scene, results, top)
    unit = " (%)" if risk_maximum == 100 else ""
    whose = f": {scene.name(marker)}" if is_alone else f" (histogram: {marker.name})"
    observed = "Observed risk" if marker.cohort.timing else "Observed proportion"
    ticks = tuple((float(tick), f"{tick:.3g}") for tick in _round_ticks(top))
    return Chart(
        x=Axis(f"Predicted risk{unit}{whose}", 0, axis.high),
        y=Axis(f"{observed}{unit}", -STRIP * top, top, ticks),
        layers=layers + _histogram(marker, axis.high, top),
        tracks=[axis],
        square=True,
    )


def _highest_share(result: Calibration) -> float:
    groups = result.groups
    drawn = [groups.share, groups.high, *([result.smooth.share] if result.smooth else [])]
    return float(np.nanmax(np.concatenate(drawn)))


def _one_score(result: Calibration, risk_maximum: float, top: float, ink: Ink) -> list[Layer]:
    layers = _band(result, risk_maximum, top, ink)
    if smooth := result.smooth:
        label = LegendEntry("Smoothed", "slope", result.slope)
        layers.append(
            Line(smooth.risk * risk_maximum, smooth.share * risk_maximum, ink, label=label)
        )
    dots = _group_dots(result, risk_maximum, "text")
    labelled = replace(dots, label=LegendEntry("Groups of equal size"))
    return [*layers, *_group_intervals(result, risk_maximum, "text"), labelled]


def _several_scores(scene: Scene, results: dict[int, Calibration], top: float) -> list[Layer]:
    """Only the selected score has its intervals, which would otherwise hide the curves."""
    risk_maximum, selected = scene.marker.risk_maximum or 1, results[scene.active]
    layers = _band(selected, risk_maximum, top, scene.ink)
    layers += _group_intervals(selected, risk_maximum, scene.ink)
    for index, result in results.items():
        ink = scene.score_ink(index)
        label = LegendEntry(scene.name(scene.analysis.markers[index]), "slope", result.slope)
        dots = replace(_group_dots(result, risk_maximum, ink), shape=ink.shape, size=4)
        if smooth := result.smooth:
            x, y = smooth.risk * risk_maximum, smooth.share * risk_maximum
            layers += [Line(x, y, ink, SeriesDash(), label=label), dots]
        else:
            layers.append(replace(dots, label=label))
    return layers


def _band(result: Calibration, risk_maximum: float, top: float, ink: Ink) -> list[Layer]:
    smooth = result.smooth
    if smooth is None or np.isnan(smooth.low).all():
        return []
    high = (smooth.high * risk_maximum).clip(max=top)
    return [Area(smooth.risk * risk_maximum, smooth.low * risk_maximum, high, ink, mark=Mark.BAND)]


def _group_intervals(result: Calibration, risk_maximum: float, ink: Ink) -> list[Layer]:
    groups = result.groups
    return [
        Line([at, at], [low * risk_maximum, high * risk_maximum], ink, width=0.7)
        for at, low, high in zip(groups.risk * risk_maximum, groups.low, groups.high, strict=True)
    ]


def _group_dots(result: Calibration, risk_maximum: float, ink: Ink) -> Dots:
    return Dots(result.groups.risk * risk_maximum, result.groups.share * risk_maximum, ink, size=5)


def _round_ticks(top: float) -> Floats:
    size = 10 ** np.floor(np.log10(top / 6))
    step = next(size * factor for factor in (1, 2, 5, 10) if top / (size * factor) < 6)
    return np.arange(0, top * 1.001, step)


def _histogram(marker: Marker, right: float, top: float) -> list[Layer]:
    """Positives above a line and negatives below it, under the plot."""
    curve, edges = marker.curve, np.linspace(right, 0, 61)
    rows = np.append(0, curve.rows_at(edges[1:]))
    positives = np.diff(curve.tp[rows]) / curve.positives
    negatives = np.diff(curve.fp[rows]) / curve.negatives
    scale = TALLEST_BAR * top / max(positives.max(), negatives.max())
    middle = -STRIP_MIDDLE * top
    # With follow-up time, each name ends in the horizon.
    longest = 28 if marker.cohort.timing else 14
    names = wording.class_names(marker.cohort)
    above = formats.elide(names.positive, longest)
    below = formats.elide(names.negative, longest)
    return [
        bars(edges[1:], edges[:-1], middle, positives * scale, "positive"),
        bars(edges[1:], edges[:-1], middle, -negatives * scale, "negative"),
        Note(right, middle, above, "positive", (-1, 1), keeps_height=True),
        Note(right, middle, below, "negative", (-1, -1), keeps_height=True),
    ]


def _marks(scene: Scene) -> list[Layer]:
    axis = _risk_axis(scene)
    return cutoff_line(scene, axis, -STRIP * axis.high, 0)


def about_cutoff_line(scene: Scene) -> str:
    analysis, index = scene.analysis, scene.active
    condition = wording.condition(scene.marker, analysis.cutoffs[index].value)
    return f"Cutoff: {condition} ({wording.origin(analysis, index, scene.terms)})."


def is_risk(scene: Scene) -> bool:
    return scene.marker.risk_maximum is not None


CHART = ChartKind(
    key="calibration",
    title="Calibration",
    describe=_chart,
    marks=_marks,
    about_marks=about_cutoff_line,
    about_lines="Perfect calibration lies on the diagonal. The dots are groups of equal size, any "
    "band or bar is a CI, and the histograms give the predicted risks in each class.",
    applies=lambda scene: is_risk(scene) and Calibrations(scene.findings).is_available,
    report_figure="risks",
)
FEATURE = Feature(
    Calibrations,
    tab=CALIBRATION_TAB,
    topic=Topic.RISKS,
    charts=(CHART,),
    chart_tabs=(ChartTab("Calibration", (CHART,)),),
    key_tables=1,
    key_charts=(CHART,),
)
