"""Charts that set subgroups, classes, or development and validation data side by side."""

from collections.abc import Callable

from roc_app.analysis import formats, wording
from roc_app.analysis.marker import Marker
from roc_app.charts.curves import bands, point, roc_frame, roc_label, roc_points, series
from roc_app.charts.model import Axis, Chart, ChartKind, Dots, Ink, Layer, Line, Note, Scene
from roc_app.charts.palette import REFERENCE_DASH
from roc_app.charts.thinning import CurveTrack
from roc_app.stats.summaries import roc_band

Samples = list[tuple[str, Marker]]


def _subgroups(scene: Scene) -> Samples:
    return [(g.name, g.marker) for g in scene.analysis.groups[scene.active] if g.marker]


def _development_and_validation(scene: Scene) -> Samples:
    analysis = scene.analysis
    if not analysis.validation:
        return []
    return [
        ("Validation", analysis.validation.markers[scene.active]),
        ("Development", analysis.development.markers[scene.active]),
    ]


def _curves_of(scene: Scene, samples: Samples) -> Chart:
    tracks = [
        CurveTrack.of(i, marker, roc_points, scene.zoom) for i, (_, marker) in enumerate(samples)
    ]
    layers = [series(scene, t, t.index, roc_label(samples[t.index][0], t.marker)) for t in tracks]
    return roc_frame(scene, bands(scene, roc_band, [marker for _, marker in samples]) + layers, [])


def _classes(scene: Scene) -> Chart:
    assert scene.analysis.classes is not None
    return _curves_of(scene, list(scene.analysis.classes.markers.items()))


def _side_by_side(key: str, title: str, samples: Callable[[Scene], Samples]) -> ChartKind:
    def build(scene: Scene) -> Chart:
        return _curves_of(scene, samples(scene))

    def marks(scene: Scene) -> list[Layer]:
        value = scene.analysis.applied_cutoff(scene.active)
        places = [point(roc_points, m, m.curve.row_at(value)) for _, m in samples(scene)]
        dots = [Dots([x], [y], ink, size=7) for ink, (x, y) in enumerate(places)]
        text = formats.signed_cutoff(scene.marker, value)
        return [*dots, Note(*max(places), text, strong=True)]

    return ChartKind(
        key=key, title=title, build=build, marks=marks, applies=lambda s: bool(samples(s))
    )


def _forest(scene: Scene) -> Chart:
    rows = [*_subgroups(scene), ("All", scene.marker)]
    ends = [
        end for _, m in rows for end in (m.result.auc.low, m.result.auc.value) if end is not None
    ]
    low = min(0.5, int(10 * min(ends)) / 10)
    layers: list[Layer] = [Line([0.5, 0.5], [0.4 - len(rows), 0.8], "muted", REFERENCE_DASH, 0.8)]
    for place, (_, marker) in enumerate(rows):
        auc, overall = marker.result.auc, marker is scene.marker
        assert auc.value is not None
        ink: Ink = "text" if overall else place
        if auc.low is not None and auc.high is not None:
            layers.append(Line([auc.low, auc.high], [-place] * 2, ink))
        layers.append(Dots([auc.value], [-place], ink, "d" if overall else "s"))
        if len(rows) <= 10:
            share = (auc.value - low) / (1 - low)
            side = (1 if share < 0.25 else -1 if share > 0.75 else 0, 1)
            layers.append(
                Note(auc.value, -place, formats.with_interval(auc), side=side, keeps_height=True)
            )
    names = tuple((-place, formats.elide(name, 18)) for place, (name, _) in enumerate(rows))
    x = Axis(
        f"AUC of {scene.name(scene.marker)} ({wording.interval_name(scene.findings.settings)})", low
    )
    y = Axis(str(scene.analysis.spec.group), 0.4 - len(rows), 0.8, names)
    return Chart(x=x, y=y, layers=layers)


CLASSES = ChartKind(
    key="classes",
    title="Each class against the rest",
    build=_classes,
    applies=lambda scene: scene.analysis.classes is not None,
)
SUBGROUPS = _side_by_side("subgroups", "ROC curves of subgroups", _subgroups)
VALIDATION = _side_by_side("validation", "Validation and development", _development_and_validation)
FOREST = ChartKind(
    key="forest", title="Forest plot of subgroups", build=_forest, applies=SUBGROUPS.applies
)
