"""What of the ROC table is in sight."""

import pytest
from PySide6.QtWidgets import QApplication

from roc_app.core.roc_table import STAR
from roc_app.core.spec import Score, Spec
from tests.support import write


@pytest.mark.parametrize("clicks", [1, 2])
def test_sorting_by_j_shows_the_star_and_keeps_the_cutoff(pad, clicks):
    table = pad.table("table")
    pad.click_plot(pad.plot("roc"), 0.8, 0.98)
    cutoff = pad.cutoff.value
    column = [entry.key for entry in table.columns].index(STAR)
    for _ in range(clicks):
        pad.click_heading(table.view, column)
    view = table.view
    shown = {view.rowAt(y) for y in range(view.viewport().height())} - {-1}
    assert any(view.cells.text(row, column).startswith("*") for row in shown)
    assert pad.cutoff.value == cutoff


def test_every_weighted_total_is_in_sight(app, tmp_path):
    rows = "".join(f"{n % 2},{n % 2 + n / 20},{9000.5 + n}\n" for n in range(60))
    spec = Spec(outcome="y", scores=(Score("level"),)).with_design(sampling_weight="w")
    app.open(write(tmp_path, f"y,level,w\n{rows}"), spec)
    view = app.table("table").view
    assert view.cells.headings[-1] == "FN\nweighted"
    assert view.horizontalHeader().length() <= view.viewport().width()
    app.press("Copy table")
    assert "\tFN (weighted)\t" in QApplication.clipboard().text()
