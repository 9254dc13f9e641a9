"""The options that are aimed at one score: its direction, its order, its cutoff and its zones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from roc_app.command.given import Given, Use, split_after_column
from roc_app.core.formats import NOBODY
from roc_app.core.kinds import ColumnName, Kind, as_list, from_list, splits
from roc_app.core.options import Option
from roc_app.core.spec import Fixed, Score, Spec
from roc_app.data.scores import read_score
from roc_app.data.table import Table
from roc_app.data.words import fold
from roc_app.errors import InputError
from roc_app.stats.costs import Costs, parse_costs
from roc_app.stats.rules import RULES, Goal, parse_goal


@dataclass(frozen=True)
class _Costs(Kind):
    def read(self, text: str, table: Table | None) -> Costs:
        return parse_costs(text)


def _repeating(name: str, kind: Kind, help: str) -> Option[Any]:
    return Option(name, kind, help, repeats=True)


_RULES = [f"{key}={rule.default:g}" if rule.takes else key for key, rule in RULES.items()]
# Each names a score, and sets one of its fields to a value.
_MARKS = {
    _repeating("lower", ColumnName(), "lower values of this score mean positive"): ("lower", True),
    _repeating("risk", ColumnName(), "this score is a predicted risk, from 0 to 1"): (
        "risk",
        "yes",
    ),
    _repeating("percent", ColumnName(), "this score is a predicted risk, in percent"): (
        "risk",
        "percent",
    ),
    _repeating("not_risk", ColumnName(), "this score is not a risk, though it runs from 0 to 1"): (
        "risk",
        "no",
    ),
}
ORDER = _repeating(
    "order",
    Kind("COL=A,B,C"),
    "the order of a score in words, lowest first, such as grade=low,medium,high",
)
RULE = _repeating(
    "rule",
    Kind("[COL=]RULE"),
    f"how to choose the cutoff (default youden): {', '.join(_RULES)}.\n"
    "sensitivity=0.9 takes the best cutoff that reaches 90%; with sensitivity=0.9,confident the "
    "lower end of its interval must reach 90%.\n"
    "cost=5 weighs a missed case as five false positives; cost=fn:10,fp:1,tp:-2 gives each cost, "
    "and cost alone uses --costs.\n"
    "top=0.1 calls at most a tenth positive, and top=500 at most 500.\n"
    "Add ,rounded to a rule for a round cutoff that is nearly as good",
)
CUTOFF = _repeating("cutoff", Kind("[COL=]X"), "use a cutoff that was fixed before the study")
PICKED = _repeating(
    "picked",
    Kind("[COL=]X"),
    "use a cutoff that you picked after seeing the data; it is reported as exploratory",
)
ZONES = _repeating(
    "zones",
    Kind("[COL=]X,Y"),
    "a rule-out and a rule-in cutoff; more than two divide the score into bands",
)
COSTS = Option[Costs](
    "costs",
    _Costs("COSTS"),
    "what each result costs, such as fn:500,fp:20,tp:-100, where a benefit is negative. 5 "
    "alone means that a missed case costs as much as five false positives",
)
COST_UNIT = Option[str]("cost_unit", Kind("UNIT"), "the unit of the costs, such as € or hours")
SCORE_OPTIONS = (*_MARKS, ORDER)
CUTOFF_OPTIONS = (RULE, CUTOFF, PICKED, ZONES)
COST_OPTIONS = (COSTS, COST_UNIT)


def apply(spec: Spec, given: Given, table: Table) -> Spec:
    for option, (field, value) in _MARKS.items():
        for name in given.get(option, ()):
            spec = spec.with_score(_known_position(name, spec, table), **{field: value})
    for text in given.get(ORDER, ()):
        name, words = split_after_column(ORDER, text, table)
        spec = spec.with_score(_known_position(name, spec, table), order=from_list(words))
    # Those that name their score come last, and so win over those for all.
    for aim in sorted(aims(ZONES, given, spec, table), key=lambda aim: aim.is_named):
        spec = spec.with_score(aim.index, zones=from_list(aim.value))
    return _with_costs(_with_cutoffs(spec, given, table), given)


def uses(spec: Spec) -> Iterator[Use]:
    for score in spec.scores:
        name, choice = score.column, score.cutoff
        aim = f"{name}=" if len(spec.scores) > 1 else ""
        for option, (field, value) in _MARKS.items():
            if getattr(score, field) == value:
                yield option, name
        if score.order:
            yield ORDER, f"{name}={as_list(score.order)}"
        if score.zones:
            yield ZONES, aim + as_list(score.zones)
        if isinstance(choice, Fixed):
            yield PICKED if choice.by_hand else CUTOFF, aim + (choice.text or NOBODY)
        elif choice != Goal():
            yield RULE, f"{aim}{choice}"
    if spec.costs:
        yield COSTS, str(spec.costs)
        if spec.costs.unit:
            yield COST_UNIT, spec.costs.unit


@dataclass(frozen=True)
class _Aim:
    """A value for the score at `index`."""

    index: int
    value: str
    # Whether the user named that score, or gave the value for all.
    is_named: bool


def aims(
    option: Option[Any],
    given: Given,
    spec: Spec,
    table: Table,
    is_value: Callable[[str], bool] = lambda text: True,
) -> Iterator[_Aim]:
    """A text names a score only if what follows the name `is_value`."""
    for text in given.get(option, ()):
        if aim := _named_aim(text, spec, table, is_value):
            yield aim
            continue
        everyone = range(len(spec.scores))
        # A value in a graded score's units is not meant for a yes/no test beside it.
        if option is not RULE and len(everyone) > 1:
            graded = [i for i in everyone if not _is_yes_no(spec.scores[i], spec, table)]
            yield from (_Aim(index, text, False) for index in graded or everyone)
        else:
            yield from (_Aim(index, text, False) for index in everyone)


def _named_aim(text: str, spec: Spec, table: Table, is_value: Callable[[str], bool]) -> _Aim | None:
    for name, value in splits(text):
        index = score_position(name, spec, table)
        if index is not None and is_value(value):
            return _Aim(index, value, True)
    return None


def _is_rule(text: str) -> bool:
    """In cost=5, "cost" is the rule even if a score has that name."""
    return text.partition("=")[0].partition(",")[0].strip().lower() in RULES


def _with_cutoffs(spec: Spec, given: Given, table: Table) -> Spec:
    choices: dict[tuple[bool, int], Goal | Fixed] = {}
    aimed = {
        RULE: aims(RULE, given, spec, table, _is_rule),
        CUTOFF: aims(CUTOFF, given, spec, table),
        PICKED: aims(PICKED, given, spec, table),
    }
    for option, its_aims in aimed.items():
        for aim in its_aims:
            if (aim.is_named, aim.index) in choices:
                raise InputError(
                    f"“{spec.scores[aim.index].column}” has more than one cutoff or rule. Aim each "
                    "at its score, as in --cutoff COL=X."
                )
            text = None if aim.value == NOBODY else aim.value
            choice = parse_goal(aim.value) if option is RULE else Fixed(text, option is PICKED)
            choices[aim.is_named, aim.index] = choice
    # A choice that names its score comes last, and so wins over one for all.
    for (_, index), choice in sorted(choices.items()):
        spec = spec.with_score(index, cutoff=choice)
    return spec


def _with_costs(spec: Spec, given: Given) -> Spec:
    """The costs in a rule such as cost=5 become the analysis's, unless others are in use."""
    goals = {i: s.cutoff for i, s in enumerate(spec.scores) if isinstance(s.cutoff, Goal)}
    stated = [goal.costs for goal in goals.values() if goal.costs]
    are_read = spec.costs is not None and any(goal.lacks_costs for goal in goals.values())
    if COSTS in given:
        spec = replace(spec, costs=COSTS.read(given[COSTS], None))
    elif stated and RULE in given and not are_read:
        spec = replace(spec, costs=stated[0])
    for index, goal in goals.items():
        if goal.costs == spec.costs:
            spec = spec.with_score(index, cutoff=replace(goal, costs=None))
    if COST_UNIT not in given:
        return spec
    if spec.costs is None:
        raise InputError("--cost-unit needs costs. Give them as in --costs fn:500,fp:20.")
    unit = COST_UNIT.read(given[COST_UNIT], None).strip()
    return replace(spec, costs=replace(spec.costs, unit=unit))


def _is_yes_no(score: Score, spec: Spec, table: Table) -> bool:
    if spec.is_model(score.column):
        return False
    values = read_score(table, table.column(score.column), score.order).values
    values = values[~np.isnan(values)]
    others = values[values != values[:1]]
    return len(others) > 0 and bool((others == others[0]).all())


def score_position(name: str, spec: Spec, table: Table) -> int | None:
    names = spec.score_columns
    column = table.find(name)
    if column is not None:
        name = column.name
    elif spec.models:
        # "model" stands for the first.
        models = {"model": spec.models[0].name} | {fold(m.name): m.name for m in spec.models}
        name = models.get(fold(name), name)
    return names.index(name) if name in names else None


def _known_position(name: str, spec: Spec, table: Table) -> int:
    index = score_position(name, spec, table)
    if index is None:
        raise InputError(f"“{table.column(name).name}” is not among the scores.", choice="score")
    return index
