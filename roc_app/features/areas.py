"""The areas under the ROC and precision-recall curves."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from roc_app.core import formats, prose, wording
from roc_app.core.analysis import Analysis
from roc_app.core.feature import Cite, Data, Feature, Result, Tab, as_data
from roc_app.core.findings import Findings
from roc_app.core.formats import elide, left_to_right, percent
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice, Offer
from roc_app.core.picked import leading_auc
from roc_app.core.references import NEWCOMBE_2006
from roc_app.core.spec import Spec
from roc_app.core.tables import Cells, Number, ResultTable, count, number, p_cell, size_cell
from roc_app.core.wording import in_text
from roc_app.data.words import quoted, upper_first
from roc_app.features.folds import has_folds
from roc_app.features.method_names import method_names
from roc_app.features.rows import left_out_in_preparing
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.summaries import bootstrap_average_precision

GUARDED = (
    "The software’s guarded CIs were used, which widen the usual ones so that they keep their "
    "coverage in small samples."
)
AREAS_TAB = Tab("areas", "Areas under the curve")


def areas_table(analysis: Analysis, cells: Callable[[Marker], Cells], *notes: str) -> ResultTable:
    """A column for each score. Other features add their rows to it through this function."""
    columns = [(marker.name, cells(marker)) for marker in analysis.markers]
    return ResultTable.of_columns("Areas", columns, notes, key="areas")


def average_precision(findings: Findings, marker: Marker) -> Estimate:
    plain = marker.result.average_precision
    if plain.value is None:
        return plain
    inputs = (marker.curve, marker.result.settings)
    resampled = findings.resampled([marker], bootstrap_average_precision, *inputs)
    return resampled or findings.without_interval(plain, marker)


def auc_by(findings: Findings, marker: Marker, method: str) -> Estimate | None:
    """With another interval than the one chosen. None until it has arrived."""
    if method == marker.result.settings.auc_interval:
        return marker.result.auc
    return findings.later("AUC", _auc_by, marker.result, method)


def _auc_by(result: Evaluation, method: str) -> Estimate:
    return replace(result, settings=replace(result.settings, auc_interval=method)).auc


def davis_goadrich_area(marker: Marker) -> Estimate:
    reason = "it needs whole counts" if marker.curve.is_weighted else ""
    return Estimate(marker.result.davis_goadrich_area, reason=reason)


class Areas(Result):
    @property
    def auc_name(self) -> str:
        """Where there is also a mean over folds, this AUC must be told apart from it."""
        return "pooled AUC" if has_folds(self.analysis) else "AUC"

    def prepare(self) -> None:
        # Under a study design each takes a pass over the rows, which the window must not wait for.
        for marker in self.analysis.markers:
            _ = marker.curve.sizes, self.findings.status(marker)

    def notices(self) -> list[Notice]:
        found = [] if self.analysis.on_validation else list(self._wrong_way_round())
        if any(marker.result.lacks_negatives for marker in self.analysis.markers):
            text = (
                "There are too few negatives to see the top of the PR curve at this prevalence, "
                "so average precision is not given."
            )
            found.append(Notice(text))
        return found

    def _wrong_way_round(self) -> Iterator[Notice]:
        cohort = self.analysis.cohort
        positive, negative = elide(cohort.positive_name, 20), elide(cohort.negative_name, 20)
        # Flipping the score gives the same AUC, but would swap sensitivity and specificity.
        swap = Offer.of_spec(
            f"Make “{negative}” the positive level",
            partial(replace, positive=cohort.negative_levels, negative=cohort.positive_levels),
            "--positive LEVEL",
        )
        for lower, other in ((False, "lower"), (True, "higher")):
            under = {
                index: marker.name
                for index, marker in enumerate(self.analysis.markers)
                if marker.curve.lower == lower
                and not self.spec.is_model(marker.column.name)
                and (marker.result.auc.value or 0) < 0.5
            }
            if under:
                flip = Offer.of_spec(
                    f"Switch to “{other} is positive”",
                    partial(Spec.flipped, indexes=tuple(under)),
                    "the score without --lower" if lower else "--lower COL",
                )
                yield Notice(
                    f"The AUC of {quoted(under.values())} is under 0.5. Either {other} values "
                    f"mean “{positive}”, or “{negative}” is the condition to be found.",
                    (flip,) if cohort.timing else (flip, swap),
                    scores=tuple(self.spec.scores[index].column for index in under),
                    warning="AUC under 0.5",
                )

    def tables(self) -> list[ResultTable]:
        markers = self.analysis.markers
        names = method_names(self.analysis.cohort, self.settings, self.terms)
        note = f"{wording.interval_note(self.analysis.cohort, self.settings)} "
        note += f"AUC: {names.auc_intervals[self.settings.auc_interval]}."
        if self.findings.will_resample(*markers):
            note += f" Others: {self.settings.replicates:,} {names.resamples}."
        what_if = wording.what_if(markers[0], self.terms)
        return [areas_table(self.analysis, self._cells, note, what_if)]

    def _auc_cells(self, marker: Marker) -> Cells:
        if not any(map(self.analysis.is_picked, self.analysis.markers)):
            return {upper_first(self.auc_name): Number(marker.result.auc)}
        leading = Number(leading_auc(self.findings, marker), undefined=None)
        apparent = Number(marker.result.auc) if self.analysis.is_picked(marker) else ""
        return {"AUC, corrected for the pick": leading, "Apparent AUC": apparent}

    def _cells(self, marker: Marker) -> Cells:
        auc = marker.result.auc
        is_picked = self.analysis.is_picked(marker)
        is_assumed = self.settings.prevalence is not None
        prevalence = "Prevalence" if is_assumed else wording.weighted(marker, "Prevalence")
        cells: Cells = {
            **self._auc_cells(marker),
            "Average precision": Number(average_precision(self.findings, marker)),
            "p, against an AUC of 0.5": "see the ranking" if is_picked else p_cell(auc.p),
            "Standard error of the AUC": number(auc.se, formats.precise),
            "Kolmogorov-Smirnov statistic": number(marker.result.ks),
            prevalence: number(marker.result.prevalence, percent),
            **size_cell(*marker.curve.sizes),
        }
        if marker.cohort.design.counted is not None:
            cells["Follow-up ended earlier"] = count(wording.in_neither_class(marker))
        return cells | {"Positive when": marker.direction}

    def details(self) -> list[ResultTable]:
        return [areas_table(self.analysis, self._detail_cells)]

    def _detail_cells(self, marker: Marker) -> Cells:
        cells: Cells = {"Davis-Goadrich PR area": Number(davis_goadrich_area(marker))}
        if plain := auc_by(self.findings, marker, "wald"):
            names = method_names(self.analysis.cohort, self.settings, self.terms)
            cells[f"AUC with {names.plain_interval}"] = Number(plain)
        return cells

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        curve = marker.curve
        positives, negatives = curve.sizes
        data: Data = {
            "positives": positives,
            "negatives": negatives,
            "excluded": marker.excluded,
            "left_out": wording.accounting(marker),
            "auc": as_data(marker.result.auc, "se", "p"),
            "average_precision": as_data(average_precision(self.findings, marker)),
            "davis_goadrich_area": marker.result.davis_goadrich_area,
            "ks": marker.result.ks,
        }
        if plain := auc_by(self.findings, marker, "wald"):
            data["plain_auc"] = as_data(plain, "p")
        if curve.is_weighted:
            data["weighted"] = {"positives": curve.positives, "negatives": curve.negatives}
        return data

    def methods(self, cite: Cite) -> list[str]:
        settings, markers = self.settings, self.analysis.all_markers
        names = method_names(self.analysis.cohort, settings, self.terms)
        sentences = [
            "Discrimination was measured by the area under the empirical ROC curve (AUC), with "
            "ties counted as one half.",
            names.auc_interval(cite),
        ]
        if any(marker.is_yes_no for marker in markers):
            sentences.append(f"For a yes/no test, the AUC is the mean of {self.terms.both_rates}.")
        if any(marker.result.auc.method == "score" for marker in markers):
            sentences.append(
                "Where a class added no variance, the AUC had a score interval "
                f"{cite(NEWCOMBE_2006)}."
            )
        if any(self._gives_precision(marker) for marker in markers):
            sentences.append("The precision-recall curve was summarized by average precision.")
        is_resampled = any(m.is_graded or self.analysis.is_picked(m) for m in markers)
        if is_resampled and self.findings.will_resample(*self.analysis.markers):
            sentences.append(
                f"Summaries of the curves other than the AUC had CIs from {settings.replicates:,} "
                f"{names.bootstrap} (seed {settings.seed})."
            )
        return [*sentences, GUARDED] if settings.is_guarded else sentences

    def _gives_precision(self, marker: Marker) -> bool:
        """That of a yes/no test says nothing new, and that of a picked score would flatter."""
        is_known = marker.result.average_precision.value is not None
        return is_known and marker.is_graded and not self.analysis.is_picked(marker)

    def opening(self) -> list[str]:
        return self._who_was_studied(is_continued=False)

    def _who_was_studied(self, *, is_continued: bool) -> list[str]:
        """`is_continued` where the sentence before has counted other rows that were left out."""
        # A reader study counts its cases, and not their readings.
        if self.spec.design.reader:
            return []
        return prose.once_for_all(self.analysis, partial(self._who, is_continued=is_continued))

    def _who(self, marker: Marker, *, is_continued: bool) -> str:
        positives, negatives = marker.curve.sizes
        were_positive = wording.class_names(marker.cohort).were_positive(positives)
        prevalence = percent(marker.curve.prevalence)
        if marker.curve.is_weighted:
            cases = f"{positives:,} {were_positive} (weighted, {prevalence})"
        else:
            cases = f"{positives:,} ({prevalence}) {were_positive}"
        people = self.person_noun
        everyone = people.counted(positives + negatives + wording.in_neither_class(marker))
        text = f"results were available for {everyone}, of {people.whom} {cases}"
        if marker.lost:
            verb = "was" if marker.lost == 1 else "were"
            lost = self.row_noun.counted(marker.lost, "more" if is_continued else "")
            text = f"after {lost} {verb} left out, {text}"
        return text

    def key_estimates(self, index: int) -> dict[str, Number]:
        marker = self.analysis.markers[index]
        if self.analysis.is_picked(marker):
            return {}
        numbers = {f"the {self._kind_of_auc(marker)}": Number(marker.result.auc)}
        if self._gives_precision(marker):
            numbers["the average precision"] = Number(average_precision(self.findings, marker))
        return numbers

    def _kind_of_auc(self, marker: Marker) -> str:
        name = self.auc_name
        if self.analysis.is_cross_validated(marker):
            name = f"cross-validated {name}"
        elif self.analysis.is_fitted_here(marker):
            name = f"apparent {name}"
        if timing := marker.cohort.timing:
            name += f" at {timing.text(self.spec.design.horizons[0])}"
        return name

    def score_sentences(self, index: int) -> list[str]:
        marker = self.analysis.markers[index]
        if self.analysis.is_picked(marker):
            return [self._picked_auc(marker)]
        numbers, subject = self.key_estimates(index), prose.for_score(marker)
        if marker.result.panel:
            # The paragraph on the readers has the AUC.
            numbers.pop(f"the {self._kind_of_auc(marker)}")
            subject += ", over all its readings"
        clause = prose.stated(numbers, self.settings)
        return [prose.sentence(self.analysis, f"{subject}, {clause}")] if clause else []

    def summary(self) -> list[str]:
        picked = [marker for marker in self.analysis.markers if self.analysis.is_picked(marker)]
        if len(picked) <= wording.MOST_NAMED:
            return [*super().summary(), *map(self._picked_auc, picked)]
        aucs = {prose.for_score(m): Number(leading_auc(self.findings, m)) for m in picked}
        clause = (
            f"corrected for the pick from the ranking, the AUC {prose.across(aucs, self.settings)}"
        )
        return [*super().summary(), prose.sentence(self.analysis, clause)]

    def _picked_auc(self, marker: Marker) -> str:
        auc = leading_auc(self.findings, marker)
        subject = f"the AUC of {left_to_right(marker.name)}"
        if auc.value is None:
            clause = f"{subject} was not corrected for its pick from the ranking ({auc.reason})"
        else:
            clause = (
                f"corrected for its pick from the ranking, {subject} was "
                f"{in_text(auc, self.settings)}, against an apparent "
                f"{formats.value_of(marker.result.auc)}"
            )
        return prose.sentence(self.analysis, clause)

    def first_page(self, index: int) -> list[str]:
        analysis, cohort = self.analysis, self.analysis.cohort
        who = []
        if analysis.on_validation:
            who.append(f"The validation data were {wording.validation_source(analysis)}.")
        if wording.class_names(cohort).is_coded:
            who.append(wording.class_definition(cohort))
        if left_out := left_out_in_preparing(cohort):
            who.append(f"In preparing the data, {left_out}.")
        who += self._who_was_studied(is_continued=bool(left_out))
        # Yes/no tests lead with their rates, as in the main table.
        if self.spec.design.reader or all(marker.is_yes_no for marker in analysis.markers):
            return prose.paragraph(self.analysis, who)
        aucs = self.score_sentences(0) if len(analysis.markers) == 1 else self.summary()
        meaning = (
            "The AUC is how often a score ranks a positive above a negative, where 0.5 is chance "
            "and 1 is perfect."
        )
        return prose.paragraph(self.analysis, [*who, *aucs, meaning])


FEATURE = Feature(Areas, tab=AREAS_TAB)
