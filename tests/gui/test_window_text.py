"""Every word and number in the inspector and the tabs of tables."""

import re

import numpy as np
import pytest

from tests.gui.screen import open_case, read_lines, read_window
from tests.outputs import cases
from tests.outputs.oracle.expected import expected
from tests.outputs.proofreading import Proofreader
from tests.outputs.reading import Table
from tests.outputs.roc_table import read_roc_table
from tests.outputs.snapshot import assert_snapshot, blocks_as_text
from tests.outputs.subjects import Subject

WITH_CORRECTION = re.compile(r"(?m)^([A-Z1][^|\n]+) \| ([\d.%]+) \| (\S+ to \S+) \| ([\d.%]+)$")


def with_the_note_in_the_headings(note, table):
    """Tables for each row of the Scores table, whose note says which rows are corrected."""
    headings, *rows = table.rows
    remarks = re.findall(r"(?:([*†‡§¶]) )?Sensitivity and specificity: (\w+)", note)
    said = dict(remarks)
    for name, *figures in rows:
        name, *marks = re.split(r" (?=[*†‡§¶])", name)
        # A mark overrides what is said of all.
        mark = next((mark for mark in marks if mark in said), "")
        is_corrected = said.get(mark) == "expected"
        yield Table([headings[:3], [name, *figures[:2]]])
        kind = "corrected for optimism" if is_corrected else "in these data"
        yield Table([["", f"{name}, {kind}"], *zip(headings[3:], figures[2:], strict=True)])


@pytest.mark.parametrize("name", ["risk", "several", "model"])
def test_what_the_window_says(app, tmp_path, name):
    open_case(app, name, tmp_path)
    blocks = [block for title, tab in read_window(app).items() for block in (f"# {title}", *tab)]
    assert_snapshot(f"{name}/window.txt", blocks_as_text(blocks))


@pytest.mark.parametrize("name", cases.CASES)
def test_each_number_stands_under_its_right_label(app, tmp_path, name):
    open_case(app, name, tmp_path)
    tabs, reader = read_window(app), Proofreader(expected(name))
    sample = Subject(expected(name)).value("sample")
    read_roc_table(reader, tabs.pop("ROC table")[-1], sample)
    if "ranking" not in expected(name):
        tabs.pop("Markers", None)
    # The rows have their own test.
    tabs.pop("Rows")
    if "Scores" in tabs:
        tabs["Scores"] = list(with_the_note_in_the_headings(*tabs["Scores"]))
    inspector = "\n".join(tabs.pop("Inspector")).replace("* |", " |")
    inspector = re.sub(r"(?m)^AUC (\S+) \| (.* CI .*)$", r"In all, the AUC was \1 (\2)", inspector)
    inspector = inspector.replace(" | Change…\n", ": ")
    # Under "Expected in new people" and "Seen in the table", a measure's line is a row of a table.
    for name, *corrected, apparent in WITH_CORRECTION.findall(inspector):
        cells = [name, apparent, " | ".join(corrected)]
        reader.read([Table([["", "Apparent", "Corrected for optimism"], cells])])
    inspector = WITH_CORRECTION.sub("", inspector)
    for blocks in ([inspector], *tabs.values()):
        reader.read(blocks)
    assert not reader.faults, "\n".join(reader.faults)


@pytest.mark.parametrize("name", ["risk", "several"])
def test_the_rows_listed_are_the_false_negatives(app, tmp_path, name):
    open_case(app, name, tmp_path)
    heading, table = read_window(app)["Rows"]
    assert Proofreader(expected(name)).read([heading]) == []
    subject = Subject(expected(name))
    sample, cutoff = subject.value("sample"), subject.value("cutoff.value").value
    cleared = sample.sign * sample.all_scores < sample.sign * cutoff
    lines_in_file = np.flatnonzero(sample.all_ill & cleared) + 2
    assert [int(row[0]) for row in table.rows[1:]] == lines_in_file.tolist()


def test_a_reopened_project_shows_the_score_that_was_on_show(app, new_window, tmp_path):
    open_case(app, "several", tmp_path)
    app.choose(app.inspector.score, "egfr")
    app.act("Save project")
    reopened = new_window()
    reopened.open(tmp_path / "several.rocproj")
    assert "Disease when egfr ≤ 61" in read_lines(reopened.inspector)
