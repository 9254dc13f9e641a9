"""The classes are named in the user's words, and a bare code is given no meaning."""

import pandas as pd
import pytest

import roc_app
from roc_app.core import wording


def analysis_of(column, positive, negative, scores=("CA125",)):
    table = pd.DataFrame({column: [positive, negative, negative, positive] * 5})
    for step, name in enumerate(scores, 3):
        table[name] = [(row * step) % 23 + row / 7 for row in range(20)]
    study = roc_app.analyze(table, outcome=column, positive=str(positive), score=list(scores))
    return study._findings.analysis


@pytest.mark.parametrize(
    ("column", "positive", "negative", "positives", "aim"),
    [
        ("PAD", "Yes", "No", "people with PAD", "PAD"),
        ("PAD", "No", "Yes", "people without PAD", "the absence of PAD"),
        ("bleed", "present", "absent", "people with bleed", "bleed"),
        ("group", "sepsis", "No sepsis", "people with sepsis", "sepsis"),
        ("group", "No sepsis", "sepsis", "people without sepsis", "the absence of sepsis"),
        (
            "dx",
            "malignant",
            "benign",
            "the malignant group",
            "distinguishing malignant from benign",
        ),
        ("TYPE", 0, 1, "positive people", "classifying people by TYPE"),
        ("PAD", 1, 0, "positive people", "classifying people by PAD"),
        ("dx", "M", "B", "positive people", "classifying people by dx"),
        ("died", "Yes", "No", "positive people", "classifying people by died"),
        ("biopsy", "negative", "positive", "positive people", "classifying people by biopsy"),
    ],
)
def test_names(column, positive, negative, positives, aim):
    analysis = analysis_of(column, positive, negative)
    assert wording.class_names(analysis.cohort).positives == positives
    assert wording.title(analysis) == f"Accuracy of CA125 for {aim}"


def test_a_code_is_defined():
    assert wording.class_definition(analysis_of("TYPE", 0, 1).cohort) == (
        "People were counted as positive if TYPE was recorded as “0”, "
        "and as negative if it was “1”."
    )


def test_a_title_names_a_few_scores_and_counts_many():
    few = analysis_of("PAD", "Yes", "No", ("CA125", "HE4", "age"))
    assert wording.title(few) == "Accuracy of CA125, HE4 and age for PAD"
    many = analysis_of("PAD", "Yes", "No", tuple("abcdef"))
    assert wording.title(many) == "Accuracy of 6 scores for PAD"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("no PAD", "No PAD"), ("eGFR fell", "eGFR fell"), ("p53", "p53"), ("", "")],
)
def test_a_capital_spoils_no_name(text, expected):
    assert wording.capital(text) == expected
