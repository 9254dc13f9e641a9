"""Ties each printed number to its label, and checks it against the oracle's value for that label.

A number that no pattern in `labels.py` explains is a fault too, so none goes unchecked.
"""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import zip_longest

from tests.outputs import labels, leading
from tests.outputs.oracle.values import AnyOf, Between, Cutoff, InScoreUnits, agrees
from tests.outputs.reading import Table
from tests.outputs.subjects import Subject

NUMBER = r"[−-]?\d+(?:,\d{3})*(?:\.\d+)?(?:e-\d+)?"
ESTIMATE = re.compile(
    rf"(?:= |(<) ?)?({NUMBER})(%?)(?: (?:\((?:\d+% CI )?|\| )({NUMBER}) to ({NUMBER})\)?)?"
)
SLOT = re.compile(r"\{([a-z][\w.]*%?)\}")


@cache
def _compile(pattern, score_names):
    """The regular expression, and what each of its named groups stands for."""
    slots = {}

    def group(slot):
        name = f"slot{len(slots)}"
        slots[name] = slot[1]
        special = {"score": "|".join(score_names), "sign": "[≥≤]"}
        return rf"(?P<{name}>{special.get(slot[1], ESTIMATE.pattern)})"

    return re.compile(SLOT.sub(group, pattern)), slots


def printed_number_agrees(expected, text, scale=1):
    number = Decimal(text.replace("−", "-").replace(",", ""))
    unit = 10.0 ** number.as_tuple().exponent
    return agrees(expected, float(number) / scale, rounded_to=unit / scale)


def _estimate_agrees(expected, text, in_percent):
    if isinstance(expected, AnyOf):
        return any(_estimate_agrees(choice, text, in_percent) for choice in expected.choices)
    is_below, value, percent_sign, low, high = ESTIMATE.fullmatch(text).groups()
    known = expected if isinstance(expected, dict) else {"value": expected}
    if is_below:
        smallest = known["value"].low if isinstance(expected, Between) else known["value"]
        return smallest < float(value)
    # A cutoff is in the score's own units, which may be percent.
    is_share = not isinstance(expected, Cutoff | InScoreUnits)
    scale = 100 if (percent_sign or in_percent) and is_share else 1
    printed = {"value": value, "low": low, "high": high}
    return all(
        printed_number_agrees(known.get(part), number, scale)
        for part, number in printed.items()
        if number
    )


@dataclass
class Proofreader:
    expected: dict

    def __post_init__(self):
        self.faults, self.numbers_checked = [], 0
        self.score_names = tuple(marker["name"] for marker in self.expected["markers"])

    def read(self, blocks, *, development=False):
        section = Subject(self.expected, development=development)
        for block, following in zip_longest(blocks, blocks[1:]):
            if isinstance(block, Table):
                self.read_table(block, section)
                if leading.is_leading(block.rows[0]):
                    # Its title lists the scores, which is not to speak of a pair.
                    section = replace(section, row={})
            else:
                # A report's title names every score, which is not a pair of them.
                is_heading = block.startswith("# ") and block is not blocks[0]
                if is_heading or isinstance(following, Table):
                    section = Subject(self.expected, section.score).after_reading(block)
                self.read_paragraph(block.removeprefix("# "), section)
        return self.faults

    def read_paragraph(self, text, subject):
        for sentence in re.split(r"(?<=\.) (?=[A-Z])|\n", text):
            subject = replace(subject, corrected=False).after_reading(sentence)
            label, _, rest = sentence.partition(" | ")
            if not self._read_cell(rest, [label], subject):
                self._read_phrases(self._read_lists(sentence, subject), subject)

    def _read_lists(self, sentence, subject):
        """Checks "… was 0.8 for age and 0.7 for CRP", and gives the sentence without that list."""
        for opening, (slot, p_slot) in labels.LISTS.items():
            for kind, place in labels.PLACES.items():
                item = rf"(?P<number>{ESTIMATE.pattern}) {place}"
                items = rf"(?:{re.sub(r'[(][?]P<[a-z]+>', '(?:', item)}(?:, (?!with)| and )?)+"
                whole = rf"(?:{opening}) was (?P<items>{items})(?:, with p (?P<p>[=<] [\d.]+\d))?"
                if (found := re.search(whole, sentence)) is None:
                    continue
                for each in re.finditer(item, found["items"]):
                    named = subject.of_item(kind, each["name"], slot)
                    self._check(each, {"number": slot}, named, sentence)
                    if kind == "zones":
                        self._check(each, {"share": "share"}, named, sentence)
                self._check(found, {"p": p_slot}, replace(subject, row={}), sentence)
                sentence = sentence[: found.start("items")] + sentence[found.end() :]
        return sentence

    def read_table(self, table, subject):
        headings, *rows = [[str(cell) for cell in row] for row in table.rows]
        rows = [[leading.on_one_line(cell) for cell in row] for row in rows]
        if headings[0] in labels.NO_RESULTS:
            return
        if leading.is_leading(headings):
            for text, label, of_cell in leading.each_cell(headings, rows, subject):
                if not self._read_cell(text, [label], of_cell):
                    self._read_phrases(text, of_cell)
            return
        for heading in headings:
            self._read_phrases(heading, subject.after_reading(heading))
        for row in rows:
            of_row = subject.of_row(labels.ROW_SUBJECTS.get(headings[0]), row[0])
            for heading, cell in zip(headings, row, strict=True):
                of_cell = of_row.after_reading(heading)
                keys = [f"{row[0]} × {heading}", heading, row[0]]
                if heading == headings[0] and "range" in of_row.row:
                    # The zone was found by these very digits.
                    continue
                if not self._read_cell(cell, keys, of_cell):
                    self._read_phrases(cell, of_cell)

    def read_row(self, cells, facts):
        """Cells by their headings, in a row whose values are given."""
        subject = Subject(self.expected, row=facts)
        for heading, cell in cells.items():
            if not self._read_cell(cell, [heading], subject):
                self._read_phrases(cell, subject)

    def _read_cell(self, text, keys, subject):
        for key in keys:
            for label, pattern in labels.CELLS.items():
                if re.fullmatch(label, key):
                    expression, slots = _compile(pattern, self.score_names)
                    if match := expression.fullmatch(text):
                        self._check(match, slots, subject, f"{keys[0]}: {text}")
                        return True
        return False

    def _read_phrases(self, text, subject):
        if not re.search(r"\d", text):
            return
        unexplained = {digit.start() for digit in re.finditer(r"\d", text)}
        for pattern in labels.PHRASES:
            expression, slots = _compile(pattern, self.score_names)
            for match in expression.finditer(text):
                self._check(match, slots, subject, text)
                unexplained -= set(range(*match.span()))
        for match in re.finditer("|".join(labels.CONSTANTS), text):
            unexplained -= set(range(*match.span()))
        if unexplained:
            self.faults.append(
                f"labels.py does not explain “{text[min(unexplained) :]}” in: {text}"
            )

    def _check(self, match, slots, subject, where):
        for group, slot in slots.items():
            printed = match[group]
            if printed is None:
                continue
            if slot == "score":
                subject = replace(subject, score=printed)
                continue
            expected = subject.value(slot.removesuffix("%"))
            if slot == "sign":
                is_right = printed == expected
            else:
                is_right = _estimate_agrees(expected, printed, slot.endswith("%"))
                self.numbers_checked += 3 if " to " in printed else 1
            if not is_right:
                self.faults.append(f"{slot} is {expected}, not {printed}, in: {where}")
