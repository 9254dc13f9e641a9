"""JMP, Prism, R, Feather and JSON Lines, and the kinds of file that are only named."""

import gzip
import io
import pickle
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import docx
import numpy as np
import pyarrow as pa
import pytest
import scipy.io

from roc_app import InputError
from roc_app.bundled import bundled
from roc_app.data import limits
from roc_app.data.options import ReadOptions
from roc_app.data.reading import read_table
from tests.data.writers import jmp_bytes, prism_text
from tests.support import scores_of, write

FILES = Path(__file__).parent / "files"
NEWER = ["jmp", "pzfx", "rds", "feather", "jsonl", "zip"]


def small(extension):
    return bundled("resources") / f"formats/small.{extension}"


def cells_of(path, **options):
    return {
        column.name: column.cells() for column in read_table(path, ReadOptions(**options)).columns
    }


@pytest.mark.parametrize("extension", NEWER)
def test_each_is_read_without_a_notice(extension):
    assert scores_of(small(extension), positive="1") == ([4.5, 2], [1, 3])
    assert not read_table(small(extension)).notices


@pytest.mark.parametrize("extension", NEWER)
def test_each_is_refused_when_truncated_or_past_a_limit(extension, tmp_path, monkeypatch):
    (path := tmp_path / f"a.{extension}").write_bytes(small(extension).read_bytes()[:-9])
    with pytest.raises(InputError, match="truncated"):
        read_table(path)
    monkeypatch.setattr(limits, "MAX_CELLS", 1)
    with pytest.raises(InputError, match="limit"):
        read_table(small(extension))


@pytest.mark.filterwarnings("ignore:Tag not implemented")
@pytest.mark.parametrize("extension", NEWER)
def test_random_damage_gives_a_table_or_a_message(extension, tmp_path):
    original = small(extension).read_bytes()
    if extension == "rds":
        original = gzip.decompress(original)
    random = np.random.default_rng(0)
    refused = 0
    for _ in range(100):
        damaged = bytearray(original)
        start = random.integers(len(damaged))
        damaged[start : start + 3] = random.bytes(3)
        (path := tmp_path / f"a.{extension}").write_bytes(damaged)
        try:
            cells_of(path)
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("name", ["kinds.rds", "kinds_ascii.rds", "workspace.RData"])
def test_every_kind_of_column_in_r(name):
    assert cells_of(FILES / name) == {
        "Row name": ["P1", "P2", "P3"],
        "group": ["well", "ill", ""],
        "dose": ["20", "10", "1e+05"],
        "smoker": ["TRUE", "", "FALSE"],
        "count": ["1", "", "3"],
        "id": ["1", "2", "3"],
        "code": ["7", "", "100000"],
        "note": ["Größe", "", "é"],
        "seen": ["2020-02-29", "", "1969-12-31"],
        "at": ["2020-02-29 13:30:00", "", ""],
        "scaled": ["-1", "0", "1"],
        "nested": ["(list or matrix)"] * 3,
        "answer": ["1", "2", "9"],
    }
    answer = read_table(FILES / name).column("answer")
    assert answer.description == "Chest pain"
    assert answer.labels == {"1": "Yes", "2": "No"}
    assert answer.missing == ("9",)


def test_data_frames_act_as_sheets():
    table = read_table(FILES / "workspace.RData", wanted=["y", "s"])
    assert (table.sheets, table.found.sheet) == (("kinds", "small"), "small")
    assert "“small”, one of 2" in table.notices[0]
    assert "smoker" in cells_of(FILES / "list.rds", sheet="test")
    with pytest.raises(InputError, match="no data frame"):
        read_table(FILES / "vector.rds")


@pytest.mark.parametrize("namespace", [{}, {"namespace": ""}])
def test_prism_tables_act_as_sheets(namespace, tmp_path):
    tables = {"Empty": {"A": []}, "Assay": {"Well": ["1,5", "", "<2"], "Ill": ["10"], "None": []}}
    path = write(tmp_path, prism_text(tables, **namespace), "a.pzfx")
    assert read_table(path).sheets == ("Empty", "Assay")
    assert cells_of(path) == {"Well": ["1.5", "<2"], "Ill": ["10", ""]}


