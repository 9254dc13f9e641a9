"""The Results page: what it lists, what it leaves alone, and how one gets there."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QTableView

from roc_app.core.report_sections import sections_of
from roc_app.core.spec import RandomHoldout, Score, Spec
from roc_app.features.adjusted.covariate import ADJUST_AS, ADJUST_FOR
from roc_app.features.deciles import DECILES
from roc_app.features.folds.assignment import FOLD, REPEAT
from roc_app.features.subgroups import GROUP
from roc_app.gui.results.columns import Fitter
from roc_app.gui.results.table import TableBlock
from roc_app.gui.state.pages import MainPage
from roc_app.output.paper import text_for_a_paper

NAMES = [f"high_sensitivity_cardiac_troponin_{number}" for number in range(10)]


@pytest.fixture
def study(app, tmp_path):
    """Opens synthetic data with so many scores."""
    random = np.random.default_rng(1)
    ill = np.arange(240) % 2
    columns = {name: (random.normal(size=240) + ill).round(2) for name in NAMES}
    columns |= {"ill": ill, "sex": random.choice(["female", "male"], 240)}
    columns |= {"age": random.integers(20, 36, 240), "fold": np.arange(240) // 80, "draw": 1}
    pd.DataFrame(columns).to_csv(tmp_path / "study.csv", index=False)

    def open_with(count, **choices):
        scores = tuple(map(Score, NAMES[:count]))
        spec = Spec(outcome="ill", positive=("1",), scores=scores, resampling="never")
        app.open(tmp_path / "study.csv", replace(spec, **choices))
        return app

    return open_with


def choose(app, option, value):
    app.state.change(app.state.spec.with_option(option, value))
    app.settle()


def test_every_table_of_the_report_can_be_reached(study):
    app = study(2, validation=RandomHoldout(0.3, 1))
    choose(app, GROUP, "sex")
    shown = []
    for key in list(app.space.outline.titles)[1:-1]:
        section = app.table(key)
        shown += section.tables
        if section.chooser.isVisible():
            (other,) = set(NAMES[:2]) - {section.chooser.choice.value}
            app.choose(section.chooser.choice, other)
            shown += section.tables
    printed = app.state.findings.tables()
    assert len(printed) > 20
    on_page = [(table.title, table.texts) for table in shown]
    assert [table.title for table in printed if (table.title, table.texts) not in on_page] == []


def test_a_choice_leaves_the_user_on_curves_with_a_link_to_its_tables(study):
    app = study(1)
    link = app.space.results_link.button
    assert link.text() == "All results ›"
    choose(app, DECILES, True)
    assert app.state.pages.current is MainPage.CURVES
    assert link.text() == "New in Results: Deciles ›"
    app.settle()
    assert link.width() >= link.sizeHint().width()
    app.click(link)
    page = app.space.results_page
    assert page.contents.currentItem().text() == "Deciles"
    assert 0 < page.sheet.top_of(page.sections["deciles"]) < 50


def test_only_what_is_in_sight_is_made_and_what_is_read_stays_put(study):
    app = study(2)
    app.state.selection.show_requested.emit("comparisons")
    app.settle()
    page = app.space.results_page
    compared = page.sections["comparisons"]
    assert page.sections["areas"].findChildren(QTableView) == []
    grid = compared.of_all.blocks[0].grids[0]
    app.click_cell(grid, 1, 1)
    top = page.sheet.top_of(grid)
    # Two sections come in above it.
    choose(app, GROUP, "sex")
    assert page.contents.item_of["subgroups"].text().endswith("•")
    assert compared.of_all.blocks[0].grids == [grid]
    assert (page.sheet.top_of(grid), len(grid.selectedIndexes())) == (top, 1)
    # The one above is filled, and changes its height, as it is scrolled into sight.
    bar = page.sheet.verticalScrollBar()
    bar.setValue(bar.value() - 150)
    app.settle()
    assert page.sections["gaps"].tables
    assert page.sheet.top_of(grid) == top + 150


def test_a_wide_table_is_split_and_nothing_is_cut_off(study):
    app = study(10)
    (block,) = app.table("areas").of_all.blocks
    grids = [grid for grid in block.grids if grid.isVisible()]
    shown = [at for grid in grids for at in range(1, 11) if not grid.isColumnHidden(at)]
    assert len(grids) > 1
    assert shown == list(range(1, 11))
    room = app.space.results_page.sheet.stack.width()
    assert all(grid.horizontalHeader().length() <= grid.width() <= room for grid in grids)
    app.click(block.copy)
    assert QApplication.clipboard().text().splitlines()[1].split("\t") == ["", *NAMES]
    assert QApplication.clipboard().mimeData().html().count("<table") == 1


def test_the_text_for_a_paper_follows_the_choices(study):
    app = study(1)
    paper = app.table("paper")
    app.state.change(app.state.spec.using(NAMES[1]))
    app.settle()
    app.click(paper.copy)
    assert QApplication.clipboard().text() == text_for_a_paper(app.state.findings)
    app.click(paper.results.copy)
    assert QApplication.clipboard().text().startswith(("Results were", f"For {NAMES[0]}, results"))
    assert NAMES[1] in app.texts(paper.results)


def test_the_keyboard_reaches_every_section_in_order(study):
    app = study(1)
    app.table("summary")
    page = app.space.results_page
    app.key(page.contents, Qt.Key.Key_Down)
    app.key(page.contents, Qt.Key.Key_Return)
    reached = []
    while "paper" not in reached:
        app.key(app.window.focusWidget(), Qt.Key.Key_Tab)
        focus = app.window.focusWidget()
        reached += [key for key, section in page.sections.items() if section.isAncestorOf(focus)]
        assert page.sheet.isAncestorOf(focus)
        assert page.sheet.is_in_sight(focus)
    assert list(dict.fromkeys(reached)) == list(app.space.outline.titles)[1:]


def test_an_option_that_is_off_shows_its_field_disabled(study):
    control = study(1).table("areas").options.controls["at_specificity"]
    assert (control.box.isVisible(), control.box.isEnabled()) == (True, False)


def test_the_repeats_and_the_reading_of_a_covariate_have_controls(study):
    app = study(1)
    choose(app, FOLD, "fold")
    app.choose(app.table("folds").options.controls["repeat"].choice, "draw")
    assert app.state.spec.get(REPEAT) == "draw"
    assert "draw 1" in app.printed("folds")
    choose(app, ADJUST_FOR, "age")
    as_number = app.printed("adjusted")
    app.choose(app.table("adjusted").options.controls["adjust_as"].choice, "categories")
    assert app.state.spec.get(ADJUST_AS) == "categories"
    assert app.printed("adjusted") != as_number
    choose(app, ADJUST_FOR, "sex")
    assert not app.table("adjusted").options.controls["adjust_as"].isVisible()


def test_estimates_over_their_intervals_are_centred_under_their_heading(study):
    (block, *_) = study(2).table("summary").findChildren(TableBlock)
    columns = Fitter(block.lettered, block.fontMetrics()).fit(800).columns
    (auc,) = (column for column in columns if column.texts[0] == "AUC")
    assert "\n" in auc.texts[1]
    assert auc.holds_numbers
    assert set(auc.leads) == {None}


def test_a_column_of_different_measures_starts_under_its_heading(study):
    (block,) = study(2).table("areas").of_all.blocks
    columns = Fitter(block.lettered, block.fontMetrics()).fit(800).columns
    assert not any(column.holds_numbers or any(column.leads) for column in columns)


def test_a_drag_lists_no_sections_anew_but_zones_bring_theirs(study, monkeypatch):
    app = study(1)
    app.state.pick(50)
    listings = []

    def sections_counted(findings):
        listings.append(findings)
        return sections_of(findings)

    monkeypatch.setattr("roc_app.gui.results.outline.sections_of", sections_counted)
    app.state.pick(60)
    assert app.state.analysis.cutoffs[0].row == 60
    assert listings == []
    app.state.change_score(zones=("0", "1"))
    assert "zones" in app.space.outline.titles
