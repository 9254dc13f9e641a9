import json
import shlex
import subprocess
import sys

import pandas as pd
import pytest

from roc_app.cli import main
from roc_app.cli.parser import parse
from roc_app.command.choices import open_with_choices
from roc_app.command.copying import as_arguments
from roc_app.core.examples import EXAMPLES
from tests.support import PAD, REFERENCE, write

RISK = "--outcome PAD --positive Yes --score risk"


@pytest.fixture
def run(capsys, tmp_path):
    def analyze(source, choices, status=0):
        path = write(tmp_path, source) if isinstance(source, str) else source
        assert main(["analyze", str(path), *shlex.split(choices)]) == status, (
            capsys.readouterr().err
        )
        out, err = capsys.readouterr()
        if status:
            assert out == ""
            return err
        return json.loads(out, parse_constant=pytest.fail) if "--json" in choices else out

    return analyze


def test_the_json_has_the_documented_names(run):
    result = run(
        PAD, f"{RISK} --score 4 --fit --group sex --partial-specificity 0.9 --replicates 100 --json"
    )
    risk, age, model = result["markers"]
    assert (age["name"], risk["positives"], risk["negatives"], risk["excluded"]) == (
        "age",
        277,
        3706,
        0,
    )
    cutoff = risk["cutoff"]
    assert [cutoff[key] for key in ("value", "operator", "tp", "fp", "tn", "fn", "ties")] == [
        0.0699,
        ">=",
        203,
        1367,
        2339,
        74,
        [0.0699],
    ]
    for estimate in (
        *(risk[key] for key in ("auc", "average_precision")),
        *risk["partial_auc"].values(),
        *(cutoff[key] for key in ("sensitivity", "specificity", "ppv", "npv", "net_benefit")),
        *(cutoff["corrected"][key] for key in ("sensitivity", "specificity")),
        *(risk["calibration"][key] for key in ("brier", "intercept", "slope")),
        risk["groups"][1]["cutoff"]["sensitivity"],
        result["comparisons"][0]["difference"],
        result["model"]["intercept"],
        result["model"]["coefficients"]["age"],
    ):
        assert estimate["low"] < estimate["value"] < estimate["high"]
    assert [group["name"] for group in risk["groups"]] == ["female", "male"]
    assert model["auc"] == result["model"]["cross_validated_auc"] | {
        key: model["auc"][key] for key in ("se", "p")
    }


def test_what_strict_json_cannot_hold_is_text_or_null(run):
    base = "--outcome y --score s --json"
    cutoff = run("y,s\n1,inf\n0,1\n0,<0.5\n", base)["markers"][0]["cutoff"]
    assert (cutoff["value"], cutoff["lr_positive"]["value"]) == ("inf", None)
    assert run("y,s\n1,>9\n0,1\n", base)["markers"][0]["cutoff"]["value"] == ">9"
    assert (
        run("y,s\n1,b\n0,a\n0,c\n", f"{base} --order s=a,c,b")["markers"][0]["cutoff"]["value"]
        == "b"
    )


def test_the_text_output(run):
    text = run(PAD, f"{RISK} --cutoff 0.02 --other-tools")
    for fact in (
        "PAD when risk ≥ 0.02",
        "3,394",
        "0.740 (0.709 to 0.768)",
        "Fixed beforehand",
        "risk > 0.0199",
        "0.01995",
    ):
        assert fact in text


def test_a_ranking_needs_no_score(run):
    ranking = run(EXAMPLES[1].path, "--rank --json")["ranking"]
    assert (len(ranking), ranking[0]["name"]) == (30, "worst perimeter")
    assert all(marker["p_fdr"] >= marker["auc"]["p"] for marker in ranking)


def test_three_classes(run):
    r = REFERENCE["classes"]
    result = run(
        pd.DataFrame(r["data"]).to_csv(index=False),
        "--outcome class --class a=a --class b=b --class c=c --json",
    )
    assert [
        one_class["auc"]["value"] for one_class in result["multiclass"]["classes"]
    ] == pytest.approx(r["each"])
    assert result["multiclass"]["hand_till_auc"]["value"] == pytest.approx(r["hand_till"])


def test_validation_rows_play_no_part_in_the_choice(run):
    data = pd.read_csv(PAD)
    result = run(PAD, f"{RISK} --validate-rows sex=male --json")["markers"][0]
    women = run(data[data.sex == "female"].to_csv(index=False), f"{RISK} --json")["markers"][0]
    men = data[(data.sex == "male") & (data.PAD == "Yes")]
    assert result["cutoff"] == women["cutoff"]
    assert result["validation"]["cutoff"]["tp"] == (men.risk >= women["cutoff"]["value"]).sum()


def test_an_unmet_target_says_so(run):
    assert run(PAD, f"{RISK} --rule ppv=0.9 --json")["markers"][0]["cutoff"]["target_met"] is False
    assert "The best is 50.0%" in " ".join(run(PAD, f"{RISK} --rule ppv=0.9").split())


def test_large_data_are_resampled_only_on_request(run, monkeypatch):
    monkeypatch.setattr("roc_app.core.findings.AUTOMATIC_DRAWS", 1000)
    assert run(PAD, f"{RISK} --json")["markers"][0]["cutoff"]["corrected"] is None
    assert run(PAD, f"{RISK} --json --resampling always")["markers"][0]["cutoff"]["corrected"]


