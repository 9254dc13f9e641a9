"""Steps that change the table's shape, or bring in another file."""

from roc_app.core.steps.reshaping.append import Append
from roc_app.core.steps.reshaping.fill_down import FillDown
from roc_app.core.steps.reshaping.join import Join
from roc_app.core.steps.reshaping.one_row_per import OneRowPer
from roc_app.core.steps.reshaping.stack import Stack
from roc_app.core.steps.reshaping.transpose import Transpose
from roc_app.core.steps.reshaping.widen import Widen
from roc_app.core.steps.step import Step

__all__ = ["STEPS", "Append", "FillDown", "Join", "OneRowPer", "Stack", "Transpose", "Widen"]

STEPS: tuple[type[Step], ...] = (Stack, Join, Append, Widen, OneRowPer, Transpose, FillDown)
# Before steps of these kinds, a row is something else than the study counts, such as one visit.
REGROUPING = {OneRowPer.kind, Stack.kind, Transpose.kind, Widen.kind}
