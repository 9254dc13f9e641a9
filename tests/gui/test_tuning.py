"""An analyst with models to compare, and test rows to keep out while a cutoff is chosen."""

import numpy as np
import pandas as pd
import pytest

from roc_app.core.spec import Fixed, Holdout, Score, Spec
from roc_app.gui.state.pages import MainPage
from roc_app.stats.terms import CLINICAL, MACHINE_LEARNING

RANDOM = np.random.default_rng(4)
ILL = RANDOM.random(400) < 0.4
IS_TEST = np.arange(400) >= 280
# The test rows lie higher, so that pooling them would move the cutoff.
VALUES = np.round(RANDOM.normal(1.3 * ILL + IS_TEST), 2)
DATA = pd.DataFrame({"y": ILL * 1, "m": VALUES, "split": np.where(IS_TEST, "test", "train")})
SPEC = Spec(outcome="y", positive=("1",), scores=(Score("m"),))


def counted(rows, cutoff):
    flagged = VALUES[rows] >= cutoff
    return (flagged & ILL[rows]).sum(), (flagged & ~ILL[rows]).sum()


def youden(rows):
    def index(cutoff):
        true, false = counted(rows, cutoff)
        return true / ILL[rows].sum() - false / (~ILL[rows]).sum()

    return max(VALUES[rows], key=index)


def shown(app):
    cutoff = app.state.scene().analysis.cutoffs[0]
    return cutoff.tp, cutoff.fp


@pytest.fixture
def study(app, tmp_path):
    DATA.to_csv(tmp_path / "models.csv", index=False)
    app.open(tmp_path / "models.csv", SPEC)
    return app


def hold_out(app):
    app.press("Hold out the “test” rows")
    app.click(app.dialog.primary)


def test_unlocking_keeps_the_test_rows_out(study):
    assert youden(~IS_TEST) != youden(IS_TEST | ~IS_TEST)
    hold_out(study)
    assert shown(study) == counted(IS_TEST, youden(~IS_TEST))
    study.press("Unlock")
    assert shown(study) == counted(~IS_TEST, youden(~IS_TEST))
    study.type(study.inspector.field, "0.1")
    assert shown(study) == counted(~IS_TEST, 0.1)
    picked = study.cutoff.value
    study.press("Lock and validate")
    assert shown(study) == counted(IS_TEST, picked)
    study.act("Undo")
    assert shown(study) == counted(~IS_TEST, picked)
    study.press("End the hold-out")
    assert shown(study) == counted(IS_TEST | ~IS_TEST, picked)


def test_it_survives_saving_and_the_data_page_says_why(study, answer, tmp_path):
    hold_out(study)
    study.press("Unlock")
    answer(tmp_path / "tuned.rocproj")
    study.save_project()
    study.open(tmp_path / "models.csv", SPEC)
    study.open(next(tmp_path.glob("tuned*")))
    assert study.state.spec.validation == Holdout("split", "test", later=True)
    assert shown(study) == counted(~IS_TEST, youden(~IS_TEST))
    study.show_page(MainPage.DATA)
    fates = study.data_view.cells.listing.fates
    assert [fates.reason(row) for row in (0, 399)] == ["", "held out for validation"]
    assert fates.left_out == IS_TEST.sum()


def test_a_cutoff_picked_on_all_the_rows_is_not_validated_on_some(study):
    study.type(study.inspector.field, "0.1")
    hold_out(study)
    assert shown(study) == counted(~IS_TEST, youden(~IS_TEST))


def test_a_cutoff_fixed_beforehand_stays(study):
    study.state.change_score(cutoff=Fixed("0.1"))
    study.settle()
    hold_out(study)
    assert shown(study) == counted(IS_TEST, 0.1)


def test_a_plain_file_gets_no_offer(app, tmp_path):
    DATA.assign(split=np.where(IS_TEST, "tested", "untested")).to_csv(tmp_path / "plain.csv")
    app.open(tmp_path / "plain.csv", SPEC)
    design = app.space.data.design
    assert not design.offer.isVisible()
    app.click(design.heading)
    app.press("Hold out validation data")
    assert app.dialog.column.value is None


def test_machine_learning_terms_put_f1_in_sight(app, tmp_path):
    DATA.assign(other=VALUES[::-1]).to_csv(tmp_path / "two.csv", index=False)
    scores = (Score("m", cutoff=Fixed("1")), Score("other"))
    app.open(tmp_path / "two.csv", Spec(outcome="y", positive=("1",), scores=scores))
    app.state.change_terms(MACHINE_LEARNING)
    app.state.activate("m")
    table = app.table("scores")
    true, false = counted(slice(None), 1)
    f1 = f"{2 * true / (true + false + ILL.sum()):.3f}"
    assert app.inspector.measures.lines["f1"].value.isVisible()
    assert app.measure_in_table("f1") == table.view.cells.text(0, 5) == f1
    app.click_heading(table.view, 5)
    app.state.change_terms(CLINICAL)
    app.settle()
    assert len(table.view.cells.headings) == 5
    assert not app.inspector.measures.lines["f1"].value.isVisible()


def test_the_list_tells_long_names_apart_and_keeps_its_height(app, tmp_path):
    names = [f"predicted_probability_v{number}_calibrated_on_all_features" for number in range(10)]
    DATA[["y", "m"]].assign(**dict.fromkeys(names, VALUES)).to_csv(tmp_path / "ten.csv")
    app.open(tmp_path / "ten.csv", SPEC)
    scores = app.space.data.scores
    for number, name in enumerate(names):
        text = scores.view.cells.index(scores.names.index(name), 0).data()
        assert f"v{number}" in text
        assert scores.fontMetrics().horizontalAdvance(text) < scores.view.columnWidth(0)
    height = scores.lists.height()
    app.click(app.space.data.design.heading)
    assert scores.lists.height() == height


def test_the_button_for_marked_rows_waits_for_their_column(pad):
    pad.press("Lock and validate…")
    assert not pad.dialog.primary.isEnabled()
    pad.choose(pad.dialog.column, "sex")
    pad.press("Validate on these", pad.dialog)
    assert pad.state.spec.holdout.column == "sex"
