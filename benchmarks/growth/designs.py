"""Study designs, each from a data frame to all of its JSON."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import roc_app
from benchmarks.growth.case import Case
from benchmarks.measuring import Job
from benchmarks.studies import score_names, study

# It adds its columns to a study, and gives the table with the options that name them.
Design = Callable[..., tuple[pd.DataFrame, dict[str, Any]]]


def _clustered(frame: pd.DataFrame, clusters: int = 200) -> tuple[pd.DataFrame, dict[str, Any]]:
    return frame.assign(patient=frame.index % clusters), {"cluster": "patient"}


def _survey(frame: pd.DataFrame, strata: int = 20) -> tuple[pd.DataFrame, dict[str, Any]]:
    weights = np.random.default_rng(1).lognormal(sigma=0.5, size=len(frame))
    frame = frame.assign(weight=weights, stratum=frame.index % strata)
    return frame, {"sampling_weight": "weight", "strata": "stratum"}


def _followed(frame: pd.DataFrame, horizons: int = 1) -> tuple[pd.DataFrame, dict[str, Any]]:
    """With competing events, and no two times alike."""
    ends = np.random.default_rng(1).exponential([12, 20, 50], (len(frame), 3))
    ends[:, 1] /= 1 + 3 * frame["outcome"]
    frame = frame.assign(outcome=ends.argmin(axis=1), years=ends.min(axis=1))
    times = np.linspace(4, 10, horizons).round(2).tolist()
    return frame, {"time": "years", "horizon": times, "negative": "0", "competing": "2"}


def _copies(frame: pd.DataFrame, **counts: int) -> pd.DataFrame:
    """Each case once for each pairing of these columns' levels, with noise in its scores."""
    frame = frame.assign(case=frame.index)
    for column, count in counts.items():
        frame = frame.merge(pd.Series(range(count), name=column), how="cross")
    scores = frame.filter(like="score")
    return frame.assign(**scores * np.random.default_rng(1).lognormal(0, 0.5, scores.shape))


def _read(
    frame: pd.DataFrame, readers: int = 5, modalities: int = 2
) -> tuple[pd.DataFrame, dict[str, Any]]:
    roles = {"reader": "reader", "modality": "modality", "cluster": "case"}
    return _copies(frame, reader=readers, modality=modalities), roles


def _against(frame: pd.DataFrame, readers: int) -> tuple[pd.DataFrame, dict[str, Any]]:
    noise = np.random.default_rng(1).integers(1, 5, (readers, len(frame)))
    ratings = {f"reader{number}": frame["outcome"] + each for number, each in enumerate(noise)}
    return frame.assign(**ratings), {"reader_score": list(ratings), "reader_cutoff": 4}


def _in_folds(frame: pd.DataFrame, repeats: int = 5) -> tuple[pd.DataFrame, dict[str, Any]]:
    frame = _copies(frame, repeat=repeats)
    folds = np.random.default_rng(1).integers(5, size=len(frame))
    return frame.assign(fold=folds), {"fold": "fold", "repeat": "repeat", "cluster": "case"}


def _adjusted(frame: pd.DataFrame, levels: int = 60) -> tuple[pd.DataFrame, dict[str, Any]]:
    return frame.assign(covariate=frame.index % levels), {"adjust_for": "covariate"}


def _plain(frame: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    return frame, {}


def _case(job: str, design: Design, varied: str, usual: int, rows: int = 0, **options: Any) -> Case:
    """`varied` is a size of the study, the option `bins` or an argument of the design."""

    def prepare(size: int, _folder: Path) -> Job:
        shape = {"rows": rows, "scores": 1, "subgroups": 1}
        chosen = {"positive": "1", "resampling": "never", **options}
        made = design
        if varied in shape:
            shape[varied] = size
        elif varied == "bins":
            chosen["bins"] = size
        else:
            made = partial(design, **{varied: size})
        if shape["subgroups"] > 1:
            chosen["group"] = "site"
        frame, roles = made(study(**shape))
        scores = score_names(shape["scores"])
        return lambda: roc_app.analyze(
            frame, outcome="outcome", score=scores, **roles, **chosen
        ).to_dict()

    return Case(job, varied, usual, prepare)


CASES: tuple[Case, ...] = (
    _case("clusters", _clustered, "rows", 20_000),
    _case("clusters, 60,000 rows", _clustered, "clusters", 2_000, 60_000),
    _case("clusters, 5,000 rows", _clustered, "scores", 5, 5_000),
    _case("clusters, with the bootstrap", _clustered, "rows", 2_000, resampling="auto"),
    _case("survey", _survey, "rows", 20_000),
    _case("survey, 50,000 rows", _survey, "strata", 50, 50_000),
    _case("survey, 50,000 rows", _survey, "subgroups", 4, 50_000),
    _case("survey, 50,000 rows", _survey, "bins", 10, 50_000),
    _case("survey, with the bootstrap", _survey, "rows", 2_000, resampling="auto"),
    _case("follow-up", _followed, "rows", 20_000),
    _case("follow-up, 5,000 rows", _followed, "scores", 2, 5_000),
    _case("follow-up, 20,000 rows", _followed, "horizons", 3, 20_000),
    _case("follow-up, 50,000 rows", _followed, "subgroups", 4, 50_000),
    _case("follow-up, with the bootstrap", _followed, "rows", 2_000, resampling="auto"),
    _case("reader study, 5 readers", _read, "rows", 2_000),
    _case("reader study, 500 cases", _read, "readers", 5, 500),
    _case("reader study, 500 cases", _read, "modalities", 1, 500),
    _case("reader study, with the bootstrap", _read, "rows", 200, resampling="auto"),
    _case("a score against readers, 2,000 cases", _against, "readers", 5, 2_000),
    _case("5 folds, 1,000 people", _in_folds, "repeats", 10, 1_000),
    _case("5 folds, 5 repeats, 1,000 people", _in_folds, "scores", 2, 1_000),
    _case("binormal fit", _plain, "rows", 20_000, smooth=True),
    _case("adjusted, 50,000 rows", _adjusted, "levels", 4, 50_000, adjust_as="categories"),
    _case(
        "adjusted, with the bootstrap",
        _adjusted,
        "rows",
        1_000,
        resampling="auto",
        adjust_as="number",
    ),
)
