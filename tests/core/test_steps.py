"""What every step can rely on, shown with two that exist only here."""

from dataclasses import dataclass, replace

import pytest

from roc_app.cli.parser import parse
from roc_app.command import choices, groups, steps
from roc_app.command.copying import as_arguments
from roc_app.core import wording
from roc_app.core.fates import Fates
from roc_app.core.findings import Findings
from roc_app.core.kinds import Kind
from roc_app.core.options import Option
from roc_app.core.spec import Fixed, SecondFile
from roc_app.core.steps import STEPS
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.core.steps.step import Step
from roc_app.features import FEATURES
from roc_app.storage import saved_form
from roc_app.storage.project import open_project, save_project
from roc_app.storage.reconnecting import read_for, reconnect
from tests.saving.projects import every_byte, held_columns, manifest_of
from tests.support import write, write_book

FILLED = Option("filled", Kind("COL"), "keep the rows that have it", repeats=True)
BESIDE = Option("beside", Kind("PATH"), "add a file's columns", repeats=True)
DATA = "y,s,age,name\n1,5,40,A\n1,1,,B\n0,2,50,C\n0,9,,D\n0,1,60,E\n"


@dataclass(frozen=True)
class Filled(Step):
    column: str

    kind = "filled"
    options = (FILLED,)

    @classmethod
    def from_options(cls, given):
        return cls(*given[FILLED])

    def as_options(self):
        yield FILLED, self.column

    @property
    def needs(self):
        return (self.column,)

    @property
    def sentence(self):
        return f"Only rows with {self.column}"

    def apply(self, table, files):
        return table.leaving_out(table.column(self.column).empty(), f"no {self.column}")


@dataclass(frozen=True)
class Beside(Step):
    file: SecondFile

    kind = "beside"
    options = (BESIDE,)
    needs = ()
    sentence = "Columns added"

    @classmethod
    def from_options(cls, given):
        return cls(SecondFile(*given[BESIDE]))

    def as_options(self):
        yield BESIDE, self.file.path

    def apply(self, table, files):
        return replace(table, columns=table.columns + files[self.file].columns)


@pytest.fixture
def opened(monkeypatch, tmp_path):
    for module in (steps, saved_form):
        monkeypatch.setattr(module, "STEPS", (*STEPS, Filled, Beside))
    for option in (FILLED, BESIDE):
        monkeypatch.setitem(steps.STEP_OPTIONS, option.name, option)
    monkeypatch.setitem(groups.GROUPS, "test", (FILLED, BESIDE))

    def open_with(*words, data=DATA):
        file = write(tmp_path, data) if isinstance(data, str) else data
        return choices.open_with_choices(*parse("analyze", [str(file), *map(str, words)]))[0]

    return open_with


@pytest.fixture
def adults(opened):
    return opened("--outcome", "y", "--score", "s", "--filled", "age")


def test_rows_that_a_step_leaves_out_are_counted_and_listed(adults):
    (marker,) = Findings.of(adults, FEATURES).analysis.markers
    assert (marker.used, marker.excluded, marker.result.auc.value) == (3, 2, 1)
    assert wording.accounting(marker) == ["2 rows: no age"]
    fates = Fates.of(adults.table, [marker])
    listed = [(fates.number(row), fates.reason(row)) for row in (-1, -2)]
    assert (fates.left_out, listed) == (2, [(3, "no age"), (5, "no age")])
    assert adults.table.description[-1] == "Only rows with age"


def test_steps_keep_the_order_in_which_they_are_given(opened):
    words = "--filled age --cases s --controls age --filled Value"
    project = opened(*words.split())
    assert project.steps == (Filled("age"), Stack(("s",), ("age",)), Filled("Value"))
    assert len(project.table) == 6
    assert words in " ".join(as_arguments(project))


def test_a_table_is_prepared_only_from_the_first_step_that_changed(adults):
    moved = adults.with_spec(adults.spec.with_score(0, cutoff=Fixed("3"))).with_duplicate()
    assert moved.prepared().table is adults.table
    longer = adults.with_steps([*adults.steps, Filled("name")]).prepared()
    assert longer.data.stages[0].table is adults.table
    assert len(adults.with_steps([]).prepared().table) == 5


def test_steps_are_replayed_on_new_data_and_on_validation_data(adults, tmp_path):
    other = write(tmp_path, DATA + "1,7,30,F\n1,8,,G\n", "other.csv")
    assert len(adults.with_new_data(read_for(adults, other)).prepared().table) == 4
    validated = adults.with_spec(replace(adults.spec, validation=SecondFile(str(other))))
    (marker,) = Findings.of(validated, FEATURES).analysis.validation.markers
    assert (marker.used, marker.excluded) == (4, 3)


def test_a_project_holds_the_source_columns_and_prepares_them_again(adults, tmp_path):
    path = tmp_path / "p.rocproj"
    save_project(adults, path)
    assert held_columns(path) == [["y", "s", "age"]]
    assert manifest_of(path)["choices"]["steps"] == [{"kind": "filled", "column": "age"}]
    again = open_project(path)
    assert (len(again.data.as_read), len(again.table), again.table.rows_outside) == (5, 3, 2)
    assert reconnect(again).table.column("name").cells() == ["A", "C", "E"]


def test_a_file_that_a_step_reads_is_saved_without_its_folder(opened, tmp_path):
    labs = write(tmp_path, "crp,secret\n9,a\n8,b\n1,c\n2,d\n3,e\n", "labs.csv")
    path = tmp_path / "p.rocproj"
    save_project(opened("--outcome", "y", "--score", "crp", "--beside", labs), path)
    assert held_columns(path) == [["y"], ["crp"]]
    assert tmp_path.name.encode() not in every_byte(path)
    assert reconnect(open_project(path)).steps == (Beside(SecondFile(str(labs))),)
    labs.unlink()
    assert open_project(path).table.column("crp").cells() == ["9", "8", "1", "2", "3"]


def test_stacked_columns_given_by_position_are_saved_by_name(opened, tmp_path):
    path = tmp_path / "p.rocproj"
    save_project(opened("--cases", "3", "--controls", "2"), path)
    assert held_columns(path) == [["s", "age"]]
    assert open_project(path).steps == (Stack(("age",), ("s",)),)
    assert opened("--cases", "s", "--controls", "age", data=path).spec.positive == ("s",)
    unstacked = opened("--fresh", "--no-steps", "--outcome", "y", "--score", "s", data=path)
    assert len(unstacked.table) == 5


def test_a_merged_cell_among_stacked_scores_is_one_person(opened, tmp_path):
    rows = [["a", "b"], [1, 5], [None, 6], [3, 7]]
    book = write_book(tmp_path / "b.xlsx", {"A": rows}, merges=["A2:A3"])
    assert len(opened("--cases", "b", "--controls", "a", data=book).table) == 5
