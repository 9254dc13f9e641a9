"""Questions about a table's shape: when each is asked, and that each answer settles it."""

import numpy as np
import pandas as pd
import pytest

from roc_app.cli.parser import parse
from roc_app.command.choices import OPTIONS, open_with_choices
from roc_app.command.copying import as_words
from roc_app.core.analyzing import analyze
from roc_app.core.examples import EXAMPLES
from roc_app.core.findings import Findings
from roc_app.core.guess import carry_over
from roc_app.core.spec import Score, Spec
from roc_app.core.steps.reshaping import Widen
from roc_app.data.options import Frame, Pasted
from roc_app.data.reading import read_table
from roc_app.errors import InputError, Question
from roc_app.features import FEATURES

ROLES = "--outcome y --score s"


def people(size=40, seed=0):
    random = np.random.default_rng(seed)
    y = random.integers(0, 2, size)
    return pd.DataFrame(
        {
            "who": [f"K{number}" for number in range(size)],
            "y": y,
            "s": (random.normal(size=size) + y).round(2),
            "sex": random.choice(["F", "M"], size),
            "age": random.integers(20, 80, size),
            "site": random.integers(1, 12, size),
        }
    )


def long(size=40):
    one = people(size)
    return pd.concat([one.assign(model=name, s=one.s * n) for n, name in enumerate("ABC", 1)])


def markers(data, line, answer=None):
    source = Pasted(data) if isinstance(data, str) else Frame(data)
    more = as_words((OPTIONS[name], text) for name, text in answer.options) if answer else []
    project, _ = open_with_choices(source, parse("analyze", ["data", *line.split(), *more])[1])
    return Findings.of(project, FEATURES).analysis.markers


def answers(data, line=ROLES):
    with pytest.raises(Question) as raised:
        markers(data, line)
    return raised.value.answers


def sizes_by_answer(data, line=ROLES):
    """For each answer's first option, the people that each score then has."""
    return [
        (answer.options[0], [sum(marker.cohort.sizes) for marker in markers(data, line, answer)])
        for answer in answers(data, line)
    ]


ONE_MODEL = [
    (("widen", "model=s"), [40, 40, 40]),
    *((("where", f'model = "{name}"'), [40]) for name in "ABC"),
]
POOLED_BY_ID = [*ONE_MODEL, (("cluster", "who"), [120]), (("cluster", "none"), [120])]
POOLED_BY_ORDER = [*ONE_MODEL, (("as_is", "model"), [120])]


@pytest.mark.parametrize(
    "frame",
    [
        long(),
        long().sample(frac=1, random_state=0),
        long().drop(columns="who"),
        long().sort_index(kind="stable").drop(columns="who"),
    ],
)
def test_a_long_table_is_not_pooled_unasked(frame):
    assert sizes_by_answer(frame) == (POOLED_BY_ID if "who" in frame else POOLED_BY_ORDER)


@pytest.mark.parametrize("share", [1, 0.9])
def test_a_large_long_table_is_found_from_a_sample(share):
    for frame in (long(5000), long(5000).sample(frac=share, random_state=0)):
        assert answers(frame)[0].options == (("widen", "model=s"), ("on", "who"))


def test_a_table_that_is_long_in_two_ways_is_first_narrowed_to_one():
    visits = pd.concat([long().assign(visit=1), long().assign(visit=2)])
    first, _, pooled, _ = answers(visits)
    assert first.options == (("where", 'visit = "1"'),)
    assert sizes_by_answer(visits, f'{ROLES} --where visit="1"') == POOLED_BY_ID
    assert markers(visits, ROLES, pooled)[0].used == 240


def test_a_score_that_only_repeats_is_merged():
    assert sizes_by_answer(long(), "--outcome y --score age") == [
        (("one_row_per", "who=first"), [40]),
        (("cluster", "who"), [120]),
        (("cluster", "none"), [120]),
    ]


def test_the_window_compares_the_columns_of_a_widened_score():
    table = Widen("model", "s", "who").apply(read_table(Frame(long())), {})
    spec, _ = carry_over(Spec(outcome="y", scores=(Score("s", lower=True),)), table)
    assert spec.scores == tuple(Score(name, lower=True) for name in "ABC")


