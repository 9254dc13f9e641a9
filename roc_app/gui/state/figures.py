"""Which of the analysis's figures is on show, and changes to the set of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from roc_app.core.charts.scene import Scene
from roc_app.core.figure_set import FigureSet
from roc_app.core.figure_spec import FigureSpec
from roc_app.gui.state.document import Document
from roc_app.gui.state.pages import MainPage, Pages


class Figures:
    def __init__(self, document: Document, pages: Pages, scene: Callable[[], Scene | None]) -> None:
        self._document = document
        self._pages = pages
        self._scene = scene

    @property
    def kept(self) -> FigureSet:
        project = self._document.project
        return project.analysis.figures if project else FigureSet()

    @property
    def shown(self) -> FigureSpec:
        """The current figure, less any panel that the analysis no longer has."""
        figure = self.kept.current
        scene = self._scene()
        panels = scene.panels_of(figure) if scene else ()
        return replace(figure, panels=panels or FigureSpec().panels)

    def showing(self, charts: Sequence[str]) -> FigureSet | None:
        """Turned to a figure of these kinds of chart. None if that is the one on show.

        On the Curves page, they are those of the selected score.
        """
        scene, shown = self._scene(), self.shown
        assert scene is not None
        if self._pages.current is not MainPage.CURVES:
            scene = scene.for_figure(shown)
        if tuple(charts) == shown.panels and scene.for_figure(shown).active == scene.active:
            return None
        return self.kept.showing(tuple(charts), scene.marker.column.name)

    def open(self, charts: Sequence[str]) -> None:
        """Goes to the Figure page, with a figure of these kinds of chart."""
        if figures := self.showing(charts):
            self.change(figures)
        self._pages.choose(MainPage.FIGURE)

    def change(self, figures: FigureSet) -> None:
        project = self._document.project
        if project is None:
            return
        if figures != self.kept:
            self._document.restyle(project.with_analysis(figures=figures))
        elif figures.position != self.kept.position:
            self._document.select_figure(figures.current.name)
