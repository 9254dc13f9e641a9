"""Adding, changing, removing and moving a project's steps."""

from dataclasses import replace

from roc_app.core.project import Project
from roc_app.core.steps.stack import Stack
from roc_app.core.steps.step import Step


def with_step_at(project: Project, position: int, step: Step) -> Project:
    """In place of the step at this position, or after the last."""
    steps = list(project.steps)
    if position < len(steps):
        project = _following(project, steps[position], step)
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


def _following(project: Project, old: Step, new: Step) -> Project:
    """With the analyses' choices brought into line with a step that was edited."""
    if isinstance(old, Stack) and old != new:
        # The levels are the names of the stacked columns, so they change with those.
        return project.with_spec(replace(project.spec, positive=(), negative=()))
    return project