def test_the_differences_of_very_many_pairs_wait_but_each_score_does_not(run, monkeypatch):
    monkeypatch.setattr("roc_app.core.findings.AUTOMATIC_JOINT_DRAWS", 1000)
    choices = f"{RISK} --score age --replicates 100 --json"
    waiting, asked = run(PAD, choices), run(PAD, f"{choices} --resampling always")
    assert waiting["markers"] == asked["markers"]
    assert waiting["comparisons"][0]["average_precision_difference"]["low"] is None
    assert asked["comparisons"][0]["average_precision_difference"]["low"] is not None
    assert "wait to be asked for" in waiting["notices"][0]
    assert not asked["notices"]


@pytest.mark.parametrize(
    ("source", "choices", "words"),
    [
        ("y,s\n1,2\n1,3\n", "--outcome y --positive 1 --score s", "only one level"),
        ("y,s\n1,\n0,3\n", "--outcome y --positive 1 --score s", "No positive row"),
        ("y,s\n1,abc\n0,def\n", "--outcome y --positive 1 --score s", "not numbers"),
        ("", "--outcome y --score s", "empty"),
        ("y,troponin\n1,2\n0,1\n", "--outcome y --score tropnin", "Did you mean “troponin”"),
        ("y,s\na,2\nb,1\n", "--outcome y --score s", "--positive"),
        ("y,s\na,2\nb,1\n", "--outcome y --positive c --score s", "“a”, “b”"),
        ("y;s\n1;1,234\n0;2,000\n", "--outcome y --score s", "--decimal"),
        (PAD, f"{RISK} --score PAD", "both the outcome and a score"),
        (PAD, f"{RISK} --negative Yes", "both positive and negative"),
        (PAD, f"{RISK} --lower age", "not among the scores"),
        (PAD, f"{RISK} --cutoff 1 --rule closest", "more than one cutoff"),
        (PAD, f"{RISK} --cutoff high", "not a number"),
        (PAD, f"{RISK} --prevalence 7", "0.05"),
        (PAD, f"{RISK} --group risk", "different values"),
        (PAD, f"{RISK} --partial-specificity 0.9,0.5", "range"),
        (PAD, f"{RISK} --validate-rows PAD=Yes", "No positive row"),
        (PAD, f"{RISK} --sheet Results", "no sheets"),
        (PAD, f"{RISK} --validate-sheet Later", "needs --validate-file"),
    ],
)
def test_bad_input_names_its_cause(run, source, choices, words):
    assert words in run(source, choices, status=1)


@pytest.mark.parametrize(
    "choices",
    [
        f"{RISK} --score egfr --lower egfr --score smoking --order smoking=never,former,current "
        "--picked egfr=70 --rule risk=ppv=0.2,confident --cutoff smoking=former --zones "
        "risk=0.03,0.2 --reference egfr --margin 0.05 --group sex --bands --level 0.9 --prevalence "
        "0.01 --seed 3 --partial-sensitivity 0.8,0.95 --at-specificity 0.9 --auc-interval wald "
        "--missing=-99 --decimal point --separator comma --header-row 1 --resampling never",
        "--outcome PAD --positive Yes --predictor age --predictor smoking --apparent --cutoff=-1 "
        "--validate-rows sex=male",
        f"{RISK} --score age --percent age --not-risk risk --fit --rule cost=fn:5,fp:1,tp:-1 "
        "--weight egfr",
        "--cases age --controls egfr",
        "--cases age --controls egfr --positive egfr --negative age",
    ],
)
def test_a_copied_command_gives_the_same_choices(choices):
    def project_of(words):
        return open_with_choices(*parse("analyze", [str(PAD), *words]))[0]

    project = project_of(shlex.split(choices))
    assert project.spec.scores
    assert project_of(as_arguments(project)).has_same_choices(project)


@pytest.mark.parametrize("command", ["analyze", "report"])
def test_the_commands_import_no_qt_and_open_no_socket(command, tmp_path):
    code = (
        "import sys; from roc_app.cli import main; sockets = []\n"
        # On Windows, `platform` asks for the computer's own name. That sends nothing.
        "sys.addaudithook(lambda event, _: event.startswith('socket.')\n"
        "    and event != 'socket.gethostname' and sockets.append(event))\n"
        "assert main(sys.argv[1:]) == 0; print(sockets, 'PySide6' in sys.modules)"
    )
    extra = ["--out", tmp_path / "a.pdf"] if command == "report" else []
    words = [sys.executable, "-c", code, command, PAD, *RISK.split(), *extra]
    assert subprocess.check_output(words, encoding="utf-8").splitlines()[-1] == "[] False"


def test_a_marker_is_not_taken_for_a_row_number_by_its_name_alone(run):
    rows = "".join(f"{i},{i % 2},{i % 2 + i / 7}\n" for i in range(9))
    ranking = run(f"id,y,NO\n{rows}", "--outcome y --rank --json")["ranking"]
    assert [marker["name"] for marker in ranking] == ["NO"]


def test_odd_choices_get_a_result_or_a_message(run):
    data = "y,s,k,w\n1,5,a,yes\n1,2,a,no\n0,1,a,no\n0,3,a,yes\n"
    assert "0.750" in run(data, "--outcome y --score s --missing 01.01.1900")
    assert "both classes" in run(data, "--outcome y --rank --validate-rows k=a", 1)
    assert "needs a count" in run(data, "--outcome y --predictor s --weight w", 1)


@pytest.mark.parametrize("zones", ["age=50,70 --zones 0.05,0.2", "0.05,0.2 --zones age=50,70"])
def test_zones_for_one_score_win_over_those_for_all(zones):
    _, given = parse("analyze", [str(PAD), *shlex.split(f"{RISK} --score age --zones {zones}")])
    project, _ = open_with_choices(PAD, given)
    assert [score.zones for score in project.spec.scores] == [("0.05", "0.2"), ("50", "70")]
