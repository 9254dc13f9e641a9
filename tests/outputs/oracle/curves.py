"""Areas and heights of curves, by trying every pair of people and every cutoff."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import optimize, special, stats

from tests.outputs.oracle.two_by_two import proportion
from tests.outputs.oracle.values import (
    REPLICATES,
    Between,
    Cutoff,
    estimate,
    percentile,
    percentile_estimate,
    standard_error,
)


@dataclass
class Sample:
    """One score for each person, with NaN where it is missing."""

    all_ill: np.ndarray
    all_scores: np.ndarray
    lower: bool = False
    # The text of scores that are words or lab limits.
    words: dict = field(default_factory=dict)

    def __post_init__(self):
        self.known = ~np.isnan(self.all_scores)
        self.ill, self.scores = self.all_ill[self.known], self.all_scores[self.known]
        self.positives, self.negatives = int(self.ill.sum()), int((~self.ill).sum())
        self.sign = -1 if self.lower else 1
        # Strictest first. The first flags nobody.
        self.cutoffs = self.sign * np.append(np.inf, np.unique(self.sign * self.scores)[::-1])
        self.flags = np.array([self.flagged(cutoff) for cutoff in self.cutoffs])
        self.tp, self.fp = self.flags[:, self.ill].sum(1), self.flags[:, ~self.ill].sum(1)

    def only(self, rows):
        return Sample(self.all_ill[rows], self.all_scores[rows], self.lower, self.words)

    def flagged(self, cutoff):
        return self.scores <= cutoff if self.lower else self.scores >= cutoff

    def cells(self, cutoff):
        """TP, FP, FN and TN."""
        tp, fp = (int(self.flagged(cutoff)[side].sum()) for side in (self.ill, ~self.ill))
        return tp, fp, self.positives - tp, self.negatives - fp

    def cutoff_at(self, row):
        value, next_score = np.append(self.cutoffs, -self.cutoffs[0])[row : row + 2]
        return Cutoff(value, next_score, self.words.get(value))

    @cached_property
    def wins(self):
        """For each positive and each negative: 1, a half for a tie, or 0."""
        gaps = self.sign * (self.scores[self.ill, None] - self.scores[~self.ill])
        return (np.sign(gaps) + 1) / 2

    @cached_property
    def draws(self):
        """How often each replicate draws each person. The same people get the same draws."""
        random, draws = np.random.default_rng(2718), np.zeros((REPLICATES, len(self.ill)))
        for side in (self.ill, ~self.ill):
            size = side.sum()
            draws[:, side] = random.multinomial(size, np.full(size, 1 / size), REPLICATES)
        return draws

    @cached_property
    def replicates(self):
        """TP and FP of each replicate at each cutoff."""
        return [self.draws[:, side] @ self.flags[:, side].T for side in (self.ill, ~self.ill)]

    @cached_property
    def with_unseen(self):
        """The replicates with one more person in each class, ranked worst and ranked best."""
        weights = np.random.default_rng(3141).chisquare(1, (2, REPLICATES, 1)) / 2

        def added(flagged, weight, first):
            ends = (weight, 0 * weight) if first else (0 * weight, weight)
            return np.hstack([0 * weight, ends[0], np.diff(flagged), ends[1]]).cumsum(axis=1)

        tp, fp = self.replicates
        return [
            (added(tp, weights[0], first=best), added(fp, weights[1], first=not best))
            for best in (False, True)
        ]


def guarded_percentiles(sample, statistic, settings, bias=0):
    value = statistic(sample.tp, sample.fp)
    worst, best = (statistic(*curves) for curves in sample.with_unseen)
    low = percentile(worst - bias, settings.tail).map(lambda end: np.clip(end, 0, value))
    return estimate(value, low, percentile(best, 1 - settings.tail).map(lambda e: max(e, value)))


def guarded_area(sample, area, settings):
    bias = area(*sample.replicates).mean() - area(sample.tp, sample.fp)
    return guarded_percentiles(sample, area, settings, max(bias, 0))


def delong_covariance(*samples):
    of_positives = np.cov([sample.wins.mean(axis=1) for sample in samples])
    of_negatives = np.cov([sample.wins.mean(axis=0) for sample in samples])
    return of_positives / samples[0].positives + of_negatives / samples[0].negatives


def logit_limit(value, se, z):
    return special.expit(special.logit(value) + z * se / (value * (1 - value)))


def guarded_limit(value, se, size, z):
    """By search, from the moments of a class's placements mixed with uniform ones."""
    towards = 1 if value < 0.5 else -1

    def excess(distance):
        share = min(distance / abs(value - 0.5), 1)
        mean = (1 - share) * value + share / 2
        square = (1 - share) * (size * se**2 + value**2) + share / 3
        return distance - z * math.sqrt((square - mean**2) / size)

    return value + towards * optimize.brentq(excess, 1e-12, 5)


