"""What the tests of layouts share."""

import pytest

from roc_app.command import reading
from roc_app.command.choices import OPTIONS
from roc_app.data.options import ReadOptions
from roc_app.data.reading import read_table
from roc_app.errors import Question
from tests.support import write, write_book


def saved(rows, kind, folder):
    if kind == "xlsx":
        return write_book(folder / "data.xlsx", {"Data": rows})
    lines = (",".join("" if cell is None else str(cell) for cell in row) for row in rows)
    return write(folder, "\n".join(lines) + "\n")


def answered(source, match, options=None):
    """The table that each answer to the source's question gives."""
    options = options or ReadOptions()
    with pytest.raises(Question, match=match) as asked:
        read_table(source, options)
    tables = []
    for answer in asked.value.answers:
        given = {OPTIONS[name]: texts for name, texts in answer.texts().items()}
        tables.append(read_table(source, reading.apply(options, given)))
    return tables


def rows_of(table):
    return table.row_numbers.tolist()
