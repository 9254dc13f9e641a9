"""The convex hull is right, and its one module brings it to every output."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from matplotlib.figure import Figure
from scipy.optimize import isotonic_regression

import roc_app
from roc_app.cli import main
from roc_app.command.copying import as_arguments
from roc_app.features.hull import hull_rows
from roc_app.stats.areas import roc_area
from roc_app.storage.project import open_project
from tests.outputs.reading import word_prose
from tests.support import PAD, small_samples

DATA = pd.read_csv(PAD)


def isotonic_auc(ill, score):
    shares = pd.Series(ill).groupby(np.asarray(score)).agg(["mean", "size"])
    fitted = isotonic_regression(shares["mean"], weights=shares["size"]).x.round(12)
    risk = fitted[shares.index.searchsorted(score)]
    gaps = risk[ill][:, None] - risk[~ill]
    return np.mean((gaps > 0) + (gaps == 0) / 2)


AREA = isotonic_auc((DATA.PAD == "Yes").to_numpy(), DATA.risk)


@given(small_samples)
def test_its_area_is_the_auc_of_an_isotonic_fit(sample):
    curve = roc_app.evaluate(*sample).curve
    rows = hull_rows(curve)
    assert roc_area(curve.tp[rows], curve.fp[rows]) == pytest.approx(isotonic_auc(*sample))


def test_it_is_in_the_text_and_the_json(capsys):
    command = ["analyze", str(PAD), "--outcome", "PAD", "--score", "risk", "--hull"]
    assert main(command) == 0
    assert f"Area under the hull {AREA:.3f}" in " ".join(capsys.readouterr().out.split())
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["markers"][0]["hull_area"] == pytest.approx(AREA)


def test_it_is_in_python_and_in_all_that_is_saved(tmp_path):
    study = roc_app.analyze(DATA, outcome="PAD", score="risk", hull=True, resampling="never")
    assert study.to_dict()["markers"][0]["hull_area"] == pytest.approx(AREA)
    lines = study.plot("roc", Figure().subplots()).lines
    assert pytest.approx(AREA) in [np.trapezoid(*line.get_data()[::-1]) for line in lines]
    for name in ("a.svg", "a.docx", "a.xlsx", "a.rocproj"):
        study.save(tmp_path / name)
    assert f"Convex hull: area {AREA:.3f}" in (tmp_path / "a.svg").read_text("utf-8")
    prose = " ".join(word_prose(tmp_path / "a.docx"))
    assert f"convex hull, which is optimistic, was {AREA:.3f}." in prose
    summary = pd.read_excel(tmp_path / "a.xlsx", "Summary", engine="openpyxl").set_index("Result")
    assert summary.Value["Area under the hull"] == pytest.approx(AREA)
    assert "--hull" in as_arguments(open_project(tmp_path / "a.rocproj"))
