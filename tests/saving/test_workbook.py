"""The workbook's formulas, the user's own cells, and what a kill leaves behind."""

import csv
import datetime
import errno
import io
import math
import os
import subprocess
import sys
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from python_calamine import CalamineWorkbook

from roc_app.data.reading import read_table
from roc_app.output import long_tables, workbook
from roc_app.output.comparable import comparable_cutoff, comparable_scores
from tests.support import PAD, libreoffice, write, write_book

CHOICES = ("--outcome", "y", "--score", "s")
AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,2"


def convert(folder, names, to):
    libreoffice("scalc", folder, "--convert-to", to, "--outdir", "out", *names)
    return folder / "out"


def around(value, steps=3):
    """The value and the floats beside it."""
    values = [value]
    for _ in range(steps):
        values = [math.nextafter(values[0], -math.inf), *values]
        values.append(math.nextafter(values[-1], math.inf))
    return values


EDGES = [0.2, 0.1 + 0.2, 0.0, -0.7, 1.0, 9.99, 1e-12, 123456.789, 2 / 3, 1e15]
HARD_SCORES = [score for edge in EDGES for score in around(edge)] + [math.inf, -math.inf]


def in_15_digits(value):
    return Decimal(f"{value:.15g}")


@pytest.mark.parametrize("lower", [False, True])
def test_scores_keep_their_side_of_any_cutoff_in_15_digits(lower):
    def flagged(score, cutoff):
        return score <= cutoff if lower else score >= cutoff

    for cutoff in HARD_SCORES:
        written = comparable_scores(np.array(HARD_SCORES), cutoff, lower)
        typed = [(edge, edge) for edge in (0.2, 0.3, 0.0, -0.7, 1.0, 9.99, 1e-12)]
        for in_app, in_sheet in [(cutoff, comparable_cutoff(cutoff, lower)), *typed]:
            found = [flagged(in_15_digits(score), in_15_digits(in_sheet)) for score in written]
            assert found == [flagged(score, in_app) for score in HARD_SCORES]


def test_ordinary_scores_are_written_unchanged():
    scores = np.array([0.2, 0.0699, -3.0, 0.0, 2 / 3, 1700000000001.0, np.nan])
    np.testing.assert_array_equal(comparable_scores(scores, 0.2, False), scores)


def without_stored_results(path, cutoffs=None):
    """openpyxl drops the formulas' results, and keeps 16 digits of each number."""
    book = openpyxl.load_workbook(path)
    for name, value, _note in book["Prediction"]:
        if cutoffs is not None and name.value.startswith("Cutoff: "):
            value.value = cutoffs
    book.save(path)


def test_libreoffice_classes_hard_cases_as_the_app_does(report, tmp_path):
    random = np.random.default_rng(12)
    before = random.integers(10, 90, 240) / 10
    change = (before + random.integers(0, 5, 240) / 10).round(1) - before
    data = pd.DataFrame(
        {
            "y": np.arange(240) % 2,
            "change": [repr(value) for value in change.tolist()],
            "steps": [repr(value) for value in random.choice(HARD_SCORES, 240).tolist()],
            "lab": random.choice(["<0.2", "0.2", ">0.2", "<0", "0", ">0", "0.3", "<LOD", ""], 240),
            "grade": random.choice(["low", "mid", "high"], 240),
            # Each arm has the same share of cases, so their risks differ by rounding alone.
            "arm": np.array(["a", "b", "c", "d", "e"]).repeat(48),
        }
    )
    data.to_csv(source := tmp_path / "in.csv", index=False)
    cutoffs = [
        {"change": "0.2", "steps": "0.2", "lab": "0.2", "grade": "mid"},
        {"change": repr(float(change[0])), "steps": "0.30000000000000004", "lab": ">0.2"},
        {"change": "0", "steps": "0", "lab": "<0.2"},
        {"steps": "inf", "lab": ">0"},
        {"steps": "0.9999999999999999", "lab": "<LOD"},
    ]

    def choices(given, lower):
        words = ["--outcome", "y"]
        if "grade" in given:
            words += ["--order", "grade=low,mid,high"]
        for name, cutoff in given.items():
            words += ["--score", name, "--cutoff", f"{name}={cutoff}"]
            words += ["--lower", name] if lower else []
        return words

    expected = {}

    def add(saved_with, judged_with=None, typed=None):
        name = f"{len(expected)}.xlsx"
        path = report(name, "--table", "rows", file=source, choices=saved_with)
        without_stored_results(path, typed)
        app = report("a.csv", "--table", "rows", file=source, choices=judged_with or saved_with)
        expected[name] = pd.read_csv(app).filter(like="predicted")

    for lower in (False, True):
        for given in cutoffs:
            add(choices(given, lower))
        retyped = dict.fromkeys(cutoffs[1], "0.3")
        add(choices(cutoffs[1], lower), choices(retyped, lower), typed=0.3)
    for predictors in (["arm"], ["arm", "grade"], ["change", "grade"]):
        model = [word for name in predictors for word in ("--predictor", name)]
        add(["--outcome", "y", *model])
        add(["--outcome", "y", *model, "--cutoff", "0.5"])
    add(["--outcome", "y", "--model", "small=arm", "--model", "large=arm,change"])

    folder = convert(tmp_path, expected, "xlsx")
    for name, classes in expected.items():
        found = pd.read_excel(folder / name, "Rows", engine="openpyxl").filter(like="predicted")
        assert len(classes.columns) >= 2
        pd.testing.assert_frame_equal(found, classes, obj=name)


