import errno
import io
import os
import shutil
from pathlib import Path

import pytest

from tests.support import PAD

NAMES = ["a.png", "a.svg", "a.pdf", "a.docx", "a.xlsx", "a.csv", "a.rocproj"]


class FullDisk(io.FileIO):
    def write(self, data):
        super().write(bytes(data)[:10])
        raise OSError(errno.ENOSPC, "No space left on device")


def failing(number):
    def fail(*_arguments):
        raise OSError(number, os.strerror(number))

    return fail


def assert_nothing_lost(report, name, tmp_path, capsys, words):
    assert report(name, status=1).read_text() == "the old file"
    assert words in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("name", NAMES)
def test_a_full_disk_leaves_the_old_file(report, name, tmp_path, monkeypatch, capsys):
    (tmp_path / name).write_text("the old file")
    opener = Path.open
    monkeypatch.setattr(
        Path,
        "open",
        lambda path, mode="r", *a, **k: (
            FullDisk(path, "x") if mode == "xb" else opener(path, mode, *a, **k)
        ),
    )
    assert_nothing_lost(report, name, tmp_path, capsys, "disk is full")


@pytest.mark.parametrize(
    ("owner", "function", "number", "words"),
    [
        (Path, "replace", errno.EACCES, "open in another program"),
        (Path, "replace", errno.EROFS, "read-only"),
        (os, "fsync", errno.EIO, "Nothing was changed"),
    ],
)
def test_other_failures_leave_the_old_file(
    report, tmp_path, monkeypatch, capsys, owner, function, number, words
):
    (tmp_path / "a.csv").write_text("the old file")
    monkeypatch.setattr(owner, function, failing(number))
    assert_nothing_lost(report, "a.csv", tmp_path, capsys, words)


def test_a_missing_folder_is_named(report, capsys):
    report("nowhere/a.csv", status=1)
    assert "folder does not exist" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["data.csv", "link.csv", "second.csv"])
def test_a_source_is_never_overwritten(report, tmp_path, name):
    source, second = (shutil.copy(PAD, tmp_path / name) for name in ("data.csv", "second.csv"))
    os.link(source, tmp_path / "link.csv")
    assert (
        report(name, "--validate-file", second, file=source, status=1).read_bytes()
        == PAD.read_bytes()
    )


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_a_private_file_stays_private(report, tmp_path):
    (tmp_path / "a.csv").touch(0o600)
    assert report("a.csv").stat().st_mode & 0o777 == 0o600
