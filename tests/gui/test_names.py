"""The user's names, units and row noun hold in the window, and through undo."""

from PySide6.QtWidgets import QTableView

from roc_app.core.steps.naming.columns import Rename
from tests.gui.screen import read_lines, read_window
from tests.outputs import cases
from tests.outputs.named import CHOICES, SCORE, STEPS, UNIT, leftovers, write_study
from tests.outputs.test_names import whole_text


def open_named(app, folder):
    project = folder / "named.rocproj"
    cases.run("report", write_study(folder), *STEPS, *CHOICES, "--columns=all", "--out", project)
    app.open(project)


def test_the_window_uses_the_names(app, tmp_path):
    open_named(app, tmp_path)
    parts = read_window(app)
    text = whole_text(block for title, blocks in parts.items() for block in (title, *blocks))
    assert leftovers(f"{text}\n{app.texts()}") == []
    assert "Biopsies" in parts
    assert parts["ROC table"][-1].rows[0][0] == f"▾ Validation: Cutoff ({UNIT})"
    assert any(line.startswith("Cutoff ≥") and line.endswith(UNIT) for line in parts["Inspector"])
    assert "biopsies used" in app.texts()


def test_a_new_name_loses_no_choice_and_can_be_undone(app, tmp_path):
    open_named(app, tmp_path)
    before = read_lines(app.inspector)
    app.state.edit(lambda project: project.with_steps([*project.steps, Rename(SCORE, "hs-CRP")]))
    app.settle()
    assert read_lines(app.inspector) == [line.replace(SCORE, "hs-CRP") for line in before]
    app.act("Undo")
    assert read_lines(app.inspector) == before


def test_rows_that_a_step_left_out_show_the_later_names(app, tmp_path):
    open_named(app, tmp_path)
    app.state.pages.show_left_out()
    app.settle()
    model = next(v for v in app.window.findChildren(QTableView) if v.isVisible()).model()
    rows, columns = range(model.rowCount()), range(model.columnCount())
    text = "\n".join(str(model.index(row, column).data()) for row in rows for column in columns)
    assert "not meeting Age ≥ 21" in text
    assert "Benign" in text
    assert leftovers(text) == []
