"""Takes the manual's screenshots from the real window."""

import os
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QApplication, QWidget

from roc_app.cli import main
from roc_app.core.examples import EXAMPLES
from roc_app.core.steps.formulas.steps import Where
from roc_app.gui.app import start
from roc_app.gui.state.pages import MainPage

IMAGES = Path(__file__).parent / "images"


def shrink(path: Path) -> None:
    with Image.open(path) as image:
        image.convert("RGB").quantize(
            256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        ).save(path, optimize=True)


def shoot(widget: QWidget, name: str) -> None:
    deadline = time.monotonic() + 3
    while time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.01)
    widget.grab().save(str(IMAGES / name))
    shrink(IMAGES / name)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    IMAGES.mkdir(exist_ok=True)
    pad, cancer = EXAMPLES[:2]
    choices = ["--outcome", "PAD", "--score", "risk", "--label-cutoffs", "--dpi", "160"]
    main(["report", str(pad.path), *choices, "--out", str(IMAGES / "curves.png")])
    shrink(IMAGES / "curves.png")
    with tempfile.TemporaryDirectory() as home:
        _app, window = start(None, {}, Path(home))
        window.set_theme("light")
        window.resize(1366, 740)
        shoot(window.start.content, "start.png")
        window.state.open(pad.path, pad.spec)
        shoot(window, "main.png")
        window.saving.open_figure()
        shoot(window, "figure.png")
        window.state.edit(lambda project: project.with_steps([Where("age >= 45")]))
        window.state.pages.choose(MainPage.DATA)
        shoot(window, "data.png")
        window.set_theme("dark")
        window.state.open(cancer.path, cancer.spec)
        shoot(window, "compare.png")
        window.state.toggle_bands()
        shoot(window, "compare.png")
        window.close_without_asking()
