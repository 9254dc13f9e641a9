"""Fonts that can draw the user's text, and its size in them."""

import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, FontPath, FontProperties
from matplotlib.textpath import text_to_path

from roc_app.core.formats import elide

# matplotlib's settings are global, and its fonts are not safe to share between threads.
MATPLOTLIB = threading.RLock()
# Journals ask for the first two. The last comes with matplotlib, and has the mathematical signs.
PREFERRED = ("Arial", "Helvetica", "Liberation Sans")
BUNDLED = "DejaVu Sans"
# A word, with any comparison or interval that follows it.
_PHRASE = re.compile(r"\S+(?: [=≥≤<>−] \S+| \(\S+ to \S+)*\s*")


@cache
def _characters(file: str, index: int) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(FontPath(file, index)).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()


def fonts_for(texts: Iterable[str], first: tuple[str, ...] = PREFERRED) -> list[FontEntry]:
    """The usual fonts, then installed ones for any characters that those lack."""
    upright = sorted(
        (
            font
            for font in font_manager.fontManager.ttflist
            if font.style == "normal" and "Last Resort" not in font.name
        ),
        key=lambda font: (
            font.weight not in (400, "normal"),
            "Sans" not in font.name,
            len(font.name),
            font.name,
        ),
    )
    by_name = {font.name: font for font in reversed(upright)}
    chosen = [*[by_name[name] for name in first if name in by_name][:1], by_name[BUNDLED]]
    missing = {ord(character) for text in texts for character in text if character.isprintable()}
    for font in (*chosen, *upright):
        if not missing:
            break
        if covered := missing & _characters(font.fname, font.index):
            missing -= covered
            if font not in chosen:
                chosen.append(font)
    return chosen


def postscript_type(fonts: Iterable[FontEntry]) -> int:
    """Journals prefer Type 42, but a file is unreadable if that holds any font but TrueType."""
    return 42 if all(Path(font.fname).suffix.lower() == ".ttf" for font in fonts) else 3


def installed_families() -> list[str]:
    """Without those that matplotlib brings for its formulas."""
    bundled = Path(matplotlib.get_data_path())
    fonts = font_manager.fontManager.ttflist
    names = {
        font.name
        for font in fonts
        if font.style == "normal" and not Path(font.fname).is_relative_to(bundled)
    }
    return sorted(names | {BUNDLED, "DejaVu Serif"}, key=str.casefold)


def bold_file(font: FontEntry) -> FontEntry:
    """The family's bold font, or the font itself."""
    family = (
        f
        for f in font_manager.fontManager.ttflist
        if (f.name, f.style, f.stretch) == (font.name, font.style, font.stretch)
    )
    return next((member for member in family if member.weight in (700, "bold")), font)


@dataclass(frozen=True)
class Typeface:
    """Sizes are in points."""

    families: tuple[str, ...]
    size: float

    def width(self, text: str, *, bold: bool = False) -> float:
        return _width(self, text, "bold" if bold else "normal")

    def wrap(
        self, text: str, width: float, *, bold: bool = False, whole: bool = False
    ) -> list[str]:
        """Breaks at spaces, but not within "n = 20" or an estimate and its interval.

        What is too long for a line is broken all the same, unless it is to stay `whole`.
        """

        def fits(line: str) -> bool:
            return self.width(line.rstrip(), bold=bold) <= width

        if fits(text):
            return [text]
        pieces = _PHRASE.findall(text)
        for smaller in () if whole else (r"\S+\s*", "."):
            parted = ([one] if fits(one) else re.findall(smaller, one) for one in pieces)
            pieces = list(chain.from_iterable(parted))
        lines = [""]
        for piece in pieces:
            if lines[-1] and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
        return [line.strip() for line in lines]

    def shorten(self, text: str, width: float) -> str:
        most = min(len(text), 200)
        while most > 6 and self.width(elide(text, most)) > width:
            most -= 1 + most // 20
        return elide(text, max(most, 6))


@lru_cache(maxsize=4096)
def _width(face: Typeface, text: str, weight: str) -> float:
    font = FontProperties(family=list(face.families), weight=weight, size=face.size)
    return float(text_to_path.get_text_width_height_descent(text, font, False)[0])
