"""A feature, and the result that it makes. docs/architecture.md walks through an example."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from roc_app.arrays import Ints
from roc_app.core import formats, prose, wording
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.options import Option
from roc_app.core.references import Reference
from roc_app.core.report_contents import Contents
from roc_app.core.tables import Number, ResultTable
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.estimate import Estimate

if TYPE_CHECKING:
    from roc_app.core.charts.description import Chart, Layer
    from roc_app.core.charts.scene import ChartKind, ChartTab, Scene
    from roc_app.core.findings import Findings

# Plain values, as JSON holds them.
Data = dict[str, Any]
# As a feature's `key_tables`.
EVERY_TABLE = None
# Takes a reference, and gives the mark that cites it.
Cite = Callable[[Reference], str]


@dataclass(frozen=True, eq=False)
class RowLabels:
    """A column of words beside the user's rows."""

    heading: str
    words: list[str]
    # For each of the table's rows: a position in `words`, or -1 for an empty cell.
    chosen: Ints


@dataclass(frozen=True)
class Headline:
    """An overall result, which the outputs give before that of any one score."""

    # Of a report.
    title: str
    # The result in a sentence or two.
    summary: str
    # The keys of the charts that make its figure.
    panels: tuple[str, ...]


class Result:
    """What one feature has to say about one set of people.

    A feature overrides the methods that it needs. Each is called only by an output that shows it,
    and takes its numbers from `findings`, which works each out once.
    """

    def __init__(self, findings: "Findings") -> None:
        self.findings = findings
        self.analysis = findings.analysis
        self.spec = findings.analysis.spec
        self.settings = findings.analysis.spec.settings
        self.terms = findings.terms
        # What its sentences call those who are counted, and the table's rows.
        self.person_noun = findings.analysis.cohort.person_noun
        self.row_noun = findings.analysis.cohort.row_noun

    def applies(self) -> bool:
        return True

    def prepare(self) -> None:
        """Runs the quick jobs off the GUI thread, and raises InputError for a bad choice."""

    def headline(self) -> Headline | None:
        """With one, its tables, sentences and figure come first, and the first page is its own."""
        return None

    def notices(self) -> list[Notice]:
        return []

    def leading_tables(self) -> list[ResultTable]:
        """The tables that a paper prints. Every output gives them before any other.

        Each has the key of some feature's `own_table`, and speaks of all the data.
        """
        return []

    def tables(self) -> list[ResultTable]:
        return []

    def score_tables(self, index: int) -> list[ResultTable]:
        """The window shows those of the selected score, and the other outputs those of each."""
        return []

    def details(self) -> list[ResultTable]:
        """For the workbook: numbers that the other outputs give in sentences, or not at all."""
        return []

    def sheets(self) -> list[ResultTable]:
        """For the workbook: tables that keep their shape, each on a sheet that its title names."""
        return []

    def row_labels(self) -> list[RowLabels]:
        """Its columns where the user's rows are exported."""
        return []

    def data(self) -> Data:
        """Its keys at the top of the JSON."""
        return {}

    def score_data(self, index: int) -> Data:
        """Its keys for a score."""
        return {}

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        """Its keys for any curve: that of a score, or of one of its subgroups."""
        return {}

    def methods(self, cite: Cite) -> list[str]:
        """Its sentences in the Methods of a paper."""
        return []

    def opening(self) -> list[str]:
        """Its sentences in the first paragraph of the Results, which says who was studied."""
        return []

    def key_estimates(self, index: int) -> dict[str, Number]:
        """A score's chief results, by what a sentence calls each, such as "the partial AUC"."""
        return {}

    def score_sentences(self, index: int) -> list[str]:
        """Its sentences in a score's paragraph of the Results."""
        clause = prose.stated(self.key_estimates(index), self.settings)
        return [f"{wording.capital(clause)}."] if clause else []

    def summary(self) -> list[str]:
        """Its sentences on all the scores at once. Of many, the Results say no more."""
        by_name: dict[str, dict[str, Number]] = {}
        for index, marker in enumerate(self.analysis.markers):
            for name, number in self.key_estimates(index).items():
                by_name.setdefault(name, {})[prose.for_score(marker)] = number
        # Where the scores are many, even a result that only some of them have is summed up.
        most = wording.MOST_NAMED if len(self.analysis.markers) <= wording.MOST_NAMED else 2
        return [
            prose.sentence(self.analysis, f"{name} {prose.across(numbers, self.settings, most)}")
            for name, numbers in by_name.items()
        ]

    def in_brief(self, indexes: Sequence[int]) -> list[str]:
        """For `first_page`, where it speaks of these scores: in full of one, or else a summary."""
        is_alone = len(indexes) == 1
        return prose.paragraph(
            self.analysis, self.score_sentences(indexes[0]) if is_alone else self.summary()
        )

    def paragraphs(self) -> list[str]:
        """Its own paragraphs of the Results."""
        return []

    def first_page(self, index: int) -> list[str]:
        """Its paragraphs on a report's first page. `index` is that of the selected score."""
        return []

    def is_key(self) -> bool:
        """Whether a short report has its feature's key tables and charts."""
        return True

    def score_to_draw(self, selected: int) -> int:
        """The score that a report selects in its feature's charts."""
        return selected

    def appendix(self, cite: Cite, contents: Contents) -> list[ResultTable]:
        """Its tables at the end of a report, after those in `contents`."""
        return []

    def layers(self, chart: "Chart", scene: "Scene") -> list["Layer"]:
        """What it adds to another feature's chart."""
        return []


