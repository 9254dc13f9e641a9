"""A number with its uncertainty."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Self, SupportsFloat


class Status(Enum):
    """Whether the resampling that an estimate needs has run."""

    DONE = "done"
    WAITING = "waiting"
    ON_REQUEST = "on request"
    STOPPED = "stopped"
    OFF = "off"


@dataclass(frozen=True)
class Estimate:
    """What is undefined is None, and `reason` says why."""

    value: float | None
    low: float | None = None
    high: float | None = None
    se: float | None = None
    p: float | None = None
    reason: str = ""
    # A key for how the interval was formed, such as "logit", "wald" or "score" for an AUC.
    method: str = ""
    status: Status = Status.DONE

    @classmethod
    def of(cls, *numbers: SupportsFloat, reason: str = "", method: str = "") -> Self:
        """From value, low, high, se and p as arrays hold them, with NaN for undefined."""
        value, low, high, se, p = [defined(n) for n in numbers] + [None] * (5 - len(numbers))
        if value is None or low is None or high is None:
            return cls(value, se=se, p=p, reason=reason)
        return cls(value, low, high, se, p, method=method)


def defined(number: SupportsFloat) -> float | None:
    return float(number) if math.isfinite(number) else None
