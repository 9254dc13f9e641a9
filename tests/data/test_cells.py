"""Numbers and levels as people type them."""

import math

import pytest

from roc_app import InputError
from roc_app.core.spec import Score
from roc_app.data.levels import read_levels
from roc_app.data.options import Pasted, ReadOptions
from roc_app.data.reading import read_table
from roc_app.data.scores import Gap, read_score
from tests.support import findings_of, scores_of, write_book


def column(*cells, separator="\t", name="s", **options):
    quoted = (f'"{cell}"' if separator in cell else cell for cell in cells)
    text = f"y{separator}{name}\n" + "".join(f"1{separator}{cell}\n" for cell in quoted)
    table = read_table(Pasted(text), ReadOptions(**options))
    return read_score(table, table.columns[1])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "2,125", "3"], [1.5, 2.125, 3]),
        (["1.234,5", "999,9", "1.000"], [1234.5, 999.9, 1000]),
        (["1,234.5", "1,234", "12.5"], [1234.5, 1234, 12.5]),
        (["1,234,567", "2,000"], [1234567, 2000]),
        (["1 234,5", "1\u00a0000", "1\u202f000,25"], [1234.5, 1000, 1000.25]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["1,00,000", "12,500"], [100000, 12500]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1,5", "2.5"], [1.5, 2.5]),
        (["−1.5", "–2", "+3", "(4.5)", "5-"], [-1.5, -2, 3, -4.5, -5]),
        (["1E-12", "1.23e-12", "2,5e3", ".5", "5."], [1e-12, 1.23e-12, 2500, 0.5, 5]),
        (["１２．５", " 3 ", "'4", '="5"'], [12.5, 3, 4, 5]),
        (["80%", "9.5 %", "0"], [80, 9.5, 0]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["5 mg/L", "6.5mg/l", "7 mg/L"], [5, 6.5, 7]),
        (["5.2 H", "1.1 L", "3*", "4"], [5.2, 1.1, 3, 4]),
        (["Inf", "-inf", "∞", "1"], [math.inf, -math.inf, math.inf, 1]),
        (["0.30000000000000004", "0.3"], [0.1 + 0.2, 0.3]),
        (["0,30000000000000004", "NA", "0,3"], [0.1 + 0.2, math.nan, 0.3]),
    ],
)
def test_numbers(cells, values):
    assert column(*cells).values.tolist() == pytest.approx(values, rel=0, abs=0, nan_ok=True)


@pytest.mark.parametrize(
    "cell",
    [
        "12-Mar",
        "1-2",
        "1.2.3",
        "01.02.2024",
        "5.2¹",
        "1/2",
        "approx 5",
        "12:30",
        "0x1F",
        "3+",
        "5k",
        "ND",
    ],
)
def test_what_only_starts_like_a_number_is_listed_as_text(cell):
    read = column("1.5", "2.5", cell, *["3.5"] * 30)
    assert math.isnan(read.values[2])
    assert read.gaps.tolist() == [Gap.NOT_A_NUMBER]
    assert cell in read.notices[0]


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["1,234", "2,345"], "\t"),
        (["1,234", "999"], ","),
        (["1.234", "999"], "\t"),
        (["1.234", "2.345"], ";"),
        (["1,5", "2.5", "3.125"], "\t"),
    ],
)
def test_a_mark_that_could_be_either_is_asked_about(cells, separator):
    with pytest.raises(InputError, match="decimal mark or a thousands separator") as raised:
        column(*cells, separator=separator)
    assert raised.value.choice == "decimal"
    point, comma = (column(*cells, separator=separator, decimal=mark).values for mark in ".,")
    assert point.tolist() != comma.tolist()


def test_other_columns_settle_the_mark():
    assert scores_of("y;s;age\nyes;1,234;3,5\nno;2,000;4\n") == ([1.234], [2])
    assert scores_of("y;s;age\nyes;1.234;3,5\nno;999;4\n") == ([1234], [999])


def test_a_late_cell_counts_as_much_as_an_early_one():
    assert column(*["7"] * 3000, "1.234", "2,5").values[-2:].tolist() == [1234, 2.5]


