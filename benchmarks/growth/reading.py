"""File formats and steps. Each job is a whole `analyze` command, less its start-up."""

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from benchmarks.growth.case import Case
from benchmarks.measuring import Job
from benchmarks.studies import score_names, study
from roc_app.cli import main

RANK = ("--outcome", "outcome", "--rank")
ONE_SCORE = ("--outcome", "outcome", "--score", "score1")
Maker = Callable[[int], pd.DataFrame]

_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "txt": lambda frame, path: frame.to_csv(
        path, index=False, sep=";", decimal=",", encoding="utf-16"
    ),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "sav": pyreadstat.write_sav,
    "dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


def _analyze(*words: str | Path) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        if main(["analyze", *map(str, words), "--resampling", "never"]):
            raise RuntimeError(errors.getvalue())


def _case(
    job: str,
    varied: str,
    usual: int,
    make: Maker,
    words: Sequence[str] | Callable[[int], Sequence[str]] = RANK,
    form: str = "csv",
) -> Case:
    """Among the words, FILE stands for a copy of the data."""

    def prepare(size: int, folder: Path) -> Job:
        path, copy = folder / f"data.{form}", folder / f"copy.{form}"
        _WRITERS[form](make(size), path)
        copy.write_bytes(path.read_bytes())
        given = words(size) if callable(words) else words
        return partial(_analyze, path, *(copy if word == "FILE" else word for word in given))

    return Case(job, varied, usual, prepare)


def _wide(columns: int) -> pd.DataFrame:
    return study(100, columns)


def _messy(rows: int) -> pd.DataFrame:
    frame = study(rows, 2)
    frame["score1"] = frame["score1"].astype(str).mask(frame["score1"] < 0.5, "<0.5")
    frame["score2"] = frame["score2"].astype(str) + " mg/L"
    return frame


def _with_ids(rows: int) -> pd.DataFrame:
    days = np.datetime64("2010-01-01") + np.arange(rows) % 4000
    return study(rows, 2).assign(id=[f"P{row:07}" for row in range(rows)], date=days.astype(str))


def _long(rows: int, levels: int = 4) -> pd.DataFrame:
    people = _with_ids(rows // levels).drop(columns="score2")
    frame = pd.concat([people.assign(test=f"test {level}") for level in range(levels)])
    return frame.assign(score1=study(len(frame))["score1"].to_numpy())


def _turned(markers: int) -> pd.DataFrame:
    return _wide(markers).drop(columns="site").T.add_prefix("sample ").reset_index()


def _groups(rows: int) -> pd.DataFrame:
    return study(rows, 2)[score_names(2)].set_axis(["ill", "well"], axis=1)


def _chain(steps: int) -> list[str]:
    rounds = (
        ("--derive", f"ratio{n}=score1 / (score2 + {n})", "--where", f"score1 < {200 - n}",
         "--exclude", f"id=P{n:07}", "--rename", f"ratio{n}=quotient{n}", "--fill-down", "site")
        for n in range(steps // 5)
    )  # fmt: skip
    return [*ONE_SCORE, *(word for words in rounds for word in words)]


_WIDEN = (*RANK, "--widen", "test=score1", "--on", "id")
_MERGE = (*RANK, "--one-row-per", "id=mean")
_JOIN = (*RANK, "--join", "FILE", "--on", "id")
_APPEND = (*RANK, "--append", "FILE")

CASES = (
    *(
        _case(f"rank, {form}", "rows", 2000 if form == "xlsx" else 10_000, _with_ids, form=form)
        for form in _WRITERS
    ),
    *(
        _case(f"rank, {form}", "columns", 200, _wide, form=form)
        for form in ("csv", "sav", "parquet")
    ),
    _case("one score", "columns", 1000, _wide, ONE_SCORE),
    _case("rank, with limits and units", "rows", 20_000, _messy),
    _case("rank, beside notes", "text columns", 3, lambda notes: study(20_000, 2, notes=notes)),
    _case("steps in a row", "steps", 5, lambda _: _with_ids(50_000), _chain),
    _case("join", "rows", 20_000, _with_ids, _JOIN),
    _case("append", "columns", 200, _wide, _APPEND),
    _case("widen", "rows", 20_000, _long, _WIDEN),
    _case("widen", "levels", 50, lambda levels: _long(200 * levels, levels), _WIDEN),
    _case("one row per id", "rows", 20_000, _long, _MERGE),
    _case("transpose", "markers", 200, _turned, (*RANK, "--transpose")),
    _case("stack", "rows", 10_000, _groups, ("--cases", "ill", "--controls", "well")),
)
