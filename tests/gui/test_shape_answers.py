"""The questions about a table's shape, answered with one click."""

from tests.core.test_shape_questions import TURNED, long
from tests.support import write


def test_a_long_file_of_models_becomes_their_comparison(app, tmp_path):
    text = long()[["who", "model", "y", "s"]].to_csv(index=False)
    app.open(write(tmp_path, text))
    app.press("A column for each model")
    markers = app.state.latest.findings.analysis.markers
    assert [(marker.name, marker.used) for marker in markers] == [(name, 40) for name in "ABC"]


def test_samples_in_columns_are_turned_and_turned_back(app, tmp_path):
    app.open(write(tmp_path, TURNED))
    app.press("Yes, turn the table")
    assert app.state.latest.project.table.names == ["Sample", "y", "sex", "s", "t"]
    app.act("Undo")
    assert app.state.latest.project.table.names == ["Sample", *"ABCDE"]
