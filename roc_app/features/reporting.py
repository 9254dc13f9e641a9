"""The end of a report: where it meets the STARD checklist, and where its data came from."""

from datetime import date

from roc_app import __version__
from roc_app.core.feature import Cite, Feature, Result, Samples
from roc_app.core.references import STARD
from roc_app.core.tables import Cell, Cells, ResultTable, count, number
from roc_app.data.table import Table
from roc_app.features.method_names import method_names
from roc_app.features.subgroups import GROUP


class Reporting(Result):
    def appendix(self, cite: Cite) -> list[ResultTable]:
        return [self._stard(cite), self._source()]

    def _stard(self, cite: Cite) -> ResultTable:
        variability = "None was made"
        if self.spec.design.reader:
            variability = "The table of each reader"
        if self.spec.get(GROUP):
            variability = "Subgroup tables; state whether they were pre-specified"
        used = f"“{self.row_noun.title}”"
        has_steps = bool(self.analysis.table.applied)
        flow = f"The tables “Steps” and {used}" if has_steps else f"The table {used}"
        cross_tabulation = f"Each {self.terms.two_by_two}"
        if any(marker.curve.is_weighted for marker in self.analysis.markers):
            cross_tabulation = f"The observed counts under each weighted {self.terms.two_by_two}"
        rows: list[list[Cell]] = [
            ["12a", "Cutoff, and whether it was pre-specified", "Methods"],
            ["14", "Methods for estimating and comparing accuracy", "Methods"],
            ["15, 16", "Indeterminate and missing results", f"Methods; the table {used}"],
            ["17", "Analyses of variability", variability],
            ["18", "Intended sample size", "For the authors to add"],
            ["19", "Flow of participants", f"{flow}, from the data file onwards"],
            ["23", "Cross tabulation", cross_tabulation],
            ["24", "Estimates with their precision", "Results; the tables"],
        ]
        title = f"Analysis items of STARD 2015 {cite(STARD)}"
        return ResultTable(title, ["Item", "Topic", "Where"], rows)

    def _source(self) -> ResultTable:
        rows = _about("Data file", self.analysis.table)
        if self.analysis.second_table:
            rows += _about("Validation file", self.analysis.second_table)
        options = self.analysis.table.options
        meanings = {
            "Missing codes": options.missing,
            "Below every measured value": options.below,
            "Above every measured value": options.above,
            "Kept as real values": options.keep,
        }
        rows += [[title, ", ".join(cells)] for title, cells in meanings.items() if cells]
        rows += [
            ["App", f"ROC Workbench {__version__}"],
            ["Seed", str(self.settings.seed)],
            ["Date", date.today().isoformat()],
        ]
        return ResultTable("Source", ["Item", "Value"], rows)

    def details(self) -> list[ResultTable]:
        cohort, settings = self.analysis.cohort, self.settings
        proportions = settings.proportion_interval
        if not cohort.design.independent:
            proportions = method_names(cohort, settings, self.terms).proportion_intervals[
                proportions
            ]
        cells: Cells = {
            "App": f"ROC Workbench {__version__}",
            "Outcome": cohort.outcome,
            "Positive": cohort.positive_name,
            "Negative": cohort.negative_name,
            "Confidence level": number(settings.level),
            "AUC interval": settings.auc_interval,
            "Interval of proportions": proportions,
            "Intervals allow for": cohort.allows_for,
            "Assumed prevalence": number(settings.prevalence) if settings.prevalence else "",
            "Replicates": count(settings.replicates),
            "Seed": count(settings.seed),
        }
        return [ResultTable.of_columns("Settings", [("", cells)])]


def _about(role: str, table: Table) -> list[list[Cell]]:
    sheet = f", sheet {table.found.sheet}" if table.found.sheet else ""
    if table.origin.path is None and table.origin.known_checksum is None:
        return [[role, table.name + sheet]]
    checksum = table.origin.checksum() or "not available: the file changed after it was read"
    return [[role, table.name + sheet], ["SHA-256", checksum]]


FEATURE = Feature(Reporting, samples=Samples.BOTH)
