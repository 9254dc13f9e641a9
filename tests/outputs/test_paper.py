"""The text of a paper: Results keep the promises of Methods, and say no more than was found."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import roc_app
from roc_app.features import imputation, preparation, rows, validation
from roc_app.output.paper import Paper
from tests.outputs.papers import PAPERS, findings_from, findings_of_paper

each_paper = pytest.mark.parametrize("name", PAPERS)
# Their Methods describe the data, and promise no estimate.
OF_THE_DATA = (preparation.FEATURE, rows.FEATURE, imputation.FEATURE, validation.FEATURE)
# What Methods say, and what Results then say. Neither comes without the other.
PROMISES = {
    "average precision": "average precision",
    "calibration intercept": "calibration intercept",
    "Brier": "Brier",
    "[Nn]et benefit": "net benefit",
    "[Ll]ikelihood ratios": "likelihood ratio|ranged from",
    "cutoff’s CI": "CI of the cutoff",
    "0.632|pick was repeated": "orrected for optimism",
    "partial AUC": "partial AUC",
    "interpolated for": r"at \d+% (specificity|sensitivity)",
    "Gini": "Gini",
    "Lift": "lift",
    "zones": "zone",
    "Harrell": "Harrell",
    "logistic regression": "odds ratio",
    "non-inferiority": "Non-inferiority",
    "all were equal": "all the AUCs are equal",
    "at the scores’ cutoffs": "At their cutoffs",
    "Welch": "interaction|varied between subgroups",
    "fall short": "target of .*(subgroup|patients)",
}
UNNATURAL = r"\w = (Yes|No|present|malignant)|and \d+ more|three or more|\bnan\b|None|  |\.\.| \."


@cache
def paper_of(name):
    return Paper(findings_of_paper(name))


def first_page(findings):
    said = (part for _, result in findings.leading.results() for part in result.first_page(0))
    return " ".join(said)


def results(findings):
    return " ".join(Paper(findings).results)


@each_paper
def test_each_feature_with_methods_has_results(name):
    findings, printed = findings_of_paper(name), " ".join(paper_of(name).results).lower()
    for feature, described in findings.results_once():
        if feature in OF_THE_DATA or not described.methods(lambda _: "[1]"):
            continue
        said = []
        for result in filter(None, (side.result(feature) for side in findings.each_sample)):
            said += [*result.opening(), *result.paragraphs(), *result.summary()]
            said += (
                s for i in range(len(findings.analysis.markers)) for s in result.score_sentences(i)
            )
        endings = (text[-30:].lower() for text in said if text)
        assert any(ending in printed for ending in endings), feature.result


@each_paper
def test_methods_and_results_name_the_same_analyses(name):
    methods, found = " ".join(paper_of(name).methods), " ".join(paper_of(name).results)
    for promise, finding in PROMISES.items():
        assert bool(re.search(promise, methods)) == bool(re.search(finding, found)), promise


@each_paper
def test_the_sentences_are_whole_and_natural(name):
    paper = paper_of(name)
    for paragraph in [*paper.methods, *paper.results, first_page(findings_of_paper(name))]:
        assert not re.search(UNNATURAL, paragraph), paragraph
        assert not re.search(r"(^|\. )[a-z“]", paragraph), paragraph
        assert paragraph.endswith(".")
    said = re.split(r"(?<=\.) ", " ".join(paper.methods))
    assert len(said) == len(set(said))


def test_ten_scores_in_many_subgroups_are_summed_up():
    findings = findings_of_paper("ten")
    assert len(results(findings).split()) < 600
    table = pd.read_csv(PAPERS["ten"][0][0])
    ill, aucs = table.diagnosis == "malignant", {}
    for name in findings.analysis.score_names:
        wins = stats.mannwhitneyu(table[name][ill], table[name][~ill]).statistic
        aucs[name] = wins / ill.sum() / (~ill).sum()
    worst, best = min(aucs, key=aucs.get), max(aucs, key=aucs.get)
    span = (
        rf"AUC ranged from {aucs[worst]:.3f} \S+ [^)]+\) for {worst} to {aucs[best]:.3f} .* {best}"
    )
    assert re.search(span, results(findings))
    assert re.search(span, first_page(findings))


def test_the_readers_auc_is_given_once():
    assert " ".join(paper_of("readers").results).count("0.906") == 1


def test_the_first_page_leads_with_the_subgroups_own_cutoffs():
    page = first_page(findings_of_paper("own cutoffs"))
    assert "age ≥ 56 in the female subgroup and ≥ 57 in the male subgroup" in page
    assert "PAD when" not in page


def test_the_larger_model_comes_first_in_every_table():
    labels = [str(row[0]) for table in findings_of_paper("models").tables() for row in table.rows]
    assert "Full − Base" in labels
    assert not any("Base − Full" in label for label in labels)


def synthetic(tmp_path, choices, people=4000, inflation=1.0, shift=0.0):
    """True risks are `inflation` times the stated. At site B, cases' markers are `shift` lower."""
    random = np.random.default_rng(5)
    risk = random.uniform(0.02, 0.6, people).round(3)
    ill = random.random(people) < inflation * risk
    site = np.where(np.arange(people) % 4, "North", "South")
    marker = (random.normal(size=people) + ill * (2 - shift * (site == "South"))).round(2)
    table = pd.DataFrame({"PAD": np.where(ill, "Yes", "No"), "risk": risk, "marker": marker})
    table["site"] = site
    table.to_csv(tmp_path / "study.csv", index=False)
    options = f"--outcome PAD --positive Yes {choices} --resampling never"
    return table.assign(ill=ill), findings_from(tmp_path / "study.csv", options)


