"""A measurement that was chosen as the outcome or as subgroups has to be split first."""

from dataclasses import dataclass

from roc_app.core.project import Project
from roc_app.core.steps.editing.values import Holds, sample_of, what_it_holds
from roc_app.data.table import Table
from roc_app.data.words import is_missing
from roc_app.errors import InputError, Question

# Numbers that take no more values than this may well be grades or codes.
MOST_GRADES = 10
# The choices that an outcome with too many levels leaves open.
_ABOUT_LEVELS = (None, "outcome", "positive", "negative")


@dataclass(frozen=True)
class ToSplit:
    column: str
    # "outcome" or "group".
    role: str

    @property
    def question(self) -> str:
        need = "an outcome needs two classes" if self.role == "outcome" else "subgroups need a few"
        return f"“{self.column}” is a number with many values, and {need}. Where does it split?"


def is_measurement(table: Table, name: str | None) -> bool:
    """It reads only a sample, so it is instant."""
    column = None if name is None else table.find(name)
    if column is None or what_it_holds(column) is not Holds.NUMBERS:
        return False
    cells = [cell for cell in sample_of(column) if not is_missing(cell)]
    different = len(set(cells))
    # Even in a small table, grades repeat.
    return different > MOST_GRADES or different == len(cells)


def needing_a_split(project: Project, problem: InputError) -> ToSplit | None:
    from roc_app.features.subgroups import GROUP

    if isinstance(problem, Question) and problem.choice is None:
        # It is about the table's shape or cells, and comes first.
        return None
    spec = project.spec
    is_undecided = not (spec.positive and spec.negative) and problem.choice in _ABOUT_LEVELS
    if spec.outcome and is_undecided and is_measurement(project.table, spec.outcome):
        return ToSplit(spec.outcome, "outcome")
    group = spec.get(GROUP)
    if group and problem.choice in (None, "group") and is_measurement(project.table, group):
        return ToSplit(group, "group")
    return None
