"""A number with its uncertainty."""

import math
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self, SupportsFloat

CLASS_OF_ONE = "a class has only one row"
# The method of a value that rests on assumptions alone, and so has an interval of no width.
EXACTLY_KNOWN = "known"


class Status(Enum):
    """Whether the resampling that an estimate needs has run."""

    DONE = "done"
    WAITING = "waiting"
    ON_REQUEST = "on request"
    STOPPED = "stopped"
    OFF = "off"
    # The study design has no way to resample.
    REFUSED = "refused"


@dataclass(frozen=True, repr=False)
class Estimate:
    """What is undefined is None, and `reason` says why.

    `float(estimate)` and `f"{estimate:.3f}"` give the value.
    """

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
    def of(
        cls,
        value: SupportsFloat,
        low: SupportsFloat = math.nan,
        high: SupportsFloat = math.nan,
        se: SupportsFloat = math.nan,
        p: SupportsFloat = math.nan,
        *,
        reason: str = "",
        method: str = "",
    ) -> Self:
        """From numbers as arrays hold them, with NaN for undefined.

        It keeps the method if the value and its interval are defined, and otherwise the reason.
        """
        if math.isfinite(value) and math.isfinite(low) and math.isfinite(high):
            return cls(
                float(value), float(low), float(high), defined(se), defined(p), method=method
            )
        return cls(defined(value), se=defined(se), p=defined(p), reason=reason)

    def times(self, factor: float, plus: float = 0) -> Self:
        """On another scale."""
        ends = (
            (self.value, self.low, self.high) if factor > 0 else (self.value, self.high, self.low)
        )
        value, low, high = (None if end is None else end * factor + plus for end in ends)
        se = None if self.se is None else self.se * abs(factor)
        return replace(self, value=value, low=low, high=high, se=se)

    def __float__(self) -> float:
        if self.value is None:
            raise ValueError(f"The value is undefined: {self.reason}.")
        return float(self.value)

    def __format__(self, spec: str) -> str:
        if not spec:
            return repr(self)
        return "undefined" if self.value is None else format(self.value, spec)

    def __repr__(self) -> str:
        parts = [f"{self:.4g}"]
        for name, number in (("low", self.low), ("high", self.high), ("p", self.p)):
            if number is not None:
                parts.append(f"{name}={number:.4g}")
        if self.reason:
            parts.append(f"reason={self.reason!r}")
        return f"Estimate({', '.join(parts)})"


def defined(number: SupportsFloat) -> float | None:
    return float(number) if math.isfinite(number) else None
