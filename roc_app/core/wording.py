"""Phrases that several features use, in the user's own column and level names."""

from collections.abc import Iterable
from dataclasses import replace

from roc_app.core import formats
from roc_app.core.analysis import Analysis
from roc_app.core.class_names import ClassNames, name_classes
from roc_app.core.cohort import CASE, NEGATIVE, NEITHER, POSITIVE, Cohort
from roc_app.core.formats import left_to_right, percent, short_percent
from roc_app.core.identifiers import spaced
from roc_app.core.marker import Marker
from roc_app.core.spec import Fixed, Holdout, RandomHoldout
from roc_app.core.steps.naming.row_noun import plural_of
from roc_app.data.origin import Origin
from roc_app.data.words import ROW, Noun, count_of, in_a_row, quoted, upper_first
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings
from roc_app.stats.terms import Terms

CLUSTER = Noun("cluster", "clusters")
# A sentence speaks of up to this many scores or subgroups one by one, and sums up any more.
MOST_NAMED = 4
CELL_NAMES = {
    "tp": "True positives",
    "fp": "False positives",
    "fn": "False negatives",
    "tn": "True negatives",
}


def class_names(cohort: Cohort) -> ClassNames:
    """Such as `.positive`, "PAD", and `.positives`, "patients with PAD"."""
    return name_classes(cohort, counted_noun(cohort).many)


def counted_noun(cohort: Cohort) -> Noun:
    """What a class is made of. A case that several readers read counts once."""
    return CASE if cohort.is_of_readings else cohort.person_noun


def class_definition(cohort: Cohort) -> str:
    """A sentence that says who is positive. Bare codes need it once, wherever they stand alone."""
    names, many = class_names(cohort), counted_noun(cohort).many
    if cohort.timing:
        return f"The outcome was {left_to_right(cohort.positive_name)}."
    if names.condition:
        return f"{capital(names.positives)} were counted as positive."
    return (
        f"{capital(many)} were counted as positive if {left_to_right(cohort.outcome)} was recorded "
        f"as “{cohort.positive_name}”, and as negative if it was “{cohort.negative_name}”."
    )


def title(analysis: Analysis) -> str:
    """Such as "Accuracy of CA125, HE4 and age for ovarian cancer"."""
    # A score's name would be that of one modality.
    tested = "the readers" if analysis.cohort.modality else scores_in_a_row(analysis)
    return f"Accuracy of {tested} for {class_names(analysis.cohort).aim}"


def scores_in_a_row(analysis: Analysis) -> str:
    """Their names, or their number where they are many."""
    names = [left_to_right(name) for name in analysis.score_names]
    return in_a_row(names) if len(names) <= MOST_NAMED else f"{len(names)} scores"


def capital(text: str) -> str:
    """To start a sentence or a label. A name such as "eGFR" or "p53" keeps its spelling."""
    first_word = text.partition(" ")[0].replace("-", "").rstrip(",:")
    return upper_first(text) if first_word.isalpha() and first_word.islower() else text


def positive_class(cohort: Cohort) -> str:
    """A label that can stand alone: "PAD", "malignant", or for a bare code "TYPE “0”"."""
    names = class_names(cohort)
    return _code(cohort, cohort.positive_name) if names.is_coded else names.positive


def negative_class(cohort: Cohort) -> str:
    names = class_names(cohort)
    if cohort.timing:
        return left_to_right(cohort.negative_name)
    return _code(cohort, cohort.negative_name) if names.is_coded else names.negative


def _code(cohort: Cohort, level: str) -> str:
    return f"{left_to_right(cohort.outcome)} “{left_to_right(level)}”"


def called_positive(cohort: Cohort) -> str:
    """Starts a rule, such as "PAD when risk ≥ 0.07"."""
    return f"{capital(class_names(cohort).positive)} when"


def condition(marker: Marker, value: float | None) -> str:
    name = left_to_right(marker.name)
    if value is None:
        return f"{name}: {formats.NOBODY}"
    return f"{name} {formats.signed_cutoff(marker, value)}"


def at_cutoff(marker: Marker, value: float | None) -> str:
    """Such as "at risk ≥ 0.07". A yes/no test has no cutoff to name, so it is "for scan"."""
    if value is not None and formats.is_one_word(marker, value):
        return f"for {left_to_right(marker.name)}"
    return f"at {condition(marker, value)}"


def range_in_words(marker: Marker, laxest: float | None, beyond: float | None) -> str:
    """The scores that the cutoff `laxest` flags and `beyond` does not. None sets no limit."""
    inside, outside = ("≤", ">") if marker.curve.lower else ("≥", "<")
    return " and ".join(
        f"{sign} {formats.cutoff_in_words(marker, edge)}"
        for sign, edge in ((inside, laxest), (outside, beyond))
        if edge is not None
    )


