"""Older projects and recovery files, brought up to today's format one version at a time.

A step is a pure function from JSON to JSON. It uses none of the app's classes, as those change.
To change the format, raise VERSION and add a step to each of the two tables at the end.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from roc_app.errors import InputError

FORMAT, VERSION = "roc-workbench-project", 2
Json = dict[str, Any]
Step = Callable[[Json], Json]


def migrate_project(project: Json) -> Json:
    if project["format"] != FORMAT:
        raise ValueError(project["format"])
    return _migrate(project, _PROJECT_STEPS)


def migrate_recovery(recovery: Json) -> Json:
    # The first recovery files did not state their version.
    return _migrate({"version": 1} | recovery, _RECOVERY_STEPS)


def _migrate(saved: Json, steps: dict[int, Step]) -> Json:
    if saved["version"] > VERSION:
        raise InputError("A newer version of ROC Workbench saved it. Update the app to open it.")
    for version in range(saved["version"], VERSION):
        saved = steps[version](saved) | {"version": version + 1}
    return saved


def _spec_1_to_2(old: Json) -> Json:
    """Each member of a union says which it is, and the features' options are kept together."""
    spec = deepcopy(old)
    for score in spec.get("scores", []):
        if "cutoff" in score:
            score["cutoff"]["kind"] = "value" if "text" in score["cutoff"] else "rule"
    if validation := spec.get("validation"):
        validation["kind"] = "file" if "path" in validation else "rows"
    # Version 1 left a predictor's <LOD out of the model without asking.
    if spec.get("predictors"):
        spec["beyond_limit"] = "omit"
    same_name = ("screened", "group", "bands", "at_specificity", "at_sensitivity", "reference")
    options = {name: spec.pop(name, None) for name in (*same_name, "margin")}
    options["class"] = spec.pop("classes", None)
    if span := spec.pop("partial", None):
        options[f"partial_{span['axis']}"] = [span["low"], span.get("high", 1)]
    spec["options"] = {name: value for name, value in options.items() if value is not None}
    return spec


def _project_1_to_2(old: Json) -> Json:
    """A table's file is looked for beside the project, and the validation file loses its folder."""
    tables = [
        table
        | {
            "path": None if table["name"] == "Pasted data" else table["name"],
            "has_all_columns": False,
        }
        for table in old["tables"]
    ]
    spec = _spec_1_to_2(old["spec"])
    if spec.get("validation") and spec["validation"]["kind"] == "file":
        spec["validation"]["path"] = tables[1]["name"]
    return old | {"spec": spec, "tables": tables, "keep": None}


def _recovery_1_to_2(old: Json) -> Json:
    """The one source becomes a project or a data file."""
    is_project = old["source"].lower().endswith(".rocproj")
    return {
        "project" if is_project else "data": old["source"],
        "spec": _spec_1_to_2(old["spec"]),
        "figure": old["figure"],
    }


# By the version that they start from.
_PROJECT_STEPS: dict[int, Step] = {1: _project_1_to_2}
_RECOVERY_STEPS: dict[int, Step] = {1: _recovery_1_to_2}
