"""The menus. Each action says when it is available."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from roc_app import __version__
from roc_app.core.examples import EXAMPLES
from roc_app.core.kinds import Thresholds
from roc_app.core.project import Project
from roc_app.gui.dialogs.analysis_name import ask_analysis_name
from roc_app.gui.dialogs.costs import CostsDialog
from roc_app.gui.dialogs.model import ask_model
from roc_app.gui.dialogs.report import ask_report
from roc_app.gui.on_demand import (
    ask_classes,
    ask_settings,
    ask_tables,
    ask_validation,
    choose_data,
    feature_option,
    has_classes,
    show_preview,
)
from roc_app.gui.preferences import Preferences
from roc_app.gui.saving import Saving
from roc_app.gui.state import State
from roc_app.gui.state.pages import MainPage
from roc_app.gui.theme import THEMES
from roc_app.gui.widgets import literal
from roc_app.stats.terms import TERMS, Terms

Keys = QKeySequence.StandardKey
Condition = Callable[[], object]
_SCORE_AXES = {None: "By its skew", False: "Plain", True: "Logarithmic"}


@dataclass(frozen=True, kw_only=True)
class WindowCommands:
    """What the menus ask of the window itself."""

    browse: Callable[[], object]
    paste: Callable[[], object]
    # Takes a source, and optionally a Spec.
    open: Callable[..., object]
    forget_recent: Callable[[], object]
    set_theme: Callable[[str], object]
    show_table_calculator: Callable[[], object]
    show_plan_calculator: Callable[[], object]


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        saving: Saving,
        preferences: Preferences,
        commands: WindowCommands,
    ) -> None:
        self.window = window
        self.saving = saving
        self.state: State = saving.state
        self.preferences = preferences
        self.commands = commands
        # By their text, without its & and its dots.
        self.actions: dict[str, QAction] = {}
        # The data panel shows this beside its list of analyses.
        self.analyses = QMenu(window)
        # A chart's own menu has these too. By the option, or the field of Look, that each sets.
        self.chart_switches: dict[str, QAction] = {}
        self._enabled: dict[QAction, Condition] = {}
        self._checked: dict[QAction, Condition] = {}
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_analysis(bar.addMenu("&Analysis"))
        self._fill_calculators(bar.addMenu("&Calculators"))
        self._fill_view(bar.addMenu("&View"))
        self._fill_help(bar.addMenu("&Help"))
        state = self.state
        for signal in (state.changed, state.moved, state.tasks.changed, state.pages.changed):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        for action, condition in self._enabled.items():
            action.setEnabled(bool(condition()))
        for action, condition in self._checked.items():
            action.setChecked(bool(condition()))

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: Keys | str = "",
        when: Condition | None = None,
        checked: Condition | None = None,
    ) -> QAction:
        name = text.replace("&", "").rstrip("…")
        action = self.actions[name] = menu.addAction(text)
        action.setIconText(name)
        action.setShortcuts(
            QKeySequence.keyBindings(keys) if isinstance(keys, Keys) else [QKeySequence(keys)]
        )
        native = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{name} ({native})" if native else name)
        action.triggered.connect(lambda: run())
        if when:
            self._enabled[action] = when
        if checked:
            action.setCheckable(True)
            self._checked[action] = checked
        return action

    def _has_data(self) -> bool:
        return self.state.project is not None

    def _has_file(self) -> bool:
        return self.state.project is not None and self.state.project.table.origin.path is not None

    def _has_several_analyses(self) -> bool:
        return self.state.project is not None and len(self.state.project.analyses) > 1

    def _has_results(self) -> bool:
        state = self.state
        return state.is_current and not state.calculator.is_running and not state.opening.asking

    def _has_scores(self) -> bool:
        return self.state.is_current and bool(self.state.spec.scores)

    def _has_classes(self) -> bool:
        return self._has_data() and has_classes(self.state)

    def _is_on(self, option_name: str) -> bool:
        if not self._has_data():
            return False
        option = feature_option(option_name)
        return not option.is_off(self.state.spec.get(option))

    def _can_save_project(self) -> bool:
        state = self.state
        return not (state.project is None or state.calculator.is_running or state.opening.asking)

    def _fill_file(self, menu: QMenu) -> None:
        window = self.window
        saving = self.saving
        add = partial(self._add, menu)
        add("&Open…", self.commands.browse, Keys.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        examples = menu.addMenu("Open an &example")
        for example in EXAMPLES:
            open_example = partial(self.commands.open, example.path, example.spec)
            self._add(examples, example.title, open_example)
        add("Re&load", self.state.opening.reload, "F5", self._has_file)
        add("Use another &data file…", self._dialog(choose_data), when=self._has_data)
        add("Pre&view…", self._dialog(show_preview), when=self._has_data)
        menu.addSeparator()
        add("&Save project", saving.project.save, Keys.Save, self._can_save_project)
        add("Save project &as…", saving.project.save_as, "Ctrl+Shift+S", self._can_save_project)
        menu.addSeparator()
        add("Save &figure…", saving.offer_figure, "Ctrl+E", self._has_results)
        add("Save re&port…", partial(ask_report, window, saving), "Ctrl+R", self._has_results)
        add("Save &tables…", partial(ask_tables, window, saving), "Ctrl+T", self._has_results)
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q")

    def _dialog(self, show: Callable[[QMainWindow, State], object]) -> Callable[[], object]:
        return partial(show, self.window, self.state)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.preferences.recent:
            menu.addAction(literal(str(path)), partial(self.commands.open, path))
        menu.addSeparator()
        menu.addAction("Clear the list", self.commands.forget_recent)

    def _fill_edit(self, menu: QMenu) -> None:
        document = self.state.document
        saving = self.saving
        add = partial(self._add, menu)
        add("&Undo", document.undo, Keys.Undo, lambda: document.history.past)
        add("&Redo", document.redo, Keys.Redo, lambda: document.history.future)
        menu.addSeparator()
        add("&Paste data", self.commands.paste, Keys.Paste)
        add("Copy &figure", saving.copy_figure, "Ctrl+Shift+C", self._has_results)
        add("Copy &text for a paper", saving.copy_text, "Ctrl+Shift+T", self._has_results)
        add("Copy as &command", saving.copy_command, when=self._has_results)

    def _fill_analysis(self, menu: QMenu) -> None:
        state = self.state
        add = partial(self._add, menu)
        several = self._has_several_analyses
        new = partial(state.edit, Project.with_new_analysis)
        duplicate = partial(state.edit, Project.with_duplicate)
        delete = partial(state.edit, Project.without_current_analysis)
        add("&New analysis", new, "Ctrl+N", self._has_data)
        add("&Duplicate analysis", duplicate, "Ctrl+D", self._has_data)
        add("&Rename analysis…", self._dialog(ask_analysis_name), "F2", self._has_data)
        add("D&elete analysis", delete, when=several)
        self.analyses.addActions(menu.actions())
        add("Ne&xt analysis", partial(self._switch_by, 1), "Ctrl+PgDown", several)
        add("&Previous analysis", partial(self._switch_by, -1), "Ctrl+PgUp", several)
        menu.addSeparator()
        add("Combine columns in a &model…", self._dialog(ask_model), "Ctrl+M", self._has_data)
        add("Three or more &classes…", self._dialog(ask_classes), when=self._has_classes)
        add("&Lock and validate…", self._dialog(ask_validation), when=lambda: not state.is_locked)
        menu.addSeparator()
        add("Costs and &benefits…", self._dialog(CostsDialog), when=self._has_scores)
        self._add_switch(menu, "Deciles, lift and &Gini", "deciles", True)
        self._add_switch(menu, "Net benefit at &thresholds", "net_benefit", Thresholds().start)
        menu.addSeparator()
        add("&Intervals and resampling…", self._dialog(ask_settings), when=self._has_data)
        add("&Stop calculating", state.tasks.cancel_all, "Ctrl+.", lambda: state.tasks.running)

    def _add_switch(self, menu: QMenu, text: str, option_name: str, when_on: object) -> None:
        state = self.state
        is_on = partial(self._is_on, option_name)

        def toggle() -> None:
            option = feature_option(option_name)
            state.change(option.set_in(state.spec, option.off if is_on() else when_on))

        self._add(menu, text, toggle, when=self._has_scores, checked=is_on)

    def _switch_by(self, places: int) -> None:
        def switched(project: Project) -> Project:
            return replace(project, current=(project.current + places) % len(project.analyses))

        self.state.edit(switched)

    def _fill_calculators(self, menu: QMenu) -> None:
        table = self._add(menu, "2x2 table…", self.commands.show_table_calculator)

        def reword(terms: Terms) -> None:
            table.setText(f"&{terms.two_by_two.capital}…")
            table.setToolTip(terms.two_by_two.capital)

        self.state.follow_terms(reword)
        self._add(menu, "&Sample size…", self.commands.show_plan_calculator)

    def _fill_view(self, menu: QMenu) -> None:
        self._add_pages(menu)
        menu.addSeparator()
        self._add_look_switch(menu, "Shade the &area", "shade_area")
        self._add_look_switch(menu, "&Label cutoffs", "label_cutoffs", "Ctrl+L")
        has_bands = partial(self._is_on, "bands")
        self.chart_switches["bands"] = self._add(
            menu, "Confidence &bands", self.state.toggle_bands, "Ctrl+B", self._on_curves, has_bands
        )
        score_axes = menu.addMenu("&Score axis")
        self.chart_switches["log_axis"] = score_axes.menuAction()
        self._fill_score_axes(score_axes)
        menu.addSeparator()
        self._fill_terms(menu.addMenu("Ter&ms"))
        self._fill_themes(menu.addMenu("&Theme"))

    def _add_look_switch(self, menu: QMenu, text: str, field: str, keys: str = "") -> None:
        state = self.state

        def is_on() -> bool:
            return state.project is not None and getattr(state.project.figure.look, field)

        def toggle() -> None:
            state.change_look(**{field: not is_on()})

        self.chart_switches[field] = self._add(menu, text, toggle, keys, self._on_curves, is_on)

    def _on_curves(self) -> bool:
        return self._is_page(MainPage.CURVES)

    def _add_pages(self, menu: QMenu) -> None:
        pages = self.state.pages
        for number, page in enumerate(MainPage, 1):
            choose = partial(pages.choose, page)
            is_available = partial(pages.is_available, page)
            is_shown = partial(self._is_page, page)
            self._add(menu, f"&{page.value}", choose, f"Ctrl+{number}", is_available, is_shown)

    def _is_page(self, page: MainPage) -> bool:
        return self.state.pages.current is page and self.state.pages.is_available(page)

    def _fill_score_axes(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for is_log, name in _SCORE_AXES.items():
            choose = partial(self.state.change_look, log_axis=is_log)
            is_chosen = partial(self._is_axis, is_log)
            group.addAction(self._add(menu, name, choose, when=self._has_data, checked=is_chosen))

    def _is_axis(self, is_log: bool | None) -> bool:
        return self.state.project is not None and self.state.project.figure.look.log_axis is is_log

    def _fill_terms(self, menu: QMenu) -> None:
        def choose(terms: Terms) -> None:
            self.preferences.terms = terms
            self.state.change_terms(terms)

        def is_chosen(terms: Terms) -> bool:
            return self.state.terms == terms

        group = QActionGroup(menu)
        for terms in TERMS.values():
            text = f"&{terms.name} ({terms.sensitivity}, {terms.ppv})"
            is_on = partial(is_chosen, terms)
            group.addAction(self._add(menu, text, partial(choose, terms), checked=is_on))

    def _fill_themes(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for key, name in THEMES.items():
            choose = partial(self.commands.set_theme, key)
            group.addAction(self._add(menu, name, choose, checked=partial(self._is_theme, key)))

    def _is_theme(self, key: str) -> bool:
        return self.preferences.theme == key

    def _show_manual(self) -> None:
        from roc_app.gui.dialogs.help import Help

        Help(self.window)

    def _fill_help(self, menu: QMenu) -> None:
        about = (
            f"ROC Workbench {__version__}\n\nFree software under the MIT licence. It uses Qt "
            "through PySide6, under the LGPL. It never uses the network."
        )
        self._add(menu, "&Manual", self._show_manual, "F1")
        self._add(
            menu, "&About", lambda: QMessageBox.about(self.window, "About ROC Workbench", about)
        )