@pytest.mark.parametrize(
    ("inflation", "people", "verdict"),
    [
        (1.23, 4000, "underestimated the risk"),
        (0.7, 4000, "overestimated the risk"),
        (1.05, 100, "were not clearly too high or too low"),
    ],
)
def test_calibration_is_said_in_words(tmp_path, inflation, people, verdict):
    table, findings = synthetic(tmp_path, "--score risk", people, inflation)
    ratio = table.ill.sum() / table.risk.sum()
    for text in (results(findings), first_page(findings)):
        assert f"{verdict} on average: the observed/expected ratio was {ratio:.3f} " in text
        assert re.search("calibration intercept .* calibration slope .* net benefit", text)


def test_no_verdict_is_given_where_the_ratio_and_the_intercept_disagree():
    random = np.random.default_rng(8)
    logit = random.normal(-2, 1, 900)
    ill = random.random(900) < 1 / (1 + np.exp(-logit - 0.35))
    table = pd.DataFrame({"ill": ill, "risk": np.round(1 / (1 + np.exp(-logit)), 3)})
    text = roc_app.analyze(table, outcome="ill", score="risk", resampling="never").paper()
    assert "For risk, the observed/expected ratio was 1.149 (95% CI 0.996 to" in text
    assert "intercept was 0.191 (95% CI 0.008 to" in text
    assert "on average" not in text


@pytest.mark.parametrize("where", ["--group site", "--validate-rows site=South"])
@pytest.mark.parametrize("shift", [0.8, 0.1, -0.8])
def test_a_missed_target_is_said_where_the_interval_shows_it(tmp_path, where, shift):
    table, findings = synthetic(
        tmp_path, f"--score marker --rule sensitivity=0.9 {where}", shift=shift
    )
    found = table.marker[table.ill & (table.site == "South")] >= findings.analysis.cutoffs[0].value
    high = stats.binomtest(found.sum(), len(found)).proportion_ci(method="wilson").high
    number = rf"the target of 90%[^.]*: it was {100 * found.mean():.1f}% .* to {100 * high:.1f}\)"
    assert (high < 0.9) == (shift == 0.8)
    for text in (results(findings), first_page(findings)):
        assert bool(re.search(f"fell short of {number}", text)) == (high < 0.9)
        assert bool(re.search(number, text)) == (found.mean() < 0.9)


@pytest.mark.parametrize(("positive", "said"), [("Yes", "had PAD"), ("No", "did not have PAD")])
def test_the_count_is_of_the_positive_class(tmp_path, positive, said):
    table, _ = synthetic(tmp_path, "--score marker", people=200)
    options = f"--outcome PAD --positive {positive} --score marker --resampling never"
    count = (positive == table.PAD).sum()
    assert f"of whom {count} ({count / 2:.1f}%) {said}." in results(
        findings_from(tmp_path / "study.csv", options)
    )


def test_the_counts_of_tests_in_a_summary_are_those_of_the_pairs():
    findings = findings_of_paper("ten")
    (pairs,) = (r.data()["comparisons"] for _, r in findings.results() if "overall" in r.data())
    differing = sum(pair["p_holm"] < 0.05 for pair in pairs)
    assert f"differed in {differing} of the 45 pairs" in results(findings)
