"""Parsed options to a study. What is not given stays as a project saved it."""

import csv
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from roc_app.analysis.formats import NOBODY
from roc_app.analysis.guess import guess, with_own_names
from roc_app.analysis.spec import Fixed, Holdout, Score, SecondFile, Spec, free_model_name
from roc_app.command.projects import choose_for_project
from roc_app.data.options import ReadOptions
from roc_app.data.scores import read_score
from roc_app.data.table import Table
from roc_app.data.words import fold
from roc_app.errors import InputError
from roc_app.progress import Progress, unwatched
from roc_app.report.figure_spec import FigureSpec
from roc_app.report.project import is_project, open_project
from roc_app.report.reconnecting import options_for, read_for
from roc_app.report.study import Study, open_data
from roc_app.stats.areas import AXES, Span
from roc_app.stats.rules import RULES, Goal, parse_goal
from roc_app.stats.settings import Settings


def open_study(args: Namespace, progress: Progress = unwatched) -> tuple[Study, str]:
    """The study, and a sentence on what was assumed."""
    if not is_project(args.file):
        if args.data:
            raise InputError("--data gives a project another data file, but FILE is no project.")
        wanted = [name for name in (args.outcome, *args.score, *args.predictor) if name]
        study = open_data(args.file, _reading(args, ReadOptions()), wanted, progress)
        return _with_choices(args, study, progress)

    def reading(saved: ReadOptions) -> ReadOptions:
        return _reading(args, replace(saved, missing=(), decimal=None) if args.fresh else saved)

    def choose(study: Study) -> tuple[Study, str]:
        spec = replace(study.spec, reading=reading(study.spec.reading))
        return _with_choices(args, study.with_spec(spec, progress), progress)

    study = open_project(args.file)
    if args.data:
        table = read_for(study, args.data, reading(options_for(study, args.data)), progress)
        # A choice that the new data do not fit is an error here, and is not dropped.
        study = replace(study.with_table(table), choices_fit=True)
    return choose_for_project(study, choose, progress)


def _with_choices(args: Namespace, study: Study, progress: Progress) -> tuple[Study, str]:
    table, base = study.table, Spec(reading=study.spec.reading) if args.fresh else study.spec
    spec, assumed = guess(
        table, _columns(args, base, table), score=not getattr(args, "rank", False)
    )
    return study.with_spec(
        _other_choices(args, _score_choices(args, spec, table)), progress
    ), assumed


def _given(args: Namespace, names: Iterable[str]) -> dict[str, Any]:
    values = {name: getattr(args, name) for name in names}
    return {
        k: tuple(v) if isinstance(v, list) else v for k, v in values.items() if v not in (None, [])
    }


def _reading(args: Namespace, base: ReadOptions) -> ReadOptions:
    if bool(args.cases) != bool(args.controls):
        raise InputError("Cases and controls need a column each.", choice="stacked")
    given = _given(args, ("sheet", "header_row", "separator", "decimal", "encoding", "missing"))
    return replace(base, stacked=(*args.cases, *args.controls) or base.stacked, **given)


def _columns(args: Namespace, base: Spec, table: Table) -> Spec:
    spec = replace(
        base, **_given(args, ("outcome", "weight", "group", "reference", "categorical", "screened"))
    )
    if args.cases:
        cases = len(args.cases)
        spec = replace(
            spec, positive=table.found.stacked[:cases], negative=table.found.stacked[cases:]
        )
    elif args.positive or args.negative or args.outcome:
        spec = replace(spec, positive=tuple(args.positive), negative=tuple(args.negative))
    if args.score:
        at = [_position(name, base, table) for name in args.score]
        named = zip(args.score, at, strict=True)
        spec = replace(
            spec, scores=tuple(Score(name) if i is None else base.scores[i] for name, i in named)
        )
    if args.classes:
        spec = replace(spec, classes=tuple(_level_and_column(text, table) for text in args.classes))
        spec = spec.starting_from_classes()
    if args.fit or args.predictor:
        spec = _with_model(args, spec, table)
    if args.validate_rows:
        column, level = _column_and_rest(args.validate_rows, table, "--validate-rows")
        spec = replace(spec, validation=Holdout(column, level))
    if args.validate_file:
        if args.validate_rows:
            raise InputError("Validate on rows or on a file, not on both.")
        reading = ReadOptions(sheet=args.validate_sheet)
        spec = replace(
            spec, validation=SecondFile(str(Path(args.validate_file).resolve()), reading)
        )
    spec = with_own_names(spec, table)
    return replace(spec, scores=tuple({s.column: s for s in spec.scores}.values()))


def _with_model(args: Namespace, spec: Spec, table: Table) -> Spec:
    """The model keeps its place where it is named among the scores, and else comes last."""
    name = spec.model_name if spec.predictors else free_model_name(table.names)
    columns = [score.column for score in spec.scores if score.column != name]
    predictors = (*columns, *args.predictor) if args.fit else tuple(args.predictor)
    if not predictors:
        raise InputError("A model needs columns to combine.", choice="score")
    if args.fit and not args.order:
        # Unordered words can be a predictor, but no score.
        words = [column for column in columns if _is_words(table, column)]
        spec = replace(spec, scores=tuple(s for s in spec.scores if s.column not in words))
    return spec.with_model(predictors, table.names)


def _is_yes_no(spec: Spec, score: Score, table: Table) -> bool:
    if spec.is_model(score.column):
        return False
    values = read_score(table, table.column(score.column), score.order).values
    values = values[~np.isnan(values)]
    return len(values) > 0 and len(np.unique(values[values != values[0]])) == 1


