"""Every kind of step that prepares a table. docs/projects.md says how to add one."""

from roc_app.core.steps.stack import Stack
from roc_app.core.steps.step import Step

STEPS: tuple[type[Step], ...] = (Stack,)