TYPED = {
    "y": ["1", "0", "1", "0"],
    "s": ["1.20", "1.2", "3", "<0.5"],
    "two decimals": ["1.50", "0.00", "-2.25", "NA"],
    "shortest": ["0.00001", "12", "123456789012345", ""],
    "python": ["1.0", "2.25", "30.0", "0.125"],
    "three digits": ["0.120", "1.20", "12.0", "120"],
    "diagnosis": ["250.10", "250.1", "401.9", "V45.81"],
    "padded": ["250.10", "401.9", "428.0", "311"],
    "version": ["1.0", "1", "2", "3"],
    "zeros": ["007", "12", "13", "14"],
    "exponent": ["1e5", "2", "3", "4"],
    "minus zero": ["-0", "1", "2", "3"],
    "long": ["0.12345678901234567", "0.5", "0.25", "1"],
    "long id": ["1234567890123456", "1", "2", "3"],
    "thousands": ["3,983", "12", "1,234.5", "7"],
    "when": ["26:30", "2024-03-01", "01.02.2024", "TRUE"],
    "text": ["a & <b>", "_x0041_", "two\nlines", "µ 日本"],
}
MEASUREMENTS = ["y", "s", "two decimals", "shortest", "python", "three digits"]


@pytest.fixture
def typed(tmp_path):
    pd.DataFrame(TYPED).to_csv(path := tmp_path / "typed.csv", index=False)
    return path


def columns_of(path):
    rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
    return {heading: cells for heading, *cells in zip(*rows, strict=True)}


def saved_columns(report, source, choices=CHOICES):
    path = report("a.xlsx", "--table", "rows", file=source, choices=choices)
    sheet = openpyxl.load_workbook(path)["Rows"]
    return {heading: cells for heading, *cells in sheet.iter_cols(values_only=True)}


def test_csv_keeps_every_cell(report, typed):
    saved = columns_of(report("a.csv", "--table", "rows", file=typed, choices=CHOICES))
    assert {name: saved[name] for name in TYPED} == TYPED


def test_measurements_become_numbers_and_codes_stay_text(report, typed):
    saved = saved_columns(report, typed)
    for name in MEASUREMENTS:
        assert saved[name][:3] == [float(cell) for cell in TYPED[name][:3]]
    for name in TYPED.keys() - {*MEASUREMENTS, "text"}:
        assert saved[name] == TYPED[name]


def test_libreoffice_shows_every_cell_as_it_was_typed(report, typed, tmp_path):
    report("a.xlsx", "--table", "rows", file=typed, choices=CHOICES)
    shown = columns_of(convert(tmp_path, ["a.xlsx"], AS_SHOWN) / "a-Rows.csv")
    assert {name: shown[name] for name in TYPED} == TYPED


def test_a_number_has_a_format_where_it_would_look_different(report, tmp_path):
    source = write(tmp_path, "y,s\n1,2.50\n0,0.75\n1,0.00001\n0,1.000\n")
    sheet = openpyxl.load_workbook(report("a.xlsx", file=source, choices=CHOICES))["Rows"]
    assert [cell.number_format for cell in sheet["C"][1:]] == [
        "0.00",
        "General",
        "0.00000",
        "0.000",
    ]
    assert sheet.max_column == len([cell for cell in sheet[1] if cell.value])


def test_decimal_commas_become_numbers_but_grouping_points_do_not(report, tmp_path):
    source = write(tmp_path, "y;s;count\n1;2,50;1.234\n0;0,75;12\n1;1,00;5\n0;0,10;6\n")
    saved = saved_columns(report, source)
    assert saved["s"] == [2.5, 0.75, 1, 0.1]
    assert saved["count"] == ["1.234", "12", "5", "6"]


