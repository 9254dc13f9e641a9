"""Models are added, compared, renamed and removed in the window."""

from PySide6.QtCore import Qt

import roc_app
from roc_app.command.copying import as_arguments
from roc_app.core.model_spec import Modelling, ModelSpec
from roc_app.core.spec import Score, Spec
from roc_app.core.study_design import StudyDesign
from roc_app.gui.dialogs.predictors import FORM
from tests.gui.test_choices import sheet
from tests.support import PAD, write


def tick(app, *names):
    for name in names:
        app.dialog.list.setCurrentItem(app.dialog.list.items[name])
        app.key(app.dialog.list, Qt.Key.Key_Space)


def clinical_model(app):
    app.press("Combine columns in a model")
    tick(app, "age", "smoking")
    app.type(app.dialog.name, "clinical")


def test_the_added_value_of_a_marker(pad):
    clinical_model(pad)
    assert not pad.table("model").options.isVisible()
    pad.press("Add a marker to this model")
    tick(pad, "egfr")
    predictors = pad.dialog.list
    pad.click_cell(predictors, list(predictors.items).index("egfr"), FORM)
    pad.pick_from_menu("log")
    pad.press("Fit the model", pad.dialog)
    pad.press("Reclassify by risk categories")
    pad.press("Net benefit at threshold risks")

    models = {"clinical": ["age", "smoking"], "clinical + egfr": ["age", "smoking", "egfr"]}
    expected = roc_app.analyze(PAD, outcome="PAD", model=models, log="egfr", resampling="never")
    (gain,) = expected.to_dict()["model_comparisons"]
    assert pad.table("model").heading.text() == "Models"
    text = sheet(pad, "model")
    for words in (
        f"{gain['chi_square']:.2f}",
        "clinical + egfr over clinical: NRI at 10% and 30%",
        "clinical + egfr over clinical: at 20%",
        "Coefficients of clinical + egfr",
    ):
        assert words in text
    pad.choose(pad.table("model").chooser.choice, "clinical")
    assert "Coefficients of clinical\n" in sheet(pad, "model")
    command = " ".join(as_arguments(pad.state.project))
    assert (
        "--model clinical=age,smoking --model clinical + egfr=age,smoking,egfr --log egfr"
        in command
    )


def test_a_model_is_renamed_with_its_cutoff_and_removed(pad):
    clinical_model(pad)
    pad.choose(pad.inspector.chooser.wish, "sensitivity")
    pad.press("Add another model", pad.table("model"))
    tick(pad, "egfr")
    pad.type(pad.dialog.name, "Clinical")
    assert "Two models are named" in pad.texts(pad.dialog)
    pad.type(pad.dialog.name, "kidney")

    pad.choose(pad.table("model").chooser.choice, "clinical")
    before = pad.cutoff.value
    pad.press("Change or rename")
    pad.type(pad.dialog.name, "history")
    assert [score.column for score in pad.state.spec.scores][-2:] == ["history", "kidney"]
    pad.plot("roc")
    assert (pad.inspector.score.value, pad.cutoff.value) == ("history", before)

    pad.press("Change or rename", pad.table("model"))
    pad.press("Remove the model", pad.dialog)
    assert pad.state.spec.models == (ModelSpec("kidney", ("egfr",)),)
    assert "Added value" not in sheet(pad, "model")


def test_a_refusal_leads_to_the_model_that_it_is_about(app, tmp_path):
    lines = (f"{row % 2},{row % 7 + row % 2},{row % 7 + row % 2}" for row in range(60))
    models = (ModelSpec("good", ("a",)), ModelSpec("bad", ("a", "copy")))
    spec = Spec(outcome="y", positive=("1",), scores=(Score("good"), Score("bad")), models=models)
    app.open(write(tmp_path, "\n".join(["y,a,copy", *lines])), spec)
    assert "“bad”: The model cannot be fitted" in app.texts()
    app.press("Change the model")
    assert app.dialog.name.text() == "bad"
    app.press("Remove the model", app.dialog)
    assert list(app.state.analysis.models) == ["good"]


def test_adding_a_model_leaves_the_form_of_a_predictor_that_it_does_not_list(app, tmp_path):
    rows = (f"{row % 5 < 2:d},{row * 7 % 23},{1 + row % 12}\n" for row in range(240))
    spec = Spec(
        outcome="ill",
        design=StudyDesign(cluster="site"),
        modelling=Modelling(log=("site",)),
        resampling="never",
    ).with_model(ModelSpec("first", ("site",)))
    app.open(write(tmp_path, "ill,level,site\n" + "".join(rows)), spec)
    app.press("Add another model", app.table("model"))
    assert list(app.dialog.list.items) == ["level"]
    tick(app, "level")
    app.press("Fit the model", app.dialog)
    assert len(app.state.spec.models) == 2
    assert app.state.spec.modelling.log == ("site",)
