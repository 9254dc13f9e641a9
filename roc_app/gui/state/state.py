"""What the panels talk to. They read it, ask it for changes, and follow its signals."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from PySide6.QtCore import QObject, Signal

from roc_app.core.analysis import Analysis
from roc_app.core.cache import Cache
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.findings import Findings
from roc_app.core.model_spec import ModelSpec, free_model_name
from roc_app.core.project import Project
from roc_app.core.screening import picked_or_fitted_to_picks, with_pick, without_ended_picks
from roc_app.core.spec import Holdout, RandomHoldout, Spec
from roc_app.errors import Answer, InputError
from roc_app.gui.background import Background
from roc_app.gui.state.calculation import Calculation
from roc_app.gui.state.calculator import Calculator
from roc_app.gui.state.cutoffs import CutoffGestures
from roc_app.gui.state.document import Document
from roc_app.gui.state.figures import Figures
from roc_app.gui.state.opening import ANSWER_SLOT, DATA_SLOT, RANKING_SLOT, Opening
from roc_app.gui.state.pages import Pages
from roc_app.gui.state.selection import Selection
from roc_app.gui.tasks import Tasks
from roc_app.gui.turns import Turns
from roc_app.stats.terms import Terms


class State(QObject):
    # The choices, the results or the problem changed.
    changed = Signal()
    # Only a cutoff moved.
    moved = Signal()
    # With the Terms, when they are other than before.
    reworded = Signal(object)
    # A line for the status bar.
    reported = Signal(str)
    # With the InputError that stopped some work, and a function that starts that work again.
    interrupted = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.background = Background(self.tasks, self)
        self.turns = Turns(self)
        self.document = Document(self)
        self.calculator = Calculator(self.document, self.tasks, self.background)
        self.selection = Selection(self.document, self.calculator)
        self.opening = Opening(self.document, self.calculator, self.tasks)
        self.pages = Pages(self.calculator, self.opening)
        self.figures = Figures(self.document, self.pages, self.scene)
        self.cutoffs = CutoffGestures(self.document, self.calculator, self.selection)
        self._announced_terms = self.terms
        self.changed.connect(self._announce_terms)
        for signal in (self.document.restyled, self.calculator.changed, self.selection.changed):
            signal.connect(self.changed)
        self.calculator.moved.connect(self.moved)
        # Short names for what most views ask of the parts.
        self.open = self.opening.open
        self.opened = self.opening.opened
        self.change = self.document.change_spec
        self.activate = self.selection.activate
        self.pick = self.cutoffs.pick
        self.step = self.cutoffs.step
        self.change_score = self.cutoffs.change_score

    # What the user has asked for

    @property
    def project(self) -> Project | None:
        return self.document.project

    @property
    def spec(self) -> Spec:
        return self.document.spec

    @property
    def terms(self) -> Terms:
        return self.project.terms if self.project else self.opening.usual_terms

    def follow_terms(self, reword: Callable[[Terms], object]) -> None:
        """For a widget's texts that are set only once."""
        reword(self.terms)
        self.reworded.connect(reword)

    def _announce_terms(self) -> None:
        if self.terms != self._announced_terms:
            self._announced_terms = self.terms
            self.reworded.emit(self.terms)

    @property
    def is_unsaved(self) -> bool:
        return self.document.is_unsaved

    @property
    def has_had_result(self) -> bool:
        """Whether the last result is of the open work, and not of the file that was open before."""
        return self.calculator.good is not None and not self.document.can_reopen_closed

    @property
    def has_work_to_lose(self) -> bool:
        has_steps = self.project is not None and bool(self.project.steps)
        return (self.has_had_result or has_steps) and self.is_unsaved

    # What came of it

    @property
    def latest(self) -> Calculation | None:
        return self.calculator.latest

    @property
    def problem(self) -> InputError | None:
        return self.latest.problem if self.latest else None

    @property
    def question(self) -> str | None:
        return self.latest.question if self.latest else None

    @property
    def is_current(self) -> bool:
        return self.calculator.is_current

    @property
    def is_busy(self) -> bool:
        """Whether some worker, or some view, has yet to finish."""
        return bool(self.tasks.running or self.turns.waiting or self.background.is_holding)

    @property
    def is_locked(self) -> bool:
        return self.cutoffs.is_locked

    @property
    def findings(self) -> Findings | None:
        """The last that worked."""
        findings = self.calculator.good.findings if self.calculator.good else None
        if findings and findings.terms != self.terms:
            # The terms were changed while a question was open.
            return replace(findings, terms=self.terms)
        return findings

    @property
    def analysis(self) -> Analysis | None:
        return self.findings.analysis if self.findings else None

    @property
    def active(self) -> int:
        return self.selection.active

    def scene(self) -> Scene | None:
        findings = self.findings
        project = self.project
        if findings is None or project is None:
            return None
        deferring = self.background.deferring(findings)
        return Scene(deferring, self.active, project.figure.look, names=project.names)

    def shown_project(self) -> Project:
        """The project whose results are on show, which is what an export holds."""
        assert self.calculator.good is not None
        assert self.project is not None
        project = self.calculator.good.project.with_presentation_of(self.project)
        return replace(project, file=self.document.saved.file)

    def project_to_keep(self) -> Project:
        """What a save holds, even while a question is open."""
        assert self.project is not None
        good = self.calculator.good
        # A question may have cost choices, which the last result still has. Steps weigh more.
        has_the_same_work = (
            good is not None
            and self.has_had_result
            and not self.calculator.shows_other_analysis
            and good.project.steps == self.project.steps
        )
        if has_the_same_work:
            return self.shown_project()
        return replace(self.project, file=self.document.saved.file)

    # Changes

    def edit(self, change: Callable[[Project], Project]) -> None:
        """Any change to the project, as one step of undo."""
        if self.project is None:
            return
        changed = change(self.project)
        if changed.current != self.project.current or not changed.has_same_choices(self.project):
            self.document.edit(changed)

    def take_up(self, offer: Callable[[], object]) -> None:
        """For what a notice or a question offers.

        Until a change has been worked out, those on show are about the choices before it.
        """
        if not self.calculator.is_running:
            offer()

    def answer(self, answer: Answer, then: Callable[[], object] = lambda: None) -> None:
        """As one step of undo. It is dropped if anything else is changed meanwhile."""
        if (started := self.project) is None:
            return

        def done(project: Project) -> None:
            now = self.project
            if now and now.current == started.current and now.has_same_choices(started):
                self.document.edit(project)
                then()

        from roc_app.command.answers import answered

        self.tasks.start(ANSWER_SLOT, "Preparing", partial(answered, started, answer), done)

    def change_figure(self, figure: FigureSpec, gesture: Hashable = None) -> None:
        """A figure that is worked on keeps the score that it shows."""
        project = self.project
        if project is None or figure == project.figure:
            return
        columns = project.spec.score_columns
        if columns and figure.score not in columns:
            figure = replace(figure, score=columns[project.active])
        self.document.restyle(project.with_figure(figure), gesture)

    def change_report_sections(self, keys: tuple[str, ...]) -> None:
        if self.project is not None and keys != self.project.analysis.report_sections:
            self.document.restyle(self.project.with_analysis(report_sections=keys))

    def change_look(self, **changes: Any) -> None:
        if self.project is not None:
            figure = self.project.figure
            changed = replace(figure, look=replace(figure.look, **changes))
            if changed != figure:
                self.document.restyle(self.project.with_figure(changed))

    def change_names(self, names: dict[str, str], gesture: Hashable = None) -> None:
        """An empty text takes a name away. Those that are not mentioned stay."""
        if self.project is None:
            return
        merged = dict(self.project.names) | names
        pairs = tuple((name, shown) for name, shown in merged.items() if shown)
        if pairs != self.project.names:
            self.document.restyle(replace(self.project, names=pairs), gesture)

    def change_terms(self, terms: Terms) -> None:
        """For the open work, and for the data files that are opened after it."""
        self.opening.usual_terms = terms
        if self.project is None:
            self.changed.emit()
        self.edit(lambda project: replace(project, terms=terms))

    def go_back(self) -> None:
        self.tasks.drop(DATA_SLOT)
        self.calculator.go_back()

    def use_score(self, name: str, used: bool, *, screened: bool = False) -> None:
        """`screened` says that it was picked from a ranking, which holds while any score stays."""
        spec = self.spec.using(name) if used else self.spec.without(name)
        if used:
            self.document.select_score(name)
        if used and screened:
            spec = with_pick(spec, name)
        self.change(without_ended_picks(spec))

    def picked_scores(self) -> list[str]:
        """Those that rest on a ranking of all the rows."""
        if self.project is None or self.spec.holdout:
            return []
        return picked_or_fitted_to_picks(self.spec, self.project.table, Cache())

    def hold_out(self, holdout: Holdout | RandomHoldout) -> None:
        """Rows that helped to pick a marker cannot validate it, so the pick is made again.

        The same goes for a cutoff that was picked by hand.
        """
        picked = self.picked_scores()
        spec = reduce(Spec.without, picked, self.spec).without_picked_cutoffs()
        self.change(replace(spec, validation=holdout))
        if picked:
            self.use_best_marker()

    def combine_best(self, count: int) -> None:
        """A model of the best so many columns, in place of any earlier one."""
        if self.project is None:
            return
        earlier = next((model for model in self.spec.models if not model.predictors), None)
        taken = [*self.project.table.names, *(model.name for model in self.spec.models)]
        model = earlier or ModelSpec(free_model_name(taken, "Best markers"), ())
        self.document.select_score(model.name)
        self.change(self.spec.with_model(replace(model, select=count)))

    def use_best_marker(self) -> None:
        """Ranks every column, and draws the one that separates the classes best."""
        from roc_app.features.ranking import MARKERS_TAB, best_column

        if (started := self.project) is None:
            return

        def done(name: str) -> None:
            if self.project and self.project.analysis.name == started.analysis.name:
                self.selection.show_after_result(MARKERS_TAB.key)
                self.use_score(name, True, screened=True)

        def failed(error: InputError) -> None:
            self.interrupted.emit(error, self.use_best_marker)

        rank = partial(best_column, started)
        self.tasks.start(RANKING_SLOT, "Ranking markers", rank, done, failed)

    def toggle_bands(self) -> None:
        from roc_app.features.bands import BANDS

        scene = self.scene()
        spec = self.spec.with_option(BANDS, not self.spec.get(BANDS))
        # Asking for bands is asking for the resampling that they need.
        if scene and spec.get(BANDS) and not scene.findings.will_resample(*scene.analysis.markers):
            spec = replace(spec, resampling="always")
        self.change(spec)

    def resample(self) -> None:
        self.change(replace(self.spec, resampling="always"))
