"""A project's source: a table as it was read, and what the steps made of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from roc_app.core.spec import SecondFile
from roc_app.core.steps.naming.rewording import reworded
from roc_app.core.steps.step import Step
from roc_app.data.options import ReadOptions, Source
from roc_app.data.reading import read_table
from roc_app.data.table import Applied, Table
from roc_app.errors import InputError, Question
from roc_app.progress import Progress, unwatched


@dataclass(frozen=True)
class Stage:
    """A step that was applied, with the further tables that it read, and its result."""

    step: Step
    further: tuple[Table, ...]
    table: Table


@dataclass(frozen=True, eq=False)
class DataSource:
    """Each method returns this very object if there is nothing to do, so results stay cached."""

    # Its `options` say how it was read.
    as_read: Table
    # What it can be read again from. None where only a project holds it.
    readable: Source | None = None
    stages: tuple[Stage, ...] = ()
    # True from a Reload until its file has been read again.
    is_outdated: bool = False

    @classmethod
    def read(
        cls, source: Source, options: ReadOptions, wanted: Sequence[str], progress: Progress
    ) -> Self:
        return cls(read_table(source, options, wanted, progress), source)

    @classmethod
    def read_further(
        cls, source: Source, options: ReadOptions, wanted: Sequence[str], progress: Progress
    ) -> Self:
        """A range or a header row would go to the project's own data, so neither is offered."""
        try:
            return cls.read(source, options, wanted, progress)
        except Question as question:
            answers = [a for a in question.answers if not {"range", "header_row"} & set(a.texts())]
            if len(answers) == len(question.answers):
                raise
            message = f"{question} Give the table a file of its own, with a name for each column."
            raise (Question(message, answers) if answers else InputError(message)) from None

    @property
    def prepared(self) -> Table:
        return self.stages[-1].table if self.stages else self.as_read

    def with_table(self, table: Table) -> "DataSource":
        if table is self.as_read:
            return self
        return DataSource(table, table.origin.path or self.readable)

    def read_as(
        self, options: ReadOptions, wanted: Sequence[str], progress: Progress = unwatched
    ) -> "DataSource":
        table = self.as_read
        if table.options == options:
            return self
        # These only matter once cells are taken for numbers.
        same_cells = replace(table.options.with_meanings_of(options), decimal=options.decimal)
        if table.found.sheet is None:
            # Only a workbook has merged cells and hidden rows.
            same_cells = replace(
                same_cells, fills_merged=options.fills_merged, hidden_rows=options.hidden_rows
            )
        if same_cells == options:
            return self.with_table(replace(table, options=options))
        if self.readable is None:
            raise InputError(
                "A project holds its data as they were read. Reading them another way needs their "
                "file."
            )
        return DataSource.read(self.readable, options, wanted, progress)

    def after(
        self,
        steps: Sequence[Step],
        files: Mapping[SecondFile, Table],
        progress: Progress = unwatched,
        development: "DataSource | None" = None,
    ) -> "DataSource":
        """The stages before the first step that differs are not worked out again.

        For validation data, `development` is the data after the same steps.
        """

        def further(position: int) -> tuple[Table, ...]:
            tables = tuple(files[file] for file in steps[position].files)
            return (*tables, development.before(position)) if development and tables else tables

        stages: list[Stage] = []
        for stage, step in zip(self.stages, steps, strict=False):
            if stage.step != step or stage.further != further(len(stages)):
                break
            stages.append(stage)
        for step in steps[len(stages) :]:
            progress(len(stages) / len(steps))
            before = stages[-1].table if stages else self.as_read
            if development is None:
                table = _with_record(step, before, step.apply(before, files))
            else:
                table = step.apply_to_validation(before, files, development.before(len(stages)))
                if step.is_replayed:
                    table = _with_record(step, before, table)
            if len(before) and not len(table):
                raise InputError(f"This step leaves no row of “{before.name}”: {step.sentence}.")
            table = reworded(table, steps[: len(stages) + 1])
            stages.append(Stage(step, further(len(stages)), table))
        return self if tuple(stages) == self.stages else replace(self, stages=tuple(stages))

    def before(self, position: int) -> Table:
        """The table that the step at this position was given."""
        return self.stages[position - 1].table if position else self.as_read


def _with_record(step: Step, before: Table, after: Table) -> Table:
    if not step.record:
        return after
    removed = after.removed[len(before.removed) :]
    applied = Applied(
        kind=step.kind,
        sentence=step.record,
        narrative=step.narrative,
        details=tuple(text for text in after.description if text not in before.description),
        rows_before=len(before),
        rows_after=len(after),
        reasons=tuple((group.reason, len(group.row_numbers)) for group in removed),
        set_aside=len(after.set_aside[len(before.set_aside) :]),
    )
    return replace(
        after, description=(*after.description, step.record), applied=(*before.applied, applied)
    )
