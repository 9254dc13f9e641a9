"""Every number in the JSON, against the oracle."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.outputs import cases
from tests.outputs.oracle.expected import expected
from tests.outputs.oracle.values import agrees


def leaves(data, path=()):
    if isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(item, (*path, key))
    else:
        yield path, data


@pytest.mark.parametrize("name", cases.CASES)
def test_every_number_is_the_oracles(name):
    known, faults = dict(leaves(expected(name))), []
    for path, value in leaves(cases.analyze_as_json(name)):
        if path in known and not agrees(known[path], value):
            faults.append(f"{path}: {value}, but the oracle has {known[path]}")
        elif path not in known and type(value) in (int, float):
            faults.append(f"{path}: {value}, which the oracle does not work out")
    assert not faults, "\n".join(faults)


def test_the_oracle_uses_nothing_of_the_app():
    program = "import sys, tests.outputs.oracle.expected; sys.exit('roc_app' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=True)
