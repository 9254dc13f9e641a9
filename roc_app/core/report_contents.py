"""Which tables and figures a report has, so that its appendix can point to them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from roc_app.core.tables import ResultTable


@dataclass(frozen=True)
class Contents:
    """Titles and figures are in the report's order, and so numbered from 1."""

    leading_tables: Sequence[ResultTable]
    table_titles: Sequence[str]
    # Of each figure, the keys of its charts.
    figure_panels: Sequence[Sequence[str]]

    def table_numbers(self, tables: Collection[ResultTable]) -> list[int]:
        """Of those that the report has."""
        wanted = {table.title for table in tables}
        return [number for number, title in enumerate(self.table_titles, 1) if title in wanted]

    def figure_numbers(self, chart_keys: Collection[str]) -> list[int]:
        """Of the figures that have any of these charts."""
        figures = enumerate(self.figure_panels, 1)
        return [number for number, panels in figures if any(key in chart_keys for key in panels)]
