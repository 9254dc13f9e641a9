"""The validation data beside the development data."""

import numpy as np

from roc_app.core import wording
from roc_app.core.analysis import Analysis
from roc_app.core.charts.curves import common_cutoff_marks, roc_chart
from roc_app.core.charts.description import Chart, Plotted, SeriesDash
from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
from roc_app.core.feature import Cite, Feature, Part, Result, RowLabels, Samples, Tab, Topic
from roc_app.core.findings import Findings
from roc_app.core.formats import left_to_right
from roc_app.core.holdout import drawn_rows
from roc_app.core.notices import Notice
from roc_app.core.picked import leading_auc
from roc_app.core.spec import GROUP, RandomHoldout
from roc_app.core.tables import (
    Cells,
    Number,
    ResultTable,
    count,
    measure_cells,
    size_cell,
)
from roc_app.data.words import ROW, Noun
from roc_app.features.cutoff.cells import counts_cell
from roc_app.features.subgroups.strategy import Strategy
from roc_app.stats.measures import HEADLINE

# With fewer, a sensitivity near 80% is not known to within 11 points.
FEW_HELD_OUT = 50
_MEASURES = (*HEADLINE, "lr_positive", "lr_negative")


class Validation(Result):
    def applies(self) -> bool:
        return self.analysis.validation is not None

    def notices(self) -> list[Notice]:
        return self._without_subgroups() + self._few_held_out()

    def _without_subgroups(self) -> list[Notice]:
        column = self.spec.get(GROUP)
        if column is None or self.analysis.leading.cohort.table.has([column]):
            return []
        return [
            Notice(
                f"There is no column “{column}”, so subgroups, and any cutoffs of their own, are "
                "of the development data only."
            )
        ]

    def _few_held_out(self) -> list[Notice]:
        if not isinstance(self.spec.validation, RandomHoldout):
            return []
        cohort = self.analysis.leading.cohort
        positives, negatives = min((m.case_counts for m in self.analysis.leading.markers), key=min)
        fewest = min(positives, negatives)
        if fewest >= FEW_HELD_OUT:
            return []
        name = cohort.positive_name if positives == fewest else cohort.negative_name
        return [
            Notice(
                f"The hold-out has only {fewest:,} with “{name}”, too few to say much: another "
                "seed could give a quite different result. All the data, with the results "
                "corrected for optimism, would say more."
            )
        ]

    def score_tables(self, index: int) -> list[ResultTable]:
        analysis = self.analysis
        marker, cutoff = analysis.markers[index], analysis.cutoffs[index]
        sides = self.findings.each_sample
        columns = [(wording.data_heading(side.analysis), _cells(side, index)) for side in sides]
        source = f"The validation data are {wording.validation_source(analysis)}."
        notes = [
            f"{source} {wording.interval_note(marker.cohort, self.settings)}",
            wording.what_if(marker, self.terms),
        ]
        title = f"Validation of {wording.condition(marker, cutoff.value)}"
        return [ResultTable.of_columns(title, columns, notes), *self._own_cutoffs(index)]

    def _own_cutoffs(self, index: int) -> list[ResultTable]:
        """The same for the subgroups together, where they have cutoffs of their own."""
        sides = [Strategy(side) for side in self.findings.each_sample]
        if not all(side.applies() and side.has_own_cutoffs(index) for side in sides):
            return []
        columns = [
            (wording.data_heading(side.analysis), measure_cells(together, self.terms, _MEASURES))
            for side in sides
            if (together := side.together(index))
        ]
        title = f"Validation of {sides[-1].in_words(index)}"
        note = wording.interval_note(self.analysis.cohort, self.settings)
        return [ResultTable.of_columns(title, columns, [note])] if columns else []

    def methods(self, cite: Cite) -> list[str]:
        applied = []
        if models := len(self.spec.models):
            applied.append("the models" if models > 1 else "the model")
        indexes = range(len(self.analysis.markers))
        if cutoffs := sum(not self.analysis.has_no_cutoff(index) for index in indexes):
            applied.append("the cutoffs" if cutoffs > 1 else "the cutoff")
        verb = "were" if models + cutoffs > 1 else "was"
        subject = f"{wording.capital(' and '.join(applied) or 'the test')} {verb}"
        source = wording.validation_source(self.analysis)
        sentences = [f"{subject} then applied unchanged to the validation data: {source}."]
        if isinstance(self.spec.validation, RandomHoldout):
            whole = ", with each cluster kept whole" if self.spec.design.cluster else ""
            sentences.append(
                f"That draw was stratified by {self.analysis.cohort.outcome}{whole}. A random "
                "split is an internal validation, not an external one."
            )
        return sentences


