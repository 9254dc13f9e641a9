"""Choosing a cutoff on the training rows, while the test rows stay out."""

import numpy as np
import pandas as pd
import pytest

from roc_app.core.spec import Fixed, Holdout, Score, Spec
from roc_app.gui.state.pages import MainPage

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
    app.press("Hold out a test set")
    assert app.dialog.column.value is None
