"""Takes the manual's screenshots from the real window."""

import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from roc_app.cli import main
from roc_app.core.examples import EXAMPLES
from roc_app.core.steps.formulas.steps import Where
from roc_app.gui.app import start
from roc_app.gui.state.pages import MainPage

IMAGES = Path(__file__).parent / "images"


def shoot(widget: QWidget, name: str) -> None:
    deadline = time.monotonic() + 3
    while time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.01)
    widget.grab().save(str(IMAGES / name))


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    IMAGES.mkdir(exist_ok=True)
    pad, cancer = EXAMPLES[:2]
    choices = ["--outcome", "PAD", "--score", "risk", "--label-cutoffs", "--dpi", "160"]
    main(["report", str(pad.path), *choices, "--out", str(IMAGES / "curves.png")])
    with tempfile.TemporaryDirectory() as home:
        _app, window = start(None, {}, Path(home))
        # The app would keep this script's errors in its log.
        sys.excepthook = sys.__excepthook__
        window.set_theme("light")
        window.resize(1366, 740)
        shoot(window, "start.png")
        window.state.open(pad.path, pad.spec)
        shoot(window, "main.png")
        window.saving.open_figure()
        shoot(window, "figure.png")
        window.state.edit(lambda project: project.with_steps([Where("age >= 45")]))
        window.state.pages.choose(MainPage.DATA)
        shoot(window, "data.png")
        window.state.open(cancer.path, cancer.spec)
        shoot(window, "compare.png")
        window.state.use_score("mean concave points", True)
        window.state.change_look(shade_area=True)
        shoot(window, "compare.png")
        window.set_theme("dark")
        window.state.pages.choose(MainPage.RESULTS)
        shoot(window, "results.png")
        window.close_without_asking()
