"""A synthetic survey with follow-up, and R's results for it."""

import json
from pathlib import Path

import pandas as pd

import roc_app

R = json.loads((Path(__file__).parents[1] / "reference/fitting.json").read_text("utf-8"))
DATA = pd.DataFrame(R["data"])
SURVEY = {"cluster": "patient", "strata": "region", "sampling_weight": "w"}
AT_4_YEARS = {"outcome": "died", "time": "years", "horizon": 4}


def study(frame=DATA, **options):
    defaults = {"outcome": "y", "positive": "1", "resampling": "never"}
    return roc_app.analyze(frame, **defaults | options)


def results(frame=DATA, **options):
    return study(frame, **options).to_dict()


def words(frame=DATA, **options):
    """The text and the paper's paragraphs, on one line."""
    found = study(frame, **options)
    return " ".join(f"{found.summary()} {found.paper()}".split())
