"""Array-likes from a Python caller, checked and made into clean arrays."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from roc_app.arrays import Bools, Floats, Ints
from roc_app.errors import InputError
from roc_app.stats.design import Clustered, Design, Independent, SamplingWeights, Units
from roc_app.stats.design.censoring import Censoring
from roc_app.stats.design.follow_up import CENSORED, COMPETING, EVENT, FollowUp

# Sums of counts stay exact in floats up to here.
MAX_PEOPLE = 10**15


class Sample(NamedTuple):
    """The rows that have an outcome and stand for somebody."""

    positive: Bools
    # NaN where a score is missing.
    scores: list[Floats]
    design: Design
    # For want of an outcome, a cluster, a stratum or a time.
    rows_left_out: int


class Sampling(NamedTuple):
    """How the rows came about, as the caller gave it."""

    weights: ArrayLike | None
    sampling_weights: ArrayLike | None
    clusters: ArrayLike | None
    strata: ArrayLike | None
    time: ArrayLike | None = None
    horizon: float | None = None
    competing: ArrayLike | None = None


def clean_sample(
    y_true: ArrayLike, y_scores: list[ArrayLike], positive: object, sampling: Sampling
) -> Sample:
    labels = _column(y_true, "y_true")
    scores = [_numbers(values, "y_score", len(labels)) for values in y_scores]
    has_outcome = ~_missing(labels)
    is_positive = _classes(labels if has_outcome.all() else labels[has_outcome], positive)
    design, placed, has_ids = _design(sampling, len(labels))
    follow_up = _follow_up(sampling, has_outcome, is_positive)
    if follow_up is not None:
        has_ids = has_ids & (follow_up.times >= 0)
    keep = has_outcome & placed & has_ids
    if not keep.all():
        is_positive = is_positive[keep[has_outcome]]
        scores = [values[keep] for values in scores]
        design = design.take(keep[placed])
    if follow_up is not None and sampling.horizon is not None:
        design = Censoring(follow_up.take(keep), sampling.horizon, units=design.units)
        is_positive = design.positive
        if not is_positive.any() or not design.follow_up.at_risk(design.horizon):
            raise InputError("The horizon needs an event by then, and a follow-up past it.")
    left_out = len(labels) - int(np.count_nonzero(has_outcome & has_ids))
    return Sample(is_positive, scores, design, left_out)


def _follow_up(sampling: Sampling, has_outcome: Bools, is_event: Bools) -> FollowUp | None:
    """Of every row. `is_event` is of those that have an outcome."""
    if sampling.time is None and sampling.horizon is None and sampling.competing is None:
        return None
    if sampling.time is None or sampling.horizon is None:
        raise InputError("A time to event needs both time= and horizon=.")
    if any(
        one is not None for one in (sampling.weights, sampling.sampling_weights, sampling.strata)
    ):
        raise InputError("A time to event cannot be combined with weights or strata.")
    rows = len(has_outcome)
    endings = np.full(rows, CENSORED)
    endings[has_outcome] = np.where(is_event, EVENT, CENSORED)
    if sampling.competing is not None:
        flags = _numbers(sampling.competing, "competing", rows)
        if not np.isin(flags[has_outcome], (0, 1)).all() or flags[endings == EVENT].any():
            raise InputError(
                "competing must be True or False, and False where y_true is the event."
            )
        endings[flags == 1] = COMPETING
    return FollowUp(_numbers(sampling.time, "time", rows), endings)


def _design(sampling: Sampling, rows: int) -> tuple[Design, Bools, Bools]:
    """The design, which rows it is of, and which rows have any cluster and stratum asked for."""
    has_ids = np.ones(rows, dtype=bool)
    if sampling.sampling_weights is None and sampling.clusters is None and sampling.strata is None:
        if sampling.weights is None:
            return Independent(), has_ids, has_ids
        counts = as_counts(_numbers(sampling.weights, "weights", rows))
        return Independent(counts[counts > 0]), counts > 0, has_ids
    if sampling.weights is not None:
        raise InputError(
            "Give either weights, which count rows, or sampling_weights, clusters and strata, "
            "not both."
        )
    weights = clusters = strata = None
    if sampling.clusters is not None:
        clusters = _id_numbers(sampling.clusters, "clusters", rows)
        has_ids &= clusters >= 0
    if sampling.strata is not None:
        strata = _id_numbers(sampling.strata, "strata", rows)
        has_ids &= strata >= 0
    placed = has_ids
    if sampling.sampling_weights is not None:
        weights = as_sampling_weights(_numbers(sampling.sampling_weights, "sampling_weights", rows))
        # A row that weighs nothing was never in the sample.
        placed = has_ids & (weights > 0)

    def stratum_name(row: int) -> str:
        return str(np.asarray(sampling.strata).ravel()[row])

    return sampled_design(placed, weights, clusters, strata, stratum_name), placed, has_ids


def _id_numbers(values: ArrayLike, name: str, rows: int) -> Ints:
    """A number from 0 for each value, or -1 where it is missing."""
    array = _column_of_length(values, name, rows)
    present = ~_missing(array)
    numbers = np.full(rows, -1)
    if array.dtype == object:
        # Numbers and words cannot be sorted together.
        seen: dict[object, int] = {}
        numbers[present] = [seen.setdefault(value, len(seen)) for value in array[present]]
    else:
        numbers[present] = np.unique(array[present], return_inverse=True)[1]
    return numbers


def sampled_design(
    placed: Bools,
    weights: Floats | None,
    clusters: Ints | None,
    strata: Ints | None,
    stratum_name: Callable[[int], str],
) -> Design:
    """The design of the `placed` rows, from every row's weight and cluster and stratum number.

    `stratum_name` names the stratum of a row, for a message.
    """
    rows = np.flatnonzero(placed)
    if not len(rows):
        raise InputError("No row is left in the sample. A curve needs both classes.")
    weights = None if weights is None else weights[rows]
    clusters = None if clusters is None else clusters[rows]
    strata = None if strata is None else strata[rows]
    units = Units.of(len(rows), clusters, strata)
    if clusters is not None and len(units) == 1:
        raise InputError(
            "All the rows are in one cluster, so nothing shows how clusters differ. Choose the "
            "column that tells patients apart.",
            choice="cluster",
        )
    if clusters is not None and strata is not None:
        _check_nesting(units, clusters)
    if strata is not None and (lonely := np.flatnonzero(units.stratum_sizes == 1)).size:
        row = int(rows[np.argmax(units.stratum_of_row == lonely[0])])
        raise InputError(
            f"The stratum {stratum_name(row)} has only one "
            f"{'row' if clusters is None else 'cluster'}, so its variance is unknown. Merge each "
            f"such stratum ({len(lonely):,} in all) with a similar one.",
            choice="strata",
        )
    if weights is not None or strata is not None:
        return SamplingWeights(weights, units)
    return Clustered(units) if units.are_clusters else Independent()


def _check_nesting(units: Units, clusters: Ints) -> None:
    """Surveys often number their clusters afresh in each stratum. Any other overlap is a fault."""
    cluster_of_unit = np.empty(len(units), dtype=np.int64)
    cluster_of_unit[units.of_row] = clusters
    most_strata = np.bincount(cluster_of_unit).max()
    # A patient with one eye in each stratum is in all of them too, but with a single row in each.
    have_several_rows = np.median(np.bincount(units.of_row)) > 1
    starts_afresh = most_strata == len(units.stratum_sizes) and have_several_rows
    if most_strata > 1 and not starts_afresh:
        raise InputError(
            "Some clusters have rows in more than one stratum, but a cluster is drawn from one. "
            "Leave the strata out, or give different clusters different ids.",
            choice="strata",
        )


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


def _column_of_length(values: ArrayLike, name: str, rows: int) -> Any:
    array = _column(values, name)
    if len(array) != rows:
        raise InputError(f"y_true has {rows:,} values, but {name} has {len(array):,}.")
    return array


def _numbers(values: ArrayLike, name: str, rows: int) -> Floats:
    array = _column_of_length(values, name, rows)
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
