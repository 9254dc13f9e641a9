"""All that the user chose in a project, without its data: what is saved as JSON."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from roc_app.core.figure_set import FigureSet
from roc_app.core.figure_spec import FigureSpec
from roc_app.core.given_names import free_name, is_taken_by_another, position_of
from roc_app.core.spec import SecondFile, Spec
from roc_app.core.steps.naming.columns import Rename
from roc_app.core.steps.naming.following import Change, steps_following
from roc_app.core.steps.step import Step
from roc_app.data.options import ReadOptions
from roc_app.data.words import quoted
from roc_app.errors import InputError
from roc_app.stats.terms import CLINICAL, Terms


@dataclass(frozen=True, kw_only=True)
class NamedAnalysis:
    name: str = "Main"
    spec: Spec = field(default_factory=Spec)
    figures: FigureSet = field(default_factory=FigureSet)
    # The keys of the sections that its report has in full.
    report_sections: tuple[str, ...] = ()
    # The score whose cutoff is selected. If it names none of them, that is the first.
    selected: str = field(default="", compare=False)
    # False while the spec was made for other data, and may name what the table now lacks.
    fits_data: bool = field(default=True, compare=False)

    @property
    def validation_file(self) -> SecondFile | None:
        return self.spec.validation if isinstance(self.spec.validation, SecondFile) else None

    def following(self, spec: Spec, new_name: Callable[[str], str]) -> Self:
        """With a spec whose columns were renamed. Its figures and its selection follow them."""
        figures = self.figures.following(new_name)
        return replace(self, spec=spec, figures=figures, selected=new_name(self.selected))


@dataclass(frozen=True, eq=False, kw_only=True)
class Choices:
    # How the data file is to be read.
    reading: ReadOptions = field(default_factory=ReadOptions)
    steps: tuple[Step, ...] = ()
    # Labels, for figures and reports only, of a score, the outcome or a class.
    names: tuple[tuple[str, str], ...] = ()
    terms: Terms = CLINICAL
    analyses: tuple[NamedAnalysis, ...] = (NamedAnalysis(),)
    # The position of the analysis that is shown and exported.
    current: int = 0

    def has_same_choices(self, other: "Choices") -> bool:
        """Which analysis or score is being looked at does not count."""
        return (
            self.analyses == other.analyses
            and self.reading == other.reading
            and self.steps == other.steps
            and self.names == other.names
            and self.terms == other.terms
        )

    # The current analysis

    @property
    def analysis(self) -> NamedAnalysis:
        return self.analyses[self.current]

    @property
    def spec(self) -> Spec:
        return self.analysis.spec

    @property
    def figure(self) -> FigureSpec:
        return self.analysis.figures.current

    @property
    def active(self) -> int:
        """The position of the selected score."""
        names = self.spec.score_columns
        return names.index(self.analysis.selected) if self.analysis.selected in names else 0

    def with_analysis(self, **changes: Any) -> Self:
        analyses = list(self.analyses)
        analyses[self.current] = replace(self.analysis, **changes)
        return replace(self, analyses=tuple(analyses))

    def with_spec(self, spec: Spec) -> Self:
        return self.with_analysis(spec=spec)

    def with_figure(self, figure: FigureSpec) -> Self:
        return self.with_analysis(figures=self.analysis.figures.with_current(figure))

    # Several analyses

    @property
    def analysis_names(self) -> list[str]:
        return [analysis.name for analysis in self.analyses]

    def switched_to(self, name: str) -> Self:
        position = position_of(name, self.analysis_names)
        if position is None:
            known = quoted(self.analysis_names)
            raise InputError(f"There is no analysis “{name}”. The project has {known}.")
        return replace(self, current=position)

    def with_new_analysis(self) -> Self:
        """It starts from the same outcome and counts, which belong to the data."""
        name = free_name("Analysis", len(self.analyses) + 1, self.analysis_names)
        return self._adding(
            NamedAnalysis(name=name, spec=self.spec.only_outcome(), fits_data=False)
        )

    def with_duplicate(self) -> Self:
        name = free_name(self.analysis.name, 2, self.analysis_names)
        return self._adding(replace(self.analysis, name=name))

    def with_analysis_named(self, text: str) -> Self:
        name = " ".join(text.split())
        if not name:
            raise InputError("An analysis needs a name.")
        if is_taken_by_another(name, self.analysis_names, self.current):
            raise InputError(f"Another analysis is named “{name}”.")
        return self.with_analysis(name=name)

    def without_current_analysis(self) -> Self:
        if len(self.analyses) == 1:
            raise InputError("A project needs one analysis.")
        others = self.analyses[: self.current] + self.analyses[self.current + 1 :]
        return replace(self, analyses=others, current=max(self.current - 1, 0))

    def _adding(self, analysis: NamedAnalysis) -> Self:
        return replace(self, analyses=(*self.analyses, analysis), current=len(self.analyses))

    def with_presentation_of(self, other: "Choices") -> Self:
        """With the other's names, terms, figures, reports and selections: they change no number."""
        by_name = {analysis.name: analysis for analysis in other.analyses}
        analyses = []
        for analysis in self.analyses:
            shown = by_name.get(analysis.name, analysis)
            analyses.append(
                replace(
                    analysis,
                    figures=shown.figures,
                    report_sections=shown.report_sections,
                    selected=shown.selected,
                )
            )
        return replace(self, names=other.names, terms=other.terms, analyses=tuple(analyses))

    # The data, which all analyses share

    def with_missing(self, codes: Sequence[str]) -> Self:
        return self.with_reading(missing=(*self.reading.missing, *codes))

    def with_reading(self, **changes: Any) -> Self:
        return replace(self, reading=replace(self.reading, **changes))

    def with_steps(self, steps: Sequence[Step], *, as_typed: bool = False) -> Self:
        """The analyses follow what is renamed. So do the steps that stay, unless `as_typed`."""
        if tuple(steps) == self.steps:
            return self
        changed = self.with_reading(
            fills_merged=all(step.fills_merged for step in steps),
            samples_in_columns=bool(steps) and steps[0].samples_in_columns,
        )
        change = Change(self.steps, steps if as_typed else steps_following(self.steps, steps))
        analyses = tuple(
            one.following(change.spec(one.spec), change.column) for one in self.analyses
        )
        names = change.labels(self.names, (analysis.spec for analysis in self.analyses))
        changed = replace(changed, steps=tuple(change.new), analyses=analyses, names=names)
        return replace(changed, reading=change.reading(changed.reading)).for_other_data()

    def for_other_data(self) -> Self:
        """Each analysis keeps its spec until it is next shown, and is then fitted to the table."""
        analyses = tuple(replace(analysis, fits_data=False) for analysis in self.analyses)
        return replace(self, analyses=analyses)

    @property
    def step_files(self) -> list[SecondFile]:
        return [file for step in self.steps for file in step.files]

    @property
    def files(self) -> list[SecondFile]:
        """Every further file that a step or an analysis names."""
        validation_files = filter(None, (analysis.validation_file for analysis in self.analyses))
        return list(dict.fromkeys([*self.step_files, *validation_files]))

    def with_files(self, change: Callable[[SecondFile], SecondFile]) -> Self:
        analyses = []
        for analysis in self.analyses:
            file = analysis.validation_file
            spec = replace(analysis.spec, validation=change(file)) if file else analysis.spec
            analyses.append(replace(analysis, spec=spec))
        steps = tuple(step.with_files(change) for step in self.steps)
        return replace(self, steps=steps, analyses=tuple(analyses))

    def columns_needed(self, file: SecondFile | None = None, also: Sequence[str] = ()) -> list[str]:
        """The names that the steps and the analyses look for in a further file, or in the data.

        `also` are more columns that are wanted after the steps.
        """
        is_shared = file is None or file in self.step_files
        users = [one for one in self.analyses if is_shared or one.validation_file == file]
        names = [name for analysis in users for name in analysis.spec.columns]
        names += also
        is_reached = False
        for step in reversed(self.steps):
            if not is_reached:
                names = step.inputs_for(names)
                is_reached = file in step.files
            elif isinstance(step, Rename) and step.name in names:
                # An appended file may have the column under its old name.
                names.append(step.column)
        return list(dict.fromkeys(names))
