"""The tables, data and sentences about each group's follow-up."""

from roc_app.core import formats, prose, wording
from roc_app.core.feature import Cite, Data, Result, as_data
from roc_app.core.formats import percent
from roc_app.core.references import AALEN_JOHANSEN, BROOKMEYER, DOREY_KORN, KAPLAN_MEIER, ROTHMAN
from roc_app.core.tables import Cells, Number, ResultTable, count, number, p_cell
from roc_app.data.words import in_a_row
from roc_app.features.phrases import chi_square_in_words
from roc_app.features.survival.split import Followed, Group, Split
from roc_app.stats.estimate import Estimate
from roc_app.stats.incidence import Median

NOT_REACHED = "not reached"


class Survival(Result):
    def applies(self) -> bool:
        return self.analysis.cohort.timing is not None

    def splits(self, index: int) -> list[Split]:
        splits = [Split(self.findings, index, by_zone=False)]
        if self.spec.scores[index].zones:
            splits.append(Split(self.findings, index, by_zone=True))
        return splits

    def arrived(self, index: int) -> list[tuple[Split, Followed]]:
        return [(split, found) for split in self.splits(index) if (found := split.followed())]

    def score_tables(self, index: int) -> list[ResultTable]:
        return [self._table(split, followed) for split, followed in self.arrived(index)]

    def _table(self, split: Split, followed: Followed) -> ResultTable:
        columns = [(split.name_of(group), self._cells(split, group)) for group in followed.groups]
        method = "Aalen-Johansen estimates" if split.has_competing else "one minus Kaplan-Meier"
        notes = [
            f"Event: {split.event}. Risks: {method}. The median is the time by which the "
            f"risk reaches 50%.",
            "" if split.by_zone else self._unlike_predictive_values(),
            wording.interval_note(self.analysis.cohort, self.settings),
            _test_in_words(split, followed),
        ]
        where = "in each zone" if split.by_zone else "on each side of the cutoff"
        return ResultTable.of_columns(f"Risk {where} of {split.marker.name}", columns, notes)

    def _unlike_predictive_values(self) -> str:
        return (
            f"Risks may differ from the {self.terms.ppv} and 1 − {self.terms.npv}, which are "
            "weighted for the censoring of both sides together."
        )

    def _cells(self, split: Split, group: Group) -> Cells:
        incidence, timing = group.incidence, split.timing
        cells: Cells = {
            self.person_noun.title: count(incidence.size),
            "Events during follow-up": count(incidence.event_count),
        }
        if split.has_competing:
            cells["Competing events"] = count(incidence.competing_count)
        for horizon, risk in group.risks.items():
            cells[f"Risk by {timing.text(horizon)}"] = Number(risk, percent, undefined=None)
        median = Number(_median(split, group.median), formats.ratio, undefined=None)
        return cells | {f"Median time ({timing.unit or timing.column})": median}

    def details(self) -> list[ResultTable]:
        rows: list[Cells] = []
        for index, marker in enumerate(self.analysis.markers):
            for split, followed in self.arrived(index):
                if test := followed.test:
                    groups = "zones" if split.by_zone else "sides"
                    name = f"{marker.name}, {split.test_name} test of the {groups}"
                    cells = {"χ²": number(test.chi_square), "df": count(test.df)}
                    rows.append({"Test": name, **cells, "p": p_cell(test.p)})
        return [ResultTable.of_rows("Log-rank tests", rows)] if rows else []

    def score_data(self, index: int) -> Data:
        data: Data = {}
        for split, followed in self.arrived(index):
            test = followed.test._asdict() if followed.test else _no_test(split)
            data["zones" if split.by_zone else "cutoff"] = {
                "groups": [_group_data(split, group) for group in followed.groups],
                "test": {"name": split.test_name, **test},
            }
        return {"survival": data}

    def methods(self, cite: Cite) -> list[str]:
        indexes = range(len(self.analysis.markers))
        splits = [
            split
            for side in self.findings.each_sample
            for index in indexes
            for split in Survival(side).splits(index)
        ]
        if any(split.has_competing for split in splits):
            estimator = f"the Aalen-Johansen cumulative incidence {cite(AALEN_JOHANSEN)}"
        else:
            estimator = f"one minus the Kaplan-Meier estimate {cite(KAPLAN_MEIER)}"
        sentences = [
            f"The risk on each side of the cutoff was {estimator}, with pointwise score CIs "
            f"at the effective sample size {cite(ROTHMAN)}, modified for censoring "
            f"{cite(DOREY_KORN)}."
        ]
        if splits[0].design.clusters is None:
            sentences.append(f"The CIs of median times followed from these {cite(BROOKMEYER)}.")
        else:
            sentences.append("That size came from a variance that is robust to the clusters.")
        if tested := [split for split in splits if not split.why_untested and not split.by_zone]:
            sentences.append(
                "Where the cutoff had been set without regard to these outcomes, the two sides "
                f"were compared by the {tested[0].test_name} test."
            )
        return sentences

    def key_estimates(self, index: int) -> dict[str, Number]:
        horizon, numbers = self.spec.design.horizons[0], {}
        for split, followed in self.arrived(index):
            for group in [] if split.by_zone else followed.groups:
                result = self.terms.test_negative if group.number else self.terms.test_positive
                name = f"the risk by {split.timing.text(horizon)} among the {result}"
                numbers[name] = Number(group.risks[horizon], percent)
        return numbers

    def score_sentences(self, index: int) -> list[str]:
        sentences = []
        for split, followed in self.arrived(index):
            # The zones are left to their table.
            if not split.by_zone:
                sentences += [self._group_in_words(split, group) for group in followed.groups]
                sentences.append(_test_in_words(split, followed))
        return sentences

    def _group_in_words(self, split: Split, group: Group) -> str:
        timing, incidence = split.timing, group.incidence
        risks = [
            f"{wording.in_text(risk, self.settings, percent)} by {timing.text(horizon)}"
            for horizon, risk in group.risks.items()
        ]
        median = NOT_REACHED
        if group.median.time is not None:
            estimate = _median(split, group.median)
            median = wording.in_text(estimate, self.settings, formats.ratio)
        unit = f", in {timing.unit}," if timing.unit and group.median.time is not None else ""
        clause = (
            f"of the {self.person_noun.counted(incidence.size)} with {split.name_of(group)}, "
            f"{incidence.event_count:,} had the event during follow-up; the risk was "
            f"{in_a_row(risks)}, and the median time to the event{unit} was {median}"
        )
        return prose.sentence(self.analysis, clause)


