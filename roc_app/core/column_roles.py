"""What a column is used for in an analysis, and putting it to another use."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum

from roc_app.core.spec import GROUP, Holdout, Spec


class Role(Enum):
    SCORE = "score"
    OUTCOME = "outcome"
    GROUP = "group"


def roles_in(spec: Spec) -> dict[str, str]:
    """By the column's name. Of several roles, the last one here shows."""
    roles = dict.fromkeys(spec.columns, "in use")
    roles |= dict.fromkeys(spec.predictors, "predictor")
    roles |= spec.design.roles
    held_out = spec.validation.column if isinstance(spec.validation, Holdout) else None
    for name, role in (
        (held_out, "validation"),
        (spec.get(GROUP), "subgroups"),
        (spec.weight, "counts"),
        *((score.column, "score") for score in spec.scores),
        (spec.outcome, "outcome"),
    ):
        if name is not None:
            roles[name] = role
    return roles


def role_of(spec: Spec, column: str) -> Role | None:
    if spec.outcome == column:
        return Role.OUTCOME
    if spec.get(GROUP) == column:
        return Role.GROUP
    return Role.SCORE if column in spec.score_columns else None


def as_outcome(spec: Spec, column: str) -> Spec:
    """A column cannot also count the people whom it classes."""
    spec = spec.with_outcome(column)
    return replace(spec, weight=None) if spec.weight == column else spec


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
            return as_outcome(spec, column)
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
