"""The table of deciles, or of any other number of bins, and the Gini coefficient."""

from roc_app.core import formats, wording
from roc_app.core.feature import Cite, Data, Feature, Part, Result, Tab, as_data
from roc_app.core.kinds import Switch, WholeBetween
from roc_app.core.marker import Marker
from roc_app.core.options import Option
from roc_app.core.tables import Cells, Number, ResultTable, number, total
from roc_app.features.areas import AREAS_TAB, areas_table
from roc_app.features.gains import GAINS
from roc_app.stats.bins import Bin, equal_bins
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate

TEN = 10
DECILES: Option[bool] = Option(
    "deciles",
    Switch(),
    "a table of the score’s deciles, with lift, gains and the Gini coefficient",
    then=lambda spec: spec if spec.get(DECILES) else spec.with_option(BINS, None),
)
BINS: Option[int | None] = Option(
    "bins",
    WholeBetween(low=2, high=100, start=20),
    "divide the table of deciles into this many bins, in place of ten",
    label="Another number of bins than ten:",
    then=lambda spec: spec.with_option(DECILES, True),
)
GINI = Option[bool]("gini", Switch(), "the Gini coefficient, which is 2 AUC - 1")


class Deciles(Result):
    def applies(self) -> bool:
        return self.spec.get(DECILES)

    @property
    def wanted(self) -> int:
        return self.spec.get(BINS) or TEN

    def bins(self, marker: Marker) -> list[Bin]:
        return self.findings.cache.now(equal_bins, marker.curve, self.wanted, self.settings)

    def prepare(self) -> None:
        for marker in self.analysis.markers:
            self.bins(marker)

    def score_tables(self, index: int) -> list[ResultTable]:
        marker = self.analysis.markers[index]
        word = "Decile" if self.wanted == TEN else "Bin"
        rows = [{word: _numbers_of(each)} | _cells(marker, each) for each in self.bins(marker)]
        gini = wording.in_text(_gini(marker), self.settings)
        notes = [
            f"Events are the positives ({wording.positive_class(marker.cohort)}). Lift is the "
            "event rate over that of all, and gains are the proportion of all events. Cumulative "
            "(cum.) figures include the lines above.",
            "Equal scores are never split: if they do not all fit, they go to the next "
            f"{word.lower()}, and one that this leaves empty is merged with the next.",
            wording.assuming_prevalence("The edges, proportions, rates and lifts", self.settings),
            f"Gini coefficient: {gini}.",
            wording.interval_note(marker.cohort, self.settings),
        ]
        title = f"{word}s of {marker.heading}, {marker.direction} scores first"
        return [ResultTable.of_rows(title, rows, notes)]

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        return {"bins": [_as_data(marker, each) for each in self.bins(marker)]}

    def methods(self, cite: Cite) -> list[str]:
        return [
            f"Lift and gains were tabulated in {self.wanted} bins of each score, as near to equal "
            "in size as keeping tied scores together allowed."
        ]

    def key_estimates(self, index: int) -> dict[str, Number]:
        top = self.bins(self.analysis.markers[index])[0]
        return {
            "the lift in the top bin": number(top.lift, _lift),
            "the gain in that bin": number(top.cumulative_gains, formats.percent),
        }


def _numbers_of(each: Bin) -> str:
    return str(each.last) if each.first == each.last else f"{each.first} to {each.last}"


def _extremes(marker: Marker, each: Bin) -> list[float]:
    """Its lowest score and its highest."""
    ends = (marker.curve.threshold(row) for row in (each.start + 1, each.stop))
    return sorted(end for end in ends if end is not None)


def _cells(marker: Marker, each: Bin) -> Cells:
    lowest, highest = (formats.cutoff_text(marker, end) for end in _extremes(marker, each))
    return {
        "Lowest": lowest,
        "Highest": highest,
        wording.weighted(marker, marker.cohort.person_noun.title): total(each.count, marker.curve),
        wording.weighted(marker, "Events"): total(each.events, marker.curve),
        "Event rate": Number(each.rate, formats.percent),
        "Lift": number(each.lift, _lift),
        "Cum. proportion": number(each.cumulative_share, formats.percent),
        "Cum. gains": number(each.cumulative_gains, formats.percent),
        "Cum. lift": number(each.cumulative_lift, _lift),
    }


def _lift(value: float) -> str:
    return formats.fixed(value, 2, everything=0)


def _as_data(marker: Marker, each: Bin) -> Data:
    low, high = map(marker.scale.json, _extremes(marker, each))
    keys = ("first", "last", "count", "events", "lift")
    cumulative = ("cumulative_share", "cumulative_gains", "cumulative_lift")
    plain = {key: getattr(each, key) for key in keys + cumulative}
    return plain | {"low": low, "high": high, "rate": as_data(each.rate)}


def _gini(marker: Marker) -> Estimate:
    return marker.result.auc.times(2, plus=-1)


class Gini(Result):
    def applies(self) -> bool:
        return self.spec.get(GINI) or self.spec.get(DECILES)

    def tables(self) -> list[ResultTable]:
        return [areas_table(self.analysis, self._cells)]

    def _cells(self, marker: Marker) -> Cells:
        return {"Gini (2 AUC − 1)": Number(_gini(marker))}

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        return {"gini": as_data(_gini(marker), "se")}

    def methods(self, cite: Cite) -> list[str]:
        return ["The Gini coefficient is 2 AUC − 1."]

    def key_estimates(self, index: int) -> dict[str, Number]:
        return {"the Gini coefficient": Number(_gini(self.analysis.markers[index]))}


FEATURE = Feature(
    Deciles,
    options=(DECILES, BINS),
    tab=Tab("deciles", "Deciles", Part.RISKS, announces=True),
    key_tables=1,
    key_charts=(GAINS,),
)
GINI_FEATURE = Feature(Gini, options=(GINI,), tab=AREAS_TAB, key_tables=1)
