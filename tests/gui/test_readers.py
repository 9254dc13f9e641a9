"""Reader studies in the real window."""

import pandas as pd
import pytest

from roc_app.core.examples import EXAMPLES
from roc_app.core.spec import Score, Spec
from roc_app.features.against_readers import READER_CUTOFF, READER_SCORE
from roc_app.gui.widgets import Choice, Number
from tests.features.test_against_readers import READERS, cases

(EXAMPLE,) = [example for example in EXAMPLES if example.spec.design.reader]


def test_a_file_of_readings_is_offered_as_a_reader_study_and_its_cutoff_moves(app):
    app.open(EXAMPLE.path)
    for answer in ("cancer", "A reader study"):
        app.press(answer)
    assert app.state.spec.design == EXAMPLE.spec.design
    page = app.table("readers")
    app.press("Choose the cutoff’s modality", page)
    app.choose(page.options.findChild(Choice), "Unaided")
    frame = pd.read_csv(EXAMPLE.path).query("reading == 'Unaided'")
    flagged = (frame.rating >= 6).groupby(frame.cancer).mean()
    app.click_plot(app.plot("roc"), flagged["No"], flagged["Yes"])
    assert app.cutoff.value == 6
    assert app.cutoff.sensitivity.value == pytest.approx(flagged["Yes"])
    assert "Unaided rating" in app.texts(app.inspector)
    assert app.plot("readers", "readers").isVisible()


def test_readers_in_columns_make_calls_at_the_rating_that_is_typed(app, tmp_path):
    cases(150).to_csv(tmp_path / "wide.csv", index=False)
    spec = Spec(outcome="truth", scores=(Score("ai"),)).with_option(READER_SCORE, tuple(READERS))
    app.open(tmp_path / "wide.csv", spec)
    page = app.table("against readers")
    app.press("A reader calls a case positive", page)
    app.type(page.findChild(Number), "2")
    assert app.state.spec.get(READER_CUTOFF) == 2
    assert "ai at the same specificity" in app.printed("against readers")


def test_a_reader_study_has_a_corrected_cutoff_and_no_band(app):
    app.open(EXAMPLE.path, EXAMPLE.spec)
    assert "Expected in new" in app.texts(app.inspector)
    app.act("Confidence bands")
    assert "No confidence band: there is none for the average reader’s curve." in app.read_notices()
