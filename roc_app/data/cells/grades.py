"""Words as grades: their ranks, from an order that the user gives."""

import re

import numpy as np
import pyarrow as pa

from roc_app.data.cells.compounds import SLASHED_TITRE, dilutions, is_series
from roc_app.data.cells.meanings import Meaning, in_column, is_settled, meanings_of
from roc_app.data.cells.spellings import plain_texts
from roc_app.data.levels import Level, Levels, read_levels
from roc_app.data.table import Column, Table
from roc_app.data.words import is_dash, quoted
from roc_app.errors import Answer, InputError, Question

MAX_GRADES = 15
_FIRST_NUMBER = re.compile(r"(^-)?\d+(\.\d+)?")


def rank_levels(
    table: Table, column: Column, levels: Levels, order: tuple[str, ...]
) -> tuple[dict[Level, float], dict[float, str]]:
    """Each level's rank, and each rank's word."""
    found = [levels.find(word) for word in order]
    ranks = {level: float(rank) for rank, level in enumerate(found, 1) if level}
    if len(ranks) < sum(level is not None for level in found):
        raise InputError(
            f"The order of “{column.name}” names a word twice.", choice="order", column=column.name
        )
    words = {
        float(rank): level.name if level else word
        for rank, (word, level) in enumerate(zip(order, found, strict=True), 1)
    }
    meanings = meanings_of(table, column)
    ends = {Meaning.BELOW: 0.0, Meaning.ABOVE: len(order) + 1.0}
    unplaced = []
    for level in [level for level in levels.named if level not in ranks]:
        if (meaning := meanings.get(level.key)) in ends:
            ranks[level] = ends[meaning]
            words.setdefault(ends[meaning], level.name)
        elif not (is_dash(level.name) and is_settled(table, column)):
            unplaced.append(level.name)
    if unplaced:
        raise InputError(
            f"The order of “{column.name}” lacks {quoted(unplaced)}. Give each word its place, "
            "or name it as a missing code.",
            choice="order",
            column=column.name,
        )
    return ranks, dict(sorted(words.items()))


def order_answer(label: str, column: Column, order: list[str]) -> Answer:
    return Answer.of(label, order=in_column(column.name, ",".join(order)))


def numbered_grades(table: Table, column: Column) -> list[str]:
    """The levels in order, where they are few and each has a number: 3, 4a, 4b, 5."""
    try:
        names = read_levels(table, column).names
    except InputError:
        return []
    numbers = {name: float(found[0]) for name in names if (found := _FIRST_NUMBER.search(name))}
    if len(names) > MAX_GRADES or len(numbers) < len(names) or "," in "".join(names):
        return []

    def place(name: str) -> tuple[float, bool, str]:
        is_under_its_number = name.lower().startswith(("<", "≤", "less"))
        return numbers[name], not is_under_its_number, name

    return sorted(names, key=place)


def ask_about_fractions(table: Table, column: Column, levels: Levels) -> None:
    """As a titre 1/160 is more than 1/80, and as a fraction it is less."""
    meanings = meanings_of(table, column)
    names = [level.name for level in levels.named if level.key not in meanings]
    texts = plain_texts(pa.array(names, pa.large_string()))
    values = dilutions(texts, SLASHED_TITRE)
    if np.isnan(values).any() or len(np.unique(values)) < 2 or not is_series(values):
        return
    sides = [{"<": -1, ">": 1}.get(text[0], 0) for text in texts.to_pylist()]
    as_titres, as_fractions = (
        [name for *_, name in sorted(zip(sizes, sides, names, strict=True))]
        for sizes in (values, 1 / values)
    )
    most, least = (f"1/{end:.0f}" for end in (values.max(), values.min()))
    raise Question(
        f"“{column.name}” holds {least} and {most}: are those titres, or fractions?",
        [
            order_answer(f"Titres: {most} is higher", column, as_titres),
            order_answer(f"Fractions: {least} is higher", column, as_fractions),
        ],
    )
