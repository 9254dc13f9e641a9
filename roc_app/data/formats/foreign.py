"""Sound files that are not read: what each is, and how to get its table out."""

import re
from dataclasses import dataclass

from roc_app.errors import InputError


@dataclass(frozen=True)
class _Foreign:
    name: str
    advice: str
    # A pattern that the start of the file matches.
    signature: bytes | None = None
    # For the kinds that their first bytes do not tell apart, such as those that are zip archives.
    extensions: str = ""


_COPY = "Copy its table into a spreadsheet, or copy it and use Edit > Paste data."
_EXPORT = "Export the table from there as CSV."
_UNPACK = "Unpack it first."
_UNLOCK = "Save a copy without the password."
_PANDAS = "Load it in Python, and save the table with pandas’ to_csv."
_FOREIGN = (
    _Foreign("a jamovi file", "In jamovi, choose Export, and CSV.", extensions=".omv .omt"),
    _Foreign("a JASP file", "In JASP, choose Export Data.", extensions=".jasp"),
    _Foreign("a Prism project", "In Prism, save it as .pzfx.", extensions=".prism .pzf"),
    _Foreign("a Numbers document", "In Numbers, export it to Excel.", extensions=".numbers"),
    _Foreign("a Minitab file", _EXPORT, extensions=".mpx .mwx .mpj .mtw"),
    _Foreign("a MedCalc file", _EXPORT, extensions=".mc1"),
    _Foreign("SPSS output, not its data", "Open the .sav file.", extensions=".spv"),
    _Foreign("a ROC Workbench project", "Open it as a project.", extensions=".rocproj"),
    _Foreign("a Word or text document", _COPY, rb"\{\\rtf", ".docx .doc .odt .pages"),
    _Foreign("a presentation", _COPY, extensions=".pptx .ppt .odp"),
    _Foreign("a PDF document, not a table", _COPY, rb"%PDF"),
    _Foreign("a picture", "Open the data that it was made from.", rb"\x89PNG|\xff\xd8\xff|II\*\0"),
    _Foreign("a Weka ARFF file", "In Weka, save it as CSV.", rb"(?i)(?>\s|%.*)*+@relation\s"),
    _Foreign("a NumPy file (npy or npz)", _PANDAS, rb"\x93NUMPY", ".npz"),
    _Foreign("a Python pickle, which could run code", _PANDAS, rb"\x80[\x02-\x05]", ".pt .joblib"),
    _Foreign("a MATLAB file", "In MATLAB, save it with writetable.", rb"MATLAB \d\.\d MAT", ".mat"),
    _Foreign("an HDF5 file", _PANDAS, rb"\x89HDF"),
    _Foreign("a Feather file of the old version 1", _PANDAS, rb"FEA1\0"),
    _Foreign(
        "a JSON document, not JSON Lines", _PANDAS, rb'(\xef\xbb\xbf)?[\s\[]*+\{\s*"[^"]*"\s*:'
    ),
    _Foreign("an SQLite database", _EXPORT, rb"SQLite format 3\0"),
    _Foreign("an Access database", _EXPORT, rb"\0\x01\0\0Standard (Jet|ACE)"),
    _Foreign("an SPSS portable file", "Save it as .sav.", rb"(?s).{40}ASCII SPSS PORT", ".por"),
    _Foreign("a 7z archive", _UNPACK, rb"7z\xbc\xaf"),
    _Foreign("a RAR archive", _UNPACK, rb"Rar!\x1a"),
    _Foreign("a tar archive", _UNPACK, rb"(?s).{257}ustar(\0|  \0)"),
    _Foreign("a Zstandard archive", _UNPACK, rb"\x28\xb5\x2f\xfd"),
    _Foreign("an encrypted Parquet file", _UNLOCK, rb"PARE(?s:.*)\0"),
    _Foreign("password-protected", _UNLOCK, rb"\x1c\0{7}ENCRYPTED"),
)


def refuse_foreign(extension: str, start: bytes) -> None:
    # Text is read under any name, and has no zero byte.
    is_binary = b"\0" in start
    for kind in _FOREIGN:
        has_signature = kind.signature is not None and re.match(kind.signature, start)
        if has_signature or (is_binary and extension in kind.extensions.split()):
            raise InputError(f"It is {kind.name}. {kind.advice}")
