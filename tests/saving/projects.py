"""Looking into project files."""

import json
import zipfile
from pathlib import Path

VERSION1 = Path(__file__).parent / "files" / "version1"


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


def rewritten(project, change):
    parts, manifest = parts_of(project), manifest_of(project)
    change(manifest)
    with zipfile.ZipFile(project, "w") as new:
        for name, content in (parts | {"project.json": json.dumps(manifest)}).items():
            new.writestr(name, content)
    return project
