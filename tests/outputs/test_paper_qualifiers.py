"""A report says which people and which kind of estimate a number is of."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from roc_app.core import wording
from roc_app.output.paper import Paper
from tests.outputs.papers import CLINIC, READERS, findings_from, findings_of_paper

SCORES = [f"m{number}" for number in range(6)]


def results(findings):
    return " ".join(Paper(findings).results)


def titled(findings, start):
    return next(table for table in findings.tables() if table.title.startswith(start))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Synthetic. With diabetes, the first two scores lose their signal and the last one rises."""
    random = np.random.default_rng(3)
    ill, diabetes = random.random((2, 600)) < 0.4
    table = pd.DataFrame({"PAD": np.where(ill, "Yes", "No")})
    table["diabetes"] = np.where(diabetes, "Yes", "No")
    for number, name in enumerate(SCORES):
        signal = (1 + number / 5) * ill * ~(diabetes & (number < 2))
        table[name] = (random.normal(size=600) + signal + diabetes * (number == 5)).round(2)
    table.loc[:9, "m1"] = np.nan
    table.loc[5:24, "m2"] = np.nan
    path = tmp_path_factory.mktemp("study") / "study.csv"
    table.to_csv(path, index=False)
    return table, path


def analyzed(path, scores):
    named = " ".join(f"--score {name}" for name in scores)
    return findings_from(path, f"--outcome PAD --positive Yes {named} --group diabetes --cutoff 1")


def auc_and_variance(positives, negatives):
    wins = (np.sign(np.subtract.outer(positives, negatives)) + 1) / 2
    return wins.mean(), sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))


def test_the_counts_and_ranges_over_many_scores(study):
    table, path = study
    said = results(analyzed(path, SCORES))
    aucs, p_values = {}, {"auc": [], "Sensitivity": [], "Specificity": []}
    for name in SCORES:
        known = table.dropna(subset=name)
        areas, cells = [], {"Sensitivity": [], "Specificity": []}
        for level, word in (("Yes", "with"), ("No", "without")):
            part = known[known.diabetes == level]
            ill, well = (part[name][side == part.PAD].to_numpy() for side in ("Yes", "No"))
            areas.append(auc_and_variance(ill, well))
            aucs[f"for {name} in people {word} diabetes"] = areas[-1][0]
            for measure, values in (("Sensitivity", ill), ("Specificity", well)):
                cells[measure].append([(values >= 1).sum(), (values < 1).sum()])
        (first, second), variances = zip(*areas, strict=True)
        p_values["auc"].append(2 * stats.norm.sf(abs(first - second) / sum(variances) ** 0.5))
        for measure, counts in cells.items():
            p_values[measure].append(stats.fisher_exact(counts).pvalue)
    for measure, found in p_values.items():
        rejected = sum(p < 0.05 for p in found)
        assert 0 < rejected < len(SCORES)
        subject = "it" if measure == "auc" else measure
        assert f"{subject} differed between subgroups for {rejected} of the 6 scores" in said
    low, high = min(aucs, key=aucs.get), max(aucs, key=aucs.get)
    span = rf"ranged from {aucs[low]:.3f} \([^)]+\) {low} to {aucs[high]:.3f} \([^)]+\) {high}"
    assert re.search(span, said)


def test_comparisons_say_whom_they_are_of_where_scores_are_missing(study):
    table, path = study
    said = results(analyzed(path, SCORES[:3]))
    assert f"Among the {len(table.dropna())} people who had every score, the test that" in said
    assert "Among those with both scores, the AUC of m0 minus that of m1 was" in said
    assert "For m2, after 20 rows were left out, results were available for 580 people" in said


def test_subgroups_with_and_without_a_condition_are_named_so(study):
    main, medians = analyzed(study[1], SCORES[:1]).leading_tables()
    for table in (main, medians):
        assert {"With diabetes", "Without diabetes"} < set(table.block_headings.values())


@pytest.mark.parametrize(("cutoff", "is_chosen"), [("", True), ("--cutoff 3", False)])
def test_the_readers_rates_say_when_they_are_apparent(cutoff, is_chosen):
    file, outcome = READERS
    options = f"{outcome} --score rating --modality reading --replicates 100 {cutoff}"
    findings = findings_from(file, options)
    said = results(findings)
    assert said.count("with no correction for optimism, a mean sensitivity") == 2 * is_chosen
    assert ("which it favours" in said) == is_chosen
    notes = " ".join(titled(findings, "Average reader").notes)
    assert ("not corrected for optimism" in notes) == is_chosen
    assert wording.title(findings.analysis).startswith("Accuracy of the readers for")


def test_a_yes_no_test_has_no_cutoff_in_its_titles():
    file, outcome = CLINIC
    findings = findings_from(file, f"{outcome} --score scan --group site --replicates 100")
    assert titled(findings, "Measures").title == "Measures for scan"
    assert not [table.title for table in findings.tables() if " = " in table.title]


def test_a_subgroups_rate_against_the_target_is_called_apparent():
    said = results(findings_of_paper("target"))
    assert re.search(r"[Aa]pparent sensitivity (fell short of|was under|reached) the target", said)


def test_the_first_page_counts_the_rows_of_the_steps_and_then_those_with_gaps(study):
    table, path = study
    findings = findings_from(path, "--outcome PAD --positive Yes --score m2 --where 'm0 >= 0'")
    kept = table[table.m0 >= 0]
    assert findings.first_page(0)[0].startswith(
        f"In preparing the data, {len(table) - len(kept)} of the file’s rows were left out. "
        f"After {kept.m2.isna().sum()} more rows were left out, results were available for "
        f"{kept.m2.count()} people"
    )
