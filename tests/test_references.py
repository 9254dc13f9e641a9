"""References print in Vancouver style, and the manual's agree with the app's."""

import re

from roc_app.core import references
from tests.outputs.sweeping import WORKS
from tests.test_docs import PAGES, page

NAME = r"[A-Z][A-Za-z-]+"
NAMES = rf"(?:{NAME}(?:, | and (?:van der )?))*{NAME}"
# As in "Rao and Wu 1988", "Newcombe's (2006)" and "`buderer` (1996)".
CITATION = re.compile(rf"(?:\b({NAMES})(?:'s)?|`([a-z-]+)`) \(?(19\d\d|20[0-2]\d)\b")


def test_an_article_a_question_and_a_book_are_in_vancouver_style():
    assert str(references.HOLM) == (
        "Holm S. A simple sequentially rejective multiple test procedure. "
        "Scand J Stat. 1979;6:65-70."
    )
    assert str(references.PUHR).endswith(
        "and predictions? Stat Med. 2017;36:2302-17. doi:10.1002/sim.7273"
    )
    assert "survival analysis. 2nd ed. Cham: Springer; 2015. doi:" in str(references.HARRELL_2015)


def test_every_record_is_whole():
    assert len({work.title for work in WORKS}) == len(WORKS)
    for work in WORKS:
        authors = work.authors.split(", ")
        assert authors[6:] == (["et al"] if "et al" in authors else []), work
        assert work.title
        assert re.fullmatch(r"(10\.\d{4}/\S+)?", work.doi), work


def test_the_manual_lists_the_records():
    listed = re.findall(r"^- (.*)", page("references.md"), re.M)
    assert listed == sorted(map(str, WORKS), key=str.lower)


def is_of(work, names, year):
    authors = work.authors.lower()
    is_by_all = all(name in authors for name in re.findall(r"[a-z]{3,}", names) if name != "and")
    return is_by_all and work.published.year == year


def test_the_manual_cites_only_works_in_the_list():
    cited = {
        ((names or method).lower(), int(year))
        for path in PAGES
        if path.name != "references.md"
        for names, method, year in CITATION.findall(" ".join(path.read_text("utf-8").split()))
    }
    cited -= {("stard", 2015)}
    assert {("rao and wu", 1988), ("newcombe", 2006), ("hanley-mcneil", 1982)} <= cited
    assert [each for each in cited if not any(is_of(work, *each) for work in WORKS)] == []


def test_only_the_list_gives_volumes_and_pages():
    with_pages = [path.name for path in PAGES if re.search(r"\d{4};\d+:", path.read_text("utf-8"))]
    assert with_pages == ["references.md"]
