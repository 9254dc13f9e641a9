"""Every numeric column of the table, ranked by AUC."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from roc_app.analysis.cohort import Cohort, development_cohort
from roc_app.analysis.identifiers import holds_identifiers
from roc_app.analysis.spec import Spec
from roc_app.arrays import Floats
from roc_app.data.scores import read_score
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.stats.curve import require_both_classes
from roc_app.stats.ranking import Ranking, rank_markers
from roc_app.stats.settings import Settings

INCOMPLETE = "it depends on every column of the data file, and the project holds only some"


@dataclass(frozen=True, eq=False)
class Screening:
    names: list[str]
    lowered: frozenset[str]
    ranking: Ranking
    # The columns of text or identifiers.
    skipped: list[str]
    # Whether every column of the file was there to be ranked.
    is_complete: bool
    # Whether there are also validation data, which the ranking leaves alone.
    in_development: bool


def screen(
    cohort: Cohort,
    lowered: frozenset[str],
    weight: str | None,
    settings: Settings,
    in_development: bool,
    progress: Progress = unwatched,
) -> Screening:
    require_both_classes(cohort.positive)
    table = cohort.table
    taken = {cohort.outcome, weight and table.column(weight).name}
    names: list[str] = []
    skipped: list[str] = []

    def markers() -> Iterator[Floats]:
        for position, column in enumerate(table.columns):
            progress(position / len(table.columns))
            if column.name in taken:
                continue
            try:
                values = read_score(table, column).values
            except InputError:
                skipped.append(column.name)
                continue
            if holds_identifiers(column.name, values):
                skipped.append(column.name)
            else:
                names.append(column.name)
                yield cohort.pick(-values if column.name in lowered else values)

    ranking = rank_markers(cohort.positive, markers(), cohort.design, settings)
    if not table.has_all_columns:
        ranking = replace(ranking, q=np.full(len(names), np.nan))
    return Screening(names, lowered, ranking, skipped, table.has_all_columns, in_development)


def screen_table(table: Table, spec: Spec, progress: Progress = unwatched) -> Screening:
    """For choices that have no score yet."""
    cohort = development_cohort(table, spec)
    return screen(
        cohort, frozenset(), spec.weight, spec.settings, spec.validation is not None, progress
    )


def best_marker(table: Table, spec: Spec, progress: Progress = unwatched) -> str:
    screening = screen_table(table, spec, progress)
    if np.isnan(screening.ranking.auc).all():
        raise InputError("No column has numbers for both classes, so there is nothing to rank.")
    return screening.names[int(screening.ranking.order[0])]
