"""Questions about a table's shape: whether each row really is one person."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

import numpy as np

from roc_app.core.designs.reader_columns import reader_study_answers
from roc_app.core.designs.readers import level_label
from roc_app.core.identifiers import columns_at_edges, holds_identifiers, is_count
from roc_app.core.repeated_ids import DIFFERENT_PEOPLE
from roc_app.core.repeated_rows import LongTable, Search
from roc_app.core.spec import Spec
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tree import Name, Operation, Word
from roc_app.core.steps.reshaping.transpose import heading
from roc_app.core.study_design import StudyDesign
from roc_app.data.cells.meanings import is_settled
from roc_app.data.levels import BLANK
from roc_app.data.table import Column, Table
from roc_app.data.words import PERSON, fold, is_missing, level_key, quoted
from roc_app.errors import Answer, InputError, Question

# So many levels get an answer of their own.
_MOST_LEVELS_OFFERED = 5
_MOST_CLASSES = 6
# The rows and the columns that are looked at for an outcome, from each end.
_EDGE = 30
# So many rows are looked at for a table of counts.
_MOST_ROWS_OF_COUNTS = 10_000


def ask_about_shape(
    table: Table, roles: Spec, measured: tuple[str, ...], in_use: tuple[str, ...]
) -> None:
    """Raises the first open question.

    `roles` has the outcome, the counts and the design, `measured` the scores and the predictors,
    and `in_use` every column that the analysis names.
    """
    ask_about_transposing(table, in_use, roles.outcome)
    if roles.outcome is None:
        return
    outcome = table.column(roles.outcome)
    if outcome.merged_by == "mean":
        raise InputError(
            f"Some ids’ rows disagree on “{outcome.name}”, and an outcome cannot be averaged. "
            "Mend those rows, or merge them by their first, last, lowest or highest value."
        )
    scores = [table.column(name) for name in measured]
    if all(is_settled(table, column) for column in (outcome, *scores)):
        return
    questions: Iterator[Question] = iter(())
    if scores and roles.weight is None and not roles.design.reader:
        search = Search(table, outcome, scores)
        if not roles.design.cluster:
            questions = _split_records(search)
        if roles.design.leaves_repeats_open:
            questions = chain(questions, _pooled(search, in_use))
        questions = chain(questions, _counts(table, outcome, scores, in_use))
    if BLANK not in roles.positive + roles.negative:
        questions = chain(questions, _named_once(table, outcome))
    if question := next(questions, None):
        raise question


def ask_about_validation_shape(
    table: Table, roles: Spec, measured: tuple[str, ...], in_use: tuple[str, ...]
) -> None:
    """A step or a weight would go to the development data too, so neither is offered."""
    try:
        ask_about_shape(table, roles, measured, in_use)
    except Question as question:
        answers = [one for one in question.answers if one.texts().keys() <= {"as_is", "cluster"}]
        message = f"{question} If so, give that file the layout of the development data."
        raise (Question(message, answers) if answers else InputError(message)) from None


# Samples in columns


def ask_about_transposing(table: Table, names: Collection[str], outcome: str | None) -> None:
    """`names` are the columns that were asked for."""
    if len(table.columns) < 3 or is_settled(table, table.columns[0]):
        return
    first = table.columns[0]
    if lacking := [name for name in names if table.find(name) is None]:
        down = {fold(cell) for cell in (*first.aliases, *first.slice(0, 100_000).cells())}
        if all(fold(name) in down for name in lacking):
            raise Question(
                f"“{lacking[0]}” is not a column but a row, so the samples seem to be in columns.",
                [Answer.of("Turn the table", transpose="")],
            )
    elif first.name in names and first.name != outcome:
        # It is a score, say, and settling it would end the questions about its cells too.
        return
    elif _only_a_row_holds_classes(table, outcome):
        raise Question(
            "No column can be the outcome, but a row can. Are the samples in columns?",
            [
                Answer.of("Yes, turn the table", transpose=""),
                Answer.of("No, each row is a sample", as_is=first.name),
            ],
        )


def _only_a_row_holds_classes(table: Table, outcome: str | None) -> bool:
    # A sorted outcome shows its second class only at the end.
    tail_start = max(len(table) - _EDGE, min(_EDGE, len(table)))

    def cells_of(column: Column) -> list[str]:
        return column.slice(0, _EDGE).cells() + column.slice(tail_start, len(table)).cells()

    outcomes = columns_at_edges(table, _EDGE) if outcome is None else [table.column(outcome)]
    for column in outcomes:
        cells = cells_of(column)
        if len(set(cells)) <= _MOST_CLASSES and len(set(cells)) < len(cells):
            return False
    names = cells_of(table.columns[0])
    samples = table.columns[1:][:_EDGE] + table.columns[1 + _EDGE :][-_EDGE:]
    across = (
        [heading(column) for column in samples],
        *zip(*(column.aliases for column in samples), strict=False),
        *zip(*map(cells_of, samples), strict=True),
    )
    return len(set(names)) == len(names) and any(map(_are_classes, across))


def _are_classes(cells: Sequence[str]) -> bool:
    sizes = Counter(level_key(cell) for cell in cells if not is_missing(cell))
    return 2 <= len(sizes) <= _MOST_CLASSES and min(sizes.values()) > 1


# Several rows for each person


def _split_records(search: Search) -> Iterator[Question]:
    found = search.split_records()
    if found and not is_settled(search.table, search.table.column(found[0])):
        ids, score = found
        yield Question(
            f"“{search.outcome.name}” and “{score}” are on different rows of the same “{ids}”. "
            f"Do those rows belong to one {(search.table.row_noun or PERSON).one}?",
            [
                Answer.of(f"Yes, one row for each {ids}", one_row_per=f"{ids}=first"),
                Answer.of("No, keep the rows apart", as_is=ids),
            ],
        )


def _pooled(search: Search, in_use: Collection[str]) -> Iterator[Question]:
    # With no id, subgroups that the user has named are taken for different people.
    by_order = (one for one in search.lists_in_one_order() if one.levels.column not in in_use)
    long = next(chain(search.long_tables(), by_order), None)
    if long is None or is_settled(search.table, search.table.column(long.levels.column)):
        return
    names = long.levels.column
    rows = "a row" if long.can_widen else "rows"
    people = (search.table.row_noun or PERSON).many
    who = f"Each “{long.ids}” has {rows}" if long.ids else f"The same {people} seem to be listed"
    scores = [score.name for score in search.scores]
    as_readers = reader_study_answers(search.table, search.outcome.name, StudyDesign(), scores)
    yield Question(
        f"{who} for each “{names}” ({quoted(long.levels.names, 3)}), and one curve would pool "
        "them.",
        [*as_readers, *_ways_to_one_row(long), *_ways_to_pool(long)],
    )


def _ways_to_pool(long: LongTable) -> list[Answer]:
    if not long.ids:
        return [Answer.of("Pool them", as_is=long.levels.column)]
    return [Answer.of(f"Pool them, clustered by {long.ids}", cluster=long.ids), DIFFERENT_PEOPLE]


def _ways_to_one_row(long: LongTable) -> Iterator[Answer]:
    names = long.levels.column
    if long.values is None:
        yield Answer.of(f"One row for each {long.ids}", one_row_per=f"{long.ids}=first")
        return
    if long.can_widen:
        on = {"on": long.ids} if long.ids else {}
        yield Answer.of(f"A column for each {names}", widen=f"{names}={long.values}", **on)
    for level in long.levels.names[:_MOST_LEVELS_OFFERED]:
        condition = as_text(Operation("=", Name(names), Word(level)))
        yield Answer.of(f"Only {level_label(long.levels, level)}", where=condition)


# An outcome on each group's first row


def _named_once(table: Table, outcome: Column) -> Iterator[Question]:
    start = outcome.slice(0, 4).empty()
    if start[0] or not start.any() or is_settled(table, outcome):
        return
    labelled = np.flatnonzero(~outcome.empty())
    if 2 * len(labelled) > len(table):
        return
    labels = [level_key(cell) for cell in outcome.take(labelled[:1000]).cells()]
    heads_a_run = np.diff(labelled, append=len(table)) > 1
    # Outcomes that are merely missing leave some labels together, and the same one twice running.
    is_always_new = all(map(str.__ne__, labels, labels[1:]))
    if len(set(labels)) > 1 and heads_a_run.mean() >= (0.5 if is_always_new else 1):
        yield Question(
            f"“{outcome.name}” is empty in {len(table) - len(labelled):,} of {len(table):,} rows, "
            "as if each group were named on its first row only.",
            [
                Answer.of("Fill it down", fill_down=outcome.name),
                Answer.of("Leave the empty rows out", as_is=outcome.name),
            ],
        )


# A table of counts


def _counts(
    table: Table, outcome: Column, scores: Sequence[Column], in_use: Collection[str]
) -> Iterator[Question]:
    if len(table) < 3 or len(table.columns) > _EDGE:
        return
    table = table.take(np.arange(min(len(table), _MOST_ROWS_OF_COUNTS)))
    roles = [table.column(column.name) for column in (outcome, *scores)]
    free = [column for column in table.columns if column.name not in in_use]
    for column in sorted(free, key=lambda column: not is_count(column.name)):
        others = [other for other in table.columns if other is not column]
        if is_count(column.name):
            # Further columns may be strata, or may only describe the row, as a percentage does.
            least_filled = 0 if len(free) == 1 else 0.6
            fits = _is_grid(roles, least_filled) or _is_grid(others, least_filled)
        else:
            fits = len(free) <= 3 and _is_grid(others, 0.8)
        if fits and _are_counts(column):
            if not is_settled(table, column):
                noun = table.row_noun or PERSON
                yield Question(
                    f"Each combination occurs once, beside “{column.name}”. Is that a count of "
                    f"{noun.many}?",
                    [
                        Answer.of("Use it as counts", weight=column.name),
                        Answer.of(f"Each row is one {noun.one}", as_is=column.name),
                    ],
                )
            return


def _is_grid(columns: Sequence[Column], least_filled: float) -> bool:
    """Whether no combination repeats, and at least that share of those possible occurs."""
    # The first rows nearly always tell.
    for rows in (_EDGE * 4, len(columns[0])):
        cells = [column.slice(0, rows).cells() for column in columns]
        if len(set(zip(*cells, strict=True))) < len(cells[0]):
            return False
        possible = math.prod(len(set(column)) for column in cells)
        if len(columns[0]) < least_filled * possible:
            return False
    return True


def _are_counts(column: Column) -> bool:
    keys = [level_key(cell.replace(",", "") or "0") for cell in column.cells()]
    if not all(key.isascii() and key.isdecimal() for key in keys):
        return False
    counts = np.array(keys, dtype=float)
    is_id = not is_count(column.name) and holds_identifiers(column.name, counts)
    return bool(counts.max() > 1) and not is_id
