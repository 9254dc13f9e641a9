"""What is said and drawn of a score against its readers."""

from dataclasses import asdict
from functools import partial

from roc_app.core import prose, wording
from roc_app.core.charts.description import (
    Chart,
    Layer,
    LegendEntry,
    Line,
    Plane,
    Role,
    Series,
    SeriesDash,
)
from roc_app.core.charts.scene import Scene
from roc_app.core.cohort import CASE
from roc_app.core.feature import Cite, Data, Result, as_data
from roc_app.core.formats import percent, points, true_minus
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice, Offer
from roc_app.core.spec import Spec
from roc_app.core.tables import Cells, Number, ResultTable, count, measure_cells, number, p_cell
from roc_app.data.words import number_text
from roc_app.features.against_readers.columns import (
    READER_CUTOFF,
    READER_SCORE,
    READERS_LOWER,
    build_contest,
)
from roc_app.features.comparison import NOT_TESTED
from roc_app.features.comparison.cells import rate_gap_data, rate_gaps
from roc_app.features.cutoff.cells import rates_data
from roc_app.features.readers import drawing, words
from roc_app.features.readers.words import AVERAGE_READER, READER
from roc_app.stats.combined import RATES
from roc_app.stats.mcnemar import AtCutoffs
from roc_app.stats.readers.contest import Contest, Matched
from roc_app.stats.terms import Terms


