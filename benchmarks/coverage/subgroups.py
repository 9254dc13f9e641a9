"""Gaps between subgroups, their own cutoffs together, and a subgroup in few clusters.

A test's row gives how often it does not reject where the subgroups are alike.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from benchmarks.coverage.shapes import Shape
from benchmarks.coverage.table import Simulation, Tally
from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats import shares
from roc_app.stats.combined import Rates, corrected_together, pooled
from roc_app.stats.design import Design, Independent
from roc_app.stats.design.clustered import Clustered
from roc_app.stats.design.sampling_weights import SamplingWeights
from roc_app.stats.design.units import Units
from roc_app.stats.evaluation import Evaluation, evaluate_clean
from roc_app.stats.gaps import Gaps, Rate, compare_rates, share_effects
from roc_app.stats.interaction import Subgroup, interaction
from roc_app.stats.optimism import correct
from roc_app.stats.paired import Paired
from roc_app.stats.rules import parse_goal
from roc_app.stats.settings import Settings
from roc_app.stats.unpaired import joint_dependence

SETTINGS = Settings(replicates=200)
SHAPE = Shape("SD 1", 0.85)
# Of a score's variance, the share that the rows of a cluster have in common.
IN_COMMON = 0.3


@dataclass(frozen=True)
class Study:
    # Of each subgroup. It has twice as many negatives.
    positives: tuple[int, ...]
    # With none, the people are independent.
    clusters: int = 0
    is_survey: bool = False
    # Whether each cluster lies in one subgroup.
    is_nested: bool = False

    def __str__(self) -> str:
        text = f"{len(self.positives)} subgroups of {min(self.positives)} or more positives"
        if self.clusters:
            text += f", {self.clusters} {'nested' if self.is_nested else 'shared'} clusters"
        return text + (", weights" if self.is_survey else "")


class Sample:
    def __init__(self, study: Study, random: np.random.Generator) -> None:
        self._random = random
        count = len(study.positives)
        group = np.repeat(np.arange(count), 3 * np.array(study.positives))
        self.rows = [np.flatnonzero(group == position) for position in range(count)]
        self.ill: Bools = np.arange(len(group)) % 3 == 0
        self.cluster: Ints = np.arange(len(group))
        self.design: Design = Independent()
        if study.clusters:
            self.cluster = random.integers(study.clusters, size=len(group))
            if study.is_nested:
                self.cluster += group - self.cluster % count
            units = Units.of(len(group), self.cluster)
            weights = random.uniform(1, 4, len(group))
            self.design = SamplingWeights(weights, units) if study.is_survey else Clustered(units)

    def score(self) -> Floats:
        """A cluster's positives and negatives shift apart, so its AUC varies too."""
        size = len(self.ill)
        common = self._random.normal(size=(2, size))[self.ill.astype(int), self.cluster]
        noise = IN_COMMON**0.5 * common + (1 - IN_COMMON) ** 0.5 * self._random.normal(size=size)
        return np.asarray(noise + SHAPE.shift * self.ill)

    def results(self, score: Floats) -> list[Evaluation]:
        return [
            evaluate_clean(self.ill[rows], score[rows], self.design.take(rows), False, SETTINGS)
            for rows in self.rows
        ]

    def gaps(self, results: list[Evaluation], cutoff: float | None) -> Gaps:
        places = [(result.curve, result.curve.row_at(cutoff)) for result in results]
        rates = [Rate.of(*place, shares.sensitivity, SETTINGS, is_chosen=False) for place in places]
        dependence = None
        if not self.design.independent:
            effects = [share_effects(*place, of_positives=True) for place in places]
            dependence = joint_dependence(effects, self.rows, [self.ill], self.design)
        return compare_rates(rates, dependence, SETTINGS)

    def interaction_p(self, scores: list[Floats]) -> float | None:
        whole = Paired(self.ill, scores, [False, False], self.design, SETTINGS)
        subgroups = []
        for rows in self.rows:
            parts, design = [score[rows] for score in scores], self.design.take(rows)
            paired = replace(whole, positive=self.ill[rows], scores=parts, design=design)
            subgroups.append(Subgroup(paired, rows))
        return interaction(whole, subgroups, [one.paired.compare(0, 1) for one in subgroups]).p