def test_a_value_excluded_in_prism_is_left_out(tmp_path):
    columns = {"y": ["1", "1", "0", "0"], "s": ["3", "99*", "1", "2"]}
    path = write(tmp_path, prism_text({"Data": columns}), "a.pzfx")
    assert scores_of(path, positive="1") == ([3], [1, 2])


def test_jmp_numbers_are_exact(tmp_path):
    (path := tmp_path / "a.jmp").write_bytes(jmp_bytes({"Größe": [0.1 + 0.2, 1e-300]}))
    assert read_table(path).column("Größe").values() == [0.1 + 0.2, 1e-300]


def test_an_arrow_stream(tmp_path):
    table = pa.table({"y": [True, False], "s": pa.array([0.7, 0.1], pa.float32())})
    with pa.ipc.new_stream(str(path := tmp_path / "a.arrow"), table.schema) as writer:
        writer.write_table(table, max_chunksize=1)
    assert scores_of(path, positive="true") == ([0.7], [0.1])


@pytest.mark.parametrize(("last", "cell"), [("0.30000000000000004",) * 2, ('"<0.01"', "<0.01")])
def test_json_lines_with_gaps_nesting_and_mixed_cells(last, cell, tmp_path):
    text = '{"y": 1, "m": {"s": 0.5}}\r\n\r\n{"m": {"s": null}, "y": 0, "id": "é"}\r\n'
    path = write(tmp_path, text + f'{{"y": 0, "m": {{"s": {last}}}}}', "a.jsonl", "utf-8-sig")
    assert cells_of(path) == {"y": ["1", "0", "0"], "m.s": ["0.5", "", cell], "id": ["", "é", ""]}


def zipped(*names):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as package:
        for name in names:
            package.writestr(name, "{}")
    return content.getvalue()


def make_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("create table study (y, s)")


FOREIGN = {
    "a.omv": ("jamovi", lambda path: path.write_bytes(zipped("metadata.json", "data.bin"))),
    "a.jasp": ("JASP", lambda path: path.write_bytes(zipped("analyses.json"))),
    "a.prism": ("pzfx", lambda path: path.write_bytes(zipped("document.json", "data/data.csv"))),
    "a.numbers": ("Numbers", lambda path: path.write_bytes(zipped("Index/Document.iwa"))),
    "a.docx": ("Word", lambda path: docx.Document().save(path)),
    "a.npz": ("NumPy", lambda path: np.savez(path, s=[1])),
    "a.npy": ("NumPy", lambda path: np.save(path, [1])),
    "a.pkl": ("pickle", lambda path: path.write_bytes(pickle.dumps([1]))),
    "a.mat": ("MATLAB", lambda path: scipy.io.savemat(path, {"s": [1]})),
    "a.db": ("SQLite", make_database),
    "a.txt": ("ARFF", lambda path: path.write_text("% Notes\n\n@RELATION study\n@data\n1,a\n")),
    "a.json": ("JSON document", lambda path: path.write_text('[\n {"y": 1},\n {"y": 0}\n]')),
    "a.arff.gz": ("ARFF", lambda path: path.write_bytes(gzip.compress(b"@relation study\n"))),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_a_sound_file_of_another_kind_is_named(name, tmp_path):
    kind, make = FOREIGN[name]
    make(path := tmp_path / name)
    with pytest.raises(InputError, match=kind) as refusal:
        read_table(path)
    assert "damaged" not in str(refusal.value)


@pytest.mark.parametrize("heading", ["PARENT", "PAR1", "FEA1", "X", "{id}", "%change"])
def test_text_is_not_taken_for_another_kind(heading, tmp_path):
    assert cells_of(write(tmp_path, f"{heading}\n2\n3\n", "a.mat")) == {heading: ["2", "3"]}
