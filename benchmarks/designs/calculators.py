"""Whether a planned sample gives its power or its width, under this app's own tests."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from benchmarks.measuring import heading, line
from roc_app.api.calculators import plan
from roc_app.api.evaluation import evaluate
from roc_app.arrays import Bools, Floats
from roc_app.stats import binomial
from roc_app.stats.design import Independent
from roc_app.stats.paired import Paired
from roc_app.stats.settings import Settings
from roc_app.stats.unpaired import compare_unpaired

STUDIES = 1000
PAIR = {"auc": [0.8, 0.9], "correlation": 0.4}
UNPAIRED = {"auc": [0.8, 0.9], "unpaired": True}
PLANS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("auc", {"auc": 0.65}),
    ("auc", {"auc": 0.725, "ratio": 2}),
    ("auc", {"auc": 0.8}),
    ("auc", {"auc": 0.8, "ratio": 10}),
    ("auc", {"auc": 0.9}),
    ("compare", PAIR),
    ("compare", {"auc": [0.7, 0.8], "correlation": 0.8, "ratio": 4}),
    ("compare", {"auc": [0.75, 0.95], "correlation": 0.5}),
    ("compare", PAIR | {"method": "obuchowski"}),
    ("compare", UNPAIRED),
    ("compare", UNPAIRED | {"method": "hanley-mcneil"}),
    ("precision", {"auc": 0.8}),
    ("precision", {"auc": 0.8, "ratio": 9}),
    ("precision", {"auc": 0.95}),
    ("accuracy", {"sensitivity": 0.9, "prevalence": 0.2}),
    ("accuracy", {"sensitivity": 0.98, "prevalence": 0.2}),
    ("accuracy", {"sensitivity": 0.98, "prevalence": 0.2, "method": "wilson"}),
)


def _binormal(ill: Bools, auc: float, noise: Floats) -> Floats:
    return noise + math.sqrt(2) * NormalDist().inv_cdf(auc) * ill


def one_study(kind: str, planned: dict[str, Any], random: np.random.Generator) -> float:
    """A half-width, or for a test 1 if it is significant and 0 if not."""
    inputs, settings = planned["inputs"], Settings()
    if kind == "accuracy":
        positives = max(random.binomial(planned["total"], inputs["prevalence"]), 1)
        found = random.binomial(positives, inputs["sensitivity"])
        low, high = binomial.proportion(found, positives, settings)
        return float(high - low) / 2
    group = planned.get("per_group", planned)
    ill = np.repeat([True, False], [group["positives"], group["negatives"]])
    first, second = random.normal(size=(2, len(ill)))
    if kind != "compare":
        auc = evaluate(ill, _binormal(ill, inputs["auc"], first)).auc
        assert auc.low is not None
        assert auc.high is not None
        return (auc.high - auc.low) / 2 if kind == "precision" else float(auc.low > 0.5)
    correlation = inputs["correlation"] or 0
    noises = (first, correlation * first + math.sqrt(1 - correlation**2) * second)
    scores = [_binormal(ill, *pair) for pair in zip(inputs["auc"], noises, strict=True)]
    if inputs["unpaired"]:
        (comparison,) = compare_unpaired([evaluate(ill, score) for score in scores])
    else:
        (comparison,) = Paired(ill, scores, [False, False], Independent(), settings).pairs()
    return float(comparison.p is not None and comparison.p < inputs["alpha"])


def coverage() -> None:
    title = f"Planned and simulated power or half-width, in {STUDIES:,} binormal studies each"
    heading(title, ["plan", "positives + negatives", "planned", "simulated"])
    for kind, inputs in PLANS:
        random = np.random.default_rng(1)
        planned = plan(kind, **inputs).to_dict()
        mean = np.mean([one_study(kind, planned, random) for _ in range(STUDIES)])
        given = ", ".join(f"{name} {value}" for name, value in inputs.items())
        line(
            f"{kind}: {given}",
            f"{planned['positives']} + {planned['negatives']}",
            f"{planned.get('power') or planned['half_width']:.3f}",
            f"{mean:.3f}",
        )