def test_an_outcome_and_a_score_on_different_rows():
    one = people()[["who", "y", "s"]]
    events = pd.concat([one[:5], one[5:].assign(y=None), one[5:].assign(s=None)])
    merge, apart = answers(events)
    assert merge.options == (("one_row_per", "who=first"),)
    assert markers(events, ROLES, merge)[0].result.auc == markers(one, ROLES)[0].result.auc
    assert markers(events, ROLES, apart)[0].used == 5


def test_an_averaged_outcome_is_refused():
    frame = pd.DataFrame({"id": [1, 1, 2, 3], "y": [1, 3, 1, 2], "s": [1, 5, 2, 3]})
    with pytest.raises(InputError, match="an outcome cannot be averaged"):
        markers(frame, f"{ROLES} --positive 2 --one-row-per id=mean")


def test_an_outcome_on_each_groups_first_row():
    text = "y,s\nyes,5.1\n,6.2\n,2.3\nno,1.7\n,3.4\n"
    assert sizes_by_answer(text) == [(("fill_down", "y"), [5]), (("as_is", "y"), [2])]


TURNED = "Sample,A,B,C,D,E\ny,yes,no,yes,no,no\nsex,F,M,,F,M\ns,5,1,2,3,0.5\nt,1,2,3,4,5.5\n"


@pytest.mark.parametrize("line", [ROLES, "--score s --outcome Y"])
def test_names_down_the_first_column(line):
    assert sizes_by_answer(TURNED, line) == [(("transpose", ""), [5])]


@pytest.mark.parametrize(
    "text", [TURNED, "y,yes,no,yes,no\ns,5,1,2,3\nt,4,2,7,1\n", "n,a,b,c,d\ns,5,7,2,3\ny,0,1,1,0\n"]
)
def test_only_a_row_can_be_the_outcome(text):
    turn, as_is = answers(text, "")
    assert len(markers(text, ROLES, turn)) == 1
    with pytest.raises(InputError) as raised:
        markers(text, "", as_is)
    assert "samples" not in str(raised.value)


@pytest.mark.parametrize("name", ["count", "Häufigkeit"])
def test_a_table_of_counts(name):
    text = f"y,s,{name}\n1,1,3\n1,2,10\n1,3,40\n0,1,40\n0,2,9\n0,3,2\n"
    assert sizes_by_answer(text) == [(("weight", name), [104]), (("as_is", name), [6])]


def test_counts_in_strata():
    counts = people(300).groupby(["y", "site", "sex"]).size().reset_index(name="n")
    assert sizes_by_answer(counts, "--outcome y --score site")[0] == (("weight", "n"), [300])


@pytest.mark.parametrize("size", [8, 12, 20, 40, 400])
def test_tidy_tables_meet_no_question(size):
    spec = Spec(outcome="y", scores=(Score("s"),))
    for seed in range(40):
        frame = people(size, seed).assign(n=lambda frame: frame.site)
        frame.loc[:3, "y"] = [0, 1, 0, 1]
        gaps = np.random.default_rng(seed).random((2, size)) < 0.2
        gaps[:, :4] = False
        for one in (frame, frame.assign(y=frame.y.mask(gaps[0]), s=frame.s.mask(gaps[1]))):
            assert analyze(read_table(Frame(one)), spec).markers[0].used >= 4
    for example in EXAMPLES:
        assert analyze(read_table(example.path), example.spec).markers


def test_two_eyes_are_no_long_table():
    left, right = people(seed=1).assign(eye="L"), people(seed=2).assign(eye="R")
    same_outcome = pd.concat([left, right.assign(y=left.y)])[["who", "y", "s"]]
    for frame in (pd.concat([left, right]), same_outcome):
        assert sizes_by_answer(frame)[0] == (("cluster", "who"), [80])


def test_a_project_that_settled_its_own_columns_is_asked_nothing():
    assert markers(long(), f"{ROLES} --as-is y --as-is s")[0].used == 120
    assert answers(long(), f"{ROLES} --as-is s")
