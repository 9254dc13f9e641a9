"""Moving the selected score's cutoff: by pointing, by stepping or by a rule."""

from collections.abc import Hashable
from typing import Any

from roc_app.core.analysis import Analysis
from roc_app.core.formats import row_text
from roc_app.core.spec import Fixed
from roc_app.gui.state.calculator import Calculator
from roc_app.gui.state.document import Document
from roc_app.gui.state.selection import Selection
from roc_app.stats.rules import Goal


class CutoffGestures:
    def __init__(self, document: Document, calculator: Calculator, selection: Selection) -> None:
        self._document = document
        self._calculator = calculator
        self._selection = selection

    @property
    def is_locked(self) -> bool:
        return not self._calculator.is_current or self._document.spec.is_locked

    @property
    def _analysis(self) -> Analysis | None:
        """The one on show, unless the user has already switched to another."""
        good = self._calculator.good
        if good is None or good.findings is None or self._calculator.shows_other_analysis:
            return None
        return good.findings.analysis

    def change_score(self, gesture: Hashable = None, **changes: Any) -> None:
        if (analysis := self._analysis) is None:
            return
        spec = self._document.spec
        name = analysis.markers[self._selection.active].column.name
        names = spec.score_columns
        if name in names:
            self._document.change_spec(spec.with_score(names.index(name), **changes), gesture)

    def choose_rule(self, goal: Goal) -> None:
        if analysis := self._analysis:
            name = analysis.markers[self._selection.active].column.name
            self._document.change_spec(self._document.spec.with_rule(goal, name))

    def pick(self, row: int, gesture: Hashable = None) -> None:
        """Moves the cutoff to a row of the score's curve."""
        analysis = self._analysis
        active = self._selection.active
        if analysis is None or self.is_locked or analysis.has_no_cutoff(active):
            return
        marker = analysis.markers[active]
        row = min(max(row, 0), len(marker.curve) - 1)
        if row != analysis.cutoffs[active].row:
            # Row 0 flags nobody, and has no value.
            text = row_text(marker, row) if row else None
            self.change_score(gesture, cutoff=Fixed(text, by_hand=True))

    def pick_zone_edge(self, edge: int, row: int, gesture: Hashable = None) -> None:
        """Moves one of the zones' edges to a row of the score's curve."""
        if (analysis := self._analysis) is None:
            return
        active = self._selection.active
        zones = list(analysis.spec.scores[active].zones)
        if edge < len(zones):
            # Row 0 flags nobody, so it has no score to be an edge.
            zones[edge] = row_text(analysis.markers[active], max(row, 1))
            self.change_score(gesture, zones=tuple(zones))

    def step(self, rows: int) -> None:
        if analysis := self._analysis:
            self.pick(analysis.cutoffs[self._selection.active].row + rows)
