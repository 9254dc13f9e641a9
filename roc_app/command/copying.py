"""An analysis as the command that repeats it."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from roc_app.command.choices import uses
from roc_app.command.given import Use
from roc_app.command.reading import FRESH
from roc_app.command.steps import NO_STEPS
from roc_app.core.choices import Choices
from roc_app.core.kinds import Switch
from roc_app.storage.project import is_project


def as_arguments(choices: Choices) -> list[str]:
    return as_words(uses(choices))


def as_words(options: Iterable[Use]) -> list[str]:
    arguments = []
    for option, text in options:
        if isinstance(option.kind, Switch):
            arguments.append(option.flag)
        elif text.startswith("-"):
            # By itself it would pass for an option.
            arguments.append(f"{option.flag}={text}")
        else:
            arguments += [option.flag, text]
    return arguments


def as_command(file: str, choices: Choices, *, file_has_steps: bool = False) -> str:
    # Otherwise a project would bring back the choices that have since been switched off.
    fresh = [FRESH.flag] if is_project(Path(file)) else []
    if fresh and file_has_steps and not choices.steps:
        fresh.append(NO_STEPS.flag)
    return as_line(["roc-app", "analyze", file, *fresh, *as_arguments(choices)])


def as_line(words: list[str]) -> str:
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
