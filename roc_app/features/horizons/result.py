"""The tables, data and sentences for each horizon."""

from roc_app.core import prose, wording
from roc_app.core.charts.along_time import horizon_stops
from roc_app.core.designs.horizons import FEW
from roc_app.core.feature import Cite, Data, Result
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.references import BLANCHE, HEAGERTY
from roc_app.core.tables import Cells, Number, ResultTable, count, measure_cells
from roc_app.core.timing import Timing
from roc_app.data.words import in_a_row
from roc_app.features.follow_up import censoring, timing_of
from roc_app.features.horizons import judging
from roc_app.features.horizons.judging import AtHorizon
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.design.follow_up import CENSORED, COMPETING, EVENT

AT_CUTOFF = ("sensitivity", "specificity", "ppv", "npv")
APPARENT = "They are apparent: not corrected for optimism."
# With more horizons, each has a row of the table, and not a column.
MOST_COLUMNS = 4
# Where each of those at risk stands for more than so many, even this number of them is few.
HEAVY_WEIGHT = 10
FEW_IF_HEAVY = 100


class Horizons(Result):
    def applies(self) -> bool:
        return self.analysis.cohort.timing is not None

    @property
    def timing(self) -> Timing:
        return timing_of(self.analysis.cohort)

    @property
    def by_time(self) -> list[AtHorizon]:
        return sorted(judging.at_each_horizon(self.findings), key=lambda each: each.time)

    def cutoff(self, horizon: AtHorizon, index: int) -> Cutoff:
        """The first horizon's, which is not chosen again."""
        if horizon.time == self.spec.design.horizons[0]:
            return self.analysis.cutoffs[index]
        return horizon.markers[index].result.cutoff(self.analysis.applied_cutoff(index))

    def prepare(self) -> None:
        horizon_stops(self.findings)
        for index in range(len(self.analysis.markers)):
            judging.timeline(self.findings, index)
            for horizon in self.by_time:
                # The first interval sums along the whole curve. Later ones are lookups.
                self.cutoff(horizon, index).estimate("sensitivity")

    def notices(self) -> list[Notice]:
        found = []
        for horizon in self.by_time:
            design = min(
                (censoring(marker.curve.design) for marker in horizon.markers),
                key=lambda one: one.follow_up.at_risk(horizon.time),
            )
            at_risk = design.follow_up.at_risk(horizon.time)
            if at_risk < (FEW_IF_HEAVY if design.weights.max() > HEAVY_WEIGHT else FEW):
                found.append(
                    Notice(
                        f"Only {self.row_noun.counted(at_risk)} remained at risk after "
                        f"{self.timing.text(horizon.time)}, so the results there rest on few, and "
                        "their intervals may be too narrow. An earlier horizon is safer."
                    )
                )
        return found

    def score_tables(self, index: int) -> list[ResultTable]:
        marker = self.analysis.markers[index]
        columns = [(self.timing.text(one.time), self._cells(one, index)) for one in self.by_time]
        title = f"{marker.name} at each horizon"
        rule = wording.condition(marker, self.analysis.cutoffs[index].value)
        notes = [
            f"{self.terms.sensitivity.capital}, {self.terms.specificity}, "
            f"{self.terms.ppv} and {self.terms.npv} are those of {rule}.",
            APPARENT if self.analysis.is_apparent(index) else "",
            "At risk: followed past the horizon.",
            wording.interval_note(self.analysis.cohort, self.settings),
            wording.what_if(marker, self.terms),
        ]
        if len(columns) <= MOST_COLUMNS:
            return [ResultTable.of_columns(title, columns, notes)]
        rows: list[Cells] = [{"Horizon": name, **cells} for name, cells in columns]
        return [ResultTable.of_rows(title, rows, notes)]

    def _cells(self, horizon: AtHorizon, index: int) -> Cells:
        marker = horizon.markers[index]
        counts = _counts(marker)
        cells: Cells = {"AUC": Number(marker.result.auc), "Events": count(counts["events"])}
        if self.spec.design.competing:
            cells["Competing events"] = count(counts["competing"])
        cells["Censored"] = count(counts["censored"])
        cells["At risk"] = count(counts["at_risk"])
        return cells | measure_cells(self.cutoff(horizon, index), self.terms, AT_CUTOFF)

    def details(self) -> list[ResultTable]:
        by_time: dict[float, Cells] = {}
        for index, marker in enumerate(self.analysis.markers):
            for time, auc in (judging.auc_over_time(self.findings, index) or {}).items():
                row = by_time.setdefault(time, {"Horizon": self.timing.text(time)})
                row[f"AUC of {marker.name}"] = Number(auc)
        rows = [by_time[time] for time in sorted(by_time)]
        return [ResultTable.of_rows("AUC over time", rows)] if rows else []

    def score_data(self, index: int) -> Data:
        name = self.analysis.markers[index].name
        horizons = []
        for horizon in judging.at_each_horizon(self.findings):
            marker = horizon.markers[index]
            data = self.findings.marker_data(marker, self.cutoff(horizon, index))
            horizons.append({"time": horizon.time, **_counts(marker), **data, "name": name})
        return {"horizons": horizons}

    def methods(self, cite: Cite) -> list[str]:
        cohort, choices = self.analysis.cohort, self.spec.design
        times = in_a_row([self.timing.text(horizon.time) for horizon in self.by_time])
        endings = [f"{_ending(cohort.positive_levels)} was the event"]
        controls = "those followed past it"
        if choices.competing:
            endings.append(f"{_ending(choices.competing)} a competing event")
            link = "but not" if choices.event_free_controls else "and"
            controls += f" {link} those with a competing event by then"
        if cohort.negative_levels:
            endings.append(f"{_ending(cohort.negative_levels)} a censored follow-up")
        sentences = [
            f"Follow-up time was taken from “{self.timing.column}” and its end from "
            f"“{cohort.outcome}”, in which {in_a_row(endings)}.",
            f"Time-dependent (cumulative/dynamic) ROC curves {cite(HEAGERTY)} were estimated at "
            f"{times}: cases were those with the event by that time, and controls {controls}.",
            "Cases and controls were weighted by the inverse of the Kaplan-Meier probability of "
            f"being uncensored {cite(BLANCHE)}, assuming that censoring was unrelated to score and "
            "prognosis.",
            *self._how_intervals_were_formed(),
        ]
        if len(self.by_time) > 1:
            first = self.timing.text(choices.horizons[0])
            sentences.append(
                f"Results are at {first} unless another time is named, and the same cutoff was "
                "applied at every time."
            )
        return sentences

    def _how_intervals_were_formed(self) -> list[str]:
        design = censoring(self.analysis.cohort.design)
        totalled = ""
        drawn = self.person_noun.many
        if design.clusters is not None:
            cluster = self.spec.design.cluster
            totalled = f", totalled by {cluster}, with t on {design.degrees_of_freedom:,.0f} df"
            drawn = "whole clusters"
        of_aucs = "plain (Wald)" if self.settings.auc_interval == "wald" else "logit"
        is_exact = self.settings.proportion_interval == "exact"
        of_shares = "exact CIs at the effective sample size" if is_exact else "logit CIs"
        sentences = [
            "Standard errors came from influence functions that included the estimation of the "
            f"weights{totalled}.",
            f"AUCs had {of_aucs} CIs, and proportions {of_shares}."
            if is_exact or self.settings.auc_interval == "wald"
            else "AUCs and proportions had logit CIs.",
        ]
        if design.shares_hold_g_fixed:
            sentences.append("For proportions, the weights were treated as known.")
        if self.findings.will_resample(*self.analysis.markers):
            sentences.append(f"Each bootstrap resample redrew {drawn}, and weighted them afresh.")
        return sentences

    def opening(self) -> list[str]:
        return prose.once_for_all(self.analysis, self._at_first_horizon)

    def _at_first_horizon(self, marker: Marker) -> str:
        counts = _counts(marker)
        parts = [f"{counts['at_risk']:,} remained at risk"]
        if self.spec.design.competing:
            parts.append(f"{counts['competing']:,} had had a competing event")
        parts.append(f"{counts['censored']:,} had been censored")
        return f"at {self.timing.text(self.spec.design.horizons[0])}, {in_a_row(parts)}"

    def key_estimates(self, index: int) -> dict[str, Number]:
        _, *others = judging.at_each_horizon(self.findings)
        return {
            f"the AUC at {self.timing.text(one.time)}": Number(one.markers[index].result.auc)
            for one in sorted(others, key=lambda one: one.time)
        }


def _ending(levels: tuple[str, ...]) -> str:
    return " or ".join(f"“{level}”" for level in levels)


def _counts(marker: Marker) -> dict[str, int]:
    """How the follow-ups of the rows that have the score stand at its horizon, by JSON key."""
    design = censoring(marker.curve.design)
    ended = design.follow_up.ended_by(design.horizon)
    return {
        "events": ended[EVENT],
        "competing": ended[COMPETING],
        "censored": ended[CENSORED],
        "at_risk": design.follow_up.at_risk(design.horizon),
    }
