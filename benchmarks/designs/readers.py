"""Reader studies, simulated after Roe and Metz (Acad Radiol 1997;4:298-303)."""

from collections import Counter

import numpy as np
from scipy.special import ndtr

from benchmarks.measuring import heading, line
from roc_app.arrays import Bools, Floats
from roc_app.stats.curve import build_curve
from roc_app.stats.design.readers import Readers
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.readers.comparing import Panels
from roc_app.stats.readers.contest import Contest
from roc_app.stats.readers.panel import Panel
from roc_app.stats.settings import Settings

STUDIES = 400
SETTINGS = Settings()
# Variances of the case, modality × case, reader × case and residual terms, which add up to 1.
CASE, MODALITY_CASE, READER_CASE, RESIDUAL = 0.3, 0.3, 0.2, 0.2
# Of the reader term, and of the modality × reader term.
READER = 0.03
SEPARATION, CUTOFF = 1.5, 0.9
# Readers, positive cases, negative cases, and the share of readings that are missing.
SIZES = ((3, 25, 25, 0), (5, 25, 25, 0), (5, 50, 50, 0.1), (10, 30, 100, 0))


def simulate(
    random: np.random.Generator, readers: int, positives: int, negatives: int
) -> tuple[Bools, Floats, Floats]:
    """The truth, a model's scores, and ratings in two equal modalities: (2, readers, cases)."""
    cases = positives + negatives
    ill = np.arange(cases) < positives

    def term(variance: float, *shape: int) -> Floats:
        return random.normal(0, variance**0.5, shape)

    of_case = SEPARATION * ill + term(CASE, cases)
    of_reader = term(READER, 1, readers, 2) + term(READER, 2, readers, 2)
    ratings = of_case + of_reader[..., ill.astype(int)] + term(RESIDUAL, 2, readers, cases)
    ratings += term(MODALITY_CASE, 2, 1, cases) + term(READER_CASE, readers, cases)
    return ill, of_case + term(1 - CASE, cases), ratings


def _results(
    random: np.random.Generator, readers: int, positives: int, negatives: int, missing: float
) -> dict[str, tuple[Estimate, float]]:
    """Each estimate with its true value."""
    ill, model, ratings = simulate(random, readers, positives, negatives)
    ratings[random.random(ratings.shape) < missing] = np.nan
    reader, case = np.indices(ratings.shape[1:]).reshape(2, -1)
    panels = Panels(
        [Panel(reader, case, ill[case], each.ravel(), False, SETTINGS) for each in ratings],
        SETTINGS,
    )
    first = ratings[0].ravel()
    design = Readers(reader, case, ill[case]).take(~np.isnan(first))
    curve = build_curve(design.positive, first[~np.isnan(first)], design)
    cutoff = Evaluation(curve, SETTINGS).cutoff(CUTOFF)
    calls = np.where(np.isnan(ratings[0]), np.nan, ratings[0] >= CUTOFF)
    contest = Contest(ill, model, False, ratings[0], False, calls, SETTINGS)
    auc = ndtr(SEPARATION / np.sqrt(2 + 4 * READER))
    sensitivity = ndtr((SEPARATION - CUTOFF) / np.sqrt(1 + 2 * READER))
    alone = Contest(
        ill, model, False, model[None], False, _fixed_calls(random, ill, model), SETTINGS
    )
    return {
        "mean AUC": (panels.each[0].mean_auc, auc),
        "AUC difference": (panels.contrasts[0].difference, 0),
        "sensitivity": (cutoff.sensitivity, sensitivity),
        "specificity": (cutoff.specificity, ndtr(CUTOFF / np.sqrt(1 + 2 * READER))),
        "its difference": (panels.at_cutoffs((CUTOFF, CUTOFF))[0].specificity, 0),
        "model − readers": (contest.difference, ndtr(SEPARATION / np.sqrt(2)) - auc),
        # On average over readers, the model's curve passes through the readers' points.
        "matched, mean": (contest.matched[-1].difference, 0),
        "matched, one": (alone.matched[0].difference, 0),
    }


def _fixed_calls(random: np.random.Generator, ill: Bools, model: Floats) -> Floats:
    """Of one reader whose true point lies on the model's true curve."""
    noise = CASE * (model - SEPARATION * ill) + random.normal(0, (1 - CASE**2) ** 0.5, len(ill))
    return (SEPARATION * ill + noise >= CUTOFF).astype(float)[None]


def coverage() -> None:
    """The modalities are equal, so a test's size is 100% less its difference's coverage."""
    random = np.random.default_rng(1)
    for size in SIZES:
        covered = Counter[str]()
        for _ in range(STUDIES):
            for name, (estimate, truth) in _results(random, *size).items():
                low, high = estimate.low, estimate.high
                covered[name] += low is not None and high is not None and low <= truth <= high
        if size == SIZES[0]:
            heading("Readers: coverage of 95% intervals", ["readers", "cases", "missing", *covered])
        readers, positives, negatives, missing = size
        shares = (f"{hits / STUDIES:.0%}" for hits in covered.values())
        line(str(readers), f"{positives} + {negatives}", f"{missing:.0%}", *shares)
