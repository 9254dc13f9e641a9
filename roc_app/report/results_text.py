"""The results paragraphs of a report."""

from dataclasses import replace

from roc_app.analysis import formats, wording
from roc_app.analysis.comparison_sheets import overall_in_words
from roc_app.analysis.findings import ON_REQUEST, Findings
from roc_app.analysis.formats import percent
from roc_app.data.words import count_of
from roc_app.report.methods import Methods
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.optimism import Corrected
from roc_app.stats.paired import Comparison


def text_for_a_paper(findings: Findings) -> str:
    methods = Methods(findings)
    parts = ["Methods", *methods.paragraphs, "Results", *results(findings), "References"]
    return "\n\n".join([*parts, "\n".join(methods.references)])


def in_text(estimate: Estimate, findings: Findings, form: formats.Format = formats.fixed) -> str:
    if estimate.low is None:
        return formats.with_interval(
            replace(estimate, reason="") if estimate.reason == ON_REQUEST else estimate, form
        )
    return (
        f"{formats.value_of(estimate, form)} ({wording.interval_name(findings.settings)} "
        f"{formats.interval_of(estimate, form)})"
    )


def results(findings: Findings) -> list[str]:
    paragraphs = []
    for side in findings.each_sample:
        paragraphs += [_of_score(side, index) for index in range(len(side.analysis.markers))]
        paragraphs.append(_comparisons(side))
    return list(filter(None, paragraphs))


def _of_score(findings: Findings, index: int) -> str:
    analysis = findings.analysis
    marker, cutoff = analysis.markers[index], analysis.cutoffs[index]
    curve = marker.curve

    def rates(source: Cutoff | Corrected) -> str:
        sensitivity = in_text(source.sensitivity, findings, percent)
        specificity = in_text(source.specificity, findings, percent)
        return f"sensitivity was {sensitivity} and specificity {specificity}"

    opening = f"In the {analysis.data_name} data, the" if analysis.data_name else "The"
    lost = f", with {count_of(marker.lost, 'more row')} left out" if marker.lost else ""
    areas = f"The AUC was {in_text(marker.result.auc, findings)}"
    if (precision := findings.average_precision(marker)).value is not None:
        areas += f" and the average precision {in_text(precision, findings)}"
    ppv, npv = (in_text(cutoff.estimate(key), findings, percent) for key in ("ppv", "npv"))
    sentences = [
        f"{opening} score {marker.name} was available for {curve.positives + curve.negatives:,} "
        f"people, of whom {curve.positives:,} ({percent(curve.prevalence)}) had "
        f"{wording.positive_class(marker.cohort)}{lost}.",
        f"{areas}.",
        "" if analysis.on_validation else wording.unmet_target(analysis, index),
        f"At {wording.condition(marker, cutoff.value)}, {rates(cutoff)}; the PPV was {ppv} and "
        f"the NPV {npv}.",
        wording.what_if(marker),
    ]
    if corrected := findings.corrected(index):
        sentences.append(f"Corrected for optimism, {rates(corrected)}.")
    return " ".join(filter(None, sentences))


def _comparisons(findings: Findings) -> str:
    analysis, pairs = findings.analysis, findings.pairs() or []
    if len(pairs) > 4:
        table = f"Comparison of AUCs{wording.in_data(analysis)}"
        overall = overall_in_words(findings.overall())
        return f"{overall} The table “{table}” compares each pair."
    return " ".join(_pair(findings, pair, len(pairs) > 1) for pair in pairs)


def _pair(findings: Findings, pair: Comparison, is_adjusted: bool) -> str:
    analysis = findings.analysis
    a, b = analysis.markers[pair.a], analysis.markers[pair.b]
    difference = in_text(pair.difference, findings)
    if pair.p_holm is not None:
        difference += f", {formats.p_phrase(pair.p_holm)}"
        difference += " (Holm-adjusted)" if is_adjusted else ""
    has_everyone = all(m.curve.positives + m.curve.negatives == pair.rows for m in (a, b))
    where = wording.in_data(analysis)
    if has_everyone or pair.auc_a is None or pair.auc_b is None:
        subject = f"The AUC of {a.name} minus that of {b.name}"
        return f"{subject}{where}{',' if where else ''} was {difference}."
    return (
        f"Among the {pair.rows:,} people who had both scores{where}, the AUC of {a.name} was "
        f"{formats.fixed(pair.auc_a)} and that of {b.name} {formats.fixed(pair.auc_b)}, a "
        f"difference of {difference}."
    )
