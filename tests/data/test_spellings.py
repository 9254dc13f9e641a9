"""Powers of ten, wrapped numbers, flags, titres and durations."""

import datetime
import math

import pytest

import roc_app
from roc_app.data.cells.numbers import looks_like_number
from roc_app.errors import InputError
from tests.data.test_cells import column
from tests.data.test_meanings import aucs_by_answer
from tests.support import scores_of, write, write_book

SPELLINGS = {
    2.9e7: ["2.9x10^7", "2.9 × 10⁷", "2.9*10**7", "2,9·10^(7)", "2.9X10E7", "2.9 x 10^+7"],
    1.5e-3: ["1.5×10⁻³", "1.5x10^−3"],
    1e5: ["10^5", "10⁵"],
    91: ["91 (H)", "91[L]", "91 H", "91*", "91 ↑↑", "↓91", "91 (high)", "91 High", "91 H*"],
    0.8: [
        "tensor(0.8000)",
        "tensor([0.8], grad_fn=<SelectBackward0>)",
        "tensor(8.0e-01, device='cuda:0')",
        "np.float64(0.8)",
        "array([[0.8]], dtype=float32)",
        "tf.Tensor(0.8, shape=(), dtype=float32)",
        "[0.8]",
    ],
    math.nextafter(0.3, 0): ["less than 0.3", "Less than or equal to 0,3", "<3x10^-1"],
    math.nextafter(200, 201): ["greater than 200", "More than 200 (H)"],
}


@pytest.mark.parametrize(
    ("cell", "value"), [(cell, value) for value, cells in SPELLINGS.items() for cell in cells]
)
def test_spellings(cell, value):
    assert column("4", cell, "5", "6").values.tolist() == [4, value, 5, 6]
    assert looks_like_number(cell)


@pytest.mark.parametrize(
    "cell", ["[0.2, 0.8]", "tensor([0.2, 0.8])", "log(5)", "91 (12)", "2^7", "1:30", "1:05:30"]
)
def test_what_is_not_one_number_stays_text(cell):
    assert math.isnan(column(cell, *map(str, range(1, 40))).values[0])


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["5.2 x10^9/L", "11 x10^9/L"], [5.2, 11], "x10^9/L"),
        (["5.2 x10^3 cells/uL", "11 x10^3 cells/uL"], [5.2, 11], "x10^3 cells/uL"),
        (["2x10^3 IU/mL", "1x10^5 IU/mL", "50 IU/mL"], [2e3, 1e5, 50], "IU/mL"),
        (["91 mg/L (H)", "80 mg/L H", "2 mg/L ↓", "5 mg/L"], [91, 80, 2, 5], "mg/L"),
    ],
)
def test_beside_a_unit(cells, values, unit):
    read = column(*cells)
    assert (read.values.tolist(), read.scale.unit) == (values, unit)


@pytest.mark.parametrize(
    ("cells", "values", "texts"),
    [
        (["1:40", "1 : 1280", "0", "80"], [40, 1280, 0, 80], ["1:40", "1:1280", "0", "1:80"]),
        (["1:05:30", "26:00:00.5"], [3930, 93600.5], ["01:05:30", "26:00:00.5"]),
        (["2h 30m", "45 min", "1h5s"], [9000, 2700, 3605], ["02:30:00", "00:45:00", "01:00:05"]),
        (["1 days 02:00:00", "-00:00:30"], [93600, -30], ["26:00:00", "-00:00:30"]),
        (["1:40", "2:05", "0:59.5"], [100, 125, 59.5], ["1:40", "2:05", "0:59.5"]),
        (["1:40", "1:41"], [100, 101], ["1:40", "1:41"]),
    ],
)
def test_titres_and_durations_are_written_back_and_can_be_typed(cells, values, texts):
    read = column(*cells)
    assert read.values.tolist() == values
    assert [read.scale.text(value) for value in values] == texts
    assert [read.scale.parse(text) for text in texts] == values


def test_three_decimals_before_a_power_are_no_thousands():
    read = column("1.234x10^5", "2.5x10^3")
    assert (read.values.tolist(), read.notices) == ([123400, 2500], ())


def test_a_titre_may_be_a_limit_or_a_placed_word():
    read = column("neg", "<1:10", "<10", "1:10", "1:640", ">1:640", below=("neg",))
    negative, under, bare, lowest, highest, over = read.values
    assert negative < under == bare < lowest < highest < over
    assert (read.scale.text(under), read.scale.parse("<1:10")) == ("<1:10", under)


@pytest.mark.parametrize(
    "cells",
    [
        ["59:30", "1:05:30", "1:10:00"],
        ["1:250", "1:270", "1:1900"],
        ["1:160", "2:30", "1:80"],
        ["1:05:30", "2:00:00", "45"],
        ["1/2", "3/4", "1/4"],
        ["120/80", "130/85"],
    ],
)
def test_what_can_be_ranked_in_two_ways_is_refused(cells):
    with pytest.raises(InputError):
        column(*cells)


def test_a_slash_may_be_a_titre_or_a_fraction(tmp_path):
    path = write(tmp_path, "y,s\n1,1/160\n1,1/40\n1,1/10\n0,<1/10\n0,1/20\n")
    assert aucs_by_answer(path, outcome="y", score="s") == pytest.approx(
        {"Titres: 1/160 is higher": 5 / 6, "Fractions: 1/10 is higher": 2 / 6}
    )


def test_a_titres_cutoff_is_one_of_its_dilutions(tmp_path):
    path = write(tmp_path, "y,s\n1,1:160\n1,1:640\n1,1:160\n0,1:80\n0,1:20\n")
    summary = roc_app.analyze(path, outcome="y", score="s", replicates=100).summary()
    assert "≥ 1:160" in summary
    assert "1:100" not in summary


def test_a_workbooks_time_cells(tmp_path):
    rows = [["y", "s"], ["yes", datetime.timedelta(hours=26)], ["no", datetime.time(1, 5, 30)]]
    assert scores_of(write_book(tmp_path / "a.xlsx", {"A": rows})) == ([93600], [3930])


def test_a_validation_file_must_write_them_alike(tmp_path):
    first = write(tmp_path, "y,s\n1,1:05:30\n0,0:40:00\n")
    second = write(tmp_path, "y,s\n1,65\n0,40\n", "second.csv")
    with pytest.raises(InputError, match="Write it alike"):
        roc_app.analyze(first, outcome="y", score="s", validate_file=second)
