"""Which cutoff the pointer is at."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF

from roc_app.core.charts.description import Track
from roc_app.core.charts.scene import Scene
from roc_app.gui.canvas.plot import Plot

# In pixels: how near the pointer must be to grab a zone's edge.
GRAB_REACH = 8
# In pixels. Where curves run together, the active score is the one that is picked.
HEAD_START = 3


@dataclass(frozen=True)
class Hit:
    """A row of one score's ROC table, and its distance from the pointer in pixels."""

    track: Track
    row: int
    distance: float


def tracks_of(plot: Plot) -> list[Track]:
    return [] if plot.chart is None else plot.chart.tracks


def active_track(plot: Plot, scene: Scene) -> Track | None:
    """None where the tracks are not the scores."""
    if plot.chart and plot.chart.with_cutoff:
        return None
    return next((track for track in tracks_of(plot) if track.index == scene.active), None)


def nearest_row(plot: Plot, track: Track, pointer: QPointF) -> int:
    x, y = plot.to_chart(pointer)
    return track.nearest(x, y, plot.box.viewPixelSize())


def nearest_among(plot: Plot, tracks: list[Track], scene: Scene, pointer: QPointF) -> Hit:
    def distance_after_head_start(hit: Hit) -> float:
        return hit.distance - HEAD_START if hit.track.index == scene.active else hit.distance

    x, y = plot.to_chart(pointer)
    pixel_size = plot.box.viewPixelSize()
    hits = []
    for track in tracks:
        row = track.nearest(x, y, pixel_size)
        hits.append(Hit(track, row, _distance(plot, track, row, pointer)))
    return min(hits, key=distance_after_head_start)


def zone_edge_at(plot: Plot, scene: Scene, pointer: QPointF) -> int | None:
    """The number of the zone edge that is within reach, and no further away than the cutoff."""
    track = active_track(plot, scene)
    edges = scene.analysis.zone_edges(scene.active)
    if track is None or not edges:
        return None
    rows = [scene.marker.curve.row_at(edge) for edge in edges]
    distances = [_distance(plot, track, row, pointer) for row in rows]
    to_cutoff = _distance(plot, track, scene.analysis.cutoffs[scene.active].row, pointer)
    nearest = min(distances)
    return distances.index(nearest) if nearest <= min(GRAB_REACH, to_cutoff) else None


def _distance(plot: Plot, track: Track, row: int, pointer: QPointF) -> float:
    x, y = track.locate(row)
    if y is None:
        # The row is drawn as a vertical line.
        return abs(plot.to_widget(x, 0).x() - pointer.x())
    if math.isnan(y):
        return math.inf
    offset = plot.to_widget(x, y) - pointer
    return math.hypot(offset.x(), offset.y())
