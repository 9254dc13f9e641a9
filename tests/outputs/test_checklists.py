"""A checklist suits the study, and points to tables and figures that its report really has."""

import re
from functools import cache

import pytest

from tests.outputs.cases import CLINIC, run, save
from tests.outputs.reading import Table, read_word
from tests.outputs.studies import STUDIES

STARD, TRIPOD = "STARD 2015", "TRIPOD+AI"
IN_FULL = ("--section", "all")
ROWS = "Rows|Readings|Steps"
TWO_BY_TWO = r".* when .* ([≥≤]|is) "
EQUATION = "Coefficients|Equation"
# How the caption of each table that an item names must start.
CAPTIONS = {
    (STARD, "15"): ROWS,
    (STARD, "16"): ROWS,
    (STARD, "19"): ROWS,
    (STARD, "23"): f"{TWO_BY_TWO}|Median",
    (TRIPOD, "11"): ROWS,
    (TRIPOD, "12b"): EQUATION,
    (TRIPOD, "12g"): EQUATION,
    (TRIPOD, "20a"): ROWS,
    (TRIPOD, "22"): EQUATION,
}


class Report:
    """As a reader finds it in the Word file."""

    def __init__(self, data):
        self.blocks = read_word(data)
        self.captions, self.tables, self.checklists = {}, {}, {}
        label = ""
        for block in self.blocks:
            if isinstance(block, Table):
                self.tables[label] = block
            elif found := re.match(r"((?:Table|Figure) \d+)\. (.*)", block):
                label = found[1]
                self.captions[label] = found[2]
        for label, caption in self.captions.items():
            if found := re.match(r"Analysis items of (.*) \[\d+\]", caption):
                rows = self.tables[label].rows[1:]
                self.checklists[found[1]] = {row[0]: row[2] for row in rows}

    def named(self, checklist, item, word):
        """The captions of the tables, or of the figures, that an item points to."""
        numbers = []
        for place in self.checklists[checklist][item].split("; "):
            if place.startswith(word):
                for first, last in re.findall(r"(\d+)(?: to (\d+))?", place):
                    numbers += range(int(first), int(last or first) + 1)
        return [self.captions[f"{word} {number}"] for number in numbers]


@cache
def report(name, *options):
    return Report(save(name, "docx", *options))


def report_of(words, folder):
    run("report", *words, "--out", folder / "report.docx")
    return Report((folder / "report.docx").read_bytes())


def assert_points_truly(report):
    assert report.checklists
    for checklist, items in report.checklists.items():
        for item, places in items.items():
            for section in re.findall("Methods|Results", places):
                assert f"# {section}" in report.blocks
            for caption in report.named(checklist, item, "Table"):
                assert re.match(CAPTIONS.get((checklist, item), "(?!Analysis|Source)"), caption)
            for caption in report.named(checklist, item, "Figure"):
                assert ("Flow diagram" in caption) == (item != "23a")
        estimates = "24" if checklist == STARD else "23a"
        assert report.captions["Table 1"] in report.named(checklist, estimates, "Table")


@pytest.mark.parametrize(
    ("name", "options"),
    [("risk", ()), ("model", ()), ("classes", ()), ("validation", IN_FULL)],
)
def test_what_a_checklist_names_is_in_its_report(name, options):
    assert_points_truly(report(name, *options))


@pytest.mark.parametrize("name", ["time", "readers"])
def test_a_study_with_a_test_and_a_risk_gets_both(name, tmp_path):
    both = report_of(STUDIES[name].words(tmp_path), tmp_path)
    assert list(both.checklists) == [STARD, TRIPOD]
    assert_points_truly(both)
    # The main table has each reader.
    assert (both.captions["Table 1"] in both.named(STARD, "17", "Table")) == (name == "readers")


def test_a_yes_no_test_gets_stard_with_its_diagram_and_its_table(tmp_path):
    yes_no = report_of([*CLINIC.split(), "--score", "scan"], tmp_path)
    assert list(yes_no.checklists) == [STARD]
    assert re.match(TWO_BY_TWO, yes_no.named(STARD, "23", "Table")[0])
    assert len(yes_no.named(STARD, "19", "Figure")) == 1
    assert yes_no.checklists[STARD]["17"] == "Not reported"


def test_only_a_model_that_was_fitted_here_has_the_items_of_development():
    given, fitted = report("risk"), report("model")
    assert list(given.checklists) == list(fitted.checklists) == [TRIPOD]
    further = fitted.checklists[TRIPOD].keys() - given.checklists[TRIPOD].keys()
    assert further == {"9a", "12a", "12b", "12c", "15", "22"}
    assert fitted.named(TRIPOD, "22", "Table")[-1].startswith("Equation")
    assert given.checklists[TRIPOD]["12g"] == "Not reported"


def test_a_model_without_validation_data_lacks_the_items_of_evaluation(tmp_path):
    developed = report_of([*CLINIC.split(), "--predictor", "age"], tmp_path)
    lacking = report("model").checklists[TRIPOD].keys() - developed.checklists[TRIPOD].keys()
    assert lacking == {"12f", "12g", "20c", "24"}


def test_a_ticked_section_adds_its_tables_to_the_checklist():
    full = report("validation", *IN_FULL)
    assert "Areas, in the development data" in full.named(STARD, "24", "Table")
