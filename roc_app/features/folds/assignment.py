"""Which fold each row is in, and whether one person is in several: by repeats, or by a leak."""

import re
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.analysis import Analysis
from roc_app.core.candidates import Candidate
from roc_app.core.cohort import Cohort
from roc_app.core.identifiers import spaced
from roc_app.core.kinds import ColumnName
from roc_app.core.options import Option
from roc_app.core.steps.reshaping.ids import as_codes, id_keys
from roc_app.data.cells.meanings import is_settled
from roc_app.data.levels import Levels, read_levels
from roc_app.data.limits import MAX_LEVELS
from roc_app.errors import Answer, InputError, Question

REPEAT = Option[str | None](
    "repeat",
    ColumnName(),
    "where cross-validation was repeated, the column that numbers the repeats",
    label="Column that numbers the repeats",
    needs="fold",
)
FOLD = Option[str | None](
    "fold",
    ColumnName(),
    "each row's fold, for predictions that were cross-validated elsewhere",
    # The repeats were those of the last folds.
    then=lambda spec: spec.with_option(REPEAT, None),
)
NO_FOLD = -1
_REPEAT_COLUMN = re.compile(r"(.+ )?(rep|repeats?|repetition|iter|iteration|run|seed)( id| no)?")
# As in Fold1.Rep2.
_REPEAT_IN_NAME = re.compile(r"(?i)rep(?:eat|etition)?[\W_]*(\d+)")
_USE_POOLED = "Use larger folds, or leave the folds out and report the AUC of all rows pooled."


@dataclass(frozen=True, eq=False)
class Assignment:
    column: str
    names: tuple[str, ...]
    # For each of the table's rows: a position in `names`, or NO_FOLD.
    codes: Ints
    repeats: int
    # The clusters that are in several folds of one repeat.
    leaks: int


def has_folds(analysis: Analysis) -> bool:
    """Whether these data's plain results pool several folds. Validation data have none."""
    return analysis.spec.get(FOLD) is not None and not analysis.on_validation


def assign_folds(
    cohort: Cohort, column: str, repeat_column: str | None, cluster_column: str | None
) -> Assignment:
    table = cohort.table
    levels = _levels(cohort, column)
    codes, names = _named_codes(levels), levels.names
    if repeat_column:
        of_repeats = _levels(cohort, repeat_column)
        repeat_codes = _named_codes(of_repeats)
        codes = np.where(
            np.minimum(codes, repeat_codes) < 0, NO_FOLD, repeat_codes * len(names) + codes
        )
        names = [
            f"{name}, {repeat_column} {repeat}" for repeat in of_repeats.names for name in names
        ]
    in_cohort = cohort.pick(codes)
    has_fold = in_cohort != NO_FOLD
    used = np.flatnonzero(np.bincount(in_cohort[has_fold]))
    _check_count(cohort, column, len(used), cohort.people(has_fold))
    # Only the folds that the cohort has. The last entry serves NO_FOLD.
    renumbered = np.full(len(names) + 1, NO_FOLD)
    renumbered[used] = np.arange(len(used))
    codes, names = renumbered[codes], [names[code] for code in used]
    folds = cohort.pick(codes)[has_fold]

    repeat_of_fold = used // len(levels.names) if repeat_column else _repeats_in_names(names)
    if not repeat_column and not repeat_of_fold.any():
        _ask_about_repeats(cohort, column, folds, cohort.table_rows(has_fold))
    leaks = 0
    if cluster_column:
        clusters = cohort.pick(as_codes(id_keys(table, table.column(cluster_column)))[0])[has_fold]
        if not repeat_of_fold.any():
            repeat_of_fold = _repeats_by_clusters(folds, clusters)
        leaks = _count_leaks(folds, clusters, repeat_of_fold)
    repeats = len(np.unique(repeat_of_fold))
    if repeats > 1 and not cluster_column:
        raise InputError(
            f"These are {repeats} repeats of cross-validation, so each {cohort.person_noun.one} "
            f"has {repeats} rows, and the intervals would be too narrow. Choose the column that "
            "says whose row each is as the cluster, or keep the rows of one repeat.",
            choice="cluster",
        )
    return Assignment(column, tuple(names), codes, repeats, leaks)


