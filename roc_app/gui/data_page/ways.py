"""What the banner offers for the problem that stands in the way of a result."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from roc_app.core.formats import elide
from roc_app.errors import Answer, InputError, Question
from roc_app.gui.data_page.banner import Way, ways_of
from roc_app.gui.dialogs.classes import ask_classes, has_classes
from roc_app.gui.dialogs.model import ask_model
from roc_app.gui.dialogs.reading import READING_CHOICES, show_preview
from roc_app.gui.dialogs.word_order import ask_order
from roc_app.gui.state import State
from roc_app.gui.steps import StepsPanel

# For the errors that are questions in all but name, by their `choice`.
_ANSWERS = {
    "decimal": (
        Answer.of("Decimal point: 1,234.5", decimal="point"),
        Answer.of("Decimal comma: 1.234,5", decimal="comma"),
    ),
    "beyond_limit": (
        Answer.of("Take the extreme value", beyond_limit="extreme"),
        Answer.of("Leave them out", beyond_limit="omit"),
    ),
}


def answers_to(problem: InputError, state: State, parent: QWidget) -> list[Way]:
    assert state.latest is not None
    if to_split := state.latest.to_split:
        label = f"Split “{elide(to_split.column, 30)}” into groups…"
        return [Way(label, partial(state.pages.offer_split, to_split.column, to_split.role))]
    if isinstance(problem, Question):
        return ways_of(problem.answers, state.answer)
    if problem.choice == "order" and problem.column in state.spec.score_columns:
        return [Way("Put the words in order…", partial(ask_order, parent, state, problem.column))]
    if problem.choice == "model":
        return [Way("Change the model…", partial(ask_model, parent, state, problem.column))]
    if problem.choice == "validation":
        without = replace(state.spec, validation=None)
        return [Way("Drop the validation", partial(state.change, without))]
    return ways_of(_ANSWERS.get(problem.choice or "", ()), state.answer)


def other_ways(problem: InputError, state: State, steps: StepsPanel) -> list[Way]:
    """Those that are no answer, but lead to one."""
    project = state.project
    assert project is not None
    assert state.latest is not None
    choice = problem.choice
    if (broken := state.latest.broken_step) is not None:
        return [Way(f"Edit step {broken + 1}…", partial(steps.edit_step, broken))]
    if choice == "outcome" and project.spec.outcome is None:
        return [
            Way("My groups are in separate columns…", steps.offer_stack),
            Way("It is in another file…", steps.offer_join),
        ]
    if choice == "score" and not project.spec.scores and len(project.table.columns) > 3:
        return [
            Way("Rank all the columns", state.use_best_marker),
            Way("Work it out from columns…", steps.offer_ratio),
        ]
    if choice in ("positive", "negative") and has_classes(state):
        return [Way("I have a probability for each class…", partial(ask_classes, steps, state))]
    if choice in READING_CHOICES:
        return [Way("Change how it is read…", partial(show_preview, steps, state))]
    return []


def way_back(state: State) -> list[Way]:
    """To the last result that worked."""
    good = state.calculator.good
    if good is None:
        return []
    if not state.has_had_result:
        label = f"Go back to “{elide(good.project.table.name, 40)}”"
    elif state.calculator.shows_other_analysis:
        label = f"Go back to “{elide(good.project.analysis.name, 40)}”"
    else:
        label = "Go back to the last result"
    return [Way(label, state.go_back)]
