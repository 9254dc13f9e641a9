"""The one door for input: any supported source to a table. The source is only ever read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from roc_app.data.cells.numbers import marks_in
from roc_app.data.formats import known
from roc_app.data.formats.archives import Room, read_archive
from roc_app.data.formats.columnar import read_feather, read_frame, read_parquet
from roc_app.data.layouts.assembly import with_distinct_names
from roc_app.data.options import Frame, Pasted, ReadOptions, Source
from roc_app.data.origin import Origin
from roc_app.data.pieces import in_one_piece
from roc_app.data.table import Table
from roc_app.errors import InputError, Question, why_unreadable
from roc_app.progress import Progress, unwatched


def read_table(
    source: Source,
    options: ReadOptions | None = None,
    wanted: Sequence[str] = (),
    progress: Progress = unwatched,
) -> Table:
    """`wanted` names the columns that will be used, which helps to pick a workbook's sheet."""
    options = options or ReadOptions()
    try:
        origin = Origin.of(source)
        table = with_distinct_names(_read(source, options, wanted, progress))
        if not len(table):
            what = f"The sheet “{table.found.sheet}”" if table.sheets else "It"
            if options.cell_range is not None:
                raise InputError(f"The range {options.cell_range} holds no data.", choice="range")
            cause = "has no rows of data under its header" if table.columns else "is empty"
            raise InputError(f"{what} {cause}.", choice="sheet" if len(table.sheets) > 1 else None)
        found = replace(table.found, decimal=_decimal_mark(table))
        return replace(table, name=source.name, origin=origin, options=options, found=found)
    except Question as question:
        message = f"“{source.name}”: {question}"
        raise Question(message, question.answers, choice=question.choice) from None
    except InputError as error:
        raise InputError(f"Cannot read “{source.name}”. {error}", choice=error.choice) from None
    except OSError as error:
        raise InputError(f"Cannot read “{source}”. {why_unreadable(error)}") from None
    except MemoryError:
        raise InputError(
            f"There is not enough memory to read “{source.name}”. Save only the columns you need."
        ) from None


def _decimal_mark(table: Table) -> str | None:
    """The one mark that the first rows leave no doubt of."""
    samples = [in_one_piece(c.texts[:200]) for c in table.columns[:50] if c.texts is not None]
    marks = marks_in(pa.concat_arrays(samples)) if samples else set()
    return marks.pop() if len(marks) == 1 else None


def _read(source: Source, options: ReadOptions, wanted: Sequence[str], progress: Progress) -> Table:
    if isinstance(source, Frame):
        return read_frame(source.data)
    if isinstance(source, Pasted):
        from roc_app.data.formats.delimited import read_delimited

        _check_no_sheet(known.TEXT, options)
        return read_delimited(source, options, progress)

    def read_file(path: Path, options: ReadOptions, room: Room) -> Table:
        kind = known.identify(path)
        if kind in known.ARCHIVES:
            return read_archive(path, kind, options, room, read_file, progress)
        table = _read_format(path, kind, options, wanted, progress)
        if not table.sheets:
            _check_no_sheet(kind, options)
        if kind in known.TYPED:
            if options.cell_range is not None:
                raise InputError(f"It is {kind.name}, which has no ranges of cells.")
            sheet = f", table “{table.found.sheet}”" if table.sheets else ""
            table = replace(table, description=(kind.name.split(" ", 1)[1] + sheet,))
        suffix = path.suffix.lower()
        if suffix in known.EXTENSIONS and suffix not in kind.extensions:
            return _as_misnamed(table, source.name, kind)
        return table

    return read_file(source, options, Room.for_file(source))


def _read_format(
    path: Path, kind: known.Format, options: ReadOptions, wanted: Sequence[str], progress: Progress
) -> Table:
    # Each reader's library takes a while to import, so only the needed one is.
    match kind:
        case known.TEXT:
            from roc_app.data.formats.delimited import read_delimited

            return read_delimited(path, options, progress)
        case known.WORKBOOK:
            from roc_app.data.formats.workbook import read_workbook

            return read_workbook(path, options, wanted, progress)
        case known.PARQUET:
            return read_parquet(path, progress)
        case known.FEATHER:
            return read_feather(path, progress)
        case known.JSON_LINES:
            from roc_app.data.formats.json_lines import read_json_lines

            return read_json_lines(path, progress)
        case known.JMP:
            from roc_app.data.formats.jmp import read_jmp

            return read_jmp(path, progress)
        case known.PRISM:
            from roc_app.data.formats.prism import read_prism

            return read_prism(path, options, wanted, progress)
        case known.R:
            from roc_app.data.formats.r_data import read_r

            return read_r(path, options, wanted, progress)
        case _:
            from roc_app.data.formats.labelled import read_labelled

            return read_labelled(path, kind, options, progress)


def _check_no_sheet(kind: known.Format, options: ReadOptions) -> None:
    if options.sheet is not None:
        raise InputError(f"It is {kind.name}, which has no sheets.")


def _as_misnamed(table: Table, name: str, kind: known.Format) -> Table:
    if len(table.columns) < 2 or not len(table):
        raise InputError(f"It is damaged or misnamed: it is {kind.name} with no table in it.")
    notice = f"“{name}” is misnamed: it is {kind.name}, and was read as such."
    return replace(table, notices=(*table.notices, notice))
