"""Reads the window as a user does, through Qt's own widget types and accessible names."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextTable
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QTableView,
    QTabWidget,
    QTextEdit,
    QWidget,
)

from tests.outputs import cases
from tests.outputs.reading import Table


def open_case(app, name, folder):
    """Through a project that the command line saved, so that the choices are made only once."""
    project = folder / f"{name}.rocproj"
    cases.run("report", *cases.CASES[name].words, "--columns", "all", "--out", project)
    app.open(project)


def each_tab(app, name):
    """Opens in turn each tab on show under this accessible name, and gives its title and page."""
    (tabs,) = [t for t in app.window.findChildren(QTabWidget) if t.accessibleName() == name]
    for index in range(tabs.count()):
        if tabs.isTabVisible(index):
            tabs.setCurrentIndex(index)
            app.settle()
            yield tabs.tabText(index).replace("&&", "&"), tabs.currentWidget()


def read_window(app):
    """The inspector and each tab of tables by its title, as paragraphs and tables."""
    app.press("More measures")
    parts = {"Inspector": read_lines(app.inspector)}
    for title, page in each_tab(app, "Tables"):
        blocks = parts[title] = read_lines(page)
        for view in page.findChildren(QTableView):
            blocks.append(_read_view(view))
        for editor in page.findChildren(QTextEdit):
            blocks += _read_document(editor.document())
    return parts


def read_lines(panel):
    """The texts on show, from top to bottom. Those side by side share a line."""
    places = []
    for widget in panel.findChildren(QWidget):
        if widget.isVisible() and (text := _text_of(widget)):
            box = widget.rect().translated(widget.mapTo(panel, QPoint(0, 0)))
            places.append((box, text.replace("\u200b", "").strip()))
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
    rows = [
        [model.index(row, column).data() or "" for column in columns]
        for row in range(model.rowCount())
    ]
    return Table([headings, *rows])


def _read_document(document):
    blocks, item = [], document.rootFrame().begin()
    while not item.atEnd():
        table = item.currentFrame()
        if isinstance(table, QTextTable):
            columns = range(table.columns())
            rows = [[_cell_text(table.cellAt(r, c)) for c in columns] for r in range(table.rows())]
            blocks.append(Table(rows))
        else:
            blocks.append(item.currentBlock().text())
        item += 1
    return blocks


def _cell_text(cell):
    text = cell.firstCursorPosition().block().text()
    return text.replace("\xa0", " ").replace("\u2028", "\n")
