"""Does the main job in the installed app, with the mouse and the keyboard."""

import json
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from run import ROOT

from wine.lab import Windows, check, wait_for
from wine.screen import Screen

CURVE_COLOUR = (0x00, 0x72, 0xB2)
# Left, top, right and bottom of a part of the screen where nothing else has the curve's colour.
CHART_AREA = (310, 200, 600, 440)


def do_the_main_job(windows: Windows, folder: Path, work: Path) -> Path:
    """With the app in `folder`. Gives the project that it saves in `work`."""
    screen = Screen(windows.display)
    data = Path(shutil.copy(ROOT / "resources/examples/pad_synthetic.csv", work))
    project, figure = work / "study.rocproj", work / "figure.png"
    choices = ("--outcome", "PAD", "--positive", "Yes", "--score", "risk")
    app = windows.start(folder / "ROC Workbench.exe", windows.path(data), *choices)
    screen.turn_to(data.name)
    point = wait_for("the curve", lambda: _foot_of_curve(screen.picture()))
    screen.keep("window")

    screen.press("ctrl+s")
    question_of_columns = screen.turn_to("Save project")
    screen.press("Return")
    screen.turn_to("Save project", other_than=question_of_columns)
    _save_as(windows, screen, project)
    before = _saved_cutoff(windows, folder, project)
    screen.turn_to(project.name)
    screen.click(*point)
    wait_for("the click to change the project", lambda: screen.windows(f"{project.name} •"))
    screen.press("ctrl+s")
    wait_for("the change to be saved", lambda: screen.windows(f"{project.name} –"))
    screen.keep("window-after-click")
    after = _saved_cutoff(windows, folder, project)
    check(f"a click low on the curve raises the cutoff, from {before} to {after}", after > before)

    screen.press("ctrl+e")
    screen.turn_to("Save figure")
    _save_as(windows, screen, figure)
    with Image.open(figure) as image:
        has_curve = _has_curve_colour(image).sum() > image.height
        check(f"the saved figure is a PNG of {image.size} with a curve", has_curve)
    screen.turn_to(project.name)
    screen.keep("window-with-figure")
    screen.press("ctrl+q")
    wait_for("the app to end", lambda: app.poll() is not None)
    check("the app ends without an error", app.returncode == 0)
    return project


def _save_as(windows: Windows, screen: Screen, file: Path) -> None:
    """In the system's file dialog, over the name that it offers."""
    screen.press("Home", "shift+End")
    screen.type(windows.path(file))
    screen.press("Return")
    wait_for(file.name, file.exists)


def _saved_cutoff(windows: Windows, folder: Path, project: Path) -> float:
    output = windows.output(folder / "roc-app.exe", "analyze", windows.path(project), "--json")
    return float(json.loads(output)["markers"][0]["cutoff"]["value"])


def _has_curve_colour(image: Image.Image) -> NDArray[np.bool_]:
    distances = np.abs(np.asarray(image.convert("RGB"), dtype=int) - CURVE_COLOUR).sum(axis=2)
    return np.asarray(distances < 30)


def _foot_of_curve(picture: Image.Image) -> tuple[int, int] | None:
    """The curve's point that is furthest left in the chart's area."""
    rows, columns = np.nonzero(_has_curve_colour(picture.crop(CHART_AREA)))
    if not len(rows):
        return None
    first = columns.argmin()
    return CHART_AREA[0] + int(columns[first]), CHART_AREA[1] + int(rows[first])
