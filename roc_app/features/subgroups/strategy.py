"""A score with a cutoff for each subgroup, judged as one test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Floats
from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, RowLabels
from roc_app.core.formats import percent
from roc_app.core.marker import Marker
from roc_app.core.tables import Cells, Number, ResultTable, measure_cells
from roc_app.data.words import in_a_row, quoted
from roc_app.features.cutoff.cells import counts_data, measures_data, rates_data, two_by_two
from roc_app.features.phrases import rates_in_words
from roc_app.features.subgroups.groups import MOST_IN_TEXT, GroupCutoff, OfSubgroups, Origin, Split
from roc_app.progress import Progress
from roc_app.stats.combined import CALLED, RATES, Rates, corrected_together, of_calls, pooled
from roc_app.stats.curve import Curve, flags
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.measures import MEASURES, Measured
from roc_app.stats.optimism import Corrected, correct
from roc_app.stats.optimum import Optimum
from roc_app.stats.settings import Settings

_MEASURES = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative", "flagged")
_ORIGINS = {
    Origin.COMMON: "the common cutoff",
    Origin.RULE: "chosen by the rule within it",
    Origin.BY_HAND: "picked by hand",
    Origin.FIXED: "fixed beforehand",
}


@dataclass(frozen=True)
class _NotRun(Measured):
    """Stands in for a correction whose resampling has not run."""

    why: Estimate

    def _work_out(self, key: str) -> Estimate:
        return self.why


class Strategy(OfSubgroups):
    def applies(self) -> bool:
        return super().applies() and any(map(self.has_own_cutoffs, self.indexes))

    def together(self, index: int) -> Cutoff | None:
        """The 2x2 table of all the subgroups, each at its cutoff. None until it has arrived."""
        cutoffs = [chosen.cutoff for chosen in self.cutoffs(index)]
        if self.analysis.cohort.design.independent:
            return pooled(cutoffs)
        values = tuple(cutoff.value for cutoff in cutoffs)
        inputs = (self.analysis.original.markers[index], self.split, values)
        return self.findings.later("Combining subgroups", _by_design, *inputs, changing=1)

    def corrections(self, index: int) -> dict[str, Measured]:
        """By name, for the subgroups whose cutoff a rule chose in these data."""
        if self.analysis.on_validation or not self.analysis.follows_rule_in_each_subgroup(index):
            return {}
        marker = self.analysis.markers[index]
        # A correction for the cutoffs alone would pass for one that allows for the pick too.
        if self.analysis.is_picked(marker):
            return {}
        optimum = self.analysis.cutoffs[index].optimum
        assert optimum is not None
        # Of every subgroup, so that dragging one's cutoff does not resample the others again.
        markers = {group.name: group.marker for group in self.groups(index) if group.marker}
        choices = tuple((m.curve, m.result.optimum(optimum.goal)) for m in markers.values())
        found: Sequence[Measured] | None = self.findings.resampled(
            [marker], _correct_each, choices, self.settings
        )
        if found is None:
            waiting = self.findings.without_interval(Estimate(None), marker)
            found = [_NotRun(waiting)] * len(markers)
        by_name = dict(zip(markers, found, strict=True))
        names = (one.group.name for one in self.cutoffs(index) if one.origin is Origin.RULE)
        return {name: by_name[name] for name in names}

    def corrected(self, index: int, together: Cutoff) -> Rates | None:
        """None where no rule chose a cutoff, or where some were picked by hand."""
        corrections, cutoffs = self.corrections(index), self.cutoffs(index)
        if not corrections or any(chosen.origin is Origin.BY_HAND for chosen in cutoffs):
            return None
        parts = [(one.cutoff, corrections.get(one.group.name)) for one in cutoffs]
        return corrected_together(together, parts)

    def in_words(self, index: int) -> str:
        """The cutoffs, to follow "when" or "At"."""
        marker = self.analysis.markers[index]
        cutoffs = [one for one in self.cutoffs(index) if sum(one.group.curve.sizes)]
        if len(cutoffs) > MOST_IN_TEXT:
            return f"{marker.name} {formats.operator(marker)} each subgroup’s cutoff"
        parts = (
            f"{formats.signed_cutoff(marker, one.cutoff.value)} {self.in_subgroup(one.group.name)}"
            for one in cutoffs
        )
        return f"{formats.left_to_right(marker.name)} {in_a_row(list(parts))}"

    def score_tables(self, index: int) -> list[ResultTable]:
        if not self.has_own_cutoffs(index):
            return []
        tables = [self._origins_table(index)]
        if together := self.together(index):
            tables += [self._two_by_two(index, together), self._measures(index, together)]
        return tables

    def _origins_table(self, index: int) -> ResultTable:
        marker, corrections = self.analysis.markers[index], self.corrections(index)
        rows = []
        for chosen in self.cutoffs(index):
            row: Cells = {
                "": chosen.group.name,
                "Cutoff": formats.signed_cutoff(marker, chosen.cutoff.value),
                "How it came about": self._origin_in_words(chosen),
            }
            if rates := corrections.get(chosen.group.name):
                for key in RATES:
                    heading = f"Optimism-corrected {self.terms.of_rate(key)}"
                    row[heading] = Number(getattr(rates, key), percent)
            rows.append(row)
        notes = []
        if corrections:
            notes.append("Corrected for optimism, by repeating the choice within each subgroup.")
        levels = OfSubgroups(self.findings.in_development).split.levels
        given = self.spec.scores[index].group_cutoffs
        if unknown := [name for name, _ in given if levels.find(name) is None]:
            notes.append(
                f"Not used, as there is no such subgroup: the cutoff of {quoted(unknown)}."
            )
        return self.table_of_groups(f"Each subgroup’s cutoff of {marker.name}", rows, notes)

    def _origin_in_words(self, chosen: GroupCutoff) -> str:
        text = _ORIGINS[chosen.origin]
        if self.analysis.on_validation and chosen.is_from_own_data:
            return f"{text}, in the development data"
        return f"{text}; target not met" if chosen.cutoff.target_met is False else text

    def _two_by_two(self, index: int, together: Cutoff) -> ResultTable:
        marker = self.analysis.markers[index]
        as_one_test = replace(marker, result=Evaluation(together.curve, self.settings))
        title = f"{wording.called_positive(marker.cohort)} {self.in_words(index)}"
        notes = []
        if together.curve.sizes != marker.curve.sizes:
            notes.append(f"The {self.person_noun.many} in no subgroup are left out.")
        return two_by_two(title, as_one_test, together, self.terms, notes)

    def _measures(self, index: int, together: Cutoff) -> ResultTable:
        marker = self.analysis.markers[index]
        columns = [("At their own cutoffs", measure_cells(together, self.terms, _MEASURES))]
        if corrected := self.corrected(index, together):
            cells: Cells = {
                self.terms.say(MEASURES[key].name): Number(getattr(corrected, key), percent)
                for key in RATES
            }
            columns.append(("Corrected for optimism", cells))
        notes = [
            wording.interval_note(marker.cohort, self.settings),
            self._if_by_hand(index),
            wording.what_if(marker, self.terms),
        ]
        return ResultTable.of_columns(f"{marker.name} in all subgroups together", columns, notes)

    def _if_by_hand(self, index: int) -> str:
        is_by_hand = any(chosen.origin is Origin.BY_HAND for chosen in self.cutoffs(index))
        if is_by_hand and not self.analysis.on_validation:
            return "A cutoff that was picked by hand flatters these, and allows no correction."
        return ""

    def score_data(self, index: int) -> Data:
        if not self.has_own_cutoffs(index) or (together := self.together(index)) is None:
            return {}
        corrections = self.corrections(index)
        groups = [
            {
                "cutoff": {
                    "value": self.analysis.markers[index].scale.json(chosen.cutoff.value),
                    "origin": chosen.origin.value,
                    "target_met": chosen.cutoff.target_met,
                    "corrected": _corrected_data(corrections.get(chosen.group.name)),
                }
            }
            for chosen in self.cutoffs(index)
        ]
        combined = {
            **counts_data(together),
            **measures_data(together),
            "corrected": _corrected_data(self.corrected(index, together)),
        }
        return {"groups": groups, "groups_combined": combined}

    def row_labels(self) -> list[RowLabels]:
        cohort, labels = self.analysis.cohort, []
        for index in filter(self.has_own_cutoffs, self.indexes):
            marker = self.analysis.markers[index]
            values = [
                self.analysis.as_printed(index, one.cutoff.value) for one in self.cutoffs(index)
            ]
            calls = np.nan_to_num(_calls(marker, self.split, values), nan=-1).astype(np.int64)
            name = marker.name_in(modality="")
            heading = f"{name}, at the subgroup’s cutoff: predicted {cohort.outcome}"
            labels.append(RowLabels(heading, [cohort.negative_name, cohort.positive_name], calls))
        return labels

    def methods(self, cite: Cite) -> list[str]:
        scores_by_origins: dict[str, list[str]] = {}
        for index in filter(self.has_own_cutoffs, self.indexes):
            by_origin: dict[Origin, list[str]] = {}
            for chosen in self.cutoffs(index):
                by_origin.setdefault(chosen.origin, []).append(chosen.group.name)
            parts = [
                _ORIGINS[origin] + (f" ({', '.join(names)})" if len(by_origin) > 1 else "")
                for origin, names in by_origin.items()
            ]
            name = self.analysis.markers[index].name
            scores_by_origins.setdefault(", or ".join(parts), []).append(name)
        sentences = [
            f"For {in_a_row(names)}, each subgroup’s cutoff was {origins}."
            for origins, names in scores_by_origins.items()
        ]
        corrections = (rates for i in self.indexes for rates in self.corrections(i).values())
        if any(rates.sensitivity.value is not None for rates in corrections):
            sentences.append(
                "The correction for optimism was made within each subgroup, and weighted by their "
                "class sizes for all subgroups together."
            )
        return sentences

    def score_sentences(self, index: int) -> list[str]:
        if not self.has_own_cutoffs(index) or (together := self.together(index)) is None:
            return []
        clause = f"with a cutoff for each subgroup ({self.in_words(index)}), overall"
        rates = rates_in_words(together, self.settings, self.terms)
        sentences = [prose.sentence(self.analysis, f"{clause} {rates}"), self._if_by_hand(index)]
        if corrected := self.corrected(index, together):
            if corrected.sensitivity.value is None or corrected.specificity.value is None:
                sentences.append("These were not corrected for optimism.")
            else:
                rates = rates_in_words(corrected, self.settings, self.terms)
                sentences.append(f"Corrected for optimism, {rates}.")
        if self.analysis.is_picked(self.analysis.markers[index]):
            sentences.append("These are apparent, as the score was picked from a ranking.")
        return sentences

    def is_optimistic(self, index: int) -> bool:
        """Whether the score, or a subgroup's cutoff, was chosen from these data."""
        is_picked = self.analysis.is_picked(self.analysis.markers[index])
        return is_picked or self.has_chosen_cutoff(index)

    def key_estimates(self, index: int) -> dict[str, Number]:
        if not self.has_own_cutoffs(index) or (together := self.together(index)) is None:
            return {}
        source: Cutoff | Rates = together
        kind = "apparent" if self.is_optimistic(index) else "overall"
        corrected = self.corrected(index, together)
        if corrected and corrected.sensitivity.value is not None:
            source, kind = corrected, "optimism-corrected"
        return {
            f"with a cutoff for each subgroup, {kind} {self.terms.of_rate(key)}": Number(
                getattr(source, key), percent
            )
            for key in RATES
        }

    def first_page(self, index: int) -> list[str]:
        return self.in_brief(list(filter(self.has_own_cutoffs, self.indexes)))


