"""The numbered steps of the manual's job pages, followed in the real window.

test_manual.py checks each page against what was seen, and docs/make_images.py keeps the picture.
"""

from PySide6.QtWidgets import QApplication, QComboBox, QMenu, QTabBar

from roc_app.core.examples import EXAMPLES
from roc_app.gui.panels.score_ticks import DIRECTION
from tests.gui.driver import Driver
from tests.gui.screen import read_lines, read_section
from tests.gui.steps import Steps
from tests.gui.test_calculators import box
from tests.gui.test_models import tick


class Reader(Driver):
    """Follows a page, and keeps all the words that it has seen."""

    def __init__(self, window):
        super().__init__(window)
        self.seen = []
        self.example = None
        self.picture = None

    def look(self):
        self.seen += read_lines(self.window)
        for choice in self._choices():
            self.seen += [choice.placeholderText(), *map(choice.itemText, range(choice.count()))]
        for tabs in self.window.findChildren(QTabBar):
            self.seen += [tabs.tabText(index).replace("&&", "&") for index in range(tabs.count())]
        for menu in self.window.findChildren(QMenu):
            self.seen += [action.text().replace("&", "") for action in menu.actions()]

    def click(self, widget, at=None):
        self.look()
        super().click(widget, at)

    def take_picture(self, widget=None):
        self.settle()
        self.look()
        self.picture = (widget or self.window).grab()

    def open_example(self, title):
        position = [example.title for example in EXAMPLES].index(title)
        self.example = EXAMPLES[position]
        self.click(self.window.start.examples[position])

    def open_as_own_file(self):
        """Opens the example's file again, with nothing chosen."""
        self.open(self.example.path)

    def pick(self, name, text):
        """From the drop-down with this accessible name."""
        (choice,) = [choice for choice in self._choices() if choice.accessibleName() == name]
        self.choose(choice, choice.values[choice.findText(text)])
        self.look()

    def _choices(self):
        return [choice for choice in self.window.findChildren(QComboBox) if choice.isVisible()]

    def read_results(self, *keys):
        for key in keys:
            self.seen.append(self.space.outline.titles[key])
            self.seen += map(str, read_section(self.table(key)))


def one_marker(app):
    app.open_example("Peripheral arterial disease")
    app.take_picture()
    app.pick("Goal: what matters most?", "Missing few cases (rule out)")
    app.read_results("summary", "paper")


def comparing_markers(app):
    app.open_example("Breast cancer")
    app.tick_score("mean concave points")
    app.take_picture()
    app.read_results("summary", "comparisons", "paper")


def preparing_data(app):
    app.open_example("Untidy lab sheet")
    app.tick_score("free PSA")
    app.press("Missing")
    app.tick_score("free PSA")
    steps = Steps(app)

    condition = steps.add("Keep only some rows").conditions.lines[0]
    steps.pick(condition.column, "total PSA")
    steps.write(condition.limit, "4")
    steps.ok()

    editor = steps.add("Exclude named rows")
    app.type(editor.ids.search, "P017")
    steps.write(editor.reason, "withdrew consent")
    steps.ok()

    editor = steps.add("Ratio of two columns")
    steps.pick(editor.form.left, "free PSA")
    steps.pick(editor.form.right, "total PSA")
    steps.write(editor.name, "PSA ratio")
    steps.ok()

    scores = app.space.data.scores
    app.click_cell(scores.view, scores.names.index("PSA ratio"), DIRECTION)
    app.press("Only rows with every score")
    app.data_view.horizontalScrollBar().setValue(0)
    app.take_picture()
    app.read_results("summary", "data used", "paper")


def validating_a_model(app):
    app.open_example("Peripheral arterial disease")
    app.press("Lock and validate…")
    app.press("Hold the rows out now", app.dialog)
    app.press("Draw and hold out")
    app.press("Combine columns in a model")
    tick(app, "age", "smoking", "diabetes", "systolic_bp", "egfr")
    app.press("Fit the model")
    app.tick_score("risk")
    app.press("Lock and validate")
    app.tab(app.space.charts, "calibration")
    app.take_picture()
    app.read_results("validation", "model", "calibration", "paper")


def follow_up_time(app):
    app.open_example("Time to relapse")
    app.press("Study design")
    app.tab(app.space.charts, "auc-over-time")
    app.tab(app.space.charts, "survival")
    app.take_picture()
    app.read_results("areas", "horizons", "survival", "paper")

    auc = app.state.analysis.markers[0].result.auc
    app.open_as_own_file()
    app.press("relapse, against the rest")
    app.press("Time to an event")
    app.pick("Time", "years")
    app.press("censored")
    app.press("A competing event")
    app.press("By 3 years")
    assert app.state.analysis.markers[0].result.auc == auc


def reader_study(app):
    app.open_example("Reader study")
    app.press("Study design")
    app.tab(app.space.charts, "readers")
    app.take_picture()
    app.read_results("readers", "paper")

    design = app.state.spec.design
    app.open_as_own_file()
    app.press("cancer")
    app.press("A reader study")
    assert app.state.spec.design == design


def planning_a_study(app):
    app.press("Sample size")
    dialog = app.dialog
    app.pick("What to plan for", "Sensitivity and specificity")
    expected = {
        "sensitivity": "90%",
        "specificity": "80%",
        "prevalence": "20%",
        "half_width": "5%",
        "dropout": "10%",
    }
    for name, text in expected.items():
        app.type(box(dialog, name), text)
    app.take_picture(dialog)
    app.press("Copy text", dialog)
    app.seen.append(QApplication.clipboard().text())
    app.press("Close", dialog)


def making_the_figure(app):
    app.open_example("Breast cancer")
    app.read_results("summary")
    app.press("Figure")
    side = app.figure_page.side

    def select(title):
        (item,) = [item for item in side.parts.rows.values() if item.text(0) == title]
        side.parts.scrollToItem(item)
        app.click(side.parts.viewport(), side.parts.visualItemRect(item).center())
        app.seen += [row.text(0) for row in side.parts.rows.values()]
        app.look()
        return side.form.controls

    app.click_cell(side.form.controls["Panels"].list, 1)
    app.press("Remove")
    app.pick("Size", "Journal, single column")
    app.type(side.form.controls["Resolution"], "600")
    app.type(select("mean radius")["Name"], "Radius")
    app.type(select("mean texture")["Name"], "Texture")
    app.click(select("Lines and marks")["Axes in percent"])
    select("Panels and size")
    app.pick("File format", "TIFF image")
    app.take_picture()


JOBS = {
    "one-marker": one_marker,
    "comparing-markers": comparing_markers,
    "preparing-data": preparing_data,
    "validating-a-model": validating_a_model,
    "follow-up-time": follow_up_time,
    "reader-study": reader_study,
    "planning-a-study": planning_a_study,
    "making-the-figure": making_the_figure,
}
