"""The Scores table: what it reads, what it selects, and when it is in front."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import RandomHoldout, Score, Spec
from roc_app.gui.tables import scores as scores_module


def open_study(app, folder, count=3, **choices):
    """Synthetic. The later a score, the better."""
    ill = np.arange(120) % 2
    noise = np.random.default_rng(1).normal(size=(120, 10))
    values = (noise + ill[:, None] * (0.5 + 0.7 * np.arange(10))).round(2)
    frame = pd.DataFrame(values, columns=[f"Troponin at {n} hours" for n in range(10)])
    frame.assign(ill=ill).to_csv(folder / "study.csv", index=False)
    spec = Spec(outcome="ill", scores=tuple(map(Score, frame.columns[:count])), **choices)
    app.open(folder / "study.csv", replace(spec, settings=replace(spec.settings, replicates=200)))
    return frame, ill


def rows_of(table):
    cells = table.view.cells
    return [[cells.text(row, column) for column in range(5)] for row in range(cells.length)]


def selected(table):
    ((row,),) = table.view.selected_ranges()
    return rows_of(table)[row]


def leading_in_inspector(app):
    lines = app.inspector.measures.lines
    return [lines[key].value.text() for key in ("sensitivity", "specificity")]


@pytest.mark.parametrize(
    ("kind", "note"),
    [
        ("plain", "Sensitivity and specificity: expected in new people."),
        ("hold-out", "AUC: in the validation data."),
        ("model", "* AUC: cross-validated."),
        ("picked", "* AUC: corrected for its pick from the ranking."),
    ],
)
def test_each_row_reads_as_the_inspector_does(app, tmp_path, kind, note):
    holdout = RandomHoldout(0.4, 1) if kind == "hold-out" else None
    frame, _ = open_study(app, tmp_path, 2, validation=holdout)
    if kind == "model":
        app.state.change(app.state.spec.with_model(ModelSpec("Both", tuple(frame.columns[:2]))))
    if kind == "picked":
        app.state.use_score(frame.columns[2], True, screened=True)
    app.settle()
    table = app.table("scores")
    assert note in table.note.text()
    for position, (name, auc, cutoff, *measures) in enumerate(rows_of(table)):
        app.click_cell(table.view, position)
        value, interval = auc.removesuffix(")").split(" (")
        assert name.removesuffix(" *") == app.inspector.score.value
        assert f"AUC {value}\n95% CI {interval}" in app.texts(app.inspector)
        assert cutoff == f"≥ {app.inspector.field.text()}"
        assert measures == leading_in_inspector(app)


def test_names_are_whole_and_near_their_figures_at_any_width(app, tmp_path):
    open_study(app, tmp_path, resampling="never")
    view = app.table("scores").view
    for size in ((1366, 740), (1920, 1050)):
        app.window.resize(*size)
        app.settle()
        assert view.sizeHintForColumn(0) <= view.columnWidth(0) < view.width() / 3
        assert not view.horizontalScrollBar().isVisible()


def test_a_tick_does_not_cut_a_ranked_markers_name(app, tmp_path):
    open_study(app, tmp_path, resampling="never")
    view = app.table("markers").view
    # The column's last pixels are padding.
    assert view.columnWidth(0) >= view.sizeHintForColumn(0) - 4


def test_only_the_exception_is_marked(app, tmp_path):
    open_study(app, tmp_path)
    app.state.step(3)
    app.settle()
    table = app.table("scores")
    assert [row[0].endswith(" *") for row in rows_of(table)] == [True, False, False]
    assert table.note.text() == (
        "Sensitivity and specificity: expected in new people. "
        "* Sensitivity and specificity: seen in these data (optimistic)."
    )


def test_sorting_keeps_the_selection_which_follows_keys_and_other_views(app, tmp_path):
    frame, _ = open_study(app, tmp_path)
    names = list(frame.columns[:3])
    table = app.table("scores")
    app.click_heading(table.view, 1)
    assert [row[0] for row in rows_of(table)] == names[::-1]
    assert selected(table)[0] == app.inspector.score.value == names[0]
    app.key(table.view, Qt.Key.Key_Up)
    assert app.inspector.score.value == names[1]
    app.choose(app.inspector.score, names[2])
    assert selected(table)[0] == names[2]
    app.press("Copy table")
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert copied[2:] == [*rows_of(table), [table.note.text()]]
    assert QApplication.clipboard().mimeData().html().count("<tr>") == len(copied)


def test_a_moved_cutoff_works_out_only_its_own_row(app, tmp_path, monkeypatch):
    frame, ill = open_study(app, tmp_path)
    table = app.table("scores")
    others = [row[1:] for row in rows_of(table)[1:]]
    worked_out, score_line = [], scores_module.score_line

    def counted(scene, index):
        worked_out.append(index)
        return score_line(scene, index)

    monkeypatch.setattr(scores_module, "score_line", counted)
    app.state.step(1)
    app.settle()
    assert worked_out == [0]
    is_positive = frame.iloc[:, 0] >= app.cutoff.value
    shares = (is_positive[ill == 1].mean(), 1 - is_positive[ill == 0].mean())
    assert selected(table)[3:] == [f"{share:.1%}" for share in shares]
    assert selected(table)[0].endswith(" *")
    assert "* Sensitivity and specificity: seen in these data (optimistic)." in table.note.text()
    assert [row[1:] for row in rows_of(table)[1:]] == others


def test_it_comes_to_the_front_unless_a_tab_was_chosen(app, tmp_path):
    frame, _ = open_study(app, tmp_path, 1, resampling="never")
    tabs, second = app.space.tables, frame.columns[1]
    for expected in ("scores", "table", "scores"):
        app.tick_score(second)
        assert tabs.key == expected
    app.click(tabs.tabBar(), tabs.tabBar().tabRect(0).center())
    for _ in range(2):
        app.tick_score(second)
        assert tabs.key == "table"


def test_ten_scores_leave_the_roc_plot_its_size(app, tmp_path):
    open_study(app, tmp_path, 1, resampling="never")
    side = app.plot("roc").box.height()
    frame, _ = open_study(app, tmp_path, 10, resampling="never")
    view = app.table("scores").view
    for name in frame.columns:
        app.state.activate(name)
        app.settle()
        assert app.plot("roc").box.height() >= max(300, 0.9 * side)
        row = view.visualRect(view.cells.index(app.state.active, 4))
        assert view.viewport().rect().contains(row)
