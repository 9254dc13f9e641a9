"""Under each study design, the window says only what is true of that design."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox

from roc_app.stats.resampling import NO_RESAMPLES
from tests.gui.screen import each_tab, read_window
from tests.outputs import cases
from tests.outputs.snapshot import blocks_as_text
from tests.outputs.studies import CUTOFF, STUDIES, TABLE, assert_fits, is_rounded


@pytest.fixture(params=["survey", "time", "readers", "refusing"])
def study(request, app, monkeypatch, tmp_path):
    study = STUDIES[request.param]
    study.install(monkeypatch)
    project = tmp_path / "study.rocproj"
    words = study.words(tmp_path, "" if study.has_readers else "--bands")
    cases.run("report", *words, "--columns", "all", "--out", project)
    app.open(project)
    return study


def test_the_window_under_a_design(app, study):
    for cell, total in study.cells().items():
        assert is_rounded(app.inspector.table.cells[cell].text().split()[-1], total)
    assert len(list(each_tab(app, "Charts"))) > 3
    tabs = read_window(app)
    text = blocks_as_text([block for tab in tabs.values() for block in tab])
    assert_fits(text + app.texts(), study)
    assert not re.search("calculating|Listing", text)
    assert (
        "Observed: TP {tp}, FP {fp}".format(**study.cells(observed=True)) in text
    ) == study.is_weighted

    missed = study.positive & (TABLE.risk < CUTOFF)
    assert [
        int(row[0]) - 2 for row in tabs["Readings" if study.has_readers else "Rows"][-1].rows[1:]
    ] == np.flatnonzero(missed).tolist()
    cleared = app.state.scene().marker.rows_in_cell("tn", CUTOFF)
    assert len(cleared) == study.cells(observed=True)["tn"]

    roc_table = app.table("table")
    roc_table.intervals.setChecked(True)
    assert ("no interval for this study design" in app.texts(roc_table)) == study.refuses
    assert app.space.data.rows.classes.text().startswith("Cases: ") == study.has_readers

    app.choose(app.inspector.score, "low")
    assert (NO_RESAMPLES in app.texts(app.inspector)) != study.resamples
    assert app.texts(app.table("zones")).endswith("This score has no zones.")

    app.act("Intervals and resampling")
    choices = app.dialog.findChildren(QComboBox)
    offered = [choice.itemText(index) for choice in choices for index in range(choice.count())]
    assert_fits(" ".join(offered), study)
    assert "Intervals and tests allow for" in app.texts(app.dialog)
    app.press("Cancel", app.dialog)
