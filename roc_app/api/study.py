"""`roc_app.analyze` and `roc_app.show`: all that the window does, from Python."""

import html
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from roc_app.api.keywords import as_given
from roc_app.command import saving
from roc_app.command.answers import with_answers
from roc_app.command.choices import OPTIONS, open_with_choices, with_every_column
from roc_app.command.columns import SCORE, VALIDATE_FILE
from roc_app.command.given import Given
from roc_app.command.per_score import ORDER
from roc_app.core import formats, wording
from roc_app.core.assumptions import Assumptions
from roc_app.core.charts.scene import Scene
from roc_app.core.findings import Findings
from roc_app.core.kinds import as_list
from roc_app.core.picked import leading_auc
from roc_app.core.project import Project
from roc_app.core.sources import DataSource
from roc_app.core.spec import SecondFile
from roc_app.core.steps.reshaping.append import APPEND
from roc_app.core.steps.reshaping.join import JOIN
from roc_app.core.steps.reshaping.second_files import file_at
from roc_app.data.options import Frame, Source
from roc_app.data.reading import read_table
from roc_app.errors import InputError
from roc_app.features import FEATURES, needs_every_column
from roc_app.output.as_html import as_html
from roc_app.output.as_json import as_json
from roc_app.output.export import long_table
from roc_app.output.paper import text_for_a_paper
from roc_app.output.plain_text import as_text
from roc_app.storage.project import is_project

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Data = pd.DataFrame | str | PathLike[str]


class Text(str):
    """A string that the prompt and a notebook show as it would be printed."""

    def __repr__(self) -> str:
        return str(self)


