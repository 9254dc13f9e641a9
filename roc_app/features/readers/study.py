"""Every score in every modality, ready to be compared."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roc_app.core.analysis import Sample
from roc_app.core.cohort import Cohort
from roc_app.core.designs.readers import in_modality, level_label, names_present
from roc_app.core.marker import Marker, build_marker
from roc_app.core.steps.formulas.printer import as_text
from roc_app.core.steps.formulas.tree import Name, Operation, Word
from roc_app.core.study_design import StudyDesign
from roc_app.data.levels import Levels, read_levels
from roc_app.data.words import quoted
from roc_app.errors import Answer, InputError, Question
from roc_app.stats.design.readers import Readers
from roc_app.stats.design.units import renumbered
from roc_app.stats.readers.comparing import Panels
from roc_app.stats.readers.panel import Panel


@dataclass(frozen=True, eq=False)
class Arm:
    """One score in one modality. With no column of modalities, each score is one."""

    # The score's position, and the modality's level.
    score: int
    modality: str
    marker: Marker
    panel: Panel


@dataclass(frozen=True, eq=False)
class Study:
    arms: tuple[Arm, ...]
    reader_names: list[str]
    panels: Panels
    case_counts: tuple[int, int]

    @cached_property
    def missing(self) -> int:
        """The readings that it would take for every reader to read every case in every arm."""
        return self.possible - sum(arm.marker.used for arm in self.arms)

    @property
    def possible(self) -> int:
        return len(self.arms) * len(self.reader_names) * sum(self.case_counts)


def build_study(sample: Sample, choices: StudyDesign) -> Study:
    whole = sample.cohort.all_modalities or sample.cohort
    design, table = whole.design, whole.table
    assert isinstance(design, Readers)
    assert choices.reader is not None
    # Each pairing of a reader with a case gets one number, which it keeps in every modality.
    pairing = np.zeros(len(table), dtype=np.int64)
    numbers = renumbered(design.reader * (design.case.max() + 1) + design.case)
    pairing[slice(None) if whole.rows is None else whole.rows] = numbers
    first = np.empty(numbers.max() + 1, dtype=np.int64)
    first[numbers] = np.arange(len(numbers))
    reader, case, positive = design.reader[first], design.case[first], design.positive[first]
    cohorts = _each_modality(whole, choices.modality)
    arms = []
    for index, shown in enumerate(sample.markers):
        lower, settings = shown.curve.lower, shown.result.settings
        for modality, cohort in cohorts.items():
            marker = shown
            if cohort.modality != shown.cohort.modality:
                scale = shown.development_scale
                marker = build_marker(cohort, shown.column, lower, settings, scale)
            scores = np.full(len(first), np.nan)
            scores[cohort.pick(pairing)] = marker.values
            panel = Panel(reader, case, positive, scores, lower, settings)
            arms.append(Arm(index, modality, marker, panel))
    levels = read_levels(table, table.column(choices.reader))
    names = names_present(whole, choices.reader)
    _check_complete(arms, levels, names)
    panels = Panels([arm.panel for arm in arms], settings)
    # Done here, off the GUI thread, so that the views find them ready.
    _ = panels.contrasts, panels.overall
    for arm in arms:
        assert arm.marker.result.panel is not None
        _ = arm.marker.result.panel.average_curve, arm.panel.average_curve, arm.panel.each_auc
        arm.marker.result.cutoff().estimate("sensitivity")
    labels = [level_label(levels, name) for name in names]
    return Study(tuple(arms), labels, panels, design.case_counts)


def _each_modality(whole: Cohort, column: str | None) -> dict[str, Cohort]:
    if column is None:
        return {"": whole}
    return {name: in_modality(whole, column, name) for name in whole.modalities}


def _check_complete(arms: list[Arm], levels: Levels, names: tuple[str, ...]) -> None:
    """A reader with no AUC in some arm would be in one mean and not in another."""
    complete = set.intersection(*({each.number for each in arm.panel.readers} for arm in arms))
    lacking = [name for number, name in enumerate(names) if number not in complete]
    if not lacking:
        return
    message = (
        "Each reader needs both positive and negative cases in every modality, and "
        f"{levels.column} {quoted(lacking)} did not read those."
    )
    if not complete:
        raise InputError(
            f"{message} Modalities that different readers read cannot be compared here. Keep the "
            "rows of one modality at a time.",
            choice="reader",
        )
    conditions = (as_text(Operation("!=", Name(levels.column), Word(name))) for name in lacking)
    leave_out = Answer("Leave them out", tuple(("where", text) for text in conditions))
    raise Question(f"{message} Go on without them?", [leave_out], choice="reader")
