"""The words for a follow-up: its unit of time, and its event."""

import re
from dataclasses import dataclass

from roc_app.data.words import number_text

_UNITS = {
    "hours": "hours?|hrs?",
    "days": "days?",
    "weeks": "weeks?|wks?",
    "months": "months?|mos?|mths?",
    "years": "years?|yrs?",
}


@dataclass(frozen=True)
class Timing:
    # The column of times, and its unit where it has one.
    column: str
    unit: str
    # As a sentence names it: "death".
    event: str

    def text(self, time: float) -> str:
        """Such as "5 years", or "time 5" where the unit is not known."""
        number = number_text(time)
        if not self.unit:
            return f"time {number}"
        is_singular = time == 1 and self.unit in _UNITS
        return f"{number} {self.unit.removesuffix('s') if is_singular else self.unit}"

    @property
    def axis_title(self) -> str:
        return f"Time ({self.unit or self.column})"

    def positive_name(self, horizon: float) -> str:
        return f"{self.event} by {self.text(horizon)}"

    def negative_name(self, horizon: float, is_event_free: bool) -> str:
        """`is_event_free` where those with a competing event are no controls."""
        if is_event_free:
            return f"event-free at {self.text(horizon)}"
        negation = "not" if self.event.casefold().endswith(("ed", "dead")) else "no"
        return f"{negation} {self.positive_name(horizon)}"


def unit_in(heading: str) -> str:
    """The unit of time that a column's name holds, as os_months and followUpDays do."""
    words = re.findall("[A-Z]?[a-z]+|[A-Z]+", heading)
    for unit, spellings in _UNITS.items():
        if any(re.fullmatch(spellings, word.lower()) for word in words):
            return unit
    return ""
