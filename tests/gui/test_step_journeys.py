"""From a file to a result through the step editors, with no formula typed."""

import numpy as np
import pandas as pd
import pytest

from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.reshaping.widen import Widen
from roc_app.features.comparison import FEATURE as COMPARISONS
from tests.gui.steps import Steps

RATIO = "CSF glucose / Blood glucose"
MODELS = ["Boosting", "Forest", "Lasso", "Network", "Ridge"]


def auc(scores, is_case):
    ranks = scores.round(12).rank()
    cases = is_case.sum()
    return (ranks[is_case].sum() - cases * (cases + 1) / 2) / (cases * (~is_case).sum())


def patients(seed=1, count=200):
    random = np.random.default_rng(seed)
    is_case = random.random(count) < 0.4
    frame = pd.DataFrame(
        {
            "Patient ID": [f"P{number}" for number in range(1, count + 1)],
            "Age": random.integers(2, 90, count).astype(float),
            "Sex": random.choice(["F", "M"], count),
            "CSF glucose": (random.normal(3, 0.6, count) + 0.6 * is_case).round(2),
            "Blood glucose": random.normal(6, 0.8, count).round(2),
            "Diagnosis": np.where(is_case, "Yes", "No"),
        }
    )
    frame.loc[[2, 16], "Age"] = 50
    frame.loc[[5, 6, 7], "Age"] = np.nan
    return frame


def ratio_auc(frame, youngest=18):
    kept = frame[(frame["Age"] >= youngest) & ~frame["Patient ID"].isin(["P3", "P17"])]
    return auc(kept["CSF glucose"] / kept["Blood glucose"], kept["Diagnosis"] == "Yes")


def areas(app):
    assert app.state.problem is None
    return {marker.name: marker.result.auc.value for marker in app.state.analysis.markers}


def test_a_ratio_in_adults_without_two_patients(new_window, answer, tmp_path):
    app = new_window()
    steps = Steps(app)
    frame = patients()
    workbook = tmp_path / "study.xlsx"
    frame.to_excel(workbook, index=False)
    app.open(workbook)

    editor = steps.add("Ratio")
    assert not editor.primary.isEnabled()
    steps.pick(editor.form.left, "CSF glucose")
    steps.search(editor.form.right, "blood")
    assert editor.name.text() == RATIO
    steps.ok()

    editor = steps.on_column("Age", "Keep only")
    steps.write(editor.conditions.lines[0].limit, "18")
    adults = (frame["Age"] >= 18).sum()
    assert editor.summary.text() == f"Keeps {adults} of 200 rows; 3 have no Age"
    steps.ok()

    editor = steps.add("Exclude")
    assert editor.column.value == "Patient ID"
    steps.tick(editor.ids, "P3")
    app.type(editor.ids.search, "p17")
    steps.write(editor.reason, "withdrew consent")
    steps.ok()

    assert steps.saved == (
        Derive(RATIO, "[CSF glucose] / [Blood glucose]"),
        Where("Age >= 18"),
        Exclude("Patient ID", ("P3", "P17"), "withdrew consent"),
    )
    assert steps.cards[2][1] == f"2 rows removed\nLeaves {adults - 2} rows, 7 columns"
    expected = {RATIO: pytest.approx(ratio_auc(frame))}
    assert areas(app) == expected

    for left in (2, 1, 0):
        app.act("Undo")
        assert len(steps.cards) == left
    assert app.state.spec.scores == ()
    for _ in range(3):
        app.act("Redo")
    assert areas(app) == expected

    limit = steps.edit(1).conditions.lines[0].limit
    assert limit.text() == "18"
    app.type(limit, "40")
    assert areas(app) == {RATIO: pytest.approx(ratio_auc(frame, 40))}

    project = answer(tmp_path / "study.rocproj")
    app.save_project()
    other = new_window()
    other.open(project)
    assert Steps(other).cards == steps.cards
    assert areas(other) == areas(app)

    longer = patients(seed=2, count=260)
    longer.to_excel(workbook, index=False)
    other.state.opening.reload()
    other.settle()
    assert areas(other) == {RATIO: pytest.approx(ratio_auc(longer, 40))}
    assert Steps(other).cards[0][1] == "260 rows, 7 columns"


def predictions():
    random = np.random.default_rng(3)
    truth = random.integers(0, 2, 150)
    parts = [
        pd.DataFrame(
            {
                "case_id": np.arange(1001, 1151),
                "model": model,
                "label": truth,
                "prediction": (random.normal(size=150) + truth * 0.4 * strength).round(4),
            }
        )
        for strength, model in enumerate(MODELS, 1)
    ]
    return pd.concat(parts).sample(frac=1, random_state=1)


def test_five_models_in_a_long_file_to_their_paired_comparison(app, tmp_path):
    steps = Steps(app)
    frame = predictions()
    frame.to_csv(tmp_path / "long.csv", index=False)
    app.open(tmp_path / "long.csv")

    editor = steps.add("One column for each")
    assert editor.summary.text() == "Turns 750 rows, 4 columns into 150 rows, 7 columns"
    assert editor.as_scores.text() == "Use the 5 new columns as scores"
    steps.ok()

    assert steps.saved == (Widen("model", "prediction", "case_id"),)
    expected = {
        model: auc(rows["prediction"], rows["label"] == 1) for model, rows in frame.groupby("model")
    }
    assert areas(app) == pytest.approx(expected)
    pairs = app.state.findings.result(COMPARISONS).pairs()
    assert len(pairs) == 10
    app.act("Undo")
    assert len(app.state.project.table) == 750
    app.act("Redo")
    assert areas(app) == pytest.approx(expected)
