"""Other ways to spell a number, each rewritten to the plain way: 2.9x10^7 becomes 2.9e7."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from roc_app.data.pieces import distinct, in_one_piece

# Not NFKC, which would turn the footnote in "5.2¹" into a digit.
_TYPOGRAPHY = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–‐‑\u00a0\u2009\u202f\u3000’≤≥⩽⩾", "----    '<><>"
)
_TYPOGRAPHIC = f"[{''.join(map(chr, _TYPOGRAPHY))}]"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")

# The patterns are written for both Arrow's and Python's regular expressions.
_FLOAT = r"[+-]?(?:\d+\.?\d*|\.\d+|inf)(?:e[+-]?\d+)?"
_WRAPPER = r"tensor|array|decimal|(?:np|numpy|torch|tf)\.\w+"
_LESS, _MORE = "(?:less|lower|fewer) than", "(?:greater|higher|more) than"
# The only words that may stand before a number.
LEADING_WORDS = rf"(?:{_WRAPPER})\(|{_LESS}|{_MORE}"
_SIGNS = "[*!†↑↓⬆⬇▲▼]+"
# Each is (what such a cell holds, which is quick to look for; its pattern; the plain spelling).
_REWRITES = (
    (r"\(", rf"(?i)^(?:{_WRAPPER})\(\[* *({_FLOAT}) *\]*(?:, *[a-z_]+=.*)?\)$", r"\1"),
    (r"\[", rf"(?i)^\[+ *({_FLOAT}) *\]+$", r"\1"),
    ("(?i)than", rf"(?i)^{_LESS}(?: or equal to)? *", "<"),
    ("(?i)than", rf"(?i)^{_MORE}(?: or equal to)? *", ">"),
    # A lab's flags. A bare H or L after the number may be a unit, which the whole column decides.
    (r"[)\]]", rf"(?i) *[(\[](?:hh?|ll?|hi|lo|high|low|a|{_SIGNS})[)\]]$", ""),
    (_SIGNS, rf"^[↑↓⬆⬇▲▼]+ *| *{_SIGNS}$", ""),
    (" [HhLl]", r"(?i)(\d|%|/\S+) +(?:high|low)$", r"\1"),
    (" [HL]", r"(%|/\S+) +(?:HH?|LL?)$", r"\1"),
)
_ANY_HINT = r"(?i)[(\[*!†↑↓⬆⬇▲▼^⁰¹²³⁴⁵⁶⁷⁸⁹]|than| [hl]|10e"
# A power that a slash follows is part of a unit, as in 5.2 x10^9/L.
_POWER = (
    r"^(?P<limit>[<>]?=? ?)(?:(?P<factor>[+-]?[\d.,]*\d) ?[xX×*·⋅] ?)?10"
    r"(?:(?:\^|\*\*) ?\(?(?P<typed>[+-]?\d{1,3})\)?|(?P<raised>[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}))"
    r"(?P<unit>(?: [^/]\S*(?: \S+)?)?)$"
)
_POWER_WITH_E = r"(\d ?[xX×*·⋅] ?10)[eE]([+-]?\d)", r"\1^\2"


def plain_text(text: str) -> str:
    """One cell, where only its form matters. A power of ten loses its exponent."""
    if not text.isascii():
        text = text.translate(_TYPOGRAPHY)
    if re.search(_ANY_HINT, text):
        for _, pattern, plain in _REWRITES:
            text = re.sub(pattern, plain, text)
        text = re.sub(_POWER, r"\g<limit>1", text)
    return text


def plain_texts(texts: Any) -> Any:
    texts = pc.utf8_trim_whitespace(_without_typography(in_one_piece(texts)))
    may_differ = _matching(texts, _ANY_HINT)
    cells = texts.filter(may_differ)
    if not len(cells):
        return texts
    for hint, pattern, plain in _REWRITES:
        if pc.any(_matching(cells, hint)).as_py():
            cells = pc.replace_substring_regex(cells, pattern, plain)
    return pc.replace_with_mask(texts, may_differ, _without_powers(cells))


def _matching(texts: Any, pattern: str) -> Any:
    return pc.match_substring_regex(texts, pattern).fill_null(False)


def _translated(texts: Any, table: dict[int, int]) -> Any:
    different, chosen = distinct(texts)
    translated = [text.translate(table) for text in different.to_pylist()]
    return pa.array(translated, texts.type).take(chosen)


def _without_typography(texts: Any) -> Any:
    if pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        return texts
    typographic = _matching(texts, _TYPOGRAPHIC)
    plain = _translated(texts.filter(typographic), _TYPOGRAPHY)
    return pc.replace_with_mask(texts, typographic, plain)


def _without_powers(texts: Any) -> Any:
    if not pc.any(_matching(texts, "10[eE^*⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]")).as_py():
        return texts
    parts = pc.extract_regex(pc.replace_substring_regex(texts, *_POWER_WITH_E), _POWER)
    is_power = parts.is_valid()
    limit, factor, typed, raised, unit = parts.filter(is_power).flatten()

    def joined(*pieces: Any) -> Any:
        return pc.binary_join_element_wise(*pieces, pa.scalar("", texts.type))

    exponent = joined(typed, _translated(raised, _SUPERSCRIPTS))
    if len(pc.unique(exponent)) == 1 and pc.all(pc.not_equal(unit, "")).as_py():
        # The same power before every unit is part of that unit: 5.2 x10^3 cells/µL.
        return texts
    factor = pc.if_else(pc.equal(factor, ""), pa.scalar("1", texts.type), factor)
    plain = joined(limit, factor, pa.scalar("e", texts.type), exponent, unit)
    return pc.replace_with_mask(texts, is_power, plain)
