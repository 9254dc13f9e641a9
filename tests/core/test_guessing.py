"""Only what is plain is guessed, and a question puts the likely answers first."""

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.command.choices import OPTIONS, open_with_choices
from roc_app.core.findings import Findings
from roc_app.data.options import Pasted
from roc_app.errors import Question
from roc_app.features import FEATURES

ROWS = 300
random = np.random.default_rng(4)
ILL = (random.random(ROWS) < 0.3).astype(int)
RISK = np.round(1 / (1 + np.exp(1 - 1.5 * ILL - random.normal(size=ROWS))), 3)
NOISE = np.round(random.normal(50, 10, ROWS), 1)
COIN = random.integers(0, 2, ROWS)
PREDICTED = (RISK >= 0.5).astype(int)


def opened(columns, **options):
    given = {OPTIONS[name]: [text] for name, text in options.items()}
    project, _ = open_with_choices(Pasted(pd.DataFrame(columns).to_csv(index=False)), given)
    Findings.of(project, FEATURES)
    return project.spec


def asked(columns, **options):
    with pytest.raises(Question) as raised:
        opened(columns, **options)
    return raised.value


def labels(question):
    return [answer.label for answer in question.answers]


def roles(spec):
    return spec.outcome, [score.column for score in spec.scores]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"cancer": ILL, "CA125": NOISE}, ("cancer", ["CA125"])),
        ({"y_true": ILL, "y_pred": PREDICTED, "y_prob": RISK}, ("y_true", ["y_prob"])),
        ({"age": NOISE, "sex": COIN, "died": ILL, "riskScore": RISK}, ("died", ["riskScore"])),
        ({"PAD": ILL, "smoker": COIN, "PAD_risk": RISK}, ("PAD", ["PAD_risk"])),
        ({"line": np.arange(ROWS), "label": ILL, "test": PREDICTED}, ("label", ["test"])),
        ({"cancer": PREDICTED, "marker": RISK}, ("cancer", ["marker"])),
    ],
)
def test_a_plain_table_meets_no_question(columns, expected):
    assert roles(opened(columns)) == expected


@pytest.mark.parametrize("name", ["predicted_class", "class", "risk"])
@pytest.mark.parametrize("made", [PREDICTED, (np.median(RISK) < RISK).astype(int)])
def test_a_split_of_the_score_is_never_guessed_as_the_outcome(name, made):
    assert labels(asked({name: made, "died": ILL, "risk_score": RISK})) == ["died", name]


