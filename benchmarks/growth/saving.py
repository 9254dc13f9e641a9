"""Figures, reports and workbooks."""

from benchmarks.growth.case import Case

CASES: tuple[Case, ...] = ()
