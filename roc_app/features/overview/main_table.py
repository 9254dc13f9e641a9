"""The table that a paper prints: a row for each score, with its cutoff and its accuracy."""

from functools import cached_property, partial

from roc_app.core import formats, wording
from roc_app.core.feature import Result
from roc_app.core.footnotes import Footnotes
from roc_app.core.tables import Cell, Cells, Number, Numbers, ResultTable, number, sizes_cell
from roc_app.features import classes
from roc_app.features.areas import average_precision
from roc_app.features.cutoff.cells import counts_cell
from roc_app.features.follow_up import has_several_horizons
from roc_app.features.overview import notes
from roc_app.features.overview.blocks import Block, Blocks
from roc_app.features.overview.lines import Line
from roc_app.features.overview.p_values import auc_test_cells, rate_test_cells
from roc_app.features.table_choices import COLUMNS, chosen_columns
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES

# A yes/no test has one operating point: no cutoff to name, and no curve to sum up.
_OF_A_CURVE = ("auc", "average_precision", "cutoff")


class MainTable(Result):
    def applies(self) -> bool:
        """Three or more classes have a main table of their own."""
        return self.findings.result(classes.FEATURE) is None

    @cached_property
    def blocks(self) -> list[Block]:
        return [block for side in self.findings.each_sample for block in Blocks(side).all()]

    @cached_property
    def is_yes_no(self) -> bool:
        lines = self.blocks[0].lines
        return all(
            self.analysis.has_no_cutoff(line.score) and line.cutoff.curve.is_yes_no
            for line in lines
        )

    @property
    def offered_columns(self) -> list[str]:
        """The keys of those that would say something here."""
        pointless = list(_OF_A_CURVE) if self.is_yes_no else []
        if self.blocks[0].reference is None:
            pointless.append("p")
        return [key for key in COLUMNS if key not in pointless]

    @cached_property
    def columns(self) -> list[str]:
        """Where none of the chosen ones is on offer, the table still says whom it is of."""
        chosen = chosen_columns(self.spec)
        return [key for key in self.offered_columns if key in chosen] or ["n"]

    def leading_tables(self) -> list[ResultTable]:
        footnotes = Footnotes([line.remarks for block in self.blocks for line in block.lines])
        blocks = [(self._heading(block), self._rows(block, footnotes)) for block in self.blocks]
        all_notes = [
            *notes.on_figures(self.findings, self.blocks, self.columns, is_yes_no=self.is_yes_no),
            *footnotes.notes,
        ]
        return [ResultTable.of_blocks(self._title, blocks, all_notes, key="main")]

    @property
    def _title(self) -> str:
        """The study's own names one horizon, where the table has them all."""
        if has_several_horizons(self.spec):
            return f"Accuracy of {wording.scores_in_a_row(self.analysis)} at each horizon"
        return wording.title(self.analysis)

    def _heading(self, block: Block) -> str:
        if block.names or len(self.blocks) == 1:
            return ", ".join(block.names)
        return f"All {wording.counted_noun(self.analysis.cohort).many}"

    @property
    def _first_heading(self) -> str:
        if self.spec.design.modality:
            return "Modality"
        return "Test" if self.is_yes_no else "Score"

    def _rows(self, block: Block, footnotes: Footnotes) -> list[Cells]:
        rows = []
        for line in block.lines:
            row: Cells = {self._first_heading: footnotes.marked(line.name, line.remarks)}
            for key in self.columns:
                if key != "p":
                    row[self.terms.say(COLUMNS[key])] = self._cell(line, key)
            rows.append(row)
        if "p" in self.columns:
            tests = rate_test_cells(block, self.terms) if self.is_yes_no else auc_test_cells(block)
            for position, cells in tests.items():
                rows[position] |= cells
        return rows

    def _cell(self, line: Line, key: str) -> Cell:
        if key == "n":
            return sizes_cell(*line.sizes)
        if key == "auc":
            return _estimate_cell(line.auc, formats.fixed)
        if key == "average_precision":
            area = average_precision(self.findings, line.marker) if line.marker else None
            return _estimate_cell(area, formats.fixed)
        if key == "cutoff":
            return self._cutoff_cell(line)
        if key == "counts":
            return counts_cell(line.cutoff)
        return _estimate_cell(line.measure(key), formats.of_measure(MEASURES[key]))

    def _cutoff_cell(self, line: Line) -> Cell:
        if line.joins_subgroups:
            return "by subgroup"
        marker, value = self.analysis.markers[line.score], line.cutoff.value
        if value is None or isinstance(marker.scale.json(value), str):
            return formats.signed_cutoff(marker, value)
        cutoff = number(value, partial(formats.cutoff_in_words, marker))
        return Numbers({"Positive when": formats.operator(marker), "Cutoff": cutoff}, " ")


def _estimate_cell(estimate: Estimate | None, form: formats.Format) -> Cell:
    if estimate is None:
        return ""
    if estimate.value is None and not estimate.reason:
        return Number(estimate, undefined=None)
    return Number(estimate, form, stacked=True)
