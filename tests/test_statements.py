"""What the user is told is true, and is about the data that it names."""

import json
import re
import shlex

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roc_app.cli import main
from roc_app.command.copying import quoted_for_cmd
from tests.outputs.reading import Table, read_word, word_prose


def study(rows=240, seed=3):
    """Synthetic. The score is strong in the training rows, and weak in the test rows."""
    random = np.random.default_rng(seed)
    ill, is_test = random.random(rows) < 0.25, np.arange(rows) % 3 == 0
    log_odds = random.normal(size=rows) + ill * np.where(is_test, 0.8, 3) - 2
    return pd.DataFrame(
        {
            "y": ill.astype(int),
            "risk": (1 / (1 + np.exp(-log_odds))).round(4),
            "lab": (random.normal(size=rows) + ill).round(2),
            "noise": random.normal(size=rows).round(2),
            "call": np.where(random.random(rows) < 0.2 + 0.4 * ill, "Yes", "No"),
            "set": np.where(is_test, "test", "train"),
        }
    )


def auc(data, column):
    gaps = data[column][data.y == 1].to_numpy()[:, None] - data[column][data.y == 0].to_numpy()
    return np.mean((gaps > 0) + (gaps == 0) / 2)


class Commands:
    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys

    def run(self, command, data, choices, status=0):
        data.to_csv(self.folder / "data.csv", index=False)
        words = [command, str(self.folder / "data.csv"), "--outcome", "y", "--replicates", "100"]
        assert main([*words, *shlex.split(choices)]) == status
        return self.capsys.readouterr()

    def json(self, data, choices):
        return json.loads(self.run("analyze", data, f"{choices} --json").out)

    def text(self, data, choices):
        return " ".join(self.run("analyze", data, choices).out.split())

    def save(self, data, choices, name):
        self.run("report", data, f"{choices} --out {shlex.quote(str(self.folder / name))}")
        return self.folder / name

    def prose(self, data, choices):
        return "\n".join(word_prose(self.save(data, f"{choices} --section all", "report.docx")))


@pytest.fixture
def app(tmp_path, capsys):
    return Commands(tmp_path, capsys)


def test_validation_results_lead_the_report(app):
    data, choices = study(), "--score risk --validate-rows set=test"
    train, test = data[data.set == "train"], data[data.set == "test"]
    cutoff = app.json(data, choices)["markers"][0]["cutoff"]["value"]
    path = app.save(data, f"{choices} --section validation", "report.docx")
    prose = word_prose(path)
    assert prose[1].startswith("The validation data were the rows in which set was “test”.")
    assert f"For risk, the AUC was {auc(test, 'risk'):.3f}" in prose[1]
    tables = [block.rows for block in read_word(path.read_bytes()) if isinstance(block, Table)]
    (counts,) = (rows for rows in tables if rows[-1][0] == "Total")
    assert counts[1][1] == str(((test.risk >= cutoff) & (test.y == 1)).sum())
    (measures,) = (
        rows for rows in tables if rows[0][1:] == ["Validation data", "Development data"]
    )
    (sensitivity,) = (row for row in measures if row[0].startswith("Sensitivity"))
    for cell, rows in zip(sensitivity[1:], (test, train), strict=True):
        assert cell.startswith(f"{(rows.risk[rows.y == 1] >= cutoff).mean():.1%}")
    results = [text for text in prose if re.match(r"In the \w+ data, for risk, the AUC", text)]
    assert [text.split(",")[0] for text in results] == [
        "In the validation data",
        "In the development data",
    ]
    assert f"the AUC was {auc(train, 'risk'):.3f}" in results[1]


def test_every_table_and_figure_names_its_data(app):
    data = study()
    choices = "--score risk --score lab --fit --group call --zones 0.1,0.5 --validate-rows set=test"
    tables = app.run("analyze", data, choices).out.split("\n\n")[1:-1]
    # The leading tables hold both sets of data, each in a block that names it.
    for table in tables[:3]:
        assert table.index("[Validation data]") < table.index("[Development data]")
    titles = [table.splitlines()[0] for table in tables[4:]]
    named = [re.search(r"^Validation of|in the (\w+) data$", title)[1] for title in titles]
    assert named == sorted(named, key=[None, "validation", "development"].index)
    for option, name, rows in (
        ("", "validation", "test"),
        ("--development", "development", "train"),
    ):
        figure = app.save(data, f"{choices} --no-caption --panel roc {option}", "figure.svg")
        expected = f"risk: AUC {auc(data[data.set == rows], 'risk'):.3f}"
        assert f"in the {name} data" in figure.read_text("utf-8")
        assert expected in figure.read_text("utf-8")
    sheets = openpyxl.load_workbook(app.save(data, choices, "book.xlsx")).sheetnames
    assert [name for name in sheets if name.startswith("ROC")][::3] == [
        "ROC, validation, score 1",
        "ROC, development, score 1",
    ]


