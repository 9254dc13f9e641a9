"""The window's longest stall on each page, with many scores, subgroups or columns, or a design."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QDialog, QLineEdit

from benchmarks.dragging import CLASS_COUNT, ONE, SIX, write_study
from benchmarks.measuring import under
from benchmarks.studies import saved, score_names, study
from benchmarks.using import User
from benchmarks.window import probe
from roc_app.core.figure_edits import Kind
from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import RandomHoldout, Score, Spec
from roc_app.features.classes import CLASSES
from roc_app.features.folds.assignment import FOLD
from roc_app.features.subgroups import GROUP
from roc_app.gui.figure_page.figure_forms import Whole
from roc_app.gui.figure_page.page import FigurePage
from roc_app.gui.state.pages import MainPage
from roc_app.gui.steps import catalogue
from roc_app.stats.rules import Goal

Steps = Iterator[tuple[str, Callable[[], object]]]
DIALOGS = (
    "Preview",
    "Save project as",
    "Save report",
    "Save tables",
    "Combine columns in a model",
    "Lock and validate",
    "Costs and benefits",
    "Intervals and resampling",
)
_MODEL = ModelSpec("Model", tuple(score_names(10)))
_GRADES = tuple((str(grade), f"chance{grade}") for grade in range(CLASS_COUNT))
_GRADED = replace(ONE, outcome="grade", positive=("1",), negative=("0",))
# Each is of the table that `write_study` makes.
DESIGNS = {
    "models": SIX.with_model(_MODEL).with_model(ModelSpec("Small", ("score1", "score2"))),
    "validation": replace(SIX.with_model(_MODEL), validation=RandomHoldout(0.3, 1, later=True)),
    "classes": _GRADED.with_option(CLASSES, _GRADES),
    "readers": SIX.with_design(cluster="case", reader="reader"),
    "folds": SIX.with_option(FOLD, "fold"),
    "clusters": SIX.with_design(cluster="clinic"),
    "follow-up time": SIX.with_design(time="months", horizons=(24, 12, 36)),
}


def stalls(
    folder: Path, rows: int, scores: int, subgroups: int = 0, columns: int = 0, only: str = ""
) -> dict[str, float]:
    """In seconds, by step, from a new process. `only` names some of TOURS, with commas between."""
    frame = study(rows, max(scores, columns), subgroups or 3)
    path = saved(frame, folder / "pages.csv")
    printed = probe(folder, "pages", path, str(scores), "site" if subgroups else "", only)()
    return cast("dict[str, float]", json.loads(printed))


def print_design_stalls(folder: Path) -> None:
    """A row for each of DESIGNS, on the pages that a design changes."""
    path = write_study(folder / "design.csv")
    for design in DESIGNS:
        found = json.loads(probe(folder, "design", path, design, "Curves,Results,Figure")())
        step = max(found, key=found.get)
        name = f"longest stall of {len(found)} steps, {design} ({step})"
        under(name, 1000 * found[step], 100, "ms")


def visit(arguments: list[str]) -> None:
    """What probe.py runs for `stalls`."""
    path, scores, group, only = arguments
    _print_stalls(Path(path), spec_of(int(scores), group), only)


def visit_design(arguments: list[str]) -> None:
    """What probe.py runs for `print_design_stalls`."""
    path, design, only = arguments
    _print_stalls(Path(path), DESIGNS[design], only)


def _print_stalls(path: Path, spec: Spec, only: str) -> None:
    user = User()
    steps = tour(user, path, spec, only)
    print(json.dumps({name: user.wait(step)[1] for name, step in steps}), flush=True)
    os._exit(0)


def spec_of(scores: int, group: str) -> Spec:
    spec = Spec(outcome="outcome", positive=("1",), scores=tuple(map(Score, score_names(scores))))
    return spec.with_option(GROUP, group or None)


def tour(user: User, path: Path, spec: Spec, only: str) -> Steps:
    yield "Curves: open the file", partial(user.state.open, path, spec)
    for name in only.split(",") if only else TOURS:
        yield from ((f"{name}: {step}", action) for step, action in TOURS[name](user, path))


def _curves(user: User, path: Path) -> Steps:
    state = user.state
    space = user.window.workspace
    if len(state.spec.scores) > 1:
        yield "untick a score", partial(state.use_score, "score2", False)
    yield "tick a score", partial(state.use_score, "score2", True)
    for tabs in (space.charts, space.tables):
        for index in reversed(range(tabs.count())):
            if tabs.isTabVisible(index):
                yield f"{tabs.pages[index].key} tab", partial(tabs.setCurrentIndex, index)
    plot = space.charts.board.views["roc"].plot
    yield "zoom in", partial(plot.box.scaleBy, (0.5, 0.5))
    yield "zoom out", plot.reset_zoom
    yield "save a project", partial(user.save, path.with_suffix(".rocproj"))
    yield "open the project", partial(state.open, path.with_suffix(".rocproj"))


def _results(user: User, path: Path) -> Steps:
    state, space = user.state, user.window.workspace
    yield "open", partial(state.pages.choose, MainPage.RESULTS)
    page = space.results_page
    bar = page.sheet.verticalScrollBar()
    for turn, key in enumerate(list(space.outline.titles)):
        yield key, partial(page.go_to, key)
        yield f"{key}, scroll", lambda: bar.setValue(bar.value() + bar.pageStep() // 2)
        rule = Goal("sensitivity", 0.8 + turn / 100)
        yield f"{key}, another rule", partial(state.change_score, cutoff=rule)
    yield "back to the summary", partial(page.go_to, "summary")
    yield "another level", lambda: state.change(state.spec.with_settings(level=0.9))
    yield "narrower", partial(user.window.resize, 1100, 740)
    yield "wider", partial(user.window.resize, 1366, 740)
    yield "back to the curves", partial(state.pages.choose, MainPage.CURVES)


def _figure(user: User, path: Path) -> Steps:
    state = user.state
    yield "open", partial(state.pages.choose, MainPage.FIGURE)
    side = cast("FigurePage", user.window.workspace.page(MainPage.FIGURE)).side
    for whole in Whole:
        yield f"select {whole.name.lower()}", partial(side.select, whole)
    by_kind = {part.kind: part for part in side.parts.rows if not isinstance(part, Whole)}
    for kind, part in by_kind.items():
        yield f"select {kind.value}", partial(side.select, part)
    figure = state.figures.kept.current.edited(by_kind[Kind.SERIES], colour="#aa0000")
    yield "recolour a series", partial(state.change_figure, figure)
    yield "larger type", partial(state.change_figure, replace(figure, font_size=9))
    yield "rename a score", partial(state.change_names, {"score1": "Troponin"})


def _data(user: User, path: Path) -> Steps:
    yield "open", partial(user.state.pages.choose, MainPage.DATA)
    page = user.window.workspace.data_page
    bar = page.table.view.horizontalScrollBar()
    yield "scroll", partial(bar.setValue, bar.maximum() // 2)
    yield "find a column", partial(page.table.search.setText, "1")
    yield "all the columns", page.table.search.clear
    for entries in catalogue.ADD_MENU.values():
        # The others start by asking for a file.
        for entry in (entry for entry in entries if not entry.text.startswith("Add its")):
            yield entry.text, partial(page.steps._open, entry.opener)
            _close_dialogs(user)


def _dialogs(user: User, path: Path) -> Steps:
    for name in DIALOGS:
        yield name, user.window.menus.actions[name].trigger
        for field in user.window.findChildren(QLineEdit):
            if field.placeholderText() == "Find a column" and field.window() is not user.window:
                yield f"{name}, find a column", partial(field.setText, "12")
        _close_dialogs(user)


def _close_dialogs(user: User) -> None:
    for dialog in user.window.findChildren(QDialog):
        dialog.reject()


TOURS = {
    "Curves": _curves,
    "Results": _results,
    "Figure": _figure,
    "Data": _data,
    "Dialogs": _dialogs,
}
