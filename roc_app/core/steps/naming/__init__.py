"""Steps that say what things are called."""

from roc_app.core.steps.step import Step

STEPS: tuple[type[Step], ...] = ()
