import json
import math
import re
import shlex
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.designs.calculators import one_study
from roc_app import InputError, analyze, plan
from roc_app.calculators.filling import filling
from roc_app.calculators.plans import PLANS
from roc_app.cli import main
from roc_app.stats import sample_size

TESTS = Path(__file__).parents[1]
R = json.loads((TESTS / "reference/sample_size.json").read_text("utf-8"))


def planned(kind, **inputs):
    return plan(kind, **inputs).to_dict()


def test_one_auc_is_as_in_proc():
    for case in R["one"]:
        inputs = {key: case[key] for key in ("auc", "ratio", "power", "alpha")}
        assert planned("auc", **inputs)["positives"] == math.ceil(case["positives"]), case
        given = planned("auc", auc=case["auc"], alpha=case["alpha"], ratio=3, total=80)
        assert given["power"] == pytest.approx(case["power_of_20_and_60"], abs=1e-8)


def test_obuchowski_and_mcclish_is_as_in_proc_in_either_order():
    for case in R["two"]:
        inputs = {"correlation": case["correlation"], "ratio": case["ratio"]}
        found = planned(
            "compare", auc=[case["higher"], case["lower"]], method="obuchowski", **inputs
        )
        assert found["positives"] == math.ceil(case["positives"]), case


def test_buderer_is_as_in_epir():
    for case in R["accuracy"]:
        rate = {{"se": "sensitivity", "sp": "specificity"}[case["type"]]: case["share"]}
        inputs = {key: case[key] for key in ("prevalence", "half_width")}
        found = planned("accuracy", **rate, **inputs)
        assert found["total"] == math.ceil(case["total"]), case
        assert found["positives"] + found["negatives"] == found["total"]


@pytest.mark.parametrize(("power", "published"), [(0.8, 652), (0.9, 897), (0.95, 1131)])
def test_hanley_and_mcneils_table_iii(power, published):
    """It is one-sided at 5%, with rounded normal quantiles."""
    inputs = {"unpaired": True, "method": "hanley-mcneil", "alpha": 0.1}
    found = planned("compare", auc=[0.7, 0.75], power=power, **inputs)
    assert found["per_group"]["positives"] == pytest.approx(published, abs=3)
    assert found["total"] == 4 * found["per_group"]["positives"]


@pytest.mark.parametrize("correlation", [-0.6, 0, 0.4, 0.95])
def test_delongs_variance_against_the_bivariate_normal(correlation):
    def covariance(first, second, r):
        both = stats.multivariate_normal(cov=[[1, r / 2], [r / 2, 1]])
        return both.cdf(stats.norm.ppf([first, second])) - first * second

    each = covariance(0.7, 0.7, 1) + covariance(0.9, 0.9, 1) - 2 * covariance(0.7, 0.9, correlation)
    found = sample_size.two_aucs_delong(0.7, 0.9, correlation, 50, 100).as_expected
    assert found == pytest.approx(each * (1 / 50 + 1 / 100), rel=1e-3)


def test_the_precision_of_an_auc_takes_the_least_total():
    def half_width(total):
        shape = 0.2 / 1.2 + 0.8 / 1.8
        return 1.959964 * math.sqrt(0.16 * (1 + (total / 2 - 1) * shape) / (total**2 * 3 / 16))

    total = planned("precision", auc=0.8, ratio=3)["total"]
    assert half_width(total) <= 0.05 < half_width(total - 1)
    given = planned("precision", auc=0.8, ratio=3, total=200)
    assert given["half_width"] == pytest.approx(half_width(200))


@pytest.mark.parametrize(
    ("kind", "inputs", "target"),
    [
        ("auc", {"auc": 0.65}, pytest.approx(0.8, abs=0.07)),
        ("compare", {"auc": [0.8, 0.9], "correlation": 0.4}, pytest.approx(0.8, abs=0.07)),
        ("precision", {"auc": 0.8}, pytest.approx(0.05, rel=0.2)),
        ("accuracy", {"sensitivity": 0.9, "prevalence": 0.2}, pytest.approx(0.05, rel=0.05)),
    ],
)
def test_the_planned_size_does_its_job(kind, inputs, target):
    random, found = np.random.default_rng(2), planned(kind, **inputs)
    assert np.mean([one_study(kind, found, random) for _ in range(300)]) == target


