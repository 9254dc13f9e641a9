"""The manual's job pages are true of the window, and the Help window shows every page."""

import re

import pytest
from PySide6.QtCore import Qt, QUrl

from roc_app.bundled import bundled
from roc_app.gui.dialogs.help import Help, listed_pages
from tests.gui.manual_jobs import JOBS, Reader

FOR_DEVELOPERS = {"architecture.md", "packages.md"}
DECIMAL_NUMBER = r"−?\d+\.\d+%?"


@pytest.mark.parametrize("job", JOBS)
def test_a_job_s_controls_and_numbers_are_those_in_the_window(app, job):
    reader = Reader(app.window)
    JOBS[job](reader)
    seen = " ".join(" ".join(reader.seen).split())
    page = (bundled("docs") / f"{job}.md").read_text("utf-8")
    prose = " ".join(page.partition("## As one command")[0].split())
    controls = [name for bold in re.findall(r"\*\*(.+?)\*\*", prose) for name in bold.split(" > ")]
    assert controls
    assert [name for name in controls if name not in seen] == []
    assert set(re.findall(DECIMAL_NUMBER, prose)) - set(re.findall(DECIMAL_NUMBER, seen)) == set()


def test_the_contents_list_the_jobs_first_and_then_every_page_for_users():
    listed = [file for pages in listed_pages().values() for file in pages]
    assert listed[: len(JOBS)] == [f"{job}.md" for job in JOBS]
    pages = {path.name for path in bundled("docs").glob("*.md")} - FOR_DEVELOPERS
    assert sorted(["contents.md", *listed]) == sorted(pages)


def test_help_opens_on_the_contents_and_its_list_follows_a_link(app):
    manual = Help(app.window)
    assert manual.page.toPlainText().startswith("Contents")
    app.key(manual.titles, Qt.Key.Key_Down)
    assert manual.page.toPlainText().startswith("Judge one marker")
    manual.page.anchorClicked.emit(QUrl("reader-study.md"))
    assert manual.titles.currentItem().text() == "Analyze a reader study"
    assert manual.page.toPlainText().startswith("Analyze a reader study")


def test_the_jobs_pictures_and_commands_fit_the_help_window(app):
    manual = Help(app.window)
    assert manual.width() < 1366
    for job in JOBS:
        manual.page.show_file(f"{job}.md")
        app.settle()
        # In some fonts, Qt's rounding takes a table one pixel into the margin.
        assert manual.page.horizontalScrollBar().maximum() <= 1, job
