"""Array-likes from a Python caller, checked and made into clean arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from roc_app.arrays import Bools, Floats, Ints
from roc_app.errors import InputError
from roc_app.stats.design import Design, Independent, SamplingWeights

# Sums of counts stay exact in floats up to here.
MAX_PEOPLE = 10**15


class Sample(NamedTuple):
    """The rows that have an outcome and stand for somebody."""

    positive: Bools
    # NaN where a score is missing.
    scores: list[Floats]
    design: Design
    rows_without_outcome: int


def clean_sample(
    y_true: ArrayLike,
    y_scores: list[ArrayLike],
    positive: object,
    weights: ArrayLike | None,
    sampling_weights: ArrayLike | None,
) -> Sample:
    labels = _column(y_true, "y_true")
    scores = [_numbers(values, "y_score", len(labels)) for values in y_scores]
    design = _design(weights, sampling_weights, len(labels))
    has_outcome = ~_missing(labels)
    is_positive = _classes(labels if has_outcome.all() else labels[has_outcome], positive)
    keep = has_outcome if design.weights is None else has_outcome & (design.weights > 0)
    if not keep.all():
        is_positive = is_positive[keep[has_outcome]]
        scores = [values[keep] for values in scores]
        design = design.take(keep)
    return Sample(is_positive, scores, design, len(labels) - int(np.count_nonzero(has_outcome)))


def _design(weights: ArrayLike | None, sampling_weights: ArrayLike | None, rows: int) -> Design:
    if weights is not None and sampling_weights is not None:
        raise InputError("Give either weights, which count rows, or sampling_weights, not both.")
    if sampling_weights is not None:
        checked = as_sampling_weights(_numbers(sampling_weights, "sampling_weights", rows))
        # A row that weighs nothing was never in the sample.
        return SamplingWeights(checked, sample_size=int(np.count_nonzero(checked)))
    if weights is not None:
        return Independent(as_counts(_numbers(weights, "weights", rows)))
    return Independent()


def as_sampling_weights(weights: Floats) -> Floats:
    """A checked copy."""
    wrong = ~(np.isfinite(weights) & (weights >= 0))
    if wrong.any():
        raise InputError(f"A sampling weight is a number from 0 up, not {weights[wrong][0]:g}.")
    lightest = weights[weights > 0].min(initial=np.inf)
    if lightest < 1 / MAX_PEOPLE or weights.max(initial=0) > MAX_PEOPLE:
        raise InputError(
            f"Sampling weights above 0 must lie from {1 / MAX_PEOPLE:.0e} to {MAX_PEOPLE:.0e}."
        )
    # Past this, a light row would vanish in the rounding of the running totals.
    if weights.sum() > lightest * MAX_PEOPLE:
        raise InputError(f"The sampling weight {lightest:g} is too small beside the others.")
    return weights.copy()


def as_counts(weights: Floats) -> Ints:
    wrong = ~((weights >= 0) & (weights == np.floor(weights)))
    if wrong.any():
        raise InputError(f"Weights are counts of rows, so {weights[wrong][0]:g} cannot be one.")
    if weights.sum() > MAX_PEOPLE:
        raise InputError(f"The counts add up to more than the limit of {MAX_PEOPLE:.0e}.")
    return weights.astype(np.int64)


def _column(values: ArrayLike, name: str) -> Any:
    if np.ma.is_masked(values):
        values = np.ma.filled(np.ma.asarray(values, dtype=object), np.nan)
    array = np.asarray(values)
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        # numpy would turn a NaN among words into the word "nan".
        array = np.asarray(values, dtype=object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(f"{name} must have one value for each row, not the shape {array.shape}.")
    return array


def _numbers(values: ArrayLike, name: str, rows: int) -> Floats:
    array = _column(values, name)
    if len(array) != rows:
        raise InputError(f"y_true has {rows:,} values, but {name} has {len(array):,}.")
    if array.dtype.kind not in "biufOU":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}.")
    if array.dtype == object:
        array = np.where(_missing(array), np.nan, array)
    try:
        numbers: Floats = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}.") from None
    # Past 2**53 a float cannot hold every whole number.
    is_huge = array.dtype.kind in "iu" and np.abs(numbers).max(initial=0) >= 2**53
    if is_huge and len(np.unique(numbers)) < len(np.unique(array)):
        raise InputError(f"{name} holds whole numbers too large for floats to tell apart.")
    return numbers


def _missing(values: Any) -> Bools:
    if values.dtype == object:
        # NaN does not equal itself, and pandas' NA compares to NA, which has no truth value.
        # Looking the answer up in a set copes with both.
        only_true = {True}
        return np.array(
            [value is None or (value == value) not in only_true for value in values], dtype=bool
        )
    return np.isnan(values) if values.dtype.kind == "f" else np.zeros(len(values), dtype=bool)


def _classes(labels: Any, positive: object) -> Bools:
    if positive is None and labels.dtype == bool:
        return np.asarray(labels)
    is_positive = np.asarray(labels == (1 if positive is None else positive))
    others = labels.compress(~is_positive)
    has_one_other_level = not len(others) or bool((others == others[0]).all())
    # Unnamed, 1 is taken for positive only beside 0 or -1. Beside 2 it could be either.
    is_unambiguous = positive is not None or not len(others) or others[0] in (0, -1)
    if has_one_other_level and is_unambiguous and is_positive.any():
        return is_positive
    levels = list(dict.fromkeys(labels.tolist()))
    found = f"y_true holds {', '.join(map(repr, levels[:6])) or 'no values'}"
    if len(levels) > 2:
        raise InputError(f"{found}: more than two levels. Pass True or False for each row.")
    if len(levels) < 2:
        raise InputError(f"{found}. A curve needs both positive and negative rows.")
    raise InputError(f"{found}. Say which of them is positive, with positive=.")
