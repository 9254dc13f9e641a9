"""The words under a figure: which data it shows, and what its marks mean."""

from roc_app.core import formats, wording
from roc_app.core.charts.description import Chart, Dots, Layer, LegendEntry
from roc_app.core.charts.placement import legend_entries
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.stats.rules import Goal


def whole_caption(scene: Scene, kinds: list[ChartKind], charts: list[Chart]) -> list[str]:
    of_kinds = [kind.caption(scene) for kind in kinds if kind.caption]
    if len(of_kinds) == len(kinds):
        shows_both = all(kind.shows_both for kind in kinds)
        lines = [] if shows_both else [wording.which_data(scene.analysis)]
    else:
        has_marks = any(kind.marks(scene) and not kind.about_marks(scene) for kind in kinds)
        lines = _usual_caption(scene, charts, has_marks and scene.look.mark_cutoff)
    lines += [kind.about_lines for kind in kinds]
    if scene.look.mark_cutoff:
        lines += [kind.about_marks(scene) for kind in kinds]
    return [line for line in dict.fromkeys(lines + of_kinds) if line]


def _usual_caption(scene: Scene, charts: list[Chart], marks_cutoff: bool) -> list[str]:
    layers = [layer for chart in charts for layer in chart.layers]
    lines = [
        _about_the_data(scene, layers),
        _about_the_marks(scene, layers) if marks_cutoff else "",
    ]
    return [line for line in (*lines, wording.what_if(scene.marker, scene.terms)) if line]


def _about_the_data(scene: Scene, layers: list[Layer]) -> str:
    analysis, counts = scene.analysis, wording.class_counts(scene.marker)
    if len({m.curve.sizes for m in analysis.markers}) > 1:
        counts += f" with {formats.left_to_right(scene.marker.name)}"
    sentences = [wording.which_data(analysis), f"{counts}."]
    if scene.marker.curve.is_weighted:
        sentences.append("Estimates are weighted.")
    entries = [entry for _, entry in legend_entries(layers)]
    if any(entry.has_interval for entry in entries):
        sentences.append(wording.interval_note(analysis.cohort, analysis.spec.settings))
    if not analysis.cohort.design.independent:
        sentences += _missing_intervals(entries)
    if any(map(analysis.is_cross_validated, analysis.markers)):
        sentences.append("CV: cross-validated.")
    sentences.append(wording.if_picked(analysis, analysis.markers))
    return " ".join(filter(None, sentences))


def _missing_intervals(entries: list[LegendEntry]) -> list[str]:
    """A legend has no room to say why."""
    sentences = (
        f"CI of the {entry.statistic}: {reason}."
        for entry in entries
        if entry.estimate
        and not entry.omits_interval
        and (reason := formats.why_missing(entry.estimate))
    )
    return list(dict.fromkeys(sentences))


def _about_the_marks(scene: Scene, layers: list[Layer]) -> str:
    marker, cutoff = scene.marker, scene.analysis.cutoffs[scene.active]
    sensitivity, specificity, ppv = (
        formats.value_of(cutoff.estimate(key), formats.percent)
        for key in ("sensitivity", "specificity", "ppv")
    )
    timing, horizons = marker.cohort.timing, scene.analysis.spec.design.horizons
    when = f", at {timing.text(horizons[0])}" if timing else ""
    # The mark lies on the curve of these data, whereas the text leads with corrected figures.
    caveat = (
        " (apparent, not corrected for optimism)"
        if scene.analysis.is_apparent(scene.active)
        else ""
    )
    where = wording.capital(wording.at_cutoff(marker, cutoff.value))
    sentences = [
        f"{where} ({wording.origin(scene.analysis, scene.active, scene.terms)}){when}: "
        f"{scene.terms.sensitivity} {sensitivity}, {scene.terms.specificity} {specificity}, "
        f"{scene.terms.ppv} {ppv}{caveat}."
    ]
    shapes = {layer.shape for layer in layers if isinstance(layer, Dots) and layer.hollow}
    if "o" in shapes and len(scene.analysis.markers) > 1:
        sentences.append("Open circles: the other scores’ cutoffs.")
    if "d" in shapes and cutoff.row != marker.result.optimum(Goal()).row:
        sentences.append("Diamond: the best Youden’s J.")
    if "s" in shapes:
        sentences.append("Squares: the edges of the zones.")
    return " ".join(sentences)
