"""File formats and steps."""

from benchmarks.growth.case import Case

CASES: tuple[Case, ...] = ()
