"""The section of the models: their tables, under the buttons that add and change them."""

from typing import Any

from PySide6.QtWidgets import QWidget

from roc_app.core.charts.scene import Scene
from roc_app.core.options import Option
from roc_app.features.thresholds import THRESHOLDS
from roc_app.gui.dialogs.model import ask_added_marker, ask_model, ask_new_model
from roc_app.gui.flow import FlowLayout
from roc_app.gui.results.section import FeatureSection, ScoreChooser
from roc_app.gui.widgets import boxed, button


class Models(FeatureSection):
    chooser_label = "Coefficients of"

    def offered_options(self) -> list[Option[Any]]:
        return [*super().offered_options(), THRESHOLDS]

    def offered_scores(self, scene: Scene) -> list[str]:
        return [name for name in super().offered_scores(scene) if name in scene.analysis.models]

    def build(self) -> None:
        super().build()
        state = self.state
        buttons = (
            button("Change or rename…", lambda: ask_model(self, state)),
            button(
                "Add a marker to this model…",
                lambda: ask_added_marker(self, state),
                help="Fit a second model with more columns, and test what they add",
            ),
            button("Add another model…", lambda: ask_new_model(self, state)),
        )
        self._acted_on = ScoreChooser(state, self, "Selected model")
        self._buttons = boxed(FlowLayout(buttons, margin=0))
        self._buttons.setParent(self)

    def show_scene(self, scene: Scene) -> list[QWidget]:
        if not (parts := super().show_scene(scene)):
            return []
        # The options are of the comparison of two models.
        if len(scene.analysis.models) < 2:
            parts.remove(self.options)
        offered = self.offered_scores(scene)
        if len(offered) < 2:
            return [self._buttons, *parts]
        self._acted_on.offer(offered, scene, self.shown_score(scene))
        return [self._acted_on, self._buttons, *parts]