def auc(sample, settings):
    value, se, z = sample.wins.mean(), math.sqrt(delong_covariance(sample)), settings.z
    if settings.auc_interval == "wald":
        low, high, statistic = value - z * se, min(value + z * se, 1), (value - 0.5) / se
    else:
        low, high = logit_limit(value, se, -z), logit_limit(value, se, z)
        statistic = special.logit(value) * value * (1 - value) / se
    if settings.auc_interval == "guarded":
        size = min(sample.positives, sample.negatives)
        limit = guarded_limit(value, se, size, z)
        low, high = min(low, limit), max(high, limit)
        statistic = min(abs(statistic), abs(value - 0.5) * math.sqrt(12 * size))
    return estimate(value, low, high, se=se, p=2 * stats.norm.sf(abs(statistic)))


def cross_validated_auc(sample, settings):
    """For an AUC above chance."""
    value, se, z = sample.wins.mean(), math.sqrt(delong_covariance(sample)), settings.z
    size = min(sample.positives, sample.negatives)
    from_chance = (value - 0.5) * math.sqrt(12 * size)
    wider = se * math.sqrt(1 + 9 / (9 + from_chance**2))
    low = min(logit_limit(value, wider, -z), guarded_limit(value, wider, size, z))
    statistic = min(special.logit(value) * value * (1 - value) / wider, from_chance)
    high = logit_limit(value, wider, z) + 1 / (2 * size)
    return estimate(value, low, high, se=se, p=2 * stats.norm.sf(statistic))


def precisions(tp, fp, settings):
    """0 where nobody is flagged."""
    if settings.prevalence:
        tp = settings.prevalence * tp / tp[..., -1:]
        fp = (1 - settings.prevalence) * fp / fp[..., -1:]
    return tp / np.maximum(tp + fp, 1e-300)


def step_sum(tp, fp, settings):
    return (np.diff(tp) * precisions(tp, fp, settings)[..., 1:]).sum(-1) / tp[..., -1]


def average_precision(sample, settings):
    if settings.auc_interval == "guarded":
        return guarded_area(sample, lambda tp, fp: step_sum(tp, fp, settings), settings)
    value = step_sum(sample.tp, sample.fp, settings)
    se = standard_error(step_sum(*sample.replicates, settings))
    low = se.map(lambda se: logit_limit(value, se, -settings.z))
    return estimate(value, low, se.map(lambda se: logit_limit(value, se, settings.z)))


def davis_goadrich(sample, settings):
    false_alarms = []
    for (tp, fp), (next_tp, next_fp) in pairwise(zip(sample.tp, sample.fp, strict=True)):
        # One point for each true positive gained, with the false positives shared evenly.
        false_alarms += pairwise(np.linspace(fp, next_fp, next_tp - tp + 1))
    before, after = np.transpose(false_alarms)
    found = np.arange(1, sample.positives + 1)
    weight = 1
    if settings.prevalence:
        weight = (1 / settings.prevalence - 1) * sample.positives / sample.negatives
    ends = found / (found + weight * after)
    starts = np.append(0 if before[0] else ends[0], found[:-1] / (found[:-1] + weight * before[1:]))
    return np.mean((starts + ends) / 2)


def _turned(tp, fp, axis):
    """The ROC curve with 1 − `axis` across, and the other rate up."""
    sensitivity, false_rate = tp / tp[..., -1:], fp / fp[..., -1:]
    if axis == "specificity":
        return false_rate, sensitivity
    return 1 - sensitivity[..., ::-1], 1 - false_rate[..., ::-1]


