"""The notice about ids that repeat, and its offer, in the real window."""

from tests.support import write


def test_two_eyes_become_one_row_with_a_click(app, tmp_path):
    rows = (f"P{eye // 2},{int(eye % 3 == 0)},{eye * 7 % 13 + 0.5}\n" for eye in range(40))
    app.open(write(tmp_path, "patient_id,status,score\n" + "".join(rows)))
    assert "“patient_id” repeats: 40 rows have 20 ids" in app.texts()
    app.press("One row for each patient_id")
    assert app.state.analysis.markers[0].used == 20
    assert "repeats" not in app.texts()
