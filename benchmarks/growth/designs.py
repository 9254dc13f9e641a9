"""Study designs."""

from benchmarks.growth.case import Case

CASES: tuple[Case, ...] = ()
