"""Clustered rows and survey samples: whether the intervals cover."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks import measuring
from roc_app import compare
from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.estimate import Estimate

CUTOFF = 0.6
STUDIES = 1000
# The share of a score's variance, and of the tendency to be ill, that a cluster's rows have in
# common.
ALIKE = 0.4


class Study(NamedTuple):
    ill: Bools
    first: Floats
    second: Floats
    # The keywords of `evaluate` that give its design.
    design: dict[str, Any]


def _rows(random: np.random.Generator, clusters: Ints) -> tuple[Bools, Floats, Floats]:
    def noise() -> Floats:
        of_cluster = random.normal(size=clusters.max() + 1)[clusters]
        of_row = random.normal(size=len(clusters))
        return np.asarray(ALIKE**0.5 * of_cluster + (1 - ALIKE) ** 0.5 * of_row)

    ill = noise() > 0.4
    first = noise() + 1.2 * ill
    return ill, first, first + noise()


def _clustered(count: int, fewest: int, most: int, random: np.random.Generator) -> Study:
    """Sizes are even on the log scale, so a few clusters hold many of the rows."""
    sizes = np.exp(random.uniform(np.log(fewest), np.log(most + 1), count)).astype(int)
    clusters = np.repeat(np.arange(count), sizes)
    return Study(*_rows(random, clusters), {"clusters": clusters})


def _weighted(rows: int, spread: float, random: np.random.Generator) -> Study:
    weights = random.lognormal(sigma=spread, size=rows)
    return Study(*_rows(random, np.arange(rows)), {"sampling_weights": weights})


def _high_scorers_oversampled(random: np.random.Generator) -> Study:
    ill, first, second = _rows(random, np.arange(500))
    chance = np.where(first > 1, 0.8, 0.15)
    drawn = random.random(500) < chance
    return Study(ill[drawn], first[drawn], second[drawn], {"sampling_weights": 1 / chance[drawn]})


def _survey(strata: int, clusters_each: int, random: np.random.Generator) -> Study:
    count = strata * clusters_each
    clusters = np.repeat(np.arange(count), random.integers(5, 25, count))
    weights = random.lognormal(sigma=0.4, size=count)[clusters]
    weights *= random.lognormal(sigma=0.4, size=len(clusters))
    design = {"sampling_weights": weights, "clusters": clusters, "strata": clusters % strata}
    return Study(*_rows(random, clusters), design)


SAMPLES: dict[str, Callable[[np.random.Generator], Study]] = {
    "60 patients, 2 rows each": partial(_clustered, 60, 2, 2),
    "30 clusters of 1 to 20": partial(_clustered, 30, 1, 20),
    "12 clusters of 10": partial(_clustered, 12, 10, 10),
    "12 clusters of 2 to 40": partial(_clustered, 12, 2, 40),
    "60 rows, mild weights": partial(_weighted, 60, 0.5),
    "200 rows, very uneven weights": partial(_weighted, 200, 1.2),
    "high scorers oversampled 5 to 1": _high_scorers_oversampled,
    "12 weighted clusters": partial(_survey, 1, 12),
    "15 strata of 2 weighted clusters": partial(_survey, 15, 2),
}


def _estimates(study: Study, replicates: int = 200) -> dict[str, Estimate]:
    both = {"first": study.first, "second": study.second}
    scores = compare(study.ill, both, replicates=replicates, **study.design)
    result = scores["first"]
    cutoff = result.cutoff(CUTOFF)
    return {
        "AUC": result.auc,
        "sensitivity": cutoff.sensitivity,
        "specificity": cutoff.specificity,
        "PPV": cutoff.ppv,
        "paired difference": scores.pairs()[0].difference,
        "average precision": result.bootstrap("average_precision"),
        "partial AUC": result.partial_auc("specificity", 0.8).raw,
    }


def _truth() -> dict[str, float]:
    ill, first, second = _rows(np.random.default_rng(0), np.arange(400_000))
    found = _estimates(Study(ill, first, second, {}), replicates=100)
    return {name: float(estimate) for name, estimate in found.items()}


def coverage() -> None:
    truth = _truth()
    measuring.heading("Clusters and sampling weights: coverage of 95% intervals", ["", *truth])
    for name, draw in SAMPLES.items():
        random = np.random.default_rng(1)
        covered: Counter[str] = Counter()
        given: Counter[str] = Counter()
        for _ in range(STUDIES):
            for key, estimate in _estimates(draw(random)).items():
                if estimate.low is not None and estimate.high is not None:
                    given[key] += 1
                    covered[key] += estimate.low <= truth[key] <= estimate.high
        measuring.line(name, *(f"{covered[key] / given[key]:.1%}" for key in truth))
