"""Clusters, strata and weights from a table: the questions, the counts and the words."""

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.core.examples import EXAMPLES
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.data.reading import read_table
from roc_app.errors import InputError
from roc_app.features import FEATURES

ROLES = {"outcome": "y", "score": "s"}


def eyes(patients=40, seed=0):
    random = np.random.default_rng(seed)
    ids = np.repeat(np.arange(patients), 2)
    y = (random.normal(size=len(ids)) + random.normal(size=patients)[ids] > 0.3).astype(int)
    score = y + random.normal(size=patients)[ids] + random.normal(size=len(ids))
    return pd.DataFrame({"patient_id": [f"P{n}" for n in ids], "y": y, "s": score.round(2)})


def marker(frame, **options):
    return roc_app.analyze(frame, **ROLES, **options).to_dict()["markers"][0]


def question(frame, **options):
    with pytest.raises(InputError) as raised:
        marker(frame, **options)
    # Python's door raises it again, with the answers as text.
    return raised.value.__context__


def saved(frame, path):
    frame.to_csv(path, index=False)
    return str(path)


@pytest.mark.parametrize("patients", [5, 40, 15_000])
def test_an_id_that_repeats_is_asked_about_once(patients):
    frame = eyes(patients).assign(eye_id=range(2 * patients))
    asked = question(frame)
    assert f"“patient_id” repeats: {2 * patients:,} rows have {patients:,} ids" in str(asked)
    studies = [
        roc_app.analyze(frame, **ROLES, **dict(answer.options), resampling="never")
        for answer in asked.answers
    ]
    found = [study.to_dict()["markers"][0] for study in studies]
    rows = [each["positives"] + each["negatives"] for each in found]
    assert rows == [2 * patients, patients, 2 * patients]
    assert ["sampling" in each for each in found] == [True, False, False]
    assert not any("repeats" in notice for study in studies for notice in study.notices)


def test_ids_with_an_unusual_name_are_found_by_their_values():
    random = np.random.default_rng(1)
    pairs = eyes().rename(columns={"patient_id": "Kennung"})
    uneven = pairs.sample(frac=0.85, random_state=0)
    number = uneven.Kennung.str[1:].astype(int)
    with_ages = uneven.assign(Kennung=number, age=random.integers(40, 80, 40)[number])
    for frame in (pairs.sample(frac=1, random_state=0), uneven.sort_index(), with_ages):
        assert question(frame).answers[0].options == (("cluster", "Kennung"),)


def test_no_question_where_each_row_is_another_person():
    random = np.random.default_rng(2)
    people = eyes(150).assign(patient_id=range(300), age=random.integers(20, 80, 300))
    tidy = people.assign(
        site_id=np.arange(300) % 10,
        sample=["blood", "urine"] * 150,
        born=2020 - people.age,
        band=people.age // 5,
        icd=[f"C{code}" for code in random.integers(10, 70, 300)],
    )
    unmeasured = pd.concat([people, people.assign(s=None)])
    blank_ids = people.assign(patient_id=people.patient_id.mask(people.index > 20))
    for frame in (tidy, tidy.sort_values("age"), unmeasured, blank_ids):
        assert "sampling" not in marker(frame)
    for example in EXAMPLES:
        findings = Findings.of(Project.of(read_table(example.path), example.spec), FEATURES)
        assert not any("repeats" in notice.text for notice in findings.notices())


def test_a_question_that_was_passed_over_leaves_a_notice_with_an_offer():
    """A project of version 1 has its outcome and scores settled like this."""
    study = roc_app.analyze(eyes(), **ROLES, as_is=["y", "s"])
    assert study.to_dict()["markers"][0]["auc"] == marker(eyes(), cluster="none")["auc"]
    assert any("80 rows have 40 ids. All are taken as independent" in n for n in study.notices)


def test_a_validation_file_is_asked_about_too(tmp_path):
    second = saved(eyes(seed=1), tmp_path / "second.csv")
    single = eyes().assign(patient_id=range(80))
    asked = question(single, validate_file=second)
    assert str(asked).startswith("In the validation data: “patient_id” repeats")
    found = marker(single, validate_file=second, **dict(asked.answers[0].options))
    assert found["validation"]["sampling"]["clusters"] == 40
    without = question(single.drop(columns="patient_id"), validate_file=second)
    assert [answer.options for answer in without.answers] == [(("cluster", "none"),)]


