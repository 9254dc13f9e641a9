"""The kinds of chart, and the scene from which each is made."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

import numpy as np

from roc_app.core.analysis import Analysis
from roc_app.core.charts.description import Axis, Chart, Layer, Plotted, Range, Role, Series
from roc_app.core.feature import Result
from roc_app.core.figure_spec import FigureSpec, Look
from roc_app.core.findings import Findings
from roc_app.core.formats import left_to_right, percent, points
from roc_app.core.marker import Marker
from roc_app.core.wording import in_data
from roc_app.stats.terms import Terms


@dataclass(frozen=True)
class Scene:
    """The findings as they are being looked at."""

    # Of both the development and the validation data. `findings` is of those on show.
    whole: Findings
    # The score whose cutoff is selected.
    active: int = 0
    look: Look = field(default_factory=Look)
    # The part of the x axis that is in view, which gets the detail.
    zoom: Range | None = None
    # The names that the user gave, which `renamed` puts in place.
    names: tuple[tuple[str, str], ...] = ()
    # The chart's x axis says which data it shows, so the scores' names need not.
    is_data_named: bool = False
    # Those of the chart that is being marked, where they are at hand: in a drag, say.
    curves: Sequence[Plotted] = ()

    @cached_property
    def findings(self) -> Findings:
        return self.whole.in_development if self.look.development else self.whole.leading

    @property
    def analysis(self) -> Analysis:
        analysis = self.whole.analysis
        return analysis.in_development if self.look.development else analysis.leading

    @property
    def in_development(self) -> "Scene":
        """Of the development data, whichever data are on show."""
        return replace(self, look=replace(self.look, development=True))

    @property
    def terms(self) -> Terms:
        return self.whole.terms

    @property
    def marker(self) -> Marker:
        return self.analysis.markers[self.active]

    def score_ink(self, index: int) -> Series:
        spec = self.analysis.spec
        return Series(Role.SCORE, spec.colours[index], spec.scores[index].column)

    @property
    def ink(self) -> Series:
        """The selected score's."""
        return self.score_ink(self.active)

    def plotted_scores(self, name_of: Callable[[Marker], str]) -> list[Plotted]:
        markers = enumerate(self.analysis.markers)
        return [Plotted(name_of(one), one, self.score_ink(index)) for index, one in markers]

    @property
    def chart_kinds(self) -> dict[str, "ChartKind"]:
        """Those that this analysis has, by key."""
        kinds = (kind for feature in self.whole.features for kind in feature.charts)
        return {kind.key: kind for kind in kinds if kind.applies(self)}

    def axis_name(self, marker: Marker) -> str:
        """With its unit too, unless the name holds that already."""
        return self.name(marker, "" if marker.heading == marker.name else marker.scale.shown_unit)

    def name(self, marker: Marker, unit: str = "", *, corrected: bool = False) -> str:
        """With what its curve is of, where that could be in doubt. `corrected` figures follow."""
        remarks = [unit, "" if self.is_data_named else self.analysis.data_name]
        if self.analysis.is_cross_validated(marker):
            remarks.append("CV")
        if self.analysis.is_picked(marker) and not corrected:
            remarks.append("apparent")
        remark = ", ".join(filter(None, remarks))
        return left_to_right(marker.name) + (f" ({remark})" if remark else "")

    def legend_name(self, marker: Marker) -> str:
        """Before its AUC. A legend has little room, so a lone score's modalities go by theirs."""
        is_alone = len(self.analysis.markers) == 1 and not self.analysis.data_name
        modality = marker.cohort.modality
        if modality and is_alone:
            return left_to_right(modality)
        return self.name(marker, corrected=True)

    def for_figure(self, figure: FigureSpec) -> "Scene":
        """With the figure's look, and its own score while the analysis has that."""
        columns = self.whole.analysis.spec.score_columns
        active = columns.index(figure.score) if figure.score in columns else self.active
        return replace(self, active=active, look=figure.look)

    def panels_of(self, figure: FigureSpec) -> tuple[str, ...]:
        """Without those that the analysis no longer has."""
        kinds = self.for_figure(figure).chart_kinds
        return tuple(key for key in figure.panels if key in kinds)

    def renamed(self) -> "Scene":
        """For a figure or a report, under the names that the user gave."""
        if not self.names:
            return self
        analysis = self.whole.analysis.renamed(dict(self.names))
        return replace(self, whole=replace(self.whole, analysis=analysis), names=())

    def share_axis(self, label: str) -> Axis:
        shares = np.linspace(0, 1, 6).tolist()
        if self.look.percent:
            ticks = tuple((share, f"{100 * share:.0f}") for share in shares)
            return Axis(f"{label} (%)", ticks=ticks, write=points, per_unit=100)
        return Axis(label, ticks=tuple((share, f"{share:.1f}") for share in shares), write=percent)


@dataclass(frozen=True, kw_only=True)
class ChartKind:
    key: str
    title: str
    # What stays when the cutoff moves, and what moves with it.
    describe: Callable[[Scene], Chart]
    marks: Callable[[Scene], list[Layer]] = lambda scene: []
    # What a caption says of its marks, where they are not the selected cutoff.
    about_marks: Callable[[Scene], str] = lambda scene: ""
    # What a caption says of lines that its legend does not explain.
    about_lines: str = ""
    applies: Callable[[Scene], bool] = lambda scene: True
    # How many curves, or rows, it draws. The window gives a chart of many a turn of its own.
    count: Callable[[Scene], int] = lambda scene: len(scene.analysis.markers)
    # For a chart that is not of positives and negatives: what a caption says in their place.
    caption: Callable[[Scene], str] | None = None
    # Its layers too depend on how the cutoff was chosen.
    follows_rule: bool = False
    # A figure describes it anew for an edited x axis, as it does any chart in a Plane.
    follows_range: bool = False
    # In a report, the charts that share this key make one figure. Without one, it is left out.
    report_figure: str = ""
    # Even by itself, it takes the whole width of a report's page.
    is_wide: bool = False
    # It shows the validation and the development data together.
    shows_both: bool = False
    # Its x axis says which of the two it shows, as any chart's does where there are several scores.
    adds_data_name: bool = False
    # The fields of Look that its menu offers.
    switches: tuple[str, ...] = ()
    # What a figure draws for it, where the window's low strip would not suit a page.
    in_print: "ChartKind | None" = None

    def build(self, scene: Scene) -> Chart:
        """With what other features add to a chart in a Plane."""
        has_several_scores = len(scene.analysis.markers) > 1 and not self.shows_both
        scene = replace(scene, is_data_named=self.adds_data_name or has_several_scores)
        chart = self.describe(scene)
        if scene.is_data_named:
            chart = chart.with_x_label(chart.x.label + in_data(scene.analysis))
        if chart.plane is None:
            return chart
        drawing = [each for each in scene.whole.features if each.result.layers is not Result.layers]
        results = (result for _, result in replace(scene.findings, features=drawing).results())
        added = [layer for result in results for layer in result.layers(chart, scene)]
        return replace(chart, layers=chart.layers + added)


@dataclass(frozen=True)
class ChartTab:
    """Where the window shows charts: side by side, with an optional strip."""

    title: str
    charts: tuple[ChartKind, ...]
    _: KW_ONLY
    # One is on show at a time: the first, until the user picks another.
    strips: tuple[ChartKind, ...] = ()
    # It comes to the front when the user's choice makes it apply.
    announces: bool = False
