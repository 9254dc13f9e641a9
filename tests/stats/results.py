"""Every public result that carries uncertainty, gathered for any design."""

import dataclasses

import numpy as np

from roc_app.api.evaluation import Evaluation
from roc_app.api.scores import Scores, compare_unpaired
from roc_app.stats.curve import build_curve
from roc_app.stats.measures import MEASURES
from roc_app.stats.multiclass import multiclass_auc, sort_each
from roc_app.stats.paired import Paired
from roc_app.stats.settings import Settings
from roc_app.stats.unpaired import heterogeneity

UNCERTAINTY = {"low", "high", "se", "p", "q", "p_holm", "p_noninferior", "chi_square"}


def risks(rows, seed=0):
    """An outcome, and three risks of it."""
    random = np.random.default_rng(seed)
    y = random.random(rows) < 0.4
    shared = random.normal(size=rows)
    log_odds = [shift * y - 1 + shared + random.normal(size=rows) for shift in (1.6, 1.2, 0.8)]
    return y, [1 / (1 + np.exp(-values)) for values in log_odds]


def of_one_score(result):
    """Keyed by the method of Evaluation that gives each."""
    chosen = result.cutoff()
    # These cutoffs leave cells empty, which has formulas of its own.
    extremes = [result.cutoff(value) for value in (None, *result.thresholds[[0, -2, -1]])]
    return {
        "auc": result.auc,
        "bootstrap": [result.bootstrap("auc"), result.bootstrap("average_precision")],
        "partial_auc": result.partial_auc("specificity", 0.7),
        "sensitivity_at": result.sensitivity_at(0.8),
        "specificity_at": result.specificity_at(0.8),
        "roc_band": result.roc_band(),
        "pr_band": result.pr_band(),
        "zones": result.zones(0.2, 0.6),
        "calibration": result.calibration(),
        "net_benefit": result.net_benefit(0.3),
        "cutoff": {
            "measures": {key: chosen.estimate(key) for key in MEASURES},
            "extremes": [cutoff.estimate(key) for cutoff in extremes for key in MEASURES],
            "corrected": chosen.corrected,
        },
    }


def of_several_scores(scores):
    """Keyed by the method of Scores that gives each."""
    return {
        "pairs": list(scores.pairs(margin=0.05)),
        "overall": scores.overall(),
        "ranking": scores.ranking(),
        "average_precision_difference": scores.average_precision_difference("a", "b"),
        "partial_auc_difference": scores.partial_auc_difference("a", "b", "specificity", 0.7),
        "at_cutoffs": scores.at_cutoffs("a", 0.4, "b", 0.3),
    }


def every_result(y, values, design, group, **options):
    """`group` gives each row one of three subgroups, which also serve as three classes."""
    settings = Settings(**{"replicates": 200} | options)

    def evaluation(rows):
        return Evaluation(build_curve(y[rows], values[0][rows], design.take(rows)), settings)

    subgroups = [evaluation(group == index) for index in range(3)]
    scores = Scores(list("abc"), Paired(y, values, [False] * 3, design, settings))
    return {
        "one": of_one_score(evaluation(group >= 0)),
        "several": of_several_scores(scores),
        "unpaired": list(compare_unpaired(subgroups)),
        "heterogeneity": heterogeneity(subgroups),
        "multiclass": multiclass_auc(group, sort_each(values), design, settings),
    }


def parts(result, path=()):
    """Each object and each value inside a result, by its path."""
    yield path, result
    if dataclasses.is_dataclass(result):
        children = {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    elif isinstance(result, list):
        children = dict(enumerate(result))
    else:
        children = result if isinstance(result, dict) else {}
    for key, child in children.items():
        yield from parts(child, (*path, key))


def numbers(result, names):
    """The fields with these names, as arrays with NaN for None."""
    return {
        path: np.asarray(value, dtype=float)
        for path, value in parts(result)
        if path and path[-1] in names and not dataclasses.is_dataclass(value)
    }