class Study:
    """The results of `roc_app.analyze`. Each is worked out when it is first asked for."""

    def __init__(self, project: Project, assumed: Assumptions) -> None:
        self._project, self._assumed = project, assumed
        self._findings = Findings.of(project, FEATURES)

    @property
    def notices(self) -> list[str]:
        """What was assumed, and what to know before trusting the results."""
        texts = (self._assumed.sentence, *(notice.text for notice in self._findings.notices()))
        return [text for text in texts if text]

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `roc-app analyze --json`."""
        return as_json(self._findings)

    def summary(self) -> Text:
        """The notices, and the text of `roc-app analyze`."""
        return Text("\n".join([*self.notices, as_text(self._findings)]))

    def paper(self) -> Text:
        """Methods and Results, with their references."""
        scene = self._scene(self._project, None)
        return Text(text_for_a_paper(scene.renamed().whole))

    def to_frame(
        self, table: str = "summary", *, score: str | None = None, development: bool = False
    ) -> pd.DataFrame:
        """One of the tables that `save` writes, such as "main", "summary", "roc" or "rows"."""
        with _in_python_words():
            (key,) = saving.TABLE.read([table], None)
            scene = self._scene(self._project, score)
            found = long_table(
                replace(scene, look=replace(scene.look, development=development)), key
            )
        blocks = [columns for _, columns in found.blocks()]
        cells = (
            chain.from_iterable(part.values() for part in parts)
            for parts in zip(*blocks, strict=True)
        )
        frame = pd.DataFrame({position: list(column) for position, column in enumerate(cells)})
        return frame.set_axis(found.headings, axis="columns")

    def plot(
        self,
        chart: str = "roc",
        ax: "Axes | None" = None,
        *,
        score: str | None = None,
        **options: object,
    ) -> "Axes":
        """Draws a chart that `--panel` names. The options are those of a saved figure."""
        from roc_app.api.plots import new_axes
        from roc_app.output.figure import draw_on

        ax = ax or new_axes((5, 5))
        with _in_python_words():
            given = as_given({"font_size": 10, **options}, saving.OPTIONS)
            project = saving.with_figure_choices(self._selecting(score), given)
            draw_on(ax, self._scene(project, score), chart, project.figure)
        return ax

    def save(
        self, path: str | PathLike[str], *, score: str | None = None, **options: object
    ) -> Path:
        """A figure, report, table or project, by the extension, as `roc-app report` saves it."""
        with _in_python_words():
            project = self._selecting(score)
            if is_project(Path(path)):
                project = project.with_analysis(figures=self._project.analysis.figures)
            given = as_given(options, saving.OPTIONS)
            saved = saving.save(project, Path(path), given, self._findings_of, lambda _: None)
        self._project = replace(self._project, file=saved.file)
        return Path(path)

    def _findings_of(self, project: Project) -> Findings:
        if project.has_same_data(self._project):
            return self._findings
        return Findings.of(project, FEATURES)

    def _scene(self, project: Project, score: str | None) -> Scene:
        active = project.active if score is None else self._findings.analysis.index_of(score)
        return Scene(self._findings, active, project.figure.look, names=project.names)

    def _selecting(self, score: str | None) -> Project:
        """A score that is asked for outranks the one that a figure was made for."""
        project = self._project
        if score is None:
            return project
        column = project.spec.scores[self._findings.analysis.index_of(score)].column
        return project.with_analysis(
            selected=column, figures=project.analysis.figures.of_selected_score()
        )

    def __repr__(self) -> str:
        if headline := self._findings.leading.headline:
            return f"Study({headline.title}. {headline.summary})"
        analysis = self._findings.analysis.leading
        aucs = [
            f"{marker.name}: AUC {formats.value_of(leading_auc(self._findings, marker))}"
            for marker in analysis.markers[:3]
        ]
        if len(analysis.markers) > len(aucs):
            aucs.append(f"{len(analysis.markers) - len(aucs)} more")
        about = wording.positive_class(analysis.cohort) + wording.in_data(analysis)
        return f"Study({'; '.join([about, *aucs])})"

    def _repr_html_(self) -> str:
        notices = (f"<p>{html.escape(text)}</p>" for text in self.notices)
        tables = [*self._findings.leading_tables(), *self._findings.tables()]
        return "".join([*notices, *map(as_html, tables)])


def analyze(data: Data, **options: object) -> Study:
    """Analyze a DataFrame, a data file or a project.

    Each option of `roc-app analyze` is a keyword of its name. One that repeats takes a list, and
    one that is aimed at scores takes a dict, as in `cutoff={"risk": 0.07}`.
    """
    with _in_python_words():
        project, assumed = _open(data, options)
        if needs_every_column(project.spec):
            project = with_every_column(project, lambda _: None)
        return Study(project, assumed)


def show(data: Data | Study, **options: object) -> None:
    """Open the window on a Study, or on what `analyze` takes. It returns when the window closes."""
    from roc_app.gui.app import show_window

    if isinstance(data, Study) and options:
        raise InputError("A study has its options already. Give them to `analyze`.")
    with _in_python_words():
        project, assumed = (
            (data._project, data._assumed) if isinstance(data, Study) else _open(data, options)
        )
    show_window(project, assumed)


def _open(data: Data, options: dict[str, object]) -> tuple[Project, Assumptions]:
    validation = options.get(VALIDATE_FILE.name)
    if isinstance(validation, pd.DataFrame):
        options = options | {VALIDATE_FILE.name: None}
    options, frames = _with_frames_named(options)
    given = as_given(options, OPTIONS.values())
    if isinstance(data, pd.DataFrame):
        given = _with_category_orders(given, data)
    project, assumed = open_with_choices(_source(data), given, at_hand=frames)
    if isinstance(validation, pd.DataFrame):
        if project.spec.validation is not None:
            raise InputError("Validate on rows or on other data, not on both.")
        table = read_table(Frame(validation, "validation data"))
        file = SecondFile(table.name)
        project = replace(project, further={**project.further, file: DataSource(table)})
        project = project.with_spec(replace(project.spec, validation=file)).prepared()
    return project, assumed


def _with_frames_named(
    options: dict[str, object],
) -> tuple[dict[str, object], dict[SecondFile, DataSource]]:
    """Each DataFrame to join or append gives way to a name, by which its step finds it."""
    frames: dict[SecondFile, DataSource] = {}

    def named(item: object) -> object:
        if not isinstance(item, pd.DataFrame):
            return item
        name = f"DataFrame {len(frames) + 2}"
        frames[file_at(name)] = DataSource(read_table(Frame(item, name)))
        return name

    options = dict(options)
    for keyword in (JOIN.name, APPEND.name):
        if (value := options.get(keyword)) is not None:
            items = value if isinstance(value, list | tuple) else [value]
            options[keyword] = [named(item) for item in items]
    return options, frames


def _source(data: Data) -> Source:
    if isinstance(data, pd.DataFrame):
        return Frame(data)
    if not isinstance(data, str | PathLike):
        raise InputError(f"Give a pandas DataFrame or a file’s path, not a {type(data).__name__}.")
    return Path(data)


def _with_category_orders(given: Given, frame: pd.DataFrame) -> Given:
    """An ordered categorical score has said what its order is. An order that is given wins."""
    orders = [
        f"{name}={as_list([str(word) for word in kind.categories])}"
        for name, kind in frame.dtypes.items()
        if isinstance(kind, pd.CategoricalDtype) and kind.ordered and name in given.get(SCORE, ())
    ]
    return {**given, ORDER: [*orders, *given.get(ORDER, ())]}


@contextmanager
def _in_python_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(with_answers(error, as_keywords=True), choice=error.choice) from None
