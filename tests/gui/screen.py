"""Reads the window as a user does, through Qt's own widget types and accessible names."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QTableView,
    QTabWidget,
    QWidget,
)

from roc_app.gui.results.options import OptionBar
from roc_app.gui.results.table import Prose
from roc_app.gui.state.pages import MainPage
from tests.outputs import cases
from tests.outputs.reading import Table


def open_case(app, name, folder):
    """Through a project that the command line saved, so that the choices are made only once."""
    project = folder / f"{name}.rocproj"
    cases.run("report", *cases.CASES[name].words, "--columns", "all", "--out", project)
    app.open(project)


def each_tab(app, name):
    """Opens in turn each tab on show under this accessible name, and gives its title and page."""
    app.state.pages.choose(MainPage.CURVES)
    (tabs,) = [t for t in app.window.findChildren(QTabWidget) if t.accessibleName() == name]
    for index in range(tabs.count()):
        if tabs.isTabVisible(index):
            tabs.setCurrentIndex(index)
            app.settle()
            yield tabs.tabText(index).replace("&&", "&"), tabs.currentWidget()


def read_window(app):
    """The inspector, each tab of tables and each section of results, by its title."""
    app.press("More measures")
    app.press("About this cutoff")
    parts = {"Inspector": read_lines(app.inspector)}
    for title, page in each_tab(app, "Tables"):
        blocks = parts[title] = read_lines(page)
        for view in page.findChildren(QTableView):
            blocks.append(_read_view(view))
    for key, title in app.space.outline.titles.items():
        parts[title] = read_section(app.table(key))
    app.show_page(MainPage.CURVES)
    return parts


def read_section(section):
    """Paragraphs and tables. A table that is split to fit the page is read once, and whole."""
    blocks, models = [], []
    for part in list(section.leaves())[1:]:
        if isinstance(part, Prose):
            blocks.append(part.words)
        elif isinstance(part, QLabel):
            blocks.append(part.text())
        elif isinstance(part, OptionBar):
            for control in part.controls.values():
                blocks += read_lines(control, only_enabled=True)
        elif not isinstance(part, QTableView):
            blocks += [line.removesuffix(" | Copy") for line in read_lines(part)]
        elif part.model() not in models:
            models.append(part.model())
            blocks.append(Table(_read_cells(part.model(), range(part.model().columnCount()))))
    return blocks


def read_lines(panel, *, only_enabled=False):
    """The texts on show, from top to bottom. Those side by side share a line."""
    places = []
    for widget in panel.findChildren(QWidget):
        is_read = widget.isVisible() and (widget.isEnabled() or not only_enabled)
        if is_read and (text := _text_of(widget)):
            box = widget.rect().translated(widget.mapTo(panel, QPoint(0, 0)))
            places.append((box, text.replace("\u200b", "").replace("\xa0", " ").strip()))
    lines = []
    for box, text in sorted(places, key=lambda place: place[0].center().y()):
        if not lines or box.center().y() > lines[-1][0][0].bottom():
            lines.append([])
        lines[-1].append((box, text))
    return [
        " | ".join(text for _, text in sorted(line, key=lambda place: place[0].left()))
        for line in lines
    ]


def _text_of(widget):
    if isinstance(widget, QComboBox):
        return widget.currentText()
    return widget.text() if isinstance(widget, QLabel | QAbstractButton | QLineEdit) else ""


def _read_view(view):
    model = view.model()
    columns = [column for column in range(model.columnCount()) if not view.isColumnHidden(column)]
    headings = [model.headerData(column, Qt.Orientation.Horizontal) for column in columns]
    return Table([headings, *_read_cells(model, columns)])


def _read_cells(model, columns):
    return [
        [model.index(row, column).data() or "" for column in columns]
        for row in range(model.rowCount())
    ]
