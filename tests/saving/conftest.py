import json

import pytest

from roc_app.cli import main
from tests.support import PAD


@pytest.fixture
def report(tmp_path, capsys):
    """Runs `roc-app report`, and returns the path that it wrote."""

    def run(name, *arguments, file=PAD, choices=("--outcome", "PAD", "--score", "risk"), status=0):
        words = [
            "report",
            file,
            *choices,
            *arguments,
            "--replicates",
            "100",
            "--out",
            tmp_path / name,
        ]
        assert main([str(word) for word in words]) == status, capsys.readouterr().err
        return tmp_path / name

    return run


@pytest.fixture
def results(capsys):
    """Runs `roc-app analyze --json`."""

    def run(*arguments):
        capsys.readouterr()
        assert main(["analyze", *map(str, arguments), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run
