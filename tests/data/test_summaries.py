"""Means, totals and the like, told by their values."""

import numpy as np
import pytest

from roc_app.core.steps.reshaping.stack import Stack
from roc_app.data.layouts.summaries import find_summaries
from roc_app.data.options import Pasted, ReadOptions
from roc_app.data.reading import read_table
from roc_app.data.table import Column, Table
from roc_app.errors import Question
from tests.data.layouts import answered, rows_of, saved
from tests.support import analysis_of

VALUES = np.array([[0.91, 0.12], [0.66, 0.55], [0.34, 0.05], [0.8, 0.41], [0.73, 0.22], [0.9, 0.6]])
STATISTICS = {
    "mean": VALUES.mean(axis=0),
    "SD": VALUES.std(axis=0, ddof=1),
    "median": np.median(VALUES, axis=0),
    "count": np.array([6, 6]),
    "total": VALUES.sum(axis=0),
}


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("label", [None, "平均"])
@pytest.mark.parametrize("digits", [3, 15])
@pytest.mark.parametrize("block", ["mean", "mean SD", "count mean SD median", "total"])
def test_summaries_at_the_foot(kind, label, digits, block, tmp_path):
    rows = [[number, *row] for number, row in enumerate(VALUES.tolist(), 1)]
    rows += [[label, *STATISTICS[name].round(digits).tolist()] for name in block.split()]
    table = read_table(saved([["No", "a", "b"], *rows], kind, tmp_path))
    assert len(table) == 6
    assert [row.reason for row in table.set_aside] == [
        f"a summary row ({n})" for n in block.split()
    ]


@pytest.mark.parametrize("labels", [("Mean", "SD"), ("Ortalama", "SS")])
@pytest.mark.parametrize("groups", [("case", "control"), (1, 0)])
def test_summaries_under_each_group(labels, groups):
    (mean, sd), (one, other) = labels, groups
    text = (
        f"id;group;s\n1;{one};5\n2;{one};7\n3;{one};2\n{mean};{one};4,667\n{sd};{one};2,517\n"
        f"4;{other};1\n5;{other};3\n6;{other};4\n{mean};{other};2,667\n{sd};{other};1,528\n"
        f"\n{mean};;3,667\n"
    )
    assert rows_of(read_table(Pasted(text))) == [2, 3, 4, 7, 8, 9]


def test_each_group_in_a_column_of_its_own_has_its_summaries_under_it():
    text = "a,b\n5,1\n7,3\n2,4\n9,8\n5.75,2\n2.986,6\n,5\n,4.143\n"
    analysis = analysis_of(text, "Group", "Value", "a", steps=[Stack(("a",), ("b",))])
    marker = analysis.markers[0]
    assert (marker.curve.positives, marker.curve.negatives, marker.excluded) == (4, 7, 3)


def test_a_mean_in_an_ordinary_row_may_have_been_filled_in():
    text = "y,s\nyes,5.1\nno,7.3\nyes,2.2\nno,1.9\nno,8.4\nyes,3.1\nyes,4.666667\n"
    left_out, kept = answered(Pasted(text), "Row 8 equals the mean")
    assert (len(left_out), left_out.set_aside[0].number, len(kept)) == (6, 8, 7)


def test_a_labelled_row_that_does_not_add_up_is_asked_about():
    text = "id,y,s\n1,yes,5\n2,yes,7\n3,yes,2\nMean,yes,9\n4,no,1\n5,no,3\n6,no,8\n"
    assert [len(table) for table in answered(Pasted(text), "Row 5 is labelled")] == [6, 7]


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1,1\n3,3\n2,2\n",
        "a,b,c,d\n1,1,1,1\n3,3,3,3\n1,1,1,1\n3,3,3,3\n2,2,2,2\n",
        "id,a\n0,1\n1,3\n2,2\n3,2\n4,2\n",
        "p,q\n0.11,0.89\n0.93,0.07\n0.35,0.65\n0.61,0.39\n0.5,0.5\n",
        "s,y\n1.5,yes\nmax,no\n2,no\n7,yes\n3,no\n",
        "a,b\n7,3\n2,1\n5,8\n1,6\nND,1\n",
        "a,b\n0,1\n1,0\n0,0\n0,0\n1,1\n",
    ],
)
def test_observations_that_equal_a_statistic_stay(text):
    assert len(read_table(Pasted(text))) == text.count("\n") - 1


def test_random_tidy_tables_raise_next_to_no_alarm():
    random = np.random.default_rng(1)
    draws = (
        lambda shape: random.integers(1, 4, shape).astype(float),
        lambda shape: random.random(shape).round(2),
        lambda shape: random.lognormal(1, 1, shape).round(),
    )
    found = []
    for trial in range(1500):
        values = draws[trial % 3]((random.integers(1, 5), random.integers(4, 30)))
        columns = tuple(Column(numbers=column) for column in values)
        found += find_summaries(Table(columns=columns, row_numbers=np.arange(values.shape[1])))
    assert len(found) <= 3
    assert not any(summary.is_plain for summary in found)


def two_groups(write, under_each):
    groups = {
        "Y": [31.4, 18.2, 44.9, 22.5, 27.1, 35.8, 19.8],
        "N": [8.3, 12.9, 6.1, 15.4, 30.2, 9.4],
    }
    lines = ["ill,crp"]
    for level, values in groups.items():
        lines += [f"{level},{write(value)}" for value in values] + [under_each(level, values)]
    return Pasted("\n".join(lines))


@pytest.mark.parametrize(
    ("write", "under_each"),
    [
        (lambda x: f"{x} H" if x > 30 else x, lambda level, xs: f"{level},{np.mean(xs):.4f}"),
        (str, lambda level, xs: f"n,{len(xs)}"),
    ],
    ids=["a mean of flagged results", "n among Y and N"],
)
def test_a_summary_that_has_an_outcome_is_asked_about(write, under_each):
    source = two_groups(write, under_each)
    with pytest.raises(Question, match="summary"):
        read_table(source)
    assert len(read_table(source, ReadOptions(summary_rows="skip"))) == 13