def _levels(cohort: Cohort, column: str) -> Levels:
    if column == cohort.outcome:
        raise InputError(f"“{column}” is the outcome, so it cannot give the folds.", choice="fold")
    try:
        return read_levels(cohort.table, cohort.table.column(column))
    except Question:
        raise
    except InputError:
        raise _too_many(column) from None


def _too_many(column: str) -> InputError:
    return InputError(
        f"“{column}” gives more than {MAX_LEVELS:,} folds. With leave-one-out, no fold has an AUC "
        f"of its own. {_USE_POOLED}",
        choice="fold",
    )


def _named_codes(levels: Levels) -> Ints:
    return np.where(levels.codes < len(levels.named), levels.codes, NO_FOLD).astype(np.int64)


def _check_count(cohort: Cohort, column: str, folds: int, people: int) -> None:
    if folds > MAX_LEVELS:
        raise _too_many(column)
    if folds < 2:
        message = f"“{column}” gives fewer than two folds. Choose the column that numbers them."
        raise InputError(message, choice="fold")
    if folds == people:
        raise InputError(
            f"Each fold of “{column}” holds one {cohort.row_noun.one} (leave-one-out), and an AUC "
            f"needs both classes. {_USE_POOLED}",
            choice="fold",
        )


def _repeats_in_names(names: list[str]) -> Ints:
    """Each fold's repeat, from 0. All are 0 unless every name holds one."""
    found = [match[1] for match in map(_REPEAT_IN_NAME.search, names) if match]
    # With one fold for each, as in Rep1 to Rep5, the word only names the folds.
    if len(found) < len(names) or len(set(found)) == len(names):
        return np.zeros(len(names), dtype=np.int64)
    return np.unique(found, return_inverse=True)[1]


def _ask_about_repeats(cohort: Cohort, column: str, folds: Ints, rows: Ints) -> None:
    table = cohort.table
    if is_settled(table, table.column(column)):
        return
    for other in table.columns:
        if other.name == column or not _REPEAT_COLUMN.fullmatch(spaced(other.name)):
            continue
        if (levels := Candidate(table, other).levels) is None:
            continue
        sizes = np.unique(levels.codes[rows], return_counts=True)[1]
        # Each repeat holds everybody once, in several folds.
        pairs = len(np.unique(folds * (MAX_LEVELS + 2) + levels.codes[rows]))
        if len(sizes) > 1 and sizes.min() >= 0.9 * sizes.max() and pairs >= 2 * len(sizes):
            raise Question(
                f"Was the cross-validation repeated, once for each of the {len(sizes)} values of "
                f"“{other.name}”?",
                [
                    Answer.of("Yes, these are repeats", repeat=other.name),
                    Answer.of("No, it was done once", as_is=column),
                ],
                choice="fold",
            )


def _repeats_by_clusters(folds: Ints, clusters: Ints) -> Ints:
    """Each fold's repeat, where folds are numbered on through repeats that hold everybody once."""
    fold_count = int(folds.max()) + 1
    folds_of_each = np.bincount(np.unique(clusters * fold_count + folds) // fold_count)
    repeats = int(folds_of_each.max())
    if fold_count % repeats == 0 and fold_count > repeats:
        order = np.arange(fold_count)
        for repeat_of_fold in (order // (fold_count // repeats), order % repeats):
            is_in_all = np.isin(folds_of_each, (0, repeats)).all()
            if is_in_all and not _count_leaks(folds, clusters, repeat_of_fold):
                return repeat_of_fold
    return np.zeros(fold_count, dtype=np.int64)


def _count_leaks(folds: Ints, clusters: Ints, repeat_of_fold: Ints) -> int:
    fold_count, repeat_count = len(repeat_of_fold), int(repeat_of_fold.max()) + 1
    cluster, fold = np.divmod(np.unique(clusters * fold_count + folds), fold_count)
    in_repeat, times = np.unique(cluster * repeat_count + repeat_of_fold[fold], return_counts=True)
    return len(np.unique(in_repeat[times > 1] // repeat_count))
