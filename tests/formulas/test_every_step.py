"""Whatever holds for all steps, tried on each kind."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import roc_app
from roc_app.api.keywords import as_given
from roc_app.cli import main
from roc_app.command.choices import OPTIONS, open_with_choices
from roc_app.command.copying import as_arguments
from roc_app.core.steps import STEPS
from roc_app.storage.project import open_project

ROLES = {"outcome": "y", "score": "s"}
KEYWORDS = {
    "where": ROLES | {"where": "age >= 25"},
    "derive": {"outcome": "y", "score": "ratio", "derive": {"ratio": "s / age"}},
    "exclude": ROLES | {"exclude": {"id": "P1"}},
    "stack": {"cases": "s", "controls": "age"},
    "join": {"outcome": "y", "score": "extra", "join": "more.csv", "on": "id"},
    "append": ROLES | {"append": "others.csv"},
    "widen": {"outcome": "y", "score": "early", "widen": {"visit": "s"}, "on": "id"},
    "one_row_per": ROLES | {"one_row_per": {"id": "last"}},
    "transpose": ROLES | {"transpose": True},
    "fill_down": ROLES | {"fill_down": "y"},
    "rename": {"outcome": "y", "score": "CRP", "rename": {"s": "CRP"}},
    "rename_levels": ROLES | {"rename_level": "y:1=Ill,0=Well", "positive": "Ill"},
    "unit": ROLES | {"unit": {"s": "mg/L"}},
    "row_noun": ROLES | {"row_is": "lesion"},
}
# These change no value, so reports use the new names and do not list the step.
ONLY_NAMES = {"rename", "rename_levels", "unit", "row_noun"}


def write_people(path, kind, first):
    numbers = range(first, first + 12)
    frame = pd.DataFrame(
        {
            "id": [f"P{n}" for n in numbers],
            "y": [n % 2 for n in numbers],
            "s": [n * 7 % 11 + 2.5 * (n % 2) for n in numbers],
            "age": [20 + n * 5 % 13 for n in numbers],
            "surname": [f"Name{n}" for n in numbers],
        }
    )
    if kind in ("widen", "one_row_per"):
        frame = pd.concat([frame.assign(visit="early"), frame.assign(visit="late", s=frame.s * 2)])
    if kind == "transpose":
        frame = frame.set_index("id").T.reset_index()
    frame.to_csv(path, index=False)


def as_json(capsys, *arguments):
    assert main(["analyze", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.kind)
def test_a_step_is_stated_validated_saved_copied_and_replayed(step, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, first in (("data.csv", 0), ("second.csv", 20), ("others.csv", 40)):
        write_people(name, step.kind, first)
    more = pd.DataFrame({"id": [f"P{n}" for n in range(40)], "extra": [n % 9 for n in range(40)]})
    more.assign(surname="Name").to_csv("more.csv", index=False)
    keywords = KEYWORDS[step.kind] | {"validate_file": "second.csv"}
    study = roc_app.analyze("data.csv", **keywords)
    results = study.to_dict()

    if step.kind in ONLY_NAMES:
        assert "steps" not in results
    else:
        (stated,) = results["steps"]
        assert stated["kind"] == step.kind
        replayed = [one["kind"] for one in results.get("validation_steps", [])]
        assert replayed == ([] if step.kind == "append" else [step.kind])
        assert stated["excluded"] == results["markers"][0]["excluded"]
        (applied,) = study._findings.analysis.table.applied
        assert re.search(r" (was|were) ", applied.narrative)
        assert applied.narrative in study.paper()
        assert f"1. {stated['description']}" in study.summary()

    study.save("study.rocproj")
    project = open_project(tmp_path / "study.rocproj")
    assert as_json(capsys, "study.rocproj") == results
    if not step.needs_every_column:
        held = [project.data.as_read, *(held.table for held in project.file.further.values())]
        assert not any(table.has(["surname"]) for table in held)

    given, _ = open_with_choices(Path("data.csv"), as_given(keywords, OPTIONS.values()))
    assert as_json(capsys, "data.csv", *as_arguments(given)) == results

    write_people("data.csv", step.kind, 1)
    again = as_json(capsys, "study.rocproj", "--data", "data.csv")
    assert again == roc_app.analyze("data.csv", **keywords).to_dict() != results
