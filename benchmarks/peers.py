"""The Python entry point beside rapidstats, scikit-learn and pROC."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import rapidstats
from sklearn import metrics

import roc_app
from benchmarks.measuring import (
    COLUMNS,
    Job,
    faster,
    heading,
    peak_megabytes,
    process,
    sample,
    seconds,
)

MILLION = 10**6
_PROC = """
suppressMessages(library(pROC))
d <- matrix(readBin(commandArgs(TRUE), "double", 3e6), ncol = 3)
curve <- function(i) roc(d[, 1], d[, i], levels = c(0, 1), direction = "<")
times <- replicate(3, system.time(test <<- roc.test(curve(2), curve(3), method = "delong"))[[3]])
cat(min(times), sprintf("%.12g", test$statistic))
"""


def run(folder: Path) -> None:
    heading("Statistics", (*COLUMNS, "our peak memory"))
    for prevalence, target in ((0.07, 5), (0.5, 4)):
        _curves(prevalence, target)
    for prevalence, target in ((0.07, 8), (0.5, 10)):
        _bootstrap(prevalence, target)
    _paired_test(folder)
    _ranking()


def _memory(job: Job) -> str:
    return f"{peak_megabytes(job):.0f} MB"


def _curves(prevalence: float, target: float) -> None:
    y, score = sample(MILLION, prevalence)

    def ours() -> list[float | None]:
        result = roc_app.evaluate(y, score)
        assert len(result.thresholds) == len(result.tp)
        assert result.auc.low is not None
        return [result.auc.value, result.average_precision.value]

    def rapid() -> list[float]:
        return [
            rapidstats.metrics.roc_auc(y, score),
            rapidstats.metrics.average_precision(y, score),
        ]

    def scikit() -> list[float]:
        metrics.roc_curve(y, score)
        return [metrics.roc_auc_score(y, score), metrics.average_precision_score(y, score)]

    np.testing.assert_allclose(np.array(ours(), dtype=float), scikit())
    our_time, first, second = seconds(ours, rapid, scikit)
    job = (
        f"all cutoffs, AUC with its interval, average precision; 1M rows, {prevalence:.0%} positive"
    )
    faster(job, our_time, "rapidstats", first, target, _memory(ours))
    faster("the same", our_time, "scikit-learn", second, 12, "")


def _bootstrap(prevalence: float, target: float) -> None:
    y, score = sample(4000, prevalence)
    peer = rapidstats.Bootstrap(iterations=2000, seed=1, sampling_method="multinomial")

    def ours() -> object:
        return roc_app.evaluate(y, score).bootstrap("auc", replicates=2000)

    our_time, theirs = seconds(ours, lambda: peer.roc_auc(y, score))
    job = f"AUC bootstrap, 2,000 replicates of 4,000 rows, {prevalence:.0%} positive"
    faster(job, our_time, "rapidstats", theirs, target, _memory(ours))


def _paired_test(folder: Path) -> None:
    job = "paired DeLong test with its curves, 1M rows"
    if not shutil.which("Rscript") or subprocess.call(
        ["Rscript", "-e", "library(pROC)"], stderr=subprocess.DEVNULL
    ):
        print(f"| {job} | | pROC is not installed | | | | |")
        return
    y, a = sample(MILLION, 0.3)
    b = a + np.random.default_rng(1).normal(0, 0.1, MILLION)
    np.array([y, a, b]).tofile(folder / "scores.bin")
    (folder / "test.R").write_text(_PROC)
    theirs, z = map(float, process("Rscript", folder / "test.R", folder / "scores.bin")().split())

    def ours() -> float:
        difference = roc_app.compare(y, {"a": a, "b": b}).pairs()[0].difference
        return (difference.value or 0) / (difference.se or 1)

    np.testing.assert_allclose(ours(), z)
    faster(job, seconds(ours)[0], "pROC", theirs, 5, _memory(ours))


def _ranking() -> None:
    y, _ = sample(500, 0.4)
    markers = {
        str(i): scores for i, scores in enumerate(np.random.default_rng(2).normal(size=(5000, 500)))
    }

    def ours() -> object:
        return roc_app.compare(y, markers).ranking().auc

    def loop() -> list[float]:
        return [metrics.roc_auc_score(y, scores) for scores in markers.values()]

    np.testing.assert_allclose(np.array(ours()), loop())
    our_time, theirs = seconds(ours, loop, rounds=2)
    faster(
        "ranking 5,000 markers of 500 rows, with intervals",
        our_time,
        "scikit-learn",
        theirs,
        20,
        _memory(ours),
    )
