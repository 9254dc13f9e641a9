"""Random chains of steps on untidy synthetic files, against the same work done in pandas."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from roc_app.cli import main
from roc_app.command.copying import as_arguments
from roc_app.storage.project import open_project

UNDER_LIMIT = np.nextafter(0.5, 0)
FIRST_IDS = {"data": 100, "more": 200, "validation": 300}
PEOPLE = 40


def visits(random, first_id):
    """What the cells mean. Most people have two rows."""
    people = pd.DataFrame(
        {
            "id": np.arange(first_id, first_id + PEOPLE),
            "y": random.integers(0, 2, PEOPLE),
            "age": random.integers(18, 80, PEOPLE),
            "site": random.choice(["north", "south", "east"], PEOPLE),
            "n": random.integers(1, 4, PEOPLE),
            "part": random.choice(["train", "test"], PEOPLE),
        }
    )
    frame = people.merge(pd.DataFrame({"visit": ["early", "late"]}), how="cross")
    frame = frame.sample(frac=0.9, random_state=random).reset_index(drop=True)
    frame["s"] = (random.gamma(2, 0.6, len(frame)) + 0.5 * frame.y).round(1)
    frame["s"] = frame.s.mask(frame.s < 0.5, UNDER_LIMIT)
    frame["t"] = random.integers(1, 30, len(frame)) / 10
    for name in ("id", "y", "age", "site", "s", "t"):
        frame[name] = frame[name].mask(random.random(len(frame)) < 0.06)
    return frame


def write_untidily(random, frame, path, prefix):
    separator, mark = [(",", "."), (";", ",")][random.integers(2)]

    def cell(name, value):
        if pd.isna(value):
            gaps = {"site": [""], "id": ["", "NA"], "y": ["", "NA"]}
            return random.choice(gaps.get(name, ["", "NA", "999"]))
        if name == "y":
            value = "yes" if value else "no"
        if name == "id":
            value = f"{prefix}{value:.0f}"
        if isinstance(value, str):
            return random.choice([value, value.lower(), value.upper()])
        return ("<0.5" if value == UNDER_LIMIT else f"{value:g}").replace(".", mark)

    cells = {name: [cell(name, value) for value in frame[name]] for name in frame}
    pd.DataFrame(cells).to_csv(path, index=False, sep=separator)


class Chain:
    """Each step adds its options, and does the same to the data and the validation data."""

    def __init__(self, random):
        self.random = random
        self.prefix = random.choice(["", "P"])
        self.files = {name: visits(random, first) for name, first in FIRST_IDS.items()}
        ids = np.concatenate([first + np.arange(3, PEOPLE + 3) for first in FIRST_IDS.values()])
        labs = pd.DataFrame({"id": ids, "lab": random.integers(1, 50, len(ids)) / 10})
        self.files["labs"] = labs.assign(lab=labs.lab.mask(random.random(len(ids)) < 0.1))
        for name, frame in self.files.items():
            write_untidily(random, frame, f"{name}.csv", self.prefix)
        self.frames = {name: self.files[name] for name in ("data", "validation")}
        self.left_out = dict.fromkeys(self.frames, 0)
        self.words = []
        self.names = {}
        self.levels = {}

    def name(self, column):
        return self.names.get(column, column)

    def has(self, *columns):
        return all(column in frame for column in columns for frame in self.frames.values())

    def pick(self, *columns):
        return str(self.random.choice([column for column in columns if self.has(column)]))

    def number(self):
        return self.pick("s", "t", "age", "lab", "early", "late", "made")

    def change(self, work):
        self.frames = {name: work(frame) for name, frame in self.frames.items()}

    def keep(self, test):
        for name, frame in self.frames.items():
            self.left_out[name] += int((~test(frame)).sum())
        self.change(lambda frame: frame[test(frame)])

    def where(self):
        column = self.number()
        edge = round(max(self.frames["data"][column].quantile(0.2), 0.6), 1)
        self.words += ["--where", f"{self.name(column)} >= {edge}"]
        self.keep(lambda frame: frame[column] >= edge)

    def where_word(self):
        if self.has("site"):
            level = self.levels.get("east", "East")
            gone = ["east", "south"] if self.levels else ["east"]
            self.words += ["--where", f'{self.name("site")} != "{level}"']
            self.keep(lambda frame: frame.site.notna() & ~frame.site.isin(gone))

    def derive(self):
        first, second, sign = self.number(), self.number(), self.random.choice(list("+-*/"))
        self.words += ["--derive", f"made={self.name(first)} {sign} {self.name(second)}"]

        def work(frame):
            made = frame.replace(UNDER_LIMIT, 0.5).eval(f"{first} {sign} {second}")
            return frame.assign(made=made.round(10))

        self.change(work)

    def exclude(self):
        ids = self.random.choice(self.frames["data"].id.dropna().unique(), 2, replace=False)
        listed = ",".join(f"{self.prefix}{one:.0f}" for one in ids)
        self.words += ["--exclude", f"{self.name('id')}={listed}"]
        self.keep(lambda frame: ~frame.id.isin(ids))

    def join(self):
        self.words += ["--join", "labs.csv", "--on", self.name("id")]
        self.change(lambda frame: frame.merge(self.files["labs"], on="id", how="left"))

    def append(self):
        if self.has("s", "t", "visit", "part", "site"):
            self.words += ["--append", "more.csv"]
            both = [self.frames["data"], self.files["more"]]
            self.frames["data"] = pd.concat(both, ignore_index=True)

    def fill_down(self):
        if self.has("site"):
            self.words += ["--fill-down", self.name("site")]
            self.change(lambda frame: frame.assign(site=frame.site.ffill()))

    def widen(self):
        if not self.has("visit"):
            return
        values = self.pick("s", "t")
        self.words += ["--widen", f"{self.name('visit')}={self.name(values)}"]
        self.words += ["--on", self.name("id")]
        self.keep(lambda frame: frame.id.notna())

        def work(frame):
            groups = frame.drop(columns=["visit", values]).groupby("id", sort=False)
            carried = groups.first().loc[:, groups.nunique().max() <= 1]
            wide = frame.pivot(index="id", columns="visit", values=values)
            return carried.join(wide).reset_index()

        self.change(work)

    def one_row_per(self):
        how = self.random.choice(["first", "last", "min", "max", "mean"])
        self.words += ["--one-row-per", f"{self.name('id')}={how}"]
        self.keep(lambda frame: frame.id.notna())

        def work(frame):
            groups = frame.drop(columns="visit", errors="ignore").groupby("id", sort=False)
            merged = {}
            for name, most in groups.nunique().max().items():
                is_number = pd.api.types.is_numeric_dtype(frame[name])
                if most <= 1 or how in ("first", "last"):
                    merged[name] = groups[name].last() if how == "last" else groups[name].first()
                elif is_number and how != "mean":
                    merged[name] = groups[name].agg(how)
                elif is_number and not (frame[name] == UNDER_LIMIT).any():
                    merged[name] = groups[name].mean().round(10)
            return pd.DataFrame(merged).reset_index()

        self.change(work)

    def rename(self):
        column = self.pick("id", "y", "s", "t", "age", "site", "n", "lab", "made", "visit")
        self.names[column] = f"new_{column}"
        self.words += ["--rename", f"{column}=new_{column}"]

    def rename_level(self):
        if self.has("site") and {"east", "south"} <= set(self.frames["data"].site):
            self.levels = {"east": "Away", "south": "Away"}
            self.words += ["--rename-level", f"{self.name('site')}:east=Away,south=Away"]


STEPS = [
    *(Chain.where, Chain.where_word, Chain.derive, Chain.exclude, Chain.join, Chain.append),
    *(Chain.fill_down, Chain.widen, Chain.one_row_per, Chain.rename, Chain.rename_level),
]


def expected(frame, score, is_counted):
    used = frame.dropna(subset=["y", score])
    people = used.loc[used.index.repeat(used.n)] if is_counted else used
    cases, controls = (people[score][people.y == side].to_numpy() for side in (1, 0))
    auc = (np.sign(cases[:, np.newaxis] - controls).mean() + 1) / 2
    return [pytest.approx(auc), len(cases), len(controls)], len(frame) - len(used)


def check_chain(seed, run):
    """`run` gives the JSON for a command's arguments."""
    random = np.random.default_rng(seed)
    chain = Chain(random)
    for position in random.permutation(len(STEPS))[: random.integers(2, 6)]:
        STEPS[position](chain)
    score, is_counted = chain.number(), random.random() < 0.3
    words = [*chain.words, "--outcome", chain.name("y"), "--score", chain.name(score)]
    words += ["--limits-as", "limit", "--resampling", "never"]
    for column in ("s", "t", "age", "lab"):
        words += ["--missing", f"{column}=999"]
    words += ["--cluster", "none"]
    words += ["--weight", chain.name("n")] if is_counted else []
    data = chain.frames["data"]
    samples, left_out = [data], chain.left_out["data"]
    validation = random.choice(["none", "rows", "file"])
    if validation == "rows":
        words += ["--validate-rows", "part=test"]
        samples = [data[data.part == "train"], data[data.part == "test"]]
    if validation == "file":
        words += ["--validate-file", "validation.csv"]
        samples.append(chain.frames["validation"])
        left_out += chain.left_out["validation"]

    if any(sample.dropna(subset=[score]).y.nunique() < 2 for sample in samples):
        assert main(["analyze", "data.csv", *words]) == 1, words
        return
    results = run("data.csv", *words)
    (marker,) = results["markers"]
    found = [marker] if validation == "none" else [marker, marker["validation"]]
    for one, sample in zip(found, samples, strict=True):
        numbers, unusable = expected(sample, score, is_counted)
        assert [one["auc"]["value"], one["positives"], one["negatives"]] == numbers, words
        left_out += unusable
    assert sum(one["excluded"] for one in found) == left_out, words

    assert main(["report", "data.csv", *words, "--out", "saved.rocproj"]) == 0
    copied = as_arguments(open_project(Path("saved.rocproj")).choices)
    assert run("data.csv", *copied) == results, words
    for name in chain.files:
        Path(f"{name}.csv").unlink()
    assert run("saved.rocproj")["markers"] == results["markers"], words


@pytest.mark.parametrize("seed", range(40))
def test_a_chain_of_steps_gives_what_pandas_does(seed, tmp_path, monkeypatch, capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main(["analyze", *arguments, "--json"])
        printed = capsys.readouterr()
        assert status == 0, (printed.err, arguments)
        return json.loads(printed.out)

    monkeypatch.chdir(tmp_path)
    check_chain(seed, run)
