"""The line that says which of the project's analyses is on show."""

from PySide6.QtWidgets import QMenu, QWidget

from roc_app.gui.state import State
from roc_app.gui.widgets import CLOSE, Choice, Text, more_button, row, tip

_HELP = "Each analysis has its own outcome, scores, cutoffs and figure."


class AnalysisChooser(QWidget):
    def __init__(self, state: State, actions: QMenu) -> None:
        """`actions` add, duplicate, rename and delete an analysis."""
        super().__init__()
        self.state = state
        self.choice = Choice("Analysis")
        self.choice.chosen.connect(self._switch)
        self.more = more_button("Add, duplicate, rename or delete an analysis", actions)
        self.more.setObjectName("more")
        line = row(Text("Analysis", muted=True, wrap=False), self.choice, self.more, spacing=CLOSE)
        line.setStretchFactor(self.choice, 1)
        self.setLayout(line)
        state.changed.connect(self.refresh)

    def refresh(self) -> None:
        if project := self.state.project:
            self.choice.offer_names(project.analysis_names)
            self.choice.put(project.analysis.name)
            self.choice.setToolTip(tip(project.analysis.name) + tip(_HELP))

    def _switch(self, name: str) -> None:
        self.state.edit(lambda project: project.switched_to(name))
