"""Each study design and kind of model, with results that are known."""

import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from roc_app.bundled import bundled
from roc_app.core.findings import Findings
from roc_app.gui.self_test.analyses import analyzed
from roc_app.gui.self_test.check import Check
from roc_app.output.as_json import as_json


@dataclass(frozen=True)
class Study:
    name: str
    options: str
    # To four decimals, by their paths in the JSON.
    expected: dict[str, float]
    # An example's file. Without one, it is of the synthetic survey.
    example: str | None = None

    def findings(self, folder: Path) -> Findings:
        file = bundled("resources") / "examples" / self.example if self.example else _survey(folder)
        _project, findings = analyzed(file, f"{self.options} replicates=100")
        return findings


_MARKER = "outcome=ill positive=1 score=marker"
_MODEL = "outcome=ill positive=1 predictor=marker predictor=second cluster=none"
_RELAPSE = (
    "outcome=status positive=relapse negative=censored competing=death score='gene score' "
    "time=years horizon=3"
)
_AUC, _ERROR = "markers.0.auc.value", "markers.0.auc.se"
_SLOPE = "model.coefficients.marker.value"

STUDIES = (
    Study(
        "two scores of independent rows",
        f"{_MARKER} score=second cluster=none",
        {_AUC: 0.8644, _ERROR: 0.0321, "comparisons.0.p": 0.0154},
    ),
    Study(
        "counts of ratings",
        "outcome=disease positive=abnormal score=rating weight=patients smooth",
        {_AUC: 0.8932, "markers.0.binormal.auc.value": 0.9113},
        "hanley_mcneil_1982.csv",
    ),
    Study("clusters", f"{_MARKER} cluster=patient", {_AUC: 0.8644, _ERROR: 0.0308}),
    Study(
        "a survey",
        f"{_MARKER} cluster=patient sampling_weight=weight strata=region",
        {_AUC: 0.8568, _ERROR: 0.0331},
    ),
    Study(
        "follow-up time",
        _RELAPSE,
        {_AUC: 0.7378, _ERROR: 0.0315},
        "relapse_synthetic.csv",
    ),
    Study(
        "follow-up time with event-free controls",
        f"{_RELAPSE} event_free_controls",
        {_AUC: 0.7412, _ERROR: 0.0327},
        "relapse_synthetic.csv",
    ),
    Study(
        "a reader study",
        "outcome=cancer positive=Yes score=rating reader=reader cluster=case modality=reading",
        {_AUC: 0.9058, "readers.comparisons.0.difference.value": 0.0932},
        "readers_synthetic.csv",
    ),
    Study(
        "three classes",
        "outcome=grade class=A=as_a class=B=as_b class=C=as_c cluster=none",
        {"multiclass.macro_auc.value": 0.764},
    ),
    Study(
        "validation data",
        f"{_MARKER} cluster=none validate_rows=region=South",
        {_AUC: 0.8733, "markers.0.validation.auc.value": 0.8577},
    ),
    Study("a logistic model", _MODEL, {_SLOPE: 4.9976, "model.apparent_auc.value": 0.899}),
    Study("a model with a spline", f"{_MODEL} spline=second", {_SLOPE: 5.0379}),
    Study("Firth's fit", f"{_MODEL} penalty=firth", {_SLOPE: 4.7435}),
    Study("Firth's fit with FLIC", f"{_MODEL} penalty=flic", {"model.intercept.value": -5.4527}),
    Study("a ridge fit", f"{_MODEL} penalty=ridge", {_SLOPE: 4.4358}),
)


def study_checks(folder: Path) -> Iterator[Check]:
    for study in STUDIES:
        yield Check(f"analyze {study.name}", partial(_results, study, folder), study.expected)


def _results(study: Study, folder: Path) -> dict[str, float]:
    data = as_json(study.findings(folder))
    return {path: round(_at(data, path), 4) for path in study.expected}


def _at(data: Any, path: str) -> Any:
    for key in path.split("."):
        data = data[int(key) if key.isdigit() else key]
    return data


def _survey(folder: Path) -> Path:
    """120 synthetic rows, two to a patient. Python promises the same draws in every version."""
    draw = random.Random(1).random
    rows = []
    for row in range(120):
        ill, grade = int(draw() < 0.4), "ABC"[int(3 * draw())]
        rows.append(
            {
                "patient": row // 2,
                "region": "North" if row < 60 else "South",
                "weight": 1 + row // 2 % 3,
                "ill": ill,
                "marker": round(draw() + 0.4 * ill, 3),
                "second": round(draw() + 0.2 * ill, 3),
                "grade": grade,
            }
            | {f"as_{one.lower()}": round(draw() + 0.3 * (one == grade), 3) for one in "ABC"}
        )
    path = folder / "survey.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path
