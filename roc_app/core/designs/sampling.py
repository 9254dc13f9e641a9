"""Rows that came in clusters, within strata, or with unequal chances."""

from dataclasses import replace

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.core.cohort import Cohort
from roc_app.core.spec import Holdout
from roc_app.core.steps.reshaping.cells import NO_ROW
from roc_app.core.steps.reshaping.ids import as_codes, id_keys
from roc_app.core.study_design import StudyDesign
from roc_app.data.cells.meanings import is_settled
from roc_app.data.scores import read_amounts
from roc_app.data.table import Table
from roc_app.data.words import in_a_row
from roc_app.errors import Answer, InputError, Question
from roc_app.stats.samples import as_sampling_weights, sampled_design


def with_sampling(cohort: Cohort, choices: StudyDesign) -> Cohort:
    """The design is of all the table's rows that it can place, with an outcome or not."""
    table = cohort.table
    _check_roles(cohort, choices)
    clusters = strata = weights = None
    gaps: list[tuple[Bools, str, str]] = []
    if choices.cluster:
        clusters = id_numbers(table, choices.cluster)
        gaps.append((clusters == NO_ROW, "no id", choices.cluster))
    if choices.strata:
        strata = id_numbers(table, choices.strata)
        gaps.append((strata == NO_ROW, "no stratum", choices.strata))
    if choices.sampling_weight:
        weights = _read_weights(table, choices.sampling_weight)
        gaps.append((np.isnan(weights), "no weight", choices.sampling_weight))
        gaps.append((weights == 0, "a weight of 0", choices.sampling_weight))
    if not gaps:
        return cohort
    placed = np.ones(len(table), dtype=bool)
    for lacking, reason, name in gaps:
        column = table.column(name).name
        cohort = cohort.without(cohort.pick(lacking), reason, column)
        placed &= ~lacking
        if cohort.positive.all() or not cohort.positive.any():
            raise InputError(
                f"Once the rows with {reason} in “{column}” are left out, a class has no rows. "
                "Fill that column in, or choose another."
            )

    def stratum_name(row: int) -> str:
        assert choices.strata is not None
        column = table.column(choices.strata)
        return f"{column.name} = {column.cell(row)}"

    design = sampled_design(placed, weights, clusters, strata, stratum_name)
    if design.units is None:
        return cohort
    allowances = []
    if weights is not None:
        allowances.append("the sampling weights")
    if choices.strata:
        allowances.append(f"stratification by {table.column(choices.strata).name}")
    if choices.cluster and design.units.are_clusters:
        allowances.append(f"clustering by {table.column(choices.cluster).name}")
    design = design.take(cohort.pick(np.cumsum(placed) - 1))
    return replace(cohort, design=design, allows_for=in_a_row(allowances))


def clusters_in_both(development: Cohort, validation: Cohort, cluster: str) -> int:
    """Of two parts of one table."""
    first, second = development.design.units, validation.design.units
    if first is not None and second is not None:
        # Units tell apart the clusters that have one number in two strata.
        return int(np.count_nonzero(first.held & second.held))
    ids = id_numbers(development.table, cluster)
    return len(np.intersect1d(development.pick(ids), validation.pick(ids)))


def ask_about_split(
    development: Cohort, validation: Cohort, cluster: str, holdout: Holdout
) -> None:
    """A patient on both sides is a leak. A hospital on both sides may be meant."""
    table = development.table
    column = table.column(holdout.column)
    shared = clusters_in_both(development, validation, cluster)
    if shared and not is_settled(table, column):
        raise Question(
            f"“{column.name}” puts rows of the same “{cluster}” in both the development and the "
            f"validation data ({shared:,} of them), which flatters the validation. Give all the "
            f"rows of each the same “{column.name}”, unless that is meant.",
            [Answer.of("It is meant: keep this split", as_is=column.name)],
        )


def id_numbers(table: Table, name: str) -> Ints:
    """For each of the table's rows, a number for its id, or NO_ROW for a blank one."""
    codes, _bound = as_codes(id_keys(table, table.column(name)))
    return codes


def _check_roles(cohort: Cohort, choices: StudyDesign) -> None:
    """The outcome may be the strata, as in a case-control study."""
    for choice, role in (("cluster", "the cluster"), ("sampling_weight", "the sampling weight")):
        name = getattr(choices, choice)
        if name and cohort.table.column(name).name == cohort.outcome:
            raise InputError(
                f"“{cohort.outcome}” cannot be both the outcome and {role}.", choice=choice
            )


def _read_weights(table: Table, name: str) -> Floats:
    no_number = InputError(
        f"“{name}”: A sampling weight is a number from 0 up, not a word or a limit.",
        choice="sampling_weight",
    )
    column = read_amounts(table, table.column(name), no_number)
    if column.scale.labels:
        raise no_number
    try:
        as_sampling_weights(column.values[~np.isnan(column.values)])
    except InputError as error:
        raise InputError(f"“{column.name}”: {error}", choice="sampling_weight") from None
    return column.values
