import pandas as pd
import pytest

from roc_app import evaluate
from roc_app.cli import main
from tests.support import binormal


@pytest.fixture
def printed(tmp_path, capsys):
    def analyze(data, options):
        data.to_csv(tmp_path / "data.csv", index=False)
        main(["analyze", str(tmp_path / "data.csv"), "--outcome", "y", *options.split()])
        return " ".join(capsys.readouterr().out.split())

    return analyze


@pytest.mark.parametrize(
    ("sign", "option", "words"), [(1, "", "lower"), (-1, "--lower score", "higher")]
)
def test_an_open_end_is_said_in_the_scores_direction(printed, sign, option, words):
    y, score = binormal(15, 15)
    data = pd.DataFrame({"y": y.astype(int), "score": sign * score.round(3)})
    # No more than three of 15 cases fall short of the cutoff that finds 95% of all.
    fourth_lowest = sorted(score.round(3)[y])[3]
    text = printed(data, f"--score score --rule sensitivity=0.95 {option}").replace("−", "-")
    assert f"95% CI of the cutoff: {sign * fourth_lowest:g} or {words}." in text


def test_the_plain_sentences_follow_the_corrected_figures(printed):
    y, score = binormal(15, 285)
    corrected = evaluate(y, score).cutoff().corrected
    text = printed(pd.DataFrame({"y": y.astype(int), "score": score}), "--score score")
    assert f": {round(50 * corrected.sensitivity.value)} are found" in text
    assert f"{corrected.ppv.value:.1%} of positive results are right" in text
