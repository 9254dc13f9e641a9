"""What a sentence calls the two classes. It uses the user's words, and guesses no meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from roc_app.core.cohort import Cohort
from roc_app.core.formats import left_to_right
from roc_app.core.identifiers import spaced
from roc_app.data.levels import BLANK
from roc_app.data.words import fold, level_key

# Pairs of levels, by which the outcome's column names what is there or is not.
_THERE_OR_NOT = {("yes", "no"), ("y", "n"), ("true", "false"), ("present", "absent")}
# Levels that say nothing without their column.
_ANSWERS = frozenset(
    {word for pair in _THERE_OR_NOT for word in pair}
    | {"positive", "negative", "pos", "neg", "none", "other", BLANK}
    | {"ja", "nein", "nee", "wahr", "falsch", "oui", "non", "vrai", "faux", "si", "sí", "sim"}
    | {"não", "evet", "hayir", "positiv", "negativ", "positivo", "negativo", "pozitif", "negatif"}
)
# Words in a column's name that cannot follow "with", as in "died", "is_fraud" or "status".
_NO_CONDITION = re.compile(
    r"\b(is|has|had|was|did|no|not|non|\w+[^e]ed|dead|alive|ill|sick|pregnant|malignant|benign"
    r"|abnormal|normal|healthy|diabetic|obese|frail|positive|negative|smoker|responder|survivor"
    r"|outcome|status|class|label|target|truth|true|actual|result|group|case|type|diagnosis"
    r"|reference|gold|standard|flag|y)\b"
)


class Verb(NamedTuple):
    one: str
    many: str
    one_in_past: str
    many_in_past: str


_BE = Verb("is", "are", "was", "were")
_HAVE = Verb("has", "have", "had", "had")
_LACK = Verb("does not have", "do not have", "did not have", "did not have")


@dataclass(frozen=True)
class ClassNames:
    # For a label: "PAD" and "no PAD", "malignant" and "benign", or "positive" and "negative".
    positive: str
    negative: str
    # For a sentence: "patients with PAD", "the malignant group" or "positive patients".
    positives: str
    negatives: str
    # Ends "Accuracy of the score for …".
    aim: str
    # What is said of the positives: they "have" "PAD", or "are" "in the malignant group".
    verb: Verb
    state: str
    # What the scores are to tell apart, where the names are not those of the levels.
    condition: str = ""
    # The levels are bare codes, so the names mean nothing until they are defined.
    is_coded: bool = False

    def are_positive(self, count: int) -> str:
        """Follows that count: "have PAD". Of those tested, "are positive" would be their result."""
        state = f"truly {self.state}" if self.is_coded else self.state
        return f"{self.verb.one if count == 1 else self.verb.many} {state}"

    def were_positive(self, count: int) -> str:
        return f"{self.verb.one_in_past if count == 1 else self.verb.many_in_past} {self.state}"


def name_classes(cohort: Cohort, many: str) -> ClassNames:
    """`many` is the word for those who are counted, such as "patients"."""
    positive, negative = cohort.positive_name, cohort.negative_name
    if condition := _condition(cohort.outcome, positive, negative):
        aim = f"predicting {condition}" if cohort.timing else condition
        groups = (f"{many} with {condition}", f"{many} without {condition}")
        return ClassNames(condition, f"no {condition}", *groups, aim, _HAVE, condition, condition)
    if condition := _condition(cohort.outcome, negative, positive):
        aim = f"the absence of {condition}"
        groups = (f"{many} without {condition}", f"{many} with {condition}")
        return ClassNames(f"no {condition}", condition, *groups, aim, _LACK, condition, condition)
    if _has_code(positive) or _has_code(negative):
        aim = f"classifying {many} by {left_to_right(cohort.outcome)}"
        groups = (f"positive {many}", f"negative {many}")
        return ClassNames("positive", "negative", *groups, aim, _BE, "positive", is_coded=True)
    positive, negative = left_to_right(positive), left_to_right(negative)
    aim = f"distinguishing {positive} from {negative}"
    if cohort.timing:
        aim = f"predicting the outcome “{positive}”"
    groups = (f"the {_as_adjective(positive)} group", f"the {_as_adjective(negative)} group")
    return ClassNames(positive, negative, *groups, aim, _BE, f"in {groups[0]}")


def name_subgroup(column: str, level: str, levels: Sequence[str], many: str) -> str:
    """To follow "in": "patients with diabetes", "the male subgroup", "the stage “2” subgroup"."""
    if condition := with_or_without(column, level, levels):
        return f"{many} {condition}"
    if _has_code(level):
        return f"the {left_to_right(column)} “{left_to_right(level)}” subgroup"
    return f"the {_as_adjective(left_to_right(level))} subgroup"


def with_or_without(column: str, level: str, levels: Sequence[str]) -> str:
    """Such as "without diabetes", if the names say so."""
    if len(levels) == 2:
        other = levels[1] if level == levels[0] else levels[0]
        if condition := _condition(column, level, other):
            return f"with {condition}"
        if condition := _condition(column, other, level):
            return f"without {condition}"
    return ""


def _condition(column: str, there: str, not_there: str) -> str:
    """What the first level has and the second lacks, if the names say so."""
    if re.fullmatch(rf"(no|without)[ _]{re.escape(fold(there))}", fold(not_there)):
        return left_to_right(there)
    names_a_condition = "?" not in column and not _NO_CONDITION.search(spaced(column))
    if names_a_condition and (level_key(there), level_key(not_there)) in _THERE_OR_NOT:
        return left_to_right(column)
    return ""


def _has_code(side: str) -> bool:
    """A number, a sign, a single letter or an answer such as "yes" is no name."""
    keys = map(level_key, side.split(" or "))
    return any(key in _ANSWERS or not re.search("[a-z]{2}|[^\\W\\d_a-z]", key) for key in keys)


def _as_adjective(name: str) -> str:
    return f"“{name}”" if " " in name else name
