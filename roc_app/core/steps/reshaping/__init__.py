"""Steps that change the table's shape, or bring in another file."""

from roc_app.core.steps.stack import Stack
from roc_app.core.steps.step import Step

STEPS: tuple[type[Step], ...] = (Stack,)
