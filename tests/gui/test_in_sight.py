"""What the user has just asked for comes into sight, and nothing senseless is offered."""

import pytest
from PySide6.QtWidgets import QPushButton

from roc_app.core.examples import EXAMPLES
from roc_app.core.spec import Holdout, Score, Spec
from tests.gui.steps import Steps
from tests.support import write

PROTEINS = ["IL6", "IL8", "TNF", "CRP", "PCT", "ST2", "GDF15", "MPO", "NGAL", "KIM1"]


@pytest.fixture
def alike(app, tmp_path):
    """Ten long names that differ only in the middle, and a test set."""
    names = [f"plasma_biomarker_panel_{one}_concentration_at_baseline_visit" for one in PROTEINS]
    lines = [",".join(["ill", "set", *names])]
    for row in range(60):
        scores = [str(row * step % 61) for step in range(2, 12)]
        lines.append(",".join([str(row % 2), "train" if row % 3 else "test", *scores]))
    spec = Spec(
        outcome="ill",
        positive=("1",),
        negative=("0",),
        scores=tuple(map(Score, names)),
        validation=Holdout("set", "test"),
        resampling="never",
    )
    app.open(write(tmp_path, "\n".join(lines)), spec)
    return app


def test_shortened_names_keep_what_tells_them_apart(alike):
    chooser = alike.inspector.score
    plot = alike.plot("distribution")
    for protein, column in zip(PROTEINS, chooser.values, strict=True):
        alike.choose(chooser, column)
        assert protein in chooser.shown_text()
        assert chooser.fontMetrics().horizontalAdvance(chooser.shown_text()) < chooser.width()
        assert protein in plot.axes["bottom"].labelText


def test_the_further_steps_stay_in_sight_under_a_long_inspector(alike):
    assert alike.inspector.area.verticalScrollBar().maximum() > 0
    what_if = alike.inspector.what_if
    for control in (what_if.assumes, what_if.has_zones, what_if.lock):
        assert control.visibleRegion().boundingRect() == control.rect()


def test_a_ticked_option_has_its_result_in_sight(pad):
    areas = pad.table("areas")
    pad.click(areas.options.controls["at_specificity"].tick)
    (grid,) = areas.of_all.blocks[0].grids
    last = grid.model().index(grid.model().rowCount() - 1, 0)
    assert last.data().startswith("Sensitivity at")
    assert grid.viewport().visibleRegion().contains(grid.visualRect(last))


def test_an_option_s_tip_keeps_its_capitals(pad):
    tick = pad.table("areas").options.controls["hull"].tick
    assert "Draw the convex hull of the ROC curve" in tick.toolTip()


def test_a_new_column_is_scrolled_to(app):
    app.open(EXAMPLES[1].path, EXAMPLES[1].spec)
    steps = Steps(app)
    steps.on_column(app.state.spec.scores[0].column, "Take the logarithm")
    steps.ok()
    view = app.data_view
    last = len(view.cells.columns) - 1
    assert view.cells.columns[last].is_derived
    assert 0 < view.columnViewportPosition(last) < view.viewport().width()


def test_a_joined_file_is_not_offered_for_validation(app, answer, tmp_path):
    answer(tmp_path / "labels.csv").write_text("id,status\nd,0\nc,1\nb,0\na,1\n")
    scores = write(tmp_path, "id,score\na,4.5\nb,3.5\nc,2.5\nd,1.5\n")
    app.open(scores, Spec(scores=(Score("score"),)))
    app.press("It is in another file")
    app.press("Choose a file", app.dialog)
    Steps(app).ok()
    project = answer(tmp_path / "work.rocproj")
    app.save_project()
    app.open(project)
    assert app.state.project.file.further
    app.act("Lock and validate")
    assert not [b for b in app.dialog.findChildren(QPushButton) if "labels" in b.text()]
