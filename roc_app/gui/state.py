"""The one state of the window. Panels read it, ask it for changes, and follow its signals."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from roc_app.core.analysis import Analysis
from roc_app.core.charts.scene import Scene
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.findings import Findings
from roc_app.core.formats import row_text
from roc_app.core.spec import Fixed, Spec
from roc_app.core.study import Study
from roc_app.data.options import ReadOptions, Source
from roc_app.data.table import Table
from roc_app.errors import InputError
from roc_app.features.bands import BANDS
from roc_app.features.ranking import MARKERS_TAB, SCREENED, best_column
from roc_app.gui.attempt import Attempt, attempt, open_any
from roc_app.gui.background import Background
from roc_app.gui.history import History
from roc_app.gui.saved_work import SavedWork
from roc_app.gui.tasks import Tasks
from roc_app.progress import Progress
from roc_app.stats.rules import Goal
from roc_app.storage.reconnecting import read_for

Opener = Callable[[Progress], tuple[Study, str]]
# The slots of the tasks that end in a new study.
STUDY_TASKS = ("analysis", "data")


class State(QObject):
    # The choices, the analysis or the problem changed.
    changed = Signal()
    # Only a cutoff moved.
    moved = Signal()
    opened = Signal(object)
    # With the InputError, the ReadOptions tried, and a function that tries others.
    open_failed = Signal(object, object, object)
    # A panel asks for a tab, by its key.
    show_requested = Signal(str)
    # A line for the status bar.
    reported = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.background = Background(self.tasks, self)
        self.history = History()
        # What the user has asked for, the latest try at it, and the last try that worked.
        self.study: Study | None = None
        self.latest: Attempt | None = None
        self.good: Attempt | None = None
        self.saved = SavedWork()
        # What Go back restores, while a newly opened file has given no result.
        self._before_opening: tuple[History, SavedWork, FigureSpec] | None = None
        self._active_name = self._tab_to_show = ""
        # The cell of the 2x2 table whose rows are listed, or LEFT_OUT.
        self.listed_rows = "fn"
        # The charts of the open tab, without its strip.
        self.charts_on_screen = FigureSpec().panels

    @property
    def findings(self) -> Findings | None:
        return self.good.findings if self.good else None

    @property
    def analysis(self) -> Analysis | None:
        return self.findings.analysis if self.findings else None

    @property
    def spec(self) -> Spec:
        return self.study.spec if self.study else Spec()

    @property
    def problem(self) -> InputError | None:
        return self.latest.problem if self.latest else None

    @property
    def is_current(self) -> bool:
        """Whether the analysis on show is that of the latest try."""
        return self.good is not None and self.good is self.latest

    @property
    def question(self) -> str | None:
        """The problem in plain words, where it is only a choice that is still open."""
        problem, spec = self.problem, self.spec
        if problem is None:
            return None
        if problem.choice == "outcome" and spec.outcome is None:
            return "Which column says who truly has the condition?"
        if problem.choice == "score" and not spec.scores:
            return "Which column is the score? Tick one or more."
        return (
            str(problem)
            if problem.choice in ("positive", "negative", "order", "decimal", "beyond_limit")
            else None
        )

    @property
    def is_locked(self) -> bool:
        return not self.is_current or self.spec.validation is not None

    @property
    def is_unsaved(self) -> bool:
        return self.study is not None and not self.saved.holds(self.study)

    @property
    def has_had_result(self) -> bool:
        """Whether the last result is of the open work, and not of the file that was open before."""
        return self.good is not None and self._before_opening is None

    @property
    def has_work_to_lose(self) -> bool:
        return self.has_had_result and self.is_unsaved

    @property
    def active(self) -> int:
        names = [marker.name for marker in self.analysis.markers] if self.analysis else []
        return names.index(self._active_name) if self._active_name in names else 0

    def scene(self) -> Scene | None:
        if self.findings is None or self.study is None:
            return None
        return Scene(self.background.deferring(self.findings), self.active, self.study.figure.look)

    def shown_study(self) -> Study:
        """The study whose results are on show, which is what an export holds."""
        assert self.good is not None
        assert self.study is not None
        return replace(
            self.good.study, figure=self.study.figure, active=self.active, project=self.saved.file
        )

    def open(
        self, source: Source, spec: Spec | None = None, options: ReadOptions | None = None
    ) -> None:
        tried = spec.reading if spec else options or ReadOptions()
        self.open_with(source, lambda progress: open_any(source, spec, tried, progress), tried)

    def open_with(
        self, source: Source, opener: Opener, options: ReadOptions, *, saved: bool = True
    ) -> None:
        def work(progress: Progress) -> Attempt:
            study, assumed = opener(progress)
            return attempt(study, None, progress, assumed)

        def done(result: Attempt) -> None:
            for slot in (*STUDY_TASKS, "rank"):
                self.tasks.drop(slot)
            if self._before_opening is None:
                figure = self.study.figure if self.study else FigureSpec()
                self._before_opening = self.history, self.saved, figure
            study = result.study
            self.history, self.saved = History(), SavedWork(study)
            if not saved:
                self.saved.forget_choices()
            self._active_name = "".join(
                s.column for s in study.spec.scores[study.active : study.active + 1]
            )
            self.study = study
            self._take(result)
            self.opened.emit(source)

        self.tasks.start(
            "open",
            f"Reading {source.name}",
            work,
            done,
            lambda error: self.open_failed.emit(error, options, partial(self.open, source, None)),
        )

    def reload(self) -> None:
        if self.study is not None and (file := self.study.table.origin.path):
            self.use_data(file)

    def use_data(self, file: Path, options: ReadOptions | None = None) -> None:
        """Read a new or updated file, and keep the choices that fit, even those made meanwhile."""
        if (started := self.study) is None:
            return

        def done(table: Table) -> None:
            assert self.study is not None
            study = self.study.with_table(table)
            if self.spec.reading != started.spec.reading:
                study = replace(study, spec=self.spec)
            self.history.record(self.study)
            self._apply(study)

        tried = options or started.spec.reading
        self.tasks.start(
            "data",
            f"Reading {file.name}",
            partial(read_for, started, file, options),
            done,
            lambda error: self.open_failed.emit(error, tried, partial(self.use_data, file)),
        )

    def change(self, spec: Spec, gesture: Hashable = None) -> None:
        if self.study is not None and spec != self.study.spec:
            self.history.record(self.study, gesture)
            self._apply(replace(self.study, spec=spec))

    def change_figure(self, figure: FigureSpec, gesture: Hashable = None) -> None:
        if self.study is not None and figure != self.study.figure:
            self.history.record(self.study, gesture)
            self.study = replace(self.study, figure=figure)
            self.changed.emit()

    def change_look(self, **changes: Any) -> None:
        if self.study is not None:
            self.change_figure(
                replace(self.study.figure, look=replace(self.study.figure.look, **changes))
            )

    def change_score(self, gesture: Hashable = None, **changes: Any) -> None:
        """Of the active score."""
        names = [score.column for score in self.spec.scores]
        if self.analysis and (name := self.analysis.markers[self.active].name) in names:
            self.change(self.spec.with_score(names.index(name), **changes), gesture)

    def choose_rule(self, goal: Goal) -> None:
        if self.analysis is not None:
            self.change(self.spec.with_rule(goal, self.analysis.markers[self.active].name))

    def pick(self, row: int, gesture: Hashable = None) -> None:
        """Move the active score's cutoff to a row of its curve."""
        if self.analysis is None or self.is_locked or self.analysis.has_no_cutoff(self.active):
            return
        marker = self.analysis.markers[self.active]
        row = min(max(row, 0), len(marker.curve) - 1)
        if row != self.analysis.cutoffs[self.active].row:
            self.change_score(
                gesture, cutoff=Fixed(row_text(marker, row) if row else None, by_hand=True)
            )

    def step(self, rows: int) -> None:
        if self.analysis is not None:
            self.pick(self.analysis.cutoffs[self.active].row + rows)

    def activate(self, name: str) -> None:
        before, self._active_name = self.active, name
        if self.active != before:
            self.changed.emit()

    def use_best_marker(self) -> None:
        """Rank every column, and draw the one that separates the classes best."""
        if (study := self.study) is None:
            return

        def done(name: str) -> None:
            self._tab_to_show = MARKERS_TAB.key
            self.use_score(name, True, screened=True)

        self.tasks.start(
            "rank",
            "Ranking markers",
            lambda progress: best_column(study, progress),
            done,
        )

    def toggle_bands(self) -> None:
        # Asking for bands is asking for the resampling that they need.
        scene, spec = self.scene(), self.spec.with_option(BANDS, not self.spec.get(BANDS))
        if scene and spec.get(BANDS) and not scene.findings.will_resample(*scene.analysis.markers):
            spec = replace(spec, resampling="always")
        self.change(spec)

    def use_score(self, name: str, used: bool, *, screened: bool = False) -> None:
        spec = self.spec.using(name) if used else self.spec.without(name)
        if used:
            self._active_name = name
        # It holds for as long as any score stays.
        is_screened = bool(spec.scores) and (spec.get(SCREENED) or (used and screened))
        self.change(spec.with_option(SCREENED, is_screened))

    def list_rows(self, which: str) -> None:
        self.listed_rows = which
        self.show_requested.emit("rows")
        self.changed.emit()

    def resample(self) -> None:
        self.change(replace(self.spec, resampling="always"))

    def undo(self) -> None:
        if self.study is not None and self.history.past:
            self._apply(self.history.undo(self.study))

    def redo(self) -> None:
        if self.study is not None and self.history.future:
            self._apply(self.history.redo(self.study))

    def go_back(self) -> None:
        """To the choices, and the file, of the last result that worked."""
        if self.good is None or self.study is None:
            return
        self.tasks.drop("data")
        if self._before_opening:
            self.history, self.saved, figure = self._before_opening
            # So that Cancel cannot bring the other file back under this project's name.
            self.latest, self._before_opening = self.good, None
        else:
            self.history.record(self.study)
            figure = self.study.figure
        self._apply(replace(self.good.study, figure=figure))

    def _apply(self, study: Study) -> None:
        before, self.study = self.study, study
        good = self.good
        if good and good.findings and good is self.latest and study.table is good.study.table:
            with suppress(InputError):
                if moved := good.findings.analysis.moved(study.spec):
                    is_move = (
                        "analysis" not in self.tasks.running
                        and before is not None
                        and before.figure == study.figure
                    )
                    self.tasks.drop("analysis")
                    findings = replace(good.findings, analysis=moved)
                    self.good = self.latest = replace(good, study=study, findings=findings)
                    (self.moved if is_move else self.changed).emit()
                    return
        previous = replace(self.latest, findings=self.findings) if self.latest else None
        self.tasks.start(
            "analysis",
            "Calculating",
            lambda progress: attempt(study, previous, progress),
            self._take,
            lambda error: self._take(Attempt(study, problem=error)),
            on_cancel=self._give_up,
        )
        self.changed.emit()

    def _give_up(self) -> None:
        if self.latest is not None and self.study is not None:
            self.study = replace(self.latest.study, figure=self.study.figure)
            self.changed.emit()

    def _take(self, result: Attempt) -> None:
        figure = self.study.figure if self.study else result.study.figure
        self.latest, self.study = result, replace(result.study, figure=figure)
        if result.findings is not None:
            self.background.start_afresh()
            self.good, self._before_opening = result, None
        self.changed.emit()
        self.show_requested.emit(self._tab_to_show)
        self._tab_to_show = ""
