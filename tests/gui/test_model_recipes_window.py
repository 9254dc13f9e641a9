"""One click takes Firth's fit or imputation, and a project and a workbook keep the model."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import roc_app
from roc_app.core.model_spec import MODEL, ModelSpec
from roc_app.core.spec import Spec
from tests.features.test_model_recipes import GAPPY, study
from tests.saving.test_workbook import convert

EVERY_FORM = {"spline": "bmi", "log": "marker", "impute": True, "penalty": "ridge"}


def test_one_click_takes_firths_fit_and_another_imputes(app, tmp_path):
    GAPPY.to_csv(tmp_path / "study.csv", index=False)
    spec = Spec(outcome="y", positive=("1",)).with_model(ModelSpec(MODEL, ("bmi", "sign")))
    app.open(tmp_path / "study.csv", spec)
    app.press("Use Firth’s fit")
    assert app.state.analysis.models[MODEL].observations == 208
    app.press("Impute the missing values", app.open_notices())
    assert app.state.analysis.models[MODEL].observations == 260


def test_a_reopened_project_gives_the_same_model(tmp_path):
    first = study(GAPPY, predictor=["bmi", "marker", "site"], **EVERY_FORM)
    first.save(tmp_path / "study.rocproj")
    again = roc_app.analyze(tmp_path / "study.rocproj").to_dict()
    for key in ("model", "imputation"):
        assert again[key] == first.to_dict()[key]


def test_a_workbook_works_out_the_risks_of_a_wide_model(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 210))).add_prefix("m")
    predictors = ["bmi", "marker", *noise]
    found = study(GAPPY[:20].join(noise), predictor=predictors, apparent=True, **EVERY_FORM)
    found.save(tmp_path / "a.xlsx")
    # Saving it without its stored results makes LibreOffice calculate.
    openpyxl.load_workbook(tmp_path / "a.xlsx").save(tmp_path / "b.xlsx")
    rows = pd.read_excel(
        convert(tmp_path, ["b.xlsx"], "xlsx") / "b.xlsx", "Rows", engine="openpyxl"
    )
    risks = found._findings.analysis.markers[0].values
    assert 1 / (1 + np.exp(-rows["Log odds"].to_numpy())) == pytest.approx(risks)
