"""The tab of the models: their tables, under the buttons that add and change them."""

from PySide6.QtWidgets import QBoxLayout

from roc_app.core.charts.scene import Scene
from roc_app.features.comparison import ADDED_VALUE_TABLE
from roc_app.features.model import MODELS_TAB
from roc_app.features.thresholds import THRESHOLDS
from roc_app.gui.dialogs.model import ask_added_marker, ask_model, ask_new_model
from roc_app.gui.flow import FlowLayout
from roc_app.gui.state import State
from roc_app.gui.tables.result_view import ResultView
from roc_app.gui.widgets import Choice, boxed, button


class Models(ResultView):
    def __init__(self, state: State) -> None:
        super().__init__(state, MODELS_TAB, more_options=[THRESHOLDS])
        self.chooser = Choice("Model", characters=20)
        self.chooser.setPlaceholderText("Coefficients of…")
        self.chooser.chosen.connect(self._show_coefficients)
        # The page is short, so it scrolls to a comparison that has just been asked for.
        self._awaits_comparison = False
        buttons = (
            button("Change or rename…", lambda: ask_model(self, state), "link"),
            button(
                "Add a marker to this model…",
                lambda: ask_added_marker(self, state),
                "link",
                "Fit a second model with more columns, and test what they add",
            ),
            button("Add another model…", lambda: ask_new_model(self, state), "link"),
        )
        # The tab of net benefit would otherwise come to the front.
        self.options.controls[THRESHOLDS.name].tick.clicked.connect(
            lambda: state.selection.show_after_result(MODELS_TAB.key)
        )
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(0, boxed(FlowLayout([self.chooser, *buttons], margin=4)))

    def _show_coefficients(self, name: str) -> None:
        self.state.activate(name)
        if self.page.tables:
            self.page.scroll_to(self.page.tables[-1].title)

    def refresh(self, scene: Scene) -> None:
        names = list(scene.analysis.models)
        if len(names) > max(len(self.chooser.values), 1):
            self._awaits_comparison = True
        self.chooser.offer_names(names)
        # While another score is selected, no model's coefficients are on show.
        self.chooser.put(scene.marker.column.name)
        self.chooser.setVisible(len(names) > 1)
        self.options.setVisible(len(names) > 1)
        super().refresh(scene)
        comparisons = [table for table in self.page.tables if table.key == ADDED_VALUE_TABLE]
        if self._awaits_comparison and comparisons:
            self._awaits_comparison = False
            self.page.scroll_to(comparisons[0].title)
