import numpy as np
import openpyxl
import pandas as pd
import pytest

from roc_app.output import workbook
from tests.support import PAD, libreoffice, write

RULE = "PAD = Yes when risk >="
NASTY = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "<r><t>x</t></r>", "http://example.org", "007"]
CHOICES = ("--outcome", "y", "--negative", "no", "--score", "3")


@pytest.fixture
def nasty(tmp_path):
    rows = "".join(f"{text},{('=yes', 'no')[i % 2]},{i - 2.5}\n" for i, text in enumerate(NASTY))
    return write(tmp_path, f"note,y,=s\n{rows}")


def test_the_roc_table_has_every_cutoff_with_every_digit(report):
    table, data = pd.read_csv(report("a.csv")), pd.read_csv(PAD)
    assert list(table)[:9] == [
        RULE,
        "1-Specificity",
        "Sensitivity",
        "Sens-(1-Spec)",
        "Highest",
        "TP",
        "TN",
        "FP",
        "FN",
    ]
    cutoffs = table[RULE][1:].astype(float).to_numpy()
    assert cutoffs.tolist() == sorted(set(data.risk), reverse=True)
    assert (
        table.TP[1:].tolist()
        == (data.risk[data.PAD == "Yes"].to_numpy() >= cutoffs[:, None]).sum(axis=1).tolist()
    )
    assert table.Sensitivity.tolist() == (table.TP / 277).tolist()
    assert table[RULE][table.Highest == "*"].tolist() == ["0.0699"]


def test_the_summary_and_the_rows(report):
    sheets = pd.read_excel(report("a.xlsx", "--score", "age"), None, engine="openpyxl")
    summary = sheets["Summary"].set_index(["Of", "Result"])
    assert summary.Value["risk"]["AUC"] == pytest.approx(0.740, abs=5e-4)
    assert summary.Low["risk − age"]["Difference"] == pytest.approx(0.009, abs=5e-4)
    rows = sheets["Rows"]
    pd.testing.assert_frame_equal(rows[list(pd.read_csv(PAD))], pd.read_csv(PAD))
    assert (rows["risk: predicted PAD"] == "Yes").sum() == 203 + 1367


def test_users_text_never_becomes_a_formula(report, nasty):
    book = openpyxl.load_workbook(report("a.xlsx", file=nasty, choices=CHOICES))
    formulas = {
        cell.column_letter
        for sheet in book
        for row in sheet
        for cell in row
        if cell.data_type == "f"
    }
    assert formulas == {"F"}
    assert [cell.value.strip() for cell in book["Rows"]["B"][1:]] == NASTY
    assert not any(cell.hyperlink for cell in book["Rows"]["B"])
    for table in ("rows", "roc", "summary"):
        cells = pd.read_csv(
            report("a.csv", "--table", table, file=nasty, choices=CHOICES), header=None, dtype=str
        )
        assert not cells.stack().dropna().str.match(r"[=@+]|-\d+\+").any()


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(report, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 1500)
    book = openpyxl.load_workbook(report("a.xlsx", "--table", "rows"))
    assert [book[name].max_row - 1 for name in ("Rows", "Rows 2", "Rows 3")] == [1500, 1500, 983]
    assert "K2>=" in book["Rows 3"]["L2"].value


def test_libreoffice_recalculates_the_apps_classes(report, tmp_path):
    data = pd.read_csv(PAD)[:600]
    data["lab"] = np.where(data.risk < 0.04, "<0.04", data.risk.round(2).astype(str))
    data.loc[::25, "age"] = None
    data.to_csv(source := tmp_path / "in.csv", index=False)
    scores = (
        "--score",
        "lab",
        "--score",
        "egfr",
        "--lower",
        "egfr",
        "--score",
        "smoking",
        "--cutoff",
        "lab=0.04",
    )
    choices = (
        "--outcome",
        "PAD",
        *scores,
        "--order",
        "smoking=never,former,current",
        "--predictor",
        "age",
        "--predictor",
        "smoking",
    )
    expected = pd.read_csv(report("a.csv", "--table", "rows", file=source, choices=choices))
    # Saving through openpyxl drops the stored results, so LibreOffice has to work them out.
    book = openpyxl.load_workbook(report("a.xlsx", "--table", "rows", file=source, choices=choices))
    book.save(tmp_path / "same.xlsx")
    next(row for row in book["Prediction"] if row[0].value == "Cutoff: egfr")[1].value = 50
    book.save(tmp_path / "moved.xlsx")
    books = ("same.xlsx", "moved.xlsx")
    libreoffice("scalc", tmp_path, "--convert-to", "xlsx", "--outdir", "out", *books)
    same, moved = (
        pd.read_excel(tmp_path / "out" / name, "Rows", engine="openpyxl") for name in books
    )
    classes = [name for name in expected if name.endswith("predicted PAD")]
    assert len(classes) == 5
    pd.testing.assert_frame_equal(same[classes], expected[classes])
    assert same["Logistic model: score"].tolist() == pytest.approx(
        expected["Logistic model: score"].tolist(), nan_ok=True
    )
    assert ((moved["egfr: predicted PAD"] == "Yes") == (data.egfr <= 50)).all()


def test_the_roc_table_names_an_assumed_prevalence(report):
    headings = list(pd.read_csv(report("a.csv", "--prevalence", 0.02)))
    assert {"PPV at 2% prevalence", "Accuracy at 2% prevalence", "Sensitivity"} <= set(headings)


def test_the_summary_quotes_no_cell_and_names_each_target(report, tmp_path):
    data = write(tmp_path, "y,s\n1,5\n1,Jane Doe\n" + "0,1\n1,2\n0,3\n" * 10)
    choices = ("--outcome", "y", "--score", "s", "--at-specificity", "0.9")
    text = report("a.csv", "--table", "summary", file=data, choices=choices).read_text("utf-8")
    assert "Jane" not in text
    assert "Sensitivity at 90% specificity" in text


def test_rows_that_a_model_repeats_each_count_once(report, tmp_path):
    data = write(tmp_path, "y,s,n\n1,1,4\n1,2,9\n0,1,8\n0,2,3\n")
    choices = ("--outcome", "y", "--predictor", "s", "--weight", "n")
    assert pd.read_csv(report("a.csv", "--table", "rows", file=data, choices=choices)).n.sum() == 24