def test_scores_are_compared_in_the_validation_data(app):
    data = study()
    test = data[data.set == "test"]
    result = app.json(data, "--score risk --score lab --validate-rows set=test")
    (pair,) = result["validation_comparisons"]
    assert pair["difference"]["value"] == pytest.approx(auc(test, "risk") - auc(test, "lab"))
    assert (pair["rows"], result["markers"][0]["data"]) == (len(test), "development")


@pytest.mark.parametrize(
    "choice", ["--rule sensitivity=0.95", "--rule specificity=0.99", "--rule cost=50", "--cutoff 3"]
)
@pytest.mark.parametrize("coded", [False, True])
def test_a_yes_no_test_stays_at_its_one_point(app, choice, coded):
    data = study()
    said_yes = data.call == "Yes"
    data["call"] = said_yes.astype(int) if coded else data.call
    result = app.json(data, f"--score risk --score call {choice}")
    graded, call = (marker["cutoff"] for marker in result["markers"])
    assert (call["tp"], call["fp"]) == (data.y[said_yes].sum(), (1 - data.y[said_yes]).sum())
    assert (call["rule"], call["corrected"]) == ("yes/no test", None)
    gap = result["comparisons"][0]["sensitivity_difference"]["value"]
    assert gap == pytest.approx((graded["tp"] - call["tp"]) / data.y.sum())


def test_methods_do_not_say_that_a_yes_no_cutoff_was_chosen(app):
    prose = app.prose(study(), "--score call")
    assert "A result of “Yes” for call counted as test positive" in prose
    assert not re.search("Youden|optimis|chosen", prose)


def test_a_comparison_on_fewer_rows_gives_their_number_and_aucs(app):
    data = study()
    data.loc[:59, "lab"] = None
    both = data.dropna()
    assert (
        f"Among the 180 people who had both scores, the AUC of risk was {auc(both, 'risk'):.3f} "
        f"and that of lab {auc(both, 'lab'):.3f}, a difference of "
        f"{auc(both, 'risk') - auc(both, 'lab'):.3f} "
    ) in app.prose(data, "--score risk --score lab")


def test_the_habitual_cutoff_is_counted_in_the_same_thousand(app):
    data = study()
    ill = round(1000 * data.y.mean())
    found, alarms = ((data.risk[data.y == side] >= 0.5).mean() for side in (1, 0))
    assert (
        f"In the same 1,000, the habitual cutoff of 0.5 would find {round(ill * found)} of the "
        f"{ill}, with {round((1000 - ill) * alarms)} false positives."
    ) in app.text(data, "--score risk")


@pytest.mark.parametrize(
    ("positives", "trade"),
    [
        (10, "a miss like 13 false positives"),
        (70, "a miss like a false"),
        (112, "positive like 4 misses"),
    ],
)
def test_youdens_rule_states_its_trade(app, positives, trade):
    data = study(140).assign(y=np.arange(140) < positives)
    assert trade in app.text(data, "--score risk")


def test_costs_are_given_at_any_cutoff(app):
    cutoff = app.json(study(), "--score risk --cutoff 0.3 --costs fn:7,fp:2")["markers"][0][
        "cutoff"
    ]
    assert cutoff["expected_cost"] == pytest.approx((7 * cutoff["fn"] + 2 * cutoff["fp"]) / 240)


def test_identifiers_are_not_ranked(app):
    data = study().sort_values("y")[["y", "lab"]]
    shuffled = np.random.default_rng(0).permutation(240)
    identifiers = dict.fromkeys(
        ("loan_id", "__index_level_0__", "Unnamed: 0", "customerID", "Accession No"), shuffled
    )
    counters = {
        "seq": np.arange(240),
        "kept": np.flatnonzero(np.arange(300) % 5),
        "by tens": np.arange(2400, 0, -10),
        "in class": data.groupby("y").cumcount(),
    }
    measured = {"copy number": shuffled % 7, "platelets": shuffled, "lipid": shuffled % 90}
    data = data.assign(**identifiers, **counters, **measured)
    assert {row["name"] for row in app.json(data, "--rank")["ranking"]} == {"lab", *measured}


