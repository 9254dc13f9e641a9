"""Whether one model's terms lie within another's, and the test of what the larger one adds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from roc_app.arrays import Floats
from roc_app.stats.inference import wald_p
from roc_app.stats.logistic import derivatives, redundant_columns
from roc_app.stats.regression import JointTest, Outcomes, Regression, standardized


def is_determined_by(terms: Sequence[Floats], others: Sequence[Floats]) -> bool:
    """Whether each term is a constant plus a weighted sum of the others."""
    weights = np.ones(len(terms[0]))
    matrix, _ = standardized([*others, *terms], weights)
    redundant = redundant_columns(matrix, weights)
    return all(column in redundant for column in range(1 + len(others), matrix.shape[1]))


class Peak(NamedTuple):
    """Of a model's plain log-likelihood."""

    likelihood: float
    coefficients: int


def peak_of(terms: Sequence[Floats], outcomes: Outcomes) -> Peak:
    matrix, _ = _without_redundant(terms, outcomes)
    coefficients = Regression(matrix, outcomes).fit.coefficients
    top = derivatives(matrix, outcomes.hits, outcomes.weights, coefficients)
    return Peak(top.likelihood, len(coefficients))


def likelihood_ratio_test(small: Peak, large: Peak) -> JointTest:
    """Of nested models that were fitted to independent rows, with no penalty."""
    df = large.coefficients - small.coefficients
    if df <= 0:
        return JointTest(None, 0, None)
    chi_square = max(2 * (large.likelihood - small.likelihood), 0)
    return JointTest(chi_square, df, wald_p(chi_square, df, math.inf))


def added_terms_test(
    small: Sequence[Floats],
    large: Sequence[Floats],
    outcomes: Outcomes,
    kind: type[Regression] = Regression,
) -> JointTest:
    """That the large model's terms add nothing to the small one's, which they determine.

    A penalized or weighted likelihood has no plain ratio, so the regression gives its own test.
    """
    # The large model again, written as the small one's terms and then what it adds to them.
    matrix, redundant = _without_redundant([*small, *large], outcomes)
    shared = len(set(range(1 + len(small))) - set(redundant))
    df = matrix.shape[1] - shared
    if not df:
        return JointTest(None, df, None)
    return kind(matrix, outcomes).joint_test(np.eye(matrix.shape[1])[shared:])


def _without_redundant(terms: Sequence[Floats], outcomes: Outcomes) -> tuple[Floats, list[int]]:
    """The matrix to fit, and the columns that it leaves out."""
    matrix, _ = standardized(terms, outcomes.weights)
    redundant = redundant_columns(matrix, outcomes.weights)
    return np.delete(matrix.T, redundant, axis=0).T if redundant else matrix, redundant
