"""The results as plain data."""

from dataclasses import asdict
from functools import reduce

from roc_app import __version__
from roc_app.core.feature import Data, merged
from roc_app.core.findings import Findings


def as_json(findings: Findings) -> Data:
    findings = findings.in_development
    analysis, cohort = findings.analysis, findings.analysis.cohort
    in_validation = _of_sample(findings.leading) if analysis.validation else {}
    return {
        "version": __version__,
        "outcome": {
            "name": cohort.outcome,
            "positive": cohort.positive_name,
            "negative": cohort.negative_name,
        },
        "settings": asdict(analysis.spec.settings),
        "markers": [_score(findings, index) for index in range(len(analysis.markers))],
        **{f"validation_{key}": value for key, value in in_validation.items()},
        **_of_sample(findings),
        "notices": [notice.text for notice in findings.notices()],
    }


def _of_sample(findings: Findings) -> Data:
    return reduce(merged, (result.data() for result in findings.json_results()), Data())


def _score(findings: Findings, index: int) -> Data:
    data = _score_in_sample(findings, index)
    if findings.analysis.validation:
        validation = _score_in_sample(findings.leading, index)
        return {"name": data["name"], "validation": validation, "data": "development"} | data
    return data


def _score_in_sample(findings: Findings, index: int) -> Data:
    marker, cutoff = findings.analysis.markers[index], findings.analysis.cutoffs[index]
    parts = (result.score_data(index) for result in findings.json_results())
    about = Data(name=marker.name, unit=marker.scale.shown_unit or None)
    return reduce(merged, parts, about | findings.marker_data(marker, cutoff))
