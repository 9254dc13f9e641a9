"""Moving the cutoff in the real window, with each kind of study open. probe.py calls this."""

import json
import os
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from scipy.special import expit

from benchmarks.studies import saved, score_names, study
from benchmarks.using import User
from roc_app.core.model_spec import ModelSpec
from roc_app.core.spec import GROUP, RULE_PER_GROUP, RandomHoldout, Score, Spec
from roc_app.core.study_design import NO_CLUSTERS
from roc_app.features.bands import BANDS
from roc_app.features.folds.assignment import FOLD
from roc_app.features.ranking import RANK
from roc_app.gui.canvas.plot import Plot
from roc_app.stats.costs import Costs

ROWS, READERS, CLASS_COUNT, STEPS = 5000, 5, 10, 40
FRAME = 1 / 60


class SetUp(NamedTuple):
    spec: Spec
    # The keys of the open tabs.
    charts: str = "roc"
    table: str = "table"
    # The key of the chart that is dragged on, where that is not the tab's first.
    on: str = ""
    # The cutoff is stepped, as by a key. Some charts have no place for it to be dragged along.
    by_key: bool = False
    # The pointer moves once in each frame, and waits for no result. A step has all of its work.
    in_frames: bool = False


def _of(*columns: str) -> Spec:
    spec = Spec(outcome="outcome", positive=("1",), scores=tuple(map(Score, columns)))
    return spec.with_settings(replicates=100).with_design(cluster=NO_CLUSTERS)


ONE, SIX, TEN, FIFTY = (_of(*score_names(count)) for count in (1, 6, 10, 50))
RISK = _of("risk")
SITES = ONE.with_option(GROUP, "site")
FOLLOWED = ONE.with_design(time="months", horizons=(24,))
SET_UPS = {
    "one score": SetUp(ONE),
    "arrow keys": SetUp(ONE, by_key=True),
    "on the histogram": SetUp(ONE, on="distribution"),
    "6 scores": SetUp(SIX, table="scores"),
    "50 scores": SetUp(FIFTY, table="scores"),
    "50 scores, gains": SetUp(FIFTY, "gains", "scores"),
    "40 subgroups": SetUp(SITES),
    "40 subgroups, their curves": SetUp(SITES, "subgroups", by_key=True),
    "40 subgroups, one's own cutoff": SetUp(SITES, "subgroups"),
    "40 subgroups, each by the rule": SetUp(SITES.with_option(RULE_PER_GROUP, True), "subgroups"),
    "10 scores in 40 subgroups": SetUp(
        TEN.with_option(GROUP, "site"), "subgroup-scores", "scores", by_key=True
    ),
    "metrics": SetUp(ONE, "metrics"),
    "calibration": SetUp(RISK, "calibration", by_key=True),
    "decision": SetUp(RISK, "decision"),
    "gains": SetUp(ONE, "gains"),
    "costs": SetUp(ONE.with_costs(Costs(fp=1, fn=5)), "cost"),
    "grey zone": SetUp(ONE.with_score(0, zones=("8", "0.4"))),
    "listed rows": SetUp(ONE, table="rows"),
    "ranked markers": SetUp(ONE.with_option(RANK, True), table="markers"),
    "bands": SetUp(ONE.with_option(BANDS, True)),
    "a model": SetUp(ONE.with_model(ModelSpec("Model", ("score1", "score2"))), table="scores"),
    "rows held out": SetUp(replace(ONE, validation=RandomHoldout(0.3, 1, later=True))),
    "clusters": SetUp(ONE.with_design(cluster="clinic")),
    "survey weights": SetUp(ONE.with_design(sampling_weight="weight", cluster="clinic")),
    "follow-up time": SetUp(FOLLOWED),
    "survival curves": SetUp(FOLLOWED, "survival", on="roc"),
    "the horizon, as its results follow": SetUp(FOLLOWED, "survival", in_frames=True),
    "the horizon, until recalculated": SetUp(FOLLOWED, "survival"),
    "readers": SetUp(ONE.with_design(cluster="case", reader="reader")),
    "folds": SetUp(ONE.with_option(FOLD, "fold"), "folds", by_key=True),
}


