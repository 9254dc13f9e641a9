"""A score judged against an outcome."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from roc_app.arrays import Bools, Floats, Total, Totals
from roc_app.errors import InputError
from roc_app.stats import areas, summaries
from roc_app.stats.areas import Span
from roc_app.stats.calibration import Calibration, calibrate
from roc_app.stats.counts import is_fractional, short_total
from roc_app.stats.cross_validated_auc import UNFOLDED, Folding
from roc_app.stats.curve import Curve, as_keys, build_curve
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.decision import net_benefit
from roc_app.stats.delong import auc_estimate, spread_of
from roc_app.stats.design import Design
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES
from roc_app.stats.optimum import Optimum, find_optimum
from roc_app.stats.readers.panel import Panel, panel_of
from roc_app.stats.rules import Goal, parse_goal
from roc_app.stats.settings import Settings
from roc_app.stats.summaries import Band, PartialAuc
from roc_app.stats.zones import Zone, zones

_BOOTSTRAPS = {
    "auc": summaries.bootstrap_auc,
    "average_precision": summaries.bootstrap_average_precision,
}


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    curve: Curve
    settings: Settings
    # Rows left out for a missing outcome or score.
    excluded: int = 0
    folding: Folding = UNFOLDED
    _optima: dict[Goal, Optimum] = field(default_factory=dict, init=False)

    @property
    def positives(self) -> Total:
        return self.curve.positives

    @property
    def negatives(self) -> Total:
        return self.curve.negatives

    @property
    def prevalence(self) -> float:
        """The one that predictive values assume: the sample's, unless another was given."""
        return self.settings.prevalence or self.curve.prevalence

    @property
    def lacks_negatives(self) -> bool:
        """For the area under the PR curve, at the assumed prevalence."""
        return summaries.lacks_negatives(self.curve, self.settings)

    @property
    def thresholds(self) -> Floats:
        """Every observed score, strictest first."""
        return as_keys(self.curve.keys, self.curve.lower)

    @property
    def tp(self) -> Totals:
        return self.curve.tp[1:]

    @property
    def fp(self) -> Totals:
        return self.curve.fp[1:]

    @cached_property
    def auc(self) -> Estimate:
        """In a reader study it is the readers' mean, and not the area under the pooled curve."""
        if self.panel:
            return self.panel.mean_auc
        auc = auc_estimate(self.curve, self.settings)
        if auc.se is None or self.folding == UNFOLDED:
            return auc
        return self.folding.allowed_for(auc, spread_of(self.curve, auc.se), self.settings)

    @cached_property
    def panel(self) -> Panel | None:
        """In a reader study, the readers."""
        return panel_of(self.curve, self.settings)

    @cached_property
    def average_precision(self) -> Estimate:
        """The value alone. `bootstrap("average_precision")` adds its interval."""
        return summaries.average_precision(self.curve, self.settings)

    @cached_property
    def davis_goadrich_area(self) -> float | None:
        """It takes one step for each positive, so fractional weights have none."""
        corners = self.curve.corners
        if self.lacks_negatives or is_fractional(corners.tp):
            return None
        return areas.davis_goadrich_area(corners.tp, corners.fp, self.settings.prevalence)

    def optimum(self, goal: Goal) -> Optimum:
        if goal not in self._optima:
            self._optima[goal] = find_optimum(self.curve, goal, self.settings)
        return self._optima[goal]

    def cutoff(self, rule: str | Goal | float | None = "youden") -> Cutoff:
        """The cutoff that a rule chooses, or the one at a given number. None flags nobody."""
        if isinstance(rule, str | Goal):
            optimum = self.optimum(parse_goal(rule) if isinstance(rule, str) else rule)
            value = optimum.rounded
            if value is None:
                value = self.curve.threshold(optimum.row)
            return Cutoff(self.curve, self.settings, value, optimum)
        if rule is not None and math.isnan(rule):
            raise InputError("A cutoff cannot be NaN.")
        return Cutoff(self.curve, self.settings, None if rule is None else float(rule))

    def bootstrap(
        self, statistic: str = "auc", *, replicates: int | None = None, seed: int | None = None
    ) -> Estimate:
        """A bootstrap interval for "auc" or "average_precision"."""
        if statistic not in _BOOTSTRAPS:
            raise InputError(f"Choose {' or '.join(map(repr, _BOOTSTRAPS))}, not {statistic!r}.")
        settings = replace(
            self.settings,
            replicates=self.settings.replicates if replicates is None else replicates,
            seed=self.settings.seed if seed is None else seed,
        )
        return _BOOTSTRAPS[statistic](self.curve, settings)

    def partial_auc(self, axis: str, low: float, high: float = 1.0) -> PartialAuc:
        """The area over a range of "specificity" or "sensitivity", with its interval."""
        return summaries.bootstrap_partial_auc(self.curve, Span(axis, low, high), self.settings)

    def sensitivity_at(self, specificity: float) -> Estimate:
        return summaries.bootstrap_height_at(self.curve, "specificity", specificity, self.settings)

    def specificity_at(self, sensitivity: float) -> Estimate:
        return summaries.bootstrap_height_at(self.curve, "sensitivity", sensitivity, self.settings)

    def roc_band(self) -> Band:
        return summaries.roc_band(self.curve, self.settings)

    def pr_band(self) -> Band:
        return summaries.pr_band(self.curve, self.settings)

    def zones(self, *cutoffs: float) -> list[Zone]:
        """The bands of score that these cutoffs make, from the most positive one down."""
        return zones(self.curve, cutoffs, self.settings)

    @cached_property
    def ks(self) -> float:
        """Kolmogorov-Smirnov: the widest gap between the two classes' distributions."""
        counts = self.curve.corners.counts()
        return float(np.abs(MEASURES["youden"].values(counts, self.settings)).max())

    def calibration(self) -> Calibration:
        """For a score that is a probability."""
        return calibrate(self.curve, 1.0, self.settings)

    def net_benefit(self, threshold: float) -> Estimate:
        """For a score that is a probability."""
        return net_benefit(
            self.curve.counts(self.curve.row_at(threshold)), threshold, self.settings
        )

    def __repr__(self) -> str:
        classes = (
            f"positives={short_total(self.positives)}, negatives={short_total(self.negatives)}"
        )
        return f"Evaluation({classes}, auc={self.auc:.4f})"


def evaluate_clean(
    positive: Bools,
    scores: Floats,
    design: Design,
    lower: bool,
    settings: Settings,
    folding: Folding = UNFOLDED,
) -> Evaluation:
    """Leave out the missing scores, and judge the rest."""
    missing = np.isnan(scores)
    excluded = int(np.count_nonzero(missing))
    if excluded:
        positive = positive[~missing]
        scores = scores[~missing]
        design = design.take(~missing)
    curve = build_curve(positive, scores, design, lower=lower)
    return Evaluation(curve, settings, excluded, folding)
