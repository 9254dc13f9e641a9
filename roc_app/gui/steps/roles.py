"""Putting a new column to use in the analysis."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum

from roc_app.core.spec import Spec
from roc_app.features.subgroups import GROUP


class Role(Enum):
    SCORE = "score"
    OUTCOME = "outcome"
    GROUP = "group"


def role_of(spec: Spec, column: str) -> Role | None:
    if spec.outcome == column:
        return Role.OUTCOME
    if spec.get(GROUP) == column:
        return Role.GROUP
    return Role.SCORE if any(score.column == column for score in spec.scores) else None


def with_role(spec: Spec, column: str, role: Role | None) -> Spec:
    """In place of the role that it has."""
    old = role_of(spec, column)
    if role is old:
        return spec
    match old:
        case Role.SCORE:
            spec = spec.without(column)
        case Role.OUTCOME:
            spec = replace(spec, outcome=None, positive=(), negative=())
        case Role.GROUP:
            spec = spec.with_option(GROUP, None)
    match role:
        case Role.SCORE:
            return spec.using(column)
        case Role.OUTCOME:
            return spec.with_outcome(column)
        case Role.GROUP:
            return spec.with_option(GROUP, column)
    return spec


def with_scores_for(spec: Spec, old: str, columns: Sequence[str]) -> Spec:
    """Where the old column was a score, those that replace it take over its direction and rule."""
    model = next((score for score in spec.scores if score.column == old), None)
    spec = spec.without(old)
    for column in columns:
        if model is not None and role_of(spec, column) is None:
            spec = replace(spec, scores=(*spec.scores, replace(model, column=column)))
        spec = spec.using(column)
    return spec
