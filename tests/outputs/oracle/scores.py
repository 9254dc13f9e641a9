"""All that is said about one score, laid out as in the JSON, with what only the text says."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tests.outputs.oracle import curves, risks
from tests.outputs.oracle.choosing import Rule, about_the_choice
from tests.outputs.oracle.two_by_two import measures, net_benefit, point_values, proportion
from tests.outputs.oracle.values import Cutoff, InScoreUnits

YOUDEN = Rule("youden")


@dataclass(frozen=True)
class Asked:
    """What the user asked for. The cutoff is a rule, or a number fixed beforehand."""

    cutoff: Rule | float = YOUDEN
    is_risk: bool = False
    # The strictest edge first.
    zones: tuple = ()
    partial: tuple | None = None


def chosen_cutoff(sample, asked, settings):
    if not isinstance(asked.cutoff, Rule):
        return asked.cutoff
    return sample.cutoffs[asked.cutoff.choose(sample.tp, sample.fp, settings)]


def develop(name, sample, asked, settings):
    """On the people on whom the cutoff is chosen."""
    results = apply(name, sample, chosen_cutoff(sample, asked, settings), asked, settings)
    if isinstance(asked.cutoff, Rule):
        results["cutoff"] |= about_the_choice(sample, asked.cutoff, settings)
        results["cutoff"] |= _corrected_crowd(results["cutoff"])
    return results


def apply(name, sample, cutoff, asked, settings):
    lost = sample.all_ill[~sample.known]
    youden = sample.tp / sample.positives - sample.fp / sample.negatives
    results = {
        "name": name,
        "sample": sample,
        "positives": sample.positives,
        "negatives": sample.negatives,
        "people": len(sample.ill),
        "used": len(sample.ill),
        "excluded": len(lost),
        "lost_positives": int(lost.sum()),
        "lost_negatives": int((~lost).sum()),
        "lost_share_of_positives": lost.sum() / sample.all_ill.sum(),
        "lost_share_of_negatives": (~lost).sum() / (~sample.all_ill).sum(),
        "sample_prevalence": sample.ill.mean(),
        "prevalence": settings.prevalence or sample.ill.mean(),
        "auc": curves.auc(sample, settings),
        "guarded_auc": curves.auc(sample, replace(settings, auc_interval="guarded")),
        "plain_auc": curves.auc(sample, replace(settings, auc_interval="wald")),
        "average_precision": curves.average_precision(sample, settings),
        "davis_goadrich_area": curves.davis_goadrich(sample, settings),
        "ks": abs(youden).max(),
        "best_youden": youden.max(),
        "miss_weight_of_youden": sample.negatives / sample.positives,
        "quartiles": quartiles(sample),
        "zone_edges": asked.zones,
        "cutoff": _at_cutoff(sample, cutoff, settings),
        "zones": _zones(sample, asked.zones, settings),
    }
    if asked.is_risk:
        results["calibration"] = risks.calibration(sample, settings)
        results["cutoff"]["net_benefit"] = net_benefit(results["cutoff"], cutoff, settings)
        odds, prevalence = cutoff / (1 - cutoff), results["prevalence"]
        results["treat_all"] = prevalence - (1 - prevalence) * odds
        results["mean_risk"] = sample.scores.mean()
        results["observed_risk"] = sample.ill.mean()
        results["habitual"] = _in_a_crowd(sample, 0.5, settings)
    if asked.partial:
        results["partial_range"] = {"axis": asked.partial[0], "low": asked.partial[1], "high": 1}
        results["partial_auc"] = curves.partial_auc(sample, *asked.partial, settings)
    return results


def negatives_alone(name, sample, cutoff, settings):
    tp, fp, fn, tn = sample.cells(cutoff)
    specificity = proportion(tn, fp + tn, settings)
    cells = {
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": tn,
        "specificity": specificity,
        "value": InScoreUnits(cutoff),
    }
    return {
        "name": name,
        "positives": 0,
        "negatives": fp + tn,
        "cutoff": cells,
        "quartiles": quartiles(sample),
    }


def quartiles(sample):
    """By numpy's own definition. Words have no mean."""
    scores, words = sample.scores, sample.words
    found = {}
    for side, members in (("positives", sample.ill), ("negatives", ~sample.ill)):
        for name, share in (("q1", 0.25), ("median", 0.5), ("q3", 0.75)) if members.any() else ():
            lower = np.quantile(scores[members], share, method="inverted_cdf")
            mean = np.quantile(scores[members], share, method="averaged_inverted_cdf")
            found.setdefault(side, {})[name] = words.get(lower) or InScoreUnits(mean)
    return found


