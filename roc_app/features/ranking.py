"""Every numeric column of the table, ranked by AUC."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Floats
from roc_app.core import formats, wording
from roc_app.core.cohort import Cohort
from roc_app.core.feature import Data, Feature, OwnTable, Result, Samples, Tab, as_data
from roc_app.core.findings import Findings
from roc_app.core.kinds import Switch
from roc_app.core.options import Option
from roc_app.core.project import Project
from roc_app.core.screening import design_columns, other_columns, read_markers
from roc_app.core.tables import Cell, ResultTable, count, number, p_cell
from roc_app.data.words import count_of, quoted
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.stats.curve import require_both_classes
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.ranking import FEW_SCORES, Ranking, rank_markers
from roc_app.stats.settings import Settings

RANK = Option[bool]("rank", Switch(), "rank every numeric column by AUC")
MARKERS_TAB = Tab("markers", "Markers")
HEADINGS = [
    "Marker",
    "Positive when",
    "Positives",
    "Negatives",
    "AUC",
    "Low",
    "High",
    "p",
    "p (FDR)",
]
INCOMPLETE = "it depends on every column of the data file, and the project holds only some"


@dataclass(frozen=True, eq=False)
class RankedColumns:
    names: list[str]
    # The names of those for which lower means positive.
    lowered: frozenset[str]
    ranking: Ranking
    # The columns of text or identifiers.
    skipped: list[str]
    # Whether every column of the file was there to be ranked.
    is_complete: bool

    def cells(self, index: int) -> list[Cell]:
        """One for each of HEADINGS."""
        name, ranking = self.names[index], self.ranking
        return [
            name,
            "lower" if name in self.lowered else "higher",
            count(int(ranking.positives[index])),
            count(int(ranking.negatives[index])),
            *(number(defined(areas[index])) for areas in (ranking.auc, ranking.low, ranking.high)),
            p_cell(defined(ranking.p[index])),
            p_cell(defined(ranking.q[index])) if self.is_complete else "",
        ]


class ColumnRanking(Result):
    """Of the development data alone: a marker picked on the others could not be validated."""

    def applies(self) -> bool:
        # With an outcome, an ID and one score, the window has nothing to rank.
        has_markers = len(self.analysis.table.columns) > 3 and not self.spec.design.reader
        return self.spec.get(RANK) or has_markers

    def prepare(self) -> None:
        if self.spec.design.reader:
            raise InputError(
                "Markers cannot be ranked in a reader study, whose rows are readings. Rank them in "
                "a file with one row for each case."
            )

    def ranked(self) -> RankedColumns | None:
        lowered = frozenset(score.column for score in self.spec.scores if score.lower)
        inputs = (self.analysis.original.cohort, lowered, design_columns(self.spec), self.settings)
        return self.findings.later("Ranking markers", _rank, *inputs, watched=True)

    def brief_note(self) -> str:
        where = " in the development data" if self.spec.validation else ""
        return f"Ranked{where} by the AUC’s distance from 0.5."

    def note(self, ranked: RankedColumns) -> str:
        tested = count_of(int(np.count_nonzero(~np.isnan(ranked.ranking.p))), "marker")
        cohort = self.analysis.cohort
        test = "Mann-Whitney’s"
        if not cohort.design.independent:
            test = "from Lumley and Scott’s rank test, corrected for leverage"
        sentences = [
            "First come those farthest from 0.5. An AUC under 0.5 means that positives lie the "
            f"other way. p is {test}."
        ]
        if ranked.ranking.is_sparse.any():
            sentences.append(
                f"Last come those that are mostly missing, with under {FEW_SCORES} in a class."
            )
        if allowance := wording.allowance(cohort):
            sentences.append(allowance)
        if ranked.is_complete:
            sentences.append(f"p (FDR) is adjusted for {tested} (Benjamini-Hochberg).")
        else:
            sentences.append(f"There is no p (FDR), as {INCOMPLETE}.")
        if np.count_nonzero(ranked.ranking.p < formats.LEAST_P) > 1:
            sentences.append("Where p < 0.001, the AUCs tell the markers apart.")
        if self.spec.validation:
            sentences.insert(0, "Ranked in the development data.")
        if ranked.skipped:
            sentences.append(f"Not ranked, as text or identifiers: {quoted(ranked.skipped, 4)}.")
        return " ".join(sentences)

    def tables(self) -> list[ResultTable]:
        if (ranked := self.ranked()) is None:
            return []
        rows = [ranked.cells(index) for index in ranked.ranking.order]
        return [ResultTable("Markers by AUC", HEADINGS, rows, [self.note(ranked)])]

    def data(self) -> Data:
        if (ranked := self.ranked()) is None:
            return {}
        return {"ranking": [_row_data(ranked, index) for index in ranked.ranking.order]}


def best_column(project: Project, progress: Progress = unwatched) -> str:
    """The one that separates the classes best, for a project that has no score yet."""
    project = project.with_spec(project.spec.with_option(RANK, True))
    ranked = ColumnRanking(Findings.of(project, [FEATURE]).for_worker(progress)).ranked()
    if ranked is None or np.isnan(ranked.ranking.auc).all():
        raise InputError("No column has numbers for both classes, so there is nothing to rank.")
    return ranked.names[int(ranked.ranking.order[0])]


def _rank(
    cohort: Cohort,
    lowered: frozenset[str],
    taken: tuple[str, ...],
    settings: Settings,
    progress: Progress = unwatched,
) -> RankedColumns:
    require_both_classes(cohort.positive)
    offered = other_columns(cohort, taken)
    names: list[str] = []

    def markers() -> Iterator[Floats]:
        for name, values in read_markers(cohort, offered, progress):
            names.append(name)
            yield -values if name in lowered else values

    ranking = rank_markers(cohort.positive, markers(), cohort.design, settings)
    is_complete = cohort.table.has_all_numeric
    if not is_complete:
        ranking = replace(ranking, q=np.full(len(names), np.nan))
    ranked = set(names)
    skipped = [name for name in offered if name not in ranked]
    return RankedColumns(names, lowered, ranking, skipped, is_complete)


def _row_data(ranked: RankedColumns, index: int) -> Data:
    ranking = ranked.ranking
    parts = (ranking.auc, ranking.low, ranking.high, ranking.se, ranking.p)
    data = {
        "name": ranked.names[index],
        "lower": ranked.names[index] in ranked.lowered,
        "positives": int(ranking.positives[index]),
        "negatives": int(ranking.negatives[index]),
        "auc": as_data(Estimate.of(*(part[index] for part in parts)), "se", "p"),
        "p_fdr": defined(ranking.q[index]),
    }
    return data if ranked.is_complete else data | {"p_fdr_reason": INCOMPLETE}


FEATURE = Feature(
    ColumnRanking,
    options=(RANK,),
    tab=MARKERS_TAB,
    samples=Samples.DEVELOPMENT,
    request=RANK,
    needs_score=False,
    own_table=OwnTable("ranking", "Every numeric column, ranked by AUC"),
    key_tables=1,
)
