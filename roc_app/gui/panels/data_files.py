"""Says so where a project's data file has changed or is missing, and offers another."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from roc_app.core.spec import SecondFile
from roc_app.data.table import Table
from roc_app.gui.dialogs import files
from roc_app.gui.dialogs.reading import data_folder
from roc_app.gui.state import State
from roc_app.gui.widgets import APART, CLOSE, SMALL, Text, boxed, button, clear, column
from roc_app.storage.reconnecting import why_apart


class DataFiles(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.notes = column()
        self._shown: list[object] = []
        self.setLayout(self.notes)
        self.hide()
        state.changed.connect(self.refresh)

    def refresh(self) -> None:
        sources = self.state.project.sources_in_use if self.state.project else {}
        origins: list[object] = [(file, source.as_read.origin) for file, source in sources.items()]
        if origins == self._shown:
            return
        self._shown = origins
        clear(self.notes)
        for file, source in sources.items():
            if why_apart(source.as_read):
                use = partial(self._use_for, file) if file else self.state.opening.use_data
                self._add_note(source.as_read, use)
        self.setVisible(self.notes.count() > 0)

    def _add_note(self, table: Table, use: Callable[[Path], object]) -> None:
        note = column(Text(why_apart(table), scale=SMALL), margin=APART, spacing=CLOSE)
        if changed := table.origin.changed_at:
            note.addWidget(
                button("Use the changed file", partial(use, changed), "link", str(changed))
            )
        choose = partial(self._choose, table.name, use)
        note.addWidget(button("Choose a file…", choose, "link", "Your choices are kept"))
        self.notes.addWidget(boxed(note, "question"))

    def _choose(self, name: str, use: Callable[[Path], object]) -> None:
        if file := files.ask_open(self, f"Use in place of {name}", data_folder(self.state)):
            use(file)

    def _use_for(self, old: SecondFile, path: Path) -> None:
        """In every analysis that names the old one."""
        new = replace(old, path=str(path.resolve()))
        if path.suffix.lower() != Path(old.path).suffix.lower():
            new = SecondFile(new.path)
        self.state.edit(lambda project: project.with_files(lambda f: new if f == old else f))