def rule_in_words(marker: Marker, value: float | None, opening: str = "") -> str:
    """A title, such as "PAD when risk ≥ 0.07". Another `opening` can make it a sentence."""
    opening = opening or called_positive(marker.cohort)
    if value is None:
        noun = marker.cohort.table.row_noun
        nobody = f"No {noun.one}" if noun else "Nobody"
        return f"{nobody} is classed as positive"
    if formats.is_one_word(marker, value):
        name, word = left_to_right(marker.name), formats.cutoff_in_words(marker, value)
        return f"{opening} {name} is “{word}”"
    return f"{opening} {condition(marker, value)}"


def class_counts(marker: Marker) -> str:
    cohort = marker.cohort
    positives, negatives = marker.case_counts
    noun = CASE if marker.result.panel else cohort.row_noun

    def size(rows: int) -> str:
        # Among clusters, a bare n would pass for a number of patients.
        return f"n = {noun.counted(rows)}" if cohort.cluster_column else f"n = {rows:,}"

    text = (
        f"Positive: {positive_class(cohort)} ({size(positives)}); "
        f"negative: {negative_class(cohort)} ({size(negatives)})"
    )
    if panel := marker.result.panel:
        text += f"; {count_of(len(panel.readers), 'reader')}"
    if others := in_neither_class(marker):
        text += f"; follow-up ended earlier ({size(others)})"
    if cohort.design.clusters is not None:
        text += f"; {rows_in_clusters(marker)} in all"
    return text


def cluster_noun(cohort: Cohort) -> Noun:
    """A column such as "patient_id" says what a cluster is."""
    word = spaced(cohort.cluster_column or "").removesuffix("id").partition(" ")[0]
    noun = Noun(word, plural_of(word))
    # Where the user calls a row a patient too, "40 patients of 20 patients" would puzzle.
    return noun if noun.is_human and noun != cohort.row_noun else CLUSTER


def cluster_link(cohort: Cohort) -> str:
    """Eyes are "of" patients, and pupils "in" clusters."""
    return "in" if cluster_noun(cohort) == CLUSTER else "of"


def rows_in_clusters(marker: Marker) -> str:
    cohort = marker.cohort
    clusters = cluster_noun(cohort).counted(marker.unit_counts.units)
    return f"{cohort.row_noun.counted(marker.used)} {cluster_link(cohort)} {clusters}"


def rows_used(marker: Marker) -> str:
    cohort = marker.cohort
    if cohort.design.clusters is not None:
        return f"{rows_in_clusters(marker)} used"
    used = f"{cohort.row_noun.counted(marker.used)} used"
    return f"{cohort.modality}: {used}" if cohort.modality else used


def in_neither_class(marker: Marker) -> int:
    """The rows with a score whose follow-up ended too soon. They only inform the weights."""
    return 0 if marker.cohort.design.counted is None else marker.used - sum(marker.curve.sizes)


def weighted(marker: Marker, name: str) -> str:
    """The name of some totals, which says so where they are sums of weights."""
    return f"{name} (weighted)" if marker.curve.is_weighted else name


def observed_cells(cutoff: Cutoff) -> str:
    """A note for a 2x2 table, where that holds sums of weights."""
    if not cutoff.curve.is_weighted:
        return ""
    cells = ", ".join(f"{cell.upper()} {getattr(cutoff.observed, cell):,}" for cell in CELL_NAMES)
    return f"The four cells are weighted totals. Observed: {cells}."


def rates_in_short(sensitivity: float, specificity: float, terms: Terms) -> str:
    """For a legend, or beside a point."""
    return (
        f"{terms.sensitivity.short} {percent(sensitivity)}, "
        f"{terms.specificity.short} {percent(specificity)}"
    )


def interval_name(settings: Settings) -> str:
    return f"{short_percent(settings.level)} CI"


def brackets_note(settings: Settings) -> str:
    return f"In brackets: {interval_name(settings)}."


def allowance(cohort: Cohort) -> str:
    """A sentence on what the study design does to the intervals. Independent rows need none."""
    return f"Intervals and tests allow for {cohort.allows_for}." if cohort.allows_for else ""


def interval_note(cohort: Cohort, settings: Settings) -> str:
    return f"{brackets_note(settings)} {allowance(cohort)}".strip()


def method_note(cohort: Cohort, for_independent_rows: str) -> str:
    """A note that names a method such as DeLong's, or what stands for it under another design."""
    return for_independent_rows if cohort.design.independent else allowance(cohort)


def in_text(estimate: Estimate, settings: Settings, form: formats.Format = formats.fixed) -> str:
    """An estimate as a paper's sentence gives it."""
    if estimate.status is Status.REFUSED and estimate.value is not None:
        return f"{formats.value_of(estimate, form)} (no CI, as {formats.why_missing(estimate)})"
    if estimate.low is None:
        return formats.with_interval(replace(estimate, status=Status.DONE), form)
    interval = f"{interval_name(settings)} {formats.interval_of(estimate, form)}"
    return f"{formats.value_of(estimate, form)} ({interval})"


