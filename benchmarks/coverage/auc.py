"""The AUC's intervals."""

import numpy as np

from benchmarks.coverage.shapes import Setting
from benchmarks.coverage.table import Simulation, Tally
from roc_app.stats.counts import cumulative
from roc_app.stats.delong import independent_aucs
from roc_app.stats.settings import Settings

NAMES = {"guarded": "AUC", "logit": "AUC, logit (by name)", "wald": "AUC, plain (by name)"}


def measure(setting: Setting, random: np.random.Generator, samples: int) -> dict[str, Tally]:
    ill = setting.ill[np.argsort(-setting.draw(random, samples))].astype(np.int64)
    tallies = {}
    for method, name in NAMES.items():
        settings = Settings(auc_interval=method)
        aucs = independent_aucs(cumulative(ill), cumulative(1 - ill), settings)
        tallies[name] = Tally.of_limits(aucs.low, aucs.high, setting.shape.auc)
    return tallies


SIMULATIONS = (Simulation(measure, screening_samples=2000, samples=20_000),)
