"""The columns that markers are ranked among, and picked from."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from roc_app.arrays import Floats
from roc_app.core.cache import Cache
from roc_app.core.cohort import Cohort
from roc_app.core.identifiers import holds_identifiers
from roc_app.core.kinds import ColumnName, Switch
from roc_app.core.options import Option
from roc_app.core.spec import Spec
from roc_app.data.cells.doubts import CellQuestion
from roc_app.data.scores import read_score
from roc_app.data.table import Column, Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.stats.design import Independent
from roc_app.stats.regression import Outcomes
from roc_app.stats.screening import Pool

SCREENED = Option[bool](
    "screened",
    Switch(),
    "you picked the scores and predictors from the ranking, so correct the results for that pick",
)
PRESPECIFIED = Option[tuple[str, ...]](
    "prespecified",
    ColumnName(),
    "with --screened: this column was chosen beforehand, not from the ranking",
    repeats=True,
    needs=SCREENED.name,
)
# People times columns. Past the first, a pick is repeated only on request; past the second, never.
AUTOMATIC_CELLS = 20_000_000
MAX_CELLS = 200_000_000
NEEDS_DATA_FILE = "the correction needs the data file, as the project holds only some columns"


@dataclass(frozen=True, eq=False)
class Candidates:
    # One for each of the pool's markers.
    names: list[str]
    pool: Pool

    def place_of(self, name: str) -> int:
        """In the ranking. The best has place 1."""
        return self.pool.place_of(self.names.index(name)) + 1


def picks_from_every_column(spec: Spec) -> bool:
    return spec.get(SCREENED) or any(not model.predictors for model in spec.models)


def design_columns(spec: Spec) -> tuple[str, ...]:
    """They say how the rows came about, and are no markers."""
    return tuple(name for name in (spec.weight, *spec.design.roles) if name)


def never_picked(spec: Spec) -> tuple[str, ...]:
    return (*design_columns(spec), *spec.get(PRESPECIFIED))


def counts_as_picked(spec: Spec, column: str) -> bool:
    """If it can be ranked at all."""
    return spec.get(SCREENED) and column not in never_picked(spec)


def with_pick(spec: Spec, column: str) -> Spec:
    """What was in use before the first pick was chosen beforehand."""
    beforehand = spec.get(PRESPECIFIED) if spec.get(SCREENED) else dict.fromkeys(spec.measured)
    others = tuple(name for name in beforehand if name != column)
    return spec.with_option(SCREENED, True).with_option(PRESPECIFIED, others)


def without_ended_picks(spec: Spec) -> Spec:
    in_use = tuple(name for name in spec.get(PRESPECIFIED) if name in spec.measured)
    is_screened = spec.get(SCREENED) and bool(spec.scores)
    return spec.with_option(SCREENED, is_screened).with_option(PRESPECIFIED, in_use)


def picked_or_fitted_to_picks(spec: Spec, table: Table, cache: Cache) -> list[str]:
    """The scores that rest on a look at the ranking. A model of the best few picks by itself."""

    def is_picked(column: str) -> bool:
        return counts_as_picked(spec, column) and cache.now(may_be_ranked, table, column)

    models = {model.name: model.predictors for model in spec.models}
    names = (score.column for score in spec.scores)
    return [name for name in names if any(map(is_picked, models.get(name, [name])))]


def marker_values(table: Table, column: Column) -> Floats | None:
    """None for text or identifiers."""
    try:
        values = read_score(table, column).values
    except CellQuestion as question:
        raise question.for_many_columns() from None
    except InputError:
        return None
    return None if holds_identifiers(column.name, values) else values


def may_be_ranked(table: Table, name: str) -> bool:
    """Also true of a column whose cells are still in question."""
    try:
        return marker_values(table, table.column(name)) is not None
    except InputError:
        return True


def other_columns(cohort: Cohort, taken: Collection[str]) -> list[str]:
    """All but the outcome and those taken."""
    left_out = {cohort.outcome, *(cohort.table.column(name).name for name in taken)}
    return [name for name in cohort.table.names if name not in left_out]


def read_markers(
    cohort: Cohort, offered: Collection[str], progress: Progress
) -> Iterator[tuple[str, Floats]]:
    """One at a time, so that a wide table is never held twice."""
    table = cohort.table
    for position, name in enumerate(offered):
        progress(position / len(offered))
        if (values := marker_values(table, table.column(name))) is not None:
            yield name, cohort.pick(values)


def cell_count(cohort: Cohort) -> int:
    return sum(cohort.sizes) * len(cohort.table.columns)


def why_no_repeats(cohort: Cohort) -> str:
    """Where a pick from every column cannot be repeated."""
    if cohort.is_of_readings:
        return "a pick cannot be repeated in a reader study"
    if not cohort.table.has_all_numeric:
        return NEEDS_DATA_FILE
    if cell_count(cohort) > MAX_CELLS:
        return f"a pick is repeated in at most {MAX_CELLS:,} rows × columns"
    return ""


def read_candidates(
    cohort: Cohort, offered: Collection[str], progress: Progress = unwatched
) -> Candidates:
    design = cohort.design
    rows = np.arange(len(cohort.positive))
    if isinstance(design, Independent) and design.counts is not None:
        # A fold holds out people, so a count becomes that many rows.
        rows = rows.repeat(design.counts)
        design = Independent()
    names = []

    def markers() -> Iterator[Floats]:
        for name, values in read_markers(cohort, offered, progress):
            names.append(name)
            yield values[rows]

    pool = Pool.of(markers(), Outcomes(cohort.positive[rows], design))
    return Candidates(names, pool)


def every_candidate(
    cohort: Cohort, taken: Collection[str], progress: Progress = unwatched
) -> Candidates:
    return read_candidates(cohort, other_columns(cohort, taken), progress)
