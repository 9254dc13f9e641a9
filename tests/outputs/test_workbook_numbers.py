"""Every number in the workbook stands under its right label."""

import csv
import io
import re

import numpy as np
import pytest

from tests.outputs import cases, labels
from tests.outputs.oracle.expected import expected, read
from tests.outputs.oracle.values import agrees
from tests.outputs.proofreading import SLOT, Proofreader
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


def oracles_value(name, title, of, result):
    """For a line of the sheet “Summary”, by the labels that the printed tables have too."""
    kinds = (kind for start, kind in labels.SUMMARY_SUBJECTS.items() if re.match(start, title))
    subject = Subject(expected(name)).after_reading(title).of_row(next(kinds, None), of)
    for key in (f"{of} × {result}", f"{result} × {of}", result, of):
        for label, pattern in labels.CELLS.items():
            if re.fullmatch(label, key):
                return subject.value(SLOT.search(pattern)[1].removesuffix("%"))
    raise AssertionError(f"labels.py does not explain “{result}” of “{of}” in “{title}”")


@each_case
def test_summary(name):
    headings, *rows = sheets_of(name)["Summary"].rows
    assert headings == ["Table", "Of", "Result", "Value", "Low", "High", "SE", "p", "Note"]
    reader, checked = Proofreader(expected(name)), 0
    for title, of, result, *cells in rows:
        if not result:
            reader.read_paragraph(cells[-1], Subject(expected(name)).after_reading(title))
        parts = zip(("value", "low", "high", "se", "p"), cells, strict=False)
        if numbers := {part: cell for part, cell in parts if not isinstance(cell, str)}:
            known = oracles_value(name, title, of, result)
            known = known if isinstance(known, dict) else {"value": known}
            # The oracle has a standard error and a p only where the JSON gives them.
            for part in numbers.keys() & {"value", "low", "high", *known}:
                assert agrees(known.get(part), numbers[part]), (title, of, result, part)
                checked += 1
    assert reader.faults == []
    assert checked > 70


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
