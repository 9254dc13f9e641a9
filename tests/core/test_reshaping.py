"""The steps that reshape one table, against pandas on random tables and on awkward ones."""

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.core.steps.reshaping import Append, FillDown, Join, OneRowPer, Transpose, Widen
from roc_app.core.steps.reshaping.second_files import file_at
from roc_app.data.options import Frame, Pasted, ReadOptions
from roc_app.data.reading import read_table
from roc_app.data.scores import read_score
from roc_app.errors import InputError
from tests.support import write

SECOND = file_at("second.csv")
ID_KINDS = {
    "dense": lambda numbers: numbers,
    "sparse": lambda numbers: numbers * 1_000_003 + 17,
    "text": lambda numbers: [f"P{number}" for number in numbers],
}
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=range(3))
def random(request):
    return np.random.default_rng(request.param)


@pytest.fixture(params=ID_KINDS)
def ids(request):
    return ID_KINDS[request.param]


@pytest.fixture(params=["typed", "text"])
def as_table(request):
    if request.param == "typed":
        return lambda frame: read_table(Frame(frame))
    return lambda frame: table_of(frame.to_csv(index=False))


def table_of(text, **options):
    return read_table(Pasted(text), ReadOptions(**options))


def with_gaps(random, size):
    return np.where(random.random(size) < 0.3, np.nan, random.normal(size=size).round(3))


def assert_same(table, expected):
    assert table.names == list(expected)
    for name, cells in expected.items():
        column = table.column(name)
        if pd.api.types.is_numeric_dtype(cells):
            np.testing.assert_allclose(read_score(table, column).values, cells, atol=1e-12)
        else:
            assert column.cells() == cells.fillna("").tolist()


def cells_of(table):
    return {column.name: column.cells() for column in table.columns}


def test_a_join_is_a_left_merge(random, ids, as_table):
    left = pd.DataFrame({"id": ids(random.integers(0, 90, 70)), "a": with_gaps(random, 70)})
    right = pd.DataFrame({"b": with_gaps(random, 60), "id": ids(random.permutation(90)[:60])})
    joined = Join(SECOND, "id").apply(as_table(left), {SECOND: as_table(right)})
    assert_same(joined, left.merge(right, how="left", on="id"))
    lone_left, lone_right = (~left.id.isin(right.id)).sum(), (~right.id.isin(left.id)).sum()
    assert f"no match for {lone_left} rows of the data" in joined.notices[0]
    assert f"The data have no match for {lone_right} rows" in joined.notices[1]


def test_appending_is_concatenating(random, ids, as_table):
    upper = pd.DataFrame({"id": ids(np.arange(30)), "a": with_gaps(random, 30), "b": 1.5})
    lower = pd.DataFrame({"c": 2.5, "a": with_gaps(random, 20), "id": ids(np.arange(20))})
    both = Append(SECOND).apply(as_table(upper), {SECOND: read_table(Frame(lower, "B"))})
    assert_same(both.only(["id", "a", "b", "c"]), pd.concat([upper, lower]))
    assert both.column("source").cells().count("B") == 20
    assert both.row_numbers[30:].tolist() == list(range(1, 21))
    assert both.notices == (
        "“B” lacks “b”, so its rows are empty there.",
        "Only “B” has “c”, so the other rows are empty there.",
    )


def test_widening_is_a_pivot(random, ids, as_table):
    person, test = np.divmod(random.permutation(120)[:100], 3)
    long = pd.DataFrame({"id": ids(person), "y": person % 2, "test": np.array([*"abc"])[test]})
    long["value"] = with_gaps(random, 100)
    expected = long.pivot(index=["id", "y"], columns="test", values="value").reset_index()
    expected = expected.set_index("id").loc[long.id.unique()].reset_index()
    wide = Widen("test", "value", "id").apply(as_table(long), {})
    assert_same(wide, expected)
    assert wide.rows_outside == 0


@pytest.mark.parametrize("how", ["first", "last", "mean", "min", "max"])
def test_one_row_for_each_id_is_a_groupby(random, ids, as_table, how):
    frame = pd.DataFrame({"id": ids(random.integers(0, 40, 100)), "a": with_gaps(random, 100)})
    expected = frame.groupby("id", sort=False).agg(how).reset_index()
    assert_same(OneRowPer("id", how).apply(as_table(frame), {}), expected)


def test_filling_down_is_a_forward_fill(random, as_table):
    frame = pd.DataFrame({"n": np.arange(50), "a": [np.nan, *with_gaps(random, 49)]})
    assert_same(FillDown("a").apply(as_table(frame), {}), frame.ffill())


def test_transposing_turns_the_table(random, as_table):
    frame = pd.DataFrame(random.normal(size=(4, 9)), [*"abcd"], [f"S{n}" for n in range(9)])
    turned = Transpose().apply(as_table(frame.reset_index(names="name")), {})
    assert_same(turned, frame.T.reset_index(names="name"))
    assert turned.row_numbers.tolist() == list(range(2, 11))


def test_a_header_of_classes_is_transposed_as_it_was_written():
    turned = Transpose().apply(table_of("Group,case,case,control\nCRP,5,7,1\nPCT,2,3,4\n"), {})
    assert turned.column("Group").cells() == ["case", "case", "control"]


def test_words_and_codes_for_missing_are_no_first_value():
    table = table_of("id,a,b\n1,NA,-\n1,-99,2+\n1,4,+\n2,n/a,\n,7,+\n", missing=("-99",))
    merged = OneRowPer("id").apply(table, {})
    assert cells_of(merged) == {"id": ["1", "2"], "a": ["4", "n/a"], "b": ["-", ""]}
    assert [(gone.reason, *gone.row_numbers) for gone in merged.removed] == [("no id in “id”", 6)]


