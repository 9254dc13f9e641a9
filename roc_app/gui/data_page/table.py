"""The project's table, with its search box, its filter and its menus."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QMenu, QWidget

from roc_app.core.cohort import Cohort
from roc_app.core.column_roles import as_outcome, roles_in
from roc_app.core.fates import Fates
from roc_app.core.formats import elide
from roc_app.core.marker import Marker
from roc_app.data.table import Column, Table
from roc_app.data.words import count_of
from roc_app.gui.column_search import columns_matching
from roc_app.gui.data_page.describer import Describer
from roc_app.gui.data_page.listing import Listing, Remark, Sorting, Which, counts_of
from roc_app.gui.data_page.view import DataView
from roc_app.gui.one_line import Name
from roc_app.gui.state import State
from roc_app.gui.steps import StepsPanel
from roc_app.gui.tables.copying import copy_rows
from roc_app.gui.widgets import APART, CLOSE, Choice, boxed, button, column, named, popup_menu, row
from roc_app.progress import Progress, unwatched

SLOT = "listing"


@dataclass(frozen=True)
class _Request:
    table: Table
    # The selected score, on each part of the table.
    markers: tuple[Marker, ...]
    which: Which
    sorting: Sorting | None
    kept_back: Cohort | None = None

    def listing(self, progress: Progress) -> Listing:
        return Listing.of(
            Fates.of(self.table, self.markers, self.kept_back), self.which, self.sorting
        )


class DataTable(QWidget):
    def __init__(self, state: State, steps: StepsPanel) -> None:
        super().__init__()
        self.state = state
        self.steps = steps
        self.view = DataView("Data")
        self.file = Choice("File to show", characters=12)
        self.search = named(QLineEdit(clearButtonEnabled=True), "Search the columns")
        self.search.setPlaceholderText("Find a column")
        self.search.setMaximumWidth(26 * self.fontMetrics().horizontalAdvance("0"))
        self.caption = Name(muted=True)
        self.filters = {
            which: button(which.value, partial(self._filter, which), "segment") for which in Which
        }
        group = QButtonGroup(self)
        for choice in self.filters.values():
            choice.setCheckable(True)
            group.addButton(choice)
        self._which = Which.ALL
        self._sorting: Sorting | None = None
        self._requested: _Request | None = None
        self._shown: _Request | None = None
        self._describer = Describer(state.tasks, self._columns_on_screen, self)
        tools = row(self.file, self.search, margin=APART, spacing=APART)
        tools.addWidget(self.caption, 1)
        tools.addLayout(row(*self.filters.values(), spacing=CLOSE))
        self.setLayout(column(boxed(tools, "tools"), self.view, spacing=0))
        self._connect()

    def _connect(self) -> None:
        view = self.view
        view.cells.facts = self._describer.facts
        self._describer.arrived.connect(view.header.viewport().update)
        self.search.textChanged.connect(self._narrow)
        self.file.chosen.connect(self.refresh)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        view.copy_requested.connect(self._copy)
        view.header.sectionClicked.connect(self._show_column_menu)
        for widget, show in (
            (view.header, lambda at: self._show_column_menu(view.header.logicalIndexAt(at))),
            (view.verticalHeader(), self._show_row_menu),
            (view, self._show_row_menu),
        ):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(show)
        column_menu = QShortcut(QKeySequence("Alt+Down"), view)
        column_menu.activated.connect(lambda: self._show_column_menu(view.currentIndex().column()))
        self.state.changed.connect(self.refresh)
        self.state.opened.connect(self._start_afresh)
        self.state.pages.left_out_requested.connect(self._show_left_out)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _start_afresh(self) -> None:
        self.search.clear()
        self._sorting = None
        self.view.start_afresh()
        self._filter(Which.ALL)

    def _show_left_out(self) -> None:
        # The left panel counts those of the validation file, where there is one.
        self.file.put(len(self.file.values) - 1)
        self._filter(Which.LEFT_OUT)

    def _filter(self, which: Which) -> None:
        self._which = which
        self.view.scrollToTop()
        if which is Which.LEFT_OUT:
            # The reasons are in the first column.
            self.view.horizontalScrollBar().setValue(0)
        self.refresh()

    def _sort(self, sorting: Sorting | None) -> None:
        self._sorting = sorting
        self.view.scrollToTop()
        self.refresh()

    # Following the state

    def refresh(self) -> None:
        project = self.state.project
        if project is None or not self.isVisible():
            return
        tables = [table for table in (project.table, project.second_table) if table is not None]
        self.file.offer({index: table.name for index, table in enumerate(tables)})
        self.file.setVisible(len(tables) > 1)
        table = tables[self.file.value]
        if self._sorting and self._sorting.column not in table.names:
            self._sorting = None
        self.filters[self._which].setChecked(True)
        self.view.cells.roles = roles_in(project.spec)
        self.view.header.viewport().update()
        kept_back = self.state.analysis.kept_back if self.state.analysis else None
        request = _Request(table, self._markers(table), self._which, self._sorting, kept_back)
        if request == self._requested:
            return
        self._requested = request
        if self._shown is None or self._shown.table.origin != table.origin:
            # Another file's cells show at once, and what became of its rows follows.
            self._show(_Request(table, (), Which.ALL, None), Listing(Fates.of(table)))
        show = partial(self._show, request)
        self.state.tasks.start(SLOT, "Listing rows", request.listing, show, on_cancel=self._give_up)

    def _markers(self, table: Table) -> tuple[Marker, ...]:
        analysis = self.state.analysis
        if analysis is None or not self.state.is_current:
            return ()
        samples = filter(None, (analysis.development, analysis.validation))
        return tuple(s.markers[self.state.active] for s in samples if s.cohort.table is table)

    def _give_up(self) -> None:
        """The controls go back to what is on show, unless that is of earlier data."""
        assert self._shown is not None
        assert self._requested is not None
        wanted = self._requested
        if (wanted.table, wanted.markers) != (self._shown.table, self._shown.markers):
            plain = replace(wanted, which=Which.ALL, sorting=None)
            self._show(plain, plain.listing(unwatched))
        self._requested = self._shown
        self._which = self._shown.which
        self._sorting = self._shown.sorting
        self.filters[self._which].setChecked(True)

    def _show(self, request: _Request, listing: Listing) -> None:
        before = self._shown
        self._shown = request
        counts = counts_of(listing.fates)
        for which, choice in self.filters.items():
            choice.setVisible(which in counts)
            choice.setText(f"{which.value}  {counts.get(which, 0):,}")
        self._describer.use(listing.table)
        self.view.cells.sorting = request.sorting
        self._show_columns(listing)
        if before and before.table is not request.table:
            self._reveal_added_column(before.table, request.table)
        if request.which not in counts:
            self._filter(Which.ALL)

    def _reveal_added_column(self, before: Table, after: Table) -> None:
        """A step puts it last, which is often out of sight."""
        last = after.columns[-1]
        is_added = before.origin == after.origin and last.name not in before.names
        if is_added and len(after.columns) == len(before.columns) + 1:
            bar = self.view.horizontalScrollBar()
            self.view.doItemsLayout()
            bar.setValue(bar.maximum())

    def _narrow(self) -> None:
        if (listing := self.view.cells.listing) is not None:
            self.view.horizontalScrollBar().setValue(0)
            self._show_columns(listing)

    def _show_columns(self, listing: Listing) -> None:
        assert self._shown is not None
        every = listing.table.columns
        columns = columns_matching(every, self.search.text())
        remarks = []
        if listing.fates.held_out is not None and self._shown.which is not Which.LEFT_OUT:
            remarks.append(Remark.SIDE)
        if listing.fates.left_out > 0 and self._shown.which in (Which.ALL, Which.LEFT_OUT):
            remarks.append(Remark.WHY)
        self.view.show_listing(listing, [*remarks, *columns])
        caption = count_of(len(every), "column")
        if len(columns) < len(every):
            caption = f"{len(columns):,} of {caption}"
        if self._shown.markers and len(self.state.spec.scores) > 1:
            marker = self._shown.markers[0]
            caption += f". {marker.cohort.row_noun.title} for “{elide(marker.name, 24)}”"
        self.caption.put_whole(caption)

    def _columns_on_screen(self) -> list[Column]:
        first = max(self.view.columnAt(0), 0)
        last = self.view.columnAt(self.view.viewport().width() - 1)
        columns = self.view.cells.columns[first : last + 1 if last >= 0 else None]
        return [shown for shown in columns if isinstance(shown, Column)]

    # Menus

    def _shows_the_project_table(self) -> bool:
        """Steps name its rows and columns, not those of a validation file or an older table."""
        project = self.state.project
        return (
            self._shown is not None and project is not None and self._shown.table is project.table
        )

    def _show_column_menu(self, section: int) -> None:
        if section < 0 or isinstance(chosen := self.view.cells.columns[section], Remark):
            return
        menu = popup_menu(self)
        if self._shows_the_project_table():
            self._add_roles(menu, chosen.name)
            menu.addSeparator()
            menu.addActions(self.steps.column_actions(chosen.name))
            menu.addSeparator()
        for text, descending in (("Sort from the lowest", False), ("Sort from the highest", True)):
            menu.addAction(text, partial(self._sort, Sorting(chosen.name, descending)))
        if self._sorting:
            menu.addAction("Back to the file’s order", partial(self._sort, None))
        header = self.view.header
        corner = QPoint(max(header.sectionViewportPosition(section), 0), header.height())
        menu.popup(header.mapToGlobal(corner))

    def _add_roles(self, menu: QMenu, name: str) -> None:
        state = self.state
        spec = state.spec
        outcome = menu.addAction("Use as outcome", partial(state.change, as_outcome(spec, name)))
        outcome.setEnabled(name != spec.outcome)
        if name in spec.score_columns:
            menu.addAction("Stop using as score", partial(state.use_score, name, False))
        else:
            score = menu.addAction("Use as score", partial(state.use_score, name, True))
            score.setEnabled(name not in (spec.outcome, spec.weight))

    def _show_row_menu(self, at: QPoint) -> None:
        view = self.view
        position = view.rowAt(at.y())
        if position >= 0 and not any(position in span for span in view.selected_ranges()):
            view.selectRow(position)
        menu = popup_menu(self)
        if view.selected_ranges():
            rows = view.selected_table_rows()
            if len(rows) and self._shows_the_project_table():
                menu.addActions(self.steps.row_actions(rows))
                menu.addSeparator()
            menu.addAction("Copy", self._copy)
        menu.addAction("Select all", view.selectAll)
        menu.popup(view.viewport().mapToGlobal(at))

    def _copy(self) -> None:
        cells = self.view.cells
        headings = ["Row", *cells.headings]
        copy_rows(self.state, headings, cells.pasted_cells(), self.view.selected_ranges())
