import json
from itertools import product

import pytest

import roc_app
from roc_app.calculators.pasted_table import read_cells
from roc_app.errors import InputError, Question
from roc_app.stats.measures import MEASURES
from tests.support import write

CELLS = {"tp": 44, "fp": 13, "fn": 7, "tn": 45}


@pytest.mark.parametrize("options", [{}, {"prevalence": 0.02, "proportion_interval": "exact"}])
def test_the_measures_are_those_of_an_analysis(tmp_path, options):
    path = write(tmp_path, "y,t,n\n1,1,44\n0,1,13\n1,0,7\n0,0,45\n")
    study = roc_app.analyze(path, outcome="y", score="t", weight="n", resampling="never", **options)
    expected = study.to_dict()["markers"][0]["cutoff"]
    found = roc_app.table(**CELLS, **options).to_dict()["cutoff"]
    assert found == {key: expected[key] for key in (*CELLS, *MEASURES)}


def test_post_test_probabilities_follow_bayes():
    result = roc_app.table(**CELLS, pre_test="10%")
    for name, a, b in (("positive", 44, 13), ("negative", 7, 45)):
        ratio = (a / 51) / (b / 58)
        factor = 2.718281828 ** (1.959964 * (1 / a - 1 / 51 + 1 / b - 1 / 58) ** 0.5)
        odds = {"value": ratio / 9, "low": ratio / factor / 9, "high": ratio * factor / 9}
        expected = {key: value / (1 + value) for key, value in odds.items()}
        assert result.to_dict()["post_test"][name] == pytest.approx(expected)
    assert "30.0% (95% CI 20.7 to 41.1) after a positive test" in result.paper()


@pytest.mark.parametrize("options", [{}, {"prevalence": 0.1}])
def test_every_pattern_of_empty_cells_gives_a_number_or_a_reason(options):
    for counts in list(product((0, 9), repeat=4))[1:]:
        result = roc_app.table(**dict(zip(CELLS, counts, strict=True)), **options)
        data = json.loads(json.dumps(result.to_dict(), allow_nan=False))
        estimates = [data["cutoff"][key] for key in MEASURES]
        for estimate in (*estimates, data["post_test"]["positive"], data["post_test"]["negative"]):
            assert estimate.get("reason") or estimate["low"] <= estimate["high"], counts
        assert "nan" not in result.summary()


def test_one_class_gives_only_its_own_rate():
    found = roc_app.table(tp=8, fp=0, fn=2, tn=0).to_dict()["cutoff"]
    assert [key for key in MEASURES if found[key]["value"] is not None] == ["sensitivity"]
    assert found["ppv"]["reason"] == "no negatives"
    with pytest.raises(InputError, match="nobody"):
        roc_app.table(tp=0, fp=0, fn=0, tn=0)


@pytest.mark.parametrize(
    "text",
    [
        "\tDisease\tNo disease\r\nTest +\t44\t13\r\nTest −\t7\t45\r\n",
        "\tTest negative\tTest positive\tTotal\n"
        "Healthy\t45\t13\t58\nSick\t7\t44\t51\nAll\t52\t57\t109",
        "Table 2. Results\nDisease present Disease absent Total\n"
        "CA-125 positive 44 (86.3%) 13 (22.4%) 57\nCA-125 negative 7 (13.7%) 45 (77.6%) 52\n"
        "Total 51 58",
        "Controls (n = 58) Cases (n = 51)\nNegative 45 7\nPositive 13 44",
        "| | Total | Cases | Controls |\n|---|---|---|---|\n"
        "| Yes | 57 | 44 | 13 |\n| No | 52 | 7 | 45 |",
        "Sepsis No sepsis\nTest positive 44 13\nTest negative 7 45",
        "TP = 44, FN = 7, FP = 13, TN = 45",
        "TN\tTP\tFP\tFN\n45\t44\t13\t7",
        "True positives\t44\nFalse negatives\t7\nFalse positives\t13\nTrue negatives\t45",
    ],
)
def test_headings_settle_a_pasted_table(text):
    assert read_cells(text) == CELLS


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("44\t13\n7\t45", 8),
        ("44\n13\n57\n7\n45\n52\n51\n58\n109", 8),
        ("\tPositive\tNegative\nPositive\t44\t13\nNegative\t7\t45", 2),
        ("\t0\t1\n0\t45\t13\n1\t7\t44", 2),
        ("\tTest B +\tTest B -\nTest A +\t44\t13\nTest A -\t7\t45", 2),
        ("Disease present Disease absent\nCRP ≥ 10 44 13\nCRP < 10 7 45", 2),
        ("\tAbsent\tPresent\tN\nTest +\t13\t44\t57\nTest -\t45\t7\t52", 2),
        ("\tNormal\tNot normal\nTest +\t13\t44\nTest -\t45\t7", 2),
    ],
)
def test_an_open_orientation_is_asked_about(text, readings):
    with pytest.raises(Question) as raised:
        read_cells(text)
    offered = [{k: int(v) for k, v in answer.options} for answer in raised.value.answers]
    assert len(offered) == readings
    assert CELLS in offered


def test_no_question_where_the_orientation_changes_nothing():
    assert read_cells("\tYes\tNo\nYes\t1,200\t5\nNo\t5\t30") == {
        "tp": 1200,
        "fp": 5,
        "fn": 5,
        "tn": 30,
    }


@pytest.mark.parametrize(
    "text", ["", "hello", "44 13 57\n7 45 53", "1 2\n3 4\n5 6", "4.5 2\n3 4", "-4 2\n3 4", "1 2 3"]
)
def test_what_is_no_2x2_table_is_refused(text):
    with pytest.raises(InputError, match="type its four counts"):
        read_cells(text)
