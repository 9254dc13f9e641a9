"""The Methods and Results of a paper, which a worker writes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from roc_app.core.cache import Cache, Pace
from roc_app.core.charts.scene import Scene
from roc_app.core.findings import Findings
from roc_app.gui.results.section import Section
from roc_app.gui.results.stack import Stack
from roc_app.gui.results.table import Paragraphs
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, AROUND, Text, boxed, button, row
from roc_app.output.paper import Paper
from roc_app.progress import Progress

SLOT = "paper"


class _Passage(Stack):
    def __init__(self, title: str, state: State) -> None:
        super().__init__(APART)
        self.texts: Sequence[str] = ()
        self._state = state
        self._paragraphs = Paragraphs()
        self.copy = button("Copy", self._copy, "link")
        self.copy.setAccessibleName(f"Copy the {title}")
        head = row(Text(title, bold=True, wrap=False), self.copy, None, spacing=AROUND)
        self.set_parts([boxed(head), self._paragraphs])

    def put(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._paragraphs.put(texts)

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n\n".join(self.texts))
        self._state.reported.emit("Copied the text.")


class PaperSection(Section):
    def build(self) -> None:
        self.methods = _Passage("Methods", self.state)
        self.results = _Passage("Results", self.state)
        self.references = _Passage("References", self.state)
        self._passages = Stack(2 * AROUND)
        self._passages.set_parts([self.methods, self.results, self.references])
        self._passages.setParent(self)
        self._status = Text(muted=True, wrap=False)
        self.copy = button("Copy all the text", self._copy)
        self._again = button("Write it now", self._write, "link")
        self._bar = boxed(row(self.copy, self._status, self._again, None, spacing=AROUND))
        self._paper: Paper | None = None
        # The findings and the names of the text that is on show, or on its way.
        self._written_for: object = None

    def show_scene(self, scene: Scene) -> list[QWidget]:
        if self._written_for != (self.state.findings, scene.names):
            self._write()
        return [self._bar, self._passages] if self._paper else [self._bar]

    def rest(self) -> None:
        if SLOT in self.state.tasks.running:
            self.state.tasks.drop(SLOT)
            self._written_for = None
            self.is_stale = True

    def _write(self) -> None:
        scene = self.state.scene()
        assert scene is not None
        self._written_for = (self.state.findings, scene.names)
        self._show_status("Writing…")
        self.state.tasks.start(
            SLOT,
            "Writing",
            partial(_paper_of, scene.renamed().whole),
            partial(self._take, scene.whole.cache),
            lambda error: self._show_status(str(error)),
            on_cancel=lambda: self._show_status("Stopped.", can_retry=True),
            # Behind the resampling, whose results it then finds ready.
            pace=Pace.RESAMPLING,
        )

    def _show_status(self, text: str, *, can_retry: bool = False) -> None:
        """While it says anything, the text on show is out of date, and cannot be copied."""
        self._status.put(text)
        self._again.setVisible(can_retry)
        self.copy.setEnabled(not text)
        self._passages.setEnabled(not text)

    def _take(self, cache: Cache, written: tuple[Paper, Cache]) -> None:
        paper, worked_out = written
        cache.take_results(worked_out)
        self._paper = paper
        self._show_status("")
        self.methods.put(paper.methods)
        self.results.put(paper.results)
        self.references.put(["\n".join(paper.references)])
        self.ask_for_refresh()

    def _copy(self) -> None:
        assert self._paper is not None
        QApplication.clipboard().setText(self._paper.text)
        self.state.reported.emit("Copied the methods and results paragraphs.")


def _paper_of(findings: Findings, progress: Progress) -> tuple[Paper, Cache]:
    """With the results that it needed, so that the tables need not work them out again."""
    findings = findings.for_worker(progress)
    return Paper(findings), findings.cache
