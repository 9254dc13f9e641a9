"""The window: its icons, examples, charts, results, calculators and manual."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QApplication, QTableView

from roc_app.core.charts.description import Role, Series
from roc_app.core.examples import EXAMPLES
from roc_app.core.model_spec import MODEL, ModelSpec
from roc_app.core.spec import Score
from roc_app.features.areas import AREAS_TAB
from roc_app.features.subgroups import GROUP
from roc_app.gui import theme
from roc_app.gui.canvas.pages import ChartPage
from roc_app.gui.dialogs.help import Help, listed_pages
from roc_app.gui.icons import ICON_SIZE, icon
from roc_app.gui.self_test.check import Check
from roc_app.gui.window import Window

PATIENCE_SECONDS = 120


def window_checks(window: Window) -> Iterator[Check]:
    """Each must run before the next is asked for, as the tabs follow the analysis."""
    yield Check("draw the icons", _draws_an_icon)
    yield Check("find the examples", lambda: all(e.path.is_file() and e.curves for e in EXAMPLES))
    yield Check("analyze the example", partial(_auc_of_example, window), 0.74)
    for tabs in (window.workspace.charts, window.workspace.tables):
        for page in (page for index, page in enumerate(tabs.pages) if tabs.isTabVisible(index)):
            tabs.open(page.key)
            _settle(window)
            if isinstance(built := tabs.built.get(page.key), ChartPage):
                yield Check(f"draw {page.title}", partial(_has_a_curve, built))
    yield Check("show the results", partial(_shows_results, window))
    yield Check("plan a sample size", partial(_planned_positives, window), 19)
    yield Check("calculate a 2x2 table", partial(_gives_sensitivity, window))
    yield Check("show the manual", partial(_missing_from_manual, window), [])


def _settle(window: Window) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    idle = 0
    while idle < 5 and time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.005)
        idle = 0 if window.state.tasks.running else idle + 1


def _draws_an_icon() -> bool:
    plus = icon("add").pixmap(ICON_SIZE).toImage()
    return plus.pixelColor(plus.rect().center()).alpha() > 0


def _auc_of_example(window: Window) -> float | None:
    """With two scores, a model and subgroups, so that most of the charts apply."""
    example = EXAMPLES[0]
    spec = replace(example.spec, scores=(*example.spec.scores, Score("age")))
    spec = spec.with_model(ModelSpec(MODEL, ("age", "smoking"))).with_option(GROUP, "sex")
    window.state.open(example.path, spec.with_settings(replicates=100, proportion_interval="exact"))
    _settle(window)
    analysis = window.state.analysis
    is_open = window.state.is_current and not window.banner.isVisible()
    auc = analysis.markers[0].result.auc.value if analysis and is_open else None
    return None if auc is None else round(auc, 3)


def _has_a_curve(page: ChartPage) -> bool:
    image = page.grab().toImage()
    firsts = (Series(role, 0, "") for role in (Role.SCORE, Role.GROUP))
    colours = {theme.colours().colour(series) for series in firsts}
    pixels = ((x, y) for x in range(0, image.width(), 3) for y in range(image.height()))
    return any(image.pixelColor(*at).name() in colours for at in pixels)


def _shows_results(window: Window) -> bool:
    window.state.selection.show_requested.emit(AREAS_TAB.key)
    _settle(window)
    return bool(window.workspace.results_page.findChildren(QTableView))


def _planned_positives(window: Window) -> object:
    plan = window.plan_calculator
    plan.form.put({"auc": ["0.725"], "ratio": ["2"]})
    return plan.worked.data["positives"] if plan.worked else None


def _gives_sensitivity(window: Window) -> bool:
    table = window.table_calculator
    table.form.put({"tp": ["40"], "fp": ["5"], "fn": ["10"], "tn": ["45"]})
    return table.worked is not None and "80.0%" in table.worked.paragraph


def _missing_from_manual(window: Window) -> list[str]:
    """The pages that show no text, and the pictures that do not load."""
    manual = Help(window)
    missing = []
    for file in (file for pages in listed_pages().values() for file in pages):
        manual.page.show_file(file)
        if len(manual.page.toPlainText()) < 100:
            missing.append(file)
        for source in re.findall(r'<img src="(.+?)"', manual.page.toHtml()):
            kind = QTextDocument.ResourceType.ImageResource.value
            picture = manual.page.loadResource(kind, QUrl(source))
            if not isinstance(picture, QImage) or picture.isNull():
                missing.append(source)
    manual.close()
    return missing
