"""The results as plain data, for the command line's JSON."""

from dataclasses import asdict
from typing import Any

from roc_app import __version__
from roc_app.analysis import sheets, wording
from roc_app.analysis.comparison_sheets import group_tests
from roc_app.analysis.findings import Findings
from roc_app.analysis.marker import Group, Marker
from roc_app.analysis.model_sheets import net_benefit_at, odds_ratio
from roc_app.analysis.notices import notices
from roc_app.analysis.screening import INCOMPLETE, Screening
from roc_app.analysis.spec import Fixed
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.measures import MEASURES
from roc_app.stats.paired import Comparison
from roc_app.stats.rules import CELLS
from roc_app.stats.summaries import pr_band, roc_band

Data = dict[str, Any]


def estimate(e: Estimate, *extras: str) -> Data:
    data: Data = {key: getattr(e, key) for key in ("value", "low", "high", *extras)}
    return data | ({"reason": e.reason} if e.reason else {})


def as_json(findings: Findings) -> Data:
    findings = findings.in_development
    analysis, cohort = findings.analysis, findings.analysis.cohort
    on_validation = _of_all_scores(findings.leading) if analysis.validation else {}
    return {
        "version": __version__,
        "outcome": {
            "name": cohort.outcome,
            "positive": cohort.positive_name,
            "negative": cohort.negative_name,
        },
        "settings": asdict(findings.settings),
        "markers": [_whole_marker(findings, index) for index in range(len(analysis.markers))],
        **{f"validation_{key}": value for key, value in on_validation.items()},
        **_of_all_scores(findings),
        **_model(findings),
        "notices": [notice.text for notice in notices(analysis)],
    }


def _of_all_scores(findings: Findings) -> Data:
    overall = findings.overall()
    return {
        "comparisons": [_paired(findings, pair) for pair in findings.pairs() or []],
        "overall": asdict(overall) if overall else None,
        **_classes(findings),
    }


def _marker(findings: Findings, marker: Marker, cutoff: Cutoff) -> Data:
    data: Data = {
        "name": marker.name,
        "positives": marker.curve.positives,
        "negatives": marker.curve.negatives,
        "excluded": marker.excluded,
        "left_out": wording.accounting(marker),
        "auc": estimate(marker.result.auc, "se", "p"),
        "average_precision": estimate(findings.average_precision(marker)),
        "davis_goadrich_area": marker.result.davis_goadrich_area,
        "ks": marker.result.ks,
        "cutoff": _cutoff(marker, cutoff),
    }
    if calibration := findings.calibration(marker):
        names = ("brier", "scaled_brier", "intercept", "slope", "observed_expected")
        data["calibration"] = {name: estimate(getattr(calibration, name)) for name in names}
        data["calibration"]["certain"] = calibration.certain
    if (span := findings.spec.partial) and (partial := findings.partial_auc(marker)):
        data["partial_range"] = asdict(span)
        data["partial_auc"] = {
            "raw": estimate(partial.raw),
            "standardized": estimate(partial.standardized),
        }
    for (axis, target), height in findings.heights(marker).items():
        data[f"at_{axis}"] = {axis: target, **estimate(height)}
    for name, of in (("roc_band", roc_band), ("pr_band", pr_band)):
        if band := findings.band(marker, of):
            data[name] = {key: values.tolist() for key, values in asdict(band).items()}
    return data


def _cutoff(marker: Marker, cutoff: Cutoff) -> Data:
    written = marker.scale.json
    return {
        "value": written(cutoff.value),
        "operator": cutoff.operator,
        **{cell: getattr(cutoff, cell) for cell in CELLS},
        "ties": [written(tie) for tie in cutoff.ties],
        **{key: estimate(cutoff.estimate(key)) for key in MEASURES},
        "net_benefit": estimate(net_benefit_at(marker, cutoff)),
        "exclusive": written(sheets.next_score(cutoff)),
        "midpoint": sheets.midpoint(marker, cutoff),
    }


def _whole_marker(findings: Findings, index: int) -> Data:
    data = _in_sample(findings, index)
    data["cutoff"] |= _choice(findings, index)
    if findings.analysis.validation:
        validation = _in_sample(findings.leading, index)
        return {"name": data["name"], "validation": validation, "data": "development"} | data
    return data


def _in_sample(findings: Findings, index: int) -> Data:
    analysis = findings.analysis
    marker, cutoff = analysis.markers[index], analysis.cutoffs[index]
    data = _marker(findings, marker, cutoff)
    if costs := findings.spec.costs_for(index):
        cost = costs.expected_cost(marker.curve.counts(cutoff.row), findings.settings.prevalence)
        data["cutoff"]["expected_cost"] = float(cost)
    data["groups"] = [_group(findings, group, cutoff.value) for group in analysis.groups[index]]
    if analysis.groups[index]:
        names, pairs, overall = group_tests(analysis, index)
        data["group_comparisons"] = [_comparison(pair, names) for pair in pairs]
        data["group_overall"] = asdict(overall) if overall else None
    return data | _zones(findings, index)