class HeldOut(Result):
    """What holds for a hold-out whether or not the cutoff is locked."""

    def applies(self) -> bool:
        return self.spec.holdout is not None

    def row_labels(self) -> list[RowLabels]:
        if not isinstance(holdout := self.spec.validation, RandomHoldout):
            return []
        drawn = drawn_rows(self.analysis.table, str(self.spec.outcome), holdout, self.spec.design)
        return [RowLabels("Hold-out side", ["development", "validation"], drawn.astype(np.int64))]

    def methods(self, cite: Cite) -> list[str]:
        if not self.spec.validates_later:
            return []
        source = wording.validation_source(self.analysis)
        return [f"The validation data, {source}, were held out, and are in none of the results."]


def _auc_cells(findings: Findings, index: int) -> Cells:
    analysis = findings.analysis
    marker = analysis.markers[index]
    cells: Cells = {"AUC": Number(marker.result.auc)}
    if marker.column.name in analysis.picked:
        corrected = Number(leading_auc(findings, marker), undefined=None)
        cells["AUC, corrected for the pick"] = corrected if analysis.is_picked(marker) else ""
    return cells


def _cells(findings: Findings, index: int) -> Cells:
    analysis = findings.analysis
    marker, cutoff = analysis.markers[index], analysis.cutoffs[index]
    counts = counts_cell(cutoff)
    return {
        **size_cell(*marker.curve.sizes),
        **_auc_cells(findings, index),
        wording.weighted(marker, " / ".join(counts.parts)): counts,
        **measure_cells(cutoff, findings.terms, _MEASURES),
        f"{_left_out_noun(analysis).title} left out": count(marker.excluded),
    }


def _both(scene: Scene) -> list[Plotted]:
    """In the score's colour. The curve that was used to develop it is dashed."""
    developed = scene.analysis.in_development.markers[scene.active]
    return [
        Plotted("Validation", scene.analysis.leading.markers[scene.active], scene.ink),
        Plotted("Development", developed, scene.ink, SeriesDash(1)),
    ]


def _chart(scene: Scene) -> Chart:
    chart = roc_chart(scene, _both(scene))
    if len(scene.analysis.markers) == 1:
        return chart
    return chart.with_x_label(f"{chart.x.label}: {left_to_right(scene.marker.name)}")


CHART = ChartKind(
    key="validation",
    title="Validation and development",
    describe=_chart,
    marks=lambda scene: common_cutoff_marks(scene, _both(scene)),
    applies=lambda scene: scene.analysis.validation is not None,
    report_figure="validation",
    shows_both=True,
)


def _left_out_noun(analysis: Analysis) -> Noun:
    """One word for both sets of data."""
    cohorts = (analysis.leading.cohort, analysis.in_development.cohort)
    return ROW if any(one.excluded_noun is ROW for one in cohorts) else analysis.cohort.row_noun


FEATURE = Feature(
    Validation,
    tab=Tab("validation", "Validation", Part.MODELS, announces=True),
    charts=(CHART,),
    chart_tabs=(ChartTab("Validation", (CHART,), announces=True),),
    topic=Topic.VALIDATION,
    samples=Samples.BOTH,
)
HELD_OUT = Feature(HeldOut, topic=Topic.VALIDATION, samples=Samples.DEVELOPMENT)
