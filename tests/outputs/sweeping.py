"""What must not be found in any text that a person reads."""

import re

from roc_app.core import references
from tests.outputs.reading import Table

CLINICAL_TERMS = (
    r"sensitiv|specificit|\bsens\b|\bspec\b|\b[PN]PV|predictive value|2 ?[x×] ?2"
    r"|\btests? (positive|negative|[+−](?!\w))"
)
# Where a measure's tooltip gives all its names, and the menu's entry for the other terms.
DEFINITIONS = r"Known as [^.]+\.|Clinical \(sensitivity, PPV\)"
# A cited paper keeps its title in any terms.
WORKS = [work for work in vars(references).values() if isinstance(work, references.Reference)]
EXEMPT = re.compile("|".join([DEFINITIONS, *(re.escape(work.title) for work in WORKS)]))
OUR_OWN_WORDS = (
    r"\bflag|\bcleared\b|alarm|all-clear|(observed|cum\.) share|\bshare (of|who|flagged)"
    r"|(?<!optimism-)\bcorrected\b(?!\sfor)"
)
ODD_NUMBERS = "|".join(
    (
        r"\de[-−+]\d",
        r"(?<![\w)%’-])-\.?\d",
        r"\bp [=<] 0\.000",
        # An interval is "a to b", with no percent sign of its own.
        r"\([−\d.]+%? ?(–|-|,) ?[−\d.]+%?\)|\d% to [−\d.]+%?\)",
    )
)
RATE = r"[<>]?\d{1,3}\.\d%|(99\.9\d+|0\.0\d+)%"
AREA = r"−?[01]\.\d{3}|−?(0\.999\d+|0\.000\d+)"
# The pattern of a number, by the pattern of the label of its row or column.
FORMS = {
    r"(Optimism-corrected )?(sensitivity|specificity|recall|true negative rate)|1.{1,3}Specificity"
    r"|PPV.*|NPV|Precision|Neg.* precision|TNR|FPR|False positive rate|Accuracy|Balanced acc.*"
    r"|Proportion (test|predicted) positive": RATE,
    r"(Apparent )?AUC|Average precision|Youden’s J|Sens-\(1-Spec\)|TPR-FPR": AREA,
    r"p|p \((Holm|FDR)\)": r"<0\.001|[01]\.\d{3}|0\.0(49|50)\d",
}


def texts_of(blocks):
    for block in blocks:
        if isinstance(block, Table):
            yield from (cell for row in block.rows for cell in row if isinstance(cell, str))
        else:
            yield block


def found(pattern, blocks):
    """Each text that holds the pattern outside a definition or a cited title."""
    texts = {EXEMPT.sub("", " ".join(text.split())) for text in texts_of(blocks)}
    return sorted(text for text in texts if re.search(pattern, text, re.IGNORECASE))


def labelled_numbers(blocks):
    """Each table's numbers whose label says what they are, and whether they have its form."""
    for table in (block for block in blocks if isinstance(block, Table)):
        headings, *rows = table.rows
        for row in rows:
            for heading, cell in zip(headings[1:], row[1:], strict=False):
                if number := re.match(r"(?:\* )?([<>−-]?\d[\d.e−-]*%?)", cell):
                    yield from _judged(number[1], (heading.lstrip("▾▴ "), row[0]))


def _judged(number, labels):
    for label in labels:
        for kind, form in FORMS.items():
            if re.fullmatch(kind, label, re.IGNORECASE):
                yield label, number, bool(re.fullmatch(form, number))
                return


def assert_one_convention(blocks):
    # Under its value, in the main table, an interval has a dash for "to".
    texts = [re.sub(r"(\n\([−\d.,]+)–", r"\1 to ", text) for text in texts_of(blocks)]
    odd = found(ODD_NUMBERS, texts)
    assert not odd, odd
    numbers = list(labelled_numbers(blocks))
    assert numbers
    assert [(label, number) for label, number, is_right in numbers if not is_right] == []
