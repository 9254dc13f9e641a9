"""Folds, the binormal fit and covariate adjustment: coverage on synthetic samples, and speed."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.measuring import heading, line, ms, sample, seconds
from roc_app.arrays import Bools, Floats
from roc_app.errors import InputError
from roc_app.stats import adjusted, folds
from roc_app.stats.binormal import fit_binormal
from roc_app.stats.curve import build_curve
from roc_app.stats.delong import auc_estimate, effective_sizes
from roc_app.stats.design import Design, Independent
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import Settings

SAMPLES = 400
SETTINGS = Settings(replicates=100)
SIZES = ((15, 15), (30, 300), (100, 100))
AUCS = (0.75, 0.9)
Simulation = Callable[[np.random.Generator, Bools, float], Estimate]


def _scores(random: np.random.Generator, ill: Bools, auc: float, sd: float = 1) -> Floats:
    noise = random.normal(size=len(ill))
    return np.where(ill, ndtri(auc) * np.hypot(1, sd) + sd * noise, noise)


def _mean_auc(ill: Bools, scores: Floats, fold_count: int, design: Design) -> Estimate:
    curves = folds.fold_curves(ill, scores, np.arange(len(ill)) % fold_count, design, False)
    return folds.mean_auc(curves, effective_sizes(build_curve(ill, scores, design)), SETTINGS)


def _folds(count: int, random: np.random.Generator, ill: Bools, auc: float) -> Estimate:
    return _mean_auc(ill, _scores(random, ill, auc), count, Independent())


def _binormal(rated: bool, random: np.random.Generator, ill: Bools, auc: float) -> Estimate:
    scores = _scores(random, ill, auc, sd=1.4)
    if rated:
        scores = np.digitize(scores, [-0.3, 0.4, 1, 1.8]).astype(float)
    return fit_binormal(build_curve(ill, scores, Independent()), SETTINGS).auc


def _by_categories(random: np.random.Generator, ill: Bools, auc: float) -> Estimate:
    site = np.where(ill, random.choice(3, len(ill), p=[0.2, 0.3, 0.5]), np.arange(len(ill)) % 3)
    found = adjusted.by_categories(
        ill, _scores(random, ill, auc) + site, site, Independent(), False
    )
    return adjusted.bootstrap_adjusted_auc(found, SETTINGS)


def _by_number(random: np.random.Generator, ill: Bools, auc: float) -> Estimate:
    age = random.normal(size=len(ill)) + 0.7 * ill
    found = adjusted.by_number(ill, _scores(random, ill, auc) + age, age, Independent(), False)
    return adjusted.bootstrap_adjusted_auc(found, SETTINGS)


SIMULATIONS: dict[str, Simulation] = {
    "mean AUC, 5 folds": partial(_folds, 5),
    "mean AUC, 10 folds": partial(_folds, 10),
    "binormal AUC, 5 ratings": partial(_binormal, True),
    "binormal AUC, continuous": partial(_binormal, False),
    "adjusted for 3 categories": _by_categories,
    "adjusted for a number": _by_number,
}


def _covered(simulate: Simulation, positives: int, negatives: int, auc: float) -> str:
    """Among the samples that have an interval."""
    random = np.random.default_rng([positives, negatives])
    ill, hits = np.arange(positives + negatives) < positives, []
    for _ in range(SAMPLES):
        try:
            estimate = simulate(random, ill, auc)
        except InputError:
            continue
        if estimate.low is not None and estimate.high is not None:
            hits.append(estimate.low <= auc <= estimate.high)
    refused = f" ({1 - len(hits) / SAMPLES:.0%} refused)" if len(hits) < 0.995 * SAMPLES else ""
    return f"{np.mean(hits):.1%}{refused}"


def coverage() -> None:
    sizes = [f"{positives} + {negatives}" for positives, negatives in SIZES]
    heading(f"Further curves: coverage in {SAMPLES} samples", ["interval", "AUC", *sizes])
    for name, simulate in SIMULATIONS.items():
        for auc in AUCS:
            line(name, str(auc), *(_covered(simulate, *size, auc) for size in SIZES))


def speed() -> None:
    heading("Further curves on a million rows", ["job", "time", "times a plain AUC’s"])
    ill, risk = sample(1_000_000, 0.2)
    design, random = Independent(), np.random.default_rng(0)
    site, age = random.integers(10, size=len(ill)), ndtr(random.normal(size=len(ill)))
    jobs: dict[str, Callable[[], object]] = {
        "plain AUC": lambda: auc_estimate(build_curve(ill, risk, design), SETTINGS),
        "mean AUC, 10 folds": lambda: _mean_auc(ill, risk, 10, design),
        "binormal fit": lambda: fit_binormal(build_curve(ill, risk, design), SETTINGS),
        "adjusted, 10 sites": lambda: adjusted.by_categories(ill, risk, site, design, False).auc,
        "adjusted, a number": lambda: adjusted.by_number(ill, risk, age, design, False).auc,
    }
    times = seconds(*jobs.values(), rounds=2)
    for name, taken in zip(jobs, times, strict=True):
        line(name, ms(taken), f"{taken / times[0]:.1f}")
