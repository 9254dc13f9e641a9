"""How wide a document's text is, and where its lines break. All lengths are in mm."""

import re
from collections.abc import Iterable
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontPath
from matplotlib.ft2font import LoadFlags

from roc_app.output.fonts import MATPLOTLIB, bold_file, fonts_for
from roc_app.output.page_style import MM_PER_POINT, TextStyle, cell_text

# So that a line still fits a column that was made exactly as wide.
_ROUNDING = 1e-6


class Ruler:
    """It adds up characters, which is quick enough for every cell of a long table."""

    def __init__(self, texts: Iterable[str]) -> None:
        with MATPLOTLIB:
            self.fonts = fonts_for(texts)
        # A long table repeats its words, and each is measured at several steps of its layout.
        self._ems = cache(self._add_up)
        self._em = cache(self._measure)

    def width(self, text: str, style: TextStyle) -> float:
        return self._ems(text, style.bold) * style.size * MM_PER_POINT

    def lines(self, text: str, style: TextStyle, room: float, taken: float = 0) -> list[str]:
        """Breaks at spaces, or within a word too long for a line. The first has `taken` less."""
        lines = []
        for paragraph in text.split("\n"):
            line = ""
            for word in re.findall(r"[^ ]+ *", cell_text(paragraph)):
                fits = self.width(word.rstrip(" "), style) <= room + _ROUNDING
                for piece in [word] if fits else word:
                    if line and taken + self.width(piece.rstrip(" "), style) > room + _ROUNDING:
                        lines.append(line.rstrip(" "))
                        line = ""
                        taken = 0
                    line += piece
                    taken += self.width(piece, style)
            lines.append(line.rstrip(" "))
            taken = 0
        return lines

    def _add_up(self, text: str, bold: bool) -> float:
        return sum(self._em(character, bold) for character in text)

    def _measure(self, character: str, bold: bool) -> float:
        with MATPLOTLIB:
            for entry in map(bold_file, self.fonts) if bold else self.fonts:
                font = font_manager.get_font(FontPath(entry.fname, entry.index))
                if font.get_char_index(ord(character)):
                    # At 1 point and 72 dpi an em is one pixel. The advance is in 65536ths of one.
                    font.set_size(1, 72)
                    glyph = font.load_char(ord(character), LoadFlags.NO_HINTING)
                    return glyph.linearHoriAdvance / 65536
        return 1
