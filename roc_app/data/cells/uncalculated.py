"""Formulas that a workbook holds no result for. They matter only in a column that is used."""

import pyarrow.compute as pc

from roc_app.data.cells.meanings import is_settled
from roc_app.data.table import Column, Table
from roc_app.data.words import UNCALCULATED, count_of
from roc_app.errors import Answer, Question


def ask_if_uncalculated(table: Table, column: Column) -> None:
    if column.texts is None or is_settled(table, column):
        return
    if count := pc.sum(pc.equal(column.texts, UNCALCULATED)).as_py():
        raise Question(
            f"“{column.name}” has {count_of(count, 'formula')} that the workbook never calculated. "
            "Open it in a spreadsheet program, recalculate it (Ctrl+Shift+F9 in LibreOffice), and "
            "save it.",
            [Answer.of("Leave those rows out", as_is=column.name)],
        )
