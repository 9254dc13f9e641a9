"""What each analysis in `cases.py` must give. Nothing in this folder imports the app."""

import math
from dataclasses import asdict
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from tests.outputs.oracle import comparing, curves, risks, scores, subgroups
from tests.outputs.oracle.choosing import Rule
from tests.outputs.oracle.classes import one_class, overall
from tests.outputs.oracle.costs import about_costs
from tests.outputs.oracle.curves import Sample
from tests.outputs.oracle.scores import Asked
from tests.outputs.oracle.two_by_two import transformed
from tests.outputs.oracle.values import Settings

YES_NO = {"No": 0, "Yes": 1}
WORDS = {
    "troponin": {"<3": 2.999, ">60": 60.001},
    "grade": {"low": 1, "medium": 2, "high": 3},
    "scan": YES_NO,
    "smoker": YES_NO,
}
RANKED = ["risk", "troponin", "egfr", "scan", "age", "smoker"]
DEFAULTS = Settings()


def read(name):
    return pd.read_csv(Path(__file__).parents[1] / "data" / name, dtype=str, keep_default_na=False)


def clinic_score(table, column):
    words = WORDS.get(column, {})
    values = np.array([float(words.get(cell, cell or "nan")) for cell in table[column]])
    by_value = {value: word for word, value in words.items()}
    return Sample(table.disease.to_numpy() == "present", values, column == "egfr", by_value)


def risk():
    table, asked = read("clinic.csv"), Asked(is_risk=True, zones=(0.6, 0.1))
    sample = clinic_score(table, "risk")
    marker = scores.develop("risk", sample, asked, DEFAULTS)
    return {"markers": [marker | _subgroups(marker, table.site, Asked(is_risk=True), DEFAULTS)]}


def _subgroups(marker, column, asked, settings):
    cutoff, groups, whole = marker["cutoff"]["value"].value, [], {}
    for name in sorted(set(column)):
        sample = marker["sample"].only(column.to_numpy() == name)
        if sample.positives:
            groups.append(scores.apply(name, sample, cutoff, asked, settings))
            whole[name] = sample
        else:
            groups.append(scores.negatives_alone(name, sample, cutoff, settings))
    pairs = [
        {"a": a, "b": b, **comparing.unpaired(whole[a], whole[b], settings)}
        for a, b in combinations(whole, 2)
    ]
    samples = {
        name: marker["sample"].only(column.to_numpy() == name) for name in sorted(set(column))
    }
    return {
        "groups": groups,
        "group_gaps": subgroups.gaps(samples, cutoff, settings),
        "group_comparisons": comparing.with_holm(pairs),
        "group_overall": comparing.all_unpaired(list(whole.values())) if len(whole) > 2 else None,
    }


def several():
    table, goal, margin = read("clinic.csv"), Asked(Rule("specificity", 0.85)), 0.05
    asked = {"troponin": goal, "egfr": goal, "grade": goal, "scan": Asked(YES_NO["Yes"])}
    samples = {name: clinic_score(table, name) for name in asked}
    markers = {name: scores.develop(name, samples[name], asked[name], DEFAULTS) for name in asked}
    reference = markers["egfr"]
    pairs = [_paired(m, reference, margin=margin) for m in markers.values() if m is not reference]
    return {
        "markers": list(markers.values()),
        "comparisons": comparing.with_holm(pairs),
        "overall": comparing.all_paired(samples.values()),
        "margin": margin,
        "ranking": comparing.ranking({n: clinic_score(table, n) for n in RANKED}, DEFAULTS),
    }


def _paired(a, b, settings=DEFAULTS, **options):
    cutoffs = [a["cutoff"]["value"].value, b["cutoff"]["value"].value]
    results = comparing.paired([a["sample"], b["sample"]], cutoffs, settings, **options)
    return {"a": a["name"], "b": b["name"], **results}


def counts():
    settings = Settings(0.9, "wald", "exact", prevalence=0.12)
    table = read("ratings.csv")
    films = table.loc[table.index.repeat(table.films.astype(int))]
    sample = Sample(films.finding.to_numpy() == "fracture", films.rating.to_numpy(dtype=float))
    asked = Asked(Rule("cost", 3), partial=("specificity", 0.8))
    marker = scores.develop("rating", sample, asked, settings) | curves.bands(sample, settings)
    for axis, target in (("specificity", 0.85), ("sensitivity", 0.75)):
        marker[f"at_{axis}"] = {axis: target, **curves.height(sample, axis, target, settings)}
    marker["cutoff"]["cost"] = about_costs(marker["cutoff"], 3, len(films), settings.prevalence)
    return {
        "settings": asdict(settings),
        "markers": [marker | {"used": len(table)}],
        "costs": {"tp": 0, "fp": 1, "fn": 3, "tn": 0},
    }


