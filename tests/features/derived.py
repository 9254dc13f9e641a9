"""What the tests of folds, the binormal fit and the adjusted curve share."""

import numpy as np
import pandas as pd

import roc_app
from tests.outputs.reading import word_prose


def people(rows=200, seed=0):
    """Synthetic. Both scores rise with the outcome, and `s` with age and site too."""
    random = np.random.default_rng(seed)
    ill = np.arange(rows) % 3 == 0
    site = random.integers(1, 5, rows)
    age = (random.normal(60, 8, rows) + 4 * ill).round(1)
    s = random.normal(size=rows) + 1.3 * ill + np.array([0, 1, -1, 0.5])[site - 1] + age / 20
    t = random.normal(size=rows) + 0.6 * ill
    columns = {"s": s.round(1), "t": t.round(2), "site": site, "age": age}
    data = pd.DataFrame({"y": ill.astype(int), **columns, "fold": np.arange(rows) % 5 + 1})
    return data.sample(frac=1, random_state=seed, ignore_index=True)


def study_of(data, **options):
    return roc_app.analyze(data, **{"outcome": "y", "score": "s", "replicates": 200} | options)


def first_score(data, **options):
    return study_of(data, **options).to_dict()["markers"][0]


def wins(positives, negatives):
    """Of each positive over each negative."""
    gaps = np.subtract.outer(np.asarray(positives), np.asarray(negatives))
    return (gaps > 0) + (gaps == 0) / 2


def prose(study, folder):
    study.save(folder / "report.docx")
    return " ".join(word_prose(folder / "report.docx"))


def notices(study):
    return " ".join(study.to_dict()["notices"])
