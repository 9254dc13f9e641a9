"""The areas under the ROC and precision-recall curves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from roc_app.core import formats, wording
from roc_app.core.feature import Cite, Data, Feature, Result, Tab, as_data
from roc_app.core.findings import Findings
from roc_app.core.formats import elide, percent, short_percent
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice, Offer
from roc_app.core.spec import Spec
from roc_app.core.tables import Cells, Number, ResultTable, number, p_cell, size_cell
from roc_app.core.wording import in_text
from roc_app.data.words import quoted
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate
from roc_app.stats.settings import AUC_INTERVALS
from roc_app.stats.summaries import bootstrap_average_precision

DELONG = "DeLong ER, DeLong DM, Clarke-Pearson DL. Biometrics 1988;44:837-45."
NEWCOMBE = "Newcombe RG. Stat Med 2006;25:559-73."
AREAS_TAB = Tab("areas", "Areas")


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


class Areas(Result):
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
                    (flip, swap),
                )

    def tables(self) -> list[ResultTable]:
        markers = self.analysis.markers
        note = f"{wording.brackets_note(self.settings)} "
        note += f"AUC: {AUC_INTERVALS[self.settings.auc_interval]}."
        if self.findings.will_resample(*markers):
            note += f" Others: {self.settings.replicates:,} stratified resamples."
        columns = [(marker.name, self._cells(marker)) for marker in markers]
        return [areas_table(columns, note, wording.what_if(markers[0]))]

    def _cells(self, marker: Marker) -> Cells:
        auc = marker.result.auc
        return {
            "AUC": Number(auc),
            "Average precision": Number(average_precision(self.findings, marker)),
            "p, against an AUC of 0.5": p_cell(auc.p),
            "Standard error of the AUC": number(auc.se, formats.precise),
            "Kolmogorov-Smirnov statistic": number(marker.result.ks),
            "Prevalence": number(marker.result.prevalence, percent),
            **size_cell(*marker.curve.sizes),
            "Positive when": marker.direction,
        }

    def details(self) -> list[ResultTable]:
        columns: list[tuple[str, Cells]] = [
            (marker.name, {"Davis-Goadrich PR area": number(marker.result.davis_goadrich_area)})
            for marker in self.analysis.markers
        ]
        return [areas_table(columns)]

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        return {
            "positives": marker.curve.positives,
            "negatives": marker.curve.negatives,
            "excluded": marker.excluded,
            "left_out": wording.accounting(marker),
            "auc": as_data(marker.result.auc, "se", "p"),
            "average_precision": as_data(average_precision(self.findings, marker)),
            "davis_goadrich_area": marker.result.davis_goadrich_area,
            "ks": marker.result.ks,
        }

    def methods(self, cite: Cite) -> list[str]:
        settings, markers = self.settings, self.analysis.all_markers
        scale = " formed on the logit scale" if settings.auc_interval == "logit" else ""
        sentences = [
            "The area under the empirical ROC curve (AUC) counts ties as one half; its "
            f"{short_percent(settings.level)} confidence interval (CI) is DeLong’s "
            f"{cite(DELONG)}{scale}."
        ]
        if any(marker.result.auc.method == "score" for marker in markers):
            sentences.append(
                "Where a class added no variance, it was widened to a score interval "
                f"{cite(NEWCOMBE)}."
            )
        if not all(marker.result.lacks_negatives for marker in markers):
            sentences.append("The precision-recall curve is summarized by average precision.")
        if self.findings.will_resample(*self.analysis.markers):
            sentences.append(
                f"Other summaries of the curves have CIs from {settings.replicates:,} stratified "
                f"bootstrap resamples (seed {settings.seed}): the standard error on the logit "
                "scale for average precision, and percentiles otherwise (for heights of the ROC "
                "curve, widened to the binomial CI)."
            )
        return sentences

    def score_sentences(self, index: int) -> list[str]:
        marker, data_name = self.analysis.markers[index], self.analysis.data_name
        curve = marker.curve
        people = self.person_noun
        opening = f"In the {data_name} data, the" if data_name else "The"
        lost = (
            f", with {self.row_noun.counted(marker.lost, 'more')} left out" if marker.lost else ""
        )
        areas = f"The AUC was {in_text(marker.result.auc, self.settings)}"
        if (precision := average_precision(self.findings, marker)).value is not None:
            areas += f" and the average precision {in_text(precision, self.settings)}"
        return [
            f"{opening} score {marker.name} was available for "
            f"{people.counted(curve.positives + curve.negatives)}, of {people.whom} "
            f"{curve.positives:,} ({percent(curve.prevalence)}) had "
            f"{wording.positive_class(marker.cohort)}{lost}.",
            f"{areas}.",
        ]

    def first_page(self, index: int) -> list[str | ResultTable]:
        marker = self.analysis.markers[index]
        text = (
            f"{wording.which_data(self.analysis)} {wording.class_counts(marker)}. The AUC of "
            f"{marker.name} is {in_text(marker.result.auc, self.settings)}: that is how often it "
            "ranks a positive above a negative, where 0.5 is chance and 1 is perfect."
        )
        if marker.excluded:
            left_out = wording.how_many_left_out(marker)
            text += f" {left_out}; the table “{self.row_noun.title}” says why."
        return [text.strip()]


FEATURE = Feature(Areas, tab=AREAS_TAB)
