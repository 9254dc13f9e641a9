"""Which figures a report has, and their captions."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.feature import Tab
from roc_app.core.figure_set import FigureSet
from roc_app.core.figure_spec import FigureSpec
from roc_app.output.document import Picture
from roc_app.output.figure import render_apart
from roc_app.output.page_style import TEXT_WIDTH
from roc_app.progress import Progress

DPI = 250
# In mm, of a figure of one plot.
NARROW = 95


@dataclass
class Pictures:
    leading: list[Picture] = field(default_factory=list)
    # Those of no section, such as the flow diagram.
    with_results: list[Picture] = field(default_factory=list)
    by_section: dict[Tab, list[Picture]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class _Chart:
    kind: ChartKind
    # With the score selected that it is to show.
    scene: Scene


def draw_figures(
    scene: Scene, figures: FigureSet, in_full: list[Tab], progress: Progress
) -> Pictures:
    """A figure of the user's takes the place of the usual one whose first panel it has."""
    pictures, charts = Pictures(), _charts(scene)
    of_user = _users_figures(scene, figures)
    planned: list[tuple[list[Picture], FigureSpec]] = []
    for position, (name, tab) in enumerate(_chosen_groups(scene, charts, in_full).items()):
        place = pictures.by_section[tab] if tab else pictures.with_results
        if position == 0:
            place = pictures.leading
        panels = tuple(key for key, chart in charts.items() if chart.kind.report_figure == name)
        stand_ins = [one for one in of_user if panels[0] in one.panels and not one.look.development]
        specs = stand_ins or [_usual_figure(charts[panels[0]].scene, panels, figures.current.grey)]
        taken = [spec for _, spec in planned]
        planned += [(place, spec) for spec in specs if spec not in taken]
    taken = [spec for _, spec in planned]
    planned += [(pictures.with_results, spec) for spec in of_user if spec not in taken]
    for done, (place, spec) in enumerate(planned):
        progress(done / len(planned))
        place.append(_picture(scene, figures.with_shared_series(spec)))
    return pictures


def _charts(scene: Scene) -> dict[str, _Chart]:
    """Those that apply, by key."""
    charts: dict[str, _Chart] = {}
    for feature in scene.findings.features:
        result = scene.findings.result(feature)
        seen = replace(scene, active=result.score_to_draw(scene.active)) if result else scene
        charts |= {kind.key: _Chart(kind, seen) for kind in feature.charts if kind.applies(seen)}
    return charts


def _chosen_groups(
    scene: Scene, charts: dict[str, _Chart], in_full: list[Tab]
) -> dict[str, Tab | None]:
    """The section of each usual figure that is wanted, the leading one first."""
    kinds, findings = scene.chart_kinds, scene.findings
    leading_panels = findings.headline.panels if findings.headline else FigureSpec().panels
    chosen: dict[str, Tab | None] = {kinds[leading_panels[0]].report_figure: None}
    for feature, result in findings.results_once():
        key_charts = [kind for kind in feature.key_charts if kind.key in charts]
        if key_charts and result.is_key():
            chosen.setdefault(key_charts[0].report_figure, feature.tab)
    for feature in findings.features:
        for kind in feature.charts if feature.tab in in_full else ():
            if kind.report_figure and kind.key in charts:
                chosen.setdefault(kind.report_figure, feature.tab)
    if findings.headline and in_full:
        chosen.setdefault(kinds[FigureSpec().panels[0]].report_figure, None)
    return chosen


def _usual_figure(scene: Scene, panels: tuple[str, ...], grey: bool) -> FigureSpec:
    is_wide = len(panels) > 1 or scene.chart_kinds[panels[0]].is_wide
    width = TEXT_WIDTH if is_wide else NARROW
    score = scene.marker.column.name if scene.analysis.markers else ""
    return FigureSpec(panels=panels, score=score, width_mm=width, grey=grey, look=scene.look)


def _users_figures(scene: Scene, figures: FigureSet) -> list[FigureSpec]:
    """Without the panels that the analysis no longer has."""
    found = []
    for spec in figures.specs:
        panels = scene.panels_of(spec)
        if panels and spec.is_worked_on:
            # The current figure's title heads the report.
            title = "" if spec is figures.current else spec.title
            found.append(replace(spec, panels=panels, title=title))
    return found


def _picture(scene: Scene, spec: FigureSpec) -> Picture:
    # A figure that is wider than the page is shrunk, and needs fewer pixels.
    dpi = round(DPI * min(1, TEXT_WIDTH / spec.width))
    png, about = render_apart(scene, replace(spec, dpi=dpi))
    kinds = scene.for_figure(spec).chart_kinds
    titles = [f"{kinds[key].title}." for key in spec.panels]
    if len(titles) > 1:
        titles = [
            f"({letter}) {title}" for letter, title in zip(ascii_uppercase, titles, strict=False)
        ]
    return Picture(png, spec.width, " ".join([*titles, *about]), spec.panels)
