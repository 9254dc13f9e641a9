"""Figures of synthetic studies with nothing edited, each made from a seed."""

from functools import lru_cache

import numpy as np
import pandas as pd

import roc_app
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_spec import FigureSpec, Look

DESIGNS = {
    "plain": {"zones": "0.2,0.6"},
    "subgroups": {"group": "site"},
    "validation": {"validate_rows": "site=1"},
    "costs": {"rule": "cost=3", "net_benefit": "0.05,0.3"},
    "follow-up": {"time": "years", "horizon": [3, 5]},
    "readers": {"reader": "reader", "cluster": "case"},
}
SCORE_COUNTS = (1, 3, 10)
# The number of panels, and the preset size.
SHAPES = ((1, "single"), (2, "double"), (3, "double"), (4, "double"), (2, "slide"), (1, "slide"))
LONG_NAME = "High-sensitivity cardiac troponin at visit {}"
FIGURES_OF_A_STUDY = len(SHAPES)


def study(design, count, has_long_names, seed):
    random = np.random.default_rng(seed)
    cases = int(random.choice([40, 100, 250]))
    case = np.arange(3 * cases) // 3
    ill = (np.arange(cases) < cases * random.uniform(0.2, 0.6))[case]
    table = pd.DataFrame({"disease": np.where(ill, "present", "absent")})
    names = [(LONG_NAME if has_long_names else "m{}").format(n + 1) for n in range(count)]
    for position, name in enumerate(names):
        value = random.normal(size=len(ill)) + random.uniform(0.3, 2.5) * ill
        # Every third score is a risk, and the others are skewed.
        table[name] = (np.exp(2 * value) if position % 3 else 1 / (1 + np.exp(1 - value))).round(3)
    columns = {
        "site": random.integers(0, random.integers(2, 5), len(ill)),
        "years": random.exponential(np.where(ill, 4, 9)).round(2) + 0.01,
        "reader": np.arange(len(ill)) % 3,
        "case": case,
    }
    choices = dict(DESIGNS[design])
    table = table.assign(**{name: one for name, one in columns.items() if name in str(choices)})
    if "zones" in choices:
        choices["zones"] = f"{names[0]}={choices['zones']}"
    result = roc_app.analyze(
        table, outcome="disease", positive="present", score=names, replicates=100, **choices
    )
    return result._findings


@lru_cache(maxsize=1)
def _study_of(number):
    design = list(DESIGNS)[number % len(DESIGNS)]
    count = SCORE_COUNTS[(number + number // len(DESIGNS)) % len(SCORE_COUNTS)]
    return study(design, count, np.random.default_rng(number).random() < 0.4, number)


def seeded_figure(seed):
    findings = _study_of(seed // FIGURES_OF_A_STUDY)
    random = np.random.default_rng(seed)
    is_first = random.random() < 0.7
    scene = Scene(findings, 0 if is_first else len(findings.analysis.markers) // 2)
    count, preset = SHAPES[seed % len(SHAPES)]
    # The ROC curve is in most papers' figures.
    keys = ["roc"] if random.random() < 0.5 else []
    keys += [str(key) for key in random.permutation(list(scene.chart_kinds)) if key not in keys]
    look = Look(label_cutoffs=random.random() < 0.15, percent=random.random() < 0.2)
    spec = FigureSpec(panels=tuple(keys[:count]), grey=random.random() < 0.2, look=look)
    return scene, spec.at_preset(preset)
