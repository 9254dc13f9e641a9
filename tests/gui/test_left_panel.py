"""The list of scores and the line of notices: where they are, and what they read."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication

from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import Score, Spec
from roc_app.gui.colour_key import colour_key


def open_study(app, folder, ticked, columns=40, name="m{}"):
    """Synthetic. “m3” runs the wrong way round; “m4” to “m6” lack many positives."""
    random = np.random.default_rng(1)
    ill = np.arange(60) % 2
    values = (random.normal(size=(60, columns)) + 1.5 * ill[:, None]).round(2)
    values[:, 3] *= -1
    values[1:20:2, 4:6] = np.nan
    values[1:30:2, 6] = np.nan
    frame = pd.DataFrame(values, columns=[name.format(n) for n in range(columns)])
    frame.assign(ill=ill).to_csv(folder / "study.csv", index=False)
    scores = tuple(Score(name.format(n)) for n in ticked)
    app.open(folder / "study.csv", Spec(outcome="ill", scores=scores, resampling="never"))
    return app.space.data.scores


def in_sight(scores):
    """Where in the window each name is whose whole row can be seen."""
    places = {}
    for view in (scores.pinned, scores.view):
        seen = view.viewport().visibleRegion().boundingRect()
        for row in range(max(view.rowAt(0), 0), min(view.rowAt(0) + 40, view.cells.length)):
            box = view.visualRect(view.cells.index(row, 0))
            if view.isVisible() and seen.contains(box):
                places[view.cells.name_at(row)] = view.mapTo(view.window(), box.topLeft())
    return places


def move_away(app, scores):
    QApplication.sendEvent(scores, QEvent(QEvent.Type.Leave))
    app.settle()


def test_ticked_scores_stay_in_sight_among_3000_columns(app, tmp_path):
    scores = open_study(app, tmp_path, [0, 1500, 2999], columns=3000)
    ticked = {"m0", "m1500", "m2999"}
    bar = scores.view.verticalScrollBar()
    for place in (0, 1, 1490, 1500, 1501, 2990, 3000):
        bar.setValue(place)
        assert ticked <= in_sight(scores).keys()
    app.type(scores.search, "m777")
    assert list(in_sight(scores)) == ["m0", "m1500", "m2999", "m777"]
    for index in range(3):
        key = scores.pinned.cells.index(index, 1).data(Qt.ItemDataRole.DecorationRole)
        assert key.cacheKey() == colour_key(app.state.scene().score_ink(index)).cacheKey()


def test_the_arrow_keys_keep_their_row_in_sight(app, tmp_path):
    scores = open_study(app, tmp_path, [0, 1, 2])
    scores.view.setCurrentIndex(scores.view.cells.index(0, 0))
    for row in range(1, 40):
        app.key(scores.view, Qt.Key.Key_Down)
        assert {f"m{row}", "m0", "m1", "m2"} <= in_sight(scores).keys()


def test_nothing_moves_as_ticks_bring_notices_and_rows_left_out(app, tmp_path):
    scores = open_study(app, tmp_path, [0, 30])
    before = in_sight(scores)
    for name in ("m3", "m4", list(before)[-1], "m0", "m3"):
        app.tick_score(name)
        assert in_sight(scores) == before
    assert "“m4” is missing for 33.3%" in app.read_notices()


def test_an_unticked_row_waits_for_the_pointer_to_leave(app, tmp_path):
    scores = open_study(app, tmp_path, [0, 30, 31])
    app.state.change(app.state.spec.with_model(ModelSpec("Both", ("m0", "m1"))))
    app.settle()
    before = in_sight(scores)
    app.click_cell(scores.pinned, 0, tick=True)
    for _ in range(2):
        app.tick_score("Both")
    assert [score.column for score in app.state.spec.scores] == ["m0", "m31"]
    assert in_sight(scores) == before
    move_away(app, scores)
    assert list(in_sight(scores))[:2] == ["m31", "m0"]


def test_ten_long_names_are_in_sight_with_a_warning(app, tmp_path):
    name = "High-sensitivity troponin, visit {}"
    scores = open_study(app, tmp_path, range(10), name=name)
    assert {name.format(n) for n in range(10)} <= in_sight(scores).keys()
    assert scores.view.columnWidth(0) > 4 * scores.view.columnWidth(1)


def test_notices_that_are_alike_are_said_once(app, tmp_path):
    open_study(app, tmp_path, [4, 5, 6])
    assert app.space.data.notices.line.accessibleName() == "Notices: 1 notice"
    assert "uneven loss" not in app.texts()
    assert app.read_notices().splitlines() == [
        "One class lacks more values than the other. Such uneven loss can bias every result.",
        "• “m4”, “m5”: missing for 33.3% of “1” but 0.0% of “0”",
        "• “m6”: missing for 50.0% of “1” but 0.0% of “0”",
    ]


@pytest.mark.parametrize("height", [500, 740])
def test_an_auc_under_a_half_is_in_sight_and_is_mended_by_keyboard(app, tmp_path, height):
    app.window.resize(1366, height)
    scores = open_study(app, tmp_path, [4, 3])
    app.click(app.space.data.design.heading)
    line = app.space.data.notices.line
    assert "AUC under 0.5, 1 more" in line.text()
    assert line.visibleRegion().boundingRect() == line.rect()
    said = scores.view.cells.index(3, 1).data(Qt.ItemDataRole.AccessibleTextRole)
    assert said == "AUC under 0.5. Higher values mean positive."
    app.key(line, Qt.Key.Key_Space)
    opened = QApplication.activePopupWidget()
    assert opened.x() > line.mapToGlobal(QPoint(line.width(), 0)).x()
    app.key(opened.focusWidget(), Qt.Key.Key_Tab)
    app.key(opened.focusWidget(), Qt.Key.Key_Return)
    assert [score.lower for score in app.state.spec.scores] == [False, True]
    assert (opened.isVisible(), line.accessibleName()) == (False, "Notices: 1 notice")
