"""A long column of words is told quickly, with the answer that reading each cell gives."""

import random
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from roc_app.data import scores
from roc_app.data.cells.compounds import Form
from roc_app.data.cells.numbers import Notation, read_numbers
from roc_app.data.cells.prose import count_possible_values
from roc_app.data.cells.spellings import plain_texts
from roc_app.data.options import ReadOptions
from roc_app.data.table import Column, Table
from roc_app.data.words import worded_limit
from roc_app.errors import InputError

PARTS = (
    *"015:-+/<>=≤≥−５＜()[]'\"$€£%*↑∞.,dhsH",
    *("12", "1.5", "1,5", "30", ":05", "e3", "x10^3", "10³", "mg", "mg/dL", "cells", "high"),
    *("(L)", "days", "min", "inf", "Infinity", "LOD", "loq", "BLQ"),
    *(" ", " ", " ", "\u00a0", "\t", "less than", "More than", " or equal to", "alq", "mdl"),
    *("tensor(", "np.float32(", "below the limit", "Above  LOQ"),
)
ROWS = 400
NOTES = [f"seen on day {day}" for day in range(ROWS)]


def test_every_cell_with_a_value_is_counted():
    choose = random.Random(0)
    cells = {"".join(choose.choices(PARTS, k=choose.randint(1, 6))) for _ in range(30_000)}
    texts = pa.array(sorted(cells))
    readings = [read_numbers(texts, Notation(mark)).values for mark in ".,"]
    readings += [form.values(plain_texts(texts)) for form in Form]
    readings.append([worded_limit(text) or np.nan for text in texts.to_pylist()])
    valued = texts.filter(~np.isnan(readings).all(axis=0))
    assert count_possible_values(valued) == len(valued) > 1000


def test_notes_ids_and_dates_are_not_counted():
    cells = ["more pain", "K000123", "2021-03-04 10:30", "4.3.2021", "3/4/21", "5 mg twice daily"]
    cells += ["боль слева", "左側", "3f2a9c1e-77aa-4c1b-9d55-0a1b2c3d4e5f", '"seen", 5', "-", None]
    cells += ["(555) 010-0199", "9e107d9d372bb6826bd81d3542a419d6"]
    assert count_possible_values(pa.array(cells)) == 0


def outcome_of(cells, options):
    column = replace(Column.from_cells(cells), name="x")
    table = Table(columns=(column,), row_numbers=np.arange(len(cells)), options=options)
    try:
        return scores.read_score(table, column).values.tobytes()
    except InputError as error:
        return type(error), error.choice, str(error).partition(" (")[0]


@pytest.mark.parametrize(
    "cells",
    [
        NOTES,
        NOTES + ["1.5"] * 20,
        NOTES[:60] + [str(number / 7) for number in range(ROWS)],
        NOTES[:60] + [number / 7 for number in range(ROWS)],
        NOTES[:60] + ["<LOD"] * ROWS,
        NOTES[:60] + ["ND"] * ROWS + ["1", "2"],
        [*NOTES, "#UNCALCULATED!"],
        ["Undetermined"] * ROWS + [f"{number}.5" for number in range(30)],
        ["no", "Yes", None, "NA"] * 100,
        ["mild"] * ROWS + NOTES[:49],
        ["mild"] * ROWS + NOTES[:50],
        ["1/80", "1/160"] * 100,
        [None] * 200 + ["1.5", "2.5"],
    ],
)
@pytest.mark.parametrize("options", [ReadOptions(), ReadOptions(below=("ND",))])
def test_a_long_column_gets_the_answer_of_a_short_one(cells, options, monkeypatch):
    cell_by_cell = outcome_of(cells, options)
    monkeypatch.setattr(scores, "FEW_ROWS", 0)
    assert outcome_of(cells, options) == cell_by_cell


def test_few_of_many_notes_are_read(monkeypatch):
    read = []
    monkeypatch.setattr(scores, "is_error", lambda text: read.append(text))
    cells = [f"seen on day {day}" for day in range(scores.FEW_ROWS + 1)]
    assert outcome_of(cells, ReadOptions())[2] == "“x” holds text, not numbers"
    assert len(read) < 100
