"""The confusion matrix as tables."""

from roc_app.core.tables import Cell, Number, Numbers, ResultTable, total
from roc_app.features.classes.judging import JudgedClasses
from roc_app.stats.multiclass.confusion import Confusion

CORNER = "Actual \\ predicted"
# In characters: the room on a page for the columns of counts, and the space beside each.
ROOM, PADDING = 76, 4
# A name as short as this is no worse as a heading than a number would be.
SHORT_NAME = 3


def _cells(classes: JudgedClasses, confusion: Confusion) -> list[list[Number]]:
    """With the totals as a last column and a last row."""
    curve = next(iter(classes.markers.values())).curve
    rows = [*confusion.matrix, confusion.matrix.sum(axis=0)]
    return [[total(cell, curve) for cell in (*row.tolist(), row.sum().item())] for row in rows]


def whole_matrix(title: str, classes: JudgedClasses, confusion: Confusion) -> ResultTable:
    names = [*classes.markers, "Total"]
    cells = _cells(classes, confusion)
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(names, cells, strict=True)]
    return ResultTable(title, [CORNER, *names], rows)


def matrix_in_parts(
    title: str, classes: JudgedClasses, confusion: Confusion, notes: list[str]
) -> list[ResultTable]:
    """Each part fits a page. Names that are too long for headings give way to numbers."""
    names = list(classes.markers)
    cells = _cells(classes, confusion)
    digits = max(len(str(cell)) for cell in cells[-1][:-1])
    headings = labels = names
    is_crowded = sum(max(len(name), digits) + PADDING for name in names) > ROOM
    if is_crowded and max(map(len, names)) > SHORT_NAME:
        headings = [f"#{number}" for number in range(1, len(names) + 1)]
        labels = [f"{heading} {name}" for heading, name in zip(headings, names, strict=True)]
    most_columns = ROOM // (max(digits, SHORT_NAME) + PADDING)
    # Each cell names its column in full, for the workbook's summary.
    meanings = [*(f"Predicted {name}" for name in names), "Total"]
    starts = range(0, len(names), most_columns)
    parts = []
    for start in starts:
        is_last = start == starts[-1]
        columns = slice(start, None if is_last else start + most_columns)
        rows: list[list[Cell]] = []
        for label, row in zip([*labels, "Total"], cells, strict=True):
            named = zip(meanings[columns], row[columns], strict=True)
            rows.append([label, *(Numbers({meaning: cell}) for meaning, cell in named)])
        part = ResultTable(
            f"{title} (continued)" if start else title,
            [CORNER, *[*headings, "Total"][columns]],
            rows,
            notes if is_last else [],
        )
        parts.append(part)
    return parts