def measure_tests(study: Study, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    """The gaps are at the common cutoff that Youden's rule chose from the same data."""
    p_values, gaps = [], []
    for _ in range(samples):
        sample = Sample(study, random)
        score = sample.score()
        whole = evaluate_clean(sample.ill, score, sample.design, False, SETTINGS)
        found = sample.gaps(sample.results(score), whole.cutoff().value)
        lowest = min(1 if pair.p_holm is None else pair.p_holm for pair in found.pairs)
        p_values.append((found.p, lowest, sample.interaction_p([score, sample.score()])))
        gaps.append(found.pairs[0].difference)
    kept = 1 - np.mean(np.array(p_values, dtype=float) < 0.05, axis=0)
    ending = ", in clusters" if study.clusters else ""
    return {
        f"gap between subgroups{ending}": Tally.of([gap for gap in gaps if gap.p is not None], 0),
        f"overall test of gaps{ending}": Tally(kept[0]),
        f"tests of gaps in pairs, with Holm{ending}": Tally(kept[1]),
        f"test of a difference between subgroups{ending}": Tally(kept[2]),
    }


def measure_own_cutoffs(
    study: Study, random: np.random.Generator, samples: int
) -> dict[str, Tally]:
    tallies = {}
    for rule in ("youden", "sensitivity=0.9"):
        goal, found, truths = parse_goal(rule), [], []
        for _ in range(samples):
            sample = Sample(study, random)
            cutoffs, parts = [], []
            for result in sample.results(sample.score()):
                corrected = correct(result.curve, result.optimum(goal), SETTINGS)
                cutoffs.append(result.cutoff(goal))
                parts.append((cutoffs[-1], Rates(corrected.sensitivity, corrected.specificity)))
            found.append(corrected_together(pooled(cutoffs), parts))
            values = np.array([cutoff.value for cutoff in cutoffs], dtype=float)
            of_each = [SHAPE.sensitivity(values), ndtr(values)]
            truths.append(np.average(of_each, axis=1, weights=study.positives))
        for position, name in enumerate(Rates._fields):
            tally = Tally.of([rates[position] for rates in found], np.array(truths)[:, position])
            tallies[f"corrected {name} of subgroups together, {rule}"] = tally
    return tallies


def measure_few_clusters(
    study: Study, random: np.random.Generator, samples: int
) -> dict[str, Tally]:
    """Of the first subgroup, as its own clusters alone tell its variance."""
    found = []
    for _ in range(samples):
        sample = Sample(study, random)
        rows = sample.rows[0]
        score, design = sample.score()[rows], sample.design.take(rows)
        result = evaluate_clean(sample.ill[rows], score, design, False, SETTINGS)
        found.append((result.auc, result.cutoff(0.7).estimate("sensitivity")))
    aucs, sensitivities = zip(*found, strict=True)
    return {
        "AUC of a subgroup in few clusters": Tally.of(aucs, SHAPE.auc),
        "sensitivity of a subgroup in few clusters": Tally.of(
            sensitivities, SHAPE.sensitivity(0.7)
        ),
    }


INDEPENDENT = [Study((5, 5)), Study((8, 80)), Study((60, 60)), Study((5, 10, 60)), Study((8,) * 8)]
CLUSTERED = [
    Study(positives, clusters, is_survey, is_nested)
    for positives, clusters in (((12, 12), 12), ((60, 60, 60), 12), ((15, 40, 80), 60))
    for is_survey in (False, True)
    for is_nested in (False, True)
]
FEW_CLUSTERS = [
    Study((100,) * 10, clusters, is_survey, is_nested=True)
    for clusters in (20, 30, 60)
    for is_survey in (False, True)
]
SIMULATIONS = [
    Simulation(measure_tests, 100, 1000, INDEPENDENT),
    Simulation(measure_tests, 60, 500, CLUSTERED),
    Simulation(measure_own_cutoffs, 30, 150, [Study((15, 15)), Study((50, 50)), Study((15,) * 8)]),
    Simulation(measure_few_clusters, 200, 1000, FEW_CLUSTERS),
]
