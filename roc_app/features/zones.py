"""Bands of a score between further cutoffs: rule out, a grey zone and rule in."""

from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, Feature, Result, Tab, Topic, as_data
from roc_app.core.marker import Marker
from roc_app.core.tables import Cells, Number, Numbers, ResultTable, size_cell, total
from roc_app.stats.zones import Zone

THREE_ZONES = ("Rule in", "Grey zone", "Rule out")


class Zones(Result):
    def applies(self) -> bool:
        return any(score.zones for score in self.spec.scores)

    def zones(self, index: int) -> list[Zone]:
        edges = self.analysis.zone_edges(index)
        return self.analysis.markers[index].result.zones(*edges) if edges else []

    def range_in_words(self, index: int, zone: Zone) -> str:
        marker = self.analysis.development.markers[index]
        return wording.range_in_words(marker, zone.laxest, zone.beyond)

    def score_tables(self, index: int) -> list[ResultTable]:
        marker, zones = self.analysis.markers[index], self.zones(index)
        names = [self.range_in_words(index, zone) for zone in zones]
        if len(zones) == len(THREE_ZONES):
            names = [f"{role}: {name}" for role, name in zip(THREE_ZONES, names, strict=True)]
        rows: list[Cells] = [
            {
                "Zone": name,
                **size_cell(*zone.observed),
                **_weighted_cell(marker, zone),
                wording.weighted(marker, f"Proportion of {self.person_noun.many}"): Number(
                    zone.share, formats.percent
                ),
                "Likelihood ratio": Number(zone.likelihood_ratio, formats.ratio),
                "Post-test probability": Number(zone.post_test_probability, formats.percent),
            }
            for name, zone in zip(names, zones, strict=True)
        ]
        notes = [
            wording.interval_note(marker.cohort, self.settings),
            wording.what_if(marker, self.terms),
        ]
        return [ResultTable.of_rows(f"Zones of {marker.name}", rows, notes)] if rows else []

    def score_data(self, index: int) -> Data:
        marker = self.analysis.markers[index]
        zones = [
            {
                "range": self.range_in_words(index, zone),
                "positives": zone.positives,
                "negatives": zone.negatives,
                **_observed_data(marker, zone),
                "share": as_data(zone.share),
                "likelihood_ratio": as_data(zone.likelihood_ratio),
                "post_test_probability": as_data(zone.post_test_probability),
            }
            for zone in self.zones(index)
        ]
        return {"zones": zones} if zones else {}

    def methods(self, cite: Cite) -> list[str]:
        return [
            "Further cutoffs, set by hand, divided the scores into zones, each with its own "
            "likelihood ratio."
        ]

    def key_estimates(self, index: int) -> dict[str, Number]:
        if not (zones := self.zones(index)):
            return {}
        return {
            f"the likelihood ratio of the zone that is most {side}": Number(
                zone.likelihood_ratio, formats.ratio
            )
            for side, zone in (("positive", zones[0]), ("negative", zones[-1]))
        }

    def score_sentences(self, index: int) -> list[str]:
        if not (zones := self.zones(index)):
            return []
        many, ratios = self.person_noun.many, {}
        for zone in zones:
            share = formats.value_of(zone.share, formats.percent)
            where = f"in the zone {self.range_in_words(index, zone)} ({share} of {many})"
            ratios[where] = Number(zone.likelihood_ratio, formats.ratio)
        return [f"The likelihood ratio {prose.across(ratios, self.settings)}."]


def _weighted_cell(marker: Marker, zone: Zone) -> Cells:
    if not marker.curve.is_weighted:
        return {}
    totals = {
        "Weighted positives": total(zone.positives, marker.curve),
        "Weighted negatives": total(zone.negatives, marker.curve),
    }
    return {"Weighted totals": Numbers(totals)}


def _observed_data(marker: Marker, zone: Zone) -> Data:
    if not marker.curve.is_weighted:
        return {}
    positives, negatives = zone.observed
    return {"observed": {"positives": positives, "negatives": negatives}}


ZONES_TAB = Tab("zones", "Zones", announces=True, when_empty="This score has no zones.")
FEATURE = Feature(Zones, tab=ZONES_TAB, topic=Topic.CUTOFFS, key_tables=1)