def _is_words(table: Table, name: str) -> bool:
    try:
        read_score(table, table.column(name))
    except InputError as error:
        return error.choice == "order"
    return False


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to part a text at an equals sign, which names and levels may also hold."""
    return ((text[:at], text[at + 1 :]) for at, character in enumerate(text) if character == "=")


def _column_and_rest(text: str, table: Table, option: str) -> tuple[str, str]:
    if "=" not in text:
        raise InputError(f"{option} needs a column and an equals sign, which “{text}” lacks.")
    name, rest = next(
        (pair for pair in _splits(text) if table.find(pair[0]) is not None), text.split("=", 1)
    )
    return table.column(name).name, rest


def _level_and_column(text: str, table: Table) -> tuple[str, str]:
    if "=" not in text:
        raise InputError(f"--class needs a level, an equals sign and a column, not “{text}”.")
    level, name = next(
        (pair for pair in _splits(text) if table.find(pair[1]) is not None), text.split("=", 1)
    )
    return level, name


def _position(name: str, spec: Spec, table: Table) -> int | None:
    names = [score.column for score in spec.scores]
    column = table.find(name)
    if column is not None:
        name = column.name
    elif fold(name) in (fold(spec.model_name), "model"):
        name = spec.model_name
    return names.index(name) if name in names else None


def _listed(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in next(csv.reader([text], skipinitialspace=True), []))


def _score_choices(args: Namespace, spec: Spec, table: Table) -> Spec:
    def position(name: str) -> int:
        index = _position(name, spec, table)
        if index is None:
            raise InputError(
                f"“{table.column(name).name}” is not among the scores.", choice="score"
            )
        return index

    def aimed(texts: list[str]) -> Iterator[tuple[int, str, bool]]:
        """Each score that a [COL=]VALUE is for, with the value and whether it was named."""
        for text in texts:
            named = [(_position(name, spec, table), rest) for name, rest in _splits(text)]
            # In cost=5, "cost" is the rule even if a score has that name.
            found = [
                (i, rest)
                for i, rest in named
                if i is not None
                and (texts is not args.rule or rest.partition("=")[0].strip().lower() in RULES)
            ]
            if found:
                yield *found[0], True
            else:
                everyone = range(len(spec.scores))
                for index in everyone if texts is args.rule else _graded(spec, table) or everyone:
                    yield index, text, False

    for name in args.lower:
        spec = spec.with_score(position(name), lower=True)
    for risk, names in (("percent", args.percent), ("no", args.not_risk)):
        for name in names:
            spec = spec.with_score(position(name), risk=risk)
    for name, words in (_column_and_rest(text, table, "--order") for text in args.order):
        spec = spec.with_score(position(name), order=_listed(words))
    for index, edges, _ in aimed(args.zones):
        spec = spec.with_score(index, zones=_listed(edges))
    cutoffs: dict[tuple[bool, int], Goal | Fixed] = {}
    for texts in (args.rule, args.cutoff, args.picked):
        for index, text, named in aimed(texts):
            if (named, index) in cutoffs:
                raise InputError(
                    f"“{spec.scores[index].column}” has more than one cutoff or rule. Aim each at "
                    "its score, as in --cutoff COL=X."
                )
            by_hand = texts is args.picked
            cutoffs[named, index] = (
                parse_goal(text)
                if texts is args.rule
                else Fixed(None if text == NOBODY else text, by_hand)
            )
    for (_, index), choice in sorted(cutoffs.items()):
        spec = spec.with_score(index, cutoff=choice)
    return spec


def _graded(spec: Spec, table: Table) -> list[int]:
    """The scores that a cutoff can be meant for: a yes/no test beside them needs none."""
    if len(spec.scores) == 1:
        return [0]
    return [i for i, score in enumerate(spec.scores) if not _is_yes_no(spec, score, table)]


def _other_choices(args: Namespace, spec: Spec) -> Spec:
    spec = spec.with_settings(**_given(args, (field.name for field in fields(Settings))))
    spans = [Span(axis, *ends) for axis in AXES if (ends := getattr(args, f"partial_{axis}"))]
    if len(spans) > 1:
        raise InputError("Give one range for the partial AUC: of specificity or of sensitivity.")
    return replace(
        spec,
        partial=spans[0] if spans else spec.partial,
        costs=parse_goal(f"cost={args.costs}") if args.costs else spec.costs,
        beyond_limit=args.beyond_limit or spec.beyond_limit,
        cross_validate=spec.cross_validate and not args.apparent,
        **_given(args, ("resampling", "bands", "at_specificity", "at_sensitivity", "margin")),
    )


def figure_choices(args: Namespace, study: Study) -> FigureSpec:
    figure, look = study.figure, study.figure.look
    if args.size:
        figure = figure.at_preset(args.size)
    names = dict(look.names)
    for text in args.name:
        name, _, shown = text.partition("=")
        if not shown:
            raise InputError(f"--name needs a name, an equals sign and a new name, not “{text}”.")
        index = _position(name, study.spec, study.table)
        names[name if index is None else study.spec.scores[index].column] = shown
    look = replace(
        look,
        percent=look.percent or args.axis_percent,
        rates=look.rates or args.axis_rates,
        log_axis=args.axis_log or look.log_axis,
        label_cutoffs=look.label_cutoffs or args.label_cutoffs,
        development=look.development or args.development,
        mark_cutoff=look.mark_cutoff and not args.no_cutoff_marks,
        names=tuple(names.items()),
    )
    return replace(
        figure,
        panels=tuple(args.panel) or figure.panels,
        grey=figure.grey or args.grey,
        caption=figure.caption and not args.no_caption,
        look=look,
        **_given(args, ("width_mm", "height_mm", "dpi", "font_size", "title")),
    )
