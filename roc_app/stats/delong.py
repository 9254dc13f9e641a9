"""The uncertainty of an AUC, after DeLong, DeLong and Clarke-Pearson (1988)."""

from typing import Any, NamedTuple

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.stats.areas import roc_area, weighted_sum
from roc_app.stats.curve import Curve
from roc_app.stats.estimate import Estimate
from roc_app.stats.inference import boundary, logit_interval, two_sided_p
from roc_app.stats.settings import Settings

CLASS_OF_ONE = "a class has only one row"


class Aucs(NamedTuple):
    """One entry for each curve, with NaN where it is undefined."""

    value: Floats
    low: Floats
    high: Floats
    se: Floats
    p: Floats
    # Where the score interval stands in for DeLong's, or widens it.
    by_score: Bools


def placements(tp: Ints, fp: Ints) -> tuple[Ints, Ints]:
    """Twice the pairs that are in the right order, for a positive and a negative at each step."""
    return 2 * fp[..., -1:] - fp[..., 1:] - fp[..., :-1], tp[..., 1:] + tp[..., :-1]


def auc_estimate(curve: Curve, settings: Settings) -> Estimate:
    aucs = auc_arrays(curve.corners.tp, curve.corners.fp, settings)
    method = "score" if aucs.by_score else settings.auc_interval
    return Estimate.of(*aucs[:5], reason=CLASS_OF_ONE, method=method)


@np.errstate(divide="ignore", invalid="ignore")
def auc_arrays(tp: Ints, fp: Ints, settings: Settings) -> Aucs:
    """AUCs with their intervals, and the tests against 0.5 that agree with those intervals."""
    m, n = tp[..., -1].astype(float), fp[..., -1].astype(float)
    auc = roc_area(tp, fp)
    of_positives, of_negatives = placements(tp, fp)
    by_positives = _variance(of_positives, tp, n, auc)
    by_negatives = _variance(of_negatives, fp, m, auc)
    se = np.where(np.minimum(m, n) > 1, np.sqrt(by_positives + by_negatives), np.nan)
    if settings.auc_interval == "logit":
        logit_se = se / (auc * (1 - auc))
        low, high = logit_interval(auc, settings.z * logit_se)
        z = np.log(auc / (1 - auc)) / logit_se
    else:
        low, high = np.maximum(auc - settings.z * se, 0), np.minimum(auc + settings.z * se, 1)
        z = (auc - 0.5) / se
    # A class whose members all tie adds no variance, however few they are.
    too_sure = (se > 0) & (np.minimum(by_positives, by_negatives) < 1e-30)
    fall_back = (se == 0) | (too_sure & (settings.auc_interval == "logit"))
    if fall_back.any():
        score_low, score_high = _score_interval(auc, m, n, settings.z)
        score_z = np.abs(auc - 0.5) / np.sqrt(_score_variance(0.5, m, n))
        low = np.where(fall_back, np.fmin(low, score_low), low)
        high = np.where(fall_back, np.fmax(high, score_high), high)
        z = np.where(fall_back, np.fmin(np.abs(z), score_z), z)
    return Aucs(auc, low, high, se, two_sided_p(z), fall_back)


def _variance(placed: Ints, own: Ints, others: Floats, auc: Floats) -> Floats:
    """What one class adds to the AUC's variance."""
    centred, size = placed / (2 * others[..., None]), own[..., -1].astype(float)
    centred -= auc[..., None]
    centred *= centred
    return np.asarray(weighted_sum(np.diff(own), centred) / (size * (size - 1)))


@np.errstate(divide="ignore", invalid="ignore")
def rank_test_p(tp: Ints, fp: Ints, auc: Floats) -> Floats:
    """Mann and Whitney's test, corrected for ties. Unlike DeLong's, it holds far into the tails."""
    m, n = tp[..., -1].astype(float), fp[..., -1].astype(float)
    total, tied = m + n, np.diff(tp + fp)
    untied = (total**3 - weighted_sum(tied, tied.astype(float) ** 2)) / (total * (total - 1))
    z = np.where(auc == 0.5, 0, (auc - 0.5) / np.sqrt(untied / (12 * m * n)))
    return two_sided_p(z)


def _score_variance(auc: Any, m: Floats, n: Floats) -> Any:
    shape = (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (1 + ((m + n) / 2 - 1) * shape) / (m * n)


def _score_interval(auc: Floats, m: Floats, n: Floats, z: float) -> tuple[Floats, Floats]:
    """Newcombe's (2006) method 5, for where DeLong's variance fails."""

    def plausible(true_auc: Floats) -> Bools:
        return np.asarray((true_auc - auc) ** 2 <= z**2 * _score_variance(true_auc, m, n))

    return boundary(plausible, auc, 0.0), boundary(plausible, auc, 1.0)
