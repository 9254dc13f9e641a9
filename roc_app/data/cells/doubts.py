"""Questions about cells that may not be what they seem: words among numbers, and codes."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from roc_app.arrays import Floats, has_fractions
from roc_app.data.cells.meanings import Meaning, Meanings, in_column
from roc_app.data.table import Column
from roc_app.data.words import count_of, fold, is_dash, is_missing, level_key, number_text, quoted
from roc_app.errors import Answer, Question

# Words that do not repeat are strays, while they fill less than this share of the rows.
NOTABLE_SHARE = 0.05
# How many codes may lie together at one end, as 997, 998 and 999 do.
MAX_CODES = 3
# How far from the other values a code lies, as a multiple of their range. One large value is usual
# in a skewed marker, but the very same one again is not.
LONE_GAP = 2
REPEATED_GAP = 0.5
SAMPLE_ROWS = 200
_CODE = re.compile(r"-1|-?([789]|9+[789]|77+|88+|99+\.9+)")
_SAYS_MISSING = re.compile(
    r"(missing|unknown|refus|declined|no (answer|response)|(do ?n[o']t|does not) know|dk\b"
    r"|not (known|done|applicable|asked|answered|assessed|measured|recorded|stated|tested)"
    r"|fehlend|unbekannt|keine angabe|manquant|inconnu|perdido|desconocido|no sabe|onbekend)"
)
_BUTTONS = {
    Meaning.BELOW: "Below every number",
    Meaning.ABOVE: "Above every number",
    Meaning.MISSING: "Missing",
    Meaning.KEEP: "A real value",
}


class CellQuestion(Question):
    """What does this cell mean? Each answer holds for its column alone."""

    def __init__(
        self,
        message: str,
        column: Column,
        cell: str,
        readings: Sequence[Meaning],
        others: Sequence[Answer] = (),
    ) -> None:
        answers = [
            Answer(_BUTTONS[meaning], ((meaning.value, in_column(column.name, cell)),))
            for meaning in readings
        ]
        super().__init__(message, [*answers, *others], choice="missing")
        self._cell = cell
        self._readings = readings

    def for_many_columns(self) -> Question:
        """With answers that spare the user the same question about each column."""
        answers = [
            Answer(f"{_BUTTONS[meaning]}, in every column", ((meaning.value, self._cell),))
            for meaning in self._readings
        ]
        return Question(str(self), [*self.answers, *answers], choice=self.choice)


def ask_about_words(
    column: Column, words: Counter[str], values: Floats, as_grades: Callable[[], Sequence[Answer]]
) -> None:
    """Leaving out results that lie past an assay's range would bias everything."""
    rows_with: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for word, count in words.most_common():
        rows_with[spellings.setdefault(level_key(word), word)] += count
    word, count = rows_with.most_common(1)[0]
    filled = words.total() + np.count_nonzero(~np.isnan(values))
    if count == 1 and words.total() < NOTABLE_SHARE * filled:
        return
    readings = [Meaning.BELOW, Meaning.ABOVE, Meaning.MISSING]
    if is_dash(word):
        readings = [Meaning.MISSING, Meaning.BELOW, Meaning.ABOVE]
    others = list(as_grades())
    if len(rows_with) > 1:
        others.append(Answer.of(f"Leave out all {len(rows_with):,} words", as_is=column.name))
    message = (
        f"“{column.name}” holds {quoted([word])} in {count_of(count, 'row')} among its numbers: "
        "is that a result too low or too high to measure, or a missing one?"
    )
    raise CellQuestion(message, column, word, readings, others)


def ask_about_labels(column: Column, meanings: Meanings, holds: Callable[[str], bool]) -> None:
    """A file may label a code as missing, and yet not declare it so."""
    for code, label in column.labels.items():
        if _says_missing(label) and level_key(code) not in meanings and holds(code):
            message = (
                f"In “{column.name}”, {code} is labelled {quoted([label])}: is it a code for "
                "missing, or a real value?"
            )
            raise CellQuestion(message, column, code, [Meaning.MISSING, Meaning.KEEP])


def _says_missing(label: str) -> bool:
    if not fold(label) or is_dash(label):
        return False
    return is_missing(label) or bool(_SAYS_MISSING.match(level_key(label)))


def ask_about_codes(column: Column, values: Floats, meanings: Meanings) -> None:
    """A usual code for missing at either end of the values, apart from the rest."""
    for extreme in (np.fmin, np.fmax):
        for code in _codes_at_end(values, extreme):
            text = number_text(code)
            if text not in meanings:
                rows = count_of(int(np.count_nonzero(values == code)), "row")
                message = (
                    f"“{column.name}” holds {text} in {rows}, apart from its other values: is it "
                    "a code for missing, or a real value?"
                )
                raise CellQuestion(message, column, text, [Meaning.MISSING, Meaning.KEEP])


def _codes_at_end(values: Floats, extreme: np.ufunc) -> list[float]:
    codes: list[float] = []
    rest = values
    while len(codes) < MAX_CODES:
        end = float(extreme.reduce(rest, initial=np.nan))
        if math.isinf(end):
            rest = rest[np.isfinite(rest)]
            continue
        is_outward = (end < 0) == (extreme is np.fmin)
        if not (is_outward and _CODE.fullmatch(number_text(end))):
            break
        if _is_reached(end, rest[:SAMPLE_ROWS]):
            break
        codes.append(end)
        is_code = rest == end
        rest = rest[~is_code & np.isfinite(rest)]
        if len(rest) and _stands_apart(end, int(np.count_nonzero(is_code)), rest):
            return codes
    return []


def _is_reached(code: float, sample: Floats) -> bool:
    """Whether a few rows already show plain values close to it, which spares a look at all."""
    plain: list[float] = [
        v for v in sample.tolist() if math.isfinite(v) and not _CODE.fullmatch(number_text(v))
    ]
    if not plain or code < 10:
        return False
    return code - max(plain) <= REPEATED_GAP * (max(plain) - min(plain))


def _stands_apart(code: float, rows: int, rest: Floats) -> bool:
    low, high = float(rest.min()), float(rest.max())
    if low == high:
        # With two values, the column is a yes/no.
        return False
    if code < 0 <= low:
        is_signed_rating = code == -1 and high <= 2 and low == 0 and not has_fractions(rest)
        return not is_signed_rating
    gap = low - code if code < 0 else code - high
    if abs(code) < 10:
        return code != -1 and _is_past_rating(code, gap, rest)
    return gap > (high - low) * (LONE_GAP if rows == 1 else REPEATED_GAP)


def _is_past_rating(code: float, gap: float, rest: Floats) -> bool:
    """Whether the rest are the grades of a short scale, which stops well before the code."""
    if gap < 2 or np.ptp(rest) > 10 or has_fractions(rest):
        return False
    rows_by_grade = np.bincount((rest - rest.min()).astype(np.intp))
    is_rating = rows_by_grade.all() and rows_by_grade.max() > 1
    # A count thins out towards its end, so there a step or two that nobody has is no surprise.
    thins_out = rows_by_grade[-1] <= max(1, NOTABLE_SHARE * len(rest))
    if gap == 2:
        # Grades that start high, as Gleason's do, are the middle of a longer scale.
        return bool(is_rating and not thins_out and rest.min() <= 1)
    may_be_count = rest.min() == 0 and thins_out and code in (7, 8)
    return bool(is_rating and not may_be_count)
