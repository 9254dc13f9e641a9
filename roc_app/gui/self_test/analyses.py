"""An analysis as the command line makes it."""

import shlex
from collections import defaultdict
from pathlib import Path
from typing import Any

from roc_app.command.choices import OPTIONS, open_with_choices
from roc_app.core.findings import Findings
from roc_app.core.options import Option
from roc_app.core.project import Project
from roc_app.features import FEATURES


def analyzed(file: Path, options: str = "") -> tuple[Project, Findings]:
    """`options` are such as "outcome=ill score='gene score' fit"."""
    given: dict[Option[Any], list[str]] = defaultdict(list)
    for word in shlex.split(options):
        name, _, value = word.partition("=")
        given[OPTIONS[name]].append(value)
    project, _assumed = open_with_choices(file, dict(given))
    return project, Findings.of(project, FEATURES)


def first_auc(file: Path, options: str = "") -> float | None:
    _project, findings = analyzed(file, options)
    auc = findings.analysis.markers[0].result.auc.value
    return None if auc is None else round(auc, 4)
