"""Concordance and survival curves, as the outputs give them."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import roc_app
from roc_app.core.findings import Findings
from roc_app.core.project import Project
from roc_app.core.spec import Score
from roc_app.core.study_design import StudyDesign
from roc_app.features import FEATURES, concordance
from roc_app.output import figure
from tests.outputs.reading import word_prose
from tests.stats.test_survival import DATA, R
from tests.support import findings_of

TABLE = pd.DataFrame(DATA).rename(columns={"time": "years"})
COMPETING = {"outcome": "status", "competing": "2"}


def study(table=TABLE, **choices):
    usual = {"outcome": "event", "positive": "1", "negative": "0", "score": "a"}
    usual |= {"time": "years", "horizon": [5, 2, 9], "resampling": "never"}
    return roc_app.analyze(table, **usual | choices)


def sides(found):
    return found.to_dict()["markers"][0]["survival"]["cutoff"]


def risks(found):
    return [risk["value"] for group in sides(found)["groups"] for risk in group["risks"]]


def test_the_json_has_concordance_and_its_differences():
    data = study(TABLE.assign(b=-TABLE.b), score=["a", "b"], lower="b").to_dict()
    for key in ("harrell", "uno"):
        values = [marker["concordance"][key]["value"] for marker in data["markers"]]
        assert values == pytest.approx(R[key]["value"])
        difference = data["comparisons"][0][f"{key}_difference"]
        assert difference["se"] == pytest.approx(R[key]["difference_se"])


def test_the_sides_hold_whichever_way_the_score_runs_and_with_counts_and_gaps():
    expected = pytest.approx(R["kaplan_meier"]["risk"])
    assert risks(study(TABLE.assign(a=-TABLE.a), lower="a", cutoff="-0.3")) == expected
    counted = TABLE.value_counts(["years", "event", "a"]).reset_index(name="n")
    assert risks(study(counted, weight="n", cutoff="0.3")) == expected
    gaps = pd.concat([TABLE, TABLE.head(9).assign(a=np.nan)], ignore_index=True)
    assert risks(study(gaps, cutoff="0.3")) == expected


def test_only_groups_that_were_not_chosen_from_the_data_are_tested():
    assert sides(study(cutoff="0.3"))["test"]["chi_square"] == pytest.approx(R["log_rank"])
    yes_no = study(TABLE.assign(a=np.where(TABLE.a >= 0.3, "Yes", "No")))
    assert sides(yes_no)["test"]["chi_square"] == pytest.approx(R["log_rank"])
    assert [group["range"] for group in sides(yes_no)["groups"]] == ["= Yes", "= No"]
    assert sides(study())["test"]["p"] is None
    assert "chosen from these data" in sides(study())["test"]["reason"]
    zones = study(cutoff="0.3", zones="-0.5,0.8").to_dict()["markers"][0]["survival"]["zones"]
    assert zones["test"]["p"] is None


def test_clusters_get_robust_errors_and_neither_bands_nor_a_test():
    found = study(cutoff="0.3", cluster="site")
    harrell = found.to_dict()["markers"][0]["concordance"]["harrell"]
    assert harrell["se"] == pytest.approx(R["harrell_clustered"]["se"][0])
    errors = [risk["se"] for group in sides(found)["groups"] for risk in group["risks"]]
    assert errors == pytest.approx(R["kaplan_meier_clustered"]["se"])
    assert sides(found)["test"]["p"] is None
    assert not found.plot("survival", Figure().subplots()).collections


def test_the_curves_and_their_bands_pass_through_the_risks_in_the_table():
    found = study(cutoff="0.3")
    axes = found.plot("survival", Figure().subplots())
    curves = [line for line in axes.lines if line.get_linestyle() == "-"][:2]
    for group, curve, band in zip(sides(found)["groups"], curves, axes.collections, strict=True):
        for risk in group["risks"]:
            time = risk["time"] + 0.5
            assert np.interp(time, *curve.get_data()) == pytest.approx(1 - risk["value"])
            low, high = 1 - risk["high"], 1 - risk["low"]
            heights = (low - 0.001, low + 0.001, high - 0.001, high + 0.001)
            inside = band.get_paths()[0].contains_points([(time, y) for y in heights])
            assert inside.tolist() == [False, True, True, False]


def test_a_rare_event_fills_its_axis_and_months_go_by_years():
    months = np.linspace(1, 90, 900)
    event = (np.arange(900) % 50 == 9) & (months < 40)
    table = pd.DataFrame({"months": months, "event": event.astype(int), "a": months % 3})
    found = study(table, time="months", horizon=24)
    axes = found.plot("survival", Figure().subplots())
    assert 0.85 < axes.get_ylim()[0] < 0.95
    assert axes.get_xticks().tolist() == list(range(0, 90, 12))


def test_validation_data_are_tested_and_development_data_are_not(tmp_path):
    found = study(TABLE.drop(columns="site").assign(part=TABLE.index % 2), validate_rows="part=1")
    found.save(tmp_path / "a.docx")
    prose = word_prose(tmp_path / "a.docx")
    (validation,) = [text for text in prose if text.startswith("In the validation data, of")]
    (development,) = [text for text in prose if text.startswith("In the development data, of")]
    assert "The log-rank test gave χ²" in validation
    assert "No log-rank test is given, because the cutoff was chosen" in development


def test_the_report_and_the_workbook_give_the_numbers_of_r(tmp_path):
    found = study(cutoff="0.3", **COMPETING)
    for name in ("a.docx", "a.xlsx"):
        found.save(tmp_path / name)
    prose = " ".join(word_prose(tmp_path / "a.docx"))
    assert f"Harrell’s C was {R['harrell_competing']['value'][0]:.3f} (95% CI" in prose
    flagged = TABLE[TABLE.a >= 0.3]
    assert (
        f"Of the {len(flagged)} people with a ≥ 0.3, {flagged.event.sum()} had the event during "
        f"follow-up; the risk was {R['cuminc'][0]:.1%} (95% CI" in prose
    )
    assert "cause-specific log-rank test" in prose
    assert f"χ² = {R['log_rank']:.2f} on 1 df" in prose
    summary = pd.read_excel(tmp_path / "a.xlsx", "Summary", engine="openpyxl")
    by_five_years = summary.Value[summary.Result == "Risk by 5 years"]
    assert by_five_years.tolist() == pytest.approx(R["cuminc"][1::3])


def test_harrells_c_is_not_worked_out_again_for_another_horizon(tmp_path):
    TABLE.to_csv(tmp_path / "a.csv", index=False)
    design = StudyDesign(time="years", horizons=(5,))
    findings = findings_of(tmp_path / "a.csv", "event", Score("a"), "1", design=design)
    first = findings.result(concordance.FEATURE).found("harrell")
    for horizon in (3, 4):
        spec = findings.analysis.spec.with_design(horizons=(horizon,))
        findings = Findings.of(Project.of(findings.analysis.table, spec), FEATURES, findings)
    assert findings.result(concordance.FEATURE).found("harrell") is first


@pytest.mark.parametrize(("panel", "copies"), [("survival", 1), ("survival-zones", 150)])
def test_numbers_at_risk_lie_under_their_ticks_in_a_single_column(
    panel, copies, tmp_path, monkeypatch
):
    drawn = []
    compose = figure.compose
    monkeypatch.setattr(figure, "compose", lambda *a: drawn.append(compose(*a)) or drawn[-1])
    table = pd.concat([TABLE] * copies, ignore_index=True).assign(years=lambda t: t.years * 1000)
    found = study(table, horizon=5000, cutoff="0.3", zones="-0.5,0.3")
    found.save(tmp_path / "a.png", panel=panel, size="single")
    ((page, _),) = drawn
    (axes,) = page.axes
    renderer = FigureCanvasAgg(page).get_renderer()
    parts = [*axes.texts, *axes.get_xticklabels(), axes.xaxis.label, axes.get_legend(), *page.texts]
    boxes = [part.get_window_extent(renderer) for part in parts]
    assert all(box.x0 >= 0 and box.x1 <= page.bbox.x1 and box.y0 >= 0 for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    ticks = axes.get_xticks()
    assert len(ticks) > 1
    # After the heading and the first row's name.
    for tick, text, box in zip(ticks, axes.texts[2:], boxes[2:], strict=False):
        assert text.get_text() == f"{((table.years >= tick) & (table.a >= 0.3)).sum():,}"
        assert (box.x0 + box.x1) / 2 == pytest.approx(axes.transData.transform((tick, 0))[0], abs=1)


def test_a_score_that_was_picked_from_the_ranking_gets_no_log_rank_test():
    test = sides(study(cutoff="0.3", screened=True))["test"]
    assert test["p"] is None
    assert "picked from a ranking" in test["reason"]
