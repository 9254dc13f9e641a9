"""One synthetic table under each study design, with every row's weight worked out afresh."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from roc_app.core import analyzing
from roc_app.stats.design import Design

ROWS, HORIZON, CUTOFF, ZONES = 180, 4.0, 0.45, (0.3, 0.6)
NO_NUMBER_TO_READ = r"\bnan\b|\d\.\d{9}"
FOR_INDEPENDENT_ROWS = (
    "DeLong|Wilson|McNemar|Tango|Simel|Koopman|Mercaldo|stratified (?:bootstrap|resamples)"
)
ROWS_AS_PEOPLE = r"\d people|the people|of people|per person"
CHOICES = (
    "--positive yes --negative no --score risk --score low --lower low --score scan "
    f"--cutoff risk={CUTOFF} --zones risk={ZONES[0]},{ZONES[1]} --replicates 100"
)


def _table():
    random = np.random.default_rng(7)
    patient = np.arange(ROWS) // 3
    severity = random.normal(size=ROWS) + random.normal(size=ROWS // 3)[patient]
    table = pd.DataFrame(
        {
            "unit": patient,
            "ill": np.where(severity + random.normal(size=ROWS) > 0, "yes", "no"),
            "risk": (1 / (1 + np.exp(-severity))).round(3),
            "low": (20 - severity + random.normal(size=ROWS)).round(1),
            "scan": (severity + random.normal(size=ROWS) > 0).astype(int),
            "site": np.where(patient % 3, "North", "South"),
            "big": random.uniform(5, 900, ROWS).round(3),
            # No two times are tied, which keeps the weights below simple.
            "years": (random.permutation(ROWS) + 0.5) / 20,
        }
    )
    table["tiny"] = (table.big / table.big.sum()).round(8)
    # For a reader study, where a unit is a case with one truth.
    table["truth"] = table.groupby("unit").ill.transform("first")
    table["who"] = np.arange(ROWS) % 3
    table["part"] = patient % 4
    table.loc[::17, "low"] = np.nan
    return table


TABLE = _table()


@dataclass(frozen=True)
class Study:
    options: str
    weight: str | None = None
    has_clusters: bool = False
    has_time: bool = False
    has_readers: bool = False
    refuses: bool = False

    @property
    def outcome(self):
        return "truth" if self.has_readers else "ill"

    @property
    def resamples(self):
        return not self.refuses

    def words(self, folder, more=""):
        TABLE.to_csv(folder / "study.csv", index=False)
        return [
            folder / "study.csv",
            *f"--outcome {self.outcome} {CHOICES} {self.options} {more}".split(),
        ]

    @property
    def is_weighted(self):
        return bool(self.weight) or self.has_time

    @property
    def positive(self):
        ill = (TABLE[self.outcome] == "yes").to_numpy()
        return ill & (TABLE.years <= HORIZON).to_numpy() if self.has_time else ill

    @property
    def weights(self):
        if not self.has_time:
            return TABLE[self.weight].to_numpy() if self.weight else np.ones(ROWS)
        years = TABLE.years.to_numpy()
        censorings = years[TABLE.ill == "no"]
        uncensored = [
            np.prod([1 - 1 / np.sum(years >= at) for at in censorings if at < min(time, HORIZON)])
            for time in years
        ]
        return (self.positive | (years > HORIZON)) / np.array(uncensored)

    def cells(self, *, observed=False):
        """The 2x2 table of the score "risk" at CUTOFF."""
        weights = self.weights > 0 if observed else self.weights
        flagged, positive = (TABLE.risk >= CUTOFF).to_numpy(), self.positive
        return {
            "tp": weights[flagged & positive].sum(),
            "fp": weights[flagged & ~positive].sum(),
            "fn": weights[~flagged & positive].sum(),
            "tn": weights[~flagged & ~positive].sum(),
        }

    @property
    def sizes(self):
        cells = self.cells(observed=True)
        return cells["tp"] + cells["fn"], cells["fp"] + cells["tn"]

    def install(self, monkeypatch):
        """No option gives the design that refuses everything, so it replaces the clusters."""
        if self.refuses:
            with_design = analyzing.with_design
            monkeypatch.setattr(
                analyzing,
                "with_design",
                lambda *inputs: replace(with_design(*inputs), design=Design()),
            )


STUDIES = {
    "clusters": Study("--cluster unit", has_clusters=True),
    "weights": Study("--sampling-weight tiny --cluster none", "tiny"),
    "survey": Study("--sampling-weight big --cluster unit --strata site", "big", has_clusters=True),
    "time": Study(f"--time years --horizon {HORIZON} --cluster none", has_time=True),
    "readers": Study("--reader who --cluster unit", has_clusters=True, has_readers=True),
    "refusing": Study("--cluster unit", has_clusters=True, refuses=True),
}


def assert_fits(text, study):
    untrue = [NO_NUMBER_TO_READ, FOR_INDEPENDENT_ROWS]
    if study.has_clusters:
        untrue.append(ROWS_AS_PEOPLE)
    lines = [line for line in text.splitlines() if re.search("|".join(untrue), line, re.IGNORECASE)]
    assert not lines, "\n".join(lines)


def is_rounded(text, value):
    """Whether the text is the value to the digits that it shows, which are at least two."""
    digits = text.replace(",", "")
    half_step = 0.5 * 10.0 ** -len(digits.partition(".")[2])
    return abs(float(digits) - value) <= min(half_step * 1.0001, 0.05 * value)
