"""The real window, each time in a new process."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.measuring import (
    COLUMNS,
    faster,
    heading,
    process,
    seconds,
    under,
    within,
    write_sample,
)

_SCRIPT = """
import sys, matplotlib.pyplot as plt, pandas as pd
from sklearn.metrics import PrecisionRecallDisplay, RocCurveDisplay
data = pd.read_csv(sys.argv[1])
figure, axes = plt.subplots(1, 2)
RocCurveDisplay.from_predictions(data.outcome, data.score, ax=axes[0])
PrecisionRecallDisplay.from_predictions(data.outcome, data.score, ax=axes[1])
figure.show(); figure.canvas.draw(); figure.canvas.flush_events()
import os; os._exit(0)
"""
_BARE_WINDOW = """
import os, pyqtgraph as pg
app = pg.mkQApp(); plot = pg.PlotWidget(); plot.resize(1366, 740); plot.show()
plot.viewport().repaint(); app.processEvents(); os._exit(0)
"""


def probe(
    folder: Path, mode: str, *arguments: str | Path, program: str = "benchmarks.probe"
) -> Callable[[], str]:
    os.environ["ROC_APP_HOME"] = str(folder / "home")
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    return process(sys.executable, "-m", program, mode, *arguments)


def run(folder: Path) -> None:
    heading("The window", COLUMNS)
    small, large, huge = (
        write_sample(folder / f"{rows}.csv", rows) for rows in (4000, 10**6, 10**7)
    )
    os.environ["MPLBACKEND"] = "qtagg"
    launch = partial(probe, folder, program="benchmarks.launching")
    ours, theirs = seconds(launch("curves", large), process(sys.executable, "-c", _SCRIPT, large))
    faster(
        "launch to a painted curve, 1M-row CSV",
        ours,
        "pandas, scikit-learn, matplotlib",
        theirs,
        2.2,
    )
    ours, theirs = seconds(launch("start"), process(sys.executable, "-c", _BARE_WINDOW), rounds=9)
    within("launch to the start screen", ours, "a bare pyqtgraph window", theirs, 1.3)
    stall = min(float(launch("stall")()) for _ in range(3))
    under("longest stall while the start screen warms up", 1000 * stall, 100, "ms")
    few, many = (json.loads(probe(folder, "use", path)()) for path in (small, huge))
    within(
        "a drag step, all views repainted, 10M rows",
        many["drag"],
        "this app at 4,000 rows",
        few["drag"],
        1.5,
    )
    under("the same, against a 60 Hz frame", 1000 * many["drag"], 1000 / 60, "ms")
    for name, stall in many["stalls"].items():
        under(f"longest stall while {name}, 10M rows", 1000 * stall, 100, "ms")
    under("peak memory, one score of 10M rows", many["memory"] / 1e6, 1200, "MB")
