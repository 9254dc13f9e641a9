"""Net benefit at the risks at which the user would act, with the differences between scores."""

from dataclasses import dataclass

from roc_app.core import formats, wording
from roc_app.core.feature import Cite, Data, Feature, Part, Tab, Topic, as_data
from roc_app.core.formats import short_percent
from roc_app.core.kinds import Thresholds
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.options import Option
from roc_app.core.tables import Cells, Number, ResultTable, count
from roc_app.data.words import in_a_row
from roc_app.errors import InputError
from roc_app.features.calibration.result import WITHOUT_COMPETING, OfRisks
from roc_app.features.comparison import Comparisons
from roc_app.features.phrases import benefit_in_words
from roc_app.progress import Progress
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.decision import AtThreshold, at_threshold, net_benefit_difference
from roc_app.stats.estimate import Estimate
from roc_app.stats.paired import Paired, wanted_pairs
from roc_app.stats.paired_areas import Pair

THRESHOLDS = Option[tuple[float, ...] | None](
    "net_benefit",
    Thresholds(),
    "net benefit at these threshold risks, such as 0.05,0.1,0.2",
    label="Net benefit at threshold risks of",
)
NO_RISK = (
    "Net benefit needs a predicted risk, and no score is one. Mark a score as a risk, "
    "or combine columns in a model."
)
ADDED_BENEFIT_TABLE = "Added net benefit"


@dataclass(frozen=True)
class Difference:
    a: int
    b: int
    threshold: float
    people: int
    estimate: Estimate


def differences(
    paired: Paired,
    pairs: tuple[Pair, ...],
    thresholds: tuple[float, ...],
    maxima: tuple[float, ...],
    progress: Progress,
) -> list[Difference]:
    found: list[Difference] = []
    for a, b in pairs:
        people = paired.design.observations(paired.shared_rows((a, b)))
        for threshold in thresholds:
            progress(len(found) / (len(pairs) * len(thresholds)))
            estimate = net_benefit_difference(paired, a, b, threshold, (maxima[a], maxima[b]))
            found.append(Difference(a, b, threshold, people, estimate))
    return found


