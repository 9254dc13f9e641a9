"""One sentence, with a button for each way forward."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu, QWidget

from roc_app.core.formats import elide
from roc_app.errors import Answer
from roc_app.gui.flow import FlowLayout
from roc_app.gui.widgets import APART, AROUND, TITLE, Text, button, clear, column, literal

MOST_BUTTONS = 4
LONGEST_LABEL = 60


@dataclass(frozen=True)
class Way:
    label: str
    take: Callable[[], object]


def ways_of(answers: Sequence[Answer], apply: Callable[[Answer], object]) -> list[Way]:
    return [Way(answer.label, partial(apply, answer)) for answer in answers]


class QuestionBanner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.text = Text(scale=TITLE)
        self.buttons = FlowLayout((), 0)
        self.setAccessibleName("Question")
        self.setLayout(column(self.text, self.buttons, margin=AROUND, spacing=APART))
        self.hide()

    def ask(
        self, sentence: str, answers: Sequence[Way], others: Sequence[Way], *, is_question: bool
    ) -> None:
        """The answers are buttons, the likeliest first. The other ways are links after them."""
        self.setObjectName("asking" if is_question else "failing")
        # Only then does the style sheet follow the new name.
        self.style().unpolish(self)
        self.style().polish(self)
        self.text.put(sentence)
        self.setAccessibleDescription(sentence)
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        clear(self.buttons)
        # A menu of one entry would hide it for nothing.
        shown = len(answers) if len(answers) == MOST_BUTTONS + 1 else MOST_BUTTONS
        for way in answers[:shown]:
            self.buttons.addWidget(_button(way, "answer"))
        if rest := answers[shown:]:
            self.buttons.addWidget(_menu_button(rest))
        for way in others:
            self.buttons.addWidget(_button(way, "aside"))
        self.show()
        # One question after another can then be answered from the keyboard.
        if had_focus:
            self.focus_on_answers()

    def focus_on_answers(self) -> None:
        if first := self.first_way:
            first.setFocus()

    @property
    def first_way(self) -> QWidget | None:
        first = self.buttons.itemAt(0)
        return first.widget() if first and not self.isHidden() else None


def _button(way: Way, kind: str) -> QWidget:
    label = elide(way.label, LONGEST_LABEL)
    return button(literal(label), way.take, kind, "" if label == way.label else way.label)


def _menu_button(ways: Sequence[Way]) -> QWidget:
    def show_menu() -> None:
        menu.popup(more.mapToGlobal(more.rect().bottomLeft()))

    more = button(f"{len(ways):,} more ▾", show_menu, "answer")
    menu = QMenu(more)
    for way in ways:
        menu.addAction(literal(elide(way.label, LONGEST_LABEL)), way.take)
    return more