def test_an_option_given_twice_is_refused(app):
    for choices in ("--outcome call", "--group call --group set", "--seed 1 --seed 2"):
        with pytest.raises(SystemExit):
            app.run("analyze", study(), f"--score risk {choices}")
        assert f"{choices.split()[0]} is given twice" in app.capsys.readouterr().err


def test_a_column_named_like_the_model_is_the_users_own(app):
    data = study().rename(columns={"risk": "Logistic model"})
    choices = "--score 'Logistic model' --score lab"
    assert "CV" not in app.save(data, choices, "figure.svg").read_text("utf-8")
    column, _, model = app.json(data, f"{choices} --fit")["markers"]
    assert column["auc"]["value"] == pytest.approx(auc(data, "Logistic model"))
    assert model["name"] == "Logistic model (fitted)"


def test_a_model_keeps_its_place_among_the_scores(app):
    choices = "--score risk --score 'Logistic model' --score lab --predictor lab --predictor call"
    names = [marker["name"] for marker in app.json(study(), choices)["markers"]]
    assert names == ["risk", "Logistic model", "lab"]


def as_windows_reads(line):
    """The command prompt's pass over a line, then the C runtime's split into arguments."""
    assert not re.search(r"%\w+%", line)
    passed, in_quotes, characters = "", False, iter(line)
    for character in characters:
        in_quotes ^= character == '"'
        assert in_quotes or character not in "<>|&()"
        passed += next(characters) if character == "^" and not in_quotes else character
    words, in_quotes = [""], False
    for slashes, quotes, other in re.findall(r'(\\*)("+)|(.)', passed):
        if other == " " and not in_quotes:
            words.append("")
        assert len(slashes) % 2 == 0
        words[-1] += other.strip() if not in_quotes else other
        words[-1] += slashes[::2]
        while quotes:
            is_literal = in_quotes and len(quotes) > 1
            words[-1] += '"' if is_literal else ""
            in_quotes, quotes = is_literal or not in_quotes, quotes[2 if is_literal else 1 :]
    return words


@given(st.lists(st.lists(st.sampled_from([*'a >&|^"\\%(=', "%PATH%"])).map("".join), min_size=1))
def test_a_word_survives_windows_command_prompt(words):
    assert as_windows_reads(" ".join(map(quoted_for_cmd, words))) == words


def test_average_precision_that_would_read_too_high_is_not_printed(app):
    choices = "--score risk --prevalence 0.001"
    marker = app.json(study(), choices)["markers"][0]
    assert marker["average_precision"]["value"] is marker["davis_goadrich_area"] is None
    assert "average precision was" not in (prose := app.prose(study(), choices))
    assert "average precision is not given" in prose


def test_noise_from_the_folds_is_not_tested_as_a_loss(app):
    data = study().query("set == 'train'")
    result = app.json(data, "--score risk --score noise --fit")
    against_risk, against_noise = result["comparisons"][1:]
    assert against_risk["auc_a"] > against_risk["auc_b"]
    assert against_risk["p"] is against_risk["difference"]["low"] is result["overall"]["p"] is None
    assert against_noise["p"] < 0.001


def test_a_predictor_below_its_limit_is_a_question(app):
    data = study()
    lowest = data.lab[data.lab >= -0.5].min()
    worded = data.assign(lab=data.lab.astype(str).where(data.lab >= -0.5, "<LOD"))
    assert "--beyond-limit" in app.run("analyze", worded, "--predictor lab", status=1).err
    for answer, same in (
        ("extreme", data.assign(lab=data.lab.clip(lowest))),
        ("omit", data[data.lab >= -0.5]),
    ):
        model = app.json(worded, f"--predictor lab --beyond-limit {answer}")["model"]
        assert model["coefficients"] == app.json(same, "--predictor lab")["model"]["coefficients"]


def test_the_calibration_chart_names_each_class_on_its_own_side(app):
    # The short bars of the rare class tempt its label to their side.
    for positive, negative in (("ill", "well"), ("well", "ill")):
        data = study().assign(y=lambda rows: np.where(rows.y, "ill", "well"))
        choices = f"--positive {positive} --score risk --panel calibration --no-caption"
        figure = app.save(data, choices, "figure.svg").read_text("utf-8")
        down = {name: float(y) for y, name in re.findall(r' y="([\d.]+)"[^>]*>(\w+)<', figure)}
        assert down[positive] < down[negative]
