"""Older projects and recovery files, brought up to today's format one version at a time.

A migration is a pure function from JSON to JSON. It uses none of the app's classes, as those
change. To change the format, raise VERSION and add one to each of the two tables at the end.
"""

import re
import unicodedata
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
import pyarrow as pa

from roc_app.errors import InputError

FORMAT, VERSION = "roc-workbench-project", 2
Json = dict[str, Any]
Migration = Callable[[Json], Json]
_PLAIN_NUMBER = re.compile(r"^-?[\d.,]+$")
_POWER_AS_UNIT = re.compile(
    r"\d ?[xX×*·⋅]10(?:\^|\*\*|[eE]|(?=[⁻⁰¹²³⁴-⁹]))([-−⁻]?[\d⁰¹²³⁴-⁹]{1,3})$"
)


def migrate_project(project: Json, read_data: Callable[[], Any]) -> Json:
    """`read_data` gives the Arrow table of the data's cells, as they were saved."""
    if project["format"] != FORMAT:
        raise ValueError(project["format"])
    if project["version"] == 1:
        project = _with_powers_in_cutoffs(project, read_data())
    return _migrate(project, _PROJECT_MIGRATIONS)


def migrate_recovery(recovery: Json) -> Json:
    # The first recovery files did not state their version.
    return _migrate({"version": 1} | recovery, _RECOVERY_MIGRATIONS)


def _migrate(saved: Json, migrations: dict[int, Migration]) -> Json:
    if saved["version"] > VERSION:
        raise InputError("A newer version of ROC Workbench saved it. Update the app to open it.")
    for version in range(saved["version"], VERSION):
        saved = migrations[version](saved) | {"version": version + 1}
    return saved


def _with_powers_in_cutoffs(old: Json, cells: Any) -> Json:
    """Version 1 read 5.2x10^3 as 5.2 in the unit "x10^3", so its cutoff 5 is now 5e3."""
    project = deepcopy(old)
    positions = {column["name"]: i for i, column in enumerate(project["tables"][0]["columns"])}
    for score in project["spec"].get("scores", []):
        key = f"{positions.get(score['column'])}.text"
        if key not in cells.column_names or not (power := _power_of_ten(cells[key])):
            continue
        cutoff = score.get("cutoff", {})
        if cutoff.get("text"):
            cutoff["text"] = _PLAIN_NUMBER.sub(rf"\g<0>e{power}", cutoff["text"])
        score["zones"] = [_PLAIN_NUMBER.sub(rf"\g<0>e{power}", edge) for edge in score["zones"]]
    return project


def _power_of_ten(texts: Any) -> str:
    """Empty if there is none. Version 1 refused mixed units, so the first cells tell."""
    for text in texts.drop_null()[:100].to_pylist():
        if found := _POWER_AS_UNIT.search(text.strip()):
            return unicodedata.normalize("NFKC", found[1]).replace("−", "-")
    return ""


def _spec_1_to_2(old: Json) -> Json:
    """Each member of a union says which it is, and the features' options are kept together."""
    spec = deepcopy(old)
    for score in spec.get("scores", []):
        if "cutoff" in score:
            score["cutoff"]["kind"] = "value" if "text" in score["cutoff"] else "rule"
    _move_costs_to_analysis(spec)
    if validation := spec.get("validation"):
        validation["kind"] = "file" if "path" in validation else "rows"
    spec["modelling"] = {
        name: spec.pop(name) for name in ("categorical", "cross_validate") if name in spec
    }
    model_name = spec.pop("model_name", "Logistic model")
    if predictors := spec.pop("predictors", None):
        spec["models"] = [{"name": model_name, "predictors": predictors}]
        # Version 1 left a predictor's <LOD out of the model without asking.
        spec["modelling"]["beyond_limit"] = "omit"
    spec.setdefault("settings", {}).setdefault("auc_interval", "logit")
    same_name = ("screened", "group", "bands", "at_specificity", "at_sensitivity", "reference")
    options = {name: spec.pop(name, None) for name in (*same_name, "margin")}
    options["class"] = spec.pop("classes", None)
    if span := spec.pop("partial", None):
        options[f"partial_{span['axis']}"] = [span["low"], span.get("high", 1)]
    spec["options"] = {name: value for name, value in options.items() if value is not None}
    return spec


def _move_costs_to_analysis(spec: Json) -> None:
    """The first cost rule gives the analysis its costs. A rule with other costs keeps them."""
    for score in spec.get("scores", []):
        rule = score.get("cutoff", {})
        matrix = rule.pop("matrix", None)
        if rule.get("key") != "cost":
            continue
        costs = {"fp": 1, "fn": rule.pop("number", 1), "is_ratio": True}
        if matrix:
            costs = dict(zip(("tp", "fp", "fn", "tn"), matrix, strict=True))
        if spec.setdefault("costs", costs) != costs:
            rule["costs"] = costs


