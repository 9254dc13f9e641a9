"""What to expect of a marker that was picked from many, from the rows that each fold held out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from roc_app.arrays import Bools, Floats, Ints
from roc_app.progress import Progress, unwatched
from roc_app.stats.areas import roc_area
from roc_app.stats.counts import cumulative
from roc_app.stats.curve import Curve, as_keys
from roc_app.stats.delong import auc_at, auc_estimate
from roc_app.stats.design import Draw, SampledCounts
from roc_app.stats.design.redrawing import sum_in_each
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES
from roc_app.stats.optimism import NEGATIVES, POSITIVES, judge_replicates
from roc_app.stats.resampling import BATCH_CELLS
from roc_app.stats.rules import Goal
from roc_app.stats.screening import RepeatedPick
from roc_app.stats.settings import Settings

TOO_FEW = "a class is too small to repeat the pick"
KEYS = ("sensitivity", "specificity", "youden", "ppv", "npv")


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
    leads = _held_out_aucs(itself, unwatched) - _held_out_aucs(pick, progress)
    if np.isnan(leads).all():
        return Estimate(None, reason=TOO_FEW)
    apparent, optimism = auc_estimate(curve, settings), float(np.nanmean(leads))
    # The sample's own standard error is of a flattered curve, so the interval rests on its sizes.
    corrected, furthest = (
        auc_at(float(np.clip(float(apparent) - times * optimism, 0, 1)), 0.0, curve, settings)
        for times in (1, _most_times(float(apparent) - 0.5, optimism))
    )
    return _spanning(corrected, [apparent, furthest] if optimism else [apparent], apparent)


@np.errstate(divide="ignore", invalid="ignore")
def corrected_measures(
    pick: RepeatedPick,
    curve: Curve,
    row: int,
    goal: Goal,
    settings: Settings,
    progress: Progress = unwatched,
) -> dict[str, Estimate]:
    """At the curve's `row`, which the goal chose. Each fold chooses a cutoff for its stand-in."""
    judgements = [
        judge_replicates(positives, negatives, curve.design, goal, settings)
        for _, positives, negatives in _fold_curves(pick, progress)
    ]
    if not judgements:
        return dict.fromkeys(KEYS, Estimate(None, reason=TOO_FEW))
    means = np.concatenate(judgements).mean(axis=0)
    # Each of these is the share flagged of the positives, and that of the negatives.
    in_training, flagged, held_out = np.array([means[POSITIVES], means[NEGATIVES]]).T
    counts = curve.counts(row)
    class_sizes = np.array([counts.positives, counts.negatives])
    apparent = np.array([counts.tp, counts.fp]) / class_sizes
    # This cutoff may flag more people than the folds' do. Moving both rates by that keeps their J.
    laxer_by = np.average(apparent - in_training, weights=class_sizes)
    optimism = apparent - (flagged / held_out + laxer_by)
    if np.isnan(optimism).any():
        return dict.fromkeys(KEYS, Estimate(None, reason=TOO_FEW))

    def corrected_counts(times: float) -> SampledCounts:
        tp, fp = np.clip(apparent - times * optimism, 0, 1) * class_sizes
        return replace(counts, tp=np.asarray(tp), fp=np.asarray(fp))

    most = _most_times(apparent[0] - apparent[1], optimism[0] - optimism[1])
    estimates = {}
    for key in KEYS:
        plain, corrected, furthest = (
            MEASURES[key].estimate(table, settings)
            for table in (counts, corrected_counts(1), corrected_counts(most))
        )
        estimates[key] = _spanning(corrected, [plain, furthest], plain)
    return estimates


def _most_times(lead_over_chance: float, optimism: float) -> float:
    """The correction is uncertain, so an interval allows for twice it, but not past chance."""
    return float(np.clip(lead_over_chance / optimism, 1, 2)) if optimism else 1


def _spanning(corrected: Estimate, others: Sequence[Estimate], apparent: Estimate) -> Estimate:
    """With an interval that holds all of theirs, provided that the design gives any."""
    if corrected.value is None:
        return corrected
    if apparent.low is None:
        return Estimate(corrected.value, reason=apparent.reason)
    ends = np.array([(each.low, each.high) for each in (corrected, *others)], dtype=float)
    return Estimate.of(corrected.value, np.nanmin(ends), np.nanmax(ends))


@np.errstate(divide="ignore", invalid="ignore")
def _held_out_aucs(pick: RepeatedPick, progress: Progress) -> Floats:
    aucs = np.full(len(pick.held_out), np.nan)
    for folds, positives, negatives in _fold_curves(pick, progress):
        aucs[folds] = roc_area(cumulative(positives.undrawn()), cumulative(negatives.undrawn()))
    return aucs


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
                Draw(by_step(each, ~held_out), partial(by_step, each, held_out)) for each in classes
            )
            yield batch, positives, negatives


def _by_step(steps: Ints, step_count: int, weights: Floats, chosen: Bools) -> Floats:
    by_row = np.where(chosen, weights, 0.0)
    totals = sum_in_each(np.broadcast_to(steps, by_row.shape), by_row.ravel(), step_count)
    return np.asarray(totals, dtype=float)
