"""Result tables for a spreadsheet, with every digit."""

from collections.abc import Iterator

from roc_app.core import formats
from roc_app.core.findings import Findings
from roc_app.core.footnotes import MarkedName
from roc_app.core.tables import Cell, Number, Numbers, ResultTable
from roc_app.output.long_tables import LongTable

HEADINGS = ["Table", "Of", "Result", "Value", "Low", "High", "SE", "p", "Note"]
Row = dict[str, object]
Value = float | str | None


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


def as_numbers(table: ResultTable) -> tuple[list[str], list[list[Value]]]:
    """The headings and rows of a leading table, with a column for every number in its cells."""
    names = [row[0] for row in table.rows]
    columns: dict[str, list[Value]] = {
        table.headings[0]: [n.name if isinstance(n, MarkedName) else str(n) for n in names]
    }
    if table.block_headings:
        columns["Block"] = [heading for heading, rows in table.blocks for _ in rows]
    for position, heading in enumerate(table.headings[1:], 1):
        cells = [_numbers_in(heading, row[position]) for row in table.rows]
        for part in dict.fromkeys(part for cell in cells for part in cell):
            columns[part] = [cell.get(part) for cell in cells]
    if any(isinstance(name, MarkedName) and name.remarks for name in names):
        columns["Note"] = [" ".join(n.remarks) if isinstance(n, MarkedName) else "" for n in names]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def _numbers_in(heading: str, cell: Cell) -> dict[str, Value]:
    if isinstance(cell, Numbers):
        return {name: _value(part) for name, part in cell.parts.items()}
    if isinstance(cell, Number) and cell.stacked:
        low, high = cell.estimate.low, cell.estimate.high
        return {heading: _value(cell), f"{heading}, low": low, f"{heading}, high": high}
    return {heading: _value(cell)} if cell else {}


def _value(cell: Cell) -> Value:
    return cell.estimate.value if isinstance(cell, Number) else str(cell)
