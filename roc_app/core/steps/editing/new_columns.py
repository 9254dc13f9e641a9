"""A name for a column that a formula works out."""

from roc_app.core.steps.editing.conditions import Comparison, Condition, conditions_in
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tree import Call, Name, Node, Operation, Word
from roc_app.data.table import Table
from roc_app.data.words import fold

LONGEST_NAME = 60
_UNNAMED = "New column"
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


def proposed_name(tree: Node, table: Table) -> str:
    """One that the table does not have yet."""
    stem = _in_words(tree)
    if len(stem) > LONGEST_NAME:
        stem = _UNNAMED
    taken = set(map(fold, table.names))
    name = stem
    number = 1
    while fold(name) in taken:
        number += 1
        name = f"{stem} ({number})"
    return name


def _in_words(tree: Node) -> str:
    match tree:
        case Operation("/", Name(top), Name(bottom)):
            return f"{top} / {bottom}"
        case Operation("-", Name(first), Name(second)):
            return f"{first} − {second}"
        case Call("bands", (Name(column), *_)):
            return f"{column} band"
        case Call("log" | "ln", (Name(column),)):
            return f"ln {column}"
        case Call("log2" | "log10" as function, (Name(column),)):
            return f"{function} {column}"
    if conditions := conditions_in(tree):
        return f" {conditions.joiner} ".join(map(_condition_in_words, conditions.lines))
    return _UNNAMED


def _condition_in_words(line: Condition) -> str:
    sign = line.comparison.value
    if line.limit is not None:
        limit = line.limit.text if isinstance(line.limit, Word) else as_text(line.limit)
        return f"{line.column} {_SIGNS.get(sign, sign)} {limit}"
    if line.comparison.takes_words:
        verb = "is" if line.comparison is Comparison.AMONG else "is not"
        return f"{line.column} {verb} {' or '.join(line.words)}"
    return f"{line.column} {sign}"
