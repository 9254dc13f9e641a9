"""What holds under every design: no false precision, no idle option, no hidden design."""

import json

import numpy as np
import pandas as pd
import pytest

from roc_app import InputError, analyze, compare


def people(rows=90):
    random = np.random.default_rng(1)
    ill = random.random(rows) < 0.5
    return pd.DataFrame(
        {
            "ill": ill * 1,
            "score": (random.normal(size=rows) + ill).round(1),
            "weight": random.uniform(1, 4, rows),
            "region": random.choice(["north", "south", "west"], rows),
            "years": np.ceil(random.exponential(6, rows)),
            "patient": np.arange(rows),
        }
    )


def readings():
    index = pd.MultiIndex.from_product(
        [["CT", "MR"], ["Ann", "Bo", "Cy"], range(20)], names=["scan", "reader", "case_id"]
    )
    data = index.to_frame(index=False)
    data["ill"] = data.case_id % 2
    data["score"] = np.random.default_rng(1).integers(1, 5, len(data)) + data.ill
    return data


def results(data, **options):
    return analyze(data, outcome="ill", score="score", replicates=200, **options).to_dict()


@pytest.mark.parametrize(("only_a", "only_b"), [(1, 0), (3, 0), (4, 1), (12, 5)])
def test_copies_make_a_difference_of_sensitivities_no_surer(only_a, only_b):
    ill, place = np.arange(80) < 50, np.arange(80)
    calls = pd.DataFrame({"a": place >= only_b, "b": (place < only_b) | (place >= only_a + only_b)})
    plain = compare(ill, calls * 1).at_cutoffs("a", 1, "b", 1).sensitivity
    copies = compare(np.tile(ill, 3), pd.concat([calls * 1] * 3), clusters=np.tile(place, 3))
    copied = copies.at_cutoffs("a", 1, "b", 1).sensitivity
    assert copied.value == pytest.approx(plain.value)
    assert copied.low <= plain.low
    assert copied.high >= plain.high
    assert plain.p <= copied.p < 1.1 * plain.p


def test_follow_up_with_one_row_in_each_cluster_gives_strict_json():
    found = results(people(), time="years", horizon=4, cluster="patient")
    assert found["markers"][0]["sampling"]["degrees_of_freedom"] is None
    json.dumps(found, allow_nan=False)


@pytest.mark.parametrize(
    "design", [{"sampling_weight": "weight", "strata": "region"}, {"time": "years", "horizon": 6}]
)
def test_the_order_of_the_rows_does_not_change_a_bootstrap(design):
    first, second = (
        results(people().sort_values(by), **design)["markers"][0]["average_precision"]
        for by in ("region", "weight")
    )
    assert [first["low"], first["high"]] == pytest.approx([second["low"], second["high"]])


@pytest.mark.parametrize(
    ("idle", "needed"),
    [
        ({"horizon": 5}, "--time"),
        ({"shown_modality": "CT"}, "--modality"),
        ({"reader_cutoff": 3}, "--reader-score"),
        ({"readers_lower": True}, "--reader-score"),
        ({"adjust_as": "number"}, "--adjust-for"),
        ({"repeat": "region"}, "--fold"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(idle, needed):
    with pytest.raises(InputError, match=f"needs {needed}"):
        results(people(), **idle)


def test_clustering_by_case_asks_before_it_pools_readers_and_modalities():
    with pytest.raises(InputError, match="Is this a reader study") as asked:
        results(readings(), cluster="case_id")
    assert "modality=scan" in str(asked.value).replace("'", "")
    pooled = results(readings(), cluster="case_id", as_is="case_id")
    assert pooled["markers"][0]["sampling"]["clusters"] == 20


def test_a_reader_study_asks_about_cases_on_both_sides_of_a_split():
    study = {"reader": "reader", "cluster": "case_id", "modality": "scan"}
    with pytest.raises(InputError, match=r"in both .* \(20 of them\)"):
        results(readings(), validate_rows={"reader": "Cy"}, **study)


@pytest.mark.parametrize(
    "columns",
    [
        {"day": np.arange(150) % 30},
        {"ICD10": [f"C{row // 4}" for row in range(150)]},
        {"zip_code": np.arange(150) % 37, "area": np.arange(150) % 37 % 3},
    ],
)
def test_days_and_codes_are_not_taken_for_ids(columns):
    assert results(people(150).assign(**columns))["markers"][0]["excluded"] == 0


def test_a_subgroup_in_one_cluster_has_no_interval_for_its_gap():
    data = people(30).assign(site=np.arange(30) % 2)
    data["sex"] = np.where((data.site == 0) & (data.patient < 20), "F", "M")
    found = results(data, time="years", horizon=4, cluster="site", group="sex", cutoff=0.5)
    (pair,) = found["markers"][0]["group_gaps"]["specificity"]["pairs"]
    assert pair["difference"]["low"] is None
    json.dumps(found, allow_nan=False)
