"""Compares an output with its saved copy. With UPDATE_SNAPSHOTS=1 it saves the copy instead."""

import difflib
import json
import math
import os
import re
from datetime import date
from pathlib import Path

from roc_app import __version__
from tests.outputs.reading import Table

FOLDER = Path(__file__).parent / "snapshots"
# Of a longer table only the ends are kept. The tests of numbers read every row.
LONG_TABLE, ROWS_AT_EACH_END = 20, 4
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-\d+)?")


def assert_snapshot(name, text):
    path = FOLDER / name
    text = text.replace(__version__, "<version>").replace(date.today().isoformat(), "<today>")
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    saved = path.read_text(encoding="utf-8")
    changes = difflib.unified_diff(
        saved.splitlines(), text.splitlines(), "saved", "now", lineterm=""
    )
    message = "\n".join([f"{name} differs; UPDATE_SNAPSHOTS=1 accepts it.", *changes])
    assert _same_but_for_noise(saved, text), message


def _same_but_for_noise(saved, text):
    """Noise can still tip the eighth digit of a number, or turn 0 into 1e-17."""
    if NUMBER.split(saved) != NUMBER.split(text):
        return False
    return all(
        old == new
        or (
            max(len(old), len(new)) > 9
            and math.isclose(float(old), float(new), rel_tol=2e-7, abs_tol=1e-14)
        )
        for old, new in zip(NUMBER.findall(saved), NUMBER.findall(text), strict=True)
    )


def blocks_as_text(blocks):
    lines = []
    for block in filter(None, blocks):
        if isinstance(block, Table):
            lines += _table_lines(block)
        elif block.startswith("# "):
            lines += ["", block]
        else:
            lines.append(block)
    return "\n".join(lines).strip() + "\n"


def _table_lines(table):
    lines = [("  | " + " | ".join(map(_cell_text, row))).rstrip(" |") for row in table.rows]
    if len(lines) <= LONG_TABLE or not _is_listing(table):
        return lines
    hidden = len(lines) - 1 - 2 * ROWS_AT_EACH_END
    return [*lines[: 1 + ROWS_AT_EACH_END], f"  ({hidden} rows)", *lines[-ROWS_AT_EACH_END:]]


def _is_listing(table):
    """Whether it has a row for each cutoff or person, and not one for each result."""
    return len({row[0] for row in table.rows}) == len(table.rows)


def _cell_text(cell):
    return str(_rounded(cell)).replace("\n", " / ")


def _rounded(value):
    """Without the last digits, which differ between machines."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.8g}")
    return value


def json_as_text(data, indent=""):
    """JSON with each innermost object or list on one line."""
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list) else []
    if not any(isinstance(item, dict | list) for item in items):
        return json.dumps(_rounded(data), ensure_ascii=False)
    inner = indent + "  "
    if isinstance(data, dict):
        lines = [f'{inner}"{key}": {json_as_text(item, inner)}' for key, item in data.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    lines = [inner + json_as_text(item, inner) for item in data]
    return "[\n" + ",\n".join(lines) + f"\n{indent}]"
