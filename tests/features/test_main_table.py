"""The main table under each design. tests/outputs checks its every cell against the oracle."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

import roc_app
from roc_app.bundled import bundled
from roc_app.errors import InputError
from roc_app.features.overview import lines
from tests.outputs import cases, studies

MEASURES = {
    "Sensitivity": "sensitivity",
    "Specificity": "specificity",
    "PPV": "ppv",
    "NPV": "npv",
    "LR+": "lr_positive",
    "LR−": "lr_negative",
}
TABLE = studies.TABLE.assign(other=(studies.TABLE.low < 20).astype(int))


def analyze(frame=TABLE, **options):
    usual = {"outcome": "ill", "positive": "yes", "cluster": "none", "replicates": 100}
    return roc_app.analyze(frame, **usual | options)


def main_table(study):
    return study._findings.leading_tables()[0]


def rows_of(study):
    return study.to_frame("main").to_dict("records")


def assert_estimate(row, heading, estimate):
    found = [row[heading], row[f"{heading}, low"], row[f"{heading}, high"]]
    assert found == pytest.approx([estimate[key] for key in ("value", "low", "high")])


def assert_measures(row, estimates):
    for heading, key in MEASURES.items():
        assert_estimate(row, heading, estimates[key])


def auc_by_pairs(ill, scores, weights=None):
    ill, scores = np.asarray(ill), np.asarray(scores)
    weights = np.ones(len(ill)) if weights is None else weights
    wins = (np.sign(np.subtract.outer(scores[ill], scores[~ill])) + 1) / 2
    return np.average(wins, weights=np.outer(weights[ill], weights[~ill]))


def by_hand(tp, fp, fn, tn):
    sensitivity, specificity = tp / (tp + fn), tn / (tn + fp)
    ratios = [sensitivity / (1 - specificity), (1 - sensitivity) / specificity]
    return [sensitivity, specificity, tp / (tp + fp), tn / (tn + fn), *ratios]


def assert_as_counted(row, part, score):
    ill, flagged = part.ill == "yes", part[score] >= row["Cutoff"]
    cells = [(flagged & ill), (flagged & ~ill), (~flagged & ill), (~flagged & ~ill)]
    expected = by_hand(*(cell.sum() for cell in cells))
    assert [row[heading] for heading in MEASURES] == pytest.approx(expected)
    assert row["AUC"] == pytest.approx(auc_by_pairs(ill, part[score]))


@pytest.mark.parametrize("name", ["clusters", "weights", "survey", "time"])
def test_it_follows_the_design(name, tmp_path):
    study = studies.STUDIES[name]
    cases.run("report", *study.words(tmp_path), "--table", "main", "--out", tmp_path / "main.csv")
    risk, low, scan = pd.read_csv(tmp_path / "main.csv").to_dict("records")
    data = json.loads(cases.run("analyze", *study.words(tmp_path), "--json")[0])
    assert (risk["Positives"], risk["Negatives"]) == study.sizes
    assert [risk[heading] for heading in MEASURES] == pytest.approx(by_hand(**study.cells()))
    auc = auc_by_pairs(study.positive, TABLE.risk, weights=study.weights)
    assert risk["AUC"] == pytest.approx(auc)
    assert_measures(risk, data["markers"][0]["cutoff"])
    assert_measures(low, data["markers"][1]["cutoff"]["corrected"])
    assert (low["Note"], low["Positive when"]) == (lines.CORRECTED, "≤")
    assert low["p"] == pytest.approx(data["comparisons"][0]["p_holm"])
    assert np.isnan([risk["p"], scan["p"]]).all()


def test_marks_tell_corrected_rows_from_apparent_and_fixed_ones():
    table = main_table(analyze(score=["risk", "big"], cutoff={"big": 400}, group="site"))
    names = [(heading, [row[0] for row in rows]) for heading, rows in table.blocks]
    assert names == [
        ("All people", ["risk *", "big"]),
        ("site = North", ["risk †", "big"]),
        ("site = South", ["risk †", "big"]),
    ]
    assert table.notes[-2:] == [f"* {lines.CORRECTED}", f"† {lines.AS_COUNTED}"]


def test_apparent_figures_are_those_of_the_counts():
    study = analyze(score="risk", group="site", rule_per_group=True, table_apparent=True)
    everyone, together, north, south = rows_of(study)
    assert_as_counted(everyone, TABLE, "risk")
    assert_as_counted(north, TABLE[TABLE.site == "North"], "risk")
    assert_as_counted(south, TABLE[TABLE.site == "South"], "risk")
    found = sum(row["Sensitivity"] * row["Positives"] for row in (north, south))
    assert together["Sensitivity"] == pytest.approx(found / everyone["Positives"])
    assert lines.AS_COUNTED in main_table(study).notes


def test_a_subgroups_own_cutoff_is_corrected_as_if_it_stood_alone():
    study = analyze(score="risk", group="site", rule_per_group=True)
    _, together, *in_each = rows_of(study)
    for row, site in zip(in_each, ("North", "South"), strict=True):
        (alone,) = analyze(TABLE[TABLE.site == site], score="risk").to_dict()["markers"]
        assert row["Cutoff"] == alone["cutoff"]["value"]
        assert_measures(row, alone["cutoff"]["corrected"])
    combined = study.to_dict()["markers"][0]["groups_combined"]["corrected"]
    assert_estimate(together, "Specificity", combined["specificity"])
    # Only the two rates have a correction, and no apparent figure may stand beside them.
    assert pd.isna(together["PPV"])


def test_without_resampling_the_figures_are_called_apparent():
    study = analyze(score="risk", group="site", rule_per_group=True, resampling="never")
    assert {row["Note"] for row in rows_of(study)} == {lines.AS_COUNTED}
    assert_as_counted(rows_of(study)[-1], TABLE[TABLE.site == "South"], "risk")


def test_subgroups_within_validation_and_development():
    study = analyze(score="risk", group="site", validate_rows="part=0")
    rows = {row["Block"]: row for row in rows_of(study)}
    for name, part in (
        ("Validation", TABLE[TABLE.part == 0]),
        ("Development", TABLE[TABLE.part > 0]),
    ):
        assert_as_counted(rows[f"{name} data, site = South"], part[part.site == "South"], "risk")
    assert next(iter(rows)) == "Validation data"
    assert pd.isna(rows["Validation data, site = South"]["Note"])
    assert rows["Development data"]["Note"] == lines.CORRECTED


def test_each_horizon_has_a_block():
    study = analyze(score=["risk", "big"], time="years", horizon=[4, 2], negative="no")
    data, rows = study.to_dict(), rows_of(study)
    assert [row["Block"] for row in rows] == ["At 2 years"] * 2 + ["At 4 years"] * 2
    earlier = data["markers"][1]["horizons"][1]
    assert_estimate(rows[1], "AUC", earlier["auc"])
    assert_measures(rows[1], earlier["cutoff"])
    assert [rows[1]["p"], rows[3]["p"]] == [pair["p"] for pair in data["horizon_comparisons"]]
    assert "4 years" not in main_table(study).title


def test_folds_give_their_mean_and_its_comparison():
    study = analyze(score=["risk", "big"], fold="part")
    risk, big = rows_of(study)
    aucs = [auc_by_pairs(part.ill == "yes", part.risk) for _, part in TABLE.groupby("part")]
    assert risk["AUC"] == pytest.approx(np.mean(aucs))
    assert big["p"] == study.to_dict()["fold_comparisons"][0]["p"]
    assert "DeLong" not in " ".join(main_table(study).notes)


def test_a_picked_score_is_corrected_for_its_pick():
    frame = TABLE[["ill", "risk", "low", "big", "years"]]
    (row,) = rows_of(analyze(frame, score="years", screened="years"))
    (apparent,) = rows_of(analyze(frame, score="years", screened="years", table_apparent=True))
    assert_as_counted(apparent, frame, "years")
    assert row["AUC"] != apparent["AUC"]
    assert (row["Note"], apparent["Note"]) == (lines.CORRECTED_FOR_PICK, lines.PICKED)


def test_a_reader_study_has_the_mean_and_each_reader():
    frame = pd.read_csv(bundled("resources") / "examples" / "readers_synthetic.csv")
    roles = {"reader": "reader", "modality": "reading", "cluster": "case"}
    study = analyze(frame, outcome="cancer", positive="Yes", score="rating", **roles)
    first, second, *each = rows_of(study)
    frame["ill"] = frame.cancer.str.lower()
    for row in each:
        part = frame[(frame.reader == row["Block"]) & (frame.reading == row["Modality"])]
        assert_as_counted(row, part, "rating")
    assert len(each) == 12
    assert second["AUC"] == pytest.approx(np.mean([row["AUC"] for row in each[1::2]]))
    assert (first["Positives"], first["Negatives"]) == (50, 70)
    assert second["p"] == study.to_dict()["readers"]["comparisons"][0]["p"]


def test_yes_no_tests_have_no_area_and_are_compared_by_their_rates():
    alone = main_table(analyze(score="scan"))
    assert alone.headings == ["Test", "n", *MEASURES]
    scan, _ = rows_of(analyze(score=["scan", "other"], reference="other"))
    for heading, side in (("p, sens.", "yes"), ("p, spec.", "no")):
        part = TABLE[TABLE.ill == side]
        differ = part.scan[part.scan != part.other]
        assert scan[heading] == pytest.approx(stats.binomtest(differ.sum(), len(differ)).pvalue)


def test_the_choice_of_columns_is_saved(tmp_path):
    columns = ["odds_ratio", "counts", "p", "average_precision"]
    study = analyze(score="risk", cutoff=studies.CUTOFF, table_columns=columns)
    reopened = roc_app.analyze(study.save(tmp_path / "saved.rocproj"))
    headings = ["Score", "Average precision", "TP / FP / FN / TN", "Odds ratio"]
    assert main_table(reopened).headings == headings
    (row,) = rows_of(reopened)
    cells = studies.STUDIES["clusters"].cells()
    assert {cell: row[cell.upper()] for cell in cells} == cells
    assert row["Odds ratio"] == pytest.approx(cells["tp"] * cells["tn"] / cells["fp"] / cells["fn"])
    with pytest.raises(InputError, match="“sens” is not on offer"):
        analyze(score="risk", table_columns="sens")


@pytest.mark.parametrize("name", cases.CASES)
def test_it_starts_the_text_within_100_columns(name):
    parts = cases.analyze(name)[0].split("\n\n")
    first = next(at for at, part in enumerate(parts) if "\n" in part)
    title = parts[first].partition("\n")[0]
    assert title.startswith(("Accuracy of", "Telling apart"))
    leading = "\n".join(part for part in parts[first:] if part.startswith((title, "Median and")))
    assert "LR−" in leading or name == "classes"
    assert max(map(len, leading.splitlines())) <= 100


def test_the_first_sheet_has_it_as_printed_and_as_numbers(tmp_path):
    study = analyze(TABLE.rename(columns={"risk": "=1+1"}), score="=1+1", group="site")
    book = openpyxl.load_workbook(io.BytesIO(study.save(tmp_path / "all.xlsx").read_bytes()))
    assert book.sheetnames[:4] == ["Main table", "Medians by class", "Summary", "ROC table"]
    sheet, table = book["Main table"], main_table(study)
    rows = [[cell or "" for cell in row] for row in sheet.iter_rows(values_only=True)]
    printed = [[str(cell) for cell in row] for row in table.printed_rows]
    assert [row[: len(table.headings)] for row in rows[1:8]] == [table.headings, *printed]
    assert {cell.data_type for row in sheet.iter_rows() for cell in row} == {"s", "n"}
    south = dict(zip(rows[-4], rows[-1], strict=True))
    assert_as_counted(south, TABLE[TABLE.site == "South"], "risk")
