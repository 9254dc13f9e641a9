"""Models, subgroups and the further results, each up to its text and without resampling."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import roc_app
from benchmarks.growth.case import Case
from benchmarks.measuring import Job
from benchmarks.studies import score_names, study

ROWS = 5000


def _analysis(frame: pd.DataFrame, **options: Any) -> Job:
    return lambda: roc_app.analyze(
        frame, outcome="outcome", resampling="never", **options
    ).summary()


def _model(rows: int = ROWS, predictors: int = 5, **options: Any) -> Job:
    return _analysis(study(rows, predictors), predictor=score_names(predictors), **options)


def _category(levels: int) -> Job:
    return _analysis(study(ROWS, subgroups=levels), predictor=["score1", "site"])


def _nested_models(count: int) -> Job:
    models = {f"model{size}": score_names(size) for size in range(1, count + 1)}
    return _analysis(study(ROWS, count), model=models, risk_categories=[0.1, 0.3])


def _subgroups(subgroups: int = 40, scores: int = 1, rows: int = ROWS, **options: Any) -> Job:
    frame = study(rows, scores, subgroups)
    return _analysis(frame, score=score_names(scores), group="site", **options)


def _risks(rows: int = ROWS, scores: int = 1) -> Job:
    frame, names = study(rows, scores), score_names(scores)
    frame[names] /= frame[names] + 3
    further = {"net_benefit": [0.1, 0.2], "costs": "5", "zones": [0.1, 0.6], "deciles": True}
    return _analysis(frame, score=names, risk=names, **further)


def _classes(classes: int = 3, rows: int = ROWS) -> Job:
    random = np.random.default_rng(0)
    outcome = random.integers(classes, size=rows)
    odds = np.exp(random.normal(size=(rows, classes)) + 1.5 * np.eye(classes)[outcome])
    frame = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=score_names(classes))
    columns = {str(level): name for level, name in enumerate(score_names(classes))}
    return _analysis(frame.assign(outcome=outcome), classes=columns)


def _case(job: str, varied: str, usual: int, of_size: Callable[[int], Job]) -> Case:
    def prepare(size: int, _folder: Path) -> Job:
        return of_size(size)

    return Case(job, varied, usual, prepare)


CASES = (
    _case("a model", "predictors", 5, lambda size: _model(predictors=size)),
    _case("a model", "rows", 100_000, _model),
    _case("a model", "categories", 5, _category),
    _case("Firth’s fit", "predictors", 5, lambda size: _model(ROWS, size, penalty="firth")),
    _case("Firth’s fit", "rows", 10_000, lambda size: _model(size, penalty="firth")),
    _case("ridge", "predictors", 5, lambda size: _model(ROWS, size, penalty="ridge")),
    _case("ridge", "rows", 10_000, lambda size: _model(size, penalty="ridge")),
    _case("splines", "rows", 10_000, lambda size: _model(size, spline=score_names(5))),
    _case("the best 5", "candidates", 500, lambda n: _analysis(study(500, n), fit=True, select=5)),
    _case("nested models", "models", 2, _nested_models),
    _case("5 scores by subgroup", "subgroups", 4, lambda size: _subgroups(size, 5)),
    _case("40 subgroups", "scores", 1, lambda size: _subgroups(scores=size)),
    _case("40 subgroups", "rows", 100_000, lambda size: _subgroups(rows=size)),
    _case("a cutoff for each", "subgroups", 4, lambda size: _subgroups(size, rule_per_group=True)),
    _case("calibration, costs, zones and deciles", "rows", 100_000, _risks),
    _case("calibration, costs, zones and deciles", "scores", 5, lambda size: _risks(scores=size)),
    _case("three or more classes", "classes", 3, _classes),
    _case("three classes", "rows", 100_000, lambda size: _classes(rows=size)),
)
