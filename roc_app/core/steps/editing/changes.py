"""Adding, changing, removing and moving a project's steps."""

from dataclasses import replace

from roc_app.core.project import Project
from roc_app.core.steps.formulas.steps import Derive
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.core.steps.step import Step


def with_step_at(project: Project, position: int, step: Step) -> Project:
    """In place of the step at this position, or after the last."""
    if position < len(project.steps):
        project = _following(project, position, step)
    steps = list(project.steps)
    steps[position : position + 1] = [step]
    return project.with_steps(steps)


def without_step(project: Project, position: int) -> Project:
    steps = list(project.steps)
    del steps[position]
    return project.with_steps(steps)


def with_step_moved(project: Project, position: int, target: int) -> Project:
    steps = list(project.steps)
    steps.insert(target, steps.pop(position))
    return project.with_steps(steps)


def _following(project: Project, position: int, new: Step) -> Project:
    """With the later steps and the analyses brought into line with a step that was edited."""
    old = project.steps[position]
    if isinstance(old, Derive) and isinstance(new, Derive):
        return _with_column_renamed(project, position, old.name, new.name)
    if isinstance(old, Stack) and old != new:
        # The levels are the names of the stacked columns, so they change with those.
        return project.with_spec(replace(project.spec, positive=(), negative=()))
    return project


def _with_column_renamed(project: Project, position: int, old: str, new: str) -> Project:
    def rename(name: str) -> str:
        return new if name == old else name

    later = (step.with_columns(rename) for step in project.steps[position + 1 :])
    return replace(
        project,
        steps=(*project.steps[: position + 1], *later),
        analyses=tuple(
            one.following(one.spec.with_columns(rename), rename) for one in project.analyses
        ),
        names=tuple((rename(name), label) for name, label in project.names),
    )
