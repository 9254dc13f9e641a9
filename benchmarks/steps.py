"""Each step that prepares a table, beside the same work in pandas."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import COLUMNS, Job, heading, seconds, within
from roc_app.core.spec import SecondFile
from roc_app.core.steps.formulas.exclude import Exclude
from roc_app.core.steps.formulas.steps import Derive, Where
from roc_app.core.steps.reshaping import Append, FillDown, Join, OneRowPer, Transpose, Widen
from roc_app.core.steps.step import Step
from roc_app.data.options import EVERY_COLUMN, Frame, ReadOptions
from roc_app.data.reading import read_table
from roc_app.data.table import Table

ROWS = 10**6
SECOND = SecondFile("second")
Work = Callable[[pd.DataFrame], object]
# One table, as this app holds it and as pandas does.
Both = tuple[Table, pd.DataFrame]


def _visits() -> pd.DataFrame:
    """Synthetic. Each id has two rows, and they are shuffled."""
    random = np.random.default_rng(0)
    place = random.permutation(ROWS)
    ids = place // 2
    return pd.DataFrame(
        {
            "id": ids,
            "visit": np.where(place % 2, "early", "late"),
            "outcome": np.where(ids % 7, "No", "Yes"),
            "age": 20 + ids % 61,
            "a": random.integers(1, 5000, ROWS) / 100,
            "b": random.integers(1, 500, ROWS) / 10,
        }
    )


def _typed(frame: pd.DataFrame, folder: Path) -> Both:
    return read_table(Frame(frame)), frame


def _from_csv(frame: pd.DataFrame, folder: Path) -> Both:
    """Both sides start from the cells as text."""
    path = folder / f"{len(list(folder.iterdir()))}.csv"
    frame.to_csv(path, index=False)
    return read_table(path, ReadOptions(as_is=(EVERY_COLUMN,))), pd.read_csv(path, dtype=str)


def _number(frame: pd.DataFrame, name: str) -> "pd.Series[float]":
    return frame[name].astype(float)


def _widened(frame: pd.DataFrame) -> object:
    carried = frame.groupby("id", sort=False)[["outcome", "age"]].first()
    return carried.join(frame.pivot(index="id", columns="visit", values="a"))


def _jobs(hold: Callable[[pd.DataFrame], Both]) -> Iterator[tuple[str, Job, Job]]:
    def job(
        name: str, step: Step, work: Work, data: Both, second: Both | None = None
    ) -> tuple[str, Job, Job]:
        files: Mapping[SecondFile, Table] = {SECOND: second[0]} if second else {}
        return name, partial(step.apply, data[0], files), partial(work, data[1])

    frame = _visits()
    visits = hold(frame)
    gone = visits[1]["id"][:3].tolist()
    yield job("where `age >= 40`", Where("age >= 40"), lambda f: f[_number(f, "age") >= 40], visits)
    yield job(
        "derive `a / b`",
        Derive("new", "a / b"),
        lambda f: f.assign(new=_number(f, "a") / _number(f, "b")),
        visits,
    )
    yield job(
        "derive `age >= 40`",
        Derive("new", "age >= 40"),
        lambda f: f.assign(new=_number(f, "age") >= 40),
        visits,
    )
    exclude = Exclude("id", tuple(map(str, gone)))
    yield job("exclude three ids", exclude, lambda f: f[~f["id"].isin(gone)], visits)
    labs = hold(frame.drop_duplicates("id")[["id", "b"]].rename(columns={"b": "lab"}))
    yield job("join", Join(SECOND, "id"), lambda f: f.merge(labs[1], "left", "id"), visits, labs)
    more = hold(frame[: ROWS // 2])
    yield job(
        "append",
        Append(SECOND),
        lambda f: pd.concat([f.assign(source="data"), more[1].assign(source="second")]),
        visits,
        more,
    )
    yield job("widen", Widen("visit", "a", "id"), _widened, visits)
    yield job(
        "one row per id", OneRowPer("id"), lambda f: f.groupby("id", sort=False).first(), visits
    )
    gapped = hold(frame.assign(a=frame["a"].where(frame.index % 5 == 0)))
    yield job("fill down numbers", FillDown("a"), lambda f: f.assign(a=f["a"].ffill()), gapped)
    square = pd.DataFrame(frame["a"].to_numpy().reshape(1000, 1000)).add_prefix("sample ")
    square.insert(0, "gene", [f"gene {number}" for number in range(len(square))])
    yield job("transpose 1M cells", Transpose(), lambda f: f.set_index("gene").T, hold(square))


def run(folder: Path) -> None:
    heading("Steps, on 1M rows", COLUMNS)
    for start, hold in (("typed", _typed), ("CSV", _from_csv)):
        for name, step, bare in _jobs(partial(hold, folder=folder)):
            ours, theirs = seconds(step, bare)
            within(f"{name}, {start}", ours, "pandas", theirs, 2)
