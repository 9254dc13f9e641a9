"""What a sentence calls the two classes. It uses the user's words, and guesses no meaning."""

import re
from dataclasses import dataclass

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
    # What the scores are to tell apart, where the names are not those of the levels.
    condition: str = ""
    # The levels are bare codes, so the names mean nothing until they are defined.
    is_coded: bool = False


def name_classes(cohort: Cohort, many: str) -> ClassNames:
    """`many` is the word for those who are counted, such as "patients"."""
    positive, negative = cohort.positive_name, cohort.negative_name
    if condition := _condition(cohort.outcome, positive, negative):
        aim = f"predicting {condition}" if cohort.timing else condition
        with_it, without_it = f"{many} with {condition}", f"{many} without {condition}"
        return ClassNames(condition, f"no {condition}", with_it, without_it, aim, condition)
    if condition := _condition(cohort.outcome, negative, positive):
        aim = f"the absence of {condition}"
        with_it, without_it = f"{many} with {condition}", f"{many} without {condition}"
        return ClassNames(f"no {condition}", condition, without_it, with_it, aim, condition)
    if _has_code(positive) or _has_code(negative):
        aim = f"classifying {many} by {left_to_right(cohort.outcome)}"
        return ClassNames(
            "positive", "negative", f"positive {many}", f"negative {many}", aim, is_coded=True
        )
    positive, negative = left_to_right(positive), left_to_right(negative)
    aim = f"distinguishing {positive} from {negative}"
    return ClassNames(positive, negative, _group(positive), _group(negative), aim)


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


def _group(name: str) -> str:
    return f"the “{name}” group" if " " in name else f"the {name} group"