def test_a_workbooks_cells_keep_their_content(report, tmp_path):
    cells = {
        "code": ("250.10", "250.10"),
        "digits": ("12", "12"),
        "id": (123456789012345, "123456789012345"),
        "stay": (datetime.timedelta(hours=26.5), "26:30:00"),
        "day": (datetime.date(2024, 3, 1), "2024-03-01"),
        "moment": (datetime.datetime(2024, 3, 1, 8, 5), "2024-03-01 08:05:00"),
        "clock": (datetime.time(8, 5), "08:05:00"),
        "flag": (True, "TRUE"),
    }
    stored = [cell for cell, _ in cells.values()]
    rows = [["y", "s", *cells], *([row % 2, row, *stored] for row in range(4))]
    source = write_book(tmp_path / "in.xlsx", {"Data": rows})
    in_csv = columns_of(report("a.csv", "--table", "rows", file=source, choices=CHOICES))
    in_book = saved_columns(report, source)
    for name, (cell, text) in cells.items():
        assert in_csv[name][0] == text
        assert in_book[name][0] == (cell if name == "id" else text)


@pytest.mark.parametrize("extension", ["ods", "xls"])
def test_durations_in_other_workbooks(extension, tmp_path):
    rows = [["s", "stay"], *([1, datetime.timedelta(hours=hours)] for hours in (26.5, 1))]
    write_book(tmp_path / "a.xlsx", {"Data": rows})
    table = read_table(convert(tmp_path, ["a.xlsx"], extension) / f"a.{extension}")
    assert table.column("stay").cells() == ["26:30:00", "01:00:00"]


@pytest.mark.parametrize(
    ("name", "writer", "time_format", "per_second"),
    [
        ("a.sav", pyreadstat.write_sav, "TIME8", 1),
        ("a.sav", pyreadstat.write_sav, "DTIME11", 1),
        ("a.xpt", pyreadstat.write_xport, "TIME8.", 1),
        ("a.dta", pyreadstat.write_dta, "%tcHH:MM:SS", 1000),
    ],
)
def test_durations_go_on_past_a_day(name, writer, time_format, per_second, report, tmp_path):
    seconds = np.array([26.5 * 3600, 61.5, np.nan, -60])
    frame = pd.DataFrame({"y": [1, 0, 1, 0], "s": [4, 3, 2, 1], "stay": seconds * per_second})
    writer(frame, source := tmp_path / name, variable_format={"stay": time_format})
    assert saved_columns(report, source)["stay"] == ["26:30:00", "00:01:01.5", None, "-00:01:00"]


def test_a_moment_that_stata_shows_as_a_time_keeps_its_date(tmp_path):
    since_1960 = datetime.datetime(2024, 3, 1, 8, 5) - datetime.datetime(1960, 1, 1)
    frame = pd.DataFrame({"seen": [since_1960.total_seconds() * 1000]})
    pyreadstat.write_dta(frame, path := tmp_path / "a.dta", variable_format={"seen": "%tcHH:MM"})
    assert read_table(path).column("seen").cells() == ["2024-03-01 08:05:00"]


def test_typed_numbers_keep_every_digit(report, tmp_path):
    columns = {
        "y": [1, 0],
        "s": [0.1 + 0.2, 0.1],
        "huge": [sys.float_info.max, -math.inf],
        "price": pa.array([Decimal("1.10"), Decimal("2.25")], pa.decimal128(5, 2)),
    }
    pq.write_table(pa.table(columns), source := tmp_path / "a.parquet")
    saved = saved_columns(report, source)
    assert (saved["s"], saved["price"]) == ([0.30000000000000004, 0.1], [1.1, 2.25])
    assert saved["huge"] == ["1.7976931348623157e+308", "-inf"]


ODD_TEXTS = [
    *("<r>a</r>", "<r><t>&</r>", "<si>", "</sheetData>", "&amp;", "{row}", "mailto:nobody"),
    *("=1+1", "{=1+1}", "+A1", "@SUM(A1)", "a\x01b", "a\tb", "😀"),
    *("_x000D_", "_x0041_x0042_", "_x0041\x02b", "_x005F_"),
]


@pytest.fixture
def odd_book(report, tmp_path, monkeypatch):
    """In several blocks, with classes that need escapes as the results of formulas."""
    monkeypatch.setattr(long_tables, "BLOCK_ROWS", 1)
    monkeypatch.setattr(long_tables, "FEWEST_BLOCK_ROWS", 5)
    scores = np.arange(len(ODD_TEXTS))
    frame = pd.DataFrame({"y": np.where(scores > 6, "=a<b", "c&d"), "s": scores, "<si>": ODD_TEXTS})
    frame.to_csv(source := tmp_path / "in.csv", index=False)
    choices = (*CHOICES, "--positive", "=a<b")
    return report("a.xlsx", "--table", "rows", file=source, choices=choices)


