"""The same five synthetic rows, read from every format and from text in several encodings."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from roc_app.bundled import bundled
from roc_app.data.reading import read_table
from roc_app.gui.self_test.analyses import first_auc
from roc_app.gui.self_test.check import Check

SAMPLES = bundled("resources") / "formats"
# Listed, so that a package which lacks one fails.
SHIPPED = (
    *("csv", "xlsx", "xlsm", "xls", "xlsb", "ods", "sav", "zsav", "dta", "sas7bdat", "xpt"),
    *("parquet", "feather", "arrows", "jsonl", "jmp", "pzfx", "rds", "rdata", "zip"),
)
PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
}
# Telling a code page takes chardet's data files.
HEADINGS = {
    "utf-16": "Größe",
    "cp1252": "Größe des Tumors bei der ärztlichen Prüfung",
    "cp1251": "Размер опухоли при первом осмотре врача",
    "cp932": "初診時の腫瘍の大きさ（ミリメートル）",
}
OPTIONS = "outcome=y positive=1 score=s"
AUC = 0.75


def reading_checks(folder: Path) -> Iterator[Check]:
    for extension in SHIPPED:
        file = SAMPLES / f"small.{extension}"
        yield Check(f"read {extension}", partial(first_auc, file, OPTIONS), AUC)
    for extension in PACKERS:
        yield Check(f"read {extension}", partial(_auc_of_packed, folder, extension), AUC)
    for encoding, heading in HEADINGS.items():
        yield Check(f"read text in {encoding}", partial(_heading_in, folder, encoding), heading)


def _auc_of_packed(folder: Path, extension: str) -> float | None:
    file = folder / f"small.csv.{extension}"
    file.write_bytes(PACKERS[extension]((SAMPLES / "small.csv").read_bytes()))
    return first_auc(file, OPTIONS)


def _heading_in(folder: Path, encoding: str) -> str:
    file = folder / f"{encoding}.tsv"
    file.write_text(f"y\t{HEADINGS[encoding]}\n1\t2\n0\t1\n", encoding)
    return read_table(file).columns[1].name
