"""Words as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

# A dash may also mean a negative result, or none found.
_DASHES = frozenset({"-", "--", "---", "–", "—", "−"})
MISSING = _DASHES | frozenset(
    {"", "na", "n/a", "n.a", "nan", "-nan", "null", "<na>", "missing", "\\n", "?", "k.a", "(null)"}
    | {"not available", "no data"}
)
# Stands in a cell whose formula has no stored result. It is spelled as an error, so it is no score.
UNCALCULATED = "#UNCALCULATED!"
_ERROR_CELL = re.compile(r"#(n/a|nv|[\w/ ]+[!?])|err:\d+|#+")
# Written for both Arrow's and Python's regular expressions.
BELOW_RANGE = r"(<|less than) ?l?l(od|oq|d|q)|< ?m?dl|b(lq|ql|dl|ld|loq|lod)|below .*(limit|lo[dq])"
ABOVE_RANGE = r"(>|greater than) ?u?lo?q|a(lq|ql|loq)|above .*(limit|loq)"
_BELOW_RANGE, _ABOVE_RANGE = re.compile(BELOW_RANGE), re.compile(ABOVE_RANGE)
_PLAIN_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d*)?(e[+-]?\d{1,2})?")

# Any other noun gets "that" and "which", which are never wrong by much.
_HUMANS = frozenset(
    {"person", "patient", "participant", "subject", "individual", "volunteer", "donor", "adult"}
    | {"woman", "man", "mother", "child", "infant", "student", "customer", "applicant", "borrower"}
)

# (negative, positive)
YES_NO = (
    ("0", "1"),
    ("-1", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("n", "y"),
    ("negative", "positive"),
    ("neg", "pos"),
    ("-", "+"),
    ("absent", "present"),
    ("control", "case"),
    ("controls", "cases"),
    ("normal", "abnormal"),
    ("benign", "malignant"),
    ("healthy", "diseased"),
    ("healthy", "disease"),
    ("healthy", "sick"),
    ("alive", "dead"),
    ("survived", "died"),
    ("nein", "ja"),
    ("falsch", "wahr"),
    ("negativ", "positiv"),
    ("gesund", "krank"),
    ("non", "oui"),
    ("faux", "vrai"),
    ("no", "sí"),
    ("no", "si"),
    ("não", "sim"),
    ("negativo", "positivo"),
    ("nee", "ja"),
    ("negatif", "pozitif"),
    ("hayir", "evet"),
)


def fold(text: str) -> str:
    """Without the differences of case, width, spacing and accents' encoding."""
    if text.isascii():
        return " ".join(text.lower().split())
    folded = unicodedata.normalize("NFKC", text).casefold()
    # Turkish pairs İ with i, and I with ı, so all four have to be one letter.
    return " ".join(folded.replace("i\u0307", "i").replace("ı", "i").split())


def upper_first(text: str) -> str:
    """For the app's own words. `wording.capital` is for those that may start with a name."""
    return text[:1].upper() + text[1:]


def level_key(text: str) -> str:
    """The same for `Yes`, `yes ` and `YES.`, and for `1`, `1.0` and `"1"`."""
    key = fold(text).replace("−", "-").replace("’", "'").strip("\"'").rstrip(".")
    if key in ("–", "—"):
        return "-"
    return number_text(float(key.replace(",", "."))) if _PLAIN_NUMBER.fullmatch(key) else key


def is_error(text: str) -> bool:
    return text.startswith(("#", "Err:")) and bool(_ERROR_CELL.fullmatch(fold(text)))


def is_dash(text: str) -> bool:
    return fold(text) in _DASHES


def is_missing(text: str) -> bool:
    return fold(text).rstrip(".") in MISSING or is_error(text.strip())


def worded_limit(text: str) -> float | None:
    """Where `<LOD` or `>ULOQ` ranks: past every measured value."""
    key = fold(text)
    if _BELOW_RANGE.fullmatch(key):
        return -math.inf
    if _ABOVE_RANGE.fullmatch(key):
        return math.inf
    return None


def yes_no_order(keys: Iterable[str]) -> tuple[str, str] | None:
    """The two keys as (negative, positive), where their meaning is plain."""
    found = set(keys)
    if len(found) != 2:
        return None
    short, long = sorted(found, key=len)
    if re.fullmatch(rf"(no|non|not|without)[ _-]?{re.escape(short)}", long):
        return long, short
    return next((pair for pair in YES_NO if set(pair) == found), None)


def mean_the_same(first: str, second: str) -> bool:
    """Whether both keys plainly mean negative, or both positive."""
    return any(first in side and second in side for side in zip(*YES_NO, strict=True))


def number_text(value: float) -> str:
    """The shortest text that reads back as the same float."""
    # Adding zero turns -0.0 into 0.0.
    return repr(float(value) + 0.0).removesuffix(".0")


def duration_text(duration: timedelta) -> str:
    """As a spreadsheet writes it, with hours that go on past 24: 26:30:00."""
    sign = "-" if duration < timedelta(0) else ""
    hours, rest = divmod(abs(duration), timedelta(hours=1))
    minutes, seconds = divmod(rest.seconds, 60)
    fraction = f".{rest.microseconds:06}".rstrip("0") if rest.microseconds else ""
    return f"{sign}{hours:02}:{minutes:02}:{seconds:02}{fraction}"


def quoted(texts: Iterable[str], most: int = 8) -> str:
    """A short list for a message."""
    items = list(texts)
    shown = [f"“{text if len(text) <= 60 else text[:59] + '…'}”" for text in items[:most]]
    return ", ".join(shown) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def in_a_row(parts: Sequence[str]) -> str:
    """As a sentence lists them: "a, b and c"."""
    if len(parts) < 2:
        return "".join(parts)
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def name_with_unit(name: str, unit: str) -> str:
    """The unit goes in brackets, unless the name holds it already as a word of its own."""
    if not unit or re.search(rf"(?<![^\W_]){re.escape(unit)}(?![^\W_])", name):
        return name
    return f"{name} ({unit})"


class Noun(NamedTuple):
    """What a study counts, such as a patient or a lesion."""

    one: str
    many: str

    def counted(self, count: int, adjective: str = "") -> str:
        words = (f"{count:,}", adjective, self.one if count == 1 else self.many)
        return " ".join(filter(None, words))

    @property
    def title(self) -> str:
        """The plural, to start a heading or a sentence."""
        return upper_first(self.many)

    @property
    def who(self) -> str:
        return "who" if self.is_human else "that"

    @property
    def whom(self) -> str:
        return "whom" if self.is_human else "which"

    @property
    def is_human(self) -> bool:
        return fold(self.one).rpartition(" ")[2] in _HUMANS


ROW = Noun("row", "rows")
PERSON = Noun("person", "people")


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
