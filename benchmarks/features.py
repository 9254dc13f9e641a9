"""Every feature at three sizes, through Python, the command line and the window."""

import json
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

import roc_app
from benchmarks.measuring import heading, line, ms, peak_megabytes, process, sample, seconds
from benchmarks.window import probe
from roc_app.stats.rules import RULES

SIZES = (100, 10_000, 1_000_000)
# (prevalence, decimals kept, sorted)
SHAPES = ((0.07, 17, False), (0.5, 17, True), (0.07, 2, True), (0.5, 2, False), (0.5, 17, False))
# Bootstraps take time in proportion to their replicates, so the fewest allowed stand for all.
REPLICATES = 100
Data = dict[str, Any]


def _data(rows: int, prevalence: float = 0.07, decimals: int = 17, ordered: bool = False) -> Data:
    ill, risk = sample(rows, prevalence)
    random, order = np.random.default_rng(5), np.argsort(risk) if ordered else slice(None)
    other = risk + random.normal(0, 0.2, rows)
    columns = {
        "outcome": ill.astype(int),
        "score": risk.round(decimals),
        "other": other.round(decimals),
        "site": random.integers(1, 4, rows),
    }
    return {name: values[order] for name, values in columns.items()}


def _one(data: Data) -> Any:
    return roc_app.evaluate(data["outcome"], data["score"], replicates=REPLICATES)


def _two(data: Data) -> Any:
    return roc_app.compare(
        data["outcome"], {k: data[k] for k in ("score", "other")}, replicates=REPLICATES
    )


def _rule(text: str, data: Data) -> object:
    return _one(data).cutoff(text)


_PYTHON: dict[str, Callable[[Data], object]] = {
    "AUC and average precision": lambda d: (lambda r: (r.auc, r.average_precision))(_one(d)),
    **{
        f"rule {key}": partial(_rule, f"{key}={rule.default}" if rule.takes else key)
        for key, rule in RULES.items()
    },
    "rule with confidence": partial(_rule, "sensitivity=0.9,confident"),
    "calibration": lambda d: _one(d).calibration(),
    "paired DeLong test": lambda d: _two(d).pairs(),
    "McNemar": lambda d: _two(d).at_cutoffs("score", 0.2, "other", 0.2),
    "optimism correction (R)": lambda d: _one(d).cutoff().corrected,
    "average precision's interval (R)": lambda d: _one(d).bootstrap("average_precision"),
    "partial AUC (R)": lambda d: _one(d).partial_auc("specificity", 0.8),
    "ROC band (R)": lambda d: _one(d).roc_band(),
    "PR band (R)": lambda d: _one(d).pr_band(),
    "difference in average precision (R)": lambda d: _two(d).average_precision_difference(
        "score", "other"
    ),
}
_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, engine="xlsxwriter"),
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
}
_COMMANDS = {
    **{f"analyze {kind}": f"analyze data.{kind}" for kind in _WRITERS},
    "two scores": "analyze data.csv --score other",
    "subgroups": "analyze data.csv --group site",
    "fit a model": "analyze data.csv --score other --fit",
    **{
        f"save {kind}": f"report data.csv --out out.{kind}"
        for kind in ("png", "svg", "pdf", "docx", "csv", "xlsx", "rocproj")
    },
    "open a project": "analyze out.rocproj",
}


def run(folder: Path) -> None:
    sizes = [f"{rows:,} rows" for rows in SIZES]
    heading(
        f"Python: the slowest of {len(SHAPES)} shapes of data",
        ("feature", *sizes, "memory at 10,000", "at 1M"),
    )
    data = {rows: [_data(rows, *shape) for shape in SHAPES] for rows in SIZES}
    for name, feature in _PYTHON.items():
        times = [
            max(
                seconds(
                    *(partial(feature, sample) for sample in data[rows]),
                    rounds=1 if rows > 10**5 else 3,
                )
            )
            for rows in SIZES
        ]
        memory = (peak_megabytes(partial(feature, data[rows][-1])) for rows in SIZES[1:])
        line(name, *map(ms, times), *(f"{size:,.1f} MB" for size in memory))
    for rows in SIZES:
        (folder / str(rows)).mkdir()
        for kind, write in _WRITERS.items():
            write(pd.DataFrame(data[rows][0]), folder / str(rows) / f"data.{kind}")
    heading("The command line, start-up included", ("command", *sizes))
    for name, command in _COMMANDS.items():
        line(
            name,
            *(ms(seconds(_command(command, folder / str(rows)), rounds=1)[0]) for rows in SIZES),
        )
    heading("The window, until everything is painted", ("step", *sizes, "longest stall at 1M"))
    results = [
        json.loads(probe(folder, "features", folder / str(rows) / "data.csv")()) for rows in SIZES
    ]
    for name in results[0]:
        line(name, *(ms(timed[name][0]) for timed in results), ms(results[-1][name][1]))


def _command(text: str, folder: Path) -> Callable[[], str]:
    words = [folder / word if "." in word else word for word in text.split()]
    program = shutil.which("roc-app", path=Path(sys.executable).parent) or "roc-app"
    return process(program, *words[:2], "--outcome", "outcome", "--score", "score", *words[2:])
