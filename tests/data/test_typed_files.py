"""What SPSS, Stata, SAS and Parquet files say beside their cells."""

import struct
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from roc_app import InputError
from roc_app.core.analyzing import analyze
from roc_app.core.project import Project
from roc_app.core.spec import Score, Spec
from roc_app.data.formats.labelled import _before_truncation
from roc_app.data.options import ReadOptions
from roc_app.data.reading import read_table
from roc_app.errors import Question
from roc_app.storage.project import open_project, save_project
from roc_app.storage.reconnecting import reconnect
from tests.support import analysis_of, scores_of

WRITERS = {"sav": pyreadstat.write_sav, "dta": pyreadstat.write_dta, "xpt": pyreadstat.write_xport}


@pytest.mark.parametrize(
    ("extension", "display_format", "count", "cell"),
    [
        ("dta", "%td", 21974, "2020-02-29"),
        ("dta", "%tdDD/NN/CCYY", -1, "1959-12-31"),
        ("dta", "%tc", 90_000_000, "1960-01-02 01:00:00"),
        ("sav", "EDATE10", 86_400, "1582-10-15"),
        ("sav", "DATETIME20", 90_000, "1582-10-15 01:00:00"),
        ("sav", "TIME8", 95_400, "26:30:00"),
        ("xpt", "YYMMDD10.", 21974, "2020-02-29"),
        ("xpt", "DATETIME20.", 90_000, "1960-01-02 01:00:00"),
    ],
)
def test_one_impossible_date_spoils_no_other(extension, display_format, count, cell, tmp_path):
    frame = pd.DataFrame({"y": [1, 0, 1], "seen": [count, 1e18, None]})
    path = tmp_path / f"a.{extension}"
    WRITERS[extension](frame, path, variable_format={"seen": display_format})
    assert read_table(path).column("seen").cells() == [cell, "impossible date", ""]


@pytest.mark.parametrize("extension", WRITERS)
def test_a_variables_label_describes_its_column(extension, tmp_path):
    path = tmp_path / f"a.{extension}"
    WRITERS[extension](pd.DataFrame({"y": [1], "s": [2]}), path, column_labels={"s": "Lactate"})
    assert [column.description for column in read_table(path).columns] == ["", "Lactate"]


def write_encoded(path, word, encoding):
    """With the word as a cell, a variable's label and a value's label."""
    content = word.encode(encoding.removesuffix("-sig"))
    stand_in = "Q" * len(content)
    frame = pd.DataFrame({"word": [stand_in, "abc"], "y": [1, 0]})
    labels = {"column_labels": {"y": stand_in}, "variable_value_labels": {"y": {1: stand_in}}}
    WRITERS[path.suffix[1:]](frame, path, **labels)
    path.write_bytes(path.read_bytes().replace(stand_in.encode(), content))
    return path


@pytest.mark.parametrize("name", ["a.sav", "a.dta"])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("utf-8-sig", "Größe"),
        ("mac_roman", "Größe"),
        ("euc_kr", "양성"),
        ("big5hkscs", "陽性"),
        ("cp1255", "גיל"),
        ("cp1258", "đau"),
    ],
)
def test_a_chosen_encoding(encoding, word, name, tmp_path):
    path = write_encoded(tmp_path / name, word, encoding)
    words, outcome = read_table(path, ReadOptions(encoding=encoding)).columns
    assert words.cells() == [word, "abc"]
    assert (outcome.description, outcome.labels) == (word, {"1": word})


def test_a_file_that_says_it_is_hebrew(tmp_path):
    path = write_encoded(tmp_path / "a.sav", "גיל", "cp1255")
    content = path.read_bytes().replace(struct.pack("<i", 65001), struct.pack("<i", 1255))
    path.write_bytes(content.replace(b"\x05\0\0\0UTF-8", b"\x0c\0\0\0windows-1255"))
    assert read_table(path).column("word").cells() == ["גיל", "abc"]


def test_an_encoding_that_does_not_fit_is_no_damage(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"word": ["é"]}), path := tmp_path / "a.sav")
    for encoding in ("ascii", "utf-16-le", "no-such"):
        with pytest.raises(InputError, match=f"in the encoding {encoding}"):
            read_table(path, ReadOptions(encoding=encoding))