def what_if(marker: Marker, terms: Terms) -> str:
    if (prevalence := marker.result.settings.prevalence) is None:
        return ""
    found = weighted(marker, percent(marker.curve.prevalence))
    return (
        f"{terms.predictive_values.capital}, accuracy and all else that depends on it assume a "
        f"prevalence of {short_percent(prevalence)}; the sample’s is {found}."
    )


def assuming_prevalence(subject: str, settings: Settings) -> str:
    if settings.prevalence is None:
        return ""
    return f"{subject} assume a prevalence of {short_percent(settings.prevalence)}."


def in_data(analysis: Analysis) -> str:
    """Ends a title where there are two sets of data."""
    return f", in the {analysis.data_name} data" if analysis.data_name else ""


def if_picked(analysis: Analysis, markers: Iterable[Marker]) -> str:
    """For a table or a caption about these scores, which may be published by itself."""
    names = [marker.name for marker in markers if analysis.is_picked(marker)]
    if not names:
        return ""
    where = "the development data" if analysis.data_name else "these data"
    return (
        f"Picked from a ranking: {quoted(names)}. Results in {where} are apparent, and so "
        "optimistic, unless they are called optimism-corrected."
    )


def data_heading(analysis: Analysis) -> str:
    return f"{analysis.data_name.capitalize()} data" if analysis.data_name else "In these data"


def which_data(analysis: Analysis) -> str:
    """A sentence to stand before figures, where there are two sets of data."""
    if analysis.on_validation:
        return f"Validation data: {validation_source(analysis)}."
    return "Development data." if analysis.data_name else ""


def validation_source(analysis: Analysis) -> str:
    source = analysis.spec.validation
    if isinstance(source, Holdout):
        return f"the {analysis.cohort.row_noun.many} in which {source.column} was “{source.level}”"
    if isinstance(source, RandomHoldout):
        cluster = analysis.spec.design.cluster
        drawn = f"clusters of {cluster}" if cluster else analysis.cohort.person_noun.many
        return f"a random {short_percent(source.share)} of the {drawn} (seed {source.seed})"
    if (table := analysis.second_table) is None:
        return ""
    if table.origin == Origin():
        return "a second data set"
    if len(table.sheets) > 1 or table.options.sheet:
        return f"the sheet “{table.found.sheet}” of the file “{table.name}”"
    return f"the file “{table.name}”"


def origin(analysis: Analysis, index: int, terms: Terms) -> str:
    """How the cutoff came about, in a few words."""
    choice, cutoff = analysis.spec.cutoff_for(index), analysis.in_development.cutoffs[index]
    if analysis.has_no_cutoff(index):
        return "a yes/no test, with no cutoff to choose"
    if isinstance(choice, Fixed):
        picked = " in the development data" if analysis.data_name else ", and thus exploratory"
        return f"picked by hand{picked}" if choice.by_hand else "fixed beforehand"
    data = "the development data" if analysis.data_name else "these data"
    text = f"chosen from {data} for {_goal_in_words(choice, analysis, terms)}"
    if cutoff.target_met is False:
        text += "; target not met"
    if cutoff.optimum and cutoff.optimum.rounded is not None:
        text += ", then rounded"
    return text


def budget_in_words(goal: Goal, cohort: Cohort) -> str:
    if goal.is_count:
        return cohort.person_noun.counted(int(goal.number))
    return f"{short_percent(goal.number)} of {cohort.person_noun.many}"


def _goal_in_words(goal: Goal, analysis: Analysis, terms: Terms) -> str:
    wording = terms.say(goal.rule.wording)
    if goal.budget:
        return wording.format(budget_in_words(goal, analysis.cohort))
    number, settings = float(goal.exact_number), analysis.spec.settings
    text = wording.format(short_percent(number) if goal.rule.reached else f"{number:.4g}")
    return text + (f" by the lower end of its {interval_name(settings)}" if goal.confident else "")


def accounting(marker: Marker) -> list[str]:
    """A line for each reason that rows are left out, with the classes where they are known."""
    rows_by_side: dict[str, dict[int, int]] = {}
    for group in marker.left_out:
        sides = rows_by_side.setdefault(group.in_words, {})
        sides[group.side] = len(group.rows)
    for row in marker.cohort.table.set_aside:
        rows_by_side.setdefault(row.reason, {NEITHER: 0})[NEITHER] += 1
    for reason, removed in marker.cohort.removed:
        rows_by_side.setdefault(reason, {NEITHER: 0})[NEITHER] += removed
    names = {POSITIVE: "positive", NEGATIVE: "negative"}
    # A total, a footnote or one of several visits is a row of the file, and no patient.
    of_rows = {row.reason for row in marker.cohort.table.set_aside}
    of_rows |= marker.cohort.reasons_before_regrouping
    lines = []
    for reason, sides in rows_by_side.items():
        noun = ROW if reason in of_rows else marker.cohort.row_noun
        line = f"{noun.counted(sum(sides.values()))}: {reason}"
        classes = [f"{rows:,} {names[side]}" for side, rows in sides.items() if side in names]
        lines.append(f"{line} ({', '.join(classes)})" if classes else line)
    return lines