def test_the_sentence_and_the_drop_out():
    found = planned("auc", auc="0,725", ratio=2, dropout="5%")
    # 57 / 0.95 is exactly 60.
    assert found["enrol"] == 60
    assert found["text"].startswith(
        "A sample of 57 people (19 positives and 38 negatives) gives 80%"
    )
    assert found["text"].endswith("To allow for 5% drop-out, 60 people will be enrolled.")


def test_the_curve_passes_through_the_marked_answer():
    from matplotlib.figure import Figure

    result = plan("compare", auc=[0.8, 0.9], unpaired=True, ratio=1.5)
    _guide, curve, mark = result.plot(Figure().subplots()).lines
    total, power = result.to_dict()["total"], result.to_dict()["power"]
    assert mark.get_xydata().tolist() == [[total, power]]
    assert np.interp(total, *curve.get_data()) == pytest.approx(power, abs=0.001)


def test_a_formula_that_falls_short_says_so():
    inputs = {"sensitivity": 0.98, "prevalence": 0.2}
    assert "too few" in planned("accuracy", **inputs)["notices"][0]
    wilson = planned("accuracy", method="wilson", **inputs)
    interval = wilson["intervals"]["sensitivity"]
    assert interval["high"] - interval["low"] == pytest.approx(0.1, abs=0.001)
    assert wilson["notices"] == []
    assert "Plan for more" in planned("auc", auc=0.9)["notices"][0]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("auc", "--auc: Give the AUC"),
        ("auc --auc 75", "For 75%, give 0.75"),
        ("auc --auc 0.5", "0.5 is chance"),
        ("auc --auc nan", "--auc: It must be"),
        ("auc --auc 0.5000001", "more than 100,000,000"),
        ("auc --auc 0.7 --ratio 1,000", "two ways"),
        ("auc --auc 0.7 --total 3", "total of 4"),
        ("auc --auc 0.7 --total 50 --power 0.9", "exclude each other"),
        ("auc --auc 0.7 --dropout 1", "--dropout"),
        ("auc --auc 0.7 --dropout 0.9999999999999999", "--dropout"),
        ("compare --auc 0.8 --correlation 0", "2 values"),
        ("compare --auc 0.8 --auc 0.9", "--correlation"),
        ("compare --auc 0.8 --auc 0.8 --correlation 0", "equal AUCs"),
        ("compare --auc 0.8 --auc 0.9 --correlation 0 --method hanley-mcneil", "unpaired"),
        ("compare --auc 0.8 --auc 0.9 --unpaired --total 101", "even"),
        ("accuracy --prevalence 0.2", "or both"),
        ("auc --auc 0.7 --out plan.xlsx", ".docx"),
    ],
)
def test_refusals(words, said, capsys):
    assert main(["plan", *words.split()]) == 1
    assert said in capsys.readouterr().err


def test_censored_follow_up_without_resampling_fills_in_a_plan():
    random = np.random.default_rng(0)
    a, noise = random.normal(size=(2, 600))
    event, lost = random.exponential(np.exp(-a)), random.exponential(2, len(a))
    frame = pd.DataFrame({"a": a, "b": a + noise, "y": event < lost, "t": np.minimum(event, lost)})
    options = {"time": "t", "horizon": 1, "resampling": "never", "replicates": 100}
    findings = analyze(frame, outcome="y", score=["a", "b"], **options)._findings
    (correlation,) = filling(PLANS["compare"], findings, 0).texts["correlation"]
    assert 0.5 < float(correlation) < 0.71
    assert "corrected for optimism" in filling(PLANS["accuracy"], findings, 0).note


def test_python_names_the_keyword():
    with pytest.raises(InputError, match=r"^half_width: .*For 5%, give 0.05"):
        plan("precision", auc=0.8, half_width=5)


def test_the_manuals_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (TESTS.parent / "docs/calculators.md").read_text("utf-8")
    for line in re.findall(r"^roc-app (.*)", page, re.M):
        assert main(shlex.split(line)) == 0, line
    report = docx.Document("plan.docx")
    assert "152 people (76 positives and 76 negatives)" in report.paragraphs[1].text
    assert len(report.inline_shapes) == 1
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")
