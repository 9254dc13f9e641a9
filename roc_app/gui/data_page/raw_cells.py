"""A file's cells as they lie, while a question about how to read it is open."""

from dataclasses import replace

from roc_app.core.fates import Fates
from roc_app.data.options import EVERY_COLUMN, NO_HEADER, ReadOptions, Source
from roc_app.data.reading import read_table
from roc_app.data.table import Table
from roc_app.gui.data_page.listing import Listing
from roc_app.gui.data_page.view import DataView
from roc_app.gui.tasks import Tasks
from roc_app.progress import Progress

SLOT = "raw cells"


class RawCells(DataView):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__("The file’s cells")
        self._tasks = tasks
        self._read: tuple[Source, ReadOptions] | None = None

    def show_file(self, source: Source, options: ReadOptions) -> None:
        if (source, options) == self._read:
            return
        self.forget()
        self._read = (source, options)
        plain = replace(options, as_is=(EVERY_COLUMN,), header_row=NO_HEADER)

        def read(progress: Progress) -> Table:
            return read_table(source, plain, (), progress)

        # The banner already says why the file cannot be read.
        self._tasks.start(SLOT, f"Reading {source.name}", read, self._show, lambda error: None)

    def forget(self) -> None:
        if self._read is not None:
            self._read = None
            self._tasks.drop(SLOT)
            self.cells.empty()

    def _show(self, table: Table) -> None:
        self.start_afresh()
        self.show_listing(Listing(Fates.of(table)), table.columns, details=False)