def _choice(findings: Findings, index: int) -> Data:
    analysis = findings.analysis
    marker, cutoff, choice = (
        analysis.markers[index],
        analysis.cutoffs[index],
        findings.spec.scores[index].cutoff,
    )

    def span(rows: tuple[int, int]) -> Data:
        strict, lax = (marker.scale.json(marker.curve.threshold(row)) for row in rows)
        return {"low": strict, "high": lax} if marker.curve.lower else {"low": lax, "high": strict}

    if analysis.has_no_cutoff(index):
        return {"rule": "yes/no test", "target_met": None, "corrected": None}
    if isinstance(choice, Fixed):
        return {"rule": "by hand" if choice.by_hand else "fixed", "corrected": None}
    data: Data = {"rule": str(choice), "target_met": cutoff.target_met, "corrected": None}
    if corrected := findings.corrected(index):
        data["corrected"] = {
            "sensitivity": estimate(corrected.sensitivity),
            "specificity": estimate(corrected.specificity),
            "out_of_bag_sensitivity": corrected.out_of_bag_sensitivity,
            "out_of_bag_specificity": corrected.out_of_bag_specificity,
        }
        data["interval"] = span((corrected.strictest_row, corrected.laxest_row))
    if near := findings.nearly_as_good(index):
        data["nearly_as_good"] = span(near) | {"round": findings.round_cutoff(index)}
    return data


def _group(findings: Findings, group: Group, value: float | None) -> Data:
    if group.marker:
        return _marker(findings, group.marker, group.marker.result.cutoff(value)) | {
            "name": group.name
        }
    cutoff = Cutoff(group.curve, findings.settings, value)
    rates = {key: estimate(cutoff.estimate(key)) for key in group.known_rates}
    undefined = Estimate(None, reason="it lacks a class")
    sizes = {"name": group.name, "positives": group.positives, "negatives": group.negatives}
    return sizes | {
        "auc": estimate(undefined, "se", "p"),
        "average_precision": estimate(undefined),
        "cutoff": {cell: getattr(cutoff, cell) for cell in CELLS} | rates,
    }


def _zones(findings: Findings, index: int) -> Data:
    zones = [
        {
            "range": wording.zone_range(findings.analysis.development.markers[index], zone),
            "positives": zone.positives,
            "negatives": zone.negatives,
            "share": estimate(zone.share),
            "likelihood_ratio": estimate(zone.likelihood_ratio),
            "post_test_probability": estimate(zone.post_test_probability),
        }
        for zone in findings.analysis.zones(index)
    ]
    return {"zones": zones} if zones else {}


def _comparison(pair: Comparison, names: list[str]) -> Data:
    named = {"a": names[pair.a], "b": names[pair.b]}
    return asdict(pair) | named | {"difference": estimate(pair.difference, "se")}


def _paired(findings: Findings, pair: Comparison) -> Data:
    data = _comparison(pair, [marker.name for marker in findings.analysis.markers])
    data["average_precision_difference"] = estimate(findings.precision_difference(pair), "p")
    if findings.spec.partial:
        data["partial_auc_difference"] = estimate(findings.partial_difference(pair), "p")
    if calls := findings.at_cutoffs(pair):
        data["sensitivity_difference"] = estimate(calls.sensitivity, "p")
        data["specificity_difference"] = estimate(calls.specificity, "p")
    return data


def _model(findings: Findings) -> Data:
    if (model := findings.analysis.model) is None:
        return {}
    terms = model.coefficients
    data = {
        "rows": len(model.rows),
        "intercept": estimate(model.intercept, "se", "p"),
        "coefficients": {term: estimate(slope, "se", "p") for term, slope in terms.items()},
        "odds_ratios": {term: estimate(odds_ratio(slope)) for term, slope in terms.items()},
        "folds": model.folds,
        "cross_validated_auc": estimate(model.cross_validated_auc),
        "apparent_auc": estimate(model.apparent_auc),
    }
    return {"model": data}


def _classes(findings: Findings) -> Data:
    if (classes := findings.analysis.classes) is None:
        return {}
    each = [
        {"name": name, "column": m.name, "rows": m.curve.positives, "auc": estimate(m.result.auc)}
        for name, m in classes.markers.items()
    ]
    areas = {
        "macro_auc": estimate(classes.areas.macro),
        "hand_till_auc": estimate(classes.areas.hand_till),
    }
    return {"multiclass": {"classes": each, "excluded": classes.left_out, **areas}}


def ranking_json(screening: Screening) -> list[Data]:
    r = screening.ranking
    return [
        {
            "name": screening.names[i],
            "lower": screening.names[i] in screening.lowered,
            "positives": int(r.positives[i]),
            "negatives": int(r.negatives[i]),
            "auc": estimate(Estimate.of(r.auc[i], r.low[i], r.high[i], r.se[i], r.p[i]), "se", "p"),
            "p_fdr": defined(r.q[i]),
            **({} if screening.is_complete else {"p_fdr_reason": INCOMPLETE}),
        }
        for i in r.order
    ]
