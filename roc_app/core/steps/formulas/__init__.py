"""Steps that choose rows, or work out a column. docs/formulas.md describes the language."""

from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.step import Step

STEPS: tuple[type[Step], ...] = (Where, Derive, Exclude)
