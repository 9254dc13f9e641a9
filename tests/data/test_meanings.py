"""Words among numbers, likely codes and grades: what is asked, and what each answer does."""

import math

import pandas as pd
import pyreadstat
import pytest

import roc_app
from roc_app.data.levels import read_levels
from roc_app.data.options import Pasted, ReadOptions
from roc_app.data.reading import read_table
from roc_app.data.scores import read_score
from roc_app.errors import InputError, Question
from tests.data.test_cells import column
from tests.outputs.reading import word_prose
from tests.support import write

CT = "y,s\n1,22\n1,27\n1,ND\n1,24\n0,nd\n0,ND\n0,ND\n0,25\n"
AGES = list(range(20, 86, 5))


def question_of(path, **options):
    """The Python door words a question anew, so this takes the one that it came from."""
    with pytest.raises(InputError) as raised:
        roc_app.analyze(path, **options).to_dict()
    error = raised.value
    question = error if isinstance(error, Question) else error.__context__
    assert isinstance(question, Question), error
    return question


def results_by_answer(path, **options):
    return {
        answer.label: roc_app.analyze(path, replicates=100, **options, **answer.texts()).to_dict()
        for answer in question_of(path, **options).answers
    }


def aucs_by_answer(path, **options):
    results = results_by_answer(path, **options)
    return {label: found["markers"][0]["auc"]["value"] for label, found in results.items()}


def test_each_answer_about_a_word_gives_its_reading(tmp_path):
    assert aucs_by_answer(write(tmp_path, CT), outcome="y", score="s") == pytest.approx(
        {"Below every number": 11.5 / 16, "Above every number": 3.5 / 16, "Missing": 1 / 3}
    )


@pytest.mark.parametrize(
    "cells",
    [
        ["陰性", "陰性", *range(100)],
        ["none", 1, 2, 3],
        ["-", "-", *range(100)],
        [*["Undetermined"] * 50, 22.5, 31.2, 28.1],
        [*(f"about {n}" for n in range(10)), *range(50)],
    ],
)
def test_a_word_that_repeats_or_is_a_notable_share_is_asked_about(cells):
    with pytest.raises(Question, match=cells[0]):
        column(*map(str, cells))


@pytest.mark.parametrize("odd", [["haemolysed"], ["-"], ["NA", "n/a", "", "#N/A"] * 9])
def test_a_stray_word_and_plain_gaps_are_left_out(odd):
    assert len(column(*odd, *map(str, range(40))).gaps) == len(odd)


def test_a_lone_word_beside_written_limits_is_a_stray():
    assert len(column("<0.01", "haemolysed", "0.4", "2").gaps) == 1
    with pytest.raises(Question):
        column("<0.01", "high", "high", "0.4", "2")


def test_numbered_words_may_be_grades(tmp_path):
    path = write(tmp_path, "y,s\n0,2\n0,3\n0,3\n0,4a\n1,4a\n1,5\n1,5\n")
    aucs = aucs_by_answer(path, outcome="y", score="s")
    assert aucs["Grades: 2, 3, 4a, 5"] == pytest.approx(11.5 / 12)


def test_a_placed_word_ties_with_a_worded_limit_and_can_be_a_cutoff():
    read = column("nd", "<LOD", "0", "5", "TNTC", "-1", below=("ND", "-1"), above=("s=tntc",))
    assert read.values.tolist() == [-math.inf, -math.inf, 0, 5, math.inf, -math.inf]
    assert read.scale.parse(read.scale.text(math.inf)) == math.inf
    assert read.scale.text(math.inf) == "TNTC"


def test_methods_say_where_a_word_was_placed(tmp_path):
    study = roc_app.analyze(write(tmp_path, CT), outcome="y", score="s", above="ND")
    study.save(tmp_path / "a.docx")
    prose = " ".join(word_prose(tmp_path / "a.docx"))
    assert "reported as “ND” were taken to lie above every measured value" in prose
    assert "just past that limit" not in prose


def test_a_model_asks_about_a_word_and_then_about_its_value(tmp_path):
    path = write(tmp_path, CT + "0,21\n1,26\n0,23\n")
    choices = {"outcome": "y", "predictor": "s"}
    assert "“ND”" in str(question_of(path, **choices))
    with pytest.raises(InputError, match="beyond_limit"):
        roc_app.analyze(path, above="s=ND", **choices)
    marker = roc_app.analyze(path, above="s=ND", beyond_limit="extreme", **choices).to_dict()
    assert marker["markers"][0]["excluded"] == 0


def test_a_question_about_the_validation_file_keeps_its_answers(tmp_path):
    first = write(tmp_path, "y,s\n1,22\n1,27\n0,21\n0,25\n")
    choices = {"outcome": "y", "score": "s", "validate_file": write(tmp_path, CT, "second.csv")}
    assert "validation data" in str(question_of(first, **choices))
    assert len(results_by_answer(first, **choices)) == 3


@pytest.mark.parametrize(
    ("code", "others"),
    [
        (-99, [1.5, 2, 8, 40]),
        (-1, [0.2, 0.5, 0.9]),
        (-1, [0, 0, 3, 12, 40]),
        (-999, [-2.5, 0.1, 3]),
        (999, AGES),
        (999, [998, *AGES]),
        (999, [999, 5, 80, 400]),
        (999, ["<LOD", ">ULOQ", *AGES]),
        (99.9, [18.5, 22, 31.4]),
        (9, [1, 2, 2, 3, 4, 5]),
        (9, [0, 1, 0, 1]),
    ],
)
def test_a_likely_code_is_asked_about(code, others):
    cells = [str(cell) for cell in (code, *others)]
    with pytest.raises(Question, match=f"holds {code} "):
        column(*cells)
    assert column(*cells, keep=(f"s={code}", "998")).values[0] == code
    assert math.isnan(column(*cells, missing=(f"s={code}", "998")).values[0])
    assert column(*cells, as_is=("s",)).values[0] == code