def write_study(path: Path) -> Path:
    """Each case has a row for each reader, so that one table serves every design."""
    random = np.random.default_rng(1)
    frame = study(ROWS, scores=50, subgroups=40)
    frame = frame.sort_values("outcome", kind="stable", ignore_index=True)
    frame["case"], frame["reader"] = np.divmod(frame.index, READERS)
    frame["risk"] = expit(np.log(frame["score1"]) - 1.5).round(5)
    frame["clinic"] = random.integers(200, size=ROWS)
    frame["fold"] = random.integers(10, size=ROWS)
    frame["weight"] = random.uniform(1, 9, ROWS).round(2)
    frame["months"] = (0.1 + random.exponential(60 - 40 * frame["outcome"])).round(1)
    frame["grade"] = frame["outcome"] * random.integers(1, CLASS_COUNT, size=ROWS)
    chances = random.dirichlet(np.ones(CLASS_COUNT), ROWS) + np.eye(CLASS_COUNT)[frame["grade"]] / 4
    for grade in range(CLASS_COUNT):
        frame[f"chance{grade}"] = chances[:, grade] / chances.sum(axis=1)
    return saved(frame, path)


class Dragger(User):
    def set_up(self, path: Path, set_up: SetUp) -> Plot:
        space = self.window.workspace
        self.wait(partial(self.state.open, path, set_up.spec))
        for tabs, key in ((space.charts, set_up.charts), (space.tables, set_up.table)):
            self.wait(partial(tabs.open, key))
            assert tabs.key == key, f"there is no tab {key}"
        return space.charts.board.views[set_up.on or set_up.charts].plot

    def median_step(self, plot: Plot, set_up: SetUp) -> float:
        times, specs = [], set()
        for move in self.moves(plot, set_up):
            begin = time.perf_counter()
            move()
            for _ in range(3):
                self.app.processEvents()
            # Moving a cutoff is a lookup, but another horizon is another analysis.
            while self.state.calculator.is_running and not set_up.in_frames:
                time.sleep(0.0005)
                self.app.processEvents()
            times.append(time.perf_counter() - begin)
            specs.add(self.state.spec)
            if set_up.in_frames:
                time.sleep(max(FRAME - times[-1], 0))
        assert len(specs) > 1, "nothing was moved"
        return statistics.median(times)

    def moves(self, plot: Plot, set_up: SetUp) -> Iterator[Callable[[], object]]:
        if not set_up.by_key:
            first, *others = _places_along(plot)
            QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=first)
            yield from (partial(QTest.mouseMove, plot.viewport(), place) for place in others)
            QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton)
        elif set_up.charts == "roc":
            yield from [partial(QTest.keyClick, plot, Qt.Key.Key_Right)] * STEPS
        else:
            yield from [partial(self.state.step, ROWS // 100)] * STEPS


def _places_along(plot: Plot) -> list[QPoint]:
    """An arc like an ROC curve, across most of the chart."""
    (left, right), (bottom, top) = plot.box.viewRange()
    return [
        plot.to_widget(
            left + (right - left) * share, bottom + (top - bottom) * share**0.3
        ).toPoint()
        for share in np.linspace(0.1, 0.9, STEPS).tolist()
    ]


def drag(arguments: list[str]) -> None:
    """Prints the median step in seconds. It takes a folder, and any names of set-ups."""
    folder, *names = arguments
    user, path = Dragger(), write_study(Path(folder) / "dragging.csv")
    steps = {}
    for name in names or SET_UPS:
        plot = user.set_up(path, SET_UPS[name])
        steps[name] = user.median_step(plot, SET_UPS[name])
    print(json.dumps(steps), flush=True)
    os._exit(0)