def test_limits_are_ranked_but_never_averaged():
    table = table_of("id,a,y\n1,<0.5,No\n1,0.7,Yes\n2,3,No\n2,2,no\n")
    assert OneRowPer("id", "min").apply(table, {}).column("a").cells() == ["<0.5", "2"]
    assert OneRowPer("id", "max").apply(table, {}).column("y").cells() == ["Yes", "No"]
    averaged = OneRowPer("id", "mean").apply(table, {})
    with pytest.raises(InputError, match=r"no mean of results such as “<0\.5”"):
        averaged.column("a")
    with pytest.raises(InputError, match="The rows of “1” disagree on “y”"):
        averaged.column("y")


def test_equal_means_tie():
    table = table_of("id,a\n1,0.1\n1,0.2\n1,0.3\n2,0.2\n3,0.1\n3,0.3\n")
    assert OneRowPer("id", "mean").apply(table, {}).column("a").cells() == ["0.2"] * 3


def test_an_outcome_that_was_settled_by_merging_is_told():
    frame = pd.DataFrame({"id": [1, 1, 2, 2, 3], "y": [0, 1, 0, 0, 1], "s": [1, 5, 2, 3, 4]})
    study = roc_app.analyze(frame, outcome="y", score="s", one_row_per="id=max")
    assert "disagree on “y”. Each has its highest value" in " ".join(study.notices)
    assert study.to_dict()["markers"][0]["excluded"] == 0


LONG = "id,y,test,value\nP1,1,a,5\np1 ,1.0,b,6\nP2,,a,1\nP2,0,b,2\n"


def test_widening_carries_what_an_ids_rows_agree_on():
    wide = Widen("test", "value", "id").apply(table_of(LONG + "P3,1,,7\n,1,a,8\n"), {})
    assert cells_of(wide) == {"id": ["P1", "P2"], "y": ["1", "0"], "a": ["5", "1"], "b": ["6", "2"]}
    assert sorted(wide.row_numbers_outside) == [6, 7]


def test_widening_settles_no_disagreement():
    wide = Widen("test", "value", "id").apply(table_of(LONG + "P3,1,a,7\nP3,0,b,8\n"), {})
    assert "left out “y”" in wide.notices[0]
    with pytest.raises(InputError, match="The rows of “P3” disagree on “y”"):
        wide.column("Y")


def test_widening_refuses_two_values_for_one_place():
    with pytest.raises(InputError, match="1 row too many, such as for “P2” with “b”"):
        Widen("test", "value", "id").apply(table_of(LONG + "P2,0,b,3\n"), {})


def models(outcomes, random):
    rows = [(model, y, random.random() + y / 2) for model in "ABCDE" for y in outcomes]
    return pd.DataFrame(rows, columns=["model", "y", "p"])


def test_models_with_no_id_are_matched_by_a_plain_order(random):
    frame = models([1, 0, 0, 1, 1, 1, 0, 1, 0, 0], random)
    found = roc_app.analyze(frame, widen="model=p", outcome="y", score="p").to_dict()
    expected = [float(roc_app.evaluate(one.y, one.p).auc) for _, one in frame.groupby("model")]
    assert [marker["auc"]["value"] for marker in found["markers"]] == expected


def test_an_order_that_is_not_plain_needs_an_id(random):
    shuffled = models([1, 0, 0, 1, 1, 1, 0, 1, 0, 0], random)
    by_score = shuffled.sort_values(["model", "p"])
    for frame in (models([0] * 5 + [1] * 5, random), shuffled[1:], by_score):
        with pytest.raises(InputError, match="needs the column with their ids"):
            roc_app.analyze(frame, widen="model=p", outcome="y", score="p")


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (LONG.replace("value", "s"), {"widen": "test=s", "on": "id"}),
        (
            "m,y,s,age\n"
            + "".join(f"{m},{n // 3},{n}.5,{n % 2}\n" for m in "ab" for n in range(6)),
            {"widen": "m=s"},
        ),
        ("id,y,s,note\n1,,5.5,a\n1,1,,b\n2,0,1.5,c\n2,0,2.25,d\n", {"one_row_per": "id=mean"}),
        ("name,A,B,C\ny,yes,no,no\ns,5.5,1.25,7\n", {"transpose": True}),
        ("y,s\nyes,5.1\n,6.2\nno,1.7\n,5.4\n", {"fill_down": "y"}),
    ],
)
def test_a_project_gives_the_same_numbers_without_its_file(tmp_path, text, step):
    file, copy = write(tmp_path, text), write(tmp_path, text, "copy.csv")
    study = roc_app.analyze(file, outcome="y", score="s", validate_file=copy, **step)
    project = study.save(tmp_path / "p.rocproj")
    file.unlink()
    copy.unlink()
    assert roc_app.analyze(project).to_dict()["markers"] == study.to_dict()["markers"]


def test_a_disagreement_is_found_under_many_other_spellings():
    rows = [f"{number},{sex}" for number in range(500) for sex in ("m", "M")]
    agreeing, disagreeing = (table_of("\n".join(["id,sex", *rows, last])) for last in ("", "499,F"))
    assert not OneRowPer("id").apply(agreeing, {}).column("sex").merged_by
    assert OneRowPer("id").apply(disagreeing, {}).column("sex").merged_by == "first"
