"""Every number in the printed text, the report and the figures stands under its right label."""

import re

import pytest

from tests.outputs import cases
from tests.outputs.oracle.expected import expected
from tests.outputs.proofreading import Proofreader
from tests.outputs.reading import read_figure, read_terminal, read_word

each_case = pytest.mark.parametrize("name", cases.CASES)


def assert_right(name, blocks):
    reader = Proofreader(expected(name))
    faults = reader.read(blocks)
    assert not faults, "\n".join(faults)
    assert reader.numbers_checked > 10


@each_case
def test_printed_text(name):
    output, errors = cases.analyze(name)
    assert_right(name, read_terminal(output))
    assert Proofreader(expected(name)).read(errors.splitlines(), development=True) == []


@each_case
def test_report(name):
    assert_right(name, read_word(cases.save(name, "docx", "--section=all")))


@each_case
def test_short_report(name):
    assert_right(name, read_word(cases.save(name, "docx")))


@each_case
def test_figure(name):
    texts = read_figure(cases.save_figure(name))
    # The axes are for the tests of pixels.
    *drawn, caption = (text for text in texts if " | " not in text)
    assert_right(name, [*(line for text in drawn for line in one_figure_each(text)), caption])


def one_figure_each(entry):
    """A shared legend's "(A) name: AUC …; AP …", as "name: AUC …" and "name: AP …"."""
    first, *others = re.sub(r"^\([A-Z]\) ", "", entry).split("; ")
    name = first.rpartition(": ")[0]
    return [first, *(f"{name}: {figure}" for figure in others)]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Test positive  34                  15", "Test positive  34                  22"),
        ("PPV (precision)    ", "NPV                "),
        ("troponin − egfr  146", "egfr − troponin  146"),
        ("0.827, 0.767", "0.767, 0.827"),
        ("(47.6 to 72.4)", "(47.6 to 72.5)"),
        ("when egfr ≤ 61", "when egfr ≥ 61"),
        ("when egfr ≤ 61", "when egfr ≤ 62"),
        ("Header in row 1.", "Header in row 1. Also 7."),
    ],
)
def test_a_wrong_label_or_digit_would_be_noticed(right, wrong):
    output, _ = cases.analyze("several")
    assert right in output
    assert Proofreader(expected("several")).read(read_terminal(output.replace(right, wrong)))
