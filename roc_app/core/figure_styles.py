"""How a figure looks, apart from what it shows, so that another figure can look the same."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from roc_app.core.figure_edits import Edit, Part, Style
from roc_app.core.figure_spec import FigureSpec


@dataclass(frozen=True)
class ReusableStyle:
    font_size: float
    grey: bool
    style: Style
    # The colour, width and dash of each series, in the order in which they were drawn.
    pens: tuple[Edit, ...]

    @classmethod
    def of(cls, figure: FigureSpec, series: Sequence[Part]) -> Self:
        edits = map(figure.edit_of, series)
        pens = (Edit(one.part, colour=one.colour, width=one.width, dash=one.dash) for one in edits)
        return cls(figure.font_size, figure.grey, figure.style, tuple(pens))

    def applied_to(self, figure: FigureSpec, series: Sequence[Part]) -> FigureSpec:
        """A series takes the pen of its namesake, or else the next spare one of its role."""
        figure = replace(figure, font_size=self.font_size, grey=self.grey, style=self.style)
        pens = {pen.part: pen for pen in self.pens}
        spare = [part for part in pens if part not in series]
        for part in series:
            stand_in = next((other for other in spare if other.owner == part.owner), None)
            pen = pens.get(part, Edit(part))
            if part not in pens and stand_in:
                spare.remove(stand_in)
                pen = pens[stand_in]
            figure = figure.edited(part, colour=pen.colour, width=pen.width, dash=pen.dash)
        return figure
