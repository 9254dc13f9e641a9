"""pyproject.toml declares each library that is imported."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OWN = {"roc_app", "tests", "benchmarks", "docs"}


def normalized(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_by(files):
    modules = []
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.append(node.module)
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - OWN


def undeclared(modules, requirements):
    declared = set(map(normalized, requirements))
    providers = packages_distributions()
    return {
        module
        for module in modules
        if declared.isdisjoint(map(normalized, providers.get(module, ())))
    }


def test_the_app_imports_only_what_is_declared():
    modules = imported_by((ROOT / "roc_app").rglob("*.py"))
    assert undeclared(modules, PROJECT["dependencies"]) == set()
    without_pillow = [one for one in PROJECT["dependencies"] if normalized(one) != "pillow"]
    assert undeclared(modules, without_pillow) == {"PIL"}


def test_the_tests_import_only_what_is_declared():
    # The scripts in tests/reference are run by hand, with other tools.
    files = (file for file in (ROOT / "tests").rglob("*.py") if file.parent.name != "reference")
    declared = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]
    assert undeclared(imported_by(files), declared) == set()


def test_each_dependency_has_a_lower_bound():
    assert [one for one in PROJECT["dependencies"] if not re.match(r"[\w.-]+>=\d", one)] == []
