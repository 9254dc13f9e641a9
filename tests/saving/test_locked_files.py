"""Files that another program holds open, as Excel does. Only Windows enforces that."""

import shutil
from contextlib import contextmanager

import pytest

from roc_app.bundled import bundled
from roc_app.cli import main
from roc_app.data.reading import read_table

winapi = pytest.importorskip("_winapi", reason="needs Windows' locks")
SHARED_WITH_NOBODY, SHARED_WITH_READERS = 0, 1


@contextmanager
def held_open(path, sharing):
    access = winapi.GENERIC_READ | winapi.GENERIC_WRITE
    handle = winapi.CreateFile(str(path), access, sharing, 0, winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        winapi.CloseHandle(handle)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.rocproj"])
def test_reading_a_locked_file_says_to_close_it(report, capsys, name):
    path = report(name)
    with held_open(path, SHARED_WITH_NOBODY):
        assert main(["analyze", str(path)]) == 1
    message = capsys.readouterr().err
    assert "open in another program" in message
    assert "Close it" in message


@pytest.mark.parametrize("sharing", [SHARED_WITH_NOBODY, SHARED_WITH_READERS])
def test_saving_over_a_locked_file_says_to_close_it(report, tmp_path, capsys, sharing):
    path = tmp_path / "a.xlsx"
    path.write_text("the old file")
    with held_open(path, sharing):
        report(path.name, status=1)
    message = capsys.readouterr().err
    assert "open in another program" in message
    assert "Close it" in message
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "the old file"


@pytest.mark.parametrize("kind", ["csv", "xlsx", "xls", "xlsb", "ods"])
def test_a_file_that_is_shared_with_readers_is_read(tmp_path, kind):

    original = next((bundled("resources") / "formats").glob(f"*.{kind}"))
    copy = tmp_path / original.name
    shutil.copy(original, copy)
    with held_open(copy, SHARED_WITH_READERS):
        assert len(read_table(copy)) == len(read_table(original))
