"""Whether one model's terms lie within another's, and the test of what the larger one adds."""

from collections.abc import Sequence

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


def added_terms_test(
    small: Sequence[Floats],
    large: Sequence[Floats],
    outcomes: Outcomes,
    kind: type[Regression] = Regression,
) -> JointTest:
    """That the large model's terms add nothing to the small one's, which they determine.

    For a plain fit to independent rows it is the likelihood-ratio test. A penalized or weighted
    likelihood has no such ratio, and that kind of regression gives its own test.
    """
    both, _ = standardized([*small, *large], outcomes.weights)
    # The large model again, written as the small one's terms and then what it adds to them.
    redundant = redundant_columns(both, outcomes.weights)
    matrix = np.delete(both, redundant, axis=1)
    shared = len(set(range(1 + len(small))) - set(redundant))
    df = matrix.shape[1] - shared
    if not df:
        return JointTest(None, df, None)
    regression = kind(matrix, outcomes)
    if kind is not Regression or not outcomes.design.independent:
        return regression.joint_test(np.eye(matrix.shape[1])[shared:])
    gain = _likelihood(regression) - _likelihood(Regression(matrix[:, :shared], outcomes))
    chi_square = max(2 * gain, 0)
    return JointTest(chi_square, df, wald_p(chi_square, df, outcomes.design.degrees_of_freedom))


def _likelihood(regression: Regression) -> float:
    outcomes, coefficients = regression.outcomes, regression.fit.coefficients
    return derivatives(regression.matrix, outcomes.hits, outcomes.weights, coefficients).likelihood
