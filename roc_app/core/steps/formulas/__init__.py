"""Steps that choose rows, or work out a column."""

from roc_app.core.steps.step import Step

STEPS: tuple[type[Step], ...] = ()
