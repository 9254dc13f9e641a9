"""Each score's median and quartiles by class, against R and by hand."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.errors import InputError
from tests.outputs import cases, studies

IN_R = json.loads((Path(__file__).parents[1] / "reference" / "quartiles.json").read_text())


def analyze(frame, **options):
    return roc_app.analyze(
        frame, outcome="y", positive="1", score="x", resampling="never", **options
    )


def quartiles(marker, side):
    return [marker["quartiles"][side][key] for key in ("q1", "median", "q3")]


@pytest.mark.parametrize("lower", [None, "x"])
@pytest.mark.parametrize(
    ("kind", "options"),
    [("plain", {}), ("counted", {"weight": "count"}), ("weighted", {"sampling_weight": "weight"})],
)
def test_as_in_r(kind, options, lower):
    for sample in IN_R:
        frame = pd.DataFrame(sample["data"])[["y", "x", *options.values()]]
        (marker,) = analyze(frame, lower=lower, **options).to_dict()["markers"]
        for side, expected in sample[kind].items():
            assert quartiles(marker, side) == pytest.approx(expected)


def printed(positives, negatives, **options):
    frame = pd.DataFrame({"y": [1] * len(positives) + [0] * len(negatives)})
    study = analyze(frame.assign(x=[*positives, *negatives]), **options)
    return study._findings.leading_tables()[1].texts[0][2:]


def test_a_limit_is_never_averaged_or_taken_for_a_measurement():
    low = ["<3", "<3", "<3", "4", "5", "6"]
    high = ["7", "9", "11", "13", ">60", ">60"]
    assert printed(high, low) == ["12 (9 to >60)", "<3 (<3 to 5)"]
    assert printed(["7", "8", "9"], ["<LOD", "<LOD", "4"]) == ["8 (7 to 9)", "<LOD (<LOD to 4)"]


def test_a_measurement_under_another_rows_limit_is_no_known_quantile():
    # The true values of "<5" may be under 2, so the median could be anything under 5.
    assert printed(["7", "8", "9"], ["2", "2.5", "3", "<5", "<5", "8", "9"])[1] == "<5 (<5 to 8)"


def test_words_in_order():
    order = {"x": ["low", "medium", "high"]}
    found = printed(["medium", "high", "high"], ["low", "low", "medium", "high"], order=order)
    assert found == ["high (medium to high)", "low (low to medium)"]


@pytest.mark.parametrize("name", ["weights", "survey", "time", "clusters"])
def test_under_a_design_and_in_subgroups(name, tmp_path):
    study = studies.STUDIES[name]
    words = study.words(tmp_path, "--resampling never --json --group part")
    marker = json.loads(cases.run("analyze", *words)[0])["markers"][0]
    risks = studies.TABLE.risk.to_numpy()
    parts = [(marker, np.ones(len(risks), dtype=bool))]
    # A subgroup's weights for censoring are its own, which `studies` does not work out.
    if not study.has_time:
        parts += [
            (one, (studies.TABLE.part == int(one["name"])).to_numpy()) for one in marker["groups"]
        ]
    for found, rows in parts:
        for side, members in (("positives", study.positive), ("negatives", ~study.positive)):
            values, weights = risks[rows & members], study.weights[rows & members]
            expected = []
            for share in (0.25, 0.5, 0.75):
                reached = np.array([weights[values <= value].sum() for value in values])
                reached = (reached / weights.sum()).round(10)
                expected.append(
                    (values[reached >= share].min() + values[reached > share].min()) / 2
                )
            assert quartiles(found, side) == pytest.approx(expected)


def test_a_yes_no_test_has_none():
    study = analyze(pd.DataFrame({"y": [1, 1, 1, 0, 0, 0], "x": [1, 1, 0, 0, 0, 1]}))
    assert "Median" not in study.summary()
    with pytest.raises(InputError, match="no medians"):
        study.to_frame("medians")