def point_table(sample, cutoff, settings):
    """A row of the ROC table."""
    tp, fp, fn, tn = sample.cells(cutoff)
    prevalence = settings.prevalence or sample.ill.mean()
    values = point_values(tp / sample.positives, tn / sample.negatives, prevalence)
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn, **values}


def _at_cutoff(sample, cutoff, settings):
    tp, fp, fn, tn = sample.cells(cutoff)
    row = np.flatnonzero(sample.tp + sample.fp == tp + fp)[0]
    observed = sample.cutoff_at(row)
    is_word = observed.word is not None
    return {
        **measures(tp, fp, fn, tn, settings),
        "crowd": _in_a_crowd(sample, cutoff, settings),
        "observed": observed,
        "sign": "≤" if sample.lower else "≥",
        "value": Cutoff(cutoff, observed.next_score, observed.word),
        "operator": "<=" if sample.lower else ">=",
        "all_flagged": tp + fp,
        "all_cleared": fn + tn,
        "exclusive": sample.cutoff_at(row + 1),
        "midpoint": None if is_word else InScoreUnits((observed.value + observed.next_score) / 2),
    }


def _in_a_crowd(sample, cutoff, settings):
    """Of 1,000 people."""
    tp, fp, _, _ = sample.cells(cutoff)
    ill = round(1000 * (settings.prevalence or sample.ill.mean()))
    found = round(ill * tp / sample.positives)
    alarms = round((1000 - ill) * fp / sample.negatives)
    ppv = measures(*sample.cells(cutoff), settings)["ppv"]
    return {"ill": ill, "found": found, "missed": ill - found, "false_alarms": alarms, "ppv": ppv}


def _corrected_crowd(cutoff):
    """The crowd of 1,000, at the corrected rates."""
    corrected, ill = cutoff["corrected"], cutoff["crowd"]["ill"]
    found = corrected["sensitivity"]["value"].map(lambda rate: ill * rate)
    alarms = corrected["false_positive_rate"]["value"].map(lambda rate: (1000 - ill) * rate)
    missed = found.map(lambda count: ill - count)
    crowd = {"ill": ill, "found": found, "missed": missed, "false_alarms": alarms}
    return {"crowd": crowd | {"ppv": corrected["ppv"]}}


def _zones(sample, edges, settings):
    zones, beyond_all = [], sample.sign * math.inf
    for strict, lax in pairwise([beyond_all, *edges, -beyond_all] if edges else []):
        inside = sample.flagged(lax) & ~sample.flagged(strict)
        tp, fp = int(inside[sample.ill].sum()), int(inside[~sample.ill].sum())
        table = measures(tp, fp, sample.positives - tp, sample.negatives - fp, settings)
        signs = "≤>" if sample.lower else "≥<"
        limits = zip(signs, (lax, strict), strict=True)
        zones.append(
            {
                "range": " and ".join(f"{s} {edge:g}" for s, edge in limits if math.isfinite(edge)),
                "positives": tp,
                "negatives": fp,
                "share": table["flagged"],
                "likelihood_ratio": table["lr_positive"],
                "post_test_probability": table["ppv"],
            }
        )
    return zones
