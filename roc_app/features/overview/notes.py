"""The footnotes that say what the main table's figures are."""

from collections.abc import Sequence

from roc_app.core import wording
from roc_app.core.findings import Findings
from roc_app.core.formats import cutoff_in_words, left_to_right
from roc_app.data.words import in_a_row, upper_first
from roc_app.features.comparison import REFERENCE
from roc_app.features.folds import has_folds
from roc_app.features.follow_up import has_several_horizons
from roc_app.features.overview.blocks import Block
from roc_app.features.overview.lines import CORRECTED, CORRECTED_FOR_PICK
from roc_app.features.overview.p_values import tests_by_row
from roc_app.features.readers.words import what_is_random
from roc_app.features.subgroups.groups import OfSubgroups
from roc_app.features.table_choices import COLUMNS
from roc_app.stats.measures import MEASURES


def on_figures(
    findings: Findings, blocks: Sequence[Block], columns: Sequence[str], *, is_yes_no: bool
) -> list[str]:
    """`findings` are of the development data."""
    analysis = findings.analysis
    notes = [
        _who(findings, has_sizes="n" in columns),
        wording.which_data(analysis.leading),
        wording.interval_note(analysis.cohort, analysis.spec.settings),
        _design(findings),
        _positive_results(findings) if is_yes_no else _cutoffs(findings),
        _counts(blocks) if "counts" in columns else "",
    ]
    assumed = [key for key in columns if _follows_prevalence(key)]
    if assumed:
        names = in_a_row([findings.terms.say(COLUMNS[key]) for key in assumed])
        notes.append(
            wording.assuming_prevalence(f"The figures for {names}", analysis.spec.settings)
        )
    if "p" in columns:
        notes += _tests(findings, blocks, is_yes_no=is_yes_no)
    return notes


def _follows_prevalence(key: str) -> bool:
    return MEASURES[key].follows_prevalence if key in MEASURES else key == "average_precision"


def _who(findings: Findings, *, has_sizes: bool) -> str:
    cohort = findings.analysis.cohort
    names = wording.class_names(cohort)
    sentences = [wording.class_definition(cohort)] if names.is_coded or not has_sizes else []
    if has_sizes:
        has_horizons = has_several_horizons(findings.analysis.spec)
        likewise = ", and likewise at the other times" if has_horizons else ""
        sentences.append(f"n: {names.positives} / {names.negatives}{likewise}.")
        if cohort.timing:
            sentences.append("Those censored earlier are in neither.")
    return " ".join(sentences)


def _design(findings: Findings) -> str:
    analysis = findings.analysis
    if analysis.cohort.timing:
        return "Estimates are weighted for censoring."
    if column := analysis.spec.design.sampling_weight:
        return f"Estimates are weighted by {analysis.shown(column)}, and n is not."
    if analysis.spec.design.reader:
        return "A single reader’s intervals are for that reader alone."
    return ""


def _positive_results(findings: Findings) -> str:
    analysis = findings.analysis
    pairs = zip(analysis.markers, analysis.cutoffs, strict=True)
    results = (
        f"“{cutoff_in_words(marker, cutoff.value)}” for {left_to_right(marker.name_in(''))}"
        for marker, cutoff in pairs
    )
    return f"A positive result: {'; '.join(results)}."


def _cutoffs(findings: Findings) -> str:
    analysis = findings.analysis
    by_origin: dict[str, list[str]] = {}
    for index, name in enumerate(analysis.score_names):
        if not analysis.has_no_cutoff(index):
            by_origin.setdefault(wording.origin(analysis, index, findings.terms), []).append(name)
    is_one_origin = list(by_origin.values()) == [analysis.score_names]
    sentences = [
        f"Cutoff{'' if is_one_origin else f' of {in_a_row(names)}'}: {origin}."
        for origin, names in by_origin.items()
    ]
    if len(analysis.cohort.modalities) > 1:
        sentences.append(f"It is that of {analysis.cohort.modality}, applied to every modality.")
    subgroups = OfSubgroups(findings)
    if subgroups.applies() and any(map(analysis.follows_rule_in_each_subgroup, subgroups.indexes)):
        sentences.append("The rule was applied again within each subgroup.")
    if any(score.group_cutoffs for score in analysis.spec.scores):
        sentences.append("Some subgroups were given cutoffs of their own.")
    return " ".join(sentences)


def _counts(blocks: Sequence[Block]) -> str:
    lines = [line for block in blocks for line in block.lines]
    is_weighted = any(line.cutoff.curve.is_weighted for line in lines)
    what = "weighted totals" if is_weighted else "counts"
    note = f"TP, FP, FN, TN: {what} of true and false positives, and false and true negatives"
    if any({CORRECTED, CORRECTED_FOR_PICK} & set(line.remarks) for line in lines):
        note += ", before any correction"
    if any(line.marker and line.marker.result.panel for line in lines):
        note += "; a mean over readers has those of all readings"
    return f"{note}."


def _tests(findings: Findings, blocks: Sequence[Block], *, is_yes_no: bool) -> list[str]:
    first = blocks[0]
    assert first.reference is not None
    reference = first.lines[first.reference].name
    test = _test_name(findings, first, is_yes_no=is_yes_no)
    if is_yes_no:
        note = f"p: {findings.terms.both_rates} against those of {reference}, by {test}"
        return [f"{note}, not adjusted for several comparisons."]
    auc = "apparent AUC" if findings.analysis.picked else "AUC"
    note = f"p: the {auc} against that of {reference}, by {test}"
    if any(sum(pair.p_holm is not None for pair in block.auc_tests) > 1 for block in blocks):
        has_reference = findings.analysis.spec.get(REFERENCE) is not None
        note += ", with Holm’s adjustment for "
        note += "the comparisons with it" if has_reference else "all pairs"
        note += " within each block" if len(blocks) > 1 else ""
    elif sum(block.reference is not None for block in blocks) > 1:
        note += ", not adjusted for the number of blocks"
    reasons = dict.fromkeys(
        pair.difference.reason
        for block in blocks
        for pair in tests_by_row(block).values()
        if pair.p_holm is None and pair.difference.reason
    )
    return [f"{note}.", *(f"{upper_first(reason)}." for reason in reasons)]


def _test_name(findings: Findings, first: Block, *, is_yes_no: bool) -> str:
    analysis = findings.analysis
    if (marker := first.lines[0].marker) and (panel := marker.result.panel):
        return f"the Obuchowski-Rockette-Hillis test with {what_is_random(len(panel.readers))}"
    test = "a paired test"
    if analysis.cohort.design.independent and is_yes_no:
        test = "McNemar’s exact test"
    elif analysis.cohort.design.independent and not has_folds(analysis):
        test = "DeLong’s paired test"
    if any(marker.result.excluded for marker in analysis.all_markers):
        test += " in those with both results"
    return test