def _corrected_data(rates: Rates | Measured | None) -> Data | None:
    return rates_data(rates) if rates else None


def _correct_each(
    choices: tuple[tuple[Curve, Optimum], ...], settings: Settings, progress: Progress
) -> list[Corrected]:
    found: list[Corrected] = []
    for curve, optimum in choices:
        corrected = correct(
            curve, optimum, settings, lambda done: progress((len(found) + done) / len(choices))
        )
        found.append(corrected)
    return found


def _calls(marker: Marker, split: Split, cutoffs: Sequence[float | None]) -> Floats:
    """For each of the table's rows: CALLED or 0, or NaN without a score or a subgroup."""
    scores = marker.column.values
    calls = np.full(len(scores), np.nan)
    for position, cutoff in enumerate(cutoffs):
        rows = np.flatnonzero((split.levels.codes == position) & ~np.isnan(scores))
        calls[rows] = np.where(flags(scores[rows], cutoff, marker.curve.lower), CALLED, 0)
    return calls


def _by_design(marker: Marker, split: Split, cutoffs: tuple[float | None, ...]) -> Cutoff:
    cohort = marker.cohort
    calls = cohort.pick(_calls(marker, split, cutoffs))
    return of_calls(cohort.positive, calls, cohort.design, marker.result.settings)
