"""How an open question reads on the command line and in Python."""

from roc_app.command.answers import with_answers
from roc_app.errors import Answer, Question

QUESTION = Question(
    "What does “-99” mean?",
    [
        Answer.of("Missing", missing="-99"),
        Answer("Two words", (("below", "not seen"), ("below", "ND"), ("fresh", ""))),
    ],
)


def test_each_answer_is_given_as_flags_that_can_be_pasted():
    assert with_answers(QUESTION).replace('"', "'").splitlines()[1:] == [
        "  Missing: --missing=-99",
        "  Two words: --below 'not seen' --below ND --fresh",
    ]


def test_and_as_keywords():
    assert with_answers(QUESTION, as_keywords=True).splitlines()[1:] == [
        "  Missing: missing='-99'",
        "  Two words: below=['not seen', 'ND'], fresh=True",
    ]


def test_a_question_about_a_column_also_names_the_option_for_any_other():
    question = Question("Which?", [Answer("Each", (("class", "a=p"),))], choice="score")
    assert with_answers(question, as_keywords=True).splitlines() == [
        "Which? Use score=COL.",
        "  Each: class_='a=p'",
    ]
