"""`roc_app.analyze` and `roc_app.show` give what the command line and the window give."""

import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import roc_app
from roc_app.cli import main
from tests.support import PAD, REFERENCE

DATA = pd.read_csv(PAD)[:900]
ILL = DATA.PAD == "Yes"


@pytest.fixture
def command_line(capsys, tmp_path):
    def run(choices, data=DATA):
        data.to_csv(tmp_path / "data.csv", index=False)
        words = ["analyze", str(tmp_path / "data.csv"), *shlex.split(choices), "--json"]
        assert main([*words, "--replicates", "100"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def analyze(data=DATA, **options):
    return roc_app.analyze(data, **{"outcome": "PAD", "replicates": 100} | options)


@pytest.mark.parametrize(
    ("options", "choices"),
    [
        ({"score": ["risk", "age"], "group": "sex"}, "--score risk --score age --group sex"),
        (
            {"score": ["risk", "egfr"], "lower": "egfr", "cutoff": {"egfr": 60}, "rule": "cost=5"},
            "--score risk --score egfr --lower egfr --cutoff egfr=60 --rule cost=5",
        ),
        (
            {"score": "risk", "zones": [0.03, 0.2], "partial_specificity": (0.8, 0.95)},
            "--score risk --zones 0.03,0.2 --partial-specificity 0.8,0.95",
        ),
        (
            {"score": "smoking", "order": {"smoking": ["never", "former", "current"]}},
            "--score smoking --order smoking=never,former,current",
        ),
        (
            {"predictor": ["age", "smoking"], "validate_rows": {"sex": "male"}, "apparent": True},
            "--predictor age --predictor smoking --validate-rows sex=male --apparent",
        ),
        ({"rank": True, "bands": False, "prevalence": None}, "--rank"),
    ],
)
def test_each_keyword_is_the_option_of_its_name(command_line, options, choices):
    assert analyze(**options).to_dict() == command_line(f"--outcome PAD {choices}")


def test_classes(command_line):
    data = pd.DataFrame(REFERENCE["classes"]["data"])
    study = analyze(data, outcome="class", classes={level: level for level in "abc"})
    area = study.to_dict()["multiclass"]["hand_till_auc"]["value"]
    assert area == pytest.approx(REFERENCE["classes"]["hand_till"])


def test_a_second_frame_is_validation_data(tmp_path):
    women, men = DATA[DATA.sex == "female"], DATA[DATA.sex == "male"]
    study = analyze(women, score="risk", validate_file=men)
    by_rows = analyze(score="risk", validate_rows="sex=male")
    assert study.to_dict()["markers"] == by_rows.to_dict()["markers"]
    project = study.save(tmp_path / "a.rocproj")
    assert roc_app.analyze(project).to_dict()["markers"] == study.to_dict()["markers"]
    assert "validation data: a second data set" in study.paper()


def test_pandas_own_kinds_of_column():
    words = pd.CategoricalDtype(["never", "former", "current"], ordered=True)
    frame = pd.DataFrame(
        {
            "ill": ILL.astype("boolean").mask(DATA.index == 0),
            "grade": DATA.smoking.astype(words),
            7: DATA.age.astype("Int64").mask(DATA.index == 1),
            "lab": DATA.risk.astype(object).where(DATA.risk >= 0.02, "<0.02"),
        }
    )
    study = analyze(frame, outcome="ill", score=["grade", 7, "lab"])
    frame.iloc[:, 2] = 0
    expected = (frame.grade.cat.codes, DATA.age.mask(DATA.index == 1), DATA.risk.clip(0.0199999))
    for marker, score in zip(study.to_dict()["markers"], expected, strict=True):
        assert marker["auc"]["value"] == roc_app.evaluate(ILL[1:], score[1:]).auc.value


def test_the_intervals_of_cut_are_grades():
    bands = pd.cut(DATA.age, [0, 60, 70, 120]).mask(DATA.index == 0)
    (marker,) = analyze(DATA.assign(band=bands), score="band").to_dict()["markers"]
    assert marker["auc"]["value"] == roc_app.evaluate(ILL[1:], bands.cat.codes[1:]).auc.value


def test_columns_that_arrow_cannot_hold_are_read_as_text():
    ids = [10**30 + row for row in range(len(DATA))]
    rows = analyze(DATA.assign(key=ids, wave=1j), score="risk").to_frame("rows")
    assert rows.key.tolist() == [str(key) for key in ids]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_a_timedelta_is_in_seconds_however_it_is_stored(unit):
    waits = pd.to_timedelta(DATA.age.mask(DATA.index == 0), "min").dt.as_unit(unit)
    (marker,) = analyze(DATA.assign(wait=waits), score="wait", cutoff=3600).to_dict()["markers"]
    assert marker["excluded"] == 1
    assert marker["cutoff"]["tp"] == (ILL & (DATA.age >= 60))[1:].sum()


def test_results_show_themselves():
    study = analyze(DATA.rename(columns={"risk": "<b>$risk$"}), score="<b>$risk$")
    auc = roc_app.evaluate(ILL, DATA.risk).auc.value
    assert repr(study) == f"Study(PAD; <b>$risk$: AUC {auc:.3f})"
    assert repr(study.summary()).startswith("Assumed: “Yes” is positive.\n")
    assert "&lt;b&gt;$risk$" in study._repr_html_()
    assert "<b>$" not in study._repr_html_()
    summary = study.to_frame().set_index(["Table", "Result"]).sort_index()
    assert summary.Value["Areas", "AUC"] == auc
    table = study.to_frame("roc")[1:]
    assert table.TP.tolist() == [(DATA.risk[ILL] >= c).sum() for c in table.iloc[:, 0]]
    axes = study.plot("roc", Figure().subplots(), axis_percent=True)
    x, y = axes.lines[1].get_data()
    assert np.trapezoid(y, x) == pytest.approx(auc, abs=1e-3)
    assert axes.get_ylabel() == "Sensitivity (%)"


def test_a_study_can_be_saved_twice_and_with_figure_options(tmp_path):
    study = analyze(score=["risk", "age"])
    for _ in range(2):
        study.save(tmp_path / "a.rocproj", columns="all")
    study.save(tmp_path / "a.svg", panel="roc", name={"age": "Years"}, score="age")
    assert "At Years ≥" in (tmp_path / "a.svg").read_text("utf-8")
    assert len(roc_app.analyze(tmp_path / "a.rocproj", rank=True).to_dict()["ranking"]) == 5


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (DATA, {"scores": "risk"}, "Did you mean “score”"),
        (DATA, {"outcome": "smoking", "score": "risk"}, "positive='current', negative="),
        (DATA, {"score": "risk", "level": "high"}, "not “high”"),
        (DATA, {"score": "risk", "validate_rows": {"a": 1, "b": 2}}, "takes one value"),
        (DATA[:0], {"score": "risk"}, "no rows"),
        ([1, 2], {}, "DataFrame or a file"),
    ],
)
def test_bad_input_names_its_cause(data, options, words):
    with pytest.raises(roc_app.InputError, match=words):
        analyze(data, **options)


