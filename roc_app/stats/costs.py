"""What each result of a decision costs, and so what a cutoff costs."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from roc_app.errors import InputError
from roc_app.stats.counts import CELLS, Counts, as_typed, parse_number

# Sums over many people must stay far inside a float's range.
LARGEST = 1e15


@dataclass(frozen=True, kw_only=True)
class Costs:
    """A benefit is a negative cost. `str(costs)` is the text that `parse_costs` reads."""

    tp: float = 0
    fp: float = 0
    fn: float = 0
    tn: float = 0
    # Such as "€" or "hours".
    unit: str = ""
    # The user said only how many false alarms one miss is worth.
    is_ratio: bool = False

    def __post_init__(self) -> None:
        if not all(math.isfinite(cost) and abs(cost) <= LARGEST for cost in self.by_cell.values()):
            raise InputError(f"A cost or a benefit is a number of at most {LARGEST:g}.")
        if not (self.fn > self.tp and self.fp > self.tn):
            raise InputError(
                "Each error must cost more than the right call: a miss more than a case found "
                "(fn > tp), and a false positive more than a true negative (fp > tn)."
            )

    @classmethod
    def of_ratio(cls, false_alarms_per_miss: float) -> "Costs":
        if not 1e-9 <= false_alarms_per_miss <= 1e9:
            raise InputError("The cost of a miss, in false positives, must be above zero.")
        return cls(fp=1, fn=false_alarms_per_miss, is_ratio=True)

    @property
    def by_cell(self) -> dict[str, float]:
        return {cell: getattr(self, cell) for cell in CELLS}

    @property
    def ratio(self) -> Fraction:
        """How many false alarms one miss is worth. This alone decides the cheapest cutoff."""
        tp, fp, fn, tn = map(as_typed, self.by_cell.values())
        return (fn - tp) / (fp - tn)

    @property
    def has_benefit(self) -> bool:
        return min(self.by_cell.values()) < 0

    def per_case(self, counts: Counts) -> Any:
        """The mean cost over everyone in the table."""
        costs = (cost * getattr(counts, cell) for cell, cost in self.by_cell.items())
        return sum(costs) / counts.total

    def result_per_case(self, counts: Counts) -> Any:
        """As it is shown: a profit where some result is a benefit, and otherwise a cost."""
        return 0.0 - self.per_case(counts) if self.has_benefit else self.per_case(counts)

    def saving_over_none(self, counts: Counts) -> Any:
        """Per case, against flagging nobody."""
        return (counts.tp * (self.fn - self.tp) - counts.fp * (self.fp - self.tn)) / counts.total

    def saving_over_all(self, counts: Counts) -> Any:
        """Per case, against flagging everybody."""
        return (counts.tn * (self.fp - self.tn) - counts.fn * (self.fn - self.tp)) / counts.total

    def __str__(self) -> str:
        if self.is_ratio:
            return f"{self.fn:.15g}"
        return ",".join(f"{cell}:{cost:.15g}" for cell, cost in self.by_cell.items())


def parse_costs(text: str) -> Costs:
    """Read `5` or `fn:10,fp:1,tp:-2`. Raises ValueError for text that is neither."""
    if ":" not in text:
        return Costs.of_ratio(parse_number(text))
    given = dict(part.split(":") for part in text.lower().replace(" ", "").split(","))
    if given.keys() - CELLS:
        raise InputError(f"A cost matrix has the cells {', '.join(CELLS)}.")
    tp, fp, fn, tn = (float(given.get(cell, 0)) for cell in CELLS)
    return Costs(tp=tp, fp=fp, fn=fn, tn=tn)
