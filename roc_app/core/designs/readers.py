"""A reader study with a row for each reading."""

from dataclasses import replace

import numpy as np

from roc_app.arrays import Ints
from roc_app.core.cohort import Cohort
from roc_app.core.designs.reader_columns import reader_study_answers, repeated_rows
from roc_app.core.designs.sampling import id_numbers
from roc_app.core.kinds import ModalityName
from roc_app.core.options import Option
from roc_app.core.steps.reshaping.cells import NO_ROW
from roc_app.core.steps.reshaping.ids import named
from roc_app.core.study_design import StudyDesign
from roc_app.data.levels import Levels, read_levels
from roc_app.data.table import Table
from roc_app.errors import InputError, Question
from roc_app.stats.design.readers import Readers

MAX_MODALITIES = 12
SHOWN_MODALITY = Option[str | None](
    "shown_modality",
    ModalityName(),
    "the modality that the cutoff and the ROC table describe (default: the first)",
    label="Choose the cutoff’s modality",
    needs="modality",
)


def with_readers(cohort: Cohort, choices: StudyDesign) -> Cohort:
    """It still holds every modality. `in_modality` gives the rows that make one curve."""
    _check_roles(cohort, choices)
    assert choices.reader
    assert choices.cluster
    table = cohort.table
    codes = {"case": id_numbers(table, choices.cluster)}
    codes["reader"] = level_numbers(table, choices.reader)
    columns = {"case": choices.cluster, "reader": choices.reader}
    if choices.modality:
        codes["modality"] = level_numbers(table, choices.modality)
        columns["modality"] = choices.modality
    for role, name in columns.items():
        cohort = cohort.without(cohort.pick(codes[role]) == NO_ROW, f"no {role}", name)
        if not len(cohort.positive):
            raise InputError(f"No row with an outcome has a {role} in “{name}”. Choose another.")
    codes = {role: cohort.pick(values) for role, values in codes.items()}
    _check_truth(cohort, codes["case"], choices.cluster)
    if len(repeats := repeated_rows(*codes.values())):
        raise _read_twice(cohort, choices, repeats)
    design = Readers(codes["reader"], codes["case"], cohort.positive)
    allows_for = "variation among cases"
    if design.reader_count > 1:
        allows_for = "variation among both readers and cases"
    modalities = _modalities(cohort, choices.modality) if choices.modality else ()
    return replace(cohort, design=design, allows_for=allows_for, modalities=modalities)


def level_numbers(table: Table, name: str) -> Ints:
    """For each of the table's rows, its position among the named levels, or NO_ROW."""
    levels = read_levels(table, table.column(name))
    positions = {level: place for place, level in enumerate(levels.named)}
    return np.asarray(levels.by_row(positions, NO_ROW))


def level_label(levels: Levels, name: str) -> str:
    """A bare number gets its column's name, as in “reader 3”."""
    return f"{levels.column} {name}" if name.isdecimal() else name


def names_present(cohort: Cohort, column: str) -> tuple[str, ...]:
    """Of the column's levels that the cohort's rows have."""
    names = read_levels(cohort.table, cohort.table.column(column)).names
    present = np.flatnonzero(np.bincount(cohort.pick(level_numbers(cohort.table, column))))
    return tuple(names[place] for place in present)


def _modalities(cohort: Cohort, column: str) -> tuple[str, ...]:
    if len(names := names_present(cohort, column)) > MAX_MODALITIES:
        raise InputError(
            f"“{column}” has {len(names):,} levels, and at most {MAX_MODALITIES} modalities can "
            "be compared. Choose another column.",
            choice="modality",
        )
    return names


def in_modality(cohort: Cohort, column: str, name: str | None) -> Cohort:
    """The readings in that modality, or else in the first."""
    levels = read_levels(cohort.table, cohort.table.column(column))
    level = levels.level(name or cohort.modalities[0])
    in_level = np.asarray(levels.by_row({level: True}, False))
    if not cohort.pick(in_level).any():
        raise InputError(f"No reading has {column} = {level.name}.", choice="modality")
    return replace(
        cohort.where(in_level),
        left_out=cohort.left_out,
        removed=cohort.removed,
        modality=level_label(levels, level.name),
        all_modalities=cohort,
    )


def _check_roles(cohort: Cohort, choices: StudyDesign) -> None:
    if not choices.reader:
        raise InputError("Modalities need the column of readers. Choose it.", choice="reader")
    if choices.sampling_weight or choices.strata or choices.time:
        raise InputError(
            "A reader study cannot also have sampling weights, strata or a follow-up time. Drop "
            "those, or the readers.",
            choice="reader",
        )
    if not choices.cluster:
        message = "A reader study needs the column that says which case was read."
        if answers := reader_study_answers(cohort.table, cohort.outcome, choices):
            raise Question(message, answers, choice="cluster")
        raise InputError(f"{message} Choose it.", choice="cluster")
    roles = [cohort.outcome, choices.cluster, choices.reader, choices.modality]
    if len(set(roles)) < len(roles):
        raise InputError(
            "The outcome, the case, the reader and the modality each need their own column.",
            choice="reader",
        )


def _check_truth(cohort: Cohort, case: Ints, column: str) -> None:
    is_mixed = np.isin(case, case[cohort.positive]) & ~cohort.positive
    if is_mixed.any():
        cases = named(cohort.table.column(column), cohort.table_rows(is_mixed))
        raise InputError(
            f"A case has one truth, but “{cohort.outcome}” differs between the rows of {column} "
            f"{cases}. Mend those rows. If they are different lesions or cases, give each its own "
            "id; several for one patient cannot be allowed for here.",
            choice="cluster",
        )


def _read_twice(cohort: Cohort, choices: StudyDesign, repeats: Ints) -> InputError:
    row = int(repeats[0] if cohort.rows is None else cohort.rows[repeats[0]])
    names = filter(None, (choices.reader, choices.cluster, choices.modality))
    cells = ", ".join(f"{name} = {cohort.table.column(name).cell(row)}" for name in names)
    message = f"A reader has read the same case more than once ({cells})."
    if answers := reader_study_answers(cohort.table, cohort.outcome, choices):
        return Question(f"{message} Was that in different modalities?", answers, choice="modality")
    return InputError(
        f"{message} Keep one reading of each, or name the column that tells them apart as the "
        "modality.",
        choice="modality",
    )
