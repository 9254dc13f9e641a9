import bz2
import gzip
import lzma
import tempfile
import zipfile

import pytest

from roc_app import InputError
from roc_app.bundled import bundled
from roc_app.data import limits
from roc_app.data.options import ReadOptions
from roc_app.data.reading import read_table
from roc_app.errors import Question
from roc_app.progress import Cancelled
from tests.support import scores_of, write_book

SMALL = sorted((bundled("resources") / "formats").glob("small.*"))
EXPECTED = ([4.5, 2], [1, 3])
CSV = b"y,s\n1,2\n0,1\n"


@pytest.fixture(autouse=True)
def nothing_is_left_unpacked(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert not list(folder.iterdir())


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(name, content)
    return path


@pytest.mark.parametrize("file", SMALL, ids=lambda file: file.suffix)
def test_every_format_is_read_inside_gz_and_zip(file, tmp_path):
    (packed := tmp_path / f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
    clutter = {f"__MACOSX/._{file.name}": b"\0", "study/README.txt": b"Hello", ".DS_Store": b"\0"}
    files = clutter | {"study/plot.png": b"", f"../study/{file.name}": file.read_bytes()}
    for path in (packed, write_zip(tmp_path / "a.zip", files)):
        assert scores_of(path, positive="1") == EXPECTED
        table = read_table(path)
        assert table.origin.path == path.resolve()
        assert not any("misnamed" in notice for notice in table.notices)


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_a_truncated_archive_gives_no_shorter_table(library, tmp_path):
    (path := tmp_path / "a").write_bytes(library.compress(CSV))
    assert len(read_table(path)) == 2
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="truncated"):
        read_table(path)


def test_several_data_files_are_asked_about_and_act_as_sheets(tmp_path):
    sheets = {"A": [["y", "a"], [1, 2], [0, 1]], "B": [["y", "b"], [1, 2], [0, 1]]}
    book = write_book(tmp_path / "book.xlsx", sheets).read_bytes()
    path = write_zip(tmp_path / "a.zip", {"train.csv": CSV, "book.xlsx": book})
    with pytest.raises(Question) as question:
        read_table(path)
    tables = [read_table(path, ReadOptions(**dict(a.options))) for a in question.value.answers]
    assert [table.names for table in tables] == [["y", "s"], ["y", "a"]]
    offered = [read_table(path, ReadOptions(sheet=sheet)) for sheet in tables[1].sheets]
    assert [table.names[1] for table in offered] == ["a", "b", "s"]
    assert tuple(table.found.sheet for table in offered) == tables[1].sheets


def test_a_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 10**6)
    zeros = bytes(10**7)
    (packed := tmp_path / "a.gz").write_bytes(gzip.compress(zeros))
    nested = write_zip(tmp_path / "nested.zip", {"a.gz": packed.read_bytes()})
    for path in (packed, nested, write_zip(tmp_path / "a.zip", {"a.csv": zeros})):
        with pytest.raises(InputError, match="unpacks to more than the limit"):
            read_table(path)


def test_archives_within_archives_end(tmp_path):
    content = CSV
    for _ in range(limits.MAX_ARCHIVE_LAYERS + 1):
        content = gzip.compress(content)
    (path := tmp_path / "a.gz").write_bytes(content)
    with pytest.raises(InputError, match="within archives"):
        read_table(path)


def test_a_zip_with_no_data_or_with_a_password(tmp_path):
    with pytest.raises(InputError, match="no data file"):
        read_table(write_zip(tmp_path / "a.zip", {"a.png": b"", "b.png": b""}))
    content = bytearray(write_zip(path := tmp_path / "b.zip", {"a.csv": CSV}).read_bytes())
    content[content.find(b"PK\1\2") + 8] |= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match="password"):
        read_table(path)


def test_cancel_while_the_unpacked_file_is_read(tmp_path):
    def cancel(done):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(write_zip(tmp_path / "a.zip", {"a.csv": CSV}), progress=cancel)
