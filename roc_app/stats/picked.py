"""What to expect of a marker that was picked from many, from the rows that each fold held out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats.areas import roc_area
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import Curve, as_keys
from roc_app.stats.delong import auc_at, auc_estimate
from roc_app.stats.design import Draw
from roc_app.stats.estimate import Estimate
from roc_app.stats.near_cutoff import Spanning
from roc_app.stats.optimism import (
    NEGATIVES,
    POSITIVES,
    Corrected,
    design_of_replicates,
    judge_replicates,
)
from roc_app.stats.optimum import Optimum
from roc_app.stats.resampling import BATCH_CELLS
from roc_app.stats.screening import RepeatedPick
from roc_app.stats.settings import Settings

TOO_FEW = "a class is too small to repeat the pick"


def corrected_auc(
    pick: RepeatedPick, curve: Curve, settings: Settings, progress: Progress = unwatched
) -> Estimate:
    """The marker's AUC, less its mean lead over its stand-ins in the held-out rows.

    So a marker that every fold picks again keeps its AUC exactly.
    """
    folds = len(pick.held_out)
    itself = replace(
        pick, stand_ins=np.full(folds, pick.marker), stand_in_is_lower=np.full(folds, pick.lower)
    )
    optimism = _held_out_auc(itself, unwatched) - _held_out_auc(pick, progress)
    if np.isnan(optimism):
        return Estimate(None, reason=TOO_FEW)
    apparent = auc_estimate(curve, settings)
    # The sample's own standard error is of a flattered curve, so the interval rests on its sizes.
    corrected, furthest = (
        auc_at(float(np.clip(float(apparent) - times * optimism, 0, 1)), 0.0, curve, settings)
        for times in (1, _most_times(float(apparent) - 0.5, optimism))
    )
    if apparent.low is None or not optimism:
        return replace(apparent, value=corrected.value, se=None, p=None)
    ends = np.array([(each.low, each.high) for each in (apparent, corrected, furthest)], float)
    return Estimate.of(float(corrected), np.nanmin(ends), np.nanmax(ends))


@np.errstate(divide="ignore", invalid="ignore")
def corrected_measures(
    pick: RepeatedPick,
    curve: Curve,
    row: int,
    optimum: Optimum,
    settings: Settings,
    progress: Progress = unwatched,
) -> Corrected:
    """At a row of the curve. Each fold chooses its stand-in's cutoff as `optimum` was chosen."""
    design, goal = design_of_replicates(curve, optimum), optimum.goal
    if goal.is_count:
        # A fold has fewer people, so a budget of so many shrinks with it.
        goal = replace(goal, number=max(1, round(goal.number * np.mean(~pick.held_out))))
    judgements = [
        judge_replicates(positives, negatives, design, goal, settings)
        for _, positives, negatives in _fold_curves(pick, progress)
    ]
    if not judgements:
        return Corrected(settings, reason=TOO_FEW)
    means = np.concatenate(judgements).mean(axis=0)
    # From here on, each array has an entry for the positives and one for the negatives.
    training_rates, flagged, held_out = np.array([means[POSITIVES], means[NEGATIVES]]).T
    held_out_rates = flagged / held_out
    if np.isnan(held_out_rates).any():
        return Corrected(settings, reason=TOO_FEW)
    observed = curve.counts(row)
    sizes = np.array([observed.positives, observed.negatives])
    apparent = np.array([observed.tp, observed.fp]) / sizes
    # This cutoff may flag more people than the folds' do. Moving both rates by that keeps their J.
    laxer_by = np.average(apparent - training_rates, weights=sizes)
    optimism = apparent - (held_out_rates + laxer_by)
    most = _most_times(apparent[0] - apparent[1], optimism[0] - optimism[1])
    corrected, furthest = (tuple((apparent - times * optimism) * sizes) for times in (1, most))
    return Corrected(
        settings,
        observed,
        expected=Spanning(observed, [corrected, furthest]).table(*corrected),
        out_of_bag_sensitivity=float(held_out_rates[0]),
        out_of_bag_specificity=float(1 - held_out_rates[1]),
    )


def _most_times(lead_over_chance: float, optimism: float) -> float:
    """The correction is uncertain, so an interval allows for twice it, but not past chance."""
    return float(np.clip(lead_over_chance / optimism, 1, 2)) if optimism else 1


@np.errstate(divide="ignore", invalid="ignore")
def _held_out_auc(pick: RepeatedPick, progress: Progress) -> float:
    """The mean over the folds that hold out a score of each class. NaN if none does."""
    aucs = np.full(len(pick.held_out), np.nan)
    for folds, positives, negatives in _fold_curves(pick, progress):
        aucs[folds] = roc_area(cumulative(positives.undrawn()), cumulative(negatives.undrawn()))
    return float(np.nansum(aucs) / np.count_nonzero(~np.isnan(aucs)))


def _fold_curves(pick: RepeatedPick, progress: Progress) -> Iterator[tuple[Ints, Draw, Draw]]:
    """Batches of folds with the same stand-in, and each class's weight at its curve's steps."""
    outcomes = pick.pool.outcomes
    weights = outcomes.design.weights
    if weights is None:
        weights = np.ones(len(outcomes.positive))
    batch_size = max(1, BATCH_CELLS // len(weights))
    stand_ins = sorted(
        set(zip(pick.stand_ins.tolist(), pick.stand_in_is_lower.tolist(), strict=True))
    )
    for done, (marker, lower) in enumerate(stand_ins):
        progress(done / len(stand_ins))
        keys, steps = np.unique(as_keys(pick.pool.ranks[marker], lower), return_inverse=True)
        scored = np.where(pick.pool.present[marker], weights, 0.0)
        classes = [np.where(side, scored, 0.0) for side in (outcomes.positive, ~outcomes.positive)]
        folds = np.flatnonzero((pick.stand_ins == marker) & (pick.stand_in_is_lower == lower))
        # Missing scores can leave a fold with nobody of a class to learn from.
        folds = folds[(~pick.held_out[folds] @ (np.array(classes).T > 0)).all(axis=1)]
        for start in range(0, len(folds), batch_size):
            batch = folds[start : start + batch_size]
            by_step = partial(_by_step, steps, len(keys))
            held_out = pick.held_out[batch]
            positives, negatives = (
                Draw(cumulative(by_step(each, ~held_out)), partial(by_step, each, held_out))
                for each in classes
            )
            yield batch, positives, negatives


def _by_step(steps: Ints, step_count: int, weights: Floats, chosen: Bools) -> Floats:
    """For each fold, the weight of its chosen rows at each step."""
    size = len(chosen) * step_count
    # Each fold numbers its steps apart, so that one bincount serves them all.
    cells = steps + np.arange(0, size, step_count)[:, None]
    totals = np.bincount(cells.ravel(), np.where(chosen, weights, 0.0).ravel(), size)
    return np.asarray(totals, dtype=float).reshape(-1, step_count)
