"""Models, subgroups and the further results."""

from benchmarks.growth.case import Case

CASES: tuple[Case, ...] = ()
