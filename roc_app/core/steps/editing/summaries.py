"""The line that tells what a step would do."""

from roc_app.core.project import Project
from roc_app.core.steps.editing.effects import size_of
from roc_app.core.steps.step import Step
from roc_app.data.table import Table


def summary_of(step: Step, before: Table, tried: Project) -> str:
    return f"Turns {size_of(before)} into {size_of(tried.table)}"
