"""How many a set of a table's rows stands for."""

from functools import cached_property

import numpy as np

from roc_app.arrays import Bools, Ints
from roc_app.core import wording
from roc_app.core.cohort import CASE, Cohort
from roc_app.core.designs.sampling import id_numbers
from roc_app.core.spec import Spec
from roc_app.core.steps.reshaping.cells import NO_ROW
from roc_app.data.words import Noun
from roc_app.features.flow.preparing import people_in_rows
from roc_app.features.flow.trail import size


class Counter:
    """Rows are positions in the cohort's table. No count is weighted."""

    def __init__(self, cohort: Cohort, spec: Spec) -> None:
        self.cohort = cohort
        self.spec = spec
        self.people = people_in_rows(cohort.table, spec.weight) if spec.weight else None

    @property
    def group_noun(self) -> Noun | None:
        """What several rows may belong to."""
        if self.spec.design.reader:
            return CASE
        has_clusters = self.cohort.design.clusters is not None
        return wording.cluster_noun(self.cohort) if has_clusters else None

    @property
    def unit(self) -> Noun | None:
        """Among clusters, a bare n would pass for a number of patients."""
        return self.cohort.row_noun if self.group_noun else None

    def count(self, rows: Ints) -> int:
        return len(rows) if self.people is None else int(self.people[rows].sum())

    def in_words(self, rows: Ints) -> str:
        """With the number of clusters or cases, where that of each row is known."""
        text = size(self.count(rows), self.unit)
        if self.group_noun is None or (self._groups[rows] == NO_ROW).any():
            return text
        link = "of" if self.spec.design.reader else wording.cluster_link(self.cohort)
        return f"{text} {link} {self.group_noun.counted(len(np.unique(self._groups[rows])))}"

    @cached_property
    def _groups(self) -> Ints:
        table, design = self.cohort.table, self.spec.design
        ids = id_numbers(table, str(design.cluster))
        if not design.strata:
            return ids
        # One id in two strata is two clusters.
        strata = id_numbers(table, design.strata)
        is_known = (ids != NO_ROW) & (strata != NO_ROW)
        return np.where(is_known, ids * (strata.max() + 1) + strata, NO_ROW)


def rows_of(cohort: Cohort) -> Ints:
    everyone: Bools = np.ones(len(cohort.positive), dtype=bool)
    return cohort.table_rows(everyone)