class AgainstReaders(Result):
    def applies(self) -> bool:
        return bool(self.names)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.spec.get(READER_SCORE)))

    def contest(self, index: int) -> Contest:
        choices = (self.names, self.spec.get(READERS_LOWER), self.spec.get(READER_CUTOFF))
        return self.findings.cache.now(_worked_out, self.analysis.original.markers[index], *choices)

    def at_cutoff(self, index: int) -> AtCutoffs | None:
        if (contest := self.contest(index)).calls is None:
            return None
        cutoff = self.analysis.cutoffs[index].value
        return self.findings.later("Comparing", Contest.at_cutoff, contest, cutoff, changing=1)

    def prepare(self) -> None:
        for index in range(len(self.analysis.markers)):
            self.contest(index)

    def notices(self) -> list[Notice]:
        if self.contest(0).of_readers.aucs.mean >= 0.5:
            return []
        lower = self.spec.get(READERS_LOWER)
        other = "higher" if lower else "lower"
        flip = Offer.of_spec(
            f"Readers: {other} is positive",
            partial(Spec.with_option, option=READERS_LOWER, value=not lower),
            f"the readers without {READERS_LOWER.flag}" if lower else READERS_LOWER.flag,
        )
        text = f"The readers’ mean AUC is under 0.5. Their {other} values may mean positive."
        return [Notice(text, (flip,), warning="Readers’ AUC under 0.5")]

    def score_tables(self, index: int) -> list[ResultTable]:
        name = self.analysis.markers[index].name
        tables = [self._differences(index), self._readers(index)]
        if matched := self.contest(index).matched:
            rows = [
                _matched_row(reader, each, self.terms)
                for reader, each in zip((*self.names, AVERAGE_READER), matched, strict=True)
            ]
            note = (
                f"{self.terms.specificity.capital} is {self._whose_specificity(index)}. The "
                "intervals allow for that matching. Those of single readers are not adjusted for "
                "their number."
            )
            title = f"{name} at the same {self.terms.specificity}"
            tables.append(ResultTable.of_rows(title, rows, [note]))
        return tables

    def _whose_specificity(self, index: int) -> str:
        marker = self.analysis.markers[index]
        return "each reader’s own" if marker.is_graded else f"that of {marker.name}"

    def _differences(self, index: int) -> ResultTable:
        marker, contest = self.analysis.markers[index], self.contest(index)
        found = {"AUC": Number(contest.difference)}
        if contest.matched:
            gap = contest.matched[-1].difference
            name = f"{self.terms.sensitivity.capital} at the same {self.terms.specificity}, points"
            found[name] = Number(gap, points)
        if at_cutoff := self.at_cutoff(index):
            where = wording.condition(marker, self.analysis.cutoffs[index].value)
            for key in RATES:
                name = f"{self.terms.of_rate(key).capital} at {where}, points"
                found[name] = Number(getattr(at_cutoff, key), points)
        rows: list[Cells] = [
            {"": name, "Difference": cell, "p": p_cell(cell.estimate.p)}
            for name, cell in found.items()
        ]
        notes = [words.method_note(self.settings, len(self.names))]
        if at_cutoff and self.analysis.is_optimistic(index):
            notes.append("A cutoff chosen from these data favours the score.")
        if not contest.matched and contest.calls is None:
            notes.append(
                f"To compare {self.terms.sensitivity} too, give the rating at which readers call."
            )
        return ResultTable.of_rows(f"{marker.name} minus the average reader", rows, notes)

    def _readers(self, index: int) -> ResultTable:
        marker, contest = self.analysis.markers[index], self.contest(index)
        panel = contest.of_readers
        rows: list[Cells] = [
            {"Reader": name, "Cases": count(len(reader.rows)), "AUC": Number(auc)}
            for name, reader, auc in zip(self.names, panel.readers, panel.each_auc, strict=True)
        ]
        cases = count(sum(panel.case_counts))
        rows.append({"Reader": AVERAGE_READER, "Cases": cases, "AUC": Number(panel.mean_auc)})
        for row, call in zip(rows, contest.each_call_and_average, strict=False):
            row |= measure_cells(call, self.terms, RATES)
        notes = [f"Each is judged on the cases that also have {marker.name}.", self._calling()]
        return ResultTable.of_rows(f"Readers beside {marker.name}", rows, notes)

    def _calling(self) -> str:
        cutoff = self.spec.get(READER_CUTOFF)
        if cutoff is None or not self.contest(0).of_readers.is_graded:
            return ""
        side = "less" if self.spec.get(READERS_LOWER) else "more"
        rating = true_minus(number_text(cutoff))
        return f"A reader’s rating of {rating} or {side} counted as a positive call."

    def score_data(self, index: int) -> Data:
        contest = self.contest(index)
        names = (*self.names, AVERAGE_READER)
        aucs = (*contest.of_readers.each_auc, contest.of_readers.mean_auc)
        each: list[Data] = [
            {"name": name, "auc": as_data(auc, "se")} for name, auc in zip(names, aucs, strict=True)
        ]
        for data, call in zip(each, contest.each_call_and_average, strict=False):
            data |= rates_data(call)
        for data, matched in zip(each, contest.matched, strict=False):
            difference = as_data(matched.difference, "se", "p")
            data["matched"] = asdict(matched) | {"difference": difference}
        found: Data = {
            "difference": as_data(contest.difference, "se"),
            "p": contest.difference.p,
            "readers": each[:-1],
            "average_reader": each[-1],
        }
        if gaps := self.at_cutoff(index):
            found |= rate_gap_data(gaps, "se", "p")
        return {"against_readers": found}

    def methods(self, cite: Cite) -> list[str]:
        contests = [self.contest(index) for index in range(len(self.analysis.markers))]
        sentences = [
            f"Each score was compared with {READER.counted(len(self.names))}, on the cases that "
            f"had both the score and that reader’s result, by {words.method(cite, len(self.names))}"
            ", applied to the differences between the score and each reader.",
            words.averaging(cite) if contests[0].of_readers.is_graded else "",
            self._calling(),
        ]
        if any(each.of_score.is_graded != each.of_readers.is_graded for each in contests):
            sentences.append(NOT_TESTED)
        if any(each.matched for each in contests):
            sentences.append(
                f"{self.terms.sensitivity.capital} was compared at equal {self.terms.specificity}, "
                "by interpolating the empirical ROC curve; the variance included that of the "
                "matching, by the delta method."
            )
        return list(filter(None, sentences))

    def key_estimates(self, index: int) -> dict[str, Number]:
        contest = self.contest(index)
        if contest.of_readers.is_graded and contest.of_score.is_graded:
            return {"the AUC minus the readers’ mean": Number(contest.difference)}
        if not contest.matched:
            return {}
        name = (
            f"at equal {self.terms.specificity}, {self.terms.sensitivity} minus the readers’ mean, "
            "in percentage points,"
        )
        return {name: Number(contest.matched[-1].difference, points)}

    def score_sentences(self, index: int) -> list[str]:
        name, contest = self.analysis.markers[index].name, self.contest(index)
        panel, settings = contest.of_readers, self.settings
        cases = f"{CASE.counted(sum(panel.case_counts))}{wording.in_data(self.analysis)}"
        who = f"On {cases}, the {READER.counted(len(self.names))}"
        sentences = []
        if panel.is_graded:
            sentences.append(
                f"{who} had a mean AUC of {wording.in_text(panel.mean_auc, settings)}."
            )
            who = "They"
        if calls := contest.each_call_and_average:
            sentences.append(f"{who} had {words.mean_rates(calls[-1], self.terms)}.")
        if panel.is_graded and contest.of_score.is_graded:
            gap = prose.with_p(contest.difference, contest.difference.p, settings)
            sentences.append(f"The AUC of {name} minus the readers’ mean was {gap}.")
        if contest.matched:
            mean = contest.matched[-1]
            sentences.append(
                f"At the same {self.terms.specificity} ({self._whose_specificity(index)}), "
                f"the {self.terms.sensitivity} of "
                f"{name} averaged {percent(mean.of_score)} and the readers’ "
                f"{percent(mean.of_reader)}, a difference in percentage points of "
                f"{prose.with_p(mean.difference, mean.difference.p, settings, points)}."
            )
        elif at_cutoff := self.at_cutoff(index):
            gaps = rate_gaps(at_cutoff, settings, self.terms)
            sentences.append(f"For {name} minus the average reader, {gaps}.")
        return sentences

    def layers(self, chart: Chart, scene: Scene) -> list[Layer]:
        if chart.plane is not Plane.ROC or scene.marker not in chart.markers:
            return []
        contest = self.contest(scene.active)
        groups = sum(curve.ink.role is Role.GROUP for curve in chart.curves)
        ink = Series(Role.GROUP, groups, "readers")
        panel, name = contest.of_readers, f"Each of {READER.counted(len(self.names))}"
        layers: list[Layer] = []
        if panel.is_graded:
            label = LegendEntry("Readers", "mean AUC", panel.mean_auc)
            layers += drawing.reader_curves(panel, "muted", name=name)
            layers.append(Line(*panel.average_curve, ink, SeriesDash(), label=label))
        if calls := contest.each_call_and_average:
            layers += drawing.reader_points(calls[:-1], "muted", "" if panel.is_graded else name)
            layers += drawing.average_point(calls[-1], ink, "Readers", self.terms)
            layers.append(drawing.key_to_bars(self.settings))
        return layers


def _worked_out(
    marker: Marker, names: tuple[str, ...], lower: bool, cutoff: float | None
) -> Contest:
    """So that the views find everything ready."""
    contest = build_contest(marker, names, lower, cutoff)
    panel = contest.of_readers
    _ = contest.difference, contest.matched, panel.mean_auc, panel.each_auc, panel.average_curve
    for call in contest.each_call_and_average:
        call.estimate("sensitivity")
    return contest


def _matched_row(reader: str, matched: Matched, terms: Terms) -> Cells:
    return {
        "Reader": reader,
        terms.specificity.capital: number(matched.specificity, percent),
        f"Reader’s {terms.sensitivity}": number(matched.of_reader, percent),
        f"Score’s {terms.sensitivity}": number(matched.of_score, percent),
        "Score − reader, points": Number(matched.difference, points),
        "p": p_cell(matched.difference.p),
    }
