"""The tables that are exported whole, as columns of values."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from roc_app.analysis import formats, wording
from roc_app.analysis.analysis import Analysis
from roc_app.analysis.as_json import as_json, ranking_json
from roc_app.analysis.comparison_sheets import RANKING_HEADINGS
from roc_app.analysis.findings import Findings
from roc_app.analysis.marker import Marker
from roc_app.analysis.notices import shareable_notices
from roc_app.analysis.roc_table import CUTOFF, STAR, roc_columns, starred
from roc_app.analysis.screening import Screening
from roc_app.analysis.spec import MODEL
from roc_app.arrays import Floats, Ints
from roc_app.data.table import Column
from roc_app.stats.areas import AXES
from roc_app.stats.mcnemar import flags

BLOCK_ROWS = 1 << 14
# In the table of the user's rows, the row's number comes first.
FIRST_USER_COLUMN = 1


@dataclass(frozen=True)
class LongTable:
    title: str
    headings: list[str]
    length: int
    # The cells of these rows, a Column for each heading.
    block: Callable[[Ints], list[Column]]

    def blocks(self) -> Iterator[tuple[int, list[Column]]]:
        size = max(1, BLOCK_ROWS * 20 // max(len(self.headings), 20))
        for start in range(0, self.length, size):
            yield start, self.block(np.arange(start, min(start + size, self.length)))


def summary(findings: Findings) -> LongTable:
    """The JSON's results, one to a row, with every digit."""
    shareable = shareable_notices(findings.analysis)
    rows = list(_flatten(as_json(findings) | {"notices": shareable}, "", ""))
    return _from_rows("Summary", ["Of", "Result", "Value", "Low", "High", "p", "Note"], rows)


def ranking(screening: Screening) -> LongTable:
    rows = [
        (
            own["name"],
            "lower" if own["lower"] else "higher",
            own["positives"],
            own["negatives"],
            *(own["auc"][key] for key in ("value", "low", "high", "p")),
            own["p_fdr"],
        )
        for own in ranking_json(screening)
    ]
    return _from_rows("Markers by AUC", RANKING_HEADINGS, rows)


def _from_rows(title: str, headings: list[str], rows: Sequence[tuple[object, ...]]) -> LongTable:
    columns = [Column.from_cells(cells) for cells in zip(*rows, strict=True)]
    return LongTable(title, headings, len(rows), lambda wanted: [c.take(wanted) for c in columns])


def _flatten(data: Any, subject: str, path: str) -> Iterator[tuple[object, ...]]:
    if isinstance(data, dict) and {"value", "low"} <= data.keys():
        for fixed, other in (AXES, AXES[::-1]):
            path = f"{other} {path} {data[fixed]:g}" if fixed in data else path
        yield subject, path, *(data.get(key) for key in ("value", "low", "high", "p", "reason"))
        yield from _flatten(data.get("se"), subject, f"{path} se")
    elif isinstance(data, dict):
        for key, item in data.items():
            if not key.endswith("_band") and key != "ties":
                yield from _flatten(item, subject, f"{path} {key.replace('_', ' ')}".strip())
    elif isinstance(data, list):
        for item in data:
            if isinstance(item, dict):
                name = item.get("name") or item.get("range") or f"{item['a']} − {item['b']}"
                rest = {
                    key: part
                    for key, part in item.items()
                    if key not in ("name", "range", "a", "b")
                }
                yield from _flatten(rest, f"{subject} / {name}" if subject else name, "")
            else:
                yield from _flatten(item, subject, path)
    elif data is not None:
        yield subject, path, data, None, None, None, None


def _words(texts: list[str], chosen: Ints) -> Column:
    """-1 leaves a cell empty."""
    return Column(texts=pa.array(texts, pa.large_string()).take(pa.array(chosen, mask=chosen < 0)))


def _scores(marker: Marker, values: Floats) -> Column:
    """Numbers, but for words, limits and infinities."""
    named = [*marker.scale.labels, np.inf, -np.inf]
    chosen = np.full(len(values), -1)
    for index, value in enumerate(named):
        chosen[values == value] = index
    texts = _words([marker.scale.text(value) for value in named], chosen).texts
    return Column(texts=texts, numbers=np.where(chosen < 0, values, np.nan))


def roc_table(marker: Marker, title: str = "ROC table") -> LongTable:
    columns = roc_columns()
    headings = [column.title(marker) for column in columns]
    star = [column.key for column in columns].index(STAR) + 1
    headings[0] = (
        f"{wording.positive_class(marker.cohort)} when {marker.name} {marker.curve.operator}"
    )

    def block(rows: Ints) -> list[Column]:
        cutoffs = _scores(marker, columns[0].numbers(marker, rows))
        if rows[0] == 0:
            cutoffs = Column(
                texts=pa.concat_arrays(
                    [pa.array([formats.NOBODY], pa.large_string()), cutoffs.texts[1:]]
                ),
                numbers=cutoffs.numbers,
            )
        cells = [
            cutoffs,
            *(Column(numbers=c.numbers(marker, rows)) for c in columns if c.key != CUTOFF),
        ]
        cells.insert(star, _words(["*"], np.where(starred(marker, rows), 0, -1)))
        return cells

    headings.insert(star, "Highest")
    return LongTable(title, headings, len(marker.curve), block)


@dataclass(frozen=True, eq=False)
class Prediction:
    """One way of classing the table's rows."""

    name: str
    marker: Marker
    # One for each row of the table.
    values: Floats
    cutoff: float | None
    # False for cross-validated risks, which no formula gives.
    has_formula: bool = True


def predictions(analysis: Analysis) -> list[Prediction]:
    found = []
    for index, marker in enumerate(analysis.markers):
        cutoff, values = analysis.applied_cutoff(index), marker.column.values
        if analysis.model and marker.name == MODEL:
            if analysis.spec.cross_validate:
                found.append(Prediction(f"{MODEL}, cross-validated", marker, values, cutoff, False))
            values = analysis.model.predict(analysis.table)
        found.append(Prediction(marker.name, marker, values, cutoff))
    return found


def own_rows(analysis: Analysis) -> LongTable:
    """The user's columns, then two for each prediction: its score and its class."""
    table, cohort, made = analysis.table, analysis.cohort, predictions(analysis)

    def block(rows: Ints) -> list[Column]:
        cells = [Column(numbers=table.row_numbers[rows].astype(float))]
        cells += [column.slice(rows[0], rows[-1] + 1) for column in table.columns]
        for prediction in made:
            values = prediction.values[rows]
            flagged = flags(values, prediction.cutoff, prediction.marker.curve.lower)
            classes = np.where(np.isnan(values), -1, flagged)
            cells += [
                _scores(prediction.marker, values),
                _words([cohort.negative_name, cohort.positive_name], classes),
            ]
        return cells

    added = [f"{p.name}: {what}" for p in made for what in ("score", f"predicted {cohort.outcome}")]
    return LongTable("Rows", ["Row in file", *table.names, *added], len(table), block)