def test_sas_numbers_in_four_bytes(tmp_path):
    numbers = [6.1, -0.3, 123.45, 0.00017, 16_000_001, 0]
    path = tmp_path / "a.xpt"
    pyreadstat.write_xport(pd.DataFrame({"s": numbers}), path, file_format_version=5)
    content = bytearray(path.read_bytes())
    struct.pack_into(">h", content, content.find(b"HEADER RECORD*******NAMESTR") + 84, 4)
    start = content.find(b"HEADER RECORD*******OBS") + 80
    cells = b"".join(content[start + 8 * row :][:4] for row in range(len(numbers)))
    path.write_bytes(content[:start] + cells.ljust(80))
    assert read_table(path).column("s").values() == numbers


@pytest.mark.parametrize(("width", "digits"), [(3, 3), (4, 5), (5, 8), (6, 10), (7, 12)])
def test_every_short_length_of_sas(width, digits):
    numbers = np.random.default_rng(0).integers(-(10**digits), 10**digits, 5000) / 1000
    lost_bits = np.uint64(8 * (8 - width))
    stored = (numbers.view(np.uint64) >> lost_bits << lost_bits).view(float)
    assert (_before_truncation(stored, width) == numbers).all()


@pytest.fixture
def weighted(tmp_path):
    frame = pd.DataFrame({"note": ["a" * 600] * 4, "y": [1, 1, 0, 0], "s": [1, 2, 1, 2]})
    frame["w"] = [5, 50, 30, 3]
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(frame, path, column_labels={"y": "Death"}, missing_ranges={"s": [9]})
    content = bytearray(path.read_bytes())
    # The note takes 76 records: 32, 32 and 12 for its three segments.
    struct.pack_into("<i", content, 76, 79)
    path.write_bytes(content)
    return path


def test_weight_by_is_asked_about_and_each_answer_settles_it(weighted):
    with pytest.raises(Question) as question:
        analysis_of(weighted, positive="1")
    assert [answer.texts() for answer in question.value.answers] == [
        {"weight": ["w"]},
        {"as_is": ["w"]},
    ]
    assert analysis_of(weighted, positive="1", weight="w").cohort.sizes == (55, 33)
    once = analysis_of(weighted, positive="1", reading=ReadOptions(as_is=("w",)))
    assert once.cohort.sizes == (2, 2)


def test_an_open_question_of_weights_is_saved_with_a_project(weighted, tmp_path):
    spec = Spec(outcome="y", scores=(Score("s"),))
    save_project(Project.of(read_table(weighted), spec), path := tmp_path / "a.rocproj")
    with pytest.raises(Question, match="weighted by “w”"):
        analyze(open_project(path).table, spec)


def test_a_project_that_knew_of_no_weights_meets_no_question(weighted, tmp_path):
    spec = Spec(outcome="y", scores=(Score("s"),))
    table = read_table(weighted, ReadOptions(as_is=("y", "s"))).only(["y", "s"])
    save_project(Project.of(table, spec), path := tmp_path / "a.rocproj")
    joined = reconnect(open_project(path)).table
    assert "w" in joined.names
    assert analyze(joined, spec).cohort.sizes == (2, 2)


def test_a_parquet_page_that_fails_its_checksum(tmp_path):
    path = tmp_path / "a.parquet"
    settings = {"compression": "none", "write_statistics": False, "write_page_checksum": True}
    pq.write_table(pa.table({"y": [1, 0], "s": [0.75, 0.1]}), path, **settings)
    path.write_bytes(path.read_bytes().replace(struct.pack("<d", 0.75), struct.pack("<d", 0.25)))
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_parquet_decimals_are_numbers_whatever_the_decimal_mark(tmp_path):
    columns = {
        "y": [1, 0],
        "s": pa.array([Decimal("1.234"), Decimal("0.700")], pa.decimal128(38, 3)),
        "id": pa.array([10**20 + 1, 10**20 + 2], pa.decimal128(38, 0)),
    }
    pq.write_table(pa.table(columns), path := tmp_path / "a.parquet")
    assert scores_of(path, positive="1", reading=ReadOptions(decimal=",")) == ([1.234], [0.7])
    assert read_table(path).column("id").cells() == [str(10**20 + 1), str(10**20 + 2)]
