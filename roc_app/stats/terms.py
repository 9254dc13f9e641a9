"""The words in which clinicians and machine-learning analysts differ, each defined once.

A text takes its terms as it is made. No finished text is searched for them, so a user's column
called "Sensitivity" keeps its name.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    """In an f-string it gives the words as they stand within a sentence."""

    words: str
    abbreviation: str = ""
    article: str = "a"

    def __str__(self) -> str:
        return self.words

    @property
    def capital(self) -> str:
        """To begin a sentence, a label or a heading."""
        return self.words[0].upper() + self.words[1:]

    @property
    def short(self) -> "Term":
        """Where there is little room."""
        return Term(self.abbreviation or self.words)

    @property
    def with_article(self) -> str:
        return f"{self.article} {self.words}"


@dataclass(frozen=True, kw_only=True)
class Terms:
    # As it is typed and saved.
    key: str
    name: str
    sensitivity: Term
    specificity: Term
    ppv: Term
    npv: Term
    # The last two together.
    predictive_values: Term
    # The axes of the ROC plot.
    true_positive_rate: Term
    false_positive_rate: Term
    # The two sides of a cutoff.
    test_positive: Term
    test_negative: Term
    two_by_two: Term
    # The keys of the measures that are always in sight, and of those that set scores side by side.
    main_measures: tuple[str, ...]
    compared_measures: tuple[str, ...]

    def say(self, phrase: "Phrase") -> str:
        return phrase if isinstance(phrase, str) else phrase(self)

    def of_rate(self, key: str) -> Term:
        """By the key of its measure."""
        return {
            "sensitivity": self.sensitivity,
            "specificity": self.specificity,
            "ppv": self.ppv,
            "npv": self.npv,
        }[key]

    @property
    def both_rates(self) -> Term:
        return Term(f"{self.sensitivity} and {self.specificity}")

    def either(self, *, clinical: str, machine_learning: str) -> str:
        """For a text that differs by more than its terms."""
        return clinical if self is CLINICAL else machine_learning


# A text that is declared before the terms are known. One that has no term in it is a plain string.
Phrase = str | Callable[[Terms], str]

CLINICAL = Terms(
    key="clinical",
    name="Clinical",
    sensitivity=Term("sensitivity", "sens."),
    specificity=Term("specificity", "spec."),
    ppv=Term("PPV"),
    npv=Term("NPV", article="an"),
    predictive_values=Term("predictive values"),
    true_positive_rate=Term("sensitivity", "sens."),
    false_positive_rate=Term("1 − specificity", "1 − spec."),
    test_positive=Term("test positive", "Test +"),
    test_negative=Term("test negative", "Test −"),
    two_by_two=Term("2x2 table"),
    main_measures=("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative"),
    compared_measures=("sensitivity", "specificity"),
)
MACHINE_LEARNING = Terms(
    key="machine-learning",
    name="Machine learning",
    sensitivity=Term("recall"),
    specificity=Term("true negative rate", "TNR"),
    ppv=Term("precision"),
    npv=Term("negative-class precision", "neg. precision"),
    predictive_values=Term("class precisions"),
    true_positive_rate=Term("true positive rate", "TPR"),
    false_positive_rate=Term("false positive rate", "FPR"),
    test_positive=Term("predicted positive", "Predicted +"),
    test_negative=Term("predicted negative", "Predicted −"),
    two_by_two=Term("confusion matrix"),
    main_measures=("sensitivity", "specificity", "ppv", "npv", "f1", "accuracy"),
    compared_measures=("sensitivity", "ppv", "f1"),
)
TERMS = {terms.key: terms for terms in (CLINICAL, MACHINE_LEARNING)}