def test_a_rare_outcome_at_the_end_of_the_file_is_not_taken_for_a_split():
    ill = np.zeros(20_000, int)
    ill[-5:] = 1
    columns = {"status": ill, "smoker": np.arange(20_000) // 7 % 2, "risk": random.random(20_000)}
    assert opened(columns).outcome == "status"


def test_a_yes_no_column_is_not_plain_beside_a_column_of_words():
    words = np.where(ILL, np.where(COIN, "grave", "leve"), "sano")
    assert labels(asked({"fuma": COIN, "estado": words, "valor": NOISE})) == ["fuma", "estado"]


@pytest.mark.parametrize(
    ("columns", "offered"),
    [
        ({"age": NOISE, "NT-proBNP": NOISE * 9, "TnT": NOISE + 1}, ["NT-proBNP", "TnT", "age"]),
        ({"age": NOISE, "ultrasound": PREDICTED}, ["ultrasound", "age"]),
    ],
)
def test_part_of_a_word_or_a_lone_age_is_no_reason_for_a_score(columns, offered):
    assert labels(asked({"disease": ILL, **columns})) == offered


def test_in_a_table_of_counts_the_grades_are_the_score():
    columns = {"ill": [0] * 5 + [1] * 5, "grade": [1, 2, 3, 4, 5] * 2, "n": [9, 7, 4, 2, 1] * 2}
    assert roles(opened(columns, as_is="*")) == ("ill", ["grade"])


def test_two_columns_of_numbers_are_offered_as_cases_and_controls():
    columns = {"Healthy": NOISE[:6], "Sepsis": NOISE[6:12] + 20}
    question = asked(columns)
    assert labels(question) == ["Sepsis against Healthy", "Healthy against Sepsis"]
    assert opened(columns, **dict(question.answers[0].options)).positive == ("Sepsis",)


@pytest.mark.parametrize("values", [NOISE, NOISE.round()])
def test_a_column_named_cases_is_no_count_beside_controls(values):
    assert (
        labels(asked({"Cases": values[:9], "Controls": values[9:18]}))[0]
        == "Cases against Controls"
    )


def test_the_name_of_a_visit_is_no_outcome():
    visits = np.where(COIN, "baseline_arm_1", "day_28_arm_1")
    assert opened({"redcap_event_name": visits, "sepsis": ILL, "pct": NOISE}).outcome == "sepsis"


def test_five_probabilities_are_one_answer():
    models = {name: np.round(random.random(ROWS), 3) for name in ("lr", "rf", "xgb", "svm", "nn")}
    first = asked({"age": NOISE, "label": ILL, **models}).answers[0]
    assert (first.label, first.texts()) == ("All 5 probabilities", {"score": list(models)})


def test_of_two_classes_probabilities_the_positive_one_comes_first():
    assert labels(asked({"label": ILL, "prob_0": 1 - RISK, "prob_1": RISK})) == ["prob_1", "prob_0"]


def test_a_probability_for_each_of_ten_classes_is_one_answer():
    shares = random.dirichlet(np.ones(10), ROWS)
    columns = {f"prob_{digit}": shares[:, digit] for digit in range(10)}
    columns |= {"label": random.integers(0, 10, ROWS), "pred": shares.argmax(axis=1)}
    classes = asked(columns).answers[0].texts()["class"]
    assert classes == [f"{digit}=prob_{digit}" for digit in range(10)]
    result = roc_app.analyze(pd.DataFrame(columns), classes=classes).to_dict()
    assert len(result["multiclass"]["classes"]) == 10


def test_each_answer_about_levels_settles_them():
    columns = {"status": random.choice(["mild", "severe", "none"], ROWS), "marker": NOISE}
    for options in ({}, {"positive": "severe"}, {"negative": "none"}):
        for answer in asked(columns, **options).answers:
            spec = opened(columns, **dict(answer.options))
            assert spec.positive
            assert spec.negative


def test_confidence_in_the_predicted_class_is_not_taken_for_a_risk():
    columns = {"truth": ILL, "guess": PREDICTED, "score": np.maximum(RISK, 1 - RISK)}
    confidence = asked(columns).answers[0]
    result = roc_app.analyze(pd.DataFrame(columns), **confidence.texts()).to_dict()
    assert result["markers"][0]["auc"]["value"] == roc_app.evaluate(ILL, RISK).auc.value


def endings(**rows_by_level):
    status = np.repeat(
        [name.replace("_", " ").strip() for name in rows_by_level], [*rows_by_level.values()]
    )
    status = np.random.default_rng(1).permutation(status)
    return {"status": status, "years": NOISE / 10, "risk": RISK}


@pytest.mark.parametrize(
    ("columns", "event", "censored"),
    [
        (endings(relapse=130, death=40, censored=130), "relapse", "censored"),
        (endings(relapse=110, died_of_other_causes=150, alive=40), "relapse", "alive"),
        (endings(_0=40, _1=200, _2=60), "1", "0"),
        (endings(_1=80, _2=220), "2", None),
        (endings(stroke=70, bleed=30, well=200), "stroke", "well"),
    ],
)
def test_the_event_and_the_censored_level_each_come_first(columns, event, censored):
    roles = {"outcome": "status", "time": "years", "score": "risk"}
    assert labels(asked(columns, **roles))[0] == event
    if censored:
        assert labels(asked(columns, positive=event, **roles))[0] == censored


def test_a_competing_event_is_offered_neither_as_the_event_nor_as_censored():
    columns = endings(relapse=130, death=40, censored=130)
    roles = {"outcome": "status", "time": "years", "score": "risk", "competing": "death"}
    assert labels(asked(columns, **roles)) == ["relapse", "censored"]
    assert labels(asked(columns, positive="relapse", **roles)) == ["censored"]


def test_where_every_other_level_competes_none_is_asked_for_as_censored():
    data = pd.DataFrame(endings(relapse=150, death=100, transplant=50))
    roles = {"outcome": "status", "positive": "relapse", "time": "years", "score": "risk"}
    result = roc_app.analyze(data, competing=["death", "transplant"], horizon=5, **roles)
    cases = ((data.status == "relapse") & (data.years <= 5)).to_numpy()
    gaps = RISK[cases, None] - RISK[~cases]
    auc = result.to_dict()["markers"][0]["auc"]["value"]
    assert auc == pytest.approx(np.mean((gaps > 0) + (gaps == 0) / 2))


@pytest.mark.parametrize(
    ("level", "first"),
    [("death", "A competing event"), ("lost_to_follow_up", "Censored"), ("unknown", "Not known")],
)
def test_a_further_ending_is_first_offered_as_what_its_name_says(level, first):
    columns = endings(relapse=130, censored=130, **{level: 40})
    roles = {"outcome": "status", "time": "years", "score": "risk"}
    assert labels(asked(columns, positive="relapse", negative="censored", **roles))[0] == first


@pytest.mark.parametrize(
    ("columns", "first"),
    [
        (endings(healthy=50, cancer=250), "cancer"),
        (endings(abnormal_scan=250, normal_scan=50), "abnormal scan"),
        (endings(relapse=130, death=40, censored=130), "relapse, against the rest"),
    ],
)
def test_the_rarest_level_is_not_first_as_positive_against_its_name(columns, first):
    assert labels(asked(columns, outcome="status", score="risk"))[0] == first


def readings(case_heading, rows_each, **scores):
    case = np.arange(ROWS) // rows_each
    return {case_heading: case + 1, "reader": np.arange(ROWS) % rows_each, "ill": case % 2} | scores


@pytest.mark.parametrize("heading", ["case", "lesion"])
@pytest.mark.parametrize("rows_each", [3, 12])
def test_the_number_of_a_case_with_several_rows_is_not_the_first_score(heading, rows_each):
    columns = readings(heading, rows_each, rating=NOISE.round() % 5, size=NOISE)
    assert labels(asked(columns, outcome="ill"))[:2] == ["rating", "size"]


@pytest.mark.parametrize("heading", ["case", "lesion"])
def test_nor_is_it_assumed_to_be_the_score_beside_a_yes_no_test(heading):
    columns = readings(heading, 12, call=COIN)
    columns["reader"] = [f"R{reader}" for reader in columns["reader"]]
    assert labels(asked(columns, outcome="ill"))[0] == "call"
