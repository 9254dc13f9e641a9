"""What changes in the output with one more choice, or with a value at an edge."""

import json

import pandas as pd
import pyreadstat
import pytest
from scipy import stats

from tests.outputs import cases
from tests.outputs.oracle.expected import expected
from tests.outputs.reading import read_word


def paragraphs(name, *options):
    blocks = read_word(cases.save(name, "docx", "--section=all", *options))
    return "\n".join(block for block in blocks if isinstance(block, str))


def test_a_model_judged_on_its_own_rows_is_described_as_such():
    text = paragraphs("model", "--apparent")
    assert "the rows that it was fitted to, which is optimistic" in text
    assert "fold cross-validation" not in text
    assert f"the apparent AUC was {expected('model')['model']['apparent_auc']['value']:.3f}" in text


@pytest.mark.parametrize("p", [0.0497, 0.0503])
def test_a_p_value_near_5_percent_shows_which_side_it_is_on(p):
    pair = expected("validation")["comparisons"][0]["difference"]
    margin = stats.norm.isf(p) * pair["se"] - pair["value"]
    choices = f"{cases.CLINIC} --score egfr --lower egfr --score age --margin {margin}"
    output, _ = cases.run("analyze", *choices.split())
    assert f"not shown, p = {p}" in output


@pytest.mark.parametrize("name", cases.CASES)
def test_a_project_gives_the_results_of_its_command(name, tmp_path):
    project = tmp_path / "saved.rocproj"
    project.write_bytes(cases.save(name, "rocproj"))
    output, _ = cases.run("analyze", project, "--json")
    direct = {key: part for key, part in cases.analyze_as_json(name).items() if key != "ranking"}
    assert json.loads(output) == direct


def test_a_project_keeps_the_labels_and_missing_codes_of_an_spss_file(tmp_path):
    frame = pd.DataFrame({"y": [1, 2, 1, 2, 1, 2, 2], "s": [4.5, 1, 2, 3, 5, 997, 0]})
    source, project = tmp_path / "study.sav", tmp_path / "study.rocproj"
    names = {"y": {1: "Sepsis", 2: "Well"}}
    pyreadstat.write_sav(frame, source, missing_ranges={"s": [997]}, variable_value_labels=names)
    cases.run("report", source, "--outcome=y", "--positive=Sepsis", "--score=s", "--out", project)
    source.unlink()
    (marker,) = json.loads(cases.run("analyze", project, "--json")[0])["markers"]
    assert (marker["positives"], marker["negatives"], marker["excluded"]) == (3, 3, 1)
    assert marker["auc"]["value"] == pytest.approx(8 / 9)
