"""The columns of a reader study, found by their values: cases crossed with readers."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.designs.sampling import id_numbers
from roc_app.core.study_design import StudyDesign
from roc_app.data.cells.meanings import is_settled
from roc_app.data.table import Table
from roc_app.errors import Answer, InputError, Question
from roc_app.stats.design.units import renumbered

_READER = re.compile(r"(?i)reader|rater|observ|grader|examiner|assessor|doctor|expert|logist")
_FEWEST_CASES = 8
_MOST_READERS = 200
_MOST_RATINGS = 11
_MOST_COLUMNS = 12
# The share of all the possible readings that must be there.
_LEAST_FILLED = 0.8
# Where a name tells of readers, there may be two teams that each read half of the cases.
_LEAST_FILLED_IF_NAMED = 0.45


def repeated_rows(*codes: Ints) -> Ints:
    """The rows whose codes all equal those of an earlier row."""
    keys = np.ravel_multi_index(codes, [each.max() + 1 for each in codes])
    if np.bincount(renumbered(keys)).max() == 1:
        return np.empty(0, dtype=np.int64)
    return np.delete(np.arange(len(keys)), np.unique(keys, return_index=True)[1])


def reader_study_answers(
    table: Table, outcome: str, known: StudyDesign, scores: Sequence[str] = ()
) -> list[Answer]:
    """The likeliest way to complete the roles that are known, if the values show one."""
    chosen = (known.cluster, known.reader, known.modality)
    free = [c.name for c in table.columns if c.name not in (outcome, *chosen, *scores)]
    codes = dict(_coded(table, [outcome, *filter(None, chosen), *free[:_MOST_COLUMNS]]))
    if outcome not in codes:
        return []
    truth = codes.pop(outcome)
    sizes = {name: int(values.max()) + 1 for name, values in codes.items()}
    are_ratings = any(values.max() < _MOST_RATINGS for _, values in _coded(table, scores))
    cases = [known.cluster] if known.cluster else sorted(codes, key=sizes.__getitem__)
    for case in cases:
        if case not in codes or sizes[case] < _FEWEST_CASES:
            continue
        for reader, modality in _other_roles(known, case, sizes):
            is_named = known.reader or _READER.search(reader)
            # Without a telling name, they are more often eyes, visits or models.
            if not (is_named or (are_ratings and sizes[reader] > 2)):
                continue
            crossed = [name for name in (case, reader, modality) if name]
            possible = np.prod([sizes[name] for name in crossed], dtype=float)
            least = _LEAST_FILLED_IF_NAMED if is_named else _LEAST_FILLED
            if not least * possible <= len(table) <= possible:
                continue
            has_one_truth = len(truth) - len(repeated_rows(codes[case], truth)) == sizes[case]
            if has_one_truth and not len(repeated_rows(*(codes[name] for name in crossed))):
                return [_answer(case, reader, modality)]
    return []


def ask_about_readers(table: Table, outcome: str, cluster: str) -> None:
    """Clustering by case alone would pool the modalities, and take the readers as fixed."""
    names_a_reader = any(_READER.search(column.name) for column in table.columns)
    if not names_a_reader or is_settled(table, table.column(cluster)):
        return
    if answers := reader_study_answers(table, outcome, StudyDesign(cluster=cluster)):
        raise Question(
            f"Several readers seem to have read each “{cluster}”. Is this a reader study?",
            [*answers, pooling_answer(cluster)],
            choice="reader",
        )


def pooling_answer(cluster: str) -> Answer:
    return Answer.of(f"Pool the readings, and cluster by {cluster}", cluster=cluster, as_is=cluster)


def _coded(table: Table, names: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    for name in names:
        try:
            # A blank counts as one more value.
            yield name, renumbered(id_numbers(table, name) + 1)
        except InputError:
            continue


def _other_roles(
    known: StudyDesign, case: str, sizes: dict[str, int]
) -> Iterator[tuple[str, str | None]]:
    """Readers and modalities. Without a telling name, there are more readers than modalities."""
    few = [name for name, size in sizes.items() if name != case and 1 < size <= _MOST_READERS]
    few.sort(key=lambda name: (not _READER.search(name), -sizes[name]))
    roles: list[tuple[str, str | None]] = [(name, None) for name in few]
    for reader, modality in (*roles, *permutations(few, 2)):
        if known.reader in (None, reader) and known.modality in (None, modality):
            yield reader, modality


def _answer(case: str, reader: str, modality: str | None) -> Answer:
    label = f"A reader study: “{reader}” read “{case}”"
    if modality is None:
        return Answer.of(label, reader=reader, cluster=case)
    return Answer.of(f"{label} in “{modality}”", reader=reader, cluster=case, modality=modality)