def _median(split: Split, median: Median) -> Estimate:
    if median.time is None:
        return Estimate(None, reason=NOT_REACHED)
    if split.design.clusters is not None or median.low is None:
        return Estimate(median.time, reason="no interval with clusters")
    if median.high is None:
        reason = f"{formats.ratio(median.low)} to {NOT_REACHED}"
        return Estimate(median.time, median.low, reason=reason)
    return Estimate(median.time, median.low, median.high)


def _group_data(split: Split, group: Group) -> Data:
    return {
        "range": split.range_of(group),
        "rows": group.incidence.size,
        "events": group.incidence.event_count,
        "competing_events": group.incidence.competing_count,
        "risks": [{"time": time, **as_data(risk, "se")} for time, risk in group.risks.items()],
        "median": as_data(_median(split, group.median)),
    }


def _no_test(split: Split) -> Data:
    return {"p": None, "reason": _why_no_test(split)}


def _why_no_test(split: Split) -> str:
    return split.why_untested or "no event happened while two groups were at risk"


def _test_in_words(split: Split, followed: Followed) -> str:
    if (test := followed.test) is None:
        return f"No log-rank test is given, because {_why_no_test(split)}."
    subject = ", which compares the event’s rates and not its risks," if split.has_competing else ""
    found = chi_square_in_words(test.chi_square, test.df, test.p)
    return f"The {split.test_name} test{subject} gave {found}."