def test_a_hold_out_that_splits_a_patient_is_asked_about():
    options = {"cluster": "patient_id", "validate_rows": "part=test"}
    whole = eyes().assign(part=["train"] * 40 + ["test"] * 40)
    assert marker(whole, **options)["validation"]["sampling"]["clusters"] == 20
    split = eyes().assign(part=["train"] * 41 + ["test"] * 39)
    assert "(1 of them)" in str(question(split, **options))
    paper = roc_app.analyze(split, **ROLES, **options, as_is="part").paper()
    assert "The development and the validation data shared 1 patient" in paper


def test_reports_count_both_eyes_and_patients():
    frame = eyes()
    study = roc_app.analyze(frame, **ROLES, cluster="patient_id", row_is="eye")
    ill, well = frame[frame.y == 1], frame[frame.y == 0]
    assert (
        f"There were 80 eyes of 40 patients ({len(ill)} positive eyes of "
        f"{ill.patient_id.nunique()} patients, and {len(well)} negative eyes of "
        f"{well.patient_id.nunique()})."
    ) in study.paper()
    assert "Obuchowski NA" in study.paper()
    assert "DeLong" not in study.paper()
    found, plain = study.to_dict()["markers"][0], marker(frame, cluster="none")
    ratio = found["auc"]["se"] / plain["auc"]["se"]
    assert found["sampling"]["design_effect"] == pytest.approx(ratio**2)


def test_ids_compare_as_in_joins_and_gaps_are_counted():
    frame = eyes().assign(w=np.linspace(1, 3, 80), region=["north"] * 40 + ["south"] * 40)
    messy = frame.copy()
    messy.loc[1::2, "patient_id"] = messy.patient_id[1::2].str.lower() + " "
    messy.loc[0, "patient_id"] = messy.loc[2, "region"] = messy.loc[4, "w"] = None
    messy.loc[6, "w"] = 0
    options = {"cluster": "patient_id", "strata": "region", "sampling_weight": "w"}
    rest = frame.drop([0, 2, 4, 6])
    found = marker(messy, **options)
    assert found["auc"] == marker(rest, **options)["auc"]
    assert found["sampling"]["sum_of_weights"] == pytest.approx(rest.w.sum())
    assert (found["excluded"], found["sampling"]["strata"]) == (4, 2)
    for reason in ("no id", "no stratum", "no weight", "a weight of 0"):
        assert any(line.startswith(f"1 row: {reason} in") for line in found["left_out"])


def test_counts_of_rows_cluster_as_the_rows_do():
    counted = eyes().assign(n=np.arange(80) % 3 + 1)
    expanded = counted.loc[counted.index.repeat(counted.n)]
    ours = marker(counted, cluster="patient_id", weight="n")
    assert ours["auc"] == marker(expanded, cluster="patient_id")["auc"]


def test_few_clusters_in_a_class_get_a_notice():
    frame = eyes().assign(y=[1] * 6 + [0] * 74)
    notices = roc_app.analyze(frame, **ROLES, cluster="patient_id").notices
    assert any("“1” come from only 3 patients" in notice for notice in notices)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cluster": "y"}, "both the outcome and the cluster"),
        ({"cluster": "same"}, "in one cluster"),
        ({"cluster": "empty"}, "a class has no rows"),
        ({"cluster": "patient_id", "strata": "region"}, "region = isle has only one cluster"),
        ({"cluster": "none", "sampling_weight": "signed"}, "“signed”: A sampling weight is"),
    ],
)
def test_unusable_designs_are_refused(options, message):
    frame = eyes().assign(same=1, empty=None, signed=np.arange(80) - 1.5)
    with pytest.raises(InputError, match=message):
        marker(frame.assign(region=["isle"] * 2 + ["main"] * 78), **options)


def test_patients_are_counted_at_a_horizon_too():
    frame = eyes().assign(years=np.arange(80) % 7 + 0.5)
    options = {"time": "years", "horizon": 4, "positive": "1", "negative": "0"}
    found = marker(frame, cluster="patient_id", **options)["sampling"]
    cases, controls = frame[(frame.y == 1) & (frame.years <= 4)], frame[frame.years > 4]
    assert (found["rows"], found["clusters"]) == (80, 40)
    assert found["clusters_with_positives"] == cases.patient_id.nunique()
    assert found["clusters_with_negatives"] == controls.patient_id.nunique()
