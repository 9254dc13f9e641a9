"""`roc-app self-test`: does an installed copy read, draw and write all that it should?"""

import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication, QTableView

from roc_app.bundled import bundled
from roc_app.calculators import outputs
from roc_app.command.streams import printing
from roc_app.core.charts.description import Role, Series
from roc_app.core.examples import EXAMPLES
from roc_app.core.model_spec import MODEL, ModelSpec
from roc_app.core.spec import Score, Spec
from roc_app.features.areas import AREAS_TAB
from roc_app.features.subgroups import GROUP
from roc_app.gui import theme
from roc_app.gui.app import start
from roc_app.gui.canvas.pages import ChartPage
from roc_app.gui.dialogs.help import Help
from roc_app.gui.icons import ICON_SIZE, icon
from roc_app.gui.window import Window
from roc_app.output.export import export
from roc_app.progress import unwatched

FORMATS = "csv xlsx xlsm xls xlsb ods sav dta sas7bdat xpt parquet feather jsonl jmp pzfx rds zip"
SIGNATURES = {
    "figure.png": b"\x89PNG",
    "figure.tiff": b"II*",
    "figure.svg": b"<?xml",
    "figure.pdf": b"%PDF",
    "figure.eps": b"%!PS-Adobe-3.0 EPSF",
    "figure.pptx": b"PK",
    "report.pdf": b"%PDF",
    "report.docx": b"PK",
    "tables.xlsx": b"PK",
    "table.csv": b"\xef\xbb\xbf",
    "work.rocproj": b"PK",
}
PATIENCE_SECONDS = 120


def run_self_test() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _app, window = start(None, {}, Path(folder))
        errors: list[BaseException] = []
        sys.excepthook = lambda _kind, error, _trace: errors.append(error)
        results = []
        try:
            for name, passed in _checks(window, Path(folder)):
                _say(f"{'ok' if passed else 'FAILED'}  {name}")
                results.append(passed)
        finally:
            sys.excepthook = sys.__excepthook__
            window.close_without_asking()
    for error in errors:
        _say(f"FAILED  {error!r}")
    failed = results.count(False) + len(errors)
    _say(f"{results.count(True)} passed, {failed} failed")
    return int(failed > 0)


def _say(line: str) -> None:
    # Unlike a command, this still runs where there is no console.
    with printing():
        print(line)


def _settle(window: Window) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    idle = 0
    while idle < 5 and time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.005)
        idle = 0 if window.state.tasks.running else idle + 1


def _auc_of(window: Window, path: Path, spec: Spec | None) -> float | None:
    window.state.open(path, spec)
    _settle(window)
    analysis = window.state.analysis
    is_open = window.state.is_current and not window.banner.isVisible()
    return analysis.markers[0].result.auc.value if analysis and is_open else None


def _calculator_checks(window: Window, folder: Path) -> Iterator[tuple[str, bool]]:
    plan = window.plan_calculator
    plan.form.put({"auc": ["0.725"], "ratio": ["2"]})
    yield "plan a sample size", plan.worked is not None and plan.worked.data["positives"] == 19
    table = window.table_calculator
    table.form.put({"tp": ["40"], "fp": ["5"], "fn": ["10"], "tn": ["45"]})
    worked = table.worked
    yield "calculate a 2x2 table", worked is not None and "80.0%" in worked.paragraph
    if worked is not None:
        report = folder / "calculator.pdf"
        outputs.save(worked, report, {})
        yield "write a calculator's report", report.read_bytes().startswith(b"%PDF")


def _checks(window: Window, folder: Path) -> Iterator[tuple[str, bool]]:
    plus = icon("add").pixmap(ICON_SIZE).toImage()
    yield "draw the icons", plus.pixelColor(plus.rect().center()).alpha() > 0
    small = Spec(outcome="y", positive=("1",), scores=(Score("s"),))
    for extension in FORMATS.split():
        path = bundled("resources") / "formats" / f"small.{extension}"
        yield f"read {extension}", _auc_of(window, path, small) == 0.75
    # Between them, these choices import every library that is loaded late. The name needs shaping.
    example = EXAMPLES[0]
    spec = replace(example.spec, scores=(*example.spec.scores, Score("age")))
    spec = spec.with_model(ModelSpec(MODEL, ("age", "smoking"))).with_option(GROUP, "sex")
    auc = _auc_of(
        window, example.path, spec.with_settings(replicates=100, proportion_interval="exact")
    )
    window.state.change_names({"risk": "خطر"})
    yield "analyze the example", auc is not None and round(auc, 3) == 0.74
    for tabs in (window.workspace.charts, window.workspace.tables):
        for page in (page for index, page in enumerate(tabs.pages) if tabs.isTabVisible(index)):
            tabs.open(page.key)
            _settle(window)
            built = tabs.built[page.key]
            if isinstance(built, ChartPage):
                image = built.grab().toImage()
                firsts = (Series(role, 0, "") for role in (Role.SCORE, Role.GROUP))
                colours = {theme.colours().colour(series) for series in firsts}
                pixels = ((x, y) for x in range(0, image.width(), 3) for y in range(image.height()))
                yield (
                    f"draw {page.title}",
                    any(image.pixelColor(*at).name() in colours for at in pixels),
                )
    window.state.selection.show_requested.emit(AREAS_TAB.key)
    _settle(window)
    yield "show the results", bool(window.workspace.results_page.findChildren(QTableView))
    yield from _calculator_checks(window, folder)
    manual = Help(window)
    yield "show the manual", len(manual.page.toPlainText()) > 1000
    manual.close()
    project = window.state.shown_project()
    findings = window.state.findings
    assert findings is not None
    for name, signature in SIGNATURES.items():
        export(
            project,
            findings.for_worker(unwatched),
            folder / name,
            as_figure=name.startswith("figure"),
        )
        yield f"write {name}", (folder / name).read_bytes().startswith(signature)
    yield "reopen the project", _auc_of(window, folder / "work.rocproj", None) == auc
