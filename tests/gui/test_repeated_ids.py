"""The question about ids that repeat, in the real window."""

import pytest

from tests.support import write


@pytest.mark.parametrize(
    ("answer", "rows", "cluster"),
    [
        ("Yes, cluster by patient_id", 40, "patient_id"),
        ("One row for each patient_id", 20, None),
        ("They are different people", 40, ""),
    ],
)
def test_one_click_settles_two_eyes(app, tmp_path, answer, rows, cluster):
    lines = (f"P{eye // 2},{int(eye % 3 == 0)},{eye * 7 % 13 + 0.5}\n" for eye in range(40))
    app.open(write(tmp_path, "patient_id,status,score\n" + "".join(lines)))
    assert "“patient_id” repeats: 40 rows have 20 ids" in app.texts()
    app.press(answer)
    assert app.state.analysis.markers[0].used == rows
    assert app.state.analysis.spec.design.cluster == cluster
    assert "repeats" not in app.texts() + app.read_notices()
