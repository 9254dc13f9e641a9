"""One score's rows in groups, at its cutoff or at its zones' edges, each with its follow-up."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roc_app.core import formats, wording
from roc_app.core.cache import Job
from roc_app.core.charts.description import LegendEntry
from roc_app.core.findings import Findings
from roc_app.core.marker import Marker
from roc_app.core.spec import Fixed
from roc_app.features.follow_up import censoring, timing_of
from roc_app.features.zones import THREE_ZONES
from roc_app.progress import Progress, unwatched
from roc_app.stats.curve import flags
from roc_app.stats.estimate import Estimate
from roc_app.stats.incidence import Incidence, LogRank, Median, log_rank
from roc_app.stats.terms import Terms

# Up to this many rows, the groups are followed within a frame of a drag.
MOST_ROWS_AT_ONCE = 20_000
# In characters. A longer range would take the plot's room, so a word stands for it.
LONGEST_SHORT_NAME = 14


@dataclass(frozen=True)
class Group:
    # From 0 for the riskiest scores. A group with nobody in it is left out, and keeps its number.
    number: int
    incidence: Incidence
    # By horizon, the earliest first.
    risks: dict[float, Estimate]
    median: Median


class Followed(NamedTuple):
    groups: list[Group]
    test: LogRank | None


class Split:
    def __init__(self, findings: Findings, index: int, *, by_zone: bool) -> None:
        self.findings = findings
        self.index = index
        self.by_zone = by_zone
        self.analysis = findings.analysis
        self.marker = findings.analysis.markers[index]
        self.design = censoring(self.marker.cohort.design)
        self.timing = timing_of(self.marker.cohort)
        self.has_competing = self.design.follow_up.has_competing

    @property
    def edges(self) -> tuple[float | None, ...]:
        """The strictest first. None flags nobody."""
        if not self.by_zone:
            return (self.analysis.cutoffs[self.index].value,)
        edges = set(self.analysis.zone_edges(self.index))
        return tuple(sorted(edges, reverse=not self.marker.curve.lower))

    def followed(self) -> Followed | None:
        """None until it has arrived."""
        marker = self.analysis.original.markers[self.index]
        horizons = tuple(sorted(set(self.analysis.spec.design.horizons)))
        # `by_zone` keeps the two splits of a score apart, so that neither supersedes the other.
        inputs = (marker, self.by_zone, horizons, self.edges, not self.why_untested)
        if len(marker.values) > MOST_ROWS_AT_ONCE:
            return self.findings.later("Survival", _follow, *inputs, watched=True, changing=3)
        followed: Followed = self.findings.cache.run(Job(_follow, inputs, changing=3))
        return followed

    @property
    def why_exploratory(self) -> str:
        """Why the groups lie further apart than they would in new data. Empty if they do not."""
        analysis = self.analysis
        if analysis.on_validation:
            return ""
        if analysis.spec.is_model(self.marker.column.name):
            return "the model was fitted to these data"
        if analysis.is_picked(self.marker):
            return "the score was picked from a ranking of these data"
        if self.marker.is_yes_no:
            return ""
        if self.by_zone:
            return "the zones may have been chosen from these data"
        choice = analysis.spec.scores[self.index].cutoff
        if isinstance(choice, Fixed) and not choice.by_hand:
            return ""
        return "the cutoff was chosen from these data"

    @property
    def why_untested(self) -> str:
        if reason := self.why_exploratory:
            return f"{reason}, which exaggerates the difference between the groups"
        return "" if self.design.clusters is None else "it does not allow for clusters"

    @property
    def event(self) -> str:
        cohort = self.marker.cohort
        levels = formats.left_to_right(" or ".join(cohort.positive_levels))
        return f"{formats.left_to_right(cohort.outcome)} “{levels}”"

    @property
    def test_name(self) -> str:
        return "cause-specific log-rank" if self.has_competing else "log-rank"

    def range_of(self, group: Group) -> str:
        marker = self.analysis.development.markers[self.index]
        beyond, laxest = (None, *self.edges, None)[group.number : group.number + 2]
        if marker.is_yes_no and marker.scale.words and self.edges == (marker.curve.threshold(1),):
            return f"= {formats.shown_row(marker, group.number + 1)}"
        return wording.range_in_words(marker, laxest, beyond) or "of any value"

    def name_of(self, group: Group) -> str:
        return f"{formats.left_to_right(self.marker.name)} {self.range_of(group)}"

    def role_of(self, group: Group, terms: Terms) -> str:
        if not self.by_zone:
            return (terms.test_negative if group.number else terms.test_positive).capital
        if len(self.edges) + 1 == len(THREE_ZONES):
            return THREE_ZONES[group.number]
        return f"Zone {group.number + 1}"

    def labels(self, groups: list[Group], terms: Terms) -> list[tuple[str, LegendEntry]]:
        """Each one's short name, and the legend's entry that explains it."""
        ranges = [self.range_of(group) for group in groups]
        if not self.by_zone and max(map(len, ranges)) <= LONGEST_SHORT_NAME:
            return [(self.range_of(group), LegendEntry(self.name_of(group))) for group in groups]
        roles = (self.role_of(group, terms) for group in groups)
        return [
            (role, LegendEntry(f"{role}, {formats.left_to_right(self.marker.name)}", remark=text))
            for role, text in zip(roles, ranges, strict=True)
        ]


def _follow(
    marker: Marker,
    _by_zone: bool,
    horizons: tuple[float, ...],
    edges: tuple[float | None, ...],
    is_tested: bool,
    progress: Progress = unwatched,
) -> Followed:
    design, values = censoring(marker.cohort.design), marker.values
    progress(0)
    numbers = np.sum([~flags(values, edge, marker.curve.lower) for edge in edges], axis=0)
    groups = []
    for number in range(len(edges) + 1):
        # This also ends the work for a cutoff that a drag has left behind.
        progress(number / (len(edges) + 1))
        rows = np.flatnonzero((numbers == number) & ~np.isnan(values))
        if len(rows):
            part = design.take(rows)
            incidence = Incidence(part.follow_up, part.clusters, marker.result.settings)
            risks = {horizon: incidence.risk_by(horizon) for horizon in horizons}
            groups.append(Group(number, incidence, risks, incidence.median()))
    test = log_rank([group.incidence.follow_up for group in groups]) if is_tested else None
    return Followed(groups, test)
