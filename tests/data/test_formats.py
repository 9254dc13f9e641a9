import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from roc_app import InputError
from roc_app.bundled import bundled
from roc_app.data import limits
from roc_app.data.reading import read_table
from roc_app.progress import Cancelled
from tests.support import analysis_of, scores_of, write, write_book

FILES = Path(__file__).parent / "files"
FRAME = pd.DataFrame({"y": [1, 2, 1, 2, 1], "s": [4.5, 1, 2, 3, None]})
LABELS = {"variable_value_labels": {"y": {1: "Sepsis", 2: "Well"}}}
EXPECTED = ([4.5, 2], [1, 3])
WRITERS = {
    "a.sav": lambda path: pyreadstat.write_sav(FRAME, path, **LABELS),
    "a.zsav": lambda path: pyreadstat.write_sav(FRAME, path, compress=True, **LABELS),
    "a.dta": lambda path: pyreadstat.write_dta(FRAME, path, **LABELS),
    "old.dta": lambda path: pyreadstat.write_dta(FRAME, path, version=10, **LABELS),
    "a.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "a.parquet": lambda path: FRAME.to_parquet(path),
    "a.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "a.xlsm": lambda path: FRAME.to_excel(path, index=False, engine="openpyxl"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_is_read_and_left_unchanged(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    before = path.read_bytes(), path.stat().st_mtime_ns
    assert scores_of(path, positive="1") == EXPECTED
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


@pytest.mark.parametrize("extension", ["xls", "xlsb", "ods", "sas7bdat"])
def test_formats_that_the_tests_cannot_write(extension):
    assert scores_of(bundled("resources") / f"formats/small.{extension}", positive="1") == EXPECTED


@pytest.mark.parametrize("name", WRITERS)
def test_a_truncated_file_says_so(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: -45 if name != "old.dta" else 200])
    with pytest.raises(InputError, match="truncated"):
        read_table(path)


@pytest.mark.parametrize("name", WRITERS)
def test_random_damage_gives_a_table_or_a_message(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    original, random, refused = path.read_bytes(), np.random.default_rng(0), 0
    for _ in range(25):
        damaged = bytearray(original)
        start = random.integers(len(damaged))
        damaged[start : start + 40] = random.bytes(40)
        path.write_bytes(damaged)
        try:
            read_table(path)
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("name", ["a.sav", "a.dta"])
def test_a_level_answers_to_its_label_and_its_code(name, tmp_path):
    WRITERS[name](path := tmp_path / name)
    assert scores_of(path, positive="sepsis") == EXPECTED
    assert analysis_of(path, positive="1").cohort.negative_name == "Well"


def test_spss_missing_codes_and_ranges(tmp_path):
    frame = pd.DataFrame({"y": [1, 2, 1, 2, 9, 1, 2], "s": [4.5, 1, 2, 3, 5, 997, -1]})
    ranges = {"y": [9], "s": [{"lo": 990, "hi": 999}, -1]}
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", missing_ranges=ranges)
    assert scores_of(path, positive="1") == EXPECTED
    assert analysis_of(path, positive="1").markers[0].excluded == 3


def test_parquet_types(tmp_path):
    columns = {
        "y": pa.array([True, False, None]),
        "s": pa.array([0.7, 0.1, 0.2], pa.float32()),
        "word": pa.array(["a", "b", "a"]).dictionary_encode(),
        "list": pa.array([[1], [2], []]),
    }
    pq.write_table(pa.table(columns), path := tmp_path / "a.pq")
    assert scores_of(path, positive="TRUE") == ([0.7], [0.1])
    assert read_table(path).column("word").cells() == ["a", "b", "a"]


def test_a_misnamed_file_is_read_by_its_content_and_says_so(tmp_path):
    book = write_book(tmp_path / "a.xlsx", {"Data": [["y", "s"], [1, 2], [0, 1]]})
    for path in (
        book.rename(tmp_path / "book.csv"),
        write(tmp_path, "y\ts\n1\t2\n0\t1\n", "a.xls"),
    ):
        assert "misnamed" in read_table(path).notices[0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"just some words", "damaged or misnamed"),
        (np.random.default_rng(0).bytes(3000), "damaged"),
        ((FILES / "locked.xlsx").read_bytes(), "password"),
    ],
    ids=range(5),
)
def test_unreadable_files(content, words, tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_table(path)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"No such file|cannot find|not found"):
        read_table(tmp_path / "a.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_FILE_BYTES"])
@pytest.mark.parametrize("name", ["a.csv", "a.sav", "a.parquet"])
def test_limits(limit, name, tmp_path, monkeypatch):
    WRITERS.get(name, FRAME.to_csv)(path := tmp_path / name)
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="limit"):
        read_table(path)


def test_a_stray_far_cell_and_a_huge_unpacked_size_are_refused(tmp_path, monkeypatch):
    path = write_book(tmp_path / "a.xlsx", {"Data": [[1], {"XFD": 1}]})
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(far := tmp_path / "far.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(
                part,
                old.read(part).replace(b'XFD2"', b'XFD999999"').replace(b'r="2"', b'r="999999"'),
            )
    with pytest.raises(InputError, match="stray cell"):
        read_table(far)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to"):
        read_table(path)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_too_many_rows_are_refused_before_they_are_held(tmp_path):
    with (path := tmp_path / "long.csv").open("wb") as file:
        for _ in range(61):
            file.write(b"1,0.5\n" * 10**6)
    code = (
        "import sys; from roc_app.cli import main; main(['analyze', sys.argv[1]]);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    run = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    path.unlink()
    assert "limit of 60,000,000 rows" in run.stderr
    assert int(run.stdout) < 250_000


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.sav", "a.parquet"])
def test_reading_can_be_cancelled(name, tmp_path):
    def cancel(_done):
        raise Cancelled

    WRITERS.get(name, FRAME.to_csv)(path := tmp_path / name)
    with pytest.raises(Cancelled):
        read_table(path, progress=cancel)


def test_a_transport_file_cut_at_a_block_or_holding_two_tables_is_refused(tmp_path):
    pyreadstat.write_xport(
        pd.DataFrame(np.ones((100, 3)), columns=[*"abc"]), path := tmp_path / "a.xpt"
    )
    whole = path.read_bytes()
    for content, words in ((whole[:-80], "truncated"), (whole + whole[240:], "more than one")):
        path.write_bytes(content)
        with pytest.raises(InputError, match=words):
            read_table(path)


def test_a_stray_cell_is_named_before_memory_is_spent(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["Z1048576"] = 1, 2
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="at Z1048576"):
        read_table(path)
