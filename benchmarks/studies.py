"""A synthetic study of any shape, and the command line that analyzes it."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import process

_WORDS = ("seen", "pain", "stable", "left", "right", "referred", "no", "mild", "scan", "review")


def study(
    rows: int, scores: int = 1, subgroups: int = 3, notes: int = 0, seed: int = 0
) -> pd.DataFrame:
    """Its columns are `outcome`, `site`, `score1`, … and the free texts `note1`, …."""
    random = np.random.default_rng(seed)
    ill = random.permutation(rows) < round(0.3 * rows)
    columns: dict[str, object] = {
        "outcome": ill.astype(int),
        "site": [f"Site {number}" for number in random.integers(1, subgroups + 1, rows)],
    }
    severity = random.normal(size=rows)
    for name in score_names(scores):
        signal = random.uniform(0.5, 1.6) * ill + 0.5 * severity + random.normal(size=rows)
        columns[name] = np.exp(signal).round(5)
    for number in range(1, notes + 1):
        words = random.choice(_WORDS, size=(rows, 4)).tolist()
        days = random.integers(1, 100_000, rows).tolist()
        columns[f"note{number}"] = [
            f"{' '.join(said)} on day {day}" for said, day in zip(words, days, strict=True)
        ]
    return pd.DataFrame(columns)


def score_names(count: int) -> list[str]:
    return [f"score{number}" for number in range(1, count + 1)]


def score_options(count: int) -> list[str]:
    return [word for name in score_names(count) for word in ("--score", name)]


def saved(frame: pd.DataFrame, path: Path) -> Path:
    frame.to_csv(path, index=False)
    return path


def command(*words: str | Path) -> Callable[[], str]:
    """`roc-app` in a new process."""
    return process(shutil.which("roc-app", path=Path(sys.executable).parent) or "roc-app", *words)
