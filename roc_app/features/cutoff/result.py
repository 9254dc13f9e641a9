"""The tables, data and sentences about each score's cutoff."""

from roc_app.core import prose, wording
from roc_app.core.feature import Data
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.spec import Fixed
from roc_app.core.tables import Cells, ResultTable, count, measure_cells, number
from roc_app.features.cutoff import in_people
from roc_app.features.cutoff.cells import counts_data, measures_data, two_by_two
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.features.cutoff.sentences import CutoffSentences
from roc_app.stats.counts import CELLS
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.measures import MEASURES


class Cutoffs(CutoffSentences):
    def notices(self) -> list[Notice]:
        found = []
        for choice in self.choices:
            if text := choice.unmet_target():
                found.append(
                    Notice(
                        text,
                        scores=(choice.marker.column.name,),
                        warning="Target not met",
                        gist="Target not met by any cutoff. The one shown comes nearest.",
                    )
                )
            elif text := choice.budget_problem():
                found.append(Notice(text))
        return found

    def score_tables(self, index: int) -> list[ResultTable]:
        choice = self.choice(index)
        near = choice.nearly_as_good_in_words()
        if rounder := choice.rounder():
            near += f" A round cutoff that is nearly as good: {rounder}."
        notes = [
            choice.how_chosen(),
            choice.interval_in_words(),
            near.strip(),
        ]
        title = wording.rule_in_words(choice.marker, choice.cutoff.value)
        return [
            two_by_two(title, choice.marker, choice.cutoff, self.terms, notes),
            self._measures(choice),
        ]

    def _measures(self, choice: CutoffChoice) -> ResultTable:
        marker, cutoff = choice.marker, choice.cutoff
        columns = [
            (wording.data_heading(self.analysis), measure_cells(cutoff, self.terms, MEASURES))
        ]
        if corrected := choice.corrected():
            columns.insert(
                0, ("Corrected for optimism", measure_cells(corrected, self.terms, MEASURES))
            )
        notes = [
            wording.interval_note(marker.cohort, self.settings),
            choice.not_corrected_in_words(),
            wording.what_if(marker, self.terms),
            in_people.per_thousand(choice),
            in_people.habitual_cutoff(marker, cutoff),
            in_people.rare_outcome(choice),
        ]
        title = f"Measures {wording.at_cutoff(marker, cutoff.value)}"
        return ResultTable.of_columns(title, columns, notes)

    def details(self) -> list[ResultTable]:
        columns = [(choice.marker.heading, _detail_cells(choice)) for choice in self.choices]
        return [ResultTable.of_columns("Cutoffs", columns)]

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        data = {
            "value": marker.scale.json(cutoff.value),
            "operator": cutoff.operator,
            **counts_data(cutoff),
            "ties": [marker.scale.json(tie) for tie in cutoff.ties],
            **measures_data(cutoff),
        }
        if marker.curve.is_weighted:
            data["observed"] = counts_data(cutoff.observed)
        return {"cutoff": data}

    def score_data(self, index: int) -> Data:
        on_validation = self.analysis.on_validation
        return {"cutoff": {} if on_validation else self._origin_data(self.choice(index))}

    def _origin_data(self, choice: CutoffChoice) -> Data:
        given = self.spec.cutoff_for(choice.index)
        if self.analysis.has_no_cutoff(choice.index):
            return {"rule": "yes/no test", "target_met": None, "corrected": _corrected_data(choice)}
        if isinstance(given, Fixed):
            return {"rule": "by hand" if given.by_hand else "fixed", "corrected": None}
        data: Data = {
            "rule": str(given),
            "target_met": choice.cutoff.target_met,
            "corrected": _corrected_data(choice),
        }
        if interval := _interval_ends(choice):
            data["interval"] = interval
        if near := _near_ends(choice):
            data["nearly_as_good"] = near
        return data

    def first_page(self, index: int) -> list[str]:
        analysis, indexes = self.analysis, range(len(self.analysis.markers))
        # The page gives the subgroups' own cutoffs, or the readers' mean rates, instead.
        if self.spec.design.reader or all(map(analysis.has_subgroup_cutoffs, indexes)):
            return []
        if len(indexes) > 1:
            said = prose.paragraph(analysis, self.summary())
        else:
            said = prose.paragraph(analysis, [self.rates_sentence(0), *self.target_sentences([0])])
        if analysis.has_subgroup_cutoffs(index):
            return said
        choice = self.choice(index)
        rule = wording.rule_in_words(
            choice.marker, choice.cutoff.value, "A result is positive when"
        )
        return [*said, f"{rule}. {in_people.per_thousand(choice)}"]


def _near_ends(choice: CutoffChoice) -> Data:
    """The range of the cutoffs that are nearly as good, and a round one among them."""
    if (rows := choice.nearly_as_good()) is None:
        return {}
    marker = choice.marker
    strict, lax = (marker.scale.json(marker.curve.threshold(row)) for row in rows)
    low, high = (strict, lax) if marker.curve.lower else (lax, strict)
    return {"low": low, "high": high, "round": choice.round_cutoff()}


def _corrected_data(choice: CutoffChoice) -> Data | None:
    if (corrected := choice.correction()) is None:
        return None
    return {
        **measures_data(corrected),
        "out_of_bag_sensitivity": corrected.out_of_bag_sensitivity,
        "out_of_bag_specificity": corrected.out_of_bag_specificity,
    }


def _interval_ends(choice: CutoffChoice) -> Data:
    if (ends := choice.interval()) is None:
        return {}
    low, high = map(choice.marker.scale.json, ends)
    return {"low": low, "high": high}


def _detail_cells(choice: CutoffChoice) -> Cells:
    terms = choice.findings.terms
    values = {"Cutoff": choice.marker.scale.json(choice.cutoff.value)}
    for end, value in _interval_ends(choice).items():
        values[f"Interval of the cutoff, {end}"] = "no limit" if value is None else value
    if corrected := choice.corrected():
        values[f"Out-of-bag {terms.sensitivity}"] = corrected.out_of_bag_sensitivity
        values[f"Out-of-bag {terms.specificity}"] = corrected.out_of_bag_specificity
    values |= {f"Nearly as good, {end}": value for end, value in _near_ends(choice).items()}
    cells: Cells = {
        name: value if isinstance(value, str) else number(value)
        for name, value in values.items()
        if value is not None
    }
    if choice.marker.curve.is_weighted:
        observed = choice.cutoff.observed
        cells |= {f"Observed {cell.upper()}": count(getattr(observed, cell)) for cell in CELLS}
    return cells
