"""The commands that need no window."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from roc_app.cli.parser import JSON, OUT
from roc_app.cli.progress_bar import is_on_terminal, progress_bar
from roc_app.command import saving
from roc_app.command.choices import open_with_choices, with_every_column
from roc_app.command.given import Given
from roc_app.command.streams import notify, show
from roc_app.core import wording
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.features import FEATURES, needs_every_column
from roc_app.output.as_json import as_json
from roc_app.output.export import check_extension
from roc_app.output.plain_text import as_text
from roc_app.stats.estimate import Status
from roc_app.storage.project import is_project


def run_analyze(file: Path, given: Given) -> None:
    render = _as_json_text if JSON in given else as_text
    show(render(_analyze(_open(file, given), render)))


def _as_json_text(findings: Findings) -> str:
    return json.dumps(as_json(findings), indent=2, allow_nan=False)


def run_report(file: Path, given: Given) -> None:
    path = Path(given[OUT][0])
    # Before the file is read, which may take a while.
    check_extension(path)
    analyze = partial(_analyze, output=as_text if saving.has_results(path, given) else None)
    with progress_bar("Saving") as progress:
        project = saving.save(_open(file, given), path, given, analyze, notify, progress)
    notify(f"Saved {path}. {project.file.contents}" if is_project(path) else f"Saved {path}.")


def _open(file: Path, given: Given) -> Project:
    project, assumed = open_with_choices(file, given)
    notify(assumed.sentence)
    return with_every_column(project, notify) if needs_every_column(project.spec) else project


def _analyze(project: Project, output: Callable[[Findings], str] | None) -> Findings:
    """`output` tells which bootstraps will be wanted, so that one bar can span them all."""
    with progress_bar("Calculating") as progress:
        findings = Findings.of(project, FEATURES, progress=progress)
    if output and is_on_terminal():
        with progress_bar("Resampling") as progress:
            findings.resample_for(output, progress)
    for notice in findings.notices():
        options = " or ".join(offer.option for offer in notice.offers)
        notify(f"{notice.text} Use {options}." if options else notice.text)
    for side in findings.each_sample:
        for marker in (marker for marker in side.analysis.markers if marker.excluded):
            reasons = " | ".join(wording.accounting(marker))
            notify(f"Left out for “{marker.name}”{wording.in_data(side.analysis)}: {reasons}")
    if findings.status(*findings.analysis.all_markers) is Status.ON_REQUEST:
        notify(
            "The data are large, so resampling waits to be asked for. For every bootstrap "
            "interval, add --resampling always."
        )
    return findings
