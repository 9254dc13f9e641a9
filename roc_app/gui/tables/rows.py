"""The rows behind a cell of the 2x2 table."""

from roc_app.core import formats, wording
from roc_app.core.cache import Job
from roc_app.core.charts.scene import Scene
from roc_app.core.row_lists import RowList, list_rows
from roc_app.gui.scene_view import SceneView
from roc_app.gui.state import State
from roc_app.gui.tables.copying import copy_button, copy_rows
from roc_app.gui.tables.long_table import LongTableView
from roc_app.gui.widgets import APART, CLOSE, Choice, Text, boxed, column, row

# So many are looked through within a step of a drag.
MOST_ROWS_AT_ONCE = 200_000


class Rows(SceneView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.which = Choice("Rows to list", wording.CELL_NAMES, 13)
        self.which.chosen.connect(state.selection.list_rows)
        self.caption = Text(muted=True)
        self.view = LongTableView("Rows")
        self.view.cells.left_aligned = lambda index: True
        self.rows: RowList | None = None
        self.tools = boxed(row(copy_button(self.view, self.copy), margin=CLOSE))
        top = row(self.which, margin=CLOSE, spacing=APART)
        top.addWidget(self.caption, 1)
        self.setLayout(column(top, self.view, spacing=0))

    def refresh(self, scene: Scene) -> None:
        which = self.state.selection.listed_rows
        marker = scene.marker
        cutoff = scene.analysis.cutoffs[scene.active]
        self.which.put(which)
        inputs = (marker, which, cutoff.value)
        if len(marker.values) > MOST_ROWS_AT_ONCE:
            rows = scene.findings.later("Listing rows", list_rows, *inputs, changing=2)
        else:
            rows = scene.findings.cache.run(Job(list_rows, inputs, changing=2))
        if rows is None:
            self.caption.put("Listing…")
            return
        listed = marker.cohort.row_noun.counted(len(rows))
        caption = f"{listed} at {wording.condition(marker, cutoff.value)}"
        caption += wording.in_data(scene.analysis)
        if marker.curve.is_weighted:
            total = formats.of_totals(marker.curve)(getattr(cutoff, which))
            caption += f", with a weighted total of {total}"
        self.caption.put(caption)
        if rows is self.rows:
            return
        before, self.rows = self.rows, rows
        if before is not None and before.columns == rows.columns:
            self.view.replace_rows(len(rows), rows.cells)
        else:
            self.view.cells.fill(rows.headings, len(rows), rows.cells)

    def copy(self, ranges: list[range]) -> None:
        if self.rows is not None:
            copy_rows(self.state, self.rows.headings, self.rows.pasted_cells, ranges)
