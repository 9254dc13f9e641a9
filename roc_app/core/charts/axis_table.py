"""A small table under a chart's x axis, with a column at each tick: numbers at risk, say."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roc_app.core.charts.description import Ink

# The width of a text as it will be drawn.
Measure = Callable[[str], float]
# The least space between two texts in a row is as wide as this.
GAP = "00"


@dataclass(frozen=True)
class AxisRow:
    name: str
    ink: "Ink"
    # One for each tick.
    cells: tuple[str, ...]


@dataclass(frozen=True)
class AxisTable:
    """The ticks must be evenly spaced. Names end left of the axis, and cells are centred."""

    heading: str
    rows: tuple[AxisRow, ...]

    @property
    def lines(self) -> int:
        return 1 + len(self.rows)

    @property
    def texts(self) -> list[str]:
        return [self.heading, *(text for row in self.rows for text in (row.name, *row.cells))]

    def reach_left(self, measure: Measure) -> float:
        """How far left of the axis the names begin."""
        names = max(measure(row.name) for row in self.rows)
        return names + measure(GAP) + self._column_width(0, measure) / 2

    def reach_right(self, measure: Measure) -> float:
        """How far the last column may stick out past the axis."""
        return self._column_width(-1, measure) / 2

    def step(self, between_ticks: float, measure: Measure) -> int:
        """With a column at every so many ticks, none touches the next."""
        widest = max(measure(cell) for row in self.rows for cell in row.cells)
        return max(1, math.ceil((widest + measure(GAP) / 2) / between_ticks))

    def _column_width(self, column: int, measure: Measure) -> float:
        return max(measure(row.cells[column]) for row in self.rows)
