"""An axis's ticks and title, fitted to its length. Lengths are in points."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from matplotlib.ticker import MaxNLocator, ScalarFormatter
from matplotlib.transforms import offset_copy

from roc_app.core.charts.description import Axis
from roc_app.output.fonts import Typeface
from roc_app.output.pens import Pens

GRID_COLOUR = "#dddddd"
# In ems.
LINE, BETWEEN_LABELS = 1.2, 0.4
MOST_TITLE_LINES = 4
Ticks = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class FittedAxis:
    axis: Axis
    pens: Pens
    length: float
    is_across: bool

    @property
    def _face(self) -> Typeface:
        return self.pens.face("tick_size")

    @cached_property
    def _title(self) -> list[str]:
        face = self.pens.face("axis_size")
        room = self.length + (2 if self.is_across else 1) * self.pens.spec.font_size
        return face.wrap(face.shorten(self.axis.label, 0.9 * MOST_TITLE_LINES * room), room)

    @cached_property
    def _locator(self) -> MaxNLocator:
        """For an axis with no ticks of its own."""
        most = int(min(max(self.length / self._face.size / 3, 2), 7))
        locators = [MaxNLocator(bins, steps=[1, 2, 5, 10]) for bins in range(most, 0, -1)]
        return next((one for one in locators if self._are_apart(self._ticks_of(one))), locators[-1])

    def _ticks_of(self, locator: MaxNLocator) -> Ticks:
        low, high = self.axis.padded
        places = [float(place) for place in locator.tick_values(low, high) if low <= place <= high]
        formatter: Any = ScalarFormatter()
        formatter.create_dummy_axis()
        formatter.axis.set_view_interval(low, high)
        return tuple(zip(places, formatter.format_ticks(places), strict=True))

    @cached_property
    def _is_staggered(self) -> bool:
        """Names that would touch take two lines in turn, as none can be guessed from the rest."""
        ticks = self.axis.ticks or ()
        return self.is_across and self.axis.has_names and not self._are_apart(ticks)

    @cached_property
    def _ticks(self) -> Ticks:
        ticks = self.axis.ticks
        if ticks is None:
            return self._ticks_of(self._locator)
        lines = 2 if self._is_staggered else 1
        step = 1
        while not all(self._are_apart(ticks[::step][line::lines]) for line in range(lines)):
            step += 1
        return ticks[::step]

    def _spans(self, ticks: Ticks) -> list[tuple[float, float]]:
        """Where each label begins and ends along the axis."""
        low, high = self.axis.padded
        spans = []
        for place, text in sorted(ticks):
            middle = (place - low) / (high - low) * self.length
            half = self._face.width(text) / 2 if self.is_across else 0.33 * self._face.size
            spans.append((middle - half, middle + half))
        return spans

    def _are_apart(self, ticks: Ticks) -> bool:
        gap = BETWEEN_LABELS * self._face.size
        return all(start - end >= gap for (_, end), (start, _) in pairwise(self._spans(ticks)))

    @property
    def depth(self) -> float:
        """What its ticks and title take beside the plot."""
        if self.is_across:
            labels = (2 if self._is_staggered else 1) * LINE * self._face.size
        else:
            labels = max((self._face.width(text) for _, text in self._ticks), default=0)
        title = len(self._title) * LINE * self.pens.spec.text_size("axis_size")
        # matplotlib's tick marks and gaps do not grow with the font.
        return 10 + labels + title

    @property
    def overhang(self) -> float:
        """How far its last label reaches past its end."""
        return max((end - self.length for _, end in self._spans(self._ticks)), default=0)

    def draw(self, drawn: Any, *, has_grid: bool) -> None:
        size = self.pens.spec.text_size("axis_size")
        drawn.set_label_text("\n".join(self._title), size=size, multialignment="center")
        drawn.set_tick_params(labelsize=self._face.size)
        if has_grid:
            drawn.grid(color=GRID_COLOUR, linewidth=0.5)
            # Under the areas, which are the lowest of the layers.
            drawn.set_zorder(-1)
        if self.axis.ticks is None:
            drawn.set_major_locator(self._locator)
            return
        drawn.set_ticks([place for place, _ in self._ticks], [text for _, text in self._ticks])
        if self._is_staggered:
            for label in drawn.get_majorticklabels()[1::2]:
                lower = offset_copy(
                    label.get_transform(), drawn.figure, y=-LINE * self._face.size, units="points"
                )
                label.set_transform(lower)
