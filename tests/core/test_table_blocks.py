"""A table's rows in blocks, and a value over its interval."""

from roc_app.core.tables import Number, ResultTable
from roc_app.stats.estimate import Estimate


def test_blocks_give_back_their_rows_and_an_empty_one_is_left_out():
    first, second, third = ({"Score": name, "n": "1"} for name in "abc")
    table = ResultTable.of_blocks("T", [("All", [first, second]), ("None", []), ("Men", [third])])
    assert table.blocks == [("All", [["a", "1"], ["b", "1"]]), ("Men", [["c", "1"]])]


def test_a_plain_table_is_one_block_without_a_heading():
    assert ResultTable.of_rows("T", [{"Score": "a"}]).blocks == [("", [["a"]])]


def test_a_stacked_number_has_its_interval_on_the_next_line():
    assert str(Number(Estimate(0.5, 0.25, 0.75), stacked=True)) == "0.500\n(0.250–0.750)"
