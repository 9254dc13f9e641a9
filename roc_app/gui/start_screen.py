"""What shows before a file is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QWidget

from roc_app.core.examples import EXAMPLES
from roc_app.gui.example_card import example_card
from roc_app.gui.icons import ICON_WITH_GAP, icon
from roc_app.gui.recovery import Recovery
from roc_app.gui.widgets import (
    APART,
    AROUND,
    CLOSE,
    HEADLINE,
    SMALL,
    TITLE,
    IconLabel,
    Text,
    boxed,
    button,
    clear,
    column,
    literal,
    named,
    row,
    scrolled,
)
from roc_app.stats.terms import Terms

FILE_KINDS = "CSV, Excel, SPSS, Stata, SAS, JMP, Prism, R and more"
WIDEST = 1120
SIDE_WIDTH = 300
DROP_ICON_SIDE = 32
MOST_RECENT = 5
MOST_RECOVERED = 3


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
        self.open = button("Open a file…", self.browse_requested.emit, "primary")
        self.examples = [
            example_card(example, partial(self.open_requested.emit, example.path, example.spec))
            for example in EXAMPLES
        ]
        self.recovered = column(spacing=CLOSE)
        self.recent = column(spacing=0)
        purpose = Text(
            "See how well a score predicts an outcome, and choose a cutoff that you can defend. "
            "Your data stay on this computer.",
            muted=True,
        )
        heading = column(Text("ROC Workbench", bold=True, scale=HEADLINE), purpose, spacing=CLOSE)
        ways_in = row(self._drop_zone(), self._side(), spacing=2 * AROUND)
        ways_in.setStretch(0, 1)
        examples = _section("Try an example", row(*self.examples, spacing=AROUND))
        content = QFrame()
        content.setMaximumWidth(WIDEST)
        centred = row(None, content, None, margin=AROUND)
        centred.setStretchFactor(content, 100)
        self.setLayout(column(scrolled(boxed(column(None, centred, None)))))
        # Filled last: Qt styles all that a widget holds anew, each time that it is put in another.
        content.setLayout(column(heading, self.recovered, ways_in, examples, spacing=2 * AROUND))

    def _drop_zone(self) -> QWidget:
        invitation = Text("Drop a spreadsheet here", bold=True, scale=TITLE)
        needs = Text("It needs a column with the outcome, and one or more with scores.", muted=True)
        kinds = Text(FILE_KINDS, muted=True, scale=SMALL)
        for line in (invitation, needs, kinds):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        paste = button(
            "Paste cells", self.paste_requested.emit, help="A block copied from a spreadsheet"
        )
        layout = column(
            None,
            row(None, IconLabel("drop", "accent", DROP_ICON_SIDE), None),
            column(invitation, needs, spacing=CLOSE),
            row(None, self.open, paste, None, spacing=APART),
            kinds,
            None,
            margin=2 * AROUND,
            spacing=AROUND,
        )
        return boxed(layout, "drop")

    def _side(self) -> QWidget:
        self._table = _entry("table", "", self.table_requested.emit, "From four counts")
        plan = _entry("people", "Sample size…", self.plan_requested.emit, "Or a study’s power")
        calculators = _section("Calculate without a file", column(self._table, plan, spacing=0))
        side = boxed(column(calculators, _section("Recent", self.recent), None, spacing=AROUND))
        side.setFixedWidth(SIDE_WIDTH)
        return side

    def reword(self, terms: Terms) -> None:
        self._table.setText(f"{terms.two_by_two.capital}…")

    def refresh(self, recent: list[Path]) -> None:
        clear(self.recent)
        if not recent:
            self.recent.addWidget(Text("Files that you open will be listed here.", muted=True))
        for path in recent[:MOST_RECENT]:
            self.recent.addWidget(self._recent_entry(path))
        self._show_orphans()

    def _recent_entry(self, path: Path) -> QPushButton:
        metrics = self.fontMetrics()
        room = SIDE_WIDTH - 3 * AROUND
        name = metrics.elidedText(path.name, Qt.TextElideMode.ElideMiddle, room)
        # Where there is room, the folder tells files of one name apart.
        with_folder = f"{name}  ·  {path.parent.name}"
        text = with_folder if metrics.horizontalAdvance(with_folder) <= room else name
        open_it = partial(self.open_requested.emit, path, None)
        return named(_entry("file", literal(text), open_it, str(path)), path.name)

    def _show_orphans(self) -> None:
        clear(self.recovered)
        for path, work in list(self.recovery.orphans().items())[:MOST_RECOVERED]:
            text = Text(f"The app closed with unsaved choices for “{work.source.name}”.")
            recover = button("Recover", partial(self.recovery.recover, path, work))
            discard = button("Discard", partial(self._discard, path))
            line = row(IconLabel("notice"), text, recover, discard, margin=APART, spacing=APART)
            line.setStretchFactor(text, 1)
            self.recovered.addWidget(boxed(line, "note"))

    def _discard(self, path: Path) -> None:
        self.recovery.discard(path)
        self._show_orphans()


def _section(title: str, content: QLayout) -> QLayout:
    return column(Text(title, bold=True), content, spacing=APART)


def _entry(icon_name: str, text: str, action: Callable[[], object], help: str) -> QPushButton:
    entry = button(text, action, "entry", help)
    entry.setIcon(icon(icon_name, "accent"))
    entry.setIconSize(ICON_WITH_GAP)
    entry.setCursor(Qt.CursorShape.PointingHandCursor)
    return entry
