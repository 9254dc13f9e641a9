"""What the Scores table says of each score: the figures that the inspector leads with. No Qt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from roc_app.core import formats, wording
from roc_app.core.charts.scene import Scene
from roc_app.core.footnotes import Footnotes
from roc_app.core.marker import Marker
from roc_app.core.tables import Cell, Number, ResultTable, number
from roc_app.features.cutoff.choice import CutoffChoice
from roc_app.features.headline_auc import headline_auc
from roc_app.stats.estimate import Estimate
from roc_app.stats.measures import MEASURES, Measure

NAME = 0
AUC = 1
FIRST_MEASURE = 3


@dataclass(frozen=True)
class ScoreLine:
    # One for each column.
    cells: tuple[Cell, ...]
    # What each column is sorted by. None where there is no value.
    keys: tuple[str | float | None, ...]
    # Which AUC this is, and which measures. A sentence is empty for a plain figure.
    remarks: tuple[str, ...]


def _measures(scene: Scene) -> list[Measure]:
    return [MEASURES[key] for key in scene.findings.terms.compared_measures]


def _headings(scene: Scene) -> list[str]:
    interval = wording.interval_name(scene.analysis.spec.settings)
    measures = (scene.findings.terms.say(measure.heading) for measure in _measures(scene))
    return ["Score", f"AUC ({interval})", "Cutoff", *measures]


def score_line(scene: Scene, index: int) -> ScoreLine:
    choice = CutoffChoice(scene.findings, index)
    marker = choice.marker
    auc = headline_auc(scene.findings, marker)
    measures = _measures(scene)
    estimates = [choice.leading(measure.key) for measure in measures]
    cells = (
        marker.name,
        _auc_cell(auc.estimate),
        _cutoff_cell(marker, choice.cutoff.value),
        *map(_measure_cell, measures, estimates),
    )
    numbers = (auc.estimate.value, choice.cutoff.value, *(one.value for one in estimates))
    remarks = (f"AUC: {auc.kind[:1].lower()}{auc.kind[1:]}." if auc.kind else "", _remark(choice))
    return ScoreLine(cells, (marker.name.casefold(), *numbers), remarks)


def _auc_cell(auc: Estimate) -> Cell:
    """The inspector has room to say why an interval is missing."""
    lacks_interval = auc.value is not None and auc.low is None
    return Number(replace(auc, reason="no CI") if lacks_interval else auc, undefined=None)


def _cutoff_cell(marker: Marker, value: float | None) -> Cell:
    if value is None or marker.scale.words:
        return formats.signed_cutoff(marker, value)
    return number(value, partial(formats.signed_cutoff, marker))


def _measure_cell(measure: Measure, estimate: Estimate) -> Cell:
    missing = formats.STATUS_WORDS[estimate.status] or formats.UNDEFINED
    return Number(Estimate(estimate.value), formats.of_measure(measure), undefined=missing)


def _remark(choice: CutoffChoice) -> str:
    terms = choice.findings.terms
    measures = terms.either(
        clinical="Sensitivity and specificity", machine_learning="Recall, precision and F1"
    )
    prevalence = choice.settings.prevalence
    if prevalence and any(MEASURES[key].follows_prevalence for key in terms.compared_measures):
        measures += f", at a prevalence of {formats.short_percent(prevalence)}"
    if choice.will_be_corrected():
        people = choice.marker.cohort.person_noun.many
        return f"{measures}: expected in new {people}."
    data = f"the {choice.analysis.data_name} data" if choice.analysis.data_name else "these data"
    return f"{measures}: seen in {data}{' (optimistic)' if choice.is_optimistic else ''}."


def scores_table(scene: Scene, lines: Sequence[ScoreLine], order: Sequence[int]) -> ResultTable:
    """What holds for most scores is said plainly. An exception's mark follows its name."""
    usual = [_usual(on_topic) for on_topic in zip(*(line.remarks for line in lines), strict=True)]
    footnotes = Footnotes([line.remarks for line in lines], usual)
    rows: list[list[Cell]] = []
    for position in order:
        name, *figures = lines[position].cells
        rows.append([footnotes.marked(str(name), lines[position].remarks), *figures])
    return ResultTable("Scores", _headings(scene), rows, footnotes.notes)


def _usual(remarks: Sequence[str]) -> str:
    """Nothing if a figure is plain, since that has no remark to be marked with."""
    return "" if "" in remarks else max(remarks, key=remarks.count)


def in_order(lines: Sequence[ScoreLine], column: int, descending: bool) -> list[int]:
    """The scores' positions, with those that have no value last."""
    keys = {at: key for at, line in enumerate(lines) if (key := line.keys[column]) is not None}
    lacking = [at for at in range(len(lines)) if at not in keys]
    return sorted(keys, key=keys.__getitem__, reverse=descending) + lacking