class Topic(Enum):
    """The paragraphs of Methods, in their order."""

    OVERALL = auto()
    DATA = auto()
    MODEL = auto()
    CURVES = auto()
    CUTOFFS = auto()
    RISKS = auto()
    COMPARISONS = auto()
    SUBGROUPS = auto()
    VALIDATION = auto()


class Samples(Enum):
    """Which people a feature speaks of, where there are validation data."""

    # The validation data, and then again the development data.
    EACH = auto()
    DEVELOPMENT = auto()
    # One result that speaks of both.
    BOTH = auto()


class Part(Enum):
    """The groups in the contents of the Results page, in their order."""

    ACCURACY = "Accuracy"
    COMPARISONS = "Comparisons"
    MODELS = "Models and validation"
    RISKS = "Risks and decisions"
    REPORTING = "Reporting"


@dataclass(frozen=True)
class Tab:
    """The section of the Results page with a feature's tables and controls. It may be shared."""

    key: str
    title: str
    part: Part = Part.ACCURACY
    _: KW_ONLY
    # It is marked as new when the user's choice makes it apply.
    announces: bool = False
    # What it says while it has no table.
    when_empty: str = "Calculating…"


@dataclass(frozen=True)
class OwnTable:
    """A feature's table that can be saved by itself, with `--table KEY`."""

    key: str
    # Of a leading table, it names the sheet too.
    description: str
    _: KW_ONLY
    # Whether it is one of the `leading_tables`, which a workbook has unasked.
    leads: bool = False
    when_missing: str = "This analysis has no such table."


@dataclass(frozen=True, eq=False)
class Feature:
    result: type[Result]
    _: KW_ONLY
    options: tuple[Option[Any], ...] = ()
    tab: Tab | None = None
    charts: tuple["ChartKind", ...] = ()
    chart_tabs: tuple["ChartTab", ...] = ()
    topic: Topic = Topic.CURVES
    samples: Samples = Samples.EACH
    # Outside the window, its result is given only where this option is on.
    request: Option[bool] | None = None
    needs_score: bool = True
    # The JSON has its keys even where it does not apply, or was not asked for.
    always_in_json: bool = False
    own_table: OwnTable | None = None
    # What even the shortest report has of it, because the study cannot be judged without:
    # so many of its first tables, and of each score's, and the first of these charts that applies.
    key_tables: int | None = 0
    key_charts: tuple["ChartKind", ...] = ()


def as_data(estimate: Estimate, *extras: str) -> Data:
    """`extras` are "se" and "p"."""
    data: Data = {key: getattr(estimate, key) for key in ("value", "low", "high", *extras)}
    if reason := formats.why_missing(estimate):
        data["reason"] = reason
    return data


def merged(first: Any, second: Any) -> Any:
    """Two features' data as one. Lists are about the same things, in the same order."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first | {key: merged(first.get(key), value) for key, value in second.items()}
    if isinstance(first, list) and isinstance(second, list):
        return [merged(*pair) for pair in zip(first, second, strict=True)]
    return second
