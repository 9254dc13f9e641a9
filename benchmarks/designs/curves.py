"""Folds, the binormal fit and covariate adjustment: coverage on synthetic samples."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from benchmarks.measuring import heading, line
from roc_app.arrays import Bools, Floats, Ints
from roc_app.errors import InputError
from roc_app.stats import adjusted, folds
from roc_app.stats.binormal import fit_binormal
from roc_app.stats.curve import build_curve
from roc_app.stats.delong import effective_sizes
from roc_app.stats.design import Design, Independent
from roc_app.stats.design.clustered import Clustered
from roc_app.stats.design.units import Units
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import Settings

SAMPLES = 400
SETTINGS = Settings(replicates=100)
# Positives, negatives, and the rows of each, which are then a cluster.
SIZES = ((15, 15, 1), (30, 300, 1), (100, 100, 1), (15, 15, 3))
AUCS = (0.75, 0.9)


class Study(NamedTuple):
    """A synthetic sample. A person's rows are correlated 0.5."""

    random: np.random.Generator
    ill: Bools
    person: Ints
    design: Design
    auc: float

    def normal_by_person(self) -> Floats:
        return self.random.normal(size=int(self.person[-1]) + 1).take(self.person)

    def scores(self, sd: float = 1) -> Floats:
        noise = (self.normal_by_person() + self.random.normal(size=len(self.ill))) / np.sqrt(2)
        shift = float(ndtri(self.auc) * np.hypot(1, sd))
        return np.asarray(np.where(self.ill, shift + sd * noise, noise))


def _mean_auc(ill: Bools, scores: Floats, fold: Ints, design: Design) -> Estimate:
    curves = folds.fold_curves(ill, scores, fold, design, False)
    return folds.mean_auc(curves, effective_sizes(build_curve(ill, scores, design)), SETTINGS)


def _folds(count: int, study: Study) -> Estimate:
    return _mean_auc(study.ill, study.scores(), study.person % count, study.design)


def _binormal(rated: bool, study: Study) -> Estimate:
    scores = study.scores(sd=1.4)
    if rated:
        scores = np.digitize(scores, [-0.3, 0.4, 1, 1.8]).astype(float)
    return fit_binormal(build_curve(study.ill, scores, study.design), SETTINGS).auc


def _by_categories(study: Study) -> Estimate:
    site = np.where(study.ill, np.digitize(study.normal_by_person(), [-0.8, 0]), study.person % 3)
    found = adjusted.by_categories(study.ill, study.scores() + site, site, study.design, False)
    return adjusted.bootstrap_adjusted_auc(found, SETTINGS)


def _by_number(study: Study) -> Estimate:
    age = study.normal_by_person() + 0.7 * study.ill
    found = adjusted.by_number(study.ill, study.scores() + age, age, study.design, False)
    return adjusted.bootstrap_adjusted_auc(found, SETTINGS)


SIMULATIONS: dict[str, Callable[[Study], Estimate]] = {
    "mean AUC, 5 folds": partial(_folds, 5),
    "mean AUC, 10 folds": partial(_folds, 10),
    "binormal AUC, 5 ratings": partial(_binormal, True),
    "binormal AUC, continuous": partial(_binormal, False),
    "adjusted for 3 categories": _by_categories,
    "adjusted for a number": _by_number,
}


def _study(positives: int, negatives: int, rows_each: int, auc: float) -> Study:
    person = np.arange(positives + negatives).repeat(rows_each)
    design = Clustered(Units.of(len(person), person)) if rows_each > 1 else Independent()
    random = np.random.default_rng([positives, negatives])
    return Study(random, person < positives, person, design, auc)


def _covered(simulate: Callable[[Study], Estimate], study: Study) -> str:
    """Among the samples that have an interval."""
    hits = []
    for _ in range(SAMPLES):
        try:
            estimate = simulate(study)
        except InputError:
            continue
        if estimate.low is not None and estimate.high is not None:
            hits.append(estimate.low <= study.auc <= estimate.high)
    refused = f" ({1 - len(hits) / SAMPLES:.0%} refused)" if len(hits) < 0.995 * SAMPLES else ""
    return f"{np.mean(hits):.1%}{refused}"


def coverage() -> None:
    sizes = [f"{positives} + {negatives}, × {rows}" for positives, negatives, rows in SIZES]
    heading(f"Further curves: coverage in {SAMPLES} samples", ["interval", "AUC", *sizes])
    for name, simulate in SIMULATIONS.items():
        for auc in AUCS:
            line(name, str(auc), *(_covered(simulate, _study(*size, auc)) for size in SIZES))
