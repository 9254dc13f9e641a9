"""An answer, applied to an open project, as a button of the window applies it."""

from dataclasses import replace

from roc_app.command.answers import answered, reading_answered
from roc_app.core.project import Project
from roc_app.core.spec import Score, Spec
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.data.options import Pasted, ReadOptions
from roc_app.data.reading import read_table
from roc_app.errors import Answer

TEXT = "y,a,b,n\nill,5,1,2\nwell,1,2,3\nill,4,3,1\nwell,2,4,5\n"


def project_with(**choices):
    return Project.of(read_table(Pasted(TEXT)), Spec(**choices))


def test_repeating_reading_options_add_up_and_others_replace():
    before = ReadOptions(missing=("999",), header_row=3, sheet="A")
    answer = Answer("", (("missing", "-99"), ("missing", "999"), ("header_row", "2")))
    assert reading_answered(before, answer) == replace(before, missing=("999", "-99"), header_row=2)


def test_a_step_comes_last_and_its_column_can_be_given_a_role():
    project = project_with(outcome="y", positive=("ill",)).with_steps([Where("a > 1")])
    changed = answered(project, Answer.of("", derive="ratio=a / b", score="ratio"))
    assert changed.steps == (Where("a > 1"), Derive("ratio", "a / b"))
    assert changed.spec == replace(project.spec, scores=(Score("ratio"),))
    assert len(changed.table) == 3


def test_several_scores_and_their_direction():
    answer = Answer("", (("score", "a"), ("score", "b"), ("lower", "b")))
    changed = answered(project_with(outcome="y"), answer)
    assert changed.spec.scores == (Score("a"), Score("b", lower=True))


def test_a_column_given_another_role_is_no_score_any_more():
    project = project_with(outcome="y", scores=(Score("a"), Score("n")))
    changed = answered(project, Answer.of("", weight="n"))
    assert (changed.spec.weight, changed.spec.scores) == ("n", (Score("a"),))
