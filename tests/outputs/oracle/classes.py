"""Three or more classes, from every pair of people. Variances come from nudging each weight."""

import math
from dataclasses import replace
from itertools import permutations

import numpy as np

from tests.outputs.oracle import curves
from tests.outputs.oracle.two_by_two import proportion, transformed
from tests.outputs.oracle.values import estimate

NUDGE = 1e-4


def overall(classes, scores, settings):
    """`scores` has each class's probabilities, by its name."""
    actual = np.array([classes == name for name in scores])
    values = np.array(list(scores.values()))
    predicted = np.arange(len(scores))[:, None] == values.argmax(axis=0)
    matrix = actual.astype(int) @ predicted.T
    return {
        **_macro_aucs(classes, scores, settings),
        **_pooled_and_precisions(actual, values, settings),
        **_agreement(actual, predicted, settings),
        "confusion": matrix.tolist(),
        "predicted": dict(zip(scores, matrix.sum(axis=0).tolist(), strict=True)),
        "tied": int(((values == values.max(axis=0)).sum(axis=0) > 1).sum()),
        "count": len(scores),
    }


def one_class(matrix, names, index, settings):
    matrix = np.array(matrix)
    hits, actual, called = matrix[index, index], matrix[index].sum(), matrix[:, index].sum()
    others = matrix.sum() - actual
    overlap = _share(hits, actual + called - hits, settings)
    return {
        "predicted": dict(zip(names, matrix[index].tolist(), strict=True)),
        "sensitivity": _share(hits, actual, settings),
        "specificity": _share(others - called + hits, others, settings),
        "ppv": _share(hits, called, settings),
        "f1": transformed(overlap, lambda share: 2 * share / (1 + share)),
    }


def _share(hits, total, settings):
    if 0 < min(hits, total - hits) < 3.5:
        settings = replace(settings, proportion_interval="exact")
    return proportion(hits, total, settings)


def _guarded(value, se, size, z):
    low = min(curves.logit_limit(value, se, -z), curves.guarded_limit(value, se, size, z))
    return estimate(value, low, curves.logit_limit(value, se, z))


def _macro_aucs(classes, scores, settings):
    """DeLong's variance is the jackknife's, by class."""
    pairs = list(permutations(scores, 2))
    people = np.arange(len(classes))

    def area(kept, first, second):
        values = scores[first]
        gaps = values[kept & (classes == first), None] - values[kept & (classes == second)]
        return np.mean((np.sign(gaps) + 1) / 2)

    def averaged(weights):
        def statistic(kept):
            return np.average([area(kept, *pair) for pair in pairs], weights=weights)

        without = np.array([statistic(people != person) for person in people])
        members = [without[classes == name] for name in scores]
        se = math.sqrt(sum((len(values) - 1) * np.var(values) for values in members))
        size = min(
            np.sum(classes == name) / np.average([name in pair for pair in pairs], weights=weights)
            for name in scores
        )
        return _guarded(statistic(people >= 0), se, size, settings.z)

    # Against the rest is against each other class, weighted by its size, which is fixed.
    by_size = [np.mean(classes[classes != first] == second) for first, second in pairs]
    return {"macro_auc": averaged(by_size), "hand_till_auc": averaged(np.ones(len(pairs)))}


def value_and_error(statistic, people):
    """For a statistic of each person's weight."""
    nudges = NUDGE * np.eye(people)
    slopes = [(statistic(1 + nudge) - statistic(1 - nudge)) / (2 * NUDGE) for nudge in nudges]
    return statistic(np.ones(people)), math.sqrt(np.sum(np.square(slopes)) * people / (people - 1))


def _at_implied_size(value, se, most, settings):
    size = min(most, value * (1 - value) / se**2)
    return _share(value * size, size, settings)


def _size_of_mean(actual):
    return len(actual) ** 2 / np.sum(1 / actual.sum(axis=1))


def _precisions(ill, values, weights):
    """At each positive's score, with the weight that is flagged there."""
    flags = values >= values[ill, None]
    return flags @ (weights * ill) / (flags @ weights), flags @ weights


def _average_precision(ill, values, weights):
    return np.average(_precisions(ill, values, weights)[0], weights=weights[ill])


def _flattery(ill, values):
    """How far average precision falls when each positive is left out of its own precision."""
    precisions, flagged = _precisions(ill, values, np.ones(len(ill)))
    of_others = (precisions * flagged - 1) / np.maximum(flagged - 1, 1)
    return np.mean(precisions - np.where(flagged > 1, of_others, precisions.mean()))


def _pooled_and_precisions(actual, values, settings):
    count, people = actual.shape
    ill, pooled = actual.ravel(), values.ravel()
    wins = curves.Sample(ill, pooled).wins
    each = list(zip(actual, values, strict=True))

    def micro_auc(weights):
        of_pairs = np.tile(weights, count)
        return np.average(wins, weights=np.outer(of_pairs[ill], of_pairs[~ill]))

    def precision(statistic, flattery, size):
        found = _at_implied_size(*value_and_error(statistic, people), size, settings)
        return found | {"low": max(found["low"] - flattery - 2 / size, 0)}

    return {
        "micro_auc": _guarded(*value_and_error(micro_auc, people), people / 2, settings.z),
        "micro_average_precision": precision(
            lambda weights: _average_precision(ill, pooled, np.tile(weights, count)),
            _flattery(ill, pooled),
            people,
        ),
        "macro_average_precision": precision(
            lambda weights: np.mean([_average_precision(*one, weights) for one in each]),
            np.mean([_flattery(*one) for one in each]),
            _size_of_mean(actual),
        ),
    }


def _agreement(actual, predicted, settings):
    people = actual.shape[1]
    right = (actual & predicted).any(axis=0)

    def balanced(weights):
        return np.mean((actual & predicted) @ weights / (actual @ weights))

    def by_chance(weights):
        return (actual @ weights) @ (predicted @ weights) / weights.sum() ** 2

    def kappa(weights):
        return 1 - np.average(~right, weights=weights) / (1 - by_chance(weights))

    chance = by_chance(np.ones(people))
    _, se = value_and_error(kappa, people)
    agreement = _at_implied_size(right.mean(), se * (1 - chance), people, settings)
    return {
        "accuracy": _share(right.sum(), people, settings),
        "balanced_accuracy": _at_implied_size(
            *value_and_error(balanced, people), _size_of_mean(actual), settings
        ),
        "kappa": transformed(agreement, lambda share: (share - chance) / (1 - chance)),
    }
