"""The one door for input: any supported source to a table. The source is only ever read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from roc_app.data import limits
from roc_app.data.assembly import with_distinct_names
from roc_app.data.numbers import marks_in
from roc_app.data.options import Frame, Pasted, ReadOptions, Source
from roc_app.data.origin import Origin
from roc_app.data.pieces import in_one_piece
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched


@dataclass(frozen=True)
class _Format:
    key: str
    name: str
    extensions: tuple[str, ...]
    signatures: tuple[bytes, ...] = ()


_SAS = bytes(12) + bytes.fromhex("c2ea8160b31411cf")
_OLD_STATA = tuple(bytes([release, order, 1]) for release in range(104, 116) for order in (1, 2))
_FORMATS = (
    _Format(
        "book",
        "a workbook",
        (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"),
        (b"PK\3\4", b"\xd0\xcf\x11\xe0"),
    ),
    _Format("sav", "an SPSS file", (".sav", ".zsav"), (b"$FL2", b"$FL3")),
    _Format("dta", "a Stata file", (".dta",), (b"<stata_dta>", *_OLD_STATA)),
    _Format("sas7bdat", "a SAS file", (".sas7bdat",), (_SAS,)),
    _Format("xport", "a SAS transport file", (".xpt",), (b"HEADER RECORD*******LIB",)),
    _Format("parquet", "a Parquet file", (".parquet", ".pq"), (b"PAR1",)),
)
_TEXT = _Format("text", "plain text", (".csv", ".tsv", ".txt", ".tab", ".dat"))
EXTENSIONS = tuple(extension for kind in (_TEXT, *_FORMATS) for extension in kind.extensions)
_UNREADABLE = {
    b"%PDF": "It is a PDF document, not a table. Copy the table into a spreadsheet.",
    b"\x1f\x8b": "It is compressed. Unpack it first.",
    b"PARE": "It is an encrypted Parquet file. Save a copy without the password.",
    b"\x1c\0\0\0\0\0\0\0ENCRYPTED": "It is password-protected. Save a copy without the password.",
}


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
            cause = "has no rows of data under its header" if table.columns else "is empty"
            raise InputError(f"{what} {cause}.", choice="sheet" if len(table.sheets) > 1 else None)
        found = replace(table.found, decimal=_decimal_mark(table))
        return replace(table, name=source.name, origin=origin, options=options, found=found)
    except InputError as error:
        raise InputError(f"Cannot read “{source.name}”. {error}", choice=error.choice) from None
    except OSError as error:
        raise InputError(f"Cannot read “{source}”: {error.strerror or error}.") from None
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
    # Each reader's library takes a while to import, so only the needed one is.
    if isinstance(source, Frame):
        from roc_app.data.typed_files import read_frame

        return read_frame(source.data)
    kind = _TEXT if isinstance(source, Pasted) else _identify(source)
    if kind is _TEXT or isinstance(source, Pasted):
        from roc_app.data.delimited import read_delimited

        table = read_delimited(source, options, progress)
    elif kind.key == "book":
        from roc_app.data.workbook import read_workbook

        table = read_workbook(source, options, wanted, progress)
    else:
        from roc_app.data.typed_files import read_labelled, read_parquet

        if kind.key == "parquet":
            table = read_parquet(source, progress)
        else:
            table = read_labelled(source, kind.key, options, progress)
        table = replace(table, description=(kind.name.split(" ", 1)[1],))
    if options.sheet is not None and not table.sheets:
        raise InputError(f"It is {kind.name}, which has no sheets.")
    suffix = Path(source.name).suffix.lower()
    if suffix in EXTENSIONS and suffix not in kind.extensions:
        misnamed = f"“{source.name}” is misnamed: it is {kind.name}"
        if len(table.columns) < 2 or not len(table):
            raise InputError(f"It is damaged or misnamed: it is {kind.name} with no table in it.")
        table = replace(table, notices=(*table.notices, f"{misnamed}, and was read as such."))
    return table


def _identify(path: Path) -> _Format:
    """By its content: an export named .xls is often text."""
    if path.exists() and not path.is_file():
        raise InputError("It is a folder or a device, not a file.")
    limits.check_bytes(path.stat().st_size, limits.MAX_FILE_BYTES, "It is")
    with path.open("rb") as file:
        start = file.read(32)
    if path.suffix.lower() == ".por":
        raise InputError("SPSS portable files are not supported. Save it as .sav.")
    if not start:
        raise InputError("It is empty.")
    for signature, message in _UNREADABLE.items():
        if start.startswith(signature):
            raise InputError(message)
    return next((kind for kind in _FORMATS if start.startswith(kind.signatures)), _TEXT)
