"""Every number in the workbook stands under its right label."""

import csv
import io
import re
from collections import defaultdict

import numpy as np
import pytest

from tests.outputs import cases
from tests.outputs.oracle.expected import expected, read
from tests.outputs.oracle.values import agrees
from tests.outputs.proofreading import Proofreader
from tests.outputs.reading import Table, read_workbook
from tests.outputs.roc_table import read_roc_table
from tests.outputs.subjects import Subject

each_case = pytest.mark.parametrize("name", cases.CASES)


def sheets_of(name):
    blocks = read_workbook(cases.save_workbook(name))
    return {
        blocks[place - 1].removeprefix("# "): block
        for place, block in enumerate(blocks)
        if isinstance(block, Table)
    }


def columns_of(table):
    return {heading: list(cells) for heading, *cells in zip(*table.rows, strict=True)}


def summary_lines(results, of=(), words=()):
    """The oracle's values, under the labels that the sheet “Summary” gives them."""
    yield (" / ".join(of), " ".join(words).replace("_", " ")), results
    if isinstance(results, dict):
        for key, inner in results.items():
            if key == "at_specificity":
                key = f"sensitivity at specificity {inner['specificity']}"
            elif key == "at_sensitivity":
                key = f"specificity at sensitivity {inner['sensitivity']}"
            yield from summary_lines(inner, of, (*words, key))
    elif isinstance(results, list):
        for item in (item for item in results if isinstance(item, dict)):
            name = item.get("name") or item.get("range") or f"{item['a']} − {item['b']}"
            yield from summary_lines(item, (*of, name))


def line_agrees(known, cells):
    known = known if isinstance(known, dict) and "value" in known else {"value": known}
    return all(agrees(known.get(part), number) for part, number in cells.items())


@each_case
def test_summary(name):
    known = defaultdict(list)
    for label, value in summary_lines(expected(name) | {"ranking": []}):
        known[label].append(value)
    headings, *rows = sheets_of(name)["Summary"].rows
    assert headings[:6] == ["Of", "Result", "Value", "Low", "High", "p"]
    for of, result, *cells in rows:
        parts = zip(("value", "low", "high", "p"), cells, strict=False)
        if numbers := {part: cell for part, cell in parts if not isinstance(cell, str)}:
            # Zones and comparisons have one label for the development and validation data.
            assert any(line_agrees(value, numbers) for value in known[of, result]), (of, result)


@each_case
def test_roc_tables(name):
    reader, markers = Proofreader(expected(name)), expected(name)["markers"]
    tables = {title: table for title, table in sheets_of(name).items() if title.startswith("ROC")}
    assert len(tables) == sum(2 if "validation" in marker else 1 for marker in markers)
    for title, table in tables.items():
        heading = table.rows[0][0]
        subject = Subject(expected(name)).after_reading(title).after_reading(heading)
        assert heading.endswith(subject.value("operator"))
        read_roc_table(reader, table, subject.value("sample"))
    assert reader.faults == []


def test_the_csv_file_is_the_first_scores_roc_table():
    rows = list(csv.reader(io.StringIO(cases.save("several", "csv").decode("utf-8-sig"))))
    reader = Proofreader(expected("several"))
    read_roc_table(reader, Table(rows), expected("several")["markers"][0]["sample"])
    assert reader.faults == []


def test_ranking():
    table, reader = sheets_of("several")["Markers by AUC"], Proofreader(expected("several"))
    assert columns_of(table)["Marker"] == [row["name"] for row in expected("several")["ranking"]]
    assert reader.read([table]) == []


@each_case
def test_the_users_cells_are_kept(name):
    columns, original = columns_of(sheets_of(name)["Rows"]), read(cases.CASES[name].words[0])
    assert columns["Row in file"] == list(range(2, len(original) + 2))
    for heading, cells in original.items():
        typed = [float(cell) if re.fullmatch(r"[\d.]+", cell) else cell for cell in cells]
        assert columns[heading] == typed


def assert_classed(columns, prefix, scores, is_flagged):
    (predicted,) = [cells for heading, cells in columns.items() if heading.startswith(prefix)]
    classes = np.where(is_flagged, "present", "absent")
    assert predicted == np.where(np.isnan(scores), "", classes).tolist()


@pytest.mark.parametrize("name", ["risk", "several", "validation"])
def test_each_row_is_classed_by_the_cutoff(name):
    columns = columns_of(sheets_of(name)["Rows"])
    for marker in expected(name)["markers"]:
        sample, cutoff = marker["sample"], marker["cutoff"]["value"].value
        is_flagged = sample.sign * sample.all_scores >= sample.sign * cutoff
        assert_classed(columns, f"{marker['name']}: predicted", sample.all_scores, is_flagged)


def test_the_models_inputs_and_risks():
    results, sheets = expected("model"), sheets_of("model")
    (marker,), model = results["markers"], results["model"]
    inputs = {label: value for label, value, _ in sheets["Prediction"].rows}
    cutoff = marker["validation"]["cutoff"]["value"].value
    assert inputs["Cutoff: Logistic model"] == cutoff
    assert agrees(model["intercept"]["value"], inputs["Intercept"])
    for term, coefficient in model["coefficients"].items():
        assert agrees(coefficient["value"], inputs[f"Coefficient: {term}"])

    columns = columns_of(sheets["Rows"])
    held_out = np.array(columns["site"]) == "South"
    cross_validated = np.full(len(held_out), np.nan)
    cross_validated[~held_out] = marker["sample"].all_scores
    for prefix, risks in (
        ("Logistic model", results["apparent_risks"]),
        (
            "Logistic model, cross-validated",
            np.where(held_out, results["apparent_risks"], cross_validated),
        ),
    ):
        saved = [np.nan if cell == "" else cell for cell in columns[f"{prefix}: score"]]
        np.testing.assert_allclose(saved, risks, rtol=1e-7)
        assert_classed(columns, f"{prefix}: predicted", risks, risks >= cutoff)
