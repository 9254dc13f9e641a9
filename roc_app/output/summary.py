"""Result tables for a spreadsheet, with every digit."""

from collections.abc import Iterator

from roc_app.core import formats
from roc_app.core.findings import Findings
from roc_app.core.tables import Cell, Number, ResultTable
from roc_app.output.long_tables import LongTable

HEADINGS = ["Table", "Of", "Result", "Value", "Low", "High", "SE", "p", "Note"]
Row = dict[str, object]


def summary(findings: Findings) -> LongTable:
    """A row for each result."""
    rows = [row for table in findings.tables(details=True) for row in _rows(table)]
    shareable = (notice for notice in findings.notices() if not notice.private)
    rows += [{"Table": "Notices", "Note": notice.text} for notice in shareable]
    cells = [[row.get(heading) for heading in HEADINGS] for row in rows]
    return LongTable.of_rows("Summary", HEADINGS, cells)


def _rows(table: ResultTable) -> Iterator[Row]:
    for subject, result, cell in table.named_cells():
        row: Row = {"Table": table.title, "Of": subject, "Result": result, "Value": _value(cell)}
        if isinstance(cell, Number):
            estimate = cell.estimate
            row |= {"Low": estimate.low, "High": estimate.high, "SE": estimate.se}
            row |= {"p": estimate.p, "Note": formats.why_missing(estimate)}
        yield row
    for note in table.notes:
        yield {"Table": table.title, "Note": note}


def unrounded(table: ResultTable) -> LongTable:
    """In its own shape."""
    rows = [[_value(cell) for cell in row] for row in table.rows]
    return LongTable.of_rows(table.title, table.headings, rows)


def _value(cell: Cell) -> object:
    return cell.estimate.value if isinstance(cell, Number) else str(cell)