@pytest.mark.parametrize(
    "cells",
    [
        ["5 mg/L", "6 mg/dL", "7 mg/L"],
        ["80%", "0.5", "0.25"],
        ["300 mL", "1.2 L", "2 L"],
        ["30 min", "2 h"],
    ],
)
def test_mixed_units_are_refused(cells):
    with pytest.raises(InputError, match="mixes units"):
        column(*cells)


def test_the_heading_vouches_for_a_unit():
    assert column("5 mg/L", "6", "7", name="CRP (mg/L)").values.tolist() == [5, 6, 7]


def test_limits_rank_just_past_their_value_and_tie():
    read = column("<0.01", "< 0,01", "≤0.01", "0.01", "100", ">100", "<LOD", "BLQ")
    below, _, _, at, top, above, lod, blq = read.values
    assert lod == blq < below == read.values[1] == read.values[2] < at
    assert top < above
    assert [read.scale.text(v) for v in (below, above, lod)] == ["<0.01", ">100", "<LOD"]
    assert read.scale.parse("< 0.01") == below


def test_values_beyond_a_limit_are_pointed_out():
    findings = findings_of("y,s\nyes,5\nyes,<0.5\nno,0.2\nno,0.1\n")
    assert "true order is unknown" in findings.notices()[0].text


def test_each_gap_has_its_reason():
    read = column(
        "1", "", "N/A", ".", "#DIV/0!", "999", "999.0", "lost", "2", "3", missing=("999", "LOST")
    )
    assert read.gaps.tolist() == [Gap.EMPTY, *[Gap.MISSING] * 2, Gap.ERROR, *[Gap.MISSING] * 3]


def test_numbers_stored_as_text_in_a_workbook_are_used(tmp_path):
    rows = [["y", "s"], ["yes", "4.5"], ["yes", " 2,5 "], ["no", 1.23e-12], ["no", 3], [True, 9]]
    assert scores_of(write_book(tmp_path / "a.xlsx", {"Data": rows}), negative=("no",)) == (
        [4.5, 2.5],
        [1.23e-12, 3],
    )


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["Yes", "yes ", "YES", "Yes", "Ｙｅｓ", "yes.", "No"], ["No", "Yes"]),
        (["1", "1.0", "'1'", "1,0", "0", "10", "2"], ["0", "1", "2", "10"]),
        (["None", "Major", "NA", "#N/A", ""], ["Major", "None"]),
        (["+", "-", "−"], ["+", "-"]),
        (["caf\u00e9", "cafe\u0301", "caf\u00e9"], ["café"]),
    ],
)
def test_levels(cells, names):
    table = read_table(Pasted("y\ts\n" + "".join(f"{cell}\t1.5\n" for cell in cells)))
    assert read_levels(table, table.columns[0]).names == names


def test_yes_no_words_are_a_score_and_other_words_need_an_order():
    assert column("Positive", "negative", "").scale.labels == {1: "negative", 2: "Positive"}
    text = "y,s\nyes,High\nyes,medium\nno,low\nno,medium\n"
    assert scores_of(text, score=Score("s", order=("low", "medium", "high"))) == ([3, 2], [1, 2])
    with pytest.raises(InputError, match="Put them in order"):
        scores_of(text)
    with pytest.raises(InputError, match="lacks “medium”"):
        scores_of(text, score=Score("s", order=("low", "high")))


def test_a_typed_percentage_among_stored_fractions_is_refused():
    with pytest.raises(InputError, match="mixes units"):
        column("0.1", "0.6", "8%", name="Risk (%)")


def test_a_column_of_codes_does_not_settle_the_mark():
    with pytest.raises(InputError, match="decimal mark"):
        scores_of("y;icd;s\nno;250.1;987\nyes;428.0;1.234\n")


@pytest.mark.parametrize(("stored", "other"), [(655, "a"), (655.5, "44,9")])
def test_points_in_a_workbooks_text_may_group_thousands(tmp_path, stored, other):
    rows = [("y", "s", "t"), ("yes", "1.635", other), ("no", stored, other), ("no", "2.736", other)]
    path = write_book(tmp_path / "a.xlsx", {"data": rows})
    with pytest.raises(InputError, match="decimal mark or a thousands separator"):
        scores_of(path)
    assert scores_of(path, reading=ReadOptions(decimal=",")) == ([1635], [stored, 2736])
