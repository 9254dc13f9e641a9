"""What a report says of predicted risks and of follow-up, and of which scores it says it."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from roc_app.core.charts.placement import legend_entries
from roc_app.core.charts.scene import Scene
from roc_app.output.paper import Paper
from tests.outputs.cases import run
from tests.outputs.papers import RELAPSE, TUMOURS, findings_from, findings_of_paper
from tests.outputs.test_checklists import STARD, TRIPOD, report_of

OF_RISKS = re.compile("(?i)calibration|net benefit|observed/expected|estimated the risk")
SMOOTHNESS = f"{TUMOURS[1]} --score 'mean smoothness' --resampling never"


def study(tmp_path, choices, name="risk"):
    """The true risk is 1.3 times the stated one, and "ratio" is a mere marker from 0 to 1."""
    random = np.random.default_rng(3)
    risk = random.uniform(0.02, 0.6, 500).round(4)
    table = pd.DataFrame({name: risk, "ill": (random.random(500) < 1.3 * risk).astype(int)})
    table["ratio"] = (random.uniform(0, 0.7, 500) + 0.2 * table.ill).round(3)
    table["site"] = np.where(np.arange(500) % 2, "North", "South")
    table.to_csv(tmp_path / "study.csv", index=False)
    choices = f"--outcome ill --positive 1 --resampling never {choices}"
    return table, tmp_path / "study.csv", choices


def text_of(report):
    return " ".join(block for block in report.blocks if isinstance(block, str))


@pytest.mark.parametrize("is_declared", [False, True])
def test_a_marker_from_0_to_1_is_a_risk_only_on_the_users_word(tmp_path, is_declared):
    words = [TUMOURS[0], *shlex.split(SMOOTHNESS)]
    if is_declared:
        words += ["--risk", "mean smoothness"]
    report = report_of(words, tmp_path)
    assert bool(OF_RISKS.search(text_of(report))) == is_declared
    assert list(report.checklists) == [TRIPOD if is_declared else STARD]


def test_such_a_marker_keeps_its_json_keys_and_its_charts():
    table = pd.read_csv(TUMOURS[0])
    data = json.loads(run("analyze", TUMOURS[0], *shlex.split(SMOOTHNESS), "--json")[0])
    ratio = (table.diagnosis == "malignant").sum() / table["mean smoothness"].sum()
    assert data["markers"][0]["calibration"]["observed_expected"]["value"] == pytest.approx(ratio)
    kinds = Scene(findings_from(TUMOURS[0], SMOOTHNESS)).chart_kinds
    assert {"calibration", "decision"} <= kinds.keys()


@pytest.mark.parametrize(
    ("name", "is_risk"),
    [
        ("QRISK3", True),
        ("y_pred", True),
        ("ProbDeath", True),
        ("NT-proBNP scaled", False),
        ("probe signal", False),
        ("FEV1 predicted", False),
        ("predictor 1", False),
    ],
)
def test_a_name_must_say_risk_and_not_only_look_like_it(tmp_path, name, is_risk):
    _, file, choices = study(tmp_path, f"--score '{name}' --group site", name)
    assert bool(OF_RISKS.search(Paper(findings_from(file, choices)).text)) == is_risk


def test_beside_a_marker_the_risk_alone_has_the_calibration_table_and_its_plot(tmp_path):
    _, file, choices = study(tmp_path, "--score ratio --score risk")
    report = report_of([file, *shlex.split(choices)], tmp_path)
    (table,) = [label for label, caption in report.captions.items() if caption == "Calibration"]
    assert report.tables[table].rows[0][1:] == ["risk"]
    (plot,) = [caption for caption in report.captions.values() if "(A) Calibration" in caption]
    assert "Cutoff: risk ≥" in plot
    assert "ratio, the predictions" not in text_of(report)
    assert list(report.checklists) == [STARD, TRIPOD]


def test_the_mean_risks_and_the_top_bin_are_those_of_the_file(tmp_path):
    table, file, choices = study(tmp_path, "--score risk --deciles")
    text, top = Paper(findings_from(file, choices)).text, table.nlargest(50, "risk").ill
    assert f"risk was {table.risk.mean():.1%}, and the observed risk {table.ill.mean():.1%}" in text
    lift, gain = top.mean() / table.ill.mean(), top.sum() / table.ill.sum()
    assert f"lift in the top bin was {lift:.2f} and the gain in that bin {gain:.1%}" in text


def test_the_counts_at_the_horizon_are_those_of_the_file():
    table = pd.read_csv(RELAPSE[0]).dropna(subset=["gene score", "years", "status"])
    ended = table.status[table.years <= 3].value_counts()
    assert (
        f"At 3 years, {len(table) - ended.sum():,} remained at risk, {ended['death']:,} had had a "
        f"competing event and {ended['censored']:,} had been censored."
    ) in Paper(findings_of_paper("time")).text


@pytest.mark.parametrize(("cutoff", "is_apparent"), [("", True), ("--cutoff 1", False)])
def test_the_table_of_horizons_says_when_its_rates_are_apparent(cutoff, is_apparent):
    choices = f"{RELAPSE[1]} --score 'gene score' --horizon 3 --resampling never {cutoff}"
    tables = findings_from(RELAPSE[0], choices).tables()
    (table,) = [table for table in tables if table.title == "gene score at each horizon"]
    assert ("apparent" in " ".join(table.notes)) == is_apparent


def test_a_chart_of_several_scores_names_its_data_once(tmp_path):
    choices = "--score risk --score ratio --risk ratio --validate-rows site=South"
    scene = Scene(findings_from(*study(tmp_path, choices)[1:]))
    for key in ("roc", "pr", "calibration", "decision", "gains"):
        chart = scene.chart_kinds[key].build(scene)
        names = [entry.name for _, entry in legend_entries(chart.layers)]
        assert names[:2] == ["risk", "ratio"]
        assert chart.x.label.count("validation") == 1
