"""Looking into project files."""

import json
import zipfile
from pathlib import Path

VERSION1 = Path(__file__).parent / "files" / "version1"
VERSION2 = VERSION1.with_name("version2")


def parts_of(project):
    with zipfile.ZipFile(project) as package:
        return {name: package.read(name) for name in package.namelist()}


def manifest_of(project):
    return json.loads(parts_of(project)["project.json"])


def every_byte(project):
    return project.read_bytes() + b"".join(parts_of(project).values())


def held_columns(project):
    """The names in each table."""
    tables = manifest_of(project)["tables"]
    return [[column["name"] for column in table["columns"]] for table in tables]


def key_numbers(results):
    numbers = []
    for marker in results["markers"]:
        groups = marker.get("groups") or []
        for part in filter(None, (marker, marker.get("validation"), *groups)):
            numbers += [part["auc"][key] for key in ("value", "low", "high")]
            numbers += [part["cutoff"][key] for key in ("value", "tp", "fp", "fn", "tn")]
            numbers += [part["cutoff"]["ppv"]["value"], part["average_precision"]["low"]]
    numbers += [pair["p"] for pair in results.get("comparisons") or []]
    if classes := results.get("multiclass"):
        numbers.append(classes["hand_till_auc"]["value"])
    return numbers


def rewritten(project, change):
    parts, manifest = parts_of(project), manifest_of(project)
    change(manifest)
    with zipfile.ZipFile(project, "w") as new:
        for name, content in (parts | {"project.json": json.dumps(manifest)}).items():
            new.writestr(name, content)
    return project
