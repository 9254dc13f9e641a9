"""Array-likes from a Python caller, checked and made into clean arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from roc_app.arrays import Bools, Floats, Ints
from roc_app.errors import InputError
from roc_app.stats.design import Design, Independent

# Sums of counts stay exact in floats up to here.
MAX_PEOPLE = 10**15


def clean_sample(
    y_true: ArrayLike, y_scores: list[ArrayLike], positive: object, weights: ArrayLike | None
) -> tuple[Bools, list[Floats], Design, int]:
    """Classes, scores (NaN where missing) and counts, and how many rows had no outcome."""
    labels = _column(y_true, "y_true")
    scores = [_numbers(values, "y_score", len(labels)) for values in y_scores]
    counts = None if weights is None else as_counts(_numbers(weights, "weights", len(labels)))
    missing = _missing(labels)
    keep = ~missing if counts is None else ~missing & (counts > 0)
    is_positive = _classes(labels[~missing] if missing.any() else labels, positive)
    if not keep.all():
        is_positive, scores = is_positive[keep[~missing]], [values[keep] for values in scores]
        counts = None if counts is None else counts[keep]
    return is_positive, scores, Independent(counts), int(np.count_nonzero(missing))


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
    huge = array.dtype.kind in "iu" and rows and np.abs(numbers).max() >= 2**53
    if huge and len(np.unique(numbers)) < len(np.unique(array)):
        raise InputError(f"{name} holds whole numbers too large for floats to tell apart.")
    return numbers


def _missing(values: Any) -> Bools:
    if values.dtype == object:
        # pandas' NA compares to NA, which has no truth value.
        return np.array([v is None or (v == v) not in _TRUE for v in values], dtype=bool)
    return np.isnan(values) if values.dtype.kind == "f" else np.zeros(len(values), dtype=bool)


_TRUE = {True}


def _classes(labels: Any, positive: object) -> Bools:
    if positive is None and labels.dtype == bool:
        return np.asarray(labels)
    is_positive = np.asarray(labels == (1 if positive is None else positive))
    others = labels.compress(~is_positive)
    one_other = not len(others) or bool((others == others[0]).all())
    plain = positive is not None or not len(others) or others[0] in (0, -1)
    if one_other and plain and is_positive.any():
        return is_positive
    levels = list(dict.fromkeys(labels.tolist()))
    found = f"y_true holds {', '.join(map(repr, levels[:6])) or 'no values'}"
    if len(levels) > 2:
        raise InputError(f"{found}: more than two levels. Pass True or False for each row.")
    if len(levels) < 2:
        raise InputError(f"{found}. A curve needs both positive and negative rows.")
    raise InputError(f"{found}. Say which of them is positive, with positive=.")
