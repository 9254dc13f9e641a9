"""Logistic regression and calibration."""

import math

import numpy as np
from scipy import interpolate, optimize, special, stats

from tests.outputs.oracle.curves import logit_limit
from tests.outputs.oracle.two_by_two import proportion, transformed
from tests.outputs.oracle.values import Settings, estimate

FOLDS = 10


def logistic(design, ill, settings, offset=0):
    """Each coefficient, where the slope of the log likelihood is zero, with Wald's interval."""

    def slope(coefficients):
        return design.T @ (special.expit(design @ coefficients + offset) - ill)

    def information(coefficients):
        risk = special.expit(design @ coefficients + offset)
        return design.T * (risk * (1 - risk)) @ design

    fitted = optimize.root(slope, np.zeros(design.shape[1]), jac=information, tol=1e-13).x
    errors, z = np.sqrt(np.diag(np.linalg.inv(information(fitted)))), settings.z
    return [
        estimate(b, b - z * se, b + z * se, se=se, p=2 * stats.norm.sf(abs(b / se)))
        for b, se in zip(fitted, errors, strict=True)
    ]


def predict(design, coefficients):
    return special.expit(design @ [coefficient["value"] for coefficient in coefficients])


def cross_validated(design, ill, settings):
    """The folds have to be the app's: the seed's shuffle, dealt out with negatives first."""
    shuffled = np.random.default_rng(settings.seed).permutation(len(ill))
    dealt = sorted(shuffled, key=lambda person: ill[person])
    risks = np.empty(len(ill))
    for fold in range(FOLDS):
        held_out = np.isin(np.arange(len(ill)), dealt[fold::FOLDS])
        fitted = logistic(design[~held_out], ill[~held_out], settings)
        risks[held_out] = predict(design[held_out], fitted)
    return risks


def calibration(sample, settings):
    risk, ill, people, z = sample.scores, sample.ill, len(sample.ill), settings.z
    ones, log_odds = np.ones((people, 1)), special.logit(risk)
    loss, loss_without_test = (ill - risk) ** 2, (ill - ill.mean()) ** 2
    brier, brier_se = loss.mean(), stats.sem(loss)
    ratio = brier / loss_without_test.mean()
    factor = math.exp(z * stats.sem(loss / brier - loss_without_test / loss_without_test.mean()))
    high, highest_ratio = logit_limit(brier, brier_se, z), ratio * factor
    if settings.auc_interval == "guarded":
        # With one more loss of 1, which brings its own square to the variance of the sum.
        total = loss.sum() + 1
        se = math.sqrt((people * brier_se) ** 2 + (1 - brier) ** 2) / (people + 1)
        high = max(high, logit_limit(total / (people + 1), se, z))
        log_reach = math.sqrt((loss.sum() * math.log(factor)) ** 2 + z**2) / total
        worse_ratio = total / (people + 1) / loss_without_test.mean()
        highest_ratio = max(highest_ratio, worse_ratio * math.exp(log_reach))
    observed = proportion(sample.positives, people, settings)
    return {
        "intercept": logistic(ones, ill, settings, offset=log_odds)[0],
        "slope": logistic(np.column_stack([ones, log_odds]), ill, settings)[1],
        "observed_expected": transformed(observed, lambda share: share / risk.mean()),
        "brier": estimate(brier, logit_limit(brier, brier_se, -z), high),
        "scaled_brier": estimate(1 - ratio, 1 - highest_ratio, 1 - ratio / factor),
        "certain": int(np.isin(risk, [0, 1]).sum()),
    }


def smoothed(sample, at_log_odds):
    """The observed share, by a natural cubic spline in the log odds with three knots."""
    log_odds = special.logit(sample.scores)
    knots = np.quantile(log_odds, [0.1, 0.5, 0.9], method="inverted_cdf")
    spline = interpolate.CubicSpline(knots, np.eye(3), bc_type="natural")

    def basis(x):
        inside = x.clip(knots[0], knots[-1])
        return spline(inside) + spline(inside, 1) * (x - inside)[:, None]

    return predict(basis(at_log_odds), logistic(basis(log_odds), sample.ill, Settings()))
