"""The areas under the ROC and precision-recall curves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roc_app.core import formats, wording
from roc_app.core.feature import Cite, Data, Feature, Result, Tab, as_data
from roc_app.core.findings import Findings
from roc_app.core.formats import elide, percent
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice, Offer
from roc_app.core.picked import leading_auc
from roc_app.core.references import NEWCOMBE_2006
from roc_app.core.spec import Spec
from roc_app.core.tables import Cells, Number, ResultTable, count, number, p_cell, size_cell
from roc_app.core.wording import in_text
from roc_app.data.words import quoted
from roc_app.features.folds import FOLD
from roc_app.features.method_names import method_names
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.evaluation import Evaluation
from roc_app.stats.summaries import bootstrap_average_precision

_GUARDED_BOOTSTRAP = (
    "percentiles after adding to each class one member of random weight (gamma, mean one "
    "half), ranked worst for the lower limit and best for the upper; an area’s lower limit is "
    "reduced by any upward bias of the resamples, and a height’s CI is at least the binomial one"
)
_PLAIN_BOOTSTRAP = (
    "the standard error on the logit scale for average precision, and percentiles otherwise (for "
    "heights of the ROC curve, widened to the binomial CI)"
)
AREAS_TAB = Tab("areas", "Areas under the curve")


def areas_table(columns: list[tuple[str, Cells]], *notes: str) -> ResultTable:
    """A column for each score. Other features add their rows to it through this function."""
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
    def _is_pooled(self) -> bool:
        """Whether there is also a mean over folds, from which this AUC must be told apart."""
        return self.spec.get(FOLD) is not None and not self.analysis.on_validation

    @property
    def auc_name(self) -> str:
        return "pooled AUC" if self._is_pooled else "AUC"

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
        columns = [(marker.name, self._cells(marker)) for marker in markers]
        return [areas_table(columns, note, wording.what_if(markers[0], self.terms))]

    def _auc_cells(self, marker: Marker) -> Cells:
        if not any(map(self.analysis.is_picked, self.analysis.markers)):
            return {"Pooled AUC" if self._is_pooled else "AUC": Number(marker.result.auc)}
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
        markers = self.analysis.markers
        return [areas_table([(marker.name, self._detail_cells(marker)) for marker in markers])]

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
            "The area under the empirical ROC curve (AUC) counts ties as one half; "
            f"{names.auc_interval(cite)}."
        ]
        if any(marker.result.auc.method == "score" for marker in markers):
            sentences.append(
                "Where a class added no variance, it was widened to a score interval "
                f"{cite(NEWCOMBE_2006)}."
            )
        if not all(marker.result.lacks_negatives for marker in markers):
            sentences.append("The precision-recall curve is summarized by average precision.")
        if self.findings.will_resample(*self.analysis.markers):
            how = _GUARDED_BOOTSTRAP if settings.is_guarded else _PLAIN_BOOTSTRAP
            sentences.append(
                f"Other summaries of the curves have CIs from {settings.replicates:,} "
                f"{names.bootstrap} (seed {settings.seed}): {how}."
            )
        return sentences

    def score_sentences(self, index: int) -> list[str]:
        marker, data_name = self.analysis.markers[index], self.analysis.data_name
        positives, negatives = marker.curve.sizes
        had = f"had {wording.positive_class(marker.cohort)}"
        prevalence = percent(marker.curve.prevalence)
        if marker.curve.is_weighted:
            cases = f"{positives:,} {had} (weighted, {prevalence})"
        else:
            cases = f"{positives:,} ({prevalence}) {had}"
        everyone = positives + negatives + wording.in_neither_class(marker)
        people = self.person_noun
        opening = f"In the {data_name} data, the" if data_name else "The"
        lost = (
            f", with {self.row_noun.counted(marker.lost, 'more')} left out" if marker.lost else ""
        )
        areas = f"The {self.auc_name} was {in_text(marker.result.auc, self.settings)}"
        if self.analysis.is_picked(marker):
            areas = self._picked_auc(marker, "was")
        elif (precision := average_precision(self.findings, marker)).value is not None:
            areas += f" and the average precision {in_text(precision, self.settings)}"
        return [
            f"{opening} score {marker.name} was available for "
            f"{people.counted(everyone)}, of {people.whom} {cases}{lost}.",
            f"{areas}.",
            *self._plain_interval_in_words(marker),
        ]

    def _plain_interval_in_words(self, marker: Marker) -> list[str]:
        # The usual interval knows nothing of a pick, so a paper should not quote it for one.
        is_picked = self.analysis.is_picked(marker) or marker.column.variance_factor > 1
        if self.settings.auc_interval == "wald" or is_picked:
            return []
        plain = auc_by(self.findings, marker, "wald")
        # With no variance, the plain interval gives way to a score interval.
        if plain is None or plain.method != "wald":
            return []
        name = method_names(self.analysis.cohort, self.settings, self.terms).plain_interval
        return [f"With {name}, the {self.auc_name} was {in_text(plain, self.settings)}."]

    def _picked_auc(self, marker: Marker, verb: str) -> str:
        auc = leading_auc(self.findings, marker)
        subject = f"AUC of {marker.name}"
        if auc.value is None:
            return (
                f"The {subject} {verb} not corrected for its pick from the ranking ({auc.reason})"
            )
        return (
            f"Corrected for its pick from the ranking, the {subject} {verb} "
            f"{in_text(auc, self.settings)}, against an apparent "
            f"{formats.value_of(marker.result.auc)}"
        )

    def first_page(self, index: int) -> list[str | ResultTable]:
        marker = self.analysis.markers[index]
        if self.analysis.is_picked(marker):
            auc = f"{self._picked_auc(marker, 'is')}. The AUC"
        else:
            value = in_text(marker.result.auc, self.settings)
            auc = f"The {self.auc_name} of {marker.name} is {value}: that"
        text = (
            f"{wording.which_data(self.analysis)} {wording.class_counts(marker)}. {auc} is how "
            "often it ranks a positive above a negative, where 0.5 is chance and 1 is perfect."
        )
        if marker.excluded:
            left_out = wording.how_many_left_out(marker)
            text += f" {left_out}; the table “{self.row_noun.title}” says why."
        return [text.strip()]


FEATURE = Feature(Areas, tab=AREAS_TAB)
