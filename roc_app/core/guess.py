"""The choices that a table makes plain, and those of the user's that still fit it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from roc_app.core.identifiers import is_identifier, spaced
from roc_app.core.spec import OTHERS, Score, Spec
from roc_app.core.steps.step import Step
from roc_app.data.levels import Levels, read_levels
from roc_app.data.numbers import looks_like_number
from roc_app.data.table import Column, Table
from roc_app.data.words import fold, is_missing, level_key, quoted
from roc_app.errors import InputError

SAMPLE_ROWS = 60
# A guess looks at this many columns from each end of a wide table.
EDGE_COLUMNS = 40
_OUTCOME = re.compile(
    r"\b(outcome|status|disease|diagnosis|dx|class|label|target|event|truth|true|actual|case|gold"
    r"|reference|response|y|befund|diagnose)\b"
)
_NO_OUTCOME = re.compile(r"\b(sex|gender|male|female|site|cent(er|re)|split|set|cohort)\b")
_SCORE = re.compile(r"score|prob|risk|pred")
_RISING = (
    "none|no|never|negative|neg|absent|normal|-",
    "very low|trace|minimal",
    "low|mild|unlikely|former|weak|+",
    "medium|moderate|intermediate|possible|equivocal|borderline|++",
    "high|severe|likely|probable|current|strong|+++",
    "very high|definite|critical|positive|pos|yes|++++",
)
_COUNT = re.compile(r"n|counts?|freq(uency)?|cnt|patients|cases|anzahl")


def is_count(name: str) -> bool:
    return bool(_COUNT.fullmatch(spaced(name)))


@dataclass(frozen=True)
class _Glimpse:
    column: Column
    levels: int
    numeric: bool


def _glimpse(column: Column) -> _Glimpse:
    cells = [cell for cell in column.slice(0, SAMPLE_ROWS).cells() if not is_missing(cell)]
    numeric = 2 * sum(map(looks_like_number, cells)) > len(cells)
    return _Glimpse(column, len(set(map(level_key, cells))), numeric)


def guess(
    table: Table, spec: Spec, steps: Sequence[Step] = (), *, score: bool = True
) -> tuple[Spec, str]:
    """The spec with its plain gaps filled, and a sentence that says what was assumed."""
    for step in steps:
        spec = step.with_roles(spec)
    assumed = []
    if spec.outcome is None or not spec.scores:
        edges = {c.name: c for c in table.columns[:EDGE_COLUMNS] + table.columns[-EDGE_COLUMNS:]}
        taken = {table.column(name).name for name in spec.columns}
        free = [
            _glimpse(c)
            for name, c in edges.items()
            if name not in taken and not is_identifier(name)
        ]
        if spec.outcome is None and (outcome := _plain_outcome(table, free)):
            spec = replace(spec, outcome=outcome)
            assumed.append(f"“{outcome}” is the outcome")
        others = [glimpse for glimpse in free if glimpse.column.name != spec.outcome]
        if score and not spec.scores and (name := _plain_score(others, spec.outcome)):
            spec = replace(spec, scores=(Score(name),))
            assumed.append(f"“{name}” is the score, with higher meaning positive")
    if spec.outcome is not None and not spec.positive and not spec.negative:
        pair = read_levels(table, table.column(spec.outcome)).yes_no()
        if pair:
            spec = replace(spec, positive=(pair[1].name,), negative=(pair[0].name,))
            # Between the outcome and the score, where both were assumed.
            assumed.insert(1 if len(assumed) > 1 else 0, f"“{pair[1].name}” is positive")
    return spec, f"Assumed: {'; '.join(assumed)}." if assumed else ""


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _plain_outcome(table: Table, glimpses: list[_Glimpse]) -> str | None:
    few = [
        g.column
        for g in glimpses
        if 0 < g.levels <= 6 and not _NO_OUTCOME.search(spaced(g.column.name))
    ]
    sizes = {}
    for column in few:
        try:
            sizes[column.name] = len(read_levels(table, column).named)
        except InputError:
            continue
    binary = [name for name, size in sizes.items() if size == 2]
    named = [
        name for name, size in sizes.items() if 1 < size <= 6 and _OUTCOME.search(spaced(name))
    ]
    scores = [
        fold(g.column.name) for g in glimpses if g.numeric and _SCORE.search(fold(g.column.name))
    ]
    predicted = [n for n in binary if len(n) > 2 and any(fold(n) in s != fold(n) for s in scores)]
    # A likely name with one level is chosen too, so that the message can say what is wrong with it.
    lone = [name for name, size in sizes.items() if size == 1 and _OUTCOME.search(spaced(name))]
    return _only(named) or _only(predicted) or _only([] if binary else lone) or _only(binary)


def _plain_score(glimpses: list[_Glimpse], outcome: str | None) -> str | None:
    numeric = [
        g.column.name
        for g in glimpses
        if g.numeric and g.levels > 2 and not is_count(g.column.name)
    ]
    named = [name for name in numeric if _SCORE.search(fold(name))]
    if outcome and len(glimpses) == 1:
        return glimpses[0].column.name
    return _only(numeric) or _only(named)


def likely_order(levels: Levels, known: tuple[str, ...] = ()) -> list[str]:
    """A starting point for the user: the order so far, then what the usual words suggest."""

    def place(name: str) -> tuple[int, int]:
        key = fold(name)
        rank = next((i for i, words in enumerate(_RISING) if key in words.split("|")), len(_RISING))
        return known.index(name) if name in known else len(known), rank

    return sorted(levels.names, key=place)


def column_for_class(level: str, names: list[str]) -> str | None:
    return _only([name for name in names if f" {spaced(level)} " in f" {spaced(name)} "])


def carry_over(spec: Spec, table: Table, steps: Sequence[Step] = ()) -> tuple[Spec, str]:
    """The choices for a table that was read again, and a sentence on what had to change."""
    by_name = {fold(name): name for name in table.names} | {name: name for name in table.names}

    def in_table(name: str) -> str | None:
        return by_name.get(name) or by_name.get(fold(name))

    fitted = spec.with_columns(in_table)
    fitted, assumed = guess(table, _with_known_levels(fitted, table), steps)
    if gone := [name for name in spec.columns if in_table(name) is None]:
        assumed = f"No longer used, as the data lack it: {quoted(gone)}. {assumed}".strip()
    return fitted, assumed


def _with_known_levels(spec: Spec, table: Table) -> Spec:
    """Without the positive and negative levels, unless the outcome still has them all."""
    undecided = replace(spec, positive=(), negative=())
    if spec.outcome is None:
        return undecided
    try:
        levels = read_levels(table, table.column(spec.outcome))
    except InputError:
        return replace(undecided, outcome=None)
    has_all = all(text == OTHERS or levels.find(text) for text in spec.positive + spec.negative)
    return spec if has_all else undecided
