"""Choosing the command, and turning its errors into a message and a status.

Each command imports only what it needs.
"""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from roc_app.cli import VERSION_LINE
from roc_app.command.streams import ReaderLeft, notify, printing, show
from roc_app.errors import InputError

if TYPE_CHECKING:
    from roc_app.command.given import Given


def run(words: list[str]) -> int:
    try:
        return _run(words)
    except InputError as error:
        from roc_app.command.answers import with_answers

        notify(f"roc-app: {with_answers(error)}")
    except MemoryError:
        notify("roc-app: There is not enough memory. Use fewer rows or scores.")
    except ReaderLeft:
        pass
    except KeyboardInterrupt:
        return 130
    return 1


def _run(words: list[str]) -> int:
    if words == ["self-test"]:
        from roc_app.gui.self_test import run_self_test

        return run_self_test()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if words == ["--version"]:
        show(VERSION_LINE)
        return 0
    if words and words[0] in ("plan", "table"):
        from roc_app.cli.calculators import run_calculator

        run_calculator(words[0], words[1:])
        return 0
    command, file, given = _parsed(words)
    if command is None or file is None:
        from roc_app.gui.app import run_window

        return run_window(file, given)
    from roc_app.cli.commands import run_analyze, run_report

    run_command = run_analyze if command == "analyze" else run_report
    run_command(file, given)
    return 0


def _parsed(words: list[str]) -> tuple[str | None, Path | None, "Given"]:
    """The command, which is None for the window, with its file and options."""
    if not words:
        # The parser imports every feature, for its options.
        return None, None, {}
    from roc_app.cli.parser import COMMANDS, parse

    command = words.pop(0) if words[0] in COMMANDS else None
    # It prints --help.
    with printing():
        return command, *parse(command, words)
