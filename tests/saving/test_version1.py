"""Projects that the released app saved open with its choices and its numbers."""

import json
import shlex
import shutil
from copy import deepcopy
from dataclasses import replace

import pyarrow as pa
import pytest

import roc_app
from roc_app.cli.parser import parse
from roc_app.command.choices import open_with_choices
from roc_app.core.spec import SecondFile
from roc_app.storage.migrations import VERSION, migrate_project
from roc_app.storage.project import open_project
from roc_app.storage.reconnecting import reconnect
from tests.saving.projects import VERSION1, every_byte, key_numbers, manifest_of

RELEASED = json.loads((VERSION1 / "numbers.json").read_text())


@pytest.mark.parametrize("name", RELEASED)
def test_the_numbers_are_the_released_ones_also_after_saving_again(name, results, report, tmp_path):
    alone = shutil.copy(VERSION1 / f"{name}.rocproj", tmp_path)
    joined = report("b.rocproj", "--columns", "all", file=VERSION1 / f"{name}.rocproj", choices=())
    assert open_project(joined).table.has_all_columns
    for project in (alone, report("a.rocproj", file=alone, choices=()), joined):
        assert key_numbers(results(project)) == pytest.approx(RELEASED[name]["numbers"])


@pytest.mark.parametrize("name", RELEASED)
def test_the_choices_are_those_that_its_options_make(name, monkeypatch):
    monkeypatch.chdir(VERSION1)
    words = shlex.split(RELEASED[name]["options"])
    if "--auc-interval" not in words:
        # The default of version 1.
        words += ["--auc-interval", "logit"]
    args = parse("analyze", words)
    study = reconnect(open_project(VERSION1 / f"{name}.rocproj"))
    expected, _ = open_with_choices(*args)
    # Version 1 left a predictor's <LOD out without asking.
    answer = "omit" if expected.spec.predictors else None
    modelling = replace(expected.spec.modelling, beyond_limit=answer)
    assert study.spec == replace(expected.spec, modelling=modelling)
    assert (study.steps, replace(study.reading, as_is=())) == (expected.steps, expected.reading)
    assert all(map(study.reading.is_settled, study.spec.columns))
    assert [table.names for table in study.tables] == [table.names for table in expected.tables]


def test_the_figure_is_kept():
    project = open_project(VERSION1 / "figure.rocproj")
    figure = project.figure
    assert (figure.width_mm, figure.height_mm, figure.dpi, figure.title) == (254, 143, 600, "Kept")
    assert (figure.grey, figure.caption, figure.look.percent) == (True, False, True)
    assert project.names == (("a", "Marker"),)


def test_it_lacks_columns_until_it_is_reconnected(tmp_path):
    study = open_project(VERSION1 / "costs.rocproj")
    assert not study.table.has_all_columns
    assert reconnect(study).table.has_all_columns
    alone = open_project(shutil.copy(VERSION1 / "costs.rocproj", tmp_path / "a.rocproj"))
    assert not reconnect(alone).table.has_all_columns


def test_saving_again_drops_the_validation_files_folder(report):
    old = VERSION1 / "second_file.rocproj"
    assert b"/alice/" in every_byte(old)
    assert open_project(old).spec.validation == SecondFile("later.csv")
    assert b"alice" not in every_byte(report("a.rocproj", file=old, choices=()))


def test_a_migration_leaves_its_input_alone():
    old = manifest_of(VERSION1 / "second_file.rocproj")
    untouched = deepcopy(old)
    assert migrate_project(old, lambda: pa.table({}))["version"] == VERSION
    assert old == untouched


def test_cutoffs_on_powers_of_ten_keep_their_meaning():
    # Version 1 took the "x10^3" of 2.5x10^3 to 7.2x10^3 for a unit, and saved the cutoff 5.
    (marker,) = roc_app.analyze(VERSION1 / "powers.rocproj").to_dict()["markers"]
    assert [marker["cutoff"][key] for key in ("value", "tp", "fp", "tn")] == [5000, 2, 1, 2]
    assert [zone["negatives"] for zone in marker["zones"]] == [0, 2, 1]
