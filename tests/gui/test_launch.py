"""Starting in a new process: what is imported, and a file that the command line names."""

import subprocess
import sys

from roc_app.core.examples import EXAMPLES

# Each takes a good part of a start, and the start screen needs none.
NOT_AT_START = (
    "chardet",
    "matplotlib",
    # An annotation that names it imports it, unless the module postpones its annotations.
    "numpy.random",
    "pandas",
    "pyqtgraph",
    "scipy",
    "roc_app.api",
    "roc_app.calculators",
    "roc_app.features",
    "roc_app.gui.calculators",
    "roc_app.gui.canvas",
    "roc_app.gui.panels",
    "roc_app.gui.tables",
    "roc_app.output.export",
)
NOT_FOR_A_CURVE = (
    "matplotlib",
    "scipy",
    "roc_app.calculators",
    "roc_app.gui.data_page.page",
    "roc_app.gui.figure_page",
    "roc_app.gui.results.page",
)
LAUNCH = """
import sys, pathlib, time
import roc_app.cli, roc_app.gui.app

def run_window(file, given):
    global window
    app, window = roc_app.gui.app.start(file, given, pathlib.Path(sys.argv[1]))
    sys.excepthook = sys.__excepthook__
    while window.state.tasks.running:
        app.processEvents()
        time.sleep(0.01)
    if file:
        # The window hears of a task's end one turn later.
        app.processEvents()
    window.grab()

roc_app.gui.app.run_window = run_window
roc_app.cli.main(sys.argv[2:])
"""


def printed_by(program, *arguments):
    command = [sys.executable, "-c", program, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_version_waits_for_no_library():
    program = "import sys, roc_app.cli; roc_app.cli.main(['--version']); print(*sys.modules)"
    words = printed_by(program)
    assert words[:2] == ["ROC", "Workbench"]
    assert "numpy" not in words


def test_the_start_screen_waits_only_for_what_it_needs(tmp_path):
    loaded = printed_by(LAUNCH + "print(*sys.modules)", tmp_path)
    assert "roc_app.gui.start_screen" in loaded
    assert [name for name in NOT_AT_START if name in loaded] == []


def test_a_data_page_that_was_built_on_the_start_screen_asks_about_a_file(tmp_path):
    file = tmp_path / "levels.csv"
    file.write_text("outcome,marker\n" + "".join(f"{'abc'[i % 3]},{i}.5\n" for i in range(30)))
    report = """
from PySide6.QtTest import QTest
for _ in range(6000):
    if "roc_app.gui.data_page.page" not in sys.modules:
        QTest.qWait(10)
print("roc_app.gui.data_page.page" in sys.modules, window.start.isVisible())
window.open(pathlib.Path(sys.argv[1], "levels.csv"))
while window.state.is_busy:
    QTest.qWait(10)
print(window.workspace.data_page.banner.isVisible())
"""
    assert printed_by(LAUNCH + report, tmp_path) == ["True"] * 3


def test_a_named_file_opens_with_its_choices_in_the_preferred_terms(tmp_path):
    (tmp_path / "settings.ini").write_text("[General]\nterms=machine-learning\n")
    report = """
project = window.state.project
print(project.terms.key, project.spec.scores[0].column, window.workspace.isVisible(), *sys.modules)
"""
    choices = ("--outcome", "PAD", "--score", "age")
    words = printed_by(LAUNCH + report, tmp_path, EXAMPLES[0].path, *choices)
    assert words[:3] == ["machine-learning", "age", "True"]
    assert [name for name in NOT_FOR_A_CURVE if name in words] == []


def test_pyside_is_set_up_before_another_thread_can_import(tmp_path):
    program = """
import sys, threading
start = threading.Thread.start
threading.Thread.start = lambda thread: (print("PySide6.QtCore" in sys.modules), start(thread))
"""
    assert set(printed_by(program + LAUNCH, tmp_path, EXAMPLES[0].path)) == {"True"}


def test_no_source_is_read_for_the_imports_that_follow_qt(tmp_path):
    report = "import linecache; print(*linecache.cache)"
    read = printed_by(LAUNCH + report, tmp_path, EXAMPLES[0].path)
    assert [name for name in read if "pyqtgraph" in name or "roc_app" in name] == []


def test_a_named_file_that_cannot_be_read_leaves_the_start_screen_with_the_reason(tmp_path):
    report = "print(window.start.isVisible(), window.banner.text.text())"
    words = printed_by(LAUNCH + report, tmp_path, tmp_path / "gone.csv")
    assert words[:3] == ["True", "Cannot", "read"]


# Qt's Cocoa plug-in passes on each file that macOS sends at launch, unless it is one of Qt's own
# arguments (application:openFiles: in qcocoaapplicationdelegate.mm).
LAUNCH_ON_MACOS = """
import sys, pathlib, time, types
from PySide6.QtGui import QFileOpenEvent
import roc_app.cli, roc_app.gui.app, roc_app.gui.application

home, double_clicked = pathlib.Path(sys.argv.pop(1)), sys.argv.pop(1)
roc_app.gui.application.sys = types.SimpleNamespace(platform="darwin", argv=sys.argv)

def run_window(file, given):
    app, window = roc_app.gui.app.start(file, given, home)
    sys.excepthook = sys.__excepthook__
    for sent in ({str(file)} - set(app.arguments()), {double_clicked}):
        for name in sent:
            app.postEvent(app, QFileOpenEvent(name))
        app.processEvents()
        while window.state.tasks.running:
            app.processEvents()
            time.sleep(0.01)
        app.processEvents()
        print(window.state.project.spec.scores[0].column)

roc_app.gui.app.run_window = run_window
roc_app.cli.main(sys.argv[1:])
"""


def test_on_macos_the_command_lines_choices_stay_and_a_double_clicked_file_opens(tmp_path):
    other = tmp_path / "other.csv"
    other.write_text("outcome,marker\n" + "".join(f"{i % 2},{i * 7 % 31}.5\n" for i in range(30)))
    command = (EXAMPLES[0].path, "--outcome", "PAD", "--score", "age")
    assert printed_by(LAUNCH_ON_MACOS, tmp_path, other, *command) == ["age", "marker"]
