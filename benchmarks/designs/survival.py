"""Concordance and the risk on each side of a cutoff: their coverage."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from benchmarks.measuring import heading, line
from roc_app.arrays import Floats, Ints
from roc_app.stats.concordance import FollowedScores
from roc_app.stats.design.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from roc_app.stats.estimate import Estimate
from roc_app.stats.incidence import Incidence
from roc_app.stats.settings import Settings

HORIZON, SAMPLES = 4.0, 1000
# The number of people, the rows of each, and the rate of the competing event.
STUDIES = ((40, 1, 0.0), (40, 1, 0.08), (200, 1, 0.08), (20, 4, 0.08), (60, 2, 0.0))


def _study(people: int, rows_each: int, competing: float, seed: int) -> FollowedScores:
    """Follow-ups are cut short at any time up to twice the horizon."""
    random, rows = np.random.default_rng(seed), people * rows_each
    clusters: Ints = np.arange(rows) // rows_each
    log_hazard = 0.8 * random.normal(size=people)[clusters] + 0.6 * random.normal(size=rows)
    ends = np.empty((3, rows))
    ends[CENSORED] = random.uniform(0, 2 * HORIZON, rows)
    ends[EVENT] = random.exponential(size=rows) / (0.15 * np.exp(log_hazard))
    ends[COMPETING] = random.exponential(1 / competing, rows) if competing else np.inf
    risks: list[Floats] = [log_hazard + noise * random.normal(size=rows) for noise in (0.5, 1.2)]
    follow_up = FollowUp(ends.min(axis=0), ends.argmin(axis=0))
    return FollowedScores(
        follow_up, risks, (False, False), clusters if rows_each > 1 else None, Settings()
    )


def _estimates(study: FollowedScores) -> Iterator[tuple[str, Estimate]]:
    for name, limit in (("Harrell’s C", None), ("Uno’s C", HORIZON)):
        found = study.judge(limit, [(0, 1)])
        yield name, found.estimates[0]
        yield f"difference in {name}", found.comparisons[0].difference
    for name, rows in (("high risk", study.scores[0] >= 0), ("low risk", study.scores[0] < 0)):
        clusters = None if study.clusters is None else study.clusters[rows]
        yield name, Incidence(study.follow_up.take(rows), clusters, Settings()).risk_by(HORIZON)


def coverage() -> None:
    for people, rows_each, competing in STUDIES:
        truth = dict(_estimates(_study(200_000, 1, competing, seed=SAMPLES)))
        if (people, rows_each, competing) == STUDIES[0]:
            heading("Coverage of concordance and of the risk by a horizon", ["study", *truth])
        hits = defaultdict(list)
        for seed in range(SAMPLES):
            for name, estimate in _estimates(_study(people, rows_each, competing, seed)):
                if estimate.low is not None and estimate.high is not None:
                    hits[name].append(estimate.low <= float(truth[name]) <= estimate.high)
        study = f"{people} people × {rows_each}" + (", competing events" if competing else "")
        line(study, *(f"{np.mean(hits[name]):.1%}" for name in truth))
