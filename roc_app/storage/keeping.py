"""What a save keeps: which tables, under which names, and which of their columns."""

from collections.abc import Sequence
from dataclasses import replace

from roc_app.core.identifiers import column_named
from roc_app.core.project import Project
from roc_app.core.project_file import HeldTable
from roc_app.core.screening import may_be_ranked, picks_from_every_column
from roc_app.core.spec import SecondFile
from roc_app.data.table import Table


def with_checksums(project: Project) -> Project:
    """So that a file that is read again counts as changed only if its content is."""
    return project.with_tables(lambda table: replace(table, origin=table.origin.with_checksum()))


def repeats_a_pick(project: Project) -> bool:
    return any(picks_from_every_column(analysis.spec) for analysis in project.analyses)


def ranked_columns(project: Project) -> list[str]:
    """A pick from the ranking is repeated among all its columns, so they are all in use."""
    if not repeats_a_pick(project):
        return []
    return [name for name in project.table.names if may_be_ranked(project.table, name)]


def kept_data(project: Project, ranked: Sequence[str]) -> Table:
    data = kept_part(project, project.data.as_read, None, project.file.columns, ranked)
    return replace(data, kept_all_numeric=bool(ranked) and project.table.has_all_numeric)


def kept_part(
    project: Project,
    table: Table,
    file: SecondFile | None,
    held: frozenset[str],
    ranked: Sequence[str],
) -> Table:
    """The columns that any step or analysis needs, and those that are held already."""
    if project.file.keep == "all" or _is_needed_whole(project, file):
        return table
    found = (column_named(table, name) for name in project.columns_needed(file, ranked))
    # Without the file's weights, the project would give an unweighted result and ask nothing.
    weights = {
        column.name
        for column in table.columns
        if column.is_weight and not table.options.is_settled(column.name)
    }
    return table.only(held | weights | {column.name for column in found if column is not None})


def _is_needed_whole(project: Project, file: SecondFile | None) -> bool:
    """A file that a step brings in meets only the steps from there on."""
    positions = (position for position, step in enumerate(project.steps) if file in step.files)
    is_validation = any(analysis.validation_file == file for analysis in project.analyses)
    start = 0 if is_validation else next(positions, 0)
    return any(step.needs_every_column for step in project.steps[start:])


def bare_names(project: Project) -> dict[SecondFile, SecondFile]:
    """What each further file is saved as: a name with no folder, which no other file has."""
    held = project.file.further
    names = {}
    for file, source in project.sources.items():
        for name, earlier in held.items():
            if (
                file
                and name.reading == file.reading
                and _is_same_data(earlier.table, source.as_read)
            ):
                names[file] = name
    for file in project.files:
        if file in names:
            continue
        # A file with the name of a held one that is no longer in use is its newer version.
        name = file.without_folder()
        taken = set(names.values())
        if name in taken or file not in project.further:
            name = _free_name(name, taken | set(held))
        names[file] = name
    return names


def _is_same_data(first: Table, second: Table) -> bool:
    checksum = first.origin.known_checksum
    return first.columns is second.columns or (
        checksum is not None and checksum == second.origin.known_checksum
    )


def _free_name(wanted: SecondFile, taken: set[SecondFile]) -> SecondFile:
    name = wanted
    number = 2
    while name in taken:
        name = replace(wanted, path=f"{wanted.path} ({number})")
        number += 1
    return name


def held_further(
    project: Project, names: dict[SecondFile, SecondFile], ranked: Sequence[str]
) -> dict[SecondFile, HeldTable]:
    """The further tables after a save: those in use, and those that were held before."""
    held = dict(project.file.further)
    in_use = [(file, project.further[file].as_read) for file in names if file in project.further]
    # Where two stand for the same data, the one with more columns comes last, and is kept.
    for file, table in sorted(in_use, key=lambda pair: len(pair[1].columns)):
        earlier = held.get(names[file])
        part = kept_part(project, table, file, earlier.columns if earlier else frozenset(), ranked)
        held[names[file]] = HeldTable(table, frozenset(part.names))
    return held