def test_the_window_opens_on_a_frame_and_then_on_a_study(tmp_path):
    code = """
import gc, sys, pandas, roc_app
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def close_when_drawn():
    for window in QApplication.topLevelWidgets():
        if hasattr(window, "state") and window.isVisible() and window.state.is_current:
            print(window.workspace.inspector.editor.rule.text().replace("\\xa0", " "))
            window.close()

app, timer = QApplication([]), QTimer(interval=50)
timer.timeout.connect(close_when_drawn)
timer.start()
frame = pandas.read_csv(sys.argv[1])
roc_app.show(frame, outcome="PAD", score="risk")
roc_app.show(roc_app.analyze(frame, outcome="PAD", score="age", cutoff=70))
print(gc.isenabled(), sys.excepthook is sys.__excepthook__)
"""
    environment = os.environ | {"ROC_APP_HOME": str(tmp_path), "PYTHONIOENCODING": "utf-8"}
    output = subprocess.check_output(
        [sys.executable, "-c", code, PAD], env=environment, encoding="utf-8", timeout=60
    )
    assert output.splitlines() == [
        "PAD when risk ≥ 0.0699",
        "PAD when age ≥ 70",
        "True True",
    ]


@pytest.mark.parametrize("words", [["one", "two"], ["yes", "no"], [f"w{i}x" for i in range(450)]])
@pytest.mark.parametrize(
    ("choices", "need"),
    [
        ({"weight": "words"}, "needs a count of people"),
        ({"weight": "words", "validate_share": 0.3}, "needs a count of people"),
        ({"sampling_weight": "words"}, "A sampling weight is a number"),
        ({"time": "words", "horizon": 1}, "how long each follow-up lasted"),
    ],
)
def test_a_column_of_words_is_refused_in_the_terms_of_its_role(words, choices, need):
    data = DATA.assign(words=words * (len(DATA) // len(words)))
    with pytest.raises(roc_app.InputError, match=need):
        roc_app.analyze(data, outcome="PAD", score="risk", **choices)


@pytest.mark.parametrize("other_cell", ["text", 5])
def test_a_frame_with_undecoded_bytes_is_refused_by_its_column(other_cell):
    notes = pd.Series([other_cell] * (len(DATA) - 1) + ["caf\udce9"], dtype=object)
    with pytest.raises(roc_app.InputError, match="“notes” holds text that is not valid Unicode"):
        roc_app.analyze(DATA.assign(notes=notes), outcome="PAD", score="risk")
