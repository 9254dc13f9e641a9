"""Asking for the outcome, its positive level and the score, with the likely answers first."""

from roc_app.core.candidates import (
    Candidate,
    class_columns,
    class_it_is_sure_of,
    free_columns,
    is_made_by_a_score,
    likely_scores,
    possible_outcomes,
)
from roc_app.core.likely_levels import (
    likely_censored_first,
    likely_event_first,
    likely_positive_first,
)
from roc_app.core.spec import OTHERS, Spec
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tree import Call, Name, Number, Operation, Word
from roc_app.core.study_design import StudyDesign
from roc_app.data.levels import Level, Levels, read_levels
from roc_app.data.table import Table
from roc_app.data.words import quoted
from roc_app.errors import Answer, Question

MOST_OFFERED = 8
MOST_TOGETHER = 20


def which_outcome(table: Table, spec: Spec) -> Question:
    free = free_columns(table, spec)

    def doubts(one: Candidate) -> tuple[bool, ...]:
        is_yes_no = bool(one.levels and one.levels.yes_no())
        return one.is_background, not one.is_named_as_outcome, not is_yes_no, one.level_count != 2

    varied = [one for one in possible_outcomes(free) if one.level_count > 1]
    likely = sorted(varied, key=doubts)[:MOST_OFFERED]
    risks = [one for one in free if one.is_named_as_score or one.is_probability]
    likely.sort(key=lambda one: one.is_background or is_made_by_a_score(one, risks))
    answers = [Answer.of(one.name, outcome=one.name) for one in likely]
    message = f"Which column is the outcome? The columns are {quoted(table.names)}."
    if all(one.is_measurement for one in likely):
        answers = [*_groups_in_columns(free), *answers]
    return Question(message, answers, choice="outcome")


def _groups_in_columns(free: list[Candidate]) -> list[Answer]:
    """Two columns of numbers, with no outcome beside them, are likely cases and controls."""
    # "Cases" may head counts, but not beside "Controls".
    has_controls = any(one.is_named_as_controls for one in free)
    pair = [one for one in free if one.is_measurement or (has_controls and one.holds_counts)]
    if len(pair) != 2:
        return []
    first, second = sorted(pair, key=lambda one: one.is_named_as_controls)
    return [
        Answer.of(f"{cases} against {controls}", cases=cases, controls=controls)
        for cases, controls in ((first.name, second.name), (second.name, first.name))
    ]


def which_level(table: Table, levels: Levels, spec: Spec) -> Question:
    """Where the positive levels are known, it asks for the negative ones."""
    side = "negative" if spec.positive else "positive"
    known_side = "positive" if spec.positive else "negative"
    known = tuple((known_side, text) for text in spec.positive or spec.negative)
    names = [level.name for level in _levels_to_offer(levels, spec)[:MOST_OFFERED]]
    one_each = [Answer(name, (*known, (side, name))) for name in names]
    listed = f"Its levels are {quoted(levels.names)}."
    if spec.design.time:
        # One level at a time, as any other may be a competing event.
        meaning = "means censored" if spec.positive else "is the event"
        message = f"Which level of “{levels.column}” {meaning}? {listed}"
        return Question(message, one_each, choice=side)
    message = f"Which level of “{levels.column}” is {side}? {listed}"
    if len(levels.named) > 2:
        message += " Levels that are neither are left out."
    if known:
        answers = [Answer("All the others", (*known, (side, OTHERS))), *one_each]
    elif len(levels.named) == 2:
        answers = one_each
    else:
        answers = [
            Answer.of(f"{name}, against the rest", positive=name, negative=OTHERS) for name in names
        ]
        if columns := class_columns(levels, table):
            classes = tuple(("class", f"{level}={name}") for level, name in columns.items())
            answers.insert(0, Answer(f"Each of the {len(columns)}, by its own column", classes))
    return Question(message, answers, choice=side)


def _levels_to_offer(levels: Levels, spec: Spec) -> list[Level]:
    """Those that have no meaning yet, the likeliest first."""
    competing = spec.design.competing if spec.design.time else ()
    taken = [levels.find(text) for text in (*spec.positive, *spec.negative, *competing)]
    free = [level for level in levels.named if level not in taken]
    if spec.design.time and spec.positive:
        return likely_censored_first(free)
    if spec.design.time:
        return likely_event_first(free, has_censored=not spec.negative)
    likely_positive = likely_positive_first(free)
    return likely_positive[::-1] if spec.positive else likely_positive


def which_score(table: Table, outcome: str, positive: str, design: StudyDesign) -> Question:
    """`positive` is a positive level of the outcome."""
    free = free_columns(table, Spec(outcome=outcome, design=design))
    likely = likely_scores(free)
    levels = read_levels(table, table.column(outcome))
    if likely and (predicted := class_it_is_sure_of(likely[0], levels, free)):
        return _risk_or_confidence(likely[0].name, predicted, levels.level(positive))
    names = [one.name for one in likely]
    if column := class_columns(levels, table).get(positive):
        # The other classes' probabilities are no rivals of this one.
        names.sort(key=lambda name: name != column)
        answers = []
    else:
        answers = _all_at_once(likely)
    answers += [Answer.of(name, score=name) for name in names[:MOST_OFFERED]]
    others = [name for name in table.names if name != levels.column]
    message = f"Which column is the score? The others are {quoted(others)}."
    return Question(message, answers, choice="score")


def _all_at_once(likely: list[Candidate]) -> list[Answer]:
    probabilities = [one for one in likely if one.is_probability]
    named = [one for one in likely if one.is_measurement and one.is_named_as_score]
    for kind, group in (("probabilities", probabilities), ("scores", named)):
        if 1 < len(group) <= MOST_TOGETHER:
            label = f"Both {kind}" if len(group) == 2 else f"All {len(group)} {kind}"
            return [Answer(label, tuple(("score", one.name) for one in group))]
    return []


def _risk_or_confidence(score: str, predicted: str, level: Level) -> Question:
    positive = level.name
    name = f"{score} as a risk".replace("=", " ")
    says_positive = Operation("=", Name(predicted), Word(level.key))
    complement = Operation("-", Number(1), Name(score))
    formula = as_text(Call("if", (says_positive, Name(score), complement)))
    return Question(
        f"“{score}” is never below 0.5. Is it the confidence in the class in “{predicted}”, or "
        f"the probability of “{positive}”?",
        [
            Answer.of("The confidence", derive=f"{name}={formula}", score=name),
            Answer.of("The probability", score=score),
        ],
    )
