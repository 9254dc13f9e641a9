"""Differences between two correlated scores. With equal AUCs, a miss is a false finding."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.coverage.shapes import AUCS, SIZES, Setting, shapes_with
from benchmarks.coverage.summaries import REPLICATES, true_curve
from benchmarks.coverage.table import Simulation, Tally
from roc_app import evaluate
from roc_app.stats import areas
from roc_app.stats.design import Independent
from roc_app.stats.mcnemar import compare_at_cutoffs
from roc_app.stats.paired import Paired
from roc_app.stats.settings import Settings
from roc_app.stats.unpaired import compare_unpaired

# Of the two scores' noise.
CORRELATION = 0.6
SPAN = areas.Span("specificity", 0.8)


@dataclass(frozen=True)
class Pair:
    first: Setting
    second: Setting

    def draw(self, random: np.random.Generator, samples: int) -> Iterator[Paired]:
        ill = self.first.ill
        for seed in range(samples):
            noise, other = random.normal(size=(2, len(ill)))
            related = CORRELATION * noise + np.sqrt(1 - CORRELATION**2) * other
            scores = [
                self.first.shape.from_noise(noise, random, ill),
                self.second.shape.from_noise(related, random, ill),
            ]
            settings = Settings(replicates=REPLICATES, seed=seed)
            yield Paired(ill, scores, [False, False], Independent(), settings)

    def __str__(self) -> str:
        return f"{self.first}, less {self.second.shape.name}, AUC {self.second.shape.auc}"


def _pairs(gap: float) -> list[Pair]:
    pairs = []
    for auc in AUCS:
        narrow, normal, _wide, mixture = shapes_with(auc)
        _, other_normal, other_wide, other_mixture = shapes_with(round(auc - gap, 2))
        shapes = ((normal, other_normal), (narrow, other_wide), (mixture, other_normal))
        for first, second in (*shapes, (narrow, other_mixture)):
            pairs += [Pair(Setting(first, *size), Setting(second, *size)) for size in SIZES]
    return pairs


def of_test(pair: Pair, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    tests = [paired.compare(0, 1).p for paired in pair.draw(random, samples)]
    size = np.mean([p is not None and p < 0.05 for p in tests])
    return {"paired test of equal AUCs (1 − size)": Tally(float(1 - size))}


def of_aucs(pair: Pair, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    differences = [paired.compare(0, 1).difference for paired in pair.draw(random, samples)]
    gap = pair.first.shape.auc - pair.second.shape.auc
    return {"difference of AUCs 0.1 apart": Tally.of(differences, gap)}


def at_cutoffs(pair: Pair, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    """Each score's cutoff lies halfway between its classes."""
    first, second = pair.first.shape, pair.second.shape
    cutoffs = (first.shift / 2, second.shift / 2)
    found = [compare_at_cutoffs(paired, 0, 1, cutoffs) for paired in pair.draw(random, samples)]
    gap = first.sensitivity(cutoffs[0]) - second.sensitivity(cutoffs[1])
    return {"paired difference in sensitivity": Tally.of((each.sensitivity for each in found), gap)}


def of_other_people(pair: Pair, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    first, second = pair.first, pair.second
    differences = [
        compare_unpaired([evaluate(first.ill, one), evaluate(second.ill, other)])[0].difference
        for one, other in zip(
            first.draw(random, samples), second.draw(random, samples), strict=True
        )
    ]
    # An AUC with no variance gets no comparison, and the app says so.
    given = [difference for difference in differences if difference.low is not None]
    gap = first.shape.auc - second.shape.auc
    return {"unpaired difference of AUCs 0.1 apart, where given": Tally.of(given, gap)}


def of_other_areas(pair: Pair, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    drawn = list(pair.draw(random, samples))
    first, second = true_curve(pair.first), true_curve(pair.second)
    return {
        "difference in average precision": Tally.of(
            [paired.area_difference(0, 1) for paired in drawn],
            areas.average_precision(*first) - areas.average_precision(*second),
        ),
        "difference in partial AUC, specificity from 80%": Tally.of(
            [paired.area_difference(0, 1, SPAN) for paired in drawn],
            areas.partial_area(*first, SPAN) - areas.partial_area(*second, SPAN),
        ),
    }


SIMULATIONS = (
    Simulation(of_test, screening_samples=300, samples=4000, settings=_pairs(0)),
    Simulation(of_aucs, screening_samples=300, samples=4000, settings=_pairs(0.1)),
    Simulation(at_cutoffs, screening_samples=100, samples=2000, settings=_pairs(0.1)),
    Simulation(of_other_people, screening_samples=300, samples=4000, settings=_pairs(0.1)),
    Simulation(of_other_areas, screening_samples=30, samples=600, settings=_pairs(0)),
)
