"""What shows before a file is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from roc_app.core.examples import EXAMPLES, Example
from roc_app.core.formats import elide
from roc_app.gui.recovery import Recovery
from roc_app.gui.widgets import Text, boxed, button, clear, column, literal, row


class StartScreen(QWidget):
    browse_requested = Signal()
    paste_requested = Signal()
    table_requested = Signal()
    plan_requested = Signal()
    # With a path and a Spec, or None.
    open_requested = Signal(object, object)

    def __init__(self, recovery: Recovery) -> None:
        super().__init__()
        self.recovery = recovery
        lines = (
            Text("Drop a spreadsheet here", bold=True, scale=1.35),
            Text("It needs a column with the outcome, and one or more with scores.", muted=True),
            Text("CSV, Excel, SPSS, Stata, SAS, JMP, Prism, R and more", muted=True, scale=0.92),
        )
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.open = button("Open a file…", self.browse_requested.emit, "primary")
        paste = button(
            "Paste cells", self.paste_requested.emit, help="A block copied from a spreadsheet"
        )
        drop = boxed(
            column(
                lines[0],
                lines[1],
                row(None, self.open, paste, None, margin=6),
                lines[2],
                margin=22,
                spacing=8,
            ),
            "drop",
        )
        self.examples = [self._card(example) for example in EXAMPLES]
        self.calculators = [
            button("2x2 table…", self.table_requested.emit, help="Type or paste four counts"),
            button("Sample size…", self.plan_requested.emit, help="Or the power of a given size"),
        ]
        self.recovered = column()
        self.recent = column(spacing=2)
        self.content = content = boxed(
            column(
                Text("ROC Workbench", bold=True, scale=2),
                Text(
                    "See how well a score predicts an outcome, and choose a cutoff that you can "
                    "defend. Your data stay on this computer.",
                    muted=True,
                ),
                self.recovered,
                drop,
                Text("Or try an example", bold=True),
                row(*self.examples, spacing=10),
                row(
                    Text("Or calculate without a file", bold=True, wrap=False),
                    *self.calculators,
                    None,
                    spacing=10,
                ),
                self.recent,
                spacing=12,
            )
        )
        content.setMaximumWidth(980)
        centred = row(None, margin=16)
        centred.addWidget(content, 100)
        centred.addStretch(1)
        self.setLayout(column(None, centred, None))

    def _card(self, example: Example) -> QPushButton:
        card = button("", partial(self.open_requested.emit, example.path, example.spec), "card")
        card.setAccessibleName(f"Example: {example.title}")
        card.setCursor(Qt.CursorShape.PointingHandCursor)
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        card.setLayout(
            column(
                Text(example.title, bold=True),
                Text(example.about, muted=True, scale=0.92),
                None,
                margin=10,
                spacing=3,
            )
        )
        card.setFixedHeight(6 * self.fontMetrics().height() + 16)
        return card

    def refresh(self, recent: list[Path]) -> None:
        clear(self.recent)
        if recent:
            self.recent.addWidget(Text("Recent", bold=True))
        for path in recent[:5]:
            text = f"{elide(path.name, 44)}   ({elide(str(path.parent), 44)})"
            self.recent.addWidget(
                button(
                    literal(text), partial(self.open_requested.emit, path, None), "link", str(path)
                )
            )
        self._show_orphans()

    def _show_orphans(self) -> None:
        clear(self.recovered)
        for path, work in list(self.recovery.orphans().items())[:3]:
            text = Text(f"The app closed with unsaved choices for “{work.source.name}”.")
            recover = button("Recover", partial(self.recovery.recover, path, work))
            line = row(recover, button("Discard", partial(self._discard, path)), margin=8)
            line.insertWidget(0, text, 1)
            self.recovered.addWidget(boxed(line, "note"))

    def _discard(self, path: Path) -> None:
        self.recovery.discard(path)
        self._show_orphans()
