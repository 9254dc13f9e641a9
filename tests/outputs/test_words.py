"""Every output speaks in the chosen terms, and writes its numbers by one convention."""

import contextlib
import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import roc_app
from roc_app.cli.parser import parse
from roc_app.command.choices import open_with_choices
from roc_app.command.copying import as_arguments
from roc_app.core import formats
from roc_app.core.charts.scene import Scene
from roc_app.core.findings import Findings
from roc_app.core.report_contents import Contents
from roc_app.core.roc_table import roc_columns
from roc_app.features import FEATURES
from roc_app.output.paper import text_for_a_paper
from roc_app.stats.terms import CLINICAL, MACHINE_LEARNING
from roc_app.storage.project import open_project
from tests.outputs import cases, reading, studies
from tests.outputs.reading import Table
from tests.outputs.sweeping import (
    CLINICAL_TERMS,
    OUR_OWN_WORDS,
    assert_one_convention,
    found,
    texts_of,
)
from tests.saving.projects import VERSION1

IN_ML = ("--terms", "machine-learning")
OF_CLINIC = {
    "subgroups": "--score risk --score troponin --group site --rule-per-group --rule npv=0.9 "
    "--deciles --net-benefit 0.2 --prevalence 0.1",
    "picked": "--score troponin --screened --rule ppv=0.999,confident --costs fn:5,fp:1,tn:-1",
    "adjusted": "--score troponin --adjust-for age --smooth --rule equal --hull",
    "models": "--model small=age --model large=age,troponin --rule top=0.2 --risk-categories 0.3",
}
OF_STUDY = {
    "time": "--time years --horizon 4 --horizon 6 --cluster none",
    "readers": "--outcome truth --reader who --cluster unit",
    "against readers": "--reader-score scan --cluster none",
    "folds": "--fold part --cluster unit --sampling-weight big",
}


def words_of(name, folder):
    if name in cases.CASES:
        return [*cases.CASES[name].words, *cases.CASES[name].analyze_options.split()]
    if name in OF_CLINIC:
        return f"{cases.CLINIC} {OF_CLINIC[name]}".split()
    # Its score, and so its cutoff, is below zero.
    studies.TABLE.assign(low=studies.TABLE.low - 30).to_csv(folder / "study.csv", index=False)
    outcome = "" if "--outcome" in OF_STUDY[name] else "--outcome ill"
    options = f"{outcome} --positive yes --negative no --score low --lower low {OF_STUDY[name]}"
    return [str(folder / "study.csv"), *options.split()]


def everything_said(findings):
    """The tables, notices and sentences that every output is made from, and each chart's texts."""
    parts = [*findings.tables(details=True), text_for_a_paper(findings)]
    parts += [notice.text for notice in findings.notices()]
    for _, result in findings.leading.results():
        parts += [*result.first_page(0), *result.appendix(lambda _: "[1]", Contents([], [], []))]
    scene = Scene(findings)
    for kind in scene.chart_kinds.values():
        chart = kind.build(scene)
        parts += [kind.title, chart.x.label, chart.y.label, kind.about_marks(scene)]
        parts.append(kind.caption(scene) if kind.caption else "")
        for layer in (*chart.layers, *kind.marks(scene)):
            label = getattr(layer, "label", None)
            parts.append(label.text if label else getattr(layer, "text", ""))
    blocks = []
    for part in parts:
        if isinstance(part, str):
            blocks += part.splitlines()
        else:
            blocks += [part.title, Table([part.headings, *part.texts]), *part.notes]
    return blocks


@pytest.mark.parametrize("name", [*cases.CASES, *OF_CLINIC, *OF_STUDY])
def test_all_that_an_analysis_says(name, tmp_path):
    with contextlib.chdir(cases.DATA):
        file, given = parse("analyze", [*words_of(name, tmp_path), "--replicates=100", *IN_ML])
        findings = Findings.of(open_with_choices(file, given)[0], FEATURES)
    in_ml = everything_said(findings)
    clinical = everything_said(replace(findings, terms=CLINICAL))
    assert found(CLINICAL_TERMS, in_ml) == []
    assert found(CLINICAL_TERMS, clinical)
    assert found(r"true negative rate|predicted (positive|negative)|\bTNR", clinical) == []
    assert found(OUR_OWN_WORDS, in_ml + clinical) == []
    assert_one_convention(in_ml + clinical)


def test_the_saved_files_and_the_printed_text():
    quick = ("--replicates=100", *IN_ML)
    words = cases.CASES["counts"].words
    blocks = [
        *reading.read_word(cases.save("counts", "docx", "--section=all", *quick)),
        *reading.read_workbook(cases.save("counts", "xlsx", *quick)),
        *reading.read_figure(cases.save("counts", "svg", *quick)),
        cases.save("counts", "csv", *quick).decode("utf-8-sig"),
        *cases.run("analyze", *words, *quick),
    ]
    assert found(f"{CLINICAL_TERMS}|{OUR_OWN_WORDS}", blocks) == []
    assert {"Recall", "Precision", "Predicted positive", "FPR"} <= set(texts_of(blocks))


