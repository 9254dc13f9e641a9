"""What the user has said about the file and its cells, each with a way to take it back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from roc_app.core.formats import elide
from roc_app.core.project import Project
from roc_app.data.cells.meanings import Meaning
from roc_app.data.options import AS_MISSING, AT_HALF, AT_LIMIT, KEEP, SKIP, ReadOptions
from roc_app.data.table import Table
from roc_app.data.words import count_of
from roc_app.gui.state import State
from roc_app.gui.steps.fitted_area import FittedArea
from roc_app.gui.widgets import APART, Text, boxed, button, clear, column, named, row

LONGEST_NAME = 40
# A project of format 1 takes every column as it is, and there may be thousands.
MOST_COLUMNS_LISTED = 4
# By the field of ReadOptions, and then by its value.
_CHOICES: dict[str, dict[object, str]] = {
    "hidden_rows": {KEEP: "Hidden rows count", SKIP: "Hidden rows are left out"},
    "summary_rows": {
        KEEP: "Rows that look like means or totals count",
        SKIP: "Rows that look like means or totals are left out",
    },
    "pool_tables": {True: "Tables under one another are pooled"},
    "decimal": {".": "The decimal mark is a point", ",": "The decimal mark is a comma"},
    "limits_as": {
        AT_LIMIT: "Formulas take a result such as <0.5 at its limit",
        AT_HALF: "Formulas take a result such as <0.5 at half its limit",
        AS_MISSING: "Formulas take a result such as <0.5 as missing",
    },
}
_MEANINGS = {
    Meaning.MISSING: "means missing",
    Meaning.BELOW: "is below every number",
    Meaning.ABOVE: "is above every number",
    Meaning.KEEP: "is a real value",
}


@dataclass(frozen=True)
class GivenAnswer:
    sentence: str
    # The field of ReadOptions that holds it, and what that is without it.
    field: str
    without: Any

    def withdrawn_from(self, project: Project) -> Project:
        return project.with_reading(**{self.field: self.without})


def answers_in(reading: ReadOptions, table: Table) -> Iterator[GivenAnswer]:
    if reading.cell_range:
        yield GivenAnswer(f"Only the cells {reading.cell_range} are read", "cell_range", None)
    for field, sentences in _CHOICES.items():
        if sentence := sentences.get(getattr(reading, field)):
            yield GivenAnswer(sentence, field, getattr(ReadOptions(), field))
    for meaning, said in _MEANINGS.items():
        texts = getattr(reading, meaning.value)
        for text in texts:
            sentence = f"{_cell_named_by(text, table)} {said}"
            yield GivenAnswer(sentence, meaning.value, _without(texts, text))
    yield from _columns_as_they_are(reading)


def _columns_as_they_are(reading: ReadOptions) -> Iterator[GivenAnswer]:
    names = reading.as_is
    if reading.asks_nothing:
        yield GivenAnswer("Every column is taken as it is", "as_is", ())
    elif len(names) > MOST_COLUMNS_LISTED:
        yield GivenAnswer(f"{count_of(len(names), 'column')} are taken as they are", "as_is", ())
    else:
        for name in names:
            yield GivenAnswer(f"{_quoted(name)} is taken as it is", "as_is", _without(names, name))


def _cell_named_by(text: str, table: Table) -> str:
    """The text is a cell, or COLUMN=CELL. Either part may itself hold "="."""
    for position, character in enumerate(text):
        if character == "=" and position and table.find(text[:position]):
            return f"In {_quoted(text[:position])}, {_quoted(text[position + 1 :])}"
    return _quoted(text)


def _quoted(text: str) -> str:
    return f"“{elide(text, LONGEST_NAME)}”"


def _without(texts: tuple[str, ...], unwanted: str) -> tuple[str, ...]:
    return tuple(text for text in texts if text != unwanted)


class GivenAnswers(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.answers: list[GivenAnswer] = []
        self._lines = column(spacing=APART)
        title = Text("Your answers", bold=True)
        self.setLayout(column(title, FittedArea(self._lines)))
        self.hide()

    def refresh(self, project: Project) -> None:
        answers = list(answers_in(project.reading, project.table))
        if answers == self.answers:
            return
        self.answers = answers
        clear(self._lines)
        for answer in answers:
            self._lines.addWidget(self._line(answer))
        self.setVisible(bool(answers))

    def _line(self, answer: GivenAnswer) -> QWidget:
        withdraw = partial(self.state.edit, answer.withdrawn_from)
        link = button("Take back", withdraw, "link", "You are asked again, if it still matters")
        line = row(spacing=APART)
        line.addWidget(Text(answer.sentence), 1)
        line.addWidget(named(link, f"Take back: {answer.sentence}"), 0, Qt.AlignmentFlag.AlignTop)
        return boxed(line)
