"""Colours that stay apart for colour-blind readers (after Okabe and Ito), and line styles."""

from dataclasses import dataclass

from roc_app.core.charts.description import Ink, Line, Series, SeriesDash

# Lengths on and off, in line widths. The last is for reference lines.
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 1.6), (1, 1.4), (5, 1.5, 1, 1.5), (8, 2), (3, 3))
DOTTED = 2
REFERENCE_DASH = len(DASHES) - 1


@dataclass(frozen=True)
class Palette:
    series: tuple[str, ...]
    text: str
    muted: str
    positive: str
    negative: str
    paper: str

    def colour(self, ink: Ink) -> str:
        if isinstance(ink, Series):
            return self.series[ink.number % len(self.series)]
        return str(getattr(self, ink))

    @property
    def accent(self) -> str:
        return self.series[0]

    def dashes(self, line: Line) -> tuple[float, ...]:
        """Empty for a solid line."""
        if not isinstance(line.dash, SeriesDash):
            return DASHES[line.dash]
        first = line.ink.number % REFERENCE_DASH if isinstance(line.ink, Series) else 0
        return DASHES[(first + line.dash.step) % len(DASHES)]


LIGHT = Palette(
    ("#0072b2", "#d55e00", "#009e73", "#b4559a", "#3c3c3c", "#b98300", "#3aa3dc"),
    text="#1c2430",
    muted="#66717f",
    positive="#d55e00",
    negative="#0072b2",
    paper="#ffffff",
)
DARK = Palette(
    ("#56b4e9", "#ff8f45", "#2fc99b", "#e59ac8", "#d5d5d5", "#f0d442", "#8f9dff"),
    text="#e6e9ee",
    muted="#9aa5b3",
    positive="#ff8f45",
    negative="#56b4e9",
    paper="#1c2026",
)
GREY = Palette(
    ("#000000", "#555555", "#888888"),
    text="#000000",
    muted="#707070",
    positive="#222222",
    negative="#8c8c8c",
    paper="#ffffff",
)
