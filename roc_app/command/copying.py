"""A Spec as the command that repeats it."""

import csv
import io
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path

from roc_app.analysis.formats import NOBODY
from roc_app.analysis.spec import Fixed, Holdout, SecondFile, Spec
from roc_app.data.options import DECIMAL_MARKS, SEPARATORS
from roc_app.report.project import is_project
from roc_app.stats.rules import Goal
from roc_app.stats.settings import Settings

# An option's name with its value. None or False leaves it out, and True makes it a flag.
Option = tuple[str, object]


def as_arguments(spec: Spec) -> list[str]:
    arguments = []
    for name, value in (*_columns(spec), *_reading(spec), *_scores(spec), *_others(spec)):
        option = "--" + name.replace("_", "-")
        if value is True:
            arguments.append(option)
        elif value is not None and value is not False:
            # A value that starts with a dash would pass for an option.
            arguments += (
                [f"{option}={value}"] if str(value).startswith("-") else [option, str(value)]
            )
    return arguments


def as_command(file: str, spec: Spec) -> str:
    # Otherwise a project would bring back the choices that have since been switched off.
    fresh = ["--fresh"] * is_project(Path(file))
    words = ["roc-app", "analyze", file, *fresh, *as_arguments(spec)]
    return " ".join(map(quoted_for_cmd, words)) if os.name == "nt" else shlex.join(words)


def quoted_for_cmd(word: str) -> str:
    """For Windows' command prompt, where a bare > or & would write a file or run a program."""
    if re.fullmatch(r"[\w./:\\=-]+", word):
        return word
    # Even between quotes, %NAME% would be replaced by a variable's value.
    pieces = word.split("%") if re.search(r"%\w+(:.*)?%", word) else [word]
    # A backslash is doubled where a quote follows it, and a quote is doubled.
    escaped = (re.sub(r'(\\+)(?="|$)', r"\1\1", piece).replace('"', '""') for piece in pieces)
    return "^%".join(f'"{piece}"' for piece in escaped)


def _listed(items: Sequence[str]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="").writerow(items)
    return output.getvalue()


def _columns(spec: Spec) -> Iterator[Option]:
    if spec.reading.stacked:
        cases = spec.positive or [
            name for name in spec.reading.stacked if name not in spec.negative
        ]
        controls = spec.negative or [name for name in spec.reading.stacked if name not in cases]
        yield from (("cases", name) for name in cases)
        yield from (("controls", name) for name in controls)
    else:
        yield "outcome", spec.outcome
        yield from (("positive", level) for level in spec.positive)
        yield from (("negative", level) for level in spec.negative)
    alone = len(spec.scores) == 1 and spec.is_model(spec.scores[0].column)
    yield from (("score", score.column) for score in spec.scores if not alone)
    yield from (("predictor", name) for name in spec.predictors)
    yield from (("categorical", name) for name in spec.categorical)
    yield from (("class", f"{level}={name}") for level, name in spec.classes)
    yield from (
        ("weight", spec.weight),
        ("group", spec.group),
        ("beyond_limit", spec.beyond_limit),
        ("apparent", not spec.cross_validate),
    )


def _reading(spec: Spec) -> Iterator[Option]:
    reading = spec.reading
    yield from (
        ("sheet", reading.sheet),
        ("header_row", reading.header_row),
        ("encoding", reading.encoding),
    )
    for name, known, own in (
        ("separator", SEPARATORS, reading.separator),
        ("decimal", DECIMAL_MARKS, reading.decimal),
    ):
        yield name, next((word for word, character in known.items() if character == own), own)
    yield from (("missing", code) for code in reading.missing)


def _scores(spec: Spec) -> Iterator[Option]:
    for score in spec.scores:
        name, choice = score.column, score.cutoff
        aim = f"{name}=" * (len(spec.scores) > 1)
        yield "lower", score.lower and name
        yield "percent", score.risk == "percent" and name
        yield "not_risk", score.risk == "no" and name
        yield "order", f"{name}={_listed(score.order)}" if score.order else None
        yield "zones", aim + _listed(score.zones) if score.zones else None
        if isinstance(choice, Fixed):
            yield "picked" if choice.by_hand else "cutoff", aim + (choice.text or NOBODY)
        elif choice != Goal():
            yield "rule", f"{aim}{choice}"


def _others(spec: Spec) -> Iterator[Option]:
    for field in fields(Settings):
        value = getattr(spec.settings, field.name)
        yield field.name, None if value == field.default else value
    if spec.costs:
        yield "costs", str(spec.costs).removeprefix("cost=")
    if spec.partial:
        yield f"partial_{spec.partial.axis}", f"{spec.partial.low},{spec.partial.high}"
    yield "resampling", spec.resampling != "auto" and spec.resampling
    for name in ("screened", "bands", "at_specificity", "at_sensitivity", "reference", "margin"):
        yield name, getattr(spec, name)
    if isinstance(spec.validation, Holdout):
        yield "validate_rows", f"{spec.validation.column}={spec.validation.level}"
    elif isinstance(spec.validation, SecondFile):
        yield from (
            ("validate_file", spec.validation.path),
            ("validate_sheet", spec.validation.reading.sheet),
        )
