"""The inspector's lines on what the cutoff costs. They appear once there are costs."""

from PySide6.QtWidgets import QWidget

from roc_app.core.charts.scene import Scene
from roc_app.features.costs.at_cutoff import CutoffCost
from roc_app.gui.dialogs.costs import CostsDialog
from roc_app.gui.state import State
from roc_app.gui.widgets import Text, button, column


class CostSummary(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.headline = Text(bold=True)
        self.context = Text(muted=True, scale=0.92)
        edit = button("Change the costs…", lambda: CostsDialog(self, state), "link")
        self.setLayout(column(self.headline, self.context, edit, spacing=1))

    def show_scene(self, scene: Scene) -> None:
        score = CutoffCost.of(scene.findings, scene.active)
        self.setVisible(score is not None)
        if score:
            name = score.name[0].upper() + score.name[1:]
            self.headline.put(f"{name}: {score.in_text(score.leading.result)}")
            self.context.put(f"{score.in_context()} {score.caveat()}".strip())
