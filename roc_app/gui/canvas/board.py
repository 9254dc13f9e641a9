"""The charts of one tab: which of them are on show, where they lie, and each one's menu."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from roc_app.core.charts.scene import ChartTab
from roc_app.features.bands import BANDS
from roc_app.gui.canvas.arrangement import Shape, arrange
from roc_app.gui.canvas.chart_view import ChartView
from roc_app.gui.canvas.controls import ChartControls
from roc_app.gui.canvas.legends import Legends
from roc_app.gui.icons import icon
from roc_app.gui.saving import Saving
from roc_app.gui.widgets import literal, popup_menu

# The View menu's actions, by the name of the option or the field of Look that each sets.
Switches = Mapping[str, QAction]
LOWEST = 280


class Board(QWidget):
    # Other charts are on show.
    changed = Signal()

    def __init__(self, saving: Saving, switches: Switches, tab: ChartTab) -> None:
        super().__init__()
        self._saving = saving
        self._switches = switches
        self._kinds = {kind.key: kind for kind in (*tab.charts, *tab.strips)}
        self._charts = [kind.key for kind in tab.charts]
        self._strips = [kind.key for kind in tab.strips]
        # Each is built when it is first shown.
        self.views: dict[str, ChartView] = {}
        # The key of the chart that fills the canvas.
        self.filling: str | None = None
        self._hidden = set(self._recall("hidden"))
        self._strip = next((key for key in self._recall("strip") if key in self._strips), None)
        self._strip = self._strip or next(iter(self._strips), None)
        if not self.shown:
            self._hidden.clear()
        self._escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), self, self.show_again)
        self.legends = Legends(self, saving.state.activate)
        self.setMinimumHeight(LOWEST)
        self._show()

    @property
    def shown(self) -> list[str]:
        """The keys of the charts on show, with the strip last."""
        if self.filling:
            return [self.filling]
        return [key for key in self._offered if key not in self._hidden]

    @property
    def hidden_titles(self) -> list[str]:
        return [self._kinds[key].title for key in self._offered if key in self._hidden]

    @property
    def for_a_figure(self) -> tuple[str, ...]:
        """The strip counts only where it is alone."""
        return tuple([key for key in self.shown if key in self._charts] or self.shown)

    @property
    def _offered(self) -> list[str]:
        return [*self._charts, self._strip] if self._strip else self._charts

    def toggle_filling(self, key: str) -> None:
        has_company = len(self.shown) > 1
        self.filling = key if has_company else None
        self._show()
        self.views[key].plot.setFocus()

    def show_again(self) -> None:
        """Back from a filled canvas, or else brings back the hidden charts."""
        # The button that asks for this then goes, and would pass the focus to another panel.
        self.views[self.shown[0]].plot.setFocus()
        if self.filling:
            self.filling = None
        else:
            self._hidden.clear()
        self._keep()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _hide(self, key: str) -> None:
        self.filling = None
        self._hidden.add(key)
        self._keep()

    def _unhide(self, key: str) -> None:
        self.filling = None
        self._hidden.discard(key)
        self._keep()

    def _use_strip(self, key: str) -> None:
        self._strip = key
        self.filling = key if self.filling else None
        self._keep()
        self.views[key].plot.setFocus()

    def _recall(self, what: str) -> list[str]:
        return self._saving.preferences.texts(f"charts/{self._charts[0]}/{what}")

    def _keep(self) -> None:
        for what, keys in (("hidden", sorted(self._hidden)), ("strip", [self._strip or ""])):
            self._saving.preferences.keep_texts(f"charts/{self._charts[0]}/{what}", keys)
        self._show()

    def _show(self) -> None:
        shown = self.shown
        for key in shown:
            if key not in self.views:
                self._build(key)
            self.views[key].show()
        for key, view in self.views.items():
            if key not in shown:
                if view.plot.hasFocus():
                    # Or Qt would pass it on as Tab does, with a ring that nobody asked for.
                    self.views[shown[-1]].plot.setFocus()
                view.hide()
        self._escape.setEnabled(self.filling is not None)
        self._arrange()
        self.changed.emit()

    def _build(self, key: str) -> None:
        view = self.views[key] = ChartView(self._saving.state, self._kinds[key], self)
        view.setParent(self)
        view.plot.reshaped.connect(self._arrange)
        view.plot.chart_changed.connect(self._arrange)
        controls = ChartControls(view)
        controls.double_clicked.connect(partial(self.toggle_filling, key))
        controls.menu_requested.connect(partial(self._open_menu, key))

    def _arrange(self) -> None:
        views = [self.views[key] for key in self.shown]
        shapes = [Shape(view.plot.margins, view.plot.is_square) for view in views]
        strip = shapes.pop() if views[-1].kind.key == self._strip else None
        cells_in = partial(arrange, charts=shapes, strip=strip)
        cells = self.legends.arrange([view.plot for view in views], cells_in)
        for view, cell in zip(views, cells, strict=True):
            view.setGeometry(cell)

    def _open_menu(self, key: str, at: QPoint) -> None:
        saving, view = self._saving, self.views[key]
        view.hover.hide()
        menu = popup_menu(self)
        menu.setAccessibleName(view.kind.title)
        for name, text, export in (
            ("copy", "&Copy", saving.copy_figure),
            ("save", "Sa&ve…", saving.save_figure),
            ("edit", "&Edit as a figure", saving.open_figure),
        ):
            action = menu.addAction(icon(name), text, partial(export, (key,)))
            action.setEnabled(not saving.state.calculator.is_running)
        menu.addSeparator()
        self._add_placing(menu, key)
        menu.addAction("Reset &zoom\t0", view.plot.reset_zoom).setEnabled(bool(view.plot.zoom))
        menu.addSeparator()
        self._add_switches(menu, view)
        menu.popup(at)

    def _add_placing(self, menu: QMenu, key: str) -> None:
        toggle = partial(self.toggle_filling, key)
        if self.filling:
            menu.addAction(icon("collapse"), "Back to the &other charts\tEsc", toggle)
        else:
            fill = menu.addAction(icon("expand"), "&Fill the canvas\tDouble click", toggle)
            fill.setEnabled(len(self.shown) > 1)
        hide = menu.addAction("&Hide", partial(self._hide, key))
        # A tab is never left blank.
        hide.setEnabled(len(self._offered) - len(self.hidden_titles) > 1)
        for other in self._offered:
            if other in self._hidden:
                title = literal(self._kinds[other].title)
                menu.addAction(f"Show “{title}”", partial(self._unhide, other))

    def _add_switches(self, menu: QMenu, view: ChartView) -> None:
        key, chart = view.kind.key, view.plot.chart
        if key in self._strips and len(self._strips) > 1:
            for strip in self._strips:
                action = menu.addAction(self._kinds[strip].title, partial(self._use_strip, strip))
                action.setCheckable(True)
                action.setChecked(strip == key)
        menu.addActions([self._switches[name] for name in view.kind.switches])
        if chart is not None and chart.plane is not None and chart.markers:
            menu.addAction(self._switches[BANDS.name])
