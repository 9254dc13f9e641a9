"""One kind of chart, tied to the state: it follows the cutoff, and the mouse and keys move it."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from roc_app.core.charts.description import Chart, Layer, Track
from roc_app.core.charts.scene import ChartKind, Scene
from roc_app.core.marker import Marker
from roc_app.gui.canvas import picking
from roc_app.gui.canvas.handle import HandleMover
from roc_app.gui.canvas.hover import Hover
from roc_app.gui.canvas.lines import with_selected
from roc_app.gui.canvas.plot import MANY_CURVES, Plot
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.widgets import column

HELP_WITHOUT_CUTOFF = "Double click: enlarge. Right click: more. Wheel: zoom. Shift+drag: pan."
HELP = f"Click or drag to move the {{}}. {HELP_WITHOUT_CUTOFF} Keys: arrows, +, −, 0, Menu."
ZOOM_PER_KEY = 1.5
# Page Up and Page Down cross the whole curve in this many presses.
PAGES = 50
STOPS_PER_PAGE = 5
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


@dataclass(frozen=True, eq=False)
class _Drag:
    """One press of the mouse. The state undoes all the changes of one drag as a single step."""

    # The zone edge that is held, or None for the cutoff itself.
    edge: int | None
    # The curve whose cutoff is held, where that is not a score's but a subgroup's, say.
    track: Track | None = None


class ChartView(SceneView):
    def __init__(self, state: State, kind: ChartKind, canvas: QWidget) -> None:
        super().__init__(state)
        self.kind = kind
        self._drag: _Drag | None = None
        self._markers_shown: tuple[Marker, ...] = ()

        self.plot = Plot(state.turns)
        self.plot.setAccessibleName(kind.title)
        self.plot.setAccessibleDescription(HELP.format("cutoff"))
        self.plot.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLayout(column(self.plot))
        self._mover = HandleMover(state, self.plot)
        self._mover.moved.connect(self._show_marks)
        self.hover = Hover(self.plot, kind, canvas)
        self._marks: list[Layer] = []
        # Keys and focus go to the plot, and the mouse to its viewport.
        self.plot.installEventFilter(self)
        self.plot.viewport().installEventFilter(self)

        # Once zooming pauses, the chart is built again with the detail of the part in view.
        self._detail_timer = QTimer(self, singleShot=True, interval=80)
        self._detail_timer.timeout.connect(self._on_change)
        self.plot.box.sigRangeChanged.connect(lambda: self._detail_timer.start())

    def needs_own_turn(self, scene: Scene) -> bool:
        return super().needs_own_turn(scene) or self.kind.count(scene) >= MANY_CURVES

    def refresh(self, scene: Scene) -> None:
        if not self.kind.applies(scene):
            return
        is_same_data = any(map(self._is_shown, scene.analysis.markers))
        if not is_same_data:
            self.plot.reset_zoom()
        self._markers_shown = scene.analysis.markers
        zoom = self.plot.zoom
        chart = self.kind.build(replace(scene, zoom=zoom))
        if chart.is_waiting and is_same_data and not scene.whole.stopped:
            self._show_marks()
            return
        self.plot.score_names = [marker.name for marker in scene.analysis.markers]
        self.plot.show_chart(replace(chart, layers=with_selected(chart.layers, scene.ink)))
        self._marks = self.kind.marks(replace(scene, curves=chart.curves))
        self._show_marks()
        self._describe_gestures(chart)
        if zoom is None:
            self._detail_timer.stop()

    def follow_cutoff(self, scene: Scene) -> None:
        if self.kind.follows_rule:
            self.refresh(scene)
        elif self.plot.chart and self.kind.applies(scene):
            self._marks = self.kind.marks(replace(scene, curves=self.plot.chart.curves))
            self._show_marks()

    def _is_shown(self, marker: Marker) -> bool:
        if self._mover.handle:
            # Moving a handle makes new curves, of the same scores.
            return any(marker.column is shown.column for shown in self._markers_shown)
        return any(marker.curve is shown.curve for shown in self._markers_shown)

    def _show_marks(self) -> None:
        self.hover.card.hide()
        self.plot.show_marks(self._mover.marks() + self._marks, hover=[])

    def _describe_gestures(self, chart: Chart) -> None:
        if chart.handle:
            self.plot.setAccessibleDescription(HELP.format(chart.handle.name))
        can_move = chart.handle or (chart.tracks and not self.state.is_locked)
        help_text = self.plot.accessibleDescription() if can_move else HELP_WITHOUT_CUTOFF
        self.plot.setStatusTip(help_text)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """True keeps an event from pyqtgraph, which zooms and pans with those that it gets."""
        if isinstance(event, QMouseEvent | QKeyEvent):
            # A chart that waits for its turn may be of other scores.
            self.state.turns.finish(self._on_change)
        if isinstance(event, QMouseEvent) and watched is not self.plot:
            return self._on_mouse(event)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._on_key(Qt.Key(event.key()))
        if isinstance(event, QFocusEvent):
            self.plot.show_focus(event.gotFocus() and event.reason() in _BY_KEYBOARD)
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide, QEvent.Type.Wheel):
            self.hover.hide()
        return False

    def _on_mouse(self, event: QMouseEvent) -> bool:
        scene = self.state.scene()
        if scene is None:
            return False
        is_press = event.type() == QEvent.Type.MouseButtonPress
        if is_press and (score := self.plot.score_in_legend(event.position())):
            self.state.activate(score)
            return True
        is_move = event.type() == QEvent.Type.MouseMove
        if is_move and self._drag is not None:
            self._continue_drag(self._drag, scene, event.position())
            return True
        if self._mover.handle and self._mover.on_mouse(event):
            return True
        if is_move and not event.buttons():
            self.hover.show(scene, event.position())
            return True
        if is_move or not picking.tracks_of(self.plot):
            return False
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if event.type() == QEvent.Type.MouseButtonRelease:
            was_dragging = self._drag is not None
            self._drag = None
            return was_dragging
        return self._on_mouse_press(scene, event)

    def _on_mouse_press(self, scene: Scene, event: QMouseEvent) -> bool:
        wants_to_pan = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if wants_to_pan or self.state.is_locked:
            return False
        if self.plot.is_on_data(event.position()):
            self._start_drag(scene, event.position())
        return True

    def _start_drag(self, scene: Scene, pointer: QPointF) -> None:
        self.plot.setFocus()
        hit = picking.nearest_among(self.plot, picking.tracks_of(self.plot), scene, pointer)
        if self.plot.chart and self.plot.chart.with_cutoff:
            self._drag = _Drag(None, hit.track)
            self._continue_drag(self._drag, scene, pointer)
            return
        self._drag = _Drag(picking.zone_edge_at(self.plot, scene, pointer))
        if self._drag.edge is None:
            self.state.activate(scene.analysis.markers[hit.track.index].column.name)
            self.state.pick(hit.row, self._drag)

    def _continue_drag(self, drag: _Drag, scene: Scene, pointer: QPointF) -> None:
        chart = self.plot.chart
        if drag.track and chart and chart.with_cutoff:
            row = picking.nearest_row(self.plot, drag.track, pointer)
            self.state.change(chart.with_cutoff(self.state.spec, drag.track.index, row), drag)
            return
        track = picking.active_track(self.plot, scene)
        if track is None:
            return
        row = picking.nearest_row(self.plot, track, pointer)
        if drag.edge is None:
            self.state.pick(row, drag)
        else:
            self.state.cutoffs.pick_zone_edge(drag.edge, row, drag)

    def _on_key(self, key: Qt.Key) -> bool:
        scene = self.state.scene()
        if scene is None or self.plot.chart is None:
            return False
        track = picking.active_track(self.plot, scene)
        page = STOPS_PER_PAGE if self._mover.handle else max(len(scene.marker.curve) // PAGES, 1)
        steps = _steps_of(key, page)
        if steps and self._mover.handle:
            self._mover.step(steps)
        elif steps and track is not None:
            self._step_cutoff(scene, track, steps)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal):
            self._scale_view(scene, track, 1 / ZOOM_PER_KEY)
        elif key == Qt.Key.Key_Minus:
            self._scale_view(scene, track, ZOOM_PER_KEY)
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Escape):
            self.plot.reset_zoom()
        else:
            return False
        return True

    def _step_cutoff(self, scene: Scene, track: Track, rows: int) -> None:
        _, y = track.locate(1)
        is_score_axis = y is None
        # Along a score's axis, a higher cutoff is an earlier row, unless lower is positive.
        runs_backwards = is_score_axis and not scene.marker.curve.lower
        self.state.step(-rows if runs_backwards else rows)

    def _scale_view(self, scene: Scene, track: Track | None, factor: float) -> None:
        """Zooms around the cutoff. Where that has no height, only the x axis is scaled."""
        if track is None:
            self.plot.box.scaleBy([factor if free else 1 for free in self.plot.box.mouseEnabled()])
            return
        x, y = track.locate(scene.analysis.cutoffs[scene.active].row)
        if y is None or math.isnan(y):
            self.plot.box.scaleBy((factor, 1), center=QPointF(x, 0))
        else:
            self.plot.box.scaleBy((factor, factor), center=QPointF(x, y))


def _steps_of(key: Qt.Key, page: int) -> int:
    """Positive to the right, and 0 for a key that moves nothing."""
    steps = {
        Qt.Key.Key_Right: 1,
        Qt.Key.Key_Up: 1,
        Qt.Key.Key_Left: -1,
        Qt.Key.Key_Down: -1,
        Qt.Key.Key_PageUp: page,
        Qt.Key.Key_PageDown: -page,
    }
    return steps.get(key, 0)
