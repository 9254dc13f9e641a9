from dataclasses import replace

import pandas as pd
import pytest

from roc_app.core.spec import GROUP, Fixed, RandomHoldout
from roc_app.gui.dialogs.validation import ask_validation
from tests.support import PAD

DATA = pd.read_csv(PAD)


@pytest.fixture
def by_sex(pad):
    pad.state.change(replace(pad.state.spec, resampling="never").with_option(GROUP, "sex"))
    pad.settle()
    return pad


def test_a_drag_moves_one_subgroups_cutoff_and_is_one_step_of_undo(by_sex):
    common, men = by_sex.cutoff.value, DATA[DATA.sex == "male"]
    places = [
        [(men.risk[outcome == men.PAD] >= cutoff).mean() for outcome in ("No", "Yes")]
        for cutoff in (0.15, 0.05, 0.12)
    ]
    by_sex.drag(by_sex.plot("subgroups", "subgroups"), *places)
    ((name, cutoff),) = by_sex.state.spec.scores[0].group_cutoffs
    assert (name, cutoff.by_hand, by_sex.cutoff.value) == ("male", True, common)
    assert float(cutoff.text) == pytest.approx(0.12, abs=0.004)
    cases = DATA[DATA.PAD == "Yes"]
    found = cases.risk >= cases.sex.map({"male": float(cutoff.text), "female": common})
    assert f"sensitivity {found.mean():.1%}" in by_sex.inspector.subgroups.summary.text()
    assert "seen in these data (optimistic)" in by_sex.inspector.subgroups.summary.text()
    by_sex.act("Undo")
    assert by_sex.state.spec.scores[0].group_cutoffs == ()


def test_typed_cutoffs_are_locked_with_a_random_hold_out(by_sex):
    by_sex.press("A cutoff for each subgroup")
    dialog = by_sex.dialog
    by_sex.keys(dialog.fields["female"], "high")
    by_sex.press("Use these cutoffs", dialog)
    assert dialog.error.text().startswith("female: ")
    dialog.fields["female"].setText("0.05")
    by_sex.click(dialog.beforehand["female"])
    by_sex.press("Use these cutoffs", dialog)
    typed = (("female", Fixed("0.05")),)
    assert by_sex.state.spec.scores[0].group_cutoffs == typed

    ask_validation(by_sex.window, by_sex.state)
    by_sex.settle()
    by_sex.dialog.seed.setValue(7)
    by_sex.press("Draw and validate", by_sex.dialog)
    assert by_sex.state.spec.validation == RandomHoldout(0.3, 7)
    by_sex.click_plot(by_sex.plot("subgroups", "subgroups"), 0.5, 0.9)
    assert by_sex.state.spec.scores[0].group_cutoffs == typed
    for tab in ("subgroups", "gaps", "subgroup-calibration"):
        endings = {table.title.rpartition(", ")[2] for table in by_sex.table(tab).tables}
        assert endings == {"in the validation data", "in the development data"}


def test_the_validation_chart_names_one_score_of_several(pad):
    spec = replace(pad.state.spec.using("age"), validation=RandomHoldout(0.3, 1))
    pad.state.change(replace(spec, resampling="never"))
    pad.settle()
    scene = pad.state.scene()
    assert scene.chart_kinds["validation"].build(scene).x.label.endswith(f": {scene.marker.name}")
