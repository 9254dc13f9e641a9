"""The options that give a subgroup a cutoff of its own."""

from collections.abc import Iterator

from roc_app.command.given import Given, Use
from roc_app.command.per_score import aims
from roc_app.core.formats import NOBODY
from roc_app.core.kinds import Kind, splits
from roc_app.core.options import Option
from roc_app.core.spec import GROUP, RULE_PER_GROUP, Fixed, Spec
from roc_app.data.levels import Levels, read_levels
from roc_app.data.table import Table
from roc_app.data.words import quoted
from roc_app.errors import InputError

_KIND = Kind("[COL=]LEVEL=X")
GROUP_CUTOFF = Option[str](
    "group_cutoff", _KIND, "one subgroup's own cutoff, fixed before the study", repeats=True
)
GROUP_PICKED = Option[str](
    "group_picked", _KIND, "one subgroup's own cutoff, picked after seeing the data", repeats=True
)
OPTIONS = (GROUP_CUTOFF, GROUP_PICKED)


def apply(spec: Spec, given: Given, table: Table) -> Spec:
    used = [option for option in (*OPTIONS, RULE_PER_GROUP) if option in given]
    if not used:
        return spec
    if (column := spec.get(GROUP)) is None:
        raise InputError(f"{used[0].flag} needs subgroups. Name their column with {GROUP.flag}.")
    levels = read_levels(table, table.column(column))
    choices: dict[tuple[bool, int, str], Fixed] = {}
    for option in OPTIONS:
        for aim in aims(option, given, spec, table, _has_level):
            level, text = _level_and_cutoff(option, aim.value, levels)
            if (aim.is_named, aim.index, level) in choices:
                raise InputError(
                    f"“{level}” has more than one cutoff of “{spec.scores[aim.index].column}”. "
                    f"Aim each at its score, as in {option.flag} COL=LEVEL=X."
                )
            cutoff = Fixed(None if text == NOBODY else text, by_hand=option is GROUP_PICKED)
            choices[aim.is_named, aim.index, level] = cutoff
    # A choice that names its score comes last, and so wins over one for all.
    for (_, index, level), cutoff in sorted(choices.items()):
        spec = spec.with_group_cutoff(index, level, cutoff)
    return spec


def _has_level(text: str) -> bool:
    """In 2=0.5, the 2 is a level even if the second column is a score."""
    return "=" in text


def _level_and_cutoff(option: Option[str], text: str, levels: Levels) -> tuple[str, str]:
    for name, cutoff in splits(text):
        if (level := levels.find(name)) and level in levels.named:
            return level.name, cutoff
    raise InputError(
        f"{option.flag} takes a subgroup and its cutoff, as in LEVEL=X, not “{text}”. "
        f"The levels of “{levels.column}” are {quoted(levels.names)}."
    )


def uses(spec: Spec) -> Iterator[Use]:
    for score in spec.scores:
        for level, cutoff in score.group_cutoffs:
            option = GROUP_PICKED if cutoff.by_hand else GROUP_CUTOFF
            yield option, f"{score.column}={level}={cutoff.text or NOBODY}"
