"""What a worker makes of a project: its findings, or the problem that stands in the way."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from roc_app.core.analysis import Analysis
from roc_app.core.assumptions import Assumptions
from roc_app.core.findings import Findings
from roc_app.core.guess import carry_over, guess
from roc_app.core.notices import Notice
from roc_app.core.project import Project
from roc_app.core.steps.editing.effects import as_far_as_it_goes
from roc_app.data.levels import Levels, read_levels
from roc_app.errors import InputError, Question
from roc_app.gui.state.splitting import ToSplit, needing_a_split
from roc_app.progress import Progress

# The choices whose message is a question as it stands.
_ASKED_AS_WORDED = ("positive", "negative", "order", "decimal", "beyond_limit")


@dataclass(frozen=True, eq=False)
class Calculation:
    # With its tables prepared, and its plain gaps filled.
    project: Project
    # All that was assumed since the file was opened, whether or not it still holds.
    assumed: Assumptions = field(default_factory=Assumptions)
    # The outcome's.
    levels: Levels | None = None
    findings: Findings | None = None
    notices: list[Notice] = field(default_factory=list)
    problem: InputError | None = None
    # A measurement that was chosen to sort rows into classes.
    to_split: ToSplit | None = None
    # Whether some row has one of the scores, and lacks another.
    scores_lack_different_rows: bool = False

    @property
    def broken_step(self) -> int | None:
        """The position of the step that could not be applied."""
        applied = len(self.project.data.stages)
        is_broken = self.problem and not self.is_unread and applied < len(self.project.steps)
        return applied if is_broken else None

    @property
    def is_unread(self) -> bool:
        """Whether the file could not be read as the project asks."""
        return (
            self.problem is not None and self.project.data.as_read.options != self.project.reading
        )

    @property
    def question(self) -> str | None:
        """The problem in plain words, where it is only a choice that is still open."""
        if self.problem is None:
            return None
        if self.to_split is not None:
            return self.to_split.question
        if self.problem.choice == "outcome" and self.project.spec.outcome is None:
            return "Which column says who truly has the condition?"
        if self.problem.choice == "score" and not self.project.spec.scores:
            return "Which column is the score?"
        is_asked = isinstance(self.problem, Question) or self.problem.choice in _ASKED_AS_WORDED
        return str(self.problem) if is_asked else None

    def reused_for(self, project: Project) -> "Calculation | None":
        """The same results, if the project differs at most by its terms and by given cutoffs."""
        if self.findings is None or not project.analysis.fits_data:
            return None
        if not project.has_same_data(self.project):
            return None
        if project.terms != self.findings.terms:
            findings = replace(self.findings, terms=project.terms)
            return replace(self, findings=findings, notices=findings.notices()).reused_for(project)
        if project.spec == self.project.spec and project.spec.colours == self.project.spec.colours:
            return replace(self, project=project)
        try:
            moved = self.findings.analysis.moved(project.spec)
        except InputError:
            return None
        if moved is None:
            return None
        return replace(self, project=project, findings=replace(self.findings, analysis=moved))


def calculate(
    project: Project, previous: Calculation | None, progress: Progress, assumed: Assumptions
) -> Calculation:
    """Whatever still holds is taken from `previous`."""
    # Not at the top, or the start screen would wait for every feature.
    from roc_app.features import FEATURES

    try:
        # The data come first, so that the choices fit even if a validation file cannot be read.
        project = project.with_data_prepared(progress)
    except InputError as error:
        problem = error.with_traceback(None)
        return Calculation(_partly_prepared(project, progress), assumed, problem=problem)
    levels = None
    try:
        project, newly_assumed = _fitted(project, previous)
        assumed = newly_assumed.after(assumed)
        project = project.prepared(progress)
        levels = _outcome_levels(project, previous)
        findings = Findings.of(project, FEATURES, previous.findings if previous else None, progress)
        if not project.spec.scores:
            raise findings.analysis.which_score()
        differ = _lack_different_rows(findings.analysis)
        notices = findings.notices()
        return Calculation(
            project, assumed, levels, findings, notices, scores_lack_different_rows=differ
        )
    except InputError as error:
        problem = error.with_traceback(None)
        to_split = needing_a_split(project, problem)
        return Calculation(project, assumed, levels, problem=problem, to_split=to_split)


def _lack_different_rows(analysis: Analysis) -> bool:
    for sample in filter(None, (analysis.development, analysis.validation)):
        first, *others = sample.markers
        for other in others:
            any_lacks = first.result.excluded or other.result.excluded
            if any_lacks and (np.isnan(first.values) != np.isnan(other.values)).any():
                return True
    return False


def _partly_prepared(project: Project, progress: Progress) -> Project:
    """With its table as the first step that fails finds it."""
    if project.steps:
        with suppress(InputError):
            return replace(as_far_as_it_goes(project, progress)[0], steps=project.steps)
    return project


def _fitted(project: Project, previous: Calculation | None) -> tuple[Project, Assumptions]:
    """With choices that fit new data, or a new outcome, and what was assumed."""
    spec = project.spec
    if not project.analysis.fits_data:
        spec, assumed = carry_over(spec, project.table, project.steps)
    elif previous and spec.outcome and spec.outcome != previous.project.spec.outcome:
        spec, assumed = guess(project.table, spec, project.steps)
    else:
        return project, Assumptions()
    return project.with_analysis(spec=spec, fits_data=True), assumed


def _outcome_levels(project: Project, previous: Calculation | None) -> Levels | None:
    outcome = project.spec.outcome
    if outcome is None:
        return None
    if previous and previous.levels and previous.project.table is project.table:
        is_same_outcome = previous.project.spec.outcome == outcome
        if is_same_outcome:
            return previous.levels
    return read_levels(project.table, project.table.column(outcome))