def _reading_1_to_2(old: Json) -> Json:
    """Stacking is no longer a way of reading."""
    reading = dict(old)
    was_stacked = bool(reading.pop("stacked", None))
    return reading | {"fills_merged": not was_stacked}


def _choices_1_to_2(old: Json) -> Json:
    """The one analysis is named Main. The reading and the names move out of it."""
    spec = _spec_1_to_2(old["spec"])
    figure = deepcopy(old["figure"])
    reading = spec.pop("reading", {})
    names = figure.get("look", {}).pop("names", [])
    if validation_reading := (spec.get("validation") or {}).get("reading"):
        spec["validation"]["reading"] = _reading_1_to_2(validation_reading)
    scores = [score["column"] for score in spec.get("scores", [])]
    active = old.get("active", 0)
    selected = scores[active] if active in range(len(scores)) else ""
    stacked = reading.get("stacked")
    return {
        "reading": _reading_1_to_2(reading),
        "steps": [_stack_step(stacked, spec.get("positive", []))] if stacked else [],
        "names": names,
        "analyses": [
            {"name": "Main", "spec": spec, "figures": {"specs": [figure]}, "selected": selected}
        ],
    }


def _stack_step(columns: list[str], positive: list[str]) -> Json:
    """The columns keep their order, and so do the rows."""
    sides = [name in positive for name in columns]
    cases = next((count for count, side in enumerate(sides) if side != sides[0]), 1)
    return {"kind": "stack", "cases": columns[:cases], "controls": columns[cases:]}


def _table_1_to_2(old: Json) -> Json:
    """Its file is looked for beside the project. A stacked one is described as it was before."""
    table = old | {
        "path": None if old["name"] == "Pasted data" else old["name"],
        "has_all_columns": False,
        "options": _reading_1_to_2(old["options"]),
        "found": _reading_1_to_2(old["found"]),
    }
    if stacked := old["found"].get("stacked"):
        _, values = old["columns"]
        table["columns"] = [values | {"name": name} for name in stacked]
        table["description"] = old["description"][:-1]
    return table


def _project_1_to_2(old: Json) -> Json:
    """The validation file loses its folder."""
    tables = [_table_1_to_2(table) for table in old["tables"]]
    spec = deepcopy(old["spec"])
    # The stacked columns may have been given by position, which the table has resolved.
    spec.setdefault("reading", {})["stacked"] = old["tables"][0]["found"].get("stacked")
    choices = _choices_1_to_2(old | {"spec": spec})
    # Version 1 asked nothing about these columns, and their results must still open.
    settled = [column["name"] for column in old["tables"][0]["columns"]]
    choices["reading"]["as_is"] = tables[0]["options"]["as_is"] = settled
    validation = choices["analyses"][0]["spec"].get("validation")
    if validation and validation["kind"] == "file":
        validation["path"] = tables[1]["name"]
        tables[1]["used_as"] = {key: validation[key] for key in validation if key != "kind"}
    others = {key: old[key] for key in old if key not in ("spec", "figure", "active")}
    return others | {"choices": choices, "tables": tables, "keep": None}


def migrate_cells(project: Json, position: int, cells: Any) -> Any:
    """The Arrow table at this position. `project` is the JSON as it was saved."""
    if project["version"] == 1 and (names := project["tables"][position]["found"].get("stacked")):
        return _unstacked_cells(cells, names)
    return cells


def _unstacked_cells(cells: Any, names: list[str]) -> Any:
    """Version 1 held a column of groups and one of scores. Now each group has its column back."""
    rows, places = np.unique(np.asarray(cells["row"]), return_inverse=True)
    groups = np.asarray(cells["0.text"].combine_chunks().to_numpy(zero_copy_only=False))
    arrays = {"row": rows}
    for index, name in enumerate(names):
        members = np.flatnonzero(groups == name)
        taken = np.full(len(rows), -1)
        taken[places[members]] = members
        for part in ("text", "number"):
            arrays[f"{index}.{part}"] = cells[f"1.{part}"].take(pa.array(taken, mask=taken < 0))
    return pa.table(arrays)


def _recovery_1_to_2(old: Json) -> Json:
    """The one source becomes a project or a data file."""
    is_project = old["source"].lower().endswith(".rocproj")
    return {"project" if is_project else "data": old["source"], "choices": _choices_1_to_2(old)}


# By the version that they start from.
_PROJECT_MIGRATIONS: dict[int, Migration] = {1: _project_1_to_2}
_RECOVERY_MIGRATIONS: dict[int, Migration] = {1: _recovery_1_to_2}
