"""Every kind of step that prepares a table. docs/projects.md says how to add one."""

from roc_app.core.steps import formulas, naming, reshaping
from roc_app.core.steps.step import Step

STEPS: tuple[type[Step], ...] = (*formulas.STEPS, *reshaping.STEPS, *naming.STEPS)
