"""What the selected score is judged on: its rows, their classes, and those left out."""

from PySide6.QtWidgets import QWidget

from roc_app.core import wording
from roc_app.core.charts.scene import Scene
from roc_app.core.formats import percent
from roc_app.data.levels import Levels
from roc_app.data.words import ROW
from roc_app.gui.state import State
from roc_app.gui.widgets import CLOSE, SMALL, Text, button, column, row


def _classes(scene: Scene, levels: Levels | None) -> str:
    positives, negatives = scene.marker.case_counts
    share = wording.weighted(scene.marker, percent(scene.marker.curve.prevalence))
    prevalence = f"Prevalence\N{NO-BREAK SPACE}{share}"
    counts = f"{positives:,} positive, {negatives:,} negative"
    if timing := scene.analysis.cohort.timing:
        horizon = timing.text(scene.analysis.spec.design.horizons[0])
        return f"By {horizon}: {counts}. {prevalence}"
    if scene.marker.result.panel:
        return f"Cases: {counts}. {prevalence}"
    # The counts are repeated only where they differ from those beside the outcome's levels.
    if levels and sorted(level.rows for level in levels.levels) == sorted((positives, negatives)):
        return prevalence
    return f"{counts}. {prevalence}"


class RowsUsed(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.used = Text()
        self.left_out = button(
            "", state.pages.show_left_out, "link", "See these rows on the Data page"
        )
        self.classes = Text(muted=True, scale=SMALL)
        self.reasons = Text(muted=True, scale=SMALL)
        self.assumed = Text(muted=True, scale=SMALL)
        first = row(self.used, self.left_out, spacing=CLOSE)
        first.setStretchFactor(self.used, 1)
        self.setLayout(column(first, self.classes, self.reasons, self.assumed, spacing=0))
        state.changed.connect(self.refresh)

    def refresh(self) -> None:
        project = self.state.project
        latest = self.state.latest
        if project is None or latest is None:
            return
        table = project.table
        scene = self.state.scene() if self.state.is_current else None
        marker = scene.marker if scene else None
        data_name = scene.analysis.data_name if scene else ""
        used = wording.rows_used(marker) if marker else (table.row_noun or ROW).counted(len(table))
        self.used.put(f"{used} in {data_name}" if data_name else used)
        self.left_out.setVisible(bool(marker and marker.excluded))
        self.left_out.setText(f"{marker.excluded:,} left out ›" if marker else "")
        self.classes.show_text(_classes(scene, latest.levels) if scene else "")
        self.reasons.show_text("\n".join(wording.accounting(marker)) if marker else "")
        self.assumed.show_text(latest.assumed.holding_in(project.spec, table).sentence)
