"""A wide table keeps each of its numbers on one line."""

import io

import pytest

from roc_app.core.tables import ResultTable
from roc_app.output.document import Document
from roc_app.output.pdf_document import write_pdf
from roc_app.output.ruler import Ruler
from roc_app.output.table_layout import set_table
from tests.outputs.reading import read_pdf_pages


@pytest.mark.parametrize("intervals", [1, 2, 3])
def test_no_number_breaks_in_a_pdf(intervals):
    amount = "1,102,914,000 (1,095,884,776 to 1,110,053,539)"
    row = ["gradient_boosting_v0 ≥ 0.01561, apparent", "1,469,035", *[amount] * intervals]
    table = ResultTable("Costs", ["Decision", "People", *["In total"] * intervals], [row])
    file = io.BytesIO()
    write_pdf(Document("Title", "", [table]), file)
    (page,) = read_pdf_pages(file.getvalue())
    assert "1,469,035" in page
    for number in ("1,102,914,000", "1,095,884,776", "1,110,053,539"):
        assert page.count(number) == intervals


def test_two_columns_of_long_text_share_the_width():
    row = ["23", "a topic in several words " * 3, "Tables 3 to 5; Figure 2", "more to add " * 9]
    table = ResultTable("Items", ["Item", "Topic", "Where", "To add"], [row])
    ((headings, _),) = set_table(table, Ruler(row))
    _, topic, _, to_add = (cell.width for cell in headings.cells)
    assert to_add == pytest.approx(topic, rel=0.1)
