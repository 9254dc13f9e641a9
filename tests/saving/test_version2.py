"""Projects in format 2 open without their data files, with all their choices and their numbers."""

import json

import pytest

from roc_app.core.steps import STEPS
from roc_app.storage.migrations import migrate_project
from roc_app.storage.project import open_project, save_project
from tests.saving.projects import VERSION2, key_numbers, manifest_of

SAVED = json.loads((VERSION2 / "numbers.json").read_text())


def holds(whole, part):
    """Whether all of `part` is in `whole`, which may have gained fields."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", SAVED)
def test_the_numbers_and_every_choice_are_kept(name, results, tmp_path):
    old, new = VERSION2 / f"{name}.rocproj", tmp_path / "again.rocproj"
    assert manifest_of(old)["version"] == 2
    assert key_numbers(results(old)) == pytest.approx(SAVED[name]["numbers"])
    save_project(open_project(old).prepared(), new)
    migrated = migrate_project(manifest_of(old), read_data=None)
    assert holds(manifest_of(new)["choices"], migrated["choices"])


def test_every_kind_of_step_is_in_one():
    manifests = (manifest_of(VERSION2 / f"{name}.rocproj") for name in SAVED)
    kinds = {step["kind"] for manifest in manifests for step in manifest["choices"]["steps"]}
    assert kinds == {step.kind for step in STEPS}


def test_analyses_and_edited_figures_are_kept():
    project = open_project(VERSION2 / "figures.rocproj")
    assert project.analysis_names == ["Main", "Only b"]
    figures = project.analyses[0].figures
    assert figures.names == ["Figure 1", "Supplement"]
    assert figures.score_names == {"a": "Marker A"}
    assert figures.specs[0].style.grid_x
