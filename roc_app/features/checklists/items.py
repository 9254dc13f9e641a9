"""A checklist's rows, and the places in a report that they point to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from roc_app.core.feature import Feature
from roc_app.core.findings import Findings
from roc_app.core.report_contents import Contents
from roc_app.core.tables import Cell, ResultTable
from roc_app.features import (
    against_readers,
    areas,
    classes,
    concordance,
    horizons,
    readers,
    subgroups,
    validation,
)

METHODS, RESULTS = "Methods", "Results"
IN_SUBGROUPS = (subgroups.FEATURE, subgroups.GAPS, subgroups.SCORES, subgroups.CALIBRATION)
BEFORE_THE_FILE = "Those left out before the data file was made"
WHY_MISSING = "Why any values were missing"


class Item(NamedTuple):
    number: str
    topic: str
    # Empty ones are skipped.
    places: Sequence[str] = ()
    # What the data cannot tell.
    for_authors: str = ""


@dataclass(frozen=True)
class Places:
    """Names only what the report has. Each method gives "" where it has none of them."""

    findings: Findings
    contents: Contents

    def tables(self, *features: Feature, most: int | None = None, leading: str = "") -> str:
        """`leading` is the key of a leading table to name with theirs."""
        tables = self.findings.tables_of(features, most)
        if leading:
            tables += [table for table in self.contents.leading_tables if table.key == leading]
        return _numbered("Table", self.contents.table_numbers(tables))

    def figures(self, *chart_keys: str) -> str:
        return _numbered("Figure", self.contents.figure_numbers(chart_keys))

    def estimates(self, *further: Feature) -> str:
        """The tables of how well the scores do."""
        return self.tables(
            areas.FEATURE,
            validation.FEATURE,
            classes.FEATURE,
            horizons.FEATURE,
            concordance.FEATURE,
            readers.FEATURE,
            against_readers.FEATURE,
            *further,
            leading="main",
        )


def _numbered(word: str, numbers: list[int]) -> str:
    """As in "Tables 1, 3 to 6"."""
    if not numbers:
        return ""
    parts: list[str] = []
    # In a run of neighbours, a number and its position rise together.
    for _, pairs in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{word}s {', '.join(parts)}" if len(numbers) > 1 else f"{word} {parts[0]}"


def checklist(name: str, items: Sequence[Item], note: str = "") -> ResultTable:
    rows: list[list[Cell]] = [
        [number, topic, "; ".join(filter(None, places)) or "Not reported", for_authors]
        for number, topic, places, for_authors in items
    ]
    headings = ["Item", "Topic", "In this report", "For the authors to add"]
    notes = [note, "The checklist’s other items are for the authors."]
    return ResultTable(f"Analysis items of {name}", headings, rows, notes)
