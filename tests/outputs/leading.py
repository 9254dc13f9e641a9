"""The main table and the medians: whom each row is of, and which value each cell must be."""

import re
from dataclasses import replace

SIZES = "n (pos. / neg.)"
FIRST_HEADINGS = ("Score", "Test")


def is_leading(headings):
    """The window's Scores table starts alike, and so does that of the rows used."""
    return headings[0] in FIRST_HEADINGS and not str(headings[1]).startswith(("AUC (", "Used"))


def on_one_line(text):
    """A value over its interval, as the other tables write them."""
    return re.sub(r"\s\(([\d.,]+)–", r" (\1 to ", text).replace("\n(", " (")


def block_heading(row):
    """It runs across the table, which Word gives as the same text in every cell."""
    return row[0] if set(row[1:]) <= {"", row[0]} else None


def each_cell(headings, rows, subject):
    """Each cell's text, with the pattern or the heading that explains it, and its subject."""
    is_of_medians = len(headings) == 4 and headings[1] == SIZES and "AUC" not in headings
    block = ""
    for row in rows:
        if heading := block_heading(row):
            block = heading
            continue
        of_row = _subject(subject, block, name=row[0].rstrip(" *†‡§¶"))
        for position, (heading, text) in enumerate(zip(headings[1:], row[1:], strict=True), 1):
            if heading in ("n", SIZES):
                yield text, "Positive / negative", of_row
            elif is_of_medians:
                yield text, ("Median of positives", "Median of negatives")[position - 2], of_row
            elif heading == "p":
                yield text, "p (Holm)", _against_reference(of_row, block)
            elif heading == "Cutoff":
                yield text, "Cutoff with its sign", of_row
            else:
                # The oracle corrects a cutoff that a rule chose in these very people.
                is_corrected = bool(of_row.value("cutoff.corrected")) and not of_row.row
                yield text, heading, replace(of_row, corrected=is_corrected)


def _subject(subject, block, name):
    name = name.removesuffix(" (%)")
    subject = replace(subject, score=name, development=block.startswith("Development"), row={})
    return subject.of_row("groups", block.rpartition(" = ")[2]) if " = " in block else subject


def _against_reference(subject, block):
    expected = subject.expected
    if " = " in block:
        (contest,) = expected["comparisons_by_group"]
        (pair,) = (one for one in contest["groups"] if one["name"] == subject.row["name"])
        return replace(subject, row=pair)
    pairs = [] if subject.development else expected.get("validation_comparisons")
    # In every case, a score but the reference is in only one pair.
    pairs = (
        one for one in pairs or expected["comparisons"] if subject.score in (one["a"], one["b"])
    )
    return replace(subject, row=next(pairs))
