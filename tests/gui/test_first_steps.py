"""What a newcomer meets: where the keyboard starts, and what a copy pastes as."""

from io import StringIO
from itertools import groupby
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from roc_app.gui.state.pages import MainPage
from roc_app.gui.tables import copying
from roc_app.output.pasting import listing_as_html


def cells_of(html):
    table = html[html.index("<table") : html.index("</table>") + len("</table>")]
    return [list(row) for row in ElementTree.fromstring(table)]


def test_an_arrow_key_moves_the_cutoff_as_soon_as_a_file_is_open(pad):
    before = pad.inspector.field.text()
    pad.key(pad.window.focusWidget(), Qt.Key.Key_Right)
    assert pad.inspector.field.text() != before


def test_enter_gives_the_likeliest_answer_to_a_new_file_s_question(app, tmp_path):
    rows = [f"{i % 7 + i % 2}.5,{i % 5}.25,{'yes' if i % 2 else 'no'}" for i in range(60)]
    (tmp_path / "two.csv").write_text("\n".join(["crp,ldh,disease", *rows]))
    app.open(tmp_path / "two.csv")
    assert app.state.question
    app.key(app.window.focusWidget(), Qt.Key.Key_Return)
    assert len(app.state.spec.scores) == 1
    assert app.space.curves.isAncestorOf(app.window.focusWidget())


@pytest.mark.parametrize("page", MainPage)
def test_the_keyboard_follows_to_the_page_that_is_chosen(pad, page):
    pad.space.data.group.setFocus()
    pad.act(page.value)
    assert pad.space.page(page).isAncestorOf(pad.window.focusWidget())


def test_save_figure_shows_the_figure_and_asks_where_at_once(pad, answer, tmp_path):
    target = answer(tmp_path / "figure.png")
    pad.act("Save figure")
    assert target.read_bytes().startswith(b"\x89PNG")
    assert pad.state.pages.current is MainPage.FIGURE


def test_the_roc_table_pastes_as_a_table_unless_it_is_huge(pad, monkeypatch):
    pad.press("Copy table")
    copied = QApplication.clipboard().mimeData()
    lines = [line.rstrip("\n").split("\t") for line in StringIO(copied.text())]
    assert [[cell.text or "" for cell in row] for row in cells_of(copied.html())] == lines
    monkeypatch.setattr(copying, "MOST_CELLS_FOR_A_DOCUMENT", 100)
    pad.press("Copy table")
    assert not QApplication.clipboard().mimeData().hasHtml()
    assert len(QApplication.clipboard().text().splitlines()) == len(lines)


def test_pasted_rows_say_which_cells_are_numbers():
    texts = ["0,25", "-3", "1.234", "007", "1234567890123456789", "<b>1</b>", "1-2"]
    _, cells = cells_of(listing_as_html(texts, [texts], ","))
    assert [cell.text for cell in cells] == texts
    assert [cell.get("sdval") for cell in cells] == ["0.25", "-3", None, None, None, None, None]


def test_tab_goes_in_reading_order_through_parts_that_were_made_late(pad):
    space = pad.space
    pad.tab(space.tables, "rows")
    pad.tab(space.charts, "decision")
    areas = [pad.window.toolbar, space.data, space.charts, space.tables, space.inspector]
    space.data.analyses.choice.setFocus()
    visited = []
    while (focus := pad.window.focusWidget()) not in visited:
        visited.append(focus)
        pad.key(focus, Qt.Key.Key_Tab)
    homes = (next(area for area in areas if area.isAncestorOf(stop)) for stop in visited)
    assert [area for area, _ in groupby(homes)] == [*areas[1:], areas[0]]
    assert pad.plot("decision", "decision") in visited


def test_no_two_entries_of_a_menu_share_a_letter(pad):
    for menu in pad.window.menuBar().findChildren(QMenu):
        keys = [QKeySequence.mnemonic(action.text()).toString() for action in menu.actions()]
        letters = [key for key in keys if key]
        assert len(letters) == len(set(letters)), menu.title()
