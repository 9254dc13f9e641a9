"""A time to event: AUCs at a horizon."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

import roc_app
from benchmarks.measuring import COLUMNS, faster, heading, line, process, seconds
from roc_app.api.scores import Scores
from roc_app.arrays import Floats, Ints
from roc_app.errors import InputError
from roc_app.stats.design.follow_up import COMPETING, EVENT
from roc_app.stats.estimate import Estimate

HORIZON = 5
CUTOFF = 0.3
STUDIES = 1000
MEASURES = ("sensitivity", "specificity", "ppv", "npv")
_RISK_REGRESSION = """
suppressMessages({ library(riskRegression); library(prodlim); library(survival) })
d <- as.data.frame(matrix(readBin(commandArgs(TRUE), "double", 2e4), ncol = 4))
judge <- function() Score(list(a = d$V3, b = d$V4), Hist(V1, V2) ~ 1, d, times = 5,
                          metrics = "auc", null.model = FALSE, cause = 1)
best <- min(replicate(7, system.time(judge())[["elapsed"]]))
cat(best, format(judge()$AUC$contrasts$se, digits = 15))
"""


class Study(NamedTuple):
    times: Floats
    endings: Ints
    a: Floats
    b: Floats
    clusters: Ints | None = None

    def estimates(self) -> list[Estimate]:
        """The AUC, its difference from another, and the measures at a fixed cutoff."""
        scores = self.compared()
        result = scores["a"]
        at_cutoff = map(result.cutoff(CUTOFF).estimate, MEASURES)
        return [result.auc, scores.pairs()[0].difference, *at_cutoff]

    def compared(self) -> Scores:
        return roc_app.compare(
            self.endings == EVENT,
            {"a": self.a, "b": self.b},
            time=self.times,
            horizon=HORIZON,
            competing=self.endings == COMPETING,
            clusters=self.clusters,
        )


def _study(seed: int, rows: int, censoring: float, competing: float, size: int = 1) -> Study:
    """With these hazards. The rows of a cluster share their risk, and when they are censored."""
    random = np.random.default_rng(seed)

    def shared(values: Floats) -> Floats:
        return values[: rows // size].repeat(size)

    risk = shared(random.normal(size=rows))
    ends = random.exponential(size=(3, rows))
    latent = np.array(
        [shared(ends[0]) / censoring, ends[1] / (0.07 * np.exp(1.2 * risk)), ends[2] / competing]
    )
    a, b = risk + random.normal(size=(2, rows)) * [[0.5], [1.2]]
    clusters = np.arange(rows) // size if size > 1 else None
    return Study(latent.min(axis=0), latent.argmin(axis=0), a, b, clusters)


def coverage() -> None:
    heading("Time to event", ("study", "AUC", "difference", *MEASURES))
    none = 1e-9
    for name, rows, censoring, competing, size in (
        ("60 people, a fifth censored", 60, 0.06, none, 1),
        ("100 people, half censored", 100, 0.2, none, 1),
        ("100 people, competing events", 100, 0.08, 0.05, 1),
        ("500 people, half censored", 500, 0.2, none, 1),
        ("25 clusters of 4", 100, 0.08, none, 4),
    ):
        truths = [one.value for one in _study(0, 400_000, none, competing).estimates()]
        covered = []
        for seed in range(1, STUDIES + 1):
            try:
                estimates = _study(seed, rows, censoring, competing, size).estimates()
            except InputError:
                continue
            covered.append([_covers(*pair) for pair in zip(estimates, truths, strict=True)])
        line(name, *(f"{share:.1%}" for share in np.nanmean(covered, axis=0)))


def _covers(estimate: Estimate, truth: float | None) -> float:
    if estimate.low is None or estimate.high is None or truth is None:
        return np.nan
    return float(estimate.low <= truth <= estimate.high)


def _aucs_and_contrast(study: Study) -> float | None:
    scores = study.compared()
    _ = scores["a"].auc, scores["b"].auc
    return scores.pairs()[0].difference.se


def speed() -> None:
    heading("Time to event", COLUMNS)
    job = "two AUCs and their contrast, 5,000 rows"
    study = _study(1, 5000, 0.1, 0.02)
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "score.R"), Path(folder, "study.bin")
        script.write_text(_RISK_REGRESSION)
        np.array([study.times, study.endings, study.a, study.b]).tofile(data)
        try:
            theirs, se = map(float, process("Rscript", script, data)().split())
        except (OSError, subprocess.CalledProcessError):
            line(job, "", "riskRegression is not installed", "", "", "")
            return
    np.testing.assert_allclose(_aucs_and_contrast(study) or 0, se, rtol=1e-3)
    faster(
        job, seconds(lambda: _aucs_and_contrast(study), rounds=7)[0], "riskRegression", theirs, 5
    )