@pytest.mark.parametrize(
    "cells",
    [
        [99, 99, *AGES],
        [999, 3, 150, 620, 870],
        [-1, 1, 1, -1],
        [-1, 0, 1, 0],
        [-2, -1, 0, 1, 2, 3],
        [-1, -0.4, 0.3, 2],
        [9, *range(9), *range(9)],
        [9, 0.4, 1.1, 2.3],
        [-99, -80, -65, -40],
    ],
)
def test_a_value_among_its_like_is_no_code(cells):
    assert column(*map(str, cells)).values.tolist() == cells


def test_an_answer_leaves_other_columns_alone(tmp_path):
    rows = zip([9, 9, 9, 2, 2, 2], [9, 3, 2, 1, 2, 1], [9, 12, 7, 8, 3, 10], strict=True)
    path = write(tmp_path, "y,a=b,c\n" + "".join(f"{y},{a},{c}\n" for y, a, c in rows))
    found = results_by_answer(path, outcome="y", positive="9", score=["a=b", "c"])["Missing"]
    assert [marker["positives"] for marker in found["markers"]] == [2, 3]


def test_what_is_said_of_a_long_column_holds_once_it_is_widened(tmp_path):
    path = write(tmp_path, "id,y,test,v\n1,1,a,5\n1,1,b,3\n2,0,a,0\n3,0,a,2\n")
    choices = {"widen": "test=v", "on": "id", "outcome": "y", "score": "a"}
    found = roc_app.analyze(path, missing="v=0", **choices).to_dict()
    assert found["markers"][0]["excluded"] == 1


def test_what_is_said_of_one_column_wins():
    assert column("999", "5", "6", missing=("999",), keep=("S=999",)).values[0] == 999
    with pytest.raises(InputError, match="two meanings"):
        column("ND", "5", missing=("ND",), below=("nd",))


def test_a_code_or_a_named_cell_does_not_mix_units():
    read = column("5 mg/L", "6 mg/L", "999", "7 mg/dL", missing=("999", "7 mg/dL"))
    assert (len(read.gaps), read.scale.unit) == (2, "mg/L")


def test_the_ranking_asks_rather_than_skip_a_marker(tmp_path):
    path = write(tmp_path, "y,a,b,c\n1,3,ND,5\n1,4,2,ND\n0,1,ND,ND\n0,2,1,4\n")
    choices = {"outcome": "y", "score": "a", "rank": True}
    answers = {answer.label: answer.texts() for answer in question_of(path, **choices).answers}
    found = roc_app.analyze(path, **choices, **answers["Below every number, in every column"])
    assert len(found.to_dict()["ranking"]) == 3


def labelled(tmp_path, labels, **columns):
    pyreadstat.write_sav(pd.DataFrame(columns), tmp_path / "a.sav", variable_value_labels=labels)
    return tmp_path / "a.sav"


def test_a_code_labelled_as_missing_is_asked_about(tmp_path):
    labels = {"s": {1: "Low", 4: "Don’t know", 5: "Refused"}}
    path = labelled(tmp_path, labels, y=[1, 1, 1, 0, 0, 0], s=[2, 3, 3, 1, 2, 4])
    assert aucs_by_answer(path, outcome="y", score="s") == pytest.approx(
        {"Missing": 5.5 / 6, "A real value": 5.5 / 9}
    )
    assert "Don’t know" in str(question_of(path, outcome="y", predictor="s"))


@pytest.mark.parametrize(
    ("labels", "pair"),
    [
        ({0: "Tumour", 1: "Normal"}, None),
        ({0: "Tumour"}, None),
        ({0: "Yes", 1: "No"}, ["No", "Yes"]),
        ({1: "Yes"}, ["0", "Yes"]),
        ({0: "Yes"}, None),
    ],
)
def test_a_code_is_not_taken_for_positive_against_its_label(tmp_path, labels, pair):
    table = read_table(labelled(tmp_path, {"y": labels}, y=[0, 1], s=[1, 2]))
    found = read_levels(table, table.column("y")).yes_no()
    assert (found and [level.name for level in found]) == pair


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["-", "–", "1+", "2+"], ["-", "1+", "2+"]),
        (["-", "++", "+++"], ["++", "+++", "-"]),
        (["-", "18-64", "65+"], ["18-64", "65+"]),
        (["Pozitif", "POZİTİF", "POZITIF", "kadın", "KADIN"], ["kadın", "Pozitif"]),
    ],
)
def test_levels(cells, names):
    table = read_table(Pasted("y\ts\n" + "".join(f"{cell}\t1.5\n" for cell in cells)))
    assert read_levels(table, table.columns[0]).names == names


@pytest.mark.parametrize("lowest", ["-", "NA"])
def test_a_word_that_the_order_names_is_a_grade(tmp_path, lowest):
    rows = f"0,{lowest}\n0,{lowest}\n1,{lowest}\n0,low\n1,low\n1,high\n0,high\n1,high\n"
    path = write(tmp_path, "y,s\n" + rows)
    study = roc_app.analyze(path, outcome="y", score="s", order=f"s={lowest},low,high", fit=True)
    assert [marker["excluded"] for marker in study.to_dict()["markers"]] == [0, 0]


def test_a_placed_word_needs_no_place_in_the_order():
    table = read_table(Pasted("y,s\n1,high\n0,ND\n0,low\n"), ReadOptions(below=("ND",)))
    assert read_score(table, table.column("s"), ("low", "high")).values.tolist() == [2, 0, 1]
