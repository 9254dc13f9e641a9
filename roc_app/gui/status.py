"""The status bar's progress and Cancel, and the banner for what went wrong."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from roc_app.core.formats import elide
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, AROUND, CLOSE, IconLabel, Text, button, named, row

# Progress is first shown after this long, so that quick work does not flicker.
POLL_MS = 120


class Activity(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.label = Text(muted=True, wrap=False)
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self.bar.setFixedSize(140, CLOSE)
        self.cancel = button("Cancel", state.tasks.cancel_all, "link")
        self.resume = button("Resume the calculations", state.background.resume, "link")
        self.setLayout(row(self.label, self.bar, self.cancel, self.resume, spacing=APART))
        # Or the whole window would shift each time that it appears.
        self.setMinimumHeight(self.sizeHint().height())
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._show)
        state.tasks.changed.connect(self._on_change)
        state.background.stopped.connect(self._show)
        self._show()

    def _on_change(self) -> None:
        if not self.state.tasks.running:
            self._timer.stop()
            self._show()
        elif not self._timer.isActive():
            self._timer.start()

    def _show(self) -> None:
        task = next(iter(self.state.tasks.running.values()), None)
        for part in (self.label, self.bar, self.cancel):
            part.setVisible(task is not None)
        self.resume.setVisible(task is None and self.state.background.is_stopped)
        if task:
            self.label.put(f"{elide(task.label, 50)}…")
            self.bar.setMaximum(100 if task.share else 0)
            self.bar.setValue(int(100 * task.share))


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("failing")
        self.text = Text()
        self._action: Callable[[], object] = lambda: None
        self.offer = button("", self._accept)
        dismiss = button("Dismiss", self.hide)
        layout = row(IconLabel("problem"), self.text, self.offer, dismiss, spacing=APART)
        layout.setContentsMargins(AROUND, APART, AROUND, APART)
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self.hide()

    def tell(
        self, problem: object, offer: str = "", action: Callable[[], object] = lambda: None
    ) -> None:
        self.text.put(str(problem))
        self.offer.setText(offer)
        self.offer.setVisible(bool(offer))
        self._action = action
        self.show()

    def _accept(self) -> None:
        self.hide()
        self._action()
