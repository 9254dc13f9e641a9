"""The intervals of net benefit, of its paired difference, and of the cost at a chosen cutoff.

They allow for an uncertain prevalence, so here the classes' sizes are drawn too.
"""

import numpy as np
from scipy.special import expit, logit

from benchmarks.coverage.shapes import Setting, Shape
from benchmarks.coverage.table import Simulation, Tally
from roc_app import evaluate
from roc_app.arrays import Bools
from roc_app.stats.costs import Costs
from roc_app.stats.counts import Counts
from roc_app.stats.decision import (
    net_benefit_difference,
    net_benefits,
    per_person,
    per_person_at_rates,
)
from roc_app.stats.design import Independent
from roc_app.stats.paired import Paired
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings

RIVAL = Shape("rival", 0.75)
CORRELATION = 0.8


def _classes(setting: Setting, random: np.random.Generator) -> Bools:
    return random.random(len(setting.ill)) < setting.prevalence


def _true_table(shape: Shape, cutoff: float, prevalence: float) -> Counts:
    rates = Counts(shape.sensitivity(cutoff), 1 - shape.specificity(cutoff), 1, 1)
    return rates.scaled(prevalence, 1 - prevalence)


def at_threshold(setting: Setting, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    """The threshold is the prevalence. Each risk reaches it halfway between its classes."""
    threshold, shapes = setting.prevalence, (setting.shape, RIVAL)
    benefits, differences = [], []
    for _ in range(samples):
        ill = _classes(setting, random)
        first, apart = random.normal(size=(2, len(ill)))
        second = CORRELATION * first + np.sqrt(1 - CORRELATION**2) * apart
        risks = [
            expit(shape.from_noise(noise, random, ill) - shape.shift / 2 + logit(threshold))
            for shape, noise in zip(shapes, (first, second), strict=True)
        ]
        benefits.append(evaluate(ill, risks[0]).net_benefit(threshold))
        paired = Paired(ill, risks, [False, False], Independent(), Settings())
        differences.append(net_benefit_difference(paired, 0, 1, threshold))
    truth, of_rival = (
        net_benefits(_true_table(shape, shape.shift / 2, setting.prevalence), threshold, None)
        for shape in shapes
    )
    return {
        "net benefit": Tally.of(benefits, truth),
        "difference in net benefit": Tally.of(differences, truth - of_rival),
    }


def at_cheapest(setting: Setting, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    """The truth is the cost of the cutoff that each sample chose."""
    costs = Costs.of_ratio(setting.negatives / setting.positives)
    apparent, expected, truths = [], [], []
    for _ in range(samples):
        ill = _classes(setting, random)
        result = evaluate(ill, setting.shape.scores(random, ill), replicates=100)
        cutoff = result.cutoff(Goal("cost", costs=costs))
        counts, corrected = result.curve.counts(cutoff.row), cutoff.corrected
        assert corrected is not None
        rates = (corrected.sensitivity, corrected.specificity)
        apparent.append(per_person(costs.per_case, counts, result.settings))
        expected.append(per_person_at_rates(costs.per_case, counts, *rates, result.settings))
        value = np.inf if cutoff.value is None else cutoff.value
        truths.append(costs.per_case(_true_table(setting.shape, value, setting.prevalence)))
    return {
        "expected cost at the cheapest cutoff": Tally.of(expected, truths),
        "apparent cost there (not corrected)": Tally.of(apparent, truths),
    }


SIMULATIONS = (
    Simulation(at_threshold, screening_samples=150, samples=1500),
    Simulation(at_cheapest, screening_samples=100, samples=1000),
)
