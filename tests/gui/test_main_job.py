"""From a file to a saved figure, as a user does it."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from roc_app.core.charts.description import Dots, Note
from roc_app.core.examples import EXAMPLES
from roc_app.core.spec import Fixed
from tests.support import PAD, write

NO_KEYS = Qt.KeyboardModifier.NoModifier
DATA = pd.read_csv(PAD)


def table_row(app):
    view = app.table("table").view
    (selected,) = view.selected_ranges()
    return [view.cells.text(selected.start, column) for column in range(view.cells.columnCount())]


def assert_views_agree(app, ill, score):
    """With each other, and with the cutoff in the field applied to the raw data."""
    flagged = score >= float(app.inspector.field.text())
    tp, fp, fn, tn = (
        (flagged == a).to_numpy().dot(1 * (ill == b)) for a, b in ((1, 1), (1, 0), (0, 1), (0, 0))
    )
    cells = [cell.text().split()[-1] for cell in app.inspector.table.cells.values()]
    assert cells == [f"{count:,}" for count in (tp, fp, fn, tn)]
    assert table_row(app)[4:] == [f"{count:,}" for count in (tp, tn, fp, fn)]
    assert app.measure_in_table("sensitivity") == f"{tp / (tp + fn):.1%}"
    for key, place in (
        ("roc", (fp / (fp + tn), tp / (tp + fn))),
        ("pr", (tp / (tp + fn), tp / (tp + fp))),
    ):
        dot = [mark for mark in app.plot(key).marks if isinstance(mark, Dots)][-1]
        assert (dot.x[0], dot.y[0]) == pytest.approx(place)


def assert_pad_agrees(app):
    assert_views_agree(app, DATA.PAD == "Yes", DATA.risk)


def test_open_a_real_file_click_the_curve_and_save_each_format(app, answer, tmp_path):
    data = pd.read_csv(answer(EXAMPLES[1].path))
    app.press("Open a file")
    assert "“malignant” is positive" in app.texts()
    assert "Which column is the score?" in app.texts()
    app.tick_score("mean texture")
    app.click_plot(app.plot("roc"), 0.5, 0.93)
    assert 1 - app.cutoff.specificity.value == pytest.approx(0.5, abs=0.03)
    assert_views_agree(app, data.diagnosis == "malignant", data["mean texture"])
    assert "exploratory" in app.texts(app.inspector)
    app.act("Figure")
    for extension in (".png", ".tiff", ".svg", ".pdf", ".eps", ".pptx"):
        path = answer(tmp_path / f"figure{extension}")
        app.choose(app.figure_page.bar.format, extension)
        app.press("Save", app.figure_page)
        assert f"Saved {path}" in app.window.statusBar().currentMessage()
    for name in ("figure.png", "figure.tiff"):
        with Image.open(tmp_path / name) as image:
            assert image.width == int(175 / 25.4 * 300)
    cutoff = f"≥ {app.inspector.field.text()}"
    assert cutoff in "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())
    assert cutoff in PdfReader(tmp_path / "figure.pdf").pages[0].extract_text()


def test_an_example_is_one_click_from_the_start(app):
    app.click(app.window.start.examples[0])
    app.press("About this cutoff")
    for words in (
        "PAD when risk ≥ 0.0699",
        "Of 1,000 people tested",
        "habitual cutoff of 0.5",
        "look at the PPV",
        "Prevalence 7.0%",
    ):
        assert words in app.texts()
    assert table_row(app)[3] == "* 0.364"
    assert app.table("table").view.cells.headings == [
        "Cutoff",
        "1-Specificity",
        "Sensitivity",
        "Sens-(1-Spec)",
        "TP",
        "TN",
        "FP",
        "FN",
    ]


def test_every_way_of_moving_the_cutoff_moves_every_view(pad):
    seen = []

    def moved():
        assert_pad_agrees(pad)
        assert pad.cutoff.row not in seen[-1:]
        seen.append(pad.cutoff.row)

    pad.click_plot(pad.plot("pr"), 0.4, 0.19)
    moved()
    pad.drag(pad.plot("roc"), (0.2, 0.5), (0.4, 0.7), (0.7, 0.95))
    moved()
    pad.drag(pad.plot("distribution"), (0.05, 0), (0.15, 0.2), (0.2, 0.5))
    assert pad.cutoff.value == pytest.approx(0.2, abs=0.002)
    moved()
    pad.key(pad.plot("distribution"), Qt.Key.Key_Right)
    moved()
    assert seen[-1] == seen[-2] - 1
    pad.key(pad.plot("roc"), Qt.Key.Key_Right)
    moved()
    pad.click(pad.inspector.editor.down)
    moved()
    assert seen[-1] == seen[-3] + 2
    pad.click_cell(pad.table("table").view, 300)
    moved()
    pad.key(pad.table("table").view, Qt.Key.Key_Down)
    moved()
    assert seen[-2:] == [300, 301]
    pad.type(pad.inspector.field, "0.02")
    moved()
    assert (pad.cutoff.tp, pad.cutoff.fp, pad.cutoff.fn, pad.cutoff.tn) == (277, 3394, 0, 312)


def test_a_bad_cutoff_is_explained_in_place(pad):
    pad.type(pad.inspector.field, "high")
    assert "“high” is not a number" in pad.texts(pad.inspector)
    assert pad.cutoff.value == 0.0699


def test_a_click_on_another_curve_selects_its_score(pad):
    pad.tick_score("egfr")
    pad.click_plot(pad.plot("roc"), 0.2, 0.53)
    assert pad.inspector.score.value == "risk"
    pad.press("Switch to “lower is positive”", pad.open_notices())
    assert pad.state.analysis.markers[1].result.auc.value == pytest.approx(0.605, abs=1e-3)


def test_hover_labels_and_zoom(pad):
    plot = pad.plot("roc")
    QTest.mouseMove(plot.viewport(), plot.to_widget(0.2, 0.53).toPoint())
    assert pad.texts(pad.space.charts).startswith("risk ≥ 0.1")
    pad.act("Label cutoffs")
    assert (
        sum(isinstance(layer, Note) and layer.text.startswith("0.") for layer in plot.chart.layers)
        > 5
    )
    at = plot.to_widget(0.4, 0.75)
    QApplication.sendEvent(
        plot.viewport(),
        QWheelEvent(
            at,
            plot.mapToGlobal(at),
            QPoint(),
            QPoint(0, 600),
            Qt.MouseButton.NoButton,
            NO_KEYS,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        ),
    )
    left, right = plot.zoom
    assert left < 0.4 < right < left + 0.5
    pad.drag(
        plot,
        (0.4, 0.75),
        (0.38, 0.75),
        (0.35, 0.75),
        (0.3, 0.75),
        modifier=Qt.KeyboardModifier.ShiftModifier,
    )
    assert plot.zoom[0] > left
    assert pad.cutoff.value == 0.0699
    pad.press("Reset zoom")
    assert plot.zoom is None


def test_the_score_axis_is_in_the_scores_own_units(pad):
    axis = pad.plot("distribution").axes["bottom"]
    assert axis.tickStrings([0.1], axis.autoSIPrefixScale * axis.scale, 0.1) == ["0.1"]


def test_the_table_sorts_adds_columns_and_copies(pad):
    table = pad.table("table")
    pad.click_heading(table.view, 3)
    assert table.view.currentIndex().row() == 0
    assert_pad_agrees(pad)
    pad.click_cell(table.view, 1)
    assert_pad_agrees(pad)
    table.toggles["ppv"].trigger()
    table.intervals.trigger()
    pad.press("Copy table")
    header, *rows = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert header[-4:] == ["PPV", "PPV low", "PPV high", "Highest J"]
    assert (len(rows), rows[0][0], rows[0][-1]) == (DATA.risk.nunique() + 1, "0.0699", "*")
    j = [float(row[header.index("Sens-(1-Spec)")]) for row in rows]
    assert j == sorted(j, reverse=True)
    pad.key(table.view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines()[1:] == ["\t".join(rows[1])]


def test_a_cell_of_the_2x2_table_lists_its_rows(pad):
    pad.click(pad.inspector.table.cells["fn"])
    cells = pad.space.tables.built["rows"].view.cells
    missed = DATA[(DATA.PAD == "Yes") & (DATA.risk < 0.0699)]
    assert [int(cells.text(at, 0)) for at in range(cells.length)] == (missed.index + 2).tolist()
    pad.type(pad.inspector.field, "0.02")
    assert cells.length == 0


def test_drop_paste_and_copy(app, tmp_path):
    data, at = QMimeData(), QPoint(300, 300)
    data.setUrls([QUrl.fromLocalFile(write(tmp_path, "ill,level\nyes,3\nno,1\nno,4\n"))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(at), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, NO_KEYS
        )
        QApplication.sendEvent(app.window, event)
    app.settle()
    assert app.state.analysis.markers[0].result.auc.value == 0.5
    QApplication.clipboard().setText("ill\tlevel\r\nyes\t3,5\r\nno\t1\r\nno\t2\r\n")
    app.act("Paste data")
    assert app.cutoff.value == 3.5
    app.act("Copy figure")
    assert QApplication.clipboard().image().width() > 2000


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "It is empty"),
        ("status,score\n1,2\n1,3\n1,4\n", "only one level"),
        ("status,score\n1,abc\n0,def\n0,x\n", "not numbers"),
    ],
)
def test_bad_input_leaves_the_open_analysis(pad, tmp_path, text, words):
    pad.type(pad.inspector.field, "0.1")
    pad.open(write(tmp_path, text))
    assert words in pad.texts()
    assert pad.cutoff.value == 0.1
    if text:
        assert not pad.space.charts.isVisible()
        pad.press("Go back")
    assert pad.state.spec.scores[0].cutoff == Fixed("0.1", by_hand=True)
    assert_pad_agrees(pad)
    pad.act("Undo")
    assert pad.cutoff.value == 0.0699


def test_a_users_text_is_never_markup(app, tmp_path):
    rows = "".join(f"{('<i>no', '<b>&yes')[i % 2]},{i}\n" for i in np.arange(8))
    app.open(write(tmp_path, f"<h1>status,<img src=x>&score\n{rows}"))
    app.choose(next(iter(app.space.data.outcome.sides.values())), 1)
    assert app.inspector.editor.rule.textFormat() == Qt.TextFormat.PlainText
    assert "<b>&yes when <img src=x>&score" in app.texts()
    assert "<img src=x>&score" in app.printed("areas")
    assert (
        app.plot("distribution").axes["bottom"].label.toPlainText().strip() == "<img src=x>&score"
    )


def test_the_cutoffs_row_stays_in_sight_when_the_table_gets_shorter(pad):
    view = pad.table("table").view
    pad.space.results.setSizes([200, 450])
    pad.settle()
    pad.key(view, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    pad.space.results.setSizes([500, 150])
    pad.settle()
    assert view.viewport().rect().contains(view.visualRect(view.currentIndex()).center())
