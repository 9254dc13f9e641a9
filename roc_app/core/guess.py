"""The choices that a table makes plain, and those of the user's that still fit it."""

from collections.abc import Sequence
from dataclasses import replace

from roc_app.core.assumptions import Assumptions
from roc_app.core.candidates import (
    Candidate,
    class_it_is_sure_of,
    free_columns,
    is_made_by_a_score,
    possible_outcomes,
)
from roc_app.core.spec import OTHERS, Score, Spec
from roc_app.core.steps.reshaping.widen import with_widened_scores
from roc_app.core.steps.step import Step
from roc_app.data.levels import Level, Levels, read_levels
from roc_app.data.table import Table
from roc_app.data.words import fold
from roc_app.errors import InputError

_RISING = (
    "none|no|never|negative|neg|absent|normal|-",
    "very low|trace|minimal|±|+/-",
    "low|mild|unlikely|former|weak|+|1+",
    "medium|moderate|intermediate|possible|equivocal|borderline|++|2+",
    "high|severe|likely|probable|current|strong|+++|3+",
    "very high|definite|critical|positive|pos|yes|++++|4+",
)


def guess(
    table: Table, spec: Spec, steps: Sequence[Step] = (), *, score: bool = True
) -> tuple[Spec, Assumptions]:
    """The spec with its plain gaps filled, and what was assumed."""
    for step in steps:
        spec = step.with_roles(spec)
    assumed = Assumptions()
    if spec.outcome is None or not spec.scores:
        free = free_columns(table, spec)
        if spec.outcome is None and (outcome := _plain_outcome(free, spec)):
            spec = replace(spec, outcome=outcome.name)
            free.remove(outcome)
            assumed = replace(assumed, outcomes=(outcome.name,))
        if score and not spec.scores and (plain := _plain_score(table, free, spec.outcome)):
            spec = replace(spec, scores=(Score(plain.name),))
            assumed = replace(assumed, scores=(plain.name,))
    if spec.outcome is not None and not spec.positive and not spec.negative:
        pair = read_levels(table, table.column(spec.outcome)).yes_no()
        if pair:
            assumed = replace(assumed, positives=((spec.outcome, pair[1].name),))
            spec = replace(spec, positive=(pair[1].name,), negative=(pair[0].name,))
    return spec, assumed


def _only(candidates: list[Candidate]) -> Candidate | None:
    return candidates[0] if len(candidates) == 1 else None


def _plain_outcome(free: list[Candidate], spec: Spec) -> Candidate | None:
    possible = [one for one in possible_outcomes(free) if not one.is_background]
    named = [one for one in possible if one.is_named_as_outcome and one.level_count > 1]
    binary = [one for one in possible if one.level_count == 2]
    if not named and not binary:
        # With one level only, it is chosen so that the message can say what is wrong with it.
        return _only([one for one in possible if one.is_named_as_outcome])
    # Numbers with a few levels are grades, unless their name says otherwise.
    classes = [
        one
        for one in possible
        if one in named or one in binary or (not one.is_numeric and one.level_count > 1)
    ]
    one_is_the_score = len(free) == 2 and not spec.scores
    if len(classes) == 1 or (one_is_the_score and len(binary) == 1):
        alone = _only(named) or _only(binary)
        return None if alone is None or alone.is_named_as_prediction else alone
    scored = [one for one in binary if _has_a_score_named_after_it(one, free)]
    favourite = _only(named) or _only(scored)
    return None if favourite is None or is_made_by_a_score(favourite, free) else favourite


def _has_a_score_named_after_it(outcome: Candidate, free: list[Candidate]) -> bool:
    """As PAD has in PAD_risk."""
    name = fold(outcome.name)
    scores = {fold(one.name) for one in free if one.is_numeric and one.is_named_as_score}
    return len(name) > 2 and any(name in score for score in scores - {name})


def _plain_score(table: Table, free: list[Candidate], outcome: str | None) -> Candidate | None:
    if outcome and len(free) == 1 and not free[0].holds_counts:
        return free[0]
    measurements = [one for one in free if one.is_measurement]
    named = [one for one in measurements if one.is_named_as_score]
    plain = _only(measurements) or _only(named)
    if plain is None or (plain.is_background and not named):
        return None
    # A table of counts also has as many rows for each of its scores.
    if plain.may_number_cases and not named and not any(one.holds_counts for one in free):
        return None
    if outcome is None and plain.is_named_as_controls:
        return None
    if plain.is_probability and plain.first_values.min() >= 0.5:
        # It may be the confidence in a predicted class, which only the outcome can show.
        levels = Candidate(table, table.column(outcome)).levels if outcome else None
        if levels is None or class_it_is_sure_of(plain, levels, free):
            return None
    return plain


def likely_order(levels: Levels, known: tuple[str, ...] = ()) -> list[str]:
    """A starting point for the user: the order so far, then what the usual words suggest."""

    def place(level: Level) -> tuple[int, int]:
        # A new name must not change a model's reference category.
        name, key = level.name, level.first_key
        rank = next((i for i, words in enumerate(_RISING) if key in words.split("|")), len(_RISING))
        return known.index(name) if name in known else len(known), rank

    return [level.name for level in sorted(levels.named, key=place)]


def carry_over(spec: Spec, table: Table, steps: Sequence[Step] = ()) -> tuple[Spec, Assumptions]:
    """The choices for a table that was read again, and what had to change."""
    by_name = {fold(name): name for name in table.names} | {name: name for name in table.names}

    def in_table(name: str) -> str | None:
        return by_name.get(name) or by_name.get(fold(name))

    spec = with_widened_scores(spec, table)
    fitted = spec.with_columns(in_table)
    fitted, assumed = guess(table, _with_known_levels(fitted, table), steps)
    gone = tuple(name for name in spec.columns if in_table(name) is None)
    return fitted, replace(assumed, gone=gone)


def _with_known_levels(spec: Spec, table: Table) -> Spec:
    """Without the positive and negative levels, unless the outcome still has them all."""
    undecided = replace(spec, positive=(), negative=())
    if spec.outcome is None:
        return undecided
    try:
        levels = read_levels(table, table.column(spec.outcome))
    except InputError:
        return replace(undecided, outcome=None)
    has_all = all(text == OTHERS or levels.find(text) for text in spec.positive + spec.negative)
    return spec if has_all else undecided
