"""What the right panel says, against counts made here, and that it holds still."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from roc_app.core.examples import EXAMPLES
from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import Fixed, Holdout, Score, Spec
from roc_app.core.study_design import StudyDesign
from roc_app.features.folds import FOLD
from roc_app.stats.rules import Goal
from roc_app.stats.terms import MACHINE_LEARNING
from tests.gui.screen import read_lines
from tests.outputs.studies import HORIZON, STUDIES, TABLE

ILL = (TABLE.ill == "yes").to_numpy()
SPEC = Spec(
    outcome="ill", positive=("yes",), negative=("no",), scores=(Score("risk"),)
).with_settings(replicates=100)


@pytest.fixture
def show(app, tmp_path):
    def open_with(spec):
        table = TABLE.rename(columns={"unit": "patient"})
        table[[name for name in table if name in spec.columns]].to_csv(
            tmp_path / "study.csv", index=False
        )
        app.open(tmp_path / "study.csv", spec)
        return read_lines(app.inspector)

    return open_with


def over_pairs(ill, score, weights=None):
    """The AUC by its definition."""
    ill, score = np.asarray(ill), np.asarray(score)
    weights = np.ones(len(ill)) if weights is None else np.asarray(weights)
    wins = (np.sign(score[ill, None] - score[~ill]) + 1) / 2
    return np.average(wins, weights=np.outer(weights[ill], weights[~ill]))


def mean_over(column, outcome):
    parts = TABLE.groupby(column)
    return np.mean([over_pairs(part[outcome] == "yes", part.risk) for _, part in parts])


SOUTH, KNOWN = TABLE[TABLE.site == "South"], TABLE.dropna()
HEADLINES = {
    "lower": (
        replace(SPEC, scores=(Score("low", lower=True),)),
        over_pairs(KNOWN.ill == "yes", -KNOWN.low),
        "",
    ),
    "yes/no": (replace(SPEC, scores=(Score("scan"),)), over_pairs(ILL, TABLE.scan), ""),
    "validation": (
        replace(SPEC, validation=Holdout("site", "South")),
        over_pairs(SOUTH.ill == "yes", SOUTH.risk),
        "In the validation data",
    ),
    "weights": (
        SPEC.with_design(sampling_weight="big"),
        over_pairs(ILL, TABLE.risk, TABLE.big),
        "Weighted",
    ),
    "time": (
        SPEC.with_design(time="years", horizons=(HORIZON,)),
        over_pairs(STUDIES["time"].positive, TABLE.risk, STUDIES["time"].weights),
        "At 4 years",
    ),
    "readers": (
        replace(SPEC, outcome="truth", design=StudyDesign(reader="who", cluster="patient")),
        mean_over("who", "truth"),
        "Average of 3 readers",
    ),
    "folds": (
        SPEC.with_option(FOLD, "part"),
        mean_over("part", "ill"),
        f"Mean of the folds (pooled: {over_pairs(ILL, TABLE.risk):.3f})",
    ),
}


@pytest.mark.parametrize("name", HEADLINES)
def test_the_headline_is_the_auc_to_quote_and_says_which(app, show, name):
    spec, auc, kind = HEADLINES[name]
    show(spec)
    headline = app.inspector.auc
    assert headline.value.text() == f"AUC {auc:.3f}"
    low, high = re.fullmatch(r"95% CI (\S+) to (\S+)", headline.interval.text()).groups()
    assert float(low) < auc < float(high)
    assert headline.kind.text() == kind
    assert f"scores {'lower' if name == 'lower' else 'higher'} than" in headline.meaning.text()


def test_a_models_headline_says_whether_it_was_cross_validated(app, show):
    spec = replace(SPEC, scores=()).with_model(ModelSpec("Model", ("risk",)))
    assert "Cross-validated" in show(spec)
    app.state.change(replace(spec, modelling=replace(spec.modelling, cross_validate=False)))
    app.settle()
    assert app.inspector.auc.kind.text().startswith("Optimistic")
    assert "All these figures are optimistic" in app.texts(app.inspector)
    assert app.inspector.auc.value.text() == f"AUC {over_pairs(ILL, TABLE.risk):.3f}"


def test_a_picked_score_never_leads_with_its_apparent_auc(app, tmp_path):
    random = np.random.default_rng(3)
    noise = pd.DataFrame(random.normal(size=(40, 30))).add_prefix("gene ").round(3)
    ill = np.arange(40) % 2 == 0
    noise.assign(ill=np.where(ill, "yes", "no")).to_csv(tmp_path / "noise.csv", index=False)
    best = max(noise, key=lambda name: over_pairs(ill, noise[name]))
    app.open(tmp_path / "noise.csv", replace(SPEC, scores=(Score("gene 0"),)))
    app.state.use_score(best, True, screened=True)
    app.settle()
    app.choose(app.inspector.score, best)
    headline = app.inspector.auc
    assert headline.kind.text() == "Corrected for its pick from the ranking"
    assert float(headline.value.text().split()[1]) < over_pairs(ill, noise[best]) - 0.05

    app.state.change(replace(app.state.spec, resampling="never"))
    app.settle()
    assert headline.value.text() == "AUC –"
    assert "Not corrected for its pick from the ranking\nResampling is off." in app.texts(headline)


def test_the_table_and_the_measures_of_a_fixed_cutoff(app, show):
    lines = show(replace(SPEC, scores=(Score("risk", cutoff=Fixed("0.45")),)))
    tp, fp, fn, tn = (int(count) for count in STUDIES["clusters"].cells().values())
    assert lines[lines.index("Actual ill") :][1:5] == [
        "yes | no | Total",
        f"Test + | {tp} | TP | {fp} | FP | {tp + fp}",
        f"Test − | {fn} | FN | {tn} | TN | {fn + tn}",
        f"Total | {tp + fn} | {fp + tn} | {len(TABLE)}",
    ]
    assert "Seen in the table\n(95% CI)" in lines
    shown = app.inspector.measures.lines
    for key, ratio, variance in (
        ("lr_positive", tp / (tp + fn) * (fp + tn) / fp, 1 / tp + 1 / fp),
        ("lr_negative", fn / (tp + fn) * (fp + tn) / tn, 1 / fn + 1 / tn),
    ):
        factor = np.exp(1.96 * (variance - 1 / (tp + fn) - 1 / (fp + tn)) ** 0.5)
        assert shown[key].value.text() == f"{ratio:#.3g}"
        assert shown[key].interval.text() == f"{ratio / factor:#.3g} to {ratio * factor:#.3g}"

    app.state.change_terms(MACHINE_LEARNING)
    app.settle()
    starts = {line.partition(" | ")[0] for line in read_lines(app.inspector)}
    assert {"Predicted +", "Predicted −", "Recall", "Precision"} <= starts


def test_what_to_expect_leads_and_the_table_gives_the_other_figure(app, show):
    lines = show(SPEC)
    assert "Expected in new\npeople (95% CI) | Seen in\nthe table" in lines
    found = (TABLE.risk[ILL] >= app.cutoff.value).mean()
    line = app.inspector.measures.lines["sensitivity"]
    assert line.seen.text() == f"{found:.1%}"
    assert float(line.value.text().rstrip("%")) < 100 * found
    assert "≥\xa0" in app.inspector.editor.rule.text()

    assert "Youden’s J" not in app.texts(app.inspector)
    app.press("About this cutoff")
    assert "Chosen from these data for the highest Youden’s J" in app.texts(app.inspector)
    details = app.inspector.details
    assert details.visibleRegion().boundingRect() == details.rect()


def test_rows_of_patients_are_not_counted_as_patients(show):
    lines = show(SPEC.with_design(cluster="patient"))
    assert any(line.startswith("Of 1,000 rows (not patients), ") for line in lines)


def test_the_switch_shades_the_area(pad):
    pad.click(pad.inspector.auc.shade)
    assert pad.state.project.figure.look.shade_area
    pad.state.change_look(shade_area=False)
    assert not pad.inspector.auc.shade.isChecked()


def test_one_marker_needs_no_scrolling(pad):
    sections = pad.inspector.area.widget()
    assert pad.inspector.area.verticalScrollBar().maximum() == 0
    assert sections.minimumSizeHint().width() <= sections.width()


@pytest.mark.parametrize("goal", [Goal(), Goal("sensitivity", 0.9)])
def test_nothing_moves_as_resampling_arrives_or_the_cutoff_is_moved(app, goal):
    def places():
        QApplication.sendPostedEvents()
        QApplication.sendPostedEvents()
        inspector = app.inspector
        controls = (inspector.editor.up, *inspector.table.cells.values(), inspector.more)
        return [(control.mapTo(app.window, QPoint()), control.size()) for control in controls]

    spec = replace(EXAMPLES[0].spec, scores=(Score("risk", cutoff=goal),))
    app.open(EXAMPLES[0].path, spec.with_settings(replicates=100))
    before, ppv, seen = places(), app.inspector.measures.lines["ppv"].value, []
    app.state.changed.connect(lambda: seen.append(ppv.text()))
    app.state.change(spec.with_settings(replicates=2000))
    app.wait_until(lambda: "…" in seen)
    assert places() == before
    app.settle()
    assert places() == before
    for row in (0, 1, 400, len(app.state.scene().marker.curve) - 1):
        app.state.cutoffs.pick(row, "drag")
        app.settle()
        assert places() == before