def _along_segments(x, y, at):
    """Each segment's height at `at`, or at its nearer end."""
    share = (at - x[..., :-1]) / np.maximum(np.diff(x), 1e-15)
    return y[..., :-1] + np.diff(y) * share.clip(0, 1)


def partial_area(tp, fp, axis, low):
    """From `low` to 1."""
    x, y = _turned(tp, fp, axis)
    widths = np.diff(np.minimum(x, 1 - low))
    return (widths * (y[..., :-1] + _along_segments(x, y, 1 - low)) / 2).sum(-1)


def partial_auc(sample, axis, low, settings):
    def mcclish(area):
        chance, perfect = (1 - low) ** 2 / 2, 1 - low
        return (1 + (area - chance) / (perfect - chance)) / 2

    if settings.auc_interval == "guarded":
        raw = guarded_area(sample, lambda tp, fp: partial_area(tp, fp, axis, low), settings)
        ends = (raw[end].map(mcclish) for end in ("low", "high"))
        return {"raw": raw, "standardized": estimate(mcclish(raw["value"]), *ends)}
    area = partial_area(sample.tp, sample.fp, axis, low)
    areas = partial_area(*sample.replicates, axis, low)
    return {
        "raw": percentile_estimate(area, areas, settings),
        "standardized": percentile_estimate(mcclish(area), mcclish(areas), settings),
    }


def _read_off(tp, fp, axis, target):
    x, y = _turned(tp, fp, axis)
    at = 1 - target + 1e-12
    return np.where(x[..., :-1] <= at, _along_segments(x, y, at), 0).max(-1)


def height(sample, axis, target, settings):
    """Percentiles, but never narrower than the binomial interval."""

    def read_off(tp, fp):
        return _read_off(tp, fp, axis, target)

    value = round(read_off(sample.tp, sample.fp), 9)
    people = sample.positives if axis == "specificity" else sample.negatives
    binomial = proportion(value * people, people, settings)
    drawn = percentile_estimate(value, read_off(*sample.replicates), settings)
    if settings.auc_interval == "guarded":
        drawn = guarded_percentiles(sample, read_off, settings)
    low = drawn["low"].map(lambda end: min(end, binomial["low"]))
    return estimate(value, low, drawn["high"].map(lambda end: max(end, binomial["high"])))


def precision_at(sample, recall, settings):
    def on_steps(tp, fp):
        rows = np.argmax((tp > 0) & (tp >= recall * tp[..., -1:] - 1e-9), axis=-1)
        return np.take_along_axis(precisions(tp, fp, settings), rows[..., None], -1)[..., 0]

    def between_steps(tp, fp):
        exactly = max(recall, 0.01)
        false_rate = 1 - _read_off(tp, fp, "sensitivity", exactly)
        prevalence = settings.prevalence or sample.ill.mean()
        return prevalence * exactly / (prevalence * exactly + (1 - prevalence) * false_rate)

    if settings.auc_interval != "guarded":
        return percentile_estimate(None, on_steps(*sample.replicates), settings)
    steps, between = (guarded_percentiles(sample, f, settings) for f in (on_steps, between_steps))
    lows = [steps["low"], between["low"]]
    row = np.argmax((sample.tp > 0) & (sample.tp >= recall * sample.positives - 1e-9))
    if sample.fp[row] == 0:
        of_ppv = proportion(sample.tp[row], sample.tp[row], settings)["low"]
        lows.append(Between(of_ppv, of_ppv))
    return steps | {"low": Between(min(end.low for end in lows), min(end.high for end in lows))}


def bands(sample, settings):
    grid = np.linspace(0, 1, 101)
    roc = [height(sample, "specificity", 1 - x, settings) for x in grid]
    roc[-1]["low"] = Between(1, 1)
    pr = [precision_at(sample, recall, settings) for recall in grid]
    return {
        name: {"x": list(grid), **{end: [point[end] for point in band] for end in ("low", "high")}}
        for name, band in (("roc_band", roc), ("pr_band", pr))
    }
