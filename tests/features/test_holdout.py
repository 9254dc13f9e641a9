import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import roc_app
from roc_app.command.copying import as_command
from roc_app.core.charts.scene import Scene
from roc_app.core.examples import EXAMPLES
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.core.spec import RandomHoldout
from roc_app.data.reading import read_table
from roc_app.errors import InputError
from roc_app.features import FEATURES
from roc_app.stats.holdout import draw_held_out
from roc_app.storage.project import open_project


def people(rows=300, events=100):
    random = np.random.default_rng(3)
    ill = random.permutation(rows) < events
    frame = pd.DataFrame({"y": np.where(ill, "yes", "no")})
    for name in ("a", "b"):
        frame[name] = (random.normal(size=rows) + ill).round(3)
    frame.loc[::7, "b"] = np.nan
    return frame


def study(frame, **options):
    return roc_app.analyze(
        frame,
        **{"outcome": "y", "score": "a", "validate_share": 0.3, "resampling": "never"} | options,
    )


def exported(result, folder):
    result.save(folder / "rows.csv", table="rows")
    return pd.read_csv(folder / "rows.csv")


def test_each_class_gives_its_share_and_the_exported_sides_give_the_result(tmp_path):
    result = study(people(), validate_seed=12)
    rows = exported(result, tmp_path)
    held = rows[rows["Hold-out side"] == "validation"]
    assert held.y.value_counts().to_dict() == {"no": 60, "yes": 30}
    by_column = roc_app.analyze(
        people().assign(side=rows["Hold-out side"]),
        outcome="y",
        score="a",
        validate_rows="side=validation",
        resampling="never",
    )
    assert result.to_dict()["markers"] == by_column.to_dict()["markers"]
    assert "a random 30% of the people (seed 12)" in result.paper()
    assert "The hold-out has only 30 with “yes”" in " ".join(result.notices)
    assert not study(people(600, 200), positive="yes").notices


def test_only_the_seed_changes_the_split(tmp_path):
    def sides(result):
        return exported(result, tmp_path)["Hold-out side"].tolist()

    first = study(people(), seed=5)
    first.save(tmp_path / "saved.rocproj")
    assert sides(roc_app.analyze(tmp_path / "saved.rocproj", seed=9)) == sides(first)
    assert sides(study(people(), validate_seed=5, score=["b", "a"], complete_rows=True)) == sides(
        first
    )
    assert sides(study(people(), seed=5, positive="no")) == sides(first)
    assert sides(study(people().replace({"no": "zero"}), seed=5, positive="yes")) == sides(first)
    assert sides(study(people(), seed=6)) != sides(first)
    command = as_command("data.csv", open_project(tmp_path / "saved.rocproj"))
    assert "--validate-share 0.3 --validate-seed 5" in " ".join(shlex.split(command))


def test_clusters_stay_whole(tmp_path):
    frame = people().assign(patient=np.arange(300) // 3)
    rows = exported(study(frame, cluster="patient"), tmp_path)
    assert (rows.groupby("patient")["Hold-out side"].nunique() == 1).all()
    held = rows[rows["Hold-out side"] == "validation"]
    assert held.patient.nunique() == 30
    assert abs((held.y == "yes").sum() - 30) <= 3


def test_counts_are_split_as_people():
    counts = pd.DataFrame(
        {"y": ["yes", "yes", "no", "no"], "a": [1, 2, 1, 2], "n": [30, 70, 150, 50]}
    )
    expanded = counts.loc[counts.index.repeat(counts.n)]
    found, expected = (
        result.to_dict()["markers"][0]["validation"]
        for result in (study(counts, weight="n"), study(expanded))
    )
    assert (found["positives"], found["negatives"]) == (30, 60)
    assert found["cutoff"] == expected["cutoff"]


def test_every_unit_has_the_same_chance():
    units = np.repeat(np.arange(7), [1, 2, 3, 1, 5, 2, 1])
    levels = (np.arange(15) % 4 == 0).astype(int)
    chances = np.mean([draw_held_out(levels, units, 0.3, seed) for seed in range(2000)], axis=0)
    assert chances == pytest.approx(0.3, abs=0.035)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"validate_share": 30}, "For 30%, give 0.3"),
        ({"validate_share": 0.0001}, "leaves no “yes” in the validation data"),
        ({"validate_rows": "y=yes"}, "not on both"),
        ({"validate_share": None, "validate_seed": 2}, "needs"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        study(people(), **options)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.path.stem)
def test_every_chart_says_which_data_it_shows(example):
    spec = replace(example.spec, validation=RandomHoldout(0.5, 1), resampling="never")
    scene = Scene(Findings.of(Project.of(read_table(example.path), spec), FEATURES))
    for key, kind in scene.chart_kinds.items():
        chart = kind.build(scene)
        legend = [layer.label.name for layer in chart.layers if getattr(layer, "label", None)]
        boxes = chart.diagram.texts if chart.diagram else []
        text = " ".join([chart.x.label, chart.y.label, *legend, *boxes]).lower()
        assert "validation" in text or "development" in text, key


@pytest.mark.parametrize("held", [{}, {"validate_share": None, "validate_rows": "side=test"}])
def test_rows_to_validate_on_later_change_no_result(held, tmp_path):
    frame = people()
    sides = exported(study(frame, validate_later=True), tmp_path)["Hold-out side"]
    frame["side"] = np.where(sides == "validation", "test", "train")
    scrambled = frame.assign(a=frame.a.mask(frame.side == "test", -frame.a))
    options = {"model": "m=a,b", "rank": True, "validate_later": True} | held
    found = study(frame, **options).to_dict()
    assert found == study(scrambled, **options).to_dict()
    train = frame[frame.side == "train"]
    wins = np.sign(np.subtract.outer(*(train.a[train.y == y].to_numpy() for y in ("yes", "no"))))
    assert found["markers"][0]["auc"]["value"] == pytest.approx((wins.mean() + 1) / 2)


def test_validating_later_needs_a_hold_out():
    with pytest.raises(InputError, match="needs"):
        study(people(), validate_share=None, validate_later=True)
