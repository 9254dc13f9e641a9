"""The inspector's line on what the cutoff costs. It appears once there are costs."""

from PySide6.QtWidgets import QWidget

from roc_app.core.charts.scene import Scene
from roc_app.data.words import upper_first
from roc_app.features.costs.at_cutoff import CutoffCost
from roc_app.gui.dialogs.costs import CostsDialog
from roc_app.gui.one_line import OneLine
from roc_app.gui.panels.parts import sheet
from roc_app.gui.state import State
from roc_app.gui.widgets import Text, button, column, row, tip


class CostSummary(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.name = OneLine()
        self.amount = Text(bold=True)
        edit = button("Change…", lambda: CostsDialog(self, state), "link")
        edit.setAccessibleName("Change the costs")
        heading = row(self.name, edit)
        heading.setStretchFactor(self.name, 1)
        self.setLayout(column(sheet(heading, self.amount, spacing=0)))

    def show_scene(self, scene: Scene) -> None:
        cost = CutoffCost.of(scene.findings, scene.active)
        self.setVisible(cost is not None)
        if cost is None:
            return
        name = cost.amounts.per_case
        if cost.corrected:
            name = f"expected {name}"
        elif cost.is_optimistic:
            name = f"{name} (optimistic)"
        self.name.put(upper_first(name))
        self.amount.put(cost.in_text(cost.leading.result))
        self.setToolTip(tip(f"{cost.in_context()} {cost.caveat()}"))
