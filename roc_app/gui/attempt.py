"""What a worker makes of a study: its analysis, or the problem that stands in the way."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from roc_app.core.analysis import which_score
from roc_app.core.findings import Findings
from roc_app.core.guess import carry_over, guess
from roc_app.core.notices import Notice
from roc_app.core.spec import Spec
from roc_app.core.study import Study, open_data
from roc_app.data.levels import Levels, read_levels
from roc_app.data.options import ReadOptions, Source
from roc_app.errors import InputError
from roc_app.features import FEATURES
from roc_app.progress import Progress
from roc_app.storage.project import is_project, open_project
from roc_app.storage.reconnecting import reconnect


@dataclass(frozen=True, eq=False)
class Attempt:
    study: Study
    assumed: str = ""
    levels: Levels | None = None
    findings: Findings | None = None
    notices: list[Notice] = field(default_factory=list)
    problem: InputError | None = None


def open_any(
    source: Source, spec: Spec | None, options: ReadOptions, progress: Progress
) -> tuple[Study, str]:
    """A project or a data file, with whichever of the given choices fit it."""
    if isinstance(source, Path) and is_project(source):
        study = reconnect(open_project(source), progress)
        return (study.with_spec(spec, progress) if spec else study), ""
    study = open_data(
        source, spec.reading if spec else options, spec.columns if spec else (), progress
    )
    fitted, assumed = carry_over(spec or study.spec, study.table)
    return replace(study, spec=fitted), assumed


def attempt(
    study: Study, previous: Attempt | None, progress: Progress, assumed: str = ""
) -> Attempt:
    levels = None
    try:
        table = study.table
        if not study.choices_fit:
            # First, so that the choices fit even if the validation file cannot be read.
            spec, assumed = carry_over(study.spec, table)
            spec = replace(spec, reading=study.spec.reading)
            study, previous = replace(study, spec=spec, choices_fit=True), None
        study = study.with_spec(study.spec, progress)
        if study.table.columns is not table.columns:
            spec, assumed = carry_over(study.spec, study.table)
            study = replace(study, spec=spec)
        elif previous and study.spec.outcome != previous.study.spec.outcome and study.spec.outcome:
            spec, assumed = guess(study.table, study.spec)
            study = replace(study, spec=spec)
        spec = study.spec
        if spec.outcome is not None:
            same = previous and (previous.study.table, previous.study.spec.outcome) == (
                study.table,
                spec.outcome,
            )
            levels = previous.levels if previous and same else None
            levels = levels or read_levels(study.table, study.table.column(spec.outcome))
        findings = Findings.of(study, FEATURES, previous.findings if previous else None, progress)
        if not spec.scores:
            raise which_score(findings.analysis)
        return Attempt(study, assumed, levels, findings, findings.notices())
    except InputError as error:
        return Attempt(study, assumed, levels, problem=error.with_traceback(None))
