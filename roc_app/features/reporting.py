"""The end of a report: its checklists, and where its data came from."""

from datetime import date

from roc_app import __version__
from roc_app.core.feature import Cite, Feature, Result, Samples
from roc_app.core.report_contents import Contents
from roc_app.core.tables import Cell, Cells, ResultTable, count, number
from roc_app.data.table import Table
from roc_app.features.checklists import checklists
from roc_app.features.method_names import method_names


class Reporting(Result):
    def appendix(self, cite: Cite, contents: Contents) -> list[ResultTable]:
        return [*checklists(self.findings, contents, cite), self._source()]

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
            names = method_names(cohort, settings, self.terms)
            proportions = names.proportion_intervals[proportions]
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
