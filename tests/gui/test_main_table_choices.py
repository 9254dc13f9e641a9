"""The main table at the head of the Results page."""

from PySide6.QtWidgets import QApplication

from roc_app.core.spec import Score, Spec
from roc_app.features.subgroups import GROUP
from tests.outputs.studies import TABLE


def summary_of(app, tmp_path):
    TABLE[["ill", "risk", "big", "site"]].to_csv(tmp_path / "study.csv", index=False)
    spec = Spec(outcome="ill", positive=("yes",), scores=(Score("risk"), Score("big")))
    app.open(tmp_path / "study.csv", spec.with_option(GROUP, "site"))
    summary = app.table("summary")
    app.settle()
    return summary


def column_of(table, heading):
    return [row[table.headings.index(heading)].partition("\n")[0] for row in table.texts]


def test_it_has_the_figures_of_the_scores_table_or_those_counted(app, tmp_path):
    summary = summary_of(app, tmp_path)
    corrected = column_of(summary.leading.tables[0], "Sensitivity")[:2]
    app.click(summary.choices.apparent.tick)
    app.settle()
    apparent = column_of(summary.leading.tables[0], "Sensitivity")[0]
    cutoff = app.state.analysis.cutoffs[0]
    assert apparent == f"{cutoff.tp / (cutoff.tp + cutoff.fn):.1%}" != corrected[0]
    assert corrected == column_of(app.table("scores")._table, "Sensitivity")


def test_columns_are_ticked_and_blocks_are_copied(app, tmp_path):
    summary = summary_of(app, tmp_path)
    for key in ("counts", "npv"):
        summary.choices.ticks[key].trigger()
        app.settle()
    block = summary.leading.blocks[0]
    assert "TP / FP / FN / TN" in block.table.headings
    assert "NPV" not in block.table.headings
    app.click(block.copy)
    assert "\nsite = North\t" in QApplication.clipboard().text()
    app.act("Undo")
    app.settle()
    assert "NPV" in summary.leading.tables[0].headings
