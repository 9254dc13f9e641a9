"""A wide table keeps each of its numbers on one line."""

import io

import pytest

from roc_app.core.tables import ResultTable
from roc_app.output.document import Document
from roc_app.output.pdf_document import write_pdf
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