class AtThresholds(OfRisks):
    @property
    def thresholds(self) -> tuple[float, ...]:
        return self.spec.get(THRESHOLDS) or ()

    def applies(self) -> bool:
        return bool(self.thresholds)

    def is_key(self) -> bool:
        """To ask for threshold risks is to take a score for a risk."""
        return True

    def notices(self) -> list[Notice]:
        return [] if self.risks else [Notice(NO_RISK)]

    def of(self, marker: Marker) -> list[AtThreshold]:
        if marker.risk_maximum is None or not self.predicts_this_horizon(marker):
            return []
        inputs = (marker.curve, marker.risk_maximum, self.settings)
        return [self.findings.cache.now(at_threshold, each, *inputs) for each in self.thresholds]

    def prepare(self) -> None:
        if not self.is_available:
            raise InputError(WITHOUT_COMPETING, choice=THRESHOLDS.name)
        for marker in self.analysis.markers:
            self.of(marker)

    def differences(self) -> list[Difference] | None:
        """Of each pair of risks, or of each against the reference."""
        maxima = tuple(marker.risk_maximum or 0 for marker in self.analysis.markers)
        reference = Comparisons(self.findings).reference
        if reference is not None and not maxima[reference]:
            reference = None
        pairs = wanted_pairs(len(maxima), reference)
        of_risks = tuple((a, b) for a, b in pairs if maxima[a] and maxima[b])
        if not of_risks:
            return []
        inputs = (self.analysis.paired, of_risks, self.thresholds, maxima)
        return self.findings.later("Comparing net benefit", differences, *inputs, watched=True)

    def tables(self) -> list[ResultTable]:
        if not self.risks:
            return []
        rows = [
            _cells(marker, self.of(marker)[position])
            for position in range(len(self.thresholds))
            for marker, _ in self.risks
        ]
        many = self.person_noun.many
        notes = [
            f"{self.person_noun.title} at or above the threshold are treated. Treating none has a "
            f"net benefit of 0. Interventions avoided are per 100 {many}, against treating all, "
            "and net of the cases missed.",
            wording.assuming_prevalence("These figures", self.settings),
            wording.interval_note(self.analysis.cohort, self.settings),
        ]
        if len(self.spec.models) > 1:
            notes.append(f"“{ADDED_BENEFIT_TABLE}” compares the models.")
        table = ResultTable.of_rows("Net benefit at chosen thresholds", rows, notes)
        return [table, *self._difference_tables()]

    def _difference_tables(self) -> list[ResultTable]:
        names, risks = self.analysis.score_names, self.risk_indexes
        found = [each for each in self.differences() or [] if each.a in risks and each.b in risks]
        rows: list[Cells] = [
            {
                "A − B": f"{names[each.a]} − {names[each.b]} at {short_percent(each.threshold)}",
                "n": count(each.people),
                "Difference in net benefit": Number(each.estimate, formats.precise),
            }
            for each in found
            # Two models have a table of their own, which takes the smaller from the larger.
            if not all(self.spec.is_model(self.spec.scores[at].column) for at in (each.a, each.b))
        ]
        notes = [
            f"Each pair is compared on the {self.row_noun.many} that have both scores.",
            wording.interval_note(self.analysis.cohort, self.settings),
        ]
        return [ResultTable.of_rows("Differences in net benefit", rows, notes)] if rows else []

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        keys = ("net_benefit", "treat_all", "over_treat_all", "interventions_avoided")
        results = [
            {"threshold": each.threshold} | {key: as_data(getattr(each, key)) for key in keys}
            for each in self.of(marker)
        ]
        return {"thresholds": results} if results else {}

    def data(self) -> Data:
        names = self.analysis.score_names
        return {
            "net_benefit_differences": [
                {
                    "a": names[each.a],
                    "b": names[each.b],
                    "threshold": each.threshold,
                    "rows": each.people,
                    "difference": as_data(each.estimate, "se"),
                }
                for each in self.differences() or ()
            ]
        }

    def methods(self, cite: Cite) -> list[str]:
        if not self.risks:
            return []
        thresholds = in_a_row([short_percent(each) for each in self.thresholds])
        risks = "threshold risks" if len(self.thresholds) > 1 else "a threshold risk"
        return [f"It was estimated at the cutoff, and at {risks} of {thresholds}."]

    def key_estimates(self, index: int) -> dict[str, Number]:
        return {
            f"the net benefit at a threshold risk of {short_percent(each.threshold)}": Number(
                each.net_benefit, formats.precise
            )
            for each in self._in_text(index)
        }

    def _in_text(self, index: int) -> list[AtThreshold]:
        """Of many thresholds, the lowest and the highest. The table has the others."""
        if not self.is_in_text(index):
            return []
        found = sorted(self.of(self.analysis.markers[index]), key=lambda each: each.threshold)
        return found if len(found) <= wording.MOST_NAMED else [found[0], found[-1]]

    def score_sentences(self, index: int) -> list[str]:
        return [
            f"At a threshold risk of {short_percent(each.threshold)}, the net benefit was "
            f"{benefit_in_words(each, self.settings)}."
            for each in self._in_text(index)
        ]


def _cells(marker: Marker, result: AtThreshold) -> Cells:
    return {
        "Score and threshold": f"{marker.name} at {short_percent(result.threshold)}",
        "Net benefit": Number(result.net_benefit, formats.precise),
        "Treating all": Number(result.treat_all, formats.precise),
        "Advantage over treating all": Number(result.over_treat_all, formats.precise),
        "Interventions avoided per 100": Number(
            result.interventions_avoided.times(100), lambda value: formats.fixed(value, 1, 100)
        ),
    }


FEATURE = Feature(
    AtThresholds,
    options=(THRESHOLDS,),
    topic=Topic.RISKS,
    tab=Tab("net benefit", "Net benefit", Part.RISKS, announces=True, when_empty=NO_RISK),
    key_tables=1,
)
