"""Every kind of file that the app writes, saved from an example and read back."""

import csv
import zipfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from roc_app.calculators import outputs
from roc_app.calculators.table import CELLS, TABLE
from roc_app.core.charts.palette import LIGHT
from roc_app.core.examples import EXAMPLES
from roc_app.gui.self_test.analyses import analyzed, first_auc
from roc_app.gui.self_test.check import Check
from roc_app.output.export import export

# A name in Arabic, which a PDF must shape.
OPTIONS = "outcome=PAD positive=Yes score=خطر rename=risk=خطر replicates=100"
AUC = 0.7401
AUC_IN_WORDS = "0.740 (0.709 to 0.768)"


def _has_a_curve(file: Path) -> bool:
    with Image.open(file) as image:
        pixels = np.asarray(image.convert("RGB"))
    in_colour = (pixels == ImageColor.getrgb(LIGHT.scores[0])).all(axis=-1)
    return int(in_colour.sum()) > 1000


def _holds(*pieces: str) -> Callable[[Path], bool]:
    return lambda file: all(piece.encode() in file.read_bytes() for piece in pieces)


def _part_holds(part: str, text: str) -> Callable[[Path], bool]:
    """Office's files are zip archives of XML."""

    def holds(file: Path) -> bool:
        with zipfile.ZipFile(file) as package:
            return text.encode() in package.read(part)

    return holds


def _is_roc_table(file: Path) -> bool:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        rows = list(csv.DictReader(lines))
    x, y = ([float(row[name]) for row in rows] for name in ("1-Specificity", "Sensitivity"))
    return round(float(np.trapezoid(y, x)), 4) == AUC


# The text of a PDF or an EPS is in its fonts' own codes, so these are only seen to be whole.
_is_whole_pdf = _holds("%PDF", "/FontDescriptor", "%%EOF")
# Each file, with what tells that it is right.
FIGURES = {
    "figure.png": _has_a_curve,
    "figure.tiff": _has_a_curve,
    "figure.svg": _holds("<svg", AUC_IN_WORDS),
    "figure.pdf": _is_whole_pdf,
    "figure.eps": _holds("%!PS-Adobe-3.0 EPSF", "glyphshow", "showpage"),
    "figure.pptx": _part_holds("ppt/slides/slide1.xml", AUC_IN_WORDS),
}
OTHERS = {
    "report.pdf": _is_whole_pdf,
    "report.docx": _part_holds("word/document.xml", "0.740"),
    "tables.xlsx": _part_holds("xl/worksheets/sheet1.xml", "<v>0.7400629"),
    "table.csv": _is_roc_table,
    "work.rocproj": lambda file: first_auc(file) == AUC,
}


def export_checks(folder: Path) -> Iterator[Check]:
    example = cache(partial(analyzed, EXAMPLES[0].path, OPTIONS))

    def is_written(name: str, is_right: Callable[[Path], bool]) -> bool:
        export(*example(), folder / name, as_figure=name in FIGURES)
        return is_right(folder / name)

    for name, is_right in (FIGURES | OTHERS).items():
        yield Check(f"write {name}", partial(is_written, name, is_right))
    yield Check("write a calculator's report", partial(_writes_calculator_report, folder))


def _writes_calculator_report(folder: Path) -> bool:
    counts = {"tp": "40", "fp": "5", "fn": "10", "tn": "45"}
    report = folder / "calculator.docx"
    outputs.save(TABLE.work({cell: [counts[cell.name]] for cell in CELLS}), report, {})
    return _part_holds("word/document.xml", "80.0%")(report)
