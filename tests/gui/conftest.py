import gc
import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from roc_app.core.examples import EXAMPLES
from roc_app.gui.dialogs import files
from roc_app.gui.theme import apply_theme
from roc_app.gui.window import Window
from tests.gui.driver import Driver
from tests.saving.projects import VERSION1


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp, "light")


@pytest.fixture
def new_window(themed, qtbot, tmp_path):
    """Makes windows, and fails the test if a widget or a thread outlives them."""
    # As in the app: a collection on a worker could free a Qt object there.
    gc.disable()
    threads, windows = set(threading.enumerate()), []

    def make():
        windows.append(Window(tmp_path / "home"))
        windows[-1].resize(1366, 740)
        windows[-1].show()
        qtbot.waitExposed(windows[-1])
        return Driver(windows[-1])

    yield make
    for window in windows:
        Driver(window).settle()
        window.close_without_asking()
        window.deleteLater()
    QApplication.clipboard().clear()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    windows.clear()
    gc.enable()
    gc.collect()
    assert QApplication.allWidgets() == []
    assert {thread for thread in set(threading.enumerate()) - threads if not thread.daemon} == set()


@pytest.fixture
def app(new_window):
    return new_window()


@pytest.fixture
def pad(app):
    app.open(EXAMPLES[0].path, EXAMPLES[0].spec)
    return app


@pytest.fixture
def answer(monkeypatch):
    """Sets the path that the next file dialogs give."""

    def use(path):
        for name in ("ask_open", "ask_save"):
            monkeypatch.setattr(files, name, lambda *_: path)
        return path

    return use


@pytest.fixture
def data(tmp_path):
    return Path(shutil.copy(VERSION1 / "study.csv", tmp_path))


@pytest.fixture
def project(tmp_path, answer):
    return answer(tmp_path / "p.rocproj")
