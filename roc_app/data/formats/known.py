"""The formats that are read, and how a file's first bytes tell which it has."""

import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from roc_app.data import limits
from roc_app.data.formats.foreign import refuse_foreign
from roc_app.errors import InputError

# Room for a long first row of JSON.
START_BYTES = 1 << 20
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    # A pattern that the start of the file matches.
    signature: bytes


TEXT = Format("plain text", (".csv", ".tsv", ".txt", ".tab", ".dat"), b"")
WORKBOOK = Format(
    "a workbook", (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), rb"PK\x03\x04|\xd0\xcf\x11\xe0"
)
SPSS = Format("an SPSS file", (".sav", ".zsav"), rb"\$FL[23]")
STATA = Format("a Stata file", (".dta",), rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
SAS = Format("a SAS file", (".sas7bdat",), rb"\x00{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf")
SAS_TRANSPORT = Format("a SAS transport file", (".xpt",), rb"HEADER RECORD\*{7}LIB")
# PAR1 may also be a heading, but then text follows it.
PARQUET = Format("a Parquet file", (".parquet", ".pq"), rb"PAR1[^ -~\s]")
FEATHER = Format("a Feather file", (".feather", ".arrow", ".arrows"), rb"ARROW1\x00|\xff{4}")
JSON_LINES = Format(
    "a JSON Lines file", (".jsonl", ".ndjson", ".json"), rb'(\xef\xbb\xbf)?\s*\{ *".*\}\s*\n *\{'
)
JMP = Format("a JMP file", (".jmp",), rb"\xff\xff\x00\x00")
PRISM = Format("a Prism file", (".pzfx",), rb"(\xef\xbb\xbf)?(<\?xml[^>]*>)?\s*<GraphPadPrismFile")
R = Format(
    "an R file",
    (".rds", ".rdata", ".rda"),
    rb"RD[XAB][23]\n[XAB]\n|[XB]\n\x00*[\x02\x03]\x00|A\n[23]\n\d{6}\n\d{6}\n",
)
ZIP = Format("a zip archive", (".zip",), rb"PK\x03\x04|PK\x05\x06")
GZIP = Format("a gzip file", (".gz",), rb"\x1f\x8b")
BZIP2 = Format("a bzip2 file", (".bz2",), rb"BZh\d1AY&SY")
XZ = Format("an xz file", (".xz",), rb"\xfd7zXZ\x00")

ARCHIVES = (ZIP, GZIP, BZIP2, XZ)
TYPED = (SPSS, STATA, SAS, SAS_TRANSPORT, PARQUET, FEATHER, JSON_LINES, JMP, PRISM, R)
EXTENSIONS = tuple(
    extension for kind in (TEXT, WORKBOOK, *TYPED, *ARCHIVES) for extension in kind.extensions
)


def identify(path: Path) -> Format:
    """By its content: an export named .xls is often text."""
    if path.exists() and not path.is_file():
        raise InputError("It is a folder or a device, not a file.")
    limits.check_bytes(path.stat().st_size, limits.MAX_FILE_BYTES, "It is")
    with path.open("rb") as file:
        start = file.read(START_BYTES)
    if not start:
        raise InputError("It is empty.")
    matching = (kind for kind in (*TYPED, *ARCHIVES, WORKBOOK) if re.match(kind.signature, start))
    kind = next(matching, TEXT)
    if kind in TYPED:
        return kind
    if kind is ZIP and _is_workbook(path):
        return WORKBOOK
    refuse_foreign(path.suffix.lower(), start)
    return kind


def _is_workbook(path: Path) -> bool:
    """Most workbooks are zip archives too. A damaged one is known only by its name."""
    try:
        with zipfile.ZipFile(path) as package:
            if "mimetype" in package.namelist():
                with package.open("mimetype") as part:
                    return b"spreadsheet" in part.read(100)
            return any(name.lower().startswith("xl/") for name in package.namelist())
    except ZIP_DAMAGE:
        return path.suffix.lower() in WORKBOOK.extensions
