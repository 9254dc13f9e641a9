"""Every word and number that the command line gives, against its saved copy."""

import re

import pytest

from tests.outputs import cases
from tests.outputs.leading import block_heading
from tests.outputs.reading import Table, read_figure, read_pdf_pages, read_word, read_workbook
from tests.outputs.snapshot import assert_snapshot, blocks_as_text, json_as_text

each_case = pytest.mark.parametrize("name", cases.CASES)


@each_case
def test_printed_text(name):
    output, errors = cases.analyze(name)
    assert_snapshot(f"{name}/analyze.txt", f"{output}--- standard error ---\n{errors}")


@each_case
def test_json(name):
    assert_snapshot(f"{name}/analyze.json", json_as_text(cases.analyze_as_json(name)) + "\n")


@each_case
def test_report(name):
    assert_snapshot(
        f"{name}/report.txt", blocks_as_text(read_word(cases.save(name, "docx", "--section=all")))
    )


@each_case
def test_workbook(name):
    blocks = read_workbook(cases.save_workbook(name), formulas=True)
    assert_snapshot(f"{name}/workbook.txt", blocks_as_text(blocks))


@each_case
def test_figure(name):
    assert_snapshot(f"{name}/figure.txt", blocks_as_text(read_figure(cases.save_figure(name))))


def test_figure_with_every_choice_of_wording():
    options = "--axis-percent --axis-rates --label-cutoffs --title=Trial --name=troponin=hs-TnT"
    texts = read_figure(cases.save_figure("several", *options.split()))
    assert_snapshot("several/figure_reworded.txt", blocks_as_text(texts))


def without_spaces(text):
    return re.sub(r"\s", "", text)


@pytest.mark.parametrize("name", ["several", "model"])
def test_the_pdf_report_says_what_the_word_report_does(name):
    *blocks, footer = read_word(cases.save(name, "docx", "--section=all"))
    pages = read_pdf_pages(cases.save(name, "pdf", "--section=all"))
    unread = "".join(
        without_spaces(page).removesuffix(without_spaces(f"{footer} Page {number} of {len(pages)}"))
        for number, page in enumerate(pages, 1)
    )
    for block in blocks:
        if isinstance(block, Table):
            headings = without_spaces("".join(block.rows[0]))
            lines = [block_heading(row) or "".join(row) for row in block.rows]
        else:
            headings, lines = "", [block.removeprefix("# ").removeprefix("[picture]")]
        for line in map(without_spaces, lines):
            if not unread.startswith(line):
                # A table repeats its headings on a new page.
                unread = unread.removeprefix(headings)
            assert unread[: len(line)] == line
            unread = unread[len(line) :]
    assert unread == ""
