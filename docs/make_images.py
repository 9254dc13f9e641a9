"""Takes the manual's screenshots from the real window: `python -m docs.make_images [NAME ...]`."""

import os
import sys
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QPixmap

from roc_app.cli import main
from roc_app.gui.app import start
from roc_app.gui.state.pages import MainPage
from tests.gui.manual_jobs import JOBS, Reader
from tests.support import PAD

IMAGES = Path(__file__).parent / "images"
# Small enough for its text to be read in the Help window.
WINDOW_SIZE = 1260, 730


def start_screen(app: Reader) -> None:
    app.take_picture()


def results_page(app: Reader) -> None:
    app.window.set_theme("dark")
    app.open_example("Breast cancer")
    app.tick_score("mean concave points")
    app.show_page(MainPage.RESULTS)
    app.take_picture()


SCENES = {**JOBS, "start": start_screen, "results": results_page}


def picture_of(name: str) -> QPixmap:
    with tempfile.TemporaryDirectory() as home:
        _app, window = start(None, {}, Path(home))
        # The app would keep this script's errors in its log.
        sys.excepthook = sys.__excepthook__
        window.set_theme("light")
        window.resize(*WINDOW_SIZE)
        reader = Reader(window)
        reader.settle()
        SCENES[name](reader)
        window.close_without_asking()
    return reader.picture


def save(name: str) -> None:
    path = IMAGES / f"{name}.png"
    if name == "curves":
        choices = ["--outcome", "PAD", "--score", "risk", "--label-cutoffs", "--dpi", "160"]
        main(["report", str(PAD), *choices, "--out", str(path)])
    else:
        picture_of(name).save(str(path))
    # With a palette, the file is a third of the size.
    image = Image.open(path).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    for name in sys.argv[1:] or [*SCENES, "curves"]:
        save(name)