@pytest.mark.parametrize(
    "command",
    [
        "table --tp 44 --fp 13 --fn 7 --tn 45 --prevalence 0.1",
        "table --tp 44 --fp 0 --fn 7 --tn 0",
        "plan accuracy --sensitivity 0.9 --specificity 0.8 --prevalence 0.2",
    ],
)
def test_the_calculators(command):
    texts = cases.run(*command.split(), *IN_ML)
    assert found(f"{CLINICAL_TERMS}|{OUR_OWN_WORDS}", texts) == []
    assert found("recall", texts)


def named_like_terms(**options):
    data = studies.TABLE.rename(columns={"risk": "Sensitivity", "low": "PPV {0}"})
    return roc_app.analyze(
        data, outcome="ill", score=["Sensitivity", "PPV {0}"], cluster="none", **options
    )


def test_a_column_that_is_named_like_a_term_keeps_its_name():
    study = named_like_terms(terms="machine-learning", resampling="never")
    assert "Positive when Sensitivity ≥" in study.summary()
    assert "With PPV {0} ≥" in study.paper()
    assert re.search(r"With Sensitivity ≥ [\d.]+ as the cutoff, recall was", study.paper())


def keys_and_numbers(data):
    return re.sub(r'(?<=: )"[^"]*"|"[^"]*"(?=,?\n)', "", json.dumps(data, indent=1))


def test_the_terms_change_no_key_and_no_number():
    clinical = named_like_terms(resampling="never")
    in_ml = named_like_terms(terms="machine-learning", resampling="never")
    assert keys_and_numbers(in_ml.to_dict()) == keys_and_numbers(clinical.to_dict())
    assert in_ml.to_frame("roc").Recall.equals(clinical.to_frame("roc").Sensitivity)


def test_the_released_headings_of_the_roc_table_stay():
    released = (
        "1-Specificity,Sensitivity,Sens-(1-Spec),Highest,TP,TN,FP,FN,Specificity,PPV,NPV,Accuracy,"
        "LR+,LR−,Odds ratio,F1,MCC,Balanced acc.,Flagged"
    )
    saved = pd.read_csv(io.BytesIO(cases.save("rare", "csv")))
    assert ",".join(saved.columns[1:]) == released
    assert ",".join(named_like_terms().to_frame("roc").columns[1:]) == released


def test_a_project_keeps_its_terms_until_others_are_given(tmp_path):
    path = named_like_terms(terms="machine-learning").save(tmp_path / "study.rocproj")
    project = open_project(path)
    assert project.terms == MACHINE_LEARNING
    assert as_arguments(project)[-2:] == list(IN_ML)
    assert "Recall" in roc_app.analyze(path).to_frame("roc")
    assert "Recall" not in roc_app.analyze(path, terms="clinical").to_frame("roc")


def test_a_first_format_project_with_rates_on_its_axes(tmp_path):
    old = tmp_path / "old.rocproj"
    with zipfile.ZipFile(VERSION1 / "figure.rocproj") as given, zipfile.ZipFile(old, "w") as made:
        for name in given.namelist():
            made.writestr(name, given.read(name).replace(b'"rates": false', b'"rates": true'))
    study = roc_app.analyze(old)
    assert study.plot("roc", Figure().subplots()).get_ylabel().startswith("True positive rate")
    assert "Sensitivity" in study.to_frame("roc")


def test_the_plots_of_the_quick_door():
    result = roc_app.evaluate([0, 1, 0, 1], [1, 2, 3, 4])
    ax = result.plot(Figure().subplots(), terms="machine-learning")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("False positive rate", "True positive rate")


def test_neighbouring_rows_of_a_long_roc_table_differ_in_their_cutoff_and_counts():
    random = np.random.default_rng(1)
    ill = random.random(50_000) < 0.5
    data = pd.DataFrame({"ill": ill, "score": random.normal(size=len(ill)) + ill - 2})
    marker = roc_app.analyze(data, outcome="ill", score="score")._findings.analysis.markers[0]
    rows = np.arange(25_000, 25_050)
    texts = {column.key: column.texts(marker, rows) for column in roc_columns(marker, None)}
    assert len(set(texts["sensitivity"])) < 5
    assert len(set(zip(texts["tp"], texts["fp"], strict=True))) == len(rows)
    assert all(text.startswith("−") for text in texts["cutoff"])
    typed = [marker.curve.row_at(marker.scale.parse(text)) for text in texts["cutoff"]]
    assert typed == rows.tolist()


@pytest.mark.parametrize(
    ("form", "value", "text"),
    [
        (formats.percent, 0.7086, "70.9%"),
        (formats.percent, 0.99996, "99.996%"),
        (formats.fixed, -0.04251, "−0.043"),
        (formats.fixed, 3e-9, "<0.000001"),
        (formats.precise, 0.03405, "0.034"),
        (formats.precise, 0.00123, "0.0012"),
        (formats.ratio, 3.84e-5, "0.0000384"),
        (formats.p_value, 3.8e-35, "<0.001"),
    ],
)
def test_the_convention(form, value, text):
    assert form(value) == text
