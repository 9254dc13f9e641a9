"""One kind of chart, tied to the state: it follows the cutoff, and the mouse and keys move it."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from roc_app.core import formats, wording
from roc_app.core.charts.description import Dots, Layer, Line, Note, Track
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.gui.canvas.plot import Plot
from roc_app.gui.follower import Follower
from roc_app.gui.state import State
from roc_app.gui.widgets import button, column

# In pixels: how near the pointer grabs a zone's edge, and the active score's head start.
GRAB, HEAD_START, HOVER = 8, 3, 40
HELP = "Click or drag to move the cutoff. Wheel: zoom. Shift+drag: pan. Keys: arrows, +, −, 0."
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


@dataclass(frozen=True)
class _Hit:
    track: Track
    row: int
    distance: float


@dataclass(frozen=True, eq=False)
class _Drag:
    # The zone edge that is held, or None for the cutoff itself.
    edge: int | None


class ChartView(Follower):
    def __init__(self, state: State, kind: ChartKind) -> None:
        super().__init__(state)
        self.kind, self.plot = kind, Plot()
        self._drag: _Drag | None = None
        self._built: tuple[object, ...] = ()
        self.setLayout(column(self.plot))
        self.plot.setAccessibleName(kind.title)
        self.plot.setAccessibleDescription(HELP)
        self.plot.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.plot.installEventFilter(self)
        self.plot.viewport().installEventFilter(self)
        self.reset = button("Reset zoom", self.plot.reset_zoom)
        self.reset.setParent(self)
        self.reset.hide()
        self._detail = QTimer(self, singleShot=True, interval=80)
        self._detail.timeout.connect(self._on_change)
        self.plot.box.sigRangeChanged.connect(self._on_zoom)

    def refresh(self, scene: Scene) -> None:
        if not self.kind.applies(scene):
            return
        curves = [marker.curve for marker in scene.analysis.markers]
        if self._built and not any(curve in self._built for curve in curves):
            self.plot.reset_zoom()
        self._built = tuple(curves)
        zoom = self.plot.zoom
        self.plot.show_chart(self.kind.build(replace(scene, zoom=zoom)))
        self.plot.show_marks(self.kind.marks(scene), [])
        movable = bool(self.plot.chart and self.plot.chart.tracks) and not self.state.is_locked
        self.plot.setStatusTip(HELP if movable else "Wheel: zoom. Drag: pan.")
        if zoom is None:
            self._detail.stop()

    def follow_cutoff(self, scene: Scene) -> None:
        if self.kind.follows_rule:
            self.refresh(scene)
        elif self.kind.applies(scene):
            self.plot.show_marks(self.kind.marks(scene), [])

    def _on_zoom(self) -> None:
        self.reset.setVisible(self.plot.zoom is not None)
        self.reset.adjustSize()
        self.reset.move(self.width() - self.reset.width() - 6, 4)
        self._detail.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            return self._on_key(event)
        if kind == QEvent.Type.Leave:
            self.plot.show_marks(self.plot.marks, [])
        elif isinstance(event, QFocusEvent):
            self.plot.show_focus(event.gotFocus() and event.reason() in _BY_KEYBOARD)
        scene = (
            self.state.scene()
            if isinstance(event, QMouseEvent) and watched is not self.plot
            else None
        )
        if (
            not isinstance(event, QMouseEvent)
            or scene is None
            or not (self.plot.chart and self.plot.chart.tracks)
        ):
            return False
        if kind == QEvent.Type.MouseMove:
            if self._drag:
                self._drag_to(scene, event.position())
            elif not event.buttons():
                self._hover(scene, event.position())
            return self._drag is not None
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if kind == QEvent.Type.MouseButtonRelease:
            held, self._drag = self._drag, None
            return held is not None
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or self.state.is_locked:
            return False
        if self.plot.is_on_data(event.position()):
            self._press(scene, event.position())
        return True

    def _distance(self, track: Track, row: int, position: QPointF) -> float:
        x, y = track.locate(row)
        if y is not None and math.isnan(y):
            return math.inf
        offset = self.plot.to_widget(x, y or 0) - position
        return math.hypot(offset.x(), 0 if y is None else offset.y())

    def _hit(self, position: QPointF, active: int, *, only_active: bool = False) -> _Hit:
        assert self.plot.chart is not None
        (x, y), per_pixel = self.plot.to_chart(position), self.plot.box.viewPixelSize()
        hits = []
        for track in self.plot.chart.tracks:
            if track.index == active or not only_active:
                row = track.nearest(x, y, per_pixel)
                hits.append(_Hit(track, row, self._distance(track, row, position)))
        return min(hits, key=lambda hit: hit.distance - HEAD_START * (hit.track.index == active))

    def _press(self, scene: Scene, position: QPointF) -> None:
        self.plot.setFocus()
        track = self._hit(position, scene.active, only_active=True).track
        edges = [
            scene.marker.curve.row_at(value) for value in scene.analysis.zone_edges(scene.active)
        ]
        gaps = [self._distance(track, row, position) for row in edges]
        own = self._distance(track, scene.analysis.cutoffs[scene.active].row, position)
        if gaps and min(gaps) <= min(GRAB, own):
            self._drag = _Drag(gaps.index(min(gaps)))
            return
        self._drag, hit = _Drag(None), self._hit(position, scene.active)
        self.state.activate(scene.analysis.markers[hit.track.index].name)
        self.state.pick(hit.row, self._drag)

    def _drag_to(self, scene: Scene, position: QPointF) -> None:
        assert self._drag is not None
        row = self._hit(position, scene.active, only_active=True).row
        zones = list(scene.analysis.spec.scores[scene.active].zones)
        if self._drag.edge is None:
            self.state.pick(row, self._drag)
        elif self._drag.edge < len(zones):
            zones[self._drag.edge] = formats.row_text(scene.marker, max(row, 1))
            self.state.change_score(self._drag, zones=tuple(zones))

    def _hover(self, scene: Scene, position: QPointF) -> None:
        hit, marks = self._hit(position, scene.active), list[Layer]()
        marker, (x, y) = scene.analysis.markers[hit.track.index], hit.track.locate(hit.row)
        if hit.distance <= HOVER and self.plot.is_on_data(position):
            counts, text = (
                marker.curve.counts(hit.row),
                wording.condition(marker, marker.curve.threshold(hit.row)),
            )
            rates = (
                formats.percent(float(a / b))
                for a, b in ((counts.tp, counts.positives), (counts.tn, counts.negatives))
            )
            text = formats.elide(text, 34) + "\nsens. {}, spec. {}".format(*rates)
            if y is None:
                low, high = self.plot.surface().y
                marks, y = [Line([x, x], [low, high], "muted", width=0.8)], (low + high) / 2
            else:
                marks = [Dots([x], [y], hit.track.index, size=7, hollow=True)]
            marks.append(Note(x, y, text, strong=True, side=(1, -1)))
        self.plot.show_marks(self.plot.marks, marks)

    def _on_key(self, event: QKeyEvent) -> bool:
        key, scene, keys = Qt.Key(event.key()), self.state.scene(), Qt.Key
        if scene is None or self.plot.chart is None:
            return False
        steps = {keys.Key_Right: 1, keys.Key_Up: 1, keys.Key_Left: -1, keys.Key_Down: -1}
        leap = max(len(scene.marker.curve) // 50, 1)
        steps |= {keys.Key_PageUp: leap, keys.Key_PageDown: -leap}
        tracks = [track for track in self.plot.chart.tracks if track.index == scene.active]
        if key in steps and tracks:
            # Along a score's own axis, a higher cutoff is an earlier row.
            backwards = tracks[0].locate(1)[1] is None and not scene.marker.curve.lower
            self.state.step(-steps[key] if backwards else steps[key])
        elif key in (keys.Key_Plus, keys.Key_Equal, keys.Key_Minus):
            x, y = (
                tracks[0].locate(scene.analysis.cutoffs[scene.active].row) if tracks else (0.5, 0.5)
            )
            factor, has_y = 1.5 if key == keys.Key_Minus else 1 / 1.5, y is not None and y == y
            self.plot.box.scaleBy(
                (factor, factor if has_y else 1), QPointF(x, y if y is not None and has_y else 0)
            )
        elif key in (keys.Key_0, keys.Key_Escape):
            self.plot.reset_zoom()
        else:
            return False
        return True
