"""A model, its subgroups and its calibration under a study design, in the window and a project."""

import pytest

import roc_app
from roc_app.core.model_spec import MODEL, ModelSpec
from roc_app.core.spec import Score, Spec
from roc_app.core.study_design import StudyDesign
from roc_app.features.subgroups import GROUP
from tests.features.fitting_data import DATA, SURVEY, R, study


def test_the_window_fits_a_model_to_a_survey(app, tmp_path):
    DATA.to_csv(tmp_path / "survey.csv", index=False)
    spec = Spec(
        outcome="y",
        positive=("1",),
        scores=(Score(MODEL),),
        models=(ModelSpec(MODEL, ("x", "z", "site")),),
        design=StudyDesign(**SURVEY),
    )
    app.open(tmp_path / "survey.csv", spec.with_option(GROUP, "site"))
    slope = app.state.findings.analysis.models[MODEL].coefficients["x"]
    assert [slope.value, slope.se] == pytest.approx(R["survey_model"][1])


def test_a_reopened_project_gives_the_same_model_and_subgroups(tmp_path):
    first = study(predictor=["x", "z"], group="site", **SURVEY)
    first.save(tmp_path / "survey.rocproj")
    again = roc_app.analyze(tmp_path / "survey.rocproj").to_dict()
    for key in ("model", "markers"):
        assert again[key] == first.to_dict()[key]