def model():
    table, asked, name = read("clinic.csv"), Asked(is_risk=True), "Logistic model"
    columns = [clinic_score(table, column).all_scores for column in ("age", "egfr", "smoker")]
    design = np.column_stack([np.ones(len(table)), *columns])
    ill, held_out = table.disease.to_numpy() == "present", table.site.to_numpy() == "South"
    fitted = ~held_out & ~np.isnan(design).any(axis=1)
    coefficients = risks.logistic(design[fitted], ill[fitted], DEFAULTS)
    apparent = risks.predict(design, coefficients)
    risk = apparent.copy()
    risk[fitted] = risks.cross_validated(design[fitted], ill[fitted], DEFAULTS)
    everyone = Sample(ill, risk)
    development = everyone.only(~held_out)
    marker = scores.develop(name, development, asked, DEFAULTS)
    marker["auc"] = marker["guarded_auc"] = curves.cross_validated_auc(development, DEFAULTS)
    # Validation data get the cutoff as it is printed, which here takes four digits.
    printed = math.floor(scores.chosen_cutoff(development, asked, DEFAULTS) * 1e4) / 1e4
    marker["validation"] = scores.apply(name, everyone.only(held_out), printed, asked, DEFAULTS)
    terms = dict(zip(["age", "egfr", "smoker: Yes"], coefficients[1:], strict=True))
    fit = {
        "rows": int(fitted.sum()),
        "folds": risks.FOLDS,
        "intercept": coefficients[0],
        "coefficients": terms,
        "odds_ratios": {term: transformed(slope, math.exp) for term, slope in terms.items()},
        "odds_ratios_per_step": {
            term: {"step": 10, **transformed(terms[term], lambda slope: math.exp(10 * slope))}
            for term in ("age", "egfr")
        },
        "cross_validated_auc": marker["auc"],
        "apparent_auc": curves.auc(Sample(ill[fitted], apparent[fitted]), DEFAULTS),
    }
    return {"markers": [marker], "model": fit, "models": [fit], "apparent_risks": apparent}


def validation():
    first, second, partial = read("clinic.csv"), read("second.csv"), ("sensitivity", 0.7)
    asked = {"egfr": Asked(zones=(60, 85), partial=partial), "age": Asked(65, partial=partial)}
    samples, markers = {name: clinic_score(first, name) for name in asked}, []
    for name, sample in samples.items():
        cutoff = scores.chosen_cutoff(sample, asked[name], DEFAULTS)
        applied = scores.apply(name, clinic_score(second, name), cutoff, asked[name], DEFAULTS)
        markers.append(
            scores.develop(name, sample, asked[name], DEFAULTS) | {"validation": applied}
        )
    validated = [marker["validation"] for marker in markers]
    return {
        "markers": markers,
        "comparisons": comparing.with_holm([_paired(*markers, partial=partial)]),
        "validation_comparisons": comparing.with_holm([_paired(*validated, partial=partial)]),
    }


def classes():
    table = read("infections.csv")
    causes = table.cause.to_numpy(dtype=str)
    columns = {n: table[f"p_{n}"].to_numpy(dtype=float) for n in ("viral", "bacterial", "fungal")}
    samples = {name: Sample(causes == name, values) for name, values in columns.items()}
    areas = overall(causes, columns, DEFAULTS)
    each = [
        {
            "name": name,
            "sample": sample,
            "rows": sample.positives,
            "positives": sample.positives,
            "negatives": sample.negatives,
            "auc": curves.auc(sample, DEFAULTS),
            "average_precision": curves.average_precision(sample, DEFAULTS),
            "baseline": sample.ill.mean(),
            **one_class(areas["confusion"], columns, index, DEFAULTS),
        }
        for index, (name, sample) in enumerate(samples.items())
    ]
    ranked = sorted((one["auc"] for one in each), key=lambda auc: auc["value"])
    areas |= {"lowest_auc": ranked[0], "highest_auc": ranked[-1], "baseline": 1 / len(each)}
    marker = scores.develop("p_bacterial", samples["bacterial"], Asked(is_risk=True), DEFAULTS)
    return {
        "markers": [marker],
        "multiclass": {"classes": each, "excluded": 0, **areas},
        "people": len(causes),
    }


def rare():
    table, settings, markers = read("screening.csv"), Settings(level=0.99), []
    for name, asked in {"stenosis": Asked(47), "plaque": Asked()}.items():
        values = table[name].str.removesuffix("%").to_numpy(dtype=float)
        sample = Sample(table.stroke.to_numpy() == "yes", values)
        marker = scores.develop(name, sample, asked, settings)
        markers.append(marker | _subgroups(marker, table.ward, asked, settings))
    pairs = comparing.with_holm([_paired(*markers, settings)])
    return {
        "settings": asdict(settings),
        "markers": markers,
        "comparisons": pairs,
        "comparisons_by_group": [subgroups.scores_within(*markers, table.ward, settings)],
    }


ANALYSES = {
    work.__name__: work for work in (risk, several, counts, model, validation, classes, rare)
}


@cache
def expected(name):
    return {"settings": asdict(DEFAULTS), "comparisons": []} | ANALYSES[name]()