def test_text_that_looks_like_markup_or_a_formula_stays_text(odd_book):
    with CalamineWorkbook.from_path(odd_book) as book:
        rows = book.get_sheet_by_name("Rows", load_merged_cells=False).to_python()
    _, outcomes, _, notes, _, predicted = zip(*rows, strict=True)
    assert list(notes) == ["<si>", *ODD_TEXTS]
    assert predicted[1:] == outcomes[1:]
    sheet = openpyxl.load_workbook(odd_book)["Rows"]
    assert {cell.data_type for cell in sheet["D"]} == {"s"}
    assert sheet.freeze_panes == "A2"


def test_libreoffice_shows_odd_texts_as_typed(odd_book, tmp_path):
    shown = columns_of(convert(tmp_path, [odd_book.name], AS_SHOWN) / "a-Rows.csv")
    assert shown["<si>"] == ODD_TEXTS
    assert shown["s: predicted y"] == shown["y"]


def test_a_sheet_states_its_extent(odd_book):
    book = openpyxl.load_workbook(odd_book, read_only=True)
    assert book["Rows"].calculate_dimension() == f"A1:F{len(ODD_TEXTS) + 1}"
    book.close()


def test_only_a_huge_sheet_needs_the_zip_extension(report, monkeypatch):
    def uses_extension():
        # Python before 3.11.4 marks it nowhere but in the extra field after a part's name.
        path = report("a.xlsx", "--table", "roc")
        with zipfile.ZipFile(path) as archive:
            assert archive.testzip() is None
            names = archive.namelist()
        return any(name.encode() + b"\x01\x00\x10\x00" in path.read_bytes() for name in names)

    assert not uses_extension()
    monkeypatch.setattr(workbook, "PLAIN_ZIP_BYTES", 10_000)
    assert uses_extension()


def test_a_cell_is_never_cut_short(report, tmp_path, capsys):
    source = write(tmp_path, f"y,s,note\n1,2,{'a' * 32_768}\n0,1,b\n")
    report("a.xlsx", "--table", "rows", file=source, choices=CHOICES, status=1)
    assert "longer than a workbook allows" in capsys.readouterr().err


def test_a_full_disk_leaves_no_draft(report, tmp_path, monkeypatch, capsys):
    write_piece = zipfile._ZipWriteFile.write

    def fill_the_disk(part, piece):
        if len(piece) > 100_000:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_piece(part, piece)

    monkeypatch.setattr(workbook, "IN_MEMORY_CELLS", 0)
    monkeypatch.setattr(zipfile._ZipWriteFile, "write", fill_the_disk)
    report("a.xlsx", "--table", "rows", status=1)
    assert "disk is full" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


SAVE_AND_WAIT = """
import sys
from roc_app.cli import main
from roc_app.output import long_tables, workbook

workbook.IN_MEMORY_CELLS = int(sys.argv[1])
long_tables.BLOCK_ROWS = 1000
blocks = long_tables.LongTable.blocks

def blocks_with_a_pause(table, rows):
    for start, columns in blocks(table, rows):
        if start == 3000:
            print("saving", flush=True)
            sys.stdin.read()
        yield start, columns

long_tables.LongTable.blocks = blocks_with_a_pause
main(sys.argv[2:])
"""


def kill_a_save(tmp_path, in_memory_cells):
    (temp := tmp_path / "temp").mkdir()
    words = ["report", PAD, "--outcome", "PAD", "--score", "risk", "--table", "rows"]
    words += ["--out", tmp_path / "a.xlsx"]
    with subprocess.Popen(
        [sys.executable, "-c", SAVE_AND_WAIT, str(in_memory_cells), *words],
        cwd=Path(__file__).parents[2],
        env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temp)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as saving:
        assert saving.stdout.readline() == "saving\n"
        saving.kill()
        saving.wait()
    assert list(temp.iterdir()) == []


def files_with_content(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.stat().st_size]


def test_a_kill_during_a_save_leaves_no_rows_behind(tmp_path):
    kill_a_save(tmp_path, workbook.IN_MEMORY_CELLS)
    assert files_with_content(tmp_path) == []


def test_the_next_save_removes_the_draft_of_a_large_workbook(report, tmp_path):
    kill_a_save(tmp_path, in_memory_cells=0)
    assert files_with_content(tmp_path)
    report("b.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b.csv", "temp"]
