"""Writes the synthetic CSV files in this folder.

Classes, groups and gaps all differ in size, so that no two results are alike and a swap shows.
"""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent


def clinic(seed, ill_people, well_people, egfr_gaps):
    random = np.random.default_rng(seed)
    ill = random.permutation(np.arange(ill_people + well_people) < ill_people)
    shared = random.normal(size=len(ill))

    def signal(shift):
        return shift * ill + 0.5 * shared + 0.85 * random.normal(size=len(ill))

    def with_gaps(values, gaps):
        cells = np.array(values, dtype=object)
        cells[random.choice(len(ill), gaps, replace=False)] = ""
        return cells

    troponin = np.exp(2 + 0.7 * signal(1.5)).round(1)
    limited = ["<3" if value < 3 else ">60" if value > 60 else f"{value:g}" for value in troponin]
    grades = np.array(["low", "medium", "high"])
    return pd.DataFrame(
        {
            "patient": [f"P{number:03}" for number in range(1, len(ill) + 1)],
            "disease": np.where(ill, "present", "absent"),
            "site": random.choice(["North", "South", "West"], len(ill), p=[0.27, 0.33, 0.4]),
            "risk": (1 / (1 + np.exp(1.9 - 1.5 * signal(1.2)))).round(3),
            "troponin": with_gaps(limited, 5),
            "egfr": with_gaps((80 - 16 * signal(0.9)).round().astype(int), egfr_gaps),
            "grade": grades[np.digitize(signal(1.0), [0.1, 1.2])],
            "scan": with_gaps(np.where(signal(1.4) > 1.15, "Yes", "No"), 3),
            "age": (58 + 10 * signal(0.8)).round().astype(int),
            "smoker": np.where(signal(0.7) > 0.5, "Yes", "No"),
        }
    )


def ratings():
    counts = {"fracture": [2, 3, 7, 9, 17, 23], "intact": [131, 88, 52, 29, 11, 4]}
    rows = [
        (finding, rating, films)
        for finding, by_rating in counts.items()
        for rating, films in enumerate(by_rating, 1)
    ]
    return pd.DataFrame(rows, columns=["finding", "rating", "films"])


def infections(seed):
    random = np.random.default_rng(seed)
    causes = np.array(["viral", "bacterial", "fungal"])
    cause = random.permutation(np.repeat([0, 1, 2], [31, 22, 14]))
    odds = np.exp(random.normal(size=(len(cause), 3)) + np.eye(3)[cause] * [1.6, 0.7, 1.1])
    shares = (odds / odds.sum(axis=1, keepdims=True)).round(3)
    columns = {f"p_{name}": shares[:, place] for place, name in enumerate(causes)}
    return pd.DataFrame({"cause": causes[cause], **columns})


def screening(seed):
    """A rare outcome, a score in percent, and a ward in which nobody has the outcome."""
    random = np.random.default_rng(seed)
    ward = np.repeat(["Acute", "Acute", "Cardiac", "Cardiac", "Day"], [5, 41, 4, 36, 17])
    ill = np.repeat([True, False, True, False, False], [5, 41, 4, 36, 17])
    stenosis = (38 + 13 * ill + 11 * random.normal(size=len(ill))).round()
    return pd.DataFrame(
        {
            "stroke": np.where(ill, "yes", "no"),
            "ward": ward,
            "stenosis": [f"{value:g}%" for value in stenosis],
            "plaque": (2.4 + 0.4 * ill + 0.6 * random.normal(size=len(ill))).round(1),
        }
    )


if __name__ == "__main__":
    tables = {
        "clinic": clinic(seed=3, ill_people=57, well_people=106, egfr_gaps=12),
        "second": clinic(seed=8, ill_people=23, well_people=61, egfr_gaps=4),
        "ratings": ratings(),
        "infections": infections(seed=5),
        "screening": screening(seed=2),
    }
    for name, table in tables.items():
        table.to_csv(FOLDER / f"{name}.csv", index=False, lineterminator="\n")
