"""Every numeric column of the table, ranked by AUC."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from roc_app.arrays import Floats
from roc_app.core import formats, wording
from roc_app.core.cohort import Cohort
from roc_app.core.feature import Cite, Data, Feature, Result, Samples, Tab, Topic, as_data
from roc_app.core.findings import Findings
from roc_app.core.identifiers import holds_identifiers
from roc_app.core.kinds import Switch
from roc_app.core.notices import Notice
from roc_app.core.options import Option
from roc_app.core.project import Project
from roc_app.core.tables import Cell, ResultTable, count, number, p_cell
from roc_app.data.cells.doubts import CellQuestion
from roc_app.data.scores import read_score
from roc_app.data.words import count_of, quoted
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.stats.curve import require_both_classes
from roc_app.stats.estimate import Estimate, defined
from roc_app.stats.ranking import Ranking, rank_markers
from roc_app.stats.settings import Settings

RANK = Option[bool]("rank", Switch(), "rank every numeric column by AUC")
SCREENED = Option[bool](
    "screened", Switch(), "the scores were picked from a ranking, which reports then say"
)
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
            p_cell(defined(ranking.p[index]), _small_p),
            p_cell(defined(ranking.q[index]), _small_p) if self.is_complete else "",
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

    @property
    def _design_columns(self) -> tuple[str, ...]:
        """They say how the rows came about, and are no markers."""
        design = self.spec.design
        roles = (design.cluster, design.strata, design.sampling_weight, design.time)
        return tuple(name for name in (self.spec.weight, *roles) if name)

    def ranked(self) -> RankedColumns | None:
        lowered = frozenset(score.column for score in self.spec.scores if score.lower)
        inputs = (self.analysis.original.cohort, lowered, self._design_columns, self.settings)
        return self.findings.later("Ranking markers", _rank, *inputs, watched=True)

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
        if allowance := wording.allowance(cohort):
            sentences.append(allowance)
        if ranked.is_complete:
            sentences.append(f"p (FDR) is adjusted for {tested} (Benjamini-Hochberg).")
        else:
            sentences.append(f"There is no p (FDR), as {INCOMPLETE}.")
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


class Screened(Result):
    def applies(self) -> bool:
        return self.spec.get(SCREENED)

    def notices(self) -> list[Notice]:
        text = (
            "Markers picked from a ranking look better than they will in new "
            f"{self.person_noun.many}, even when corrected. Validate them."
        )
        return [Notice(text)]

    def methods(self, cite: Cite) -> list[str]:
        return [
            "Scores were picked after ranking every numeric column of these data by AUC; no "
            "interval or correction allows for that selection."
        ]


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
    design_columns: tuple[str, ...],
    settings: Settings,
    progress: Progress = unwatched,
) -> RankedColumns:
    require_both_classes(cohort.positive)
    table = cohort.table
    taken = {cohort.outcome, *(table.column(name).name for name in design_columns)}
    names: list[str] = []
    skipped: list[str] = []

    def markers() -> Iterator[Floats]:
        """One at a time, so that a wide table is never held twice."""
        for position, column in enumerate(table.columns):
            progress(position / len(table.columns))
            if column.name in taken:
                continue
            try:
                values = read_score(table, column).values
            except CellQuestion as question:
                raise question.for_many_columns() from None
            except InputError:
                skipped.append(column.name)
                continue
            if holds_identifiers(column.name, values):
                skipped.append(column.name)
            else:
                names.append(column.name)
                yield cohort.pick(-values if column.name in lowered else values)

    ranking = rank_markers(cohort.positive, markers(), cohort.design, settings)
    if not table.has_all_columns:
        ranking = replace(ranking, q=np.full(len(names), np.nan))
    return RankedColumns(names, lowered, ranking, skipped, table.has_all_columns)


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


def _small_p(p: float) -> str:
    """Among thousands of markers, how far under 0.001 matters."""
    if p >= 0.001:
        return formats.p_value(p)
    return f"{p:.1e}" if p > 1e-300 else "<1e-300"


FEATURE = Feature(
    ColumnRanking,
    options=(RANK,),
    tab=MARKERS_TAB,
    samples=Samples.DEVELOPMENT,
    request=RANK,
    needs_score=False,
    own_table=("ranking", "Every numeric column, ranked by AUC"),
)
PICKED = Feature(Screened, options=(SCREENED,), topic=Topic.DATA, samples=Samples.DEVELOPMENT)
