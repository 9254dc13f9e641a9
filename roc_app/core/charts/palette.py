"""Each role's colours, and the line styles.

The colours of a role stay apart for colour-blind readers, and all of them stand out from the paper:
tests/core/test_palette.py measures both. The first three for scores are Okabe and Ito's.
"""

from dataclasses import dataclass

from roc_app.core.charts.description import Ink, Line, Role, Series, SeriesDash

# Lengths on and off, in line widths. The last is for reference lines.
DASHES: tuple[tuple[float, ...], ...] = ((), (4, 1.6), (1, 1.4), (5, 1.5, 1, 1.5), (8, 2), (3, 3))
DOTTED = 2
REFERENCE_DASH = len(DASHES) - 1


@dataclass(frozen=True, kw_only=True)
class Palette:
    scores: tuple[str, ...]
    groups: tuple[str, ...]
    # After the first two, sensitivity and specificity, which have the colours of their classes.
    other_measures: tuple[str, ...]
    positive: str
    negative: str
    text: str
    muted: str
    accent: str
    paper: str
    # Greys are too alike to tell series apart by themselves.
    is_grey: bool = False

    def colours_of(self, role: Role) -> tuple[str, ...]:
        match role:
            case Role.SCORE:
                return self.scores
            case Role.GROUP:
                return self.groups
            case Role.MEASURE:
                return (self.positive, self.negative, *self.other_measures)

    def colour(self, ink: Ink) -> str:
        if isinstance(ink, Series):
            colours = self.colours_of(ink.role)
            return colours[ink.number % len(colours)]
        return str(getattr(self, ink))

    def dashes(self, line: Line) -> tuple[float, ...]:
        """Empty for a solid line."""
        if not isinstance(line.dash, SeriesDash):
            return DASHES[line.dash]
        return DASHES[(self._dash_of(line.ink) + line.dash.step) % len(DASHES)]

    def _dash_of(self, ink: Ink) -> int:
        """Solid, until the colours have run out and start again."""
        if not isinstance(ink, Series):
            return 0
        series_per_dash = 1 if self.is_grey else len(self.colours_of(ink.role))
        return ink.number // series_per_dash % REFERENCE_DASH


def _listed(colours: str) -> tuple[str, ...]:
    return tuple(colours.split())


LIGHT = Palette(
    scores=_listed(
        "#0072b2 #d55e00 #009e73 #ae84ba #4224a2 #782a00 #2a96fc #2a2436 #90664e #00545a"
    ),
    groups=_listed("#7a3fc0 #8a9c00 #de6cae #007272 #0c3078 #7e5400 #8a84fc #6c0636"),
    other_measures=_listed("#b88808 #5060e0 #502060 #086010"),
    positive="#ba1242",
    negative="#74979c",
    text="#1c2430",
    muted="#66717f",
    accent="#0072b2",
    paper="#ffffff",
)
DARK = Palette(
    scores=_listed(
        "#56b4e9 #ff8f45 #30dea2 #cc8aa8 #7e6cf0 #ae6612 #90e4fc #fcfcde #f6d800 #008472"
    ),
    groups=_listed("#ae8afc #a8cc00 #e45aa8 #60cccc #2472e4 #ba9654 #e4defc #fcd890"),
    other_measures=_listed("#e8b830 #7898f8 #e8b8f0 #b0f0a0"),
    positive="#ea4e4e",
    negative="#74949f",
    text="#e6e9ee",
    muted="#9aa5b3",
    accent="#56b4e9",
    paper="#1c2026",
)
GREY = Palette(
    scores=_listed("#000000 #555555 #888888"),
    groups=_listed("#111111 #444444 #777777"),
    other_measures=_listed("#606060"),
    positive="#2b2b2b",
    negative="#949494",
    text="#000000",
    muted="#707070",
    accent="#000000",
    paper="#ffffff",
    is_grey=True,
)
