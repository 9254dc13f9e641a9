"""No damage to the app's own files stops it from starting."""

import json
from pathlib import Path

import numpy as np
import pytest

from roc_app.gui.preferences import Preferences
from roc_app.gui.theme import THEMES
from tests.saving.projects import VERSION1

JUNK = np.random.default_rng(0).bytes(3000)
RELEASED = json.loads((VERSION1 / "recovery.json").read_text())
RELEASED["source"] = str(VERSION1 / "study.csv")
VALUES = [
    b"@Invalid()",
    b"@Size(3 4)",
    b"@ByteArray(\\0\\0\\0\\xff\\0\\0\\0\\x1\\x7f\\xff\\xff\\xff)",
    b"@Variant(\\0\\0\\0\\x2\\0\\0\\0\\x7)",
    b"@Variant(\\0\\0\\0\\x7f\\0\\0\\0\\x5junk\\0)",
    b"@Variant(\\0\\0\\0\\x7f\\0\\0\\0\\x18PySide::PyObjectWrapper\\0\\0\\0\\0\\x3\\x61\\x62\\x63)",
    b"@Variant(\\0\\0\\0\\x10\\x7f\\xff\\xff\\xff\\0\\0\\0\\0)",
    b"/a\\0b, @Rect(1 2 3 4), , 5, /c\\xd800",
    b"/a\0b",
    b"/" + b"x" * 5000,
]


def with_every_key(value):
    lines = b"[General]\nrecent=?\nfolder=?\ntheme=?\n[layout]\nwindow=?\npanels=?\nresults=?\n"
    return lines.replace(b"?", value)


def leave(tmp_path, name, content):
    path = tmp_path / "home" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@pytest.mark.parametrize(
    "content", [JUNK, bytes(500), *map(with_every_key, VALUES)], ids=range(len(VALUES) + 2)
)
def test_damaged_settings(new_window, tmp_path, content):
    leave(tmp_path, "settings.ini", content)
    app = new_window()
    assert app.window.preferences.theme in THEMES
    assert app.window.preferences.folder.is_absolute()
    for path in app.window.preferences.recent:
        app.open(path)
        assert "Cannot read" in app.texts()
    app.open(VERSION1 / "costs.rocproj")
    assert app.state.is_current
    assert app.window.preferences.recent[0] == VERSION1 / "costs.rocproj"


def test_one_recent_file_is_read_back(themed, tmp_path):
    leave(tmp_path, "settings.ini", f"[General]\nrecent={tmp_path.as_posix()}/a.csv\n".encode())
    assert Preferences(tmp_path / "home").recent == [Path(tmp_path, "a.csv")]


def test_only_a_sound_recovery_file_is_offered_even_one_of_the_released_app(new_window, tmp_path):
    spec = RELEASED["spec"]
    changes = [
        {"source": 5},
        {"source": ""},
        {"source": "a\0b"},
        {"version": 99},
        {"version": 1.5},
        {"spec": []},
        {"spec": spec | {"scores": [5]}},
        {"spec": spec | {"margin": 10**400}},
        {"spec": spec | {"settings": {"level": 7}}},
        {"spec": spec | {"validation": {"path": "/a\0b"}}},
        {"figure": {"panels": ["pie"]}},
        {"figure": {"dpi": -1}},
    ]
    damaged = [JUNK, b"", bytes(500), b"[" * 100_000, b"null", b"[]", b"{}", b"9" * 5000]
    damaged += [json.dumps(RELEASED | change).encode() for change in changes]
    for number, content in enumerate(damaged):
        leave(tmp_path, f"recovery/{number}.json", content)
    leave(tmp_path, "recovery/sound.json", json.dumps(RELEASED).encode())
    leave(tmp_path, "recovery/folder.json/inside", b"")
    app = new_window()
    assert [path.stem for path in app.window.recovery.orphans()] == ["sound"]
    app.press("Recover")
    assert (app.cutoff.value, app.state.project.figure.title) == (5.25, "Kept")
